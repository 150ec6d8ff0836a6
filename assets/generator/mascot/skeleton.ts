import { mirrored, type Vec } from '../meshing/fields.ts';
import { tailPoint } from './tail.ts';

/** Head and tail are in bind world space. */
export interface Bone {
  name: string;
  parent: string | undefined;
  head: Vec;
  tail: Vec;
}

/** Landmarks of the centre line and the left side, shared by the bones and the flesh around them. */
export const JOINTS = {
  hips: [0, 0.52, 0],
  spine: [0, 0.64, 0],
  chest: [0, 0.78, 0],
  neck: [0, 0.94, 0],
  head: [0, 1.02, 0],
  crown: [0, 1.33, 0],
  ear: [0.115, 1.27, -0.01],
  earTip: [0.225, 1.455, -0.01],
  collar: [0.03, 0.895, 0],
  shoulder: [0.122, 0.872, 0],
  elbow: [0.245, 0.73, -0.02],
  wrist: [0.325, 0.6, 0.025],
  fingertips: [0.39, 0.495, 0.059],
  hip: [0.092, 0.485, 0],
  knee: [0.104, 0.275, 0.022],
  ankle: [0.108, 0.085, -0.012],
  ball: [0.112, 0.035, 0.09],
  toeTip: [0.114, 0.035, 0.175],
} satisfies Record<string, Vec>;

export const TAIL_BONES: string[] = Array.from({ length: 8 }, (_, i) => `tail${i + 1}`);

/** Bones that each start where the one before ends. */
function chain(parent: string | undefined, names: string[], points: Vec[]): Bone[] {
  return names.map((name, i) => ({
    name,
    parent: names[i - 1] ?? parent,
    head: points[i],
    tail: points[i + 1],
  }));
}

function bothSides(parent: string, names: string[], points: Vec[]): Bone[] {
  const on = (side: string): string[] => names.map((name) => `${name}.${side}`);
  return [...chain(parent, on('L'), points), ...chain(parent, on('R'), points.map(mirrored))];
}

function buildBones(): Bone[] {
  const { hips, spine, chest, neck, head, crown, ear, earTip } = JOINTS;
  const { collar, shoulder, elbow, wrist, fingertips, hip, knee, ankle, ball, toeTip } = JOINTS;
  const tail = Array.from({ length: TAIL_BONES.length + 1 }, (_, i) => tailPoint(i / TAIL_BONES.length));
  return [
    ...chain(undefined, ['hips', 'spine', 'chest', 'neck', 'head'], [hips, spine, chest, neck, head, crown]),
    ...bothSides('head', ['ear'], [ear, earTip]),
    ...bothSides(
      'chest',
      ['shoulder', 'upperArm', 'forearm', 'hand'],
      [collar, shoulder, elbow, wrist, fingertips],
    ),
    { name: 'belly', parent: 'spine', head: spine, tail: [0, 0.62, 0.08] },
    ...bothSides('hips', ['thigh', 'shin', 'foot', 'toe'], [hip, knee, ankle, ball, toeTip]),
    ...chain('hips', TAIL_BONES, tail),
  ];
}

/** In depth-first order. */
export const BONES: Bone[] = buildBones();

export function boneNamed(name: string): Bone {
  const bone = BONES.find((candidate) => candidate.name === name);
  if (!bone) throw new Error(`The mascot has no bone named "${name}".`);
  return bone;
}
