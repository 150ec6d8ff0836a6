import type { Picture } from '../gpu/frame.ts';
import { paneTitle } from './pane-title.ts';
import { OVERLAY_COLORS } from './pen.ts';

/** Titles are sized as if the picture were this many pixels high. */
const DESIGN_HEIGHT = 640;

/** A picture of the panes at a size of its own, with their titles and nothing else over them. */
export class Film {
  /** The finished picture. */
  readonly canvas: OffscreenCanvas;

  readonly #gpu: GPUCanvasContext;
  readonly #context: OffscreenCanvasRenderingContext2D;

  constructor(width: number, height: number) {
    this.canvas = new OffscreenCanvas(width, height);
    this.#context = this.canvas.getContext('2d', { alpha: false })!;
    this.#gpu = new OffscreenCanvas(width, height).getContext('webgpu')!;
  }

  expose(device: GPUDevice, { panes, backdrop }: Picture, draw: (target: GPUTexture) => void): void {
    const context = this.#context;
    this.#gpu.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: 'opaque' });
    draw(this.#gpu.getCurrentTexture());
    context.drawImage(this.#gpu.canvas, 0, 0);
    if (panes.length === 1) return;
    const unit = this.canvas.height / DESIGN_HEIGHT;
    const width = this.canvas.width / panes.length;
    context.font = `500 ${12 * unit}px Inter, system-ui, sans-serif`;
    panes.forEach((pane, i) => {
      const { letter, source, rule } = paneTitle(pane);
      context.fillStyle = OVERLAY_COLORS.dark;
      if (i > 0) context.fillRect(i * width, 0, unit, this.canvas.height);
      if (backdrop !== 'light') context.fillStyle = OVERLAY_COLORS.light;
      context.fillText(`${letter}   ${source}, ${rule}`, i * width + 14 * unit, 24 * unit, width - 28 * unit);
    });
  }
}
