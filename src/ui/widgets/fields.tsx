import GUI, { type Controller, type NumberController } from 'lil-gui';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Gesture } from '../../editor/editor.ts';
import { uniqueNames } from '../../model/names.ts';
import type { Field, Limits, Setter } from '../../app/field.ts';
import type { Workspace } from '../../app/workspace.ts';
import { useWorkspace } from '../workspace-context.ts';
import './widgets.css';
import './fields.css';

const AXIS_LABELS = ['X', 'Y', 'Z'];

function decimalsFor(step: number): number {
  if (step < 1e-3) return 6;
  return step < 0.5 ? 4 : 2;
}

/** Rows that are false are left out. Controls are rebuilt only when the rows' shape changes, so a drag survives. */
export function Fields({ of }: { of: readonly (Field | false | null | undefined)[] }): JSX.Element {
  const workspace = useWorkspace();
  const host = useRef<HTMLDivElement>(null);
  const fields = of.filter((field) => !!field);
  const form = useRef<Form | undefined>(undefined);
  const shape = JSON.stringify(
    fields.map(({ value: _, disabled: __, key, ...rest }) => [rest, Boolean(key)]),
  );
  useLayoutEffect(() => {
    const built = new Form(host.current!, fields, workspace);
    form.current = built;
    return () => built.destroy();
  }, [shape]);
  useLayoutEffect(() => form.current!.show(fields));
  return <div ref={host} class="fields" />;
}

class Form {
  readonly #gui: GUI;
  readonly #workspace: Workspace;
  readonly #rows: { controllers: Controller[]; key?: HTMLButtonElement }[];
  #fields: readonly Field[];
  #gesture: Gesture | undefined;

  constructor(container: HTMLElement, fields: readonly Field[], workspace: Workspace) {
    this.#gui = new GUI({ container, touchStyles: 0 });
    this.#gui.$title.remove();
    this.#workspace = workspace;
    this.#fields = fields;
    this.#rows = fields.map((field, index) => {
      const controllers = this.#build(field, index);
      const row = field.kind === 'vector' ? controllers[0].parent.domElement : controllers[0].domElement;
      row.title = field.hint ?? '';
      return { controllers, key: field.key && this.#addKeyButton(row, index) };
    });
  }

  show(fields: readonly Field[]): void {
    const before = this.#fields;
    this.#fields = fields;
    this.#rows.forEach(({ controllers, key }, i) => {
      for (const controller of controllers) {
        // Text that is still being typed has not reached the document.
        if (fields[i].kind === 'text' && controller.domElement.contains(document.activeElement)) continue;
        // Updating an unchanged value, as playback would in every frame, disturbs an open drop-down list.
        if (fields[i].value !== before[i].value) controller.updateDisplay();
        controller.disable(fields[i].disabled === true);
      }
      key?.setAttribute('data-state', fields[i].key!.state);
      key?.setAttribute('aria-pressed', String(fields[i].key!.state === 'keyed'));
    });
  }

  destroy(): void {
    this.#gesture?.commit();
    this.#gui.destroy();
  }

  #build(field: Field, index: number): Controller[] {
    const current = (): Field => this.#fields[index];
    const change = (value: unknown): void => this.#change(current(), value);
    const property = <T,>(get: () => T, set: (value: T) => void): { value: T } =>
      Object.defineProperty({ value: get() }, 'value', { get, set });
    const finish = (controller: Controller, label = field.label): Controller =>
      controller.name(label).onFinishChange(() => this.#gesture?.commit());
    const addNumber = (
      gui: GUI,
      { min, max, step = 0.01, whole }: Limits,
      get: () => number,
      set: (value: number) => void,
    ): Controller => {
      const controller = gui.add(
        property(() => Number(get().toFixed(decimalsFor(step))), set),
        'value',
        min,
        max,
      ) as NumberController;
      return controller.step(whole ? 1 : step, whole === true);
    };

    switch (field.kind) {
      case 'number':
        return [finish(addNumber(this.#gui, field, () => current().value as number, change))];
      case 'vector': {
        const folder = this.#gui.addFolder(field.label);
        folder.domElement.classList.add('vector');
        folder.$title.replaceWith(
          Object.assign(document.createElement('span'), { className: 'lil-name', textContent: field.label }),
        );
        const values = (): readonly number[] => current().value as readonly number[];
        return field.value.map((_, k) =>
          finish(
            addNumber(
              folder,
              field,
              () => values()[k],
              (value) => change(values().with(k, value)),
            ),
            `${field.label} ${AXIS_LABELS[k]}`,
          ),
        );
      }
      case 'choice': {
        const names = uniqueNames(field.options);
        const chosen = property(
          () => names[current().value as number] ?? '',
          (name) => change(names.indexOf(name)),
        );
        return [finish(this.#gui.add(chosen, 'value', names))];
      }
      case 'toggle':
        return [
          finish(
            this.#gui.add(
              property(() => current().value, change),
              'value',
            ),
          ),
        ];
      case 'text': {
        let typed: string | undefined;
        const controller = this.#gui.add(
          property(
            () => typed ?? (current().value as string),
            (value) => (typed = value),
          ),
          'value',
        );
        const settle = (value: string): void => {
          typed = undefined;
          change(value);
          this.#gesture?.commit();
          controller.updateDisplay();
        };
        return [controller.name(field.label).onFinishChange(settle)];
      }
    }
  }

  #change(field: Field, value: unknown): void {
    if (![value].flat().every((part) => typeof part !== 'number' || Math.abs(part) < 1e12)) return;
    try {
      const edit = (field.set as Setter<unknown>)(value);
      if (!edit) return;
      if (!this.#gesture?.active) this.#gesture = this.#workspace.editor.beginGesture(field.label);
      this.#gesture.replace(edit);
    } catch (error) {
      this.#workspace.messages.fail(error);
    }
  }

  #addKeyButton(row: HTMLElement, index: number): HTMLButtonElement {
    const title = `Key ${this.#fields[index].label}`;
    const button = Object.assign(document.createElement('button'), {
      className: 'key-button',
      title,
      ariaLabel: title,
    });
    button.addEventListener('click', () => this.#fields[index].key!.toggle());
    return row.appendChild(button);
  }
}
