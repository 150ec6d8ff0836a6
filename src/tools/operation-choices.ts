import { signal } from '@preact/signals-core';
import type { Operation } from '../jobs/operation.ts';
import type { State } from '../model/rig.ts';

/** How the artist has set the operations on whole maps. The panel and the command search both run them from here. */
export class OperationChoices {
  readonly name = signal<Operation['name']>('flood');
  /** For the operations that work on either one map or all. */
  readonly oneMap = signal(true);
  readonly floodValue = signal(1);
  readonly pruneBelow = signal(0.01);
  readonly relaxStrength = signal(0.5);
  readonly relaxRepeats = signal(4);
  /** The most bones on a vertex, for Limit and for Relax as an operation or a brush. */
  readonly influences = signal(4);
  /** Whether Limit fits, in place of keeping the strongest. */
  readonly limitFits = signal(false);
  readonly bakeState = signal<State>('a');
}
