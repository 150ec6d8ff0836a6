// Draws what is under each pixel of one pane: a triangle's number plus one, and the point on it.

// A pick passes through a blended surface where its texture and vertex colours are less opaque than this.
const FAINT = 0.25;

struct Record {
  uv: vec2f,
  // Four channels of 16 bits.
  color: vec2u,
}

@group(1) @binding(0) var<storage> vertices: array<Vertex>;
@group(1) @binding(1) var<storage> records: array<Record>;
@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var baseTexture: texture_2d<f32>;
@group(2) @binding(2) var baseSampler: sampler;

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
  @location(1) @interpolate(flat) triangle: u32,
  @location(2) uv: vec2f,
  @location(3) alpha: f32,
}

// The index buffer arrives as an attribute, so that `corner` counts corners and gives away the triangle.
@vertex
fn vertex(
  @builtin(vertex_index) corner: u32,
  @builtin(instance_index) recordShift: u32,
  @location(0) index: u32,
) -> Varyings {
  let position = vertices[index].position;
  let record = records[index + recordShift];
  return Varyings(project(position), position, corner / 3, record.uv, unpack2x16unorm(record.color.y).y);
}

fn texelOf(in: Varyings) -> vec4u {
  return vec4u(bitcast<vec3u>(in.position), in.triangle + 1);
}

@fragment
fn solidFragment(in: Varyings) -> @location(0) vec4u {
  return texelOf(in);
}

@fragment
fn cutOutFragment(in: Varyings) -> @location(0) vec4u {
  let alpha = in.alpha * textureSample(baseTexture, baseSampler, in.uv).a;
  if (alpha * material.color.a < material.alphaCutoff || alpha < FAINT * material.blends) {
    discard;
  }
  return texelOf(in);
}
