// Keys are drawn on a canvas, and at most one to a pixel of a lane, so that thousands cost little.
import { pickedTimes, type Picks } from '../../app/timeline/key-picks.ts';
import type { Span } from '../../evaluate/evaluate.ts';
import type { Ease, KeyTrack } from '../../model/keys.ts';
import { OVERHANG, shareOf } from './scale.ts';

/** In CSS pixels. A selected key is larger as well as lighter, so that colour is not the only sign. */
const RADIUS = 4.5;
const SELECTED_RADIUS = 5.5;

export interface Lane {
  readonly tracks: readonly KeyTrack[];
  /** Of its middle, in CSS pixels from the top of the canvas. */
  readonly y: number;
}

interface Mark {
  readonly ease: Ease;
  readonly isSelected: boolean;
}

export function drawKeys(
  canvas: HTMLCanvasElement,
  lanes: readonly Lane[],
  view: Span,
  selected: Picks,
): void {
  const { clientWidth, clientHeight } = canvas;
  canvas.width = Math.round(clientWidth * devicePixelRatio);
  canvas.height = Math.round(clientHeight * devicePixelRatio);
  const context = canvas.getContext('2d')!;
  const style = getComputedStyle(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.strokeStyle = style.getPropertyValue('--stage');
  for (const isSelected of [false, true]) {
    context.fillStyle = isSelected ? '#fff' : style.getPropertyValue('--amber');
    for (const { tracks, y } of lanes) {
      for (const [x, mark] of marksOf(tracks, view, selected, clientWidth - 2 * OVERHANG)) {
        if (mark.isSelected === isSelected) drawMark(context, OVERHANG + x, y, mark);
      }
    }
  }
}

/** By pixel. Of the keys that share one, a selected key is shown. */
function marksOf(tracks: readonly KeyTrack[], view: Span, selected: Picks, width: number): Map<number, Mark> {
  const marks = new Map<number, Mark>();
  for (const track of tracks) {
    const times = pickedTimes(selected, track);
    for (const { time, ease } of track.keys) {
      const x = Math.round(shareOf(time, view) * width);
      if (x < 0 || x > width) continue;
      const isSelected = times?.has(time) ?? false;
      if (!marks.has(x) || (isSelected && !marks.get(x)!.isSelected)) marks.set(x, { ease, isSelected });
    }
  }
  return marks;
}

/** A square steps, a diamond is linear, and a disc is smooth. */
function drawMark(context: CanvasRenderingContext2D, x: number, y: number, { ease, isSelected }: Mark): void {
  const radius = isSelected ? SELECTED_RADIUS : RADIUS;
  context.beginPath();
  if (ease === 'smooth') context.arc(x, y, radius, 0, 2 * Math.PI);
  else if (ease === 'step') context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  else {
    const reach = radius + 1.5;
    context.moveTo(x - reach, y);
    context.lineTo(x, y - reach);
    context.lineTo(x + reach, y);
    context.lineTo(x, y + reach);
    context.closePath();
  }
  context.fill();
  context.stroke();
}
