// Opening, saving and recovering: everything that replaces the document or takes it out of the page.
import { batch, signal } from '@preact/signals';
import builtInUrl from '../../assets/Rusty.glb?url';
import { watch } from '../editor/watch.ts';
import type { Edit } from '../edits/edit.ts';
import { sameCharacter, type Document, type Model } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { stemOf } from '../model/names.ts';
import { Autosave } from '../storage/autosave.ts';
import { Loader, type Progress } from '../storage/load.ts';
import { urlOrigin, type Origin } from '../storage/origin.ts';
import { handledFiles, servedFile } from '../storage/watched.ts';
import type { ToolContext } from '../tools/context.ts';
import type { Checks } from './checks.ts';
import { LiveLink } from './live-link.ts';
import type { Messages } from './messages.ts';
import { goToPlace, readPlace, type Surroundings } from './place.ts';
import { takeClips } from './take-clips.ts';
import { byName, download, findRigFile, type Picked } from './transfer.ts';

export const BUILT_IN = { url: builtInUrl, name: 'Rusty.glb' };
/** Camera moves and the like are written down once they have rested for this many milliseconds. */
const PLACE_DELAY = 300;

export type LeaveChoice = 'save' | 'leave' | 'stay';

/** Asked before unsaved work is closed. */
export interface LeaveQuestion {
  readonly incoming: string;
  /** Whether the autosave holds all of it. */
  readonly kept: boolean;
  readonly answer: (choice: LeaveChoice) => void;
}

type Page = Surroundings &
  Pick<ToolContext, 'edit'> & { readonly messages: Messages; readonly checks: Checks };
type Load = (origin: Origin) => Promise<Document>;

const bundled =
  ({ url, name }: typeof BUILT_IN, setUp: Edit = (doc) => doc) =>
  async (load: Load): Promise<{ doc: Document }> => ({
    doc: setUp(await load(urlOrigin(url, location.href, name))),
  });

