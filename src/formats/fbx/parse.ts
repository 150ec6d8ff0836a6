// Bytes to FBX records. The parser trusts its input, so every length in the file is checked first.
import { InputError } from '../../model/input-error.ts';
import { dataView } from '../gltf/glb.ts';
import { damaged } from '../gltf/lookup.ts';
import { firstText, MAX_FILE_BYTES, MAX_NESTING, tooDeep } from '../importer.ts';
import { parseAsciiFBX, parseBinaryFBX, type FBXDocument } from './babylon.ts';

const HEADER = 27;
/** From this version on, a record's three numbers have 64 bits. */
const WIDE_VERSION = 7500;
/** By type code: the bytes of a value, or of an array's element. */
const VALUE_BYTES: Record<string, number> = { C: 1, Z: 1, Y: 2, I: 4, F: 4, D: 8, L: 8 };
const ELEMENT_BYTES: Record<string, number> = { b: 1, c: 1, i: 4, f: 4, d: 8, l: 8 };
/** Deflate packs no tighter than this. */
const BEST_DEFLATE = 1032;

const cutShort = (): InputError => new InputError('it is cut short. Copy or export it again.');

export function parseFbx(bytes: Uint8Array): FBXDocument {
  if (!firstText(bytes).startsWith('Kaydara')) {
    const text = new TextDecoder().decode(bytes);
    const [, major, minor] = /;\s*FBX\s+(\d+)\.(\d+)/.exec(text.slice(0, 256)) ?? [];
    if (major) checkVersion(1000 * Number(major) + 100 * Number(minor));
    checkBraces(text);
    // The parser takes a backslash for an escape, which FBX does not have: Windows paths would lose theirs.
    const parsed = parseAsciiFBX(text.replaceAll('\\', '\\\\'));
    checkVersion(parsed.version);
    return parsed;
  }
  checkRecords(bytes);
  return parseBinaryFBX(new Uint8Array(bytes).buffer);
}

function checkVersion(version: number): void {
  if (version >= 7000 && version < 8000) return;
  throw new InputError(
    `it is ${version < 7000 ? 'an old FBX' : 'an FBX'}, version ${(version / 1000).toFixed(1)}, and Sinew reads 7.x. Export it again as FBX 2011 or later, or as glTF.`,
  );
}

function checkBraces(text: string): void {
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"]*"|;[^\n]*|[{}]/g)) {
    if (token === '{') depth++;
    if (token === '}') depth--;
    if (depth < 0) throw damaged('it closes a brace that it never opened');
    if (depth > MAX_NESTING) throw tooDeep();
  }
  if (depth > 0) throw cutShort();
}

function checkRecords(bytes: Uint8Array): void {
  if (bytes.length < HEADER) throw cutShort();
  const view = dataView(bytes);
  const little = bytes[22] === 0;
  const word = (at: number): number => {
    if (at + 4 > bytes.length) throw cutShort();
    return view.getUint32(at, little);
  };
  checkVersion(word(23));
  const size = word(23) >= WIDE_VERSION ? 8 : 4;
  const field = (at: number): number =>
    size === 4 ? word(at) : word(little ? at : at + 4) + 2 ** 32 * word(little ? at + 4 : at);

  let unpacked = 0;
  const skipProperty = (at: number): number => {
    const type = String.fromCharCode(bytes[at]);
    if (type in VALUE_BYTES) return at + 1 + VALUE_BYTES[type];
    if (type === 'S' || type === 'R') return at + 5 + word(at + 1);
    if (!(type in ELEMENT_BYTES)) throw damaged(`it has a property of an unknown type at byte ${at}`);
    const count = word(at + 1);
    const stored = word(at + 9);
    if (count * ELEMENT_BYTES[type] > stored * (word(at + 5) === 0 ? 1 : BEST_DEFLATE))
      throw damaged(`an array claims ${count} elements, more than its bytes can hold`);
    unpacked += count * ELEMENT_BYTES[type];
    if (unpacked > 2 * MAX_FILE_BYTES)
      throw new InputError('it unpacks to more than the limit of 2 GB. Export a lighter model.');
    return at + 13 + stored;
  };

  const ends: number[] = [];
  for (let at = HEADER; ;) {
    while (at >= (ends.at(-1) ?? Infinity)) at = ends.pop()!;
    const end = field(at);
    if (end === 0 && ends.length === 0) return;
    if (end === 0) {
      at = ends.pop()!;
      continue;
    }
    if (end > bytes.length) throw cutShort();
    if (end <= at || end > (ends.at(-1) ?? end))
      throw damaged(`its record at byte ${at} has an impossible length`);
    ends.push(end);
    if (ends.length > MAX_NESTING) throw tooDeep();
    const count = field(at + size);
    at += 3 * size + 1 + bytes[at + 3 * size];
    for (let i = 0; i < count && at < end; i++) at = skipProperty(at);
  }
}
