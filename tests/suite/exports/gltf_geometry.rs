//! The meshes of baked glTF files: rigs, vertex offsets and UV sets.

use glam::{Vec2, Vec3, Vec4};
use matsmith::assets::{Mesh, MeshSource, Vertex};
use matsmith::files::Reads;
use matsmith::internals::Pose;
use serde_json::json;

use super::gltf::{Glb, bake_in, fractions, graph_text};
use crate::rigs;
use crate::support::*;

const MAPPED: &str = "type = 'unlit', color = '@place'";

/// The file that [`bake_in`] wrote.
fn exported(folder: &Folder) -> Mesh {
    MeshSource::named(folder.path("out/test.glb")).load(&mut Reads::default()).unwrap()
}

/// The three corners of each triangle, at a time of the first clip.
fn corners(mesh: &Mesh, time: f32) -> Vec<Vertex> {
    let vertices = mesh.rig.as_ref().unwrap().vertices(&Pose { clip: Some(0), time, ..Pose::default() });
    mesh.indices.iter().map(|&index| vertices[index as usize]).collect()
}

#[track_caller]
fn assert_positions(corners: &[Vertex], expected: [[f32; 3]; 3]) {
    for (corner, expected) in corners.iter().zip(expected) {
        assert_near(corner.position.into(), expected, 1e-4);
    }
}

/// The triangle of [`rigs::write`], which has no UVs. In 1.5 s a joint turns it by 90° about the Z axis at (1, 0, 0),
/// its last corner only by half, while the target `lift` raises its first corner by 0.75.
fn bake_rig(folder: &Folder, output: &str) -> Glb {
    let mut clip = rigs::clip("bend", 2, "rotation", "LINEAR", [5, 6]);
    clip["channels"].as_array_mut().unwrap().push(json!({ "sampler": 1, "target": { "node": 0, "path": "weights" } }));
    clip["samplers"].as_array_mut().unwrap().push(json!({ "input": 5, "output": 5 }));
    let file = json!({
        "nodes": [
            { "mesh": 0, "skin": 0, "children": [1] },
            { "name": "hip", "children": [2] },
            { "name": "knee", "translation": [1, 0, 0] },
        ],
        "skins": [{ "joints": [1, 2], "inverseBindMatrices": 4 }],
        "meshes": [{
            "primitives": [{ "attributes": { "JOINTS_0": 2, "WEIGHTS_0": 3 }, "targets": [{ "POSITION": 7 }] }],
            "extras": { "targetNames": ["lift"] },
        }],
        "animations": [clip, rigs::clip("rest", 2, "rotation", "STEP", [5, 6])],
    });
    let unbinds = [Vec3::ZERO, Vec3::NEG_X].map(|by| glam::Mat4::from_translation(by).to_cols_array()).concat();
    let data: [(&str, &[f32]); 6] = [
        ("VEC4", &[0., 1., 0., 0.].repeat(3)),
        ("VEC4", &[0., 1., 0., 0., 0., 1., 0., 0., 0.5, 0.5, 0., 0.]),
        ("MAT4", &unbinds),
        ("SCALAR", &[0., 2.]),
        ("VEC4", &[0., 0., 0., 1., 0., 0., 0.866_025_4, 0.5]),
        ("VEC3", &[0., 0., 0.5, 0., 0., 0., 0., 0., 0.]),
    ];
    rigs::write(folder, file, &data).unwrap();
    bake_in(folder, &graph_text("scene = { time = 1.5, objects.it.mesh = 'rig.gltf' }", output), "--size 32")
}

#[test]
fn a_rig_moves_as_its_source_does_and_its_maps_are_of_the_scenes_pose() {
    let folder = Folder::new();
    let glb = bake_rig(&folder, "type = 'lit', normal = [0.6, 0, 0.8]");
    assert!(!glb.said.contains("warning"), "{}", glb.said);
    assert_eq!(glb.json["meshes"][0]["extras"]["targetNames"], json!(["lift"]));
    let joints = glb.json["skins"][0]["joints"].as_array().unwrap().iter();
    let names = joints.map(|joint| &glb.json["nodes"][joint.as_u64().unwrap() as usize]["name"]);
    assert_eq!(Vec::from_iter(names), ["hip", "knee"]);
    let mesh = exported(&folder);
    assert_eq!(Vec::from_iter(mesh.rig.as_ref().unwrap().clips.iter().map(|clip| &clip.name)), ["bend", "rest"]);
    assert_positions(&corners(&mesh, 0.0), [[0.0; 3], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]]);
    let posed = corners(&mesh, 1.5);
    assert_positions(&posed, [[1.0, -1.0, 0.75], [1.0, 1.0, 0.0], [-0.5, 0.5, 0.0]]);

    let mean = |of: fn(&Vertex) -> Vec3| posed.iter().map(of).sum::<Vec3>() / 3.0;
    let normal = mean(|corner| corner.normal.into()).normalize();
    let tangent = mean(|corner| Vec3::from_slice(&corner.tangent)).reject_from(normal).normalize();
    let uv = mean(|corner| Vec2::from(corner.uvs[0]).extend(0.0)).truncate();
    let stored = fractions(glb.sampler(&glb.json["materials"][0]["normalTexture"])(uv)) * 2.0 - 1.0;
    let bitangent = normal.cross(tangent) * posed[0].tangent[3];
    assert_near(tangent * stored.x + bitangent * stored.y + normal * stored.z, [0.6, 0.0, 0.8], 0.03);
}

