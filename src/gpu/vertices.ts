// A model's vertices, packed as the shaders read them.
import { vec3d } from 'wgpu-matrix';
import { transformPointAt } from '../math/affine.ts';
import { clamp } from '../math/scalar.ts';
import type { Model } from '../model/document.ts';
import { restSlot } from '../weights/palette.ts';

/** Of every record here: three or four words. */
export const VERTEX_BYTES = 16;

/** As `packNormal` in `shaders/vertex.wgsl`. Files do not always normalize their normals. */
function packNormal(x: number, y: number, z: number): number {
  const scale = 511 / (Math.sqrt(x * x + y * y + z * z) || 1);
  return (x * scale + 511.5) | ((y * scale + 511.5) << 10) | ((z * scale + 511.5) << 20);
}

export function storedVertices({ parts, vertexCount }: Model): Float32Array {
  const floats = new Float32Array(4 * vertexCount);
  const words = new Uint32Array(floats.buffer);
  for (const { positions, normals, firstVertex } of parts) {
    for (let from = 0, to = 4 * firstVertex; from < positions.length; from += 3, to += 4) {
      floats[to] = positions[from];
      floats[to + 1] = positions[from + 1];
      floats[to + 2] = positions[from + 2];
      words[to + 3] = normals
        ? packNormal(normals[from], normals[from + 1], normals[from + 2])
        : packNormal(0, 0, 0);
    }
  }
  return floats;
}

export function bindPoints({ parts, bindings, vertexCount }: Model): Float32Array {
  const floats = new Float32Array(4 * vertexCount);
  const words = new Uint32Array(floats.buffer);
  const point = vec3d.create();
  for (const part of parts) {
    for (let i = 0, to = 4 * part.firstVertex; i < part.vertexCount; i++, to += 4) {
      floats.set(transformPointAt(bindings[part.binding].rest, part.positions, i, point), to);
      words[to + 3] = restSlot(part.binding);
    }
  }
  return floats;
}

/** Two floats of texture coordinates, then a colour in 16 bits a channel, which dark linear colours need. */
export function surfaceAttributes({ parts, vertexCount }: Model): Float32Array {
  const floats = new Float32Array(4 * vertexCount);
  const shorts = new Uint16Array(floats.buffer);
  for (const { uvs, colors, firstVertex, vertexCount: count } of parts) {
    for (let i = 0, to = 4 * firstVertex; i < count; i++, to += 4) {
      floats[to] = uvs ? uvs[2 * i] : 0;
      floats[to + 1] = uvs ? uvs[2 * i + 1] : 0;
      for (let k = 0; k < 4; k++)
        shorts[2 * to + 4 + k] = colors ? clamp(colors[4 * i + k], 0, 1) * 65535 : 65535;
    }
  }
  return floats;
}
