//! Material files: one graph, many looks.

use glam::Vec3;
use matsmith::graph::{Edit, Graph};

use crate::support::*;

pub const PAINT: &str = r##"version = 1
[params]
tint = { type = "color", default = "#ffffff" }
map = { type = "texture" }
[nodes]
read = { type = "sample_texture", texture = "$map" }
tinted = { type = "multiply", a = "@read", b = "$tint" }
[output]
type = "unlit"
color = "@tinted"
"##;

pub fn material(graph: &str, rest: &str) -> String {
    format!("version = 1\ngraph = \"{graph}\"\n{rest}\n")
}

fn pixel(folder: &Folder, name: &str, x: u32, y: u32) -> [u8; 4] {
    image::open(folder.path(name)).unwrap().into_rgba8()[(x, y)].0
}

#[test]
fn a_folder_of_materials_renders_with_each_ones_overrides_and_mesh() {
    let folder = Folder::new();
    folder.write("art/paint.graph.toml", PAINT);
    folder.image("art/props/wood.png", 1, 1, |_, _| [200, 100, 50]);
    folder.write("art/props/wedge.obj", "v -1 -1 0\nv 1 -1 0\nv -1 1 0\nf 1 2 3\n");
    folder.write(
        "art/paint.material.toml",
        material("paint.graph.toml", "mesh = \"quad\"\n[params]\ntint = \"#00ff00\""),
    );
    let wood = material("../paint.graph.toml", "mesh = \"wedge.obj\"\n[params]\nmap = \"wood.png\"");
    folder.write("art/props/crate.material.toml", &wood);

    folder.run("check art").exits(0, &["no problems"]);
    folder.run("render art -o out --ortho --size 16x16").ok();
    assert_eq!([pixel(&folder, "out/paint.png", 8, 8), pixel(&folder, "out/paint.png", 0, 0)], [[255; 4], [0; 4]]);
    assert_eq!(pixel(&folder, "out/paint.material.png", 0, 0), [0, 255, 0, 255]);
    let wedge = [(2, 13), (13, 2)].map(|(x, y)| pixel(&folder, "out/props/crate.png", x, y));
    assert_eq!(wedge, [[200, 100, 50, 255], [0; 4]]);

    folder
        .run("render art/props/crate.material.toml -o one.png --mesh quad --ortho --size 16x16 --set tint=1,0,0")
        .ok();
    assert_eq!(pixel(&folder, "one.png", 13, 2), [200, 0, 0, 255]);
    folder.run("fmt art").ok();
    assert_eq!(folder.read("art/props/crate.material.toml"), wood);
}

#[test]
fn a_material_turns_one_normal_maps_green_over() {
    let folder = Folder::new();
    let nodes =
        "[params]\nbumps = { type = \"texture\" }\n[nodes]\nn = { type = \"normal_map\", texture = \"$bumps\" }";
    folder.graph(&unlit(nodes, "\"@n\""));
    folder.image("up.png", 1, 1, |_, _| [128, 204, 230]);
    for (value, y) in [("\"up.png\"", 0.6), ("{ file = \"up.png\", green = \"down\" }", -0.6)] {
        let file = folder.write("m.material.toml", material("test.graph.toml", &format!("params.bumps = {value}")));
        assert_near(rgb(&draw(&Graph::load(file).unwrap(), &ortho("quad", 1)), 0, 0), [0.0, y, 0.8], 1e-2);
    }
}

#[test]
fn a_material_follows_a_renamed_parameter_and_saves_only_its_overrides() {
    let folder = Folder::new();
    folder.write(
        "paint.graph.toml",
        PAINT.replace("$tint", "$hue").replace("tint = {", "hue = { former_names = [\"tint\"],"),
    );
    let text = material("paint.graph.toml", "\n[params]\n# Warm.\ntint = [1, 0.5, 0]");
    let mut graph = Graph::load(folder.write("m.material.toml", &text)).unwrap();
    assert_near(rgb(&draw(&graph, &ortho("quad", 1)), 0, 0), Vec3::new(1.0, 0.5, 0.0), 1e-3);

    let param = graph.params()["hue"].clone().with_default([0.0, 0.0, 1.0].into());
    graph.apply(Edit::SetParam { name: "hue".into(), param }).unwrap();
    assert_eq!(graph.to_text(), text.replace("[1, 0.5, 0]", "[0, 0, 1]"));
    assert!(graph.apply(Edit::RemoveNode("read".into())).is_err());
}

#[test]
fn a_materials_mistakes_are_reported_on_its_own_lines() {
    let folder = Folder::new();
    folder.write("paint.graph.toml", PAINT);
    let check = |text: String| {
        folder.write("m.material.toml", text);
        folder.run("check m.material.toml")
    };
    let with = |rest: &str| check(material("paint.graph.toml", rest));
    with("[params]\ntnit = 1").exits(1, &["m.material.toml:4", "did you mean `tint`"]);
    with("[params]\ntint = \"a.png\"").exits(1, &["m.material.toml:4", "wrong type"]);
    with("[params]\n\nmap = \"gone.png\"").exits(1, &["m.material.toml:5", "gone.png"]);
    with("[params]\ndropped = 1").exits(0, &["warning", "no parameter `dropped`"]);
    folder.write(
        "reused.graph.toml",
        PAINT.replace("[params]", "[params]\nhue = { type = 'color', former_names = ['tint'] }"),
    );
    check(material("reused.graph.toml", "[params]\ntint = 1")).exits(0, &["m.material.toml:4", "former name of `hue`"]);
    check(material("reused.graph.toml", "[params]\ntint = 1\nhue = 0")).exits(0, &["no problems"]);
    with("mesh = \"gone.glb\"").exits(1, &["gone.glb"]);
    check(material("pant.graph.toml", "")).exits(1, &["pant.graph.toml"]);
    check(material("m.material.toml", "")).exits(1, &["is not a graph"]);
    check("version = 1\n".to_owned()).exits(1, &["needs a `graph`"]);
}
