fn permuted(x: u32) -> u32 {
    return (x * (34u * x + 1u)) % 289u;
}

// In 0..1, or in -1..1 for the legacy hash.
fn chance(cell: vec2f, hash: i32) -> f32 {
    if hash == 1 {
        let wrapped = vec2u(abs(cell - 289.0 * floor((cell + 0.5) / 289.0)));
        return f32(permuted(permuted(wrapped.x) + wrapped.y) % 41u) / 20.5 - 1.0;
    }
    return hash_cell_as_unity(cell).x;
}

fn slope(point: vec2f, corner: vec2f, hash: i32) -> f32 {
    let pick = chance(floor(point) + corner, hash);
    // A point on a diamond, so never zero.
    let uphill = vec2f(pick - floor(pick + 0.5), abs(pick) - 0.5);
    return dot(normalize(uphill), fract(point) - corner);
}

/// The pattern of Unity's Gradient Noise, for imported graphs. It varies about 0.5, and can leave 0..1 by 0.2.
/// @synonyms perlin, shader graph
fn node(
    uv: vec2f,
    /// Cells for each unit.
    /// @default 10 @range 1 100
    scale: f32,
    /// Older graphs use the modulo, which repeats after 289 cells.
    /// @options deterministic legacy_mod
    hash: i32,
    /// The corner where the pattern starts. `top_left` suits coordinates whose y already points up.
    /// @options bottom_left top_left
    origin: i32,
) -> f32 {
    let point = clamp(vec2f(uv.x, select(1.0 - uv.y, uv.y, origin == 1)) * scale, vec2f(-1e9), vec2f(1e9));
    let f = fract(point);
    let ease = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    let left = vec2f(slope(point, vec2f(0.0, 0.0), hash), slope(point, vec2f(0.0, 1.0), hash));
    let right = vec2f(slope(point, vec2f(1.0, 0.0), hash), slope(point, vec2f(1.0, 1.0), hash));
    let rows = mix(left, right, ease.x);
    return 0.5 + mix(rows.x, rows.y, ease.y);
}
