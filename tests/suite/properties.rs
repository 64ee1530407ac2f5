//! What holds for any edits and any well-typed graph.

use std::sync::Arc;

use fastrand::Rng;
use matsmith::compile::{Mode, Stage, Target, compile};
use matsmith::graph::scene::{SceneLight, SceneObject};
use matsmith::graph::{Edit, Graph, Node, Note, NoteColor, Param, ParamType, Scene, Thumbnail, Value};
use matsmith::internals::History;
use matsmith::library::Library;

use crate::support::*;

const NAMES: [&str; 14] = [
    "a",
    "b",
    "mix_12345",
    "add_54321",
    "type",
    "_x",
    "_inputs",
    "my node",
    "é\"'\\",
    "",
    "x.y",
    "nodes",
    "@a",
    "1\n2",
];
/// One to a line.
const VALUES: &str = r##"0.1
-3
1e30
true
[1, 0.5]
[1, 2, 3, 4]
"#12345678"
"clamp"
"a b/é.png"
""
{ text = "@not a wire" }
{ text = "one\ntwo\n'''\"" }
{ text = "one\r\ntwo" }
{ file = "x", color_space = "linear", grid = [2, 1] }
{ builtin = "grey" }
{ gradient = [[0, "#000000"], [1, [1, 2, 3]]], blend = "step" }
{ matrix = [[1, 0], [0, 1]] }
{ what = 1 }"##;
const TERSE: &str = "version = 1
params = { p = { type = 'float' }, q = { type = 'color' } }
nodes.one = { type = 'uv' }
nodes.two.type = 'sin'   # dotted
nodes.two.x = '@one'
output = { type = 'subgraph', first = '@two', second = '$p' }
layout = { one = [1, 2] }
";

fn any<T>(rng: &mut Rng, all: impl IntoIterator<Item = T>) -> Option<T> {
    rng.choice(Vec::from_iter(all))
}

fn any_edit(rng: &mut Rng, graph: &Graph) -> Option<Edit> {
    let ids = || graph.nodes().map(|(_, node)| node.id.clone());
    let (name, node, other) = (any(rng, NAMES)?.to_owned(), any(rng, ids())?, any(rng, ids())?);
    let port = any(rng, graph.node(&node)?.inputs.keys().cloned().chain([name.clone()]))?;
    let param = any(rng, graph.params().keys().cloned().chain([name.clone()]))?;
    let (value, at) = (Value::parse(any(rng, VALUES.lines())?), [f64::from(rng.i16(..)), rng.f64()]);
    Some(match rng.u8(..16) {
        0 | 1 => Edit::AddNode(Node::new(name, "mix").with(port, value).at(at)),
        2 => Edit::RemoveNode(node),
        3 => Edit::RenameNode { from: node, to: name },
        4 => Edit::SetType { node, kind: name },
        5 => Edit::SetInput { node, port, value: rng.bool().then_some(value) },
        6 if !other.starts_with('.') => Edit::set(&node, &port, Value::wire(other, rng.bool().then_some("x"))),
        6 => Edit::set(&node, &port, Value::Param(param)),
        7 => Edit::RenameInput { node, from: port, to: name },
        8 => Edit::Place { node, at },
        9 => Edit::SetThumbnail { node, thumbnail: any(rng, [None, Some(Thumbnail::Flat), Some(Thumbnail::Folded)])? },
        10 => {
            let mut own = Param::new(any(rng, ParamType::ALL)?, value);
            (own.range, own.label) = (rng.bool().then_some(at), rng.bool().then_some(name));
            Edit::SetParam { name: param, param: own }
        }
        11 => Edit::RemoveParam(param),
        12 => Edit::RenameParam { from: param, to: name },
        13 => Edit::MoveParam { name: param, index: rng.usize(..4) },
        14 => {
            let color = rng.bool().then_some(NoteColor([200, 0, 90]));
            let note =
                rng.bool().then(|| Note { text: name.clone(), frame: rng.bool(), color, at, size: [90.0, 40.0] });
            Edit::SetNote { id: any(rng, graph.notes().keys().cloned().chain([name]))?, note }
        }
        _ => {
            let mut scene = Scene::clone(graph.scene());
            match rng.u8(..4) {
                0 => scene.time = rng.bool().then(|| rng.f64()),
                1 => {
                    _ = scene
                        .lights
                        .insert(name, SceneLight { direction: Some([1.0, at[0], 0.0]), ..SceneLight::default() })
                }
                2 => {
                    _ = scene
                        .objects
                        .insert(name, SceneObject { hidden: rng.bool().then_some(true), ..Default::default() })
                }
                _ => scene.remove_object(&any(rng, scene.objects.keys().cloned())?),
            }
            Edit::SetScene(Arc::new(scene))
        }
    })
}

#[test]
fn any_edits_survive_a_save_and_undoing_them_all_gives_the_first_file() {
    let everything = std::fs::read_to_string(repo("tests/files/version1/everything.graph.toml")).unwrap();
    let small = crate::document::FILE;
    let files =
        [small, TERSE, &format!("\u{feff}{}", small.replace('\n', "\r\n")), &Graph::default().to_text(), &everything];
    for seed in seeds(60) {
        let (mut rng, first) = (Rng::with_seed(seed), files[seed as usize % files.len()]);
        let (mut history, mut made, mut before) = (History::new(Graph::parse(first).unwrap()), 0, first.to_owned());
        for _ in 0..40 {
            let Some(edit) = any_edit(&mut rng, history.graph()) else { continue };
            made += usize::from(history.apply([edit.clone()]).is_ok());
            rng.bool().then(|| history.end_gesture());
            let saved = history.graph().to_text();
            let loaded = Graph::parse(&saved).unwrap_or_else(|problem| panic!("seed {seed}: {edit:?} gave\n{problem}"));
            assert!(loaded == **history.graph(), "seed {seed}: {edit:?} gave\n{saved}");
            // As when the file is opened again.
            (rng.u8(..10) == 0).then(|| history.replace(loaded));
            before = saved;
        }
        assert!(made > 5 && before != first);
        (0..100).for_each(|_| history.undo());
        assert_eq!(history.graph().to_text(), first, "seed {seed}");
        (0..100).for_each(|_| history.redo());
        assert_eq!(history.graph().to_text(), before, "seed {seed}");
    }
}

#[test]
fn every_well_typed_graph_validates_in_both_modes_and_is_written_for_every_target() {
    let (folder, library) = (Folder::new(), Library::default());
    for graph in seeds(1).flat_map(|seed| crate::interpreter::random::graphs(&folder, 1000 + seed)) {
        for mode in [Mode::Live, Mode::Baked] {
            let shader =
                compile(&graph, &library, mode).unwrap_or_else(|problems| panic!("{problems}{}", graph.to_text()));
            for target in [Target::Glsl(Stage::Fragment), Target::Hlsl, Target::Msl, Target::SpirV] {
                let written = (mode == Mode::Baked).then(|| shader.translate(target));
                assert_eq!(written.and_then(Result::err), None, "{target:?}\n{}", graph.to_text());
            }
        }
    }
}
