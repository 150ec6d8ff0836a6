/** The places on a humanoid that can be asked for by name. The first three get twist joints, and the others a half-angle joint. */
export const LIMB_PARTS = ['forearm', 'upper-arm', 'thigh', 'elbow', 'knee'] as const;
export type LimbPart = (typeof LIMB_PARTS)[number];

/** Where to add corrective joints. With no parts and no bones, on all parts of a humanoid. */
export interface JointsRequest {
  /** Each on both sides. */
  readonly parts?: readonly LimbPart[];
  /** Bones that the next bone twists, as the hand does a forearm. */
  readonly twist?: readonly string[];
  /** Bones that twist in their own socket, as an upper arm does. */
  readonly rootTwist?: readonly string[];
  /** Bones that bend at their head, as a forearm does at the elbow. */
  readonly halfAngle?: readonly string[];
  /** Whether to leave out the partners of those bones on the other side. */
  readonly oneSide?: boolean;
}
