alias T = vec3f;

/// @when T = float
fn one(curve: Curve, x: f32) -> f32 {
    return curve_at(curve, x);
}

/// @when T = vec2
fn two(curve: Curve, x: vec2f) -> vec2f {
    return vec2f(one(curve, x.x), one(curve, x.y));
}

/// @when T = vec4
fn four(curve: Curve, x: vec4f) -> vec4f {
    return vec4f(two(curve, x.xy), two(curve, x.zw));
}

/// Sends each channel through a curve. Beyond its ends it keeps their values.
/// @synonyms curves, float curve, transfer, falloff
fn node(
    curve: Curve,
    /// @default 0.5 @range 0 1 @data
    x: T,
) -> T {
    var result = vec3f(0.0);
    // A loop, so that the shader holds the curve's code once.
    for (var channel = 0; channel < 3; channel++) {
        let chosen = vec3i(channel) == vec3i(0, 1, 2);
        result = select(result, vec3f(one(curve, dot(select(vec3f(0.0), x, chosen), vec3f(1.0)))), chosen);
    }
    return result;
}
