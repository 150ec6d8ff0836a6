// Map values and bone settings to weights in the visible states, for the pages that changed.

override A: bool;
override B: bool;
override C: bool;
override MAPLESS: bool;

const SIGNED_FLOOR = 0.05;
const FAR = 1e30;

@group(0) @binding(4) var<storage, read_write> arena: array<vec4u>;

fn fieldAt(reach: Reach, index: u32, state: u32) -> Field {
  let influence = influenceAt(reach, index);
  return startField(influence.slot, influence.value, state, reach.point);
}

// The fifth largest field, or 0 if taking that away would leave none.
fn fasterCut(reach: Reach, state: u32, normalizer: Normalizer) -> f32 {
  var largest = array<f32, 5>();
  for (var i = 0u; i < reach.count; i++) {
    var size = abs(finishField(fieldAt(reach, i, state), normalizer));
    for (var rank = 0; rank < 5; rank++) {
      let displaced = min(size, largest[rank]);
      largest[rank] = max(size, largest[rank]);
      size = displaced;
    }
  }
  return select(largest[4], 0.0, largest[4] == largest[0]);
}

// `sum` is of a vertex's fields, and `size` of their sizes.
fn reciprocalOf(sum: f32, size: f32) -> f32 {
  let divisor = select(size, max(abs(sum), SIGNED_FLOOR * size), rig.negatives == SIGNED);
  return select(0.0, 1.0 / divisor, divisor > 1e-37);
}

fn normalizerOf(reach: Reach, state: u32) -> Normalizer {
  var normalizer = Normalizer(FAR, 0.0, 0.0, false);
  if (PLAIN && state == STATE_C) {
    return normalizer;
  }
  // Without state A, every field's distance is 1.
  if (!PLAIN || state == STATE_A) {
    for (var i = 0u; i < reach.count; i++) {
      let field = fieldAt(reach, i, state);
      if (field.size != 0.0) {
        normalizer.nearest = min(normalizer.nearest, field.distance);
        normalizer.innerOnly |= field.inner;
      }
    }
  }
  if (normalizer.innerOnly) {
    normalizer.nearest = 1.0;
  }
  if (!PLAIN && rig.fasterBones != 0 && reach.count >= 5) {
    normalizer.cut = fasterCut(reach, state, normalizer);
  }

  var sum = 0.0;
  var size = 0.0;
  for (var i = 0u; i < reach.count; i++) {
    let field = finishField(fieldAt(reach, i, state), normalizer);
    sum += field;
    size += abs(field);
  }
  normalizer.reciprocal = reciprocalOf(sum, size);
  return normalizer;
}

fn sharingOf(reach: Reach, state: u32, normalizer: Normalizer) -> Sharing {
  var total = 0.0;
  var shares = 0.0;
  for (var i = 0u; i < reach.count; i++) {
    let field = fieldAt(reach, i, state);
    total += weightOf(field, normalizer);
    shares += field.share;
  }
  return Sharing(max(1.0 - shares, 0.0), total / max(shares, 1.0));
}

fn resolve(reach: Reach, state: u32) {
  let entries = reach.entries;
  let normalizer = normalizerOf(reach, state);
  var sharing = Sharing();
  if (BLENDS) {
    sharing = sharingOf(reach, state, normalizer);
  }
  // Empty slots get a weight of 0, which skinning relies on.
  for (var at = entries.first; at < entries.end; at += LAYER) {
    arena[at + planeOf(state)] = vec4u();
  }
  for (var i = 0u; i < reach.mapped; i++) {
    let weight = finalWeight(entries, influenceAt(reach, i), state, normalizer, sharing);
    arena[entries.first + (i >> 2) * LAYER + planeOf(state)][i & 3] = bitcast<u32>(weight);
  }
  if (MAPLESS) {
    arena[entries.end + planeOf(state)] = packNormalizer(normalizer);
  }
  if (MAPLESS && BLENDS) {
    arena[entries.end + KEPT][state] = bitcast<u32>(sharing.kept);
    arena[entries.end + PER_SHARE][state] = bitcast<u32>(sharing.perShare);
  }
}

// As `resolve` for B and C, where a vertex's fields are just the four values of one layer. Most files open that way.
fn resolveFour(at: u32) {
  let values = bitcast<vec4f>(arena[at + VALUES]);
  let fields = select(values, max(values, vec4f()), rig.negatives == CLAMP);
  let weights = fields * reciprocalOf(dot(fields, vec4f(1.0)), dot(abs(fields), vec4f(1.0)));
  if (B) { arena[at + planeOf(STATE_B)] = bitcast<vec4u>(weights); }
  if (C) { arena[at + planeOf(STATE_C)] = bitcast<vec4u>(values); }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let entries = entriesOf(id.y, id.x);
  if (entries.vertex >= batch.endVertex) {
    return;
  }
  if (A) { resolve(reachOf(entries), STATE_A); }
  if (PLAIN && !MAPLESS && !BLENDS && entries.end == entries.first + LAYER) {
    resolveFour(entries.first);
  } else {
    let reach = reachOf(entries);
    if (B) { resolve(reach, STATE_B); }
    if (C) { resolve(reach, STATE_C); }
  }
}
