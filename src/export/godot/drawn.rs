//! How a shader reads what Godot, or the export's script, has drawn.

use std::fmt::Write;

use super::mirror_view::MirrorView;
use super::shader_passes::{Role, ShaderPass, Writes};
use crate::compile::{RenderPhase, View};
use crate::export::drawn::DrawnTexture;
use crate::export::model::ExportModel;
use crate::graph::{Builtin, RenderTexture};
use crate::library::PassKind;

/// What `vertex` hands to `msDistance`, since a helper cannot read the projection.
pub const DEPTH_TERMS: &str = "    mat4 msToView = INV_PROJECTION_MATRIX;
    msDepthTerms = vec4(msToView[2].z, msToView[3].z, msToView[2].w, msToView[3].w);
";

/// The uniform that the script sets.
pub fn uniform(drawn: &DrawnTexture) -> String {
    format!("msDrawn_{}", drawn.identifier)
}

/// Whether a texture is Godot's own copy of the screen or of its depth, and not one of the script's viewports.
pub fn is_godots(model: &ExportModel, role: Role, drawn: &DrawnTexture) -> bool {
    let RenderTexture::Builtin(builtin) = drawn.source else { return false };
    match role {
        Role::Mesh | Role::Sprite | Role::QuadEffect | Role::Override => builtin.is_of_scene(),
        // Godot's copy is tone mapped and clamped. A later effect needs it all the same, to see the earlier ones.
        Role::CanvasEffect if builtin == Builtin::SceneColor => {
            model.effects.len() > 1 || model.offscreen.iter().all(|pass| pass.desc.phase != RenderPhase::Screen)
        }
        Role::CanvasEffect => builtin == Builtin::BlurredScene,
        Role::Texture | Role::Uv => false,
    }
}

/// Whether a shader reads Godot's depth buffer.
pub fn reads_depth_buffer(model: &ExportModel, shader: &ShaderPass<'_>) -> bool {
    shader.pass.code.drawn.iter().any(|drawn| drawn.is_depth() && is_godots(model, shader.role, drawn))
}

fn has_levels(model: &ExportModel, drawn: &DrawnTexture) -> bool {
    drawn.pass(model).is_some_and(|pass| pass.desc.kind == PassKind::Mip)
}

/// A depth's texel, which has its grey only if the graph may read that.
fn depth_texel(model: &ExportModel, drawn: &DrawnTexture, distance: &str) -> String {
    if !drawn.reads_grey() {
        return format!("vec4(vec3(0.0), {distance})");
    }
    let is_mirror = drawn.pass(model).is_some_and(|pass| pass.desc.view == View::Mirror);
    format!("msWithGrey({distance}, {})", if is_mirror { "msMirrorGreyRange" } else { "msGreyRange" })
}

/// The uniforms, and the functions through which the graph's code reads them.
pub fn declarations(model: &ExportModel, shader: &ShaderPass<'_>) -> String {
    let code = &shader.pass.code;
    let mut text = String::new();
    if reads_depth_buffer(model, shader) {
        text.extend([include_str!("depth.gdshaderinc"), "\nvarying flat vec4 msDepthTerms;\n\n"]);
    }
    if code.drawn.iter().any(|drawn| has_levels(model, drawn)) {
        text.extend([include_str!("levels.gdshaderinc"), "\n"]);
    }
    if code.drawn.iter().any(DrawnTexture::reads_grey) {
        text.extend([include_str!("grey.gdshaderinc"), "\n"]);
    }
    for drawn in &code.drawn {
        let name = uniform(drawn);
        let is_godots = is_godots(model, shader.role, drawn);
        let hint = match (is_godots, drawn.is_depth()) {
            // Godot takes a shader that reads the screen for a transparent one, which casts no shadow.
            (true, _) if shader.writes == Writes::Shadow => "hint_default_transparent",
            (true, true) => "hint_depth_texture, filter_nearest",
            (true, false) if code.reads_builtin(Builtin::BlurredScene) => "hint_screen_texture, filter_linear_mipmap",
            (true, false) => "hint_screen_texture, filter_linear",
            (false, true) => "hint_default_transparent, filter_nearest",
            (false, false) => "hint_default_transparent, filter_linear",
        };
        let level = if drawn.source == RenderTexture::Builtin(Builtin::BlurredScene) { "msLevel" } else { "0.0" };
        let may_be_swapped = is_godots && MirrorView::of(shader).reads_screen;
        let at = if may_be_swapped { "vec2(msRightward < 0.0 ? 1.0 - msUv.x : msUv.x, msUv.y)" } else { "msUv" };
        let sample = format!("textureLod({name}, {at}, {level})");
        let mut size = format!("vec2(textureSize({name}, 0))");
        let read = match (is_godots, drawn.is_depth()) {
            (true, true) => depth_texel(model, drawn, &format!("msDistance({sample}.r, msDepthTerms)")),
            (false, true) => depth_texel(model, drawn, &format!("{sample}.a")),
            (true, false) => format!("vec4(msLinear({sample}).rgb, 1.0)"),
            _ if has_levels(model, drawn) => {
                size = format!("msRowSize({name})");
                format!("msRowSample({name}, msUv, msLevel)")
            }
            _ => sample,
        };
        let id = &drawn.identifier;
        _ = write!(
            text,
            "uniform sampler2D {name} : {hint}, repeat_disable;\n\nvec2 msSize_{id}() {{\n    return {size};\n}}\n\n"
        );
        let mut body = format!("    return {read};\n");
        let filter = match drawn.source {
            RenderTexture::Builtin(Builtin::SceneColor) => Some(include_str!("screen_filter.gdshaderinc")),
            RenderTexture::Builtin(Builtin::BlurredScene) => Some(include_str!("screen_blur.gdshaderinc")),
            _ => None,
        };
        if let Some(filter) = filter.filter(|_| is_godots && shader.role.is_spatial()) {
            _ = write!(text, "vec4 msSample_{id}(vec2 msUv, float msLevel) {{\n{body}}}\n\n");
            body = filter.replace("MS_SIZE", &format!("msSize_{id}")).replace("MS_SAMPLE", &format!("msSample_{id}"));
        }
        _ = write!(text, "vec4 msRead_{id}(vec2 msUv, float msLevel) {{\n{body}}}\n\n");
    }
    text
}
