// Which constraint needs the result of which.
import { findCycle } from '../math/cycle.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { Constraint } from '../model/rig.ts';
import { findNode, isWithin, skeletonOf } from '../model/skeleton/skeleton.ts';
import { correctiveJointsOf, kindOf, namesIn } from './kinds.ts';

export interface Dependency {
  /** A place in the list of constraints. */
  readonly on: number;
  /** The node that links the two: the dependent constraint follows it or hangs from it, and the other moves it. */
  readonly through: string;
}

/** The nodes that a constraint moves, and those that it follows or hangs from. */
function linksOf(doc: Document, constraint: Constraint): { moves: readonly number[]; needs: number[] } {
  const skeleton = skeletonOf(doc);
  const { moves, follows } = kindOf(constraint).links(constraint, doc);
  const parents = moves
    .map((node) => skeleton.parents[node])
    .filter((parent) => parent >= 0 && !moves.some((top) => isWithin(skeleton, top, parent)));
  return { moves, needs: [...follows, ...parents] };
}

/** The constraints that move a node which the one at `at` follows or hangs from. */
export function dependenciesOf(doc: Document, at: number): Dependency[] {
  const skeleton = skeletonOf(doc);
  const links = doc.rig.constraints.map((constraint) => linksOf(doc, constraint));
  return links[at].needs.flatMap((node) =>
    links.flatMap(({ moves }, on) =>
      moves.some((top) => isWithin(skeleton, top, node)) ? [{ on, through: skeleton.names[node] }] : [],
    ),
  );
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
  const names = new Set<string>();
  for (const constraint of constraints) {
    if (names.has(constraint.name))
      throw new InputError(`There is already a constraint named "${constraint.name}".`);
    names.add(constraint.name);
    const missing = [...namesIn(constraint)].find((name) => findNode(skeletonOf(doc), name) === undefined);
    if (missing !== undefined)
      throw new InputError(
        `"${constraint.name}" names the bone "${missing}", which this model does not have.`,
      );
  }
  checkCycles(doc);
  checkDrivenOnce(doc);
  return doc;
}

function checkDrivenOnce(doc: Document): void {
  const driven = new Set<string>();
  for (const { joint } of correctiveJointsOf(doc)) {
    if (driven.has(joint)) throw new InputError(`The corrective joint "${joint}" is driven twice.`);
    driven.add(joint);
  }
}

/**
 * It searches one graph of the constraints and then the nodes, which is no larger than the rig. A constraint leads to
 * the nodes that it needs, and a node to the constraints that move it and to its parent.
 */
function checkCycles(doc: Document): void {
  const { constraints } = doc.rig;
  const { names, parents } = skeletonOf(doc);
  const firstNode = constraints.length;
  const links = constraints.map((constraint) => linksOf(doc, constraint));
  const ofConstraints = links.map(({ needs }) => needs.map((node) => firstNode + node));
  const ofNodes = Array.from(parents, (parent) => (parent < 0 ? [] : [firstNode + parent]));
  links.forEach(({ moves }, at) => moves.forEach((node) => ofNodes[node].push(at)));

  const cycle = findCycle([...ofConstraints, ...ofNodes]);
  if (!cycle) return;
  const steps = cycle
    .flatMap((at, i) => (at < firstNode ? [{ at, through: cycle[(i + 1) % cycle.length] - firstNode }] : []))
    .map(({ at, through }, i, all) => {
      const mover = constraints[all[(i + 1) % all.length].at];
      return `"${constraints[at].name}" follows "${names[through]}", which "${mover.name}" moves`;
    });
  throw new InputError(`That makes a dependency cycle: ${steps.join('; and ')}.`);
}
