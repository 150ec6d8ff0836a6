import { computed, signal } from '@preact/signals';
import * as z from 'zod/mini';
import type { Editor } from '../editor/editor.ts';
import { adapterOf, type Adapter } from '../gpu/adapter.ts';
import { remembered } from '../storage/remembered.ts';
import { allowsMotion } from '../viewport/pace.ts';

/** The adapter in use, and what the artist has chosen about it. */
export class Graphics {
  readonly adapter = signal<Adapter | undefined>(undefined);
  readonly lowersResolution = remembered('lowers-resolution', z.boolean(), allowsMotion());

  /** The software adapter that the artist has been told of. */
  readonly #known = remembered('software-adapter', z.string(), '');

  readonly needsWarning = computed(() => {
    const adapter = this.adapter.value;
    return adapter?.isSoftware === true && adapter.name !== this.#known.value;
  });

  /** After a loss, the browser may give another adapter. */
  noteDevice(device: GPUDevice): void {
    this.adapter.value = adapterOf(device);
  }

  acknowledge(): void {
    if (this.needsWarning.value) this.#known.value = this.adapter.value!.name;
  }
}

/** In a tab of its own, so that the work stays open. Playback would compete with it for the GPU. */
export function openBenchmark({ playhead }: Editor): void {
  playhead.play(false);
  open('?benchmark', '_blank', 'noopener');
}
