// A model's morph targets as an artist knows them: by name, across the meshes that share that name.
import { derived } from '../derived.ts';
import type { Model } from '../document.ts';
import { memoized } from '../memoized.ts';
import { uniqueNames } from '../names.ts';
import { withoutPrefix } from '../skeleton/shared-prefix.ts';

/** A mesh's shapes lose their common prefix when there are at least this many. */
const LEAST_PREFIXED = 5;

/** What one slider moves. */
export interface BlendShape {
  /** Unique in its model, and the same after a reload. */
  readonly id: string;
  readonly name: string;
  /** Its name without what an exporter has put before all of the mesh's shapes, such as "blendShape1.". */
  readonly shortName: string;
  /** The names of the meshes that have it, or "Expressions". */
  readonly group: string;
  /** Places in `Pose.morphWeights`, each with the weight that it has when the shape is at 1. */
  readonly targets: readonly { readonly index: number; readonly share: number }[];
  readonly isExpression: boolean;
}

/** The sliders that the artist has set, by `BlendShape.id`. */
export type ShapeValues = ReadonlyMap<string, number>;

/** By id: the expressions, and then the morph targets in the file's order. */
export const blendShapesOf = derived((model: Model): ReadonlyMap<string, BlendShape> => {
  const shapes = [...expressionsOf(model), ...targetsOf(model)];
  return new Map(shapes.map((shape) => [shape.id, shape]));
});

function expressionsOf({ expressions = [], morphStarts }: Model): BlendShape[] {
  const names = uniqueNames(expressions.map(({ name }) => name));
  return expressions.map(({ binds }, i) => ({
    id: `expression ${names[i]}`,
    name: names[i],
    shortName: names[i],
    group: 'Expressions',
    targets: binds.map(({ node, target, share }) => ({ index: morphStarts[node] + target, share })),
    isExpression: true,
  }));
}

/** A target without a name is called after its mesh, and so has a slider to itself. */
function targetsOf({ meshes, morphNames, morphStarts, skeleton }: Model): BlendShape[] {
  const byName = new Map<string, { mesh: string; index: number; prefix: string }[]>();
  for (const { node } of meshes) {
    const mesh = skeleton.names[node];
    const first = morphStarts[node];
    const given = morphNames.slice(first, morphStarts[node + 1]);
    const prefix = commonPrefix(given);
    uniqueNames(given.map((name, i) => name || `${mesh} ${i + 1}`)).forEach((name, i) =>
      memoized(byName, name, () => []).push({ mesh, index: first + i, prefix }),
    );
  }
  return [...byName].map(([name, uses]) => ({
    id: `target ${name}`,
    name,
    shortName: uses.reduce((short, { prefix }) => withoutPrefix(short, prefix), name),
    group: uses.map(({ mesh }) => mesh).join(', '),
    targets: uses.map(({ index }) => ({ index, share: 1 })),
    isExpression: false,
  }));
}

/** The whole words that all of the names start with. Empty for a few names, whose first words may well be the point. */
function commonPrefix(names: readonly string[]): string {
  if (names.length < LEAST_PREFIXED) return '';
  let length = 0;
  while (length < names[0].length && names.every((name) => name[length] === names[0][length])) length++;
  return /^.*[:|_\-. ]/.exec(names[0].slice(0, length))?.[0] ?? '';
}

/** The weight of each morph target that some slider moves. Sliders that move the same target add up. */
const weightsFrom = derived((values: ShapeValues, model: Model): { index: number; weight: number }[] => {
  const weights = new Map<number, number>();
  for (const [id, value] of values) {
    for (const { index, share } of blendShapesOf(model).get(id)?.targets ?? [])
      weights.set(index, (weights.get(index) ?? 0) + share * value);
  }
  return [...weights].map(([index, weight]) => ({ index, weight }));
});

/** Sliders take the place of the weights that the file and its clips give. Ids that the model lacks do nothing. */
export function applyShapes(model: Model, values: ShapeValues, morphWeights: Float64Array): void {
  const weights = weightsFrom(values, model);
  for (let i = 0; i < weights.length; i++) morphWeights[weights[i].index] = weights[i].weight;
}
