// A static mesh or a rigid prop gets a skin from a solver.
import { expect, test } from 'vitest';
import { checkSkin } from '../src/checks/checks.ts';
import { exportGlb } from '../src/formats/export.ts';
import { splitGlb } from '../src/formats/gltf/glb.ts';
import { saveProject } from '../src/formats/project.ts';
import { runJob } from '../src/jobs/jobs.ts';
import { valueAt } from '../src/model/weight-map.ts';
import { verticesOfMesh } from './support/dressed.ts';
import { limbGlb, open, primitiveOf, tube, turnAbout } from './support/gltf.ts';
import { bindPoint, contents, gap, posed, validatorErrors } from './support/measure.ts';

/** Each puts a tube of half the size over the elbow. The numbers are the limb's nodes. */
const PLACES = {
  'at the root': (json, node) => json.scenes[0].nodes.push(node),
  'under the armature': (json, node) => json.nodes[0].children.push(node),
  'on a bone': (json, node) => json.nodes[1].children.push(node),
};

const withSleeve = (place) =>
  limbGlb({
    sides: 8,
    change(json, store) {
      const cloth = tube({ to: 0.5, rings: 6, sides: 8, radius: 0.115 });
      const mesh = json.meshes.push({ primitives: [primitiveOf(store, cloth)] }) - 1;
      const transform = { translation: [0, 0.5, 0], rotation: turnAbout([0, 1, 0], 45), scale: [2, 2, 2] };
      place(json, json.nodes.push({ name: 'sleeve', mesh, ...transform }) - 1);
    },
  });

const SOLVERS = {
  transfer: (doc, scope) => runJob('transfer', doc, { scope }),
  bind: (doc, scope) => runJob('bind', doc, { scope }),
};
const CASES = Object.keys(SOLVERS).flatMap((solver) => Object.keys(PLACES).map((place) => [solver, place]));

test.each(CASES)('%s gives a skin to a mesh %s, which stays where it is', async (solver, place) => {
  const before = await open(withSleeve(PLACES[place]));
  const { doc, shortfalls } = await SOLVERS[solver](before, { meshes: ['sleeve'], maxInfluences: 4 });
  expect(shortfalls).toEqual([]);
  expect(gap(posed(doc, 'b', 0, 0), posed(before, 'b', 0, 0))).toBeLessThan(1e-6);
  for (const vertex of verticesOfMesh(doc, 'sleeve')) {
    const y = bindPoint(doc, vertex)[1];
    if (Math.abs(y - 1) > 0.45)
      expect(valueAt(doc.maps.get(y > 1 ? 'lower' : 'upper'), vertex)).toBeGreaterThan(0.8);
  }
  const titles = (one) => checkSkin(one, {}).map(({ title }) => title);
  expect(titles(before)).toEqual(expect.arrayContaining(titles(doc)));
  expect(contents(await open(saveProject(doc)))).toEqual(contents(doc));

  const { bytes, warnings } = exportGlb(doc, { state: 'b' });
  const { nodes, skins } = splitGlb(bytes).json;
  const { joints } = skins[nodes.find(({ name }) => name === 'sleeve').skin];
  expect(['upper', 'lower', 'hand']).toEqual(
    expect.arrayContaining(joints.map((joint) => nodes[joint].name)),
  );
  expect(gap(posed(await open(bytes)), posed(doc))).toBeLessThan(1e-6);
  expect([warnings, await validatorErrors(bytes)]).toEqual([[], []]);
});
