import type { Borrowed } from '../../merge/borrow-clips.ts';
import type { Document } from '../../model/document.ts';
import { counted, listed } from '../../model/words.ts';
import type { ToolContext } from '../../tools/context.ts';
import type { Messages } from '../messages.ts';

/** A clip no longer than this, in seconds, is a single pose. */
const STILL = 0.1;

/** Adds the clips of other files to the open character, as one step. `openInstead` is offered for a wrong guess. */
export async function takeClips(
  { editor, edit, messages }: Pick<ToolContext, 'editor' | 'edit'> & { messages: Messages },
  libraries: readonly Document[],
  openInstead?: () => void,
): Promise<void> {
  const { borrowClips } = await import('../../merge/borrow-clips.ts');
  const open = editor.doc.value;
  const [taken, failures]: [(Borrowed & { name: string })[], unknown[]] = [[], []];
  for (const library of libraries) {
    try {
      taken.push({ ...borrowClips(taken.at(-1)?.doc ?? open, library), name: library.model.name });
    } catch (error) {
      failures.push(error);
    }
  }
  messages.failAll(failures);
  if (taken.length === 0) return;
  edit('Add clips', () => taken.at(-1)!.doc);
  const unmatched = [...new Set(taken.flatMap((one) => one.unmatched))];
  const undriven = taken[0].undriven.filter((name) => taken.every((one) => one.undriven.includes(name)));
  const added = editor.doc.value;
  const moving = added.clips.findIndex(({ start, end }, i) => i >= open.clips.length && end - start > STILL);
  editor.playhead.choose(Math.max(moving, open.clips.length));
  editor.playhead.play(true);
  const sources = listed(
    taken.map(({ name }) => name),
    3,
  );
  const text = [
    `Added ${counted(added.clips.length - open.clips.length, 'clip')} from ${sources}.`,
    unmatched.length > 0 && `They also move ${listed(unmatched)}, which ${open.model.name} has no bone for.`,
    undriven.length > 0 && `They have nothing for ${listed(undriven)}.`,
    unmatched.length + undriven.length === 0 && 'Every bone matched.',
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
