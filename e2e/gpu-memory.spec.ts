import { PNG } from 'pngjs';
import { limbGlb } from '../tests/support/gltf.ts';
import { expect, test } from './support/fixtures.ts';
import { difference } from './support/playground.ts';

/**
 * Runs in the page. A texture with more texels than `window.room` is swapped for one of 64 GB, so that the device
 * itself runs out of memory and hands back an invalid texture. As in Safari 26, `uncapturederror` never comes.
 */
function limitTextures() {
  const create = Reflect.get(GPUDevice.prototype, 'createTexture');
  const TOO_LARGE = { size: [8192, 8192, 256], format: 'rgba8unorm', usage: GPUTextureUsage.TEXTURE_BINDING };
  Object.assign(window, { room: Infinity, imageSizes: [] });
  GPUDevice.prototype.addEventListener = () => {};
  GPUDevice.prototype.createTexture = function (descriptor) {
    const [width, height] = descriptor.size;
    if (descriptor.mipLevelCount) window.imageSizes.push([width, height]);
    const isLimited = descriptor.sampleCount > 1 || descriptor.mipLevelCount;
    return create.call(this, isLimited && width * height > window.room ? TOO_LARGE : descriptor);
  };
}

/** The limb, with one plain green image on all of it. */
function texturedLimb(width, height) {
  const png = new PNG({ width, height });
  png.data.fill(Buffer.of(0, 255, 0, 255));
  const uri = `data:image/png;base64,${PNG.sync.write(png).toString('base64')}`;
  return limbGlb({
    change(json, store, writer) {
      const materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
      Object.assign(json, { images: [{ uri }], textures: [{ source: 0 }], materials });
      for (const primitive of json.meshes.flatMap(({ primitives }) => primitives)) {
        const { count } = writer.json.accessors[primitive.attributes.POSITION];
        primitive.attributes.TEXCOORD_0 = store(Array(count).fill([0.5, 0.5]), 'VEC2');
        primitive.material = 0;
      }
    },
  });
}

const canvasWidth = (page) =>
  page
    .locator('.viewport canvas')
    .first()
    .evaluate(({ width }) => width);
const setRoom = (page, texels) => page.evaluate((room) => (window.room = room), texels);

async function greenShare(app) {
  const pixels = await app.pane(1);
  return pixels.filter((green, i) => i % 4 === 1 && green > pixels[i - 1] + 60).length / (pixels.length / 4);
}

test.beforeEach(({ page }) => page.addInitScript(limitTextures));

test('out of memory, the picture is drawn smaller, then given up, and the work stays', async ({
  app,
  page,
}) => {
  await app.startWith('limb.glb', limbGlb());
  await app.selectBone('lower');
  await app.click('Helper bone');
  const [before, width] = [await app.pane(1), await canvasWidth(page)];
  const { width: pageWidth, height } = page.viewportSize();

  await setRoom(page, 200_000);
  await page.setViewportSize({ width: pageWidth, height: height - 1 });
  await expect(page.getByRole('alert')).toContainText('ran out of memory');
  await page.getByRole('alert').getByRole('button').click();
  await page.setViewportSize({ width: pageWidth, height });
  await expect.poll(() => canvasWidth(page)).toBeLessThanOrEqual(width / 2);
  await expect.poll(async () => difference(await app.pane(1), before)).toBeLessThan(0.03);

  await setRoom(page, 0);
  await page.setViewportSize({ width: pageWidth, height: height - 20 });
  await expect(page.getByRole('alert').last()).toContainText('too little memory');
  expect((await app.saved()).rig.helpers).toHaveLength(1);

  await setRoom(page, Infinity);
  await app.open('green.glb', texturedLimb(4, 4));
  await expect.poll(() => greenShare(app)).toBeGreaterThan(0.02);
});

test('an image keeps its shape within the largest size, and shrinks when memory runs out', async ({
  app,
  page,
}) => {
  await app.startWith('limb.glb', limbGlb());
  await setRoom(page, 1_000_000);
  await app.open('green.glb', texturedLimb(8192, 512));
  await expect(page.getByRole('alert')).toContainText('ran out of memory');
  await expect.poll(() => greenShare(app)).toBeGreaterThan(0.02);
  expect(await page.evaluate(() => window.imageSizes)).toEqual([
    [4096, 256],
    [2048, 128],
  ]);
});
