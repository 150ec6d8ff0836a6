// The doorknob example's door, which is drawn over the picture and is no part of the model.
import type { Triple } from '../../math/types.ts';
import { OVERLAY_COLORS, type Pen } from '../../viewport/pen.ts';

/** Where the wrist is sent, a hand's length short of the knob. In metres. */
export const WRIST_AT_KNOB: Triple = [0.72, 0.78, 0.3];
const KNOB: Triple = [0.84, 0.78, 0.34];
const KNOB_RADIUS = 0.045;
/** The door faces along X, and these are its edges. */
const DOOR = { x: 0.93, near: 0.46, far: -0.3, top: 1.55 };
const WOOD = { fill: '#a9784a38', stroke: '#c9976688', width: 1.5 };

const CORNERS: readonly Triple[] = [
  [DOOR.x, 0, DOOR.near],
  [DOOR.x, DOOR.top, DOOR.near],
  [DOOR.x, DOOR.top, DOOR.far],
  [DOOR.x, 0, DOOR.far],
  [DOOR.x, 0, DOOR.near],
];
const SPINDLE: readonly Triple[] = [KNOB, [DOOR.x, KNOB[1], KNOB[2]]];
const projected = new Float64Array(3);

export function drawDoor(pen: Pen): void {
  const depthOf = (point: Triple): number => pen.camera.project(point, projected)[2];
  // The pen cannot clip what lies behind the camera.
  if (CORNERS.every((corner) => depthOf(corner) > 0)) pen.line(CORNERS, WOOD);
  if (SPINDLE.some((end) => depthOf(end) <= 0)) return;
  const radius = KNOB_RADIUS / (pen.camera.pixelSize * depthOf(KNOB));
  pen.line(SPINDLE, { stroke: OVERLAY_COLORS.amber, width: radius / 2 });
  pen.mark(KNOB, 'circle', radius, { fill: OVERLAY_COLORS.amber, stroke: OVERLAY_COLORS.dark });
}
