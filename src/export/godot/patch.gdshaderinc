// Draws a clipped view over a mirror's texture, where the mirror's camera sees something under the floor.
uniform bool is_depth;
uniform sampler2D picture : filter_linear, repeat_disable, hint_default_transparent;
uniform sampler2D data : filter_nearest, repeat_disable, hint_default_transparent;
// The data of the mirror's own camera.
uniform sampler2D unclipped : filter_nearest, repeat_disable, hint_default_transparent;

// Positions are relative to that camera, and have the world's axes.
uniform mat4 from_clip;
uniform float floor_height;
// The box around what is under the floor and may write no depth.
uniform bool has_box;
uniform vec3 box_low;
uniform vec3 box_high;
// A band's view shows a rectangle of the floor. Any other lines up with the mirror's camera.
uniform bool is_band;
uniform mat4 floor_to_uv;
// What shows where the band is transparent. It lines up with the mirror's camera.
uniform sampler2D backdrop : filter_linear, repeat_disable, hint_default_transparent;

vec3 unprojected(vec2 at, float depth) {
    vec4 point = from_clip * vec4(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, depth, 1.0);
    return point.xyz / point.w;
}

bool hits_box(vec3 start, vec3 direction) {
    vec3 rate = 1.0 / mix(direction, vec3(0.000001), lessThan(abs(direction), vec3(0.000001)));
    vec3 entries = min((box_low - start) * rate, (box_high - start) * rate);
    vec3 exits = max((box_low - start) * rate, (box_high - start) * rate);
    return max(max(entries.x, entries.y), max(entries.z, 0.0)) <= min(min(exits.x, exits.y), exits.z);
}

// A band's texels do not line up with the mirror's pixels, so filtering would blur its edges. Of the four texels
// around a point, this is the one most like their blend, which also keeps a magnified edge from forming steps.
vec4 sharp_sample(vec2 at) {
    vec2 texels = vec2(textureSize(picture, 0));
    vec4 blend = textureLod(picture, at, 0.0);
    vec4 best = blend;
    float least = 1e30;
    for (int corner = 0; corner < 4; corner++) {
        vec2 texel = floor(at * texels - 0.5) + vec2(float(corner % 2), float(corner / 2));
        vec4 own = texelFetch(picture, ivec2(clamp(texel, vec2(0.0), texels - 1.0)), 0);
        if (distance(own, blend) < least) {
            least = distance(own, blend);
            best = own;
        }
    }
    return best;
}

void fragment() {
    vec2 at = vec2(1.0 - UV.x, UV.y);
    vec3 start = unprojected(at, -1.0);
    vec3 direction = normalize(unprojected(at, 0.9) - start);
    vec4 seen = textureLod(unclipped, at, 0.0);
    bool is_hidden = (seen.b > 0.5 && with_sign(seen.rgb).r < -0.5) || (has_box && hits_box(start, direction));
    vec4 behind = textureLod(backdrop, at, 0.0);
    if (is_band) {
        vec3 on_floor = start + direction * (floor_height - start.y) / max(direction.y, 0.000001);
        at = (floor_to_uv * vec4(on_floor, 1.0)).xy;
        is_hidden = is_hidden && direction.y > 0.0 && at == clamp(at, 0.0, 1.0);
    }
    if (!is_hidden) {
        discard;
    }
    vec4 drawn = sharp_sample(at);
    COLOR = is_depth ? depth_texel(textureLod(data, at, 0.0)) : color_texel(drawn + (1.0 - drawn.a) * behind);
}
