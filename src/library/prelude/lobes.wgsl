// The sheen lobe of KHR_materials_sheen, times pi: Estevez and Kulla's distribution, with Ashikhmin's visibility.
fn sheen_lobe(n_dot_h: f32, n_dot_l: f32, n_dot_v: f32, roughness: f32) -> f32 {
    let sharpness = 1.0 / (roughness * roughness);
    let distribution = (1.0 + 0.5 * sharpness) * cosine_lobe(1.0 - n_dot_h * n_dot_h, 0.5 * sharpness);
    return distribution / max(4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v), 1e-4);
}

// A least-squares fit of the share of light that the lobe reflects. Its mean error is 0.01.
fn sheen_albedo(cosine: f32, roughness: f32) -> f32 {
    let r = max(roughness, 0.1);
    let slope = -1.118 + 0.168 * r - 0.731 / r + cosine * (1.365 - 0.923 / r);
    return saturate(exp(0.891 + r * (1.435 * r - 2.826) + cosine * slope));
}

// Anisotropic GGX with its masking, times pi. The directions are in the frame of the grain, and `alpha` is along and across it.
fn anisotropic_lobe(v: vec3f, l: vec3f, alpha: vec2f) -> f32 {
    let widths = vec3f(alpha, 1.0);
    let slope = unit(v + l) / widths;
    let spread = max(dot(slope, slope), 1e-6);
    let masking = saturate(l.z) * length(v * widths) + abs(v.z) * length(l * widths);
    return 0.5 / (alpha.x * alpha.y * spread * spread * max(masking, 1e-6));
}

// The reflectance at normal incidence between two indices of refraction.
fn head_on_reflectance(inner: vec3f, outer: f32) -> vec3f {
    let ratio = (inner - outer) / (inner + outer);
    return ratio * ratio;
}

// The interference for one path difference in nanometres, in linear sRGB: Belcour and Barla's Gaussian fit of the
// Fourier transform of the CIE observer.
fn film_interference(path: f32, shift: vec3f) -> vec3f {
    let phase = 6.2831853e-3 * path;
    let weight = vec4f(0.84659, 1.00022, 1.00112, 0.15387);
    let frequency = vec4f(1.681, 1.7953, 2.2084, 2.2399);
    let variance = vec4f(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
    let terms = weight * cos(frequency * phase + shift.xyzx) * exp(-variance * phase * phase);
    let xyz = terms.xyz + vec3f(terms.w, 0.0, 0.0);
    return vec3f(
        dot(xyz, vec3f(3.2404542, -1.5371385, -0.4985314)),
        dot(xyz, vec3f(-0.969266, 1.8760108, 0.041556)),
        dot(xyz, vec3f(0.0556434, -0.2040259, 1.0572252)),
    );
}

// What a thin film reflects over a base of reflectance `f0`, as KHR_materials_iridescence defines it.
fn film_reflectance(f0: vec3f, cosine: f32, ior: f32, nanometres: f32) -> vec3f {
    let film = mix(1.0, max(ior, 1.0), smoothstep(0.0, 0.03, nanometres));
    let inner_cosine = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (film * film)));
    let root = sqrt(clamp(f0, vec3f(0.0), vec3f(0.9999)));
    let base_ior = (1.0 + root) / (1.0 - root);
    let top = schlick_reflectance(head_on_reflectance(vec3f(film), 1.0), cosine);
    let bottom = schlick_reflectance(head_on_reflectance(base_ior, film), inner_cosine);
    let shift = select(vec3f(3.14159265), vec3f(0.0), base_ior < vec3f(film));
    let path = 2.0 * film * nanometres * inner_cosine;
    let round_trip = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
    let inner = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
    let first = 2.0 * (inner - (1.0 - top)) * sqrt(round_trip);
    let waves = film_interference(path, shift) + sqrt(round_trip) * film_interference(2.0 * path, 2.0 * shift);
    return saturate(top + inner + first * waves);
}

// glTF's 0 stands for infinity.
fn gltf_ior(ior: f32) -> f32 {
    return select(clamp(ior, 1.0, 1e4), 1e4, ior == 0.0);
}

struct SpecularBounces {
    first: vec3f,
    later: vec3f,
}

// What a specular layer reflects of an even environment: Karis's fit of the first bounce, and
// Fdez-Aguera's sum of the later ones.
fn specular_bounces(f0: vec3f, f90: f32, n_dot_v: f32, roughness: f32) -> SpecularBounces {
    let r = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let fit = vec2f(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * n_dot_v)) * r.x + r.y) + r.zw;
    let first = f0 * fit.x + f90 * max(fit.y, 0.0);
    let lost = saturate(1.0 - fit.x - max(fit.y, 0.0));
    let average = f0 + (f90 - f0) / 21.0;
    return SpecularBounces(first, first * average * lost / (1.0 - average * lost));
}

// What has been drawn at a world position, blurred. Four samples hide the texels of a small mip level.
fn blurred_scene_at(scene: Scene, behind: texture_2d<f32>, state: sampler, position: vec3f, blur: f32) -> vec4f {
    let size = vec2f(textureDimensions(behind, 0));
    let level = blur * log2(max(size.x, size.y));
    let reach = 0.5 * (exp2(level) - 1.0) / size;
    let uv = screen_uv(scene, position);
    var sum = vec4f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let offset = vec2f(f32(corner % 2), f32(corner / 2)) - 0.5;
        sum += textureSampleLevel(behind, state, uv + reach * offset, max(level - 0.5, 0.0));
    }
    return sum / 4.0;
}

struct Transmitted {
    ray: vec3f,
    // As a roughness.
    blur: f32,
    // What the volume leaves of white light.
    tint: vec3f,
    // What has been drawn where the ray leaves the volume.
    seen: vec4f,
}

// Follows the view ray through a volume. `thickness` is in object space, and `attenuation_distance` in world space.
fn transmitted(
    scene: Scene,
    behind: texture_2d<f32>,
    state: sampler,
    position: vec3f,
    v: vec3f,
    n: vec3f,
    ior: f32,
    roughness: f32,
    thickness: f32,
    attenuation_color: vec3f,
    attenuation_distance: f32,
) -> Transmitted {
    let ray = select(-v, refract(-v, n, 1.0 / ior), thickness > 0.0);
    let scale = vec3f(length(scene.object_to_world[0].xyz), length(scene.object_to_world[1].xyz), length(scene.object_to_world[2].xyz));
    let path = ray * clamp(thickness, 0.0, 1e9) * scale;
    let depth = select(0.0, length(path) / max(attenuation_distance, 1e-9), attenuation_distance > 0.0);
    let tint = pow(clamp(attenuation_color, vec3f(1e-9), vec3f(1.0)), vec3f(depth));
    let blur = roughness * saturate(2.0 * ior - 2.0);
    return Transmitted(ray, blur, tint, blurred_scene_at(scene, behind, state, position + path, blur));
}
