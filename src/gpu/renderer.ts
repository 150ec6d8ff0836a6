import type { Model } from '../model/document.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { PANES } from '../weights/engine-weights.ts';
import { Character } from './character.ts';
import { BACKGROUND } from './colors.ts';
import type { Stamps } from './frame-timer.ts';
import { createSceneUniforms, writeSceneUniforms, type Floor, type Lens, type Picture } from './frame.ts';
import { Ground } from './ground.ts';
import { bindGroup } from './kernel.ts';
import { Picker } from './picker.ts';
import { DEPTH_FORMAT, depthAttachment, LIT, MARKED, SAMPLES, sceneLayout } from './pipelines.ts';
import { Resources } from './resources.ts';

export interface RendererClient {
  /** There is more to show than the last frame had, such as a texture. */
  redraw(): void;
  /** A sentence for the artist. */
  report(message: string): void;
  /** The furthest that a vertex of the engine pane is from its source, in metres. */
  onEngineGap?(metres: number): void;
}

interface Shown {
  readonly character: Character;
  readonly picker: Picker;
}

interface Target {
  readonly color: GPUTexture;
  readonly depth: GPUTexture;
  readonly attachment: GPURenderPassColorAttachment;
  readonly pass: GPURenderPassDescriptor;
}

/** Draws pictures with one device. It holds nothing that a new one could not derive from the next picture. */
export class Renderer {
  readonly #resources: Resources;
  readonly #client: RendererClient;
  readonly #uniforms = createSceneUniforms();
  readonly #sceneBuffer: GPUBuffer;
  readonly #scene: GPUBindGroup;
  readonly #ground: Ground;
  #shown: Shown | undefined;
  /** Whether the model on show has been drawn yet. */
  #drawn = false;
  #target: Target | undefined;

  constructor(device: GPUDevice, client: RendererClient) {
    this.#resources = new Resources(device);
    this.#client = client;
    this.#sceneBuffer = this.#resources.buffer('scene', GPUBufferUsage.UNIFORM, this.#uniforms);
    this.#scene = bindGroup(device, sceneLayout(device), [this.#sceneBuffer]);
    this.#ground = new Ground(this.#resources);
  }

  get device(): GPUDevice {
    return this.#resources.device;
  }

  /** Answers questions about the last picture drawn. */
  get picker(): Picker | undefined {
    return this.#drawn ? this.#shown?.picker : undefined;
  }

  /** Uploads what a picture needs, until `deadline` by `performance.now()`. Returns whether it can now be drawn. */
  prepare(picture: Picture, deadline: number): boolean {
    return this.#show(picture.doc.model).character.sync(picture, deadline);
  }

  /** The picture must have been prepared. */
  draw(canvas: GPUTexture, picture: Picture, pose: Pose, lens: Lens, floor: Floor, stamps?: Stamps): void {
    const { device } = this.#resources;
    const { character, picker } = this.#shown!;
    this.#drawn = true;
    writeSceneUniforms(picture, lens, floor, this.#uniforms);
    this.#resources.write(this.#sceneBuffer, 0, this.#uniforms);
    picker.invalidate();

    const encoder = device.createCommandEncoder();
    const compute = encoder.beginComputePass(stamps && { timestampWrites: stamps.skin });
    character.skin(compute, picture, pose);
    compute.end();
    this.#ground.castShadows(encoder, this.#scene, character, picture.panes);
    const descriptor = this.#passFor(canvas);
    descriptor.timestampWrites = stamps?.draw;
    this.#drawPanes(encoder.beginRenderPass(descriptor), canvas, character, picture);
    device.queue.submit([encoder.finish()]);
    character.measureEngine(picture);
  }

  #drawPanes(pass: GPURenderPassEncoder, canvas: GPUTexture, character: Character, picture: Picture): void {
    const { panes, engine, reference } = picture;
    const width = canvas.width / panes.length;
    const marked = picture.cursor !== null || picture.selection.size > 0;
    const look = (picture.view === 'shaded' ? LIT : 0) | (marked ? MARKED : 0);
    pass.setBindGroup(0, this.#scene);
    pass.setVertexBuffer(3, character.marks.buffer);
    for (let i = 0; i < panes.length; i++) {
      const pane = panes[i];
      pass.setViewport(i * width, 0, width, canvas.height, 0, 1);
      pass.setVertexBuffer(0, character.vertices(pane));
      pass.setVertexBuffer(2, character.readings(pane));
      pass.setVertexBuffer(4, character.vertices(pane === 'engine' ? engine.state : reference));
      // The floor goes first and writes no depth, so whatever sinks below it stays in sight.
      this.#ground.draw(pass, PANES.indexOf(pane));
      character.surface.draw(pass, PANES.indexOf(pane), look);
      if (picture.wireframe) character.surface.drawWireframe(pass);
    }
    pass.end();
  }

  #show(model: Model): Shown {
    if (this.#shown?.character.model === model) return this.#shown;
    this.#shown?.character.destroy();
    this.#shown?.picker.destroy();
    this.#shown = undefined;
    this.#drawn = false;

    const [{ device }, client] = [this.#resources, this.#client];
    const character = new Character(device, model, (metres) => client.onEngineGap?.(metres));
    const picker = new Picker(device, { character, scene: this.#scene, sceneBuffer: this.#sceneBuffer });
    if (model.images.length > 0) {
      void character.surface.loadTextures().then((failed) => {
        for (const name of failed)
          client.report(`The texture "${name}" could not be decoded, so its surfaces are plain.`);
        client.redraw();
      });
    }
    return (this.#shown = { character, picker });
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
