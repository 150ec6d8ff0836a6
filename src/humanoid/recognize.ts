// Which bone has which role: from the rig, a VRM's own map, names, or shape. Where none fits, it says why.
import { vec3d } from 'wgpu-matrix';
import { angleBetween } from '../math/direction.ts';
import { DEGREE } from '../math/scalar.ts';
import { derived } from '../model/derived.ts';
import type { Document, Model } from '../model/document.ts';
import {
  inWords,
  isRequired,
  ROLES,
  SIDES,
  type Humanoid,
  type Role,
  type RoleNodes,
} from '../model/roles.ts';
import {
  boneParents,
  commonAncestor,
  findNode,
  headOf,
  isWithin,
  lineage,
} from '../model/skeleton/skeleton.ts';
import { limbsByName, wordsOf } from './by-name.ts';
import { limbsByShape } from './by-shape.ts';
import { fleshOf } from './flesh.ts';

/** A back that leans further than this from the line of the legs is not a biped's. */
const UPRIGHT = 50 * DEGREE;
/** The largest share of the mesh that a bone not under the hips may move. Posing would leave that part behind. */
const LEFT_BEHIND = 0.01;
const NOT_CONNECTED = 'Its limbs are not connected';
const LIMB_ROLES = ROLES.filter((role) => isRequired(role) && /^(left|right)/.test(role));

/** Each role hangs from the one before it. */
const LINES = SIDES.flatMap((side): Role[][] => [
  ['hips', `${side}Shoulder`, `${side}UpperArm`, `${side}LowerArm`, `${side}Hand`],
  ['hips', `${side}UpperLeg`, `${side}LowerLeg`, `${side}Foot`, `${side}Toes`],
]).concat([['hips', 'spine', 'chest', 'upperChest', 'neck', 'head']]);

export interface Recognition {
  readonly from: 'the rig' | 'its VRM map' | 'bone names' | 'its shape';
  readonly nodes: RoleNodes;
  /** Why it cannot be posed as a humanoid, as a sentence. */
  readonly fault?: string;
}

export const recognize = (doc: Document): Recognition => withChoices(doc.model, doc.rig.humanoid);

/** Whether it has a bone of its own for each role, and its only fault is that some hang apart from the rest. */
export function isLoose({ nodes, fault }: Recognition): boolean {
  const present = ROLES.flatMap((role) => nodes[role] ?? []);
  const isComplete = ROLES.every((role) => !isRequired(role) || nodes[role] !== undefined);
  return Boolean(fault?.startsWith(NOT_CONNECTED)) && isComplete && new Set(present).size === present.length;
}

export const namesOf = ({ skeleton }: Model, nodes: RoleNodes): Humanoid =>
  Object.fromEntries(
    ROLES.flatMap((role) => (nodes[role] === undefined ? [] : [[role, skeleton.names[nodes[role]]]])),
  );

/** A mapping that lacks a required role is a correction: its roles override the detected ones. */
const withChoices = derived((model: Model, chosen: Humanoid | null): Recognition => {
  if (!chosen) return detect(model);
  const given: RoleNodes = Object.fromEntries(
    Object.entries(chosen).map(([role, name]) => [role, findNode(model.skeleton, name)]),
  );
  const nodes = ROLES.every((role) => !isRequired(role) || role in given)
    ? given
    : { ...detect(model).nodes, ...given };
  return { from: 'the rig', nodes, fault: faultIn(model, nodes) };
});

const detect = derived((model: Model): Recognition => {
  const { roles = {} } = model;
  if (!faultIn(model, roles)) return { from: 'its VRM map', nodes: roles };
  const hasLimbs = (nodes: RoleNodes): boolean => LIMB_ROLES.every((role) => nodes[role] !== undefined);
  const named = limbsByName(model);
  const [from, limbs] = hasLimbs(named)
    ? (['bone names', named] as const)
    : (['its shape', limbsByShape(model)] as const);
  if (!hasLimbs(limbs)) {
    const fault =
      'No pair of arms and pair of legs was found, by name or by shape. Each limb needs three connected joints.';
    return { from, nodes: named, fault };
  }
  const nodes = withTrunk(model, limbs as Required<RoleNodes>);
  if (nodes.hips === undefined || !isUpright(model, nodes)) {
    const loose = { ...nodes, ...trunkBetween(model, limbs as Required<RoleNodes>) };
    const fault = loose.head !== undefined && isUpright(model, loose) && faultIn(model, loose);
    if (fault) return { from, nodes: loose, fault };
  }
  if (!isUpright(model, nodes))
    return {
      from,
      nodes: {},
      fault:
        'Its back is not in line with its legs, so it looks like a quadruped or another creature. Give each limb an IK chain.',
    };
  return { from, nodes, fault: faultIn(model, nodes) ?? strayFlesh(model, nodes.hips!) };
});

