// Sinew's studio light as a panorama in Radiance's format, which both peers read.
import { vec3d } from 'wgpu-matrix';
import { DEFAULT_LIGHT, LIGHTS } from '../../src/gpu/studio.ts';
import { lerp } from '../../src/math/scalar.ts';

const [COLUMNS, ROWS] = [256, 128];

function radianceFrom(direction, { right, up, back }) {
  const { sky, floor, softboxes } = LIGHTS[DEFAULT_LIGHT];
  const seen = [right, up, back].map((axis) => vec3d.dot(axis, direction));
  const radiance = sky.map((top, k) => lerp(floor[k], top, 0.5 + 0.5 * direction[1]));
  for (const { direction: toward, color, spread } of softboxes) {
    const cosine = vec3d.dot(seen, toward) / vec3d.length(toward);
    vec3d.addScaled(radiance, color, (0.5 / spread) * Math.exp((cosine - 1) / spread), radiance);
  }
  return radiance;
}

/** The light turns with the camera. `turn` is the angle about Y from +X toward +Z at the image's left edge. */
export function lightImageUrl(camera, turn) {
  const texels = new Uint8Array(4 * COLUMNS * ROWS);
  for (let texel = 0; texel < COLUMNS * ROWS; texel++) {
    const around = turn + (2 * Math.PI * ((texel % COLUMNS) + 0.5)) / COLUMNS;
    const down = (Math.PI * (Math.floor(texel / COLUMNS) + 0.5)) / ROWS;
    const direction = [Math.sin(down) * Math.cos(around), Math.cos(down), Math.sin(down) * Math.sin(around)];
    const radiance = radianceFrom(direction, camera);
    const exponent = Math.floor(Math.log2(Math.max(...radiance))) + 1;
    texels.set([...radiance.map((part) => part * 2 ** (8 - exponent)), exponent + 128], 4 * texel);
  }
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${ROWS} +X ${COLUMNS}\n`;
  return URL.createObjectURL(new Blob([header, texels]));
}
