//! glTF's skins, morph targets and clips.

use glam::{Mat4, Vec3};
use matsmith::assets::{Mesh, MeshSource};
use matsmith::files::Reads;
use matsmith::internals::Pose;
use matsmith::live::Shot;
use serde_json::{Value, json};

use crate::support::*;

/// Writes `rig.gltf`: a right triangle in the XY plane, with the rest of `file`. `data` are accessors 2 and up.
pub fn write(folder: &Folder, mut file: Value, data: &[(&str, &[f32])]) -> Result<Mesh, String> {
    let triangle: [(&str, &[f32]); 2] =
        [("VEC3", &[0., 0., 0., 2., 0., 0., 0., 2., 0.]), ("VEC3", &[0., 0., 1., 0., 0., 1., 0., 0., 1.])];
    let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (kind, numbers) in triangle.iter().chain(data) {
        let width = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
            .iter()
            .find(|(name, _)| name == kind)
            .unwrap()
            .1;
        accessors.push(
            json!({ "bufferView": views.len(), "componentType": 5126, "type": kind, "count": numbers.len() / width }),
        );
        views.push(json!({ "buffer": 0, "byteOffset": bytes.len(), "byteLength": 4 * numbers.len() }));
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    let attributes = &mut file["meshes"][0]["primitives"][0]["attributes"];
    (attributes["POSITION"], attributes["NORMAL"]) = (json!(0), json!(1));
    (file["asset"], file["scenes"]) = (json!({ "version": "2.0" }), json!([{ "nodes": [0] }]));
    (file["accessors"], file["bufferViews"]) = (accessors.into(), views.into());
    file["buffers"] = json!([{ "uri": "rig.bin", "byteLength": bytes.len() }]);
    folder.write("rig.bin", bytes);
    let path = folder.write("rig.gltf", file.to_string());
    MeshSource::named(path).load(&mut Reads::default()).map_err(|problem| problem.to_string())
}

pub fn clip(name: &str, node: usize, path: &str, interpolation: &str, [input, output]: [usize; 2]) -> Value {
    json!({
        "name": name,
        "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
        "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
    })
}

fn corners(mesh: &Mesh, clip: usize, time: f32) -> [Vec3; 3] {
    let vertices = mesh.rig.as_ref().unwrap().vertices(&Pose { clip: Some(clip), time, ..Pose::default() });
    [0, 1, 2].map(|corner| vertices[mesh.indices[corner] as usize].position.into())
}

#[test]
fn a_skin_blends_its_joints_and_a_clip_loops() {
    let file = json!({
        "nodes": [{ "mesh": 0, "skin": 0, "children": [1] }, { "children": [2] }, { "translation": [1, 0, 0] }],
        "skins": [{ "joints": [1, 2], "inverseBindMatrices": 4 }],
        "meshes": [{ "primitives": [{ "attributes": { "JOINTS_0": 2, "WEIGHTS_0": 3 } }] }],
        "animations": [clip("bend", 2, "rotation", "LINEAR", [5, 6])],
    });
    let unbinds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)].map(|matrix| matrix.to_cols_array()).concat();
    let weights = [1., 0., 0., 0., 0., 1., 0., 0., 0.5, 0.5, 0., 0.];
    let mut data: [(&str, &[f32]); 5] = [
        ("VEC4", &[0., 1., 0., 0.].repeat(3)),
        ("VEC4", &weights),
        ("MAT4", &unbinds),
        ("SCALAR", &[0., 2.]),
        // A third of a turn about Z.
        ("VEC4", &[0., 0., 0., 1., 0., 0., 0.866_025_4, 0.5]),
    ];
    let mesh = write(&Folder::new(), file.clone(), &data).unwrap();
    // After 1.5 s it has made a quarter turn about (1, 0, 0), which takes (0, 2, 0) to (−1, −1, 0).
    for time in [1.5, 5.5] {
        let expected = [[0.0; 3], [1.0, 1.0, 0.0], [-0.5, 0.5, 0.0]];
        corners(&mesh, 0, time)
            .into_iter()
            .zip(expected)
            .for_each(|(corner, expected)| assert_near(corner, expected, 1e-5));
    }
    data[0].1 = &[7.0; 12];
    assert_mentions(&write(&Folder::new(), file, &data).unwrap_err(), &["a joint that its skin does not have"]);
}

