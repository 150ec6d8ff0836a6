import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';

/** Returns its argument if it changes nothing, and throws an `InputError` if it cannot be made. */
export type Edit = (doc: Document) => Document;

/** An edit that may take long, and can say how far it has come. */
export type BulkEdit = (doc: Document, onProgress?: OnProgress) => Document;
