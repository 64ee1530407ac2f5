//! The Scene panel, passes in the preview, and baking.

use eframe::egui::{Key, Vec2, pos2, vec2};

use super::driver::*;
use crate::scenes::PAIR;
use crate::support::{Folder, assert_near, repo, rgb, stored, unlit};

const RED: [u8; 3] = [255, 0, 0];

fn at(user: &mut User, offset: Vec2) -> [u8; 3] {
    let at = user.in_preview(offset);
    user.screenshot().at(at)
}

#[test]
fn a_scene_is_built_in_its_panel_and_kept_with_the_graph() {
    let folder = Folder::new();
    folder.write("art/pair.obj", format!("mtllib pair.mtl\n{PAIR}"));
    folder.write("art/pair.mtl", "newmtl left\nnewmtl right\n");
    folder.write("art/props/blue.graph.toml", unlit("", "[0, 0, 1]"));
    let mut user = User::editing(&folder, &unlit("", "[1, 0, 0]"));
    user.click("Tab Scene");
    user.answer("art/pair.obj");
    user.click("object Mesh");
    user.click("Choose Mesh…");
    user.answer("art/props/blue.graph.toml");
    user.click("object right");
    user.click("Choose Graph or Material…");
    assert_eq!([-0.3, 0.3].map(|x| at(&mut user, vec2(x, 0.0))), [RED, [0, 0, 255]]);
    user.click("Hide object/left");
    assert_ne!(at(&mut user, vec2(-0.3, 0.0)), RED);
    for addition in ["Ground Plane", "Directional Light", "Cube"] {
        user.click("Add to Scene");
        user.click(addition);
    }
    let centre = user.in_preview(Vec2::ZERO);
    user.drag(centre, centre + vec2(-50.0, 0.0));
    user.click("Keep This View");

    let saved = user.saved();
    assert_eq!(saved.keys("scene/objects"), ["object", "cube"]);
    assert_eq!(saved.at("scene/objects/object/mesh"), "pair.obj");
    assert_eq!(saved.at("scene/objects/object/slots/right/material"), "props/blue.graph.toml");
    assert_eq!(saved.at("scene/objects/object/slots/left/hidden"), "true");
    // Half a radian.
    assert_eq!(saved.at("scene/camera/yaw"), "28.65");
    assert_eq!(
        (saved.at("scene/ground"), saved.at("scene/lights/key/direction")),
        ("{}".into(), "[-0.5, 0.6, 0.62]".into())
    );
    folder.run(&format!("check {FILE}")).exits(0, &["no problems"]);
    user.keys(CTRL, Key::Z);
    assert_eq!(user.saved().at("scene/camera"), "");
}

#[test]
fn a_morph_slider_reaches_the_shader() {
    let folder = Folder::new();
    let scene = format!("[scene.objects.head]\nmesh = {:?}\n", repo("graphs/meshes/head.glb"));
    let mut user =
        User::editing(&folder, &(unlit("nodes.w = { type = \"morph_weight\", index = 2 }", "\"@w\"") + &scene));
    assert_eq!(user.preview_centre(), [0; 3]);
    user.click("Tab Scene");
    user.click("Hide head/eyes");
    user.fill("head smile", "0.5");
    assert_eq!(user.preview_centre(), [188; 3]);
    assert_eq!(user.saved().at("scene/objects/head/morphs/smile"), "0.5");
}

#[test]
fn time_loops_and_a_pass_with_a_memory_follows_the_scrubber() {
    let folder = Folder::new();
    let nodes = r#"[nodes]
        before = { type = "previous_frame" }
        more = { type = "add", a = "@before.r", b = 0.03125 }
        kept = { type = "texture_pass", color = "@more", size = 2 }
        read = { type = "sample_texture", texture = "@kept" }"#;
    let mut user = User::editing(&folder, &(unlit(nodes, "\"@read.r\"") + "[scene]\nduration = 0.6"));
    // At 0.6 s there would have been 19 steps, which is 203 in sRGB.
    for _ in 0..60 {
        user.step();
    }
    user.key(Key::K);
    assert!(user.preview_centre()[0] < 203);
    // 16 and 4 steps.
    for (time, grey) in [("0.5", 188), ("0.1", 99)] {
        user.fill("Time", time);
        assert_eq!(user.preview_centre(), [grey; 3]);
    }
}

#[test]
fn a_pass_is_added_from_the_search_and_its_texture_can_be_looked_at() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, CHAIN);
    user.add("texture pass", pos2(420.0, 90.0));
    user.wire("coords.out", "texture_pass.color");
    let header = user.header("texture_pass");
    user.move_to(header);
    user.key(Key::P);
    assert!(user.sees("Showing texture_pass"));
    // It fills the picture, where a sphere would leave the corner empty.
    let picture = user.rect("Preview picture");
    let corner = user.screenshot().at(picture.min + picture.size() * vec2(0.95, 0.95));
    assert_bytes(corner, [249, 249, 0], 2);
}

#[test]
fn a_bake_is_set_up_in_a_dialog_and_its_warnings_are_shown() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, &unlit("", "1"));
    for file in ["art/position.exr", "art/position.png"] {
        user.keys(CTRL, Key::B);
        for choice in ["Bake Map", "World position", "Bake Size", "256×256"] {
            user.click(choice);
        }
        user.answer(file);
        user.click("Bake…");
        assert_eq!(user.sees("clipped"), file.ends_with("png"));
    }
    assert_near(rgb(&stored(folder.path("art/position.exr")), 64, 100), crate::baking::on_sphere(64, 100, 256), 2e-3);
}

#[test]
fn a_point_light_is_added_and_dragged_and_a_lobe_is_added_and_removed() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, "version = 1\n[output]\ntype = \"lit\"\n");
    for label in ["Tab Scene", "Add to Scene", "Point Light"] {
        user.click(label);
    }
    user.drag(user.rect("Light point").center(), user.in_preview(eframe::egui::Vec2::ZERO));
    let [x, y, z] = user.graph().scene().lights["point"].position.unwrap();
    assert!(x.hypot(y) < 0.02 && z > 1.0, "{:?}", [x, y, z]);

    for has_lobe in [true, false] {
        // The node is taller than the canvas.
        user.move_to(pos2(100.0, 300.0));
        user.key(Key::A);
        user.click(".output..sections");
        user.click("Sheen");
        assert_eq!(user.sees(".output.sheen_roughness"), has_lobe);
    }
}
