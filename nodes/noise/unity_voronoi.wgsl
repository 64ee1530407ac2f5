struct Nearest {
    /// To the nearest point, in cells.
    distance: f32,
    /// One number in 0..1 for each cell.
    random: f32,
}

// Two numbers in 0..1.
fn chance(cell: vec2f, hash: i32) -> vec2f {
    if hash == 1 {
        return fract(sin(cell.x * vec2f(15.27, 47.63) + cell.y * vec2f(99.41, 89.98)));
    }
    return hash_cell_as_unity(cell);
}

/// The pattern of Unity's Voronoi, for imported graphs.
/// @synonyms worley, cells, shader graph
fn node(
    uv: vec2f,
    /// In radians; 0 is a regular grid. Wire the time here to stir the cells.
    /// @default 2 @range 0 20
    angle_offset: f32,
    /// Cells for each unit.
    /// @default 5 @range 1 50
    cell_density: f32,
    /// Older graphs use the sine.
    /// @options deterministic legacy_sine
    hash: i32,
    /// The corner where the pattern starts. `top_left` suits coordinates whose y already points up.
    /// @options bottom_left top_left
    origin: i32,
) -> Nearest {
    let point = clamp(vec2f(uv.x, select(1.0 - uv.y, uv.y, origin == 1)) * cell_density, vec2f(-1e9), vec2f(1e9));
    var nearest = Nearest(8.0, 0.0);
    for (var index = 0; index < 9; index++) {
        let neighbour = vec2f(f32(index % 3), f32(index / 3)) - 1.0;
        let angles = clamp(angle_offset, -1e6, 1e6) * chance(floor(point) + neighbour, hash);
        let site = 0.5 + 0.5 * vec2f(sin(angles.y), cos(angles.x));
        let gap = length(neighbour + site - fract(point));
        if gap < nearest.distance {
            nearest = Nearest(gap, site.x);
        }
    }
    return nearest;
}
