import { InputError } from '../../model/input-error.ts';
import { summaryOf } from '../../solvers/joints/report.ts';
import type { JointsRequest, LimbPart } from '../../solvers/joints/request.ts';
import type { Workspace } from '../workspace.ts';
import type { BoneCorrection } from './joint-choices.ts';
import type { PreviewJob } from './preview.ts';

export const JOINTS_LABEL = 'Joint correction';

/** Shows the joints in the panes, in place of any that were being previewed. */
export function previewJoints(workspace: Workspace, wanted: readonly LimbPart[] | BoneCorrection): void {
  workspace.repairs.joints.wanted.value = wanted;
  if (workspace.preview.job.peek()?.label !== JOINTS_LABEL) workspace.preview.show(jointsJob(workspace));
}

function jointsJob({ editor, repairs }: Workspace): PreviewJob<'joints'> {
  const { wanted, bothSides, report } = repairs.joints;
  const request = (): JointsRequest => {
    if (typeof wanted.value !== 'string') return { parts: wanted.value };
    const names = editor.selection.bones.value.map(({ name }) => name);
    if (names.length === 0) throw new InputError('Select a bone first.');
    return { [wanted.value]: names, oneSide: !bothSides.value };
  };
  return {
    label: JOINTS_LABEL,
    name: 'joints',
    settings: () => ({ ...repairs.scope.value, ...request() }),
    describe(result) {
      const { doc, added, changed, sites, notes, shortfalls } = result;
      report.value = { added, changed, sites, notes, constraints: doc.rig.constraints };
      return { summary: summaryOf(result), shortfalls };
    },
  };
}
