// FBX's hierarchy, with its pivots and inherit types, as plain translation, rotation and scale.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { compose } from '../../math/affine.ts';
import type { Mat4, Quat, Triple, Vec3 } from '../../math/types.ts';
import { damaged, requireFinite } from '../gltf/lookup.ts';
import { checkNodeCount } from '../importer.ts';
import {
  eulerToQuat,
  extractNodeTransform,
  getPropertyTemplate,
  type FBXNodeTransformData,
} from './babylon.ts';
import { nameOf, type FbxFile, type FbxObject } from './file.ts';

/** Values of `InheritType`: the parent's scale after the child's own rotation, and none of the parent's own scale. */
const SCALE_AFTER = 0;
const SCALE_IGNORED = 2;

export interface FbxModel extends FbxObject {
  readonly name: string;
  /** An earlier model, or -1. */
  readonly parent: number;
  readonly transform: FBXNodeTransformData;
}

/** What FBX animates. The rotation is in degrees. */
export interface Channels {
  readonly translation: Triple;
  readonly rotation: Triple;
  readonly scale: Triple;
}

export interface Local {
  readonly translation: Vec3;
  readonly rotation: Quat;
  readonly scale: Vec3;
  /** For an inherit type that glTF lacks, a scale that comes between the translation and the rotation. */
  readonly undo: Vec3 | undefined;
}

/** Parents first. */
export function readModels(file: FbxFile): FbxModel[] {
  const all = [...file.objects.objects]
    .filter(([, node]) => node.name === 'Model')
    .map(([id, node]) => ({ id, node }));
  checkNodeCount(all.length);
  const children = new Map(all.map(({ id }) => [id, file.under(id, 'Model')]));
  const hanging = new Set([...children.values()].flat().map(({ id }) => id));
  const template = getPropertyTemplate(file.templates, 'Model');
  const models = new Map<number, FbxModel>();
  const stack = all
    .filter(({ id }) => !hanging.has(id))
    .map((object) => ({ ...object, parent: -1 }))
    .reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    if (models.has(next.id)) continue;
    const name = nameOf(next.node);
    const parent = models.size;
    const transform = extractNodeTransform(next.node, template);
    requireFinite(
      Object.values(transform)
        .flat()
        .filter((value) => typeof value === 'number'),
      `the transform of "${name}"`,
    );
    models.set(next.id, { ...next, name, transform });
    for (const { id, node } of children.get(next.id)!.toReversed()) stack.push({ id, node, parent });
  }
  const lost = all.find(({ id }) => !models.has(id));
  if (lost) throw damaged(`"${nameOf(lost.node)}" hangs from a cycle of nodes`);
  return [...models.values()];
}

/** T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹ for each model, under its inherit type. */
export function localsOf(models: readonly FbxModel[], channelsOf: (model: FbxModel) => Channels): Local[] {
  const locals: Local[] = [];
  /** For each model, the scale that its inherit type passes on to it from above. */
  const passed: Vec3[] = [];
  for (const model of models) {
    const { transform: own, parent } = model;
    const { translation, rotation, scale } = channelsOf(model);
    const turn = quatd.multiply(eulerToQuat(own.preRotation, 0), eulerToQuat(rotation, own.rotationOrder));
    quatd.multiply(turn, quatd.conjugate(eulerToQuat(own.postRotation, 0)), turn);
    const inner = scale.map(
      (factor, k) => own.scalingOffset[k] + own.scalingPivot[k] * (1 - factor) - own.rotationPivot[k],
    );
    const outer = translation.map((part, k) => part + own.rotationOffset[k] + own.rotationPivot[k]);

    const isPlain = parent < 0 || (own.inheritType !== SCALE_AFTER && own.inheritType !== SCALE_IGNORED);
    if (isPlain) passed.push([1, 1, 1]);
    else if (own.inheritType === SCALE_AFTER) passed.push(locals[parent].scale);
    else passed.push(passed[parent]);
    locals.push({
      translation: vec3d.add(outer, vec3d.transformQuat(inner, turn)),
      rotation: turn,
      scale: vec3d.multiply(scale, passed.at(-1)!),
      undo: isPlain
        ? undefined
        : Array.from(locals[parent].scale, (factor) => (factor === 0 ? 1 : 1 / factor)),
    });
  }
  return locals;
}

export function matrixOf({ translation, rotation, scale, undo = [1, 1, 1] }: Local): Mat4 {
  return mat4d.multiply(
    mat4d.scale(mat4d.translation(translation), undo),
    compose([0, 0, 0], rotation, scale, mat4d.create()),
  );
}

/** From a mesh's stored points to its model's space. Children do not inherit it. */
export const geometricOf = ({ transform }: FbxModel): Mat4 =>
  compose(
    transform.geometricTranslation,
    eulerToQuat(transform.geometricRotation, 0),
    transform.geometricScaling,
    mat4d.create(),
  );
