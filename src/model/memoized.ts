/** The table's value for `key`, which `create` makes the first time that it is asked for. */
export function memoized<Key, Value>(table: Map<Key, Value>, key: Key, create: () => Value): Value {
  if (!table.has(key)) table.set(key, create());
  return table.get(key)!;
}
