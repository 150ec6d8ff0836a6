import { InputError } from '../../model/input-error.ts';
import { damaged, requireFinite } from '../gltf/lookup.ts';

/** No length, angle or factor in a real file comes near this, and the square of it still fits a 32-bit float. */
const LARGEST = 1e15;

export const cutShort = (): InputError => new InputError('it is cut short. Copy or export it again.');

/** FBX has doubles, and a finite double can still overflow the floats of glTF and the GPU. */
export function requireUsable<T extends ArrayLike<number>>(values: T, what: string): T {
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(values[i]) <= LARGEST) continue;
    requireFinite([values[i]], what);
    throw damaged(`${what} has a value beyond the limit of ${LARGEST.toExponential()}`);
  }
  return values;
}
