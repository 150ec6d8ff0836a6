// The names of pose sources in autosaves and projects, where `sweep` has always meant one joint alone.
import * as z from 'zod/mini';
import { NAMED_SOURCES, type NamedSource } from '../evaluate/evaluate.ts';

const SAVED_NAMES = {
  default: 'default',
  bind: 'bind',
  test: 'test',
  sweep: 'range',
  joint: 'sweep',
} as const satisfies Record<NamedSource, string>;

type SavedName = (typeof SAVED_NAMES)[NamedSource];

export const savedNameSchema = z.enum(Object.values(SAVED_NAMES));

export const savedNameOf = (source: NamedSource): SavedName => SAVED_NAMES[source];

export const sourceSavedAs = (name: SavedName): NamedSource =>
  NAMED_SOURCES.find((source) => SAVED_NAMES[source] === name)!;
