// How a job's request reaches a worker, and its result the page. Both keep the last request in an `ObjectTable`, so
// the next one sends only what is new, and a result names the objects of the request that it has not changed.
import {
  bytesOf,
  costOf,
  isTypedArray,
  objectsIn,
  SLICE_BYTES,
  type Child,
  type ObjectTable,
  type Piece,
} from './pieces.ts';

/** Smaller arrays are quicker to copy than to hand over. */
const LEAST_HANDED_OVER = 2 ** 15;
/** How many objects are looked at between two chances for the page to do something else. */
const OBJECTS_AT_ONCE = 2048;

/** The contents of one message, which takes about a millisecond to send or to take in. */
export interface Batch {
  readonly forget: number[];
  readonly pieces: Piece[];
  /** Buffers that go without being copied, and that the sender loses. */
  readonly handOver: ArrayBuffer[];
}

export const isEmpty = ({ forget, pieces }: Batch): boolean => forget.length + pieces.length === 0;

export function receiveBatch(table: ObjectTable, { forget, pieces }: Omit<Batch, 'handOver'>): void {
  for (const id of forget) table.forget(id);
  for (const piece of pieces) table.receive(piece);
}

/**
 * Makes the other side's table hold `request` and nothing else. What is no longer needed goes first, so that a
 * worker never holds two models. An empty batch is only a chance to pause.
 */
export function* requestBatches(table: ObjectTable, request: object): Generator<Batch> {
  const needed = new Set<object>();
  const added: object[] = [];
  let count = 0;
  for (const value of objectsIn(request, needed)) {
    if (!table.has(value)) added.push(value);
    if (++count % OBJECTS_AT_ONCE === 0) yield { forget: [], pieces: [], handOver: [] };
  }

  let forget: number[] = [];
  for (const value of table.objects()) {
    if (!needed.has(value)) forget.push(table.remove(value));
    if (++count % OBJECTS_AT_ONCE !== 0) continue;
    yield { forget, pieces: [], handOver: [] };
    forget = [];
  }
  yield { forget, pieces: [], handOver: [] };
  yield* inBatches(copiesOf(table, added));
}

/**
 * Adds what is new in `result`. Its large arrays are handed over with their buffers, so a job must not give back
 * a large array that it keeps. Only a view of the request's own buffers is safe, and is copied.
 */
export function resultBatches(table: ObjectTable, result: unknown): { batches: Batch[]; root: Child } {
  const known = new Set(table.objects());
  const keptBuffers = new Set([...known].filter(isTypedArray).map(({ buffer }) => buffer));
  const isHandedOver = (value: object): boolean =>
    isTypedArray(value) && value.byteLength >= LEAST_HANDED_OVER && !keptBuffers.has(value.buffer);
  const added = [...objectsIn(result, known)];
  const large = added.filter(isHandedOver).filter(isTypedArray);

  // Views of one buffer must travel in one message, and everything else must be copied before that buffer leaves.
  const first: Batch = {
    forget: [],
    pieces: large.map((array) => table.add(array)),
    handOver: [...new Set(large.map(({ buffer }) => buffer))],
  };
  const others = added.filter((value) => !table.has(value));
  const batches = [first, ...inBatches(copiesOf(table, others))];
  const root = table.refer(result);
  for (const value of added) table.remove(value);
  return { batches, root };
}

/** Gives the result whose batches have been received, and takes it out of the table, as the worker has. */
export function takeResult(table: ObjectTable, root: Child, ids: readonly number[]): unknown {
  const result = table.resolve(root);
  for (const id of new Set(ids)) table.forget(id);
  return result;
}

export function bytesIn(table: ObjectTable): number {
  let bytes = 0;
  for (const value of table.objects()) bytes += bytesOf(value);
  return bytes;
}

function* copiesOf(table: ObjectTable, values: readonly object[]): Generator<Piece> {
  for (const value of values) {
    if (isTypedArray(value)) yield* table.addCopy(value);
    else yield table.add(value);
  }
}

function* inBatches(all: Iterable<Piece>): Generator<Batch> {
  let batch: Batch = { forget: [], pieces: [], handOver: [] };
  let cost = 0;
  for (const piece of all) {
    batch.pieces.push(piece);
    if (piece.kind === 'slice') batch.handOver.push(piece.values.buffer);
    cost += costOf(piece);
    if (cost < SLICE_BYTES) continue;
    yield batch;
    batch = { forget: [], pieces: [], handOver: [] };
    cost = 0;
  }
  yield batch;
}
