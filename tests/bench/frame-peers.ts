// three.js and Babylon.js on WebGPU, each set up to draw what Sinew draws. Both skin in the vertex shader, as they
// do by default, with four samples, an image of the same light, and Khronos's neutral tone mapping.
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import '@babylonjs/core/Engines/WebGPU/Extensions/index.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { ImageProcessingConfiguration } from '@babylonjs/core/Materials/imageProcessingConfiguration.js';
import { HDRCubeTexture } from '@babylonjs/core/Materials/Textures/hdrCubeTexture.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Viewport } from '@babylonjs/core/Maths/math.viewport.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/index.js';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import * as THREE from 'three/webgpu';
import { requestDevice } from '../../src/gpu/device.ts';
import { DEGREE } from '../../src/math/scalar.ts';
import { openInThree } from './peer.ts';

const FIELD_OF_VIEW = 28;
const [NEAR, FAR] = [0.1, 100];
/** Babylon's loader turns seconds into frames at this rate. */
const FRAMES_PER_SECOND = 60;

/** Each returns a canvas, its device, and a function that poses and draws the moment at some seconds. */
export async function threeFrames({ bytes, size: [width, height], panes, camera, lightUrl, backdrop }) {
  const device = await requestDevice();
  const renderer = await new THREE.WebGPURenderer({ device, antialias: true }).init();
  renderer.setSize(width, height);
  renderer.toneMapping = THREE.NeutralToneMapping;
  // It tone-maps its whole picture, so the backdrop is left to the page.
  renderer.setClearAlpha(0);
  renderer.domElement.style.background = `color(srgb ${backdrop.join(' ')})`;
  const { scene, mesh, mixer } = await openInThree(bytes.slice().buffer);
  mesh.frustumCulled = false;
  const world = new THREE.Scene().add(scene);
  world.environment = await new HDRLoader().loadAsync(lightUrl);
  world.environment.mapping = THREE.EquirectangularReflectionMapping;

  const cameras = Array.from({ length: panes }, () => {
    const one = new THREE.PerspectiveCamera(FIELD_OF_VIEW, width / panes / height, NEAR, FAR);
    one.position.fromArray(camera.eye);
    one.lookAt(...camera.orbit.target);
    one.updateMatrixWorld();
    return one;
  });
  // One pass for all viewports is its quickest way.
  if (panes > 1)
    cameras.forEach(
      (one, pane) => (one.viewport = new THREE.Vector4((pane * width) / panes, 0, width / panes, height)),
    );
  const view = panes > 1 ? new THREE.ArrayCamera(cameras) : cameras[0];
  const draw = (seconds) => {
    mixer.setTime(seconds);
    renderer.render(world, view);
  };
  return { canvas: renderer.domElement, device, draw };
}

export async function babylonFrames({ bytes, size: [width, height], panes, camera, lightUrl, backdrop }) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const engine = new WebGPUEngine(canvas, { antialias: true, stencil: false });
  await engine.initAsync();
  const scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  scene.clearColor = new Color4(...backdrop, 1);
  scene.imageProcessingConfiguration.toneMappingEnabled = true;
  scene.imageProcessingConfiguration.toneMappingType =
    ImageProcessingConfiguration.TONEMAPPING_KHR_PBR_NEUTRAL;
  await new Promise((resolve, reject) => {
    scene.environmentTexture = new HDRCubeTexture(
      lightUrl,
      scene,
      32,
      false,
      true,
      false,
      true,
      resolve,
      reject,
    );
  });
  scene.activeCameras = Array.from({ length: panes }, (_, pane) => {
    const one = new FreeCamera('pane', Vector3.FromArray(camera.eye), scene);
    one.setTarget(Vector3.FromArray(camera.orbit.target));
    const viewport = new Viewport(pane / panes, 0, 1 / panes, 1);
    return Object.assign(one, { fov: FIELD_OF_VIEW * DEGREE, minZ: NEAR, maxZ: FAR, viewport });
  });
  await ImportMeshAsync(bytes, scene, { pluginExtension: '.glb' });
  for (const mesh of scene.meshes) mesh.alwaysSelectAsActiveMesh = true;
  await scene.whenReadyAsync();
  const clip = scene.animationGroups[0].pause();
  const draw = (seconds) => {
    clip.goToFrame(seconds * FRAMES_PER_SECOND);
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  };
  return { canvas, device: engine._device, draw };
}
