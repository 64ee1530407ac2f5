// The scene's shadow maps, read as `compile/wgsl/shadows.wgsl` reads them.
uniform highp sampler2DArrayShadow pageShadowMaps;
// A light's position and 1, or the direction towards it and 0.
uniform vec4 pageLightSources[4];
// A light's first layer or -1, whether it has the six of a cube, and the width of its texels.
uniform vec3 pageLightLayers[4];
uniform mat4 pageLayerToClip[pageLayerCount];

// How much of a light arrives, from 0 to 1.
float pageArriving(int light) {
    vec4 source = pageLightSources[light];
    vec3 layers = pageLightLayers[light];
    if (layers.x < 0.0) {
        return 1.0;
    }
    vec3 normal = (gl_FrontFacing ? 1.0 : -1.0) * pageUnit(pageNormal);
    vec3 offset = source.xyz - source.w * pagePosition;
    vec3 towards = pageUnit(offset);
    float slant = length(cross(normal, towards));
    vec3 position = pagePosition + layers.z * length(offset) * (normal * (0.5 + 2.5 * slant) + towards);
    int layer = int(layers.x);
    if (layers.y > 0.0) {
        vec3 away = position - source.xyz;
        vec3 size = abs(away);
        int axis = size.x > max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
        layer += 2 * axis + int(away[axis] < 0.0);
    }
    vec4 clip = pageLayerToClip[layer] * vec4(position, 1.0);
    vec3 place = clip.xyz / clip.w;
    if (clip.w <= 0.0 || max(abs(place.x), abs(place.y)) > 1.0) {
        return 1.0;
    }
    vec2 spacing = 1.0 / vec2(textureSize(pageShadowMaps, 0).xy);
    float sum = 0.0;
    for (int tap = 0; tap < 9; tap++) {
        vec2 uv = 0.5 + vec2(0.5, -0.5) * place.xy + spacing * vec2(tap % 3 - 1, tap / 3 - 1);
        sum += texture(pageShadowMaps, vec4(uv, layer, min(place.z, 1.0)));
    }
    return sum / 9.0;
}

