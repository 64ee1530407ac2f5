//! The text of the `.glsl`.

use std::fmt::Write;

use super::channels::{Channel, Channels, Painted, is_painted};
use super::parameters::{self, of_scene, quoted};
use crate::compile::{Blend, Cull, Filter, Wrap};
use crate::export::code::Member;
use crate::export::code::float;
use crate::export::lighting::{DIELECTRIC_F0, NO_LIGHT};
use crate::export::model::{ExportModel, Pass, Texture};
use crate::graph::scene::MAX_LIGHTS;
use crate::graph::{Green, SlotMap};
use crate::library::{LitInput, SceneField, SurfaceField};
use crate::render::Light;

/// The flags that tell `sampling.glsl` how to sample a texture.
pub fn flags(texture: &Texture) -> String {
    let wrap = match texture.wrap {
        Wrap::Repeat => "MS_REPEAT",
        Wrap::Clamp => "MS_CLAMP",
        Wrap::Mirror => "MS_MIRROR",
    };
    let more = [(texture.filter == Filter::Nearest, "MS_NEAREST"), (texture.image.is_srgb, "MS_SRGB")];
    more.into_iter().filter(|(holds, _)| *holds).fold(wrap.to_owned(), |flags, (_, flag)| format!("{flags} | {flag}"))
}

/// The GLSL expression for a field of `Scene`, or `None` if Painter cannot supply it.
pub fn scene_value(field: SceneField) -> Option<String> {
    let value = match field {
        SceneField::ObjectToWorld | SceneField::WorldToObject => "mat4(1.0)",
        SceneField::WorldToView => "msWorldToView()",
        SceneField::ViewToClip => "msViewToClip()",
        SceneField::CameraPosition => "msToWorld(camera_pos)",
        SceneField::Orthographic => "is_perspective ? 0.0 : 1.0",
        // Multiplying on this side inverts the world-to-environment rotation.
        SceneField::LightDirection => "msUnit(msLightDirection * environment_matrix)",
        SceneField::LightColor => "msLightColor",
        SceneField::Time => "msTime",
        SceneField::ScreenSize => "msScreen.xy",
        SceneField::ClipRange => "msClipRange()",
        SceneField::LightFocus => "vec4(msCenter, msRadius())",
        SceneField::ExtraLights => {
            &format!("MsSceneLight[{}]({})", MAX_LIGHTS - 1, [NO_LIGHT; MAX_LIGHTS - 1].join(", "))
        }
        SceneField::ExtraLightCount | SceneField::MipLevel | SceneField::LightInverseRange => "0.0",
        SceneField::LightPosition => "vec3(0.0)",
        SceneField::LightCone => "vec2(0.0, 1.0)",
        SceneField::UvTile => "vec2(0.0)",
        SceneField::SpriteRegion => "vec4(0.0, 0.0, 1.0, 1.0)",
        SceneField::BoundsLow | SceneField::BoundsHigh | SceneField::GroundHeight | SceneField::MorphWeights => {
            return None;
        }
    };
    Some(value.to_owned())
}

/// The GLSL expression for a field of `Surface`, or `None` if Painter cannot supply it.
pub fn surface_value(field: SurfaceField) -> Option<&'static str> {
    Some(match field {
        SurfaceField::RepeatIndex => "0.0",
        SurfaceField::RepeatValue | SurfaceField::OnlyExtraLight => "vec4(0.0)",
        SurfaceField::Position => "msToWorld(inputs.position)",
        SurfaceField::Normal => "side * normal",
        SurfaceField::Tangent => "side * tangent",
        SurfaceField::Bitangent => "side * bitangent",
        SurfaceField::ViewDirection => "is2DView ? side * normal : getEyeVec(inputs.position)",
        SurfaceField::Uv => "msFlip(inputs.tex_coord)",
        SurfaceField::Uv1 => "msFlip(inputs.multi_tex_coord[1])",
        SurfaceField::Uv2 => "msFlip(inputs.multi_tex_coord[2])",
        SurfaceField::Uv3 => "msFlip(inputs.multi_tex_coord[3])",
        SurfaceField::Color => "inputs.color[0]",
        SurfaceField::IsFront => "side > 0.0",
        SurfaceField::LightDirection => "scene.light_direction",
        SurfaceField::LightColor => "scene.light_color",
        SurfaceField::LightAttenuation | SurfaceField::AmbientScale => "1.0",
        SurfaceField::ExtraShadows | SurfaceField::RestOffset | SurfaceField::RestNormal => "vec3(0.0)",
        SurfaceField::Numbers => return None,
    })
}

