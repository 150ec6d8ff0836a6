// Dual quaternion skinning, for one state. `src/weights/blending.ts` is the CPU's twin of this file, and explains it.

// A sum of rotations whose squared length is less than this has cancelled out.
const CANCELLED = 1e-12;

// The tables of `src/weights/dual-palette.ts`. Its scales are bound as `palette`.
@group(0) @binding(8) var motions: texture_2d<f32>;
@group(0) @binding(9) var armatures: texture_2d<f32>;
@group(0) @binding(10) var<storage> vertices: array<Vertex>;
@group(0) @binding(11) var<storage, read_write> skinned: array<Vertex>;
// Each of these has room for one vertex at most, if the model has no tangents.
@group(0) @binding(12) var<storage> storedTangents: array<vec4u>;
@group(0) @binding(13) var<storage, read_write> tangents: array<vec4u>;

// The rows of the rotation and translation of a dual quaternion of any length.
fn rigidOf(real: vec4f, dual: vec4f) -> mat3x4f {
  let squared = dot(real, real);
  let twice = select(2.0 / squared, 0.0, squared < CANCELLED);
  let q = real;
  let shift = twice * (q.w * dual.xyz - dual.w * q.xyz + cross(q.xyz, dual.xyz));
  return mat3x4f(
    vec4f(1.0 - twice * dot(q.yz, q.yz), twice * (q.x * q.y - q.w * q.z), twice * (q.x * q.z + q.w * q.y), shift.x),
    vec4f(twice * (q.x * q.y + q.w * q.z), 1.0 - twice * dot(q.xz, q.xz), twice * (q.y * q.z - q.w * q.x), shift.y),
    vec4f(twice * (q.x * q.z - q.w * q.y), twice * (q.y * q.z + q.w * q.x), 1.0 - twice * dot(q.xy, q.xy), shift.z),
  );
}

// The rows of `outer` × `inner`, where the translation of `outer` counts `total` times.
fn after(outer: mat3x4f, inner: mat3x4f, total: f32) -> mat3x4f {
  return mat4x4f(inner[0], inner[1], inner[2], vec4f(0.0, 0.0, 0.0, total)) * outer;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let entries = entriesOf(id.y, id.x);
  if (entries.vertex >= batch.endVertex) {
    return;
  }
  let texel = 1.0 / vec2f(textureDimensions(palette));
  let reach = reachOf(entries);
  var scale = mat3x4f();
  var real = vec4f();
  var dual = vec4f();
  var guide = vec4f();
  var total = 0.0;
  for (var i = 0u; i <= reach.count; i++) {
    let influence = slotWeightAt(reach, i, total);
    let weight = influence.value;
    let motion = matrixIn(motions, influence.slot, texel);
    let side = select(1.0, -1.0, dot(guide, motion[0]) < 0.0);
    guide += side * abs(weight) * motion[0];
    real += side * weight * motion[0];
    dual += side * weight * motion[1];
    scale += matrixIn(palette, influence.slot, texel) * weight;
    total += weight;
  }
  let armature = matrixIn(armatures, bindPoints[entries.vertex].restSlot, texel);
  let rows = after(armature, after(rigidOf(real, dual), scale, total), total);
  let stored = vertices[entries.vertex];
  skinned[entries.vertex] = transform(rows, vec4f(stored.position, 1.0), unpackNormal(stored.normal));
  if (entries.vertex < arrayLength(&tangents)) {
    tangents[entries.vertex].x = transformTangent(rows, storedTangents[entries.vertex][STORED_TANGENT]);
  }
}
