// Weight on a bone that is far from the vertex, through the air or through the body. "Far" is judged by each bone's
// own flesh, since a head is wide and a finger thin, and by whether the weight is an island or the outskirts of the
// bone's main patch.
import { PointTree } from '../math/point-tree.ts';
import { bindPositions } from '../model/mesh/bind-space.ts';
import { countWithoutTwins } from '../model/mesh/seams.ts';
import { bonesOf, type Bone } from '../model/skeleton/bones.ts';
import { restJointsOf } from '../model/skeleton/rest-joints.ts';
import { skeletonOf } from '../model/skeleton/skeleton.ts';
import { counted, formatLength, percent } from '../model/words.ts';
import { BodyDistance } from './body-distance.ts';
import type { Check, Found } from './finding.ts';
import { leftBehindIn } from './left-behind.ts';
import { patchesIn, type Patch, type Patches } from './patches.ts';
import { removeBoneFrom } from './repairs.ts';
import type { Survey } from './survey.ts';

/** A bone's girth is the distance within which half of its weight lies, up to this share of the skin's size. */
const MOST_GIRTH = 0.1;
/** A larger patch gives its girth from about this many of its vertices. */
const GIRTH_SAMPLES = 2000;
/** What is far through the air: beyond this many girths, and this share of the skin's size. */
const FAR = { island: { girths: 1.5, share: 0.06 }, outskirts: { girths: 5, share: 0.25 } };
/** What is far through the body, in girths. */
const REMOTE = { island: 3.5, outskirts: 8 };
/** An island nearer than this share of the skin's size to the bone's main patch is a fringe of it. */
const STRAIT = 0.03;
/** A finding needs this much weight on one vertex, or the lesser weight and that many vertices. */
const NOTABLE = { alone: 0.025, together: 0.01, vertices: 10 };

export const stray: Check = {
  title: 'Stray weights',
  severity: 'warning',
  find(survey) {
    const patches = patchesIn(survey);
    // A rest joint never moves, so its place means nothing.
    const restJoints = restJointsOf(survey.doc.model.skeleton);
    return bonesOf(survey.doc)
      .all.filter((bone) => patches.weighedBy(bone).length > 0)
      .filter((bone) => !restJoints.has(bone.node) && !patches.sharesMap(bone))
      .flatMap((bone) => new StrayFinder(survey, bone).find() ?? []);
  },
  fix: { label: 'Remove them', edit: ({ vertices, bones }) => removeBoneFrom(vertices, bones[0]) },
};

class StrayFinder {
  readonly #survey: Survey;
  readonly #patches: Patches;
  readonly #bone: Bone;
  readonly #size: number;
  readonly #all: readonly Patch[];
  /** Those that are where the bone's weight belongs. */
  readonly #rooted: ReadonlySet<Patch>;
  /** The same, or where there are none, the nearest. */
  readonly #home: ReadonlySet<Patch>;
  readonly #girth: number;
  readonly #body: BodyDistance;

  constructor(survey: Survey, bone: Bone) {
    this.#survey = survey;
    this.#patches = patchesIn(survey);
    this.#bone = bone;
    this.#size = this.#patches.size;
    this.#all = this.#patches.of(bone);
    this.#rooted = new Set(this.#all.filter((patch) => this.#isRooted(patch)));
    const home = this.#rooted.size > 0 ? [...this.#rooted] : [this.#nearest(this.#all)];
    const largest = home.reduce((best, patch) => (patch.leaders.length > best.leaders.length ? patch : best));
    this.#home = new Set(home);
    this.#girth = Math.min(this.#girthOf(home), MOST_GIRTH * this.#size);
    this.#body = new BodyDistance(this.#patches, bonesOf(survey.doc), bone, largest);
  }

