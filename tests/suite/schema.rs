//! `matsmith schema`. The ignored tests run Taplo, from `TAPLO` or the PATH.

use std::collections::BTreeSet;
use std::process::Command;

use matsmith::graph::scene::{Ground, Instances, SceneCamera, SceneLight, SceneObject, SceneSlot};
use matsmith::graph::{
    Blend, Builtin, ColorSpace, Green, Image, Keyword, Note, NoteColor, Param, ParamType, Scene, SlotMap,
};
use serde_json::{Value, json};

use crate::support::*;

const OWN_NODE: &str = "/// Adds rust.\nfn node(\n/// How much of it.\namount: f32,\n) -> f32 { return amount; }";

fn schema(folder: &Folder) -> Value {
    serde_json::from_str(&folder.run("schema").ok().out).unwrap()
}

fn keys(object: &Value) -> BTreeSet<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn it_has_every_node_with_its_ports_and_the_projects_own() {
    let folder = Folder::new();
    folder.write("nodes/rust.wgsl", OWN_NODE);
    folder.write("props/nodes/deep.wgsl", OWN_NODE);
    folder.write("props/code/by_path.wgsl", OWN_NODE);
    folder.write("props/a.graph.toml", unlit("nodes.n = { type = \"code/by_path.wgsl\" }", "1"));
    let schema = schema(&folder);
    let groups = schema["definitions"]["node_ports"]["allOf"].as_array().unwrap();
    let rules: Vec<&Value> = groups.iter().flat_map(|group| group["then"]["allOf"].as_array().unwrap()).collect();
    let table =
        |kind: &Value| &rules.iter().find(|rule| rule["if"]["properties"]["type"]["const"] == *kind).unwrap()["then"];
    for kind in ["rust", "deep", "code/by_path.wgsl"] {
        assert_eq!(table(&json!(kind))["description"], "Adds rust.");
        assert_eq!(table(&json!(kind))["properties"]["amount"]["description"], "How much of it.");
    }
    let nodes: Vec<Value> = serde_json::from_str(&folder.run("nodes --json").ok().out).unwrap();
    for node in &nodes {
        for input in node["inputs"].as_array().unwrap() {
            let port = &table(&node["type"])["properties"][input["name"].as_str().unwrap()];
            assert!(port.is_object(), "{node}");
            for option in input["options"].as_array().into_iter().flatten() {
                assert!(port["else"]["enum"].as_array().unwrap().contains(option), "{node}");
            }
        }
    }
}

/// The names that serde lists when it refuses a value.
fn accepted<T: serde::de::DeserializeOwned>(refused: Value) -> BTreeSet<String> {
    let message = serde_json::from_value::<T>(refused).err().unwrap().to_string();
    message.split('`').skip(3).step_by(2).map(str::to_owned).collect()
}

#[test]
fn its_fixed_part_has_the_readers_keys_and_choices() {
    let schema = schema(&Folder::new());
    let at = |pointer: &str| schema["definitions"].pointer(pointer).unwrap();
    for (pointer, names) in [
        ("/texture/properties/builtin", accepted::<Builtin>(json!("?"))),
        ("/texture/properties/slot", accepted::<SlotMap>(json!("?"))),
        ("/color_space", accepted::<ColorSpace>(json!("?"))),
        ("/green", accepted::<Green>(json!("?"))),
        ("/curve/properties/blend", accepted::<Blend>(json!("?"))),
        ("/parameter/properties/type", accepted::<ParamType>(json!("?"))),
        ("/parameter/properties/keyword", accepted::<Keyword>(json!("?"))),
    ] {
        assert_eq!(serde_json::from_value::<BTreeSet<String>>(at(pointer)["enum"].clone()).unwrap(), names);
    }
    let image_keys = accepted::<Image>(json!({ "?": 0 }));
    assert!(image_keys.len() > 5 && image_keys.iter().all(|key| at("/texture/properties").get(key).is_some()));
    for (name, fields) in [
        ("parameter", json!(Param::default())),
        ("scene", json!(Scene::default())),
        ("camera", json!(SceneCamera::default())),
        ("ground", json!(Ground::default())),
        ("light", json!(SceneLight::default())),
        ("object", json!(SceneObject::default())),
        ("slot", json!(SceneSlot::default())),
        ("note", json!(Note { frame: true, color: Some(NoteColor([0; 3])), ..Note::default() })),
        ("instances", json!(Instances::default())),
    ] {
        assert!(keys(&fields).is_subset(&keys(&at(&format!("/{name}"))["properties"])), "{name}");
    }
}

