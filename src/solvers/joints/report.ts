// What corrective joints changed, in figures and in sentences.
import { boxDiagonal } from '../../math/geometry.ts';
import { listOf } from '../../math/lists.ts';
import { sumOf } from '../../math/sum.ts';
import type { Document } from '../../model/document.ts';
import { seamsOf } from '../../model/mesh/seams.ts';
import { takesFromParent } from '../../model/rig.ts';
import { bonesOf } from '../../model/skeleton/bones.ts';
import { counted, formatLength, listed } from '../../model/words.ts';
import { largestShift } from './measure.ts';

/** A vertex that moves by less than this share of the model's size has not moved. */
const UNMOVED = 1e-4;
/** Edges that keep less of their radius than this show as a pinch. */
const PINCHED = 0.5;
/** Skin that keeps more of its radius than this with no joints is not blended with the next bone. */
const RIGID = 0.98;

export interface SiteReport {
  /** Such as "left forearm", or a bone's name. */
  readonly label: string;
  readonly motion: 'twist' | 'bend';
  /** How far the limb was turned for the measurement. */
  readonly degrees: number;
  readonly joints: readonly string[];
  /** The least share of its radius that any vertex there keeps, without the change and with it. */
  readonly before: number;
  readonly after: number;
}

export interface JointsReport {
  /** How many joints are new. */
  readonly added: number;
  /** How many vertices have other weights than before. */
  readonly changed: number;
  readonly sites: readonly SiteReport[];
  /** Sentences on what was passed over, and on what else the artist should know. */
  readonly notes: readonly string[];
}

/** Rounded down, so that it never claims more than was measured. */
export const wholePercent = (share: number): string => `${Math.floor(100 * share + 1e-6)}%`;

export function summaryOf({ added, changed, sites }: JointsReport): string {
  const vertices = counted(changed, 'vertex', 'vertices');
  if (added + changed === 0) return 'The joints are already there, and weighted. Nothing changed.';
  const start =
    added > 0 ? `Added ${counted(added, 'joint')}, on ${vertices}.` : `Weighted the joints on ${vertices}.`;
  const figures = (['twist', 'bend'] as const).flatMap((motion) => {
    const alike = sites.filter((site) => site.motion === motion);
    if (alike.length === 0) return [];
    const least = (when: 'before' | 'after'): string =>
      wholePercent(Math.min(...alike.map((site) => site[when])));
    return `${least('after')} in a ${motion} of ${alike[0].degrees}° (was ${least('before')})`;
  });
  return `${start} Radius kept: ${figures.join(', ')}.`;
}

export function takenNote({ model }: Document, taken: readonly number[]): string[] {
  if (taken.length === 0) return [];
  const count = sumOf([...new Set(taken)], (leader) => listOf(seamsOf(model).twins, leader).length);
  return [
    `On ${counted(count, 'vertex', 'vertices')}, bones from both ends of a limb cancelled in a twist, so the joints took some of their weight too. Bends change a little there.`,
  ];
}

export function coarseNote(measured: readonly { report: SiteReport; edges: number }[]): string[] {
  const coarse = measured.filter(({ report, edges }) => report.motion === 'twist' && edges < PINCHED);
  if (coarse.length === 0) return [];
  const least = wholePercent(Math.min(...coarse.map(({ edges }) => edges)));
  return [
    `Some edges are too long to follow a twist of ${coarse[0].report.degrees}°, and pinch to ${least} in their middle ` +
      `(${listed(coarse.map(({ report }) => report.label))}). More edge loops there would help.`,
  ];
}

export function rigidNote(sites: readonly SiteReport[]): string[] {
  const rigid = sites.filter(({ motion, before }) => motion === 'twist' && before > RIGID);
  if (rigid.length === 0) return [];
  return [
    `Some parts turned as one piece, and now twist along their length (${listed(rigid.map(({ label }) => label))}). ` +
      'Leave out any that should stay rigid, such as armour.',
  ];
}

/** Checks the promise that nothing moves at rest. */
export function poseNotes(before: Document, after: Document, skin: Uint32Array): string[] {
  const unmoved = UNMOVED * boxDiagonal(before.model.bounds);
  const [inBind, inDefault] = (['bind', 'default'] as const).map((source) =>
    largestShift(before, after, source, skin),
  );
  const notes: string[] = [];
  if (inBind > unmoved)
    notes.push(
      `The bind pose moves by up to ${formatLength(inBind)}, because the file's skins disagree on how these bones were bound.`,
    );
  else if (inDefault > unmoved)
    notes.push(
      `The bind pose is unchanged. This file's default pose bends or twists the limbs, so the joints correct it too, by up to ${formatLength(inDefault)}.`,
    );
  const { all, byNode } = bonesOf(before);
  const robbed = all.filter((bone) => {
    const map = takesFromParent(bone) ? byNode.get(bone.parent)?.map : undefined;
    return typeof map === 'string' && before.maps.get(map) !== after.maps.get(map);
  });
  if (robbed.length > 0)
    notes.push(
      `Helpers that take from these bones now have less to take: ${listed(robbed.map(({ name }) => name))}.`,
    );
  return notes;
}

export const describeSite = ({ label, motion, degrees, before, after }: SiteReport): string =>
  `  ${label}: ${wholePercent(after)} in a ${motion} of ${degrees}° (was ${wholePercent(before)})`;
