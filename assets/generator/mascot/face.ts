import { vec3n } from 'wgpu-matrix';
import {
  axesAlong,
  ellipsoid,
  frontOf,
  placed,
  taper,
  union,
  type Field,
  type Vec,
} from '../meshing/fields.ts';
import type { Shell } from '../meshing/surface.ts';
import { skull } from './head.ts';
import { PALETTE } from './palette.ts';

const EYE_AXES = axesAlong([0, 1, -0.1], [0.44, 0, 1]);
const EYE_CENTRE = vec3n.addScaled(frontOf(skull, 0.086, 1.188), EYE_AXES[2], -0.009);

/** Places a field modelled with the left eye at the origin, looking along +Z, its outer corner toward +X. */
export function onEye(field: Field): Field {
  return placed(EYE_CENTRE, EYE_AXES, field);
}

/** An oval drawn on the front of the eye. */
function oval(x: number, y: number, width: number, height = width): Field {
  const shape = ellipsoid([x, y, 0], [width, height, width]);
  return onEye((p) => Math.max(shape([p[0], p[1], 0]), -p[2]));
}

const eyeball = onEye(ellipsoid([0, 0, 0], [0.048, 0.055, 0.024]));
/** Toward the nose, so that eyes set on a round head still look ahead together. */
const GAZE = -0.006;

export const EYES: Shell = {
  field: eyeball,
  centre: EYE_CENTRE,
  cell: 0.005,
  sizeAt: (p) => (skull(p) > -0.004 ? 0.0045 : 0.03),
  colour: PALETTE.white,
  markings: [
    { region: oval(GAZE, 0.003, 0.039, 0.047), colour: PALETTE.hazel },
    { region: oval(GAZE, -0.021, 0.025, 0.018), colour: PALETTE.amber, feather: 0.016 },
    { region: oval(GAZE, 0.006, 0.028, 0.034), colour: PALETTE.ink },
    // Both eyes catch the light from the same side.
    { region: oval(GAZE - 0.012, 0.02, 0.0115), colour: PALETTE.white, side: 1 },
    { region: oval(GAZE + 0.012, 0.02, 0.0115), colour: PALETTE.white, side: -1 },
    { region: oval(GAZE + 0.014, -0.014, 0.0055), colour: PALETTE.white, side: 1 },
    { region: oval(GAZE - 0.014, -0.014, 0.0055), colour: PALETTE.white, side: -1 },
  ],
};

const NOSE_CENTRE = frontOf(skull, 0, 1.124);
const fromNose = (offset: Vec): Vec => vec3n.add(NOSE_CENTRE, offset);

export const NOSE: Shell = {
  field: union(
    0.018,
    ellipsoid(fromNose([0, 0.004, -0.001]), [0.028, 0.014, 0.018]),
    taper(fromNose([0, 0.002, 0]), 0.014, fromNose([0, -0.012, 0.006]), 0.007),
  ),
  centre: NOSE_CENTRE,
  cell: 0.003,
  sizeAt: () => 0.006,
  colour: PALETTE.ink,
  markings: [
    {
      region: ellipsoid(fromNose([0, 0.016, 0.011]), [0.012, 0.005, 0.007]),
      colour: PALETTE.glint,
      feather: 0.012,
    },
  ],
};
