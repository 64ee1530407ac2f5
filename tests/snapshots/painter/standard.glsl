// "standard", exported by Matsmith. Edit the graph, not this file.

import lib-sparse.glsl
import lib-normal.glsl
import lib-vectors.glsl
import lib-env.glsl
import lib-utils.glsl
import lib-sampler.glsl
import lib-pbr.glsl

//: state blend none
//: state cull_face off

//: param custom { "default": "standard_albedo", "usage": "texture", "label": "Albedo", "group": "Surface" }
uniform sampler2D u_albedo;

//: param custom { "default": [1.0, 1.0, 1.0, 1.0], "widget": "color", "label": "Tint", "group": "Surface" }
uniform vec4 u_tint;

//: param custom { "default": "standard_normal_map", "usage": "texture", "label": "Normal Map", "group": "Surface" }
uniform sampler2D u_normal_map;

//: param custom { "default": 1.0, "min": 0.0, "max": 2.0, "label": "Normal Strength", "group": "Surface" }
uniform float u_normal_strength;

//: param custom { "default": 0.0, "min": 0.0, "max": 1.0, "label": "Metallic", "group": "Surface" }
uniform float u_metallic;

//: param custom { "default": [2.0, 1.0], "label": "Tiling", "group": "Surface" }
uniform vec2 u_tiling;

//: param custom { "default": 1.0, "min": 0.0, "max": 1.0, "label": "Smoothness", "group": "Smoothness", "description": "Scales the image's." }
uniform float u_smoothness;

//: param custom { "default": [1.0, 0.4341537, 0.1620294, 1.0], "widget": "color", "label": "Bounce Color", "group": "Bounce light" }
uniform vec4 u_bounce_color;

//: param custom { "default": 0.4, "min": 0.0, "max": 2.0, "label": "Bounce Strength", "group": "Bounce light" }
uniform float u_bounce_strength;

//: param custom { "default": 1.0, "label": "Scale", "group": "Scene", "description": "Multiplies the mesh's size, for patterns made of positions." }
uniform float msScale;

//: param custom { "default": [0.0, 0.0, 0.0], "label": "Center", "group": "Scene", "description": "Where the middle of the mesh lies in the game." }
uniform vec3 msCenter;

//: param auto camera_view_matrix
uniform mat4 msView;

//: param auto camera_vp_matrix_inverse
uniform mat4 msClipToPainter;

//: param auto screen_size
uniform vec4 msScreen;

//: param auto scene_original_radius
uniform float msOriginalRadius;

// What dFdy is multiplied by to run down the screen. OpenGL and Vulkan disagree, so it is measured.
float msDown = 1.0;

void msFindDown(vec3 position) {
    vec3 seen = (msView * vec4(position, 1.0)).xyz;
    msDown = dFdy(is_perspective ? seen.y / -seen.z : seen.y) > 0.0 ? -1.0 : 1.0;
}

vec3 msUnit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

// V runs up in Painter, and down in the graph.
vec2 msFlip(vec2 uv) {
    return vec2(uv.x, 1.0 - uv.y);
}

// Painter fits a mesh into a sphere. The graph is given its first size.
float msRadius() {
    return msOriginalRadius * max(msScale, 1e-6);
}

vec3 msToWorld(vec3 position) {
    return msCenter + msRadius() * position;
}

mat4 msWorldToView() {
    return mat4(msView[0], msView[1], msView[2], vec4(msRadius() * msView[3].xyz - mat3(msView) * msCenter, 1.0));
}

// Painter does not tell its near and far planes. These lie round the mesh, as Matsmith's do.
vec2 msClipRange() {
    vec2 range = vec2(-8.0, 8.0) - msView[3].z;
    return msRadius() * (is_perspective ? max(range, vec2(0.05, 0.1)) : range);
}

// Painter's field of view, with Y up and depth from 0 to 1.
mat4 msViewToClip() {
    mat4 own = inverse(msView * msClipToPainter);
    vec2 zoom = abs(vec2(own[0].x, own[1].y));
    vec2 range = msClipRange();
    float slope = 1.0 / (range.x - range.y);
    mat4 result = mat4(0.0);
    result[0].x = is_perspective ? zoom.x : zoom.x / msRadius();
    result[1].y = is_perspective ? zoom.y : zoom.y / msRadius();
    result[2].zw = is_perspective ? vec2(slope * range.y, -1.0) : vec2(slope, 0.0);
    result[3].zw = is_perspective ? vec2(slope * range.x * range.y, 0.0) : vec2(slope * range.x, 1.0);
    return result;
}