#[test]
fn an_offset_holds_in_the_scenes_pose_and_turns_with_the_joints() {
    let folder = Folder::new();
    bake_rig(&folder, "type = 'unlit', position_offset = [0, 1, 0]");
    let mesh = exported(&folder);
    assert_positions(&corners(&mesh, 1.5), [[1.0, 0.0, 0.75], [1.0, 2.0, 0.0], [-0.5, 1.5, 0.0]]);
    assert_near(corners(&mesh, 0.0)[1].position.into(), [3.0, 0.0, 0.0], 1e-4);
}

#[test]
fn an_fbx_keeps_its_bones_and_blend_shape() {
    let folder = Folder::new();
    folder.write("bending.fbx", std::fs::read(repo("tests/files/meshes/bending.fbx")).unwrap());
    bake_in(&folder, &graph_text("", MAPPED), "--size 32 --mesh bending.fbx");
    let mesh = exported(&folder);
    let rig = mesh.rig.as_ref().unwrap();
    assert_eq!((rig.morphs.as_slice(), rig.clips[0].duration), (&["bulge".to_owned()][..], 1.0));
    // As Blender has them.
    let posed = corners(&mesh, 0.5);
    for expected in [[0.0, 0.0, 0.0], [1.0, 0.0, 0.5], [1.0, 0.0, 2.0], [0.0, 0.0, 2.0]].map(Vec3::from) {
        assert!(posed.iter().any(|corner| expected.abs_diff_eq(corner.position.into(), 1e-3)), "{posed:?}");
    }
}

#[test]
fn vertices_take_their_world_offsets_and_keep_their_normals() {
    let more =
        "scene = { time = 2, objects.it = { mesh = 'cube', position = [5, 0, 0], rotation = [0, 0, 90], scale = 2 } }
        nodes.clock = { type = 'time' }
        nodes.push = { type = 'expression', code = 'vec3f(0.0, t * p.y * 0.5, 0.0)', t = '@clock', p = '@point' }";
    let glb = bake_in(&Folder::new(), &graph_text(more, &format!("{MAPPED}, position_offset = '@push'")), "--size 32");
    // The world's Y is the object's X, and half as long there. So the cube is sheared.
    let positions = glb.attribute(0, "POSITION", 3);
    for (position, normal) in positions.into_iter().zip(glb.attribute(0, "NORMAL", 3)) {
        let unsheared = position.truncate() - Vec3::X * 0.5 * position.y;
        assert_near(unsheared.abs(), [1.0; 3], 1e-4);
        assert!((unsheared.dot(normal.truncate()) - 1.0).abs() < 1e-4 && normal.abs().max_element() == 1.0);
    }
    assert_mentions(&glb.said, &["position_offset", "with time"]);
}

#[test]
fn the_graph_reads_all_four_uv_sets_of_a_mesh_that_is_unwrapped_anew() {
    let folder = Folder::new();
    let attributes = json!({ "TEXCOORD_0": 2, "TEXCOORD_1": 3, "TEXCOORD_2": 4, "TEXCOORD_3": 5 });
    let file = json!({ "nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": [{ "attributes": attributes }] }] });
    // Each set is the same at all three corners, so none can hold a map.
    let sets = [[0.1, 0.0], [0.2, 0.0], [0.3, 0.0], [0.9, 0.0]].map(|uv: [f32; 2]| uv.repeat(3));
    rigs::write(&folder, file, &sets.each_ref().map(|set| ("VEC2", set.as_slice()))).unwrap();
    let nodes = String::from_iter((1..4).map(|set| format!("nodes.uv{set} = {{ type = 'uv', channel = {set} }}\n")));
    let more = nodes
        + "nodes.three = { type = 'expression', code = 'vec3f(a.x, b.x, c.x)', a = '@uv', b = '@uv1', c = '@uv2' }
        nodes.last = { type = 'expression', code = 'd.x', d = '@uv3' }";
    let text = graph_text(&more, "type = 'unlit', color = '@three', alpha = '@last', blend = 'blend'");
    let glb = bake_in(&folder, &text, "--size 16 --mesh rig.gltf");
    let factor = &glb.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"];
    let factor = Vec4::from_array(serde_json::from_value(factor.clone()).unwrap());
    assert!(factor.abs_diff_eq(Vec4::new(0.1, 0.2, 0.3, 0.9), 1e-4), "{factor}");
}
