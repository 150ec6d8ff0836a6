// A pose tells a twist only to within a whole turn, so twist joints must flip somewhere. This puts that place where no clip goes.
import { MAX_CENTRE, segmentOf, TwistReader, type Twist } from '../../constraints/corrective/twist.ts';
import { Evaluator } from '../../evaluate/evaluate.ts';
import { clamp, DEGREE } from '../../math/scalar.ts';
import { sumOf } from '../../math/sum.ts';
import { clipsOf } from '../../model/clips.ts';
import type { Document } from '../../model/document.ts';

const FRAMES_PER_SECOND = 30;
/** Longer clips are read at a lower rate. */
const MOST_FRAMES = 20_000;
const FULL_TURN = 360;
const HALF_TURN = 180;
/** The flip stays this many degrees away from any twist in a clip, if it can. */
const CLEARANCE = 5;

/** For each constraint, the centre in degrees at which no clip flips it. 0 where that will do, and undefined where none will. */
export function centresFor(doc: Document, twists: readonly Twist[]): (number | undefined)[] {
  if (twists.length === 0) return [];
  const readers = twists.map((twist) => {
    const segment = segmentOf(doc, twist);
    return new TwistReader(doc, segment, segment.neighbour);
  });
  const reached = twists.map(() => new Uint8Array(FULL_TURN));
  const evaluator = new Evaluator(doc);
  const rate = Math.min(
    FRAMES_PER_SECOND,
    MOST_FRAMES / sumOf(clipsOf(doc), ({ start, end }) => end - start),
  );
  clipsOf(doc).forEach(({ start, end }, clip) => {
    const frames = Math.max(Math.ceil((end - start) * rate), 1);
    const last = twists.map(() => 0);
    for (let frame = 0; frame <= frames; frame++) {
      const pose = evaluator.at(clip, start + ((end - start) * frame) / frames);
      readers.forEach((reader, i) => {
        const degrees = reader.read(pose, last[i] * DEGREE) / DEGREE;
        markBetween(reached[i], frame === 0 ? degrees : last[i], degrees);
        last[i] = degrees;
      });
    }
  });
  return reached.map(centreAvoiding);
}

function markBetween(reached: Uint8Array, from: number, to: number): void {
  for (let degree = Math.floor(Math.min(from, to)); degree <= Math.max(from, to); degree++)
    reached[((degree % FULL_TURN) + FULL_TURN) % FULL_TURN] = 1;
}

/** The flip lies a half turn from the centre. It goes in the middle of the widest stretch that no clip reaches. */
function centreAvoiding(reached: Uint8Array): number | undefined {
  if (!reached.subarray(HALF_TURN - CLEARANCE, HALF_TURN + CLEARANCE).includes(1)) return 0;
  let widest = 0;
  let centre: number | undefined;
  for (let degree = 1, width = 0; degree < FULL_TURN; degree++) {
    width = reached[degree] ? 0 : width + 1;
    if (width <= widest) continue;
    widest = width;
    centre = clamp(Math.round(degree - width / 2) - HALF_TURN, -MAX_CENTRE, MAX_CENTRE);
  }
  return centre !== undefined && !reached[centre + HALF_TURN] ? centre : undefined;
}
