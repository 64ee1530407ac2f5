//! Turns the nodes of earlier versions into those of Blender 5.0, with the result that Blender gets on opening the file.

mod editor;
mod musgrave;
mod principled;
mod version_280;

use std::collections::HashSet;

use super::document::{Endpoint, Link, Node, NodeId, Property, Socket, Tree, Value};
use super::file::Version;
use super::read::declarations::conform;
pub use editor::{Editor, Operand};

/// The tree with only 5.0's nodes, properties and sockets. Its first `count` nodes are of `version`, and the rest of 5.0.
pub fn upgrade(tree: Tree, count: usize, version: Version) -> Tree {
    let mut editor = Editor::new(tree);
    for id in (0..count).map(NodeId) {
        editor.select(id);
        version_280::upgrade(&mut editor, version);
        upgrade_node(&mut editor, version);
    }
    let mut tree = editor.finish();
    tree.nodes.iter_mut().for_each(conform);
    drop_dangling_links(&mut tree);
    tree
}

fn upgrade_node(editor: &mut Editor, version: Version) {
    match editor.kind() {
        "ShaderNodeBsdfPrincipled" => principled::upgrade(editor),
        "ShaderNodeTexMusgrave" => musgrave::to_noise(editor),
        "ShaderNodeTexNoise" => noise(editor, version),
        "ShaderNodeTexWave" => wave(editor, version),
        "ShaderNodeMixRGB" => mix_rgb(editor),
        "ShaderNodeSeparateRGB" => separate(editor, "RGB", ["R", "G", "B"]),
        "ShaderNodeSeparateHSV" => separate(editor, "HSV", ["H", "S", "V"]),
        "ShaderNodeCombineRGB" => combine(editor, "RGB", ["R", "G", "B"]),
        "ShaderNodeCombineHSV" => combine(editor, "HSV", ["H", "S", "V"]),
        "ShaderNodeBsdfGlossy" => become_kind(editor, "ShaderNodeBsdfAnisotropic"),
        "ShaderNodeBsdfVelvet" => {
            become_kind(editor, "ShaderNodeBsdfSheen");
            editor.set_item("distribution", "ASHIKHMIN");
            editor.rename_input("Sigma", "Roughness");
        }
        // Bump took its differences across a whole pixel before it had this input.
        "ShaderNodeBump" if !editor.has_input("Filter Width") => editor.set_input("Filter Width", 1.0),
        _ => {}
    }
    if editor.item("distribution") == "SHARP" {
        editor.set_item("distribution", "GGX");
        editor.set_input("Roughness", 0.0);
    }
}

fn become_kind(editor: &mut Editor, kind: &str) {
    kind.clone_into(&mut editor.node().kind);
}

fn noise(editor: &mut Editor, version: Version) {
    halve_distortion(editor, version);
    // The node used to clamp its roughness itself.
    if version < Version(401, 5) && editor.has_input("Roughness") {
        let roughness = editor.input("Roughness");
        let clamped =
            if roughness.is_linked() { editor.saturate(&roughness) } else { roughness.float().clamp(0.0, 1.0).into() };
        editor.set_input("Roughness", clamped);
        editor.set_item("noise_type", "FBM");
    }
}

fn wave(editor: &mut Editor, version: Version) {
    halve_distortion(editor, version);
    // Before 2.83 there was no choice of direction, and the sine started a quarter of a period later.
    if version < Version(283, 4) {
        editor.set_item("bands_direction", "DIAGONAL");
        editor.set_item("rings_direction", "SPHERICAL");
        if editor.item("wave_profile") == "SIN" {
            editor.set_input("Phase Offset", std::f32::consts::FRAC_PI_2);
        }
    }
}

/// Since 2.82 the noise that distorts is signed, so it has twice the range.
fn halve_distortion(editor: &mut Editor, version: Version) {
    if version < Version(282, 4) {
        let old = editor.input("Distortion");
        let new = if old.is_linked() { editor.math("MULTIPLY", &old, &0.5.into()) } else { (old.float() * 0.5).into() };
        editor.set_input("Distortion", new);
    }
}

fn mix_rgb(editor: &mut Editor) {
    become_kind(editor, "ShaderNodeMix");
    let clamps = editor.node().flag("use_clamp");
    editor.node().properties.retain(|name, _| name == "blend_type");
    editor.set_property("clamp_result", Property::Bool(clamps));
    editor.set_item("data_type", "RGBA");
    for (old, new) in [("Fac", "Factor_Float"), ("Color1", "A_Color"), ("Color2", "B_Color")] {
        editor.rename_input(old, new);
    }
    editor.rename_output("Color", "Result_Color");
}

/// The sockets of Separate Color and Combine Color, in every mode.
const CHANNELS: [&str; 3] = ["Red", "Green", "Blue"];

fn separate(editor: &mut Editor, mode: &str, channels: [&str; 3]) {
    become_kind(editor, "ShaderNodeSeparateColor");
    editor.set_item("mode", mode);
    editor.rename_input("Image", "Color");
    for (old, new) in channels.into_iter().zip(CHANNELS) {
        editor.rename_output(old, new);
    }
}

fn combine(editor: &mut Editor, mode: &str, channels: [&str; 3]) {
    become_kind(editor, "ShaderNodeCombineColor");
    editor.set_item("mode", mode);
    editor.rename_output("Image", "Color");
    for (old, new) in channels.into_iter().zip(CHANNELS) {
        editor.rename_input(old, new);
    }
}

/// Removes the links whose socket no longer exists.
pub fn drop_dangling_links(tree: &mut Tree) {
    let identifiers = |side: fn(&Node) -> &Vec<Socket>| -> HashSet<(NodeId, &str)> {
        let nodes = (0..).map(NodeId).zip(&tree.nodes);
        nodes.flat_map(|(id, node)| side(node).iter().map(move |socket| (id, socket.identifier.as_str()))).collect()
    };
    let inputs = identifiers(|node| &node.inputs);
    let outputs = identifiers(|node| &node.outputs);
    tree.links.retain(|Link { from, to, .. }| {
        outputs.contains(&(from.node, &from.socket)) && inputs.contains(&(to.node, &to.socket))
    });
}

/// The tree of a material that does not use nodes: a Principled BSDF with its viewport settings.
pub fn viewport_tree([red, green, blue, _]: [f32; 4], metallic: f32, roughness: f32, specular: f32) -> Tree {
    let node = |kind: &str, name: &str, x| Node {
        kind: kind.to_owned(),
        name: name.to_owned(),
        location: [x, 100.0],
        size: [240.0, 100.0],
        ..Node::default()
    };
    let end = |node, socket: &str| Endpoint { node: NodeId(node), socket: socket.to_owned() };
    let mut editor = Editor::new(Tree {
        nodes: vec![
            node("ShaderNodeBsdfPrincipled", "Principled BSDF", -200.0),
            node("ShaderNodeOutputMaterial", "Material Output", 200.0),
        ],
        links: vec![Link { from: end(0, "BSDF"), to: end(1, "Surface"), muted: false }],
        ..Tree::default()
    });
    editor.set_input("Base Color", Value::Color([red, green, blue, 1.0]));
    editor.set_input("Metallic", metallic);
    editor.set_input("Roughness", roughness);
    editor.set_input("Specular IOR Level", specular);
    editor.select(NodeId(1));
    editor.set_property("is_active_output", Property::Bool(true));
    let mut tree = editor.finish();
    tree.nodes.iter_mut().for_each(conform);
    tree
}
