// Draws what is under each pixel of one pane: a triangle's number plus one, and the point on it.

@group(1) @binding(0) var<storage> vertices: array<Vertex>;

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
  @location(1) @interpolate(flat) triangle: u32,
}

// The index buffer arrives as an attribute, so that `corner` counts corners and gives away the triangle.
@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) index: u32) -> Varyings {
  let position = vertices[index].position;
  return Varyings(project(position), position, corner / 3);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4u {
  return vec4u(bitcast<vec3u>(in.position), in.triangle + 1);
}
