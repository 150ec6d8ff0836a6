import type { Borrowed } from '../../merge/borrow-clips.ts';
import type { Document } from '../../model/document.ts';
import { counted, listed } from '../../model/words.ts';
import type { ToolContext } from '../../tools/context.ts';
import type { Messages } from '../messages.ts';

/** A clip no longer than this, in seconds, is a single pose. */
const STILL = 0.1;

type Services = Pick<ToolContext, 'editor' | 'edit'> & { readonly messages: Messages };
type Taken = Borrowed & { readonly name: string };

/**
 * Adds the clips of other files to the open character, as one step. Where they may be meant as characters in their
 * own right, `openInstead` is given, and the artist is asked first.
 */
export async function takeClips(
  services: Services,
  libraries: readonly Document[],
  openInstead?: () => void,
): Promise<void> {
  const { editor, edit, messages } = services;
  if (openInstead) {
    const choice = await askWhichIsMeant(services, libraries);
    if (choice === 'Open it') openInstead();
    if (choice !== 'Add its clips') return;
  }

  const { borrowClips } = await import('../../merge/borrow-clips.ts');
  const open = editor.doc.value;
  const taken: Taken[] = [];
  const failures: unknown[] = [];
  for (const library of libraries) {
    try {
      taken.push({ ...borrowClips(taken.at(-1)?.doc ?? open, library), name: library.model.name });
    } catch (error) {
      failures.push(error);
    }
  }
  messages.failAll(failures);
  if (taken.length === 0) return;

  const { doc } = taken.at(-1)!;
  if (doc !== open) {
    edit('Add clips', () => doc);
    const moving = doc.clips.findIndex(({ start, end }, i) => i >= open.clips.length && end - start > STILL);
    editor.playhead.choose(Math.max(moving, open.clips.length));
    editor.playhead.play(true);
  }
  messages.tell(describe(open, taken));
}

function askWhichIsMeant(
  { editor, messages }: Services,
  libraries: readonly Document[],
): Promise<'Add its clips' | 'Open it' | undefined> {
  const { model, clips } = libraries.find((library) => library.model.vertexCount > 0)!;
  const open = editor.doc.value.model.name;
  return messages.ask(
    'Open it, or add its clips?',
    `${model.name} is a whole character, and its ${counted(clips.length, 'clip')} would also fit the bones of ${open}.`,
    ['Add its clips', 'Open it'],
  );
}

function describe(before: Document, taken: readonly Taken[]): string {
  const character = before.model.name;
  const added = taken.at(-1)!.doc.clips.length - before.clips.length;
  const repeated = taken.flatMap((one) => one.repeated);
  const alreadyThere = `${character} already has ${listed(repeated)}.`;
  if (added === 0) return `No clip was added: ${alreadyThere}`;

  const sources = taken.map(({ name }) => name);
  const unmatched = [...new Set(taken.flatMap((one) => one.unmatched))];
  const undriven = taken[0].undriven.filter((name) => taken.every((one) => one.undriven.includes(name)));
  const sentences = [
    `Added ${counted(added, 'clip')} from ${listed(sources, 3)}.`,
    unmatched.length > 0 && `They also move ${listed(unmatched)}, which ${character} has no bone for.`,
    undriven.length > 0 && `They have nothing for ${listed(undriven)}.`,
    unmatched.length + undriven.length === 0 && 'Every bone matched.',
    repeated.length > 0 && alreadyThere,
  ];
  return sentences.filter(Boolean).join(' ');
}
