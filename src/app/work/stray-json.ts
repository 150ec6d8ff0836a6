import { rigToJson } from '../../formats/rig-json.ts';
import { DEFAULT_RIG } from '../../model/rig.ts';

/** Whether a lone file is sound JSON with nothing of a rig in it. Of any other, the rig reader names the fault. */
export function isStrayJson(name: string, bytes: Uint8Array): boolean {
  if (/\.rig\.json$/i.test(name)) return false;
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return false;
  }
  if (typeof json !== 'object' || json === null || Array.isArray(json)) return true;
  const { $schema: _, version, ...fields } = json as Record<string, unknown>;
  const names = Object.keys(fields);
  // The file of a rig with nothing set holds a version and no more.
  if (names.length === 0) return typeof version !== 'number';
  return !names.some((field) => Object.hasOwn(rigToJson(DEFAULT_RIG), field));
}
