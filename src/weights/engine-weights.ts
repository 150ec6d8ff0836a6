// One state's weights in the form that an engine takes: positive, summing to 1, perhaps limited and quantized.
import type { Document } from '../model/document.ts';
import type { State } from '../model/rig.ts';
import { WeightReader } from './weight-reader.ts';

/** Stands for the added joint that takes the weight left at rest. */
export const REST_JOINT = -1;
/** Smaller weights are dropped. */
const NEGLIGIBLE = 1e-6;
/** Totals within this of 1 are rounding in the file, not the artist's intent. */
const ROUNDING = 1e-4;

export interface EngineSettings {
  readonly state: State;
  readonly maxInfluences?: number;
  readonly weightBits?: 8 | 16;
}

export interface JointWeight {
  /** A node, or `REST_JOINT`. */
  readonly joint: number;
  weight: number;
}

/** What glTF cannot hold: how many vertices, and the worst of them. */
export interface Loss {
  readonly negative: { vertices: number; worst: number };
  readonly overOne: { vertices: number; worst: number };
}

/** Strongest first. Ties go to the earlier joint, so seam twins keep the same ones. */
export const byStrength = (a: JointWeight, b: JointWeight): number =>
  Math.abs(b.weight) - Math.abs(a.weight) || a.joint - b.joint;

export class EngineWeights {
  /** Over all the vertices read so far. */
  readonly loss: Loss = { negative: { vertices: 0, worst: 0 }, overOne: { vertices: 0, worst: 1 } };

  readonly #reader: WeightReader;
  readonly #settings: EngineSettings;

  constructor(doc: Document, settings: EngineSettings) {
    this.#reader = new WeightReader(doc);
    this.#settings = settings;
  }

  /** Strongest first, and never empty. Quantized weights are whole numbers that sum to 255 or 65535. */
  read(vertex: number): JointWeight[] {
    const { state, maxInfluences, weightBits } = this.#settings;
    const { influences, count } = this.#reader.read(vertex, state);
    const weights: JointWeight[] = [];
    let lowest = 0;
    for (let i = 0; i < count; i++) {
      const { bone, weight } = influences[i];
      if (weight >= NEGLIGIBLE) weights.push({ joint: bone.node, weight });
      lowest = Math.min(lowest, weight);
    }
    const total = sumOf(weights);
    this.#noteLoss(lowest, total);
    if (total < 1 - ROUNDING) weights.push({ joint: REST_JOINT, weight: 1 - total });
    const kept = weights.sort(byStrength).slice(0, maxInfluences);
    return weightBits ? quantize(kept, 2 ** weightBits - 1) : toFloats(kept);
  }

  #noteLoss(lowest: number, total: number): void {
    const { negative, overOne } = this.loss;
    if (lowest <= -NEGLIGIBLE) {
      negative.vertices++;
      negative.worst = Math.min(negative.worst, lowest);
    }
    if (total > 1 + ROUNDING) {
      overOne.vertices++;
      overOne.worst = Math.max(overOne.worst, total);
    }
  }
}

const sumOf = (weights: readonly JointWeight[]): number =>
  weights.reduce((sum, { weight }) => sum + weight, 0);

/** Normalizes, and lets the strongest weight absorb the rounding to single precision. */
function toFloats(weights: JointWeight[]): JointWeight[] {
  const total = sumOf(weights);
  for (const entry of weights) entry.weight = Math.fround(entry.weight / total);
  weights[0].weight = Math.fround(weights[0].weight + 1 - sumOf(weights));
  return weights;
}

/** Largest remainders: round down, then hand the missing units to those that lost most. */
function quantize(weights: JointWeight[], whole: number): JointWeight[] {
  const scale = whole / sumOf(weights);
  const remainders = weights.map(({ weight }) => (weight * scale) % 1);
  for (const entry of weights) entry.weight = Math.floor(entry.weight * scale);
  const neediest = [...weights.keys()].sort((a, b) => remainders[b] - remainders[a]);
  for (const i of neediest.slice(0, whole - sumOf(weights))) weights[i].weight++;
  return weights.filter(({ weight }) => weight > 0);
}

/** One sentence for each kind of loss. Empty when glTF holds the weights as they are. */
export function describeLoss({ negative, overOne }: Loss): string[] {
  const have = (count: number): string => (count === 1 ? '1 vertex has' : `${count} vertices have`);
  const figure = (value: number): number => Number(value.toPrecision(4));
  return [
    negative.vertices > 0 &&
      `${have(negative.vertices)} a negative weight, down to ${figure(negative.worst)}, which becomes 0.`,
    overOne.vertices > 0 &&
      `${have(overOne.vertices)} a total above 1, up to ${figure(overOne.worst)}, which is scaled to 1.`,
  ].filter((sentence) => typeof sentence === 'string');
}
