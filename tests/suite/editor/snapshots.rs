//! The editor's window against the pictures in `tests/snapshots/editor`. These only show what changed.

use eframe::egui::{Key, Modifiers};

use super::driver::*;
use crate::support::*;

/// Timings and the folder's name differ from run to run, and take up less than this share of the window.
const MAX_CHANGED_SHARE: f32 = 0.004;

#[track_caller]
fn assert_snapshot(name: &str, user: &mut User<'_>) {
    let path = repo(&format!("tests/snapshots/editor/{name}.png"));
    user.settle();
    user.until("the folder's pictures", |user| !user.editor().is_drawing_folder());
    let actual = image::DynamicImage::from(user.screenshot().0).into_rgb8();
    if crate::snapshots::is_updating() {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        actual.save(&path).unwrap();
    }
    let expected = image::open(&path).unwrap().into_rgb8();
    assert_eq!(actual.dimensions(), expected.dimensions());
    let differs = |a: &image::Rgb<u8>, b: &image::Rgb<u8>| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 8);
    let changed = actual.pixels().zip(expected.pixels()).filter(|(a, b)| differs(a, b)).count();
    let share = changed as f32 / actual.pixels().len() as f32;
    assert!(share < MAX_CHANGED_SHARE, "{changed} pixels differ from {}", path.display());
}

#[test]
fn a_small_graph_and_the_node_search() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, CHAIN);
    assert_snapshot("graph", &mut user);
    user.move_to(user.node("coords").left_bottom() + [20.0, 40.0].into());
    user.keys(Modifiers::NONE, Key::Space);
    user.write("noise");
    assert_snapshot("search", &mut user);
}

#[test]
fn a_graph_with_errors() {
    let folder = Folder::new();
    let text = std::fs::read_to_string(repo("tests/snapshots/broken/wiring.graph.toml")).unwrap();
    assert_snapshot("errors", &mut User::editing(&folder, &text));
}
