import type { Constraint } from '../model/rig.ts';
import { bodyKind } from './body/kind.ts';
import { chainKind } from './chain/kind.ts';
import type { ConstraintKind } from './kind.ts';
import { orientationKind } from './orientation.ts';
import { pathKind } from './path/kind.ts';

export const KINDS: Readonly<Record<string, ConstraintKind>> = {
  body: bodyKind,
  chain: chainKind,
  orientation: orientationKind,
  path: pathKind,
};

export const kindOf = ({ kind }: Constraint): ConstraintKind => KINDS[kind];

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
