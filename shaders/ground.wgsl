// The floor: a grid, and a soft shadow made by looking straight down at each pane's mesh and blurring that.

@group(1) @binding(0) var shadows: texture_2d<f32>;
@group(1) @binding(1) var linear: sampler;

// The panes' shadows lie side by side in one texture, from the left as the panes do.
const MAX_PANES = 4.0;
// How far the floor reaches, in shadow radii.
const REACH = 3.0;
const FLOOR_COLOR = vec3f(0.9, 0.95, 1.0);

struct Varyings {
  @builtin(position) clip: vec4f,
  // From the ground's middle, in shadow radii.
  @location(0) offset: vec3f,
  @location(1) @interpolate(flat) pane: u32,
}

@vertex
fn casterVertex(@location(0) position: vec3f) -> Varyings {
  let offset = (position - scene.ground) / scene.groundRadius;
  return Varyings(vec4f(offset.x, -offset.z, 0.5, 1.0), offset, 0);
}

// What is near the floor darkens it most.
@fragment
fn casterFragment(in: Varyings) -> @location(0) vec4f {
  return vec4f(0.4 + 0.6 * exp(-12.0 * max(in.offset.y, 0.0)));
}

fn corner(index: u32) -> vec2f {
  return vec2f(vec2u(index & 1, index >> 1)) * 2.0 - 1.0;
}

@vertex
fn blurVertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(corner(index), 0.0, 1.0);
}

@fragment
fn blurFragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let size = vec2f(textureDimensions(shadows));
  var sum = vec2f();
  for (var i = 0; i < 16; i++) {
    let step = vec2f(vec2(i % 4, i / 4)) - 1.5;
    let share = exp(-0.3 * dot(step, step));
    sum += share * vec2f(textureSampleLevel(shadows, linear, (pixel.xy + 1.6 * step) / size, 0.0).r, 1.0);
  }
  return vec4f(sum.x / sum.y);
}

// A level orthographic view would leave the floor no height on screen, so there it is drawn as a line.
fn isEdgeOn() -> bool {
  let height = REACH * scene.groundRadius * length(scene.up.xz);
  return scene.orthographic != 0.0 && height < pixelAt(scene.ground);
}

@vertex
fn floorVertex(@builtin(vertex_index) index: u32, @builtin(instance_index) pane: u32) -> Varyings {
  if (isEdgeOn()) {
    let along = REACH * corner(index).x * scene.right;
    let across = -0.5 * corner(index).y * pixelAt(scene.ground) * scene.up;
    return Varyings(project(scene.ground + scene.groundRadius * along + across), along, pane);
  }
  let offset = REACH * vec3f(corner(index).x, 0.0, corner(index).y);
  return Varyings(project(scene.ground + scene.groundRadius * offset), offset, pane);
}

fn gridLines(cell: vec2f) -> f32 {
  let pixel = fwidth(cell);
  let line = saturate(1.0 - abs(fract(cell + 0.5) - 0.5) / pixel) * saturate(1.2 - 5.0 * pixel);
  return max(line.x, line.y);
}

// The result is premultiplied.
@fragment
fn floorFragment(in: Varyings) -> @location(0) vec4f {
  let cell = (scene.ground.xz + scene.groundRadius * in.offset.xz) / scene.gridStep;
  let reach = length(in.offset.xz);
  if (isEdgeOn()) {
    return vec4f(0.3 * smoothstep(0.0, REACH, REACH - reach) * FLOOR_COLOR, 0.0);
  }
  let light = (0.05 + 0.05 * gridLines(cell) + 0.07 * gridLines(cell / 5.0)) * smoothstep(0.0, REACH, REACH - reach);
  let uv = 0.5 + 0.5 * in.offset.xz;
  let shadow = textureSampleLevel(shadows, linear, vec2f((uv.x + f32(in.pane)) / MAX_PANES, uv.y), 0.0).r;
  let dark = 0.75 * shadow * saturate(8.0 * (1.0 - reach));
  return vec4f(FLOOR_COLOR * light * (1.0 - dark), dark);
}
