import { derived } from '../derived.ts';
import type { Model } from '../document.ts';
import { meshEntriesOf } from './pieces.ts';

/** By mesh name, the file that each added mesh came from. Their vertices follow all of the character's own. */
export const garmentsOf = derived(
  ({ garments, skeleton }: Model): ReadonlyMap<string, string> =>
    new Map([...(garments ?? [])].map(([node, file]) => [skeleton.names[node], file])),
);

/** The garments of `old` for which `model` has no mesh of the same name. */
export const garmentsMissingFrom = (model: Model, old: Model): string[] =>
  [...garmentsOf(old).keys()].filter((name) => !meshEntriesOf(model).has(name));

/** How many vertices the character has without its garments. */
export const ownVertexCount = ({ parts, garments, vertexCount }: Model): number =>
  parts.find(({ node }) => garments?.has(node))?.firstVertex ?? vertexCount;
