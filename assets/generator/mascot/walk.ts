import { quatn, vec3n } from 'wgpu-matrix';
import { smoothstep } from '../meshing/fields.ts';
import { bendElbow, placeFoot, SIDES, turn, wave, type Clip, type Pose, type Side } from './pose.ts';
import { JOINTS } from './skeleton.ts';
import { wag } from './wag.ts';

/** The part of a cycle that a foot spends on the ground, and the metres it slides back meanwhile. */
const STANCE = 0.58;
const STRIDE = 0.27;
const HEEL = [JOINTS.ankle[0], 0.03, -0.04];

/** How far ahead a foot is. It leaves and lands at the ground's speed, so it neither skids nor jerks. */
function footAhead(phase: number): number {
  const catchUp = smoothstep(STANCE, 1, phase);
  return STRIDE * (0.42 + (catchUp - phase) / STANCE);
}

/** One leg's cycle, from its heel strike at phase 0. */
function step(pose: Pose, side: Side, sign: number, phase: number): void {
  const toesUp = 0.38 * (smoothstep(0.12, 0, phase) + smoothstep(0.76, 0.98, phase));
  const heelUp = 0.8 * smoothstep(0.32, 0.66, phase) * smoothstep(0.92, 0.66, phase);
  const pitch = heelUp - toesUp;
  // Rolling over the ball or the heel keeps the sole out of the floor.
  const pivot = pitch > 0 ? JOINTS.ball : HEEL;
  const [x, y, z] = vec3n.add(pivot, vec3n.transformQuat(vec3n.sub(JOINTS.ankle, pivot), turn(pitch, 0, 0)));
  const swing = Math.max(0, (phase - STANCE) / (1 - STANCE));
  const lift = 0.06 * Math.sin(Math.PI * swing ** 0.85) ** 2;
  placeFoot(
    pose,
    side,
    [sign * (x - 0.012), y + lift + 0.004 * Math.max(0, pitch), z + footAhead(phase)],
    turn(pitch, sign * 0.1, 0),
  );
  pose.turns[`toe.${side}`] = turn(-Math.max(0, pitch) * smoothstep(0.85, STANCE, phase), 0, 0);
}

/** Each joint trails the one above it. The arm is furthest back at phase 0. */
function swingArm({ turns }: Pose, side: Side, sign: number, phase: number): void {
  turns[`shoulder.${side}`] = turn(0, sign * 0.08 * wave(phase), sign * 0.03 * wave(2 * phase - 0.8));
  turns[`upperArm.${side}`] = turn(
    0.26 + 0.42 * wave(phase - 0.03),
    sign * (0.1 + 0.06 * wave(phase)),
    -sign * (0.2 - 0.04 * wave(phase)),
  );
  turns[`forearm.${side}`] = bendElbow(side, 0.85 - 0.2 * wave(phase - 0.1));
  turns[`hand.${side}`] = quatn.mul(bendElbow(side, -0.2 * wave(phase - 0.22)), turn(0, 0, -sign * 0.12));
}

function poseAt(time: number): Pose {
  // The left heel strikes at phase 0. The clip opens later, on a stride that shows every lesson.
  const phase = time + 0.35;
  const bounce = (lag: number): number => wave(2 * (phase - lag) - 0.62);
  const sway = (lag: number): number => wave(phase - lag - 0.28);
  const pose: Pose = {
    shifts: {
      hips: [0.026 * sway(0), -0.02 + 0.012 * bounce(0), 0.012],
      belly: [0.012 * sway(0.1), 0.03 * bounce(0.06), 0.022 - 0.008 * bounce(0.06)],
    },
    turns: {
      hips: turn(0.03, -0.14 * wave(phase), 0.06 * sway(-0.05)),
      spine: turn(-0.015 * bounce(0.04), 0.12 * wave(phase - 0.02), -0.05 * sway(-0.02)),
      chest: turn(-0.03 - 0.02 * bounce(0.07), 0.14 * wave(phase - 0.04), -0.035 * sway(0.03)),
      neck: turn(-0.02 * bounce(0.1), 0.05 - 0.05 * wave(phase - 0.04), 0.012 * sway(0.1)),
      head: turn(-0.04 - 0.025 * bounce(0.14), 0.1 - 0.05 * wave(phase - 0.08), 0.05 * sway(0.16)),
    },
  };
  for (const [side, sign] of SIDES) {
    const own = (phase + (side === 'L' ? 0 : 0.5)) % 1;
    step(pose, side, sign, own);
    swingArm(pose, side, sign, own);
    pose.turns[`ear.${side}`] = turn(-0.1 * bounce(0.22), 0, sign * 0.09 * bounce(0.18) + 0.05 * sway(0.3));
  }
  wag(pose, time + 0.22, 1);
  return pose;
}

export const WALK: Clip = { name: 'Walk', frames: 34, poseAt };
