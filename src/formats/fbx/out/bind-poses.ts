// A bind pose lists where a mesh, its bones and all their parents were when it was bound. Autodesk's programs want one
// that is complete. The file's own stay as they are, and a mesh that gains a bone gets a new one.
import type { Mat4 } from '../../../math/types.ts';
import { findChildByName } from '../babylon.ts';
import { classOf, matrixIn, type FbxFile } from '../file.ts';
import type { FbxBone } from './bones.ts';
import { idIn, SCENE_ID, type ObjectEdits } from './objects.ts';
import { int32, record, version } from './records.ts';

export class BindPoses {
  readonly #objects: ObjectEdits;
  /** By id, what the file's bind poses say. */
  readonly #stated = new Map<bigint | undefined, Mat4 | undefined>();

  constructor(file: FbxFile, objects: ObjectEdits) {
    this.#objects = objects;
    const poses = file.all('Pose').filter(({ node }) => classOf(node) === 'BindPose');
    for (const entry of poses.flatMap(({ node }) => node.children))
      this.#stated.set(idIn(findChildByName(entry, 'Node')?.properties[0]), matrixIn(entry, 'Matrix'));
  }

  /** `bound` has the mesh and the bones of its clusters. */
  add(name: string, bound: ReadonlyMap<FbxBone, Mat4>): void {
    const matrices = new Map(bound);
    // A map's loop also visits what is added to it meanwhile.
    for (const { parent } of matrices.keys())
      if (parent && parent.id !== SCENE_ID && !matrices.has(parent))
        matrices.set(parent, this.#stated.get(parent.id) ?? parent.bindWorld);
    const entries = [...matrices].map(([{ id }, matrix]) =>
      record('PoseNode', [], record('Node', [id]), record('Matrix', [Float64Array.from(matrix)])),
    );
    const header = [
      record('Type', ['BindPose']),
      version(100),
      record('NbPoseNodes', [int32(entries.length)]),
    ];
    this.#objects.add('Pose', name, 'BindPose', ...header, ...entries);
  }
}
