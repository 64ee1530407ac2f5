//! Unity's `.mat` files.

use matsmith::graph::{Builtin, ColorSpace, Graph, Value};
use serde_json::json;

use super::meta;
use super::writer::{End, Writer};
use crate::support::*;

pub const GRAPH_GUID: u32 = 1;

/// The text of a `.mat` file. `fields` and `saved` are lines of the material and of its saved properties.
pub fn mat(shader: u32, fields: &str, saved: &str) -> String {
    let indented = |text: &str, indent: &str| text.lines().map(|line| format!("{indent}{line}\n")).collect::<String>();
    format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &-77\nMonoBehaviour:\n  version: 7\n\
         --- !u!21 &2100000\nMaterial:\n  m_Shader: {{fileID: 4800000, guid: {shader:032x},\n    type: 3}}\n\
         {}  m_SavedProperties:\n    serializedVersion: 3\n{}--- !u!114 &78\nMonoBehaviour:\n  version: 1\n",
        indented(fields, "  "),
        indented(saved, "    "),
    )
}

pub fn texture(name: &str, guid: u32, tiling: [f32; 2], offset: [f32; 2]) -> String {
    format!(
        "- {name}:\n    m_Texture: {{fileID: 2800000, guid: {guid:032x}, type: 3}}\n    \
         m_Scale: {{x: {}, y: {}}}\n    m_Offset: {{x: {}, y: {}}}\n",
        tiling[0], tiling[1], offset[0], offset[1]
    )
}

fn parent(guid: u32) -> String {
    format!("m_Parent: {{fileID: 2100000, guid: {guid:032x}, type: 2}}\n")
}

/// A property whose reference name is `_NAME`.
pub fn property(writer: &mut Writer, class: &str, name: &str, mut fields: serde_json::Value) -> End {
    fields["m_DefaultReferenceName"] = format!("_{name}").into();
    writer.property(class, name, fields)
}

pub fn save_graph(folder: &Folder, writer: Writer, color: End) {
    folder.write("Assets/Shaders/Rock.shadergraph", writer.showing(color, false));
    meta(folder, "Assets/Shaders/Rock.shadergraph", GRAPH_GUID, "");
}

/// A project with one graph, which has a property of each kind.
fn project() -> Folder {
    let folder = Folder::new();
    let mut writer = Writer::default();
    let white = json!({ "r": 1, "g": 1, "b": 1, "a": 1 });
    let tint = property(&mut writer, "Color", "Tint", json!({ "m_Value": white }));
    property(&mut writer, "Color", "Glow", json!({ "m_Value": white, "m_ColorMode": 1 }));
    property(&mut writer, "Vector2", "Wind", json!({}));
    property(&mut writer, "Vector1", "Wear", json!({ "m_Value": 0.5 }));
    property(&mut writer, "Vector1", "Steps", json!({ "m_FloatType": 2 }));
    property(&mut writer, "Vector1", "Weather", json!({ "m_GeneratePropertyBlock": false }));
    property(&mut writer, "Boolean", "Wet", json!({ "m_Value": false }));
    folder.image("Assets/default.png", 1, 1, |_, _| [9; 3]);
    let image = meta(&folder, "Assets/default.png", 2, "");
    property(&mut writer, "Texture2D", "Mask", json!({ "m_Value": image, "m_DefaultType": 1 }));
    writer.keywords.push(json!({
        "m_Type": "U.ShaderKeyword", "m_ObjectId": "k", "m_Name": "Moss", "m_OverrideReferenceName": "_MOSS_ON",
        "m_KeywordType": 0, "m_Value": 1,
    }));
    let entry = |name: &str| json!({ "displayName": name, "referenceName": name.to_uppercase() });
    writer.keywords.push(json!({
        "m_Type": "U.ShaderKeyword", "m_ObjectId": "e", "m_Name": "Detail", "m_OverrideReferenceName": "_DETAIL",
        "m_KeywordType": 1, "m_Entries": [entry("Low"), entry("Mid"), entry("High")],
    }));
    let target = json!({ "m_AllowMaterialOverride": true, "m_SurfaceType": 0, "m_RenderFace": 2, "m_AlphaMode": 0, "m_CastShadows": true });
    writer.target = Some((target, "UniversalUnlitSubTarget"));
    save_graph(&folder, writer, tint);
    folder
}

pub fn load(folder: &Folder, name: &str) -> Graph {
    Graph::load(folder.path(&format!("out/{name}.material.toml"))).unwrap()
}

