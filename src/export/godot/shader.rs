//! The text of a `.gdshader`.

use std::fmt::Write;

use super::inputs::{self, Stage, Varying};
use super::mirror_view::MirrorView;
use super::shader_passes::{Role, ShaderPass, Writes};
use super::uniforms::{self, commented};
use super::{drawn, lighting, script};
use crate::compile::{Blend, Offset, Wrap};
use crate::export::code::Member;
use crate::export::lighting::Lighting;
use crate::export::model::ExportModel;

/// The script's cameras have layer 31 and not layer 30. Godot's own, as for shadows, may have every layer.
const HIDE_FROM_PASSES: &str =
    "    if ((CAMERA_VISIBLE_LAYERS >> 29u & 3u) == 2u) {\n        VERTEX = vec3(0.0);\n    }\n";

const HIDE_FROM_LIGHTS: &str = "    if (IN_SHADOW_PASS) {\n        VERTEX = vec3(0.0);\n    }\n";
const HIDE_FROM_CAMERAS: &str = "    if (!IN_SHADOW_PASS) {\n        VERTEX = vec3(0.0);\n    }\n";

const AT_UV: &str = "vec2(2.0 * UV.x - 1.0, (1.0 - 2.0 * UV.y) * sign(PROJECTION_MATRIX[1][1]))";

/// Moves a vertex a little further along its own ray.
const YIELD_AT_EQUAL_DEPTH: &str = "    vec4 msInView = MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
    vec3 msAlong = PROJECTION_MATRIX[3][3] > 0.5 ? vec3(0.0, 0.0, -0.0001 / abs(PROJECTION_MATRIX[2][2])) : 0.0001 * msInView.xyz;
    VERTEX += inverse(mat3(MODELVIEW_MATRIX)) * msAlong;
";

const ALPHA: &str = "clamp(shading.alpha, 0.0, 1.0)";

pub fn text(model: &ExportModel, shader: &ShaderPass<'_>) -> String {
    let ShaderPass { pass, role, .. } = *shader;
    let code = &pass.code;
    let mut text = format!("/* {}, exported by Matsmith. Edit the graph, not this file. */\n", commented(&model.name));
    for line in model.description.lines().filter(|line| !line.trim().is_empty()) {
        _ = writeln!(text, "/* {} */", commented(line));
    }
    let kind = if role.is_spatial() { "spatial" } else { "canvas_item" };
    _ = write!(text, "shader_type {kind};\nrender_mode {};\n\n", shader.render_modes());
    let mirror_view = MirrorView::of(shader);
    // In Godot nothing can shadow a uniform, so every name in these helpers has a capital, and no uniform does.
    let helpers = [
        (include_str!("spatial.gdshaderinc"), role.is_spatial()),
        (include_str!("canvas.gdshaderinc"), !role.is_spatial()),
        (include_str!("unit.gdshaderinc"), true),
        (include_str!("mirror.gdshaderinc"), model.textures.iter().any(|texture| texture.wrap == Wrap::Mirror)),
        (include_str!("nearest.gdshaderinc"), model.textures.iter().any(super::chooses_nearest_level)),
        (include_str!("normal_map.gdshaderinc"), model.textures.iter().any(|texture| texture.is_normal_map)),
        (include_str!("camera.gdshaderinc"), matches!(role, Role::QuadEffect | Role::Uv) || mirror_view.reads_camera),
        (include_str!("full_screen.gdshaderinc"), role.is_full_screen()),
        (include_str!("sprite.gdshaderinc"), role == Role::Sprite),
        (include_str!("multiply.gdshaderinc"), shader.multiplies_3d()),
        (include_str!("signed.gdshaderinc"), matches!(role, Role::Uv | Role::Override)),
    ];
    for (helper, is_used) in helpers {
        if is_used {
            _ = writeln!(text, "{helper}");
        }
    }
    text += &uniforms::declarations(model, &inputs::settings(model));
    let drawn = inputs::from_script(shader) + &mirror_view.declarations() + &drawn::declarations(model, shader);
    if !drawn.is_empty() {
        _ = write!(text, "group_uniforms Matsmith;\n{drawn}");
    }
    if code.has_x_derivative {
        text += &mirror_view.derivative_macro();
    }
    for Varying { ty, name, .. } in mesh_varyings(shader) {
        _ = writeln!(text, "varying {ty} {name};");
    }
    for Member { field: name, ty } in code.varyings.iter().filter(|_| !role.is_full_screen()) {
        _ = writeln!(text, "varying {ty} msPassed_{name};");
    }
    let is_custom = pass.lighting == Lighting::Custom;
    if is_custom {
        text += lighting::VARYINGS;
    }
    _ = write!(
        text,
        "\n{}void vertex() {{\n{}}}\n\nvoid fragment() {{\n{}}}\n",
        code.text,
        vertex(model, shader),
        fragment(model, shader)
    );
    if is_custom && shader.writes == Writes::Color { text + &lighting::light_function(shader) } else { text }
}

