import { figure } from '../model/words.ts';
import { batch, signal, type Signal } from '@preact/signals-core';
import type { BrushName } from '../brushes/brushes.ts';
import { watch } from '../editor/watch.ts';
import { Values } from '../edits/values.ts';
import type { Cursor } from '../gpu/frame.ts';
import { InputError } from '../model/input-error.ts';
import { OVERLAY_COLORS, type Pen } from '../viewport/pen.ts';
import type { Drag, Tool } from '../viewport/pointer.ts';
import type { PanePoint } from '../viewport/viewport.ts';
import type { ToolContext } from './context.ts';
import { brushTarget, planStroke, requireMap, selectionTarget } from './stroke-targets.ts';
import { pickBone, picksBone } from './inspect.ts';
import type { PaintSettings } from './paint-settings.ts';
import { StrokeView } from './stroke-view.ts';
import { Stroke, type StrokeTarget } from './stroke.ts';
import { spotAt } from './spot.ts';

export class PaintTool implements Tool {
  readonly #context: ToolContext;
  readonly #settings: PaintSettings;
  readonly #cursor: Signal<Cursor | null>;
  readonly #pointer = signal<PanePoint | null>(null);
  #stroke: Stroke | undefined;
  /** These settle when the strokes so far are done: all of them, and those that select. */
  #strokesDone = Promise.resolve();
  #selectingDone = Promise.resolve();
  #looking: 'no' | 'yes' | 'again' = 'no';

  /** Keeps `cursor` on the surface under the pointer, even while that moves. */
  constructor(context: ToolContext, settings: PaintSettings, cursor: Signal<Cursor | null>) {
    this.#context = context;
    this.#settings = settings;
    this.#cursor = cursor;
    watch(
      () =>
        this.#pointer.value && [
          context.editor.playhead.time.value,
          settings.radius.value,
          settings.falloff.value,
        ],
      () => {
        if (this.#pointer.value) void this.#look();
        else cursor.value = null;
      },
    );
  }

  /** Whether a stroke is being drawn. */
  get isPressed(): boolean {
    return this.#stroke?.isPressed ?? false;
  }

  hover(point: PanePoint | null): void {
    this.#pointer.value = point;
    this.#context.viewport.redraw();
  }

  press(point: PanePoint, event: PointerEvent): Drag | undefined {
    const tool = this.#settings.tool.value;
    if (picksBone(event) || tool === 'sample') return undefined;
    const { viewport, messages } = this.#context;
    const stroke = new Stroke(
      new StrokeView(viewport, point.pane),
      this.#settings,
      this.#targetFor(tool, event),
    );
    const done = stroke.done.catch((error: unknown) => messages.fail(error));
    this.#stroke = stroke;
    this.#strokesDone = Promise.all([this.#strokesDone, done]).then(() => undefined);
    if (tool === 'select') this.#selectingDone = done;
    stroke.move(point, event);
    return {
      holdsCamera: true,
      move: (next, moved) => {
        this.hover(next);
        stroke.move(next, moved);
      },
      end: () => stroke.end(),
      cancel: () => stroke.cancel(),
    };
  }

  click(point: PanePoint, event: PointerEvent): void {
    const done = picksBone(event) ? pickBone(this.#context, point) : this.#sample(point);
    done.catch((error: unknown) => this.#context.messages.fail(error));
  }

  /** Off the surface, or when painting through it, the brush is a flat circle. */
  drawCursor(pen: Pen, pane: number): void {
    const point = this.#pointer.peek();
    if (point?.pane !== pane || this.#cursor.peek()) return;
    pen.context.arc(point.x, point.y, this.#settings.radius.peek(), 0, 2 * Math.PI);
    pen.paint({ stroke: OVERLAY_COLORS.light, dashed: true, alpha: 0.6 });
  }

  /** The bone and the brush are those of the press. The target opens once the earlier strokes are done. */
  async #targetFor(tool: BrushName | 'select', event: PointerEvent): Promise<StrokeTarget> {
    const { editor } = this.#context;
    const { model } = editor.doc.value;
    const inverted = event.ctrlKey || event.metaKey;
    const turn = this.#strokesDone;
    const plan =
      tool === 'select'
        ? undefined
        : planStroke(editor.selection, this.#settings, event.shiftKey ? 'smooth' : tool, inverted);
    await this.#selectingDone;
    const mask = editor.selection.vertices.value;
    await turn;
    if (editor.doc.value.model !== model)
      throw new InputError('That stroke was not painted, because the model was replaced first.');
    return plan
      ? brushTarget(this.#context, this.#settings, plan, mask)
      : selectionTarget(this.#context, inverted);
  }

  async #sample(point: PanePoint): Promise<void> {
    const { editor, viewport, picture, messages } = this.#context;
    const map = requireMap(editor.selection);
    const spot = await spotAt(viewport, picture.value, point);
    if (!spot) return;
    const values = new Values(editor.doc.value);
    const value = values.value(values.numberOf(map), spot.vertex);
    batch(() => {
      this.#settings.settings.replace.value = value;
      this.#settings.tool.value = 'replace';
      editor.selection.vertex.value = spot.vertex;
    });
    messages.tell(`Sampled ${figure(value)}. Replace now paints that.`);
  }

  /** One readback at a time, and one more if anything moved meanwhile. */
  async #look(): Promise<void> {
    if (this.#looking !== 'no') {
      this.#looking = 'again';
      return;
    }
    const { viewport } = this.#context;
    const point = this.#pointer.peek();
    this.#looking = 'yes';
    const hit = point && (await viewport.pick(point).catch(() => null));
    const radius = hit ? this.#settings.radius.peek() * viewport.camera.pixelAt(hit.position) : 0;
    const shown = hit && this.#pointer.peek() && !this.#settings.through.peek();
    this.#cursor.value = shown
      ? { centre: hit.position, radius, core: 1 - this.#settings.falloff.peek() }
      : null;
    const again = this.#looking !== 'yes';
    this.#looking = 'no';
    if (again) await this.#look();
  }
}
