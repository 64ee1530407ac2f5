/// The world normal for a colour of a tangent-space normal map, as Blender's Normal Map node gives it. The bumps
/// follow the mesh's tangents, and stretch with an object that is scaled unevenly.
/// @synonyms normal map, decode normal, unpack normal
/// @result normal
fn node(
    surface: Surface,
    scene: Scene,
    /// @default [0.5, 0.5, 1] @normal_map
    color: vec3f,
    /// 0 is the mesh's own normal.
    /// @default 1 @range 0 2 @data
    strength: f32,
) -> vec3f {
    let stored = 2.0 * color - 1.0;
    let tangent = unit(direction_in_space(surface, scene, surface.tangent, 1));
    let normal = normal_to_object(scene, select(surface.rest_normal, surface.normal, all(surface.rest_normal == vec3f(0.0))));
    let across = cross(normal, tangent);
    let bitangent = select(across, -across, dot(across, direction_in_space(surface, scene, surface.bitangent, 1)) < 0.0);
    let sideways = stored.x * tangent + stored.y * bitangent;
    // Where vertices have moved, the map keeps the frame that they had, and `strength` blends from their new normal.
    if any(surface.rest_offset != vec3f(0.0)) {
        return unit(mix(surface.normal, normal_to_world(scene, sideways + stored.z * normal), max(strength, 0.0)));
    }
    let tilted = strength * sideways + mix(1.0, stored.z, saturate(strength)) * normal;
    return select(normal_to_world(scene, tilted), surface.normal, all(tilted == vec3f(0.0)));
}
