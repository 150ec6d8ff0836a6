// Gives a character the clips of another file, bone by bone of the same name. It does not retarget: the two rigs
// must share their bones' axes.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { poseAt } from '../evaluate/evaluate.ts';
import { IDENTITY, meanScale, tryInverse } from '../math/affine.ts';
import { rotationOf } from '../math/rotation.ts';
import { asImported, type Document, type Model } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { freeName } from '../model/names.ts';
import { localOf, parentWorld, LOCAL_PATHS } from '../model/skeleton/pose.ts';
import type { Clip, Track } from '../model/scene.ts';
import { boneParents } from '../model/skeleton/skeleton.ts';
import { splitGlb } from '../formats/gltf/glb.ts';
import { writeClips } from '../formats/gltf/write-clips.ts';
import { GlbWriter } from '../formats/gltf/writer.ts';

/** A file with a mesh of its own passes for a clip library when this share of its bones match, and too many for chance. */
const LIBRARY_MATCH = 0.8;
const CHANCE_MATCHES = 2;
/** Writing a clip and reading it back may change a key by this much, as its rotations are normalized. */
const SAME_VALUE = 1e-6;

export interface Borrowed {
  readonly doc: Document;
  /** The names of the clips that were left out because the character already has them. */
  readonly repeated: readonly string[];
  /** Names: of what the clips move and the character lacks, and of its bones that the other file lacks. */
  readonly unmatched: readonly string[];
  readonly undriven: readonly string[];
}

/** From a node of `from` to the bone of `to` with its name, or else with that name in another namespace or case. */
export function matchBones(to: Model, from: Model): Map<number, number> {
  const loose = (name: string): string => name.replace(/^.*[:|]/, '').toLowerCase();
  const [exact, similar] = [(name: string) => name, loose].map(
    (key) => new Map(from.skeleton.names.map((name, node) => [key(name), node])),
  );
  return new Map(
    to.skeleton.bones.flatMap((bone) => {
      const name = to.skeleton.names[bone];
      const node = /^node_\d+$/.test(name) ? undefined : (exact.get(name) ?? similar.get(loose(name)));
      return node === undefined ? [] : [[node, bone]];
    }),
  );
}

/** Whether a file that came together with a character is meant as clips for it. */
export function hasClipsFor(character: Document, other: Document): boolean {
  const matches = other.clips.length > 0 ? matchBones(character.model, other.model).size : 0;
  if (matches === 0 || other.model.vertexCount === 0) return matches > 0;
  const wantsClips = character.clips.every(({ borrowed }) => borrowed);
  return (
    wantsClips && matches > CHANCE_MATCHES && matches >= LIBRARY_MATCH * other.model.skeleton.bones.length
  );
}

/** The same for a file that comes later. With the open character's own mesh, it is a new version of that. */
export const isClipLibrary = (open: Document, other: Document): boolean =>
  hasClipsFor(open, other) &&
  (other.model.vertexCount === 0 || other.model.vertexCount !== open.model.vertexCount);

export function borrowClips(character: Document, library: Document): Borrowed {
  const [to, from] = [character.model, library.model];
  const matches = matchBones(to, from);
  if (library.clips.length === 0) throw new InputError(`${from.name} has no clips.`);
  if (matches.size === 0) throw new InputError(`No bone of ${from.name} has the name of one in ${to.name}.`);
  const [source, target] = [library, character].map((doc) =>
    poseAt(asImported(doc), { source: 'default', time: 0 }),
  );
  const [driven, parents] = [new Set(matches.values()), boneParents(to.skeleton)];

  /** The two files may differ in units, and above their top bones also in axes. */
  const carry = ({ node, path, values, ...track }: Track): Track => {
    const bone = matches.get(node)!;
    const between = mat4d.multiply(
      tryInverse(parentWorld(target, bone)) ?? IDENTITY,
      parentWorld(source, node),
    );
    const isTop = !driven.has(parents[bone]);
    const [size, turn] = [path === 'rotation' ? 4 : 3, rotationOf(between)];
    const growth = vec3d.length(target.scales[bone]) / (vec3d.length(source.scales[node]) || 1);
    const result = values.slice();
    for (let at = 0; at + size <= values.length; at += size) {
      const value = result.subarray(at, at + size);
      const isTangent = track.interpolation === 'cubic' && (at / size) % 3 !== 1;
      if (path === 'rotation' && isTop) quatd.multiply(turn, value, value);
      if (path === 'scale' && isTop) vec3d.scale(value, growth, value);
      if (path !== 'translation') continue;
      if (!isTop) vec3d.scale(value, meanScale(between), value);
      else (isTangent ? vec3d.transformMat4Upper3x3 : vec3d.transformMat4)(value, between, value);
    }
    return { ...track, node: bone, path, values: result };
  };

  const carried = library.clips.map((clip): Clip => {
    // What a clip leaves alone is as its own file has it, which need not be as the character does.
    const tracks = [...matches.keys()].flatMap((node) =>
      LOCAL_PATHS.map((path, k): Track => {
        const held = {
          times: Float32Array.of(clip.start),
          values: Float32Array.from(localOf(source.locals, node)[k]),
        };
        return carry(
          clip.tracks.find((one) => one.node === node && one.path === path) ?? {
            node,
            path,
            interpolation: 'linear',
            ...held,
          },
        );
      }),
    );
    const end = tracks.reduce((last, { times }) => Math.max(last, times[times.length - 1]), clip.start);
    return { name: clip.name, start: clip.start, end, tracks, borrowed: true };
  });

  const repeated = carried.filter((clip) => character.clips.some((own) => isCopyOf(own, clip)));
  const names = new Set(character.clips.map(({ name }) => name));
  const clips = carried
    .filter((clip) => !repeated.includes(clip))
    .map((clip): Clip => {
      const name = freeName(clip.name, (taken) => names.has(taken));
      names.add(name);
      return { ...clip, name };
    });

  const moved = new Set(library.clips.flatMap(({ tracks }) => tracks.map(({ node }) => node)));
  return {
    doc: clips.length > 0 ? withClips(character, clips) : character,
    repeated: repeated.map(({ name }) => name),
    unmatched: [...moved].filter((node) => !matches.has(node)).map((node) => from.skeleton.names[node]),
    undriven: to.skeleton.bones.filter((bone) => !driven.has(bone)).map((bone) => to.skeleton.names[bone]),
  };
}

function withClips(character: Document, clips: readonly Clip[]): Document {
  const writer = new GlbWriter(splitGlb(character.source));
  writeClips(
    writer,
    clips.map((clip) => ({ ...clip, clip: null })),
    [...character.model.fileNodes],
  );
  return { ...character, source: writer.finish(), clips: [...character.clips, ...clips] };
}

/** Whether `own` moves as `clip` does, under its name or a numbered one. Many files call every clip the same. */
function isCopyOf(own: Clip, clip: Clip): boolean {
  if (own.name !== clip.name && !own.name.startsWith(`${clip.name}#`)) return false;
  const sameNumbers = (a: Float32Array, b: Float32Array): boolean =>
    a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) <= SAME_VALUE);
  const sameTrack = (a: Track, b: Track): boolean =>
    a.node === b.node &&
    a.path === b.path &&
    sameNumbers(a.times, b.times) &&
    sameNumbers(a.values, b.values);
  return clip.tracks.every((track) => own.tracks.some((other) => sameTrack(track, other)));
}
