// The mesh in its materials, or in clay. It follows `surface.wgsl`.

const CLAY_COLOR = vec3f(0.5, 0.42, 0.36);

@vertex
fn vertex(
  in: Attributes,
  @if(TANGENTS) @builtin(instance_index) lane: u32,
  @if(TANGENTS) @location(4) tangents: vec4u,
) -> Varyings {
  var out = varyingsOf(in);
  @if(TANGENTS) out.tangent = unpackTangent(tangents[lane]);
  if (OUTLINE) {
    out.clip = project(in.position + out.normal * outlineWidth(out));
  }
  return out;
}

// In metres.
fn outlineWidth(in: Varyings) -> f32 {
  let pictureHeight = scene.pixelSize * scene.paneSize.y * min(in.clip.w, material.outlineReach);
  return material.outlineWidth * outlineTexel(in).g * select(1.0, pictureHeight, material.outlineReach > 0.0);
}

// The way that u grows over the skinned surface, and in w the side of it on which v falls.
fn tangentOf(in: Varyings, normal: vec3f) -> vec4f {
  let uv = normalUv(in);
  let uvRight = dpdx(uv);
  let uvDown = dpdy(uv);
  let right = dpdx(in.position);
  let down = dpdy(in.position);
  let turn = sign(uvRight.x * uvDown.y - uvRight.y * uvDown.x);
  return vec4f(turn * (uvDown.y * right - uvRight.y * down), turn * sign(dot(normal, cross(down, right))));
}

// The back of a surface has the reverse of the normal that its front has.
fn mappedNormal(in: Varyings, seen: vec3f, front: bool) -> vec3f {
  let side = select(-1.0, 1.0, front);
  let normal = side * seen;
  @if(TANGENTS) let along = in.tangent;
  @if(!TANGENTS) let along = tangentOf(in, normal);
  let tangent = normalizeOrZero(along.xyz - normal * dot(normal, along.xyz));
  let texel = 2.0 * normalTexel(in).xyz - 1.0;
  let tilt = texel.x * tangent + texel.y * sign(along.w) * cross(normal, tangent);
  return side * normalizeOrZero(material.normalScale * tilt + texel.z * normal);
}

// A highlight narrower than a pixel would sparkle, so a surface is rougher where its normal turns fast.
fn steadied(roughness: f32, normal: vec3f) -> f32 {
  let turn = max(abs(dpdx(normal)), abs(dpdy(normal)));
  return saturate(roughness + max(turn.x, max(turn.y, turn.z)));
}

// VRMC_materials_mtoon 1.0. The key is its one direct light, and the sky and the floor are its global illumination.
fn toonColor(in: Varyings, base: vec3f, normal: vec3f, sight: vec3f) -> vec3f {
  var shading = dot(normal, scene.light.directions[0]) + material.shift;
  if (HAS_SHIFT) {
    shading += material.shiftScale * shiftTexel(in).r;
  }
  let lit = saturate(0.5 + 0.5 * shading / max(1.0 - material.hardness, 1e-4));
  let around = skyLight(normal, (1.0 - material.evenness) * 2.0 / 3.0);
  // The key makes up what the rest lacks of white, so that the lit side has the colour that was painted.
  let direct = 1.0 - skyLight(normal, 0.0);
  let color = direct * mix(material.shade * shadeTexel(in).rgb, base, lit) + around * base;

  var rim = material.rim * pow(clamp(1.0 - dot(normal, sight) + material.rimLift, 1e-9, 1.0), material.rimPower);
  if (HAS_MATCAP) {
    let across = normalize(cross(scene.up, sight));
    let uv = 0.5 + 0.495 * vec2f(dot(across, normal), -dot(cross(sight, across), normal));
    rim += material.matcap * textureSample(matcapTexture, matcapSampler, uv).rgb;
  }
  return color + rim * rimTexel(in).rgb * mix(vec3f(1.0), direct + around, material.rimLighting);
}

// Linear, and ready for the screen. Unlit and toon colours were chosen as they should look, so their tones are not mapped.
fn shade(in: Varyings, base: vec3f, front: bool) -> vec3f {
  if (UNLIT) {
    return base;
  }
  let sight = toEye(in.position);
  // An outline is the back of the surface, in the colour of its front.
  let geometric = normalOf(in, front || OUTLINE);
  if (CLAY) {
    return neutralTones(reflected(CLAY_COLOR, 0.0, 0.6, vec2f(0.04, 1.0), geometric, sight));
  }
  var normal = geometric;
  if (HAS_NORMAL) {
    normal = mappedNormal(in, geometric, front || OUTLINE);
  }
  let glow = material.emissive * emissiveTexel(in).rgb;
  if (TOON) {
    let color = toonColor(in, base, normal, sight) + glow;
    return select(color, material.outline * mix(vec3f(1.0), color, material.outlineLighting), OUTLINE);
  }
  let texel = metalRoughTexel(in);
  let roughness = steadied(material.roughness * texel.g, geometric);
  let light = reflected(base, material.metallic * texel.b, roughness, material.dielectric, normal, sight);
  return neutralTones(light * mix(1.0, occlusionTexel(in).r, material.occlusionStrength) + glow);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let base = baseColor(in);
  return finish(in, toSrgb(shade(in, base.rgb, front)), base.a);
}
