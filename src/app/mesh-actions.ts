// The four switches that a mesh, material or shell has. The list, the stage's menu and the keys all use these.
import type { Edit } from '../edits/edit.ts';
import { endIsolation, hidePiece, isolatePiece, lockPiece, xrayPiece } from '../edits/meshes.ts';
import type { Document } from '../model/document.ts';
import { describePiece, findPiece, type Piece } from '../model/mesh/pieces.ts';
import { extentOf, HIDDEN, LOCKED, visibilityOf, XRAY, type Extent } from '../model/mesh/visibility.ts';
import type { MeshPiece } from '../model/rig.ts';
import type { Workspace } from './workspace.ts';

export interface MeshSwitch {
  readonly label: string;
  /** What switching it off is called. */
  readonly offLabel: string;
  readonly key: string;
  /** How much of the piece it is on for. */
  extent(doc: Document, piece: Piece): Extent;
  set(address: MeshPiece, on: boolean): Edit;
}

const flagged =
  (flag: number): MeshSwitch['extent'] =>
  (doc, piece) =>
    extentOf(visibilityOf(doc), piece, flag);

export const MESH_SWITCHES = {
  hide: { label: 'Hide', offLabel: 'Show', key: 'Shift+H', extent: flagged(HIDDEN), set: hidePiece },
  isolate: {
    label: 'Isolate',
    offLabel: 'Stop isolating',
    key: '/',
    extent: ({ model, rig }, piece) =>
      rig.isolatedMeshes.some((address) => findPiece(model, address) === piece) ? 'all' : 'none',
    set: (address, on) => (on ? isolatePiece(address) : endIsolation),
  },
  lock: { label: 'Lock', offLabel: 'Unlock', key: 'Shift+L', extent: flagged(LOCKED), set: lockPiece },
  xray: { label: 'X-ray', offLabel: 'Stop X-raying', key: 'Alt+X', extent: flagged(XRAY), set: xrayPiece },
} satisfies Record<string, MeshSwitch>;

/** What toggling would do now, as in "Show Cape". */
export function toggleLabel(doc: Document, toggled: MeshSwitch, piece: Piece): string {
  const verb = toggled.extent(doc, piece) === 'all' ? toggled.offLabel : toggled.label;
  return `${verb} ${describePiece(piece.address)}`;
}

/** A switch that is on for only some of the piece goes on for all of it. */
export function togglePiece(
  { editor, edit }: Pick<Workspace, 'editor' | 'edit'>,
  toggled: MeshSwitch,
  piece: Piece,
): void {
  const doc = editor.doc.peek();
  edit(toggleLabel(doc, toggled, piece), toggled.set(piece.address, toggled.extent(doc, piece) !== 'all'));
}
