// Hiding, isolating, locking and X-raying meshes, materials and shells.
import type { Model } from '../model/document.ts';
import {
  findPiece,
  findPieces,
  sharedTriangles,
  siblingsOf,
  trianglesIn,
  type Piece,
} from '../model/mesh/pieces.ts';
import type { MeshPiece, MeshSetting } from '../model/rig.ts';
import type { Edit } from './edit.ts';
import { setRig } from './settings.ts';

const isInside = (inner: Piece, outer: Piece): boolean =>
  sharedTriangles(inner, outer) === trianglesIn(inner);

function withPiece(model: Model, list: readonly MeshPiece[], piece: Piece): readonly MeshPiece[] {
  const isCovered = findPieces(model, list).some((other) => other === piece || other === piece.parent);
  return isCovered ? list : [...list, piece.address];
}

/** An entry that holds more than the piece gives way to the piece's siblings that lie inside that entry. */
function withoutPiece(model: Model, list: readonly MeshPiece[], piece: Piece): readonly MeshPiece[] {
  const kept = list.flatMap((address) => {
    const entry = findPiece(model, address);
    if (entry === piece) return [];
    if (!entry || sharedTriangles(entry, piece) === 0) return [address];
    if (isInside(entry, piece)) return [];
    const rest = siblingsOf(model, piece).filter((other) => other !== piece && isInside(other, entry));
    return rest.map((other) => other.address);
  });
  return [...new Set(kept)];
}

const setPiece =
  (setting: MeshSetting) =>
  (address: MeshPiece, on: boolean): Edit =>
  (doc) => {
    const piece = findPiece(doc.model, address);
    if (!piece) return doc;
    const change = on ? withPiece : withoutPiece;
    return setRig({ [setting]: change(doc.model, doc.rig[setting], piece) })(doc);
  };

export const lockPiece = setPiece('lockedMeshes');
export const xrayPiece = setPiece('xrayMeshes');
const setHidden = setPiece('hiddenMeshes');
const setIsolated = setPiece('isolatedMeshes');

/** A piece that is shown while others are isolated joins them. */
export const hidePiece =
  (address: MeshPiece, hidden: boolean): Edit =>
  (doc) => {
    const next = setHidden(address, hidden)(doc);
    const isIsolating = findPieces(doc.model, doc.rig.isolatedMeshes).length > 0;
    return !hidden && isIsolating ? setIsolated(address, true)(next) : next;
  };

/** What was hidden before stays so when the isolation ends, unless that was the whole piece. */
export const isolatePiece =
  (address: MeshPiece): Edit =>
  (doc) => {
    const piece = findPiece(doc.model, address);
    if (!piece) return doc;
    const isHidden = findPieces(doc.model, doc.rig.hiddenMeshes).some((entry) => isInside(piece, entry));
    return setRig({ isolatedMeshes: [piece.address] })(isHidden ? setHidden(address, false)(doc) : doc);
  };

export const endIsolation: Edit = setRig({ isolatedMeshes: [] });
export const showAll: Edit = setRig({ hiddenMeshes: [], isolatedMeshes: [] });
export const unlockAll: Edit = setRig({ lockedMeshes: [] });
export const endXray: Edit = setRig({ xrayMeshes: [] });
