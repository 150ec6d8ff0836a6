import { STATE_NAMES } from '../model/words.ts';
import type { EngineRules } from '../weights/engine-weights.ts';
import { ENGINES } from '../weights/engines.ts';
import type { Pane, Skinning } from '../weights/pane.ts';

type Title = (typeof STATE_NAMES)['a'];

/** The name of a version comes first, where a pane has one. */
export function paneTitle(pane: Skinning & Pick<Pane, 'caption'>): Title {
  const plain = skinningTitle(pane);
  const title = pane.blending === 'dq' ? withDualQuaternions(plain) : plain;
  if (pane.caption === undefined) return title;
  return { ...title, source: pane.caption, rule: ruleAfter(title) };
}

/** Short enough for a sentence, such as "B" or "As opened, B". */
export function paneName(skinning: Skinning, caption?: string): string {
  const weights = skinning.engine ? engineLabel(skinning.engine) : STATE_NAMES[skinning.state].letter;
  const name = skinning.blending === 'dq' ? `${weights} (DQ)` : weights;
  return caption === undefined ? name : `${caption}, ${name}`;
}

/** The method comes first, since a narrow pane cuts its title short. */
const withDualQuaternions = (title: Title): Title => ({
  letter: title.letter,
  source: 'Dual quaternions',
  rule: ruleAfter(title),
});

/** A whole title, to follow other words. An engine's name keeps its capitals. */
function ruleAfter({ source, rule }: Title): string {
  const isName = Object.values(ENGINES).some(({ label }) => label === source);
  return `${isName ? source : source.toLowerCase()}, ${rule}`;
}

const engineLabel = ({ name }: EngineRules): string => (name ? ENGINES[name].label : 'Engine');

/** With an engine, the rule is such as "B, 4 influences, 8 bits". */
function skinningTitle({ state, engine }: Skinning): Title {
  if (!engine) return STATE_NAMES[state];
  const source = engineLabel(engine);
  if (engine.readsFile) return { letter: 'E', source, rule: 'the file as it came' };
  const { maxInfluences, weightBits, raw, fit } = engine;
  const parts = [
    STATE_NAMES[state].letter,
    fit && 'fitted',
    maxInfluences && `${maxInfluences} influences`,
    weightBits && `${weightBits} bits`,
    raw && 'raw',
  ];
  return { letter: 'E', source, rule: parts.filter(Boolean).join(', ') };
}
