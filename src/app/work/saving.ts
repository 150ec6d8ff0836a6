// Sees that the open work is not lost: Save, the autosave, and the question before it is closed.
import { signal } from '@preact/signals';
import { watch } from '../../editor/watch.ts';
import { sameCharacter, type Model } from '../../model/document.ts';
import { stemOf } from '../../model/names.ts';
import { Autosave } from '../../storage/autosave.ts';
import type { Messages } from '../messages.ts';
import { readViewState, type Surroundings } from './view-state.ts';
import { download } from './download.ts';

/** Camera moves and the like are written down once they have rested for this many milliseconds. */
const VIEW_DELAY = 300;

type LeaveChoice = 'save' | 'leave' | 'stay';

/** Asked before unsaved work is closed. */
export interface LeaveQuestion {
  readonly incoming: string;
  /** Whether the autosave holds all of it. */
  readonly kept: boolean;
  readonly answer: (choice: LeaveChoice) => void;
}

type Services = Surroundings & { readonly messages: Messages };

export class Saving {
  readonly autosave = new Autosave();
  readonly question = signal<LeaveQuestion | null>(null);

  readonly #services: Services;
  readonly #onSave: (bytes: Uint8Array) => void;
  #warnedOfAutosave = false;
  #viewTimer: ReturnType<typeof setTimeout> | undefined;
  /** The model whose document is autosaved. None before the first one opens. */
  #model: Model | undefined;

  constructor(services: Services, onSave: (bytes: Uint8Array) => void) {
    [this.#services, this.#onSave] = [services, onSave];
    const { editor, messages } = services;
    watch(
      () => editor.committed.value,
      () => this.#keep(),
    );
    watch(
      () => readViewState(services),
      () => this.noteViewState(),
    );
    this.autosave.status.subscribe((status) => {
      if (status.kind === 'failed' && !this.#warnedOfAutosave)
        messages.fail(`Autosave is off: ${status.cause}. Your work is still open here, so use Save.`);
      this.#warnedOfAutosave = status.kind === 'failed';
    });
    addEventListener('beforeunload', (event) => {
      if (editor.unsaved.value && this.autosave.status.value.kind !== 'kept') event.preventDefault();
    });
  }

  /** Call it as a model opens. */
  takeCharge(model: Model): void {
    this.#model = model;
    this.#warnedOfAutosave = false;
  }

  /** Whether it worked. */
  async save(): Promise<boolean> {
    const { editor, messages } = this.#services;
    const doc = editor.doc.value;
    try {
      const { saveProject } = await import('../../formats/project.ts');
      const bytes = saveProject(doc);
      this.#onSave(bytes);
      download(`${stemOf(doc.model.name)}.sinew.glb`, bytes);
    } catch (error) {
      messages.fail(error);
      return false;
    }
    editor.markSaved(doc);
    this.#keep();
    return true;
  }

  noteViewState(): void {
    clearTimeout(this.#viewTimer);
    this.#viewTimer = setTimeout(() => this.#keep(), VIEW_DELAY);
  }

  /** Whether the open work may make way for the file of this name. */
  async mayLeave(incoming: string): Promise<boolean> {
    if (!this.#services.editor.unsaved.value) return true;
    this.#keep();
    const kept = await this.autosave.settled();
    const choice = await new Promise<LeaveChoice>(
      (answer) => (this.question.value = { incoming, kept, answer }),
    );
    this.question.value = null;
    if (choice === 'stay' || (choice === 'save' && !(await this.save()))) return false;
    await this.autosave.settled();
    return true;
  }

  #keep(): void {
    const { committed, unsaved } = this.#services.editor;
    if (!sameCharacter(this.#model, committed.value.model)) return;
    this.autosave.keep({
      doc: committed.value,
      unsaved: unsaved.value,
      place: readViewState(this.#services),
    });
  }
}
