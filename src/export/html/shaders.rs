//! A pass's vertex and fragment shaders. They hold no user text to escape.

use std::fmt::Write;

use crate::compile::{Blend, Offset};
use crate::export::code::{Language, Member, PassCode};
use crate::export::drawn::DrawnTexture;
use crate::export::model::{ExportModel, Pass};
use crate::library::SurfaceField;

/// What a pass draws into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// It holds premultiplied alpha.
    Picture,
    /// It holds straight alpha.
    Texture,
}

/// The name of a drawn texture's uniform.
pub fn sampler_of(drawn: &DrawnTexture) -> String {
    format!("pageDrawn_{}", drawn.identifier)
}

/// Whether it reads how much of a light arrives, which a scene's shadow maps lessen.
pub fn is_shadowed(pass: &Pass) -> bool {
    let fields = [SurfaceField::LightAttenuation, SurfaceField::ExtraShadows];
    !pass.state.ignores_shadows && fields.into_iter().any(|field| pass.code.reads_surface(field))
}

fn of_surface(field: SurfaceField) -> &'static str {
    match field {
        SurfaceField::Position => "pagePosition",
        SurfaceField::Normal => "side * pageUnit(pageNormal)",
        SurfaceField::Tangent => "side * pageUnitTangent()",
        SurfaceField::Bitangent => "side * pageBitangent()",
        SurfaceField::ViewDirection => "pageViewDirection()",
        SurfaceField::Uv => "pageUv01.xy",
        SurfaceField::Uv1 => "pageUv01.zw",
        SurfaceField::Uv2 => "pageUv23.xy",
        SurfaceField::Uv3 => "pageUv23.zw",
        SurfaceField::Color => "pageColor",
        SurfaceField::IsFront => "side > 0.0",
        SurfaceField::Numbers => "pageNumbers",
        SurfaceField::RepeatIndex => "0.0",
        SurfaceField::RepeatValue | SurfaceField::OnlyExtraLight => "vec4(0.0)",
        SurfaceField::LightDirection => "pageMainLight().xyz",
        SurfaceField::LightColor => "pageScene.light_color",
        SurfaceField::LightAttenuation => "pageMainLight().w * pageArriving(0)",
        SurfaceField::ExtraShadows => "1.0 - vec3(pageArriving(1), pageArriving(2), pageArriving(3))",
        SurfaceField::RestOffset | SurfaceField::RestNormal => "vec3(0.0)",
        SurfaceField::AmbientScale => "1.0",
    }
}

/// `direction` is that of the varyings: `out` or `in`. With no `shadow_layers`, all of each light arrives.
fn head(direction: &str, shadow_layers: usize) -> String {
    let shadows = match shadow_layers {
        0 => "#define pageArriving(light) 1.0\n\n".to_owned(),
        count => format!("#define pageLayerCount {count}\n{}", include_str!("glsl/shadows.glsl")),
    };
    format!("#version 300 es\n#define pageVarying {direction}\n{}{shadows}", include_str!("glsl/shared.glsl"))
}

/// The uniforms, the graph's code, and the function that builds its `surface` argument.
fn graph(model: &ExportModel, code: &PassCode) -> String {
    let mut text = String::new();
    for uniform in &model.uniforms {
        _ = writeln!(text, "uniform {} {};", Language::Glsl.type_name(uniform.ty), uniform.identifier);
    }
    for texture in &model.textures {
        _ = writeln!(text, "uniform sampler2D {};", texture.identifier);
    }
    for drawn in &code.drawn {
        let name = &drawn.identifier;
        let sampler = sampler_of(drawn);
        _ = writeln!(text, "uniform sampler2D {sampler};");
        _ = writeln!(text, "vec2 msSize_{name}() {{ return vec2(textureSize({sampler}, 0)); }}");
        _ = writeln!(text, "vec4 msRead_{name}(vec2 uv, float level) {{ return textureLod({sampler}, uv, level); }}");
    }
    for Member { field: name, ty } in &code.varyings {
        _ = writeln!(text, "pageVarying {ty} msPassed_{name};");
    }
    _ = write!(text, "\n{}uniform MsScene scene;\n\n", code.text);
    text.push_str("MsSurface pageSurface(float side) {\n    MsSurface surface;\n");
    for Member { field, .. } in &code.surface {
        _ = writeln!(text, "    surface.{field} = {};", of_surface(*field));
    }
    text + "    return surface;\n}\n\n"
}

pub fn vertex(model: &ExportModel, pass: &Pass) -> String {
    let code = &pass.code;
    let mut text = head("out", 0) + include_str!("glsl/vertex.glsl");
    let mut body = String::new();
    if let Some(call) = &code.at_vertex {
        text.extend([include_str!("../three/glsl/no_neighbours.glsl"), &graph(model, code)]);
        _ = writeln!(body, "    MsSurface surface = pageSurface(1.0);\n    MsAtVertex own = {call};");
        body.extend(code.offsets.iter().map(|offset| match offset {
            Offset::Position => "    pagePosition += own.position_offset;\n",
            Offset::Normal => "    pageNormal = pageUnit(pageNormal + own.normal_offset);\n",
        }));
        for Member { field: name, .. } in &code.varyings {
            _ = writeln!(body, "    msPassed_{name} = own.{name};");
        }
    }
    format!("{text}void main() {{\n    pagePlace();\n{body}    pageProject();\n}}\n")
}

pub fn fragment(model: &ExportModel, pass: &Pass, destination: Destination, shadow_layers: usize) -> String {
    let ending = match pass.state.blend {
        _ if destination == Destination::Texture => "pageResult = vec4(shading.color, shading.alpha);",
        Blend::Opaque | Blend::Over => "pageResult = pageCovering(shading.color, shading.alpha);",
        Blend::Clip => "if (shading.alpha < shading.cutoff) discard;\n    pageResult = vec4(shading.color, 1.0);",
        Blend::Premultiplied => "pageResult = vec4(shading.color, clamp(shading.alpha, 0.0, 1.0));",
        Blend::Additive => "pageResult = pageGlow(shading.color, shading.alpha);",
        Blend::Multiply => "pageResult = pageTint(shading.color, shading.alpha);",
    };
    let shadow_layers = if is_shadowed(pass) { shadow_layers } else { 0 };
    let mut text = head("in", shadow_layers) + include_str!("glsl/fragment.glsl") + &graph(model, &pass.code);
    text.push_str("void main() {\n    MsSurface surface = pageSurface(gl_FrontFacing ? 1.0 : -1.0);\n");
    format!("{text}    MsShading shading = {};\n    {ending}\n}}\n", pass.code.shade)
}
