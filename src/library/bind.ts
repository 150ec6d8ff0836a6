import { bindWeights as bind } from '../solvers/bind/bind-weights.ts';
import { namesFrom } from './arguments.ts';
import { documentOf, type Character } from './character.ts';
import { scopeFrom, solvedFrom, type Solved, type SolveOptions } from './solve.ts';

export interface BindOptions extends SolveOptions {
  /** The names of the bones that may get weight. Without them, all that are not control bones. */
  readonly bones?: readonly string[];
}

/** Gives meshes or vertices automatic weights from the skeleton. docs/bind.md describes the method. */
export function bindWeights(character: Character, options: BindOptions = {}): Solved {
  const doc = documentOf(character);
  return solvedFrom(
    bind(doc, { scope: scopeFrom(doc, options), bones: namesFrom(options.bones, 'The bones') }),
  );
}
