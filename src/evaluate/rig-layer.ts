import { quatd, vec3d } from 'wgpu-matrix';
import { sampleKeys } from '../animation/keys.ts';
import type { Solver } from '../constraints/kind.ts';
import { inSolvingOrder, kindOf } from '../constraints/kinds.ts';
import { LimbPlayer } from '../limb-compression/codec.ts';
import { fromDegrees } from '../math/rotation.ts';
import type { Document } from '../model/document.ts';
import { pathWriter } from '../model/field-path.ts';
import { findTrack, type KeyTrack } from '../model/keys.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { NO_OFFSET, type Constraint, type Offset } from '../model/rig.ts';
import { nodeNamed, parentUnit, skeletonOf } from '../model/skeleton/skeleton.ts';

export interface Running {
  /** A copy whose keyed fields hold their values of the moment. */
  readonly live: Constraint;
  readonly solver: Solver;
}

const turn = quatd.create();

/** All that the rig lays over one clip: compressed limbs, the artist's keys and offsets, and constraints. */
export class RigLayer {
  /** In the order that they are solved. */
  readonly constraints: readonly Running[];

  readonly #limbs: { player: LimbPlayer; nodes: number[]; rotations: Float64Array[] }[];
  readonly #offsets: { node: number; live: Offset; unit: number }[];
  readonly #tracks: { track: KeyTrack; write: (value: unknown) => void; scratch: number[] }[];

  constructor(doc: Document, clip: string | null) {
    const { rig } = doc;
    const skeleton = skeletonOf(doc);
    const tracks = rig.keys.filter((track) => track.clip === clip);
    const keyedBones = tracks.filter(({ owner }) => owner === 'bone').map(({ name }) => name);
    const offsets = new Map(
      [...rig.pose.keys(), ...keyedBones].map((name) => [name, { ...NO_OFFSET, ...rig.pose.get(name) }]),
    );
    const lives = new Map(
      inSolvingOrder(rig.constraints).map((constraint) => [constraint.name, structuredClone(constraint)]),
    );
    const steeredBy = (name: string): string | undefined => {
      const turns = findTrack(tracks, clip, { owner: 'bone', name, field: 'rotation' });
      if (turns && !turns.constant && turns.steers !== false) return 'its rotation keys';
      const other = rig.constraints.find((one) => one.enabled && kindOf(one).steers?.(one) === name);
      return other && `the constraint "${other.name}"`;
    };

    this.constraints = [...lives.values()].map((live) => ({
      live,
      solver: kindOf(live).bind(live, { doc, steeredBy }),
    }));
    this.#limbs = rig.limbs
      .filter((limb) => limb.clip === clip)
      .map(({ names, data }) => ({
        player: new LimbPlayer(data),
        nodes: names.map((name) => nodeNamed(skeleton, name)),
        rotations: names.map(() => quatd.create()),
      }));
    this.#offsets = [...offsets].map(([name, live]) => {
      const node = nodeNamed(skeleton, name);
      return { node, live, unit: parentUnit(skeleton, node) };
    });
    this.#tracks = tracks.map((track) => ({
      track,
      write: pathWriter((track.owner === 'bone' ? offsets : lives).get(track.name)!, track.field),
      scratch: [],
    }));
  }

  /** Brings keyed fields up to `time`, and changes the pose's local transforms. */
  poseBones(pose: Pose, time: number, withUnkeyed = false): void {
    for (const { track, write, scratch } of this.#tracks) {
      const { unkeyed, keys } = track;
      write(withUnkeyed && unkeyed?.time === time ? unkeyed.value : sampleKeys(keys, time, scratch));
    }
    for (const { player, nodes, rotations } of this.#limbs) {
      player.sample(time, rotations);
      for (let i = 0; i < nodes.length; i++) pose.rotations[nodes[i]].set(rotations[i]);
    }
    for (const { node, live, unit } of this.#offsets) {
      vec3d.addScaled(pose.translations[node], live.translation, 1 / unit, pose.translations[node]);
      quatd.multiply(pose.rotations[node], fromDegrees(live.rotation, turn), pose.rotations[node]);
      vec3d.multiply(pose.scales[node], live.scale, pose.scales[node]);
    }
  }
}
