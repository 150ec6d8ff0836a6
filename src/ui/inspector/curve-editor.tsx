// Edits one bend curve at a time. Press to add a point and drag it; double-click or Delete removes one.
import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { sampleKeys } from '../../animation/keys.ts';
import { curveKeys } from '../../constraints/chain/run.ts';
import { CURVE_RANGE } from '../../constraints/chain/settings.ts';
import type { Change, CurvePoint, CurveSpec } from '../../constraints/kind.ts';
import type { Gesture } from '../../editor/editor.ts';
import type { Edit } from '../../edits/edit.ts';
import { clamp } from '../../math/scalar.ts';
import { bound, choice } from '../../app/field.ts';
import { Fields } from '../widgets/fields.tsx';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import './curve-editor.css';

const WIDTH = 248;
const HEIGHT = 104;
const FLAT: readonly CurvePoint[] = [
  [0, 0],
  [1, 0],
];
/** Points stay this far apart, and an arrow key moves one by a few of these. */
const GAP = 0.01;
const ARROWS: Record<string, CurvePoint> = {
  ArrowLeft: [-2, 0],
  ArrowRight: [2, 0],
  ArrowUp: [0, 10],
  ArrowDown: [0, -10],
};

const toPixels = ([x, y]: CurvePoint): CurvePoint => [x * WIDTH, (HEIGHT * (1 - y / CURVE_RANGE)) / 2];

function moved(points: readonly CurvePoint[], i: number, [x, y]: CurvePoint): CurvePoint[] {
  const least = (points[i - 1]?.[0] ?? -GAP) + GAP;
  const most = (points[i + 1]?.[0] ?? 1 + GAP) - GAP;
  return points.with(i, [
    least <= most ? clamp(clamp(x, least, most), 0, 1) : points[i][0],
    clamp(y, -CURVE_RANGE, CURVE_RANGE),
  ]);
}

export function CurveEditor({
  curves,
  editFor,
}: {
  curves: readonly CurveSpec[];
  editFor: (change: Change) => Edit;
}): JSX.Element {
  const { editor, edit } = useWorkspace();
  const chosen = useSignal(0);
  const plot = useRef<SVGSVGElement>(null);
  const drag = useRef<{ gesture: Gesture; points: readonly CurvePoint[]; index: number }>(undefined);
  const curve = curves[chosen.value] ?? curves[0];
  const points = curve.points.length > 0 ? curve.points : FLAT;
  const change = (next: readonly CurvePoint[]): boolean => edit('Bend curve', editFor(curve.change(next)));

  const pointAt = ({ clientX, clientY }: PointerEvent): CurvePoint => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(plot.current!.getScreenCTM()!.inverse());
    return [clamp(x / WIDTH, 0, 1), CURVE_RANGE * (1 - (2 * y) / HEIGHT)];
  };
  const follow = (event: PointerEvent): void => {
    const held = drag.current;
    held?.gesture.replace(editFor(curve.change(moved(held.points, held.index, pointAt(event)))));
  };
  const press = (event: PointerEvent): void => {
    const at = pointAt(event);
    const near = points.findIndex(([x]) => Math.abs(x - at[0]) < 4 * GAP);
    const index = near >= 0 ? near : points.filter(([x]) => x < at[0]).length;
    (event.target as Element).setPointerCapture(event.pointerId);
    drag.current = {
      gesture: editor.beginGesture('Bend curve'),
      points: near >= 0 ? points : points.toSpliced(index, 0, at),
      index,
    };
    if (near < 0) follow(event);
  };
  const release = (): void => {
    drag.current?.gesture.commit();
    drag.current = undefined;
  };
  const onKeyDown = (event: KeyboardEvent, i: number): void => {
    const arrow = ARROWS[event.key];
    if (arrow) change(moved(points, i, [points[i][0] + GAP * arrow[0], points[i][1] + GAP * arrow[1]]));
    else if (event.key === 'Delete') change(points.toSpliced(i, 1));
    else return;
    event.preventDefault();
  };

  const keys = curveKeys(points);
  const line = Array.from({ length: 63 }, (_, i) =>
    toPixels([i / 62, sampleKeys(keys, i / 62) as number]).join(),
  );
  return (
    <>
      <Fields
        of={[
          choice(
            'Curve of',
            bound(chosen),
            curves.map(({ label, points: own }, i) => [i, own.length > 0 ? `${label} (bent)` : label]),
          ),
        ]}
      />
      <svg
        ref={plot}
        class="curve"
        viewBox={`-8 -8 ${WIDTH + 16} ${HEIGHT + 16}`}
        role="group"
        aria-label="Bend curve"
        onPointerDown={press}
        onPointerMove={follow}
        onPointerUp={release}
        onPointerCancel={release}
      >
        <path class="rule" d={`M0 ${HEIGHT / 2}H${WIDTH}`} />
        <path class="now" d={`M${curve.at * WIDTH} 0V${HEIGHT}`} />
        <text y="7">bends more</text>
        <text y={HEIGHT}>folded</text>
        <text x={WIDTH} y={HEIGHT} text-anchor="end">
          straight
        </text>
        <polyline points={line.join(' ')} />
        {points.map((point, i) => (
          <circle
            cx={toPixels(point)[0]}
            cy={toPixels(point)[1]}
            r="4.5"
            tabindex={0}
            role="slider"
            aria-label={`Point ${i + 1}`}
            aria-valuenow={point[1]}
            onDblClick={() => change(points.toSpliced(i, 1))}
            onKeyDown={(event) => onKeyDown(event, i)}
          />
        ))}
      </svg>
      <div class="actions">
        <Button label="Clear curve" disabled={curve.points.length === 0} onClick={() => change([])} />
      </div>
    </>
  );
}
