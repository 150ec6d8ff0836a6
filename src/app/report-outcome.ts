import type { Editor } from '../editor/editor.ts';
import type { Shortfall } from '../edits/shortfalls.ts';
import { HIDDEN, visibilityOf } from '../model/mesh/visibility.ts';
import { mapFromDense } from '../model/weight-map.ts';
import type { Messages } from './messages.ts';

/** Says what an edit did. If it fell short on something that is shown, the message stays, and offers to select where. */
export function reportOutcome(
  { editor, messages }: { editor: Editor; messages: Messages },
  summary: string,
  shortfalls: readonly Shortfall[],
): void {
  const { model } = editor.doc.value;
  const text = [summary, ...shortfalls.map((shortfall) => shortfall.text)].join(' ');
  const flags = visibilityOf(editor.doc.value).vertices;
  const isHidden = (vertex: number): boolean => (flags[vertex] & HIDDEN) !== 0;
  if (shortfalls.every(({ vertices }) => vertices.every(isHidden))) return messages.tell(text);
  const select = (): void => {
    if (editor.doc.value.model !== model)
      return messages.tell('Those vertices were of the model before it was reloaded.');
    const isSelected = new Uint8Array(model.vertexCount);
    for (const { vertices } of shortfalls) for (const vertex of vertices) isSelected[vertex] = 1;
    editor.selection.vertices.value = mapFromDense(isSelected);
  };
  messages.offer(text, { label: 'Select them', run: select });
}
