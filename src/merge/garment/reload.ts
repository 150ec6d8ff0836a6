// Keeps the garments on a character through a reload of its file.
import { asImported, type Document, type Model } from '../../model/document.ts';
import { InputError } from '../../model/input-error.ts';
import { memoized } from '../../model/memoized.ts';
import { garmentsMissingFrom, garmentsOf } from '../../model/mesh/garments.ts';
import { addGarment } from './add.ts';
import { sharedBones } from './own-weights.ts';

/** For vertices whose bones have all gone, and which take the new body's weights. It is what engines read. */
const MOST_INFLUENCES = 4;

/**
 * A newer export, with the garments of `current`. They have the weights that they were added with, and what was
 * painted since is carried over like any paint. Those that no longer fit are left out, and the reload asks about them.
 */
export async function withGarmentsOf(incoming: Document, current: Document): Promise<Document> {
  let doc = incoming;
  for (const meshes of byFile(current.model, garmentsMissingFrom(incoming.model, current.model))) {
    try {
      const keepWeights = sharedBones(doc, current).size > 0;
      const { doc: dressed, notes } = await addGarment(doc, asImported(current), {
        meshes,
        keepWeights,
        scale: 1,
        maxInfluences: MOST_INFLUENCES,
      });
      const notices = [...new Set([...doc.model.notices, ...notes.map((note) => `${meshes[0]}: ${note}`)])];
      doc = { ...dressed, model: { ...dressed.model, notices } };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return doc;
}

function byFile(model: Model, meshes: readonly string[]): Iterable<string[]> {
  const groups = new Map<string, string[]>();
  for (const mesh of meshes) memoized(groups, garmentsOf(model).get(mesh)!, () => []).push(mesh);
  return groups.values();
}