export class Files {
  readonly autosave = new Autosave();
  readonly link: LiveLink;
  readonly progress = signal<Progress | null>(null);
  readonly question = signal<LeaveQuestion | null>(null);
  /** The page's file picker. */
  readonly input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    hidden: true,
  });

  readonly #page: Page;
  readonly #loader = new Loader();
  #loading = new AbortController();
  #choosing: 'clips' | undefined;
  #warnedOfAutosave = false;
  #placeTimer: ReturnType<typeof setTimeout> | undefined;
  /** The model whose document is autosaved. None before the first one opens. */
  #model: Model | undefined;

  constructor(page: Page) {
    this.#page = page;
    this.link = new LiveLink(page);
    const { editor, messages } = page;
    this.input.addEventListener('change', () => {
      void this.openFiles({ files: byName([...this.input.files!]) }, this.#choosing);
      this.#choosing = undefined;
      this.input.value = '';
    });
    watch(
      () => editor.committed.value,
      () => this.#keep(),
    );
    watch(
      () => readPlace(page),
      () => this.notePlace(),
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

  /** Opens what the address asks for, or else the work that was left, or else the built-in character. */
  async start({ searchParams }: URL, openExample: (id: string) => Promise<boolean>): Promise<void> {
    const [model, example, watch] = ['model', 'example', 'watch'].map((name) => searchParams.get(name));
    const { own, latest } = await this.autosave
      .findEarlier()
      .catch(() => ({ own: undefined, latest: undefined }));
    // A reload keeps its edits, but a tab that is sent to a model opens that model.
    const reloaded =
      (performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming | undefined)?.type !==
      'navigate';
    const earlier = (model ?? example) === null ? (own ?? latest) : reloaded && own?.edited ? own : undefined;
    let opened = earlier !== undefined && (await this.#recover(earlier.id));
    if (model !== null) {
      const place = reloaded ? own?.place : undefined;
      opened ||= await this.#replace(async (load) => ({
        doc: await load(urlOrigin(model, location.href)),
        place,
      }));
      if (opened && watch === 'changes') this.link.follow(servedFile(urlOrigin(model, location.href)));
    } else if (example !== null) opened ||= await openExample(example);
    if (!opened && !this.#model && !this.progress.value) await this.#replace(bundled(BUILT_IN), true);
  }

  /** A rig file goes onto the model that comes with it, or else onto the open one. So does a library of clips. */
  async openFiles(picked: Picked, as?: 'character' | 'clips'): Promise<void> {
    const { files, handles = [] } = picked;
    const rig = await findRigFile(files);
    const read = async (load: Load): Promise<{ doc: Document } | undefined> => {
      const doc = await load({ kind: 'files', files });
      const openInstead = (): void => void this.openFiles(picked, 'character');
      return as !== 'character' && (await takeClips(this.#page, doc.model, as === 'clips', openInstead))
        ? undefined
        : { doc };
    };
    if (!rig || files.size > 1) {
      if (!(await this.#replace(read))) return;
      this.#forgetAddress();
      if (handles.length > 0) this.link.follow(handledFiles(handles, files));
    }
    if (!rig) return;
    const { readRigFile } = await import('../formats/rig-file.ts');
    const { edit, messages } = this.#page;
    if (edit('Use rig file', (doc) => ({ ...doc, rig: readRigFile(rig.name, rig.bytes, doc.model) })))
      messages.tell(`The rig is now that of ${rig.name}. Undo brings the old one back.`);
  }

  /** One of the models that come with the page. Returns whether it opened. */
  async openBundled(file: typeof BUILT_IN, setUp?: Edit): Promise<boolean> {
    const opened = await this.#replace(bundled(file, setUp));
    if (opened) this.#forgetAddress();
    return opened;
  }

  async recover(id: string): Promise<void> {
    if (await this.#recover(id)) this.#forgetAddress();
  }

  /** Shows the file picker. */
  choose(as?: 'clips'): void {
    this.#choosing = as;
    this.input.click();
  }

  cancelLoading(): void {
    this.#loading.abort();
  }

  /** Whether it worked. */
  async save(): Promise<boolean> {
    const { editor, messages } = this.#page;
    const doc = editor.doc.value;
    try {
      const { saveProject } = await import('../formats/project.ts');
      const bytes = saveProject(doc);
      this.link.noteSaved(bytes);
      download(`${stemOf(doc.model.name)}.sinew.glb`, bytes);
    } catch (error) {
      messages.fail(error);
      return false;
    }
    editor.markSaved(doc);
    this.#keep();
    return true;
  }

  notePlace(): void {
    clearTimeout(this.#placeTimer);
    this.#placeTimer = setTimeout(() => this.#keep(), PLACE_DELAY);
  }

  #recover(id: string): Promise<boolean> {
    return this.#replace(async (load) => {
      const importSource = async (name: string, file: Blob): Promise<Model> =>
        (await load({ kind: 'files', files: new Map([[name, file]]) })).model;
      const found = await this.autosave.recover(id, importSource);
      if (!found) throw new InputError("That work is no longer in the browser's storage.");
      return { doc: found.doc, place: found.work.place, unsaved: found.work.unsaved };
    });
  }

  /** The open document stays until the new one has been read whole, and the artist has let it go. */
  async #replace(
    read: (load: Load) => Promise<{ doc: Document; place?: unknown; unsaved?: boolean } | undefined>,
    keepMessages = false,
  ): Promise<boolean> {
    const { editor, messages } = this.#page;
    this.#loading.abort();
    this.question.value?.answer('stay');
    const { signal: cancelled } = (this.#loading = new AbortController());
    try {
      this.progress.value = { name: '', step: 'Opening', fraction: 0 };
      const found = await read((origin) =>
        this.#loader.load(origin, (step) => (this.progress.value = step), cancelled),
      );
      this.progress.value = null;
      if (!found) return false;
      const { doc, place, unsaved } = found;
      if (!(await this.#mayLeave(doc.model.name)) || cancelled.aborted) return false;
      batch(() => {
        this.#model = doc.model;
        editor.open(doc, unsaved);
        editor.playhead.play(true);
        goToPlace(this.#page, place);
      });
      if (unsaved === undefined) this.link.noteOpened(doc);
      if (!keepMessages) messages.clear();
      this.#warnedOfAutosave = false;
      if (unsaved) messages.tell(`Recovered your unsaved work on ${doc.model.name}.`);
      for (const notice of doc.model.notices) messages.tell(notice);
      return true;
    } catch (error) {
      if (!cancelled.aborted) messages.fail(error);
      return false;
    } finally {
      if (this.#loading.signal === cancelled) this.progress.value = null;
    }
  }

  async #mayLeave(incoming: string): Promise<boolean> {
    if (!this.#page.editor.unsaved.value) return true;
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
    const { committed, unsaved } = this.#page.editor;
    if (!sameCharacter(this.#model, committed.value.model)) return;
    this.autosave.keep({ doc: committed.value, unsaved: unsaved.value, place: readPlace(this.#page) });
  }

  #forgetAddress(): void {
    this.link.follow(undefined);
    history.replaceState(null, '', location.pathname);
  }
}
