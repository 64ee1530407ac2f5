//! Subgraphs, materials, and the editors of gradients, curves and code.

use eframe::egui::{Key, pos2, vec2};

use super::driver::*;
use crate::materials::{PAINT, material};
use crate::support::{Folder, unlit};

const HALVED: &str = r#"version = 1
[nodes]
paint = { type = "color", value = [1, 0, 0] }
half = { type = "multiply", a = "@paint", b = 0.5 }
[output]
type = "unlit"
color = "@half"
[layout]
paint = [0, 0]
half = [340, 0]
".output" = [760, 0]
"#;

#[test]
fn a_selection_collapses_opens_and_updates_its_user_before_it_is_saved() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, HALVED);
    user.click_at(user.header("half"));
    user.keys(CTRL_SHIFT, Key::G);
    user.enter("dim");
    assert_eq!(user.preview_centre(), [188, 0, 0]);
    let saved = user.saved();
    assert_eq!(
        [saved.at("nodes/dim/type"), saved.at("nodes/dim/paint"), saved.at("output/color")],
        ["dim", "@paint", "@dim"]
    );
    let inner = Saved::read(&folder, "art/nodes/dim.graph.toml");
    assert_eq!([inner.at("nodes/half/a"), inner.at("output/out")], ["$paint", "@half"]);

    user.click_at(user.header("dim"));
    user.keys(CTRL, Key::ArrowDown);
    user.fill("half.b", "1");
    user.keys(CTRL, Key::ArrowUp);
    assert!(user.graph().node("dim").is_some());
    assert_eq!(user.preview_centre(), [255, 0, 0]);

    user.keys(CTRL, Key::Z);
    assert_eq!(user.saved().0.to_string(), HALVED);
}

#[test]
fn a_new_node_file_is_found_reloads_and_breaks_alone() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, HALVED);
    let node = |color: &str| format!("fn pigment() -> vec3f {{\n    return {color};\n}}");
    folder.write("art/nodes/pigment.wgsl", node("vec3f(0.0, 1.0, 0.0)"));
    user.until("the node to be offered", |user| {
        user.right_click_at(pos2(150.0, 600.0));
        user.write("pigm");
        let is_offered = user.sees("Pigment");
        user.key(if is_offered { Key::Enter } else { Key::Escape });
        is_offered
    });
    user.wire("pigment.out", "half.a");
    assert_eq!(user.preview_centre(), [0, 188, 0]);
    folder.write("art/nodes/pigment.wgsl", node("vec3f(0.0, 0.0, 2.0)"));
    user.until("the node to reload", |user| user.preview_centre() == [0, 0, 255]);

    folder.write("art/nodes/pigment.wgsl", node("nonsense"));
    user.keys(CTRL, Key::Num5);
    user.until("its error", |user| user.sees("pigment.wgsl:2"));
    user.wire("paint.rgb", "half.a");
    assert_eq!(user.preview_centre(), [188, 0, 0]);
}

#[test]
fn a_material_is_made_edited_and_reset_and_follows_its_graphs_renames() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, PAINT);
    user.keys(CTRL_SHIFT, Key::N);
    user.click("$tint");
    user.fill("Hex", "00ff00");
    user.key(Key::Escape);
    user.answer("art/grass");
    user.keys(CTRL, Key::S);
    assert_eq!(folder.read("art/grass.material.toml"), material("test.graph.toml", "\n[params]\ntint = \"#00ff00\""));

    user.click("Open test");
    user.click("Settings of tint");
    user.fill("Name", "hue");
    user.key(Key::Escape);
    assert_eq!(user.saved().at("params/hue/former_names"), "[\"tint\"]");
    user.until("its tile", |user| user.sees("Open grass"));
    user.click("Open grass.material.toml");
    user.until("the material to follow", |user| user.graph().params().contains_key("hue"));
    assert_eq!(user.preview_centre(), [0, 255, 0]);
    user.click("Reset hue");
    assert_eq!(user.preview_centre(), [255; 3]);
}

#[test]
fn a_former_name_is_not_given_to_another_parameter_until_it_is_removed() {
    let folder = Folder::new();
    let params = "[params]\nhue = { type = 'color', former_names = ['tint', 'glow'] }\nrim = { type = 'color' }";
    let mut user = User::editing(&folder, &unlit(params, "'$hue'"));
    let set = |user: &mut User, param: &str, field: &str, text: &str| {
        user.click(&format!("Settings of {param}"));
        user.fill(field, text);
        user.key(Key::Escape);
    };
    set(&mut user, "rim", "Name", "tint");
    assert_eq!(Vec::from_iter(user.graph().params().keys()), ["hue", "rim"]);
    set(&mut user, "hue", "Former Names", "glow");
    set(&mut user, "rim", "Name", "tint");
    assert_eq!(Vec::from_iter(user.graph().params().keys()), ["hue", "tint"]);
    assert_eq!(user.saved().at("params/hue/former_names"), "[\"glow\"]");
}

#[test]
fn a_gradient_gains_a_stop_and_a_curves_stop_is_dragged() {
    let folder = Folder::new();
    let nodes =
        "[nodes]\nbend = { type = \"sample_curve\", x = 1 }\nramp = { type = \"sample_gradient\", t = \"@bend\" }";
    let layout = "[layout]\nbend = [0, 0]\nramp = [340, 0]\n\".output\" = [760, 0]\n";
    let mut user = User::editing(&folder, &(unlit(nodes, "\"@ramp\"") + layout));
    user.click("ramp.gradient");
    user.click("Stops");
    user.fill("Hex", "ff0000");
    user.key(Key::Escape);
    assert_eq!(user.preview_centre(), [255; 3]);

    user.click("bend.curve");
    let last = user.rect("Stop 2").center();
    let plot = user.rect("Stops");
    user.drag(last, last + vec2(0.0, plot.center().y - last.y));
    user.key(Key::Escape);
    assert_eq!(user.preview_centre(), [255, 0, 0]);
    let saved = user.saved();
    assert_eq!(saved.at("nodes/bend/curve/curve"), "[[0, 0], [1, 0.5]]");
    assert_eq!(saved.at("nodes/ramp/gradient/gradient"), r##"[[0, "#000000"], [0.5, "#ff0000"], [1, "#ffffff"]]"##);
}

#[test]
fn an_expression_grows_ports_as_it_is_typed_and_the_output_turns_lit() {
    let folder = Folder::new();
    let layout = "[layout]\nsum = [0, 0]\n\".output\" = [500, 0]\n";
    let mut user = User::editing(&folder, &(unlit("[nodes]\nsum = { type = \"expression\" }", "\"@sum\"") + layout));
    user.fill("sum.code", "vec3f(0.0, glow / 2.0, 0.0)");
    user.fill("sum.glow", "1");
    assert_eq!(user.preview_centre(), [0, 188, 0]);
    user.click("Node");
    user.click("Lit Output");
    user.fill(".output.metallic", "1");
    let saved = user.saved();
    assert_eq!([saved.at("output/type"), saved.at("output/color"), saved.at("output/metallic")], ["lit", "@sum", "1"]);
}
