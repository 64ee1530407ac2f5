// What the light of every direction meets.
struct Layers {
    n: vec3f,
    v: vec3f,
    n_dot_v: f32,
    base: vec3f,
    diffuse: vec3f,
    metal: f32,
    alpha: f32,
    // The dielectric's reflectance head on, and at a grazing angle.
    f0: vec3f,
    f90: f32,
    // #if anisotropy
    // From world space to along the grain, across it and the normal.
    to_grain: mat3x3f,
    alpha_along: f32,
    // #end
    // #if iridescence
    film: f32,
    film_on_metal: vec3f,
    film_on_dielectric: vec3f,
    // #end
    // #if sheen
    sheen: vec3f,
    sheen_roughness: f32,
    // #end
    // #if clearcoat
    coat: f32,
    coat_normal: vec3f,
    coat_alpha: f32,
    // #end
}

fn largest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// GGX with its masking, times pi.
fn highlight(n: vec3f, v: vec3f, l: vec3f, alpha: f32) -> f32 {
    return 3.14159265 * ggx_distribution(dot(n, unit(l + v)), alpha) * ggx_visibility(dot(n, l), max(abs(dot(n, v)), 1e-4), alpha);
}

// One light, through glTF's metallic-roughness BRDF. A light of colour 1 gives an irradiance of pi.
fn direct(layers: Layers, lit: Surface) -> vec3f {
    let l = lit.light_direction;
    let h = unit(l + layers.v);
    let n_dot_l = saturate(dot(layers.n, l));
    var specular = highlight(layers.n, layers.v, l, layers.alpha);
    // #if anisotropy
    specular = anisotropic_lobe(layers.to_grain * layers.v, layers.to_grain * l, vec2f(layers.alpha_along, layers.alpha));
    // #end
    let grazing = schlick_weight(dot(layers.v, h));
    let fresnel = mix(layers.f0, vec3f(layers.f90), grazing);
    var dielectric = (1.0 - largest(fresnel)) * layers.diffuse + fresnel * specular;
    var metal = specular * mix(layers.base, vec3f(1.0), grazing);
    // #if iridescence
    dielectric = mix(dielectric, mix(layers.diffuse, vec3f(specular), layers.film_on_dielectric), layers.film);
    metal = mix(metal, specular * layers.film_on_metal, layers.film);
    // #end
    var light = n_dot_l * mix(dielectric, metal, layers.metal);
    // #if sheen
    let fuzz = layers.sheen_roughness;
    light *= 1.0 - largest(layers.sheen) * max(sheen_albedo(layers.n_dot_v, fuzz), sheen_albedo(n_dot_l, fuzz));
    light += n_dot_l * layers.sheen * sheen_lobe(dot(layers.n, h), n_dot_l, layers.n_dot_v, fuzz);
    // #end
    // #if clearcoat
    let coated = saturate(dot(layers.coat_normal, l)) * highlight(layers.coat_normal, layers.v, l, layers.coat_alpha);
    light = mix(light, vec3f(coated), layers.coat);
    // #end
    return light * lit.light_color * lit.light_attenuation;
}

