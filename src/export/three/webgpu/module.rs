//! The ES module: the WebGL module's tables of parameters and textures, the passes in WGSL, and the fixed scripts.

use std::collections::BTreeSet;

use super::wgsl;
use crate::compile::Blend;
use crate::export::File;
use crate::export::code::{Member, PassCode};
use crate::export::drawn::DrawnTexture;
use crate::export::lighting::Lighting;
use crate::export::model::{ExportModel, Pass};
use crate::export::three::module::{self as webgl, NOTICE, Property, add_on, settings, table};
use crate::export::three::shaders::ShaderRole;
use crate::export::three::text::{list, string, url};
use crate::graph::{Builtin, Domain, RenderTexture};

/// The properties of a pass that mean the same to both renderers.
const SHARED_PROPERTIES: [&str; 10] = [
    "shadow",
    "name",
    "lobes",
    "blending",
    "blendFactors",
    "renderOrder",
    "transparent",
    "side",
    "depthFunc",
    "depthWrite",
];
const THREE_IMPORT: &str = "import * as THREE from \"three/webgpu\";\n";

fn file_name(model: &ExportModel) -> String {
    format!("{}.webgpu.js", model.name)
}

/// `None` for a graph with passes that draw to textures.
fn file(model: &ExportModel, text: impl FnOnce() -> String) -> Option<File> {
    model.offscreen.is_empty().then(|| (file_name(model), text().into_bytes()))
}

/// The module for a graph: its shaders and default values.
pub fn of_shader(model: &ExportModel) -> Option<File> {
    file(model, || {
        let role = if model.domain == Domain::Sprite { ShaderRole::Sprite } else { ShaderRole::Mesh };
        let mut tables = table("passes", model.passes.iter().filter_map(|drawn| pass(model, drawn, role)));
        if !model.effects.is_empty() {
            tables +=
                &table("effects", model.effects.iter().filter_map(|effect| pass(model, effect, ShaderRole::Effect)));
        }
        let imports = format!("{THREE_IMPORT}import * as TSL from \"three/tsl\";\n{}", loader_imports(model));
        format!("{NOTICE}{imports}\n{}{tables}{}", settings(model), scripts(model))
    })
}

/// The module for a material, which imports the shaders from its base graph's module.
pub fn of_material(shader: &ExportModel, material: &ExportModel) -> Option<File> {
    file(material, || {
        let base = url(&file_name(shader));
        let mut text = format!(
            "{NOTICE}{THREE_IMPORT}{}import * as base from {base};\n\n\
             export {{ applyTo, passes, setParameter, stage }} from {base};\n\n{}\
             export const createMaterial = (values) => base.createMaterial(values, {{ parameters, textures }});\n",
            loader_imports(material),
            settings(material)
        );
        if !shader.effects.is_empty() {
            text += "export const createEffect = (given, view) => \
                     base.createEffect(given, view, { parameters, textures });\n";
        }
        text
    })
}

fn loader_imports(model: &ExportModel) -> String {
    let loaders = BTreeSet::from_iter(model.textures.iter().filter_map(add_on));
    let import = |loader: &str| format!("import {{ {loader} }} from \"three/addons/loaders/{loader}.js\";\n");
    loaders.into_iter().map(import).collect()
}

fn scripts(model: &ExportModel) -> String {
    let has_grey = model.reads_grey();
    let scripts = [
        (true, include_str!("../web/common.js")),
        (has_grey, include_str!("../web/ground.js")),
        (has_grey, include_str!("../web/depth_grey.js")),
        (true, include_str!("web/scene.js")),
        (true, include_str!("web/surface.js")),
        (true, include_str!("web/stages.js")),
        (true, include_str!("web/lighting.js")),
        (true, include_str!("web/material.js")),
        (model.domain == Domain::Sprite, include_str!("../web/sprite_map.js")),
        (model.domain == Domain::Sprite, include_str!("web/sprite.js")),
        (!model.effects.is_empty(), include_str!("web/effects.js")),
    ];
    Vec::from_iter(scripts.into_iter().filter_map(|(is_needed, script)| is_needed.then_some(script))).join("\n")
}

fn pass(model: &ExportModel, pass: &Pass, role: ShaderRole) -> Option<Vec<Property>> {
    let stages = pass.wgsl.as_ref()?;
    let blend = match pass.state.blend {
        Blend::Opaque => "opaque",
        Blend::Clip => "clip",
        Blend::Over => "over",
        Blend::Additive => "additive",
        Blend::Premultiplied => "premultiplied",
        Blend::Multiply => "multiply",
    };
    let lighting = match pass.lighting {
        Lighting::Unlit => "unlit",
        Lighting::Standard(_) => "standard",
        Lighting::Custom => "custom",
    };
    let sprite = (role == ShaderRole::Sprite).then(|| string(if model.is_tinted { "tinted" } else { "plain" }));
    // TSL names its types as GLSL does.
    let varyings = stages
        .vertex
        .varyings
        .iter()
        .zip(&pass.code.varyings)
        .map(|(own, Member { ty, .. })| format!("{{ name: {}, type: {} }}", string(&own.field), string(ty)));
    let vertex = stages.vertex.at_vertex.as_ref().map(|_| stage(model, role, &stages.vertex));
    let mut properties = webgl::pass(model, pass, role);
    properties.retain(|(name, _)| SHARED_PROPERTIES.contains(name));
    properties.extend([
        ("blend", string(blend)),
        ("lighting", string(lighting)),
        ("receivesShadows", (!pass.state.ignores_shadows).to_string()),
        ("sprite", sprite.unwrap_or_else(|| "null".to_owned())),
        ("offsets", list(stages.vertex.offsets.iter().map(|offset| string(offset.port())))),
        ("varyings", list(varyings)),
        ("vertex", vertex.unwrap_or_else(|| "null".to_owned())),
        ("fragment", stage(model, role, &stages.fragment)),
    ]);
    Some(properties)
}

fn stage(model: &ExportModel, role: ShaderRole, code: &PassCode) -> String {
    let scene = code.scene.iter().map(|member| member.field).filter(|&field| wgsl::sets_scene_field(field));
    let surface = code.surface.iter().map(|member| member.field).filter(|&field| wgsl::sets_surface_field(field));
    let textures = model.textures.iter().map(|texture| &texture.identifier).filter(|&name| code.bound.contains(name));
    let properties = [
        ("scene", list(scene.map(|field| string(field.name())))),
        ("surface", list(surface.map(|field| string(field.name())))),
        ("textures", list(textures.map(|identifier| string(identifier)))),
        ("drawn", list(code.drawn.iter().map(drawn))),
        ("ambient", code.reads_ambient.to_string()),
        ("wgsl", format!("/* wgsl */ `\n{}`", wgsl::of_stage(model, code, role))),
    ];
    let lines = properties.map(|(name, value)| format!("      {name}: {value},\n"));
    format!("{{\n{}    }}", lines.concat())
}

/// With no offscreen passes, only the scene's own textures are read.
fn drawn(texture: &DrawnTexture) -> String {
    let source = match texture.source {
        RenderTexture::Builtin(Builtin::SceneDepth) => "depth",
        RenderTexture::Builtin(Builtin::BlurredScene) => "blurred",
        _ => "color",
    };
    let grey = if texture.reads_grey() { ", grey: true" } else { "" };
    format!("{{ identifier: {}, source: {}{grey} }}", string(&texture.identifier), string(source))
}
