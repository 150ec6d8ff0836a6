import type { Model } from '../model/document.ts';
import { counted, listed } from '../model/words.ts';
import type { ToolContext } from '../tools/context.ts';
import type { Messages } from './messages.ts';

/** A clip no longer than this, in seconds, is a single pose. */
const STILL = 0.1;

/** Adds the clips of other files to the open character, as one step. `openInstead` is offered for a wrong guess. */
export async function takeClips(
  { editor, edit, messages }: Pick<ToolContext, 'editor' | 'edit'> & { messages: Messages },
  libraries: readonly Model[],
  openInstead?: () => void,
): Promise<void> {
  const { borrowClips } = await import('../formats/borrow-clips.ts');
  const open = editor.doc.value.model;
  const [unmatched, undriven] = [new Set<string>(), new Set<string>()];
  const borrow = (to: Model, from: Model): Model => {
    const borrowed = borrowClips(to, from);
    for (const name of borrowed.unmatched) unmatched.add(name);
    for (const name of borrowed.undriven) undriven.add(name);
    return borrowed.model;
  };
  if (!edit('Add clips', (doc) => ({ ...doc, model: libraries.reduce(borrow, doc.model) }))) return;
  const added = editor.doc.value;
  const moving = added.model.clips.findIndex(
    ({ start, end }, i) => i >= open.clips.length && end - start > STILL,
  );
  editor.playhead.choose(Math.max(moving, open.clips.length));
  editor.playhead.play(true);
  const sources = listed(
    libraries.map(({ name }) => name),
    3,
  );
  const text = [
    `Added ${counted(added.model.clips.length - open.clips.length, 'clip')} from ${sources}.`,
    unmatched.size > 0 && `They also move ${listed([...unmatched])}, which ${open.name} has no bone for.`,
    undriven.size > 0 && `They have nothing for ${listed([...undriven])}.`,
    unmatched.size + undriven.size === 0 && 'Every bone matched.',
  ]
    .filter(Boolean)
    .join(' ');
  const run = (): void => {
    if (editor.doc.value === added) editor.undo();
    openInstead!();
  };
  if (openInstead) messages.offer(text, { label: 'Open it instead', run });
  else messages.tell(text);
}
