// Linear-blend skinning for all visible states at once: each palette matrix is fetched one time and blended up
// to three times. `src/weights/skin.ts` is the CPU's twin of this file.

override A: bool;
override B: bool;
override C: bool;
override MAPLESS: bool;
// Whether any vertex has more than one layer of influences.
override DEEP: bool;
// Whether missing weight goes to the origin, as in an engine that does not normalize.
override RAW: bool;
// Whether the file's tangents are skinned too.
override TANGENTS: bool;

// Less missing weight than this is rounding.
const ROUNDING = 5e-7;

@group(0) @binding(4) var<storage> arena: array<vec4u>;
@group(0) @binding(7) var<storage> vertices: array<Vertex>;
@group(0) @binding(8) var<storage, read_write> skinnedA: array<Vertex>;
@group(0) @binding(9) var<storage, read_write> skinnedB: array<Vertex>;
@group(0) @binding(10) var<storage, read_write> skinnedC: array<Vertex>;
@group(0) @binding(11) var<storage, read_write> tangents: array<vec4u>;

fn matrixAt(slot: u32, texel: vec2f) -> mat3x4f {
  return matrixIn(palette, slot, texel);
}

// Each state's sum of weighted matrices, and of the weights.
struct Blends {
  a: mat3x4f,
  b: mat3x4f,
  c: mat3x4f,
  totals: vec3f,
}

// `weights` holds one for each state.
fn plus(sum: Blends, matrix: mat3x4f, weights: vec3f) -> Blends {
  return Blends(sum.a + matrix * weights.x, sum.b + matrix * weights.y, sum.c + matrix * weights.z, sum.totals + weights);
}

// An empty slot has no weight and a matrix of zeros, which is cheaper to add than to branch around.
fn plusLayer(sum: Blends, at: u32, texel: vec2f) -> Blends {
  let slots = arena[at + SLOTS];
  var planes = mat3x4f();
  if (A) { planes[0] = bitcast<vec4f>(arena[at + planeOf(STATE_A)]); }
  if (B) { planes[1] = bitcast<vec4f>(arena[at + planeOf(STATE_B)]); }
  if (C) { planes[2] = bitcast<vec4f>(arena[at + planeOf(STATE_C)]); }
  let weights = transpose(planes);
  let two = plus(plus(sum, matrixAt(slots.x, texel), weights[0]), matrixAt(slots.y, texel), weights[1]);
  return plus(plus(two, matrixAt(slots.z, texel), weights[2]), matrixAt(slots.w, texel), weights[3]);
}

// The test comes last, since a software adapter runs the whole body even on the round that leaves the loop.
fn sumOfLayers(entries: Entries, texel: vec2f) -> Blends {
  var sum = Blends();
  var at = entries.first;
  loop {
    sum = plusLayer(sum, at, texel);
    continuing {
      at += LAYER;
      break if at == entries.end || arena[at + SLOTS].x == 0;
    }
  }
  return sum;
}

fn maplessWeights(slot: u32, entries: Entries) -> vec3f {
  var weights = vec3f();
  if (A) { weights.x = maplessWeight(slot, entries, STATE_A); }
  if (B) { weights.y = maplessWeight(slot, entries, STATE_B); }
  if (C) { weights.z = maplessWeight(slot, entries, STATE_C); }
  return weights;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let entries = entriesOf(id.y, id.x);
  if (entries.vertex >= batch.endVertex) {
    return;
  }
  let texel = 1.0 / vec2f(textureDimensions(palette));
  var blends: Blends;
  if (DEEP) {
    blends = sumOfLayers(entries, texel);
  } else {
    blends = plusLayer(Blends(), entries.first, texel);
  }
  if (MAPLESS) {
    let rest = bindPoints[entries.vertex].restSlot;
    for (var slot = bones[rest].maplessFirst; slot < bones[rest].maplessEnd; slot++) {
      blends = plus(blends, matrixAt(slot, texel), maplessWeights(slot, entries));
    }
  }
  let missing = select(vec3f(), 1.0 - blends.totals, vec3(A, B, C));
  // Most vertices miss no weight, and then never read their bind point.
  if (any(abs(missing) > vec3f(ROUNDING))) {
    let rest = bindPoints[entries.vertex].restSlot;
    blends = plus(blends, matrixAt(select(rest, 0, RAW && bones[rest].node < 0), texel), missing);
  }

  let stored = vertices[entries.vertex];
  let position = vec4f(stored.position, 1.0);
  let normal = unpackNormal(stored.normal);
  if (A) { skinnedA[entries.vertex] = transform(blends.a, position, normal); }
  if (B) { skinnedB[entries.vertex] = transform(blends.b, position, normal); }
  if (C) { skinnedC[entries.vertex] = transform(blends.c, position, normal); }
  if (TANGENTS) {
    var words = tangents[entries.vertex];
    if (A) { words.x = transformTangent(blends.a, words[STORED_TANGENT]); }
    if (B) { words.y = transformTangent(blends.b, words[STORED_TANGENT]); }
    if (C) { words.z = transformTangent(blends.c, words[STORED_TANGENT]); }
    tangents[entries.vertex] = words;
  }
}
