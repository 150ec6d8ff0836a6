// The records of an ASCII FBX: `Name: value, value { records }`, or `Name: *count { a: numbers }`.
import { InputError } from '../../model/input-error.ts';
import { damaged } from '../gltf/lookup.ts';
import { MAX_NESTING, tooDeep } from '../importer.ts';
import type { FBXNode, FBXProperty } from './babylon.ts';
import { cutShort } from './faults.ts';
import type { Budgets } from './limits.ts';
import type { RecordPlaces } from './record-places.ts';

/** The longest string that V8 holds is a little longer. */
const MAX_TEXT_BYTES = 500 * 2 ** 20;
/** From this version on, the floats of `KeyAttrDataFloat` are written as the integers that have the same bits. */
const BITS_VERSION = 7200;

const LAST_ASCII = 127;

const SPACE = /\s*/y;
const COMMENT = /;[^\n]*/y;
const NAME = /[A-Za-z_][\w|-]*[ \t]*:/y;
/** A backslash is no escape: Windows paths are written as they are. */
const QUOTED = /"[^"]*"/y;
/** A number, or a word such as `T` or `CullingOff`. */
const BARE = /[\w|#().+-]+/y;
/** As C libraries print them, such as `inf`, `-nan(ind)` and `1.#QNAN`. */
const NOT_FINITE = /^[+-]?(\d+\.#|(inf|infinity|nan|ind)(\(|$))/i;

export class AsciiParser {
  readonly version: number;
  readonly #bytes: Uint8Array;
  readonly #text: string;
  readonly #budgets: Budgets;
  readonly #places: RecordPlaces | undefined;
  #at = 0;
  /** Where the last word or sign that was read ends. */
  #tokenEnd = 0;
  /** One place in the text, and the same place in the bytes. */
  readonly #cursor = { character: 0, byte: 0 };

  constructor(bytes: Uint8Array, budgets: Budgets, places?: RecordPlaces) {
    if (bytes.length > MAX_TEXT_BYTES)
      throw new InputError('it is larger than the limit of 500 MB for ASCII FBX. Export it as binary FBX.');
    this.#text = new TextDecoder().decode(bytes);
    this.#bytes = bytes;
    this.#budgets = budgets;
    this.#places = places;
    this.version = versionOf(this.#text);
  }

  readAll(): FBXNode[] {
    const records: FBXNode[] = [];
    for (let next = this.#peek(); next !== undefined; next = this.#peek()) {
      if (next === '}') throw damaged('it closes a brace that it never opened');
      records.push(this.#record(0));
    }
    return records;
  }

  #record(depth: number): FBXNode {
    if (!this.#places) return this.#readRecord(depth);
    this.#peek();
    const start = this.#byteOf(this.#at);
    const record = this.#readRecord(depth);
    this.#places.set(record, { start, end: this.#byteOf(this.#tokenEnd - 1) + 1 });
    return record;
  }

  /**
   * Where the ASCII character at `character` is in the bytes. It only moves forward. The text and the bytes have the
   * same ASCII characters in the same order, whatever encoding the names between them are in.
   */
  #byteOf(character: number): number {
    const cursor = this.#cursor;
    for (; ; cursor.character++, cursor.byte++) {
      while (this.#text.charCodeAt(cursor.character) > LAST_ASCII) cursor.character++;
      while (this.#bytes[cursor.byte] > LAST_ASCII) cursor.byte++;
      if (cursor.character >= character) return cursor.byte;
    }
  }

  #readRecord(depth: number): FBXNode {
    if (depth >= MAX_NESTING) throw tooDeep();
    this.#budgets.fields.spend(1);
    const name = this.#expect(NAME).slice(0, -1).trimEnd();
    if (this.#accept('*')) return { name, properties: [this.#array(name)], children: [] };

    const properties: FBXProperty[] = [];
    for (let next = this.#peek(); next && next !== '{' && next !== '}'; next = this.#peek()) {
      if (this.#accept(',')) continue;
      if (this.#sees(NAME)) break;
      this.#budgets.fields.spend(1);
      properties.push(next === '"' ? this.#quoted() : bareProperty(this.#expect(BARE)));
    }
    const children: FBXNode[] = [];
    if (this.#accept('{')) while (!this.#accept('}')) children.push(this.#record(depth + 1));
    return { name, properties, children };
  }

  #quoted(): FBXProperty {
    if (!this.#sees(QUOTED)) throw cutShort();
    return { type: 'string', value: this.#expect(QUOTED).slice(1, -1).replaceAll('&quot;', '"') };
  }

  #array(name: string): FBXProperty {
    const count = Number(this.#expect(BARE));
    if (!Number.isInteger(count) || count < 0 || !this.#accept('{')) throw this.#unexpected();
    // Each number takes a digit and a comma at the least.
    if (2 * count > this.#text.length - this.#at)
      throw damaged(`it is cut short, or an array claims ${count} elements, more than its bytes can hold`);
    const values = new Float64Array(count);
    if (this.#peek() !== '}') this.#expect(NAME);
    let found = 0;
    while (!this.#accept('}')) if (!this.#accept(',')) values[found++] = Number(this.#expect(BARE));
    if (found !== count)
      throw damaged(`the array that ends in line ${this.#line()} has ${found} numbers, not ${count}`);
    if (name === 'KeyAttrDataFloat' && this.version >= BITS_VERSION)
      return { type: 'float32[]', value: new Float32Array(new Int32Array(values).buffer) };
    return { type: 'float64[]', value: values };
  }

  /** The next character that is neither space nor comment. */
  #peek(): string | undefined {
    for (;;) {
      const next = this.#text[this.#at];
      const blank = next === ';' ? COMMENT : SPACE;
      if ((next !== ';' && next > ' ') || !this.#sees(blank) || blank.lastIndex === this.#at) return next;
      this.#at = blank.lastIndex;
    }
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#text);
  }

  #accept(character: string): boolean {
    const isThere = this.#peek() === character;
    if (isThere) this.#tokenEnd = ++this.#at;
    return isThere;
  }

  #expect(pattern: RegExp): string {
    this.#peek();
    if (!this.#sees(pattern)) throw this.#unexpected();
    const start = this.#at;
    this.#tokenEnd = this.#at = pattern.lastIndex;
    return this.#text.slice(start, this.#at);
  }

  #unexpected(): InputError {
    const isInLastLine = !this.#text.includes('\n', this.#at);
    return isInLastLine ? cutShort() : damaged(`its text makes no sense in line ${this.#line()}`);
  }

  #line(): number {
    let line = 1;
    for (let at = 0; at < this.#at; at++) if (this.#text[at] === '\n') line++;
    return line;
  }
}

function versionOf(text: string): number {
  const [, major, minor] = /;\s*FBX\s+(\d+)\.(\d+)/.exec(text.slice(0, 256)) ?? [];
  if (major) return 1000 * Number(major) + 100 * Number(minor);
  const [, stated] = /FBXVersion:\s*(\d+)/.exec(text) ?? [];
  if (stated) return Number(stated);
  return text.includes('Properties70') ? 7000 : 6000;
}

function bareProperty(word: string): FBXProperty {
  const value = Number(word);
  if (Number.isNaN(value) && !NOT_FINITE.test(word)) return { type: 'string', value: word };
  if (!/^[+-]?\d+$/.test(word)) return { type: 'float64', value };
  // Ids have 64 bits, and two of them may round to one double.
  return { type: 'int64', value, raw: Number.isSafeInteger(value) ? undefined : word };
}
