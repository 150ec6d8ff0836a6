import dotsShader from '../../shaders/dots.wgsl?raw';
import sightShader from '../../shaders/sight.wgsl?raw';
import { derived } from '../model/derived.ts';
import { countValues, EMPTY_MAP, forEachValue, type WeightMap } from '../model/weight-map.ts';
import { bindGroup, groupLayout } from './kernel.ts';
import {
  canvasTarget,
  DEPTH_FORMAT,
  depthAttachment,
  depthTest,
  drawingLayout,
  drawingModule,
  vertexBuffer,
} from './pipelines.ts';
import { Resources } from './resources.ts';
import { cellsOf, paneLayout, paneUniforms, type Sight } from './sight.ts';

/** A vertex's number and its strength. */
const ENTRY_BYTES = 8;
const CELL_FORMAT = 'rg32uint';

const pipelinesOf = derived((device: GPUDevice) => {
  const module = drawingModule(device, sightShader + dotsShader);
  const depthsLayout = groupLayout(device, GPUShaderStage.VERTEX, ['depths']);
  const chosenLayout = device.createBindGroupLayout({
    entries: [{ binding: 1, visibility: GPUShaderStage.VERTEX, texture: { sampleType: 'uint' } }],
  });
  const choose = device.createRenderPipeline({
    layout: drawingLayout(device, paneLayout(device), depthsLayout),
    vertex: {
      module,
      entryPoint: 'candidateVertex',
      buffers: [vertexBuffer(ENTRY_BYTES, [0, 'uint32', 0], [1, 'float32', 4])],
    },
    fragment: { module, entryPoint: 'candidateFragment', targets: [{ format: CELL_FORMAT }] },
    primitive: { topology: 'point-list' },
    depthStencil: depthTest(true),
  });
  const draw = device.createRenderPipeline({
    layout: drawingLayout(device, paneLayout(device), chosenLayout),
    vertex: { module, entryPoint: 'dotVertex' },
    fragment: { module, entryPoint: 'dotFragment', targets: [canvasTarget('src-alpha')] },
  });
  return { choose, draw, depthsLayout, chosenLayout };
});

/** A pane that shows the selection, counted from the left. */
export interface DottedPane {
  readonly pane: number;
  readonly vertices: GPUBuffer;
}

/** Draws the selected vertices over a finished frame, in the two passes of `shaders/dots.wgsl`. */
export class Dots {
  readonly #resources: Resources;
  readonly #uniforms: GPUBuffer[] = [];
  #selection = EMPTY_MAP;
  #entries: GPUBuffer | undefined;
  #count = 0;
  #cells: Record<'chosen' | 'ranks', GPUTexture> | undefined;

  constructor(device: GPUDevice) {
    this.#resources = new Resources(device);
  }

  sync(selection: WeightMap): void {
    if (selection === this.#selection) return;
    this.#selection = selection;
    this.#count = countValues(selection);
    const words = new Uint32Array(2 * this.#count);
    const floats = new Float32Array(words.buffer);
    let next = 0;
    forEachValue(selection, (vertex, strength) => {
      words[next++] = vertex;
      floats[next++] = strength;
    });
    this.#resources.free(this.#entries);
    this.#entries = this.#resources.buffer('selected vertices', GPUBufferUsage.VERTEX, words);
  }

  draw(encoder: GPUCommandEncoder, canvas: GPUTexture, sight: Sight, panes: readonly DottedPane[]): void {
    const { device } = this.#resources;
    const { choose, draw, depthsLayout, chosenLayout } = pipelinesOf(device);
    const [columns, rows] = cellsOf(sight);
    const { chosen, ranks } = this.#cellsFor(columns * sight.paneCount, rows);
    const groups = panes.map((pane) => this.#bind(sight, pane));

    const choosing = encoder.beginRenderPass({
      colorAttachments: [{ view: chosen.createView(), loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: depthAttachment(ranks.createView()),
    });
    choosing.setPipeline(choose);
    choosing.setBindGroup(0, sight.scene);
    choosing.setBindGroup(2, bindGroup(device, depthsLayout, [sight.depth.createView()]));
    choosing.setVertexBuffer(0, this.#entries);
    panes.forEach(({ pane }, i) => {
      choosing.setViewport(pane * columns, 0, columns, rows, 0, 1);
      choosing.setBindGroup(1, groups[i]);
      choosing.draw(this.#count);
    });
    choosing.end();

    const drawing = encoder.beginRenderPass({
      colorAttachments: [{ view: canvas.createView(), loadOp: 'load', storeOp: 'store' }],
    });
    const width = canvas.width / sight.paneCount;
    const entries = [{ binding: 1, resource: chosen.createView() }];
    drawing.setPipeline(draw);
    drawing.setBindGroup(0, sight.scene);
    drawing.setBindGroup(2, device.createBindGroup({ layout: chosenLayout, entries }));
    panes.forEach(({ pane }, i) => {
      drawing.setViewport(pane * width, 0, width, canvas.height, 0, 1);
      drawing.setBindGroup(1, groups[i]);
      drawing.draw(3 * columns * rows);
    });
    drawing.end();
  }

  #bind(sight: Sight, { pane, vertices }: DottedPane): GPUBindGroup {
    const { device } = this.#resources;
    const values = paneUniforms(sight, pane);
    this.#uniforms[pane] ??= this.#resources.buffer('pane', GPUBufferUsage.UNIFORM, values.byteLength);
    this.#resources.write(this.#uniforms[pane], 0, values);
    return bindGroup(device, paneLayout(device), [this.#uniforms[pane], vertices]);
  }

  #cellsFor(width: number, height: number): Record<'chosen' | 'ranks', GPUTexture> {
    if (this.#cells?.chosen.width === width && this.#cells.chosen.height === height) return this.#cells;
    this.#resources.free(this.#cells?.chosen);
    this.#resources.free(this.#cells?.ranks);
    const { RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
    const size = [width, height];
    this.#cells = {
      chosen: this.#resources.texture({
        size,
        format: CELL_FORMAT,
        usage: RENDER_ATTACHMENT | TEXTURE_BINDING,
      }),
      ranks: this.#resources.texture({ size, format: DEPTH_FORMAT, usage: RENDER_ATTACHMENT }),
    };
    return this.#cells;
  }
}
