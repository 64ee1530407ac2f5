//! The WGSL of one stage of a pass. `stages.js` fills its private variables, and calls `msEvaluate`.
//! It holds no user text to escape.

use std::fmt::Write;

use crate::export::code::{Language, Member, PassCode};
use crate::export::model::ExportModel;
use crate::export::three::shaders::ShaderRole;
use crate::library::{SceneField, SurfaceField};

/// Whether `scene.js` gives a field. The others stay zero.
pub fn sets_scene_field(field: SceneField) -> bool {
    use SceneField::*;
    match field {
        ObjectToWorld | WorldToObject | WorldToView | ViewToClip | CameraPosition | Orthographic | ClipRange => true,
        LightDirection | LightColor | LightCone | LightFocus | ExtraLights | ExtraLightCount => true,
        Time | ScreenSize | BoundsLow | BoundsHigh | GroundHeight | MorphWeights | SpriteRegion => true,
        UvTile | MipLevel | LightPosition | LightInverseRange => false,
    }
}

/// Whether `surface.js` gives a field. The others stay zero.
pub fn sets_surface_field(field: SurfaceField) -> bool {
    use SurfaceField::*;
    match field {
        Position | Normal | Tangent | Bitangent | ViewDirection | Uv | Uv1 | Uv2 | Uv3 | Color | IsFront => true,
        Numbers | LightDirection | LightColor | LightAttenuation | AmbientScale => true,
        RepeatIndex | RepeatValue | RestOffset | RestNormal | ExtraShadows | OnlyExtraLight => false,
    }
}

/// `code` is of one stage alone.
pub fn of_stage(model: &ExportModel, code: &PassCode, role: ShaderRole) -> String {
    let (call, result) = code.at_vertex.as_ref().map_or((&code.shade, "MsShading"), |call| (call, "MsAtVertex"));
    let mut text = String::new();
    for uniform in &model.uniforms {
        _ = writeln!(text, "var<private> {}: {};", uniform.identifier, Language::Wgsl.type_name(uniform.ty));
    }
    for Member { field: name, ty } in &code.varyings {
        _ = writeln!(text, "var<private> msPassed_{name}: {ty};");
    }
    text.push_str("var<private> msScene: MsScene;\nvar<private> msSurface: MsSurface;\n");
    _ = writeln!(text, "var<private> msResult: {result};\n");
    if model.textures.iter().any(|texture| texture.is_sprite || texture.is_normal_map) {
        text.extend([include_str!("texture_reads.wgsl"), "\n"]);
    }
    if role == ShaderRole::Effect {
        // An effect has a target of its own, where a discarded pixel must still be given the picture behind it.
        text.push_str("var<private> msIsDiscarded: bool;\n\nfn msDiscard() {\n    msIsDiscarded = true;\n}\n\n");
    } else if code.has_discard {
        text.push_str("fn msDiscard() {\n    discard;\n}\n\n");
    }
    text.push_str(&code.text);
    _ = writeln!(text, "fn msEvaluate() -> {result} {{\n    let scene = msScene;\n    let surface = msSurface;");
    _ = writeln!(text, "    return {call};\n}}");
    text
}
