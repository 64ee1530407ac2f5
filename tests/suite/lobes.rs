//! The lobes of `lit`, and the glTF materials that use them.

use std::path::PathBuf;

use glam::Vec3;
use matsmith::compile::{Mode, compile};
use matsmith::export::Engine;
use matsmith::graph::{Edit, Graph, OUTPUT, Value};
use matsmith::library::Library;
use matsmith::live::Shot;
use matsmith::render::Light;
use serde_json::{Value as Json, json};

use crate::exports::cases;
use crate::gallery::load;
use crate::support::*;

/// A `lit` output with these inputs, and no tone mapping.
pub fn lit(folder: &Folder, inputs: &str) -> Graph {
    folder.graph(&format!("version = 1\noutput = {{ type = 'lit', tone_map = 'none', {inputs} }}"))
}

fn unlit_furnace() -> Shot {
    Shot { lights: vec![Light::directional(Vec3::Y, Vec3::ZERO)], ..ortho("sphere", 24) }
}

#[test]
fn a_white_surface_vanishes_in_a_white_furnace_with_every_lobe() {
    let folder = Folder::new();
    for lobe in [
        "clearcoat = 1, clearcoat_roughness = 0.3",
        "sheen_color = 1, sheen_roughness = 0.4",
        "transmission = 1, thickness = 1",
        "ior = 2.4",
        "specular = 0.3",
        "anisotropy = 0.9",
        "iridescence = 1, iridescence_thickness = 350",
        "clearcoat = 0.5, sheen_color = 0.5, transmission = 0.5, ior = 1.3, anisotropy = 0.5, iridescence = 0.5",
    ] {
        for base in ["roughness = 0.1", "roughness = 0.9", "roughness = 0.4, metallic = 1"] {
            let graph = lit(&folder, &format!("color = 1, environment = {{ builtin = 'white' }}, {base}, {lobe}"));
            let picture = draw(&graph, &unlit_furnace());
            for (x, y, _) in sphere_pixels(24) {
                let color = rgb(&picture, x, y);
                assert!((color - 1.0).abs().max_element() < 0.02, "{lobe}, {base}: {color}");
            }
        }
    }
}

#[test]
fn no_lobe_reflects_more_of_a_light_than_arrives() {
    // By reciprocity, the mean over a sphere of lights is the furnace's value.
    let folder = Folder::new();
    for lobe in [
        "clearcoat = 1, clearcoat_roughness = 0.6",
        "sheen_color = 1, sheen_roughness = 0.5",
        "anisotropy = 1",
        "iridescence = 1",
        "ior = 2",
    ] {
        let graph = lit(&folder, &format!("color = 1, roughness = 0.6, environment_strength = 0, {lobe}"));
        let count = 48;
        let mut sum = Vec3::ZERO;
        for batch in 0..count / 8 {
            let light = |index: u32| {
                let index = (8 * batch + index) as f32;
                let height = (index + 0.5) / count as f32;
                let (sine, cosine) = (2.399_963 * index).sin_cos();
                let radius = (1.0 - height * height).sqrt();
                Light::directional(Vec3::new(radius * cosine, radius * sine, height), Vec3::splat(2.0 / count as f32))
            };
            sum += rgb(&draw(&graph, &Shot { lights: (0..8).map(light).collect(), ..ortho("quad", 1) }), 0, 0);
        }
        // glTF dims the base under sheen by the greater of two albedos, which loses some light.
        assert!(sum.min_element() > 0.85 && sum.max_element() < 1.03, "{lobe}: {sum}");
    }
}

#[test]
fn a_volume_absorbs_by_beers_law() {
    let inputs = "color = 1, roughness = 0, environment = { builtin = 'white' }, transmission = 1, ior = 1, \
                  thickness = 3, attenuation_color = [0.5, 0.8, 1], attenuation_distance = 1.5";
    let picture = draw(&lit(&Folder::new(), inputs), &Shot { mesh: ortho("quad", 1).mesh, ..unlit_furnace() });
    assert_near(rgb(&picture, 12, 12), [0.25, 0.64, 1.0], 0.01);
}

#[test]
fn a_lobe_that_is_left_out_is_not_in_the_shader_and_one_at_zero_changes_nothing() {
    let folder = Folder::new();
    let base = "color = [0.8, 0.3, 0.1], roughness = 0.4";
    let wgsl = |graph: &Graph| compile(graph, &Library::default(), Mode::Baked).unwrap().wgsl.clone();
    let plain = lit(&folder, base);
    let off = lit(
        &folder,
        &format!(
            "{base}, clearcoat = 0, sheen_color = 0, transmission = 0, ior = 1.5, anisotropy = 0, iridescence = 0"
        ),
    );
    for word in ["coat", "sheen", "transmission", "specular_color", "grain", "film"] {
        assert!(!wgsl(&plain).contains(word) && wgsl(&off).contains(word), "{word}");
    }
    let [plain, off] = [plain, off].map(|graph| draw(&graph, &ortho("sphere", 24)));
    for (x, y, _) in sphere_pixels(24) {
        assert_near(rgb(&off, x, y), rgb(&plain, x, y), 4e-3);
    }
}

