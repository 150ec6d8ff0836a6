// The environment of `src/gpu/studio.ts`, as surfaces reflect it, and the way from light to the screen.

// The light from above and below, blurred by a lobe of this mean cosine.
fn skyLight(direction: vec3f, meanCosine: f32) -> vec3f {
  return mix(scene.light.floor, scene.light.sky, 0.5 + 0.5 * meanCosine * direction.y);
}

// Each softbox's share in what a matt surface reflects: a cosine, rounded off where the box sinks below the horizon.
fn mattShares(cosines: vec4f) -> vec4f {
  let mean = cosines * (1.0 - scene.light.spreads);
  let reach = 1.6 * sqrt(scene.light.spreads);
  let risen = clamp(mean + reach, vec4f(), 2.0 * reach);
  return max(mean, risen * risen / (4.0 * reach));
}

// What a white, matt surface reflects.
fn mattLight(normal: vec3f) -> vec3f {
  return skyLight(normal, 2.0 / 3.0) + scene.light.colors * mattShares(normal * scene.light.directions);
}

// The environment blurred by GGX. The lobe's core widens each softbox, and its long tail is taken as matt.
// The constants are fitted to the exact convolution.
fn glossyLight(direction: vec3f, alpha: f32) -> vec3f {
  let cosines = direction * scene.light.directions;
  let sharpness = 1.0 / (scene.light.spreads + alpha * alpha / (0.19 + alpha * (1.3 + 1.6 * alpha)));
  let core = 0.5 * sharpness * exp(sharpness * (cosines - 1.0));
  let shares = mix(core, mattShares(cosines), alpha * (0.3 + 0.7 * alpha));
  return skyLight(direction, 1.0 - alpha / 3.0) + scene.light.colors * shares;
}

// The split sum's scale and bias on the reflectance: a least-squares fit to GGX with height-correlated masking.
fn splitSum(roughness: f32, facing: f32) -> vec2f {
  const LOSS = mat3x3f(-0.078, 1.937, -1.183, 0.879, -1.379, 0.397, 0.301, -2.994, 2.338);
  const BIAS = mat2x3f(0.006, 0.32, -0.35, 1.175, -2.936, 1.847);
  let alpha = roughness * roughness;
  let glance = 1.0 - facing;
  let squared = glance * glance;
  let loss = alpha * dot(vec3f(1.0, alpha, alpha * alpha) * LOSS, vec3f(1.0, glance, squared));
  let bias = saturate(squared * dot(vec3f(1.0, roughness, alpha) * BIAS, vec2f(1.0, squared * glance)));
  return vec2f(1.0 - loss - bias, bias);
}

// glTF's metallic-roughness model. `dielectric` is what a non-metal reflects head on, and at a glancing angle.
fn reflected(albedo: vec3f, metallic: f32, roughness: f32, dielectric: vec2f, normal: vec3f, sight: vec3f) -> vec3f {
  let alpha = roughness * roughness;
  let terms = splitSum(roughness, saturate(dot(normal, sight)));
  // Light that bounces more than once among the microfacets is added back, tinted once more.
  let bounced = 1.0 / (terms.x + terms.y) - 1.0;
  let ofMetal = (albedo * terms.x + terms.y) * (1.0 + bounced * albedo);
  let ofDielectric = dot(dielectric, terms) * (1.0 + bounced * dielectric.x);
  let specular = mix(vec3f(ofDielectric), ofMetal, metallic);
  let diffuse = albedo * (1.0 - metallic) * (1.0 - ofDielectric);
  // A rough surface's lobe leans toward its normal.
  let mirrored = normalize(mix(reflect(-sight, normal), normal, alpha * alpha));
  return specular * glossyLight(mirrored, alpha) + diffuse * mattLight(normal);
}

// Khronos PBR Neutral: colours stay as they are, less the sheen of a non-metal, until they near white.
fn neutralTones(light: vec3f) -> vec3f {
  let least = min(min(light.r, min(light.g, light.b)), 0.08);
  let color = light - (least - 6.25 * least * least);
  let peak = max(max(color.r, max(color.g, color.b)), 0.76);
  let compressed = 1.0 - 0.0576 / (peak - 0.52);
  return mix(vec3f(compressed), color * (compressed / peak), 1.0 / (0.15 * (peak - compressed) + 1.0));
}

fn toSrgb(linear: vec3f) -> vec3f {
  let color = saturate(linear);
  return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color < vec3f(0.0031308));
}
