//! The frozen projects of format version 1, which every release must open whole.

use glam::Vec3;
use matsmith::graph::{Graph, Keyword, OUTPUT, Thumbnail};

use crate::support::*;

const FIRST: &str = "tests/files/version1";
const ADDITIONS: &str = "tests/files/version1_additions";
const ADDITIONS_2: &str = "tests/files/version1_additions_2";
const ADDITIONS_3: &str = "tests/files/version1_additions_3";

fn load(project: &str, name: &str) -> Graph {
    Graph::load(repo(project).join(name)).unwrap()
}

/// `count` is the number of its graphs, materials and node files.
#[track_caller]
fn assert_opens_and_saves_unchanged(project: &str, count: usize) {
    let folder = Folder::copy_of(project);
    folder.run("check . --deny-warnings").exits(0, &[&format!("checked {count} file"), "no problems"]);
    for file in matsmith::internals::walk(&repo(project)) {
        if file.extension().is_some_and(|extension| extension == "toml") {
            assert_eq!(Graph::load(&file).unwrap().to_text(), std::fs::read_to_string(&file).unwrap());
        }
    }
}

#[track_caller]
fn assert_draws(graph: &Graph, sums: Vec3) {
    assert_near(rgb(&draw(graph, &own_scene(9)), 4, 4), sums, 2e-3);
}

#[test]
fn it_has_no_problem_draws_its_sums_and_saves_byte_for_byte() {
    assert_opens_and_saves_unchanged(FIRST, 5);
    let green = decode_srgb(0x80) + 64.0 / 255.0 + 1.0 + 1.0 + 1.0 + 0.5 + 1.0;
    let blue = 0.5 + 0.25 + 0.25 + 1.0 + 0.125 + 1.0 + 0.0625;
    for (name, gain) in [("everything.graph.toml", 0.5), ("dim.material.toml", 0.25)] {
        assert_draws(&load(FIRST, name), Vec3::new(gain * 2.0 + 0.2 + 0.3 + 0.4, green, blue));
    }
}

#[test]
fn what_only_the_editor_shows_is_there_too() {
    let graph = load(FIRST, "everything.graph.toml");
    let (gain, node) = (&graph.params()["gain"], |id| graph.node(id).unwrap());
    let texts = [&gain.label, &gain.group, &gain.description].map(|text| text.as_deref().unwrap());
    assert_eq!((gain.range, texts), (Some([0.0, 1.0]), ["Gain", "Numbers", "Scales the red."]));
    assert_eq!([node("the texel").place, node(OUTPUT).place], [Some([0.0, 200.5]), Some([520.0, 0.0])]);
    let thumbnails = ["red", "green", "blue"].map(|id| node(id).thumbnail.unwrap());
    assert_eq!(thumbnails, [Thumbnail::Flat, Thumbnail::Sphere, Thumbnail::Folded]);
    let notes = Vec::from_iter(graph.notes().values().map(|note| (note.text.as_str(), note.frame, note.size)));
    assert_eq!(notes, [("Sums", true, [500.0, 320.0]), ("Two\nlines", false, [200.0, 96.0])]);
    let scene = graph.scene();
    assert_eq!((scene.duration, scene.time, scene.lights["key"].color), (Some(2.0), Some(0.5), Some([1.0, 0.9, 0.8])));
    assert_eq!(scene.objects["beads"].instances.as_ref().map(|all| (all.count, all.seed)), Some((3, Some(7))));
    assert_eq!(scene.objects["strip"].morphs["bulge"], 0.5);
}

#[test]
fn a_graph_whose_scene_wears_its_own_material_can_be_collected_from_either_end() {
    let source = Folder::copy_of(FIRST);
    source.write("other.material.toml", "version = 1\ngraph = \"everything.graph.toml\"");
    let copies = ["everything.graph.toml", "dim.material.toml", "other.material.toml"].map(|name| {
        let (graph, folder) = (Graph::load(source.path(name)).unwrap(), Folder::new());
        let copies = matsmith::internals::collect(&graph, &folder.path(name), |_| true).unwrap();
        copies.relink(&graph, &folder.path(name)).save(folder.path(name)).unwrap();
        folder
    });
    drop(source);
    copies.iter().for_each(|folder| _ = folder.run("check .").exits(0, &["no problems"]));
}

