// One dab, from the edit to resolved weights on the GPU, on a large mesh and on a small one.
import { BRUSHES } from '../../src/brushes/brushes.ts';
import { paint } from '../../src/edits/paint.ts';
import { Editor } from '../../src/editor/editor.ts';
import { Marks } from '../../src/gpu/marks.ts';
import { GpuSkin } from '../../src/gpu/skinning.ts';
import { StoredVertices } from '../../src/gpu/stored-vertices.ts';
import { EMPTY_MAP, valueAt } from '../../src/model/weight-map.ts';
import { AROUND, hoseGlb } from '../support/hose.ts';
import { loadBytes } from './stage.ts';
import { race, requireSame, sized } from './timing.ts';

const MAP = 'bone_32';
const AMOUNT = 0.001;

async function painter(device, vertices) {
  const editor = new Editor(await loadBytes(new Blob([hoseGlb({ vertices, bones: 64 })])));
  const [skin, marks] = [
    new GpuSkin(new StoredVertices(device, editor.doc.value.model)),
    new Marks(device, vertices),
  ];
  // A patch of 20 rings by 25 sides, in the middle.
  const patch = Array.from(
    { length: 500 },
    (_, i) => vertices / 2 + AROUND * (i % 20) + Math.floor(i / 20) + 1,
  );
  const dab = new Map(patch.map((vertex) => [vertex, AMOUNT]));
  const values = () => patch.map((vertex) => valueAt(editor.doc.value.maps.get(MAP), vertex));
  const once = () => {
    editor.apply('Add', paint(MAP, BRUSHES.add, dab));
    const doc = editor.doc.value;
    skin.sync(doc);
    marks.sync(doc.maps.get(MAP), EMPTY_MAP);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    skin.resolve(pass, 0b111);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return device.queue.onSubmittedWorkDone();
  };

  const wanted = values().map((value) => value + AMOUNT);
  await once();
  requireSame('paint-scale', values(), wanted, 1e-6);
  return async (repeats) => {
    for (let i = 0; i < repeats; i++) await once();
  };
}

export async function painting(device) {
  const [large, small] = [await painter(device, sized(1_000_000)), await painter(device, sized(100_000))];
  return [await race('paint-scale', large, small, { repeats: 5 })];
}
