// How bad each vertex is in one pose, by four measures.
import { boxDiagonal } from '../../math/geometry.ts';
import { partOf, type Document } from '../../model/document.ts';
import { forEachEdge, seamsOf } from '../../model/mesh/seams.ts';
import { isRigid } from '../../weights/bound-bones.ts';
import type { EngineSettings } from '../../weights/engine-weights.ts';
import { engineSkinning } from '../../weights/pane.ts';
import { Skinner, type SkinOutputs } from '../../weights/skin.ts';
import type { PosedSkin } from '../posed/posed-skin.ts';

/** Metres, metres, a ratio of lengths, and a share of volume lost. */
export const MEASURES = ['engine', 'seam', 'stretch', 'collapse'] as const;
export type Measure = (typeof MEASURES)[number];

/** As shares of the model's size: a distance too small to see, and the length that a shorter edge counts as. */
export const UNSEEN = 1e-4;
export const SHORT_EDGE = 5e-3;
export const NOTABLE_STRETCH = 1.5;
export const NOTABLE_COLLAPSE = 0.4;

/** From point `i` of one list to point `j` of another. */
export const gap = (a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number): number =>
  Math.sqrt(
    (a[3 * i] - b[3 * j]) ** 2 + (a[3 * i + 1] - b[3 * j + 1]) ** 2 + (a[3 * i + 2] - b[3 * j + 2]) ** 2,
  );

export class Measurer {
  /** Below these, there is nothing to report. */
  readonly floors: Record<Measure, number>;

  readonly #doc: Document;
  readonly #source: PosedSkin;
  readonly #engine: Skinner;
  readonly #engineMesh: SkinOutputs;
  /** Pairs of vertices, and each pair's stored length. An edge between two triangles is listed once. */
  readonly #edges: Uint32Array;
  readonly #lengths: Float32Array;

  constructor(source: PosedSkin, settings: EngineSettings) {
    const { doc } = source;
    const { model } = doc;
    const rigid = model.bindings.map((_, binding) => isRigid(doc, binding));
    const unseen = UNSEEN * boxDiagonal(model.bounds);
    this.floors = { engine: unseen, seam: unseen, stretch: NOTABLE_STRETCH, collapse: NOTABLE_COLLAPSE };
    this.#doc = doc;
    this.#source = source;
    this.#engine = new Skinner({ ...engineSkinning(settings), doc });
    this.#engine.keepWeights();
    this.#engineMesh = { positions: new Float64Array(3 * model.vertexCount) };
    const ends: number[] = [];
    forEachEdge(model, (from, to) => from < to && !rigid[partOf(model, from).binding] && ends.push(from, to));
    this.#edges = Uint32Array.from(ends);
    this.#lengths = new Float32Array(ends.length / 2).map((_, i) => {
      const { positions, firstVertex } = partOf(model, ends[2 * i]);
      return gap(positions, ends[2 * i] - firstVertex, positions, ends[2 * i + 1] - firstVertex);
    });
  }

  /** Reports what passes its floor in the source's present pose, with morphs left out. `other` is the twin, or the far end of the edge. */
  measure(report: (measure: Measure, vertex: number, value: number, other: number) => void): void {
    const { floors } = this;
    const { leaders } = seamsOf(this.#doc.model);
    const { positions, volumes, scales, pose } = this.#source;
    this.#engine.setPose(pose, false);
    this.#engine.skinAll(this.#engineMesh);
    for (let vertex = 0; vertex < leaders.length; vertex++) {
      const error = gap(positions, vertex, this.#engineMesh.positions, vertex);
      const crack = gap(positions, vertex, positions, leaders[vertex]);
      if (error > floors.engine) report('engine', vertex, error, vertex);
      if (crack > floors.seam) report('seam', vertex, crack, leaders[vertex]);
      if (1 - volumes[vertex] > floors.collapse) report('collapse', vertex, 1 - volumes[vertex], vertex);
    }
    const short = SHORT_EDGE * boxDiagonal(this.#doc.model.bounds);
    for (let i = 0; i < this.#lengths.length; i++) {
      const from = this.#edges[2 * i];
      const to = this.#edges[2 * i + 1];
      const rest = this.#lengths[i] * Math.max(scales[from], scales[to]);
      const ratio = 1 + (gap(positions, from, positions, to) - rest) / Math.max(rest, short);
      if (ratio > floors.stretch) report('stretch', from, ratio, to);
    }
  }
}
