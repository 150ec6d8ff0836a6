import { removeGarments } from '../merge/garment/attach.ts';
import type { Document } from '../model/document.ts';
import type { Edited } from './jobs.ts';

export const run = async (doc: Document, { meshes }: { meshes: readonly string[] }): Promise<Edited> => ({
  doc: await removeGarments(doc, meshes),
});
