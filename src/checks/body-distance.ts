// How far a vertex is from a bone through the body: along the bone that leads the vertex, and then from joint to joint.
import { vec3d } from 'wgpu-matrix';
import type { Vec3 } from '../math/types.ts';
import { memoized } from '../model/memoized.ts';
import type { Bone, Bones } from '../model/skeleton/bones.ts';
import type { Patch, Patches } from './patches.ts';

/** The way from one bone to another: the joint at which it leaves the first, and its length from there. */
interface Route {
  readonly start: Vec3;
  readonly length: number;
}

export class BodyDistance {
  readonly #patches: Patches;
  readonly #bones: Bones;
  readonly #target: Bone;
  readonly #routes = new Map<number, Route | null>();
  /** By bone, the middle of where its skin meets the target's. */
  readonly #contacts = new Map<number, Vec3>();

  /**
   * Bones whose skins meet on the target's `main` patch are joined there too, wherever they hang in the hierarchy:
   * two thighs, or a shin and a foot that hangs from the root.
   */
  constructor(patches: Patches, bones: Bones, target: Bone, main: Patch) {
    this.#patches = patches;
    this.#bones = bones;
    this.#target = target;
    const counts = new Map<number, number>();
    for (const vertex of main.shore) {
      const leading = patches.leading[vertex];
      const count = (counts.get(leading) ?? 0) + 1;
      const middle = memoized(this.#contacts, leading, () => vec3d.create());
      vec3d.lerp(middle, patches.placeOf(vertex), 1 / count, middle);
      counts.set(leading, count);
    }
  }

  /** The shorter of the way along the bones, and that to where the vertex's bone meets the target's skin. */
  overSkin(vertex: number): number {
    const contact = this.#contacts.get(this.#patches.leading[vertex]);
    const toContact = contact ? vec3d.distance(this.#patches.placeOf(vertex), contact) : Infinity;
    return Math.min(toContact, this.alongBones(vertex));
  }

  /** 0 where nothing can be said: no bone leads the vertex, or one of another hierarchy does. */
  alongBones(vertex: number): number {
    const from = this.#bones.byNode.get(this.#patches.leading[vertex]);
    if (!from || from === this.#target) return 0;
    const route = memoized(this.#routes, from.node, () => this.#routeFrom(from));
    if (!route) return 0;
    const { start, length } = route;
    const radius = this.#patches.distance(vertex, from);
    const toStart = vec3d.distance(this.#patches.placeOf(vertex), start);
    return Math.sqrt(Math.max(toStart ** 2 - radius ** 2, 0)) + length;
  }

  /** It goes straight across the lowest bone that both hang from, as from one hip to the other. */
  #routeFrom(from: Bone): Route | null {
    const { byNode } = this.#bones;
    const up: Vec3[] = [];
    const down: Vec3[] = [];
    // A parent's number is below its child's, so the higher of the two cannot be the common ancestor.
    for (let a = from.node, b = this.#target.node; a !== b;) {
      if (a < 0 || b < 0) return null;
      const lower = byNode.get(Math.max(a, b))!;
      (a > b ? up : down).push(lower.head);
      if (a > b) a = lower.parent;
      else b = lower.parent;
    }
    const joints = [...up, ...down.reverse()];
    const length = joints.slice(1).reduce((sum, joint, i) => sum + vec3d.distance(joints[i], joint), 0);
    return { start: joints[0], length };
  }
}
