import { mat4d } from 'wgpu-matrix';
import type { Edit } from '../edits/edit.ts';
import { Evaluator, type Moment } from '../evaluate/evaluate.ts';
import { derived } from '../model/derived.ts';
import type { Document } from '../model/document.ts';
import { OVERLAY_COLORS, type Pen } from './pen.ts';

/** A line of joints, as they would be after an edit. */
export interface Ghost {
  readonly edit: Edit;
  readonly nodes: readonly number[];
}

const evaluatorFor = derived((ghost: Ghost, doc: Document) => new Evaluator(ghost.edit(doc)));

export function drawGhost(pen: Pen, ghost: Ghost, doc: Document, { source, time }: Moment): void {
  const { world } = evaluatorFor(ghost, doc).at(source, time);
  const joints = ghost.nodes
    .filter((node) => node < world.length)
    .map((node) => mat4d.getTranslation(world[node]));
  pen.line(joints, { stroke: OVERLAY_COLORS.amber, width: 9, alpha: 0.45 });
  for (const joint of joints) pen.mark(joint, 'circle', 6, { stroke: OVERLAY_COLORS.amber, width: 1.5 });
}
