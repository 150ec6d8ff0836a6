// What an export says of corrective joints, which do nothing in an engine unless clips move them.
import { correctiveJointsOf } from '../constraints/kinds.ts';
import type { Document } from '../model/document.ts';
import { bonesOf } from '../model/skeleton/bones.ts';
import { counted, listed } from '../model/words.ts';
import type { BakedClip } from './bake-clips.ts';

const MOST_NAMED = 4;

/** A sentence for the joints that none of the `baked` clips moves, and one for those that weigh nothing. */
export function idleJointWarnings(doc: Document, baked: readonly BakedClip[]): string[] {
  const { byName } = bonesOf(doc);
  const joints = correctiveJointsOf(doc).flatMap(({ joint }) => byName.get(joint) ?? []);
  const moved = new Set(baked.flatMap(({ tracks }) => tracks.map(({ node }) => node)));
  const still = joints.filter(({ node }) => !moved.has(node)).map(({ name }) => name);
  const weightless = joints
    .filter(({ map }) => map !== null && !doc.maps.get(map)?.size)
    .map(({ name }) => name);
  const cause = doc.clips.length + baked.length === 0 ? 'The file has no clips, so nothing' : 'No clip';
  const warnings: string[] = [];
  if (still.length > 0)
    warnings.push(
      `${cause} moves ${counted(still.length, 'corrective joint')} (${listed(still, MOST_NAMED)}). ` +
        'Until the engine drives them, the skin moves as it would without them.',
    );
  if (weightless.length > 0)
    warnings.push(
      `${counted(weightless.length, 'corrective joint has', 'corrective joints have')} no weight (${listed(weightless, MOST_NAMED)}). ` +
        'After a rig file or a reload, add the joints again to weight them.',
    );
  return warnings;
}
