import { signal } from '@preact/signals';
import type { JointsReport } from '../../solvers/joints/report.ts';
import { LIMB_PARTS, type LimbPart } from '../../solvers/joints/request.ts';

export type BoneCorrection = 'twist' | 'rootTwist' | 'halfAngle';

/** What the artist has chosen in the Joints section, and what the last result was. */
export class JointChoices {
  /** Parts of a humanoid, or one kind of joint for the selected bones. */
  readonly wanted = signal<readonly LimbPart[] | BoneCorrection>(LIMB_PARTS);
  readonly bothSides = signal(true);
  /** Of the preview, or of what was last applied. `constraints` tells whether the document on show still has it. */
  readonly report = signal<(JointsReport & { readonly constraints: object }) | undefined>(undefined);
}