fn numbers(material: &Graph, param: &str) -> Vec<f64> {
    let (channels, width) = material.params()[param].value().unwrap().channels().unwrap();
    channels[..width].to_vec()
}

#[test]
fn a_material_holds_what_differs_from_its_graph() {
    let folder = project();
    folder.image("Assets/cracks.png", 1, 1, |_, _| [0; 3]);
    meta(&folder, "Assets/cracks.png", 3, "  sRGBTexture: 0");
    let saved = format!(
        "m_TexEnvs:\n{}{}m_Ints:\n- _Steps: 3\n\
         m_Floats:\n- _Wear: 0.5\n- _Wet: 1\n- _Weather: 7\n- _Tint: 0\n- _Stale: 1\n\
         - _MOSS: 0\n- _Cull: 2\n- _Surface: 0\n- _Blend: 2\n\
         m_Colors:\n- _Tint: {{r: 1, g: 0.2, b: 0, a: 1}}\n- _Glow: {{r: 4, g: 0.5, b: 0, a: 1}}\n\
         - _Wind: {{r: 0.5, g: -2, b: 9, a: 9}}\n",
        texture("_Mask", 3, [2.0; 2], [0.0; 2]),
        texture("_StaleMap", 99, [1.0; 2], [0.0; 2]),
    );
    let text = mat(GRAPH_GUID, "m_ValidKeywords:\n- _DETAIL_HIGH\nm_CustomRenderQueue: 2000", &saved);
    folder.write("Assets/Materials/Slate.mat", text.replace('\n', "\r\n"));
    folder.write("Assets/Materials/Standard.mat", mat(50, "", "m_Floats: []"));
    let ran = folder.run("import Assets -o out --json").exits(0, &["1 material;"]);
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(report, json!({ "unsupported": [], "warnings": [], "errors": [] }));

    let slate = load(&folder, "Materials/Slate");
    assert_eq!(slate.params()["tint"].value(), Some(Value::Color { rgb: [255, 51, 0], alpha: Some(255) }));
    assert_eq!(numbers(&slate, "glow"), [4.0, 0.5, 0.0, 1.0]);
    assert_eq!(numbers(&slate, "wind"), [0.5, -2.0]);
    for (param, value) in [("steps", 3.0), ("wet", 1.0), ("moss", 0.0), ("detail", 2.0), ("weather", 0.0)] {
        assert_eq!(numbers(&slate, param), [value], "{param}");
    }
    assert_eq!(slate.params()["mask"].image().unwrap().color_space, Some(ColorSpace::Linear));
    let written = folder.read("out/Materials/Slate.material.toml");
    assert_mentions(&written, &["\"../Shaders/Rock.graph.toml\"", "\"../../Assets/cracks.png\""]);
    assert!(!written.contains("wear") && !written.contains("tiling"), "{written}");
    assert!(!folder.path("out/Materials/Standard.material.toml").exists());
    folder.run("check out").ok();
}

#[test]
fn variants_inherit_and_older_formats_are_read() {
    let folder = project();
    let write = |name: &str, guid: u32, text: String| {
        folder.write(&format!("Assets/{name}.mat"), text);
        meta(&folder, &format!("Assets/{name}.mat"), guid, "");
    };
    let fields = "m_ShaderKeywords: _STALE\n  _MOSS_ON\nm_LockedProperties: _Steps";
    write("Base", 10, mat(GRAPH_GUID, fields, "m_Floats:\n- _Wear: 0.25\n- _Steps: 2\n- _MOSS: 1\n- _Wet: 1"));
    write("Child", 11, mat(50, &parent(10), "m_Floats:\n- _Wear: 0.75\n- _Steps: 5"));
    write("Grandchild", 12, mat(GRAPH_GUID, &parent(11), "m_Floats:\n- _MOSS: 0"));
    write("OfGraph", 13, mat(0, &parent(GRAPH_GUID), "m_Floats:\n- _Wear: 1"));
    write("Listed", 14, mat(GRAPH_GUID, "", "m_Floats:\n- first:\n    name: _Wear\n  second: .125"));
    let pair = |name: &str, value: u32| format!("  data:\n    first:\n      name: {name}\n    second: {value}\n");
    write("Repeated", 15, mat(GRAPH_GUID, "", &format!("m_Floats:\n{}{}", pair("_Wear", 2), pair("_Steps", 4))));
    folder.run("import Assets -o out").exits(0, &["6 materials"]);
    for (name, expected) in [
        ("Child", [0.75, 2.0, 1.0, 1.0]),
        ("Grandchild", [0.75, 2.0, 1.0, 0.0]),
        ("OfGraph", [1.0, 0.0, 0.0, 0.0]),
        ("Listed", [0.125, 0.0, 0.0, 0.0]),
        ("Repeated", [2.0, 4.0, 0.0, 0.0]),
    ] {
        let material = load(&folder, name);
        assert_eq!(["wear", "steps", "wet", "moss"].map(|param| numbers(&material, param)[0]), expected, "{name}");
    }
}

