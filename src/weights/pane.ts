import type { Document } from '../model/document.ts';
import type { State } from '../model/rig.ts';
import type { Blending } from './blending.ts';
import type { EngineRules, EngineSettings } from './engine-weights.ts';

/** One way of getting from a document's maps to a deformed mesh. It is plain data. */
export interface Skinning {
  readonly state: State;
  readonly blending: Blending;
  /** Null shows the state's weights as they are. */
  readonly engine: EngineRules | null;
}

/** What one pane shows. Panes that are side by side may have different documents. */
export interface Pane extends Skinning {
  readonly doc: Document;
  /** The name of its version, for its title. */
  readonly caption?: string;
}

export const plainSkinning = (state: State): Skinning => ({ state, blending: 'linear', engine: null });

export const engineSkinning = ({ state, ...engine }: EngineSettings): Skinning => ({
  ...plainSkinning(state),
  engine,
});

export const plainPane = (doc: Document, state: State): Pane => ({ ...plainSkinning(state), doc });

/** The same pane without an engine's rules, which is what those are measured against. */
export const withoutEngine = (pane: Pane): Pane => ({ ...pane, engine: null });

export const engineSettingsOf = ({ state, engine }: Skinning): EngineSettings => ({ ...engine, state });
