// Where a posed vertex is in one pane, and whether the surface that was drawn there covers it.

struct Pane {
  // The size of the pane and its left edge, in the canvas's texels.
  size: vec2f,
  left: f32,
  // Texels to a CSS pixel.
  density: f32,
  // The columns and rows of the cells of `dots.wgsl`, and the columns in the panes to the left.
  cells: vec2f,
  firstCell: f32,
}

@group(1) @binding(0) var<uniform> pane: Pane;
@group(1) @binding(1) var<storage> vertices: array<Vertex>;

// In texels from the pane's top left.
fn placeOf(clip: vec4f) -> vec2f {
  return (vec2f(0.5, -0.5) * clip.xy / clip.w + 0.5) * pane.size;
}

fn isInPane(clip: vec4f) -> bool {
  return all(abs(clip.xy) < vec2f(clip.w)) && clip.z >= 0.0 && clip.z <= clip.w;
}

// A vertex lies between samples, so those around it are asked. On any slope, one of them is no nearer than it is.
fn isUncovered(position: vec3f, depths: texture_depth_multisampled_2d) -> bool {
  let clip = project(position);
  // In a crease all of them are nearer, so the vertex is first moved toward the eye by the width of a texel.
  let moved = project(position + toEye(position) * pixelAt(position) / pane.density);
  for (var i = 0; i < 4; i++) {
    let place = clamp(placeOf(clip) + 1.5 * vec2f(vec2(i % 2, i / 2)) - 0.75, vec2f(), pane.size - 1.0);
    if (textureLoad(depths, vec2i(place + vec2f(pane.left, 0.0)), 0) <= moved.z / moved.w) {
      return true;
    }
  }
  return false;
}
