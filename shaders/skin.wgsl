// Linear-blend skinning for all visible panes at once: each palette matrix is fetched one time and blended up
// to three times. `src/weights/skin.ts` is the CPU's twin of this file.

override A: bool;
override B: bool;
override C: bool;
override MAPLESS: bool;

// Less missing weight than this is rounding.
const ROUNDING = 5e-7;
const SLOTS_PER_ROW = 128u;

@group(0) @binding(4) var<storage> arena: array<vec4u>;
// Three texels for each slot, which are the rows of its matrix. `src/gpu/palette-texture.ts` writes it.
@group(0) @binding(5) var palette: texture_2d<f32>;
@group(0) @binding(6) var<storage> vertices: array<Vertex>;
@group(0) @binding(7) var<storage, read_write> paneA: array<Vertex>;
@group(0) @binding(8) var<storage, read_write> paneB: array<Vertex>;
@group(0) @binding(9) var<storage, read_write> paneC: array<Vertex>;

struct Blends {
  a: mat3x4f,
  b: mat3x4f,
  c: mat3x4f,
  totals: vec3f,
}

// `weights` holds one for each pane.
fn add(blends: ptr<function, Blends>, slot: u32, weights: vec3f) {
  let at = vec2u(3 * (slot % SLOTS_PER_ROW), slot / SLOTS_PER_ROW);
  let matrix = mat3x4f(textureLoad(palette, at, 0), textureLoad(palette, at + vec2u(1, 0), 0), textureLoad(palette, at + vec2u(2, 0), 0));
  if (A) { blends.a += matrix * weights.x; }
  if (B) { blends.b += matrix * weights.y; }
  if (C) { blends.c += matrix * weights.z; }
  blends.totals += weights;
}

// The test comes last, since a software adapter runs the whole body even on the round that leaves the loop.
fn addMapped(blends: ptr<function, Blends>, place: Place) {
  var at = place.first;
  loop {
    let slots = arena[at + SLOTS];
    var a = vec4f();
    var b = vec4f();
    var c = vec4f();
    if (A) { a = bitcast<vec4f>(arena[at + planeOf(STATE_A)]); }
    if (B) { b = bitcast<vec4f>(arena[at + planeOf(STATE_B)]); }
    if (C) { c = bitcast<vec4f>(arena[at + planeOf(STATE_C)]); }
    // An empty slot has no weight and a matrix of zeros, which is cheaper to add than to branch around.
    add(blends, slots.x, vec3f(a.x, b.x, c.x));
    add(blends, slots.y, vec3f(a.y, b.y, c.y));
    add(blends, slots.z, vec3f(a.z, b.z, c.z));
    add(blends, slots.w, vec3f(a.w, b.w, c.w));
    continuing {
      at += LAYER;
      break if at == place.end || slots.w == 0;
    }
  }
}

fn addMapless(blends: ptr<function, Blends>, place: Place) {
  let rest = bindPoints[place.vertex].restSlot;
  for (var slot = bones[rest].maplessFirst; slot < bones[rest].maplessEnd; slot++) {
    var weights = vec3f();
    if (A) { weights.x = maplessWeight(slot, place, STATE_A); }
    if (B) { weights.y = maplessWeight(slot, place, STATE_B); }
    if (C) { weights.z = maplessWeight(slot, place, STATE_C); }
    add(blends, slot, weights);
  }
}

// Normals take the inverse transpose, as cofactors, which needs no division and survives any scale.
fn transform(rows: mat3x4f, position: vec4f, normal: vec3f) -> Vertex {
  let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
  let turned = normalizeOrZero(normal * cofactors);
  return Vertex(position * rows, packNormal(select(turned, -turned, dot(cofactors[0], rows[0].xyz) < 0.0)));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = placeOf(id.y, id.x);
  if (place.vertex >= batch.endVertex) {
    return;
  }
  var blends = Blends();
  addMapped(&blends, place);
  if (MAPLESS) {
    addMapless(&blends, place);
  }
  let missing = select(vec3f(), 1.0 - blends.totals, vec3(A, B, C));
  if (any(abs(missing) > vec3f(ROUNDING))) {
    let rest = bindPoints[place.vertex].restSlot;
    add(&blends, select(rest, 0, rig.raw != 0 && bones[rest].node < 0), missing);
  }

  let stored = vertices[place.vertex];
  let position = vec4f(stored.position, 1.0);
  let normal = unpackNormal(stored.normal);
  if (A) { paneA[place.vertex] = transform(blends.a, position, normal); }
  if (B) { paneB[place.vertex] = transform(blends.b, position, normal); }
  if (C) { paneC[place.vertex] = transform(blends.c, position, normal); }
}
