// What the buttons and keys that select vertices do.
import { setByMaps, setByWeight } from '../editor/by-weight.ts';
import { combined, inverted, shownSet, type Combine, type VertexSet } from '../editor/vertex-sets.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { visibilityOf } from '../model/mesh/visibility.ts';
import { figure, listed } from '../model/words.ts';
import type { Workspace } from './workspace.ts';

export const selectAll = ({ tools }: Workspace): void =>
  tools.select.change((_, doc) => shownSet(doc.model, visibilityOf(doc)));

export const selectNone = ({ tools }: Workspace): void => tools.select.change(() => undefined);

export const invertSelection = ({ tools }: Workspace): void =>
  tools.select.change((set, doc) => inverted(doc, set));

/** For a change that needs some vertices to start from. */
export function changeSelected(
  { tools }: Workspace,
  change: (doc: Document, set: VertexSet) => VertexSet,
): void {
  tools.select.change((set, doc) => {
    if (!set.includes(1)) throw new InputError('Select some vertices first.');
    return change(doc, set);
  });
}

export function reselect({ editor, messages }: Workspace): void {
  if (!editor.selection.reselect()) messages.tell('No other vertices have been selected yet.');
}

/** Several bones count as one, with the sum of their weights. A map that no bone uses has only its raw values. */
export function selectByBone({ editor, tools: { select }, messages }: Workspace, how: Combine): void {
  const { map } = editor.selection;
  const isOwnMap = map.value === undefined || map.value === editor.selection.bone.value?.map;
  const bones = isOwnMap ? editor.selection.bones.value : [];
  const maps = isOwnMap ? bones.flatMap((bone) => bone.map ?? []) : [map.value!];
  const source = isOwnMap ? select.weighedIn.value : 'map';
  const threshold = select.threshold.value;
  const names = listed(isOwnMap ? bones.map(({ name }) => name) : maps);
  select.change(async (before, doc) => {
    if (isOwnMap && bones.length === 0) throw new InputError('Select a bone first.');
    if (source === 'map' && maps.length === 0)
      throw new InputError(`There is no map on ${names}. Read the weight from a state instead.`);
    const found =
      source === 'map' ? setByMaps(doc, maps, threshold) : await setByWeight(doc, bones, source, threshold);
    const shown = shownSet(doc.model, visibilityOf(doc));
    if (found.some((isFound, vertex) => isFound & shown[vertex])) return combined(before, found, how);
    messages.tell(
      `No vertex on show has more than ${figure(threshold)} of ${names}, so the selection is as it was.`,
    );
    return before;
  });
}
