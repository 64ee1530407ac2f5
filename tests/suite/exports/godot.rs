//! Godot's files, without Godot. Its language is close enough to GLSL ES for glslang to judge the shaders' code.

use std::fmt::Write;
use std::process::Command;

use matsmith::diagnostic::Subject;
use matsmith::export::Engine;
use matsmith::graph::Graph;

use super::cases::{self, Export, UNLIT_GALLERY, text};
use crate::gallery::load;
use crate::support::*;

/// The built-ins of a spatial shader that an export uses, with the types that Godot's manual gives them.
const BUILT_INS: &str = "precision highp float;
#define RENDERER_COMPATIBILITY 0
#define RENDERER_MOBILE 1
uniform mat4 MODEL_MATRIX, VIEW_MATRIX, INV_VIEW_MATRIX, PROJECTION_MATRIX, INV_PROJECTION_MATRIX;
uniform mat3 MODEL_NORMAL_MATRIX;
uniform vec4 CUSTOM0;
uniform vec2 VIEWPORT_SIZE;
uniform float TIME, CLIP_SPACE_FAR;
uniform int VERTEX_ID, INSTANCE_ID;
uniform uint CAMERA_VISIBLE_LAYERS;
uniform bool FRONT_FACING, IN_SHADOW_PASS;
vec4 COLOR, FOG;
vec3 VERTEX, NORMAL, TANGENT, BINORMAL, ALBEDO, EMISSION, LIGHT, LIGHT_COLOR, SPECULAR_LIGHT;
vec2 UV, UV2;
float ALPHA, METALLIC, ROUGHNESS, AO, SPECULAR, ATTENUATION, PI;
";

fn export(graph: &Graph) -> Export {
    cases::export(graph, "test", Engine::Godot)
}

/// A shader with Godot's own declarations as plain globals. Renderer 0 is Compatibility, 1 Mobile and 2 is Forward+.
fn as_glsl(shader: &str, renderer: u32) -> String {
    let mut glsl = format!("#version 300 es\n#define CURRENT_RENDERER {renderer}\n{BUILT_INS}");
    for line in shader.lines() {
        _ = match line.split([' ', ';']).collect::<Vec<_>>()[..] {
            ["shader_type" | "render_mode" | "group_uniforms", ..] => Ok(()),
            ["uniform", ty, name, ..] => writeln!(glsl, "uniform {ty} {name};"),
            ["varying", "flat", ty, name, ..] | ["varying", ty, name, ..] => writeln!(glsl, "{ty} {name};"),
            _ => writeln!(glsl, "{line}"),
        };
    }
    glsl + "void main() { vertex(); fragment(); }\n"
}

#[track_caller]
fn assert_compile(exports: &[Export], renderers: &[u32]) {
    let (folder, mut paths) = (Folder::new(), Vec::new());
    for export in exports {
        for file in export.files.keys().filter(|file| file.ends_with(".gdshader")) {
            for &renderer in renderers {
                paths.push(folder.write(&format!("{}.frag", paths.len()), as_glsl(text(export, file), renderer)));
            }
        }
    }
    assert!(paths.len() >= exports.len() * renderers.len());
    let ran: Ran =
        Command::new("glslangValidator").args(paths).output().expect("`./dev test` installs the validators").into();
    assert_eq!(ran.status, 0, "{}{}", ran.out, ran.err);
}

fn render_modes<'e>(export: &'e Export, file: &str) -> &'e str {
    text(export, file).lines().find_map(|line| line.strip_prefix("render_mode ")).unwrap()
}

#[test]
fn the_gallery_compiles_for_each_renderer() {
    let names = UNLIT_GALLERY.into_iter().chain(["dissolve", "raymarch", "water"]);
    assert_compile(&names.map(|name| export(&load(name))).collect::<Vec<_>>(), &[0, 2]);
}

#[test]
fn every_node_compiles_or_is_refused() {
    let mut exports = Vec::new();
    let refused = cases::every_node(Engine::Godot, |export| exports.push(export.clone()));
    assert_compile(&exports, &[0]);
    let expected = ["previous_frame"];
    assert_eq!(refused.iter().collect::<Vec<_>>(), expected);
}

