// The blending methods and engines that a pane's menu offers. Each is one entry here. Autosaves store the keys.
import type { Blending } from '../../weights/blending.ts';
import { exportRulesFor, fileRulesFor, type EngineRules } from '../../weights/engine-weights.ts';
import { ENGINE_NAMES, ENGINES, type EngineName } from '../../weights/engines.ts';

export interface Option {
  readonly label: string;
  readonly hint?: string;
}

interface EngineOption extends Option {
  /** `exported` are the rules that Export is set to. Null shows the weights as they are. */
  rules(exported: EngineRules, isFile: boolean): EngineRules | null;
}

export const BLENDING_OPTIONS: Record<Blending, Option> = {
  linear: { label: 'Linear', hint: 'As glTF and game engines blend' },
  dq: { label: 'Dual quaternions', hint: "Keeps the volume at joints, as Blender's Preserve Volume does" },
};

/** An engine reads a file as it came. Any other version has to be exported for it first. */
function namedEngine(name: EngineName): EngineOption {
  const { label, keeps, maxInfluences } = ENGINES[name];
  return {
    label,
    hint: `Reads the ${keeps} ${maxInfluences} influences of a vertex`,
    rules: ({ fit }, isFile) => (isFile ? fileRulesFor(name) : { ...exportRulesFor(name), fit }),
  };
}

export type EngineId = 'none' | 'export' | EngineName;

export const ENGINE_OPTIONS: Record<EngineId, EngineOption> = {
  none: { label: 'None', hint: 'Every weight, at full precision', rules: () => null },
  export: {
    label: 'Custom',
    hint: 'What Export gives, with the settings under Checks',
    rules: (exported) => exported,
  },
  ...(Object.fromEntries(ENGINE_NAMES.map((name) => [name, namedEngine(name)])) as Record<
    EngineName,
    EngineOption
  >),
};

export const idsOf = <Id extends string>(options: Record<Id, Option>): Id[] => Object.keys(options) as Id[];
