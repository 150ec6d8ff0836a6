// Weight on a bone that is far from the vertex. "Far" is judged by each bone's own flesh, since a head is wide and
// a finger thin, and by whether the weight is an island or the outskirts of the bone's main patch.
import { vec3d } from 'wgpu-matrix';
import { correctiveJointsOf } from '../constraints/kinds.ts';
import { boxDiagonal, distanceToSegment } from '../math/geometry.ts';
import { buildLists, listOf, type Lists } from '../math/lists.ts';
import { PointTree } from '../math/point-tree.ts';
import { toTriple } from '../math/types.ts';
import { bindPositions } from '../model/mesh/bind-space.ts';
import { bonesOf, type Bone } from '../model/skeleton/bones.ts';
import { neighboursOf, seamsOf } from '../model/mesh/seams.ts';
import { isBlended } from '../model/rig.ts';
import { restJointsOf } from '../model/skeleton/rest-joints.ts';
import { boneParents, nodeNamed, skeletonOf } from '../model/skeleton/skeleton.ts';
import { counted, formatLength, percent } from '../model/words.ts';
import type { Check, Found } from './finding.ts';
import { removeMapFrom } from './repairs.ts';
import type { Survey } from './survey.ts';

/** Less weight than this moves nothing that can be seen. */
const VISIBLE = 0.008;
/** A bone's girth is the distance within which half of its weight lies, up to this share of the model's size. */
const MOST_GIRTH = 0.1;
/** What is far: beyond this many girths, and this share of the model's size. */
const FAR = { island: { girths: 1.5, share: 0.06 }, outskirts: { girths: 5, share: 0.25 } };
/** An island nearer than this share of the model's size to the bone's main patch is a fringe of it. */
const STRAIT = 0.03;

export const stray: Check = {
  title: 'Stray weights',
  severity: 'warning',
  find(survey) {
    const finder = new StrayFinder(survey);
    // A rest joint never moves, so its place means nothing.
    const restJoints = restJointsOf(survey.doc.model.skeleton);
    const bones = bonesOf(survey.doc).all.filter(({ node }) => !restJoints.has(node));
    return bones.flatMap((bone) => finder.on(bone) ?? []);
  },
  fix: {
    label: 'Remove them',
    edit:
      ({ vertices, bones }) =>
      (doc, onProgress) =>
        removeMapFrom(vertices, bonesOf(doc).byName.get(bones[0])!.map!)(doc, onProgress),
  },
};

class StrayFinder {
  readonly #survey: Survey;
  readonly #size: number;
  /** For each bone, the vertices that it visibly weighs. */
  readonly #weighed: Lists;
  readonly #strongest: Int32Array;
  readonly #correctives: ReadonlySet<number>;
  /** For each seam leader, the last bone that weighs it, and then the last whose islands have reached it. */
  readonly #member: Int32Array;
  readonly #visited: Int32Array;
  readonly #point = vec3d.create();

