//! Edits to graphs with passes, shadows, other materials and slot variants, shown without building a pipeline.

use glam::UVec2;
use matsmith::assets::Picture;
use matsmith::compile::Mode;
use matsmith::files::Reads;
use matsmith::graph::{Edit, Graph, OUTPUT};
use matsmith::internals::{Analysis, InterpreterTier};
use matsmith::library::Library;
use matsmith::live::{Shot, Studio};
use matsmith::render::{Film, FrameParams, GpuScene, RenderTarget};

use super::{SIDE, own_studio};
use crate::support::*;

const EVERY_PASS: &str = r#"version = 1

[scene]
camera = { pitch = 25 }
ground = { size = 4 }

[nodes]
uv = { type = "uv" }
normal = { type = "normal" }
screen = { type = "screen_position" }

ramp = { type = "multiply", a = "@uv", b = 0.9 }
flat = { type = "texture_pass", color = "@ramp", size = 64 }
flat_here = { type = "sample_texture", texture = "@flat", filter = "linear" }

above = { type = "previous_level" }
dimmed = { type = "multiply", a = "@above.rgb", b = 0.7 }
levels = { type = "mip_pass", color = "@flat_here.rgb", next_color = "@dimmed", size = 64 }
level_here = { type = "sample_texture", texture = "@levels", filter = "linear", lod = 1 }

bent = { type = "multiply", a = "@normal", b = 0.2 }
unwrapped = { type = "uv_pass", color = "@bent", size = 128 }
unwrapped_here = { type = "sample_texture", texture = "@unwrapped", filter = "linear" }

mirror = { type = "scene_pass", view = "mirror" }
mirror_here = { type = "sample_texture", texture = "@mirror.texture", uv = "@screen.uv", filter = "linear" }
depth = { type = "depth_pass", size = 128 }
depth_here = { type = "sample_texture", texture = "@depth", filter = "linear" }

first = { type = "add", a = "@level_here.rgb", b = "@unwrapped_here.rgb" }
second = { type = "add", a = "@mirror_here.rgb", b = "@depth_here.rgb" }
both = { type = "add", a = "@first", b = "@second" }
scaled = { type = "multiply", a = "@both", b = 0.4 }

shell = { type = "mesh_pass", color = [0, 1, 0], alpha = 0.25, blend = "additive", position_offset = "@bent" }
scene = { type = "scene_color" }
tinted = { type = "multiply", a = "@scene.rgb", b = [1, 0.8, 0.6] }
effect = { type = "screen_pass", color = "@tinted", alpha = 0.75, blend = "multiply" }

[output]
type = "unlit"
color = "@scaled"
"#;

const SHADOWS: &str = r#"version = 1

[scene]
shadows = true
background = true
camera = { pitch = 40 }
ground = { size = 6 }
objects.ball = { mesh = "sphere", material = "floor.graph.toml" }
lights.sun = { direction = [1, 1, 0] }

[nodes]
light = { type = "light" }
lit = { type = "multiply", a = "@light.attenuation", b = [0.9, 0.5, 0.1] }

[output]
type = "unlit"
color = "@lit"
"#;

/// A triangle whose map is mirrored along U, clamped along V and not filtered.
const MODEL: &str = r#"{
    "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
    "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
    "textures": [{ "source": 0, "sampler": 0 }], "images": [{ "uri": "t.png" }],
    "samplers": [{ "wrapS": 33648, "wrapT": 33071, "magFilter": 9728 }],
    "buffers": [{ "uri": "t.bin", "byteLength": 60 }],
    "bufferViews": [{ "buffer": 0, "byteLength": 60, "byteStride": 20 }],
    "accessors": [
        { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [3, 3, 0] },
        { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 3, "type": "VEC2" }
    ]
}"#;

fn picture(studio: &Studio, scene: &GpuScene) -> Picture {
    let target = RenderTarget::new(studio.gpu(), UVec2::splat(SIDE)).unwrap();
    let frame = FrameParams { pass_scale: 0.125, ..Shot::default().frame_params(&scene.loaded_scene) };
    Film::default().picture(studio.gpu(), scene, &frame, &target).unwrap()
}

#[track_caller]
fn assert_builds_no_pipeline(studio: &Studio, scene: &GpuScene) -> Picture {
    let pipelines = scene.pipeline_count();
    let picture = picture(studio, scene);
    assert_eq!(scene.pipeline_count(), pipelines, "the frame built a pipeline");
    picture
}

fn at_once(studio: &Studio, graph: &Graph, last: &GpuScene) -> Option<GpuScene> {
    let source = Analysis::of(graph, &Library::default()).source(graph, Mode::Live).unwrap();
    studio.gpu_scene_if_ready(graph, &source, last)
}

