// The first stage: bytes to a tree of records, with no thought for what they mean.
import { InputError } from '../../model/input-error.ts';
import { firstText } from '../importer.ts';
import type { FBXDocument, FBXNode } from './babylon.ts';
import type { Budgets } from './limits.ts';
import { AsciiParser } from './parse-ascii.ts';
import { BinaryParser } from './parse-binary.ts';
import type { RecordPlaces } from './record-places.ts';

/** By record, the fields that hold text wherever they are present. */
const TEXT_FIELDS = new Map([
  ['C', [0]],
  ['Connect', [0]],
  ['FileName', [0]],
  ['Name', [0]],
  ['P', [0, 1, 2, 3]],
  ['RelativeFilename', [0]],
  ['ShadingModel', [0]],
  ['Shape', [0]],
]);
/** An object's id is followed by its name and its class. */
const OBJECT_TEXT_FIELDS = [1, 2];

export const isBinary = (bytes: Uint8Array): boolean => firstText(bytes).startsWith('Kaydara');

/** `places` is filled in, for a caller that will write the file again. */
export function parseFbx(bytes: Uint8Array, budgets: Budgets, places?: RecordPlaces): FBXDocument {
  const Parser = isBinary(bytes) ? BinaryParser : AsciiParser;
  const parser = new Parser(bytes, budgets, places);
  const { version } = parser;
  if (version < 7000 || version >= 8000)
    throw new InputError(
      `it is ${version < 7000 ? 'an old FBX' : 'an FBX'}, version ${(version / 1000).toFixed(1)}, and Sinew reads 7.x. Export it again as FBX 2011 or later, or as glTF.`,
    );
  const nodes = parser.readAll();
  for (const node of nodes) makeText(node);
  return { version, nodes };
}

/** Later stages take a name for a string, even one that was written as a number. */
function makeText(node: FBXNode, fields = TEXT_FIELDS.get(node.name) ?? []): void {
  const { name, properties, children } = node;
  const isShadingModel = name === 'P' && properties[0]?.value === 'ShadingModel';
  for (const field of isShadingModel ? [...fields, 4] : fields) {
    const property = properties.at(field);
    if (!property || property.type === 'string') continue;
    const { value } = property;
    properties[field] = { type: 'string', value: typeof value === 'object' ? '' : String(value) };
  }
  for (const child of children) makeText(child, name === 'Objects' ? OBJECT_TEXT_FIELDS : undefined);
}
