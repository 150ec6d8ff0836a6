// Runs in the browser: draws a file with our renderer and with three.js, in the same pose, camera and light.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { poseAt } from '../../src/evaluate/evaluate.ts';
import { openFile } from '../../src/formats/open.ts';
import { requestDevice } from '../../src/gpu/device.ts';
import { plainPicture } from '../../src/gpu/frame.ts';
import { Renderer } from '../../src/gpu/renderer.ts';
import { LIGHTS } from '../../src/gpu/studio.ts';
import { Camera } from '../../src/viewport/camera.ts';
import { plainPane } from '../../src/weights/pane.ts';

const FIELD_OF_VIEW = 28;
const PANORAMA = [256, 128];
/** Out of sight, since three.js draws none. */
const FLOOR = { centre: [0, -1e4, 0], radius: 1 };

function cameraAt(orbit, size) {
  const camera = new Camera();
  Object.assign(camera.orbit, orbit);
  camera.update(size, size);
  return camera;
}

function pixelsOf(canvas) {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, canvas.width, canvas.height).data;
}

/** RGBA bytes in base64. `look` goes into the picture. */
export async function drawOurs({ bytes, name = 'model.glb', orbit, size, time, blending = 'linear', look }) {
  const doc = await openFile(name, Uint8Array.fromBase64(bytes));
  const device = await requestDevice();
  const textures = Promise.withResolvers();
  const renderer = new Renderer(device, { redraw: textures.resolve, report: console.error });
  const picture = { ...plainPicture(doc, [{ ...plainPane(doc, 'b'), blending }]), ...look };
  renderer.prepare(picture, Infinity);
  if (doc.model.images.length > 0) await textures.promise;
  const context = new OffscreenCanvas(size, size).getContext('webgpu');
  context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: 'opaque' });
  const pose = poseAt(doc, time === undefined ? { source: 'default', time: 0 } : { source: 0, time });
  renderer.draw(context.getCurrentTexture(), picture, () => pose, cameraAt(orbit, size), FLOOR);
  const pixels = pixelsOf(context.canvas);
  renderer.destroy();
  return new Uint8Array(pixels).toBase64();
}

/** The environment's radiance in every direction, as `src/gpu/studio.ts` defines it. three.js prefilters it for itself. */
function panoramaOf({ sky, floor, softboxes }, rotation) {
  const [width, height] = PANORAMA;
  const texels = new Float32Array(4 * width * height);
  const axes = softboxes.map(({ direction }) =>
    new THREE.Vector3(...direction).normalize().applyQuaternion(rotation),
  );
  const direction = new THREE.Vector3();
  for (let i = 0; i < width * height; i++) {
    const around = 2 * Math.PI * (((i % width) + 0.5) / width - 0.5);
    const above = Math.PI * ((Math.floor(i / width) + 0.5) / height - 0.5);
    direction.set(Math.cos(around) * Math.cos(above), Math.sin(above), Math.sin(around) * Math.cos(above));
    for (let k = 0; k < 3; k++) {
      texels[4 * i + k] = floor[k] + (sky[k] - floor[k]) * (0.5 + 0.5 * direction.y);
      softboxes.forEach(({ color, spread }, box) => {
        texels[4 * i + k] += (color[k] / (2 * spread)) * Math.exp((direction.dot(axes[box]) - 1) / spread);
      });
    }
  }
  const halves = Uint16Array.from(texels, (value) => THREE.DataUtils.toHalfFloat(value));
  const texture = new THREE.DataTexture(halves, width, height, THREE.RGBAFormat, THREE.HalfFloatType);
  return Object.assign(texture, {
    mapping: THREE.EquirectangularReflectionMapping,
    minFilter: THREE.LinearFilter,
    magFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
}

let theirs;

/** RGBA bytes in base64, clear where there is no model. */
export async function drawTheirs({ bytes, orbit, size, time }, loader = new GLTFLoader()) {
  const { scene: model, animations } = await loader.parseAsync(Uint8Array.fromBase64(bytes).buffer, '');
  model.traverse((object) => (object.frustumCulled = false));
  if (time !== undefined) {
    const mixer = new THREE.AnimationMixer(model);
    mixer.clipAction(animations[0]).play();
    mixer.setTime(time);
  }
  const camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW, 1, orbit.distance / 100, orbit.distance * 10);
  camera.position.fromArray(cameraAt(orbit, size).eye);
  camera.lookAt(...orbit.target);
  const scene = new THREE.Scene().add(model);
  scene.environment = panoramaOf(LIGHTS.studio, camera.quaternion);
  theirs ??= new THREE.WebGLRenderer({ antialias: true, alpha: true });
  theirs.toneMapping = THREE.NeutralToneMapping;
  theirs.setSize(size, size);
  theirs.render(scene, camera);
  return new Uint8Array(pixelsOf(theirs.domElement)).toBase64();
}
