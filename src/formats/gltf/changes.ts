// What saving did to a glTF's lists, so that opening can take it back and a project never grows by saving again.
import * as z from 'zod/mini';
import type { Gltf } from './glb.ts';

/** By list name: its length in the source, or null if the source had none, and the source's replaced entries. */
export const changesSchema = z.record(
  z.string(),
  z.strictObject({
    length: z.nullable(z.int().check(z.gte(0))),
    entries: z.array(z.tuple([z.int().check(z.gte(0)), z.unknown()])),
  }),
);
type Changes = z.output<typeof changesSchema>;

const listsOf = (json: Gltf): Map<string, unknown[]> =>
  new Map(Object.entries(json).filter((field): field is [string, unknown[]] => Array.isArray(field[1])));

/** `after` may differ from `before` only in its top-level lists. */
export function describeChanges(before: Gltf, after: Gltf): Changes {
  const changes: Changes = {};
  const sources = listsOf(before);
  const lists = listsOf(after);
  for (const name of new Set([...lists.keys(), ...sources.keys()])) {
    const source = sources.get(name);
    const list = lists.get(name) ?? [];
    const entries = [...(source ?? []).entries()].filter(
      ([i, old]) => JSON.stringify(old) !== JSON.stringify(list[i]),
    );
    if (entries.length > 0 || source?.length !== list.length)
      changes[name] = { length: source?.length ?? null, entries };
  }
  return changes;
}

export function revertChanges(json: Gltf, changes: Changes): Gltf {
  const lists = listsOf(json);
  const reverted = Object.entries(changes).map(([name, { length, entries }]) => {
    if (length === null) return [name, undefined];
    const list = (lists.get(name) ?? []).slice(0, length);
    // Entries ascend, so those that saving took off the end go back one after another.
    for (const [i, old] of entries) if (i <= list.length && i < length) list[i] = old;
    return [name, list];
  });
  return { ...json, ...Object.fromEntries(reverted) };
}