/// A row of squares from x = -1 to 1, one for each node. `more` goes into the root.
fn squares(folder: &Folder, materials: &[Json], nodes: &[Json], more: Json) -> PathBuf {
    let corners: [[f32; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let uvs: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]];
    folder.write("m.bin", [bytemuck::bytes_of(&corners), bytemuck::bytes_of(&uvs)].concat());
    let mesh = |material| json!({ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 5, "material": material }] });
    let mut root = json!({
        "asset": { "version": "2.0" }, "materials": materials, "nodes": nodes, "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "meshes": Vec::from_iter((0..materials.len()).map(mesh)),
        "buffers": [{ "uri": "m.bin", "byteLength": 80 }], "bufferViews": [{ "buffer": 0, "byteLength": 80 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
    });
    root.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    folder.write("m.gltf", root.to_string())
}

fn gltf_graph() -> Graph {
    let mut graph = load("gltf");
    graph.apply(Edit::set(OUTPUT, "tone_map", Value::Text("none".into()))).unwrap();
    graph
}

#[test]
fn each_extensions_factors_and_channels_reach_their_inputs() {
    let folder = Folder::new();
    // As data, its channels are 0.2, 0.4, 0.6 and 0.8.
    image::RgbaImage::from_pixel(1, 1, image::Rgba([51, 102, 153, 204])).save(folder.path("t.png")).unwrap();
    let map = json!({ "index": 0 });
    for (extensions, inputs) in [
        (
            json!({ "KHR_materials_clearcoat": { "clearcoatFactor": 1, "clearcoatTexture": map, "clearcoatRoughnessFactor": 0.5, "clearcoatRoughnessTexture": map } }),
            "clearcoat = 0.2, clearcoat_roughness = 0.2",
        ),
        (
            json!({ "KHR_materials_sheen": { "sheenColorFactor": [0, 0.5, 1], "sheenRoughnessFactor": 1, "sheenRoughnessTexture": map } }),
            "sheen_color = [0, 0.5, 1], sheen_roughness = 0.8",
        ),
        (
            json!({ "KHR_materials_ior": { "ior": 2.5 }, "KHR_materials_specular": { "specularTexture": map, "specularColorFactor": [2, 1, 0] } }),
            "ior = 2.5, specular = 0.8, specular_color = [2, 1, 0]",
        ),
        (
            json!({ "KHR_materials_anisotropy": { "anisotropyStrength": 1, "anisotropyRotation": 1, "anisotropyTexture": map } }),
            "anisotropy = 0.6, anisotropy_direction = [-0.6, -0.2], anisotropy_rotation = 57.296",
        ),
        (
            json!({ "KHR_materials_iridescence": { "iridescenceFactor": 1, "iridescenceIor": 2, "iridescenceThicknessMaximum": 600, "iridescenceThicknessTexture": map } }),
            "iridescence = 1, iridescence_ior = 2, iridescence_thickness = 300",
        ),
        (
            json!({ "KHR_materials_transmission": { "transmissionFactor": 1 },
                    "KHR_materials_volume": { "thicknessFactor": 2, "thicknessTexture": map, "attenuationColor": [0.1, 0.5, 1], "attenuationDistance": 0.5 } }),
            "transmission = 1, thickness = 0.8, attenuation_color = [0.1, 0.5, 1], attenuation_distance = 0.5",
        ),
    ] {
        let pbr = json!({ "baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0, "roughnessFactor": 0.4 });
        let material = json!({ "pbrMetallicRoughness": pbr, "extensions": extensions });
        let images = json!({ "images": [{ "uri": "t.png" }], "textures": [{ "source": 0 }] });
        let mesh = squares(&folder, &[material], &[json!({ "mesh": 0 })], images);
        let shot = Shot { lights: vec![Light::directional(Vec3::new(0.05, 0.1, 1.0), Vec3::ONE)], ..ortho(mesh, 4) };
        let color = |graph: &Graph| rgb(&draw(graph, &shot), 2, 2);
        let base = "color = 0.5, roughness = 0.4";
        let expected = color(&lit(&folder, &format!("{base}, {inputs}")));
        assert!((expected - color(&lit(&folder, base))).abs().max_element() > 0.01, "{inputs} shows nothing");
        assert!((color(&gltf_graph()) - expected).abs().max_element() < 3e-3, "{inputs}");
    }
}

#[test]
fn each_slot_blends_as_its_material_says_and_an_unlit_one_takes_no_light() {
    let folder = Folder::new();
    let material = |mode: &str, cutoff: f32| {
        let pbr = json!({ "baseColorFactor": [0.2, 0.4, 0.6, 0.4] });
        json!({ "pbrMetallicRoughness": pbr, "alphaMode": mode, "alphaCutoff": cutoff, "extensions": { "KHR_materials_unlit": {} } })
    };
    let materials = [material("OPAQUE", 0.5), material("MASK", 0.5), material("MASK", 0.3), material("BLEND", 0.5)];
    let nodes = [0_u8, 1, 2, 3].map(
        |mesh| json!({ "mesh": mesh, "translation": [0.5 * f32::from(mesh) - 0.75, 0, 0], "scale": [0.25, 1, 1] }),
    );
    let picture = draw(&load("gltf"), &ortho(squares(&folder, &materials, &nodes, json!({})), 8));
    for (slot, alpha) in (0..).zip([1.0, 0.0, 1.0, 0.4]) {
        assert!((picture.pixel(2 * slot, 4)[3] - alpha).abs() < 2e-3, "slot {slot}");
        assert_near(rgb(&picture, 2 * slot, 4), Vec3::new(0.2, 0.4, 0.6) * f32::from(alpha > 0.0), 3e-3);
    }
}

#[test]
fn a_volume_of_a_millimetre_keeps_its_lengths_here_and_in_an_export() {
    let folder = Folder::new();
    folder.image("t.png", 1, 1, |_, _| [102; 3]);
    let volume = json!({ "thicknessFactor": 0.002, "thicknessTexture": { "index": 0 }, "attenuationColor": [0.5, 0.5, 0.5], "attenuationDistance": 0.0004 });
    let extensions = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 }, "KHR_materials_volume": volume, "KHR_materials_ior": { "ior": 1 } });
    let material =
        json!({ "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0 }, "extensions": extensions });
    let images = json!({ "images": [{ "uri": "t.png" }], "textures": [{ "source": 0 }] });
    let mesh = ortho(squares(&folder, &[material], &[json!({ "mesh": 0 })], images), 1).mesh;
    let mut graph = gltf_graph();
    let white = matsmith::graph::Image::builtin(matsmith::graph::Builtin::White);
    graph.apply(Edit::set(OUTPUT, "environment", white)).unwrap();
    // 0.4 of 2 mm is twice the attenuation distance.
    assert_near(rgb(&draw(&graph, &Shot { mesh: mesh.clone(), ..unlit_furnace() }), 12, 12), [0.25; 3], 0.01);
    let export = cases::export_on(&graph, mesh, Engine::Godot);
    for (map, metres) in [("thickness", 0.0008), ("attenuation_distance", 0.0004)] {
        let (_, file) = export.files.iter().find(|(name, _)| name.ends_with(&format!("{map}_texture.exr"))).unwrap();
        assert!((image::load_from_memory(file).unwrap().into_rgb32f()[(0, 0)][0] - metres).abs() < 1e-6, "{map}");
    }
}

#[test]
fn a_volume_is_as_thick_as_each_node_that_has_it_is_large() {
    let folder = Folder::new();
    let volume = json!({ "thicknessFactor": 4, "attenuationColor": [0.5, 0.5, 0.5], "attenuationDistance": 1 });
    let extensions = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 }, "KHR_materials_volume": volume, "KHR_materials_ior": { "ior": 1 } });
    let material =
        json!({ "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0 }, "extensions": extensions });
    let nodes = [[-0.5, 0.5], [0.75, 0.25]]
        .map(|[x, scale]| json!({ "mesh": 0, "translation": [x, 0, 0], "scale": [scale, scale, scale] }));
    let mut graph = gltf_graph();
    graph
        .apply(Edit::set(OUTPUT, "environment", matsmith::graph::Image::builtin(matsmith::graph::Builtin::White)))
        .unwrap();
    let picture = draw(
        &graph,
        &Shot { mesh: ortho(squares(&folder, &[material], &nodes, json!({})), 1).mesh, ..unlit_furnace() },
    );
    assert_near(rgb(&picture, 6, 12), [0.25; 3], 0.01);
    assert_near(rgb(&picture, 21, 12), [0.5; 3], 0.01);
}

#[test]
fn a_files_own_point_light_shines_in_candela() {
    let folder = Folder::new();
    let lights = json!({ "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "point", "color": [0, 1, 0.5], "intensity": 6 }] } } });
    let nodes = [
        json!({ "mesh": 0 }),
        json!({ "translation": [0, 0, 2], "extensions": { "KHR_lights_punctual": { "light": 0 } } }),
    ];
    let picture = draw(&crate::lighting::lambert(""), &ortho(squares(&folder, &[json!({})], &nodes, lights), 1));
    assert_near(rgb(&picture, 0, 0), Vec3::new(0.0, 1.0, 0.5) * 6.0 / 4.0 / std::f32::consts::PI, 2e-3);
}

#[test]
fn an_engine_without_a_lobe_names_it() {
    let folder = Folder::new();
    cases::export(&lit(&folder, "transmission = 0, sheen_color = 0"), "test", Engine::Unity);
    for (engine, input, lobe) in [
        (Engine::Painter, "transmission = 1", "transmission"),
        (Engine::Godot, "iridescence = 1", "iridescence"),
        (Engine::Unity, "sheen_color = 1", "sheen"),
        (Engine::Unity, "anisotropy = 1", "anisotropy"),
        (Engine::Painter, "clearcoat = 1", "clearcoat"),
    ] {
        let problems = cases::try_export(&lit(&folder, input), "test", engine).err().unwrap();
        assert_mentions(&problems.to_string(), &[&format!("has no {lobe}")]);
    }
}
