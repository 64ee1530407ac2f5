fn encoded(color: vec4f) -> vec4f {
    return vec4f(srgb_from_linear(color.rgb), color.a);
}

// Written out, for the reason that `gradient_at` has no loop.
/// @when blend_in = srgb
fn in_srgb(gradient: Gradient, t: f32) -> vec4f {
    let c = gradient.colors;
    let colors = array<vec4f, 16>(
        encoded(c[0]), encoded(c[1]), encoded(c[2]), encoded(c[3]),
        encoded(c[4]), encoded(c[5]), encoded(c[6]), encoded(c[7]),
        encoded(c[8]), encoded(c[9]), encoded(c[10]), encoded(c[11]),
        encoded(c[12]), encoded(c[13]), encoded(c[14]), encoded(c[15]),
    );
    let color = gradient_at(Gradient(colors, gradient.places, gradient.settings), t);
    return vec4f(linear_from_srgb(color.rgb), color.a);
}

/// A gradient's colour at a place. Beyond its ends it keeps their colours.
/// @swizzles rgba rgb a @synonyms color ramp, colour ramp, gradient map
fn node(
    gradient: Gradient,
    /// @default uv @range 0 1
    t: f32,
    /// `srgb` blends the encoded colours, as paint programs do, which is darker between stops.
    /// @options linear srgb
    blend_in: i32,
) -> vec4f {
    return gradient_at(gradient, t);
}
