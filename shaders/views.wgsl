// The mesh in the colours of a weight view. It follows `surface.wgsl`.

const MAP = 2.0;
const WEIGHT = 3.0;
const BONES = 4.0;
const TOTAL = 5.0;
const DISTANCE = 6.0;
const STRETCH = 7.0;
const VOLUME = 8.0;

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

struct Readings {
  // Which word of `words` is this pane's.
  @builtin(instance_index) lane: u32,
  @location(4) words: vec4u,
  @location(5) mapValue: f32,
  // The same vertex in the pane that distances are measured from.
  @location(6) reference: vec3f,
}

@vertex
fn vertex(in: Attributes, readings: Readings) -> Varyings {
  let word = readings.words[readings.lane];
  var out = varyingsOf(in);
  out.reading.w = bitcast<f32>(word);
  if (scene.view == MAP) {
    out.reading.w = readings.mapValue;
  } else if (scene.view == DISTANCE) {
    out.reading.w = select(distance(in.position, readings.reference), -1.0, readings.reference.x == NO_MATCH);
  } else if (scene.view == BONES) {
    out.reading = vec4f(unpack4x8unorm(word).rgb, 1.0);
  }
  return out;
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

// Normals that were edited for toon shading, or exported wrongly, would put a surface that faces the eye in shadow,
// where its weights cannot be read. The further a normal is from its facet's, the less it counts.
fn trustedNormalOf(in: Varyings, front: bool) -> vec3f {
  let facet = facetOf(in);
  let normal = normalOf(in, front);
  return normalizeOrZero(mix(facet, normal, smoothstep(0.4, 0.8, dot(normal, facet))));
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let light = normalize(toEye(in.position) + 0.4 * scene.up - 0.3 * scene.right);
  let base = baseColor(in);
  let paint = viewColor(in.reading, in.clip.xy);
  var color = paint.rgb;
  if (OVER_TEXTURE) {
    color = overMaterial(paint, base.rgb);
  }
  let shade = 0.55 + 0.49 * saturate(dot(trustedNormalOf(in, front), light));
  return finish(in, color * shade, base.a);
}
