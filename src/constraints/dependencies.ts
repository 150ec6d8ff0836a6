// Which constraint needs the result of which.
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { Constraint } from '../model/rig.ts';
import { findNode, isWithin, skeletonOf } from '../model/skeleton/skeleton.ts';
import { kindOf, namesIn } from './kinds.ts';

export interface Dependency {
  /** A place in the list of constraints. */
  readonly on: number;
  /** The node that links the two: the dependent constraint follows it or hangs from it, and the other moves it. */
  readonly through: string;
}

/** For each constraint, the constraints that move a node which it follows or hangs from. */
export function dependenciesOf(doc: Document): Dependency[][] {
  const skeleton = skeletonOf(doc);
  const links = doc.rig.constraints.map((constraint) => kindOf(constraint).links(constraint, doc));
  const isMoved = (node: number, moves: readonly number[]): boolean =>
    moves.some((top) => isWithin(skeleton, top, node));
  return links.map(({ moves, follows }) => {
    const parents = moves.map((node) => skeleton.parents[node]).filter((parent) => !isMoved(parent, moves));
    return [...follows, ...parents].flatMap((node) =>
      links.flatMap((other, on) =>
        isMoved(node, other.moves) ? [{ on, through: skeleton.names[node] }] : [],
      ),
    );
  });
}

/**
 * The constraints that the one at `at` overrides: earlier, enabled, of its kind, and moving only bones that it
 * moves.
 */
export function overriddenBy(doc: Document, at: number): string[] {
  const { constraints } = doc.rig;
  const movesOf = (one: Constraint): readonly number[] => kindOf(one).links(one, doc).moves;
  const own = movesOf(constraints[at]);
  return constraints
    .slice(0, at)
    .filter(({ kind, enabled }) => enabled && kind === constraints[at].kind)
    .filter((other) => movesOf(other).every((node) => own.includes(node)))
    .map(({ name }) => name);
}

/** Throws an `InputError` unless each constraint has its own name, fits the skeleton, and is in no cycle. */
export function checkConstraints(doc: Document): Document {
  const { constraints } = doc.rig;
  constraints.forEach((constraint, i) => {
    if (constraints.findIndex(({ name }) => name === constraint.name) < i)
      throw new InputError(`There is already a constraint named "${constraint.name}".`);
    const missing = [...namesIn(constraint)].find((name) => findNode(skeletonOf(doc), name) === undefined);
    if (missing !== undefined)
      throw new InputError(
        `"${constraint.name}" names the bone "${missing}", which this model does not have.`,
      );
  });

  const dependencies = dependenciesOf(doc);
  const cleared = new Set<number>();
  const visit = (at: number, trail: readonly (Dependency & { from: number })[]): void => {
    const start = trail.findIndex(({ from }) => from === at);
    if (start >= 0) {
      const steps = trail
        .slice(start)
        .map(
          ({ from, through, on }) =>
            `"${constraints[from].name}" follows "${through}", which "${constraints[on].name}" moves`,
        );
      throw new InputError(`That makes a dependency cycle: ${steps.join('; and ')}.`);
    }
    if (cleared.has(at)) return;
    for (const dependency of dependencies[at]) visit(dependency.on, [...trail, { ...dependency, from: at }]);
    cleared.add(at);
  };
  constraints.forEach((_, i) => visit(i, []));
  return doc;
}
