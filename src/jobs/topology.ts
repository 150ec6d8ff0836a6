import type { Document } from '../model/document.ts';
import { topologyPiece, type TopologyKind, type TopologyPiece } from '../model/mesh/topology.ts';

/** It gives a copy, since a worker hands its result's arrays over and the checks still need these. */
export const run = (doc: Document, kind: TopologyKind): TopologyPiece =>
  structuredClone(topologyPiece(doc, kind));