fn mesh_varyings(shader: &ShaderPass<'_>) -> impl Iterator<Item = &'static Varying> {
    let is_on_mesh = matches!(shader.role, Role::Mesh | Role::Uv | Role::Override);
    inputs::varyings(&shader.pass.code).filter(move |_| is_on_mesh)
}

fn vertex(model: &ExportModel, shader: &ShaderPass<'_>) -> String {
    let role = shader.role;
    let mut text: String =
        mesh_varyings(shader).map(|Varying { name, value, .. }| format!("    {name} = {value};\n")).collect();
    text += MirrorView::of(shader).at_vertex();
    if role == Role::Sprite {
        text += include_str!("sprite_vertex.gdshaderinc");
    }
    if drawn::reads_depth_buffer(model, shader) {
        text += drawn::DEPTH_TERMS;
    }
    if !role.is_full_screen() {
        text += &vertex_stage(shader);
    }
    if shader.yields_at_equal_depth {
        text += YIELD_AT_EQUAL_DEPTH;
    }
    if shader.hides_from_lights {
        text += HIDE_FROM_LIGHTS;
    }
    if shader.writes == Writes::Shadow {
        text += HIDE_FROM_CAMERAS;
    }
    match role {
        Role::Mesh if script::hides_material(model) => text + HIDE_FROM_PASSES,
        Role::Uv | Role::QuadEffect => text + &format!("    POSITION = vec4({AT_UV}, 0.5, 1.0);\n"),
        _ => text,
    }
}

/// The graph's own vertex stage.
fn vertex_stage(shader: &ShaderPass<'_>) -> String {
    let code = &shader.pass.code;
    let Some(call) = &code.at_vertex else { return String::new() };
    let mut text = format!("{}    MsAtVertex own = {call};\n", inputs::filling(shader, Stage::Vertex));
    if code.moves(Offset::Position) {
        text.push_str("    msPosition += own.position_offset;\n");
        text.push_str(match shader.role {
            Role::Sprite => "    VERTEX += inverse(mat2(MODEL_MATRIX)) * (own.position_offset * msPixelsPerUnit).xy;\n",
            _ => "    VERTEX += inverse(mat3(MODEL_MATRIX)) * own.position_offset;\n",
        });
    }
    if code.moves(Offset::Normal) {
        text.push_str("    msNormal = msUnit(msNormal + own.normal_offset);\n");
        text.push_str("    NORMAL = msUnit(msNormal * mat3(MODEL_MATRIX));\n");
    }
    for Member { field: name, .. } in &code.varyings {
        _ = writeln!(text, "    msPassed_{name} = own.{name};");
    }
    text
}

/// Encodes the premultiplied `msResult` as `msShown`. Godot may blend in sRGB, so a colour is encoded as for `blend`,
/// and the more it exceeds its alpha, the more as for `additive`.
const ENCODE_PREMULTIPLIED: &str = "float msCover = max(msResult.a, 0.0001);
    float msShare = msResult.a / max(max(msResult.r, msResult.g), max(msResult.b, msCover));
    vec3 msShown = mix(msOutput(msResult.rgb), msCover * msOutput(msResult.rgb / msCover), msShare);";

fn fragment(model: &ExportModel, shader: &ShaderPass<'_>) -> String {
    let ShaderPass { pass, role, .. } = *shader;
    let code = &pass.code;
    let blend = pass.state.blend;
    let mut text = inputs::filling(shader, Stage::Fragment);
    let mut line = |line: &str| _ = writeln!(text, "    {line}");
    if let Some(call) = code.at_vertex.as_ref().filter(|_| role.is_full_screen()) {
        line(&format!("MsAtVertex own = {call};"));
        for Member { field: name, ty } in &code.varyings {
            line(&format!("{ty} msPassed_{name} = own.{name};"));
        }
    }
    if shader.writes == Writes::Color || pass.discards() {
        line(&format!("MsShading shading = {};", code.shade));
    }
    if blend == Blend::Clip {
        line("if (shading.alpha < shading.cutoff) {\n        discard;\n    }");
    }
    if shader.clips_at_floor {
        // The margin takes out the floor itself.
        line("if ((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).y < msFloorHeight + 0.001) {\n        discard;\n    }");
    }
    match shader.writes {
        Writes::Color => {}
        Writes::Depth(_) => return text + "    ALPHA = 0.0;\n",
        Writes::Shadow => return text,
    }
    match role {
        Role::Texture => line("COLOR = vec4(shading.color, shading.alpha);"),
        Role::Sprite | Role::CanvasEffect => {
            line(&format!("vec4 msResult = vec4(shading.color, {});", if pass.state.blends() { ALPHA } else { "1.0" }));
            if role == Role::Sprite && model.is_tinted {
                line("msResult *= msColor;");
            }
            if blend == Blend::Premultiplied {
                line(ENCODE_PREMULTIPLIED);
            }
            line(match blend {
                // A canvas may be in sRGB, and would multiply by alpha after encoding.
                Blend::Additive => "COLOR = vec4(msOutput(msResult.rgb * msResult.a), 1.0);",
                Blend::Premultiplied => "COLOR = vec4(msShown, msResult.a);",
                Blend::Multiply => "COLOR = vec4(msOutput(mix(vec3(1.0), msResult.rgb, msResult.a)), 1.0);",
                _ => "COLOR = vec4(msOutput(msResult.rgb), msResult.a);",
            });
        }
        // One of the script's cameras takes the colour, and the other alpha, distance and coverage.
        Role::Uv | Role::Override => {
            line(&format!(
                "vec3 msData = vec3({}, -VERTEX.z, 1.0);",
                if blend == Blend::Clip { "1.0" } else { "shading.alpha" }
            ));
            line("ALBEDO = msPositive(CAMERA_VISIBLE_LAYERS >> 31u == 1u ? msData : shading.color);");
        }
        Role::Mesh | Role::QuadEffect if blend == Blend::Additive && !pass.is_lit() => {
            // The Compatibility renderer would multiply by alpha after encoding.
            line(&format!("ALBEDO = msOutput(shading.color * {ALPHA});\n    ALPHA = 1.0;"));
        }
        Role::Mesh | Role::QuadEffect if blend == Blend::Premultiplied && !pass.is_lit() => {
            line(&format!("vec4 msResult = vec4(shading.color, {ALPHA});"));
            line(ENCODE_PREMULTIPLIED);
            line("ALBEDO = msShown;\n    ALPHA = msResult.a;");
        }
        Role::Mesh | Role::QuadEffect if blend == Blend::Multiply && !pass.is_lit() => {
            line(&format!(
                "ALBEDO = msOutput(msMultiplierScale() * mix(vec3(1.0), shading.color, {ALPHA}));\n    ALPHA = 1.0;"
            ));
        }
        Role::Mesh | Role::QuadEffect if blend == Blend::Multiply => {
            line(&format!("ALBEDO = msOutput(shading.color);\n    ALPHA = 1.0;\n    FOG = msFadingFog({ALPHA});"));
        }
        Role::Mesh | Role::QuadEffect => {
            line("ALBEDO = msOutput(shading.color);");
            if pass.state.blends() {
                line(&format!("ALPHA = {ALPHA};"));
            } else if pass.state.sort_priority != 0 {
                // Any write to it puts the material among the transparent ones.
                line("ALPHA = 1.0;");
            }
        }
    }
    match pass.lighting {
        Lighting::Unlit => text,
        Lighting::Standard(_) => text + &lighting::standard(pass),
        Lighting::Custom => text + &lighting::custom(code),
    }
}
