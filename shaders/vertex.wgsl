// A vertex is 16 bytes: a position, and a normal in three times ten bits.
struct Vertex {
  position: vec3f,
  normal: u32,
}

// Stands for the position of a vertex that another file does not have.
const NO_MATCH = 0x1p60;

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

// Normals take the inverse transpose, as cofactors, which needs no division and survives any scale.
fn transform(rows: mat3x4f, position: vec4f, normal: vec3f) -> Vertex {
  let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
  let turned = normalizeOrZero(normal * cofactors);
  return Vertex(position * rows, packNormal(select(turned, -turned, dot(cofactors[0], rows[0].xyz) < 0.0)));
}

// A tangent is packed as a normal is. This bit is set where its bitangent points the other way.
const LEFT_HANDED = 1u << 31;
// Of a vertex's four words of tangents, the one that is not skinned. Those before it are for the states.
const STORED_TANGENT = 3;

fn unpackTangent(bits: u32) -> vec4f {
  return vec4f(unpackNormal(bits), select(1.0, -1.0, bits >= LEFT_HANDED));
}

// A tangent lies in the surface, so it takes the matrix itself. A mirror changes its hand.
fn transformTangent(rows: mat3x4f, bits: u32) -> u32 {
  let isMirror = dot(cross(rows[1].xyz, rows[2].xyz), rows[0].xyz) < 0.0;
  let hand = (bits & LEFT_HANDED) ^ select(0u, LEFT_HANDED, isMirror);
  return packNormal(normalizeOrZero(vec4f(unpackNormal(bits), 0.0) * rows)) | hand;
}
