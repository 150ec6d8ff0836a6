import dualSkinShader from '../../shaders/dual-skin.wgsl?raw';
import type { Document } from '../model/document.ts';
import type { State } from '../model/rig.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { DualPalette } from '../weights/dual-palette.ts';
import { paletteLayout, SLOT_SIZE, writePalette, type PaletteLayout } from '../weights/palette.ts';
import { PaletteTexture } from './palette-texture.ts';
import { Resources } from './resources.ts';
import type { GpuSkin } from './skinning.ts';
import type { StoredVertices } from './stored-vertices.ts';
import { VERTEX_BYTES } from './vertices.ts';
import { defineWeightsKernel, WeightsPass } from './weights-pass.ts';

const dualKernel = defineWeightsKernel(dualSkinShader, [
  'floatTexture',
  'floatTexture',
  'read',
  'write',
  'read',
  'write',
]);

/** What lasts for as long as the palette's layout does. */
interface Tables {
  readonly layout: PaletteLayout;
  readonly palette: Float64Array;
  readonly dual: DualPalette;
  readonly scales: PaletteTexture;
  readonly motions: PaletteTexture;
  readonly armatures: PaletteTexture;
}

/** One state of a `GpuSkin`, blended as dual quaternions. It shares that skin's weights. */
export class DualSkin {
  /** A `Vertex` of `shaders/vertex.wgsl` for each vertex. */
  readonly vertices: GPUBuffer;
  /** Laid out as those of a `GpuSkin`. The first word of each is skinned. */
  readonly tangents: GPUBuffer;

  readonly #resources: Resources;
  readonly #stored: StoredVertices;
  readonly #skin: GpuSkin;
  readonly #pass: WeightsPass;
  #tables: Tables | undefined;

  constructor(stored: StoredVertices, skin: GpuSkin, state: State) {
    const { STORAGE, VERTEX } = GPUBufferUsage;
    const resources = new Resources(stored.device);
    this.vertices = resources.buffer(
      'skinned vertices',
      STORAGE | VERTEX,
      VERTEX_BYTES * stored.model.vertexCount,
    );
    this.tangents = resources.buffer('skinned tangents', STORAGE | VERTEX, skin.tangents.size);
    this.#resources = resources;
    this.#stored = stored;
    this.#skin = skin;
    this.#pass = new WeightsPass(resources, dualKernel(stored.device), skin, state);
  }

  /** The bones' scales, in the pose last skinned. */
  get scales(): GPUTextureView {
    return this.#tables!.scales.view;
  }

  /** Call it after the skin has resolved this state's weights, and applied the pose's blend shapes. */
  skin(pass: GPUComputePassEncoder, pose: Pose): void {
    const { layout, palette, dual, scales, motions, armatures } = this.#tablesFor(this.#skin.weights.doc);
    writePalette(layout, pose, palette);
    dual.split(palette);
    scales.uploadTable(dual.scales);
    motions.uploadTable(dual.motions);
    armatures.uploadTable(dual.armatures);
    this.#pass.run(pass, scales.view, [
      motions.view,
      armatures.view,
      this.#stored.vertices,
      this.vertices,
      this.#skin.tangents,
      this.tangents,
    ]);
  }

  destroy(): void {
    this.#resources.destroy();
  }

  #tablesFor(doc: Document): Tables {
    const layout = paletteLayout(doc);
    const old = this.#tables;
    if (old?.layout === layout) return old;
    for (const table of [old?.scales, old?.motions, old?.armatures]) this.#resources.free(table?.texture);
    const slots = layout.nodes.length;
    this.#tables = {
      layout,
      palette: new Float64Array(SLOT_SIZE * slots),
      dual: new DualPalette(doc),
      scales: new PaletteTexture(this.#resources, slots),
      motions: new PaletteTexture(this.#resources, slots),
      armatures: new PaletteTexture(this.#resources, slots),
    };
    return this.#tables;
  }
}