  find(): Found | undefined {
    const { name, node } = this.#bone;
    const islands = this.#all.filter((patch) => !this.#rooted.has(patch));
    const far = new Set(this.#offshore(islands).flatMap(({ leaders }) => leaders));
    const remote = islands.filter((patch) => this.#isRemote(patch)).flatMap(({ leaders }) => leaders);
    const outskirts = this.#all.flatMap(({ leaders }) => leaders.filter((one) => this.#isOutskirt(one)));
    const leftBehind = new Set(leftBehindIn(this.#survey).get(this.#bone));
    const vertices = this.#patches
      .verticesOf(this.#bone, [...far, ...remote, ...outskirts])
      .filter((vertex) => !leftBehind.has(vertex));

    const largest = (of: (vertex: number) => number): number =>
      vertices.reduce((most, vertex) => Math.max(most, of(vertex)), 0);
    const weight = largest((vertex) => this.#survey.valueOf(vertex, node));
    const isWide = (): boolean => countWithoutTwins(this.#survey.doc.model, vertices) >= NOTABLE.vertices;
    if (weight < NOTABLE.alone && !(weight >= NOTABLE.together && isWide())) return undefined;

    const distance = formatLength(largest((vertex) => this.#distance(vertex)));
    const host = remote.length > 0 && far.size === 0 ? this.#hostName(islands) : undefined;
    const where = host
      ? `which is near through the air but far through the body from ${host}`
      : `which is as far as ${distance} away`;
    return {
      vertices,
      bones: [name],
      message: `${counted(vertices.length, 'vertex has', 'vertices have')} up to ${percent(weight)} on ${name}, ${where}, and will twitch when it moves.`,
    };
  }

  #distance(vertex: number): number {
    return this.#patches.distance(vertex, this.#bone);
  }

  /** The vertices that tell whose flesh a patch lies on: those that another bone leads, or else those around it. */
  #hostsOf({ leaders, shore }: Patch): readonly number[] {
    const others = leaders.filter((leader) => !this.#patches.leads(this.#bone, leader));
    return others.length > 0 ? others : shore;
  }

  /** A separate piece that the bone leads is a prop, and a patch among the bone's parent or children is a blend. */
  #isRooted(patch: Patch): boolean {
    const isKin = (vertex: number): boolean => this.#patches.isKin(this.#bone, vertex);
    if (patch.shore.length === 0) return patch.leaders.some(isKin);
    const hosts = this.#hostsOf(patch);
    return hosts.some((host) => isKin(host) || this.#patches.leading[host] < 0);
  }

  #nearest(patches: readonly Patch[]): Patch {
    const gaps = patches.map(({ leaders }) =>
      leaders.reduce((least, leader) => Math.min(least, this.#distance(leader)), Infinity),
    );
    return patches[gaps.reduce((best, gap, i) => (gap < gaps[best] ? i : best), 0)];
  }

  #girthOf(patches: readonly Patch[]): number {
    const step = Math.ceil(patches.reduce((sum, { leaders }) => sum + leaders.length, 0) / GIRTH_SAMPLES);
    const samples = patches
      .flatMap(({ leaders }) => leaders.filter((_, i) => i % step === 0))
      .map((vertex) => ({
        distance: this.#distance(vertex),
        weight: this.#survey.valueOf(vertex, this.#bone.node),
      }))
      .sort((a, b) => a.distance - b.distance);
    let left = samples.reduce((sum, { weight }) => sum + weight, 0) / 2;
    return (samples.find(({ weight }) => (left -= weight) <= 0) ?? samples[0]).distance;
  }

  #gap({ girths, share }: { girths: number; share: number }): number {
    return Math.max(girths * this.#girth, share * this.#size);
  }

  /** The islands that are far through the air from the bone, and from the rest of its weight. */
  #offshore(islands: readonly Patch[]): Patch[] {
    const gap = this.#gap(FAR.island);
    const far = new Set(islands.filter(({ leaders }) => leaders.every((one) => this.#distance(one) > gap)));
    if (far.size === 0) return [];
    const mainland = this.#all.flatMap((patch) => (far.has(patch) ? [] : patch.leaders));
    const coast = new PointTree(bindPositions(this.#survey.doc.model), mainland);
    return [...far].filter(({ leaders }) =>
      leaders.every((leader) => coast.nearest(this.#patches.placeOf(leader), STRAIT * this.#size) < 0),
    );
  }

  /** Whether an island is far through the body, however near it is through the air. */
  #isRemote(patch: Patch): boolean {
    if (this.#home.has(patch)) return false;
    return this.#hostsOf(patch).every((host) => this.#body.overSkin(host) > REMOTE.island * this.#girth);
  }

  /** Whether a vertex is too far out, even if the bone's weight runs all the way there. */
  #isOutskirt(vertex: number): boolean {
    if (this.#patches.isKin(this.#bone, vertex)) return false;
    const distance = this.#distance(vertex);
    if (distance > this.#gap(FAR.outskirts)) return true;
    return (
      distance > FAR.outskirts.girths * this.#girth &&
      this.#body.alongBones(vertex) > REMOTE.outskirts * this.#girth
    );
  }

  #hostName(islands: readonly Patch[]): string {
    const [host] = this.#hostsOf(islands.find((patch) => this.#isRemote(patch))!);
    return skeletonOf(this.#survey.doc).names[this.#patches.leading[host]];
  }
}