#[test]
fn steps_hold_and_splines_follow_their_slopes() {
    let file = json!({
        "nodes": [{ "mesh": 0, "translation": [0, 0, 9], "scale": [0, 0, 0] }],
        "meshes": [{ "primitives": [{ "attributes": {} }] }],
        "animations": [clip("jump", 0, "translation", "STEP", [2, 3]), clip("throw", 0, "translation", "CUBICSPLINE", [2, 4]), clip("grow", 0, "scale", "STEP", [2, 3])],
    });
    // y = t³ has the slopes 0 and 12.
    let spline = [0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 12., 0., 0., 8., 0., 0., 0., 0.];
    let mesh =
        write(&Folder::new(), file, &[("SCALAR", &[0., 2.]), ("VEC3", &[1., 0., 0., 5., 0., 0.]), ("VEC3", &spline)])
            .unwrap();
    assert_near(corners(&mesh, 0, 1.9)[0], [1.0, 0.0, 0.0], 1e-5);
    assert_near(corners(&mesh, 1, 1.5)[0], [0.0, 3.375, 0.0], 1e-5);
    assert_near(corners(&mesh, 2, 0.0)[1], [2.0, 0.0, 9.0], 1e-5);
}

#[test]
fn morph_weights_come_from_the_clip_or_the_scene_and_reach_the_mesh_and_the_shader() {
    let folder = Folder::new();
    let file = json!({
        "nodes": [{ "mesh": 0, "scale": [1, 1, 2] }],
        "meshes": [{
            "primitives": [{ "attributes": {}, "targets": [{ "POSITION": 2 }, { "POSITION": 3 }] }],
            "weights": [0.125, 0],
            "extras": { "targetNames": ["near", "nearer"] },
        }],
        "animations": [clip("both", 0, "weights", "LINEAR", [4, 5])],
    });
    let [near, nearer] = [0.1, 1.0].map(|z| [0.0, 0.0, z].repeat(3));
    write(&folder, file, &[("VEC3", &near), ("VEC3", &nearer), ("SCALAR", &[0., 1.]), ("SCALAR", &[0., 0., 1., 0.5])])
        .unwrap();
    let nodes = r#"[nodes]
        first = { type = "morph_weight" }
        second = { type = "morph_weight", index = 1 }
        all = { type = "expression", code = "vec3f(a, b, position.z)", a = "@first", b = "@second" }"#;
    for (settings, [a, b]) in [("", [0.5, 0.25]), ("morphs.nearer = 1", [0.5, 1.0]), ("clip = \"none\"", [0.125, 0.0])]
    {
        let graph =
            folder.graph(&format!("{}[scene.objects.a]\nmesh = \"rig.gltf\"\n{settings}", unlit(nodes, "\"@all\"")));
        let picture = draw(&graph, &Shot { time: Some(0.5), ..own_scene(4) });
        assert_near(rgb(&picture, 0, 3), [a, b, 2.0 * (0.1 * a + b)], 1e-3);
    }
}

#[test]
fn the_gallerys_meshes_are_small_and_have_their_rigs() {
    let load =
        |name: &str| MeshSource::named(repo(&format!("graphs/meshes/{name}.glb"))).load(&mut Reads::default()).unwrap();
    assert_eq!(load("head").rig.unwrap().morphs, ["brows_up", "frown", "smile"]);
    let clips = load("figure").rig.unwrap().clips;
    assert_eq!(
        clips.iter().map(|clip| (clip.name.as_str(), clip.duration)).collect::<Vec<_>>(),
        [("wave", 2.0), ("walk", 2.0)]
    );
    let bytes: u64 = matsmith::internals::walk(&repo("graphs/meshes")).map(|file| file.metadata().unwrap().len()).sum();
    assert!(bytes < 1_500_000);
}
