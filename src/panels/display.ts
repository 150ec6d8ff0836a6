import { batch, signal } from '@preact/signals';
import type { View } from '../gpu/frame.ts';
import { STATES, type State } from '../model/rig.ts';
import { readSetting, writeSetting } from '../storage/settings.ts';
import { NAVIGATION, type Navigation } from '../viewport/navigation.ts';

export const MODES = ['pose', 'paint', 'inspect'] as const;
export type Mode = (typeof MODES)[number];

export const STATE_NAMES: Record<State, { letter: string; source: string; rule: string }> = {
  a: { letter: 'A', source: 'Distance × map', rule: 'normalized' },
  b: { letter: 'B', source: 'Map only', rule: 'normalized' },
  c: { letter: 'C', source: 'Map only', rule: 'cumulative' },
};

export const STATE_CHOICES = STATES.map((state): [State, string] => {
  const { letter, source, rule } = STATE_NAMES[state];
  return [state, `${letter}: ${source.toLowerCase()}, ${rule}`];
});

/** How the document is being looked at. */
export class Display {
  readonly mode = signal<Mode>('inspect');
  readonly states = signal<readonly State[]>(STATES);
  readonly view = signal<View>('shaded');
  readonly reference = signal<State>('b');
  readonly wireframe = signal(false);
  readonly skeleton = signal(false);
  readonly leftPanel = signal(true);
  readonly rightPanel = signal(true);
  readonly navigation = signal<Navigation>('simple');

  constructor() {
    const stored = readSetting('localStorage', 'navigation') ?? '';
    if (Object.hasOwn(NAVIGATION, stored)) this.navigation.value = stored as Navigation;
    this.navigation.subscribe((preset) => writeSetting('localStorage', 'navigation', preset));
  }

  /** Each mode starts with the view that its work needs. */
  enter(mode: Mode): void {
    if (mode === this.mode.value) return;
    batch(() => {
      if (mode === 'paint' && this.view.value === 'shaded') this.view.value = 'weight';
      if (mode === 'pose' && this.mode.value === 'paint') this.view.value = 'shaded';
      if (mode === 'pose' || this.mode.value === 'pose') this.skeleton.value = mode === 'pose';
      this.mode.value = mode;
    });
  }

  /** From all three panes, it picks one. Otherwise it adds or removes one, and the last cannot go. */
  togglePane(state: State): void {
    const shown = this.states.value;
    const next = STATES.filter((other) => shown.includes(other) !== (other === state));
    this.states.value = shown.length === STATES.length || next.length === 0 ? [state] : next;
  }
}
