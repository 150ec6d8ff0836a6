// From what the artist asks for to the places on the skeleton that get corrective joints.
import { vec3d } from 'wgpu-matrix';
import { recognize } from '../../humanoid/recognize.ts';
import type { Document } from '../../model/document.ts';
import { InputError } from '../../model/input-error.ts';
import { bonePairsOf } from '../../model/mesh/mirror-pairs.ts';
import { speller } from '../../model/names.ts';
import { SIDES, type Role } from '../../model/roles.ts';
import { bonesOf, type Bone } from '../../model/skeleton/bones.ts';
import { isWithin } from '../../model/skeleton/skeleton.ts';
import { LIMB_PARTS, type JointsRequest, type LimbPart } from './request.ts';

/** A child continues a bone if its head is within this share of the bone's length from the tail. */
const AT_TAIL = 0.1;

export interface Site {
  /** Such as "left forearm", or the bone's name. */
  readonly label: string;
  readonly bone: string;
  /** For twist joints, which end twists. Absent for a half-angle joint. */
  readonly twist?: { readonly at: 'end' | 'root'; readonly end: string | null };
}

type Limb = 'UpperArm' | 'LowerArm' | 'Hand' | 'UpperLeg' | 'LowerLeg' | 'Foot';

const PARTS: Record<LimbPart, { bone: Limb; twist?: { at: 'end' | 'root'; end: Limb } }> = {
  forearm: { bone: 'LowerArm', twist: { at: 'end', end: 'Hand' } },
  'upper-arm': { bone: 'UpperArm', twist: { at: 'root', end: 'LowerArm' } },
  thigh: { bone: 'UpperLeg', twist: { at: 'root', end: 'LowerLeg' } },
  elbow: { bone: 'LowerArm' },
  knee: { bone: 'LowerLeg' },
};

const ABOVE: Partial<Record<Limb, Limb>> = { LowerArm: 'UpperArm', LowerLeg: 'UpperLeg' };

const NEXT_JOINTS: Partial<Record<Limb, Limb>> = {
  UpperArm: 'LowerArm',
  LowerArm: 'Hand',
  UpperLeg: 'LowerLeg',
  LowerLeg: 'Foot',
};

/**
 * Twists come first, since they are divided by where the limb's own bones have weight. `notes` names the parts that
 * the character lacks. If that leaves no site, it throws.
 */
export function sitesOf(doc: Document, request: JointsRequest): { sites: Site[]; notes: string[] } {
  const { twist = [], rootTwist = [], halfAngle = [], oneSide = false } = request;
  const namesBones = twist.length + rootTwist.length + halfAngle.length > 0;
  const parts = request.parts ?? (namesBones ? [] : LIMB_PARTS);
  if (parts.length === 0 && !namesBones) throw new InputError('Choose where to add corrective joints.');
  const bonesFor = (names: readonly string[]): Bone[] =>
    names.flatMap((name) => withPartner(doc, name, oneSide));
  const twistSite = (bone: Bone, at: 'end' | 'root'): Site => ({
    label: bone.name,
    bone: bone.name,
    twist: { at, end: endOf(doc, bone) },
  });
  const missing = parts.filter((part) => sitesOfPart(doc, part).length === 0);
  const all = [
    ...parts.flatMap((part) => sitesOfPart(doc, part)),
    ...bonesFor(twist).map((bone) => twistSite(bone, 'end')),
    ...bonesFor(rootTwist).map((bone) => twistSite(bone, 'root')),
    ...bonesFor(halfAngle).map(({ name }): Site => ({ label: name, bone: name })),
  ];
  const sites = all.filter(
    (site, i) =>
      all.findIndex(({ bone, twist: other }) => bone === site.bone && other?.at === site.twist?.at) === i,
  );
  const notes = missing.length > 0 ? [describeMissing(doc, missing)] : [];
  if (sites.length === 0) throw new InputError(notes[0]);
  return { sites: [...sites.filter((site) => site.twist), ...sites.filter((site) => !site.twist)], notes };
}

const wordsFor = (part: LimbPart): string => part.replace('-', ' ');

function describeMissing(doc: Document, parts: readonly LimbPart[]): string {
  const names = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(parts.map(wordsFor));
  return `No ${names} was recognized in ${doc.model.name}. Choose the bones that twist or bend instead.`;
}

/** A body that cannot be posed as a whole may still have limbs that are plain to see. */
function sitesOfPart(doc: Document, part: LimbPart): Site[] {
  if (!LIMB_PARTS.includes(part))
    throw new InputError(`There is no part "${part}". The parts are ${LIMB_PARTS.join(', ')}.`);
  const { nodes } = recognize(doc);
  const { bone, twist } = PARTS[part];
  const upper = twist ? bone : ABOVE[bone]!;
  return SIDES.filter((side) => nextJoint(doc, nodes[`${side}${upper}`]) !== undefined).map((side) => {
    const nameOf = (limb: Limb): string => doc.model.skeleton.names[nodes[`${side}${limb}`]!];
    const label = `${side} ${wordsFor(part)}`;
    return { label, bone: nameOf(bone), twist: twist && { at: twist.at, end: nameOf(twist.end) } };
  });
}

function withPartner(doc: Document, typed: string, oneSide: boolean): Bone[] {
  const { byName, byNode } = bonesOf(doc);
  const bone = byName.get(speller([...byName.keys()])(typed));
  if (!bone) throw new InputError(`${doc.model.name} has no bone named "${typed}".`);
  const partner = oneSide ? undefined : byNode.get(bonePairsOf(doc)[bone.node]);
  return partner ? [bone, partner] : [bone];
}

/** The next joint of a humanoid's limb, or else the child of the file's that stands at the bone's tail. */
function endOf(doc: Document, bone: Bone): string | null {
  const { names } = doc.model.skeleton;
  const next = nextJoint(doc, bone.node);
  if (next !== undefined) return names[next];
  const gapOf = ({ head }: Bone): number => vec3d.distance(head, bone.tail);
  const children = bonesOf(doc).all.filter(({ node, parent }) => parent === bone.node && node < names.length);
  const [nearest] = children.sort((a, b) => gapOf(a) - gapOf(b));
  return nearest && gapOf(nearest) <= AT_TAIL * bone.length ? nearest.name : null;
}

/** For a bone of a recognized arm or leg, the joint that follows it, if that hangs from it. */
function nextJoint(doc: Document, node: number | undefined): number | undefined {
  const { nodes } = recognize(doc);
  for (const side of SIDES) {
    for (const [limb, nextLimb] of Object.entries(NEXT_JOINTS)) {
      const next = nodes[`${side}${nextLimb}`];
      if (node === undefined || next === undefined || nodes[`${side}${limb}` as Role] !== node) continue;
      return next !== node && isWithin(doc.model.skeleton, node, next) ? next : undefined;
    }
  }
  return undefined;
}