pub fn text(model: &ExportModel, pass: &Pass, channels: &Channels<'_>) -> String {
    let mut text = format!("// {}, exported by Matsmith. Edit the graph, not this file.\n\n", quoted(&model.name));
    let libraries = ["sparse", "normal", "vectors", "env", "utils", "sampler", "pbr"];
    for library in &libraries[..if pass.is_lit() { 7 } else { 5 }] {
        _ = writeln!(text, "import lib-{library}.glsl");
    }
    let blend = match pass.state.blend {
        Blend::Opaque | Blend::Clip => "none",
        Blend::Over => "over",
        Blend::Additive => "add",
        Blend::Premultiplied => "over_premult",
        Blend::Multiply => "multiply",
    };
    let cull = if pass.state.cull == Cull::Back { "on" } else { "off" };
    _ = write!(text, "\n//: state blend {blend}\n//: state cull_face {cull}\n\n");

    let shelf = model.textures.iter().filter(|texture| !is_painted(texture));
    let textures = shelf.map(|texture| (texture.ui.position, parameters::shelf_texture(texture)));
    let uniforms = model.uniforms.iter().map(|uniform| (uniform.ui.position, parameters::uniform(uniform)));
    let mut declarations: Vec<(usize, String)> = textures.chain(uniforms).collect();
    declarations.sort_by_key(|(position, _)| *position);
    text.extend(declarations.into_iter().map(|(_, declaration)| declaration));
    text += &scene_parameters(pass);

    for channel in channels.0.iter().flat_map(|painted| [Some(painted.color), painted.alpha]).flatten() {
        if channel != Channel::Map(SlotMap::Normal) {
            _ = write!(text, "//: param auto channel_{0}\nuniform SamplerSparse msChannel_{0};\n\n", channel.tag());
        }
    }
    text += concat!(include_str!("scene.glsl"), "\n");
    if !model.textures.is_empty() {
        text += concat!(include_str!("sampling.glsl"), "\n");
    }
    text.extend(model.textures.iter().filter_map(|texture| Some(reader(texture, channels.of_texture(texture)?))));
    text + &pass.code.text + &shade(pass)
}

fn scene_parameters(pass: &Pass) -> String {
    let light = Light::default();
    let mut text = String::new();
    for member in &pass.code.scene {
        text += &match member.field {
            SceneField::Time => of_scene("msTime", "Time", "In seconds.", &[0.0], Some([0.0, 60.0])),
            SceneField::LightColor => of_scene("msLightColor", "Light Color", "Linear.", &light.color.to_array(), None),
            SceneField::LightDirection => {
                let about = "Towards the light. It turns with the environment.";
                of_scene("msLightDirection", "Light Direction", about, &light.direction.to_array(), Some([-1.0, 1.0]))
            }
            _ => continue,
        };
    }
    text + &of_scene("msScale", "Scale", "Multiplies the mesh's size, for patterns made of positions.", &[1.0], None)
        + &of_scene("msCenter", "Center", "Where the middle of the mesh lies in the game.", &[0.0; 3], None)
}

/// The GLSL function that samples a painted texture from its channels.
fn reader(texture: &Texture, painted: &Painted<'_>) -> String {
    let paint =
        |channel: Channel| format!("msPaint(msChannel_{}, coord, {})", channel.tag(), float(channel.unpainted()));
    let color = match (painted.color, texture.green) {
        (Channel::Map(SlotMap::Normal), Some(Green::Down)) => "0.5 + vec3(0.5, -0.5, 0.5) * getTSNormal(coord)".into(),
        (Channel::Map(SlotMap::Normal), _) => "0.5 + 0.5 * getTSNormal(coord)".into(),
        (channel, _) => paint(channel),
    };
    let alpha = painted.alpha.map_or("1.0".to_owned(), |channel| paint(channel) + ".r");
    let uv = match texture.wrap {
        Wrap::Repeat => "uv",
        Wrap::Clamp => "clamp(uv, 0.0, 1.0)",
        Wrap::Mirror => "1.0 - abs(mod(uv, 2.0) - 1.0)",
    };
    format!(
        "vec4 {}(vec2 uv) {{\n    SparseCoord coord = getSparseCoord(msFlip({uv}));\n    return vec4({color}, {alpha});\n}}\n\n",
        texture.identifier
    )
}

