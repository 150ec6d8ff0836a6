// Says why a stroke does not show. Each reason is given once for a character, and only one is on show at a time.
import type { ReadonlySignal } from '@preact/signals';
import { whyUnseen, type Cause, type FinishedStroke } from '../checks/unseen-stroke.ts';
import { derived } from '../model/derived.ts';
import { STATE_NAMES } from '../model/words.ts';
import type { Skinning } from '../weights/pane.ts';
import { explain, type RemedyContext } from './stroke-remedies.ts';

/** These come from one bone's settings, so they are news for each bone. */
const PER_BONE = new Set<Cause['kind']>(['inactive', 'no strength', 'out of range']);

const topicOf = (cause: Cause): string =>
  PER_BONE.has(cause.kind) && 'bone' in cause ? `${cause.kind}: ${cause.bone.name}` : cause.kind;

const nameOfPane = ({ state, engine }: Skinning): string =>
  engine ? 'the engine pane' : STATE_NAMES[state].letter;

/** `skinnings` are those of the panes on show. */
export function explainUnseenStrokes(
  context: RemedyContext,
  skinnings: ReadonlySignal<readonly Skinning[]>,
): void {
  const { brush, display, messages } = context;
  const toldOf = derived((_character: object) => new Set<string>());
  let lastText: string | undefined;
  const withdraw = (): void => {
    const message = messages.shown.peek().find(({ text }) => text === lastText);
    if (message) messages.dismiss(message);
  };
  display.mode.subscribe(withdraw);

  brush.onStroke = (stroke: FinishedStroke) => {
    const told = toldOf(stroke.after.model.identity);
    const unseen = whyUnseen(stroke, skinnings.value).find(({ cause }) => !told.has(topicOf(cause)));
    if (!unseen) return;
    told.add(topicOf(unseen.cause));
    const { reason, remedy } = explain(context, stroke, unseen.cause);
    const panes = new Intl.ListFormat('en', { type: 'disjunction' }).format(unseen.panes.map(nameOfPane));
    const outcome =
      stroke.after.maps === stroke.before.maps ? 'changed nothing' : `does not show in ${panes}`;
    withdraw();
    lastText = `That stroke ${outcome}, because ${reason}.`;
    if (remedy) messages.offer(lastText, remedy);
    else messages.tell(lastText);
  };
}
