// The rows of the Meshes list, as data.
import type { Model } from '../../model/document.ts';
import { meshEntriesOf, shellEntriesOf, type MeshEntry, type Piece } from '../../model/mesh/pieces.ts';
import { counted } from '../../model/words.ts';

/** A list of meshes, materials or shells grows by this many rows at a time. */
export const ROWS_AT_ONCE = 50;

export interface MeshItem {
  /** Unique in the list. */
  readonly id: string;
  readonly level: number;
  readonly label: string;
  /** A row without one is the heading of a mesh's shells, or offers more rows. */
  readonly piece?: Piece;
  /** Undefined for a row that does not fold. */
  readonly isOpen?: boolean;
  /** The list that this row lengthens. */
  readonly moreOf?: string;
}

export interface MeshListState {
  /** The rows that the artist has folded or unfolded. */
  readonly flipped: ReadonlySet<string>;
  /** By list, how many rows it may have, where that is not `ROWS_AT_ONCE`. */
  readonly limits: ReadonlyMap<string, number>;
  readonly matches?: (name: string) => boolean;
  /** False until the model's seams have been found. */
  readonly hasShells: boolean;
}

const labelOf = ({ address: { mesh, material, shell } }: Piece): string =>
  shell === undefined ? (material ?? mesh) : `Shell ${shell}`;

/** A search lists what it finds without folds: meshes by their names, and the rest by theirs or with their mesh's. */
export function meshItems(model: Model, { flipped, limits, matches, hasShells }: MeshListState): MeshItem[] {
  const meshes = [...meshEntriesOf(model).values()];
  const idOf = ({ address }: Piece): string => JSON.stringify(address);
  const leaf = (piece: Piece, level: number): MeshItem => ({
    id: idOf(piece),
    level,
    label: labelOf(piece),
    piece,
  });
  const several = (pieces: readonly Piece[]): readonly Piece[] => (pieces.length > 1 ? pieces : []);
  const shellsIn = (mesh: MeshEntry): readonly Piece[] =>
    hasShells ? several(shellEntriesOf(model, mesh)) : [];

  function limited<Entry>(
    list: string,
    level: number,
    entries: readonly Entry[],
    rowsOf: (entry: Entry) => MeshItem | MeshItem[],
  ): MeshItem[] {
    const limit = limits.get(list) ?? ROWS_AT_ONCE;
    const rows = entries.slice(0, limit).flatMap(rowsOf);
    if (entries.length <= limit) return rows;
    const label = `${(entries.length - limit).toLocaleString('en')} more…`;
    return [...rows, { id: `more ${list}`, level, label, moreOf: list }];
  }

  function shellRows(mesh: MeshEntry): MeshItem[] {
    const shells = shellsIn(mesh);
    const id = `shells ${idOf(mesh)}`;
    if (!hasShells) return [{ id, level: 2, label: 'Finding shells…' }];
    if (shells.length === 0) return [];
    const heading = { id, level: 2, label: counted(shells.length, 'shell'), isOpen: flipped.has(id) };
    return heading.isOpen ? [heading, ...limited(id, 3, shells, (shell) => leaf(shell, 3))] : [heading];
  }

  function meshRows(mesh: MeshEntry): MeshItem[] {
    const row = leaf(mesh, 1);
    const materials = several(mesh.materials);
    if (materials.length === 0 && shellsIn(mesh).length === 0) return [row];
    // A lone mesh starts open.
    const isOpen = flipped.has(row.id) !== (meshes.length === 1);
    if (!isOpen) return [{ ...row, isOpen }];
    return [{ ...row, isOpen }, ...limited(row.id, 2, materials, (one) => leaf(one, 2)), ...shellRows(mesh)];
  }

  if (!matches) return limited('meshes', 1, meshes, meshRows);
  const found = meshes.flatMap((mesh) => {
    const name = mesh.address.mesh;
    const isFound = (piece: Piece): boolean =>
      matches(labelOf(piece)) || (!matches(name) && matches(`${name} ${labelOf(piece)}`));
    const inside = [...several(mesh.materials), ...shellsIn(mesh)].filter(isFound);
    // A mesh's only material has no row, so the mesh answers for it.
    const ownNames = mesh.materials.length === 1 ? `${name} ${labelOf(mesh.materials[0])}` : name;
    return inside.length > 0 || matches(ownNames) ? [{ mesh, inside }] : [];
  });
  return limited('found', 1, found, ({ mesh, inside }) => [
    leaf(mesh, 1),
    ...limited(`found ${idOf(mesh)}`, 2, inside, (piece) => leaf(piece, 2)),
  ]);
}
