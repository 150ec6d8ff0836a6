import type { Document } from '../../model/document.ts';
import { meshEntriesOf } from '../../model/mesh/pieces.ts';
import { exportGlb, type Exported, type ExportSettings } from '../export.ts';
import { withOnlyMeshes } from './remove.ts';

interface Dressed {
  readonly doc: Document;
  /** The names that the garments have on the character. */
  readonly meshes: readonly string[];
  /** Those that they had in their own file. */
  readonly ownNames: readonly string[];
}

/**
 * A plain GLB of the garments on the character's skeleton, with its clips and without its other meshes. `names` are
 * the garments' names in it: each has its own again, if only one of those other meshes had taken that.
 */
export function exportGarments(
  { doc, meshes, ownNames }: Dressed,
  settings: ExportSettings,
): Exported & { readonly names: readonly string[] } {
  const { skeleton, fileNodes, fileMaps } = doc.model;
  const isFreed = (name: string): boolean =>
    meshEntriesOf(doc.model).has(name) && !meshes.includes(name) && !fileMaps.has(name);
  const names = ownNames.map((own, i) => (isFreed(own) ? own : meshes[i]));
  const nodes = meshes.map((name) => skeleton.names.indexOf(name));
  const exported = exportGlb(doc, { ...settings, onlyMeshes: new Set(nodes) });
  const bytes = withOnlyMeshes(exported.bytes, new Map(nodes.map((node, i) => [fileNodes[node], names[i]])));
  return { ...exported, bytes, names, isVrm: false };
}