const FRAME: &str = "\
void shade(V2F inputs) {
    msFindDown(inputs.position);
    float side = isBackFace() ? -1.0 : 1.0;
    vec3 normal = msUnit(inputs.normal);
    vec3 tangent = msUnit(inputs.tangent - normal * dot(normal, inputs.tangent));
    vec3 bitangent = cross(normal, tangent);
    bitangent *= dot(bitangent, inputs.bitangent) < 0.0 ? -1.0 : 1.0;
";

/// `computeLocalFrame` flips a back face's normal, which the graph has already done, so `side` undoes one flip.
const LIGHTING: &str = "    vec3 base = clamp(shading.color, 0.0, 1.0);
    float metallic = clamp(shading.metallic, 0.0, 1.0);
    float roughness = clamp(shading.roughness, 0.0, 1.0);
    float exposed = weight * clamp(shading.occlusion, 0.0, 1.0) * unshadowed;
    LocalVectors vectors = computeLocalFrame(inputs, side * msUnit(shading.normal), 0.0);
    albedoOutput(generateDiffuseColor(base, metallic));
    diffuseShadingOutput(exposed * envIrradiance(vectors.normal));
";

fn shade(pass: &Pass) -> String {
    let mut text = FRAME.to_owned();
    if !pass.code.scene.is_empty() {
        text += "\n    MsScene scene;\n";
    }
    for &Member { field, .. } in &pass.code.scene {
        _ = writeln!(text, "    scene.{field} = {};", scene_value(field).unwrap_or_default());
    }
    if !pass.code.surface.is_empty() {
        text += "\n    MsSurface surface;\n";
    }
    for &Member { field, .. } in &pass.code.surface {
        _ = writeln!(text, "    surface.{field} = {};", surface_value(field).unwrap_or_default());
    }
    _ = writeln!(text, "\n    MsShading shading = {};", pass.code.shade);
    if pass.state.cull == Cull::Front {
        text += "    if (side > 0.0) discard;\n";
    }
    text += match pass.state.blend {
        Blend::Clip => "    if (shading.alpha < shading.cutoff) discard;\n",
        Blend::Over | Blend::Premultiplied => "    alphaOutput(clamp(shading.alpha, 0.0, 1.0));\n",
        Blend::Opaque | Blend::Additive | Blend::Multiply => "",
    };
    // Additive output is premultiplied by alpha, so it is right whether or not Painter's `add` multiplies by alpha.
    let is_faded = matches!(pass.state.blend, Blend::Additive | Blend::Multiply);
    let weight = if is_faded { "clamp(shading.alpha, 0.0, 1.0)" } else { "1.0" };
    let to_white = if pass.state.blend == Blend::Multiply { " + (1.0 - weight)" } else { "" };
    _ = writeln!(text, "    float weight = {weight};");
    if !pass.is_lit() {
        return format!("{text}    diffuseShadingOutput(weight * shading.color{to_white});\n}}\n");
    }
    let unshadowed = if pass.state.ignores_shadows { "1.0" } else { "getShadowFactor()" };
    _ = write!(text, "    float unshadowed = {unshadowed};\n{LIGHTING}");
    _ = writeln!(text, "    emissiveColorOutput(weight * shading.emission{to_white});");
    let reflectance = match pass.has(LitInput::Specular) {
        true => &format!("mix(min({DIELECTRIC_F0}, 1.0) * clamp(shading.specular, 0.0, 1.0), base, metallic)"),
        false => "generateSpecularColor(base, metallic)",
    };
    format!("{text}    specularShadingOutput(exposed * pbrComputeSpecular(vectors, {reflectance}, roughness));\n}}\n")
}
