// Gathers the faults of many poses into a few findings.
import { describeMoment } from '../../evaluate/describe-moment.ts';
import { Evaluator, type Moment } from '../../evaluate/evaluate.ts';
import { listOf } from '../../math/lists.ts';
import type { Vec3 } from '../../math/types.ts';
import type { Document } from '../../model/document.ts';
import { memoized } from '../../model/memoized.ts';
import { neighboursOf } from '../../model/mesh/seams.ts';
import { ignoreProgress, type OnProgress } from '../../model/progress.ts';
import type { State } from '../../model/rig.ts';
import type { Pose } from '../../model/skeleton/pose.ts';
import { counted } from '../../model/words.ts';
import type { Finding, PosedCheckId, Sight } from '../finding.ts';
import { gap } from '../search/measures.ts';
import { momentsOf, type Sources } from '../search/scope.ts';
import { Collapse } from './collapse.ts';
import { findCovers } from './covers.ts';
import { PokeThrough } from './poke-through.ts';
import { withTwins, type Fault, type PosedCheck } from './posed-check.ts';
import { PosedSkin } from './posed-skin.ts';
import { bestSide } from './side.ts';
import { Tear } from './tear.ts';

/** Faults within this share of the model's size of the worst are framed with it. */
const FRAMED = 0.1;
/** More edges than this would only hide what they mark, and slow the drawing. */
const MOST_EDGES = 600;

export type PosedSettings = Sources & { readonly state: State };

/** For each vertex under one check: its worst value, the number of the moment that had it, and the other vertex. */
interface Tally {
  readonly id: PosedCheckId;
  readonly check: PosedCheck;
  readonly values: Float32Array;
  readonly moments: Uint32Array;
  readonly others: Uint32Array;
}

/** The findings that need poses, without the worst poses. Hidden meshes are left out. */
export function findPosed(
  doc: Document,
  settings: PosedSettings,
  onProgress: OnProgress = ignoreProgress,
): Finding[] {
  const moments = momentsOf(doc, settings);
  const skin = new PosedSkin(doc, settings.state);
  const gatherer = new Gatherer(skin, moments);
  for (let i = 0; i < moments.length; i++) {
    gatherer.look(i);
    onProgress((i + 1) / moments.length);
  }
  return gatherer.findings();
}

/** A vertex that has no neighbour among them gives all of its edges. */
function edgesAmong({ model }: Document, leaders: readonly number[]): number[][] {
  const isAmong = new Set(leaders);
  return leaders.flatMap((leader) => {
    const all = [...new Set(listOf(neighboursOf(model), leader))];
    const joined = all.filter((next) => isAmong.has(next));
    return (joined.length > 0 ? joined.filter((next) => next > leader) : all).map((next) => [leader, next]);
  });
}

export class Gatherer {
  readonly #skin: PosedSkin;
  readonly #moments: readonly Moment[];
  readonly #evaluator: Evaluator;
  readonly #tallies: readonly Tally[];

