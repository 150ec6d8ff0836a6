import { BACKGROUND } from './colors.ts';
import type { Stamps } from './frame-timer.ts';
import {
  createSceneUniforms,
  writeSceneUniforms,
  type Floor,
  type Lens,
  type Picture,
  type PoseOf,
} from './frame.ts';
import { Ground } from './ground.ts';
import { bindGroup } from './kernel.ts';
import { GpuPanes, type PanesClient, type ShownPane } from './panes.ts';
import { Picker } from './picker.ts';
import { DEPTH_FORMAT, depthAttachment, LIT, MARKED, SAMPLES, sceneLayout } from './pipelines.ts';
import { Resources } from './resources.ts';

interface Attachments {
  readonly color: GPUTexture;
  readonly depth: GPUTexture;
  readonly attachment: GPURenderPassColorAttachment;
  readonly pass: GPURenderPassDescriptor;
}

/** Draws pictures with one device. It holds nothing that a new one could not derive from the next picture. */
export class Renderer {
  readonly #resources: Resources;
  readonly #uniforms = createSceneUniforms();
  readonly #sceneBuffer: GPUBuffer;
  readonly #scene: GPUBindGroup;
  readonly #ground: Ground;
  readonly #panes: GpuPanes;
  readonly #picker: Picker;
  /** The panes of the last frame, for as long as their buffers hold what it showed. */
  #drawn: readonly ShownPane[] | undefined;
  #target: Attachments | undefined;

  /** `detail` is as for `TextureBudget`. */
  constructor(device: GPUDevice, client: PanesClient, detail = 1) {
    this.#resources = new Resources(device);
    this.#sceneBuffer = this.#resources.buffer('scene', GPUBufferUsage.UNIFORM, this.#uniforms);
    this.#scene = bindGroup(device, sceneLayout(device), [this.#sceneBuffer]);
    this.#ground = new Ground(this.#resources);
    this.#panes = new GpuPanes(device, client, detail);
    this.#picker = new Picker(device, {
      scene: this.#scene,
      sceneBuffer: this.#sceneBuffer,
      buffersOf: (pane) => this.#drawn![pane] ?? this.#drawn![0],
    });
  }

  get device(): GPUDevice {
    return this.#resources.device;
  }

  /** Answers questions about the last picture drawn. */
  get picker(): Picker | undefined {
    return this.#drawn && this.#picker;
  }

  /** Stops decoding textures, and destroys the device, which frees all that was made with it. */
  destroy(): void {
    this.#panes.destroy();
    this.device.destroy();
  }

  /** Uploads what a picture needs, until `deadline` by `performance.now()`. Returns whether it can now be drawn. */
  prepare(picture: Picture, deadline: number): boolean {
    try {
      return this.#panes.sync(picture, deadline);
    } finally {
      const { shown } = this.#panes;
      if (this.#drawn !== shown && this.#drawn?.some(({ vertices }, i) => vertices !== shown[i]?.vertices))
        this.#drawn = undefined;
    }
  }

  /** The picture must have been prepared. */
  draw(
    canvas: GPUTexture,
    picture: Picture,
    poseOf: PoseOf,
    lens: Lens,
    floor: Floor,
    stamps?: Stamps,
  ): void {
    const { device } = this.#resources;
    this.#drawn = this.#panes.shown;
    writeSceneUniforms(picture, lens, floor, this.#uniforms);
    this.#resources.write(this.#sceneBuffer, 0, this.#uniforms);
    this.#picker.invalidate();

    const encoder = device.createCommandEncoder();
    const compute = encoder.beginComputePass(stamps && { timestampWrites: stamps.skin });
    this.#panes.skin(compute, picture, poseOf);
    compute.end();
    this.#ground.castShadows(encoder, this.#scene, this.#panes.shown);
    const descriptor = this.#passFor(canvas);
    descriptor.timestampWrites = stamps?.draw;
    this.#drawPanes(encoder.beginRenderPass(descriptor), canvas, picture);
    device.queue.submit([encoder.finish()]);
    this.#panes.measureEngines();
  }

  #drawPanes(pass: GPURenderPassEncoder, canvas: GPUTexture, picture: Picture): void {
    const { shown } = this.#panes;
    const width = canvas.width / shown.length;
    const marked = picture.cursor !== null || picture.selection.size > 0;
    const look = (picture.view === 'shaded' ? LIT : 0) | (marked ? MARKED : 0);
    pass.setBindGroup(0, this.#scene);
    for (let i = 0; i < shown.length; i++) {
      const { surface, vertices, readings, lane, marks, reference } = shown[i];
      pass.setViewport(i * width, 0, width, canvas.height, 0, 1);
      pass.setVertexBuffer(0, vertices);
      pass.setVertexBuffer(2, readings);
      pass.setVertexBuffer(3, marks);
      pass.setVertexBuffer(4, reference);
      // The floor goes first and writes no depth, so whatever sinks below it stays in sight.
      this.#ground.draw(pass, i);
      surface.draw(pass, lane, look);
      if (picture.wireframe) surface.drawWireframe(pass);
    }
    pass.end();
  }

  #passFor(canvas: GPUTexture): GPURenderPassDescriptor {
    if (this.#target?.color.width !== canvas.width || this.#target.color.height !== canvas.height) {
      this.#resources.free(this.#target?.color);
      this.#resources.free(this.#target?.depth);
      const size = [canvas.width, canvas.height];
      const [color, depth] = [canvas.format, DEPTH_FORMAT as GPUTextureFormat].map((format) =>
        this.#resources.texture({
          size,
          format,
          sampleCount: SAMPLES,
          usage: GPUTextureUsage.RENDER_ATTACHMENT,
        }),
      );
      const clearValue = [...BACKGROUND, 1];
      const attachment: GPURenderPassColorAttachment = {
        view: color.createView(),
        clearValue,
        loadOp: 'clear',
        storeOp: 'discard',
      };
      const pass = {
        colorAttachments: [attachment],
        depthStencilAttachment: depthAttachment(depth.createView()),
      };
      this.#target = { color, depth, attachment, pass };
    }
    this.#target.attachment.resolveTarget = canvas.createView();
    return this.#target.pass;
  }
}
