//! The `.hlsl` file: helpers for Unity's conventions, then each pass's code, then the entry points.

use std::fmt::Write;

use super::properties::{is_global, is_integer, is_scalar, uniforms};
use super::text::sanitize;
use super::{param_keywords, samplers};
use crate::compile::Offset;
use crate::export::code::{Language, Member, PassCode};
use crate::export::lighting::{DIELECTRIC_F0, Lighting};
use crate::export::model::{ExportModel, Pass, Uniform};
use crate::graph::{Builtin, Domain, RenderTexture};
use crate::library::{LitInput, SceneField, SurfaceField};

/// The first `TEXCOORD` that `conventions.hlsl` leaves free.
const FIRST_VARYING: usize = 9;

/// How a field of `MsScene` is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SceneValue {
    /// An HLSL expression, in Matsmith's coordinate system.
    Hlsl(&'static str),
    /// An expression for each element of an array.
    Elements(&'static [&'static str]),
    Zero,
    Unavailable,
}

pub fn scene_value(field: SceneField) -> SceneValue {
    SceneValue::Hlsl(match field {
        SceneField::ObjectToWorld => "MatsmithMirrorMatrix(MATSMITH_OBJECT_TO_WORLD)",
        SceneField::WorldToObject => "MatsmithMirrorMatrix(MATSMITH_WORLD_TO_OBJECT)",
        SceneField::WorldToView => "MatsmithWorldToView()",
        SceneField::ViewToClip => "MatsmithViewToClip()",
        SceneField::CameraPosition => "MatsmithMirror(_WorldSpaceCameraPos)",
        SceneField::Orthographic => "unity_OrthoParams.w",
        SceneField::LightDirection => "MatsmithUnit(MatsmithMirror(MATSMITH_LIGHT_DIRECTION))",
        SceneField::LightColor => "MatsmithLinear(float4(MATSMITH_LIGHT_COLOR, 1.0)).rgb",
        SceneField::Time => "_Time.y",
        SceneField::ScreenSize => "MATSMITH_SCREEN_SIZE",
        SceneField::ClipRange => "_ProjectionParams.yz",
        SceneField::BoundsLow => "MatsmithMirror(_BoundsCenter.xyz) - 0.5 * _BoundsSize.xyz",
        SceneField::BoundsHigh => "MatsmithMirror(_BoundsCenter.xyz) + 0.5 * _BoundsSize.xyz",
        SceneField::LightFocus => "float4(MatsmithMirror(_SceneFocus.xyz), _SceneFocus.w)",
        SceneField::GroundHeight => "_GroundHeight",
        SceneField::SpriteRegion => {
            "float4(MatsmithFlip(_SpriteRegion.xy + float2(0.0, _SpriteRegion.w)), _SpriteRegion.zw)"
        }
        SceneField::MorphWeights => return SceneValue::Elements(&["_MorphWeights0", "_MorphWeights1"]),
        SceneField::LightCone => "float2(0.0, 1.0)",
        SceneField::ExtraLightCount
        | SceneField::ExtraLights
        | SceneField::LightPosition
        | SceneField::LightInverseRange => return SceneValue::Zero,
        SceneField::UvTile | SceneField::MipLevel => return SceneValue::Unavailable,
    })
}

/// The expression for a field of `MsSurface`. `None` for those that start as zero.
fn surface_value(code: &PassCode, field: SurfaceField) -> Option<String> {
    match field {
        SurfaceField::Position
        | SurfaceField::Normal
        | SurfaceField::Tangent
        | SurfaceField::Bitangent
        | SurfaceField::ViewDirection
        | SurfaceField::Uv
        | SurfaceField::Uv1
        | SurfaceField::Uv2
        | SurfaceField::Uv3
        | SurfaceField::Color
        | SurfaceField::IsFront
        | SurfaceField::Numbers => Some(format!("at.{field}")),
        SurfaceField::LightDirection | SurfaceField::LightColor => Some(code.main_light(field, Language::Hlsl)),
        SurfaceField::LightAttenuation | SurfaceField::AmbientScale => Some("1.0".to_owned()),
        SurfaceField::RepeatIndex
        | SurfaceField::RepeatValue
        | SurfaceField::RestOffset
        | SurfaceField::RestNormal
        | SurfaceField::ExtraShadows
        | SurfaceField::OnlyExtraLight => None,
    }
}

fn lines<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> String {
    items.into_iter().map(|item| format!("    {}\n", line(item))).collect()
}

/// Declares the uniforms and textures. The SRP Batcher needs the same constant buffer in every pass.
fn declarations(model: &ExportModel) -> String {
    let declaration = |uniform: Uniform| {
        let ty = match (is_integer(&uniform), is_scalar(&uniform)) {
            (true, _) => "int",
            (_, true) => "float",
            _ => "float4",
        };
        format!("{ty} {};", uniform.identifier)
    };
    let (globals, own): (Vec<_>, Vec<_>) =
        uniforms(model).into_iter().partition(|uniform| is_global(model, &uniform.name));
    let mut text = lines(own, declaration);
    if model.domain == Domain::Sprite {
        text.push_str("    float _IsCanvas;\n    float4 _RendererColor;\n    float4 _Flip;\n");
    }
    if !text.is_empty() {
        text = format!("\nCBUFFER_START(UnityPerMaterial)\n{text}CBUFFER_END\n");
    }
    text.extend(globals.into_iter().map(|uniform| declaration(uniform) + "\n"));
    text.extend(param_keywords::all(model).iter().map(|keyword| keyword.constant()));
    text + &samplers::declarations(model)
}

