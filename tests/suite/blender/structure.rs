//! What becomes of layout, names, parameters, groups and unknown nodes. `tests/blender/canvas.py` writes the materials.

use glam::DVec2;
use matsmith::graph::{Graph, Note, NoteColor, OUTPUT, Value};
use serde_json::Value as Json;

use super::surfaces::load;
use crate::support::*;

#[derive(Clone, Copy, Debug)]
struct Rect {
    min: DVec2,
    max: DVec2,
}

impl Rect {
    fn of_note(note: &Note) -> Self {
        Self { min: note.at.into(), max: DVec2::from(note.at) + DVec2::from(note.size) }
    }

    /// The least that the editor draws of a node.
    fn of_node(graph: &Graph, id: &str) -> Self {
        let node = graph.node(id).unwrap_or_else(|| panic!("no `{id}` in {}", graph.to_text()));
        let min = DVec2::from(node.place.unwrap());
        let is_small = ["reroute", "parameter"].contains(&node.kind.as_str());
        Self { min, max: min + if is_small { DVec2::new(28.0, 18.0) } else { DVec2::new(184.0, 111.0) } }
    }

    fn contains(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }
}

fn note<'g>(graph: &'g Graph, text: &str) -> &'g Note {
    graph.notes().values().find(|note| note.text == text).unwrap_or_else(|| panic!("no note `{text}`"))
}

fn kinds(graph: &Graph) -> Vec<&str> {
    graph.nodes().map(|(_, node)| node.kind.as_str()).collect()
}

fn keeps_the_canvas(graph: &Graph) {
    let [pattern, settings] = ["Pattern", "Settings"].map(|title| Rect::of_note(note(graph, title)));
    assert!(pattern.contains(settings));
    assert_eq!(["Pattern", "Settings"].map(|title| note(graph, title).color), [Some(NoteColor([51, 102, 153])), None]);
    assert!(!note(graph, "Ask Sam before you change this").frame);
    for (id, in_pattern, in_settings) in
        [("grain_size", true, true), ("reroute", true, false), ("grain", true, false), ("spare", false, false)]
    {
        let rect = Rect::of_node(graph, id);
        assert_eq!([pattern.contains(rect), settings.contains(rect)], [in_pattern, in_settings], "{id}");
        assert_eq!([pattern.overlaps(rect), settings.overlaps(rect)], [in_pattern, in_settings], "{id}");
    }
    for (index, node) in graph.nodes() {
        let rect = Rect::of_node(graph, &node.id);
        for (_, other) in graph.nodes().filter(|(other, _)| *other != index) {
            assert!(!rect.overlaps(Rect::of_node(graph, &other.id)), "{} and {}", node.id, other.id);
        }
        assert!(node.wires().all(|(_, wire)| Rect::of_node(graph, &wire.node).max.x < rect.min.x), "{}", node.id);
    }
    assert_eq!(graph.input("grain", "scale"), Some(&Value::wire("reroute", None)));
    assert!(graph.node("tried").unwrap().is_muted());
}

fn has_the_parameters(graph: &Graph) {
    assert_eq!(Vec::from_iter(graph.params().keys()), ["grain_size", "detail", "tint"]);
    assert_eq!(graph.params()["grain_size"].default, Some(Value::Number(3.0)));
    assert_eq!(graph.params()["detail"].group.as_deref(), Some("Settings"));
    assert_eq!(graph.params()["tint"].default, Some([0.25, 0.5, 0.75].into()));
}

fn shares_a_subgraph(folder: &Folder) {
    let path = "subgraphs/Double_Half.graph.toml";
    assert_eq!(kinds(&load(folder, "Calls")), [path, path, "unlit"]);
    assert_eq!(load(folder, "subgraphs/Double_Half").params()["amount"].range, Some([0.0, 2.0]));
    let inlines = load(folder, "Inlines");
    assert!(kinds(&inlines).contains(&path) && note(&inlines, "Glow").frame);
    assert_eq!(inlines.params()["power"].group.as_deref(), Some("Glow"));
    assert_near(rgb(&draw(&inlines, &ortho("quad", 2)), 0, 0), [0.5, 0.25, 0.0], 0.002);
}

#[test]
fn a_tree_becomes_a_graph_that_is_fit_to_edit() {
    let folder = Folder::new();
    folder.write("canvas.blend", std::fs::read(repo("tests/blender/canvas.blend")).unwrap());
    let report: Json = serde_json::from_str(&folder.run("import canvas.blend -o out --json").ok().out).unwrap();
    let laid_out = load(&folder, "Laid out");
    keeps_the_canvas(&laid_out);
    has_the_parameters(&laid_out);
    shares_a_subgraph(&folder);

    // Each of these is green: from the output for Cycles, beside an unknown node that nothing reads, or under a safe name.
    for name in ["Outputs", "Unread", "_up", "A_B", "a_b 2", "a_b 3", "_nul", "unnamed", "木"] {
        let color = load(&folder, name).input(OUTPUT, "color").and_then(Value::channels);
        assert_eq!(color.map(|(channels, _)| channels), Some([0.0, 1.0, 0.0, 1.0]), "{name}");
    }

    let unsupported = Vec::from_iter(report["unsupported"].as_array().unwrap().iter().filter_map(Json::as_str));
    let listed = |material: &str| Vec::from_iter(unsupported.iter().filter(|line| line.starts_with(material)));
    assert_eq!(listed("Unknown"), [&"Unknown: Sky Texture (ShaderNodeTexSky): Matsmith has no such node"]);
    for material in ["Endless", "Doubling"] {
        assert_mentions(listed(material)[0], &["past 10000 nodes"]);
    }
    // The zone has two nodes.
    assert_eq!(unsupported.len(), 4, "{unsupported:?}");
    assert_mentions(&report["warnings"].to_string(), &["Unread: IES Texture (ShaderNodeTexIES) is left out"]);
    let warnings = [
        "Driven: Größe é: its animated Value stays as it was saved, since the driver `noise.random()` needs Python",
        "Keyed: Node group `Pulse`: Math: its animated `use_clamp` stays",
    ];
    assert_mentions(&report["warnings"].to_string(), &warnings);
    assert_eq!(report["warnings"].to_string().matches("animated").count(), 2);
    assert_eq!(load(&folder, "Driven").params()["grosse_e"].label.as_deref(), Some("Größe é"));
    let checked = folder.run("check out/Unknown.graph.toml out/Unread.graph.toml out/Endless.graph.toml").ok().err;
    assert!(checked.contains("Sky Texture") && !checked.contains("IES"), "{checked}");
}