/// glTF's material model, under the scene's lights and an environment. A lobe whose inputs are all left out is not in the shader.
/// @synonyms lit, standard, principled, physically based
fn node(
    surface: Surface,
    scene: Scene,
    /// The base colour.
    /// @color @default #cccccc @formerly base_color
    color: vec3f,
    /// @range 0 1 @data
    metallic: f32,
    /// @default 0.5 @range 0 1
    roughness: f32,
    /// In world space.
    normal: vec3f,
    /// Dims the environment's light.
    /// @default 1 @range 0 1 @data
    occlusion: f32,
    /// Dims the main light: 0 is in full shadow.
    /// @default 1 @range 0 1 @data
    shadow: f32,
    /// @color
    emission: vec3f,
    // #if clearcoat
    /// A layer of varnish over all else.
    /// @range 0 1 @data @switch @start 1
    clearcoat: f32,
    /// @range 0 1 @data
    clearcoat_roughness: f32,
    /// In world space.
    /// @default normal
    clearcoat_normal: vec3f,
    // #end
    // #if sheen
    /// The glow of cloth's fibres at grazing angles.
    /// @color @switch @start #808080
    sheen_color: vec3f,
    /// @range 0 1 @data @start 0.5
    sheen_roughness: f32,
    // #end
    // #if transmission
    /// How much light passes through, tinted by the colour, as in glass.
    /// @range 0 1 @data @switch @start 1
    transmission: f32,
    /// How far light travels inside, in object space. 0 is a thin wall, which does not refract.
    /// @range 0 2 @data
    thickness: f32,
    /// What white light becomes after `attenuation_distance`.
    /// @color @default #ffffff
    attenuation_color: vec3f,
    /// In world space. 0 absorbs nothing.
    /// @range 0 4 @data
    attenuation_distance: f32,
    /// What shows through. Where nothing is drawn, the environment does.
    /// @default blurred_scene
    behind: texture_2d<f32>,
    // #end
    // #if specular
    /// Scales the reflection of what is not metal.
    /// @default 1 @range 0 1 @data @switch
    specular: f32,
    /// Tints that reflection head on.
    /// @color @default #ffffff @switch
    specular_color: vec3f,
    /// The index of refraction.
    /// @default 1.5 @range 1 3 @data @switch @start 1.5
    ior: f32,
    // #end
    // #if anisotropy
    /// Stretches highlights along the grain, as on brushed metal.
    /// @range 0 1 @data @switch @start 0.7
    anisotropy: f32,
    /// The grain, in tangent space.
    /// @default [1, 0] @data
    anisotropy_direction: vec2f,
    /// Turns the grain anticlockwise, in degrees.
    /// @range -180 180 @data
    anisotropy_rotation: f32,
    // #end
    // #if iridescence
    /// A thin film, as on a soap bubble.
    /// @range 0 1 @data @switch @start 1
    iridescence: f32,
    /// @default 1.3 @range 1 3 @data
    iridescence_ior: f32,
    /// In nanometres.
    /// @default 400 @range 0 1200 @data
    iridescence_thickness: f32,
    // #end
    // #if unlit
    /// At 1 the colour shows as it is, with no light or tone mapping.
    /// @range 0 1 @data @switch @start 1
    unlit: f32,
    // #end
    /// A panorama, best as HDR or EXR.
    /// @environment
    environment: texture_cube<f32>,
    state: sampler,
    /// @default 1 @range 0 4
    environment_strength: f32,
    /// Turns the environment about Y, in degrees.
    /// @range -180 180
    environment_angle: f32,
    /// `neutral` is Khronos PBR Neutral.
    /// @options neutral aces agx none
    tone_map: i32,
) -> vec3f {
    // Clamping would hide a NaN that an engine shows.
    let magnitudes = abs(vec4f(color, metallic)) + abs(vec4f(normal, roughness)) + abs(vec4f(emission, occlusion));
    let any_nan = magnitudes.x + magnitudes.y + magnitudes.z + magnitudes.w;
    if float_magnitude_bits(vec4f(any_nan)).x > 0x7f800000u {
        return vec3f(any_nan);
    }
    let rough = saturate(roughness);
    let n = unit(normal);
    let v = surface.view_direction;
    var layers: Layers;
    layers.n = n;
    layers.v = v;
    layers.n_dot_v = saturate(dot(n, v));
    layers.base = saturate(color);
    layers.diffuse = layers.base;
    layers.metal = saturate(metallic);
    // A perfect mirror would show a light as a point that no pixel hits.
    layers.alpha = max(rough * rough, 0.002);
    layers.f0 = vec3f(0.04);
    layers.f90 = 1.0;
    var mirror_normal = n;
    var refraction = 1.5;
    // #if specular
    refraction = gltf_ior(ior);
    layers.f90 = saturate(specular);
    layers.f0 = saturate(head_on_reflectance(vec3f(refraction), 1.0) * specular_color) * layers.f90;
    // #end
    // #if transmission
    layers.diffuse *= 1.0 - saturate(transmission);
    // #end
    // #if anisotropy
    let stretch = saturate(anisotropy);
    let along = grain_direction(surface, n, turn_point_2d(anisotropy_direction, radians(anisotropy_rotation)));
    let across = cross(n, along);
    layers.to_grain = transpose(mat3x3f(along, across, n));
    layers.alpha_along = mix(layers.alpha, 1.0, stretch * stretch);
    mirror_normal = unit(mix(unit(v - across * dot(v, across)), n, cosine_lobe(1.0 - stretch * (1.0 - rough), 4.0)));
    // #end
    // #if iridescence
    let nanometres = clamp(iridescence_thickness, 0.0, 1e5);
    let film_ior = min(iridescence_ior, 1e3);
    layers.film = select(0.0, saturate(iridescence), nanometres > 0.0);
    layers.film_on_metal = film_reflectance(layers.base, layers.n_dot_v, film_ior, nanometres);
    layers.film_on_dielectric = film_reflectance(layers.f0, layers.n_dot_v, film_ior, nanometres);
    // #end
    // #if sheen
    layers.sheen = saturate(sheen_color);
    layers.sheen_roughness = clamp(sheen_roughness, 0.07, 1.0);
    // #end
    // #if clearcoat
    let coat_rough = saturate(clearcoat_roughness);
    layers.coat_normal = unit(clearcoat_normal + 1e-9 * n);
    layers.coat = saturate(clearcoat) * mix(0.04, 1.0, schlick_weight(abs(dot(layers.coat_normal, v))));
    layers.coat_alpha = max(coat_rough * coat_rough, 0.002);
    // #end

    var light = saturate(shadow) * direct(layers, surface);
    for (var index = 0; index < i32(scene.extra_light_count); index++) {
        light += direct(layers, under_extra_light(surface, scene, index));
    }

    let mirrored = environment_light(environment, state, reflect(-v, mirror_normal), rough, environment_angle);
    let around = environment_light(environment, state, n, 1.0, environment_angle);
    // On a smooth surface the later bounces stay near the mirror direction, or a sun would haze it all over.
    let scattered = mix(mirrored, around, rough * rough);
    let of_metal = specular_bounces(layers.base, 1.0, layers.n_dot_v, rough);
    let of_dielectric = specular_bounces(layers.f0, layers.f90, layers.n_dot_v, rough);
    var metal = of_metal.first * mirrored + of_metal.later * scattered;
    var dielectric = of_dielectric.first * mirrored + of_dielectric.later * scattered;
    // The share of light that passes the reflecting layers.
    var entering = vec3f(1.0 - largest(of_dielectric.first + of_dielectric.later));
    // #if iridescence
    metal = mix(metal, layers.film_on_metal * mirrored, layers.film);
    dielectric = mix(dielectric, layers.film_on_dielectric * mirrored, layers.film);
    entering = mix(entering, 1.0 - layers.film_on_dielectric, layers.film);
    // #end
    entering *= 1.0 - layers.metal;
    var ambient = mix(dielectric, metal, layers.metal);
    var glow = emission;
    // #if sheen
    let caught = layers.sheen * sheen_albedo(layers.n_dot_v, layers.sheen_roughness);
    ambient = ambient * (1.0 - largest(caught)) + caught * around;
    entering *= 1.0 - largest(caught);
    // #end
    // #if clearcoat
    let on_coat = environment_light(environment, state, reflect(-v, layers.coat_normal), coat_rough, environment_angle);
    ambient = mix(ambient, on_coat, layers.coat);
    entering *= 1.0 - layers.coat;
    glow *= 1.0 - layers.coat;
    // #end
    ambient += entering * layers.diffuse * around;
    // What is already drawn has been tone mapped, so it is added afterwards.
    var drawn = vec3f(0.0);
    // #if transmission
    let through = transmitted(scene, behind, state, surface.position, v, n, refraction, rough, thickness, attenuation_color, attenuation_distance);
    let passing = entering * layers.base * saturate(transmission) * through.tint;
    ambient += passing * (1.0 - saturate(through.seen.a)) * environment_light(environment, state, through.ray, through.blur, environment_angle);
    drawn = passing * through.seen.rgb;
    // #end

    let sum = light + ambient * environment_strength * saturate(occlusion) + glow;
    var shown = sum;
    switch tone_map {
        case 0: { shown = tone_neutral(sum); }
        case 1: { shown = tone_aces(sum); }
        case 2: { shown = tone_agx(sum); }
        default: {}
    }
    shown += drawn;
    // #if unlit
    shown = mix(shown, color, saturate(unlit));
    // #end
    return shown;
}
