// How much longer the most stretched edge at each vertex has become, as a share of its length. It takes three rounds:
// the first clears, the second measures each triangle's edges, and the third gives all seam twins the same answer.

override MEASURE: bool;
override SPREAD: bool;

// A shorter edge counts as this long, in metres.
@group(0) @binding(0) var<uniform> shortEdge: f32;
@group(0) @binding(1) var<storage> corners: array<u32>;
// For each vertex, the one that stands for it and its seam twins.
@group(0) @binding(2) var<storage> leaders: array<u32>;
@group(0) @binding(3) var<storage> skinned: array<Vertex>;
// As `sizes.wgsl` left it.
@group(0) @binding(4) var<storage> unstrained: array<vec4f>;
// Four words for each vertex: its reading, then the largest that its leader has gathered. Both are floats, which
// sort as their bits do since they are not negative.
@group(0) @binding(5) var<storage, read_write> readings: array<array<atomic<u32>, 4>>;

const READING = 0u;
const GATHERED = 1u;

fn measure(one: u32, other: u32) {
  let rest = distance(unstrained[one].xyz, unstrained[other].xyz) * max(unstrained[one].w, unstrained[other].w);
  let gain = (distance(skinned[one].position, skinned[other].position) - rest) / max(rest, shortEdge);
  if (gain > 0.0) {
    atomicMax(&readings[leaders[one]][GATHERED], bitcast<u32>(gain));
    atomicMax(&readings[leaders[other]][GATHERED], bitcast<u32>(gain));
  }
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (MEASURE) {
    if (id.x < arrayLength(&corners) / 3) {
      let triangle = vec3u(corners[3 * id.x], corners[3 * id.x + 1], corners[3 * id.x + 2]);
      measure(triangle.x, triangle.y);
      measure(triangle.y, triangle.z);
      measure(triangle.z, triangle.x);
    }
  } else if (id.x < arrayLength(&readings)) {
    if (SPREAD) {
      atomicStore(&readings[id.x][READING], atomicLoad(&readings[leaders[id.x]][GATHERED]));
    } else {
      atomicStore(&readings[id.x][GATHERED], 0);
    }
  }
}