/** Adds the trunk's roles, which follow from where the limbs meet. */
function withTrunk(model: Model, limbs: Required<RoleNodes>): RoleNodes {
  const { skeleton } = model;
  const { own, below } = fleshOf(model);
  const parents = boneParents(skeleton);
  const isNamed = (pattern: RegExp) => (bone: number) => pattern.test(wordsOf(skeleton.names[bone]));
  const bonesFrom = (top: number, bottom: number): number[] =>
    top < 0
      ? []
      : lineage(skeleton, top, bottom)
          .slice(1)
          .filter((node) => skeleton.bones.includes(node));
  const yoke = commonAncestor(skeleton, limbs.leftUpperArm, limbs.rightUpperArm);
  const crotch = commonAncestor(skeleton, limbs.leftUpperLeg, limbs.rightUpperLeg);
  const fork = commonAncestor(skeleton, yoke, crotch);
  const toes = (foot: number): number | undefined =>
    skeleton.bones.find((bone) => parents[bone] === foot && own[bone] > 0 && !isNamed(/heel|twist/)(bone));
  const withToes = { ...limbs, leftToes: toes(limbs.leftFoot), rightToes: toes(limbs.rightFoot) };
  if (fork < 0) return withToes;
  const hips = [fork, parents[fork]].find((bone) => bone >= 0 && isNamed(/pelvis|hip/)(bone)) ?? fork;

  const collars = SIDES.map((side) => bonesFrom(yoke, limbs[`${side}UpperArm`]));
  const limbTops = [...collars.map(([top]) => top), limbs.leftUpperLeg, limbs.rightUpperLeg];
  // Motion capture often has Z up, so height is along the axis that is nearest to the body's own.
  const along = vec3d.subtract(headOf(skeleton, limbs.leftUpperArm), headOf(skeleton, limbs.leftFoot));
  const axis = along.map(Math.abs).indexOf(Math.max(...along.map(Math.abs)));
  const heightOf = (bone: number): number =>
    model.vertexCount > 0 ? headOf(skeleton, bone)[1] : Math.sign(along[axis]) * headOf(skeleton, bone)[axis];
  const above = skeleton.bones.filter(
    (bone) =>
      bone !== yoke &&
      isWithin(skeleton, fork, bone) &&
      !limbTops.some((top) => isWithin(skeleton, top, bone)) &&
      heightOf(bone) > heightOf(yoke),
  );
  const [heaviest] = above.toSorted((a, b) => own[b] - own[a]);
  // One that sits straight on the chest and carries another in the middle is the neck.
  const onNeck =
    parents[heaviest] === yoke ? above.filter((bone) => parents[bone] === heaviest && below[bone] > 0) : [];
  const head = above.find(isNamed(/\bhead\b/)) ?? (onNeck.length === 1 ? onNeck[0] : heaviest);
  const top = head === undefined ? yoke : commonAncestor(skeleton, yoke, head);
  const trunk = bonesFrom(hips, top);
  const upperChest = trunk.length > 2 ? trunk.pop() : undefined;
  return {
    ...withToes,
    hips,
    spine: trunk[0],
    chest: trunk.length > 1 ? trunk.at(-1) : undefined,
    upperChest,
    neck: head === undefined ? undefined : bonesFrom(top, head).slice(0, -1)[0],
    head,
    leftShoulder: collars[0].slice(0, -1)[0],
    rightShoulder: collars[1].slice(0, -1)[0],
  };
}

