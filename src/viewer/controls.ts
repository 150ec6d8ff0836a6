import { Pause, Play, RotateCcw, type IconNode } from 'lucide';
import { canMove, spanOf, type Moment, type PoseSource } from '../evaluate/evaluate.ts';
import type { Document } from '../model/document.ts';
import { paneTitle } from '../viewport/pane-title.ts';
import type { Skinning } from '../weights/pane.ts';

export interface Controlled {
  readonly doc: Document;
  readonly moment: Moment;
  readonly playing: boolean;
  readonly panes: readonly Skinning[];
  play(playing: boolean): void;
  choose(source: PoseSource): void;
  seek(time: number): void;
  showPanes(panes: readonly Skinning[]): void;
  reset(): void;
}

/** Text goes in as text, whatever it holds. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function icon(shapes: IconNode): SVGElement {
  const svg = (tag: string, attributes: object): SVGElement => {
    const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
  };
  const root = svg('svg', { viewBox: '0 0 24 24', 'aria-hidden': true });
  root.append(...shapes.map(([tag, attributes]) => svg(tag, attributes)));
  return root;
}

/** The bar under a viewer's panes. */
export class Controls {
  readonly element = create('div', { className: 'controls' });

  readonly #viewer: Controlled;
  readonly #play = create('button', { onclick: () => this.#viewer.play(!this.#viewer.playing) });
  readonly #clips = create('select', { ariaLabel: 'Clip' });
  readonly #time = create('input', { type: 'range', step: 'any', ariaLabel: 'Time' });
  #paneButtons = new Map<Skinning, HTMLButtonElement>();

  constructor(viewer: Controlled) {
    this.#viewer = viewer;
    this.#clips.onchange = () =>
      viewer.choose(this.#clips.value === 'default' ? 'default' : Number(this.#clips.value));
    this.#time.oninput = () => {
      const time = this.#time.valueAsNumber;
      viewer.play(false);
      viewer.seek(time);
    };
  }

  /** With more than one of `panes`, each gets a button that shows it alone, or all of them again. */
  fill(panes: readonly Skinning[]): void {
    const viewer = this.#viewer;
    const hasOwnMove = canMove(viewer.doc, 'default');
    this.#clips.replaceChildren(
      ...viewer.doc.clips.map(({ name }, i) => create('option', { value: String(i) }, name)),
      create('option', { value: 'default' }, hasOwnMove ? 'Keyed pose' : 'Default pose'),
    );
    const paneButton = (pane: Skinning): HTMLButtonElement => {
      const { letter, source, rule } = paneTitle(pane);
      const onclick = (): void =>
        viewer.showPanes(viewer.panes.length === 1 && viewer.panes[0] === pane ? panes : [pane]);
      return create('button', { title: `${source}, ${rule}`, onclick }, letter);
    };
    this.#paneButtons = new Map(panes.length > 1 ? panes.map((pane) => [pane, paneButton(pane)]) : []);
    const reset = create(
      'button',
      { ariaLabel: 'Reset', title: 'Reset the pose and the camera', onclick: () => viewer.reset() },
      icon(RotateCcw),
    );
    this.element.replaceChildren(this.#play, this.#clips, this.#time, ...this.#paneButtons.values(), reset);
  }

  update(): void {
    const { doc, moment, playing, panes } = this.#viewer;
    const { start, end } = spanOf(doc, moment.source);
    this.#play.ariaLabel = playing ? 'Pause' : 'Play';
    this.#play.replaceChildren(icon(playing ? Pause : Play));
    this.#clips.value = String(moment.source);
    Object.assign(this.#time, { min: start, max: end });
    for (const [pane, button] of this.#paneButtons) button.ariaPressed = String(panes.includes(pane));
    this.showTime(moment.time);
  }

  showTime(time: number): void {
    this.#time.valueAsNumber = time;
  }
}
