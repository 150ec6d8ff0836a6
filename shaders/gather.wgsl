// Lists the posed vertices under each of a few brush dabs, from the picture that `pick.wgsl` drew.

struct Query {
  // Whether covered vertices count.
  through: u32,
  count: u32,
  // The width of a pixel at a depth of 1.
  pixelSize: f32,
  // In the pane's pixels: x, y and radius.
  dabs: array<vec4f, 32>,
}

struct Found {
  count: atomic<u32>,
  @align(8) entries: array<Entry>,
}

struct Entry {
  // The dab is in the top five bits.
  vertex: u32,
  distance: f32,
}

@group(0) @binding(1) var<uniform> query: Query;
@group(0) @binding(2) var<storage> vertices: array<Vertex>;
@group(0) @binding(3) var<storage> indices: array<u32>;
@group(0) @binding(4) var<storage, read_write> found: Found;
@group(0) @binding(5) var picture: texture_2d<u32>;
// A byte of flags for each vertex.
@group(0) @binding(6) var<storage> reach: array<u32>;
// The pages of vertices to look at.
@group(0) @binding(7) var<storage> pages: array<u32>;

const PAGE_SIZE = 1024u;
// No vertex that is more radii than this from a dab on the screen is in it.
const FURTHEST = 1.5;

// It is hidden or X-rayed.
const UNREACHABLE = 1u;
// It is on a two-sided surface whose texture may be clear there.
const ON_CARD = 2u;

fn hasFlag(index: u32, flag: u32) -> bool {
  return ((reach[index / 4] >> (8 * (index % 4))) & flag) != 0;
}

fn texelAt(pixel: vec2f) -> vec4u {
  let inside = all(pixel >= vec2f()) && all(pixel < vec2f(textureDimensions(picture)));
  return select(vec4u(), textureLoad(picture, vec2i(pixel), 0), inside);
}

// A vertex lies between pixels, so the four around it are asked.
fn isVisible(index: u32, pixel: vec2f) -> bool {
  let vertex = vertices[index];
  let facesEye = dot(unpackNormal(vertex.normal), toEye(vertex.position)) >= 0.0;
  for (var i = 0; i < 4; i++) {
    let texel = texelAt(pixel + vec2f(vec2(i % 2, i / 2)) - 0.5);
    if (texel.w == 0) {
      if (facesEye || hasFlag(index, ON_CARD)) {
        return true;
      }
      continue;
    }
    let corner = 3 * (texel.w - 1);
    let own = indices[corner] == index || indices[corner + 1] == index || indices[corner + 2] == index;
    let slack = select(0.25, 2.0, facesEye) * pixelAt(vertex.position);
    if (own || depthOf(bitcast<vec3f>(texel.xyz)) > depthOf(vertex.position) - slack) {
      return true;
    }
  }
  return false;
}

// From the dab's centre in radii: 1 or more is outside.
fn distanceFrom(dab: vec4f, position: vec3f, pixel: vec2f) -> f32 {
  let onScreen = distance(pixel, dab.xy) / dab.z;
  if (query.through != 0 || onScreen > FURTHEST) {
    return onScreen;
  }
  let texel = texelAt(dab.xy);
  let centre = bitcast<vec3f>(texel.xyz);
  return select(distance(position, centre) / (dab.z * query.pixelSize * project(centre).w), 1.0, texel.w == 0);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = pages[id.y] * PAGE_SIZE + id.x;
  if (index >= arrayLength(&vertices) || hasFlag(index, UNREACHABLE)) {
    return;
  }
  let position = vertices[index].position;
  let clip = project(position);
  let pixel = (vec2f(0.5, -0.5) * clip.xy / clip.w + 0.5) * vec2f(textureDimensions(picture));
  if (clip.w <= 0.0) {
    return;
  }
  for (var dab = 0u; dab < query.count; dab++) {
    let distance = distanceFrom(query.dabs[dab], position, pixel);
    if (distance < 1.0 && (query.through != 0 || isVisible(index, pixel))) {
      let entry = atomicAdd(&found.count, 1);
      if (entry < arrayLength(&found.entries)) {
        found.entries[entry] = Entry(index | (dab << 27), distance);
      }
    }
  }
}
