// What painting needs to know of a mesh. For a large one that takes seconds, so a worker can hand it over.
import type { Lists } from '../../math/lists.ts';
import type { Document } from '../document.ts';
import { pairVertices, vertexPairsOf, type VertexPairs } from './mirror-pairs.ts';
import { detectPlane, mirrorPlaneOf } from './mirror-plane.ts';
import type { MirrorPlane } from '../rig.ts';
import { neighboursOf, seamsOf, type Seams } from './seams.ts';

export type TopologyPiece =
  | { seams: Seams }
  | { neighbours: Lists }
  | { detected: MirrorPlane; pairs: VertexPairs };

/** In the order that an artist is likely to need them. */
export function* topologyOf(doc: Document): Generator<TopologyPiece> {
  yield { seams: seamsOf(doc.model) };
  yield { neighbours: neighboursOf(doc.model) };
  yield { detected: detectPlane(doc.model), pairs: vertexPairsOf(doc) };
}

/** Caches a piece for `doc`. The worker must have made the piece from its copy of that same document. */
export function adoptTopology(doc: Document, piece: TopologyPiece): void {
  if ('seams' in piece) return seamsOf.adopt(piece.seams, doc.model);
  if ('neighbours' in piece) return neighboursOf.adopt(piece.neighbours, doc.model);
  detectPlane.adopt(piece.detected, doc.model);
  const { axis, offset } = mirrorPlaneOf(doc);
  pairVertices.adopt(piece.pairs, doc.model, axis, offset);
}
