/// The world offset of the surface. Worked out at four points around this one.
/// @function
fn offset(surface: Surface) -> vec3f {
    return vec3f(0.0);
}

/// The world normal that the surface has once an offset has moved it. Unlike `bump`, it holds for an offset of any
/// size and direction.
/// @synonyms vector displacement, recalculate normals, deformed normal
/// @result normal
fn node(
    surface: Surface,
    /// How far apart opposite points are, in pixels.
    /// @default 0.5 @range 0.01 2 @data
    filter_width: f32,
) -> vec3f {
    // Vertices are moved as their front faces have it.
    let side = select(-1.0, 1.0, surface.is_front);
    var front = surface;
    front.normal *= side;
    front.tangent *= side;
    front.bitangent *= side;
    front.is_front = true;
    let across = step_across(front);
    let down = step_down(front);
    let reach = step_length(front.position, min(length(across.of_position), length(down.of_position)), filter_width);
    // The steps are at right angles to the smooth normal, so the triangles do not show.
    let first = reach * unit(cross(across.of_position, front.normal));
    let second = cross(front.normal, first);
    var first_edge = first;
    var second_edge = second;
    // A loop, so that the shader holds the offset's code once.
    for (var tap = 0; tap < 4; tap++) {
        let signs = vec2f(vec2i(tap) == vec2i(0, 1)) - vec2f(vec2i(tap) == vec2i(2, 3));
        let away = 0.5 * (signs.x * first + signs.y * second);
        let moved_by = offset(moved_along(with_attributes_at(front, across, down, away), away));
        first_edge += signs.x * moved_by;
        second_edge += signs.y * moved_by;
    }
    let normal = cross(unit(first_edge), unit(second_edge));
    return select(side * unit(normal), surface.normal, all(normal == vec3f(0.0)));
}
