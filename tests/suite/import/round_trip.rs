//! Sprite, UI and full-screen targets, and what a graph keeps on its way back to Unity.

use matsmith::export::Engine;
use matsmith::graph::{Graph, Keyword, OUTPUT, SlotMap};
use serde_json::{Value, json};

use super::writer::Writer;
use super::{import, kinds, meta};
use crate::exports::cases::{export, text};
use crate::support::*;

fn imported(folder: &Folder, text: String) -> Graph {
    folder.write("Assets/a.shadergraph", text);
    let import = import(folder, "Assets/a.shadergraph");
    assert_eq!(import.report.unsupported, Vec::<String>::new());
    import.graph
}

#[test]
fn sprite_and_canvas_graphs_are_sprites_whose_main_texture_is_the_sprites_own() {
    for (target, output, slot) in [
        ("UniversalSpriteUnlitSubTarget", "sprite", Some(SlotMap::BaseColor)),
        ("UniversalSpriteLitSubTarget", "sprite", Some(SlotMap::BaseColor)),
        ("UniversalCanvasSubTarget", "sprite", Some(SlotMap::BaseColor)),
        ("UniversalUnlitSubTarget", "unlit", None),
    ] {
        let folder = Folder::new();
        let mut writer = Writer { target: Some((json!({}), target)), ..Writer::default() };
        let map = writer.property("Texture2D", "Map", json!({ "m_OverrideReferenceName": "_MainTex" }));
        let color = writer.sample(json!({}), &[("Texture", map)]);
        let graph = imported(&folder, writer.showing(color, false));
        assert_eq!(graph.node(OUTPUT).unwrap().kind, output);
        assert_eq!(graph.params()["map"].image().unwrap().slot, slot);
        assert_mentions(text(&export(&graph, "a", Engine::Unity), "a.mat"), &["- _MainTex:"]);
    }
}

#[test]
fn a_fullscreen_graph_is_a_screen_effect_that_may_hold_a_screen_node() {
    for (mode, blend) in [(0, "opaque"), (2, "premultiplied"), (3, "additive"), (4, "multiply")] {
        let folder = Folder::new();
        let target = Some((json!({ "m_BlendMode": mode }), "UniversalFullscreenSubTarget"));
        let mut writer = Writer { target, ..Writer::default() };
        let slots = "UV:ScreenPosition > Output:ColorRGBA";
        let source = writer.call("UniversalSampleBuffer", slots, json!({ "m_BufferType": 2 }), &[], json!({}));
        let width = writer.call("Screen", "> Width:Vector1 Height:Vector1", json!({}), &[], json!({}));
        let color = writer.binary("Divide", &[("A", source), ("B", width)], json!({}));
        let graph = imported(&folder, writer.showing(color, false));
        assert_eq!(kinds(&graph), ["divide", "scene_color", "screen", "screen"]);
        assert_eq!(graph.input(OUTPUT, "blend").unwrap().to_string(), format!("\"{blend}\""));
        assert_mentions(text(&export(&graph, "a", Engine::Unity), "a.shader"), &["MatsmithScreenVertex"]);
    }
}

#[test]
fn a_fullscreen_graphs_position_and_blit_texture_are_the_scenes() {
    let folder = Folder::new();
    let mut writer = Writer { target: Some((json!({}), "UniversalFullscreenSubTarget")), ..Writer::default() };
    let screen = writer.property("Texture2D", "Screen", json!({ "m_OverrideReferenceName": "_BlitTexture" }));
    let seen = writer.sample(json!({}), &[("Texture", screen)]);
    let position = writer.call("Position", "> Out:Vector3", json!({ "m_Space": 2 }), &[], json!({}));
    let color = writer.binary("Multiply", &[("A", seen), ("B", position)], json!({}));
    let graph = imported(&folder, writer.showing(color, false));
    assert!(graph.nodes().any(|(_, node)| node.kind == "scene_depth"));
    assert_eq!(graph.params()["screen"].image().unwrap().builtin, Some(matsmith::graph::Builtin::SceneColor));
}

