import { describe, expect, test } from 'vitest';
import { poseAt } from '../src/evaluate/evaluate.ts';
import { frontIn, frontOf } from '../src/evaluate/facing.ts';
import { joinGlb, splitGlb } from '../src/formats/gltf/glb.ts';
import { missingTextures, supplyTextures } from '../src/formats/gltf/missing-textures.ts';
import { planDraws } from '../src/gpu/draws.ts';
import { readFileSync } from 'node:fs';
import { armRecords, binaryFbx, properties as fbxProperties } from './support/fbx.ts';
import { limbGlb, open, tube, turnAbout } from './support/gltf.ts';
import { imageOf, mappedLimbGlb } from './support/mapped-limb.ts';

const near = (values) => values.map((value) => expect.closeTo(value, 3));
const modelOf = async (options) => (await open(mappedLimbGlb(options))).model;
const setsOf = ({ textures }) =>
  Object.fromEntries(Object.entries(textures).map(([slot, { uvSet }]) => [slot, uvSet]));

describe('a glTF material', () => {
  test('reads each texture at its own set and transform', async () => {
    const { materials, parts } = await modelOf({ tangents: 0 });
    expect(setsOf(materials[0])).toEqual({ color: 0, normal: 0, emissive: 1, occlusion: 2, metalRough: 3 });
    expect(materials[0]).toMatchObject({
      emissive: [1.5, 1.5, 1.5],
      normalScale: 0.9,
      occlusionStrength: 0.6,
    });
    const { uvs, moreUvs, tangents } = parts[0].primitives[0];
    const [u, v] = uvs.subarray(16);
    const [cos, sin] = [Math.cos(0.5), Math.sin(0.5)];
    expect(moreUvs.map((set) => [set[16], set[17]])).toEqual(
      [
        [0.2 + cos * v + sin * 3 * u, cos * 3 * u - sin * v],
        [v, 3 * u],
        [2 * u, v],
      ].map(near),
    );
    expect(tangents).toHaveLength(4 * parts[0].vertexCount);
  });

  test('keeps no image or tangent that it does not show', async () => {
    const { images, parts } = await modelOf({
      tangents: 0,
      material: { extensions: { KHR_materials_unlit: {} } },
    });
    expect([images.length, parts[0].primitives[0].tangents]).toEqual([1, undefined]);
  });

  test('opens without a damaged map or damaged tangents, and says so', async () => {
    const { materials, parts, notices } = await modelOf({
      tangents: NaN,
      change(json) {
        json.materials[0].emissiveTexture.index = 40;
        json.images[2] = { uri: 'lost.png' };
      },
    });
    expect(materials[0]).toMatchObject({ emissive: [0, 0, 0], metallic: 0 });
    expect([setsOf(materials[0]), parts[0].primitives[0].tangents]).toEqual([
      { color: 0, normal: 0 },
      undefined,
    ]);
    expect(notices).toEqual(
      [
        /own tangents cannot be shown/,
        /texture of "material_0" cannot be shown/,
        /"lost.png" was not found/,
      ].map((words) => expect.stringMatching(words)),
    );
  });
});

test("VRM 0's MToon turns from shade to light between the cosines that it gives", async () => {
  const properties = {
    shader: 'VRM/MToon',
    floatProperties: { _ShadeShift: -0.4, _ShadeToony: 0.75, _OutlineWidthMode: 1, _OutlineWidth: 0.5 },
    vectorProperties: { _ShadeColor: [0.5, 0, 1, 1], _Color: [1, 0.5, 0, 0.5] },
    textureProperties: { _ShadeTexture: 2, _SphereAdd: 3 },
  };
  const { materials } = await modelOf({
    change: (json) => (json.extensions = { VRM: { materialProperties: [properties] } }),
  });
  const { shift, hardness, shade, outlineWidth, outlineReach } = materials[0].toon;
  expect([hardness - 1 - shift, 1 - hardness - shift]).toEqual(near([-0.4, -0.05]));
  expect([...shade, outlineWidth, outlineReach]).toEqual(near([0.214, 0, 1, 0.005, 0]));
  expect(materials[0].color).toEqual(near([1, 0.214, 0, 0.5]));
  expect(setsOf(materials[0])).toEqual({ color: 0, shade: 0, matcap: 0 });
});

