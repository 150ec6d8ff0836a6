// The one rule for typed text: it applies on Enter or when the focus leaves, and Escape takes it back. Until then
// nothing else hears of it, so that the "0" of "0.2" is never taken for a value.
import { InputError } from '../../model/input-error.ts';

export interface Typing {
  /** The text of the value as it stands. */
  readonly shown: () => string;
  /** Called at the first keystroke, so that the text goes to what the box stood for at that time. */
  readonly begin: () => (text: string) => void;
  /** Takes back what the box has changed without typing, as by its arrow keys. */
  readonly onEscape?: () => void;
}

/** Gives a function that says whether the box holds text that has not been applied. */
export function holdTyping(input: HTMLInputElement, { shown, begin, onEscape }: Typing): () => boolean {
  let apply: ((text: string) => void) | undefined;

  const onInput = (event: Event): void => {
    event.stopImmediatePropagation();
    apply ??= begin();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    if (event.key === 'Escape') {
      apply = undefined;
      onEscape?.();
    }
    // Or Escape would also close the dialog around the box.
    event.preventDefault();
    input.blur();
  };
  const onBlur = (): void => {
    const onlyTheWindowLostFocus = document.activeElement === input;
    if (onlyTheWindowLostFocus) return;
    const pending = apply;
    apply = undefined;
    pending?.(input.value);
    input.value = shown();
  };
  // Captured, so that these come before lil-gui's own listeners.
  input.addEventListener('input', onInput, true);
  input.addEventListener('keydown', onKeyDown, true);
  input.addEventListener('blur', onBlur, true);
  return () => apply !== undefined;
}

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const LARGEST = 1e12;

/** Takes a decimal comma, a typeset minus sign and full-width digits too. */
export function parseNumber(text: string): number {
  const plain = text.normalize('NFKC').trim().replace(',', '.').replace('−', '-');
  if (!DECIMAL.test(plain)) throw new InputError(`"${text.trim()}" is not a number.`);
  const value = Number(plain);
  if (Math.abs(value) >= LARGEST) throw new InputError(`${text.trim()} is too large.`);
  return value;
}
