import type { Document } from '../model/document.ts';
import { EngineMaps } from '../weights/engine-maps.ts';
import type { EngineSettings } from '../weights/engine-weights.ts';
import { GpuSkin } from './skinning.ts';
import type { StoredVertices } from './stored-vertices.ts';

/** What an engine makes of a document. Its weights come from the code that Export runs, and are skinned as a state C of their own. */
export class EngineSkin {
  readonly skin: GpuSkin;

  readonly #maps: EngineMaps;

  constructor(stored: StoredVertices, doc: Document) {
    this.#maps = new EngineMaps(doc);
    this.skin = new GpuSkin(stored, { states: ['c'] });
  }

  /** Returns whether all of the weights have arrived. */
  sync(doc: Document, settings: EngineSettings, deadline: number): boolean {
    const complete = this.#maps.sync(doc, settings, () => performance.now() < deadline);
    return complete && this.skin.sync(this.#maps.doc, deadline, settings.raw);
  }

  destroy(): void {
    this.skin.destroy();
  }
}
