// Kutz, Hašan and Edmondson's F82-tint takes `dip * cosine * (1 - cosine)^6` off Schlick's Fresnel term.
fn dip(color: vec3f, tint: vec3f) -> vec3f {
    let schlick_at_82_degrees = mix(saturate(color), vec3f(1.0), 0.46266);
    return 17.651 * schlick_at_82_degrees * (1.0 - saturate(tint));
}

// The base colour that gives the same mean over all directions.
/// @in_bake
fn for_any_view(color: vec3f, tint: vec3f) -> vec3f {
    return max(color - dip(color, tint) / 120.0, vec3f(0.0));
}

/// The base colour with which a metal's reflection takes a tint near its edge, as in Blender and OpenPBR. A bake gets
/// the mean over all views.
/// @synonyms f82, metal fresnel, specular tint
fn node(
    /// @color @default #cccccc
    color: vec3f,
    /// Multiplies the reflection at 82 degrees from the normal.
    /// @color @default #ffffff
    tint: vec3f,
    /// A rough metal shows less of the tint, over a wider band.
    /// @range 0 1
    roughness: f32,
    /// In world space.
    normal: vec3f,
    view_direction: vec3f,
) -> vec3f {
    let facing = saturate(dot(unit(normal), view_direction));
    let rough = saturate(roughness);
    // The facets of a rough metal that the eye sees are turned towards it. This is a fit to Cycles.
    let cosine = clamp(mix(facing, 0.8, rough * rough), 1e-3, 1.0);
    let weight = schlick_weight(cosine);
    return max(color - dip(color, tint) * cosine * (1.0 - cosine) * weight / (1.0 - weight), vec3f(0.0));
}
