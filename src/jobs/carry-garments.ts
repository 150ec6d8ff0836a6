import { withGarmentsOf } from '../merge/garment/reload.ts';
import type { Document } from '../model/document.ts';
import type { Edited } from './jobs.ts';

/** `doc` is a newer export of the character that `from` is the work on. */
export const run = async (doc: Document, { from }: { from: Document }): Promise<Edited> => ({
  doc: await withGarmentsOf(doc, from),
});
