// One draw for each primitive, and where its triangles, texture coordinates and colours lie in the GPU's buffers.
import { determinant } from '../math/affine.ts';
import type { Model, Part } from '../model/document.ts';
import type { Primitive } from '../model/scene.ts';
import { BLENDED, CUT_OUT, DOUBLE_SIDED, MIRRORED, TEXTURED } from './pipelines.ts';

const ALPHA_STYLES = { opaque: 0, mask: CUT_OUT, blend: CUT_OUT | BLENDED };

export interface Draw {
  /** Its range of the index buffer, which holds the triangles of all parts in order. */
  readonly first: number;
  readonly count: number;
  readonly material: number;
  readonly style: number;
  /** Added to a vertex's number to find its record of texture coordinates and colour. */
  readonly recordShift: number;
}

/** A record of texture coordinates and colour for each of a part's vertices. */
export interface RecordRun extends Pick<Primitive, 'uvs' | 'colors'> {
  readonly part: Part;
  readonly firstRecord: number;
}

export interface DrawPlan {
  /** Opaque ones first. */
  readonly draws: readonly Draw[];
  /** A part's first run lies at its own vertex numbers. A primitive that needs other records gets a run after all those. */
  readonly runs: readonly RecordRun[];
  readonly recordCount: number;
}

export function planDraws(model: Model): DrawPlan {
  const draws: Draw[] = [];
  const runs: RecordRun[] = [];
  let recordCount = model.vertexCount;
  let partStart = 0;
  for (const part of model.parts) {
    const ownRuns: RecordRun[] = [];
    for (const { material, firstIndex, indexCount, uvs, colors } of part.primitives) {
      let run = ownRuns.find((other) => other.uvs === uvs && other.colors === colors);
      if (!run) {
        run = { part, uvs, colors, firstRecord: ownRuns.length === 0 ? part.firstVertex : recordCount };
        if (ownRuns.length > 0) recordCount += part.vertexCount;
        ownRuns.push(run);
      }
      if (indexCount === 0) continue;
      const style = styleOf(model, part, material);
      const recordShift = run.firstRecord - part.firstVertex;
      draws.push({ first: partStart + firstIndex, count: indexCount, material, style, recordShift });
    }
    runs.push(...ownRuns);
    partStart += part.indices.length;
  }
  return { draws: draws.sort((a, b) => (a.style & BLENDED) - (b.style & BLENDED)), runs, recordCount };
}

function styleOf({ materials, bindings }: Model, part: Part, material: number): number {
  const { doubleSided, alphaMode, texture } = materials[material];
  const mirrored = determinant(bindings[part.binding].rest) < 0;
  return (
    (mirrored ? MIRRORED : 0) |
    (doubleSided ? DOUBLE_SIDED : 0) |
    (texture ? TEXTURED : 0) |
    ALPHA_STYLES[alphaMode]
  );
}