test.each([
  ['NormalMap', 'normal', [0, 0, 0]],
  ['EmissiveColor', 'emissive', [1, 1, 1]],
])("an FBX's %s is read, whether it is embedded or supplied later", async (property, slot, emissive) => {
  const bytes = Buffer.from(imageOf(() => [0.5, 0.5, 1]).uri.split(',')[1], 'base64');
  const fbx = (texture) =>
    open(binaryFbx(armRecords({ texture: { path: 'map.png', property, ...texture } })), 'arm.fbx');
  const { source } = await fbx();
  expect(missingTextures(source)).toEqual(['map.png']);
  for (const { model } of [
    await fbx({ bytes: new Uint8Array(bytes) }),
    await open(supplyTextures(source, new Map([['map.png', bytes]]))),
  ]) {
    expect(setsOf(model.materials[0])).toEqual({ [slot]: 0 });
    expect(model.materials[0]).toMatchObject({ emissive, color: [0.5, 0.25, 1, 1] });
    expect(model.parts[0].primitives[0].uvs).not.toBeNull();
  }
});

test("an FBX's emissive map is as strong as its factor says", async () => {
  const bytes = new Uint8Array(Buffer.from(imageOf(() => [1, 1, 1]).uri.split(',')[1], 'base64'));
  const fbx = (EmissiveFactor, more) => {
    const change = ({ objects }) =>
      (objects.find(([kind]) => kind === 'Material')[2][1] = fbxProperties({ EmissiveFactor }));
    const texture = { path: 'map.png', property: 'EmissiveColor', ...more };
    return open(binaryFbx(armRecords({ texture, change })), 'arm.fbx');
  };
  const supplied = await open(supplyTextures((await fbx(0.25)).source, new Map([['map.png', bytes]])));
  const docs = [await fbx(0, { bytes }), await fbx(0.25, { bytes }), supplied];
  expect(docs.map(({ model }) => model.materials[0].emissive[0])).toEqual([0, 0.25, 0.25]);
});

describe('the records that picking reads', () => {
  const runsOf = (model) => {
    const { draws, runs } = planDraws(model);
    const [{ firstVertex }] = model.parts;
    const at = (shift) => runs.find(({ firstRecord }) => firstRecord === firstVertex + shift);
    return draws.map(({ recordShift }) => at(recordShift));
  };

  test("are not another primitive's further coordinates, which would make it clear", async () => {
    const model = await modelOf({
      change(json) {
        const second = { index: 0, texCoord: 1 };
        json.materials = [
          { pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, occlusionTexture: second },
          { pbrMetallicRoughness: { baseColorTexture: second }, alphaMode: 'MASK' },
        ];
        const [first] = json.meshes[0].primitives;
        json.meshes[0].primitives = [first, { ...first, material: 1 }];
      },
    });
    expect(model.parts[0].primitives).toHaveLength(2);
    expect(runsOf(model).map(({ second }) => second)).toEqual(['colors', 'colors']);
  });

  test('have no vertex colours under MToon, which ignores them', async () => {
    const model = await modelOf({
      material: { alphaMode: 'MASK', extensions: { VRMC_materials_mtoon: {} } },
      change(json, store) {
        const clear = tube({ rings: 11, sides: 32 }).normals.map(() => [1, 1, 1, 0]);
        for (const { attributes } of json.meshes[0].primitives) attributes.COLOR_0 = store(clear, 'VEC4');
      },
    });
    expect(model.parts[0].primitives[0].colors).not.toBeNull();
    expect(runsOf(model)[0].sources[1]).toBeNull();
  });
});

test('a humanoid is faced whichever way it is turned or mirrored, and anything else as its format says', async () => {
  const file = readFileSync(new URL('../assets/Rusty.glb', import.meta.url));
  for (const [degrees, mirror, quarters] of [
    [0, 1, 0],
    [180, 1, 2],
    [80, 1, 1],
    [-90, 1, 3],
    [180, -1, 2],
  ]) {
    const { json, bin } = splitGlb(new Uint8Array(file));
    const root = {
      children: json.scenes[0].nodes,
      rotation: turnAbout([0, 1, 0], degrees),
      scale: [mirror, 1, 1],
    };
    json.scenes[0].nodes = [json.nodes.push(root) - 1];
    const doc = await open(joinGlb(json, [bin]));
    const fronts = [frontOf(doc), frontIn(doc, poseAt(doc, { source: 0, time: 0 }))];
    expect(fronts, `${degrees}°`).toEqual(near([quarters, quarters].map((count) => (count * Math.PI) / 2)));
  }
  expect(frontOf(await open(limbGlb()))).toBe(0);
  expect(frontOf(await open(limbGlb({ change: (json) => (json.extensions = { VRM: {} }) })))).toBe(Math.PI);
});
