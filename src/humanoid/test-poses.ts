// Poses that a skin finds hard, for any humanoid. A direction is given as how far it goes out, up and forward.
import { vec3d } from 'wgpu-matrix';
import { clamp, DEGREE } from '../math/scalar.ts';
import type { Triple, Vec3 } from '../math/types.ts';
import { derived } from '../model/derived.ts';
import { SIDES, type Role, type Side } from '../model/roles.ts';
import { headOf } from '../model/skeleton/skeleton.ts';
import { motionAxesOf, type Anatomy } from './anatomy.ts';
import type { Build } from './build.ts';
import { isCarried } from './leaders.ts';
import type { Angles, Poser } from './poser.ts';
import { RANGES, type JointKind } from './ranges.ts';

export interface TestPose {
  readonly name: string;
  readonly take: (poser: Poser, build: Build) => void;
  /** The feet that stay where they are while the hips move. */
  readonly planted?: readonly Side[];
  /** Where it is best seen from. */
  readonly from: Triple;
  /** What a picture of it should show, if not the whole body. */
  readonly closeUp?: 'upper body' | 'head' | 'hand';
  readonly suits?: (body: Anatomy) => boolean;
}

/** A head with more spread than this, in degrees, overhangs the shoulders. */
const LARGE_HEAD = 25;
const CURLS: Partial<Record<JointKind, number>> = { knuckle: 85, fingerMiddle: 95, fingerTip: 60 };
/** In a fist, each bone of the thumb points this far along the hand, to the thumb's side, and out of the palm. */
const THUMB_IN_FIST: Partial<Record<JointKind, Triple>> = {
  thumbBase: [0.75, 0.3, 0.6],
  thumbMiddle: [0.7, -0.3, 0.65],
  thumbTip: [0.3, -0.95, 0.1],
};

const TEST_POSES: readonly TestPose[] = [
  { name: 'Deep squat', take: squat, planted: SIDES, from: [1, 0.15, 0.7] },
  { name: 'Arms overhead', take: raiseArms, from: [0.2, 0.1, 1] },
  { name: 'Arms crossed', take: crossArms, from: [0.3, 0.15, 1], closeUp: 'upper body' },
  { name: 'Elbows bent', take: bendElbows, from: [0.25, 0.1, 1], closeUp: 'upper body' },
  { name: 'Wrists twisted', take: twistWrists, from: [-0.1, 0.6, 1], closeUp: 'hand' },
  {
    name: 'Fists',
    take: makeFists,
    from: [-0.4, 0.6, 1],
    closeUp: 'hand',
    suits: ({ joints }) => [...joints.values()].some(({ kind }) => kind === 'knuckle'),
  },
  { name: 'High kick', take: kick, planted: ['right'], from: [1, 0.1, 0.35] },
  { name: 'Spine twisted', take: twistSpine, from: [0.3, 0.1, 1] },
  { name: 'Head turned', take: turnHead, from: [0, 0.1, 1], closeUp: 'head' },
];

export const testPosesFor = derived((body: Anatomy): readonly TestPose[] =>
  TEST_POSES.filter(({ suits }) => suits?.(body) ?? true),
);

/** Shares the angles among those of the joints that the body has. In some rigs the lowest carries the legs too, and takes none. */
function share(poser: Poser, roles: readonly Role[], { bend = 0, sideways = 0, twist = 0 }: Angles): void {
  const { leaders, nodes } = poser.body;
  const present = roles.flatMap((role) => nodes[role] ?? []);
  const sharing = present.filter((node) => !isCarried(leaders, node, nodes.leftUpperLeg!));
  const count = sharing.length;
  for (const node of sharing)
    poser.set(node, { bend: bend / count, sideways: sideways / count, twist: twist / count });
}

const bendBack = (poser: Poser, angles: Angles): void =>
  share(poser, ['spine', 'chest', 'upperChest'], angles);
const bendNeck = (poser: Poser, angles: Angles): void => share(poser, ['neck', 'head'], angles);

/** Points an upper arm, and bends its elbow toward `front`. Both directions move with the chest. */
function holdArm(poser: Poser, side: Side, along: Triple, front: Triple, elbow: number): void {
  const { leaders, nodes } = poser.body;
  let chest = nodes.leftUpperArm!;
  while (!isCarried(leaders, chest, nodes.rightUpperArm!)) chest = leaders[chest];
  const onChest = (direction: Triple): Vec3 => poser.carried(chest, poser.direction(side, direction));
  poser.aim(nodes[`${side}UpperArm`]!, onChest(along), onChest(front));
  poser.set(nodes[`${side}LowerArm`], { bend: elbow });
}

/** They stay clear of the body. */
function lowerArms(poser: Poser): void {
  for (const side of SIDES) {
    poser.set(poser.body.nodes[`${side}Shoulder`], { sideways: -5 });
    holdArm(poser, side, [0.7, -0.7, 0.05], [0, 0, 1], 20);
  }
}

/** Tilts the pelvis forward about the hip joints, and then moves those by `offset`. */
function movePelvis(poser: Poser, degrees: number, offset: Vec3): void {
  const { nodes, left } = poser.body;
  const crotch = (): Vec3 =>
    vec3d.midpoint(poser.placeOf(nodes.leftUpperLeg!), poser.placeOf(nodes.rightUpperLeg!));
  const target = vec3d.add(crotch(), offset);
  poser.turn(nodes.hips!, left, degrees);
  poser.moveHips(vec3d.subtract(target, crotch()));
}

