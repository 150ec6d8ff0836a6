// Skins documents with the real shaders, and measures the result against the float64 twin on the CPU.
import { poseAt } from '../evaluate/evaluate.ts';
import { readBuffer } from '../gpu/resources.ts';
import { GpuSkin } from '../gpu/skinning.ts';
import { StoredVertices } from '../gpu/stored-vertices.ts';
import { boxDiagonal } from '../math/geometry.ts';
import type { Document } from '../model/document.ts';
import { STATES } from '../model/rig.ts';
import { skinMesh } from '../weights/skin.ts';
import type { Misses, ParityCase } from './parity-cases.ts';

const ALL_STATES = 0b111;

export function runPass(device: GPUDevice, encode: (pass: GPUComputePassEncoder) => void): void {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  encode(pass);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

/** One `GpuSkin` follows the case's documents in turn. */
export async function missesOf(
  device: GPUDevice,
  { documents, maxBytes, states = ALL_STATES }: Omit<ParityCase, 'name'>,
): Promise<Misses> {
  const docs = documents();
  const stored = new StoredVertices(device, docs[0].model);
  const skin = new GpuSkin(stored, { maxBytes });
  const worst = { position: 0, normal: 0 };
  try {
    for (const doc of docs) await measure(device, skin, doc, states, worst);
    return worst;
  } finally {
    skin.destroy();
    stored.destroy();
  }
}

async function measure(
  device: GPUDevice,
  skin: GpuSkin,
  doc: Document,
  states: number,
  worst: Misses,
): Promise<void> {
  const pose = poseAt(doc, { source: 0, time: 0.4 });
  const size = boxDiagonal(doc.model.bounds);
  skin.sync(doc);
  runPass(device, (pass) => skin.skin(pass, pose, states));
  const shown = STATES.filter((_, bit) => states & (1 << bit));
  const buffers = await Promise.all(shown.map((state) => readBuffer(device, skin.vertices(state))));
  for (const [index, state] of shown.entries()) {
    const floats = new Float32Array(buffers[index]);
    const words = new Uint32Array(buffers[index]);
    const { positions, normals } = skinMesh(doc, pose, state);
    positions.forEach((expected, i) => {
      const at = 4 * Math.floor(i / 3);
      const axis = i % 3;
      const normal = ((words[at + 3] >> (10 * axis)) & 1023) / 511 - 1;
      worst.position = Math.max(worst.position, Math.abs(floats[at + axis] - expected) / size);
      worst.normal = Math.max(worst.normal, Math.abs(normal - normals[i]));
    });
  }
}
