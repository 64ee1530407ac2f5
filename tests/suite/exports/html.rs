//! The one-file web page, as glslang and a reader of its text see it.

use std::process::Command;

use matsmith::export::Engine;
use matsmith::graph::Graph;
use serde_json::{Value as Json, json};

use crate::exports::cases::{self, HOSTILE, text};
use crate::exports::three::PASSES;
use crate::gallery;
use crate::support::*;

/// Under a spot light and a second light, in an environment of its own.
pub const LIT: &str = r##"version = 1
[params]
roughness = { type = "float", default = 0.3, range = [0, 1] }
[output]
type = "lit"
color = "#d08030"
metallic = 0.7
roughness = "$roughness"
[scene]
environment = "sky.exr"
background = true
camera = { yaw = 30, pitch = 20, zoom = 1.1 }
lights.lamp = { position = [1, 2, 2], color = [6, 5, 4], angle = 50 }
lights.rim = { direction = [-1, 0.2, 0], color = [0.2, 0.4, 1] }
objects.it = { mesh = "knot", position = [0.2, 0.1, 0], rotation = [0, 30, 0], scale = [1, 0.7, 1.4] }
"##;

const SPRITE: &str = r#"version = 1
[nodes]
image = { type = "sprite_texture", texture = "ramp.png" }
fade = { type = "expression", code = "uv.y" }
[output]
type = "sprite"
color = "@image.rgb"
alpha = "@fade"
"#;

/// Bands of depth on the scene's colour, and a blur of that colour.
const EFFECT: &str = r#"version = 1
[nodes]
color = { type = "scene_color" }
depth = { type = "scene_depth" }
blur = { type = "mip_pass", color = "@color" }
soft = { type = "sample_texture", texture = "@blur", lod = 3, wrap = "clamp" }
bands = { type = "expression", code = "0.5 + 0.5 * sin(12.0 * min(d, 9.0))", d = "@depth" }
both = { type = "expression", code = "c.rgb * b + 0.3 * s", c = "@color", b = "@bands", s = "@soft.rgb" }
[output]
type = "screen"
color = "@both"
"#;