function squat(poser: Poser): void {
  const { skeleton, nodes, left } = poser.body;
  const [thigh, shin] = poser.legLengths('left');
  // The shins lean forward, and the thighs are level.
  const lean = 35 * DEGREE;
  const fromAnkle = poser.direction('left', [0, shin * Math.cos(lean), shin * Math.sin(lean) - 0.95 * thigh]);
  const toAnkle = vec3d.subtract(headOf(skeleton, nodes.leftFoot!), headOf(skeleton, nodes.leftUpperLeg!));
  const offset = vec3d.add(toAnkle, fromAnkle);
  movePelvis(poser, 22, vec3d.addScaled(offset, left, -vec3d.dot(offset, left)));
  bendBack(poser, { bend: 15 });
  bendNeck(poser, { bend: -28 });
  for (const side of SIDES) {
    const along = poser.direction(side, [0.4, 0, 1]);
    poser.aim(nodes[`${side}UpperLeg`]!, along, poser.body.up);
    poser.set(nodes[`${side}Shoulder`], { bend: 10, sideways: 10 });
    holdArm(poser, side, [0.3, 0.4, 0.85], [-1, 0.5, 0], 15);
  }
}

/** The collar bones rise with the arms, which roll outward as they go. */
function raiseArms(poser: Poser, { headSpread }: Build): void {
  const spread = clamp(headSpread + 12, 12, 62) * DEGREE;
  for (const side of SIDES) {
    poser.set(poser.body.nodes[`${side}Shoulder`], { bend: -5, sideways: 30 });
    holdArm(poser, side, [Math.sin(spread), Math.cos(spread), 0.15], [-0.8, 0.5, 0.45], 8);
  }
}

/** The left forearm lies over the right. */
function crossArms(poser: Poser, { chestDepth, headSpread }: Build): void {
  const { nodes } = poser.body;
  const underChin = headSpread > LARGE_HEAD ? 0.2 : 0;
  for (const side of SIDES) {
    const isOver = side === 'left';
    const reach = clamp(chestDepth + 0.05, 0.5, 0.8) + (isOver ? 0.12 : 0);
    const along: Triple = [0.05, -Math.sqrt(1 - reach ** 2), reach];
    const forearm: Triple = isOver ? [-1, 0.28 - underChin, 0.15] : [-1, -0.02 - underChin, 0.15];
    poser.set(nodes[`${side}Shoulder`], { bend: 15 });
    holdArm(poser, side, along, forearm, 0);
    poser.aim(nodes[`${side}LowerArm`]!, poser.direction(side, forearm));
    poser.set(nodes[`${side}Hand`], { bend: 15 });
  }
}

/** The hands come up beside the head, or before the shoulders where the head leaves no room. */
function bendElbows(poser: Poser, { headSpread }: Build): void {
  const isCramped = headSpread > LARGE_HEAD;
  const along: Triple = isCramped ? [0.9, -0.45, 0.1] : [0.6, -0.8, 0.15];
  const front: Triple = isCramped ? [0, -0.15, 1] : [0.9, 0, 1];
  for (const side of SIDES) holdArm(poser, side, along, front, RANGES.elbow.bend[1]);
}

function holdHandsOut(poser: Poser): void {
  for (const side of SIDES) holdArm(poser, side, [0.55, -0.8, 0.25], [0.5, 0, 1], 70);
}

/** The palms turn up. */
function twistWrists(poser: Poser): void {
  holdHandsOut(poser);
  for (const side of SIDES) poser.set(poser.body.nodes[`${side}Hand`], { twist: RANGES.wrist.twist[0] });
}

function makeFists(poser: Poser): void {
  const { nodes, hands } = poser.body;
  holdHandsOut(poser);
  for (const side of SIDES) {
    const wrist = poser.jointAt(nodes[`${side}Hand`]);
    poser.set(wrist.node, { bend: -15, twist: -35 });
    const thumbward = vec3d.scale(motionAxesOf(wrist).bend, -wrist.mirror);
    for (const node of Object.values(hands[side]).flat()) {
      const { kind } = poser.jointAt(node);
      const inFist = THUMB_IN_FIST[kind];
      if (!inFist) {
        poser.set(node, { bend: CURLS[kind] });
        continue;
      }
      const along = vec3d.scale(wrist.along, inFist[0]);
      vec3d.addScaled(along, thumbward, inFist[1], along);
      vec3d.addScaled(along, wrist.front, inFist[2], along);
      poser.aim(node, poser.carried(wrist.node, along));
    }
  }
}

/** The left leg kicks, and the body leans back over the right. */
function kick(poser: Poser): void {
  const { nodes } = poser.body;
  const [thigh] = poser.legLengths('right');
  movePelvis(poser, -14, poser.direction('right', [0.12 * thigh, -0.05 * thigh, 0.05 * thigh]));
  poser.set(nodes.leftUpperLeg, { bend: 112, sideways: 10 });
  poser.set(nodes.leftLowerLeg, { bend: 10 });
  poser.set(nodes.leftFoot, { bend: -30 });
  bendBack(poser, { bend: 8 });
  bendNeck(poser, { bend: 6 });
  holdArm(poser, 'left', [0.8, -0.45, -0.35], [0, 0, 1], 25);
  holdArm(poser, 'right', [0.75, -0.35, 0.5], [0, 0.3, 1], 50);
}

function twistSpine(poser: Poser): void {
  bendBack(poser, { bend: 45, sideways: 12, twist: 45 });
  for (const side of SIDES) holdArm(poser, side, [0.9, -0.4, 0.1], [0, 0, 1], 30);
}

function turnHead(poser: Poser): void {
  lowerArms(poser);
  bendNeck(poser, { bend: -8, twist: 75 });
}
