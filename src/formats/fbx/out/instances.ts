// Models can share one geometry, and then they share its skin. They can still be painted apart.
import { memoized } from '../../../model/memoized.ts';
import type { Model } from '../../../model/document.ts';
import type { JointWeight } from '../../../weights/engine-weights.ts';
import type { FbxFile } from '../file.ts';
import type { SourceMesh } from '../source.ts';
import { areSame, type PointWeights } from './point-weights.ts';

export interface ChangedMesh {
  readonly source: SourceMesh;
  readonly changed: PointWeights;
}

export interface SkinPlan {
  /** At most one for each geometry, whose skin takes its weights. */
  readonly inPlace: ChangedMesh[];
  /** Each needs a copy of its geometry. */
  readonly apart: ChangedMesh[];
  /** They would need a copy too, but their geometry has other deformers, which cannot be shared. */
  readonly stuck: ChangedMesh[];
}

export function planSkins(model: Model, file: FbxFile, meshes: readonly ChangedMesh[]): SkinPlan {
  const byGeometry = new Map<number, ChangedMesh[]>();
  for (const mesh of meshes) memoized(byGeometry, mesh.source.fbx.object.id, () => []).push(mesh);
  const plan: SkinPlan = { inPlace: [], apart: [], stuck: [] };
  for (const [geometry, sharers] of byGeometry) {
    const [first, ...others] = sharers;
    const isSkinned = first.source.fbx.skin !== undefined;
    // A new cluster binds the geometry where that one model stands, so it suits no other.
    const isShareable = others.length === 0 || !needsNewCluster(model, first);
    if (isShareable && others.every(({ changed }) => areAlike(changed, first.changed))) {
      plan.inPlace.push(first);
      continue;
    }
    const changed = sharers.filter((mesh) => mesh.changed.size > 0);
    const canCopy = file.under(geometry, 'Deformer').length === Number(isSkinned);
    if (canCopy && changed.length === sharers.length) plan.inPlace.push(changed.shift()!);
    (canCopy ? plan.apart : plan.stuck).push(...changed);
  }
  return plan;
}

function needsNewCluster({ fileNodes }: Model, { source, changed }: ChangedMesh): boolean {
  const isNew = ({ joint }: JointWeight): boolean => !source.fbx.skin?.inverseBinds.has(fileNodes[joint]);
  return [...changed.values()].some((weights) => weights.some(isNew));
}

const areAlike = (a: PointWeights, b: PointWeights): boolean =>
  a.size === b.size && [...a].every(([point, weights]) => b.has(point) && areSame(weights, b.get(point)!));