#[test]
fn a_new_project_has_it_and_keeps_an_edited_one() {
    let folder = Folder::new();
    folder.run("new . --template toon").ok();
    assert!(folder.read("matsmith.schema.json") == folder.run("schema").ok().out);
    assert_mentions(&folder.read(".taplo.toml"), &["*.graph.toml", "*.material.toml", "matsmith.schema.json"]);
    for name in ["matsmith.schema.json", ".taplo.toml"] {
        folder.write(name, "mine");
    }
    folder.run("new . --template phong").exits(0, &["out of date"]);
    assert_eq!([folder.read("matsmith.schema.json"), folder.read(".taplo.toml")], ["mine", "mine"]);
}

/// A project that `new` has set up for Taplo.
fn project() -> Folder {
    let folder = Folder::new();
    folder.write("nodes/rust.wgsl", OWN_NODE);
    folder.run("new .").ok();
    folder
}

fn taplo(folder: &Folder, files: &[&str]) -> Ran {
    let mut taplo = Command::new(std::env::var_os("TAPLO").unwrap_or("taplo".into()));
    taplo.arg("lint").args(files).current_dir(folder.path("")).output().expect("Taplo is not installed").into()
}

#[test]
#[ignore = "needs Taplo"]
fn taplo_accepts_the_gallery_and_the_frozen_projects() {
    let folder = project();
    for source in
        ["graphs", "tests/files/version1", "tests/files/version1_additions", "tests/files/version1_additions_2"]
    {
        for file in matsmith::internals::walk(&repo(source)) {
            folder.write(file.strip_prefix(repo("")).unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
        }
    }
    folder.run("schema -o matsmith.schema.json").ok();
    taplo(&folder, &[]).ok();
    // It did look that deep.
    folder.write("graphs/matcaps/wrong.graph.toml", unlit("", "\"red\""));
    taplo(&folder, &[]).exits(1, &["wrong.graph.toml"]);
}

#[test]
#[ignore = "needs Taplo"]
fn taplo_refuses_the_mistakes_that_check_reports() {
    let folder = project();
    let mistakes = [
        r#"nodes.n = { type = "multipy" }"#,
        r#"nodes.n = { a = 1 }"#,
        r#"nodes.n = { type = "multiply", c = 1 }"#,
        r#"nodes.n = { type = "multiply", a = "other" }"#,
        r#"nodes.n = { type = "multiply", a = "0.5" }"#,
        r##"nodes.n = { type = "multiply", a = "#ff880" }"##,
        r#"nodes.n = { type = "multiply", a = [1, 2, 3, 4, 5] }"#,
        r#"nodes.n = { type = "rust", amuont = 1 }"#,
        r#"nodes.n = { type = "sample_texture", wrap = "clmap" }"#,
        r#"nodes.n = { type = "sample_texture", texture = 1 }"#,
        r#"nodes.n = { type = "sample_texture", texture = { builtin = "whit" } }"#,
        r#"nodes.n = { type = "sample_texture", texture = { color_space = "srgb" } }"#,
        r#"nodes.n = { type = "sample_gradient", gradient = { gradient = [] } }"#,
        r#"node.n = { type = "multiply" }"#,
        r#"params.p = { type = "flaot" }"#,
        r#"params.p = { type = "float", value = 1 }"#,
        r#"params.p = { type = "texture", default = 1 }"#,
        r#"scene.camera = { zom = 2 }"#,
        r#"scene.objects.a = { mesh = "spere" }"#,
    ];
    let mut texts: Vec<String> = mistakes.iter().map(|mistake| unlit(mistake, "1")).collect();
    texts.extend([unlit("", "1\nroughness = 1"), unlit("", "1").replace("version = 1", "version = 2")]);
    let files = texts.iter().enumerate().map(|(number, text)| (format!("m{number}.graph.toml"), text.as_str()));
    for (name, text) in
        files.chain([("m.material.toml".to_owned(), "version = 1\ngraph = \"matcap.graph.toml\"\ntint = 1")])
    {
        folder.write(&name, text);
        assert_eq!(folder.run(&format!("check {name} --deny-warnings")).status, 1, "{text}");
        assert_eq!(taplo(&folder, &[&name]).status, 1, "{text}");
    }
    folder.write("right.graph.toml", unlit(r#"nodes.n = { type = "rust", amount = 1 }"#, "\"@n\""));
    taplo(&folder, &["right.graph.toml"]).ok();
}
