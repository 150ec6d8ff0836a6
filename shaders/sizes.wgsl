// What blending does to sizes, for one state. `skinAll` in `src/weights/skin.ts` is the CPU's twin of this file.

// The matrices that are blended linearly: the palette again, or the scales of dual quaternions.
@group(0) @binding(8) var blended: texture_2d<f32>;
@group(0) @binding(9) var<storage> vertices: array<Vertex>;
// The share of its volume that each vertex loses, in x.
@group(0) @binding(10) var<storage, read_write> losses: array<vec4f>;
// The vertex of the undeformed mesh, without its translation, and in w how much its bones scale that mesh.
@group(0) @binding(11) var<storage, read_write> unstrained: array<vec4f>;

fn volumeOf(rows: mat3x4f) -> f32 {
  return dot(cross(rows[0].xyz, rows[1].xyz), rows[2].xyz);
}

// How much a matrix scales lengths. It is negative for one that mirrors.
fn scaleOf(rows: mat3x4f) -> f32 {
  let volume = volumeOf(rows);
  return select(sign(volume) * pow(abs(volume), 1.0 / 3.0), 0.0, volume == 0.0);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let entries = entriesOf(id.y, id.x);
  if (entries.vertex >= batch.endVertex) {
    return;
  }
  let texel = 1.0 / vec2f(textureDimensions(palette));
  let reach = reachOf(entries);
  var sum = mat3x4f();
  var scale = 0.0;
  var total = 0.0;
  for (var i = 0u; i <= reach.count; i++) {
    let influence = slotWeightAt(reach, i, total);
    let matrix = matrixIn(blended, influence.slot, texel);
    sum += matrix * influence.value;
    scale += scaleOf(matrix) * influence.value;
    total += influence.value;
  }
  losses[entries.vertex].x = select(1.0 - volumeOf(sum * (1.0 / scale)), 0.0, scale == 0.0);

  let rest = bindPoints[entries.vertex].restSlot;
  let restScale = scaleOf(matrixIn(blended, rest, texel));
  let place = vec4f(vertices[entries.vertex].position, 0.0) * matrixIn(palette, rest, texel);
  unstrained[entries.vertex] = vec4f(place, select(abs(scale / restScale), 0.0, restScale == 0.0));
}
