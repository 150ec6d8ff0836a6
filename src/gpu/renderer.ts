import type { Model } from '../model/document.ts';
import type { Pose } from '../model/pose.ts';
import { STATES } from '../model/rig.ts';
import { BACKGROUND } from './colors.ts';
import { createSceneUniforms, writeSceneUniforms, type Floor, type Lens, type Picture } from './frame.ts';
import { Ground } from './ground.ts';
import { bindGroup } from './kernel.ts';
import { Marks } from './marks.ts';
import { Picker } from './picker.ts';
import { DEPTH_FORMAT, depthAttachment, SAMPLES, sceneLayout } from './pipelines.ts';
import { Resources } from './resources.ts';
import { GpuSkin, stateBit } from './skinning.ts';
import { Surface } from './surface.ts';

/** Everything on the GPU that belongs to one model. */
interface Character {
  readonly model: Model;
  readonly skin: GpuSkin;
  readonly surface: Surface;
  readonly marks: Marks;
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
  readonly #onTextures: (failed: string[]) => void;
  readonly #uniforms = createSceneUniforms();
  readonly #sceneBuffer: GPUBuffer;
  readonly #scene: GPUBindGroup;
  readonly #ground: Ground;
  #character: Character | undefined;
  #target: Target | undefined;

  /** `onTextures` is called when a model's textures have arrived, with the names of any that could not. */
  constructor(device: GPUDevice, onTextures: (failed: string[]) => void) {
    this.#resources = new Resources(device);
    this.#onTextures = onTextures;
    this.#sceneBuffer = this.#resources.buffer('scene', GPUBufferUsage.UNIFORM, this.#uniforms);
    this.#scene = bindGroup(device, sceneLayout(device), [this.#sceneBuffer]);
    this.#ground = new Ground(this.#resources);
  }

  /** Answers questions about the last picture drawn. */
  get picker(): Picker | undefined {
    return this.#character?.picker;
  }

  draw(canvas: GPUTexture, picture: Picture, pose: Pose, lens: Lens, floor: Floor): void {
    const { device } = this.#resources;
    const { doc, states, view } = picture;
    const { skin, surface, marks, picker } = this.#characterFor(doc.model);
    skin.sync(doc);
    marks.sync(picture.map, picture.selection);
    writeSceneUniforms(picture, lens, floor, this.#uniforms);
    this.#resources.write(this.#sceneBuffer, 0, this.#uniforms);
    picker.invalidate();

    let shown = 0;
    for (const state of states) shown |= stateBit(state);
    const encoder = device.createCommandEncoder();
    const compute = encoder.beginComputePass();
    skin.skin(compute, pose, view === 'distance' ? shown | stateBit(picture.reference) : shown);
    if (view === 'weight') skin.inspect(compute, picture.bone);
    else if (view === 'total' || view === 'bones')
      skin.inspect(compute, view === 'total' ? 'total' : 'colors');
    compute.end();
    this.#ground.castShadows(encoder, this.#scene, surface, skin.panes, shown);

    const pass = encoder.beginRenderPass(this.#passFor(canvas));
    const width = canvas.width / states.length;
    pass.setBindGroup(0, this.#scene);
    pass.setVertexBuffer(2, skin.readings);
    pass.setVertexBuffer(3, marks.buffer);
    pass.setVertexBuffer(4, skin.panes[STATES.indexOf(picture.reference)]);
    for (let i = 0; i < states.length; i++) {
      const pane = STATES.indexOf(states[i]);
      pass.setViewport(i * width, 0, width, canvas.height, 0, 1);
      pass.setVertexBuffer(0, skin.panes[pane]);
      // The floor goes first and writes no depth, so whatever sinks below it stays in sight.
      this.#ground.draw(pass, pane);
      surface.draw(pass, pane);
      if (picture.wireframe) surface.drawWireframe(pass);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  #characterFor(model: Model): Character {
    if (this.#character?.model === model) return this.#character;
    const old = this.#character;
    this.#character = undefined;
    for (const part of old ? [old.skin, old.surface, old.marks, old.picker] : []) part.destroy();

    const { device } = this.#resources;
    const [surface, skin] = [new Surface(device, model), new GpuSkin(device, model)];
    const picker = new Picker(device, {
      surface,
      panes: skin.panes,
      scene: this.#scene,
      sceneBuffer: this.#sceneBuffer,
    });
    if (model.images.length > 0) void surface.loadTextures().then(this.#onTextures);
    return (this.#character = { model, skin, surface, picker, marks: new Marks(device, model.vertexCount) });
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
