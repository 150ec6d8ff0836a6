import { requestDevice } from '../gpu/device.ts';
import type { PanesClient } from '../gpu/panes.ts';
import { Renderer } from '../gpu/renderer.ts';
import { messageOf } from '../model/input-error.ts';

/** Milliseconds before each try at a new device. A driver that has just reset may need a while. */
const RETRY_DELAYS = [0, 200, 1000, 3000];

/** A canvas with a working renderer. When the device is lost, both are made again. */
export class Screen {
  readonly context: GPUCanvasContext;
  /** Undefined between a loss and the recovery. */
  renderer: Renderer | undefined;

  readonly #client: PanesClient;
  #destroyed = false;

  constructor(canvas: HTMLCanvasElement, device: GPUDevice, client: PanesClient) {
    this.context = canvas.getContext('webgpu')!;
    this.#client = client;
    this.#adopt(device);
  }

  /** Destroying the device frees all that was made with it. */
  destroy(): void {
    this.#destroyed = true;
    this.context.unconfigure();
    this.renderer?.device.destroy();
    this.renderer = undefined;
  }

  #adopt(device: GPUDevice): void {
    if (this.#destroyed) return device.destroy();
    this.context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: 'opaque' });
    this.renderer = new Renderer(device, this.#client);
    // One fault sets off many more, and the first is the one that tells.
    device.addEventListener(
      'uncapturederror',
      ({ error }) => this.#client.report(`The GPU reported: ${error.message}`),
      { once: true },
    );
    void device.lost.then(() => this.#recover());
  }

  async #recover(): Promise<void> {
    this.renderer = undefined;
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
