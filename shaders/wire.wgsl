// Lines take no depth bias, so they are moved toward the eye.
@vertex
fn wireVertex(@location(0) position: vec3f) -> @builtin(position) vec4f {
  return project(lifted(position, 1e-3));
}

@fragment
fn wireFragment() -> @location(0) vec4f {
  return vec4f(0.02, 0.02, 0.03, 0.28);
}