  constructor(survey: Survey) {
    const { doc, starts, bones, values } = survey;
    const count = doc.model.vertexCount;
    this.#survey = survey;
    this.#size = boxDiagonal(doc.model.bounds);
    this.#correctives = new Set(
      correctiveJointsOf(doc).map(({ joint }) => nodeNamed(skeletonOf(doc), joint)),
    );
    this.#member = new Int32Array(count).fill(-1);
    this.#visited = new Int32Array(count).fill(-1);
    this.#weighed = buildLists(skeletonOf(doc).names.length, (add) => {
      for (let vertex = 0; vertex < count; vertex++)
        for (let i = starts[vertex]; i < starts[vertex + 1]; i++)
          if (values[i] >= VISIBLE) add(bones[i], vertex);
    });
    this.#strongest = new Int32Array(count).map((_, vertex) => {
      let best = starts[vertex];
      for (let i = best + 1; i < starts[vertex + 1]; i++) if (values[i] > values[best]) best = i;
      return bones[best];
    });
  }

  on(bone: Bone): Found | undefined {
    const { doc } = this.#survey;
    const weighed = listOf(this.#weighed, bone.node);
    // A map that several bones share is meant to be far from some of them.
    if (weighed.length === 0) return undefined;
    const users = bonesOf(doc).byMap.get(bone.map!)!;
    if (users.filter((user) => !isBlended(user)).length > 1) return undefined;
    const { leaders } = seamsOf(doc.model);
    const girth = Math.min(this.#girth(bone, weighed), MOST_GIRTH * this.#size);
    const islandGap = Math.max(FAR.island.girths * girth, FAR.island.share * this.#size);
    const outskirtsGap = Math.max(FAR.outskirts.girths * girth, FAR.outskirts.share * this.#size);
    for (const vertex of weighed) this.#member[leaders[vertex]] = bone.node;
    const mainland: number[][] = [];
    const islands: number[][] = [];
    for (const vertex of weighed) {
      if (this.#visited[leaders[vertex]] === bone.node) continue;
      const patch = this.#patchAt(leaders[vertex], bone);
      (this.#isAdrift(patch, bone, islandGap) ? islands : mainland).push(patch.leaders);
    }
    const adrift = new Set(this.#offshore(islands, mainland).flat());
    const vertices = [...weighed]
      .filter((vertex) => this.#survey.covers(vertex))
      .filter(
        (vertex) =>
          adrift.has(leaders[vertex]) ||
          (this.#distance(vertex, bone) > outskirtsGap && !this.#isKin(vertex, bone)),
      );
    if (vertices.length === 0) return undefined;
    const largest = (of: (vertex: number) => number): number =>
      vertices.reduce((most, vertex) => Math.max(most, of(vertex)), 0);
    const weight = percent(largest((vertex) => this.#survey.valueOf(vertex, bone.node)));
    const distance = formatLength(largest((vertex) => this.#distance(vertex, bone)));
    return {
      vertices,
      bones: [bone.name],
      message: `${counted(vertices.length, 'vertex has', 'vertices have')} up to ${weight} on ${bone.name}, which is as far as ${distance} away, and will twitch when it moves.`,
    };
  }

  #distance(vertex: number, { head, tail }: Bone): number {
    const positions = bindPositions(this.#survey.doc.model);
    vec3d.set(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2], this.#point);
    return distanceToSegment(this.#point, head, tail);
  }

  #girth(bone: Bone, weighed: Uint32Array): number {
    const distances = Float64Array.from(weighed, (vertex) => this.#distance(vertex, bone));
    const weights = Float64Array.from(weighed, (vertex) => this.#survey.valueOf(vertex, bone.node));
    let left = weights.reduce((sum, weight) => sum + weight) / 2;
    const order = Uint32Array.from(weighed.keys()).sort((a, b) => distances[a] - distances[b]);
    return distances[order.find((i) => (left -= weights[i]) <= 0)!];
  }

  /** The bone's connected patch around `start`, and the vertices just outside it. */
  #patchAt(start: number, { node }: Bone): { leaders: number[]; shore: number[] } {
    const neighbours = neighboursOf(this.#survey.doc.model);
    const leaders = [start];
    const shore: number[] = [];
    this.#visited[start] = node;
    for (const leader of leaders) {
      for (const other of listOf(neighbours, leader)) {
        if (this.#member[other] !== node) shore.push(other);
        else if (this.#visited[other] !== node) leaders.push(other);
        if (this.#member[other] === node) this.#visited[other] = node;
      }
    }
    return { leaders, shore };
  }

  /** A separate piece that the bone leads is a prop, and a patch among the bone's parent or children is a blend. */
  #isAdrift({ leaders, shore }: { leaders: number[]; shore: number[] }, bone: Bone, gap: number): boolean {
    if (leaders.some((leader) => this.#distance(leader, bone) <= gap)) return false;
    const led = leaders.every((leader) => this.#strongest[leader] === bone.node);
    return led
      ? shore.length > 0 && !shore.some((other) => this.#isKin(other, bone))
      : !leaders.some((leader) => this.#isKin(leader, bone));
  }

  #offshore(islands: number[][], mainland: number[][]): number[][] {
    if (islands.length === 0) return islands;
    const positions = bindPositions(this.#survey.doc.model);
    const coast = new PointTree(positions, mainland.flat());
    return islands.filter((island) =>
      island.every((leader) => coast.nearest(toTriple(positions, 3 * leader), STRAIT * this.#size) < 0),
    );
  }

  /** Whether the bone that leads the vertex is this one, its parent or its child. A corrective joint counts as its parent. */
  #isKin(vertex: number, bone: Bone): boolean {
    const parents = boneParents(skeletonOf(this.#survey.doc));
    const standIn = (node: number): number => (this.#correctives.has(node) ? parents[node] : node);
    const node = standIn(bone.node);
    const leading = standIn(this.#strongest[vertex]);
    return leading === node || parents[leading] === node || parents[node] === leading;
  }
}
