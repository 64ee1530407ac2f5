//! Every mapped node against the values that Cycles gave for it. `tests/blender/README.md` says how they are made.

use std::path::{Path, PathBuf};

use glam::{UVec2, Vec3};
use matsmith::assets::Picture;
use matsmith::graph::Graph;
use matsmith::library::Library;
use matsmith::live::{Shot, Studio};
use matsmith::render::{Film, RenderTarget};
use serde::Deserialize;
use toml_edit::DocumentMut;

use crate::support::*;

/// A material's cases take turns pixel by pixel, in a block of this side.
const BLOCK: u32 = 8;
/// The samples of a case along each side of the picture.
const TILE: u32 = 12;
/// In 255ths.
const MAX_MEAN_ERROR: f32 = 2.0;

#[derive(Deserialize)]
struct Case {
    material: String,
    name: String,
    constant: bool,
}

fn blend_files() -> Vec<PathBuf> {
    let files = std::fs::read_dir(repo("tests/blender/cycles")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "blend")).collect()
}

/// Draws an imported graph as Cycles saw it.
fn draw_on_the_patch(studio: &Studio, path: &Path, from_behind: bool) -> Picture {
    let parse = |path: &Path| std::fs::read_to_string(path).unwrap().parse::<DocumentMut>().unwrap();
    let mut document = parse(path);
    document["scene"] = toml_edit::value(parse(&repo("tests/blender/scene.toml")).into_table().into_inline_table());
    if from_behind {
        let camera = &mut document["scene"]["camera"];
        camera["yaw"] = toml_edit::value(camera["yaw"].as_integer().unwrap() - 180);
        camera["pitch"] = toml_edit::value(-camera["pitch"].as_integer().unwrap());
    }
    let graph = Graph::parse(&document.to_string()).unwrap().with_path(path);
    let scene = studio.show(&graph, &Library::default()).unwrap_or_else(|problems| panic!("{problems}"));
    let mut frame = Shot::default().frame_params(&scene.loaded_scene);
    frame.camera.extent = 1.0;
    let target = RenderTarget::with_multisampling(&gpu(), UVec2::splat(BLOCK * TILE), false).unwrap();
    Film::default().picture(&gpu(), &scene, &frame, &target).unwrap()
}

fn samples(value_at: impl Fn(u32, u32) -> Vec3) -> Vec<Vec3> {
    (0..TILE * TILE).map(|index| value_at(index % TILE, index / TILE)).collect()
}

/// The larger of the mean errors of the linear values and of the displayed ones, in 255ths.
fn mean_error(ours: &[Vec3], theirs: &[Vec3]) -> f32 {
    let mean = |error: fn(Vec3, Vec3) -> Vec3| {
        let errors = ours.iter().zip(theirs).map(|(ours, theirs)| error(*ours, *theirs).abs().element_sum() / 3.0);
        255.0 * errors.sum::<f32>() / ours.len() as f32
    };
    let linear = mean(|ours, theirs| (ours - theirs) / theirs.abs().max(Vec3::ONE));
    let displayed = mean(|ours, theirs| ours.saturate().map(encode_srgb) - theirs.saturate().map(encode_srgb));
    // `max` would hide a NaN.
    if displayed > linear { displayed } else { linear }
}

/// Whether nine samples in ten are so like the first that a constant might pass.
fn is_flat(samples: &[Vec3]) -> bool {
    samples.iter().filter(|sample| sample.abs_diff_eq(samples[0], 0.02)).count() * 10 > samples.len() * 9
}

/// Imports a file of `tests/blender/cycles`, and requires each of its cases to match.
fn compare(name: &str) {
    let fixture = |extension: &str| repo(&format!("tests/blender/cycles/{name}.{extension}"));
    let folder = Folder::new();
    folder.write("cases.blend", std::fs::read(fixture("blend")).unwrap());
    folder.write("out/patch.glb", std::fs::read(repo("tests/blender/patch.glb")).unwrap());
    let report = folder.run("import cases.blend -o out").ok().err;
    assert!(!report.contains("not carried over"), "{report}");

    let cases: Vec<Case> = serde_json::from_slice(&std::fs::read(fixture("json")).unwrap()).unwrap();
    let reference = stored(fixture("exr"));
    assert_eq!(reference.0.height(), TILE * cases.len() as u32);
    let studio = Studio::new(gpu());
    let mut failures = Vec::new();
    let mut top = 0;
    for batch in cases.chunk_by(|a, b| a.material == b.material) {
        let path = folder.path(&format!("out/{}.graph.toml", batch[0].material));
        let picture = draw_on_the_patch(&studio, &path, name == "back_faces");
        for (turn, case) in (0..).zip(batch) {
            let ours = samples(|x, y| rgb(&picture, BLOCK * x + turn % BLOCK, BLOCK * y + turn / BLOCK));
            let theirs = samples(|x, y| rgb(&reference, x, top + y));
            top += TILE;
            let error = mean_error(&ours, &theirs);
            println!("{error:6.2}/255  {}", case.name);
            if error.is_nan() || error > MAX_MEAN_ERROR {
                failures.push(format!("{}: off by {error:.2}/255", case.name));
            }
            if is_flat(&theirs) != case.constant {
                failures.push(format!("{}: `constant` should be {}", case.name, !case.constant));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A test for each file, so that they run side by side.
macro_rules! comparisons {
    ($($name:ident),*) => {
        const COMPARED: &[&str] = &[$(stringify!($name)),*];
        $(#[test]
        fn $name() {
            compare(stringify!($name));
        })*
    };
}

comparisons!(back_faces, colors, geometry, image_textures, maths, older_groups, ramps, structure, textures, vectors);

#[test]
fn every_rule_has_a_case() {
    let files = blend_files();
    assert_eq!(files.len(), COMPARED.len(), "a file of cases is missing from `comparisons!`");
    assert_eq!(matsmith::internals::blender_rules_not_taken(&files).unwrap(), Vec::<String>::new());
}
