// One state's weights on a vertex, in turn: bones with a map, bones without one, and last what is left at rest.
// `src/weights/slot-weights.ts` is the CPU's twin of this file.

override MAPLESS: bool;
// Whether missing weight goes to the origin, as in an engine that does not normalize.
override RAW: bool;

// Less missing weight than this is rounding.
const ROUNDING = 5e-7;

@group(0) @binding(4) var<storage> arena: array<vec4u>;
@group(0) @binding(7) var<uniform> state: u32;

// Ask for each `index` from 0 up to and including `reach.count`. `total` is the sum of the weights before it.
fn slotWeightAt(reach: Reach, index: u32, total: f32) -> Influence {
  if (index < reach.mapped) {
    let at = reach.entries.first + (index >> 2) * LAYER;
    return Influence(arena[at + SLOTS][index & 3], bitcast<f32>(arena[at + planeOf(state)][index & 3]));
  }
  if (MAPLESS && index < reach.count) {
    let slot = reach.maplessFirst + index - reach.mapped;
    return Influence(slot, maplessWeight(slot, reach.entries, state));
  }
  let rest = bindPoints[reach.entries.vertex].restSlot;
  let isDropped = abs(1.0 - total) <= ROUNDING || (RAW && bones[rest].node < 0);
  return Influence(rest, select(1.0 - total, 0.0, isDropped));
}
