import { bakeClips } from '../evaluate/bake-clips.ts';
import type { Document } from '../model/document.ts';
import { ignoreProgress, progressBetween, type OnProgress } from '../model/progress.ts';
import { describeLoss, type EngineSettings } from '../weights/engine-weights.ts';
import { splitGlb } from './gltf/glb.ts';
import { writeClips } from './gltf/write-clips.ts';
import { JointWriter } from './gltf/write-joints.ts';
import { writeSkins } from './gltf/write-skins.ts';
import { GlbWriter } from './gltf/writer.ts';

export interface ExportSettings extends EngineSettings {
  /** Writes the rig's constraints, offsets and keys into the clips. */
  readonly bakeClips?: boolean;
}

export interface Exported {
  readonly bytes: Uint8Array;
  /** What glTF could not hold. The artist must accept these sentences before the bytes are written. */
  readonly losses: readonly string[];
}

/** A plain GLB for an engine, with one state baked into ordinary weights. */
export function exportGlb(
  doc: Document,
  settings: ExportSettings,
  onProgress: OnProgress = ignoreProgress,
): Exported {
  const writer = new GlbWriter(splitGlb(doc.source));
  const joints = new JointWriter(writer, doc);
  const skinShare = settings.bakeClips ? 0.5 : 1;
  const losses = describeLoss(
    writeSkins(writer, joints, doc, settings, progressBetween(onProgress, 0, skinShare)),
  );
  if (settings.bakeClips) {
    const baked = bakeClips(doc, progressBetween(onProgress, skinShare, 1));
    writeClips(writer, baked.clips, joints.fileNodes);
    losses.push(...baked.losses);
  }
  return { bytes: writer.finish(), losses };
}
