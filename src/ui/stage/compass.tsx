import type { JSX } from 'preact';
import { AXES } from '../../model/rig.ts';
import { AXIS_COLORS } from '../../viewport/gizmo.ts';
import { useWorkspace } from '../workspace-context.ts';

/** From the middle to the end of an axis, in pixels. */
const ARM = 22;
const QUARTER = Math.PI / 2;
/** The camera looks along an axis when the cosine between them is above this. */
const ALIGNED = 0.999;
/** For each axis, the first view along it. The yaw counts from the side that the character faces. */
const LOOKS: [yaw: number, pitch: number, views: string][] = [
  [QUARTER, 0, 'from the left side, then the right'],
  [0, QUARTER, 'from the top, then the bottom'],
  [0, 0, 'from the front, then the back'],
];

/** The world's axes as the camera sees them. Pressing one looks along it, without perspective. A second press looks from the other side. */
export function Compass(): JSX.Element {
  const { viewport, cameraAxes, editor } = useWorkspace();
  const { right, up, back } = cameraAxes.value;
  const look = (k: number): void => {
    const [yaw, pitch] = LOOKS[k];
    const isTurned = editor.doc.value.model.facesBackward;
    const front = isTurned ? Math.PI : 0;
    const firstEnd = isTurned && pitch === 0 ? -1 : 1;
    if (firstEnd * back[k] < ALIGNED) viewport.framer.lookAlong(front + yaw, pitch);
    else viewport.framer.lookAlong(front + yaw + (pitch === 0 ? Math.PI : 0), -pitch);
  };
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
          title={`Look along ${axis.toUpperCase()}: ${LOOKS[k][2]}`}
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