/** The trunk of a rig whose limbs hang from elsewhere: the line of bones from between the thighs to the highest one. */
function trunkBetween({ skeleton }: Model, limbs: Required<RoleNodes>): RoleNodes {
  const head = (bone: number): number[] => headOf(skeleton, bone);
  const crotch = vec3d.midpoint(head(limbs.leftUpperLeg), head(limbs.rightUpperLeg));
  const shoulders = head(limbs.leftUpperArm)[1];
  const free = skeleton.bones.filter(
    (bone) => !LIMB_ROLES.some((role) => isWithin(skeleton, limbs[role], bone)),
  );
  const [highest] = free.toSorted((a, b) => head(b)[1] - head(a)[1]);
  const line = free.filter((bone) => isWithin(skeleton, bone, highest));
  const [hips] = line.toSorted((a, b) => vec3d.distance(head(a), crotch) - vec3d.distance(head(b), crotch));
  const back = line.filter((bone) => bone > hips && head(bone)[1] < shoulders);
  const above = line.filter((bone) => bone > hips && !back.includes(bone));
  const top = above.find((bone) => /\bhead\b/.test(wordsOf(skeleton.names[bone]))) ?? above.at(-1);
  return {
    hips,
    spine: back[0],
    chest: back.length > 2 ? back.at(-2) : back[1],
    upperChest: back.length > 2 ? back.at(-1) : undefined,
    neck: above[0] === top ? undefined : above[0],
    head: top,
  };
}

function isUpright({ skeleton }: Model, nodes: RoleNodes): boolean {
  if (nodes.hips === undefined) return true;
  const hips = headOf(skeleton, nodes.hips);
  const [feet, shoulders] = (['Foot', 'UpperArm'] as const).map((part) =>
    vec3d.midpoint(headOf(skeleton, nodes[`left${part}`]!), headOf(skeleton, nodes[`right${part}`]!)),
  );
  return angleBetween(vec3d.subtract(hips, feet), vec3d.subtract(shoulders, hips)) < UPRIGHT;
}

/** What keeps these roles from forming one body. */
function faultIn({ skeleton }: Model, nodes: RoleNodes): string | undefined {
  const describe = (role: Role): string => `the ${inWords(role)}, "${skeleton.names[nodes[role]!]}"`;
  for (const line of LINES) {
    const present = line.filter((role) => nodes[role] !== undefined);
    for (const [i, role] of present.slice(1).entries()) {
      const upper = nodes[present[i]]!;
      const lower = nodes[role]!;
      if (upper === lower || !isWithin(skeleton, upper, lower))
        return `${NOT_CONNECTED}: ${describe(role)}, does not hang from ${describe(present[i])}.`;
    }
  }
  const missing = ROLES.filter((role) => isRequired(role) && nodes[role] === undefined);
  if (missing.length > 0) return `It has no bone for: ${missing.map(inWords).join(', ')}.`;

  const tops = LINES.map((line) =>
    line.slice(1).find((role) => nodes[role] !== undefined && !/spine|chest|neck/i.test(role))!,
  );
  for (const role of tops) {
    const other = tops.find((one) => one !== role && isWithin(skeleton, nodes[one]!, nodes[role]!));
    if (other) return `Its limbs overlap: ${describe(role)}, is part of ${describe(other)}.`;
  }
  return undefined;
}

/** Some exports keep the deforming spine apart from the bones that carry the limbs. */
function strayFlesh(model: Model, hips: number): string | undefined {
  const { skeleton, fileMaps } = model;
  if (model.vertexCount === 0) return undefined;
  const { own } = fleshOf(model);
  const stray = skeleton.bones.find(
    (bone) =>
      own[bone] > LEFT_BEHIND &&
      fileMaps.has(skeleton.names[bone]) &&
      !isWithin(skeleton, hips, bone) &&
      /spine|chest|pelvis|hip|neck|head|arm\b|leg\b|thigh/.test(wordsOf(skeleton.names[bone])),
  );
  return stray === undefined
    ? undefined
    : `${NOT_CONNECTED} to its body: "${skeleton.names[stray]}" moves the skin, but does not hang from "${skeleton.names[hips]}", as they do.`;
}
