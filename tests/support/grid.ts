import { documentOf } from './scenes.ts';

/** A part of `columns` by `rows` vertices, numbered row by row. `place` gives the position of each. */
export function gridPart(columns, rows, place = (x, y) => [x, y, 0]) {
  const positions = [];
  const indices = [];
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++) {
      const at = positions.push(place(x, y)) - 1;
      if (x + 1 < columns && y + 1 < rows)
        indices.push(at, at + 1, at + columns, at + 1, at + columns + 1, at + columns);
    }
  }
  return { positions, indices, influences: positions.map(() => []) };
}

/** The parts on a skin of bones with these names, with no weights yet. */
export const skinOf = (parts, bones = ['a', 'b']) =>
  documentOf({
    nodes: bones.map((name) => ({ name })),
    skins: [{ joints: bones.map((_, i) => i) }],
    parts,
  });
