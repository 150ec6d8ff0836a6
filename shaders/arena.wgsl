// Where influences live. A page of vertices owns consecutive layers, and a layer holds four influences for each
// of them, as five planes. `src/gpu/influence-arena.ts` writes the first two, and `resolve.wgsl` the rest.
// A shader that includes this file declares `arena` as binding 4.

const PAGE_SIZE = 1024u;
const SLOTS = 0u;
const VALUES = PAGE_SIZE;
// One plane for each state: A, B and C.
const WEIGHTS = 2 * PAGE_SIZE;
const LAYER = 5 * PAGE_SIZE;
// The further layer of `Entries` has no slots or values. Those planes hold a `Sharing`, with a word for each state.
const KEPT = SLOTS;
const PER_SHARE = VALUES;

// The pages that one dispatch works on: all those of a binding, or those that have changed.
struct Batch {
  endVertex: u32,
  // The first layer, the layer count and the first vertex of each page.
  pages: array<vec4u, 1024>,
}

// The undeformed vertex in the world, and the palette slot that puts it there.
struct BindPoint {
  position: vec3f,
  restSlot: u32,
}

// A vertex's entries in the arena: from `first`, one every `LAYER`, up to `end`. When any bone has no map, a
// further layer at `end` holds the vertex's `Normalizer` for each state in place of weights.
struct Entries {
  vertex: u32,
  first: u32,
  end: u32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> bindPoints: array<BindPoint>;

fn entriesOf(page: u32, offset: u32) -> Entries {
  let place = batch.pages[page];
  let first = place.x * LAYER + offset;
  return Entries(place.z + offset, first, first + place.y * LAYER);
}

fn planeOf(state: u32) -> u32 {
  return WEIGHTS + state * PAGE_SIZE;
}
