//! Opening .blend files.

use eframe::egui::Key;

use super::driver::*;
use crate::blender::surfaces::fixture;
use crate::support::Folder;

#[test]
fn each_material_of_a_dropped_blend_file_opens_in_a_tab() {
    let folder = Folder::new();
    folder.write("rocks.blend", fixture("rocks.blend"));
    let mut user = User::editing(&folder, &flat("#ffffff"));
    user.drop_file("rocks.blend");
    user.until("the report", |user| user.sees("not carried over: Moss/wet: Volume"));
    user.click("OK");
    user.until("red", |user| user.preview_centre() == [255, 0, 0]);
    user.keys(CTRL, Key::W);
    user.until("the other material", |user| user.sees("Moss") && !user.sees("Granite"));
}

#[test]
fn a_file_with_many_materials_asks_which_and_a_save_copies_the_packed_image() {
    let folder = Folder::new();
    folder.write("images.blend", fixture("images.blend"));
    let mut user = User::editing(&folder, &flat("#ffffff"));
    user.drop_file("images.blend");
    user.until("the list", |user| user.sees("images.blend has 7 materials"));
    user.click("elsewhere");
    user.click("packed");
    user.key(Key::Enter);
    user.until("the image", |user| user.preview_centre() == [51, 102, 204]);
    user.answer("mine/sky.graph.toml");
    user.keys(CTRL, Key::S);
    user.until("the save", |user| user.sees("Saved sky"));
    assert_eq!(folder.contents("mine").len(), 2);
    folder.run("check mine").ok();
}
