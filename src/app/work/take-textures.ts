// Pictures that are dropped or picked without a model, for the open one that lacks them.
import { missingTextures } from '../../formats/gltf/missing-textures.ts';
import { MAX_FILE_BYTES } from '../../formats/importer.ts';
import { lastName, matchSideFile, PICTURE_EXTENSION } from '../../formats/side-files.ts';
import { withTextures, type ImportSource } from '../../merge/textures.ts';
import type { Document } from '../../model/document.ts';
import { InputError } from '../../model/input-error.ts';
import { listed } from '../../model/words.ts';
import type { ToolContext } from '../../tools/context.ts';
import { MODEL_EXTENSION } from '../../workers/origin.ts';
import type { Messages } from '../messages.ts';

type Services = Pick<ToolContext, 'editor' | 'edit'> & { readonly messages: Messages };
type Files = ReadonlyMap<string, File>;

/** Among other files may be a model with an odd name, so those are passed over only if `open` lacks a picture. */
export function arePictures(files: Files, open: Document): boolean {
  const paths = [...files.keys()];
  const others = paths.filter((path) => !PICTURE_EXTENSION.test(path));
  if (others.length === paths.length || others.some((path) => MODEL_EXTENSION.test(path))) return false;
  return others.length === 0 || lackedBy(open).length > 0;
}

const lackedBy = ({ model, source }: Document): string[] =>
  model.name === '' ? [] : missingTextures(source);

const quoted = (paths: readonly string[]): string => listed(paths.map((path) => `"${lastName(path)}"`));

/** Matches them by name, and takes them in as one step. */
export async function takeTextures(
  services: Services,
  files: Files,
  importSource: ImportSource,
): Promise<void> {
  const { editor, messages } = services;
  const { model } = editor.doc.value;
  const paths = [...files.keys()].filter((path) => PICTURE_EXTENSION.test(path));
  const missing = lackedBy(editor.doc.value);
  if (missing.length === 0)
    throw new InputError(
      `No texture is missing, so there is no use for ${quoted(paths)}. Open a model with it.`,
    );

  const matches = new Map(
    missing.flatMap((wanted) => {
      const found = matchSideFile(paths, '', wanted);
      return found === undefined ? [] : [[wanted, files.get(found)!] as const];
    }),
  );
  if (matches.size > 0) return supply(services, matches, importSource);
  const mismatch = `${model.name} lacks ${quoted(missing)}, not ${quoted(paths)}.`;
  if (missing.length > 1 || paths.length > 1)
    throw new InputError(`${mismatch} Pictures are matched by name.`);
  const standIn = new Map([[missing[0], files.get(paths[0])!]]);
  messages.offer(mismatch, {
    label: 'Use it anyway',
    run: () => void supply(services, standIn, importSource).catch((error: unknown) => messages.fail(error)),
  });
}

/** `files` are by the path that the model names. */
async function supply(services: Services, files: Files, importSource: ImportSource): Promise<void> {
  const { editor, edit, messages } = services;
  const start = editor.doc.value;
  const pictures = new Map<string, Uint8Array>();
  let size = start.source.length;
  for (const path of missingTextures(start.source)) {
    const file = files.get(path);
    if (!file) continue;
    size += file.size;
    if (size > MAX_FILE_BYTES)
      throw new InputError(`With ${file.name}, the model would pass the limit of 1 GB.`);
    pictures.set(path, new Uint8Array(await file.arrayBuffer()));
  }
  if (pictures.size === 0) throw new InputError(`${start.model.name} no longer lacks that texture.`);
  const { model, source } = await withTextures(start, pictures, importSource);
  const change = (doc: Document): Document => {
    if (doc.source !== start.source)
      throw new InputError('The model changed while the texture was being read. Add it again.');
    return { ...doc, model, source };
  };
  if (!edit('Add textures', change)) return;
  const left = missingTextures(source);
  const added = [...pictures.keys()].map((path) => files.get(path)!.name);
  messages.clear();
  messages.tell(
    `Added ${quoted(added)} to ${model.name}.` + (left.length > 0 ? ` Still missing: ${quoted(left)}.` : ''),
  );
}
