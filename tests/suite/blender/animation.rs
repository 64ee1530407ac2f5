//! Keyframes and drivers against Cycles' values, frame by frame. `tests/blender/animation.py` writes both.

use glam::Vec3;
use matsmith::library::Library;
use matsmith::live::Studio;
use matsmith::render::{Film, RenderTarget};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::surfaces::load;
use crate::support::*;

/// The side of the picture, which has a pixel for each case.
const SIDE: u32 = 8;
/// Relative above 1. Both pictures are of half floats.
const MAX_ERROR: f32 = 0.003;
/// The scene plays frames 5 to 64, at 30 frames in 1.001 seconds, and was saved at frame 17.
const START: f64 = 5.0;
const RATE: f64 = 30.0 / 1.001;

#[derive(Deserialize)]
struct Listing {
    frames: Vec<f64>,
    cases: Vec<String>,
}

/// Requires every case to match at every frame, and returns the import's warnings.
fn compare(version: &str) -> Json {
    let fixture = |extension: &str| repo(&format!("tests/blender/animation/{version}.{extension}"));
    let folder = Folder::new();
    folder.write("cases.blend", std::fs::read(fixture("blend")).unwrap());
    let report: Json = serde_json::from_str(&folder.run("import cases.blend -o out --json").ok().out).unwrap();
    assert_eq!(report["unsupported"], json!([]));
    let graph = load(&folder, "Animated");
    let in_frames = |seconds: Option<f64>| (seconds.unwrap() * RATE * 1e3).round() / 1e3;
    assert_eq!([graph.scene().duration, graph.scene().time].map(in_frames), [60.0, 17.0 - START]);

    let Listing { frames, cases } = serde_json::from_slice(&std::fs::read(fixture("json")).unwrap()).unwrap();
    let cycles = stored(fixture("exr"));
    let scene = Studio::new(gpu()).show(&graph, &Library::default()).unwrap_or_else(|problems| panic!("{problems}"));
    let target = RenderTarget::with_multisampling(&gpu(), glam::UVec2::splat(SIDE), false).unwrap();
    let mut params = ortho("sphere", SIDE).frame_params(&scene.loaded_scene);
    // The sphere then fills the picture.
    params.camera.extent = 0.5;
    let mut film = Film::default();
    let mut failures = Vec::new();
    for (row, frame) in (0..).zip(frames) {
        params.time = ((frame - START) / RATE) as f32;
        let picture = film.picture(&gpu(), &scene, &params, &target).unwrap();
        for (column, case) in (0..).zip(&cases) {
            let ours = rgb(&picture, column % SIDE, column / SIDE);
            let theirs = rgb(&cycles, column, row);
            if !(ours - theirs).abs().cmple(MAX_ERROR * theirs.abs().max(Vec3::ONE)).all() {
                failures.push(format!("{case}, frame {frame}: {ours}, and Cycles has {theirs}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    report["warnings"].clone()
}

#[test]
fn keys_modifiers_and_drivers_follow_cycles() {
    let warning = "Animated: Scaled: a shader cannot read its driver's variable `speed`, so that keeps its saved value";
    assert_eq!(compare("5.0"), json!([warning]));
}

#[test]
fn actions_without_slots_follow_cycles() {
    assert_eq!(compare("4.2"), json!([]));
}
