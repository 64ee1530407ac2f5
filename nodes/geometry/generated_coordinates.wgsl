/// Where the point lies in the mesh's bounding box, from 0 to 1 along each of the object's axes. An axis along which
/// the mesh is flat gives 0.5.
/// @synonyms texture coordinate, texture space, bounds position, orco
/// @result data
fn node(
    surface: Surface,
    scene: Scene,
    /// In world space.
    position: vec3f,
    /// With `z`, the axes are Blender's.
    /// @options y z
    up: i32,
) -> vec3f {
    let offset = offset_in_bounds(scene, position + surface.rest_offset);
    return 0.5 + select(offset, vec3f(offset.x, -offset.z, offset.y), up == 1);
}
