// The arithmetic behind one vertex's weights, written out for the probe.
import { figure, percent } from '../model/words.ts';
import { vec3d } from 'wgpu-matrix';
import { distanceToSegment } from '../math/geometry.ts';
import { bindPosition } from '../model/mesh/bind-space.ts';
import type { Bone } from '../model/skeleton/bones.ts';
import { partOf, type Document } from '../model/document.ts';
import { STATES, type State } from '../model/rig.ts';
import { isRigid } from './bound-bones.ts';
import { byStrength, EngineWeights, REST_JOINT, type EngineSettings } from './engine-weights.ts';
import type { Exclusion, Influence, Resolution } from './resolve.ts';
import { WeightReader } from './weight-reader.ts';

const EXCLUSIONS: Record<Exclusion, string> = {
  inactive: 'switched off',
  'out of range': 'out of range',
  clamped: 'negative, clamped',
  overridden: 'overridden',
  'faster bones': 'cut by faster bones',
};

export interface BoneExplanation {
  readonly bone: Bone;
  /** Such as "0.1 / 0.1". */
  readonly formula: string;
  readonly weight: number;
}

export interface StateExplanation {
  readonly state: State;
  /** How the divisor, or in state C the total, adds up. */
  readonly sum: string;
  readonly bones: readonly BoneExplanation[];
  readonly notes: readonly string[];
}

export interface Explanation {
  /** Strongest first. `field` is the one in pane A. */
  readonly inputs: readonly { bone: Bone; value: number; distance: number; field: string }[];
  readonly states: readonly StateExplanation[];
}

export function explainVertex(doc: Document, vertex: number): Explanation {
  const reader = new WeightReader(doc);
  const point = bindPosition(doc.model, vertex, vec3d.create());
  const [a, ...others] = STATES.map((state): Resolution => {
    const resolution = reader.read(vertex, state);
    const influences = resolution.influences
      .slice(0, resolution.count)
      .map((influence) => ({ ...influence }));
    return { ...resolution, influences: influences.sort((x, y) => Math.abs(y.value) - Math.abs(x.value)) };
  });
  return {
    inputs: a.influences.map(({ bone, value, field }) => ({
      bone,
      value,
      distance: distanceToSegment(point, bone.head, bone.tail),
      field: trueField(doc, a, field),
    })),
    states: [a, ...others].map((resolution, i) => explainState(doc, STATES[i], resolution)),
  };
}

/** What an engine keeps of a vertex's weights: each as it was in the state, and as it is stored. Strongest first. */
export function explainEngine(
  doc: Document,
  vertex: number,
  settings: EngineSettings,
): { joint: number; source: number; weight: number; stored?: string }[] {
  const engine = new EngineWeights(doc, settings);
  const kept = new Map(engine.read(vertex).map(({ joint, weight }) => [joint, weight]));
  const { influences, count } = new WeightReader(doc).read(vertex, settings.state);
  const sources = influences.slice(0, count).map(({ bone, weight }) => ({ joint: bone.node, weight }));
  const rest = 1 - sources.reduce((sum, { weight }) => sum + Math.max(weight, 0), 0);
  if (kept.has(REST_JOINT)) sources.push({ joint: REST_JOINT, weight: rest });
  return sources
    .filter(({ weight }) => weight !== 0)
    .sort(byStrength)
    .map(({ joint, weight }) => ({
      joint,
      source: weight,
      weight: (kept.get(joint) ?? 0) / engine.whole,
      stored: kept.has(joint) && settings.weightBits ? `${kept.get(joint)} / ${engine.whole}` : undefined,
    }));
}

/** The bone that moves a vertex most. */
export function strongestBone(doc: Document, vertex: number, state: State): number | undefined {
  const { binding } = partOf(doc.model, vertex);
  if (isRigid(doc, binding)) return doc.model.bindings[binding].carrier;
  const { influences, count } = new WeightReader(doc).read(vertex, state);
  return influences.slice(0, count).sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))[0]?.bone.node;
}

const trueField = ({ rig }: Document, { nearest }: Resolution, field: number): string =>
  figure(field, -rig.falloff * Math.log10(nearest));

function explainState(doc: Document, state: State, resolution: Resolution): StateExplanation {
  const { influences, divisor } = resolution;
  const show = (field: number): string => trueField(doc, resolution, field);
  const formulaOf = (influence: Influence): string => {
    if (influence.excluded) return EXCLUSIONS[influence.excluded];
    if (influence.state === 'c') return figure(influence.value);
    const fade = influence.fade < 1 ? `${figure(influence.fade)} × ` : '';
    return divisor === 0 ? '0' : `${fade}${show(influence.field)} / ${show(divisor)}`;
  };
  const total = influences.reduce((sum, { weight }) => sum + weight, 0);
  const fields = influences.map(({ field }) => field).filter((field) => field !== 0);
  const terms =
    fields.length > 0
      ? fields.map((field) =>
          field < 0 && doc.rig.negatives === 'absolute' ? `|${show(field)}|` : show(field),
        )
      : influences.filter(({ weight }) => weight !== 0).map(({ weight }) => figure(weight));
  const result = fields.length > 0 ? show(divisor) : figure(total);
  return {
    state,
    sum: terms.length > 1 ? `${terms.join(' + ').replaceAll('+ −', '− ')} = ${result}` : result,
    bones: influences.map((influence) => ({
      bone: influence.bone,
      formula: formulaOf(influence),
      weight: influence.weight,
    })),
    notes: notesOn(resolution, total, doc.rig.negatives === 'signed'),
  };
}

function notesOn({ influences, divisor }: Resolution, total: number, signed: boolean): string[] {
  const inner = influences.find((influence) => influence.inner && influence.field !== 0);
  const faded = influences.find(({ fade, field }) => fade < 1 && field !== 0);
  const sum = influences.reduce((all, { field }) => all + field, 0);
  return [
    total < 0.9995 && `${percent(1 - total)} stays at rest.`,
    total > 1.0005 && `The total is ${percent(total)}, so the point overshoots.`,
    inner && `The point is inside the minimum range of ${inner.bone.name}, which overrides the other bones.`,
    faded &&
      `${faded.bone.name} fades toward its maximum range but still counts in the sum. Past that range it drops out, and the total jumps back.`,
    signed &&
      divisor > Math.abs(sum) &&
      'The fields nearly cancel, so the divisor is held at 5% of their sizes.',
  ].filter((note) => typeof note === 'string');
}