#[test]
fn parameters_keep_their_groups_ranges_and_defaults() {
    let body = r#"[params]
gain = { type = "float", default = 0.25, range = [-1, 2], label = "Loudness", description = "See [b].", group = "main look" }
steps = { type = "int", default = 3, range = [1, 8] }
tint = { type = "color", default = [1, 0, 0.214041, 0.5] }
shift = { type = "vec2", default = [0.5, -2] }
unused = { type = "float", default = 1 }
[nodes]
sum = { type = "expression", code = "c.rgb * g * f32(n) + s.x", c = "$tint", g = "$gain", n = "$steps", s = "$shift" }"#;
    let export = export(&Folder::new().graph(&unlit(body, "\"@sum\"")));
    let (shader, material) = (text(&export, "test.gdshader"), text(&export, "test.tres"));
    let grouped = "group_uniforms Main_look;\n/** Loudness: See [lb]b]. */\n\
                   uniform float gain : hint_range(-1.0, 2.0) = 0.25;\ngroup_uniforms;\n";
    assert_mentions(
        shader,
        &[grouped, "int steps : hint_range(1, 8) = 3;", "vec4 tint : source_color", "vec2 shift ="],
    );
    assert_mentions(material, &["/gain = 0.25\n", "/steps = 3\n", "/shift = Vector2(0.5, -2.0)\n"]);
    assert!(!shader.contains("unused"));

    // Linear 0.214041 is sRGB 0.5, and alpha is not encoded.
    let color = material.split_once("/tint = Color(").unwrap().1.split_once(')').unwrap().0;
    let color: Vec<f32> = color.split(", ").map(|channel| channel.parse().unwrap()).collect();
    assert!(glam::Vec4::from_slice(&color).abs_diff_eq(glam::vec4(1.0, 0.0, 0.5, 0.5), 1e-5), "{color:?}");
}

#[test]
fn a_volume_holds_its_own_levels_and_warns_if_it_is_filtered_in_srgb() {
    let folder = Folder::new();
    folder.image("a.png", 4, 2, |x, _| [60 * x as u8; 3]);
    for (space, expected) in [("srgb", vec![Subject::port("read", "texture")]), ("linear", Vec::new())] {
        let read = format!("type = 'sample_texture_3d', texture = {{ file = 'a.png', color_space = '{space}' }}");
        let export = export(&folder.graph(&unlit(&format!("[nodes]\nread = {{ {read} }}"), "'@read'")));
        assert_mentions(text(&export, "test_read_texture.png.import"), &["mipmaps/generate=false"]);
        assert_eq!(Vec::from_iter(export.warnings.iter().map(|warning| warning.subject.clone())), expected);
    }
}

#[test]
fn textures_keep_their_color_space_and_sampling() {
    let folder = Folder::new();
    folder.image("a.png", 4, 4, |x, _| [60 * x as u8; 3]);
    let body = r#"[params]
paint = { type = "texture", default = { file = "a.png" } }
mask = { type = "texture", default = { file = "a.png", color_space = "linear" } }
[nodes]
a = { type = "sample_texture", texture = "$paint" }
b = { type = "sample_texture", texture = "$mask", filter = "nearest", wrap = "mirror" }
both = { type = "multiply", a = "@a", b = "@b" }"#;
    let export = export(&folder.graph(&unlit(body, "\"@both\"")));
    let expected = [
        "sampler2D paint : source_color, filter_linear_mipmap, repeat_enable;",
        "sampler2D mask : filter_nearest_mipmap, repeat_disable;",
        "msLinear(textureLod(paint, ",
        "textureLod(mask, msMirrored(",
    ];
    assert_mentions(text(&export, "test.gdshader"), &expected);
    assert!(!text(&export, "test.gdshader").contains("msLinear(textureLod(mask"));
    assert_mentions(text(&export, "test.tres"), &["path=\"./test_paint.png\"", "path=\"./test_mask.png\""]);
    assert_mentions(text(&export, "test_paint.png.import"), &["compress/mode=0", "mipmaps/generate=true"]);
    assert_compile(&[export], &[0, 2]);
}

#[test]
fn mesh_passes_are_chained_in_the_order_of_drawing() {
    let body = r#"[nodes]
glass = { type = "mesh_pass", blend = "blend", cull = "none", order = 2 }
hull = { type = "mesh_pass", cull = "front", order = -1 }"#;
    let export = export(&Folder::new().graph(&unlit(body, "1")));
    let expected = [
        ("test.pass1.gdshader", "cull_front, depth_draw_opaque", 0),
        ("test.gdshader", "cull_disabled, depth_draw_opaque", 1),
        ("test.pass3.gdshader", "cull_front, depth_draw_never", 0),
        ("test.pass4.gdshader", "cull_back, depth_draw_never", 1),
    ];
    let material = text(&export, "test.tres");
    let quoted_after = |text: &str, key: &str| Some(text.split_once(key)?.1.split('"').nth(1)?.to_owned());
    let mut header = Some("[resource]".to_owned());
    for (file, modes, priority) in expected {
        let section = material.split("\n\n").find(|section| section.contains(header.as_ref().unwrap())).unwrap();
        let shader = quoted_after(section, "\nshader = ").unwrap();
        assert_mentions(material, &[&format!("path=\"./{file}\" id=\"{shader}\"")]);
        assert_mentions(section, &[&format!("render_priority = {priority}\n")]);
        assert_eq!(render_modes(&export, file), format!("unshaded, blend_mix, {modes};"));
        header = quoted_after(section, "next_pass = ").map(|id| format!("id=\"{id}\"]"));
    }
    assert_eq!(header, None);
    assert!(export.warnings.iter().any(|warning| warning.to_string().contains("blends in sRGB")));
}

#[test]
fn a_blended_surface_draws_both_sides_by_default() {
    let export = export(&Folder::new().graph(&unlit("", "1\nblend = 'blend'")));
    assert_mentions(render_modes(&export, "test.pass1.gdshader"), &["cull_front"]);
    assert_mentions(render_modes(&export, "test.gdshader"), &["cull_back"]);
}

