// The blending methods and engines that a pane's menu offers. Each is one entry here. Autosaves store the keys.
import type { Blending } from '../../weights/blending.ts';
import type { EngineRules } from '../../weights/engine-weights.ts';

export interface Option {
  readonly label: string;
  readonly hint?: string;
}

interface EngineOption extends Option {
  /** `exported` are the rules that Export is set to. Null shows the weights as they are. */
  rules(exported: EngineRules): EngineRules | null;
}

export const BLENDING_OPTIONS: Record<Blending, Option> = {
  linear: { label: 'Linear', hint: 'As glTF and game engines blend' },
  dq: { label: 'Dual quaternions', hint: "Keeps the volume at joints, as Blender's Preserve Volume does" },
};

export const ENGINE_OPTIONS = {
  none: { label: 'None', hint: 'Every weight, at full precision', rules: () => null },
  export: {
    label: 'What Export gives',
    hint: 'With the settings under Checks',
    rules: (exported) => exported,
  },
} satisfies Record<string, EngineOption>;

export type EngineId = keyof typeof ENGINE_OPTIONS;

export const idsOf = <Id extends string>(options: Record<Id, Option>): Id[] => Object.keys(options) as Id[];