#[test]
fn the_additions_have_no_problem_draw_their_sums_and_save_byte_for_byte() {
    assert_opens_and_saves_unchanged(ADDITIONS, 24);
    let blue = 0.25 * 0.5 * 3.0 + 0.25 * 2.0 + (0.125 + 0.5) + 0.75 + 0.25 / 4.0;
    for (name, level, drawn) in [("sums.graph.toml", 2.0, 0.5), ("low.material.toml", 1.0, 0.125)] {
        let red = 0.5 + level / 8.0 + 3.0 + 0.25 + 0.5 + 1.0 + 0.5;
        let green = 1.0 + 1.0 + drawn + 0.125 + 1.0 + 1.0 + 1.0;
        assert_draws(&load(ADDITIONS, name), Vec3::new(red, green, blue));
    }
    assert_draws(&load(ADDITIONS, "keywords.graph.toml"), 0.125 + Vec3::new(0.5, 0.25, 0.0));
}

#[test]
fn the_second_additions_have_no_problem_draw_their_sums_and_save_byte_for_byte() {
    assert_opens_and_saves_unchanged(ADDITIONS_2, 1);
    let graph = load(ADDITIONS_2, "sums.graph.toml");
    assert_draws(&graph, Vec3::new(0.5, 0.125, 0.0) + 0.75 * Vec3::new(0.5, 0.25, 1.0));
    assert_eq!(graph.notes()["sums"].color.map(|color| color.0), Some([0x4f, 0x8f, 0xe0]));
}

#[test]
fn the_third_additions_have_no_problem_draw_their_sums_and_save_byte_for_byte() {
    assert_opens_and_saves_unchanged(ADDITIONS_3, 4);
    // F82-tint at 60 degrees; the rough Oren-Nayar albedo head on; half the Z of a normal on a slope of 3 in 4.
    assert_draws(&load(ADDITIONS_3, "surface_nodes.graph.toml"), Vec3::new(0.3959, 0.4390, 0.4));
    let veiled = 0.5 * (Vec3::new(0.5, 0.25, 1.0) + Vec3::new(1.0, 0.75, 0.0));
    assert_draws(&load(ADDITIONS_3, "sums.graph.toml"), veiled * Vec3::new(0.75, 1.0, 0.5) * Vec3::new(1.0, 1.0, 0.5));
}

#[test]
fn the_additions_draw_as_their_frozen_pictures_do() {
    let folder = Folder::copy_of(ADDITIONS);
    folder.run("compare . pictures --ortho --quality draft --size 60x60").exits(0, &["16 of 16 look alike"]);
}

#[test]
fn what_only_exports_read_is_there_too() {
    use Keyword::*;
    let graph = load(ADDITIONS, "sums.graph.toml");
    let param = |name: &str| &graph.params()[name];
    let keywords = ["local", "wide", "level", "always", "given"].map(|name| param(name).keyword.unwrap());
    assert_eq!(keywords, [ShaderFeatureLocal, ShaderFeature, MultiCompileLocal, MultiCompile, Predefined]);
    assert_eq!(param("level").options, ["None", "Low", "High"]);
    assert_eq!(["gain", "drawn"].map(|name| param(name).reference.as_deref()), [Some("_Gain"), Some("_BaseMap")]);
    assert_eq!([param("gain").global, param("glow").hdr, param("glow").main, param("drawn").main], [true; 4]);
    let bounds = load(ADDITIONS, "lobes.graph.toml").scene().mesh_bounds.unwrap();
    assert_eq!([bounds.center, bounds.size], [[0.0, 0.5, 0.0], [2.0, 3.0, 2.0]]);
}

#[test]
fn the_frozen_record_of_outputs_still_lets_them_be_replaced_and_removed() {
    let folder = Folder::copy_of(ADDITIONS);
    for file in matsmith::internals::walk(&folder.path("")) {
        if file.extension().is_some_and(|extension| extension == "toml") && !file.ends_with("plain.graph.toml") {
            std::fs::remove_file(file).unwrap();
        }
    }
    folder.run("render . -o pictures --size 4x4").ok();
    let left = Vec::from_iter(folder.contents("pictures").into_keys());
    assert_eq!(left, [".matsmith.outputs", "plain.png"].map(|name| folder.path("pictures").join(name)));
    assert_eq!(stored(folder.path("pictures/plain.png")).0.width(), 4);
}
