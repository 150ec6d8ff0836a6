// Pieces that the schemas of constraints and of the rig share.
import * as z from 'zod/mini';

/** Far beyond any character, and small enough that no solver overflows. */
const LARGEST = 1e12;

export const number = z.number().check(z.gte(-LARGEST), z.lte(LARGEST));
export const triple = z.tuple([number, number, number]);
export const fraction = z.number().check(z.gte(0), z.lte(1));

/** A field that may be left out. */
export const orElse = <Schema extends z.ZodMiniType>(
  schema: Schema,
  fallback: z.core.util.NoUndefined<z.output<Schema>>,
): z.ZodMiniDefault<Schema> => z._default(schema, fallback);

export const orNull = <Schema extends z.ZodMiniType>(
  schema: Schema,
): z.ZodMiniDefault<z.ZodMiniNullable<Schema>> => orElse(z.nullable(schema), null as never);

/** The fields of every constraint. A constraint without a name is named after its kind. */
export const COMMON = {
  name: orElse(z.string(), ''),
  enabled: orElse(z.boolean(), true),
  blend: orElse(fraction, 1),
};
