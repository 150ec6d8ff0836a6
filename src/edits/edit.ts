import type { Document } from '../model/document.ts';

/** Returns its argument if it changes nothing, and throws an `InputError` if it cannot be made. */
export type Edit = (doc: Document) => Document;
