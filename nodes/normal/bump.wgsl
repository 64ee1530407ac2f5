/// Worked out here, and at two points beside this one.
/// @function
fn height(surface: Surface) -> f32 {
    return 0.0;
}

/// Tilts a world normal by the slope of a height. It works the height out three times, and so is smooth from pixel to
/// pixel, where `normal_from_height` works it out once and shows blocks of 2×2.
/// @synonyms bump map, height to normal, emboss
/// @result normal
fn node(
    surface: Surface,
    /// How far a height of 1 raises the surface, in world units.
    /// @default 0.02 @range 0 0.2 @data
    distance: f32,
    /// Blends from `normal` to the tilted one.
    /// @default 1 @range 0 1 @data
    strength: f32,
    /// Lowers the surface instead.
    invert: bool,
    /// How far apart the points are, in pixels. Less shows finer detail, but makes an image's height grainy.
    /// @default 1 @range 0.01 2 @data
    filter_width: f32,
    /// Gives the height the same normal at all three points, so that a box projection shows no ridge at its seams.
    hold_normal: bool,
    /// @bypass
    normal: vec3f,
    /// Which slopes are reversed on a back face, where a ridge is then a groove. `attributes` are the UVs, the vertex
    /// colour, the normal and generated coordinates, and `all` adds the position.
    /// @options none attributes all
    invert_on_back: i32,
) -> vec3f {
    let across = step_across(surface);
    let down = step_down(surface);
    let area = cross(across.of_position, down.of_position);
    let face = unit(select(area, -area, dot(area, surface.normal) < 0.0));
    let reach = step_length(surface.position, sqrt(abs(dot(area, surface.view_direction))), filter_width);
    // The steps lie in the triangle, in the directions that Cycles takes, so that fine detail comes out alike.
    let level = cross(vec3f(1.0, 1.0, -1.0), face);
    let first = unit(select(level, across.of_position, dot(level, level) < 1e-8));
    let second = cross(face, first);

    let sides = select(vec2f(1.0), vec2f(-1.0), vec2f(f32(invert_on_back) * f32(!surface.is_front)) > vec2f(0.5, 1.5));
    var heights = vec3f(0.0);
    // A loop, so that the shader holds the height's code once.
    for (var tap = 0; tap < 3; tap++) {
        let chosen = vec3f(vec3i(tap) == vec3i(0, 1, 2));
        let offset = reach * (chosen.x * first + chosen.y * second);
        var moved = moved_along(with_attributes_at(surface, across, down, sides.x * offset), sides.y * offset);
        moved.normal = select(moved.normal, surface.normal, hold_normal);
        heights += chosen * height(moved);
    }
    let rise = (heights.x - heights.z) * cross(second, normal) + (heights.y - heights.z) * cross(normal, first);
    let slope = clamp(divided_or_zero(rise, vec3f(reach * dot(face, normal))), vec3f(-1e9), vec3f(1e9));
    return unit(mix(normal, unit(normal - select(distance, -distance, invert) * slope), max(strength, 0.0)));
}
