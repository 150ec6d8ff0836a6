// Gives the corrective joints that Sinew added their motion in each take. The take's own curves stay as they are.
import { vec3d } from 'wgpu-matrix';
import { bakeClips, type BakedClip } from '../../../evaluate/bake-clips.ts';
import { onlyCorrected } from '../../../evaluate/evaluate.ts';
import { toDegrees } from '../../../math/rotation.ts';
import { toTriple, type Triple } from '../../../math/types.ts';
import type { Document } from '../../../model/document.ts';
import { uniqueNames } from '../../../model/names.ts';
import type { OnProgress } from '../../../model/progress.ts';
import type { Track } from '../../../model/scene.ts';
import { FBX_TIME_UNIT } from '../babylon.ts';
import { CurveReader } from '../curve.ts';
import { nameOf, type FbxFile } from '../file.ts';
import { Stack } from '../stacks.ts';
import type { FbxBone, FbxBones } from './bones.ts';
import { idOf, property, type ObjectEdits } from './objects.ts';
import { int32, record } from './records.ts';

const AXES = ['d|X', 'd|Y', 'd|Z'];
/** The name of a curve node, and the property that it drives. */
const TARGETS = {
  translation: ['T', 'Lcl Translation'],
  rotation: ['R', 'Lcl Rotation'],
  scale: ['S', 'Lcl Scaling'],
} as const;
const KEY_VERSION = 4008;
const LINEAR_KEY = 0x4;

interface TakeInFile {
  /** Its first layer, which the others are blended onto. */
  readonly layer: bigint;
  /** In seconds. The document's clip counts from here. */
  readonly start: number;
}

/** Returns the clips that have a take. */
export function writeJointCurves(
  doc: Document,
  file: FbxFile,
  objects: ObjectEdits,
  bones: FbxBones,
  onProgress: OnProgress,
): BakedClip[] {
  const takes = takesByClipName(file);
  const fileClips = doc.clips.filter(({ borrowed }) => !borrowed);
  const { clips } = bakeClips(
    onlyCorrected({ ...doc, clips: fileClips, rig: { ...doc.rig, clips: [] } }),
    onProgress,
  );
  return clips.flatMap((clip) => {
    const take = clip.clip === null ? undefined : takes.get(clip.name);
    if (!take) return [];
    const tracks = clip.tracks.filter(({ node }) => node >= doc.model.fileNodes.length && bones.of(node));
    for (const track of tracks) addCurves(objects, take, bones.of(track.node)!, track);
    return [clip];
  });
}

function takesByClipName(file: FbxFile): Map<string, TakeInFile> {
  const curves = new CurveReader(file.budgets.clipNumbers);
  const stacks = file
    .all('AnimationStack')
    .map((object) => ({ object, stack: new Stack(file, object, curves) }))
    .filter(({ stack }) => !stack.isEmpty);
  const names = uniqueNames(stacks.map(({ object }, i) => nameOf(object.node) || `clip_${i}`));
  return new Map(
    stacks.map(({ object, stack }, i) => [
      names[i],
      { layer: idOf(file.under(object.id, 'AnimationLayer')[0].node), start: stack.findSpan().start },
    ]),
  );
}

function addCurves(objects: ObjectEdits, take: TakeInFile, bone: FbxBone, track: Track): void {
  if (track.path === 'weights') return;
  const [name, driven] = TARGETS[track.path];
  const keys = keysOf(track, bone);
  const times = BigInt64Array.from(track.times, (time) =>
    BigInt(Math.round((take.start + time) * FBX_TIME_UNIT)),
  );
  const defaults = AXES.map((axis, k) => property(axis, 'Number', '', 'A', keys[0][k]));
  const curveNode = objects.add('AnimationCurveNode', name, '', record('Properties70', [], ...defaults));
  objects.connect(curveNode, take.layer);
  objects.connect(curveNode, bone.id, driven);
  AXES.forEach((axis, k) => {
    const curve = objects.add(
      'AnimationCurve',
      '',
      '',
      record('Default', [keys[0][k]]),
      record('KeyVer', [int32(KEY_VERSION)]),
      record('KeyTime', [times]),
      record('KeyValueFloat', [Float32Array.from(keys, (key) => key[k])]),
      record('KeyAttrFlags', [Int32Array.of(LINEAR_KEY)]),
      // Tangents, which a linear key has no use for.
      record('KeyAttrDataFloat', [new Float32Array(4)]),
      record('KeyAttrRefCount', [Int32Array.of(keys.length)]),
    );
    objects.connect(curve, curveNode, axis);
  });
}

/** Rotations become Euler angles that go the short way from each key to the next. */
function keysOf({ path, times, values }: Track, { fromNode }: FbxBone): Triple[] {
  const keys: Triple[] = [];
  for (let key = 0; key < times.length; key++) {
    if (path === 'rotation') keys.push(toDegrees(values.subarray(4 * key, 4 * key + 4), keys.at(-1)));
    else if (path === 'scale') keys.push(toTriple(values, 3 * key));
    else keys.push(toTriple(vec3d.transformMat4(toTriple(values, 3 * key), fromNode)));
  }
  return keys;
}
