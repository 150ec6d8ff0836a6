// From map values to weights under one state, in float64. `shaders/fields.wgsl` is the GPU's twin of this file.
import { distanceToSegment } from '../math/geometry.ts';
import { clamp, smoothstep } from '../math/scalar.ts';
import type { Vec3 } from '../math/types.ts';
import type { Bone } from '../model/skeleton/bones.ts';
import { isBlended, type Rig, type ShareSource, type State } from '../model/rig.ts';

const MIN_DISTANCE = 1e-9;
/** Under `signed`, the divisor stays above this share of Σ|f|, so fields that cancel cannot explode. */
export const SIGNED_FLOOR = 0.05;
/** With faster bones, every field gives up the field of this rank. */
const CUT_RANK = 5;

/** Why a bone with a value on a vertex has no say there. */
export type Exclusion = 'inactive' | 'out of range' | 'clamped' | 'overridden' | 'faster bones';

/** One bone on one vertex. The caller gives the first two fields, and `resolveWeights` the rest. */
export interface Influence {
  bone: Bone;
  value: number;
  /** The bone's own state, or else the pane's. A blended bone has none. */
  state: State | 'blended';
  /** From the vertex to the bone's segment. Only measured in state A, and for a blended bone. */
  distance: number;
  /** Within the bone's minimum range, where it overrides bones that are not. */
  inner: boolean;
  /** The field times `Resolution.nearest` to the power of the falloff, which keeps it within a float. */
  field: number;
  fade: number;
  /** The fraction that a blended bone asks for, of the vertex's total or of its parent's weight. Not set for other bones. */
  share: number;
  /** The sum of the shares that its children ask of it, which may pass 1. */
  asked: number;
  /** Its weight before its children took their shares. Only set where they ask for any. */
  undivided: number;
  weight: number;
  excluded: Exclusion | null;
}

/** The weights of one vertex. Only the first `count` influences are in use, so that one object serves a whole mesh. */
export interface Resolution {
  readonly influences: Influence[];
  count: number;
  /** The distance that fields are relative to. */
  nearest: number;
  /** What fields were divided by, on their scale. 0 when there were none. */
  divisor: number;
  /** The sum of the shares that are taken from all bones, which may pass 1. */
  shares: number;
}

export const createResolution = (): Resolution => ({
  influences: [],
  count: 0,
  nearest: 1,
  divisor: 0,
  shares: 0,
});

export function addInfluence(resolution: Resolution, bone: Bone, value: number): void {
  const influence = (resolution.influences[resolution.count++] ??= {
    bone,
    value,
    state: 'b',
    distance: 0,
    inner: false,
    field: 0,
    fade: 1,
    share: 0,
    asked: 0,
    undivided: 0,
    weight: 0,
    excluded: null,
  });
  influence.bone = bone;
  influence.value = value;
  influence.asked = 0;
}

/** Fills in the weights for a vertex at `point`, in the bind pose, in world space. */
export function resolveWeights(rig: Rig, pane: State, point: Vec3, resolution: Resolution): void {
  const { influences, count } = resolution;
  let anyShare = false;
  for (let i = 0; i < count; i++) {
    const influence = influences[i];
    // Most bones stop at the first test, which saves a call for each of them on each vertex.
    if (influence.bone.blended && isBlended(influence.bone)) {
      startShare(point, influence);
      anyShare ||= influence.share > 0;
    } else startField(rig, pane, point, influence);
  }
  resolution.shares = 0;
  overrideOuterBones(resolution);
  applyFalloff(rig.falloff, resolution);
  if (rig.fasterBones) cutWeakFields(resolution);
  normalize(rig, resolution);
  if (!anyShare) return;
  shareTotal(resolution);
  shareParents(resolution);
}

/** 1 up to the minimum, 0 past the maximum, and smooth between them. */
function fadeAt(distance: number, [min, max]: readonly [number, number]): number {
  if (distance > max) return 0;
  return distance <= min ? 1 : smoothstep((max - distance) / (max - min));
}

/** A blended bone has no field, so the steps up to `shareTotal` pass it by. */
function startShare(point: Vec3, influence: Influence): void {
  const { bone, value } = influence;
  influence.state = 'blended';
  influence.distance = Math.max(distanceToSegment(point, bone.head, bone.tail), MIN_DISTANCE);
  influence.field = 0;
  influence.fade = fadeAt(influence.distance, bone.range!);
  influence.inner = false;
  influence.excluded = null;
  if (!bone.active) influence.excluded = 'inactive';
  else if (influence.fade === 0) influence.excluded = 'out of range';
  influence.share = influence.excluded ? 0 : clamp(value * bone.strength, 0, 1) * influence.fade;
}

/** Whether a blended bone asks for any of that weight on this vertex. */
export const asksOf = (source: ShareSource, { state, share, bone }: Influence): boolean =>
  state === 'blended' && share > 0 && bone.takesFrom === source;