  /** `skin` must not have been posed yet. */
  constructor(skin: PosedSkin, moments: readonly Moment[]) {
    const count = skin.doc.model.vertexCount;
    const covers = findCovers(skin);
    const tally = (id: PosedCheckId, check: PosedCheck): Tally => ({
      id,
      check,
      values: new Float32Array(count),
      moments: new Uint32Array(count),
      others: new Uint32Array(count),
    });
    this.#skin = skin;
    this.#moments = moments;
    this.#evaluator = new Evaluator(skin.doc);
    this.#tallies = [
      tally('tear', new Tear(skin, covers)),
      tally('poke-through', new PokeThrough(skin, covers)),
      tally('collapse', new Collapse(skin, covers)),
    ];
  }

  /** It leaves the skin in the pose of that moment. */
  look(moment: number): void {
    this.#skin.setPose(this.#poseAt(moment));
    for (const { check, values, moments, others } of this.#tallies) {
      check.look(this.#moments[moment], values, (vertex, value, other) => {
        if (Math.fround(value) <= values[vertex]) return;
        values[vertex] = value;
        moments[vertex] = moment;
        others[vertex] = other;
      });
    }
  }

  /** By check, and within each the worst first. */
  findings(): Finding[] {
    return this.#tallies.flatMap((tally) => {
      const groups = new Map<string, Fault[][]>();
      for (const patch of this.#patchesOf(tally).flatMap((whole) => this.#partAtJoints(tally, whole))) {
        const title = tally.check.titleOf(patch[0], this.#poseAt(tally.moments[patch[0].vertex]));
        memoized(groups, title, () => []).push(patch);
      }
      return [...groups]
        .filter(([, patches]) => patches.flat().length >= (tally.check.fewest ?? 1))
        .map(([title, patches]) => this.#findingOf(tally, title, patches))
        .sort((a, b) => b.pose!.value - a.pose!.value);
    });
  }

  #poseAt(moment: number): Pose {
    const { source, time } = this.#moments[moment];
    return this.#evaluator.at(source, time);
  }

  /** Faults that edges join. The worst comes first in each patch, and the worst patch first. */
  #patchesOf({ values, others }: Tally): Fault[][] {
    const neighbours = neighboursOf(this.#skin.doc.model);
    const faultAt = (vertex: number): Fault => ({ vertex, value: values[vertex], other: others[vertex] });
    const faulty = [...values.keys()]
      .filter((vertex) => values[vertex] > 0)
      .sort((a, b) => values[b] - values[a]);
    const left = new Set(faulty);
    return faulty.flatMap((start) => {
      if (!left.delete(start)) return [];
      const patch = [start];
      for (const vertex of patch)
        for (const next of listOf(neighbours, vertex)) if (left.delete(next)) patch.push(next);
      return [patch.map(faultAt)];
    });
  }

  /** On a coarse forearm the elbow's patch runs into the wrist's. A fault at no named joint stays with the worst. */
  #partAtJoints({ check, moments }: Tally, patch: Fault[]): Fault[][] {
    if (!check.jointOf) return [patch];
    const worstFirst = patch.toSorted((a, b) => b.value - a.value);
    const joints = worstFirst.map((fault) => check.jointOf!(fault, this.#poseAt(moments[fault.vertex])));
    const parts = new Map<string | undefined, Fault[]>();
    worstFirst.forEach((fault, i) => memoized(parts, joints[i] ?? joints[0], () => []).push(fault));
    return [...parts.values()];
  }

  #findingOf(tally: Tally, title: string, patches: readonly Fault[][]): Finding {
    const { doc } = this.#skin;
    const faults = patches.flat().sort((a, b) => b.value - a.value);
    const [{ vertex, value }] = faults;
    const moment = this.#moments[tally.moments[vertex]];
    const when = describeMoment(doc, moment);
    const vertices = withTwins(
      doc,
      faults.map((fault) => fault.vertex),
    );
    const places = patches.length > 1 ? ` in ${counted(patches.length, 'place')}` : '';
    const extent = counted(vertices.length, 'vertex', 'vertices') + places;
    this.#skin.setPose(this.#poseAt(tally.moments[vertex]));
    const { figure, profile, ...described } = tally.check.describe({ faults, extent, when });
    const pose = { moment, when, value, figure, vertex, ...this.#sightOf(tally, moment, faults, profile) };
    return {
      ...described,
      check: tally.id,
      severity: 'warning',
      title,
      count: vertices.length,
      vertices,
      pose,
    };
  }

  /** Of the faults that the present pose has near the worst: their torn edges, or else the patch that they form. */
  #sightOf({ id, check, values }: Tally, moment: Moment, faults: readonly Fault[], profile?: Vec3): Sight {
    const skin = this.#skin;
    const worst = faults[0].vertex;
    const distanceOf = (vertex: number): number => gap(skin.positions, vertex, skin.positions, worst);
    const own = new Set(faults.map(({ vertex }) => vertex));
    const seen: [vertex: number, other: number][] = [];
    check.look(moment, new Float32Array(values.length), (vertex, _, other) => {
      if (own.has(vertex) && distanceOf(vertex) <= FRAMED * skin.size * skin.growthAt(worst))
        seen.push([vertex, other]);
    });
    seen.sort(([a], [b]) => distanceOf(a) - distanceOf(b));
    const vertices = seen.map(([vertex]) => vertex);
    const edges = id === 'tear' ? seen : edgesAmong(skin.doc, vertices);
    const side = bestSide(skin, vertices, profile);
    return { side, edges: Uint32Array.from(edges.slice(0, MOST_EDGES).flat()) };
  }
}
