// Puts one file's skinned vertices in the order of another's.

@group(0) @binding(0) var<storage> source: array<Vertex>;
// For each vertex to write, which of `source` it is, or -1.
@group(0) @binding(1) var<storage> lookup: array<i32>;
@group(0) @binding(2) var<storage, read_write> reordered: array<Vertex>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&reordered); i += 64 * groups.x) {
    reordered[i] = Vertex(vec3f(NO_MATCH), 0);
    if (lookup[i] >= 0) {
      reordered[i] = source[lookup[i]];
    }
  }
}
