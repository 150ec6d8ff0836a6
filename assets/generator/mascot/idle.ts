import { smoothstep } from '../meshing/fields.ts';
import { bendElbow, placeFoot, SIDES, turn, wave, type Clip, type Pose } from './pose.ts';
import { JOINTS } from './skeleton.ts';
import { wag } from './wag.ts';

/** 1 between two phases and 0 outside them, easing over `ease` at each end. */
function during(from: number, to: number, ease: number, phase: number): number {
  return smoothstep(from, from + ease, phase) * smoothstep(to, to - ease, phase);
}

/** A quick shake that dies away. */
function twitch(start: number, phase: number): number {
  return (
    during(start, start + 0.12, 0.03, phase) *
    Math.exp(-20 * (phase - start)) *
    Math.sin(130 * (phase - start))
  );
}

function poseAt(phase: number): Pose {
  const breath = (lag: number): number => wave(2 * (phase - lag));
  const lean = (lag: number): number => wave(phase - lag - 0.2);
  // It turns to the viewer with a curious tilt, then glances the other way.
  const look = (lag: number): number =>
    during(0.06, 0.48, 0.09, phase - lag) - 0.6 * during(0.56, 0.92, 0.1, phase - lag);
  const pose: Pose = {
    shifts: {
      hips: [0.028 * lean(0), -0.01 + 0.004 * breath(0), 0],
      belly: [0.004 * lean(0.08), 0.003 * breath(0.02), 0.006 + 0.01 * breath(0.02)],
    },
    turns: {
      hips: turn(0, 0.04 * lean(0.05), 0.05 * lean(0)),
      spine: turn(-0.012 * breath(0), 0.03 * look(0.03), -0.045 * lean(0.03)),
      chest: turn(-0.022 * breath(0.03), 0.06 * look(0.02), -0.025 * lean(0.07)),
      neck: turn(0.015 * breath(0.05), 0.04 + 0.1 * look(0.008), -0.03 * look(0.03)),
      head: turn(-0.03 + 0.018 * breath(0.08), 0.05 + 0.17 * look(0), -0.1 * look(0.04)),
    },
  };
  for (const [side, sign] of SIDES) {
    const [x, y, z] = JOINTS.ankle;
    placeFoot(pose, side, [sign * (x + 0.006), y, z], turn(0, sign * 0.16, 0));
    const flick = twitch(side === 'L' ? 0.3 : 0.52, phase);
    Object.assign(pose.turns, {
      [`shoulder.${side}`]: turn(0, 0, sign * 0.035 * breath(0.04)),
      [`upperArm.${side}`]: turn(0.06 + sign * 0.05 * lean(0.12), 0, -sign * (0.22 + 0.02 * breath(0.06))),
      [`forearm.${side}`]: bendElbow(side, 0.36 + 0.07 * breath(0.1) + sign * 0.12 * lean(0.16)),
      [`hand.${side}`]: turn(-0.06 * breath(0.16), 0, -sign * 0.15),
      [`ear.${side}`]: turn(
        0.04 * breath(0.14) - 0.35 * flick,
        0,
        0.4 * (look(0.04) - look(0.06)) - sign * 0.4 * flick,
      ),
    });
  }
  wag(pose, 2 * phase + 0.12, 0.8);
  return pose;
}

export const IDLE: Clip = { name: 'Idle', frames: 180, poseAt };
