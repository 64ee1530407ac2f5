//! The one-file web pages, as Chromium shows them from their files.

use std::process::Command;

use glam::{UVec2, Vec3};
use matsmith::graph::Graph;
use matsmith::live::Shot;
use serde_json::{Value as Json, json};

use crate::exports::cases::{self, HOSTILE};
use crate::exports::html::{LIT, page, samples};
use crate::support::*;

/// The page's own colour, behind what it draws.
const BACKGROUND: [u8; 3] = [0x20, 0x21, 0x24];
/// In 255ths of sRGB.
const MAX_MEAN_DIFFERENCE: f32 = 3.0;
const WIDE: UVec2 = UVec2::new(160, 128);

/// Writes a graph's page, and returns the job that opens it.
fn job(site: &Folder, name: &str, graph: &Graph, size: UVec2, steps: Json) -> Json {
    let file = format!("{name}.html");
    site.write(&file, page(graph));
    json!({ "page": file, "size": size.to_array(), "steps": steps })
}

/// Any error that a page or WebGL reports fails the test.
fn open(site: &Folder, jobs: &[Json]) {
    site.write("jobs.json", json!(jobs).to_string());
    let node = Command::new("node").arg(repo("tests/engines/html/run.js")).arg(site.path("")).output();
    Ran::from(node.expect("`./dev engines` installs Node.js")).ok();
}

/// The mean difference between a screenshot and our picture, over the pixels that either covers.
fn difference(site: &Folder, screenshot: &str, graph: &Graph) -> f32 {
    let theirs = image::open(site.path(screenshot)).unwrap().into_rgb8();
    let ours = draw(graph, &Shot { size: theirs.dimensions().into(), ..Shot::default() });
    let mut differences = Vec::new();
    for (x, y, pixel) in theirs.enumerate_pixels() {
        let alpha = ours.pixel(x, y)[3];
        if alpha > 0.0 || pixel.0 != BACKGROUND {
            let blended = linear(BACKGROUND).lerp(rgb(&ours, x, y), alpha).clamp(Vec3::ZERO, Vec3::ONE);
            differences
                .extend((255.0 * blended.map(encode_srgb) - Vec3::from(pixel.0.map(f32::from))).abs().to_array());
        }
    }
    assert!(differences.len() > 3000, "next to nothing was drawn");
    differences.iter().sum::<f32>() / differences.len() as f32
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn pages_look_as_the_preview_does() {
    let (site, folder) = (Folder::new(), Folder::new());
    let graphs = samples(&folder);
    // A sprite keeps the proportions of its image.
    let size = |name: &str| if name == "sprite" { UVec2::splat(128) } else { WIDE };
    open(&site, &Vec::from_iter(graphs.iter().map(|(name, graph)| job(&site, name, graph, size(name), json!([])))));
    let mut wrong = Vec::new();
    for (number, (name, graph)) in graphs.iter().enumerate() {
        let mean = difference(&site, &format!("{number}-0.png"), graph);
        println!("a web page, {name}: mean {mean:.2}");
        if mean > MAX_MEAN_DIFFERENCE {
            wrong.push((name, mean));
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_slider_and_a_drag_change_the_picture() {
    let (site, folder) = (Folder::new(), Folder::new());
    samples(&folder);
    // Without the background, which would hide how much the object changes.
    let smooth = LIT.replace("background = true", "");
    let rough = smooth.replace("default = 0.3", "default = 1");
    // A drag across the shorter side is half a turn, so these are 45° and 22.5°.
    let turned = rough.replace("yaw = 30, pitch = 20", "yaw = -15, pitch = 42.5");
    let steps = json!([{ "label": "Roughness", "value": 1 }, { "drag": [32, 16] }]);
    open(&site, &[job(&site, "lit", &folder.graph(&smooth), WIDE, steps)]);
    for (screenshot, before, after) in [("0-1.png", &smooth, &rough), ("0-2.png", &rough, &turned)] {
        let [from_before, from_after] = [before, after].map(|text| difference(&site, screenshot, &folder.graph(text)));
        assert!(from_after <= MAX_MEAN_DIFFERENCE, "{screenshot} differs by {from_after}");
        assert!(from_before > MAX_MEAN_DIFFERENCE, "{screenshot} only changed by {from_before}");
    }
}

/// Only the viewer poses an animated mesh, so a page that starts at the scene's time shows whether it can.
#[test]
#[ignore = "needs Chromium and Node.js"]
fn clips_play_and_a_graphs_own_shadow_map_is_drawn() {
    let (site, folder) = (Folder::new(), Folder::new());
    let posed = |mesh: &str, time: f32| {
        let scene = format!("[scene]\ntime = {time}\ncamera.pitch = -20\nobjects.it.mesh = '{}'", repo(mesh).display());
        folder.graph(&unlit(&format!("[nodes]\nnormal = {{ type = 'normal' }}\n{scene}"), "'@normal'"))
    };
    let graphs = [
        posed("graphs/meshes/figure.glb", 2.7),
        posed("tests/files/meshes/bending.fbx", 0.3),
        crate::gallery::load("character_shadow"),
    ];
    let jobs = graphs.iter().enumerate().map(|(at, graph)| job(&site, &at.to_string(), graph, 2 * WIDE, json!([])));
    open(&site, &Vec::from_iter(jobs));
    for (number, graph) in graphs.iter().enumerate() {
        let mean = difference(&site, &format!("{number}-0.png"), graph);
        println!("a web page, pose {number}: mean {mean:.2}");
        assert!(mean <= MAX_MEAN_DIFFERENCE, "page {number} differs by {mean}");
    }
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn hostile_labels_stay_text() {
    let (site, folder) = (Folder::new(), Folder::new());
    let graph = cases::hostile(&folder);
    open(&site, &[job(&site, "hostile", &graph, WIDE, json!([]))]);
    let labels: Vec<String> = serde_json::from_str(&site.read("0.json")).unwrap();
    assert_eq!(labels, ["Float", "Gl Position", HOSTILE]);
    assert!(difference(&site, "0-0.png", &graph) <= MAX_MEAN_DIFFERENCE);
}