#[test]
fn passes_that_godot_would_draw_differently_are_refused() {
    let graph = Folder::new().graph(&unlit("nodes.more = { type = 'mesh_pass', blend = 'additive', order = -1 }", "1"));
    assert_mentions(
        &cases::try_export(&graph, "test", Engine::Godot).unwrap_err().to_string(),
        &["before an earlier pass"],
    );
}

#[test]
fn render_state_that_no_mode_gives_takes_more_passes() {
    let with =
        |inputs: &str| export(&Folder::new().graph(&format!("version = 1\noutput = {{ type = 'lit', {inputs} }}")));
    let over_all = with("depth_test = 'always', sort_priority = -2");
    let modes = [2, 3, 4].map(|number| render_modes(&over_all, &format!("test.pass{number}.gdshader")));
    let depth = "unshaded, cull_disabled, depth_draw_always";
    assert_eq!(modes, [&format!("{depth}, depth_test_inverted;"), &format!("{depth};"), "unshaded, cull_disabled;"]);
    assert_mentions(text(&over_all, "test.tres"), &["render_priority = -8\n", "render_priority = -6\n"]);
    let tint = with("blend = 'multiply', receive_shadows = 'off', sort_priority = 31");
    assert_mentions(render_modes(&tint, "test.gdshader"), &["blend_mul", "shadows_disabled"]);
    assert!(tint.warnings.iter().any(|warning| warning.to_string().contains("from -30 to 30")));
    assert_compile(&[over_all, tint, with("cast_shadows = 'off'")], &[1]);
}

#[test]
fn a_lit_graph_leaves_the_lighting_to_godot() {
    let export = export(&load("marble"));
    assert!(!render_modes(&export, "test.gdshader").contains("unshaded"));
    let fragment = text(&export, "test.gdshader").split_once("void fragment()").unwrap().1;
    assert_mentions(fragment, &["ALBEDO =", "METALLIC =", "ROUGHNESS =", "NORMAL =", "AO =", "EMISSION ="]);
    // Any write to it would make the material transparent.
    assert!(!fragment.contains("ALPHA"));
}

#[test]
fn a_material_shares_its_graphs_shader() {
    let export = export(&Graph::load(repo("graphs/materials/amber.material.toml")).unwrap());
    assert_eq!(export.files.keys().filter(|file| file.ends_with(".gdshader")).collect::<Vec<_>>(), ["marble.gdshader"]);
    assert_mentions(text(&export, "test.tres"), &["path=\"./marble.gdshader\"", "/offset = Vector3(0.3, 0.6, 0.1)"]);
}

#[test]
fn hostile_names_stay_text() {
    let folder = Folder::new();
    let export = cases::export(&cases::hostile(&folder), "a\"b\n[c]", Engine::Godot);
    let material = text(&export, "a\"b\n[c].tres");
    assert_mentions(material, &[r#"path="./a\"b\u000a[c].gdshader""#, r#"resource_name = "a\"b\u000a[c]""#]);
    assert!(!material.contains("INJECTED"));
    for line in text(&export, "a\"b\n[c].gdshader").lines().filter(|line| line.contains("INJECTED")) {
        assert!(line.starts_with("/*") && line.find("*/") == Some(line.len() - 2), "{line}");
    }
    assert_compile(&[export], &[0]);
}

#[test]
fn a_switch_that_jumps_early_is_no_switch_and_a_step_that_reads_a_let_is_refused() {
    let folder = Folder::new();
    let export = export(&cases::awkward(&folder));
    let shader = text(&export, "test.gdshader");
    assert!(!shader.contains("switch") && !shader.contains("MsLamp[2]("), "{shader}");

    let code = "fn late() -> f32 { var i = 0; loop { if i > 4 { break; } let n = i + 1; i = 9; continuing { i = n; } } return f32(i); }";
    folder.write("nodes/late.wgsl", code);
    let graph = folder.graph(&unlit("[nodes]\nown = { type = \"late\" }", "\"@own\""));
    assert_mentions(
        &cases::try_export(&graph, "test", Engine::Godot).unwrap_err().to_string(),
        &["node `own`", "`continuing`"],
    );
}

#[test]
fn only_what_a_shader_cannot_know_needs_the_scene() {
    for (node, reason) in [
        ("type = 'scene_depth'", None),
        ("type = 'sample_texture', texture = { builtin = 'scene_depth' }", Some("its depth's grey needs a node")),
        ("type = 'morph_weight'", Some("its morph weights need a node")),
    ] {
        let export = export(&showing(node));
        assert_eq!(export.files.contains_key("test.tscn"), reason.is_some(), "{node}");
        assert_eq!(export.warnings.len(), reason.iter().count(), "{node}");
        for (warning, reason) in export.warnings.iter().zip(reason) {
            assert_mentions(&warning.to_string(), &[reason]);
        }
        assert_compile(&[export], &[0]);
    }
}
