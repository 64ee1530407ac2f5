//! How a shader reads the textures that the module draws. Their first row is the bottom one.

use std::fmt::Write;

use super::text::string;
use crate::compile::{RenderPhase, View};
use crate::export::drawn::{DrawnTexture, OffscreenPass};
use crate::export::model::{ExportModel, Pass};
use crate::graph::{Builtin, RenderTexture};
use crate::library::PassKind;

/// The name under which the scripts keep a texture.
fn source(drawn: &DrawnTexture) -> String {
    match &drawn.source {
        RenderTexture::Pass { id, is_depth: false } => format!("color:{id}"),
        RenderTexture::Pass { id, is_depth: true } => format!("depth:{id}"),
        RenderTexture::Builtin(Builtin::SceneDepth) => "scene_depth".to_owned(),
        RenderTexture::Builtin(Builtin::BlurredScene) => "blurred_scene".to_owned(),
        RenderTexture::Builtin(Builtin::PreviousFrame) => "previous_frame".to_owned(),
        RenderTexture::Builtin(Builtin::PreviousLevel) => "previous_level".to_owned(),
        RenderTexture::Builtin(_) => "scene_color".to_owned(),
    }
}

/// A JavaScript object from each sampler uniform to its source.
pub fn sources(pass: &Pass) -> String {
    let entry = |drawn: &DrawnTexture| format!(" msDrawn_{}: {}", drawn.identifier, string(&source(drawn)));
    format!("{{{} }}", Vec::from_iter(pass.code.drawn.iter().map(entry)).join(","))
}

/// Whether it reads what lies behind it, itself or through an offscreen pass.
pub fn reads_scene(model: &ExportModel, pass: &Pass) -> bool {
    pass.code.drawn.iter().any(|drawn| match drawn.source {
        RenderTexture::Builtin(builtin) => builtin.is_of_scene(),
        RenderTexture::Pass { .. } => drawn.pass(model).is_some_and(|read| read.desc.phase == RenderPhase::Screen),
    })
}

/// Whether blending has multiplied a texture's colour by its alpha.
fn is_premultiplied(model: &ExportModel, reader: &Pass, drawn: &DrawnTexture) -> bool {
    let blends = |pass: &OffscreenPass| {
        pass.desc.kind == PassKind::Scene && pass.shaders.iter().all(|shader| shader.state.blends())
    };
    match drawn.source {
        RenderTexture::Builtin(Builtin::PreviousFrame) => {
            model.offscreen.iter().any(|pass| pass.desc.id == reader.id && blends(pass))
        }
        RenderTexture::Builtin(builtin) => builtin.is_of_scene(),
        RenderTexture::Pass { .. } => drawn.pass(model).is_some_and(blends),
    }
}

/// The sampler of each texture that a pass reads, and its two functions: see [`DrawnTexture`].
pub fn readers(model: &ExportModel, pass: &Pass) -> String {
    let mut text = String::new();
    for drawn in &pass.code.drawn {
        let id = &drawn.identifier;
        // A mirror's view is drawn with left and right swapped.
        let is_mirrored = drawn.pass(model).is_some_and(|read| read.desc.view == View::Mirror);
        let at = if is_mirrored {
            "1.0 - uv"
        } else if drawn.is_of_scene() {
            "vec2(msRightward < 0.0 ? 1.0 - uv.x : uv.x, 1.0 - uv.y)"
        } else {
            "vec2(uv.x, 1.0 - uv.y)"
        };
        let value = if drawn.is_depth() {
            "vec4(texel.ggg, texel.r == 0.0 ? 65504.0 : texel.r)"
        } else if is_premultiplied(model, pass, drawn) {
            "texel.a > 0.0 && texel.a < 1.0 ? vec4(texel.rgb / texel.a, texel.a) : texel"
        } else {
            "texel"
        };
        _ = write!(text, include_str!("glsl/drawn_reader.glsl"), id = id, at = at, value = value);
    }
    text
}
