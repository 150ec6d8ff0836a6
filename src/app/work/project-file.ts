// Where Save puts a project: in the same file each time, where the browser gives a handle to one, or else in a download.
import { sameCharacter, type Model } from '../../model/document.ts';
import { InputError, messageOf } from '../../model/input-error.ts';
import { stemOf } from '../../model/names.ts';
import { download } from './download.ts';
import { isCancelled } from './picked-files.ts';
import { stampOf } from './watched.ts';

/** Writes the project. Gives the name of the file, unless that is up to the browser's downloads. */
export type Destination = (project: Blob) => Promise<string | undefined>;

const PROJECT_TYPE = { description: 'Sinew project', accept: { 'model/gltf-binary': ['.glb'] } };

interface KnownFile {
  readonly model: Model;
  readonly handle: FileSystemFileHandle;
  /** As it was when this tab last read or wrote it. */
  readonly stamp: string;
}

const projectName = ({ name }: Model): string => `${stemOf(name)}.sinew.glb`;

export const toDownloads =
  (model: Model): Destination =>
  async (project) => {
    download(projectName(model), project);
    return undefined;
  };

export class ProjectFile {
  #known: KnownFile | undefined;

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
    const known = sameCharacter(this.#known?.model, model) ? this.#known : undefined;
    if (known && !asks && (await mayReplace(known))) return this.#into(known.handle, model);
    try {
      const options = { suggestedName: projectName(model), types: [PROJECT_TYPE], startIn: known?.handle };
      return this.#into(await window.showSaveFilePicker(options), model);
    } catch (error) {
      if (isCancelled(error)) return undefined;
      // A frame on another site gets no picker.
      return toDownloads(model);
    }
  }

  #into(handle: FileSystemFileHandle, model: Model): Destination {
    return async (project) => {
      try {
        // The browser writes beside the file and then swaps the two, so a failure leaves what was there.
        await project.stream().pipeTo(await handle.createWritable());
        this.#known = { model, handle, stamp: stampOf([await handle.getFile()]) };
        return handle.name;
      } catch (error) {
        this.#known = undefined;
        throw new InputError(
          `Cannot write ${handle.name}: ${messageOf(error)} Save again, and choose another place.`,
        );
      }
    };
  }
}

/** Not if another program has written or removed it since: it may be a source model by now. */
async function mayReplace({ handle, stamp }: KnownFile): Promise<boolean> {
  const file = await handle.getFile().catch(() => undefined);
  return stampOf([file]) === stamp && (await handle.requestPermission({ mode: 'readwrite' })) === 'granted';
}
