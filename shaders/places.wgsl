// Lists where each posed vertex is in one pane, in CSS pixels, or -1 if it is out of sight.

// Whether covered vertices count as in sight.
override THROUGH: bool;

@group(2) @binding(0) var depths: texture_depth_multisampled_2d;
@group(2) @binding(1) var<storage, read_write> places: array<vec2f>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&vertices)) {
    return;
  }
  let position = vertices[id.x].position;
  let clip = project(position);
  let isInSight = isInPane(clip) && (THROUGH || isUncovered(position, depths));
  places[id.x] = select(vec2f(-1.0), placeOf(clip) / pane.density, isInSight);
}
