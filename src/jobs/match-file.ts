import { matchNames } from '../checks/compare/match-names.ts';
import { matchVertices } from '../checks/compare/match-vertices.ts';
import type { Document } from '../model/document.ts';
import type { VertexMatch } from '../model/other-file.ts';

export const run = (doc: Document, { file }: { file: Document }): VertexMatch =>
  matchVertices(doc, matchNames(doc, file));
