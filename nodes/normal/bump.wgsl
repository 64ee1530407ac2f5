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
    /// colour and the normal, and `all` adds the position.
    /// @options none attributes all
    invert_on_back: i32,
) -> vec3f {
    let across = dpdx(surface.position);
    let down = dpdy(surface.position);
    let area = cross(across, down);
    let face = unit(select(area, -area, dot(area, surface.normal) < 0.0));
    let pixel = sqrt(abs(dot(area, surface.view_direction)));
    // Far from the origin, a shorter step would be lost in rounding.
    let reach = max(max(filter_width, 0.01) * pixel, min(3e-5 * length(surface.position), pixel));
    // The steps lie in the triangle, in the directions that Cycles takes, so that fine detail comes out alike.
    let level = cross(vec3f(1.0, 1.0, -1.0), face);
    let first = unit(select(level, across, dot(level, level) < 1e-8));
    let second = cross(face, first);
    let per_area = divided_or_zero(face, vec3f(dot(area, face)));

    let uvs = vec4f(surface.uv, surface.uv1);
    let uvs_across = dpdx(uvs);
    let uvs_down = dpdy(uvs);
    let normal_across = dpdx(surface.normal);
    let normal_down = dpdy(surface.normal);
    let color_across = dpdx(surface.color);
    let color_down = dpdy(surface.color);
    let sides = select(vec2f(1.0), vec2f(-1.0), vec2f(f32(invert_on_back) * f32(!surface.is_front)) > vec2f(0.5, 1.5));
    var heights = vec3f(0.0);
    // A loop, so that the shader holds the height's code once.
    for (var tap = 0; tap < 3; tap++) {
        let chosen = vec3f(vec3i(tap) == vec3i(0, 1, 2));
        let offset = reach * (chosen.x * first + chosen.y * second);
        let pixels = sides.x * vec2f(dot(cross(offset, down), per_area), dot(cross(across, offset), per_area));
        let moved_uvs = uvs + pixels.x * uvs_across + pixels.y * uvs_down;
        var moved = surface;
        moved.position += sides.y * offset;
        moved.normal += f32(!hold_normal) * (pixels.x * normal_across + pixels.y * normal_down);
        moved.color += pixels.x * color_across + pixels.y * color_down;
        moved.uv = moved_uvs.xy;
        moved.uv1 = moved_uvs.zw;
        heights += chosen * height(moved);
    }
    let rise = (heights.x - heights.z) * cross(second, normal) + (heights.y - heights.z) * cross(normal, first);
    let slope = clamp(divided_or_zero(rise, vec3f(reach * dot(face, normal))), vec3f(-1e9), vec3f(1e9));
    return unit(mix(normal, unit(normal - select(distance, -distance, invert) * slope), max(strength, 0.0)));
}
