// Inspector rows as data. `ui/widgets/fields.tsx` turns them into lil-gui controls.
import type { Signal } from '@preact/signals';
import type { Edit } from '../edits/edit.ts';

/** An `Edit` that it returns is applied, and a whole drag of the control undoes as one step. */
export type Setter<T> = (value: T) => Edit | undefined;

export interface KeyButton {
  readonly state: 'none' | 'animated' | 'keyed';
  toggle(): void;
}

interface FieldBase {
  readonly label: string;
  readonly hint?: string;
  readonly disabled?: boolean;
  readonly key?: KeyButton;
}

export interface Bound<T> {
  readonly value: T;
  readonly set: Setter<T>;
}

export interface Limits {
  readonly min?: number;
  readonly max?: number;
  /** How far an arrow key or a drag moves it. Typed values are not rounded to this unless `whole`. */
  readonly step?: number;
  readonly whole?: boolean;
}

export type Field = FieldBase &
  (
    | ({ readonly kind: 'number' } & Bound<number> & Limits)
    | ({ readonly kind: 'vector' } & Bound<readonly number[]> & Limits)
    | ({ readonly kind: 'toggle' } & Bound<boolean>)
    | ({ readonly kind: 'text' } & Bound<string>)
    | ({ readonly kind: 'choice'; readonly options: readonly string[] } & Bound<number>)
  );

type More = Omit<FieldBase, 'label'>;

export const bound = <T>(signal: Signal<T>): Bound<T> => ({
  value: signal.value,
  set: (value) => {
    signal.value = value;
    return undefined;
  },
});

export const number = (label: string, to: Bound<number>, more?: More & Limits): Field => ({
  kind: 'number',
  label,
  ...to,
  ...more,
});

export const vector = (label: string, to: Bound<readonly number[]>, more?: More & Limits): Field => ({
  kind: 'vector',
  label,
  ...to,
  ...more,
});

export const toggle = (label: string, to: Bound<boolean>, more?: More): Field => ({
  kind: 'toggle',
  label,
  ...to,
  ...more,
});

export const text = (label: string, to: Bound<string>, more?: More): Field => ({
  kind: 'text',
  label,
  ...to,
  ...more,
});

export const choice = <T>(
  label: string,
  to: Bound<T>,
  options: readonly (readonly [NoInfer<T>, string])[],
  more?: More,
): Field => ({
  kind: 'choice',
  label,
  options: options.map(([, name]) => name),
  value: options.findIndex(([value]) => value === to.value),
  set: (index) => to.set(options[index][0]),
  ...more,
});
