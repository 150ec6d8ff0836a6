import type { Document } from '../model/document.ts';
import { describeLoss, type EngineSettings } from '../weights/engine-weights.ts';
import { splitGlb } from './gltf/glb.ts';
import { writeSkins } from './gltf/write-skins.ts';
import { GlbWriter } from './gltf/writer.ts';

export interface Exported {
  readonly bytes: Uint8Array;
  /** What glTF could not hold. The artist must accept these sentences before the bytes are written. */
  readonly losses: readonly string[];
}

/** A plain GLB for an engine, with one state baked into ordinary weights. */
export function exportGlb(doc: Document, settings: EngineSettings): Exported {
  const writer = new GlbWriter(splitGlb(doc.model.source));
  const losses = describeLoss(writeSkins(writer, doc, settings));
  return { bytes: writer.finish(), losses };
}
