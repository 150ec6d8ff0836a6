// Rewrites the stored vertices that morph targets move, before they are skinned.

// A vertex's own values, or one target's offsets for it. `src/gpu/morphs.ts` lays these out.
struct Record {
  position: vec3f,
  // The vertex, or the target's index among the morph weights.
  index: u32,
  normal: vec3f,
  // For a vertex, where its offsets start. They end where those of the next one start.
  first: u32,
}

@group(0) @binding(0) var<storage> records: array<Record>;
@group(0) @binding(1) var<storage> weights: array<f32>;
@group(0) @binding(2) var<storage, read_write> vertices: array<Vertex>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  // The last record before the offsets only marks their end.
  if (id.x + 1 >= records[0].first) {
    return;
  }
  var own = records[id.x];
  for (var i = own.first; i < records[id.x + 1].first; i++) {
    let weight = weights[records[i].index];
    own.position += weight * records[i].position;
    own.normal += weight * records[i].normal;
  }
  vertices[own.index] = Vertex(own.position, packNormal(normalizeOrZero(own.normal)));
}
