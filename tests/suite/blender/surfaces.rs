//! Shader nodes folded into one output. `tests/blender/surfaces.py` writes the materials and Cycles' pictures.

use glam::{Vec3, Vec4};
use matsmith::assets::Picture;
use matsmith::graph::{Edit, Graph, OUTPUT, Scene, Value};
use matsmith::live::Shot;
use matsmith::render::{Light, Quality};
use serde_json::{Value as Json, json};

use crate::engines::lighting::in_even_light;
use crate::support::*;

/// The side of each of Cycles' pictures.
const SIDE: u32 = 24;
/// The mean error in 255ths of sRGB. The microfacet models differ, so a reflection gets a wider bound.
const MAX_ERROR: f32 = 2.0;
const MAX_ERROR_WITH_REFLECTION: f32 = 4.0;
/// `lit` has only Lambert's model, which is off by 3.7 here if nothing makes up for it.
const MAX_ERROR_OF_ROUGH_DIFFUSE: f32 = 2.6;

/// The sun of Cycles' pictures.
pub fn sun() -> Light {
    Light::directional(Vec3::new(-0.5, 0.5, 0.7).normalize(), Vec3::ONE)
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(repo(&format!("tests/blender/surfaces/{name}"))).unwrap()
}

/// Imports a fixture into `out`, and returns the report.
pub fn import(folder: &Folder, name: &str) -> Json {
    folder.write(name, fixture(name));
    serde_json::from_str(&folder.run(&format!("import {name} -o out --json")).ok().out).unwrap()
}

pub fn load(folder: &Folder, material: &str) -> Graph {
    Graph::load(folder.path(&format!("out/{material}.graph.toml"))).unwrap()
}

fn parsed(folder: &Folder, material: &str) -> Json {
    toml_edit::de::from_str(&folder.read(&format!("out/{material}.graph.toml"))).unwrap()
}

/// A graph in Cycles' world, with no tone mapping.
fn in_cycles_world(folder: &Folder, material: &str) -> Graph {
    let mut graph = load(folder, material);
    if parsed(folder, material)["output"]["type"] == "lit" {
        graph.apply(Edit::set(OUTPUT, "tone_map", Value::Text("none".to_owned()))).unwrap();
    }
    in_even_light(&graph, folder, 0.25)
}

fn under_the_sun(graph: &Graph, mesh: &str) -> Picture {
    draw(graph, &Shot { lights: vec![sun()], quality: Quality::Draft, ..ortho(mesh, SIDE) })
}

/// The mean error of the colour, or else of alpha, against the picture `index` of those that stand one above another.
fn mean_error(picture: &Picture, cycles: &Picture, index: u32) -> f32 {
    let shown = |premultiplied: Vec3, alpha: f32| premultiplied.saturate().map(encode_srgb).extend(alpha);
    let errors = sphere_pixels(SIDE).map(|(x, y, _)| {
        let alpha = picture.pixel(x, y)[3];
        let theirs = Vec4::from(cycles.pixel(x, SIDE * index + y));
        (shown(alpha * rgb(picture, x, y), alpha) - shown(theirs.truncate(), theirs.w)).abs()
    });
    let mean = 255.0 * errors.sum::<Vec4>() / sphere_pixels(SIDE).count() as f32;
    assert!(mean.is_finite());
    (mean.truncate().element_sum() / 3.0).max(mean.w)
}

