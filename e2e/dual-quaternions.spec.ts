import { vec3d } from 'wgpu-matrix';
import { poseAt } from '../src/evaluate/evaluate.ts';
import { DUAL_QUATERNION_EXTRAS } from '../src/formats/gltf/dual-quaternions.ts';
import { toTriple } from '../src/math/types.ts';
import { skinMesh } from '../src/weights/skin.ts';
import { limbGlb, open, turnAbout } from '../tests/support/gltf.ts';
import { values } from '../tests/support/scenes.ts';
import { expect, test } from './support/fixtures.ts';

/** As an FBX that asks for dual quaternions is converted. Blended linearly, its elbow has a radius of 17 mm, not 200. */
const WRUNG = limbGlb({
  change(json, store) {
    const twist = turnAbout([0, 1, 0], 170);
    json.animations[0].samplers[0].output = store([twist, twist], 'VEC4');
    json.skins[0].extras = DUAL_QUATERNION_EXTRAS;
  },
});
const ON_THE_ELBOW = [0.12, 1, 0.16];

test('a file offers dual quaternions, and that pane is measured, probed and painted as it is drawn', async ({
  app,
  page,
}) => {
  const original = await open(WRUNG);
  const { positions } = skinMesh(original, poseAt(original, { source: 0, time: 0 }), 'b', 'dq');
  const offElbow = (vertex) => vec3d.distance(toTriple(positions, 3 * vertex), ON_THE_ELBOW);
  await page.addInitScript(() => {
    const createShaderModule = Reflect.get(GPUDevice.prototype, 'createShaderModule');
    window.compiled = '';
    GPUDevice.prototype.createShaderModule = function (descriptor) {
      window.compiled += descriptor.code;
      return createShaderModule.call(this, descriptor);
    };
  });
  const compiledExtras = () => page.evaluate(() => window.compiled.match(/fn (rigidOf|volumeOf)/g));
  await app.startWith('wrung.glb', WRUNG);
  expect(await compiledExtras()).toBeNull();
  await app.click('Show both', 'Distance');
  await expect(page.locator('.pane')).toHaveText([
    /Dual quaternions.*The reference/,
    /Up to 18\d mm from B \(DQ\), mean \d+/,
  ]);
  expect(await compiledExtras()).toEqual(['fn rigidOf']);

  const point = (await app.projector())(ON_THE_ELBOW, 0);
  await page.mouse.click(...point);
  const probed = await page
    .getByText(/^vertex \d+$/)
    .first()
    .textContent();
  expect(offElbow(Number(probed.split(' ')[1]))).toBeLessThan(0.05);

  await app.click('Paint');
  await app.selectBone('hand');
  await app.set('Radius', 20);
  await page.mouse.click(...point);
  await app.did('Add on hand');
  const painted = values(await app.saved(), 'hand').flatMap((value, vertex) => (value > 0 ? [vertex] : []));
  expect(painted.length).toBeGreaterThan(0);
  expect(Math.max(...painted.map(offElbow))).toBeLessThan(0.15);
});
