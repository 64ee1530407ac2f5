// How a surface changes from one pixel to the next, for a node that works something out at nearby points.
struct PixelStep {
    of_position: vec3f,
    of_normal: vec3f,
    of_uvs: vec4f,
    of_color: vec4f,
    of_rest_offset: vec3f,
}

fn step_across(surface: Surface) -> PixelStep {
    let uvs = vec4f(surface.uv, surface.uv1);
    return PixelStep(dpdx(surface.position), dpdx(surface.normal), dpdx(uvs), dpdx(surface.color), dpdx(surface.rest_offset));
}

fn step_down(surface: Surface) -> PixelStep {
    let uvs = vec4f(surface.uv, surface.uv1);
    return PixelStep(dpdy(surface.position), dpdy(surface.normal), dpdy(uvs), dpdy(surface.color), dpdy(surface.rest_offset));
}

// `filter_width` pixels of the size `pixel`. Far from the origin, a shorter step would be lost in rounding.
fn step_length(position: vec3f, pixel: f32, filter_width: f32) -> f32 {
    return max(max(filter_width, 0.01) * pixel, min(3e-5 * length(position), pixel));
}

// The surface with the attributes that the triangle has at a world `offset` from here. Its position stays.
fn with_attributes_at(surface: Surface, across: PixelStep, down: PixelStep, offset: vec3f) -> Surface {
    let area = cross(across.of_position, down.of_position);
    let face = unit(area);
    let per_area = divided_or_zero(face, vec3f(dot(area, face)));
    let x = dot(cross(offset, down.of_position), per_area);
    let y = dot(cross(across.of_position, offset), per_area);
    let uvs = x * across.of_uvs + y * down.of_uvs;
    var moved = surface;
    moved.normal += x * across.of_normal + y * down.of_normal;
    moved.color += x * across.of_color + y * down.of_color;
    moved.uv += uvs.xy;
    moved.uv1 += uvs.zw;
    moved.rest_offset += offset + x * across.of_rest_offset + y * down.of_rest_offset;
    return moved;
}

// The surface at a world `offset` from here. Its rest position stays.
fn moved_along(surface: Surface, offset: vec3f) -> Surface {
    var moved = surface;
    moved.position += offset;
    moved.rest_offset -= offset;
    return moved;
}
