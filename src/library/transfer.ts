import { transferWeights as transfer } from '../solvers/transfer/transfer.ts';
import { namesFrom } from './arguments.ts';
import { documentOf, type Character } from './character.ts';
import { scopeFrom, solvedFrom, type Solved, type SolveOptions } from './solve.ts';

export interface TransferOptions extends SolveOptions {
  /** Another character, whose bones have the same names. Without it, weights come from the rest of this one. */
  readonly from?: Character;
  /** Only these meshes are a source. */
  readonly sourceMeshes?: readonly string[];
  /** In metres: how far a vertex may be from its match. */
  readonly distance?: number;
  /** In degrees, from 0 to 90: how far the two surfaces may be turned from each other at a match. */
  readonly angle?: number;
}

export interface Transferred extends Solved {
  /** The vertices that had no match and were filled in, ascending. */
  readonly unmatched: Uint32Array;
}

/** Gives meshes or vertices the weights of the surface beneath them. docs/transfer.md describes the method. */
export function transferWeights(character: Character, options: TransferOptions): Transferred {
  const doc = documentOf(character);
  const scope = scopeFrom(doc, options);
  const result = transfer(doc, {
    scope,
    from: options.from === undefined ? undefined : documentOf(options.from),
    sourceMeshes: namesFrom(options.sourceMeshes, 'The source meshes'),
    distance: options.distance,
    angle: options.angle,
  });
  return { ...solvedFrom(result), unmatched: result.unmatched };
}
