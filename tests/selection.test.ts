import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setByMaps, setByWeight } from '../src/editor/by-weight.ts';
import { Editor } from '../src/editor/editor.ts';
import * as sets from '../src/editor/vertex-sets.ts';
import { insideOutline } from '../src/math/polygon.ts';
import { PLAIN_MATERIAL } from '../src/model/material.ts';
import { bonesOf } from '../src/model/skeleton/bones.ts';
import { forEachValue, mapOfOnes, valueAt } from '../src/model/weight-map.ts';
import { gridPart, skinOf } from './support/grid.ts';
import { limbGlb, open } from './support/gltf.ts';
import { arm, documentOf, withMaps, withRig } from './support/scenes.ts';

const listed = (set) => [...set.keys()].filter((vertex) => set[vertex]);
const ones = (...vertices) => mapOfOnes(Uint32Array.from(vertices));
function keysOf(map) {
  const keys = [];
  forEachValue(map, (vertex) => keys.push(vertex));
  return keys;
}

/**
 * Three meshes of 4 by 2 vertices. `left` and `right` meet at x = 3, where 3 and 7 have the twins 8 and 12. `near`
 * floats a centimetre over `left`, and has its material.
 */
function strips() {
  const places = [(x, y) => [x, y, 0], (x, y) => [x + 3, y, 0], (x, y) => [x, y, 0.01]];
  const parts = places.map((place, node) => {
    const part = gridPart(4, 2, place);
    const primitive = { material: node % 2, firstIndex: 0, indexCount: part.indices.length };
    return { ...part, node, primitives: [{ ...primitive, filePrimitive: 0, uvs: null, colors: null }] };
  });
  const nodes = ['left', 'right', 'near', 'bone'].map((name) => ({ name }));
  return documentOf({ nodes, skins: [{ joints: [3] }], parts, materials: [PLAIN_MATERIAL, PLAIN_MATERIAL] });
}
const hide = (mesh) => (doc) => withRig(doc, { hiddenMeshes: [{ mesh }] });

test('seam twins are selected together, and count once', () => {
  const { selection } = new Editor(strips());
  selection.vertices.value = ones(0, 8);
  expect(keysOf(selection.vertices.value)).toEqual([0, 3, 8]);
  expect(selection.count.value).toBe(2);
});

test('hiding drops vertices for good, and hiding all of them deselects', () => {
  const editor = new Editor(strips());
  const { vertices } = editor.selection;
  vertices.value = ones(0, 3, 9);
  editor.apply('Hide', hide('left'));
  expect(keysOf(vertices.value)).toEqual([8, 9]);
  vertices.value = ones(1, 9);
  expect(keysOf(vertices.value)).toEqual([9]);
  editor.undo();
  expect(keysOf(vertices.value)).toEqual([9]);
  editor.apply('Hide', hide('right'));
  expect(vertices.value).toBeUndefined();
});

test('the soft edge runs along the surface and across seams, and not over a gap or what is hidden', () => {
  const editor = new Editor(strips());
  const { vertices, strengths, softEdge } = editor.selection;
  vertices.value = ones(1, 5);
  expect(strengths.value).toBe(vertices.value);
  softEdge.value = 4;
  const at = (...list) => list.map((vertex) => valueAt(strengths.value, vertex));
  expect(at(1, 2, 3, 8, 9, 10)).toEqual([1, 0.84375, 0.5, 0.5, 0.15625, 0]);
  expect(at(16, 17, 18)).toEqual([0, 0, 0]);

  const before = strengths.value;
  editor.apply('Paint', (doc) => withMaps(doc, { bone: [1] }));
  expect(strengths.value).toBe(before);
  editor.apply('Hide', hide('right'));
  expect(at(3, 8, 9)).toEqual([0.5, 0, 0]);
  editor.open(strips());
  expect(softEdge.value).toBe(0);
});

