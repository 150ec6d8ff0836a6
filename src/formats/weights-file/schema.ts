// Weights by themselves, with enough of the mesh and skeleton to find their place again. docs/weights-file.md describes it.
import * as z from 'zod/mini';

export const FORMAT = 'sinew-weights';
export const VERSION = 1;

/** Larger numbers are no lengths or weights, and would overflow single precision once squared. */
const LARGEST = 1e12;

const coordinate = z.number().check(z.gte(-LARGEST), z.lte(LARGEST));
const vertex = z.int().check(z.gte(0));

const boneSchema = z.strictObject({
  name: z.string().check(z.minLength(1)),
  parent: z.nullable(z.string()),
  head: z.tuple([coordinate, coordinate, coordinate]),
});

const meshSchema = z.strictObject({
  name: z.string(),
  numbering: z.enum(['gltf-vertices', 'fbx-control-points', 'fbx-split-vertices']),
  positions: z.array(coordinate),
  triangles: z.array(vertex),
  weights: z.array(
    z.strictObject({
      bone: z.string(),
      vertices: z.array(vertex),
      values: z.array(z.number().check(z.gte(0), z.lte(LARGEST))),
    }),
  ),
});

export const weightsFileSchema = z.strictObject({
  $schema: z.optional(z.string()),
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  model: z.optional(z.string()),
  bones: z.array(boneSchema),
  meshes: z.array(meshSchema),
});

export type FileBone = z.output<typeof boneSchema>;
export type MeshJson = z.output<typeof meshSchema>;
export type Numbering = MeshJson['numbering'];

export const weightsFileJsonSchema = (): object => ({
  title: 'Sinew weights file',
  ...z.toJSONSchema(weightsFileSchema, { io: 'input' }),
});
