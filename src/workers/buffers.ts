/** Smaller arrays are quicker to copy than to hand over. */
const LEAST_BYTES = 2 ** 15;

/** The buffers of the large arrays anywhere in plain objects and lists, for `postMessage` to hand over. */
export function buffersIn(value: unknown): ArrayBufferLike[] {
  const found = new Set<ArrayBufferLike>();
  const visit = (item: unknown): void => {
    if (ArrayBuffer.isView(item)) {
      if (item.buffer.byteLength >= LEAST_BYTES) found.add(item.buffer);
    } else if (typeof item === 'object' && item !== null) Object.values(item).forEach(visit);
  };
  visit(value);
  return [...found];
}
