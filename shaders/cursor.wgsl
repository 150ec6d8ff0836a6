// Draws the surface brush's cursor, on the triangles that it reaches and on no others.

@group(1) @binding(0) var<storage> vertices: array<Vertex>;

// How much of the white shows inside the ring. On a piece that is smaller than the brush, nothing else does.
const FILL = 0.12;
const CORE_LINE = 0.35;
const OUTLINE = 0.55;

struct Varyings {
  @builtin(position) clip: vec4f,
  // In radii: the offset from the centre, and in w what the way along the surface adds to its length.
  @location(0) way: vec4f,
}

@vertex
fn vertex(@location(0) way: vec4f, @location(1) index: u32) -> Varyings {
  return Varyings(project(lifted(vertices[index].position, 1e-4)), way);
}

// The colour is premultiplied.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
  let gap = length(in.way.xyz) + in.way.w;
  let pixel = max(fwidth(gap), 1e-6);
  let rim = abs(gap - 1.0) / pixel;
  let core = abs(gap - scene.cursorCore) / pixel;
  let white = max(max(saturate(1.3 - rim), CORE_LINE * saturate(1.0 - core)), FILL * step(gap, 1.0));
  let dark = OUTLINE * saturate(2.5 - rim);
  return vec4f(vec3f(white), 1.0 - (1.0 - white) * (1.0 - dark));
}
