struct Shadowing {
    /// The share of an even sky that still lights it.
    occlusion: f32,
    /// The same for the main light.
    shadow: f32,
}

/// How much light the surface itself hides from a tilted normal, as in Cycles, so that a steep bump is not too bright.
/// Wire the results to the inputs of `lit` that have their names.
/// @synonyms bump map correction, terminator, horizon occlusion
/// @result data
fn node(
    surface: Surface,
    /// The tilted normal, in world space.
    normal: vec3f,
    /// A reflection loses less than diffuse light does.
    /// @range 0 1 @data
    metallic: f32,
) -> Shadowing {
    let cosine = clamp(dot(unit(normal), surface.normal), 1e-3, 1.0);
    let sine = sqrt(1.0 - cosine * cosine);
    // Conty Estevez, Lecocq and Stein: GGX's masking, at a roughness that grows with the tilt.
    let alpha_squared = saturate(0.125 * sine * sine / (cosine * cosine));
    let height = saturate(dot(surface.normal, surface.light_direction));
    let masking = 2.0 * height / max(height + sqrt(mix(height * height, 1.0, alpha_squared)), 1e-6);
    // The sky above the horizon, and a fit of the mean masking over it.
    let diffuse = vec2f(0.5 * (1.0 + cosine) / (1.0 + 0.6 * sqrt(alpha_squared) * sine), masking);
    // A fit to Cycles that leaves the view out, so that it can be baked.
    let reflected = vec2f(1.0 - 0.35 * smoothstep(0.3, 0.9, acos(cosine)), f32(height > 0.0));
    let shares = mix(diffuse, reflected, saturate(metallic));
    return Shadowing(shares.x, shares.y);
}
