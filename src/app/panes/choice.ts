// What one pane is set to show, as plain data that autosaves and this browser's settings can hold.
import * as z from 'zod/mini';
import { same } from '../../edits/settings.ts';
import { MAX_PANES } from '../../gpu/frame.ts';
import { STATES, type State } from '../../model/rig.ts';
import type { Blending } from '../../weights/blending.ts';
import { BLENDING_OPTIONS, ENGINE_OPTIONS, idsOf, type EngineId } from './options.ts';
import { AS_OPENED, NOW } from './versions.ts';

export interface PaneChoice {
  /** The `id` of one of `versionOptions`. A pane whose version has gone shows the file as opened. */
  readonly version: string;
  /** `exported` follows the state that Save and Export write. */
  readonly state: State | 'exported';
  readonly blending: Blending;
  readonly engine: EngineId;
}

export const statePane = (state: PaneChoice['state']): PaneChoice => ({
  version: NOW,
  state,
  blending: 'linear',
  engine: 'none',
});

export const THREE_STATES = STATES.map(statePane);
/** What Export will give. */
export const ENGINE_PANE: PaneChoice = { ...statePane('exported'), engine: 'export' };

export const samePane = (a: PaneChoice, b: PaneChoice): boolean =>
  (Object.keys(a) as (keyof PaneChoice)[]).every((field) => same(a[field], b[field]));

export const distinctPanes = (panes: readonly PaneChoice[]): PaneChoice[] =>
  panes.filter((pane, i) => panes.findIndex((other) => samePane(other, pane)) === i);

/** For another character, which has none of the snapshots or files of this one. */
export const withCommonVersion = (pane: PaneChoice): PaneChoice =>
  pane.version === NOW ? pane : { ...pane, version: AS_OPENED };

/** The first release stored a pane as the name of its state, or as "engine". */
const oldPaneSchema = z.pipe(
  z.enum([...STATES, 'engine']),
  z.transform((name) => (name === 'engine' ? ENGINE_PANE : statePane(name))),
);

export const paneSchema: z.ZodMiniType<PaneChoice> = z.union([
  z.object({
    version: z.string(),
    state: z.enum([...STATES, 'exported']),
    blending: z.enum(idsOf(BLENDING_OPTIONS)),
    engine: z.enum(idsOf(ENGINE_OPTIONS)),
  }),
  oldPaneSchema,
]);

export const panesSchema = z.array(paneSchema).check(z.minLength(1), z.maxLength(MAX_PANES));