test('grow, shrink and invert cross seams, and leave out what is hidden', () => {
  const doc = strips();
  const seam = sets.setOf(doc.model, [3, 7]);
  expect(listed(sets.grown(doc, seam))).toEqual([2, 3, 6, 7, 9, 13]);
  expect(sets.shrunk(doc, sets.grown(doc, seam))).toEqual(seam);
  const hidden = hide('left')(doc);
  expect(listed(sets.grown(hidden, seam))).toEqual([3, 7, 9, 13]);
  expect(listed(sets.inverted(hidden, seam)).slice(0, 3)).toEqual([9, 10, 11]);
});

test('shrinking is growing the inverse, and each keeps the order of sets', () => {
  const doc = skinOf([gridPart(6, 5)]);
  const property = fc.property(fc.array(fc.nat(29), { maxLength: 60 }), (vertices) => {
    const set = sets.setOf(doc.model, vertices);
    const shrunk = sets.shrunk(doc, set);
    expect(shrunk).toEqual(sets.inverted(doc, sets.grown(doc, sets.inverted(doc, set))));
    expect(listed(sets.combined(shrunk, set, 'subtract'))).toEqual([]);
    expect(sets.combined(sets.grown(doc, set), set, 'add')).toEqual(sets.grown(doc, set));
  });
  fc.assert(property, { seed: 16 });
});

test('a shell crosses meshes at a seam, and a material crosses a gap', () => {
  const { model } = strips();
  expect(listed(sets.wholeShells(model, sets.setOf(model, [0])))).toHaveLength(14);
  expect(listed(sets.wholeMaterial(model, 12))).toEqual([
    0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23,
  ]);
  expect(listed(sets.wholeMaterial(model, 6))).toEqual([3, 7, 9, 10, 11, 13, 14, 15]);
});

test('selecting by bone reads the raw map or the weight, and takes what rides on the bone', async () => {
  const doc = arm({ upper: [0.1, 0.3, -0.4], forearm: [0, 0.9, 1] });
  const bones = [...bonesOf(doc).all];
  expect(listed(setByMaps(doc, ['upper'], 0.1))).toEqual([1, 2]);
  expect(listed(await setByWeight(doc, bones.slice(0, 1), 'b', 0.5))).toEqual([0]);
  expect(listed(await setByWeight(doc, bones, 'b', 0.9))).toEqual([0, 1, 2]);

  const limb = await open(limbGlb());
  const { carrier } = limb.model.bindings.find((binding) => binding.carrier >= 0);
  expect(listed(await setByWeight(limb, [bonesOf(limb).byNode.get(carrier)], 'b', 0.5))).toHaveLength(16);
});

test('the selection knows what was picked last, and hiding is no pick', () => {
  const editor = new Editor(strips());
  const { selection } = editor;
  selection.vertices.value = ones(0, 9);
  selection.probe(1);
  selection.selectBone('bone');
  editor.apply('Hide', hide('left'));
  expect(selection.picked).toEqual(['owner', 'vertex', 'vertices']);
  selection.probe(1);
  selection.pickPiece(() => [2]);
  expect(selection.picked).toEqual(['piece', 'vertex', 'owner', 'vertices']);
});

test('Reselect undoes a stray click, but brings nothing from another model', () => {
  const editor = new Editor(strips());
  const { selection } = editor;
  selection.vertices.value = ones(0);
  selection.deselectVertices();
  selection.reselect();
  expect(keysOf(selection.vertices.value)).toEqual([0]);
  editor.open(arm());
  expect(selection.reselect()).toBe(false);
});

test('a lasso may be hollow, leave the pane, or go round twice', () => {
  const hook = insideOutline(
    [
      [0, -50],
      [9, -50],
      [9, 3],
      [3, 3],
      [3, 6],
      [9, 6],
      [9, 90],
      [0, 90],
    ],
    10,
  );
  expect([hook(5, 1), hook(5, 4.5), hook(1, 4.5), hook(5, 9.9), hook(-1, -1)]).toEqual([
    true,
    false,
    true,
    true,
    false,
  ]);
  const square = [
    [1, 1],
    [8, 1],
    [8, 8],
    [1, 8],
  ];
  expect(insideOutline([...square, ...square], 10)(4, 4)).toBe(true);
});
