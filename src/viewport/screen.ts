import { requestDevice } from '../gpu/device.ts';
import { listenForErrors } from '../gpu/errors.ts';
import type { PanesClient } from '../gpu/panes.ts';
import { Renderer } from '../gpu/renderer.ts';
import { messageOf } from '../model/input-error.ts';

/** Milliseconds before each try at a new device. A driver that has just reset may need a while. */
const RETRY_DELAYS = [0, 200, 1000, 3000];
/** Each time that memory runs out, the detail is halved, down to this. */
const LEAST_DETAIL = 1 / 4;

export interface ScreenClient extends PanesClient {
  /** The picture does not fit even at the least detail. There is no renderer until `revive` is called. */
  onExhausted(): void;
  onDevice(device: GPUDevice): void;
}

/** A canvas with a working renderer. When the device is lost or runs out of memory, both are made again. */
export class Screen {
  readonly context: GPUCanvasContext;
  /** Undefined between a loss and the recovery. */
  renderer: Renderer | undefined;
  /** Scales the sides of the picture and of the largest textures. 1 until memory runs out. */
  detail = 1;

  readonly #client: ScreenClient;
  #exhausted = false;
  #destroyed = false;

  constructor(canvas: HTMLCanvasElement, device: GPUDevice, client: ScreenClient) {
    this.context = canvas.getContext('webgpu')!;
    this.#client = client;
    this.#adopt(device);
  }

  destroy(): void {
    this.#destroyed = true;
    this.context.unconfigure();
    this.#dropRenderer();
  }

  /** Tries again after `onExhausted`, as is worth doing for another model. */
  revive(): void {
    if (!this.#exhausted) return;
    this.#exhausted = false;
    void this.#recover();
  }

  #dropRenderer(): void {
    this.renderer?.destroy();
    this.renderer = undefined;
  }

  #adopt(device: GPUDevice): void {
    if (this.#destroyed) return device.destroy();
    this.context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: 'opaque' });
    const isInUse = (): boolean => this.renderer?.device === device;
    let hasReported = false;
    listenForErrors(device, (error) => {
      if (!isInUse()) return;
      if (error instanceof GPUOutOfMemoryError) return this.#makeRoom();
      // One fault sets off many more, and the first is the one that tells.
      if (hasReported) return;
      hasReported = true;
      console.error(error.message);
      this.#client.report(`The GPU reported: ${error.message}`);
    });
    this.renderer = new Renderer(device, this.#client, this.detail);
    this.#client.onDevice(device);
    void device.lost.then(() => (isInUse() ? this.#recover() : undefined));
  }

  /** Any buffer or texture may now be invalid, so none is kept. */
  #makeRoom(): void {
    this.#dropRenderer();
    if (this.detail <= LEAST_DETAIL) {
      this.#exhausted = true;
      this.#client.onExhausted();
      return this.#client.report(
        'The GPU has too little memory to draw this model. Your work is intact: save it, then close other tabs and reload.',
      );
    }
    this.detail /= 2;
    this.#client.report(
      `The GPU ran out of memory, so the picture and large textures are now at ${100 * this.detail}% of their resolution. Your work is intact. Reload to try full resolution again.`,
    );
    void this.#recover();
  }

  async #recover(): Promise<void> {
    this.#dropRenderer();
    let cause = '';
    for (const delay of RETRY_DELAYS) {
      await new Promise((resolve) => setTimeout(resolve, delay));
      if (this.#destroyed) return;
      try {
        this.#adopt(await requestDevice());
        return this.#client.redraw();
      } catch (error) {
        cause = messageOf(error);
      }
    }
    this.#client.report(
      `The GPU was lost and did not come back. ${cause} Your work is intact: save it, then reload.`,
    );
  }
}
