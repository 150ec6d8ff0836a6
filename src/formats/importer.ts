import type { Document } from '../model/document.ts';

export const MAX_FILE_BYTES = 2 ** 30;
export const MAX_VERTICES = 5_000_000;
export const MAX_NODES = 16_384;

export interface OpenOptions {
  /** The bytes of a file, by its path from the model's folder. Undefined when there is none. */
  readonly readSide?: (path: string) => Promise<Uint8Array | undefined>;
  /** `fraction` runs from 0 to 1. */
  readonly onProgress?: (step: string, fraction: number) => void;
  /** Where a bundle keeps the Draco decoder. Node finds it unaided. */
  readonly dracoWasmUrl?: string;
}

export interface Importer {
  /** Judges by the first bytes, never by the name. */
  recognizes(bytes: Uint8Array): boolean;
  /** The message of an `InputError` completes the sentence "Cannot open NAME: ...". */
  read(name: string, bytes: Uint8Array, options: OpenOptions): Promise<Document>;
}

/** The start of a file as text, without a byte-order mark. */
export const firstText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes.subarray(0, 256));
