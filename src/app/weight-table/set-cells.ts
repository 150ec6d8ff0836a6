// Sets the chosen cells of the weight table, from typing or from the slider.
import type { Gesture } from '../../editor/editor.ts';
import { cellCount, type CellBlock, type Formula } from '../../edits/vertex-edits/cells.ts';
import type { OperationReport } from '../../jobs/operation.ts';
import { run } from '../../jobs/vertex-edit.ts';
import { InputError } from '../../model/input-error.ts';
import { dismissLastReport, reportVertexEdit, runVertexEdit } from '../vertex-actions.ts';
import type { Workspace } from '../workspace.ts';

const LABEL = 'Set weights';
/** Up to this many cells are set at once, and follow the slider. More are set by a job, when it is let go. */
const FEW_CELLS = 5000;

/** The chosen cells, if they can be set. */
export function cellsToSet({ table }: Workspace): CellBlock[] {
  if (table.shown.value !== 'map')
    throw new InputError('Weights under a state are worked out from the maps. Choose Map to change them.');
  const blocks = table.chosenBlocks;
  if (!blocks.some(({ maps, isChosen }) => isChosen && maps.length > 0))
    throw new InputError('Choose some cells first, of a bone that has a map.');
  return blocks;
}

/** The table shows what came out, so only a shortfall is told. */
function reportShortfalls(workspace: Workspace, report: OperationReport): void {
  if (report.shortfalls.length > 0) reportVertexEdit(workspace, LABEL, report);
  else dismissLastReport(workspace);
}

export function setCells(workspace: Workspace, blocks: readonly CellBlock[], formula: Formula): void {
  const { editor, brush, jobs } = workspace;
  const edit = { name: 'cells', blocks, ...formula } as const;
  if (jobs.isBusy || cellCount(blocks) > FEW_CELLS) return runVertexEdit(workspace, LABEL, { edit });
  const result = run(editor.doc.value, { edit, autoNormalize: brush.autoNormalize.value });
  editor.apply(LABEL, () => result.doc);
  reportShortfalls(workspace, result);
}

/** One drag of the slider, which is one step of history. */
export class Slide {
  readonly #workspace: Workspace;
  readonly #blocks: readonly CellBlock[];
  readonly #gesture: Gesture | undefined;
  #result: OperationReport | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#blocks = cellsToSet(workspace);
    this.#gesture = cellCount(this.#blocks) <= FEW_CELLS ? workspace.editor.beginGesture(LABEL) : undefined;
  }

  move(operand: number): void {
    const edit = { name: 'cells', blocks: this.#blocks, operator: '=', operand } as const;
    this.#gesture?.replace((doc) => {
      const result = run(doc, { edit, autoNormalize: this.#workspace.brush.autoNormalize.value });
      this.#result = result;
      return result.doc;
    });
  }

  end(operand: number): void {
    if (!this.#gesture) return setCells(this.#workspace, this.#blocks, { operator: '=', operand });
    if (!this.#gesture.active) return;
    this.#gesture.commit();
    if (this.#result) reportShortfalls(this.#workspace, this.#result);
  }
}
