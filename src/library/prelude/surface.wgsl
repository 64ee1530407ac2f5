// `library/schema.rs` lists the fields of `Scene`, which is declared here.
/*Scene*/
struct SceneLight {
    // Towards the light, or from where a spot points.
    direction: vec3f,
    // With `cone_offset`, it takes the cosine from a spot's axis to 0..1.
    cone_scale: f32,
    color: vec3f,
    cone_offset: f32,
    position: vec3f,
    // 0 for a directional light.
    inverse_range: f32,
}

// The point being shaded, in world space. Directions are unit length.
struct Surface {
    position: vec3f,
    normal: vec3f,
    tangent: vec3f,
    // Up in the texture, as in glTF.
    bitangent: vec3f,
    // Towards the eye.
    view_direction: vec3f,
    uv: vec2f,
    uv1: vec2f,
    uv2: vec2f,
    uv3: vec2f,
    color: vec4f,
    is_front: bool,
    // Where a node has displaced the surface: the offset back to the rest position, and the normal there. Otherwise zero.
    rest_offset: vec3f,
    rest_normal: vec3f,
    // The vertex's number, blended between vertices, and the instance's.
    numbers: vec2f,
    // What the innermost Repeat hands to its body.
    repeat_index: f32,
    repeat_value: vec4f,
    // The main light as it arrives here. In a loop over the lights, each in turn.
    light_direction: vec3f,
    light_color: vec3f,
    light_attenuation: f32,
    // How much of each of the first extra lights is blocked.
    extra_shadows: vec3f,
    // Scales an engine's ambient light.
    ambient_scale: f32,
    // Unless zero, it takes the place of the scene's extra lights in HLSL: see `with_only_extra_light`.
    only_extra_light: vec4f,
}

// A vector of length 1, or zero if `v` is zero.
fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(dot(v, v) + 1e-36);
}

fn main_light(scene: Scene) -> SceneLight {
    let cone = scene.light_cone;
    return SceneLight(scene.light_direction, cone.x, scene.light_color, cone.y, scene.light_position, scene.light_inverse_range);
}

// The surface with this light as its own. Falloff and cone are those of KHR_lights_punctual.
fn under_light(surface: Surface, light: SceneLight) -> Surface {
    var lit = surface;
    lit.light_direction = light.direction;
    lit.light_color = light.color;
    lit.light_attenuation = 1.0;
    if light.inverse_range > 0.0 {
        let offset = light.position - surface.position;
        let squared = max(dot(offset, offset), 1e-8);
        lit.light_direction = offset * inverseSqrt(squared);
        let spent = saturate(sqrt(squared) * light.inverse_range);
        let cone = saturate(dot(lit.light_direction, light.direction) * light.cone_scale + light.cone_offset);
        lit.light_attenuation = (1.0 - spent * spent * spent * spent) * cone * cone / squared;
    }
    return lit;
}

fn extra_light_at(scene: Scene, index: i32) -> SceneLight {
    return scene.extra_lights[index];
}

fn extra_light_shadow(surface: Surface, index: i32) -> f32 {
    return 1.0 - dot(surface.extra_shadows, vec3f(vec3i(index) == vec3i(0, 1, 2)));
}

fn under_extra_light(surface: Surface, scene: Scene, index: i32) -> Surface {
    var lit = under_light(surface, extra_light_at(scene, index));
    lit.light_attenuation *= extra_light_shadow(surface, index);
    return lit;
}

// The surface with a black main light, and with one additional light that comes from the same direction.
fn with_only_extra_light(surface: Surface, color: vec3f, attenuation: f32) -> Surface {
    var lit = surface;
    lit.light_color = vec3f(0.0);
    lit.light_attenuation = 0.0;
    lit.only_extra_light = vec4f(color, 1.0 + attenuation);
    return lit;
}

// How many lights a loop in HLSL finds after the main one.
fn additional_light_count(surface: Surface, scene: Scene) -> i32 {
    return select(i32(scene.extra_light_count), i32(surface.only_extra_light.w > 1.0), surface.only_extra_light.w > 0.0);
}

// One of those lights as it arrives at a position, without its shadow. It is black if there is no such light.
fn under_additional_light(surface: Surface, scene: Scene, index: i32, position: vec3f) -> Surface {
    var lit = surface;
    lit.position = position;
    lit.light_color = vec3f(0.0);
    lit.light_attenuation = 0.0;
    if index < 0 || index >= additional_light_count(surface, scene) {
        return lit;
    }
    if surface.only_extra_light.w > 0.0 {
        lit.light_color = surface.only_extra_light.rgb;
        lit.light_attenuation = surface.only_extra_light.w - 1.0;
        return lit;
    }
    return under_light(lit, extra_light_at(scene, index));
}

