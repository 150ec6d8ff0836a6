import type { Document } from './document.ts';

/**
 * A character's weights at one time: its maps, and the rig whose bone settings turn those into weights.
 * Any document is one. The maps are numbered for the model of the document that they are used with.
 */
export type Version = Pick<Document, 'maps' | 'rig'>;
