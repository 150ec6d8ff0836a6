// The rig as JSON. Fields left out take their defaults, and a field or bone that is not known is an error.
import * as z from 'zod/mini';
import type { Model } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { AXES, DEFAULT_RIG, MAX_FALLOFF, NEGATIVES, STATES, type Rig } from '../model/rig.ts';
import { skeletonOf } from '../model/skeleton.ts';
import { parseWith } from './schema.ts';

const triple = z.tuple([z.number(), z.number(), z.number()]);
const distance = z.number().check(z.gte(0));

const boneSchema = z.partial(
  z.strictObject({
    active: z.boolean(),
    map: z.nullable(z.string()),
    state: z.nullable(z.enum(STATES)),
    strength: z.number(),
    scaleByLength: z.boolean(),
    range: z.nullable(
      z
        .tuple([distance, distance])
        .check(z.refine(([min, max]) => min <= max, 'the minimum is above the maximum')),
    ),
    tail: z.nullable(triple),
  }),
);

const rigSchema = z.partial(
  z.strictObject({
    falloff: z.number().check(z.gte(0), z.lte(MAX_FALLOFF)),
    negatives: z.enum(NEGATIVES),
    fasterBones: z.boolean(),
    state: z.enum(STATES),
    bones: z.record(z.string(), boneSchema),
    helpers: z.array(z.strictObject({ name: z.string(), parent: z.nullable(z.string()), head: triple })),
    lockedMaps: z.array(z.string()),
    mirror: z.nullable(z.strictObject({ axis: z.enum(AXES), offset: z.number() })),
  }),
);

export const rigToJson = (rig: Rig): object => ({ ...rig, bones: Object.fromEntries(rig.bones) });

export function rigFromJson(json: unknown, model: Model): Rig {
  const parsed = parseWith(rigSchema, json, 'the rig');
  // Read again from the input, because a parsed record drops a bone that is named "__proto__".
  const entries = Object.entries((json as { bones?: object }).bones ?? {});
  const bones = new Map(
    entries.map(([name, bone]) => [name, parseWith(boneSchema, bone, `the bone "${name}"`)]),
  );
  const rig: Rig = { ...DEFAULT_RIG, ...parsed, bones };

  const { names } = skeletonOf({ model, maps: new Map(), rig });
  const known = new Set(names);
  if (known.size < names.length) {
    throw new InputError(
      `the rig adds "${names.find((name, i) => names.indexOf(name) < i)}", but that name is taken.`,
    );
  }
  const missing = [...bones.keys()].find((name) => !known.has(name));
  if (missing !== undefined)
    throw new InputError(`the rig names the bone "${missing}", which this model does not have.`);
  return rig;
}
