import { derived } from '../model/derived.ts';
import type { Model } from '../model/document.ts';
import { TEXTURE_SLOTS, type Material, type Texture, type TextureSlot } from '../model/material.ts';
import { memoized } from '../model/memoized.ts';
import { checked } from './errors.ts';
import { bindGroup, groupLayout } from './kernel.ts';
import type { Resources } from './resources.ts';
import { TextureBudget } from './texture-sizes.ts';
import { decodeImage, plainTexture, uploadImage } from './textures.ts';

/** Blended surfaces write depth, so what is all but invisible must not be drawn. */
const BLEND_CUTOFF = 0.02;
/** An image is whole in memory while it is decoded: 256 MB at 8,192 texels square. */
const DECODES_AT_ONCE = 2;
/** The size of `Material` in `shaders/material.wgsl`. */
const MATERIAL_FLOATS = 40;
/** These hold sRGB colours, and the others plain numbers. */
const COLOR_SLOTS: readonly TextureSlot[] = ['color', 'emissive', 'shade', 'matcap', 'rim'];

const WHITE = [255, 255, 255, 255];
const BLACK = [0, 0, 0, 255];
/** What a slot reads until its image is in, if not white: no tilt, no glow and no metal. */
const STAND_INS: Partial<Record<TextureSlot, number[]>> = {
  normal: [128, 128, 255, 255],
  emissive: BLACK,
  metalRough: [255, 255, 0, 255],
  shift: BLACK,
  matcap: BLACK,
};

export const materialLayout = derived((device: GPUDevice) =>
  groupLayout(device, GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT, [
    'uniform',
    ...TEXTURE_SLOTS.flatMap(() => ['texture', 'sampler'] as const),
  ]),
);

/** One model's materials and textures on the GPU. */
export class Materials {
  /** For each material, its bind group of `materialLayout`. */
  readonly groups: GPUBindGroup[];

  readonly #resources: Resources;
  readonly #model: Model;
  readonly #uniforms: GPUBuffer[];
  readonly #standIns: GPUTextureView[];
  readonly #samplers = new Map<string, GPUSampler>();
  /** By `viewKey`, the images that are in. */
  readonly #views = new Map<string, GPUTextureView>();
  #stopped = false;

  constructor(resources: Resources, model: Model) {
    this.#resources = resources;
    this.#model = model;
    const made = new Map<number[], GPUTextureView>();
    this.#standIns = TEXTURE_SLOTS.map((slot) => {
      const texel = STAND_INS[slot] ?? WHITE;
      return memoized(made, texel, () => plainTexture(resources, texel));
    });
    this.#uniforms = model.materials.map((material) =>
      resources.buffer('material', GPUBufferUsage.UNIFORM, recordOf(material)),
    );
    this.groups = model.materials.map((_, i) => this.#bind(i));
  }

  /**
   * A textured material is plain until its image is in. Gives the names of images that could not be decoded.
   * `detail` is as for `TextureBudget`.
   */
  async loadTextures(detail: number): Promise<string[]> {
    const { images, materials } = this.#model;
    const uses = new Map<number, Use[]>();
    materials.forEach(({ textures }, material) => {
      for (const slot of TEXTURE_SLOTS)
        if (textures[slot]) memoized(uses, textures[slot].image, () => []).push({ material, slot });
    });
    // Small files go first, so that large ones get what they leave of the budget.
    const waiting = [...uses.keys()].sort((a, b) => images[a].bytes.length - images[b].bytes.length);
    const budget = new TextureBudget(waiting.length, detail);
    const failed: string[] = [];
    const loadInTurn = async (): Promise<void> => {
      while (waiting.length > 0 && !this.#stopped) {
        const image = waiting.shift()!;
        const bitmap = await decodeImage(images[image], budget).catch(() => undefined);
        if (bitmap) await this.#showImage(image, bitmap, uses.get(image)!);
        else failed.push(images[image].name);
      }
    };
    await Promise.all(Array.from({ length: DECODES_AT_ONCE }, loadInTurn));
    return failed;
  }

  /** No more textures are loaded. Call it before the resources are destroyed. */
  stop(): void {
    this.#stopped = true;
  }

  /** Closes the bitmap. Resolves once the GPU has taken it, so that copies do not pile up. */
  async #showImage(image: number, bitmap: ImageBitmap, uses: readonly Use[]): Promise<void> {
    const { device } = this.#resources;
    for (const { material, slot } of this.#stopped ? [] : uses) {
      memoized(this.#views, viewKey(image, slot), () =>
        checked(device, () => uploadImage(this.#resources, bitmap, COLOR_SLOTS.includes(slot))),
      );
      this.groups[material] = this.#bind(material);
    }
    bitmap.close();
    // A lost device may reject, and is dealt with elsewhere.
    await device.queue.onSubmittedWorkDone().catch(() => undefined);
  }

  #bind(material: number): GPUBindGroup {
    const { device } = this.#resources;
    const { textures } = this.#model.materials[material];
    const bindings = TEXTURE_SLOTS.flatMap((slot, i) => {
      const texture = textures[slot];
      const view = texture && this.#views.get(viewKey(texture.image, slot));
      return [view ?? this.#standIns[i], this.#samplerFor(texture)];
    });
    return bindGroup(device, materialLayout(device), [this.#uniforms[material], ...bindings]);
  }

  #samplerFor({ wrapU, wrapV, nearest }: Partial<Texture> = {}): GPUSampler {
    return memoized(this.#samplers, `${wrapU} ${wrapV} ${nearest}`, () =>
      this.#resources.device.createSampler({
        addressModeU: wrapU,
        addressModeV: wrapV,
        magFilter: nearest ? 'nearest' : 'linear',
        minFilter: 'linear',
        mipmapFilter: 'linear',
      }),
    );
  }
}

interface Use {
  readonly material: number;
  readonly slot: TextureSlot;
}

/** An image that is read both as colours and as numbers is uploaded twice. */
const viewKey = (image: number, slot: TextureSlot): string => `${image} ${COLOR_SLOTS.includes(slot)}`;

/** As `Material` in `shaders/material.wgsl`, a row of four numbers at a time. */
function recordOf(material: Material): Float32Array {
  const { alphaMode, specular, toon } = material;
  const cutoff = { opaque: -1, mask: material.alphaCutoff, blend: BLEND_CUTOFF }[alphaMode];
  const rows = [
    material.color,
    [...material.emissive, cutoff],
    [Number(alphaMode === 'blend'), material.metallic, material.roughness, material.normalScale],
    [material.reflectance * specular, specular, material.occlusionStrength, toon?.shiftScale ?? 0],
  ];
  if (toon) {
    rows.push(
      [...toon.shade, toon.shift],
      [...toon.matcap, toon.hardness],
      [...toon.rim, toon.rimPower],
      [...toon.outline, toon.outlineWidth],
      [toon.evenness, toon.rimLift, toon.rimLighting, toon.outlineLighting],
      [toon.outlineReach],
    );
  }
  const record = new Float32Array(MATERIAL_FLOATS);
  record.set(rows.flat());
  return record;
}
