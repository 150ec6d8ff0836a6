import type { JSX } from 'preact';
import { AXES } from '../../model/rig.ts';
import { AXIS_COLORS } from '../../viewport/gizmo.ts';
import { useWorkspace } from '../workspace-context.ts';

/** From the middle to the end of an axis, in pixels. */
const ARM = 22;
const QUARTER = Math.PI / 2;
/** For each axis, the yaw and pitch that look from its positive end, and from its negative end. */
const LOOKS: [yaw: number, pitch: number][][] = [
  [
    [QUARTER, 0],
    [-QUARTER, 0],
  ],
  [
    [0, QUARTER],
    [0, -QUARTER],
  ],
  [
    [0, 0],
    [2 * QUARTER, 0],
  ],
];

/** The world's axes as the camera sees them. Pressing one looks along it, without perspective. A second press looks from the other side. */
export function Compass(): JSX.Element {
  const { viewport, cameraAxes } = useWorkspace();
  const { right, up, back } = cameraAxes.value;
  const look = (k: number): void => viewport.framer.lookAlong(...LOOKS[k][Number(back[k] > 0.999)]);
  return (
    <div class="compass" role="group" aria-label="Look along an axis">
      <svg viewBox="-32 -32 64 64" aria-hidden="true">
        {AXES.map((_, k) => (
          <line x2={ARM * right[k]} y2={-ARM * up[k]} stroke={AXIS_COLORS[k]} />
        ))}
      </svg>
      {AXES.map((axis, k) => (
        <button
          type="button"
          title={`Look along ${axis.toUpperCase()}`}
          style={{
            background: AXIS_COLORS[k],
            translate: `${ARM * right[k]}px ${-ARM * up[k]}px`,
            zIndex: Math.round(10 + 9 * back[k]),
          }}
          onClick={({ detail, currentTarget }) => {
            if (detail > 0) currentTarget.blur();
            look(k);
          }}
        >
          {axis.toUpperCase()}
        </button>
      ))}
    </div>
  );
}
