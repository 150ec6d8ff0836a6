// MToon, from a material's extension in VRM 1, or from the list of Unity's settings in VRM 0.
import type { GLTF } from '@gltf-transform/core';
import { toTriple, type Triple } from '../../math/types.ts';
import type { Material, TextureSlot, Toon } from '../../model/material.ts';
import { colorOr, numberOr } from './factors.ts';
import type { Gltf } from './glb.ts';
import { extensionOf } from './lookup.ts';

/** Further than any camera is. */
const ANY_DEPTH = 1e9;
/** Unity's render queue for what is transparent. */
const TRANSPARENT_QUEUE = 3000;
/** In VRM 1, blended materials that write depth are drawn before all that do not. */
const DEPTH_WRITERS_FIRST = -19;

interface MToon {
  readonly textures: Partial<Record<TextureSlot, GLTF.ITextureInfo>>;
  /** These take the place of what the glTF material says. */
  readonly settings: Partial<Material> & { readonly toon: Toon };
}

interface Version0 {
  readonly shader?: string;
  readonly renderQueue?: number;
  readonly floatProperties?: Record<string, unknown>;
  readonly vectorProperties?: Record<string, unknown>;
  readonly textureProperties?: Record<string, number>;
}

/** Undefined for a material that is not MToon. */
export function mtoonOf(json: Gltf, index: number): MToon | undefined {
  const material = json.materials![index];
  const extension = extensionOf<Record<string, unknown>>(material, 'VRMC_materials_mtoon');
  if (extension) return fromVersion1(extension);
  const listed = extensionOf<{ materialProperties?: Version0[] }>(json, 'VRM')?.materialProperties?.[index];
  return listed?.shader === 'VRM/MToon' ? fromVersion0(listed, material) : undefined;
}

function fromVersion1(mtoon: Record<string, unknown>): MToon {
  const texture = (name: string): (GLTF.ITextureInfo & { scale?: number }) | undefined =>
    mtoon[`${name}Texture`] as GLTF.ITextureInfo | undefined;
  const number = (name: string, fallback: number): number => numberOr(mtoon[`${name}Factor`], fallback);
  const color = (name: string, grey = 0): Triple => colorOr(mtoon[`${name}Factor`], grey);
  const isOnScreen = mtoon.outlineWidthMode === 'screenCoordinates';
  const hasOutline = isOnScreen || mtoon.outlineWidthMode === 'worldCoordinates';
  return {
    textures: {
      shade: texture('shadeMultiply'),
      shift: texture('shadingShift'),
      matcap: texture('matcap'),
      rim: texture('rimMultiply'),
      outline: texture('outlineWidthMultiply'),
    },
    settings: {
      drawOrder:
        numberOr(mtoon.renderQueueOffsetNumber, 0) + (mtoon.transparentWithZWrite ? DEPTH_WRITERS_FIRST : 0),
      toon: {
        shade: color('shadeColor'),
        shift: number('shadingShift', 0),
        shiftScale: numberOr(texture('shadingShift')?.scale, 1),
        hardness: number('shadingToony', 0.9),
        evenness: number('giEqualization', 0.9),
        matcap: color('matcap', 1),
        rim: color('parametricRimColor'),
        rimPower: number('parametricRimFresnelPower', 5),
        rimLift: number('parametricRimLift', 0),
        rimLighting: number('rimLightingMix', 1),
        outlineLighting: number('outlineLightingMix', 1),
        outline: color('outlineColor'),
        outlineWidth: hasOutline ? number('outlineWidth', 0) : 0,
        outlineReach: isOnScreen ? ANY_DEPTH : 0,
      },
    },
  };
}

const toLinear = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;

function fromVersion0(listed: Version0, material: GLTF.IMaterial): MToon {
  const number = (name: string, fallback: number): number =>
    numberOr(listed.floatProperties?.[name], fallback);
  const color = (name: string, grey = 0): Triple =>
    toTriple(colorOr(listed.vectorProperties?.[name], grey).map(toLinear));
  // Every texture is placed as the main one is.
  const texture = (name: string): GLTF.ITextureInfo | undefined => {
    const index = listed.textureProperties?.[name];
    return index === undefined ? undefined : { ...material.pbrMetallicRoughness?.baseColorTexture, index };
  };
  // Version 0 gives the cosines between which shade turns to light. Version 1 gives their middle and their distance.
  const shaded = number('_ShadeShift', 0);
  const lit = 1 + (shaded - 1) * number('_ShadeToony', 0.9);
  // None, in centimetres, or in hundredths of half the picture's height.
  const outlineMode = number('_OutlineWidthMode', 0);
  const queue = numberOr(listed.renderQueue, -1);
  const main = listed.vectorProperties?.['_Color'];
  return {
    textures: {
      normal: texture('_BumpMap'),
      emissive: texture('_EmissionMap'),
      shade: texture('_ShadeTexture'),
      matcap: texture('_SphereAdd'),
      rim: texture('_RimTexture'),
      outline: texture('_OutlineWidthTexture'),
    },
    settings: {
      // The glTF material is only a fallback, and its factor may be in sRGB, or be left white.
      ...(Array.isArray(main) && { color: [...color('_Color', 1), numberOr(main[3], 1)] }),
      // Unity keeps this one colour linear.
      emissive: colorOr(listed.vectorProperties?.['_EmissionColor'], 0),
      normalScale: number('_BumpScale', 1),
      drawOrder: queue < 0 ? 0 : queue - TRANSPARENT_QUEUE,
      toon: {
        shade: color('_ShadeColor', 0.85),
        shift: -(shaded + lit) / 2,
        shiftScale: 0,
        hardness: 1 - (lit - shaded) / 2,
        evenness: 1 - number('_IndirectLightIntensity', 0.1),
        matcap: [1, 1, 1],
        rim: color('_RimColor'),
        rimPower: number('_RimFresnelPower', 1),
        rimLift: number('_RimLift', 0),
        rimLighting: number('_RimLightingMix', 0),
        outlineLighting: number('_OutlineColorMode', 0) * number('_OutlineLightingMix', 1),
        outline: color('_OutlineColor'),
        outlineWidth: number('_OutlineWidth', 0) * ([0, 0.01, 0.005][outlineMode] ?? 0),
        outlineReach: outlineMode === 2 ? number('_OutlineScaledMaxDistance', 1) : 0,
      },
    },
  };
}