/// The functions through which a pass's code reads the scene's colour and depth.
fn scene_readers(code: &PassCode) -> String {
    let mut text = String::new();
    for drawn in &code.drawn {
        let name = &drawn.identifier;
        let read = match drawn.source {
            RenderTexture::Builtin(Builtin::BlurredScene) => "MatsmithBlurredScene(uv, level)",
            _ if drawn.is_depth() => "MatsmithSceneDepth(uv)",
            _ => "MatsmithSceneColor(uv)",
        };
        _ = write!(
            text,
            "float2 msSize_{name}() {{\n    return MATSMITH_SCREEN_SIZE;\n}}\n\n\
             float4 msRead_{name}(float2 uv, float level) {{\n    return {read};\n}}\n\n"
        );
    }
    text
}

/// The functions through which `stages.hlsl` calls a pass's code.
fn adapters(pass: &Pass) -> String {
    let code = &pass.code;
    let scene = code.scene.iter().flat_map(|&Member { field, .. }| match scene_value(field) {
        SceneValue::Hlsl(value) => vec![format!("scene.{field} = {value};")],
        SceneValue::Elements(values) => {
            values.iter().enumerate().map(|(index, value)| format!("scene.{field}[{index}] = {value};")).collect()
        }
        SceneValue::Zero | SceneValue::Unavailable => Vec::new(),
    });
    let surface = code.surface.iter().filter_map(|&Member { field, .. }| Some((field, surface_value(code, field)?)));
    let inputs = "    MsScene scene = MatsmithScene();\n    MsSurface surface = MatsmithSurface(scene, at);\n";
    let moves = code.at_vertex.as_ref().map(|call| {
        let offsets = lines(&code.offsets, |offset| match offset {
            Offset::Position => "varyings.corner.position += own.position_offset;".to_owned(),
            Offset::Normal => {
                "varyings.corner.normal = MatsmithUnit(varyings.corner.normal + own.normal_offset);".to_owned()
            }
        });
        let varyings =
            lines(&code.varyings, |Member { field: name, .. }| format!("varyings.passed_{name} = own.{name};"));
        format!("{inputs}    MsAtVertex own = {call};\n{offsets}{varyings}")
    });
    let received =
        lines(&code.varyings, |Member { field: name, ty }| format!("{ty} msPassed_{name} = varyings.passed_{name};"));
    let shade = &code.shade;
    let mut text = format!(
        include_str!("adapters.hlsl"),
        passed = lines(code.varyings.iter().zip(FIRST_VARYING..), |(Member { field: name, ty }, slot)| {
            format!("{ty} passed_{name} : TEXCOORD{slot};")
        }),
        scene = lines(scene, |statement| statement),
        surface = lines(surface, |(field, value)| format!("surface.{field} = {value};")),
        moves = moves.unwrap_or_default(),
        inputs = inputs,
        received = received,
        shade = shade,
    );
    if pass.lighting == Lighting::Custom {
        let light = code.light_assignments(
            "MatsmithUnit(MatsmithMirror(direction))",
            "MatsmithLinear(float4(color, 1.0)).rgb",
            "attenuation",
        );
        _ = write!(
            text,
            "\nfloat3 MatsmithPerLight(MatsmithVaryings varyings, MatsmithPoint at, float3 direction, float3 color, float attenuation) {{\n\
             {inputs}{received}{light}    return {shade}.per_light;\n}}\n"
        );
    }
    if pass.has(LitInput::Specular) {
        _ = write!(
            text,
            "\n#define MATSMITH_SPECULAR\n\nfloat3 MatsmithReflectance(MsShading shading) {{\n    \
             return saturate({DIELECTRIC_F0}) * saturate(shading.specular);\n}}\n"
        );
    }
    text
}

/// The text of the `.hlsl` file.
pub fn write(model: &ExportModel) -> String {
    let mut text = include_str!("conventions.hlsl").to_owned() + &declarations(model);
    match model.domain {
        Domain::Surface => {}
        Domain::Sprite => text.extend(["\n", include_str!("sprite.hlsl")]),
        Domain::Screen => text.extend(["\n", include_str!("screen.hlsl")]),
    }
    if model.passes.iter().any(|pass| !pass.code.drawn.is_empty()) {
        text.extend(["\n", include_str!("scene_reads.hlsl")]);
    }
    if model.passes.iter().any(|pass| pass.code.reads_builtin(Builtin::BlurredScene)) {
        text.extend(["\n", include_str!("blurred_scene.hlsl")]);
    }
    for (number, pass) in model.passes.iter().enumerate() {
        let id = sanitize(&pass.id);
        let code = &pass.code;
        let readers = scene_readers(code);
        _ = write!(
            text,
            "\n// {id}\n#if MATSMITH_PASS == {number}\n\n{readers}{}{}\n#endif\n",
            code.text,
            adapters(pass)
        );
    }
    [&text, include_str!("lighting.hlsl"), include_str!("custom_lighting.hlsl"), include_str!("stages.hlsl")].join("\n")
}
