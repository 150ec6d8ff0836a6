// Sorts what was dropped together into a character, its clip libraries, and the rest.
import type { Document, Model } from '../model/document.ts';
import { MODEL_EXTENSION, type Origin } from '../storage/origin.ts';
import type { Picked } from './transfer.ts';

/** A whole asset pack may be dropped. No more than this many of its models are read. */
const MOST_READ = 40;

export type Intent = 'character' | 'clips';

interface Read {
  readonly doc: Document;
  readonly picked: Picked;
}

export interface Delivery {
  /** Undefined if all of it is meant for the character that is open. */
  readonly character?: Read;
  readonly libraries: readonly Model[];
  /** The models that are neither. */
  readonly passedOver: readonly string[];
  readonly failures: readonly unknown[];
}

/** Without the models at `paths`. */
const without = ({ files, handles = [] }: Picked, paths: readonly string[]): Picked => ({
  files: new Map([...files].filter(([path]) => !paths.includes(path))),
  handles: handles.filter(({ name }) => !paths.includes(name)),
});

/** A character has a skin, and where clips come in files of their own it has none. */
const likelihood = ({ doc: { model } }: Read): number =>
  (model.vertexCount > 0 ? 4 : 0) + (model.fileMaps.size > 0 ? 2 : 0) + (model.clips.length === 0 ? 1 : 0);

export async function readDelivery(
  picked: Picked,
  open: Model,
  intent: Intent | undefined,
  load: (origin: Origin) => Promise<Document>,
  cancelled: AbortSignal,
): Promise<Delivery> {
  const paths = [...picked.files.keys()]
    .filter((path) => MODEL_EXTENSION.test(path))
    .sort((a, b) => a.split('/').length - b.split('/').length || a.localeCompare(b));
  const singles = paths.slice(0, MOST_READ).map((_, i) => without(picked, paths.toSpliced(i, 1)));
  const [read, failures]: [Read[], unknown[]] = [[], []];
  for (const single of singles.length > 0 ? singles : [picked]) {
    await load({ kind: 'files', files: single.files }).then(
      (doc) => read.push({ doc, picked: single }),
      (error: unknown) => failures.push(error),
    );
    cancelled.throwIfAborted();
  }
  if (read.length === 0) throw failures[0];

  const { isClipLibrary } = await import('../formats/borrow-clips.ts');
  const [models, unread] = [read.map(({ doc }) => doc.model), paths.slice(MOST_READ)];
  if (intent === 'clips' || (!intent && models.every((model) => isClipLibrary(open, model))))
    return { libraries: models, passedOver: unread, failures };
  const character = read.reduce((best, one) => (likelihood(one) > likelihood(best) ? one : best));
  const others = models.filter((model) => model !== character.doc.model);
  const libraries = others.filter((model) => isClipLibrary(character.doc.model, model));
  const passedOver = others.filter((model) => !libraries.includes(model)).map(({ name }) => name);
  return { character, libraries, passedOver: [...passedOver, ...unread], failures };
}
