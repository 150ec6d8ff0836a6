// A vertex is 16 bytes: a position, and a normal in three times ten bits.
struct Vertex {
  position: vec3f,
  normal: u32,
}

// 0 to 1022, so that a component of 0 is exact. Adding 2²³ rounds a float and leaves the number in its lowest bits.
fn packNormal(normal: vec3f) -> u32 {
  let bits = bitcast<vec3u>(normal * 511.0 + (511.0 + 0x1p23)) & vec3u(1023);
  return bits.x | (bits.y << 10) | (bits.z << 20);
}

fn unpackNormal(bits: u32) -> vec3f {
  return vec3f(vec3i(vec3(bits, bits >> 10, bits >> 20) & vec3(1023)) - 511) * (1.0 / 511.0);
}

fn normalizeOrZero(direction: vec3f) -> vec3f {
  let squared = dot(direction, direction);
  return select(vec3f(), direction * inverseSqrt(squared), squared > 1e-36);
}
