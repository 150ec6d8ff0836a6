import type { Document, Model } from './document.ts';

/** Which vertex of one file is which in another. A vertex without a match has -1. */
export interface VertexMatch {
  /** For each vertex of the open character, the other file's. */
  readonly toOther: Int32Array;
  /** For each vertex of the other file, the open character's. */
  readonly toOwn: Int32Array;
}

/** Another file of the open character, which takes its pose from that character. */
export interface OtherFile {
  readonly doc: Document;
  /** For each of its nodes, and each of its morph weights, the open character's of the same name, or -1. */
  readonly nodes: Int32Array;
  readonly morphs: Int32Array;
  /** Absent while they are being matched. `model` is the open character's that they were matched with. */
  readonly vertices?: VertexMatch & { readonly model: Model };
}

/** For each vertex of `from`, that of `to`. Undefined unless one is the other file's, and the two have been matched. */
export function vertexLookup(other: OtherFile | undefined, from: Model, to: Model): Int32Array | undefined {
  if (!other?.vertices) return undefined;
  const { model, toOther, toOwn } = other.vertices;
  if (from === model && to === other.doc.model) return toOther;
  return from === other.doc.model && to === model ? toOwn : undefined;
}
