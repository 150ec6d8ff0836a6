// Adds the half-angle joint at the head of one bone. It takes the weight that this bone and the one above have in common.
import { vec3d } from 'wgpu-matrix';
import type { HalfAngle } from '../../constraints/corrective/half-angle.ts';
import { addConstraint, freeConstraintName } from '../../edits/constraints.ts';
import { editRows } from '../../edits/rows.ts';
import { Values } from '../../edits/values.ts';
import { toTriple } from '../../math/types.ts';
import type { Document } from '../../model/document.ts';
import { InputError } from '../../model/input-error.ts';
import { bonesOf, type Bone } from '../../model/skeleton/bones.ts';
import {
  addJoint,
  hasWeight,
  influencesIn,
  requireOwnMap,
  skinOf,
  type Bounds,
  type Corrected,
} from './joint.ts';
import type { Site } from './sites.ts';

/** The joint's length, as a share of its bone's. */
const JOINT_LENGTH = 0.15;

/** A joint that the bone already has is kept, and weighted only on skin where it has no weight yet. */
export function addHalfAngleJoint(
  start: Document,
  site: Site,
  { strengths, limit }: Bounds,
): Corrected<HalfAngle> {
  const present = start.rig.constraints.find(
    (one): one is HalfAngle => one.kind === 'halfAngle' && (one as HalfAngle).bone === site.bone,
  );
  const { doc, constraint } = present ? { doc: start, constraint: present } : withJoint(start, site.bone);
  const bones = [constraint.bone, constraint.above, constraint.joint].map((name) => boneNamed(doc, name));
  for (const bone of bones) requireOwnMap(doc, bone);
  const mapsIn = (values: Values): number[] => bones.map(({ map }) => values.numberOf(map!));

  const old = new Values(doc);
  const [lower, upper, joint] = mapsIn(old);
  const commonOn = (leader: number): number => Math.min(old.value(lower, leader), old.value(upper, leader));
  const skin = skinOf(doc, bones).filter((leader) => commonOn(leader) > 0 || old.value(joint, leader) !== 0);
  if (skin.length === 0)
    throw new InputError(
      `No vertex has weight from both "${constraint.above}" and "${constraint.bone}", so there is no blend to correct.`,
    );
  const fresh = skin.filter((leader) => strengths[leader] > 0 && old.value(joint, leader) === 0);
  const weighted = editRows(doc, fresh, (values) => {
    const [own, above, between] = mapsIn(values);
    return (leader, row) => {
      values.read(leader, row);
      // Taking all that is in common empties one of the two, so only a soft edge can add an influence.
      const strength = influencesIn(row, values) < limit ? strengths[leader] : Math.round(strengths[leader]);
      const taken = strength * commonOn(leader);
      row.set(own, row.get(own) - taken);
      row.set(above, row.get(above) - taken);
      row.set(between, 2 * taken);
    };
  });
  return { doc: weighted, constraint, skin };
}

function boneNamed(doc: Document, name: string): Bone {
  const bone = bonesOf(doc).byName.get(name);
  if (!bone) throw new InputError(`"${name}" is not a bone.`);
  return bone;
}

function withJoint(start: Document, boneName: string): { doc: Document; constraint: HalfAngle } {
  const bone = boneNamed(start, boneName);
  const { byNode } = bonesOf(start);
  let above = byNode.get(bone.parent);
  while (above && !hasWeight(start, above)) above = byNode.get(above.parent);
  if (!above) throw new InputError(`No bone above "${boneName}" weighs any skin.`);
  const tail = toTriple(vec3d.lerp(bone.head, bone.tail, JOINT_LENGTH));
  const [doc, joint] = addJoint(start, bone, `${boneName} half`, bone.head, tail);
  const constraint: HalfAngle = {
    kind: 'halfAngle',
    name: freeConstraintName(doc, `${boneName} half-angle`),
    enabled: true,
    blend: 1,
    bone: boneName,
    above: above.name,
    joint,
    share: 0.5,
  };
  return { doc: addConstraint(constraint)(doc), constraint };
}
