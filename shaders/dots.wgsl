// Draws the selected vertices as dots. The pane is cut into cells a little wider than a dot, and each cell shows its
// strongest vertex in sight, so that dots on a dense mesh neither merge nor hide the colours under them.

// In CSS pixels.
const RADIUS = 1.9;
const OUTLINE = 0.8;
const OUTLINE_COLOR = vec3f(0.03, 0.04, 0.05);
// The opacity at the far end of the soft edge.
const FAINTEST = 0.14;
const NOWHERE = vec4f(2.0, 2.0, 0.0, 1.0);

// First pass: a point for each selected vertex, into a texture with a texel for each cell.

@group(2) @binding(0) var depths: texture_depth_multisampled_2d;

struct Candidate {
  @builtin(position) clip: vec4f,
  // The vertex's number plus one, and the bits of its strength.
  @location(0) @interpolate(flat) entry: vec2u,
}

@vertex
fn candidateVertex(@location(0) vertex: u32, @location(1) strength: f32) -> Candidate {
  let position = vertices[vertex].position;
  let clip = project(position);
  if (!isInPane(clip) || !isUncovered(position, depths)) {
    return Candidate(NOWHERE, vec2u());
  }
  // The depth test keeps the strongest, and among equals the one nearest to the middle of the cell.
  let place = placeOf(clip) / pane.size * pane.cells;
  let rank = 0.02 + 0.95 * strength - 0.02 * length(fract(place) - 0.5);
  let middle = (floor(place) + 0.5) / pane.cells;
  return Candidate(vec4f(vec2f(2.0, -2.0) * (middle - 0.5), rank, 1.0), vec2(vertex + 1, bitcast<u32>(strength)));
}

@fragment
fn candidateFragment(in: Candidate) -> @location(0) vec2u {
  return in.entry;
}

// Second pass: a triangle around the dot of each cell.

@group(2) @binding(1) var chosen: texture_2d<u32>;

struct Dot {
  @builtin(position) clip: vec4f,
  // From the dot's centre, in CSS pixels.
  @location(0) offset: vec2f,
  @location(1) @interpolate(flat) strength: f32,
}

@vertex
fn dotVertex(@builtin(vertex_index) corner: u32) -> Dot {
  let cell = corner / 3;
  let columns = u32(pane.cells.x);
  let entry = textureLoad(chosen, vec2(cell % columns + u32(pane.firstCell), cell / columns), 0);
  if (entry.x == 0) {
    return Dot(NOWHERE, vec2f(), 0.0);
  }
  let clip = project(vertices[entry.x - 1].position);
  let corners = array(vec2f(0.0, 2.0), vec2f(-1.733, -1.0), vec2f(1.733, -1.0));
  let offset = corners[corner % 3] * (RADIUS + OUTLINE + 0.5);
  let place = clip.xy / clip.w + 2.0 * offset * pane.density / pane.size;
  return Dot(vec4f(place, 0.0, 1.0), offset, bitcast<f32>(entry.y));
}

@fragment
fn dotFragment(in: Dot) -> @location(0) vec4f {
  let covered = saturate((vec2(RADIUS, RADIUS + OUTLINE) - length(in.offset)) * pane.density + 0.5);
  // A picked vertex stands a step above the strongest of the soft edge.
  let opacity = select(mix(FAINTEST, 0.8, in.strength), 1.0, in.strength >= 1.0);
  return vec4f(mix(OUTLINE_COLOR, scene.accent, covered.x), covered.y * opacity);
}
