// The joints of a humanoid that full-body control turns, and so can keep within limits.
import type { Document } from '../../model/document.ts';
import { SIDES } from '../../model/roles.ts';
import { lineage, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { jointsAlong, type Joint } from '../limits/joint.ts';
import { rolesOf } from './figure.ts';
import type { Body } from './settings.ts';

/** What a joint that rests straight bends about, unless it is an elbow or a knee. */
const HINGE = [1, 0, 0];

/** Each is a line of nodes from parent to child: hips to head, the collar bones, the arms and the legs. */
export function bodyLines(doc: Document): number[][] {
  const skeleton = skeletonOf(doc);
  const roles = rolesOf(doc);
  return [
    lineage(skeleton, roles.hips, roles.head),
    ...SIDES.flatMap((side) => [
      [roles[`${side}Shoulder`]].filter((node) => node !== undefined),
      lineage(skeleton, roles[`${side}UpperArm`], roles[`${side}Hand`]),
      lineage(skeleton, roles[`${side}UpperLeg`], roles[`${side}Foot`]),
    ]),
  ];
}

export const bodyJoints = (doc: Document, body: Body): Joint[] =>
  bodyLines(doc).flatMap((line) => jointsAlong(doc, body, line, HINGE));
