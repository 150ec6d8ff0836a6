import { endIsolation, endXray, showAll, unlockAll } from '../../edits/meshes.ts';
import { findPieces } from '../../model/mesh/pieces.ts';
import { MESH_SWITCHES, togglePiece, type MeshSwitch } from '../mesh-actions.ts';
import type { Workspace } from '../workspace.ts';
import type { Command } from './command.ts';

const { hide, isolate, lock, xray } = MESH_SWITCHES;
const PIECES = 'mesh material shell';

function toggleMeant(workspace: Workspace, toggled: MeshSwitch, verb: string): void {
  workspace.meshPointer.withMeant(verb, (piece) => togglePiece(workspace, toggled, piece));
}

export const MESH_COMMANDS: readonly Command[] = [
  {
    label: 'Hide what is under the pointer',
    keys: [hide.key],
    also: `${PIECES} visibility`,
    run: (workspace) => toggleMeant(workspace, hide, 'hide'),
  },
  {
    label: 'Show all',
    keys: ['Alt+H'],
    also: `${PIECES} unhide reveal hidden`,
    run: ({ edit }) => edit('Show all', showAll),
  },
  {
    label: 'Isolate it, or stop isolating',
    keys: [isolate.key],
    also: `${PIECES} local view solo`,
    run(workspace) {
      const { model, rig } = workspace.editor.doc.value;
      if (findPieces(model, rig.isolatedMeshes).length > 0) workspace.edit(isolate.offLabel, endIsolation);
      else toggleMeant(workspace, isolate, 'isolate');
    },
  },
  {
    label: 'Lock or unlock it',
    keys: [lock.key],
    also: `${PIECES} freeze protect`,
    run: (workspace) => toggleMeant(workspace, lock, 'lock'),
  },
  {
    label: 'X-ray it',
    keys: [xray.key],
    also: `${PIECES} xray transparent see through ghost`,
    run: (workspace) => toggleMeant(workspace, xray, 'X-ray'),
  },
  {
    label: 'Add a garment…',
    also: 'mesh clothes clothing outfit armour hair import merge file transfer',
    run: ({ files }) => files.choose('garment'),
  },
  {
    label: 'Remove a garment',
    also: 'mesh clothes clothing outfit delete',
    run: ({ garments, meshPointer }) => garments.remove(meshPointer.chosen.value?.address.mesh),
  },
  { label: 'Unlock all meshes', run: ({ edit }) => edit('Unlock all meshes', unlockAll) },
  { label: 'End X-ray', also: `${PIECES} xray`, run: ({ edit }) => edit('End X-ray', endXray) },
];