/// The scene with the shaders that the editor compiles. It has not been drawn yet.
fn live(studio: &Studio, graph: &Graph) -> GpuScene {
    let source = Analysis::of(graph, &Library::default()).source(graph, Mode::Live).unwrap();
    let shot = Shot { size: UVec2::splat(SIDE), ..Shot::default() };
    studio.recorder(graph, &source, &shot, &mut Reads::default()).unwrap().gpu_scene
}

/// Checks that the interpreter draws these passes as their baked shaders do, and that its frame builds no pipeline.
#[track_caller]
fn assert_interpreted_alike(studio: &Studio, graph: &Graph, passes: &[&str]) -> GpuScene {
    // Baked shaders have other WGSL than live ones, so every pass counts as edited.
    let baked = studio.show(graph, &Library::default()).unwrap();
    let expected = picture(studio, &baked);
    assert!(at_once(studio, graph, &baked).is_none());

    let analysis = Analysis::of(graph, &Library::default());
    let needs = studio.interpreter_needs(graph, &analysis, &analysis.source(graph, Mode::Live).unwrap(), &baked);
    studio.interpreters().build_for(&needs, InterpreterTier::GraphOnly).unwrap();
    let scene = at_once(studio, graph, &baked).unwrap();
    let mut interpreted = scene.interpreted_passes();
    interpreted.sort_unstable();
    assert_eq!(interpreted, passes);

    let actual = assert_builds_no_pipeline(studio, &scene);
    assert!(expected.0.pixels().filter(|pixel| pixel.0[..3].iter().any(|&channel| channel > 0.01)).count() > 40);
    for (x, y, pixel) in expected.0.enumerate_pixels() {
        let is_same = pixel.0.iter().zip(actual.0.get_pixel(x, y).0).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(is_same, "at {x}, {y}: {:?} interpreted, {pixel:?} baked", actual.0.get_pixel(x, y));
    }
    scene
}

#[test]
fn every_kind_of_pass_is_the_same_interpreted_and_only_edited_ones_leave_their_pipelines() {
    let (studio, folder) = (own_studio(), Folder::new());
    let mut graph = folder.graph(EVERY_PASS);
    assert_interpreted_alike(&studio, &graph, &[OUTPUT, "effect", "flat", "levels", "shell", "unwrapped"]);

    let compiled = live(&studio, &graph);
    // A compiled shader is passed over until it has its pipelines.
    assert_builds_no_pipeline(&studio, &at_once(&studio, &graph, &compiled).unwrap());
    picture(&studio, &compiled);
    assert!(at_once(&studio, &graph, &compiled).unwrap().interpreted_passes().is_empty());

    graph.apply(Edit::set("flat", "color", "@uv")).unwrap();
    assert_eq!(at_once(&studio, &graph, &compiled).unwrap().interpreted_passes(), ["flat"]);

    // No program has a pipeline for this state.
    graph.apply(Edit::set("shell", "cull", "front")).unwrap();
    assert!(at_once(&studio, &graph, &compiled).is_none());
}

#[test]
fn shadows_are_the_same_interpreted_beside_a_background_and_another_material() {
    let (studio, folder) = (own_studio(), Folder::new());
    folder.write("floor.graph.toml", unlit("", "[0.2, 0.3, 0.4]"));
    let scene = assert_interpreted_alike(&studio, &folder.graph(SHADOWS), &[OUTPUT]);
    // The ground is its colour times the light that arrives, which is none behind the ball.
    let picture = picture(&studio, &scene);
    for color in [[0.9_f32, 0.5, 0.1], [0.0; 3]] {
        let has_color =
            |pixel: &[f32; 4]| pixel[3] == 1.0 && pixel.iter().zip(color).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(picture.0.pixels().any(|pixel| has_color(&pixel.0)), "{color:?}");
    }
    let unshadowed = at_once(&studio, &folder.graph(&format!("{SHADOWS}receive_shadows = 'off'")), &scene).unwrap();
    assert!(self::picture(&studio, &unshadowed).0.pixels().all(|pixel| pixel.0 != [0.0, 0.0, 0.0, 1.0]));
}

#[test]
fn a_slot_variant_is_the_same_interpreted_with_the_samplers_of_its_file() {
    let (studio, folder) = (own_studio(), Folder::new());
    let corners: [[f32; 5]; 3] =
        [[-1.0, -1.0, 0.0, -1.0, -1.0], [3.0, -1.0, 0.0, 3.0, -1.0], [-1.0, 3.0, 0.0, -1.0, 3.0]];
    folder.write("t.bin", corners.iter().flatten().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>());
    folder.image("t.png", 2, 2, |x, y| [255 * x as u8, 255 * y as u8, 128]);
    folder.write("t.gltf", MODEL);
    let gltf = std::fs::read_to_string(repo("graphs/gltf.graph.toml")).unwrap();
    let graph = folder.graph(&format!("{gltf}\n[scene.objects.model]\nmesh = \"t.gltf\"\n"));
    assert_interpreted_alike(&studio, &graph, &[OUTPUT]);
}
