import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { frontOf } from '../../evaluate/facing.ts';
import { AXES } from '../../model/rig.ts';
import { AXIS_COLORS } from '../../viewport/gizmo.ts';
import { useWorkspace } from '../workspace-context.ts';

/** From the middle to the end of an axis, in pixels. */
const ARM = 22;
const QUARTER = Math.PI / 2;
/** The camera looks along an axis when the cosine between them is above this. */
const ALIGNED = 0.999;

/** The first view along the world's axis `k`, of a character that faces the yaw `front`. */
function firstLookAlong(k: number, front: number): { yaw: number; pitch: number; views: string } {
  if (AXES[k] === 'y') return { yaw: front, pitch: QUARTER, views: 'from the top, then the bottom' };
  const facedAxis = Math.abs(Math.cos(front)) > ALIGNED ? 'z' : 'x';
  if (AXES[k] === facedAxis) return { yaw: front, pitch: 0, views: 'from the front, then the back' };
  return { yaw: front + QUARTER, pitch: 0, views: 'from the left side, then the right' };
}

/** The world's axes as the camera sees them. Pressing one looks along it, without perspective. A second press looks from the other side. */
export function Compass(): JSX.Element {
  const { viewport, cameraAxes, editor } = useWorkspace();
  const { right, up, back } = cameraAxes.value;
  const doc = editor.committed.value;
  const front = useMemo(() => frontOf(doc), [doc.model]);
  const look = (k: number): void => {
    const { yaw, pitch } = firstLookAlong(k, front);
    const toEye = [Math.sin(yaw), Math.sin(pitch), Math.cos(yaw)];
    if (toEye[k] * back[k] < ALIGNED) viewport.framer.lookAlong(yaw, pitch);
    else viewport.framer.lookAlong(yaw + (pitch === 0 ? Math.PI : 0), -pitch);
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
          title={`Look along ${axis.toUpperCase()}: ${firstLookAlong(k, front).views}`}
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
