import { quatn } from 'wgpu-matrix';
import { turn, wave, type Pose } from './pose.ts';

/** Radians about one axis: the angle held, and how far the wave swings it either way. */
type Swing = [held: number, reach: number];

/**
 * The held angles turn the hook of the tail toward the default camera. The base moves little, since state C
 * doubles whatever reaches the tip; the last joint stays curled, which only state A can follow, so the panes always differ.
 */
const WAG: Record<string, { pitch: Swing; yaw: Swing; roll: Swing }> = {
  tail1: { pitch: [0, 0.025], yaw: [-0.11, 0.03], roll: [0, 0] },
  tail2: { pitch: [0, 0.025], yaw: [0, 0.03], roll: [0, 0] },
  tail3: { pitch: [0, 0.02], yaw: [0, 0.02], roll: [0.04, 0.02] },
  tail4: { pitch: [0, 0.02], yaw: [0, 0], roll: [0.1, 0.03] },
  tail5: { pitch: [0, 0.03], yaw: [0, 0], roll: [0.04, 0.04] },
  tail6: { pitch: [0, 0.06], yaw: [-0.08, 0], roll: [-0.12, 0.05] },
  tail7: { pitch: [0.1, 0.05], yaw: [-0.14, 0], roll: [-0.08, 0.06] },
  tail8: { pitch: [-0.85, 0.35], yaw: [-0.2, 0], roll: [-0.6, 0.25] },
};

/** The part of a cycle by which each joint trails the one before. */
const LAG = 0.125;

/** Sends a wave of period 1 down the tail of a pose whose hips are already turned. */
export function wag({ turns }: Pose, phase: number, vigour: number): void {
  Object.entries(WAG).forEach(([name, { pitch, yaw, roll }], i) => {
    const angle = ([held, reach]: Swing): number => held + vigour * reach * wave(phase - LAG * i);
    turns[name] = turn(angle(pitch), angle(yaw), angle(roll));
  });
  // A tail this long would magnify every twist of the hips, so its root undoes them.
  turns.tail1 = quatn.mul(quatn.conjugate(turns.hips), turns.tail1);
}
