// A vertex is 16 bytes: a position, and a normal in three times ten bits.
struct Vertex {
  position: vec3f,
  normal: u32,
}

// 0 to 1022, so that a component of 0 is exact.
fn packNormal(normal: vec3f) -> u32 {
  let bits = vec3u(normal * 511.0 + 511.5);
  return bits.x | (bits.y << 10) | (bits.z << 20);
}

fn unpackNormal(bits: u32) -> vec3f {
  return vec3f(vec3u(bits, bits >> 10, bits >> 20) & vec3u(1023)) / 511.0 - 1.0;
}

fn normalizeOrZero(direction: vec3f) -> vec3f {
  let squared = dot(direction, direction);
  return select(vec3f(), direction * inverseSqrt(squared), squared > 1e-36);
}
