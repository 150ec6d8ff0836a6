import { derived } from '../derived.ts';
import type { Model } from '../document.ts';

/** By mesh name, the file that each added mesh came from. Their vertices follow all of the character's own. */
export const garmentsOf = derived(
  ({ garments, skeleton }: Model): ReadonlyMap<string, string> =>
    new Map([...(garments ?? [])].map(([node, file]) => [skeleton.names[node], file])),
);
