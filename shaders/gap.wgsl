// The largest distance between two skinnings of one mesh.

@group(0) @binding(0) var<storage> first: array<Vertex>;
@group(0) @binding(1) var<storage> second: array<Vertex>;
// Floats that are not negative sort as their bits do.
@group(0) @binding(2) var<storage, read_write> largest: atomic<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&first)) {
    let bits = bitcast<u32>(distance(first[id.x].position, second[id.x].position));
    if (bits > atomicLoad(&largest)) {
      atomicMax(&largest, bits);
    }
  }
}
