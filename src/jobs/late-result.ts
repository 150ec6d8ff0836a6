// The artist goes on working while a job runs. This is the rule for a result that arrives after such work.
import type { Document } from '../model/document.ts';
import { narrowTo, type Reads } from './reads.ts';

export interface Versions {
  /** The document when the job started. */
  readonly start: Document;
  /** What the job made of `narrowTo(reads, start)`, sharing all that it left alone. */
  readonly result: Document;
  /** The document now. */
  readonly now: Document;
}

/**
 * Puts the job's changes onto the present document. Undefined if a field that the job read, or one that it
 * changed, has been edited since. The rig counts field by field, and the maps count as one.
 */
export function mergeResult(reads: Reads, { start, result, now }: Versions): Document | undefined {
  const given = narrowTo(reads, start);
  if (changedFields(given, narrowTo(reads, now)).length > 0) return undefined;
  const written = changedFields(given, result);
  const editedSince = changedFields(start, now);
  if (written.some((field) => editedSince.includes(field))) return undefined;
  if (written.length === 0) return now;

  const { rig: _, ...changes } = changesBetween(given, result);
  const rigChanges = changesBetween(given.rig, result.rig);
  const rig = Object.keys(rigChanges).length > 0 ? { ...now.rig, ...rigChanges } : now.rig;
  return { ...now, ...changes, rig };
}

/** Such as "maps" and "rig.bones". */
function changedFields(before: Document, after: Document): string[] {
  const fields = Object.keys(changesBetween(before, after)).filter((field) => field !== 'rig');
  const rigFields = Object.keys(changesBetween(before.rig, after.rig)).map((field) => `rig.${field}`);
  return [...fields, ...rigFields];
}

/** The fields of `after` that are not the very same in `before`. */
function changesBetween<Fields extends object>(before: Fields, after: Fields): Partial<Fields> {
  const changed = Object.entries(after).filter(([field, value]) => value !== before[field as keyof Fields]);
  return Object.fromEntries(changed) as Partial<Fields>;
}
