//! The file format, edits and history.

use matsmith::graph::{Change, Edit, EditError, Graph, Image, Node, Note, NoteColor, OUTPUT, Param, ParamType, Value};
use matsmith::internals::History;

use crate::support::{Folder, assert_mentions};

pub const FILE: &str = r##"# A header.
version = 1
author = "unknown keys stay"

[params.tint]   # why it is here
type = "color"
default = "#FF8800"
studio_id = 7

[params.gloss]
type = 'float'
default = 1.0

# About the noise.
[nodes."my noise"]
type = "from_the_future"
_note = { by = "a tool" }
scale = 4.50   # four and a half
ramp = { gradient = [[0, "#000000"], [1, "#ffffff"]] }

[nodes.shade]
b = "$tint"
type = "mix"
a = "@my noise.value"
t = 0.25

[output]
type = "unlit"
color = "@shade"

[layout]
shade = [10, 20]
long_gone = [1, 2]

[pipeline]
stage = "review"
"##;

fn edited(text: &str, edits: impl IntoIterator<Item = Edit>) -> String {
    let mut graph = Graph::parse(text).unwrap();
    for edit in edits {
        graph.apply(edit).unwrap();
    }
    let saved = graph.to_text();
    assert_eq!(Graph::parse(&saved).unwrap(), graph, "the save lost something:\n{saved}");
    saved
}

#[test]
fn an_unchanged_graph_saves_byte_for_byte() {
    for text in [FILE.to_owned(), FILE.replace('\n', "\r\n"), format!("\u{feff}{}", FILE.trim_end())] {
        assert_eq!(edited(&text, []), text);
        assert_eq!(edited(&text, [Edit::set("shade", "t", 0.5), Edit::set("shade", "t", 0.25)]), text);
    }
}

#[test]
fn one_edit_changes_one_line_and_keeps_its_comment() {
    for text in [FILE.to_owned(), format!("\u{feff}{}", FILE.replace('\n', "\r\n"))] {
        assert_eq!(edited(&text, [Edit::set("my noise", "scale", 2.0)]), text.replace("4.50", "2"));
    }
    let place = Edit::Place { node: "shade".into(), at: [30.0, -5.0] };
    assert_eq!(edited(FILE, [place]), FILE.replace("[10, 20]", "[30, -5]"));
    assert_eq!(edited(FILE, [Edit::unset("shade", "t")]), FILE.replace("t = 0.25\n", ""));
}

#[test]
fn a_new_node_goes_after_the_last() {
    let saved = edited(FILE, [Edit::AddNode(Node::new("wave", "sin").with("x", "@shade"))]);
    assert_eq!(saved, FILE.replace("[output]", "[nodes.wave]\ntype = \"sin\"\nx = \"@shade\"\n\n[output]"));
}

#[test]
fn renaming_keeps_place_comments_and_wires() {
    let saved = edited(FILE, [Edit::RenameNode { from: "my noise".into(), to: "clouds".into() }]);
    assert_eq!(saved, FILE.replace("\"my noise\"", "clouds").replace("@my noise", "@clouds"));
    let saved = edited(FILE, [Edit::RenameParam { from: "tint".into(), to: "dye".into() }]);
    assert_eq!(saved, FILE.replace("tint", "dye"));
}

#[test]
fn parameters_reorder_with_their_comments() {
    let saved = edited(FILE, [Edit::MoveParam { name: "gloss".into(), index: 0 }]);
    assert!(saved.find("[params.gloss]").unwrap() < saved.find("[params.tint]   # why it is here").unwrap());
    assert_eq!(saved.len(), FILE.len());
}

#[test]
fn removing_cuts_wires_and_a_removed_parameter_leaves_its_value() {
    let graph =
        Graph::parse(&edited(FILE, [Edit::RemoveNode("my noise".into()), Edit::RemoveParam("tint".into())])).unwrap();
    assert_eq!(graph.input("shade", "a"), None);
    assert_eq!(graph.input("shade", "b"), Some(&Value::Color { rgb: [255, 136, 0], alpha: None }));
    assert_eq!(graph.topology().edge_count(), 1);
}

#[test]
fn inline_and_dotted_tables_can_be_edited() {
    let text =
        "version = 1\noutput = { type = \"unlit\" }\n[nodes]\na = { type = \"sin\", x = 1 } # kept\nb.type = \"cos\"\n";
    let edits = [
        Edit::set("a", "x", 2.0),
        Edit::set("b", "x", "@a"),
        Edit::AddNode(Node::new("c", "abs")),
        Edit::set(OUTPUT, "color", "@c"),
    ];
    assert_mentions(&edited(text, edits), &["a = { type = \"sin\", x = 2 } # kept", "b.x = \"@a\""]);
}

#[test]
fn a_graph_built_in_code_is_written_in_the_usual_order() {
    let mut graph = Graph::default();
    let node = Node::new("s", "mine")
        .with("type", 3.0)
        .with("name", Value::Text("@not a wire".into()))
        .with("map", Image::file("a b.png"));
    let note = Note {
        text: "two\nlines \"quoted\"".into(),
        frame: true,
        color: Some(NoteColor([1, 128, 255])),
        at: [1.0, 2.0],
        size: [3.0, 4.0],
    };
    graph.apply(Edit::AddNode(node.at([0.0, 5.0]))).unwrap();
    graph.apply(Edit::SetParam { name: "a \"b\"".into(), param: Param::new(ParamType::Vec2, [1.0, 0.5]) }).unwrap();
    graph.apply(Edit::SetNote { id: "n".into(), note: Some(note) }).unwrap();
    let text = graph.to_text();
    let expected = "version = 1\n\n[params.'a \"b\"']\ntype = \"vec2\"\ndefault = [1, 0.5]\n\n[nodes.s]\ntype = \"mine\"\n\
        name = { text = \"@not a wire\" }\nmap = { file = \"a b.png\" }\n\n[nodes.s._inputs]\ntype = 3\n\n\
        [output]\ntype = \"unlit\"\n\n[layout]\ns = [0, 5]\n";
    assert!(text.starts_with(expected), "{text}");
    assert_eq!(Graph::parse(&text).unwrap(), graph);
}

