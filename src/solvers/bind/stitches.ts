// Two shells may meet along their borders without sharing vertices, as a head and a neck do when one was subdivided.
// Bound apart, they would open there. Stitches let weight flow across, and make the two one piece.
import { vec3d } from 'wgpu-matrix';
import { buildLists, type Lists } from '../../math/lists.ts';
import { buildGraph, forEachLink, type Graph } from '../geometry/graph.ts';
import { Hit } from '../geometry/triangle-hit.ts';
import { forEachCorner, placeOf, shellAt, shellCount, type Body } from './body.ts';

/** Borders nearer than this fraction of the model's size meet. */
const GAP = 1e-3;
/** The edges of a mesh have strengths near 1. */
const STITCH_STRENGTH = 30;
/** A place is on a border if this much of it belongs to corners that are. */
const ON_BORDER = 0.9;
/** In a heap of triangles in one place, a vertex looks at no more than this many. */
const MOST_TRIED = 64;

/** Two seam leaders, and how strongly weight flows between them. */
export type Link = readonly [number, number, number];

export interface Stitched {
  /** The edges, the linings and the stitches. */
  readonly graph: Graph;
  /** The seam leaders of each piece: a shell, with those that are stitched to it. Some lists are empty. */
  readonly pieces: Lists;
  /** 1 for each seam leader on a border that no stitch closes. */
  readonly isOpen: Uint8Array;
}

/** `mayJoin` keeps apart what only happens to touch, such as two fingers. */
export function stitch(
  body: Body,
  leaders: Uint32Array,
  linings: readonly Link[],
  mayJoin: (leader: number, other: number) => boolean,
): Stitched {
  const pieceOf = new Uint32Array(shellCount(body)).map((_, shell) => shell);
  const find = (shell: number): number => {
    while (pieceOf[shell] !== shell) shell = pieceOf[shell] = pieceOf[pieceOf[shell]];
    return shell;
  };
  const stitches = [...linings];
  const isOpen = body.onBorder.slice();
  const hit = new Hit();
  for (const leader of shellCount(body) > 1 ? leaders : []) {
    if (!body.onBorder[leader] || !findBorder(body, leader, hit)) continue;
    forEachCorner(body, hit, (other, share) => {
      if (!mayJoin(leader, other)) return;
      stitches.push([leader, other, STITCH_STRENGTH * share]);
      pieceOf[find(body.shellOf[leader])] = find(body.shellOf[other]);
      isOpen[leader] = 0;
    });
  }

  const graph =
    stitches.length === 0
      ? body.edges
      : buildGraph(body.areas.length, (add) => {
          forEachLink(body.edges, add);
          for (const [a, b, strength] of stitches) add(a, b, strength);
        });
  const pieces = buildLists(pieceOf.length, (add) =>
    body.shells.items.forEach((leader) => add(find(body.shellOf[leader]), leader)),
  );
  return { graph, pieces, isOpen };
}

/** The closest place on the border of another shell, if one is near enough. */
function findBorder(body: Body, leader: number, out: Hit): boolean {
  let tried = 0;
  out.distance = Infinity;
  body.tree.near(placeOf(body, leader, vec3d.create()), GAP * body.size, (hit) => {
    if (++tried > MOST_TRIED) return -1;
    if (shellAt(body, hit) === body.shellOf[leader]) return Infinity;
    let onBorder = 0;
    forEachCorner(body, hit, (vertex, share) => (onBorder += share * body.onBorder[vertex]));
    if (onBorder < ON_BORDER) return Infinity;
    out.copy(hit);
    return hit.distance;
  });
  return out.distance < Infinity;
}
