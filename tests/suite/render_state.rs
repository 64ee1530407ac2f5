//! How an output combines with other objects: multiply blending, its shadows and its sort priority.

use glam::{Vec3, Vec4};
use matsmith::graph::Graph;
use matsmith::live::Shot;

use crate::support::*;

/// A scene of unlit quads, each with its Z and its output's inputs.
fn layers(folder: &Folder, quads: &[(f32, &str)]) -> Graph {
    let mut scene = "[scene.objects]\n".to_owned();
    for (number, (z, inputs)) in quads.iter().enumerate() {
        folder.write(&format!("{number}.graph.toml"), format!("version = 1\noutput = {{ type = 'unlit', {inputs} }}"));
        scene +=
            &format!("o{number} = {{ mesh = 'quad', position = [0, 0, {z}], material = '{number}.graph.toml' }}\n");
    }
    folder.graph(&unlit(&scene, "0"))
}

fn middle(graph: &Graph) -> Vec4 {
    draw(graph, &own_scene(9)).pixel(4, 4).into()
}

#[test]
fn multiplying_surfaces_combine_and_alpha_fades_each_to_white() {
    let quads = [
        (-0.2, "color = [0.8, 0.6, 0.4]"),
        (0.0, "color = [0.5, 2, 0], alpha = 0.5, blend = 'multiply'"),
        (0.2, "color = [1, 0.25, 0.5], blend = 'multiply'"),
    ];
    let pixel = middle(&layers(&Folder::new(), &quads));
    assert!(pixel.abs_diff_eq(Vec4::new(0.8 * 0.75, 0.6 * 1.5 * 0.25, 0.4 * 0.5 * 0.5, 1.0), 2e-3), "{pixel}");
}

#[test]
fn over_nothing_multiplying_gives_the_black_that_darkens_as_much() {
    let grey = "color = 0.5, blend = 'multiply'";
    let pixel = middle(&layers(&Folder::new(), &[(0.0, grey), (0.2, grey)]));
    assert!(pixel.abs_diff_eq(Vec4::new(0.0, 0.0, 0.0, 0.75), 2e-3), "{pixel}");
}

#[test]
fn a_sort_priority_comes_before_distance() {
    let (far, near) =
        ("color = [1, 0, 0], alpha = 0.75, blend = 'blend'", "color = [0, 1, 0], alpha = 0.75, blend = 'blend'");
    let (far_last, near_last) = ([0.75, 0.1875, 0.0], [0.1875, 0.75, 0.0]);
    let with = |inputs: &str, priority: i32| format!("{inputs}, sort_priority = {priority}");
    for (far, near, expected) in [
        (with(far, 2), with(near, 2), near_last),
        (with(far, 1), with(near, 0), far_last),
        (with(far, 0), with(near, -1), far_last),
        // An opaque surface then covers the transparent ones before it, which wrote no depth.
        (with("color = [1, 0, 0]", 1), with(near, 0), [1.0, 0.0, 0.0]),
    ] {
        let folder = Folder::new();
        let graph = layers(&folder, &[(-0.4, "color = 0"), (-0.2, &far), (0.0, &near)]);
        assert_near(middle(&graph).truncate(), expected, 2e-3);
    }
}

/// The light at the middle of a wall, where a card would cast its shadow. `nodes` has one called `arriving`.
fn light_behind_card(nodes: &str, wall: &str, card: &str) -> Vec3 {
    let folder = Folder::new();
    folder.write("card.graph.toml", format!("version = 1\noutput = {{ type = 'unlit', {card} }}"));
    let scene = "objects.wall = { mesh = 'quad' }
        objects.card = { mesh = 'quad', position = [0.7, 0, 0.7], scale = 0.3, material = 'card.graph.toml' }
        lights.sun = { direction = [1, 0, 1] }";
    let graph = folder.graph(&unlit(&format!("{nodes}\n{scene}"), &format!("'@arriving'\n{wall}")));
    let shot = Shot { orthographic: true, quality: matsmith::render::Quality::Draft, ..own_scene(15) };
    rgb(&draw(&graph, &shot), 7, 7)
}

#[test]
fn an_output_chooses_whether_it_casts_and_receives_shadows() {
    let of_scene = "nodes.light = { type = 'light' }
        nodes.arriving = { type = 'multiply', a = '@light.attenuation', b = 1 }
        [scene]
        shadows = true";
    let of_pass = "nodes.map = { type = 'depth_pass', size = 128 }
        nodes.arriving = { type = 'shadow', map = '@map' }
        [scene]";
    for (nodes, wall, card, expected) in [
        (of_scene, "", "color = 1", 0.0),
        (of_scene, "", "cast_shadows = 'off'", 1.0),
        (of_scene, "", "blend = 'blend'", 1.0),
        (of_scene, "", "blend = 'blend', alpha = 0.5, cast_shadows = 'on'", 0.0),
        (of_scene, "receive_shadows = 'off'", "color = 1", 1.0),
        (of_pass, "", "cast_shadows = 'off'", 1.0),
        (of_pass, "", "blend = 'blend', cast_shadows = 'on'", 0.0),
    ] {
        let light = light_behind_card(nodes, wall, card);
        assert!(light.abs_diff_eq(Vec3::splat(expected), 0.02), "{wall} {card}: {light}");
    }
}