// A channel is premultiplied by how much of it is painted. A grey one keeps that in green.
vec3 msPaint(SamplerSparse channel, SparseCoord coord, float unpainted) {
    vec4 paint = textureSparse(channel, coord);
    paint = channel.is_color ? paint : paint.rrrg;
    return channel.is_set ? paint.rgb + unpainted * (1.0 - paint.a) : vec3(unpainted);
}

// A shelf texture has no choice of wrap, filter or colour space, and no mip levels, so all four are done here.
const int MS_REPEAT = 0;
const int MS_CLAMP = 1;
const int MS_MIRROR = 2;
const int MS_NEAREST = 4;
const int MS_SRGB = 8;

uvec2 msSize(sampler2D map, int level) {
    return uvec2(max(textureSize(map, 0) >> level, 1));
}

// `texel` is whole, and counts from the top left.
vec4 msTexel(sampler2D map, int flags, vec2 texel) {
    vec2 size = vec2(textureSize(map, 0));
    vec2 middle = texel + 0.5;
    if ((flags & MS_MIRROR) != 0) {
        middle = size - abs(mod(middle, 2.0 * size) - size);
    } else if ((flags & MS_CLAMP) == 0) {
        middle = mod(middle, size);
    }
    middle = clamp(middle, vec2(0.5), size - 0.5);
    vec4 value = texelFetch(map, ivec2(middle.x, size.y - middle.y), 0);
    return (flags & MS_SRGB) != 0 ? sRGB2linear(value) : value;
}

vec4 msSharp(sampler2D map, int flags, vec2 uv) {
    vec2 at = uv * vec2(textureSize(map, 0));
    if ((flags & MS_NEAREST) != 0) {
        return msTexel(map, flags, floor(at));
    }
    vec2 corner = floor(at - 0.5);
    vec2 part = at - 0.5 - corner;
    vec4 upper = mix(msTexel(map, flags, corner), msTexel(map, flags, corner + vec2(1.0, 0.0)), part.x);
    vec4 lower = mix(msTexel(map, flags, corner + vec2(0.0, 1.0)), msTexel(map, flags, corner + 1.0), part.x);
    return mix(upper, lower, part.y);
}

// A grid of samples, spread as widely as the texels that a mip level would blend.
vec4 msLevel(sampler2D map, int flags, vec2 uv, float level) {
    vec2 size = vec2(textureSize(map, 0));
    float width = clamp(exp2(level), 1.0, max(size.x, size.y));
    int count = int(min(ceil(2.0 * width - 1.0), 8.0));
    vec2 spacing = sqrt(3.0 * (width * width - 1.0) / max(float(count * count - 1), 1.0)) / size;
    vec4 sum = vec4(0.0);
    for (int index = 0; index < count * count; index++) {
        sum += msSharp(map, flags, uv + spacing * (vec2(index % count, index / count) - 0.5 * float(count - 1)));
    }
    return sum / float(count * count);
}

vec4 msGradient(sampler2D map, int flags, vec2 uv, vec2 across, vec2 down) {
    vec2 size = vec2(textureSize(map, 0));
    return msLevel(map, flags, uv, log2(max(max(length(across * size), length(down * size)), 1.0)));
}

vec4 msSample(sampler2D map, int flags, vec2 uv) {
    return msGradient(map, flags, uv, dFdx(uv), dFdy(uv));
}

vec4 msLoad(sampler2D map, int flags, ivec2 texel, int level) {
    if (level == 0) {
        return msTexel(map, flags, vec2(texel));
    }
    return msLevel(map, flags, (vec2(texel) + 0.5) / vec2(msSize(map, level)), float(level));
}

struct MsShading {
    vec3 color;
    float alpha;
    float cutoff;
    float metallic;
    float roughness;
    vec3 normal;
    float occlusion;
    vec3 emission;
};

struct MsSurface {
    vec3 position;
    vec3 normal;
    vec3 tangent;
    vec3 bitangent;
    vec2 uv;
};

struct MsScene {
    float orthographic;
};