/// A see-through square, which comes first, in front of one with an image.
const PANES: &str = r#"{
  "asset": { "version": "2.0" },
  "scenes": [{ "nodes": [0, 1] }],
  "nodes": [{ "mesh": 0, "translation": [0.4, -0.4, 0.3] }, { "mesh": 1 }],
  "meshes": [
    { "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] },
    { "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 1 }] }
  ],
  "materials": [
    { "name": "glass", "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [0.9, 0.2, 0.1, 0.5] } },
    { "name": "wall", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }
  ],
  "textures": [{ "source": 0 }],
  "images": [{ "uri": "ramp.png" }],
  "accessors": [
    { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6 },
    { "bufferView": 0, "componentType": 5126, "type": "VEC2", "count": 6 }
  ],
  "bufferViews": [{ "buffer": 0, "byteLength": 72, "byteStride": 12 }],
  "buffers": [{ "uri": "panes.bin", "byteLength": 72 }]
}"#;
const PANE_CORNERS: [[f32; 3]; 6] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

const SLOTS: &str = r#"version = 1
[nodes]
map = { type = "sample_texture", texture = { slot = "base_color" } }
[output]
type = "lit"
color = "@map.rgb"
alpha = "@map.a"
blend = "auto"
[scene.objects.panes]
mesh = "panes.gltf"
"#;

const MULTIPLIED: &str = r#"version = 1
nodes.tint = { type = "mesh_pass", blend = "multiply", color = [1, 0.5, 0], alpha = 0.6 }
output = { type = "unlit", color = 0.5 }
"#;

/// Instances, a ground and a second material, in the shadows of a sun, a spot light and a lamp that is among them.
pub const STAGE: &str = r##"version = 1
[params]
tint = { type = "color", default = "#e0e0e0" }
[output]
type = "lit"
color = "$tint"
environment_strength = 0.1
[scene]
shadows = true
ground = {}
camera = { yaw = 20, pitch = 35, zoom = 1.2 }
lights.sun = { direction = [-1, 1, 0.3], color = [0.3, 0.4, 0.1] }
lights.spot = { position = [9, 9, 0], color = [0, 30, 60], angle = 70 }
lights.lamp = { position = [0, 1, 2], color = [3, 0.5, 0.5] }
objects.cubes = { mesh = "cube", scale = 0.4, material = "numbered.graph.toml", instances = { count = 4, spacing = 3 } }
objects.ball = { mesh = "sphere", position = [0, 0.6, 0] }
objects.sign = { mesh = "quad", position = [0, 2.2, -1], rotation = [-50, 0, 0], material = "sign.graph.toml" }
objects.veil = { mesh = "quad", position = [0.5, 2.2, 0], material = "veil.graph.toml" }
"##;

/// Its parameter has the name of one in [`STAGE`].
const NUMBERED: &str = r#"version = 1
[params]
tint = { type = "color", default = [0.1, 0.8, 0.1] }
[nodes]
number = { type = "instance_id" }
color = { type = "expression", code = "c.rgb + vec3f(0.3 * f32(n), 0.0, 0.0)", c = "$tint", n = "@number" }
[output]
type = "lit"
color = "@color"
receive_shadows = "off"
"#;

/// One graph of each kind that a page shows, with its files in `folder`.
pub fn samples(folder: &Folder) -> Vec<(&'static str, Graph)> {
    folder.image("ramp.png", 8, 8, |x, y| [32 * x as u8, 32 * y as u8, 128]);
    let sky =
        image::Rgb32FImage::from_fn(64, 32, |x, y| [0.1, 1.5 - y as f32 / 24.0, x.abs_diff(32) as f32 / 32.0].into());
    sky.save(folder.path("sky.exr")).unwrap();
    folder.write("numbered.graph.toml", NUMBERED);
    // The sign is further away, and is drawn later.
    folder
        .write("sign.graph.toml", unlit("", "[1, 0, 0]") + "\nblend = 'blend'\nsort_priority = 1\ncast_shadows = 'on'");
    folder.write("veil.graph.toml", unlit("", "[0, 0, 1]") + "\nblend = 'blend'");
    folder.write("panes.gltf", PANES);
    folder.write("panes.bin", bytemuck::bytes_of(&PANE_CORNERS));
    let own = [
        ("lit", LIT),
        ("slots", SLOTS),
        ("sprite", SPRITE),
        ("effect", EFFECT),
        ("passes", PASSES),
        ("multiplied", MULTIPLIED),
        ("stage", STAGE),
    ];
    let from_gallery = ["matcap", "toon", "hologram"].map(|name| (name, gallery::load(name)));
    own.into_iter().map(|(name, text)| (name, folder.graph(text))).chain(from_gallery).collect()
}

#[track_caller]
pub fn page(graph: &Graph) -> String {
    text(&cases::export(graph, "page", Engine::Html), "page.html").to_owned()
}

/// What the page's viewer is given.
fn data_of(page: &str) -> Json {
    let call = page.lines().find_map(|line| line.strip_prefix("start(JSON.parse(")).unwrap();
    let json: String = serde_json::from_str(call.strip_suffix("));").unwrap()).unwrap();
    serde_json::from_str(&json).unwrap()
}

/// One member of each object in a list.
fn each(list: &Json, key: &str) -> Json {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
fn link(page: &str) {
    let folder = Folder::new();
    let data = data_of(page);
    let programs = data["programs"].as_array().unwrap();
    assert!(!programs.is_empty());
    for program in programs {
        let stages = [("pass.vert", "vertex"), ("pass.frag", "fragment")];
        let files = stages.map(|(file, stage)| folder.write(file, program[stage].as_str().unwrap()));
        let ran: Ran = Command::new("glslangValidator").arg("-l").args(files).output().unwrap().into();
        assert_eq!(ran.status, 0, "{}\n{}\n{}", folder.read("pass.vert"), folder.read("pass.frag"), ran.out);
    }
}

#[test]
fn one_small_file_is_written_and_it_names_no_host_or_path() {
    let folder = Folder::new();
    folder.write("ball.graph.toml", "version = 1\n[output]\ntype = \"lit\"\n");
    folder.run("export ball.graph.toml --to html -o out --mesh knot").ok();
    let names = matsmith::internals::walk(&folder.path("out")).map(|path| matsmith::internals::name_of(&path));
    assert_eq!(Vec::from_iter(names), ["ball.html"]);
    let page = folder.read("out/ball.html");
    assert!(page.len() < 1_500_000, "{} bytes", page.len());
    for outside in ["://", " src=", "url(", "\nimport ", "import(", "fetch(", folder.path("").to_str().unwrap()] {
        assert!(!page.contains(outside), "the page has `{outside}`");
    }
    assert_eq!([page.matches("href=").count(), page.matches("href=\"data:,\"").count()], [1, 1]);
    assert_mentions(&page, &["default-src 'none'"]);
}

#[test]
fn every_kind_of_graph_links_and_names_none_of_its_files() {
    let folder = Folder::new();
    for (name, graph) in samples(&folder) {
        let page = page(&graph);
        link(&page);
        for file in ["sky.exr", "ramp.png", "panes.gltf", ".graph.toml"] {
            assert!(!page.contains(file), "{name} names `{file}`");
        }
    }
}

#[test]
fn hostile_names_stay_text() {
    let export = cases::export(&cases::hostile(&Folder::new()), "a\"b<c>#", Engine::Html);
    let page = text(&export, "a\"b<c>#.html");
    link(page);
    assert_eq!(["<script", "</script", "<!--"].map(|tag| page.matches(tag).count()), [1, 1, 1]);
    assert!(!page.lines().any(|line| line.starts_with("INJECTED")));
    assert_mentions(page, &["<title>a&#34;b&#60;c&#62;#</title>"]);
    let data = data_of(page);
    for key in ["label", "group", "description"] {
        assert_eq!(data["parameters"][0][key], HOSTILE);
    }
}

#[test]
fn each_parameter_that_is_read_gets_a_control() {
    let body = r##"[params]
gain = { type = "float", default = 0.5, range = [0, 2], label = "Gain!", group = "Look" }
unused = { type = "float" }
way = { type = "int", default = 1, options = ["matt", "très_brillant"] }
tint = { type = "color", default = "#ff0000" }
[nodes]
some = { type = "multiply", a = "$tint", b = "$gain" }
all = { type = "multiply", a = "@some", b = "$way" }"##;
    let data = data_of(&page(&Folder::new().graph(&unlit(body, "\"@all\""))));
    let parameters = &data["parameters"];
    assert_eq!(each(parameters, "label"), json!(["Gain!", "Way", "Tint"]));
    assert_eq!(each(parameters, "group"), json!(["Look", null, null]));
    assert_eq!(each(parameters, "type"), json!(["float", "int", "color"]));
    assert_eq!(each(parameters, "value"), json!([[0.5], [1], [1.0, 0.0, 0.0, 1.0]]));
    assert_eq!(parameters[0]["range"], json!([0.0, 2.0]));
    assert_eq!(parameters[1]["options"], json!(["Matt", "Très Brillant"]));
}

#[test]
fn only_the_attributes_that_are_read_are_embedded() {
    let locations = |node: &str| each(&data_of(&page(&showing(node)))["meshes"][0]["attributes"], "location");
    assert_eq!(locations(r#"type = "position""#), json!([0]));
    assert_eq!(locations(r#"type = "bitangent""#), json!([0, 1, 2]));
    assert_eq!(locations(r#"type = "vertex_color""#), json!([0, 7]));
}

#[test]
fn slots_have_their_own_maps_and_share_the_environment() {
    let folder = Folder::new();
    let (_, graph) = samples(&folder).into_iter().find(|(name, _)| *name == "slots").unwrap();
    let data = data_of(&page(&graph));
    assert_eq!(each(&data["draws"], "range"), json!([{ "first": 0, "count": 6 }, { "first": 6, "count": 6 }]));
    assert_eq!(each(&each(&data["draws"], "state"), "blend"), json!(["over", null]));
    assert_eq!(each(&data["draws"], "isTransparent"), json!([true, false]));
    assert_eq!(data["images"].as_array().unwrap().len(), 3);
}

#[test]
fn the_whole_scene_is_in_the_page() {
    let folder = Folder::new();
    folder.write("figure.glb", std::fs::read(repo("graphs/meshes/figure.glb")).unwrap());
    let scene = "[scene]\nshadows = true\nground = {}\nobjects.hero = { mesh = 'figure.glb' }\n\
        objects.a = { mesh = 'cube' }\nobjects.b = { mesh = 'cube' }";
    let export = cases::export(&folder.graph(&unlit(scene, "1")), "page", Engine::Html);
    assert!(export.warnings.is_empty(), "{:?}", export.warnings);
    let data = data_of(text(&export, "page.html"));
    assert_eq!(each(&data["objects"], "mesh"), json!([0, 1, 1, 2]));
    assert_eq!(each(&each(&data["meshes"], "animation"), "duration"), json!([2.0, null, null]));
    assert_eq!(data["isAnimated"], true);
    assert_eq!(data["shadows"]["draws"].as_array().unwrap().len(), data["draws"].as_array().unwrap().len());
}

#[test]
fn a_backdrop_or_another_material_that_a_page_cannot_run_gives_a_warning() {
    let folder = Folder::new();
    let nodes = "[nodes]\nit = { type = 'uv_pass', color = 1 }\nread = { type = 'sample_texture', texture = '@it' }";
    folder.write("other.graph.toml", unlit(nodes, "'@read.rgb'"));
    let scene = "[scene]\nobjects.a = { mesh = 'quad' }\nground = { material = 'other.graph.toml' }";
    let export = cases::export(&folder.graph(&unlit(scene, "1")), "page", Engine::Html);
    assert_mentions(&export.warnings[0].to_string(), &["other.graph.toml", "plain", "UV Pass"]);
    assert_eq!(each(&data_of(text(&export, "page.html"))["draws"], "object"), json!([0, 1]));

    let backdrop = format!("{nodes}\nsky = {{ type = 'screen_pass', color = '@read.rgb', order = -1 }}");
    let export = cases::export(&folder.graph(&unlit(&backdrop, "1")), "page", Engine::Html);
    assert_mentions(&export.warnings[0].to_string(), &["backdrops are left out", "UV Pass"]);
}

#[test]
fn passes_that_draw_the_scene_or_remember_are_refused() {
    let refusal = |nodes: &str| {
        let body = format!("[nodes]\n{nodes}\nread = {{ type = \"sample_texture\", texture = \"@it\" }}");
        let graph = Folder::new().graph(&unlit(&body, "\"@read.rgb\""));
        cases::try_export(&graph, "page", Engine::Html).unwrap_err().to_string()
    };
    assert_mentions(&refusal(r#"it = { type = "uv_pass", color = 1 }"#), &["node `it`", "a web page", "UV Pass"]);
    let feedback = "old = { type = \"previous_frame\" }\nit = { type = \"texture_pass\", color = \"@old\" }";
    assert_mentions(&refusal(feedback), &["node `it`", "previous frame"]);
}
