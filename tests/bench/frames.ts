// A whole animated frame, from sampling the clip to the GPU's last pixel, beside the faster of three.js and Babylon.js.
import { BACKDROPS, DEFAULT_BACKDROP } from '../../src/gpu/colors.ts';
import { requestDevice } from '../../src/gpu/device.ts';
import { Ground } from '../../src/gpu/ground.ts';
import { hoseGlb } from '../support/hose.ts';
import { babylonFrames, threeFrames } from './frame-peers.ts';
import { lightImageUrl } from './light-image.ts';
import { measureEach } from './rows.ts';
import { loadBytes, Stage, takeOverFrames } from './stage.ts';
import { duration } from './table.ts';
import { medians, rest, rowOf, sized } from './timing.ts';

const SIZE = [960, 540];
const MATERIAL = {
  pbrMetallicRoughness: { baseColorFactor: [0.6, 0.3, 0.15, 1], metallicFactor: 0, roughnessFactor: 0.5 },
};
const FRAME = 1 / 61;
const CHECKED_TIME = 0.25;
/** Out of 255: a pixel that differs from the backdrop by more than the first is of the model. */
const VISIBLE = 12;
const MOST_MEAN_DIFFERENCE = 8;
const MOST_STRAY_SHARE = 0.01;

/** The peers draw no floor and no shadow, so Sinew's can be left out too. */
let hasFloor = true;
for (const name of ['castShadows', 'draw']) {
  const method = Ground.prototype[name];
  Ground.prototype[name] = function (...parts) {
    if (hasFloor) method.apply(this, parts);
  };
}

/** Call it in the task that drew the picture. */
function capture(canvas, backdrop) {
  const copy = Object.assign(document.createElement('canvas'), { width: SIZE[0], height: SIZE[1] });
  const context = copy.getContext('2d');
  context.fillStyle = `color(srgb ${backdrop.join(' ')})`;
  context.fillRect(0, 0, ...SIZE);
  context.drawImage(canvas, 0, 0);
  return { pixels: context.getImageData(0, 0, ...SIZE).data, url: copy.toDataURL() };
}

/** The model must cover the same pixels, in much the same colours. Returns their mean difference, out of 255. */
function requireSamePicture(what, ours, theirs, backdrop) {
  const gap = (at, pixels, other) => Math.max(...[0, 1, 2].map((k) => Math.abs(pixels[at + k] - other(k))));
  let [shared, stray, sum] = [0, 0, 0];
  for (let at = 0; at < ours.length; at += 4) {
    const [inOurs, inTheirs] = [ours, theirs].map(
      (pixels) => gap(at, pixels, (k) => 255 * backdrop[k]) > VISIBLE,
    );
    if (inOurs !== inTheirs) stray++;
    if (!inOurs || !inTheirs) continue;
    shared++;
    sum += gap(at, ours, (k) => theirs[at + k]);
  }
  if (!(stray < MOST_STRAY_SHARE * shared && sum / shared < MOST_MEAN_DIFFERENCE))
    throw new Error(
      `${what} draws another picture: ${stray} of ${shared} pixels stray, and the rest differ by ${sum / shared}.`,
    );
  return sum / shared;
}

async function frame(id, states) {
  const bytes = hoseGlb({ vertices: sized(200_000), bones: 64, material: MATERIAL });
  const stage = new Stage(await requestDevice(), states, SIZE);
  await stage.show(await loadBytes(new Blob([bytes])));
  const { camera } = stage.viewport;
  const backdrop = BACKDROPS[DEFAULT_BACKDROP];
  const setting = { bytes, size: SIZE, panes: states.length, camera, backdrop };
  const three = await threeFrames({ ...setting, lightUrl: lightImageUrl(camera, Math.PI) });
  const babylon = await babylonFrames({ ...setting, lightUrl: lightImageUrl(camera, Math.PI / 2) });
  document.body.append(three.canvas, babylon.canvas);

  const display = takeOverFrames();
  // three.js updates a skeleton once for each of its own animation frames, so one of those has to come first.
  await rest();
  const ours = (withFloor) => ({
    canvas: stage.viewport.element.firstChild,
    device: stage.device,
    draw(seconds) {
      hasFloor = withFloor;
      stage.time = seconds;
      stage.viewport.redraw();
      display.runFrames();
    },
  });
  const sides = { sinew: ours(false), three, babylon, floor: ours(true) };
  const pictures = {};
  for (const [name, side] of Object.entries(sides)) {
    display.runFrames();
    side.draw(CHECKED_TIME);
    pictures[name] = capture(side.canvas, backdrop);
  }
  const differences = ['three', 'babylon'].map((name) =>
    requireSamePicture(`In ${id}, ${name}`, pictures.sinew.pixels, pictures[name].pixels, backdrop),
  );

  const player = ({ device, draw }) => {
    let seconds = 0;
    return async (repeats) => {
      for (let i = 0; i < repeats; i++) {
        display.runFrames();
        draw((seconds += FRAME) % 1);
      }
      await device.queue.onSubmittedWorkDone();
    };
  };
  const repeats = stage.device.adapterInfo.isFallbackAdapter ? 2 : 100;
  const options = { repeats, rounds: 8, warmUps: 1, before: rest };
  const times = await medians(Object.values(sides).map(player), options);
  display.giveBack();
  for (const element of [stage.viewport.element, three.canvas, babylon.canvas]) element.remove();

  const [ourTime, threeTime, babylonTime, floorTime] = times;
  const note =
    `three.js takes ${duration(threeTime)}, Babylon.js ${duration(babylonTime)}, and Sinew with its floor and shadow ` +
    `${duration(floorTime)}. Their colours differ from ours by ${differences.map((one) => one.toFixed(1)).join(' and ')} in 255.`;
  const urls = Object.fromEntries(Object.entries(pictures).map(([name, { url }]) => [name, url]));
  return { ...rowOf(id, ourTime, Math.min(threeTime, babylonTime)), note, pictures: urls };
}

export const frames = (ids) =>
  measureEach(ids, {
    'frame-one': (id) => frame(id, ['b']),
    'frame-three': (id) => frame(id, ['a', 'b', 'c']),
  });
