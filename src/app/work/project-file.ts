// Where Save puts a project: in the same file each time, where the browser gives a handle to one, or else in a download.
import { sameCharacter, type Model } from '../../model/document.ts';
import { InputError, messageOf } from '../../model/input-error.ts';
import { stemOf } from '../../model/names.ts';
import { download } from './download.ts';
import { isCancelled } from './picked-files.ts';
import { stampOf } from './watched.ts';

export interface Destination {
  /** Undefined where that is up to the browser's downloads. */
  readonly name?: string;
  /** The browser empties a file as soon as it is chosen, before there is anything to put in it. */
  readonly wasEmptied?: boolean;
  readonly write: (project: Blob) => Promise<void>;
}

const PROJECT_TYPE = { description: 'Sinew project', accept: { 'model/gltf-binary': ['.glb'] } };

interface KnownFile {
  readonly model: Model;
  readonly handle: FileSystemFileHandle;
  /** As it was when this tab last read or wrote it. */
  readonly stamp: string;
}

const projectName = ({ name }: Model): string => `${stemOf(name)}.sinew.glb`;

export const toDownloads = (model: Model): Destination => ({
  write: async (project) => download(projectName(model), project),
});

export class ProjectFile {
  #known: KnownFile | undefined;
  /** Writes take turns, so that the file ends with the latest. It never rejects. */
  #lastWrite: Promise<unknown> = Promise.resolve();

  /** Only a saved project is written again unasked. A source model never is. */
  noteOpened(model: Model, handle: FileSystemFileHandle, file: File): void {
    if (model.savedState !== undefined) this.#known = { model, handle, stamp: stampOf([file]) };
  }

  /**
   * Asks for a file unless it knows one, or always with `asks`. Undefined if the artist cancels. The browser shows its
   * picker only just after a click or a key, so this must come before the project is made.
   */
  async destinationFor(model: Model, asks: boolean): Promise<Destination | undefined> {
    if (!window.showSaveFilePicker) return toDownloads(model);
    // Until a write has ended, it would pass for another program's.
    if (!asks) await this.#lastWrite;
    const known = sameCharacter(this.#known?.model, model) ? this.#known : undefined;
    if (known && !asks && (await mayReplace(known))) return this.#into(known.handle, model);
    try {
      const options = { suggestedName: projectName(model), types: [PROJECT_TYPE], startIn: known?.handle };
      const handle = await window.showSaveFilePicker(options);
      await this.#note(model, handle);
      return { ...this.#into(handle, model), wasEmptied: true };
    } catch (error) {
      if (isCancelled(error)) return undefined;
      // A frame on another site gets no picker.
      return toDownloads(model);
    }
  }

  #into(handle: FileSystemFileHandle, model: Model): Destination {
    const write = (project: Blob): Promise<void> => {
      const written = this.#lastWrite.then(() => this.#write(handle, model, project));
      this.#lastWrite = Promise.allSettled([written]);
      return written;
    };
    return { name: handle.name, write };
  }

  async #write(handle: FileSystemFileHandle, model: Model, project: Blob): Promise<void> {
    try {
      // The browser writes beside the file and then swaps the two, so a failure leaves what was there.
      await project.stream().pipeTo(await handle.createWritable());
      await this.#note(model, handle);
    } catch (error) {
      this.#known = undefined;
      throw new InputError(
        `Cannot write ${handle.name}: ${messageOf(error)} Save again, and choose another place.`,
      );
    }
  }

  async #note(model: Model, handle: FileSystemFileHandle): Promise<void> {
    this.#known = { model, handle, stamp: stampOf([await handle.getFile()]) };
  }
}

/** Not if another program has written or removed it since: it may be a source model by now. */
async function mayReplace({ handle, stamp }: KnownFile): Promise<boolean> {
  const file = await handle.getFile().catch(() => undefined);
  return stampOf([file]) === stamp && (await handle.requestPermission({ mode: 'readwrite' })) === 'granted';
}
