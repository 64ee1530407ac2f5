struct Rough {
    /// @color
    color: vec3f,
    normal: vec3f,
}

// The albedo of Portsmouth, Kutz and Hill's Oren-Nayar model, which has later bounces. `grazing` is the share of the
// lobe's loss head on that the view makes up for.
fn albedo(color: vec3f, roughness: f32, grazing: f32) -> vec3f {
    let loss = 1.0 - 1.0 / (1.0 + 0.2878 * saturate(roughness));
    let mean_loss = 0.748 * loss;
    let later = color * (1.0 - mean_loss) / (1.0 - saturate(color) * mean_loss);
    return color * mix(vec3f(1.0), later, loss * (1.0 - grazing));
}

/// @in_bake
fn for_any_view(color: vec3f, roughness: f32, normal: vec3f) -> Rough {
    return Rough(albedo(color, roughness, 0.252), normal);
}

/// The `color` and `normal` with which `lit`, or an engine's Lambert model, looks most like a rough matte surface. A bake
/// gets the mean colour, and the normal unchanged.
/// @synonyms diffuse roughness, oren nayar, clay, plaster
fn node(
    /// @color @default #cccccc
    color: vec3f,
    /// 0 is Lambert.
    /// @default 0.5 @range 0 1
    roughness: f32,
    /// In world space.
    normal: vec3f,
    view_direction: vec3f,
    /// How much of the light that goes back to its source is shown, by turning the normal to the eye. That also moves
    /// highlights, so lower it on a glossy surface.
    /// @default 1 @range 0 1 @data
    backscatter: f32,
) -> Rough {
    let n = unit(normal);
    let edge = 1.0 - saturate(dot(n, view_direction));
    // Both are fits to the model. A larger turn would let a light from the side reach too far around.
    let grazing = edge * (0.57 + 0.43 * edge);
    let turned = unit(n + 0.33 * saturate(roughness) * saturate(backscatter) * view_direction);
    return Rough(albedo(color, roughness, grazing), turned);
}
