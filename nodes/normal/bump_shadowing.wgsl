// The cosine of the tilt, and the squared GGX roughness that Conty Estevez, Lecocq and Stein give for it.
fn tilt_and_roughness(tilted: vec3f, level: vec3f) -> vec2f {
    let cosine = clamp(dot(unit(tilted), level), 1e-3, 1.0);
    return vec2f(cosine, saturate(0.125 / (cosine * cosine) - 0.125));
}

/// @when source = sky
fn of_sky(normal: vec3f, metallic: f32, base_normal: vec3f) -> f32 {
    let tilt = tilt_and_roughness(normal, base_normal);
    // The sky above the horizon, and a fit of the mean masking over it.
    let diffuse = 0.5 * (1.0 + tilt.x) / (1.0 + 0.6 * sqrt(tilt.y * (1.0 - tilt.x * tilt.x)));
    // A fit to Cycles that leaves the view out, so that it can be baked.
    let reflected = 1.0 - 0.35 * smoothstep(0.3, 0.9, acos(tilt.x));
    return mix(diffuse, reflected, saturate(metallic));
}

/// The share of light that reaches a tilted normal past the surface itself, as in Cycles. It keeps a steep bump from
/// being too bright.
/// @synonyms bump map correction, terminator, horizon occlusion
/// @result data @self_shadow
fn node(
    surface: Surface,
    /// The tilted normal, in world space.
    normal: vec3f,
    /// A reflection loses less than diffuse light does.
    /// @range 0 1 @data
    metallic: f32,
    /// `sky` is for the `occlusion` of `lit`, and `light` for its `shadow`, which an export leaves to the engine.
    /// @options sky light
    source: i32,
    /// The normal before it was tilted, of unit length.
    /// @default normal
    base_normal: vec3f,
) -> f32 {
    let roughness = tilt_and_roughness(normal, base_normal).y;
    let height = saturate(dot(base_normal, surface.light_direction));
    let masking = 2.0 * height / max(height + sqrt(mix(height * height, 1.0, roughness)), 1e-6);
    return mix(masking, f32(height > 0.0), saturate(metallic));
}
