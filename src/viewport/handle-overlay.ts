import type { Guide, HandleLook } from '../constraints/kind.ts';
import { boneColor, cssColor } from '../gpu/colors.ts';
import type { Camera } from './camera.ts';
import { INK, type Pen, type Shape } from './pen.ts';

/** How far outside a handle, in pixels, a press still takes it. */
const REACH = 4;
const FINGER_REACH = 18;

const LOOKS: Record<HandleLook['look'], { shape: Shape; radius: number; color: string; solid?: boolean }> = {
  goal: { shape: 'circle', radius: 7, color: INK.accent },
  effector: { shape: 'circle', radius: 6, color: INK.accent },
  up: { shape: 'diamond', radius: 6, color: INK.amber },
  control: { shape: 'square', radius: 6, color: INK.amber },
  knot: { shape: 'square', radius: 4.5, color: INK.light, solid: true },
  tangent: { shape: 'circle', radius: 3, color: INK.light, solid: true },
  insert: { shape: 'circle', radius: 4.5, color: INK.accent },
  slider: { shape: 'diamond', radius: 7, color: INK.accent, solid: true },
  bone: { shape: 'circle', radius: 3, color: INK.light, solid: true },
};

const TONES: Record<Guide['tone'], { color: string; width: number; alpha: number }> = {
  accent: { color: INK.accent, width: 1.5, alpha: 1 },
  plain: { color: INK.light, width: 1, alpha: 0.75 },
  faint: { color: INK.light, width: 1, alpha: 0.3 },
  warning: { color: INK.warning, width: 1.5, alpha: 1 },
};

export function drawHandle(pen: Pen, { look, position, colorOf, gauges }: HandleLook, lit: boolean): void {
  const { shape, radius: plain, color: own, solid } = LOOKS[look];
  const radius = plain + (lit ? 1.5 : 0);
  const color = colorOf === undefined ? own : cssColor(boneColor(colorOf));
  const isIdle = gauges?.[0] === 0 && !lit;
  pen.mark(position, shape, radius, {
    stroke: INK.dark,
    fill: `${INK.dark}80`,
    width: solid ? 3 : 4.5,
    alpha: isIdle ? 0.4 : 0.8,
  });
  pen.mark(position, shape, radius, {
    stroke: lit ? '#ffffff' : isIdle ? INK.light : color,
    fill: solid ? color : undefined,
    width: solid || isIdle || look === 'insert' ? 1.25 : 2,
  });
  const at = pen.camera.project(position);
  const { context } = pen;
  if (look === 'insert') {
    for (const [x, y] of [
      [2.25, 0],
      [0, 2.25],
    ]) {
      context.moveTo(at[0] - x, at[1] - y);
      context.lineTo(at[0] + x, at[1] + y);
    }
    pen.paint({ stroke: color, width: 1.25 });
  }
  if (!gauges) return;
  const [fill, ring] = gauges;
  pen.mark(position, 'circle', radius * Math.sqrt(fill), { fill: color });
  if (ring === 0) return;
  for (const style of [
    { stroke: INK.dark, width: 4.5 },
    { stroke: INK.amber, width: 2.25 },
  ]) {
    context.arc(at[0], at[1], radius + 4.5, -Math.PI / 2, (2 * ring - 0.5) * Math.PI);
    pen.paint(style);
  }
}

export function drawGuide(pen: Pen, { points, tone, filled, dashed, label }: Guide): void {
  const { color, width, alpha } = TONES[tone];
  if (tone !== 'faint' && !filled)
    pen.line(points, { stroke: INK.dark, width: width + 2, alpha: 0.45, dashed });
  if (filled) pen.line(points, { fill: color, alpha: 0.14 });
  pen.line(points, filled ? { stroke: color, alpha: 0.55 } : { stroke: color, width, alpha, dashed });
  if (label) pen.label(points.at(-1)!, label, color);
}

/** The nearest within reach. Of two in one place, the later, which is drawn on top. */
export function handleAt<H extends HandleLook>(
  camera: Camera,
  handles: readonly H[],
  x: number,
  y: number,
  byFinger = false,
): H | undefined {
  let [found, least]: [H | undefined, number] = [undefined, byFinger ? FINGER_REACH : REACH];
  for (const handle of handles) {
    const at = camera.project(handle.position);
    const gap = Math.max(0, Math.hypot(at[0] - x, at[1] - y) - LOOKS[handle.look].radius);
    if (gap <= least) [found, least] = [handle, gap];
  }
  return found;
}
