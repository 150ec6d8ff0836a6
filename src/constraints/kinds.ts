import type { Document } from '../model/document.ts';
import type { Constraint } from '../model/rig.ts';
import { bodyKind } from './body/kind.ts';
import { chainKind } from './chain/kind.ts';
import { halfAngleKind } from './corrective/half-angle.ts';
import { twistKind } from './corrective/twist.ts';
import type { ConstraintKind, CorrectiveJoint } from './kind.ts';
import { orientationKind } from './orientation.ts';
import { pathKind } from './path/kind.ts';

export const KINDS: Readonly<Record<string, ConstraintKind>> = {
  body: bodyKind,
  chain: chainKind,
  orientation: orientationKind,
  path: pathKind,
  twist: twistKind,
  halfAngle: halfAngleKind,
};

export const kindOf = ({ kind }: Constraint): ConstraintKind => KINDS[kind];

export const isCorrective = (constraint: Constraint): boolean => kindOf(constraint).corrects !== undefined;

/** Those that one constraint drives, or by default those of the whole rig. */
export const correctiveJointsOf = (doc: Document, constraints = doc.rig.constraints): CorrectiveJoint[] =>
  constraints.flatMap((constraint) => kindOf(constraint).corrects?.(constraint, doc) ?? []);

/** As they are listed, but with the corrective ones last. */
export const inSolvingOrder = (constraints: readonly Constraint[]): Constraint[] =>
  constraints.toSorted((a, b) => Number(isCorrective(a)) - Number(isCorrective(b)));

export const isKeyable = (constraint: Constraint, path: string): boolean =>
  path === 'enabled' || path === 'blend' || kindOf(constraint).keyable.test(path);

/** The bones and controls that a constraint names. */
export function namesIn(constraint: Constraint): Set<string> {
  const names = new Set<string>();
  kindOf(constraint).mapNames(constraint, (name) => {
    names.add(name);
    return name;
  });
  return names;
}
