import { signal, type Signal } from '@preact/signals-core';
import type * as z from 'zod/mini';
import { readSetting, writeSetting } from './settings.ts';

/** A habit of the artist's, which this browser keeps. A stored value that does not fit `schema` gives way to `initial`. */
export function remembered<Value>(key: string, schema: z.ZodMiniType<Value>, initial: Value): Signal<Value> {
  const setting = signal(schema.safeParse(readJson(key)).data ?? initial);
  let last = setting.peek();
  setting.subscribe((value) => {
    if (value !== last) writeSetting('localStorage', key, JSON.stringify(value));
    last = value;
  });
  return setting;
}

function readJson(key: string): unknown {
  try {
    return JSON.parse(readSetting('localStorage', key) ?? '');
  } catch {
    return undefined;
  }
}
