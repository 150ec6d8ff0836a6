import type { Document } from '../../model/document.ts';
import { exportGlb, type Exported, type ExportSettings } from '../export.ts';
import { withOnlyMeshes } from './remove.ts';

/** A plain GLB of the named meshes on the character's skeleton, with its clips and without its other meshes. */
export function exportGarments(doc: Document, meshes: readonly string[], settings: ExportSettings): Exported {
  const { skeleton, fileNodes } = doc.model;
  const kept = new Set(meshes.map((name) => fileNodes[skeleton.names.indexOf(name)]));
  const exported = exportGlb(doc, settings);
  return { ...exported, bytes: withOnlyMeshes(exported.bytes, kept), isVrm: false };
}
