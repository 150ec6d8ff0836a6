// Draws the skinned mesh under studio light, in its materials or in the colours of a weight view.

// Whether the material has a texture, whether its alpha can hide it, and whether a cursor is on it.
override TEXTURED: bool;
override CUT_OUT: bool;
override MARKED: bool;

const MAP = 1.0;
const WEIGHT = 2.0;
const BONES = 3.0;
const TOTAL = 4.0;
const DISTANCE = 5.0;
const STRETCH = 6.0;
const VOLUME = 7.0;

const GAMMA = 2.2;
// As `ROUNDING` in `src/gpu/ramp.ts`.
const ROUNDING = 1e-3;
// A smaller share of length gained, or of volume lost, is not coloured.
const LEAST_STRAIN = 0.01;
// From one stripe to the next along a row, in pixels.
const STRIPE_PERIOD = 10.0;
// As `UNMATCHED_COLOR` in `src/gpu/colors.ts`.
const UNMATCHED = vec3f(0x3f, 0x9b, 0xf0) / 255.0;
const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);

struct Material {
  color: vec4f,
  emissive: vec3f,
  roughness: f32,
  alphaCutoff: f32,
  blends: f32,
  unlit: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var baseTexture: texture_2d<f32>;
@group(1) @binding(2) var baseSampler: sampler;

struct Attributes {
  // Which word of `readings` is this pane's.
  @builtin(instance_index) lane: u32,
  @location(0) position: vec3f,
  @location(1) normal: u32,
  @location(2) uv: vec2f,
  @location(3) color: vec4f,
  @location(4) readings: vec4u,
  @location(5) mapValue: f32,
  // The same vertex in the pane that distances are measured from.
  @location(6) reference: vec3f,
}

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
  @location(3) color: vec4f,
  // The bones' colour, and in w the value. Sampled inside the triangle, since past its edge a value could change sign.
  @location(4) @interpolate(perspective, centroid) reading: vec4f,
}

// What both fragment shaders take. Only the weight views pay for `reading`.
struct Fragment {
  @builtin(front_facing) front: bool,
  @builtin(position) pixel: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
  @location(3) color: vec4f,
}

@vertex
fn litVertex(in: Attributes) -> Varyings {
  return varyingsOf(in, vec4f());
}

@vertex
fn viewVertex(in: Attributes) -> Varyings {
  let reading = in.readings[in.lane];
  var color = vec3f();
  var value = bitcast<f32>(reading);
  if (scene.view == MAP) {
    value = in.mapValue;
  } else if (scene.view == DISTANCE) {
    value = select(distance(in.position, in.reference), -1.0, in.reference.x == NO_MATCH);
  } else if (scene.view == BONES) {
    color = unpack4x8unorm(reading).rgb;
    value = 1.0;
  }
  return varyingsOf(in, vec4f(color, value));
}

fn varyingsOf(in: Attributes, reading: vec4f) -> Varyings {
  return Varyings(project(in.position), in.position, unpackNormal(in.normal), in.uv, in.color, reading);
}

fn ramp(value: f32) -> vec3f {
  var color = scene.ramp[1].rgb;
  for (var i = 2; i < 10; i++) {
    let span = max(scene.ramp[i].w - scene.ramp[i - 1].w, 1e-9);
    color = mix(color, scene.ramp[i].rgb, saturate((value - scene.ramp[i - 1].w) / span));
  }
  return color;
}

// Values outside 0 to 1 are striped, so that no hue has to be told from another to find them.
fn stripes(value: f32, pixel: vec2f) -> f32 {
  let isOutside = value < -ROUNDING || value > 1.0 + ROUNDING;
  return select(1.0, 0.72, isOutside && fract((pixel.x + pixel.y) / STRIPE_PERIOD) < 0.3);
}

// A display colour, as the legend shows it, and in w how much of the material it would cover.
fn viewColor(reading: vec4f, pixel: vec2f) -> vec4f {
  if (scene.view == BONES) {
    return vec4f(max(reading.rgb, vec3f(0.12)), 0.8);
  }
  var value = reading.w;
  if (scene.view == DISTANCE) {
    if (value < 0.0) {
      return vec4f(UNMATCHED * stripes(-1.0, pixel), 0.95);
    }
    // The ramp spans three powers of ten.
    value = saturate(log2(max(value / scene.leastDistance, 1.0)) / log2(1000.0));
  } else if (scene.view == STRETCH || scene.view == VOLUME) {
    value = select(saturate(value), 0.0, value < LEAST_STRAIN);
  }
  let neutral = scene.ramp[0];
  let size = abs(value - neutral.w);
  if (size <= select(1e-6, ROUNDING, scene.view == TOTAL)) {
    return vec4f(neutral.rgb, 0.0);
  }
  return vec4f(ramp(value) * stripes(value, pixel), mix(0.55, 0.95, saturate(3.0 * size)));
}

// The material is muted, or its own colours would pass for weights. Its light and dark show through the paint.
fn overMaterial(paint: vec4f, albedo: vec3f) -> vec3f {
  let own = pow(saturate(albedo), vec3f(1.0 / GAMMA));
  let grey = dot(own, LUMINANCE);
  let muted = 0.1 + 0.6 * mix(vec3f(grey), own, 0.4);
  return mix(muted, paint.rgb * (0.55 + 0.6 * grey), paint.a);
}

