// A frame's work on the CPU, beside three.js.
import { Evaluator } from '../../src/evaluate/evaluate.ts';
import { paletteLayout, SLOT_SIZE, slotOf, writePalette } from '../../src/weights/palette.ts';
import { openBoth } from './peer.ts';
import { race, requireSame } from './timing.ts';

const FRAME = 1 / 61;

export async function posing() {
  const [doc, three] = await openBoth(64);
  const [evaluator, layout] = [new Evaluator(doc), paletteLayout(doc)];
  const palette = new Float32Array(SLOT_SIZE * layout.nodes.length);
  let time = 0;
  const ours = (repeats) => {
    for (let i = 0; i < repeats; i++) writePalette(layout, evaluator.at(0, (time += FRAME) % 1), palette);
  };
  const peer = (repeats) => {
    for (let i = 0; i < repeats; i++) three.advance(FRAME);
  };

  ours(23);
  peer(23);
  const { bones, boneMatrices } = three.mesh.skeleton;
  const entries = (read) =>
    bones.flatMap((_, bone) => Array.from({ length: SLOT_SIZE }, (__, i) => read(bone, i)));
  requireSame(
    'frame-cpu',
    entries((bone, i) => palette[SLOT_SIZE * slotOf(layout, 0, bone) + i]),
    entries((bone, i) => boneMatrices[16 * bone + 4 * (i % 4) + (i >> 2)]),
    1e-5,
  );
  return [await race('frame-cpu', ours, peer, { repeats: 2000 })];
}