/// The GUID and the name are those of a project that Unity 2018 saved.
#[test]
fn a_property_without_a_reference_name_has_the_one_that_unity_derives() {
    let folder = Folder::new();
    let mut writer = Writer::default();
    let guid = "8af3a09e-67a4-4635-b719-57659fc9a4b8";
    let color = writer.property("Color", "Tint", json!({ "m_Guid": { "m_GuidSerialized": guid } }));
    save_graph(&folder, writer, color);
    folder.write("Assets/Old.mat", mat(GRAPH_GUID, "", "m_Colors:\n- Color_ED9879A1: {r: 0, g: 1, b: 0, a: 1}"));
    folder.run("import Assets/Old.mat -o out").ok();
    assert_eq!(numbers(&load(&folder, "Old"), "tint"), [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn graphs_and_materials_bring_each_other_and_edits_stay() {
    let folder = project();
    for name in ["Slate", "Chalk"] {
        folder.write(&format!("Assets/Materials/{name}.mat"), mat(GRAPH_GUID, "", "m_Floats:\n- _Wear: 0.25"));
    }
    for (number, (source, output, written)) in [
        ("Shaders/Rock.shadergraph", "/r.graph.toml", ["r.graph.toml", "materials/Slate.material.toml"]),
        ("Shaders", "", ["Rock.graph.toml", "materials/Chalk.material.toml"]),
        ("Materials", "", ["graphs/Rock.graph.toml", "Slate.material.toml"]),
        ("Materials/Slate.mat", "/s.material.toml", ["Rock.graph.toml", "s.material.toml"]),
    ]
    .into_iter()
    .enumerate()
    {
        folder.run(&format!("import Assets/{source} -o out{number}{output}")).ok();
        let wear =
            written.map(|file| numbers(&Graph::load(folder.path(&format!("out{number}/{file}"))).unwrap(), "wear"));
        assert_eq!(wear, [[0.5], [0.25]], "{source}");
    }

    folder.run("import Assets/Materials/Slate.mat -o out").ok();
    assert!(!folder.path("out/Chalk.material.toml").exists());
    for file in ["out/Rock.graph.toml", "out/Slate.material.toml"] {
        folder.write(file, folder.read(file) + "# mine\n");
    }
    folder.run("import Assets/Materials/Slate.mat -o out").exits(1, &["Slate.material.toml` has been edited"]);
    folder.run("import Assets/Materials/Chalk.mat -o out").exits(1, &["Rock.graph.toml` has been edited"]);
    assert_eq!(numbers(&load(&folder, "Chalk"), "wear"), [0.25]);
    for file in ["out/Rock.graph.toml", "out/Slate.material.toml"] {
        assert_mentions(&folder.read(file), &["# mine"]);
    }
}

#[test]
fn what_a_material_cannot_bring_is_reported() {
    let folder = project();
    let saved = format!("m_TexEnvs:\n{}m_Floats:\n- _ZTest: 6", texture("_Mask", 99, [1.0; 2], [0.0; 2]));
    folder.write("Assets/Glass.mat", mat(GRAPH_GUID, &parent(98), &saved));
    let warnings = ["parent is missing", "`Mask`: its texture is missing", "depth test"];
    folder.run("import Assets/Glass.mat -o out").exits(0, &warnings);
    assert_eq!(load(&folder, "Glass").params()["mask"].image().unwrap().builtin, Some(Builtin::Black));

    folder.write("Assets/Toon.shader", "Shader \"Toon\" {}");
    meta(&folder, "Assets/Toon.shader", 5, "");
    meta(&folder, "Assets/Bad.mat", 6, "");
    let whole = mat(GRAPH_GUID, "", "m_Floats: []");
    for (text, cause) in [
        (mat(5, "", "m_Floats: []").as_str(), "`Toon.shader`, is not a Shader Graph"),
        (mat(50, "", "m_Floats: []").as_str(), "no Shader Graph of its project"),
        (mat(GRAPH_GUID, &parent(6), "m_Floats: []").as_str(), "in a circle"),
        (&whole[..whole.find("type: 3").unwrap()], "cut short"),
        (&whole[..whole.find("  m_SavedProperties").unwrap()], "cut short"),
        ("\0\0\0\u{11}2019.4.1f1\0", "Force Text"),
    ] {
        folder.write("Assets/Bad.mat", text);
        folder.run("import Assets/Bad.mat -o out").exits(1, &["Bad.mat", cause]);
    }
    folder.run("import Assets -o all").exits(1, &["1 material; 1 failed", "binary"]);
}

#[test]
fn a_material_assigns_or_clears_a_texture_whose_default_a_graph_draws() {
    for has_default_image in [false, true] {
        let folder = Folder::new();
        folder.image("Assets/green.png", 1, 1, |_, _| [0, 255, 0]);
        let green = meta(&folder, "Assets/green.png", 2, "");
        let mut writer = Writer::default();
        let fields = json!({ "m_DefaultType": 5, "m_Value": has_default_image.then_some(green) });
        let map = property(&mut writer, "Texture2D", "Map", fields);
        let color = writer.sample(json!({}), &[("Texture", map)]);
        save_graph(&folder, writer, color);
        for (name, guid, expected) in [("Assigned", 2, [0.0, 1.0, 0.0]), ("Empty", 0, [1.0, 0.0, 0.0])] {
            let saved = format!("m_TexEnvs:\n{}", texture("_Map", guid, [1.0; 2], [0.0; 2]));
            folder.write(&format!("Assets/{name}.mat"), mat(GRAPH_GUID, "", &saved));
            folder.run("import Assets -o out").ok();
            assert_near(rgb(&draw(&load(&folder, name), &ortho("quad", 1)), 0, 0), expected, 0.002);
        }
    }
}

#[test]
fn tiling_and_offset_apply_where_unity_applies_them() {
    let folder = Folder::new();
    // Each texel holds Unity's UV, whose V points up.
    let texel = |x: u32, y: u32| image::Rgb([(x as f32 + 0.5) / 64.0, 1.0 - (y as f32 + 0.5) / 64.0, 0.0]);
    image::Rgb32FImage::from_fn(64, 64, texel).save(folder.write("Assets/uv.exr", "")).unwrap();
    meta(&folder, "Assets/uv.exr", 2, "");
    let mut inner = Writer::default();
    let input = inner.property("Texture2D", "Input", json!({}));
    let sampled = inner.sample(json!({}), &[("Texture", input)]);
    inner.giving(&[("Out", "Vector4", sampled)]);
    folder.write("Assets/Sample.shadersubgraph", inner.current());
    meta(&folder, "Assets/Sample.shadersubgraph", 3, "");
    let saved = format!("m_TexEnvs:\n{}", texture("_Map", 2, [0.5, 0.25], [0.125, 0.5]));
    folder.write("Assets/Tiled.mat", mat(GRAPH_GUID, "", &saved));

    // The pixel that is read lies at Unity's UV (3/8, 5/8).
    let plain = [0.375, 0.625, 0.0];
    let tiled = [0.375 * 0.5 + 0.125, 0.625 * 0.25 + 0.5, 0.0];
    for (reader, uses_tiling, expected) in [
        ("sample", true, tiled),
        ("sample", false, plain),
        ("subgraph", true, tiled),
        ("TextureOnly", true, plain),
        ("Offset", true, [0.125, 0.5, 0.0]),
    ] {
        let mut writer = Writer::default();
        let map = property(&mut writer, "Texture2D", "Map", json!({ "useTilingAndOffset": uses_tiling }));
        let color = match reader {
            "sample" => writer.sample(json!({}), &[("Texture", map)]),
            "subgraph" => {
                let reference = json!({ "m_SerializedSubGraph": format!("{:032x}", 3) });
                writer.call("SubGraph", "Input:Texture2DInput > Out:Vector4", reference, &[("Input", map)], json!({}))
            }
            output => {
                let slots = "In:Texture2DInput > Tiling:Vector2 Offset:Vector2 TextureOnly:Texture2D";
                let (split, _) = writer.call("SplitTextureTransform", slots, json!({}), &[("In", map)], json!({}));
                let end = writer.out(split, output);
                if output == "Offset" { end } else { writer.sample(json!({}), &[("Texture", end)]) }
            }
        };
        save_graph(&folder, writer, color);
        folder.run("import Assets/Tiled.mat -o out").ok();
        assert_near(rgb(&draw(&load(&folder, "Tiled"), &ortho("quad", 4)), 1, 1), expected, 0.005);
    }
}
