// A frame's work on the CPU, and one IK chain, beside three.js.
import { CCDIKSolver } from 'three/addons/animation/CCDIKSolver.js';
import { Bone, Vector3 } from 'three/webgpu';
import { vec3d } from 'wgpu-matrix';
import { ChainRun } from '../../src/constraints/chain/run.ts';
import { chainSchema } from '../../src/constraints/chain/settings.ts';
import { Evaluator } from '../../src/evaluate/evaluate.ts';
import { paletteLayout, SLOT_SIZE, slotOf, writePalette } from '../../src/weights/palette.ts';
import { open } from '../support/gltf.ts';
import { AROUND, HOSE_LENGTH, hoseGlb } from '../support/hose.ts';
import { openInThree } from './peer.ts';
import { race, requireSame, rowOf } from './timing.ts';

const FRAME = 1 / 61;
const GOALS = 24;

async function openBoth(bones) {
  const bytes = hoseGlb({ vertices: 8 * AROUND, bones });
  return [await open(bytes), await openInThree(bytes.slice().buffer)];
}

export async function frame() {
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

/** Goals all around the root, from 30% to 95% of the way out. */
const goalAt = (i) => {
  const [height, turn] = [1 - (1.6 * (i + 0.5)) / GOALS, 2.4 * i];
  const [side, reach] = [
    Math.sqrt(1 - height ** 2),
    HOSE_LENGTH * (0.27 + (0.57 * ((7 * i) % GOALS)) / GOALS),
  ];
  return [side * Math.cos(turn), height, side * Math.sin(turn)].map((part) => reach * part);
};

/** Each side starts every solve from the same bent pose, and ends with world matrices. It returns its miss. */
export async function chain(length) {
  const [doc, three] = await openBoth(length + 1);
  const goals = Array.from({ length: GOALS }, (_, i) => goalAt(i));

  const settings = chainSchema.parse({ kind: 'chain', name: 'IK', root: 'bone_0', end: `bone_${length}` });
  const run = new ChainRun(settings, { doc, steeredBy: () => undefined });
  const pose = new Evaluator(doc).at(0, 0.25);
  const [start, tip] = [pose.locals.slice(), pose.world[length].subarray(12, 15)];
  const solveOurs = (goal) => {
    pose.locals.set(start);
    settings.goal = goal;
    run.solve(pose);
    return vec3d.distance(tip, goal);
  };

  three.advance(0.25);
  const { bones } = three.mesh.skeleton;
  const turns = bones.map((bone) => bone.quaternion.clone());
  const [target, end] = [new Bone(), new Vector3()];
  const links = Array.from({ length }, (_, i) => ({ index: length - 1 - i }));
  const solver = new CCDIKSolver({ skeleton: { bones: [...bones, target] } }, [
    { target: length + 1, effector: length, links, iteration: 100 },
  ]);
  const solveTheirs = (goal) => {
    for (let i = 0; i < length; i++) bones[i].quaternion.copy(turns[i]);
    bones[0].updateMatrixWorld(true);
    target.matrixWorld.setPosition(...goal);
    solver.update();
    return end.setFromMatrixPosition(bones[length].matrixWorld).distanceTo(new Vector3(...goal));
  };

  const id = `ik-${length}`;
  const [ourMiss, peerMiss] = [solveOurs, solveTheirs].map((solve) => Math.max(...goals.map(solve)));
  requireSame(id, [ourMiss], [0], 1e-6 * HOSE_LENGTH);
  // CCD need not arrive in 100 iterations, so this only shows that it was at work on the same goals.
  requireSame(id, [peerMiss], [0], 0.1 * HOSE_LENGTH);
  const times = (solve, laps) => () => {
    for (let lap = 0; lap < laps; lap++) goals.forEach(solve);
  };
  // Ours takes more laps, so that each side runs for long enough to time.
  const row = await race(id, times(solveOurs, 100), times(solveTheirs, 1));
  return [{ ...rowOf(id, row.ours / (100 * GOALS), row.peer / GOALS), ourMiss, peerMiss }];
}
