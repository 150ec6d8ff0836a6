// The operations on whole maps, as the page offers them.
import type { Signal } from '@preact/signals';
import { versionOf } from '../edits/snapshots.ts';
import type { Operation } from '../jobs/operation.ts';
import { requireMap } from '../tools/stroke-targets.ts';
import { runOperation } from './run-operation.ts';
import type { Workspace } from './workspace.ts';

type Name = Operation['name'];

interface OfferedOperation {
  readonly label: string;
  /** Other words that find it in the command search. */
  readonly also: string;
  /** Whether it works on one map, on all of them, or on either. */
  readonly maps: 'one' | 'all' | 'either';
  /** Whether auto-normalize has no say in it. */
  readonly setsTotals?: boolean;
  /** With the present settings. */
  readonly describe: (workspace: Workspace) => Operation;
}

export const OPERATIONS: Record<Name, OfferedOperation> = {
  flood: {
    label: 'Flood',
    also: 'fill set assign',
    maps: 'one',
    describe: ({ editor, brush }) => ({
      name: 'flood',
      map: requireMap(editor.selection),
      value: brush.operations.floodValue.value,
    }),
  },
  smooth: { label: 'Smooth', also: 'blur average', maps: 'either', describe: () => ({ name: 'smooth' }) },
  relax: {
    label: 'Relax',
    also: 'smooth all bones influences',
    maps: 'all',
    setsTotals: true,
    describe: ({ brush: { operations } }) => ({
      name: 'relax',
      strength: operations.relaxStrength.value,
      repeats: operations.relaxRepeats.value,
      influences: operations.influences.value,
    }),
  },
  mirror: {
    label: 'Mirror',
    also: 'symmetrize',
    maps: 'either',
    describe: ({ editor, brush }) => ({ name: 'mirror', from: brush.mirrorFrom(editor.committed.value) }),
  },
  prune: {
    label: 'Prune',
    also: 'clean small',
    maps: 'either',
    describe: ({ brush }) => ({ name: 'prune', threshold: brush.operations.pruneBelow.value }),
  },
  limit: {
    label: 'Limit',
    also: 'total maximum influences',
    maps: 'all',
    describe: ({ brush }) => ({ name: 'limit', count: brush.operations.influences.value }),
  },
  normalize: {
    label: 'Normalize',
    also: 'all total',
    maps: 'all',
    setsTotals: true,
    describe: () => ({ name: 'normalize' }),
  },
  bake: {
    label: 'Bake',
    also: 'state apply',
    maps: 'all',
    setsTotals: true,
    describe: ({ brush }) => ({ name: 'bake', state: brush.operations.bakeState.value }),
  },
  restore: {
    label: 'Restore',
    also: 'revert snapshot version as opened original',
    maps: 'either',
    describe: ({ brush }) => ({ name: 'restore', from: versionOf(brush.restore.requireSource().version) }),
  },
};

export const OPERATION_NAMES = Object.keys(OPERATIONS) as Name[];

/** Restore shares this setting with its brush, and the others with each other. */
export const oneMapSetting = ({ brush }: Workspace, name: Name): Signal<boolean> =>
  name === 'restore' ? brush.restore.oneMap : brush.operations.oneMap;

export function worksOnOneMap(workspace: Workspace, name: Name): boolean {
  const { maps } = OPERATIONS[name];
  return maps === 'one' || (maps === 'either' && oneMapSetting(workspace, name).value);
}

/** Runs it on the selection, as it is now set. Throws if it needs a map and none is chosen. */
export function startOperation(workspace: Workspace, name: Name): void {
  const { editor, brush } = workspace;
  const { label, describe } = OPERATIONS[name];
  const scope = {
    map: worksOnOneMap(workspace, name) ? requireMap(editor.selection) : undefined,
    selection: editor.selection.strengths.value,
    autoNormalize: brush.autoNormalize.value,
  };
  const job = name === 'limit' && brush.operations.limitFits.value ? 'fitLimit' : 'operation';
  void runOperation(workspace, label, { operation: describe(workspace), scope }, job);
}
