// The bones that reach one vertex, and how a parent among them divides its weight with its children.
// The CPU's twin of the dividing is `shareParents` in `src/weights/resolve.ts`.

// First the bones with a map value on the vertex, then those without a map.
struct Reach {
  entries: Entries,
  point: vec3f,
  mapped: u32,
  maplessFirst: u32,
  count: u32,
}

struct Influence {
  slot: u32,
  value: f32,
}

// A bone on one vertex, and the sum of the shares that its children ask of it there.
struct Family {
  // In slot 0 if the bone does not reach the vertex.
  parent: Influence,
  asked: f32,
}

fn reachOf(entries: Entries) -> Reach {
  var mapped = 0u;
  for (var at = entries.first; at < entries.end; at += LAYER) {
    mapped += dot(min(arena[at + SLOTS], vec4u(1)), vec4u(1));
  }
  let point = bindPoints[entries.vertex];
  let first = bones[point.restSlot].maplessFirst;
  return Reach(entries, point.position, mapped, first, mapped + bones[point.restSlot].maplessEnd - first);
}

fn influenceAt(reach: Reach, index: u32) -> Influence {
  if (index >= reach.mapped) {
    return Influence(reach.maplessFirst + index - reach.mapped, 1.0);
  }
  let at = reach.entries.first + (index >> 2) * LAYER;
  return Influence(arena[at + SLOTS][index & 3], bitcast<f32>(arena[at + VALUES][index & 3]));
}

fn familyOf(entries: Entries, node: i32) -> Family {
  let reach = reachOf(entries);
  var family = Family();
  for (var i = 0u; i < reach.count; i++) {
    let influence = influenceAt(reach, i);
    let slot = influence.slot;
    if (bones[slot].node == node) {
      family.parent = influence;
    } else if (bones[slot].state == TAKES_FROM_PARENT && bones[slot].parent == node) {
      family.asked += shareOf(slot, influence.value, reach.point);
    }
  }
  return family;
}

// A bone that takes from its parent has a fraction of the weight of the first bone above it that does not.
fn finalWeight(entries: Entries, influence: Influence, pane: u32, normalizer: Normalizer, sharing: Sharing) -> f32 {
  let point = bindPoints[entries.vertex].position;
  var source = influence;
  var fraction = 1.0;
  if (BLENDS) {
    while (bones[source.slot].state == TAKES_FROM_PARENT) {
      fraction *= shareOf(source.slot, source.value, point);
      if (fraction == 0.0) {
        return 0.0;
      }
      let family = familyOf(entries, bones[source.slot].parent);
      if (family.parent.slot == 0) {
        return 0.0;
      }
      fraction /= max(family.asked, 1.0);
      source = family.parent;
    }
    if (bones[influence.slot].gives != 0) {
      fraction *= max(1.0 - familyOf(entries, bones[influence.slot].node).asked, 0.0);
    }
  }
  return fraction * sharedWeightOf(startField(source.slot, source.value, pane, point), normalizer, sharing);
}

// A bone without a map reaches every vertex, so its weight is worked out when needed and never stored.
fn maplessWeight(slot: u32, entries: Entries, pane: u32) -> f32 {
  let stored = bitcast<vec4f>(arena[entries.end + planeOf(pane)]);
  var sharing = Sharing();
  if (BLENDS) {
    sharing = Sharing(bitcast<f32>(arena[entries.end + KEPT][pane]), bitcast<f32>(arena[entries.end + PER_SHARE][pane]));
  }
  let normalizer = Normalizer(stored.x, stored.y, stored.z, stored.w != 0.0);
  return finalWeight(entries, Influence(slot, 1.0), pane, normalizer, sharing);
}
