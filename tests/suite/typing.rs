//! Graphs as people save, type and merge them.

use std::process::Command;

use matsmith::graph::{Edit, Graph, Node, OUTPUT};

use crate::support::*;

const CLEAN: &str = r##"version = 1
[nodes.read]
type = "sample_texture"
texture = "my maps/été.png"
[nodes.dim]
type = "dim"
x = "@read.rgb"
by = 1.0
tint = "#ffcc80"
[output]
type = "unlit"
color = "@dim"
"##;
const DIM: &str = "/// Dims.\nfn node(x: vec3f, by: f32, tint: vec3f) -> vec3f {\n    return x * by * tint;\n}\n";

fn project() -> Folder {
    let folder = Folder::new();
    folder.image("my maps/été.png", 1, 1, |_, _| [255, 128, 255]);
    folder.write("nodes/dim.wgsl", DIM);
    folder
}

#[test]
fn other_spellings_give_the_same_picture() {
    let expected = linear([255, 128, 255]) * linear([0xff, 0xcc, 0x80]);
    let check = |folder: &Folder, name: &str, text: &str| {
        folder.write(name, text);
        folder.run("check .").exits(0, &["2 files: no problems"]);
        assert_near(rgb(&draw(&Graph::load(folder.path(name)).unwrap(), &ortho("quad", 1)), 0, 0), expected, 2e-3);
    };
    let texts = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace("\"my maps/été.png\"", r"'.\my maps\été.png'"),
        CLEAN.replace("my maps/", r"my maps\\"),
        CLEAN.replace("1.0", "1").replace("ffcc80", "FFCC80"),
        CLEAN.replace("version = 1", "version = 1.0").replace(" = ", "\t=\t"),
    ];
    texts.iter().for_each(|text| check(&project(), "g.graph.toml", text));
    let folder = project();
    std::fs::rename(folder.path("my maps/été.png"), folder.path("my maps/ÉTÉ.PNG")).unwrap();
    std::fs::remove_file(folder.path("nodes/dim.wgsl")).unwrap();
    folder.write("nodes/dim.WGSL", format!("\u{feff}{}", DIM.replace('\n', "\r\n")));
    check(&folder, "Mön graphe.GRAPH.TOML", &CLEAN.replace("été.png", "ÉTÉ.PNG"));
}

#[test]
fn a_slip_gets_a_message_that_names_it() {
    let folder = project();
    let mut slips = vec![
        ("1.0", "0,5", 1, "decimal comma"),
        ("\"#ffcc80\"", "[0,5, 1]", 0, "decimal comma"),
        ("\"#ffcc80\"", "[0,5, 0,25, 1]", 1, "decimal comma"),
        ("by = ", "by\u{a0}= ", 1, "no-break space"),
        ("\"dim\"", "“dim”", 1, "straight quotes"),
        ("\"sample_texture\"", "\"Sample_Texture\"", 1, "did you mean `sample_texture`"),
        ("my maps/", r"my maps\", 1, "write `/` between folders"),
        ("my maps/été", r"my maps\tiles", 1, "write `/` between folders"),
        ("by = 1.0", "<<<<<<< HEAD\nby = 1\n=======\nby = 2\n>>>>>>> theirs", 1, "conflict markers"),
    ];
    // Other systems find these files.
    if cfg!(target_os = "linux") {
        slips.extend([
            ("my maps", "My Maps", 1, "letter case differs: did you mean `my maps`"),
            ("été.png", "été.PNG", 1, "letter case differs"),
            ("été", "e\u{301}te\u{301}", 1, "accents"),
            ("my maps", r"C:\\Users\\art", 1, "another computer"),
        ]);
    }
    for (clean, slip, status, saying) in slips {
        folder.write("g.graph.toml", CLEAN.replace(clean, slip));
        folder.run("check g.graph.toml").exits(status, &[saying]);
    }
    folder.write("nodes/dim.wgsl", format!("<<<<<<< HEAD\n{DIM}=======\n{DIM}>>>>>>> theirs\n"));
    folder.run("check nodes").exits(1, &["conflict markers"]);
}

const SHARED: &str = r#"version = 1

[nodes.coords]
type = "uv"

[nodes.wave]
type = "sin"
x = "@coords"

[nodes.soft]
type = "saturate"
x = "@wave"

[output]
type = "unlit"
color = "@soft"

[layout]
coords = [0, 0]
wave = [200, 0]
soft = [400, 0]
".output" = [600, 0]
"#;

#[test]
fn two_branches_that_each_add_a_node_of_one_type_merge_by_themselves() {
    let folder = Folder::new();
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
        let ran = Ran::from(git.args(arguments.split(' ')).current_dir(folder.path("")).output().unwrap());
        assert_eq!(ran.status, 0, "{}{}", ran.out, folder.read("g.graph.toml"));
    };
    let path = folder.write("g.graph.toml", SHARED);
    assert_eq!(Graph::load(&path).unwrap().free_id("multiply"), "multiply", "only branches need tags");
    ["init -b trunk", "add .", "commit -m start"].into_iter().for_each(git);
    fastrand::seed(1);
    let branch = |name: &str, source: &str, (reader, port): (&str, &str)| {
        git(&format!("checkout -b {name} trunk"));
        let mut graph = Graph::load(&path).unwrap();
        let id = graph.free_id("multiply");
        graph.apply(Edit::AddNode(Node::new(&id, "multiply").with("a", source).at([100.0, 100.0]))).unwrap();
        graph.apply(Edit::set(reader, port, &*format!("@{id}"))).unwrap();
        graph.save(&path).unwrap();
        git("commit -am more");
        id
    };
    let ids = [branch("tiling", "@coords", ("wave", "x")), branch("tint", "@soft", (OUTPUT, "color"))];
    git("merge tiling -m both");
    let merged = Graph::load(&path).unwrap();
    let order = Vec::from_iter(merged.nodes().map(|(_, node)| node.id.as_str()));
    assert_eq!(order, ["coords", &ids[0], "wave", "soft", &ids[1], OUTPUT]);
    assert!(merged.nodes().all(|(_, node)| node.place.is_some()));
    folder.run("check g.graph.toml").exits(0, &["no problems"]);
}