#[test]
fn scene_depth_and_reference_names_return_to_unity() {
    let folder = Folder::new();
    let mut writer = Writer::default();
    let fields = json!({ "m_DefaultReferenceName": "_FoamColor", "isMainColor": true, "m_Value": { "r": 1, "g": 1, "b": 1, "a": 1 } });
    let tint = writer.property("Color", "Foam", fields);
    let depth = writer.call("SceneDepth", "UV:ScreenPosition > Out:Vector1", json!({}), &[], json!({}));
    let color = writer.binary("Multiply", &[("A", tint), ("B", depth)], json!({}));
    let export = export(&imported(&folder, writer.showing(color, false)), "a", Engine::Unity);
    assert_mentions(text(&export, "a.shader"), &["[MainColor] _FoamColor (\"Foam\""]);
    assert_mentions(text(&export, "a.hlsl"), &["msRead_scene_depth(float2"]);
}

#[test]
fn a_subgraphs_keyword_returns_as_a_keyword_of_the_shader() {
    let folder = Folder::new();
    let mut inner = Writer::default();
    let entry = |id: u32, label: &str, ending: &str| json!({ "id": id, "displayName": label, "referenceName": ending });
    inner.keywords.push(json!({
        "m_Type": "U.ShaderKeyword", "m_ObjectId": "k", "m_Name": "Quality", "m_OverrideReferenceName": "_QUALITY",
        "m_KeywordType": 1, "m_KeywordDefinition": 1, "m_KeywordScope": 0, "m_Value": 1,
        "m_Entries": [entry(0, "Low", "LOW"), entry(1, "Best", "HIGH")],
    }));
    let slots = "Low:DynamicVector Best:DynamicVector > Out:DynamicVector";
    let picked = inner.call(
        "Keyword",
        slots,
        json!({ "m_Keyword": { "m_Id": "k" } }),
        &[],
        json!({ "Low": 0.25, "Best": 0.75 }),
    );
    inner.giving(&[("Out", "Vector1", picked)]);
    folder.write("Assets/Pick.shadersubgraph", inner.current());
    meta(&folder, "Assets/Pick.shadersubgraph", 5, "");

    let mut writer = Writer::default();
    let reference = json!({ "m_SerializedSubGraph": format!("{{\"subGraph\": {{\"guid\": \"{:032x}\"}}}}", 5) });
    let color = writer.call("SubGraph", "> Out:Vector1", reference, &[], Value::Null);
    let graph = imported(&folder, writer.showing(color, false));
    assert_eq!(graph.params()["quality"].keyword, Some(Keyword::MultiCompileLocal));
    assert_near(rgb(&draw(&graph, &ortho("quad", 2)), 0, 0), [0.75; 3], 0.002);
    let export = export(&graph, "a", Engine::Unity);
    assert_mentions(text(&export, "a.shader"), &["#pragma multi_compile_local _QUALITY_LOW _QUALITY_HIGH\n"]);
    assert_mentions(text(&export, "a.mat"), &["m_ShaderKeywords: _QUALITY_HIGH\n"]);
}

#[test]
fn a_dim_hdr_colour_returns_as_one_with_its_stored_value() {
    let folder = Folder::new();
    let mut writer = Writer::default();
    let value = json!({ "r": 0.5, "g": 0.25, "b": 0, "a": 1 });
    let glow = writer.property(
        "Color",
        "Glow",
        json!({ "m_DefaultReferenceName": "_Glow", "m_ColorMode": 1, "m_Value": value }),
    );
    let export = export(&imported(&folder, writer.showing(glow, false)), "a", Engine::Unity);
    assert_mentions(text(&export, "a.shader"), &["[HDR] _Glow (\"Glow\", Color) = (0.5, 0.25, 0, 1)"]);
}
