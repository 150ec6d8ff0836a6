// How a surface is shaded. All colours are linear.
import type { Triple } from '../math/types.ts';

/** What a material may read from a texture. The last five are MToon's. */
export const TEXTURE_SLOTS = [
  'color',
  'normal',
  'emissive',
  'occlusion',
  'metalRough',
  'shade',
  'shift',
  'matcap',
  'rim',
  'outline',
] as const;
export type TextureSlot = (typeof TEXTURE_SLOTS)[number];

export type Wrap = 'repeat' | 'mirror-repeat' | 'clamp-to-edge';

export interface Texture {
  readonly image: number;
  /** Where it is read: 0 for a primitive's `uvs`, and from 1 for its `moreUvs`. */
  readonly uvSet: number;
  readonly wrapU: Wrap;
  readonly wrapV: Wrap;
  /** Magnified without smoothing, as pixel art wants. */
  readonly nearest: boolean;
}

/** MToon's settings, as VRM 1 defines them. */
export interface Toon {
  readonly shade: Triple;
  /** Moves the edge of the shade. The `shift` texture adds to it, times `shiftScale`. */
  readonly shift: number;
  readonly shiftScale: number;
  /** How hard that edge is, from 0 to 1. */
  readonly hardness: number;
  /** How far the surrounding light is evened out over all directions, from 0 to 1. */
  readonly evenness: number;
  readonly matcap: Triple;
  readonly rim: Triple;
  readonly rimPower: number;
  readonly rimLift: number;
  /** How much the rim, and the outline, are multiplied by the light. */
  readonly rimLighting: number;
  readonly outlineLighting: number;
  readonly outline: Triple;
  /** In metres. With an `outlineReach`, it is a share of the picture's height. */
  readonly outlineWidth: number;
  /** Up to this depth the outline keeps its width on screen. 0 for a width in metres. */
  readonly outlineReach: number;
}

export interface Material {
  /** Possibly repeated, but never empty. */
  readonly name: string;
  readonly color: readonly [red: number, green: number, blue: number, alpha: number];
  /** Each multiplies the factor of its name. */
  readonly textures: Readonly<Partial<Record<TextureSlot, Texture>>>;
  /** With its strength, so it may exceed 1. */
  readonly emissive: Triple;
  readonly metallic: number;
  readonly roughness: number;
  /** The share of light that a non-metal reflects head on, and a factor on all that it reflects. */
  readonly reflectance: number;
  readonly specular: number;
  readonly normalScale: number;
  readonly occlusionStrength: number;
  readonly alphaMode: 'opaque' | 'mask' | 'blend';
  readonly alphaCutoff: number;
  /** Among blended materials, a greater one is drawn later. */
  readonly drawOrder: number;
  readonly doubleSided: boolean;
  readonly unlit: boolean;
  readonly toon?: Toon;
}

export const PLAIN_MATERIAL: Material = {
  name: 'No material',
  color: [0.6, 0.6, 0.6, 1],
  textures: {},
  emissive: [0, 0, 0],
  metallic: 0,
  roughness: 0.7,
  reflectance: 0.04,
  specular: 1,
  normalScale: 1,
  occlusionStrength: 1,
  alphaMode: 'opaque',
  alphaCutoff: 0.5,
  drawOrder: 0,
  doubleSided: false,
  unlit: false,
};
