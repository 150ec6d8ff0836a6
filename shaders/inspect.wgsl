// What the weight views show: for each vertex, one reading for each state.

const ONE_BONE = 0u;
const TOTAL = 1u;
const COLORS = 2u;

struct Question {
  kind: u32,
  node: i32,
}

@group(0) @binding(4) var<storage> arena: array<vec4u>;
@group(0) @binding(5) var<uniform> question: Question;
// A float, or for `COLORS` a packed colour.
@group(0) @binding(6) var<storage, read_write> readings: array<vec4u>;

// A colour, and in w the weight that counts toward the reading.
fn share(slot: u32, weight: f32) -> vec4f {
  if (question.kind == COLORS) {
    return abs(weight) * vec4f(unpack4x8unorm(bones[slot].color).rgb, 1.0);
  }
  return vec4f(select(0.0, weight, question.kind == TOTAL || bones[slot].node == question.node));
}

fn read(entries: Entries, state: u32) -> u32 {
  let rest = bindPoints[entries.vertex].restSlot;
  var sum = share(rest, f32(bones[rest].node >= 0));
  for (var at = entries.first; at < entries.end && arena[at + SLOTS].x != 0; at += LAYER) {
    for (var i = 0; i < 4; i++) {
      sum += share(arena[at + SLOTS][i], bitcast<f32>(arena[at + planeOf(state)][i]));
    }
  }
  for (var slot = bones[rest].maplessFirst; slot < bones[rest].maplessEnd; slot++) {
    sum += share(slot, maplessWeight(slot, entries, state));
  }
  // Weight that is left at rest darkens the colour.
  return select(bitcast<u32>(sum.w), pack4x8unorm(sum / max(sum.w, 1.0)), question.kind == COLORS);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let entries = entriesOf(id.y, id.x);
  if (entries.vertex < batch.endVertex) {
    readings[entries.vertex] = vec4u(read(entries, STATE_A), read(entries, STATE_B), read(entries, STATE_C), 0);
  }
}
