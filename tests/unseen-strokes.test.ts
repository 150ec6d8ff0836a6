// A stroke that cannot show is explained once, and its remedy makes it show.
import { computed, signal } from '@preact/signals-core';
import { expect, test } from 'vitest';
import { Messages } from '../src/app/messages.ts';
import { explainUnseenStrokes } from '../src/app/unseen-strokes.ts';
import { Editor } from '../src/editor/editor.ts';
import { PaintSettings } from '../src/tools/paint-settings.ts';
import { brushTarget, planStroke } from '../src/tools/stroke-targets.ts';
import { engineSkinning, plainSkinning } from '../src/weights/pane.ts';
import { gridPart, skinOf } from './support/grid.ts';
import { gap, posed } from './support/measure.ts';
import { arm, values, withMaps, withRig } from './support/scenes.ts';

/** The arm's vertices: all `upper`, shared, and all `forearm`. */
const [SHOULDER, ELBOW, WRIST] = [0, 1, 2];
const ALL_STATES = ['a', 'b', 'c'].map(plainSkinning);

function studio(doc = arm(), { bone = 'forearm', panes = ALL_STATES } = {}) {
  const editor = new Editor(doc);
  const messages = new Messages();
  const brush = new PaintSettings(editor.committed);
  const display = { mode: signal('paint'), view: signal('weight'), wireframe: signal(false) };
  const context = { editor, messages, brush, display, edit: (label, edit) => editor.apply(label, edit) };
  explainUnseenStrokes(
    context,
    computed(() => panes),
  );
  editor.selection.selectBone(bone);
  const stroke = (name, ...vertices) => {
    const target = brushTarget(context, brush, planStroke(editor.selection, brush, name, false), undefined);
    target.lay([new Map(vertices.map((vertex) => [vertex, 1]))]);
    target.finish(true);
  };
  const said = () => messages.shown.value.map(({ text }) => text).join(' ');
  const offer = () => messages.shown.value.find(({ action }) => action).action;
  return { ...context, stroke, said, offer };
}

test('a stroke that shows is not remarked on, even if a part of it is on a lone weight', () => {
  const { stroke, said } = studio(withRig(arm(), { falloff: 1 }));
  stroke('subtract', ELBOW, WRIST);
  stroke('add', SHOULDER);
  stroke('relax', WRIST);
  expect(said()).toBe('');
});

test('only the panes on show count', () => {
  const { stroke, said } = studio(arm(), { panes: [plainSkinning('c')] });
  stroke('subtract', WRIST);
  expect(said()).toBe('');
});

test('subtracting from a lone weight is explained once, and the remedy covers the strokes since', () => {
  const { editor, messages, stroke, said, offer } = studio();
  stroke('subtract', WRIST);
  expect(said()).toContain('does not show in A or B, because "forearm" is the only bone there');
  const { label, run } = offer();
  messages.clear();
  stroke('subtract', WRIST);
  expect(said()).toBe('');
  expect(label).toBe('Give the weight to upper');
  run();
  expect(values(editor.doc.value, 'upper')).toEqual([1, 0.5, expect.closeTo(0.2, 6)]);
  for (let i = 0; i < 3; i++) editor.undo();
  expect(run).toThrow('no longer any weight');
});

test('with auto-normalize, the remedy does what the stroke could not', () => {
  const { editor, brush, stroke, said, offer } = studio();
  brush.autoNormalize.value = true;
  stroke('subtract', WRIST);
  expect(said()).toContain('changed nothing, because "forearm" is the only bone there');
  offer().run();
  const weights = ['upper', 'forearm'].map((name) => values(editor.doc.value, name)[WRIST]);
  expect(weights).toEqual([expect.closeTo(0.1, 6), expect.closeTo(0.9, 6)]);
});

test('adding to a lone weight offers the map, until the artist leaves Paint', () => {
  const { display, stroke, said, offer } = studio();
  stroke('add', WRIST);
  expect(said()).toContain('already has all the weight');
  offer().run();
  expect(display.view.value).toBe('map');
  display.mode.value = 'pose';
  expect(said()).toBe('');
});

test('a bone that is too far away does not show in A', () => {
  const { stroke, said } = studio();
  stroke('add', SHOULDER);
  expect(said()).toContain('does not show in A, because distance counts there');
});

const bones = (settings) =>
  withRig(arm(), { bones: { ...settings, forearm: { tail: [2, 0, 0], ...settings.forearm } } });

test.each([
  ['A or B, because "forearm" pulls negatively', arm(), 'subtract'],
  ['in A, because it is past the limited range', bones({ forearm: { range: [0, 0.2] } }), 'add'],
  ['in A, because it is inside the minimum range of "upper"', bones({ upper: { range: [0.3, 5] } }), 'add'],
  ['in A, because the strength of "forearm"', bones({ forearm: { strength: 0 } }), 'add'],
  ['in A, B, or C, because "forearm" is inactive', bones({ forearm: { active: false } }), 'add'],
])('a stroke does not show %s, and the remedy makes it', (words, doc, brush) => {
  const { editor, stroke, said, offer } = studio(withRig(doc, { falloff: 1 }));
  const moved = () => gap(posed(editor.doc.value, 'a'), posed({ ...editor.doc.value, maps: doc.maps }, 'a'));
  stroke(brush, SHOULDER);
  expect(said()).toContain(words);
  expect(moved()).toBe(0);
  offer().run();
  expect(moved()).toBeGreaterThan(1e-4);
});

const crowded = withMaps(
  skinOf([gridPart(2, 2)], ['a', 'b', 'c', 'd', 'e']),
  Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [name, Array(4).fill(0.25)])),
);

test.each([
  ['Faster bones keeps the four', withRig(crowded, { fasterBones: true }), plainSkinning('b')],
  ["the engine pane, because the engine's rules", crowded, engineSkinning({ state: 'b', maxInfluences: 4 })],
])('a fifth bone does not show: %s', (words, doc, pane) => {
  const { stroke, said } = studio(doc, { bone: 'e', panes: [pane] });
  stroke('add', 0);
  expect(said()).toContain(words);
});

test('a bound, a lock and a brush between vertices are each explained', () => {
  const { editor, brush, display, stroke, said, offer } = studio(withRig(arm(), { lockedMaps: ['upper'] }));
  brush.bounded.value = true;
  stroke('add', WRIST);
  expect(said()).toContain('"Stop at 0 and 1"');
  brush.autoNormalize.value = true;
  stroke('add', ELBOW);
  expect(said()).toMatch(
    /^That stroke changed nothing, because [^.]*"upper" cannot give way while locked\.$/,
  );
  offer().run();
  expect(editor.doc.value.rig.lockedMaps).toEqual([]);
  stroke('add');
  expect(said()).toContain('none was under the brush');
  offer().run();
  expect(display.wireframe.value).toBe(true);
});
