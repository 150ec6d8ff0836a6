// Setting and removing keys from the panels.
import type { Edit } from '../edits/edit.ts';
import { keyHandle } from '../edits/handles.ts';
import { fieldValue, setKeys } from '../edits/keys.ts';
import type { Owner } from '../model/keys.ts';
import type { Workspace } from './workspace.ts';

/** Keys the handle that has the gizmo, or else the selected constraint's blend. */
export function keySelection({ editor, tools, edit, messages }: Workspace): void {
  const moment = editor.playhead.settle();
  const owner = editor.selection.owner.value;
  const handle = tools.pose.active;
  const blend = (constraint: Owner): Edit =>
    setKeys(
      constraint,
      { blend: fieldValue(editor.doc.value, moment, { ...constraint, field: 'blend' }) },
      moment,
    );
  if (handle) edit('Set key', keyHandle(handle, moment));
  else if (owner?.owner === 'constraint') edit('Set key', blend(owner));
  else messages.tell('Select a bone or a handle in Pose mode, and then set a key.');
}
