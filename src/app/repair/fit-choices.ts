import { signal } from '@preact/signals';
import type { Document } from '../../model/document.ts';
import type { State } from '../../model/rig.ts';
import type { FitFigures } from '../../solvers/fit/errors.ts';
import type { Blending } from '../../weights/blending.ts';

export const FIT_GOALS = ['influences', 'bones', 'gltf'] as const;
export type FitGoal = (typeof FIT_GOALS)[number];

/** What the artist has chosen in the Fit section, and what the last result was. */
export class FitChoices {
  readonly goal = signal<FitGoal>('influences');
  /** The state to stay close to, once the artist has chosen one. */
  readonly state = signal<State | undefined>(undefined);
  readonly blending = signal<Blending>('linear');
  /** The bones to remove, by name. */
  readonly bones = signal<readonly string[]>([]);
  /** Of the preview, or of what was last applied. `maps` tells whether the document on show is still that one. */
  readonly report = signal<(FitFigures & Pick<Document, 'maps'>) | undefined>(undefined);

  /** Only state C keeps negative weights and totals above 1, so that is what a fit for glTF looks at. */
  stateFor({ rig }: Document): State {
    return this.goal.value === 'gltf' ? 'c' : (this.state.value ?? rig.state);
  }

  /** For a new character. */
  reset(): void {
    this.state.value = undefined;
    this.bones.value = [];
    this.report.value = undefined;
  }
}