fn studioLight(albedo: vec3f, normal: vec3f, sight: vec3f, roughness: f32) -> vec3f {
  let back = cross(scene.right, scene.up);
  let key = normalize(-0.5 * scene.right + 0.65 * scene.up + 0.7 * back);
  let fill = normalize(0.8 * scene.right - 0.1 * scene.up + 0.5 * back);
  let rim = normalize(0.75 * scene.right + 0.45 * scene.up - 0.5 * back);
  let ambient = mix(vec3f(0.13, 0.115, 0.11), vec3f(0.3, 0.32, 0.36), 0.5 + 0.5 * normal.y);
  let diffuse = ambient
    + vec3f(0.86, 0.81, 0.74) * pow(saturate(0.2 + 0.8 * dot(normal, key)), 1.4)
    + vec3f(0.13, 0.15, 0.19) * saturate(dot(normal, fill));
  let gloss = 1.0 - 0.85 * roughness;
  let highlight = 0.5 * gloss * gloss * pow(saturate(dot(normal, normalize(key + sight))), exp2(3.0 + 6.0 * gloss));
  let edge = pow(1.0 - saturate(dot(normal, sight)), 2.5) * saturate(dot(normal, rim));
  return albedo * diffuse + highlight + edge * (0.12 + 0.6 * albedo) * vec3f(0.8, 0.9, 1.0);
}

// `gap` is a point's distance from the cursor in radii, and `pixel` how much that changes across a pixel.
fn withCursor(color: vec3f, gap: f32, pixel: f32) -> vec3f {
  let rim = abs(gap - 1.0) / pixel;
  let core = abs(gap - scene.cursorCore) / pixel;
  let outlined = color * mix(0.45, 1.0, saturate(rim - 1.5));
  return mix(outlined, vec3f(1.0), max(saturate(1.3 - rim), 0.35 * saturate(1.0 - core)));
}

fn baseColor(in: Fragment) -> vec4f {
  if (TEXTURED) {
    return material.color * in.color * textureSample(baseTexture, baseSampler, in.uv);
  }
  return material.color * in.color;
}

fn facetOf(in: Fragment) -> vec3f {
  return normalizeOrZero(cross(normalizeOrZero(dpdy(in.position)), normalizeOrZero(dpdx(in.position))));
}

// A mesh without normals shows its facets.
fn normalOf(in: Fragment) -> vec3f {
  return select(facetOf(in), normalizeOrZero(select(-in.normal, in.normal, in.front)), dot(in.normal, in.normal) > 1e-4);
}

// Normals that were edited for toon shading, or exported wrongly, would put a surface that faces the eye in shadow,
// where its weights cannot be read. The further a normal is from its facet's, the less it counts.
fn trustedNormalOf(in: Fragment) -> vec3f {
  let facet = facetOf(in);
  let normal = normalOf(in);
  return normalizeOrZero(mix(facet, normal, smoothstep(0.4, 0.8, dot(normal, facet))));
}

fn finish(in: Fragment, plain: vec3f, alpha: f32) -> vec4f {
  var color = plain;
  if (MARKED) {
    let gap = distance(in.position, scene.cursor) / max(scene.cursorRadius, 1e-20);
    let pixel = max(fwidth(gap), 1e-6);
    if (scene.cursorRadius > 0.0 && gap < 1.5) {
      color = withCursor(color, gap, pixel);
    }
  }
  if (CUT_OUT && alpha < material.alphaCutoff) {
    discard;
  }
  return vec4f(color, mix(1.0, alpha, material.blends));
}

@fragment
fn litFragment(in: Fragment) -> @location(0) vec4f {
  let base = baseColor(in);
  let lit = studioLight(base.rgb, normalOf(in), toEye(in.position), material.roughness) + material.emissive;
  // An unlit material keeps a little form, or the deformation could not be judged.
  return finish(in, pow(saturate(mix(lit, base.rgb, 0.6 * material.unlit)), vec3f(1.0 / GAMMA)), base.a);
}

@fragment
fn viewFragment(in: Fragment, @location(4) @interpolate(perspective, centroid) reading: vec4f) -> @location(0) vec4f {
  let light = normalize(toEye(in.position) + 0.4 * scene.up - 0.3 * scene.right);
  var base = vec4f(1.0);
  if (CUT_OUT || scene.overTexture != 0.0) {
    base = baseColor(in);
  }
  let paint = viewColor(reading, in.pixel.xy);
  var color = paint.rgb;
  if (scene.overTexture != 0.0) {
    color = overMaterial(paint, base.rgb);
  }
  let shade = 0.55 + 0.49 * saturate(dot(trustedNormalOf(in), light));
  return finish(in, color * shade, select(1.0, base.a, CUT_OUT));
}

// Lines take no depth bias, so they are moved toward the eye.
@vertex
fn wireVertex(@location(0) position: vec3f) -> @builtin(position) vec4f {
  return project(lifted(position, 1e-3));
}

@fragment
fn wireFragment() -> @location(0) vec4f {
  return vec4f(0.02, 0.02, 0.03, 0.28);
}