// How much of that light its shadow lets through. The attenuation of `only_extra_light` has its shadow in it.
fn additional_light_shadow(surface: Surface, index: i32) -> f32 {
    return select(extra_light_shadow(surface, index), 1.0, surface.only_extra_light.w > 0.0);
}

// An exporter puts the engine's ambient light on this world normal in place of the call, or else applies it afterwards.
fn engine_ambient(normal: vec3f) -> vec3f {
    return vec3f(1.0);
}

fn world_to_tangent(surface: Surface, v: vec3f) -> vec3f {
    return vec3f(dot(v, surface.tangent), dot(v, surface.bitangent), dot(v, surface.normal));
}

fn tangent_to_world(surface: Surface, v: vec3f) -> vec3f {
    return v.x * surface.tangent + v.y * surface.bitangent + v.z * surface.normal;
}

// A world direction in a `space` that counts through the options world, object, view and tangent.
fn direction_in_space(surface: Surface, scene: Scene, v: vec3f, space: i32) -> vec3f {
    switch space {
        case 1: { return (scene.world_to_object * vec4f(v, 0.0)).xyz; }
        case 2: { return (scene.world_to_view * vec4f(v, 0.0)).xyz; }
        case 3: { return world_to_tangent(surface, v); }
        default: { return v; }
    }
}

// Where a world position lies in the mesh's box, from -0.5 to 0.5 along the object's axes. A flat side counts as 2 long.
fn offset_in_bounds(scene: Scene, position: vec3f) -> vec3f {
    let size = scene.bounds_high - scene.bounds_low;
    let offset = (scene.world_to_object * vec4f(position, 1.0)).xyz - 0.5 * (scene.bounds_low + scene.bounds_high);
    // Godot gives a flat mesh's box a thickness of 1e-5.
    return offset / select(size, vec3f(2.0), size < vec3f(5e-5));
}

// An object-space normal as a unit one in world space.
fn normal_to_world(scene: Scene, normal: vec3f) -> vec3f {
    return unit((vec4f(normal, 0.0) * scene.world_to_object).xyz);
}

// A world normal as a unit one in object space.
fn normal_to_object(scene: Scene, normal: vec3f) -> vec3f {
    return unit((vec4f(normal, 0.0) * scene.object_to_world).xyz);
}

// Where a world position lies on the screen: (0, 0) is the top left corner, and (1, 1) the bottom right.
fn screen_uv(scene: Scene, position: vec3f) -> vec2f {
    let clip = scene.view_to_clip * (scene.world_to_view * vec4f(position, 1.0));
    return 0.5 + vec2f(0.5, -0.5) * clip.xy / max(abs(clip.w), 1e-6);
}

// The same, moved by `offset`, and kept within the outermost texels of a texture that covers the screen.
fn screen_lookup(scene: Scene, position: vec3f, offset: vec2f, size: vec2u) -> vec2f {
    let margin = 0.5 / vec2f(size);
    return clamp(screen_uv(scene, position) + offset, margin, 1.0 - margin);
}

// The point that is drawn at a texel, in view space.
fn view_position_at(scene: Scene, texture: texture_2d<f32>, texel: vec2f) -> vec3f {
    let size = vec2f(textureDimensions(texture, 0));
    let z = -textureLoad(texture, vec2i(clamp(texel, vec2f(0.0), size - 1.0)), 0).a;
    let on_axis = scene.view_to_clip * vec4f(0.0, 0.0, z, 1.0);
    let clip = ((texel + 0.5) / size - 0.5) * vec2f(2.0, -2.0) * on_axis.w;
    return vec3f((clip - on_axis.xy) / vec2f(scene.view_to_clip[0].x, scene.view_to_clip[1].y), z);
}

// The step to the neighbour whose depth is nearer, as the other may lie on another object.
fn view_step_along(scene: Scene, texture: texture_2d<f32>, texel: vec2f, axis: vec2f) -> vec3f {
    let here = view_position_at(scene, texture, texel);
    let ahead = view_position_at(scene, texture, texel + axis) - here;
    let behind = here - view_position_at(scene, texture, texel - axis);
    let is_first = dot(texel, axis) < 0.5;
    let is_last = dot(vec2f(textureDimensions(texture, 0)) - texel, axis) < 1.5;
    return select(behind, ahead, is_first || (!is_last && abs(ahead.z) < abs(behind.z)));
}

// The world normal of what is drawn at a texel, or 0 where nothing is.
fn normal_from_depth(scene: Scene, texture: texture_2d<f32>, texel: vec2f) -> vec3f {
    let right = unit(view_step_along(scene, texture, texel, vec2f(1.0, 0.0)));
    let down = unit(view_step_along(scene, texture, texel, vec2f(0.0, 1.0)));
    let in_world = (vec4f(cross(down, right), 0.0) * scene.world_to_view).xyz;
    return select(vec3f(0.0), unit(in_world), view_position_at(scene, texture, texel).z > -65000.0);
}
