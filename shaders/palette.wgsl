// A table of 3×4 matrices, with three texels for each slot. `src/gpu/palette-texture.ts` writes it.

// A row of the texture holds 2 to this power of slots.
const ROW_BITS = 7u;

@group(0) @binding(5) var palette: texture_2d<f32>;
@group(0) @binding(6) var nearest: sampler;

// The matrix's rows. Sampled and not loaded, since a load is wrapped in bounds checks that cost more than the fetch.
fn matrixIn(table: texture_2d<f32>, slot: u32, texel: vec2f) -> mat3x4f {
  let at = (vec2f(vec2i(vec2(3 * (slot & ((1 << ROW_BITS) - 1)), slot >> ROW_BITS))) + 0.5) * texel;
  return mat3x4f(
    textureSampleLevel(table, nearest, at, 0.0),
    textureSampleLevel(table, nearest, vec2(at.x + texel.x, at.y), 0.0),
    textureSampleLevel(table, nearest, vec2(at.x + 2.0 * texel.x, at.y), 0.0),
  );
}
