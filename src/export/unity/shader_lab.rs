//! The `.shader` file: a SubShader for each pipeline, whose passes each compile one part of the include.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::draws::{Draw, PassRole, Pipeline, Queue, URP_MODES, culls, draws, has_shadow_caster, urp_can_split};
use super::text::sanitize;
use super::{keywords, param_keywords, properties};
use crate::compile::{Blend, DepthTest};
use crate::diagnostic::{Diagnostic, Subject};
use crate::export::lighting::Lighting;
use crate::export::model::{ExportModel, Pass};
use crate::graph::{Domain, OUTPUT};
use crate::library::{LitInput, SceneField};

/// How many varyings a graph can use within shader model 3.5's fifteen interpolators.
const MAX_SM35_VARYINGS: usize = 6;

/// The offsets from the Transparent queue that stay between the skybox and the last queue, at 2501 and 5000.
const PRIORITIES: RangeInclusive<i32> = -499..=2000;

const OVER: &str = "SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha";
/// A Mask sets these properties on a copy of the material.
const UI_STENCIL: &str = "Stencil { Ref [_Stencil] Comp [_StencilComp] Pass [_StencilOp] \
                          ReadMask [_StencilReadMask] WriteMask [_StencilWriteMask] }";

/// Reports passes that exceed URP's three light modes, and render state that a pipeline lacks.
pub fn refusals(model: &ExportModel) -> Vec<Diagnostic> {
    let on = |pass: &Pass, text: &str| Diagnostic::error(text).on(Subject::node(&pass.id));
    let extra = model.passes.iter().filter(|pass| pass.id != OUTPUT).skip(URP_MODES.len() - 1);
    let extra = extra.map(|pass| on(pass, "Unity's URP draws at most two mesh passes besides the output"));
    let unsorted = model.passes.iter().filter(|pass| culls(pass, true).len() > 1 && !urp_can_split(model));
    let unsorted = unsorted.map(|pass| {
        on(pass, "Unity's URP has no pass left to draw these back faces first").help("set `cull`").into_warning()
    });
    let keeps_shadow =
        |pass: &&Pass| pass.state.cast_shadows == Some(false) && has_shadow_caster(model, pass, Pipeline::BuiltIn);
    let shadow = model.output().filter(keeps_shadow).map(|pass| {
        let problem =
            Diagnostic::error("in Unity's built-in pipeline only the object can turn off an opaque surface's shadow");
        problem.help("there, set Cast Shadows on its Mesh Renderer").on(pass.subject("cast_shadows")).into_warning()
    });
    extra.chain(unsorted).chain(shadow).chain(model.clamped_priority_warning("Unity", &PRIORITIES)).collect()
}

fn render_state(draw: &Draw<'_>) -> Vec<String> {
    let state = draw.pass.state;
    let is_flat = matches!(draw.role, PassRole::Sprite | PassRole::Screen);
    let is_color = is_flat || matches!(draw.role, PassRole::Color | PassRole::Color2d);
    let test = match state.depth_test {
        _ if draw.role == PassRole::Sprite => "[unity_GUIZTestMode]",
        _ if draw.role == PassRole::Screen => "Always",
        DepthTest::Greater if is_color || draw.role == PassRole::AddedLight => "Greater",
        DepthTest::Always if is_color || draw.role == PassRole::AddedLight => "Always",
        // Unity may have drawn the first pass's depth already.
        DepthTest::Less if is_color && draw.number > 0 => "Less",
        _ => "LEqual",
    };
    let blend = match state.blend {
        Blend::Additive if is_color => "One One, One OneMinusSrcAlpha",
        Blend::Over if is_color => OVER,
        Blend::Premultiplied if is_color => "One OneMinusSrcAlpha",
        Blend::Multiply if is_color => "DstColor Zero, Zero One",
        // Even a solid sprite is faded by its tint and by a UI mask.
        _ if draw.role == PassRole::Sprite => OVER,
        Blend::Over if draw.role == PassRole::AddedLight => "SrcAlpha One, Zero One",
        _ if draw.role == PassRole::AddedLight => "One One, Zero One",
        _ => "Off",
    };
    let writes_depth = if is_color { state.writes_depth() && !is_flat } else { draw.role != PassRole::AddedLight };
    let writes = if writes_depth { "On" } else { "Off" };
    let mut lines = vec![
        format!("Cull {}", draw.cull),
        format!("ZTest {test}"),
        format!("ZWrite {writes}"),
        format!("Blend {blend}"),
    ];
    if draw.role == PassRole::Sprite {
        lines.extend([UI_STENCIL, "ColorMask [_ColorMask]"].map(str::to_owned));
    }
    lines
}

