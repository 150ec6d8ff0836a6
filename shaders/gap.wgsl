// How far the shown vertices of a pane are from their places in its reference. Each invocation takes an even share of
// the vertices, and `src/gpu/gaps.ts` adds up the shares.

struct Share {
  largest: f32,
  sum: f32,
  count: f32,
}

// The flag of `src/model/mesh/visibility.ts`.
const HIDDEN = 1u;

@group(0) @binding(0) var<storage> vertices: array<Vertex>;
@group(0) @binding(1) var<storage> reference: array<Vertex>;
// A byte for each vertex.
@group(0) @binding(2) var<storage> flags: array<u32>;
@group(0) @binding(3) var<storage, read_write> shares: array<Share>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var share = Share();
  for (var i = id.x; i < arrayLength(&vertices); i += arrayLength(&shares)) {
    if ((extractBits(flags[i / 4], 8 * (i % 4), 8) & HIDDEN) == 0 && reference[i].position.x != NO_MATCH) {
      let gap = distance(vertices[i].position, reference[i].position);
      share = Share(max(share.largest, gap), share.sum + gap, share.count + 1.0);
    }
  }
  shares[id.x] = share;
}
