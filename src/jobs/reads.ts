import { derived } from '../model/derived.ts';
import type { Document, Model } from '../model/document.ts';
import { DEFAULT_RIG } from '../model/rig.ts';

/**
 * How much of a document a job reads. `weights` is the shape of the mesh, the skeleton, the maps, the settings
 * that turn maps into weights, and what is hidden or locked. `poses` adds the clips, posing, constraints and keys.
 */
export type Reads = 'weights' | 'poses' | 'everything';

const NO_FILES: Partial<Document> = { source: new Uint8Array(), snapshots: [], attachments: new Map() };
const NO_CLIPS: Document['clips'] = [];

/** The model without what only drawing and writing files need. */
const shapeOf = derived((model: Model): Model => ({
  ...model,
  meshes: [],
  images: [],
  dracoValues: undefined,
  parts: model.parts.map((part) => ({
    ...part,
    normals: null,
    primitives: part.primitives.map((primitive) => ({
      ...primitive,
      uvs: null,
      moreUvs: undefined,
      tangents: undefined,
      colors: null,
    })),
    morphs: [],
  })),
}));

/** The document with a constant in place of each field that is not read, so a job cannot come to depend on one. */
export function narrowTo(reads: Reads, doc: Document): Document {
  if (reads === 'everything') return doc;
  const posableRig = { ...doc.rig, xrayMeshes: DEFAULT_RIG.xrayMeshes };
  const posable = { ...doc, ...NO_FILES, model: shapeOf(doc.model), rig: posableRig };
  if (reads === 'poses') return posable;
  const { pose, constraints, keys, duration, frameRate, limbs, clips, humanoid } = DEFAULT_RIG;
  const rig = { ...posableRig, pose, constraints, keys, duration, frameRate, limbs, clips, humanoid };
  return { ...posable, clips: NO_CLIPS, rig };
}
