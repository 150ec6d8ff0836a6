import type { Model } from '../model/document.ts';
import { counted, listed } from '../model/words.ts';
import type { ToolContext } from '../tools/context.ts';
import type { Messages } from './messages.ts';

/** Adds the clips of `other` to the open character, if that was asked for or is plainly meant. Returns whether it was. */
export async function takeClips(
  { editor, edit, messages }: Pick<ToolContext, 'editor' | 'edit'> & { messages: Messages },
  other: Model,
  asked: boolean,
  openInstead: () => void,
): Promise<boolean> {
  const { borrowClips, isClipLibrary } = await import('../formats/borrow-clips.ts');
  const open = editor.doc.value.model;
  if (!asked && !isClipLibrary(open, other)) return false;
  const { model, unmatched, undriven } = borrowClips(open, other);
  edit('Add clips', (doc) => ({ ...doc, model }));
  const added = editor.doc.value;
  editor.playhead.choose(open.clips.length);
  editor.playhead.play(true);
  const sentences = [
    `Added ${counted(other.clips.length, 'clip')} from ${other.name}.`,
    unmatched.length > 0 && `They also move ${listed(unmatched)}, which ${open.name} has no bone for.`,
    undriven.length > 0 && `They have nothing for ${listed(undriven)}.`,
    unmatched.length + undriven.length === 0 && 'Every bone matched.',
  ];
  const undoAndOpen = (): void => {
    if (editor.doc.value === added) editor.undo();
    openInstead();
  };
  messages.offer(
    sentences.filter(Boolean).join(' '),
    asked || other.vertexCount === 0 ? undefined : { label: 'Open it instead', run: undoAndOpen },
  );
  return true;
}
