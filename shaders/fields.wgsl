// From one bone's map value to its weight. `src/weights/resolve.ts` is the CPU's twin of this file.

const STATE_A = 0u;
const STATE_B = 1u;
const STATE_C = 2u;
const FOLLOWS_PANE = 3u;
const INACTIVE = 4u;
// The two kinds of blended bone.
const TAKES_FROM_ALL = 5u;
const TAKES_FROM_PARENT = 6u;

const CLAMP = 0u;
const SIGNED = 1u;

const MIN_DISTANCE = 1e-9;

// Set when no bone has a state or a range of its own, or is switched off, and faster bones is off.
override PLAIN = false;
// Set when an active bone is blended. Without it, the compiler drops all that concerns shares.
override BLENDS = false;

struct Rig {
  falloff: f32,
  negatives: u32,
  fasterBones: u32,
}

// One for each palette slot.
struct Bone {
  head: vec3f,
  strength: f32,
  tail: vec3f,
  // The bone's length if it scales by that, or else 1.
  lengthFactor: f32,
  // The maximum is negative for a bone without a range.
  range: vec2f,
  state: u32,
  color: u32,
  // In a rest slot, the carrier of a part that is still rigid, or -1.
  node: i32,
  // In a rest slot, the slots of the bones that have no map.
  maplessFirst: u32,
  maplessEnd: u32,
  // The node of the nearest bone above, or -1.
  parent: i32,
  // 1 if any child takes its share from this bone.
  gives: u32,
}

struct Field {
  // Before falloff.
  size: f32,
  // 1 for a field that ignores distance.
  distance: f32,
  fade: f32,
  inner: bool,
  // The weight of a bone in state C, which has no field.
  cumulative: f32,
  // The fraction of the vertex's total that a bone which takes from all asks for. It has no field either.
  share: f32,
}

// What all the fields of one vertex do to each of them.
struct Normalizer {
  // Fields are relative to this distance, which keeps them within a float.
  nearest: f32,
  // What faster bones takes from every field.
  cut: f32,
  // 1 over the divisor, or 0 when there are no fields.
  reciprocal: f32,
  innerOnly: bool,
}

// How the bones that take from all divide one vertex's total with the others.
struct Sharing {
  // What the other bones' weights are scaled by.
  kept: f32,
  // The weight that a share of 1 gets.
  perShare: f32,
}

@group(0) @binding(2) var<uniform> rig: Rig;
@group(0) @binding(3) var<storage> bones: array<Bone>;

fn distanceToSegment(point: vec3f, head: vec3f, tail: vec3f) -> f32 {
  let along = tail - head;
  let squared = dot(along, along);
  let t = select(0.0, saturate(dot(point - head, along) / squared), squared > 0.0);
  // Measured from the nearer end, so that bones which meet at a joint agree exactly beyond it.
  return length(select(point - head - t * along, point - tail + (1.0 - t) * along, t > 0.5));
}

// 1 up to the minimum, 0 past the maximum, and smooth between them.
fn fadeAt(distance: f32, range: vec2f) -> f32 {
  if (distance <= range.x || distance >= range.y) {
    return f32(distance <= range.x);
  }
  return smoothstep(0.0, 1.0, (range.y - distance) / (range.y - range.x));
}

// What a blended bone asks for.
fn shareOf(slot: u32, value: f32, point: vec3f) -> f32 {
  let bone = bones[slot];
  let distance = max(distanceToSegment(point, bone.head, bone.tail), MIN_DISTANCE);
  return saturate(value * bone.strength) * fadeAt(distance, bone.range);
}

fn startField(slot: u32, value: f32, pane: u32, point: vec3f) -> Field {
  var state = pane;
  if (!PLAIN && bones[slot].state != FOLLOWS_PANE) {
    state = bones[slot].state;
  }
  var field = Field(select(0.0, value, state < STATE_C), 1.0, 1.0, false, select(0.0, value, state == STATE_C), 0.0);
  if (BLENDS && state == TAKES_FROM_ALL) {
    field.share = shareOf(slot, value, point);
  }
  if (state == STATE_A) {
    let bone = bones[slot];
    let distance = max(distanceToSegment(point, bone.head, bone.tail), MIN_DISTANCE);
    field.size *= bone.strength;
    field.inner = !PLAIN && distance < bone.range.x;
    if (field.inner) {
      field.size *= smoothstep(0.0, 1.0, 1.0 - distance / bone.range.x);
    } else {
      field.size *= bone.lengthFactor;
      field.distance = distance;
      if (!PLAIN && bone.range.y >= 0.0 && distance > bone.range.y) {
        field.size = 0.0;
      } else if (!PLAIN && bone.range.x < bone.range.y) {
        field.fade = fadeAt(distance, bone.range);
      }
    }
  }
  if (rig.negatives == CLAMP) {
    field.size = max(field.size, 0.0);
  }
  return field;
}

// The field after overriding, falloff and the cut.
fn finishField(field: Field, normalizer: Normalizer) -> f32 {
  if (field.size == 0.0 || (normalizer.innerOnly && !field.inner)) {
    return 0.0;
  }
  var size = abs(field.size);
  if (field.distance > normalizer.nearest) {
    size *= pow(normalizer.nearest / field.distance, rig.falloff);
  }
  return sign(field.size) * max(size - normalizer.cut, 0.0);
}

// Before blended bones take their shares.
fn weightOf(field: Field, normalizer: Normalizer) -> f32 {
  return field.cumulative + field.fade * finishField(field, normalizer) * normalizer.reciprocal;
}

// Before children take their shares.
fn sharedWeightOf(field: Field, normalizer: Normalizer, sharing: Sharing) -> f32 {
  if (!BLENDS) {
    return weightOf(field, normalizer);
  }
  return sharing.kept * weightOf(field, normalizer) + sharing.perShare * field.share;
}

fn packNormalizer(normalizer: Normalizer) -> vec4u {
  return bitcast<vec4u>(vec4f(normalizer.nearest, normalizer.cut, normalizer.reciprocal, f32(normalizer.innerOnly)));
}
