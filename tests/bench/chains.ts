// One IK chain: a limb beside Babylon.js's closed form, and longer chains beside three.js's CCD.
import { Bone as BabylonBone } from '@babylonjs/core/Bones/bone.js';
import { BoneIKController } from '@babylonjs/core/Bones/boneIKController.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Scene } from '@babylonjs/core/scene.js';
import { CCDIKSolver } from 'three/addons/animation/CCDIKSolver.js';
import { Bone, Vector3 } from 'three/webgpu';
import { vec3d } from 'wgpu-matrix';
import { ChainRun } from '../../src/constraints/chain/run.ts';
import { chainSchema } from '../../src/constraints/chain/settings.ts';
import { Evaluator } from '../../src/evaluate/evaluate.ts';
import { HOSE_LENGTH } from '../support/hose.ts';
import { openBoth } from './peer.ts';
import { measureEach } from './rows.ts';
import { race, requireSame, rowOf } from './timing.ts';

const GOALS = 24;
const POLE = [0.3, 0.5, 2];

/** Goals all around the root, from 30% to 95% of the way out. */
const goalAt = (i) => {
  const [height, turn] = [1 - (1.6 * (i + 0.5)) / GOALS, 2.4 * i];
  const [side, reach] = [
    Math.sqrt(1 - height ** 2),
    HOSE_LENGTH * (0.27 + (0.57 * ((7 * i) % GOALS)) / GOALS),
  ];
  return [side * Math.cos(turn), height, side * Math.sin(turn)].map((part) => reach * part);
};

/** Each solve starts from the same bent pose, and ends with world matrices. */
function ourChain(doc, length, plane) {
  const ends = { root: 'bone_0', end: `bone_${length}` };
  const settings = chainSchema.parse({ kind: 'chain', name: 'IK', ...ends, plane });
  const run = new ChainRun(settings, { doc, steeredBy: () => undefined });
  const pose = new Evaluator(doc).at(0, 0.25);
  const start = pose.locals.slice();
  const joints = pose.world.slice(0, -1).map((matrix) => matrix.subarray(12, 15));
  const solve = (goal) => {
    pose.locals.set(start);
    settings.goal = goal;
    run.solve(pose);
  };
  const missOf = (goal) => {
    solve(goal);
    return vec3d.distance(joints[length], goal);
  };
  return { joints, solve, missOf };
}

/** The controller sets both turns outright, so it needs no starting pose. */
function babylonLimb(lengths) {
  const scene = new Scene(new NullEngine());
  const skeleton = new Skeleton('limb', 'limb', scene);
  let parent = null;
  const bones = [0, ...lengths].map(
    (length, i) =>
      (parent = new BabylonBone(`bone_${i}`, skeleton, parent, Matrix.Translation(0, length, 0))),
  );
  const controller = new BoneIKController(new TransformNode('limb', scene), bones[1]);
  // With these axes, it bends the elbow away from its pole.
  controller.poleTargetPosition.fromArray(POLE).negateInPlace();
  const solve = (goal) => {
    controller.targetPosition.fromArray(goal);
    controller.update();
    skeleton.computeAbsoluteMatrices();
  };
  return {
    solve,
    joints: () => bones.flatMap((bone) => bone.getAbsoluteMatrix().getTranslation().asArray()),
  };
}

const laps = (count, goals, solve) => () => {
  for (let lap = 0; lap < count; lap++) goals.forEach(solve);
};

async function limb(id) {
  const [doc] = await openBoth(4);
  const goals = Array.from({ length: GOALS }, (_, i) => goalAt(i).map((part) => part / 2));
  const ours = ourChain(doc, 2, { mode: 'upVector', up: POLE });
  const lengths = [1, 2, 3].map((joint) => vec3d.distance(ours.joints[joint - 1], ours.joints[joint]));
  const peer = babylonLimb(lengths);
  for (const goal of goals) {
    ours.solve(goal);
    peer.solve(goal);
    const joints = ours.joints.flatMap((joint) => [...joint]);
    requireSame(id, joints.slice(0, 9), peer.joints().slice(0, 9), 1e-4);
  }
  const row = await race(id, laps(200, goals, ours.solve), laps(200, goals, peer.solve), { rounds: 31 });
  return rowOf(id, row.ours / (200 * GOALS), row.peer / (200 * GOALS));
}

async function chain(id, length) {
  const [doc, three] = await openBoth(length + 1);
  const goals = Array.from({ length: GOALS }, (_, i) => goalAt(i));
  const ours = ourChain(doc, length);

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

  const [ourMiss, peerMiss] = [ours.missOf, solveTheirs].map((solve) => Math.max(...goals.map(solve)));
  requireSame(id, [ourMiss], [0], 1e-6 * HOSE_LENGTH);
  // CCD need not arrive in 100 iterations, so this only shows that it was at work on the same goals.
  requireSame(id, [peerMiss], [0], 0.1 * HOSE_LENGTH);
  // Ours takes more laps, so that each side runs for long enough to time.
  const row = await race(id, laps(100, goals, ours.solve), laps(1, goals, solveTheirs));
  const note = `the worst miss is ${ourMiss.toExponential(0)} m, and CCD's is ${(1000 * peerMiss).toFixed(2)} mm.`;
  return { ...rowOf(id, row.ours / (100 * GOALS), row.peer / GOALS), note };
}

export const chains = (ids) =>
  measureEach(ids, { 'ik-2': limb, 'ik-8': (id) => chain(id, 8), 'ik-32': (id) => chain(id, 32) });
