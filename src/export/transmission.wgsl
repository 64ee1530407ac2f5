struct Result {
    color: vec3f,
    emission: vec3f,
}

// The inputs are those of `lit`, with its defaults.
fn node(
    surface: Surface,
    scene: Scene,
    /// @color @default #cccccc
    color: vec3f,
    /// @data
    metallic: f32,
    /// @default 0.5
    roughness: f32,
    normal: vec3f,
    /// @color
    emission: vec3f,
    /// @default 1 @data
    specular: f32,
    /// @color @default #ffffff
    specular_color: vec3f,
    /// @default 1.5 @data
    ior: f32,
    /// @data
    transmission: f32,
    /// @data
    thickness: f32,
    /// @color @default #ffffff
    attenuation_color: vec3f,
    /// @data
    attenuation_distance: f32,
    /// @default blurred_scene
    behind: texture_2d<f32>,
    state: sampler,
) -> Result {
    let n = unit(normal);
    let v = surface.view_direction;
    let rough = saturate(roughness);
    let refraction = gltf_ior(ior);
    let f0 = saturate(head_on_reflectance(vec3f(refraction), 1.0) * specular_color) * saturate(specular);
    let bounces = specular_bounces(f0, saturate(specular), saturate(dot(n, v)), rough);
    let reflected = bounces.first + bounces.later;
    let share = saturate(transmission) * (1.0 - saturate(metallic));
    let through = transmitted(scene, behind, state, surface.position, v, n, refraction, rough, thickness, attenuation_color, attenuation_distance);
    let passing = share * (1.0 - max(reflected.r, max(reflected.g, reflected.b))) * saturate(color) * through.tint;
    return Result(color * (1.0 - share), emission + passing * through.seen.rgb);
}