vec3 ms_normal_from_texel(vec4 texel) {
    vec3 stored = texel.xyz * 2.0 - 1.0;
    return vec3(stored.xy, (stored.z > 0.01) ? stored.z : sqrt(max(1.0 - stored.x * stored.x - stored.y * stored.y, 1e-8)));
}

vec3 ms_tangent_to_world(MsSurface surface, vec3 v) {
    return v.x * surface.tangent + v.y * surface.bitangent + v.z * surface.normal;
}

vec3 ms_unit(vec3 v) {
    return v * inversesqrt(dot(v, v) + 1e-36);
}

vec3 ms_normal_map_in_world(MsSurface surface, vec4 texel, vec2 strength, int green) {
    vec3 stored = ms_normal_from_texel(texel);
    vec2 tilt = stored.xy * vec2(strength.x, (green == 1) ? -strength.y : strength.y);
    return ms_unit(ms_tangent_to_world(surface, vec3(tilt, stored.z)));
}

vec3 ms_normal_map_tiled_of_normal_map(MsSurface surface, vec2 uv, vec2 uv_start, vec2 uv_end, float strength, int green) {
    vec2 mirrored = mix(vec2(strength), vec2(-strength), lessThan(uv_end, uv_start));
    return ms_normal_map_in_world(surface, msSample(u_normal_map, MS_REPEAT, uv), mirrored, green);
}

vec3 ms_hemisphere_light(vec3 color, vec3 sky_color, vec3 ground_color, vec3 up, vec3 normal) {
    return color * mix(ground_color, sky_color, 0.5 + 0.5 * dot(ms_unit(normal), ms_unit(up)));
}

MsShading ms_material(MsSurface surface, MsScene scene) {
    vec2 tiled = surface.uv * u_tiling + 0.0;
    vec4 albedo = msSample(u_albedo, MS_REPEAT | MS_SRGB, tiled);
    vec4 color = vec4(albedo.xyz, 1.0) * u_tint;
    float chosen = albedo.w;
    float scaled = chosen * u_smoothness;
    float roughness = 1.0 - scaled;
    vec2 tiled_end = 1.0 * u_tiling + 0.0;
    vec2 tiled_start = 0.0 * u_tiling + 0.0;
    vec3 bumped = ms_normal_map_tiled_of_normal_map(surface, tiled, tiled_start, tiled_end, u_normal_strength, 0);
    vec3 from_below = ms_hemisphere_light(color.xyz, vec3(0.0), u_bounce_color.xyz, vec3(0.0, 1.0, 0.0), bumped);
    vec3 bounce = from_below * u_bounce_strength;
    return MsShading(color.xyz, 1.0, 0.5, u_metallic, roughness, bumped, 1.0, bounce);
}

void shade(V2F inputs) {
    msFindDown(inputs.position);
    float side = isBackFace() ? -1.0 : 1.0;
    vec3 normal = msUnit(inputs.normal);
    vec3 tangent = msUnit(inputs.tangent - normal * dot(normal, inputs.tangent));
    vec3 bitangent = cross(normal, tangent);
    bitangent *= dot(bitangent, inputs.bitangent) < 0.0 ? -1.0 : 1.0;

    MsScene scene;
    scene.orthographic = is_perspective ? 0.0 : 1.0;

    MsSurface surface;
    surface.position = msToWorld(inputs.position);
    surface.normal = side * normal;
    surface.tangent = side * tangent;
    surface.bitangent = side * bitangent;
    surface.uv = msFlip(inputs.tex_coord);

    MsShading shading = ms_material(surface, scene);
    float weight = 1.0;
    float unshadowed = getShadowFactor();
    vec3 base = clamp(shading.color, 0.0, 1.0);
    float metallic = clamp(shading.metallic, 0.0, 1.0);
    float roughness = clamp(shading.roughness, 0.0, 1.0);
    float exposed = weight * clamp(shading.occlusion, 0.0, 1.0) * unshadowed;
    LocalVectors vectors = computeLocalFrame(inputs, side * msUnit(shading.normal), 0.0);
    albedoOutput(generateDiffuseColor(base, metallic));
    diffuseShadingOutput(exposed * envIrradiance(vectors.normal));
    emissiveColorOutput(weight * shading.emission);
    specularShadingOutput(exposed * pbrComputeSpecular(vectors, generateSpecularColor(base, metallic), roughness));
}
