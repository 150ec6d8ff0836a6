// What several buttons or keys do to the selection.
import { vec3d } from 'wgpu-matrix';
import { deleteConstraint } from '../edits/constraints.ts';
import { lockMap } from '../edits/maps.ts';
import { addedNode, addHelperOn, deleteAdded, freeNodeName } from '../edits/nodes.ts';
import { verticesIn } from '../edits/operations.ts';
import { bonesOf, posedEnds } from '../model/skeleton/bones.ts';
import { strongestBone } from '../weights/explain.ts';
import type { Workspace } from './workspace.ts';

export function frameSelection({ editor, viewport }: Workspace): void {
  const { bone, vertices, vertex } = editor.selection;
  if (vertices.value?.size)
    return viewport.framer.frame(verticesIn(editor.doc.value, { selection: vertices.value }));
  if (vertex.value !== null) return viewport.framer.frame([vertex.value]);
  if (!bone.value) return viewport.framer.frame();
  const ends = [vec3d.create(), vec3d.create()] as const;
  posedEnds(viewport.pose, bone.value, ...ends);
  viewport.framer.framePoints(ends);
}

/** The selected knot, or else the selected constraint, control or helper. */
export function deleteSelection({ editor, tools, edit, display }: Workspace): void {
  const owner = editor.selection.owner.value;
  if (!owner || display.mode.value !== 'pose') return;
  const handle = tools.pose.active;
  if (handle?.spec?.remove)
    tools.pose.change(`Delete ${handle.label.toLowerCase()}`, owner.name, handle.spec.remove);
  else if (owner.owner === 'constraint' && (!handle || handle.primary))
    edit('Delete constraint', deleteConstraint(owner.name));
  else if (owner.owner === 'bone' && addedNode(editor.doc.value.rig, owner.name))
    edit(`Delete ${owner.name}`, deleteAdded(owner.name));
}

export function resetSelection({ editor, tools, edit }: Workspace): void {
  const handle = tools.pose.active;
  if (handle) editor.playhead.momentFor(handle, Object.keys(handle.keyed));
  const reset = tools.pose.active?.reset;
  if (reset) edit(`Reset ${handle!.label}`, reset);
}

/** On the selected bone, or else on the bone that moves the probed vertex most. */
export function addHelperAtSelection({ editor, edit, messages }: Workspace): void {
  const doc = editor.doc.value;
  const vertex = editor.selection.vertex.value;
  const parent =
    editor.selection.bone.value ??
    (vertex === null ? undefined : bonesOf(doc).byNode.get(strongestBone(doc, vertex, 'b') ?? -1));
  if (!parent) return messages.tell('Select the bone that the helper should hang from.');
  const name = freeNodeName(doc, 'helper');
  if (edit('Add helper bone', addHelperOn(parent, name))) editor.selection.selectBone(name);
}

export function toggleLock({ editor, edit }: Workspace, map: string): void {
  const locked = editor.doc.value.rig.lockedMaps.includes(map);
  edit(locked ? 'Unlock map' : 'Lock map', lockMap(map, !locked));
}