/** The bones that take from all get their shares of the total, and the other bones make room in proportion. */
function shareTotal(resolution: Resolution): void {
  const { influences, count } = resolution;
  let total = 0;
  for (let i = 0; i < count; i++) {
    total += influences[i].weight;
    if (asksOf('all', influences[i])) resolution.shares += influences[i].share;
  }
  const kept = Math.max(1 - resolution.shares, 0);
  const perShare = total / Math.max(resolution.shares, 1);
  for (let i = 0; i < count; i++) {
    const influence = influences[i];
    influence.weight = asksOf('all', influence) ? perShare * influence.share : kept * influence.weight;
  }
}

/** Each parent divides its weight with the children that take from it, and no other bone's weight changes. */
function shareParents({ influences, count }: Resolution): void {
  const inUse = influences.slice(0, count);
  const children = inUse.filter((influence) => asksOf('parent', influence));
  const parents = inUse.filter(({ bone }) => children.some((child) => child.bone.parent === bone.node));
  // A parent may itself take from the bone above it, whose node comes earlier.
  for (const parent of parents.sort((a, b) => a.bone.node - b.bone.node)) {
    const own = children.filter(({ bone }) => bone.parent === parent.bone.node);
    parent.asked = own.reduce((sum, { share }) => sum + share, 0);
    parent.undivided = parent.weight;
    parent.weight *= Math.max(1 - parent.asked, 0);
    for (const child of own) child.weight = (parent.undivided * child.share) / Math.max(parent.asked, 1);
  }
}

/** The field before falloff. */
function startField(rig: Rig, pane: State, point: Vec3, influence: Influence): void {
  const { bone, value } = influence;
  influence.state = bone.state ?? pane;
  influence.field = influence.state === 'c' ? 0 : value;
  influence.fade = 1;
  influence.inner = false;
  influence.excluded = null;
  if (influence.state === 'a') {
    const distance = Math.max(distanceToSegment(point, bone.head, bone.tail), MIN_DISTANCE);
    const min = bone.range?.[0] ?? 0;
    const max = bone.range?.[1] ?? Infinity;
    influence.distance = distance;
    influence.inner = distance < min;
    influence.field *= bone.strength;
    if (influence.inner) influence.field *= smoothstep(1 - distance / min);
    else if (bone.scaleByLength) influence.field *= bone.length;
    if (distance > max) exclude(influence, 'out of range');
    else if (bone.range) influence.fade = fadeAt(distance, bone.range);
  }
  if (!bone.active) exclude(influence, 'inactive');
  else if (influence.field < 0 && rig.negatives === 'clamp') exclude(influence, 'clamped');
}

function overrideOuterBones({ influences, count }: Resolution): void {
  let anyInner = false;
  for (let i = 0; i < count; i++) anyInner ||= influences[i].inner && influences[i].field !== 0;
  for (let i = 0; anyInner && i < count; i++) {
    if (!influences[i].inner && influences[i].field !== 0) exclude(influences[i], 'overridden');
  }
}

/** A field that ignores distance behaves as if it were 1 away. */
const falloffDistance = ({ state, inner, distance }: Influence): number =>
  state === 'a' && !inner ? distance : 1;

function applyFalloff(falloff: number, resolution: Resolution): void {
  const { influences, count } = resolution;
  let nearest = Infinity;
  for (let i = 0; i < count; i++) {
    if (influences[i].field !== 0) nearest = Math.min(nearest, falloffDistance(influences[i]));
  }
  resolution.nearest = nearest === Infinity ? 1 : nearest;
  for (let i = 0; i < count; i++) {
    const distance = falloffDistance(influences[i]);
    if (influences[i].field !== 0 && distance !== nearest)
      influences[i].field *= (nearest / distance) ** falloff;
  }
}

function cutWeakFields({ influences, count }: Resolution): void {
  if (count < CUT_RANK) return;
  const sizes = Float64Array.from({ length: count }, (_, i) => Math.abs(influences[i].field)).sort();
  const cut = sizes[count - CUT_RANK];
  if (cut === 0 || cut === sizes[count - 1]) return;
  for (let i = 0; i < count; i++) {
    const { field } = influences[i];
    if (Math.abs(field) > cut) influences[i].field -= Math.sign(field) * cut;
    else if (field !== 0) exclude(influences[i], 'faster bones');
  }
}

function normalize(rig: Rig, resolution: Resolution): void {
  const { influences, count } = resolution;
  let sum = 0;
  let size = 0;
  for (let i = 0; i < count; i++) {
    sum += influences[i].field;
    size += Math.abs(influences[i].field);
  }
  const divisor = rig.negatives === 'signed' ? Math.max(Math.abs(sum), SIGNED_FLOOR * size) : size;
  resolution.divisor = divisor;
  for (let i = 0; i < count; i++) {
    const influence = influences[i];
    if (influence.state === 'c') influence.weight = influence.bone.active ? influence.value : 0;
    else influence.weight = divisor > 0 ? (influence.fade * influence.field) / divisor : 0;
  }
}

function exclude(influence: Influence, reason: Exclusion): void {
  influence.field = 0;
  influence.excluded = reason;
}
