//! The lit lobes, the vertex tangent, other targets' blocks, and the scene that a graph opens on.

use matsmith::graph::{Edit, OUTPUT};
use matsmith::import::Import;
use serde_json::{Value, json};

use super::import;
use super::writer::Writer;
use crate::support::*;

/// A graph for this sub-target, with a constant wired to each of these surface blocks.
fn surface(sub_target: &'static str, fields: Value, blocks: &[(&str, &[f64])]) -> Writer {
    let mut writer = Writer { target: Some((fields, sub_target)), ..Writer::default() };
    for (name, channels) in blocks {
        let value = writer.constant(channels);
        let class = format!("Vector{}", channels.len());
        writer.block(&format!("SurfaceDescription.{name}"), &class, Some(value), Value::Null);
    }
    writer
}

#[track_caller]
fn whole(folder: &Folder, text: String) -> Import {
    folder.write("a.shadergraph", text);
    let import = import(folder, "a.shadergraph");
    assert_eq!(import.report.unsupported, Vec::<String>::new());
    import
}

/// Checks what reaches each of these ports of the output, on a quad that faces the camera.
#[track_caller]
fn gives(writer: &Writer, expected: &[(&str, [f32; 3])]) {
    let folder = Folder::new();
    let graph = whole(&folder, writer.current()).graph;
    for (port, expected) in expected {
        let mut shown = folder.graph("version = 1\n[output]\ntype = 'unlit'");
        let nodes = graph.nodes().map(|(_, node)| node).filter(|node| node.id != OUTPUT);
        for node in nodes {
            shown.apply(Edit::AddNode(node.clone())).unwrap();
        }
        let value = graph.input(OUTPUT, port).unwrap_or_else(|| panic!("`{port}` is not set"));
        shown.apply(Edit::set(OUTPUT, "color", value.clone())).unwrap();
        assert_near(rgb(&draw(&shown, &ortho("quad", 2)), 0, 0), *expected, 0.002);
    }
}

#[test]
fn the_specular_workflow_reflects_its_colour_as_a_metal_of_that_colour_does() {
    let gold: &[f64] = &[0.9, 0.6, 0.2];
    let specular: [(&str, &[f64]); 3] = [("Smoothness", &[0.6]), ("BaseColor", &[0.0; 3]), ("Specular", gold)];
    let metallic: [(&str, &[f64]); 3] = [("Smoothness", &[0.6]), ("BaseColor", gold), ("Metallic", &[1.0])];
    let [specular, metallic] = [(0, specular), (1, metallic)].map(|(mode, blocks)| {
        let writer = surface("UniversalLitSubTarget", json!({ "m_WorkflowMode": mode }), &blocks);
        let folder = Folder::new();
        draw(&whole(&folder, writer.current()).graph, &ortho("sphere", 8))
    });
    for (x, y, _) in sphere_pixels(8) {
        assert_near(rgb(&specular, x, y), rgb(&metallic, x, y), 0.01);
    }
}

#[test]
fn urps_coat_is_there_only_if_its_target_asks_for_it() {
    let blocks: [(&str, &[f64]); 3] = [("Smoothness", &[0.5]), ("CoatMask", &[0.7]), ("CoatSmoothness", &[0.8])];
    let writer = |has_coat: bool| surface("UniversalLitSubTarget", json!({ "m_ClearCoat": has_coat }), &blocks);
    gives(&writer(true), &[("clearcoat", [0.7; 3]), ("clearcoat_roughness", [0.2; 3])]);
    assert!(whole(&Folder::new(), writer(false).current()).graph.input(OUTPUT, "clearcoat").is_none());
}

#[test]
fn hdrps_material_types_are_lobes() {
    // HDRP's squared roughnesses are 0.25 × (1 ± 0.6), and 0.4 = mix(0.1, 1, 1/3).
    let brushed = surface(
        "HDLitSubTarget",
        json!({ "m_MaterialTypeMask": 4 }),
        &[("Smoothness", &[0.5]), ("Anisotropy", &[-0.6])],
    );
    gives(&brushed, &[("roughness", [0.3162; 3]), ("anisotropy", [0.5774; 3]), ("anisotropy_rotation", [90.0; 3])]);

    // Light travels 1.5 micrometres, which is twice 500 nanometres at an index of 1.5.
    let blocks: [(&str, &[f64]); 3] =
        [("Smoothness", &[0.5]), ("IridescenceMask", &[0.8]), ("IridescenceThickness", &[0.5])];
    let film = surface("HDLitSubTarget", json!({ "m_MaterialType": 3 }), &blocks);
    gives(&film, &[("iridescence", [0.8; 3]), ("iridescence_ior", [1.5; 3]), ("iridescence_thickness", [500.0; 3])]);

    let blocks: [(&str, &[f64]); 4] =
        [("Smoothness", &[0.5]), ("Alpha", &[0.25]), ("RefractionIndex", &[1.33]), ("Thickness", &[0.4])];
    let glass = surface("HDLitSubTarget", json!({ "m_SurfaceType": 1, "m_RefractionModel": 2 }), &blocks);
    gives(&glass, &[("transmission", [0.75; 3]), ("ior", [1.33; 3]), ("thickness", [0.4; 3])]);
}