fn directives(model: &ExportModel, draw: &Draw<'_>, pipeline: Pipeline, queue: Queue) -> Vec<String> {
    let is_screen = draw.role == PassRole::Screen;
    let is_sprite = draw.role == PassRole::Sprite;
    let vertex = if is_screen { "#pragma vertex MatsmithScreenVertex" } else { "#pragma vertex MatsmithVertex" };
    let mut lines = vec!["#pragma target 3.5", vertex, "#pragma fragment MatsmithFragment"];
    if draw.pass.code.varyings.len() > MAX_SM35_VARYINGS {
        lines.push("#pragma require interpolators32");
    }
    lines.extend(keywords::lines(draw, pipeline, queue));
    // A graph may read one of the pipeline's keywords, which must not be declared twice.
    let is_declared = |name: &String| lines.iter().flat_map(|line| line.split(' ')).any(|word| word == name);
    let own = param_keywords::all(model).into_iter().filter(|keyword| !keyword.variants.iter().any(is_declared));
    let own: Vec<String> = own.filter_map(|keyword| keyword.pragma()).collect();
    lines.extend(own.iter().map(String::as_str));
    // The screen's shadows, occlusion and decals belong to whatever is behind a surface that is drawn after them.
    if pipeline == Pipeline::Universal && draw.role == PassRole::Color && !queue.is_opaque() {
        lines.push("#define _SURFACE_TYPE_TRANSPARENT 1");
    }
    if pipeline == Pipeline::Universal && draw.pass.state.ignores_shadows {
        lines.push("#define _RECEIVE_SHADOWS_OFF 1");
    }
    if pipeline == Pipeline::Universal && draw.role == PassRole::Color {
        let lobes = [(LitInput::Clearcoat, "#define _CLEARCOAT 1"), (LitInput::Specular, "#define _SPECULAR_SETUP 1")];
        lines.extend(lobes.into_iter().filter(|(input, _)| draw.pass.has(*input)).map(|(_, line)| line));
    }
    let flags = [
        (pipeline == Pipeline::Universal, "URP"),
        (draw.pass.is_lit() && !matches!(draw.role, PassRole::Shadow | PassRole::Depth | PassRole::Meta), "LIT"),
        (draw.pass.lighting == Lighting::Custom, "CUSTOM"),
        (draw.pass.state.blend == Blend::Clip, "CLIP"),
        (draw.pass.state.blend == Blend::Additive, "ADDITIVE"),
        (draw.pass.state.blend == Blend::Premultiplied, "PREMULTIPLIED"),
        (draw.pass.state.blend == Blend::Multiply, "MULTIPLY"),
        (draw.role == PassRole::Color2d, "2D"),
        (draw.role == PassRole::AddedLight, "ADDED_LIGHT"),
        (draw.role == PassRole::Shadow, "SHADOW"),
        (draw.role == PassRole::Depth, "DEPTH"),
        (draw.role == PassRole::Normals, "NORMALS"),
        (draw.role == PassRole::Meta, "META"),
        (is_screen, "SCREEN"),
        (is_sprite, "SPRITE"),
        (is_sprite && model.is_tinted, "TINTED"),
        ((is_sprite || is_screen) && !draw.pass.state.blends(), "SOLID"),
    ];
    let flags = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| format!("#define MATSMITH_{flag}"));
    let number = format!("#define MATSMITH_PASS {}", draw.number);
    lines.into_iter().map(str::to_owned).chain([number]).chain(flags).collect()
}

fn tags(model: &ExportModel, queue: Queue) -> String {
    let any = |holds: fn(&Pass) -> bool| model.passes.iter().any(holds);
    let kind = if queue == Queue::Transparent {
        "Transparent"
    } else if any(|pass| pass.state.blend == Blend::Clip) {
        "TransparentCutout"
    } else {
        "Opaque"
    };
    // Batching merges meshes, which loses each object's local space.
    let is_local = any(|pass| {
        pass.code.reads_scene(SceneField::ObjectToWorld) || pass.code.reads_scene(SceneField::WorldToObject)
    });
    let batching = if is_local { r#" "DisableBatching" = "True""# } else { "" };
    let sprite =
        if model.domain == Domain::Sprite { r#" "PreviewType" = "Plane" "CanUseSpriteAtlas" = "True""# } else { "" };
    let priority = model.sort_priority().clamp(*PRIORITIES.start(), *PRIORITIES.end());
    let offset = if priority == 0 { String::new() } else { format!("{priority:+}") };
    format!(r#""Queue" = "{}{offset}" "RenderType" = "{kind}"{batching}{sprite}"#, queue.tag())
}

/// The text of the `.shader` file.
pub fn write(model: &ExportModel, name: &str, include: &str) -> String {
    let mut text = "// Generated by Matsmith. Edit the graph, not this file.\n".to_owned();
    for line in model.description.lines() {
        _ = writeln!(text, "// {}", sanitize(line));
    }
    _ = write!(text, "Shader \"{name}\" {{\n{}", properties::block(model));
    // The Full Screen Pass came with URP 14, and the built-in pipeline has none.
    let is_effect = model.domain == Domain::Screen;
    let version = if is_effect { "14.0" } else { "12.0" };
    for pipeline in [Pipeline::Universal].into_iter().chain((!is_effect).then_some(Pipeline::BuiltIn)) {
        let queue = Queue::of(model, pipeline);
        let tags = tags(model, queue);
        text.push_str("\n    SubShader {\n");
        if pipeline == Pipeline::Universal {
            _ = writeln!(
                text,
                "        PackageRequirements {{ \"com.unity.render-pipelines.universal\": \"{version}\" }}"
            );
            _ = writeln!(text, "        Tags {{ \"RenderPipeline\" = \"UniversalPipeline\" {tags} }}");
        } else {
            _ = writeln!(text, "        Tags {{ {tags} }}");
            if model.passes.iter().flat_map(|pass| &pass.code.drawn).any(|drawn| !drawn.is_depth()) {
                text.push_str("        GrabPass { }\n");
            }
        }
        for draw in draws(model, pipeline) {
            let mut lines = Vec::new();
            if !draw.light_mode.is_empty() {
                lines.push(format!("Tags {{ \"LightMode\" = \"{}\" }}", draw.light_mode));
            }
            lines.extend(render_state(&draw));
            lines.push("HLSLPROGRAM".to_owned());
            lines.extend(directives(model, &draw, pipeline, queue));
            lines.extend([format!("#include \"{include}\""), "ENDHLSL".to_owned()]);
            _ = writeln!(text, "\n        // {}\n        Pass {{", sanitize(&draw.pass.id));
            for line in &lines {
                _ = writeln!(text, "            {line}");
            }
            text.push_str("        }\n");
        }
        text.push_str("    }\n");
    }
    text + "}\n"
}
