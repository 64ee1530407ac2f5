//! Baked glTF files, as Khronos's validator judges them and as the engines' own loaders draw them.

use std::path::PathBuf;
use std::process::Command;

use glam::Vec3;
use image::RgbImage;
use matsmith::live::Shot;
use matsmith::render::Light;
use serde_json::{Value as Json, json};

use super::lighting::described;
use super::site::{Runner, Site, shot};
use crate::exports::gltf::{MAPPED_LOBES, PLAIN_LOBES, graph_text};
use crate::support::*;

/// The most that two pictures may differ on average, in 255ths.
const MEAN_BOUND: f32 = 3.0;
/// An engine may cover other pixels along an edge.
const PERCENTILE_BOUND: f32 = 32.0;

const PATTERNS: &str = "
nodes.waves = { type = 'expression', code = '0.5 + 0.4 * sin(9.0 * p + 6.2831853 * uv.xyx)', p = '@point', uv = '@uv' }
nodes.smooth = { type = 'normal' }
nodes.bumps = { type = 'expression', code = 'normalize(n + 0.3 * sin(8.0 * p.yzx))', n = '@smooth', p = '@point' }";
const BENDING: &str = "tests/files/meshes/bending.fbx";
const UNLIT: &str = "type = 'unlit', color = '@waves'";
const LIT: &str = "type = 'lit', color = '@waves', normal = '@bumps', roughness = '@stripe', metallic = 0.25";

fn baked(output: &str, options: &str) -> Vec<u8> {
    let folder = Folder::new();
    folder.write("test.graph.toml", graph_text(PATTERNS, output));
    folder.run(&format!("export test.graph.toml --to gltf -o out {options}")).ok();
    std::fs::read(folder.path("out/test.glb")).unwrap()
}

/// `mesh` is a file of this repository.
fn baked_on(output: &str, mesh: &str) -> Vec<u8> {
    baked(output, &format!("--size 128 --mesh {}", repo(mesh).display()))
}

fn run_script(name: &str, files: &[PathBuf]) {
    let node = Command::new("node").arg(repo("tests/engines/gltf").join(name)).args(files).output();
    Ran::from(node.expect("`./dev engines` installs Node.js")).ok();
}

#[test]
#[ignore = "needs Node.js and gltf-validator"]
fn the_validator_finds_nothing() {
    let folder = Folder::new();
    let clipped = "type = 'unlit', alpha = '@stripe', blend = 'clip', cull = 'front'";
    let glowing = "type = 'lit', emission = [9, 1, 0], occlusion = 0.5, alpha = 0.5, blend = 'blend'";
    let mut files = Vec::new();
    for (number, output) in [UNLIT, LIT, PLAIN_LOBES, MAPPED_LOBES, clipped, glowing].into_iter().enumerate() {
        for mesh in ["sphere", "cylinder", "knot"] {
            let bytes = baked(output, &format!("--size 64 --mesh {mesh}"));
            files.push(folder.write(&format!("{number}_{mesh}.glb"), bytes));
        }
    }
    for (number, mesh) in ["graphs/meshes/figure.glb", "graphs/meshes/head.glb", BENDING].into_iter().enumerate() {
        files.push(folder.write(&format!("rigged_{number}.glb"), baked_on(LIT, mesh)));
    }
    run_script("validate.js", &files);
}

#[test]
#[ignore = "needs Node.js and three.js"]
fn three_plays_a_baked_rig_as_it_plays_the_source() {
    let folder = Folder::new();
    let figure = "graphs/meshes/figure.glb";
    run_script("poses.js", &[repo(figure), folder.write("figure.glb", baked_on(LIT, figure))]);
}

/// Over the pixels that either picture covers.
fn mean_difference(first: &RgbImage, second: &RgbImage) -> f32 {
    let covered = first.pixels().zip(second.pixels()).filter(|(a, b)| a.0 != [0; 3] || b.0 != [0; 3]);
    let differences: Vec<f32> =
        covered.flat_map(|(a, b)| a.0.into_iter().zip(b.0)).map(|(a, b)| f32::from(a.abs_diff(b))).collect();
    assert!(differences.len() > 1500, "next to nothing was drawn");
    differences.iter().sum::<f32>() / differences.len() as f32
}

fn add_glb(site: &mut Site, output: &str, mesh: &str, shot: &Shot, mut more: Json) -> usize {
    let stem = format!("baked_{}", site.jobs.len());
    site.folder.write(&format!("{stem}.glb"), baked(output, &format!("--mesh {mesh}")));
    more["glb"] = true.into();
    site.add_written(&format!("a baked {mesh}"), &stem, shot, more)
}

/// An unlit bake looks as the graph does here. A lit one looks as the graph's shader export does in the engine.
fn check(runner: Runner) {
    let mut site = Site::new(runner);
    site.folder.write("glb.gd", std::fs::read(repo("tests/engines/godot/glb.gd")).unwrap());
    let folder = Folder::new();
    let sun = Light::directional(Vec3::new(0.5, 0.4, 0.6), Vec3::ONE);
    let lights = json!({ "engine_lights": described(&[sun]) });
    let mut lit_jobs = Vec::new();
    for mesh in ["knot", "sphere"] {
        let shot = shot(mesh, false);
        let job = add_glb(&mut site, UNLIT, mesh, &shot, json!({}));
        let ours = draw(&folder.graph(&graph_text(PATTERNS, UNLIT)), &shot);
        site.expect_within(&format!("an unlit {mesh}"), job, ours, [MEAN_BOUND, PERCENTILE_BOUND]);

        let export = site.export(&folder.graph(&graph_text(PATTERNS, LIT)));
        let shaded = site.add("a shader export", &export, &shot, lights.clone());
        lit_jobs.push((mesh, shaded, add_glb(&mut site, LIT, mesh, &shot, lights.clone())));
    }
    site.check();
    for (mesh, shaded, glb) in lit_jobs {
        let mean = mean_difference(&site.picture(shaded, 0), &site.picture(glb, 0));
        println!("{runner:?}, a lit {mesh}: mean {mean:.2}");
        assert!(mean <= MEAN_BOUND, "a lit {mesh} differs from its shader export by {mean}");
    }
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn three_draws_a_bake_like_the_graph() {
    check(Runner::Three);
}

#[test]
#[ignore = "needs Godot"]
fn godot_draws_a_bake_like_the_graph() {
    check(Runner::Godot("forward_plus"));
}