#[test]
fn hdrps_blocks_count_only_in_hdrp() {
    let text =
        |target: &'static str| surface(target, json!({}), &[("Smoothness", &[0.5]), ("DepthOffset", &[0.5])]).current();
    let folder = Folder::new();
    assert_mentions(&whole(&folder, text("UniversalLitSubTarget")).report.warnings[0], &["DepthOffset", "HDRP"]);
    folder.write("a.shadergraph", text("HDLitSubTarget"));
    assert_mentions(&import(&folder, "a.shadergraph").report.unsupported[0], &["DepthOffset"]);
}

#[test]
fn a_vertex_tangent_turns_the_normal_map() {
    let mut writer = surface("UniversalLitSubTarget", json!({}), &[("NormalTS", &[0.48, 0.6, 0.64])]);
    let up = writer.constant(&[0.0, 1.0, 0.0]);
    writer.block("VertexDescription.Tangent", "Tangent", Some(up), Value::Null);
    // The frame turns a quarter: the tangent from right to up, and the bitangent from up to left.
    gives(&writer, &[("normal", [-0.6, 0.48, 0.64])]);
}

#[test]
fn target_data_that_is_absent_is_ignored() {
    let fields = json!({ "m_Datas": [{ "m_Id": "gone" }], "m_SurfaceType": 1 });
    let writer = surface("UniversalUnlitSubTarget", fields, &[("Alpha", &[0.5])]);
    gives(&writer, &[("alpha", [0.5; 3])]);
}

#[test]
fn a_graph_that_reads_the_scene_opens_among_solid_objects() {
    let (folder, mut writer) = (Folder::new(), Writer::default());
    let plain = writer.constant(&[0.5; 3]);
    assert!(whole(&folder, writer.showing(plain, false)).graph.scene().objects.is_empty());

    for target in ["UniversalUnlitSubTarget", "UniversalFullscreenSubTarget"] {
        let folder = Folder::new();
        let mut writer = Writer { target: Some((json!({}), target)), ..Writer::default() };
        let eye = json!({ "m_DepthSamplingMode": 2 });
        let depth = writer.call("SceneDepth", "UV:ScreenPosition > Out:Vector1", eye, &[], json!({}));
        let picture = draw(&whole(&folder, writer.showing(depth, false)).graph, &own_scene(16));
        // No lit prop is as bright as these depths, and where nothing is behind the depth is 65504.
        let depths = (0..256).map(|pixel| rgb(&picture, pixel % 16, pixel / 16).x);
        assert!(depths.filter(|depth| (3.0..100.0).contains(depth)).count() > 16, "{target}");
    }
}

#[test]
fn a_fullscreen_graphs_normals_are_the_scenes() {
    for class in ["NormalVector", "UniversalSampleBuffer"] {
        let folder = Folder::new();
        let mut writer = Writer { target: Some((json!({}), "UniversalFullscreenSubTarget")), ..Writer::default() };
        let normal = writer.call(class, "> Output:Vector3", json!({ "m_Space": 2 }), &[], json!({}));
        let picture = draw(&whole(&folder, writer.showing(normal, false)).graph, &own_scene(32));
        // The ground, below the objects.
        assert_near(rgb(&picture, 12, 26), [0.0, 1.0, 0.0], 0.05);
    }
}

#[test]
fn premultiply_is_what_each_target_makes_of_it() {
    // Over nothing, a picture holds the colour divided by its alpha.
    for (target, version, alpha, expected) in [
        ("UniversalUnlitSubTarget", 2, 0.5, [0.5, 0.0, 0.0, 0.5]),
        ("UniversalUnlitSubTarget", 2, 0.0, [1.0, 0.0, 0.0, 0.25]),
        ("UniversalUnlitSubTarget", 0, 0.5, [0.25, 0.0, 0.0, 0.5]),
        ("UniversalSpriteUnlitSubTarget", 0, 0.5, [0.5, 0.0, 0.0, 0.5]),
        ("UniversalSpriteUnlitSubTarget", 0, 0.0, [0.0; 4]),
        ("UniversalCanvasSubTarget", 0, 0.5, [0.25, 0.0, 0.0, 0.5]),
    ] {
        let fields = json!({ "m_SurfaceType": 1, "m_AlphaMode": 1, "m_SGVersion": version });
        let writer = surface(target, fields, &[("BaseColor", &[0.25, 0.0, 0.0]), ("Alpha", &[alpha])]);
        let import = whole(&Folder::new(), writer.current());
        assert_eq!(import.report.warnings, Vec::<String>::new());
        let pixel = glam::Vec4::from(draw(&import.graph, &ortho("quad", 1)).pixel(0, 0));
        assert!(pixel.abs_diff_eq(expected.into(), 0.002), "{target} {version} {alpha}: {pixel}");
    }
}
