// The box on the screen around each page of posed vertices: left, top, right and bottom, in the pane's pixels.

const PAGE_SIZE = 1024u;
const FAR = 1e30;

// Only its size is read.
@group(0) @binding(1) var picture: texture_2d<u32>;
@group(0) @binding(2) var<storage> vertices: array<Vertex>;
@group(0) @binding(3) var<storage, read_write> boxes: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&boxes)) {
    return;
  }
  let size = vec2f(textureDimensions(picture));
  let end = min((id.x + 1) * PAGE_SIZE, arrayLength(&vertices));
  var box = vec4f(FAR, FAR, -FAR, -FAR);
  for (var index = id.x * PAGE_SIZE; index < end; index++) {
    let clip = project(vertices[index].position);
    let pixel = (vec2f(0.5, -0.5) * clip.xy / clip.w + 0.5) * size;
    box = select(box, vec4f(min(box.xy, pixel), max(box.zw, pixel)), clip.w > 0.0);
  }
  boxes[id.x] = box;
}