#[test]
fn edits_say_how_much_they_changed_or_why_not() {
    let mut graph = Graph::parse(FILE).unwrap();
    assert_eq!(graph.apply(Edit::set("shade", "t", 0.25)), Ok(Change::Nothing));
    assert_eq!(graph.apply(Edit::set("shade", "t", 0.3)), Ok(Change::Values));
    assert_eq!(graph.apply(Edit::set("shade", "t", [0.3, 0.4])), Ok(Change::Structure));
    assert_eq!(graph.apply(Edit::AddNode(Node::new("shade", "add"))), Err(EditError::Taken("shade".into())));
    assert_eq!(graph.apply(Edit::AddNode(Node::new("a.b", "add"))), Err(EditError::BadName));
    assert_eq!(graph.apply(Edit::RemoveNode(OUTPUT.into())), Err(EditError::Output));
}

#[test]
fn a_gesture_is_one_step_and_undo_gives_the_first_file() {
    let mut history = History::new(Graph::parse(FILE).unwrap());
    for value in [0.3, 0.4, 0.5] {
        history.apply([Edit::set("shade", "t", value)]).unwrap();
    }
    history.end_gesture();
    assert!(history.apply([Edit::set("shade", "t", 0.9), Edit::RemoveNode("absent".into())]).is_err());
    history.apply([Edit::RemoveNode("shade".into())]).unwrap();
    history.undo();
    assert_eq!(history.graph().to_text(), FILE.replace("0.25", "0.5"));
    history.undo();
    assert_eq!(history.graph().to_text(), FILE);
    assert!(!history.can_undo());
    history.redo();
    assert_eq!(history.graph().input("shade", "t"), Some(&Value::Number(0.5)));
}

#[test]
fn a_note_whose_colour_is_invalid_stays_without_one() {
    let notes = "[layout.\".notes\"]\na = { color = \"#0a141e\" }\nb = { color = \"red\" }\nc = { color = 7 }\n";
    let graph = Graph::parse(&format!("version = 1\n[output]\ntype = \"unlit\"\n{notes}")).unwrap();
    let colors = Vec::from_iter(graph.notes().values().map(|note| note.color));
    assert_eq!(colors, [Some(NoteColor([10, 20, 30])), None, None]);
}

#[test]
fn moving_a_graph_rebases_its_paths() {
    let folder = Folder::new();
    let text = "version = 1\n[params.p]\ntype = \"texture\"\ndefault = \"maps/a.png\"\n[nodes.n]\ntype = \"lib/n.wgsl\"\nt = { file = \"../b.exr\" }\nmode = \"fast\"\n";
    let graph = Graph::load(folder.write("one/g.graph.toml", text)).unwrap();
    let moved = graph.moved_to(&folder.path("two/deep/g.graph.toml")).to_text();
    assert_eq!(
        moved,
        text.replace("maps/", "../../one/maps/").replace("lib/", "../../one/lib/").replace("../b", "../../b")
    );
    assert_eq!(graph.moved_to(&folder.path("one/copy.graph.toml")).to_text(), text);

    // From a folder as deep as the old one, the old path leads to the same file, but only on this computer.
    let roundabout = Graph::load(folder.write("one/h.graph.toml", text.replace("maps/", "../two/"))).unwrap();
    assert!(roundabout.moved_to(&folder.path("two/h.graph.toml")).to_text().contains("default = \"a.png\""));
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions_and_leaves_nothing_behind() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let real = folder.write("real.graph.toml", "old");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, folder.path("link.graph.toml")).unwrap();
    Graph::parse(FILE).unwrap().save(folder.path("link.graph.toml")).unwrap();
    assert_eq!(folder.read("real.graph.toml"), FILE);
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_parameter_moves_among_others_that_are_written_another_way() {
    let text = "version = 1\n[params]\n# Above.\na = { type = 'float' } # Beside.\nb.type = 'int'\n[params.c]\ntype = 'bool'\n";
    let saved = edited(text, [Edit::MoveParam { name: "c".into(), index: 1 }]);
    assert_mentions(&saved, &["# Above.\n[params.a] # Beside.\n"]);
}

#[test]
fn endless_reloads_keep_the_last_hundred_and_every_edit_before_them() {
    let mut history = History::new(Graph::parse(FILE).unwrap());
    history.apply([Edit::set("shade", "t", -1.0)]).unwrap();
    (1..=300).for_each(|number| history.replace(Graph::parse(&FILE.replace("0.25", &number.to_string())).unwrap()));
    let mut seen = Vec::new();
    while history.can_undo() {
        history.undo();
        seen.push(history.graph().input("shade", "t").unwrap().channels().unwrap().0[0]);
    }
    assert_eq!(seen, Vec::from_iter((201..300).rev().map(f64::from).chain([-1.0, 0.25])));
}
