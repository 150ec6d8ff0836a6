// Which bones are which finger: from the rig, a VRM's own map, names, or shape.
import { vec3d } from 'wgpu-matrix';
import { angleBetween } from '../math/direction.ts';
import { DEGREE } from '../math/scalar.ts';
import { derived } from '../model/derived.ts';
import type { Document, Model } from '../model/document.ts';
import { FINGERS, rolesOfFinger, type Finger, type Humanoid, type Side } from '../model/roles.ts';
import { boneParents, findNode, headOf, isWithin } from '../model/skeleton/skeleton.ts';
import { wordsOf } from './by-name.ts';
import { fleshOf } from './flesh.ts';
import { recognize, type Recognition } from './recognize.ts';

/** Each finger's nodes from the knuckle outward: at most three, and none if the hand lacks that finger. */
export type Hand = Readonly<Record<Finger, readonly number[]>>;

const JOINTS = 3;
const FINGER_WORDS: Record<Finger, RegExp> = {
  Thumb: /thumb|親指/,
  Index: /index|pointer|fore ?finger|人差?指/,
  Middle: /middle|\bmid\b|中指/,
  Ring: /ring\b|ringfinger|薬指/,
  Little: /pink(y|ie)|little|small|小指/,
};
const NO_JOINT = /\b(end|nub|tip|ik|ctrl|control|target|slot|socket|weapon|prop|twist)\b|先/;
/** Bones that lie in the palm, before the knuckle. */
const IN_PALM = /carpal|palm|\bmeta\b|\bin hand\b/;
/** A thumb leaves the wrist at least this far from the line of the other fingers. */
const THUMB_SPREAD = 20 * DEGREE;

export const fingersOf = (doc: Document): Readonly<Record<Side, Hand>> =>
  bothHands(doc.model, recognize(doc), doc.rig.humanoid);

const bothHands = derived((model: Model, { nodes }: Recognition, chosen: Humanoid | null) => {
  const handOf = (side: Side): Hand => {
    const wrist = nodes[`${side}Hand`];
    const lines = wrist === undefined ? [] : linesFrom(model, wrist);
    const detected = detect(model, wrist, lines);
    const nodesOf = (finger: Finger): number[] => {
      const roles = rolesOfFinger(side, finger);
      const declared = roles.map((role) => model.otherRoles?.[role]);
      const isDeclared = declared.some(
        (node) => node !== undefined && isWithin(model.skeleton, wrist!, node),
      );
      const found = isDeclared ? declared : detected[finger];
      return roles.flatMap((role, joint) => {
        const name = (chosen as Record<string, string> | null)?.[role];
        return (name === undefined ? found?.[joint] : findNode(model.skeleton, name)) ?? [];
      });
    };
    const fingers = FINGERS.map(nodesOf);
    // A finger that was detected gives way to one that is declared with the same bones.
    const isGuess = (i: number): boolean => fingers[i][0] === detected[FINGERS[i]]?.[0];
    const isTaken = (i: number): boolean =>
      isGuess(i) && fingers.some((other, k) => !isGuess(k) && other.includes(fingers[i][0]));
    return Object.fromEntries(
      FINGERS.map((finger, i): [Finger, readonly number[]] => [finger, isTaken(i) ? [] : fingers[i]]),
    ) as Hand;
  };
  return { left: handOf('left'), right: handOf('right') };
});

/** The lines of bones that lead from a hand to its tips, each from where it parts with the others. */
function linesFrom({ skeleton }: Model, wrist: number): number[][] {
  const parents = boneParents(skeleton);
  const inHand = skeleton.bones.filter(
    (bone) =>
      bone !== wrist && isWithin(skeleton, wrist, bone) && !NO_JOINT.test(wordsOf(skeleton.names[bone])),
  );
  const children = new Map<number, number>();
  for (const bone of inHand) children.set(parents[bone], (children.get(parents[bone]) ?? 0) + 1);
  const lines: number[][] = [];
  for (const tip of inHand.filter((bone) => !children.has(bone))) {
    const line = [tip];
    while (parents[line[0]] > wrist && children.get(parents[line[0]]) === 1) line.unshift(parents[line[0]]);
    lines.push(line);
  }
  return lines;
}

type Detected = Partial<Record<Finger, number[]>>;

function detect(model: Model, wrist: number | undefined, lines: readonly number[][]): Detected {
  const words = (bone: number): string => wordsOf(model.skeleton.names[bone]);
  const named: Detected = {};
  for (const finger of FINGERS) {
    const isJoint = (bone: number): boolean =>
      FINGER_WORDS[finger].test(words(bone)) && (finger === 'Thumb' || !IN_PALM.test(words(bone)));
    const [longest] = lines.map((line) => line.filter(isJoint)).sort((a, b) => b.length - a.length);
    if (longest?.length) named[finger] = fromKnuckle(model, longest, finger === 'Thumb');
  }
  if (wrist === undefined || FINGERS.slice(1).some((finger) => named[finger])) return named;
  const long = lines.filter((line) => line.length > 1 || /finger/.test(words(line[0])));
  return byShape(model, wrist, long, named.Thumb);
}

/** Of more than three bones, the last may only mark the tip, and the first may lie in the palm. */
function fromKnuckle(model: Model, line: readonly number[], isThumb: boolean): number[] {
  const { below } = fleshOf(model);
  const span = (i: number): number =>
    vec3d.distance(headOf(model.skeleton, line[i]), headOf(model.skeleton, line[i + 1]));
  const startsInPalm = !isThumb && line.length > JOINTS && below[line[JOINTS]] > 0 && span(0) > 1.5 * span(1);
  return line.slice(Number(startsInPalm)).slice(0, JOINTS);
}

/** The thumb stands apart, and the others follow in the order of their distance from it. */
function byShape(model: Model, wrist: number, lines: readonly number[][], namedThumb?: number[]): Detected {
  const head = (bone: number): number[] => headOf(model.skeleton, bone);
  const reach = (line: readonly number[]): Float64Array => vec3d.subtract(head(line.at(-1)!), head(wrist));
  const spread = (line: readonly number[]): number =>
    Math.min(
      ...lines.filter((other) => other !== line).map((other) => angleBetween(reach(line), reach(other))),
    );
  const [apart] = lines.toSorted(
    (a, b) => spread(b) - spread(a) || vec3d.length(reach(a)) - vec3d.length(reach(b)),
  );
  const thumb = namedThumb ?? (lines.length > 1 && spread(apart) > THUMB_SPREAD ? apart : undefined);
  const others = lines
    .filter((line) => !thumb || !line.includes(thumb[0]))
    .map((line) => fromKnuckle(model, line, false));
  if (thumb) {
    const fromThumb = ([knuckle]: number[]): number => vec3d.distance(head(knuckle), head(thumb.at(-1)!));
    others.sort((a, b) => fromThumb(a) - fromThumb(b));
  }
  return Object.fromEntries(
    [thumb?.slice(0, JOINTS), ...others].slice(0, FINGERS.length).map((line, i) => [FINGERS[i], line]),
  );
}
