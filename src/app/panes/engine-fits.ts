// Works out, in a worker, the fits that the panes' engines ask for.
import { signal, type ReadonlySignal } from '@preact/signals';
import { watch } from '../../editor/watch.ts';
import { messageOf } from '../../model/input-error.ts';
import type { FittedWeights } from '../../weights/engine-weights.ts';
import { engineSettingsOf, type Pane } from '../../weights/pane.ts';
import type { JobRunner } from '../../workers/runner.ts';
import { samePoses, sameWeights } from '../same-inputs.ts';

/** A fit waits for edits to rest for this many milliseconds. */
const REST = 250;

interface Answer {
  readonly pane: Pane;
  readonly fitted?: FittedWeights;
  /** Why there is no fit. */
  readonly fault?: string;
}

/** Rounding comes after the fit, so the precision does not matter. */
const fitsSameWeights = (a: Pane, b: Pane): boolean =>
  a.state === b.state &&
  a.engine?.maxInfluences === b.engine?.maxInfluences &&
  a.doc.rig.lockedMaps === b.doc.rig.lockedMaps &&
  a.doc.rig.controls === b.doc.rig.controls &&
  sameWeights(a.doc, b.doc);

const isSameFit = (a: Pane, b: Pane): boolean =>
  fitsSameWeights(a, b) && samePoses(a.doc, b.doc) && a.doc.rig.duration === b.doc.rig.duration;

export class EngineFits {
  readonly #panes: ReadonlySignal<readonly Pane[]>;
  readonly #runner: Pick<JobRunner, 'run'>;
  /** The latest first. */
  readonly #answers = signal<readonly Answer[]>([]);
  #running: { readonly pane: Pane; readonly controller: AbortController } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `panes` are all that may be drawn, the most pressing first. */
  constructor(panes: ReadonlySignal<readonly Pane[]>, runner: Pick<JobRunner, 'run'>) {
    this.#panes = panes;
    this.#runner = runner;
    watch(
      () => panes.value,
      () => this.#follow(),
    );
  }

  /**
   * The pane with its fit. After posing, the last fit stays until the next is in. After a change of weights it
   * would hide that change, so the pane keeps the strongest influences meanwhile.
   */
  complete(pane: Pane): Pane {
    if (!pane.engine?.fit) return pane;
    return { ...pane, engine: { ...pane.engine, fitted: this.#bestAnswer(pane)?.fitted } };
  }

  isPending(pane: Pane): boolean {
    return Boolean(pane.engine?.fit) && !this.#exactAnswer(pane);
  }

  /** Words for a pane that asks for a fit and does not show the one that Export would write. */
  statusOf(pane: Pane): string | undefined {
    if (!pane.engine?.fit) return undefined;
    const answer = this.#exactAnswer(pane);
    if (!answer) return 'Fitting…';
    return answer.fault && `The fit stopped, so the strongest are kept: ${answer.fault}`;
  }

  #exactAnswer(pane: Pane): Answer | undefined {
    return this.#answers.value.find((answer) => isSameFit(answer.pane, pane));
  }

  #bestAnswer(pane: Pane): Answer | undefined {
    return (
      this.#exactAnswer(pane) ?? this.#answers.value.find((answer) => fitsSameWeights(answer.pane, pane))
    );
  }

  #wanted(): Pane[] {
    return this.#panes.peek().filter(({ engine }) => engine?.fit);
  }

  #follow(): void {
    const wanted = this.#wanted();
    const running = this.#running;
    if (running && !wanted.some((pane) => isSameFit(pane, running.pane))) running.controller.abort();
    this.#forgetUnused();
    clearTimeout(this.#timer);
    if (wanted.length > 0) this.#timer = setTimeout(() => void this.#runNext(), REST);
  }

  /** An answer holds on to its document. */
  #forgetUnused(): void {
    const used = new Set(this.#wanted().map((pane) => this.#bestAnswer(pane)));
    const answers = this.#answers.value;
    if (!answers.every((answer) => used.has(answer)))
      this.#answers.value = answers.filter((answer) => used.has(answer));
  }

  async #runNext(): Promise<void> {
    const pane = this.#wanted().find((one) => !this.#exactAnswer(one));
    if (!pane || this.#running) return;
    const controller = new AbortController();
    this.#running = { pane, controller };
    const answer = await this.#runner
      .run('fitEngine', pane.doc, engineSettingsOf(pane), { signal: controller.signal })
      .then(
        (fitted): Answer => ({ pane, fitted }),
        (error: unknown): Answer => ({ pane, fault: messageOf(error) }),
      );
    this.#running = undefined;
    if (!controller.signal.aborted) this.#answers.value = [answer, ...this.#answers.value];
    this.#follow();
  }
}
