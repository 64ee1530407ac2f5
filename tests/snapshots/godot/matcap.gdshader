/* matcap, exported by Matsmith. Edit the graph, not this file. */
/* Metal, paint and wear for the price of a few texture samples: a diffuse map times two matcaps. */
shader_type spatial;
render_mode unshaded, blend_mix, cull_disabled, depth_draw_opaque;

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// This renderer leaves a source_color in sRGB.
vec4 msLinear(vec4 msColor) {
    vec3 msCurve = pow((max(msColor.rgb, vec3(0.0)) + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(msColor.rgb / 12.92, msCurve, greaterThan(msColor.rgb, vec3(0.04045))), msColor.a);
}

// It decodes ALBEDO and EMISSION with a cubic that strays from sRGB in the dark and above 1. Newton's method undoes that.
vec3 msOutput(vec3 msColor) {
    vec3 msWanted = max(msColor, vec3(0.0));
    vec3 msGuess = min(pow(msWanted, vec3(1.0 / 2.3)), pow(msWanted / 0.305306, vec3(1.0 / 3.0)));
    for (int msStep = 0; msStep < 4; msStep++) {
        vec3 msMiss = msGuess * (msGuess * (msGuess * 0.305306 + 0.682171) + 0.012523) - msWanted;
        msGuess -= msMiss / (msGuess * (msGuess * 0.915918 + 1.364342) + 0.012523);
    }
    return msGuess;
}
#else
vec4 msLinear(vec4 msColor) {
    return msColor;
}

vec3 msOutput(vec3 msColor) {
    return max(msColor, vec3(0.0));
}
#endif

vec3 msUnit(vec3 msVector) {
    return msVector * inversesqrt(max(dot(msVector, msVector), uintBitsToFloat(0x0da24260u /* 1e-30 */)));
}

// Godot compresses a normal map to red and green.
vec4 msNormalTexel(vec4 msTexel) {
    vec2 msTilt = 2.0 * msTexel.rg - 1.0;
    float msBlue = 0.5 + 0.5 * sqrt(max(1.0 - dot(msTilt, msTilt), 0.0));
    return vec4(msTexel.rg, msTexel.b > 0.0 ? msTexel.b : msBlue, msTexel.a);
}

// Godot's may be upside down, and its depth falls from 1. The graph's has Y up, and depth from 0 (near) to 1 (far).
mat4 msProjection(mat4 msMatrix, float msFar) {
    mat4 msRows = transpose(msMatrix);
    return transpose(mat4(msRows[0], msRows[1] * sign(msMatrix[1][1]), (msRows[3] - msRows[2]) / (1.0 - msFar), msRows[3]));
}

vec2 msClipRange(mat4 msClipToView, float msFar) {
    vec4 msNearest = msClipToView * vec4(0.0, 0.0, 1.0, 1.0);
    vec4 msFarthest = msClipToView * vec4(0.0, 0.0, msFar, 1.0);
    return -vec2(msNearest.z / msNearest.w, msFarthest.z / msFarthest.w);
}

group_uniforms Surface;
/** Diffuse */
uniform sampler2D diffuse : source_color, filter_linear_mipmap, repeat_enable;
/** Baked Normal */
uniform sampler2D baked_normal : hint_normal, filter_linear_mipmap, repeat_enable;
/** Detail Normal */
uniform sampler2D detail_normal : hint_normal, filter_linear_mipmap, repeat_enable;
/** Detail Tiling */
uniform vec2 detail_tiling = vec2(4.0, 2.0);
/** Detail Strength */
uniform float detail_strength : hint_range(0.0, 2.0) = 0.25;
group_uniforms Matcap;
/** Matcap: Metal in red, and everything else in green. */
uniform sampler2D matcap : source_color, filter_linear, repeat_disable;
/** Metal Mask: White is metal. */
uniform sampler2D metal_mask : filter_linear_mipmap, repeat_enable;
/** Scuff Mask: White is polished, and black is fully blurred. */
uniform sampler2D scuff_mask : filter_linear_mipmap, repeat_enable;
group_uniforms Light;
/** Light Angle: Turns the light about Y, in degrees. */
uniform float light_angle : hint_range(-180.0, 180.0) = 0.0;
/** Light Color */
uniform vec4 light_color : source_color = vec4(1.1941764, 1.1766552, 1.1405237, 1.0);
/** Shadow Color */
uniform vec4 shadow_color : source_color = vec4(0.6627451, 0.7019608, 0.8117647, 1.0);
group_uniforms Scene;
uniform vec3 scene_light_direction = vec3(-0.5, 0.6, 0.62);
uniform vec4 scene_light_color : source_color = vec4(1.0);

group_uniforms Matsmith;
// -1 in a mirror, whose cameras have left and right swapped.
varying flat float msRightward;

struct msCameraState {
    mat4 msView;
    mat4 msClip;
    vec3 msEye;
    vec2 msRange;
};

msCameraState msUnswapped(msCameraState msOwn) {
    mat4 msSwap = mat4(1.0);
    msSwap[0][0] = msRightward;
    return msCameraState(msSwap * msOwn.msView, msSwap * msOwn.msClip * msSwap, msOwn.msEye, msOwn.msRange);
}

// The views that fill in a mirror have other near planes, and some look straight up. The script gives the one that they stand for.
uniform mat4 msMirrorView = mat4(0.0);
uniform mat4 msMirrorClip = mat4(0.0);
uniform vec2 msMirrorRange = vec2(0.0);

msCameraState msMirrorCamera(msCameraState msOwn) {
    if (msRightward > 0.0 || msMirrorView[3][3] == 0.0) {
        return msOwn;
    }
    // Mirrors at several heights share the uniforms, so the view is taken from them only where it must be.
    bool msLooksUp = msOwn.msView[1][2] < -0.99999;
    mat4 msView = msLooksUp ? msMirrorView : msOwn.msView;
    return msCameraState(msView, msMirrorClip, -(msView[3].xyz * mat3(msView)), msMirrorRange);
}

varying vec3 msPosition;
varying vec3 msNormal;
varying vec4 msTangent;

struct MsShading {
    vec3 color;
    float alpha;
    float cutoff;
};

struct MsSurface {
    vec3 position;
    vec3 normal;
    vec3 tangent;
    vec3 bitangent;
    vec3 view_direction;
    vec2 uv;
    vec3 light_direction;
    vec3 light_color;
    float light_attenuation;
};

struct MsScene {
    mat4 world_to_view;
    float orthographic;
    vec3 light_direction;
    vec3 light_color;
};

struct MsLight {
    vec3 direction;
    vec3 color;
    float attenuation;
};

vec4 ms_anisotropic_taps(vec2 size, float max_taps, vec2 across, vec2 down) {
    vec2 lengths = vec2(length(across * size), length(down * size));
    float longer = max(lengths.x, lengths.y);
    float shorter = max(min(lengths.x, lengths.y), 1e-6);
    float count = clamp(ceil(longer / max(shorter, 1.0) - 0.1), 1.0, max_taps);
    return vec4(((lengths.x > lengths.y) ? across : down) / count, log2(max(longer / count, shorter)), count);
}

vec4 ms_anisotropic_grad_of_diffuse(float max_taps, vec2 uv, vec2 across, vec2 down) {
    vec4 sum = vec4(0.0);
    int tap = 0;
    vec4 taps = ms_anisotropic_taps(vec2(uvec2(textureSize(diffuse, 0))), max_taps, across, down);
    for (; tap < int(taps.w); tap = tap + 1) {
        sum = sum + msLinear(textureLod(diffuse, uv + taps.xy * (float(tap) - 0.5 * (taps.w - 1.0)), taps.z));
    }
    return sum / taps.w;
}

vec4 ms_anisotropic_sample_of_diffuse(float max_taps, vec2 uv) {
    return ms_anisotropic_grad_of_diffuse(max_taps, uv, dFdx(uv), dFdy(uv));
}

vec4 ms_anisotropic_grad_of_baked_normal(float max_taps, vec2 uv, vec2 across, vec2 down) {
    vec4 sum = vec4(0.0);
    int tap = 0;
    vec4 taps = ms_anisotropic_taps(vec2(uvec2(textureSize(baked_normal, 0))), max_taps, across, down);
    for (; tap < int(taps.w); tap = tap + 1) {
        sum = sum + msNormalTexel(textureLod(baked_normal, uv + taps.xy * (float(tap) - 0.5 * (taps.w - 1.0)), taps.z));
    }
    return sum / taps.w;
}

vec4 ms_anisotropic_sample_of_baked_normal(float max_taps, vec2 uv) {
    return ms_anisotropic_grad_of_baked_normal(max_taps, uv, dFdx(uv), dFdy(uv));
}

vec3 ms_normal_from_texel(vec4 texel) {
    vec3 stored = texel.xyz * 2.0 - 1.0;
    return vec3(stored.xy, (stored.z > 0.01) ? stored.z : sqrt(max(1.0 - stored.x * stored.x - stored.y * stored.y, 1e-8)));
}

vec3 ms_tangent_to_world(MsSurface surface, vec3 v) {
    return v.x * surface.tangent + v.y * surface.bitangent + v.z * surface.normal;
}

vec3 ms_unit(vec3 v) {
    return v * inversesqrt(dot(v, v) + uintBitsToFloat(0x03aa2425u /* 1e-36 */));
}

vec3 ms_normal_map_in_world(MsSurface surface, vec4 texel, vec2 strength, int green) {
    vec3 stored = ms_normal_from_texel(texel);
    vec2 tilt = stored.xy * vec2(strength.x, (green == 1) ? -strength.y : strength.y);
    return ms_unit(ms_tangent_to_world(surface, vec3(tilt, stored.z)));
}

vec3 ms_normal_map_of_baked_normal(MsSurface surface, vec2 uv, float strength, int green, int tangents) {
    return ms_normal_map_in_world(surface, ms_anisotropic_sample_of_baked_normal(16.0, uv), vec2(strength), green);
}

vec4 ms_anisotropic_grad_of_detail_normal(float max_taps, vec2 uv, vec2 across, vec2 down) {
    vec4 sum = vec4(0.0);
    int tap = 0;
    vec4 taps = ms_anisotropic_taps(vec2(uvec2(textureSize(detail_normal, 0))), max_taps, across, down);
    for (; tap < int(taps.w); tap = tap + 1) {
        sum = sum + msNormalTexel(textureLod(detail_normal, uv + taps.xy * (float(tap) - 0.5 * (taps.w - 1.0)), taps.z));
    }
    return sum / taps.w;
}

vec4 ms_anisotropic_sample_of_detail_normal(float max_taps, vec2 uv) {
    return ms_anisotropic_grad_of_detail_normal(max_taps, uv, dFdx(uv), dFdy(uv));
}

vec3 ms_normal_map_tiled_of_detail_normal(MsSurface surface, vec2 uv, vec2 uv_start, vec2 uv_end, float strength, int green) {
    vec2 mirrored = mix(vec2(strength), vec2(-strength), lessThan(uv_end, uv_start));
    return ms_normal_map_in_world(surface, ms_anisotropic_sample_of_detail_normal(16.0, uv), mirrored, green);
}

vec3 ms_normal_blend(MsSurface surface, vec3 base, vec3 detail) {
    vec3 tilted = ms_unit(base);
    vec3 between = surface.normal + tilted;
    vec3 reflected = detail - between * (dot(between, detail) / max(dot(between, tilted), 0.0001));
    return reflected + tilted * (2.0 * dot(surface.normal, detail));
}

vec2 ms_matcap_coordinates(MsSurface surface, MsScene scene, vec3 normal) {
    vec3 n = ms_unit((scene.world_to_view * vec4(normal, 0.0)).xyz);
    vec3 eye = (scene.world_to_view * vec4(surface.view_direction, 0.0)).xyz;
    vec2 disc = n.xy - eye.xy * (dot(n, eye) + n.z) / max(1.0 + eye.z, 0.0001);
    return 0.5 + vec2(0.496, -0.496) * disc;
}

vec2 ms_matcap_uv(MsSurface surface, MsScene scene, vec3 normal) {
    return ms_matcap_coordinates(surface, scene, normal);
}

vec4 ms_anisotropic_grad_of_scuff_mask(float max_taps, vec2 uv, vec2 across, vec2 down) {
    vec4 sum = vec4(0.0);
    int tap = 0;
    vec4 taps = ms_anisotropic_taps(vec2(uvec2(textureSize(scuff_mask, 0))), max_taps, across, down);
    for (; tap < int(taps.w); tap = tap + 1) {
        sum = sum + textureLod(scuff_mask, uv + taps.xy * (float(tap) - 0.5 * (taps.w - 1.0)), taps.z);
    }
    return sum / taps.w;
}

vec4 ms_anisotropic_sample_of_scuff_mask(float max_taps, vec2 uv) {
    return ms_anisotropic_grad_of_scuff_mask(max_taps, uv, dFdx(uv), dFdy(uv));
}

uvec2 ms_atlas_size_of_matcap(int level) {
    return uvec2(max(uvec2(textureSize(matcap, 0)).y >> uint(level), 1u));
}

float ms_mip_level_select_of_matcap(float mask) {
    uvec2 size = ms_atlas_size_of_matcap(0);
    float last_level = floor(log2(float(max(size.x, size.y)) + 0.5));
    return (1.0 - mask) * last_level;
}

uint ms_atlas_height_below(uint side) {
    uvec4 first = uvec4(side) >> uvec4(1u, 2u, 3u, 4u);
    uvec4 sums = first + (first >> uvec4(4u)) + (first >> uvec4(8u)) + (first >> uvec4(12u));
    return sums.x + sums.y + sums.z + sums.w;
}

vec4 ms_atlas_cell_of_matcap(vec2 uv, uint level) {
    uvec2 size = uvec2(textureSize(matcap, 0));
    float side = float(size.y >> level);
    uint top = ms_atlas_height_below(size.y) - ms_atlas_height_below(size.y >> max(level, 1u) - 1u);
    vec2 corner = vec2((level == 0u) ? 0.0 : float(size.y), float(top));
    vec2 texel = corner + clamp(uv * side, vec2(0.5), vec2(side - 0.5));
    return msLinear(textureLod(matcap, texel / vec2(size), 0.0));
}

vec4 ms_atlas_level_of_matcap(vec2 uv, float level) {
    float kept = clamp(level, 0.0, floor(log2(float(uvec2(textureSize(matcap, 0)).y) + 0.5)));
    return mix(ms_atlas_cell_of_matcap(uv, uint(kept)), ms_atlas_cell_of_matcap(uv, uint(ceil(kept))), fract(kept));
}

vec4 ms_anisotropic_grad_of_metal_mask(float max_taps, vec2 uv, vec2 across, vec2 down) {
    vec4 sum = vec4(0.0);
    int tap = 0;
    vec4 taps = ms_anisotropic_taps(vec2(uvec2(textureSize(metal_mask, 0))), max_taps, across, down);
    for (; tap < int(taps.w); tap = tap + 1) {
        sum = sum + textureLod(metal_mask, uv + taps.xy * (float(tap) - 0.5 * (taps.w - 1.0)), taps.z);
    }
    return sum / taps.w;
}

vec4 ms_anisotropic_sample_of_metal_mask(float max_taps, vec2 uv) {
    return ms_anisotropic_grad_of_metal_mask(max_taps, uv, dFdx(uv), dFdy(uv));
}

MsLight ms_light(MsSurface surface) {
    return MsLight(surface.light_direction, surface.light_color, surface.light_attenuation);
}

vec3 ms_turn_about_axis(vec3 x, vec3 axis, float angle) {
    vec3 k = ms_unit(axis);
    vec3 across = cross(k, x);
    return x + across * sin(radians(angle)) + cross(k, across) * (1.0 - cos(radians(angle)));
}

vec3 ms_rotate_about_axis(vec3 x, vec3 axis, float angle) {
    return ms_turn_about_axis(x, axis, angle);
}

MsShading ms_material(MsSurface surface, MsScene scene) {
    vec4 albedo = ms_anisotropic_sample_of_diffuse(16.0, surface.uv);
    vec3 baked = ms_normal_map_of_baked_normal(surface, surface.uv, 1.0, 0, 0);
    vec2 detail_uv = surface.uv * detail_tiling + 0.0;
    vec2 detail_uv_end = 1.0 * detail_tiling + 0.0;
    vec2 detail_uv_start = 0.0 * detail_tiling + 0.0;
    vec3 detail = ms_normal_map_tiled_of_detail_normal(surface, detail_uv, detail_uv_start, detail_uv_end, detail_strength, 0);
    vec3 bumpy = ms_normal_blend(surface, baked, detail);
    vec2 lookup = ms_matcap_uv(surface, scene, bumpy);
    vec4 scuffs = ms_anisotropic_sample_of_scuff_mask(16.0, surface.uv);
    float level = ms_mip_level_select_of_matcap(scuffs.x);
    vec4 both = ms_atlas_level_of_matcap(lookup, level);
    vec4 metal = ms_anisotropic_sample_of_metal_mask(16.0, surface.uv);
    float shine = mix(both.y, both.x, metal.x);
    vec3 coated = albedo.xyz * shine;
    MsLight sun = ms_light(surface);
    vec3 turned = ms_rotate_about_axis(sun.direction, vec3(0.0, 1.0, 0.0), light_angle);
    float facing = dot(bumpy, turned);
    float lit_value = clamp(facing, 0.0, 1.0);
    vec4 tint = mix(msLinear(shadow_color), msLinear(light_color), vec4(lit_value));
    vec4 shaded = vec4(coated, 1.0) * tint;
    return MsShading(shaded.xyz, 1.0, 0.5);
}

void vertex() {
    msPosition = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
    msNormal = msUnit(MODEL_NORMAL_MATRIX * NORMAL);
    msTangent = vec4(msUnit(mat3(MODEL_MATRIX) * TANGENT), dot(cross(NORMAL, TANGENT), BINORMAL));
    msRightward = (CAMERA_VISIBLE_LAYERS >> 28u & 7u) == 5u ? -1.0 : 1.0;
}

void fragment() {
    msCameraState msCamera = msUnswapped(msMirrorCamera(msCameraState(VIEW_MATRIX, msProjection(PROJECTION_MATRIX, CLIP_SPACE_FAR), INV_VIEW_MATRIX[3].xyz, msClipRange(INV_PROJECTION_MATRIX, CLIP_SPACE_FAR))));
    MsScene scene;
    scene.world_to_view = msCamera.msView;
    scene.orthographic = float(msCamera.msClip[3][3] > 0.5);
    scene.light_direction = msUnit(scene_light_direction);
    scene.light_color = msLinear(scene_light_color).rgb;
    MsSurface surface;
    surface.position = msPosition;
    surface.normal = (FRONT_FACING ? 1.0 : -1.0) * msUnit(msNormal);
    surface.tangent = (FRONT_FACING ? 1.0 : -1.0) * msUnit(cross(cross(msNormal, msTangent.xyz), msNormal));
    surface.bitangent = (FRONT_FACING ? 1.0 : -1.0) * msUnit(cross(msNormal, msTangent.xyz)) * (msTangent.w < 0.0 ? -1.0 : 1.0);
    surface.view_direction = msUnit(PROJECTION_MATRIX[3][3] > 0.5 ? INV_VIEW_MATRIX[2].xyz : INV_VIEW_MATRIX[3].xyz - msPosition);
    surface.uv = UV;
    surface.light_direction = scene.light_direction;
    surface.light_color = scene.light_color;
    surface.light_attenuation = float(1.0);
    MsShading shading = ms_material(surface, scene);
    ALBEDO = msOutput(shading.color);
}
