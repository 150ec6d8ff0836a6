// Turns what the rig does to each clip into ordinary keys.
import { quatd, vec3d } from 'wgpu-matrix';
import { meanScale } from '../math/affine.ts';
import { bonesOf } from '../model/skeleton/bones.ts';
import type { Document } from '../model/document.ts';
import { freeName } from '../model/names.ts';
import type { OnProgress } from '../model/progress.ts';
import { placeNode } from '../model/skeleton/place-node.ts';
import {
  createPose,
  LOCAL_OFFSETS,
  LOCAL_SIZE,
  updateNode,
  type Pose,
  LOCAL_PATHS,
} from '../model/skeleton/pose.ts';
import type { Track } from '../model/scene.ts';
import { Evaluator, unposed } from './evaluate.ts';
import { sampleTimes } from './sample-times.ts';

const FRAMES_PER_SECOND = 60;
/** A translation, rotation or scale that the rig changes by less than this keeps the file's own keys. */
const UNCHANGED = 1e-7;
/** A bone's shape may differ from the pane's by this share before it counts as a loss. */
const UNNOTICED = 0.02;

export interface BakedClip {
  /** The clip whose tracks these replace or join. Null is the default pose, which becomes a new clip. */
  readonly clip: number | null;
  readonly name: string;
  /** Linear, and all on one list of times. */
  readonly tracks: readonly Track[];
}

/** Clips that the rig does not change are left out. A loss is a sentence for the artist. */
export function bakeClips(doc: Document, onProgress?: OnProgress): { clips: BakedClip[]; losses: string[] } {
  const { clips } = doc;
  const rigged = new Evaluator(doc);
  const plain = new Evaluator(unposed(doc));
  const unsheared = new Unsheared(doc, rigged.pose);
  const nodeCount = rigged.pose.parents.length - doc.rig.controls.length;
  const baked = [...clips.keys(), null].map((clip): BakedClip => {
    onProgress?.((clip ?? clips.length) / (clips.length + 1));
    const source = clip ?? 'default';
    const moments = sampleTimes(doc, source, FRAMES_PER_SECOND);
    const times = Float32Array.from(moments);
    const changed = new Uint8Array(nodeCount * LOCAL_SIZE);
    const frames = moments.map((time) => {
      const locals = unsheared.localsOf(rigged.at(source, time));
      const original = plain.at(source, time);
      original.rotations.forEach((rotation, node) => alignWith(locals, node, rotation));
      changed.forEach((_, i) => {
        if (Math.abs(locals[i] - original.locals[i]) > UNCHANGED * Math.max(1, Math.abs(locals[i])))
          changed[i] = 1;
      });
      return Float32Array.from(locals);
    });
    const tracks = Array.from({ length: nodeCount }, (_, node) => LOCAL_PATHS.map((path) => ({ node, path })))
      .flat()
      .flatMap(({ node, path }): Track[] => {
        const from = node * LOCAL_SIZE + LOCAL_OFFSETS[path];
        const size = path === 'rotation' ? 4 : 3;
        if (!changed.subarray(from, from + size).includes(1)) return [];
        const values = new Float32Array(size * times.length);
        frames.forEach((frame, i) => values.set(frame.subarray(from, from + size), size * i));
        return [{ node, path, interpolation: 'linear', times, values }];
      });
    const name =
      clip === null ? freeName('Pose', (taken) => clips.some((one) => one.name === taken)) : clips[clip].name;
    return { clip, name, tracks };
  });
  const percent = Math.round(100 * unsheared.worst);
  return {
    clips: baked.filter(({ tracks }) => tracks.length > 0),
    losses:
      unsheared.worst > UNNOTICED
        ? [
            `A path's stretch shears bones, and keys hold no shear: joints stay in place, but thickness changes by up to ${percent}%.`,
          ]
        : [],
  };
}

/** q and −q are the same rotation. Gives the node whichever of them is nearer to `near`. */
function alignWith(locals: Float64Array, node: number, near: Float64Array): void {
  const at = node * LOCAL_SIZE + LOCAL_OFFSETS.rotation;
  const rotation = locals.subarray(at, at + 4);
  if (quatd.dot(rotation, near) < 0) quatd.scale(rotation, -1, rotation);
}

/** Refits a pose with translation, rotation and scale alone, keeping each bone's head and tail. */
class Unsheared {
  /** The largest change so far to any axis of a bone, as a share of its scale. */
  worst = 0;

  readonly #doc: Document;
  readonly #pose: Pose;

  constructor(doc: Document, like: Pose) {
    this.#doc = doc;
    this.#pose = createPose(like.parents);
  }

  localsOf(source: Pose): Float64Array {
    const pose = this.#pose;
    pose.locals.set(source.locals);
    if (!source.sheared.includes(1)) return pose.locals;
    const affected = source.sheared.slice();
    source.world.forEach((wanted, node) => {
      affected[node] ||= affected[pose.parents[node]] ?? 0;
      if (!affected[node]) return updateNode(pose, node);
      const tail = bonesOf(this.#doc).byNode.get(node)?.localTail;
      placeNode(pose, node, wanted, tail && vec3d.length(tail) > 0 ? tail : [1, 0, 0], false);
      const axes = [0, 4, 8].map((at) => vec3d.distance(wanted.subarray(at), pose.world[node].subarray(at)));
      this.worst = Math.max(this.worst, Math.max(...axes) / (meanScale(wanted) || 1));
    });
    return pose.locals;
  }
}
