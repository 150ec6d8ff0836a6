// How far one pane's readings go below 0 and above 1, on the vertices that are shown.

// Floats that are not negative sort as their bits do.
struct Extremes {
  belowZero: atomic<u32>,
  greatest: atomic<u32>,
}

// The flag of `src/model/mesh/visibility.ts`.
const HIDDEN = 1u;
const LARGEST = 1e30;

// Which word of a reading is the pane's.
@group(0) @binding(0) var<uniform> lane: u32;
@group(0) @binding(1) var<storage> readings: array<vec4f>;
// A byte for each vertex.
@group(0) @binding(2) var<storage> flags: array<u32>;
@group(0) @binding(3) var<storage, read_write> extremes: Extremes;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&readings)) {
    return;
  }
  let value = readings[id.x][lane];
  if ((value >= 0.0 && value <= 1.0) || (extractBits(flags[id.x / 4], 8 * (id.x % 4), 8) & HIDDEN) != 0) {
    return;
  }
  let bits = bitcast<u32>(min(abs(value), LARGEST));
  if (value < 0.0) {
    atomicMax(&extremes.belowZero, bits);
  } else {
    atomicMax(&extremes.greatest, bits);
  }
}
