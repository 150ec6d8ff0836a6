import { signal } from '@preact/signals';
import { messageOf } from '../model/input-error.ts';

const MOST_SHOWN = 4;
/** How long a message stays, in milliseconds: some time to notice it, and some for each letter. */
const LINGER = { base: 3000, perLetter: 50 };

export interface Message {
  readonly text: string;
  readonly isError: boolean;
  readonly action?: { readonly label: string; readonly run: () => void };
}

/** What the page has to say. It shows the latest few messages, and an error does not go by itself. */
export class Messages {
  readonly shown = signal<readonly Message[]>([]);

  tell(text: string): void {
    const message = this.#add({ text, isError: false });
    setTimeout(() => this.dismiss(message), LINGER.base + LINGER.perLetter * text.length);
  }

  /** It stays until it is answered or dismissed. */
  offer(text: string, action: Message['action']): void {
    this.#add({ text, isError: false, action });
  }

  fail(error: unknown): void {
    this.#add({ text: messageOf(error), isError: true });
  }

  /** As one message, so that they do not push out the others. */
  failAll(errors: readonly unknown[]): void {
    const more = errors.length > MOST_SHOWN ? [`${errors.length - MOST_SHOWN} more failed too.`] : [];
    if (errors.length > 0) this.fail([...errors.slice(0, MOST_SHOWN).map(messageOf), ...more].join(' '));
  }

  dismiss(message: Message): void {
    this.shown.value = this.shown.peek().filter((other) => other !== message);
  }

  clear(): void {
    this.shown.value = [];
  }

  #add(message: Message): Message {
    this.shown.value = [...this.shown.peek().filter(({ text }) => text !== message.text), message].slice(
      -MOST_SHOWN,
    );
    return message;
  }
}
