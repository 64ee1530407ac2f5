fn height(cell: vec2f, hash: i32) -> f32 {
    if hash == 1 {
        return fract(43758.5453 * sin(dot(cell, vec2f(12.9898, 78.233))));
    }
    return hash_cell_as_unity(cell).x;
}

fn octave(point: vec2f, hash: i32) -> f32 {
    let cell = floor(point);
    let ease = smoothstep(vec2f(0.0), vec2f(1.0), point - cell);
    let left = vec2f(height(cell, hash), height(cell + vec2f(0.0, 1.0), hash));
    let right = vec2f(height(cell + vec2f(1.0, 0.0), hash), height(cell + 1.0, hash));
    let rows = mix(left, right, ease.x);
    return mix(rows.x, rows.y, ease.y);
}

/// The pattern of Unity's Simple Noise, for imported graphs: three layers of value noise, in 0..0.875.
/// @synonyms value noise, shader graph
fn node(
    uv: vec2f,
    /// The finest layer's cells for each unit.
    /// @default 500 @range 1 500
    scale: f32,
    /// Older graphs use the sine, whose pattern differs from one GPU to another.
    /// @options deterministic legacy_sine
    hash: i32,
    /// The corner where the pattern starts. `top_left` suits coordinates whose y already points up.
    /// @options bottom_left top_left
    origin: i32,
) -> f32 {
    let point = clamp(vec2f(uv.x, select(1.0 - uv.y, uv.y, origin == 1)) * scale, vec2f(-1e9), vec2f(1e9));
    return 0.125 * octave(point, hash) + 0.25 * octave(0.5 * point, hash) + 0.5 * octave(0.25 * point, hash);
}
