import { batch, computed, signal, type ReadonlySignal, type Signal } from '@preact/signals-core';
import type { Edit } from '../edits/edit.ts';
import type { SnapshotChange } from '../edits/snapshots.ts';
import { firstMoment } from '../evaluate/evaluate.ts';
import { withSnapshotsOf } from '../merge/carry-snapshots.ts';
import { clipsOf } from '../model/clips.ts';
import type { Document } from '../model/document.ts';
import { History } from './history.ts';
import { Playhead } from './playhead.ts';
import { Selection } from './selection.ts';

/** Edits that undo as one step. A gesture does nothing after it has ended, and any other edit ends it. */
export interface Gesture {
  readonly active: boolean;
  /** On top of what the gesture has done so far. */
  apply(edit: Edit): void;
  /** Applies `edit` in place of all that the gesture has done so far. */
  replace(edit: Edit): void;
  commit(): void;
  cancel(): void;
}

interface Steps {
  readonly undo?: string;
  readonly redo?: string;
}

/** Owns the editing state. Everything else is derived from its signals. */
export class Editor {
  readonly selection: Selection;
  readonly playhead: Playhead;
  /** Whether the document differs from the one last opened or saved. */
  readonly unsaved: ReadonlySignal<boolean>;

  readonly #doc: Signal<Document>;
  readonly #committed: Signal<Document>;
  readonly #saved: Signal<Document | undefined>;
  readonly #steps = signal<Steps>({});
  readonly #historyBytes: number | undefined;
  #history: History;
  #gesture: Gesture | undefined;
  #gestureEnd: Promise<void> | undefined;

  constructor(doc: Document, historyBytes?: number) {
    this.#doc = signal(doc);
    this.#committed = signal(doc);
    this.#saved = signal(doc);
    this.#historyBytes = historyBytes;
    this.#history = new History(historyBytes);
    this.unsaved = computed(() => this.#doc.value !== this.#saved.value);
    this.selection = new Selection(this.#doc);
    this.playhead = new Playhead(this.#doc, this.selection.bone);
  }

  /** Includes the gesture in progress. */
  get doc(): ReadonlySignal<Document> {
    return this.#doc;
  }

  /** Changes once for each step of history, and with the snapshots. */
  get committed(): ReadonlySignal<Document> {
    return this.#committed;
  }

  /** The labels of the steps that undo and redo would take. */
  get steps(): Steps {
    return this.#steps.value;
  }

  /** Resolves when the gesture in progress ends. Undefined when there is none. */
  get gestureEnd(): Promise<void> | undefined {
    return this.#gesture && this.#gestureEnd;
  }

  /** Starts over with another document. Recovered work is `unsaved`. */
  open(doc: Document, unsaved = false): void {
    batch(() => {
      this.#gesture?.cancel();
      this.#history = new History(this.#historyBytes);
      this.#saved.value = unsaved ? undefined : doc;
      this.#show(doc);
      this.selection.clear();
      this.playhead.clearLoops();
      // The artist's own clips come last in the list, and the newest is most likely the work in hand.
      this.playhead.choose(doc.rig.clips.length > 0 ? clipsOf(doc).length - 1 : firstMoment(doc).source);
    });
  }

  /** The document that a file is known to hold, if any. */
  get saved(): Document | undefined {
    return this.#saved.value;
  }

  markSaved(doc: Document | undefined): void {
    this.#saved.value = doc;
  }

  apply(label: string, edit: Edit): void {
    const gesture = this.beginGesture(label);
    batch(() => {
      try {
        gesture.apply(edit);
      } finally {
        gesture.commit();
      }
    });
  }

  beginGesture(label: string): Gesture {
    this.#gesture?.commit();
    const before = this.#doc.peek();
    let announceEnd: () => void;
    this.#gestureEnd = new Promise((resolve) => (announceEnd = resolve));
    const isActive = (): boolean => this.#gesture === gesture;
    const end = (doc: Document): void => {
      if (!isActive()) return;
      this.#gesture = undefined;
      announceEnd();
      if (doc !== before) this.#history.record(label, before, doc);
      this.#show(doc);
    };
    const change = (edit: Edit, from: Document): void => {
      if (isActive()) this.#doc.value = edit(from);
    };
    const gesture: Gesture = {
      get active() {
        return isActive();
      },
      apply: (edit) => change(edit, this.#doc.peek()),
      replace: (edit) => change(edit, before),
      commit: () => end(this.#doc.peek()),
      cancel: () => end(before),
    };
    this.#gesture = gesture;
    return gesture;
  }

  /** Returns whether there was one. */
  cancelGesture(): boolean {
    const gesture = this.#gesture;
    gesture?.cancel();
    return gesture !== undefined;
  }

  /** It is no step of history, so the artist can keep a try, undo it, and compare it with the next. */
  changeSnapshots(change: SnapshotChange): void {
    this.#gesture?.commit();
    const doc = this.#doc.peek();
    const snapshots = change(doc);
    if (snapshots !== doc.snapshots) this.#show({ ...doc, snapshots });
  }

  undo(): void {
    this.#travel('undo');
  }

  redo(): void {
    this.#travel('redo');
  }

  #travel(direction: 'undo' | 'redo'): void {
    this.#gesture?.commit();
    const current = this.#doc.peek();
    this.#show(withSnapshotsOf(current, this.#history[direction](current) ?? current));
  }

  #show(doc: Document): void {
    batch(() => {
      const before = this.#committed.peek();
      this.#committed.value = doc;
      this.#doc.value = doc;
      if (before.model !== doc.model) this.selection.clearVertices();
      if (clipsOf(before) !== clipsOf(doc)) this.playhead.followClip(before);
      this.#steps.value = { undo: this.#history.undoable?.label, redo: this.#history.redoable?.label };
    });
  }
}