#[test]
fn folded_shaders_look_as_in_cycles() {
    let folder = Folder::new();
    assert_eq!(import(&folder, "drawn.blend")["unsupported"], json!([]));
    let cycles = stored(repo("tests/blender/surfaces/drawn.exr"));
    let cases = [
        ("alpha_modes", MAX_ERROR),
        ("coated", MAX_ERROR_WITH_REFLECTION),
        ("conductor", MAX_ERROR_WITH_REFLECTION),
        ("dense_coat", MAX_ERROR),
        ("displaced", MAX_ERROR),
        ("edge_tint", MAX_ERROR),
        ("fresnel_gloss", MAX_ERROR_WITH_REFLECTION),
        ("ghost", MAX_ERROR),
        ("glowing", MAX_ERROR),
        ("masked", MAX_ERROR_WITH_REFLECTION),
        ("plastic", MAX_ERROR_WITH_REFLECTION),
        ("rough_diffuse", MAX_ERROR_OF_ROUGH_DIFFUSE),
        ("shadowless", MAX_ERROR),
        ("steep", MAX_ERROR),
        ("thin_coat", MAX_ERROR),
        ("true_displacement", MAX_ERROR),
        ("varnished", MAX_ERROR_WITH_REFLECTION),
    ];
    assert_eq!(cycles.0.height(), SIDE * cases.len() as u32);
    let mut failures = Vec::new();
    for (index, (material, bound)) in (0..).zip(cases) {
        let error = mean_error(&under_the_sun(&in_cycles_world(&folder, material), "sphere"), &cycles, index);
        println!("{material}: {error:.2}");
        if error > bound {
            failures.push(format!("{material}: {error}"));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    for (material, kind, blend) in [("shadowless", "unlit", Json::Null), ("ghost", "unlit", json!("blend"))] {
        let output = &parsed(&folder, material)["output"];
        assert_eq!((&output["type"], &output["blend"]), (&json!(kind), &blend), "{material}");
    }
    assert_eq!(parsed(&folder, "fresnel_gloss")["nodes"].as_object().unwrap().len(), 1);
}

#[test]
fn transparency_passes_through_add_and_mix_shaders_as_in_cycles() {
    let folder = Folder::new();
    import(&folder, "see_through.blend");
    let cycles = stored(repo("tests/blender/surfaces/see_through.exr"));
    let cases = [
        ("added_to_black", "blend"),
        ("added_to_grey", "premultiplied"),
        ("added_to_leaf", "premultiplied"),
        ("added_twice", "additive"),
        ("both_faded", "premultiplied"),
        ("faded_out", "additive"),
        ("mixed_with_diffuse", "premultiplied"),
        ("mixed_with_faded", "premultiplied"),
        ("tinted", "multiply"),
        ("tinted_and_added", "premultiplied"),
        ("tinted_and_mixed", "blend"),
        ("too_clear_until_mixed", "premultiplied"),
    ];
    assert_eq!(cycles.0.height(), SIDE * cases.len() as u32);
    let mut failures = Vec::new();
    for (index, (material, expected)) in (0..).zip(cases) {
        let mut graph = in_cycles_world(&folder, material);
        let scene = Scene { background: Some(true), ..Scene::clone(graph.scene()) };
        graph.apply(Edit::SetScene(scene.into())).unwrap();
        let error = mean_error(&under_the_sun(&graph, "quad"), &cycles, index);
        println!("{material}: {error:.2}");
        let blend = &parsed(&folder, material)["output"]["blend"];
        if error > MAX_ERROR || blend != expected {
            failures.push(format!("{material}: {error}, with {blend}"));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn nodes_read_the_normal_that_displacement_tilts() {
    let folder = Folder::new();
    assert_eq!(import(&folder, "bumped.blend")["warnings"], json!([]));
    let cycles = stored(repo("tests/blender/surfaces/bumped.exr"));
    let cases = [
        "coordinates_BOTH",
        "fresnel_BUMP",
        "group_DISPLACEMENT",
        "mapped_BOTH",
        "mapped_BUMP",
        "reflection_BUMP",
        "rim_BUMP",
        "shared_BOTH",
        "sheared_DISPLACEMENT",
        "snow_BUMP",
    ];
    assert_eq!(cycles.0.height(), SIDE * cases.len() as u32);
    let errors = Vec::from_iter((0..).zip(cases).map(|(index, material)| {
        mean_error(&under_the_sun(&in_cycles_world(&folder, material), "sphere"), &cycles, index)
    }));
    println!("{errors:.2?}");
    assert!(errors.iter().all(|error| *error <= MAX_ERROR), "{cases:?}: {errors:?}");
}

#[test]
fn a_bump_and_a_rough_diffuse_export_with_no_warning() {
    let folder = Folder::new();
    assert_eq!(import(&folder, "outdoors.blend")["warnings"], json!([]));
    for (material, target) in [("bumped", "godot"), ("bumped", "three"), ("rough", "gltf --size 16")] {
        let ran = folder.run(&format!("export out/{material}_clay.graph.toml -o exported --to {target}")).ok();
        assert!(!ran.err.contains("warning"), "{}", ran.err);
    }
}

#[test]
fn lobes_and_render_state_carry_over_and_what_differs_is_reported() {
    let folder = Folder::new();
    let report = import(&folder, "listed.blend");
    folder.run("check out").ok();
    let output = |material: &str| parsed(&folder, material)["output"].clone();
    // Every number as a float, however it was written.
    let numbers = |value: &Json| -> Json {
        serde_json::from_str::<Vec<f64>>(&value.to_string())
            .map_or_else(|_| value.as_f64().map_or(value.clone(), Json::from), Json::from)
    };
    let assert_has = |material: &str, ports: Json| {
        for (port, expected) in ports.as_object().unwrap() {
            assert_eq!(numbers(&output(material)[port]), numbers(expected), "{material}, {port}");
        }
    };
    let default_ports = Vec::from_iter(output("default").as_object().unwrap().keys().cloned());
    assert_eq!(default_ports.len(), 3, "only the type, the colour and the culling: {default_ports:?}");
    assert_has("default", json!({ "type": "lit", "color": 0.8, "cull": "none" }));
    assert_has(
        "lobes",
        json!({
            "metallic": 0.25, "roughness": 0.75, "ior": 1.25, "specular": 0.5, "transmission": 0.5, "clearcoat": 0.75,
            "clearcoat_roughness": 0.125, "sheen_color": [0.5, 0.25, 0], "sheen_roughness": 0.25, "anisotropy": 0.5,
            "anisotropy_rotation": 45, "iridescence": 1, "iridescence_thickness": 300, "iridescence_ior": 1.75,
            "emission": [4, 0, 2], "alpha": 0.5, "blend": "blend",
        }),
    );
    assert_has(
        "glass",
        json!({ "color": [0.25, 1, 1], "transmission": 1, "ior": 1.25, "roughness": 0, "cull": "back", "blend": null }),
    );
    assert_has("leaf", json!({ "type": "lit", "specular": 0, "blend": "clip" }));
    assert_has("flame", json!({ "type": "unlit", "blend": "additive" }));

    let unsupported = report["unsupported"].to_string();
    assert_mentions(&unsupported, &["glass: Volume (Volume Absorption)", "hair: ", "Hair"]);
    assert_eq!(report["unsupported"].as_array().unwrap().len(), 2, "{unsupported}");
    let warnings = report["warnings"].to_string();
    assert_mentions(
        &warnings,
        &[
            "lobes: Principled BSDF: subsurface",
            "glass: Diffuse BSDF: it does not reach the surface",
            "leaf: Translucent BSDF",
            "brightening: Material Output: where its transparencies add up to more than 1",
            "toon: Shader to RGB",
            "everything: Toon BSDF",
            "everything: Holdout",
            "everything: Add Shader: its shaders become one surface",
        ],
    );
    assert!(!warnings.contains("default: ") && !warnings.contains("flame: "), "{warnings}");

    let hair = draw(&load(&folder, "hair"), &ortho("sphere", SIDE));
    assert!(rgb(&hair, 7, 7).min_element() > 0.3, "a placeholder for a shader shows its colour");

    // A threshold on Shader to RGB is white towards the light, and black away from it.
    let shot = Shot { lights: vec![sun()], ..ortho("sphere", SIDE) };
    let toon = draw(&in_even_light(&load(&folder, "toon"), &folder, 0.25), &shot);
    assert_near(rgb(&toon, 7, 7), Vec3::ONE, 1e-3);
    assert_near(rgb(&toon, 18, 18), Vec3::ZERO, 1e-3);
}

#[test]
fn packed_images_are_written_once_and_linked_ones_are_found() {
    let folder = Folder::new();
    folder.image("maps/wood.png", 2, 2, |_, _| [200, 100, 50]);
    folder.image("maps/stone.png", 2, 2, |_, _| [0; 3]);
    folder.image("maps/old/stone.png", 2, 2, |_, _| [128, 64, 32]);
    let report = import(&folder, "images.blend");
    let stored_as_data = |bytes: [u8; 3]| Vec3::from(bytes.map(f32::from)) / 255.0;
    for (material, expected) in [
        ("packed", linear([51, 102, 204])),
        ("packed_data", stored_as_data([51, 102, 204])),
        ("relative", linear([200, 100, 50])),
        ("elsewhere", stored_as_data([128, 64, 32])),
        ("generated", linear([204, 102, 51])),
        ("missing", Vec3::splat(0.5)),
    ] {
        assert_near(rgb(&draw(&load(&folder, material), &ortho("quad", 4)), 2, 2), expected, 0.005);
    }
    let written =
        folder.contents("out/textures").into_keys().filter(|path| path.extension().is_some_and(|it| it == "png"));
    assert_eq!(written.count(), 2, "one packed image and the generated one");
    assert_mentions(&folder.read("out/relative.graph.toml"), &["\"../maps/wood.png\""]);
    let warnings = report["warnings"].to_string();
    assert_mentions(
        &warnings,
        &["missing: ", "`//maps/lost.png` is missing", "elsewhere: ", "wide_gamut: ", "Display P3"],
    );
    assert_eq!(report["warnings"].as_array().unwrap().len(), 3, "{warnings}");
}
