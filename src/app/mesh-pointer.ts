// Which mesh, material or shell the artist means: the one under the pointer, or else the one chosen in the list.
import { signal, type ReadonlySignal } from '@preact/signals';
import type { Editor } from '../editor/editor.ts';
import { sameCharacter } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { likeliestPiece, piecesAt, type PiecesAt } from '../model/mesh/pointed.ts';
import { verticesOf, type Piece } from '../model/mesh/pieces.ts';
import { mapOfOnes, type WeightMap } from '../model/weight-map.ts';
import { CLICK_SLOP } from '../viewport/pointer.ts';
import type { Viewport } from '../viewport/viewport.ts';
import type { Pane } from '../weights/pane.ts';
import type { Messages } from './messages.ts';

const RIGHT_BUTTON = 2;

export interface MenuRequest {
  /** In the window's CSS pixels. */
  readonly x: number;
  readonly y: number;
  /** The mesh under the pointer, then its material and shell there, where those are less than the mesh. */
  readonly pieces: readonly Piece[];
}

export class MeshPointer {
  /** What a right click on the stage has opened. */
  readonly menu = signal<MenuRequest | undefined>(undefined);
  /** The row that is chosen in the list. */
  readonly chosen = signal<Piece | undefined>(undefined);
  /** The vertices of the piece whose name is under the pointer. The stage dots them, since a shell has only a number. */
  readonly marked = signal<WeightMap | undefined>(undefined);

  readonly #editor: Editor;
  readonly #viewport: Viewport;
  readonly #messages: Messages;
  readonly #panes: ReadonlySignal<readonly Pane[]>;
  #turns = Promise.resolve();
  /** The pointer's last event, while it is over the stage. */
  #over: PointerEvent | undefined;

  constructor(
    editor: Editor,
    viewport: Viewport,
    messages: Messages,
    panes: ReadonlySignal<readonly Pane[]>,
  ) {
    this.#panes = panes;
    this.#editor = editor;
    this.#viewport = viewport;
    this.#messages = messages;
    let model = editor.committed.peek().model;
    editor.committed.subscribe((doc) => {
      if (doc.model === model) return;
      model = doc.model;
      this.menu.value = undefined;
      this.chosen.value = undefined;
      this.mark(undefined);
    });

    const { element } = viewport;
    let press: PointerEvent | undefined;
    element.addEventListener('pointerdown', (event) => {
      press = event.button === RIGHT_BUTTON && !event.altKey ? event : undefined;
    });
    element.addEventListener('pointermove', (event) => {
      this.#over = event;
      const strayed = press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      if (strayed && strayed > CLICK_SLOP) press = undefined;
    });
    element.addEventListener('pointerup', () => {
      if (press) this.#openMenu(press).catch((error: unknown) => messages.fail(error));
      press = undefined;
    });
    element.addEventListener('pointerleave', () => (this.#over = undefined));
  }

  mark(piece: Piece | undefined): void {
    this.marked.value = piece && mapOfOnes(verticesOf(this.#editor.doc.peek().model, piece));
  }

  /** `verb` says what `act` does, for when nothing is meant. Calls take turns, so each sees what the last has hidden. */
  withMeant(verb: string, act: (piece: Piece) => void): void {
    const over = this.#over;
    const turn = async (): Promise<void> => {
      const found = over && (await this.#under(over));
      const piece = found ? likeliestPiece(this.#editor.doc.value.model, found) : this.chosen.value;
      if (!piece) throw new InputError(`Point at what to ${verb}, or choose it in the Meshes list.`);
      act(piece);
    };
    this.#turns = this.#turns.then(turn).catch((error: unknown) => this.#messages.fail(error));
  }

  async #openMenu(event: PointerEvent): Promise<void> {
    const found = await this.#under(event);
    const pieces = found ? [found.mesh, found.material, found.shell()] : [];
    this.menu.value = {
      x: event.clientX,
      y: event.clientY,
      pieces: pieces.filter((piece) => piece !== undefined),
    };
  }

  async #under(event: PointerEvent): Promise<PiecesAt | undefined> {
    const { model } = this.#editor.doc.value;
    // What has just been hidden must be gone from the picture that is asked.
    await this.#viewport.drawn();
    const point = this.#viewport.locate(event);
    const shown = this.#panes.peek()[point.pane].doc.model;
    if (!sameCharacter(shown, model))
      throw new InputError(`This pane shows ${shown.name}. Point in one that shows the open character.`);
    const hit = await this.#viewport.pick(point);
    return hit && this.#editor.doc.value.model === model ? piecesAt(model, hit.triangle) : undefined;
  }
}
