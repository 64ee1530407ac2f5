//! Custom lighting, the kinds of light, shadows and the background, against their formulas.

use glam::{Vec2, Vec3};
use matsmith::export::Engine;
use matsmith::graph::{Edit, Graph, Node, OUTPUT, Value};

use crate::exports::cases;
use crate::support::*;

/// A white matte surface, with `more` after its output.
pub fn lambert(more: &str) -> Graph {
    Folder::new().graph(&format!("{LAMBERT}{more}"))
}

const LAMBERT: &str = "version = 1
[nodes]
light = { type = 'light' }
matte = { type = 'lambert' }
arriving = { type = 'multiply', a = '@matte', b = '@light.attenuation' }
[output]
type = 'custom_lit'
per_light = '@arriving'
";

#[test]
fn per_light_is_summed_over_directional_point_and_spot_lights() {
    let graph = lambert(
        "color = [0.1, 0, 0]
        [scene.lights]
        spot = { position = [0, 0, 3], angle = 30, softness = 0.5, color = [0, 0, 4] }
        sun = { direction = [3, 0, 4], color = [0.5, 0, 0] }
        bulb = { position = [-2, 1, 2], range = 4, color = [0, 3, 0] }",
    );
    let picture = draw(&graph, &ortho("sphere", 48));
    for (x, y, normal) in sphere_pixels(48) {
        // As KHR_lights_punctual gives them.
        let falling = |from: Vec3| normal.dot((from - normal).normalize()).max(0.0) / from.distance_squared(normal);
        let bulb = Vec3::new(-2.0, 1.0, 2.0);
        let window = 1.0 - (bulb.distance(normal) / 4.0).powi(4);
        let [outer, inner] = [15.0_f32, 7.5].map(|degrees| degrees.to_radians().cos());
        let cone = (((3.0 * Vec3::Z - normal).normalize().z - outer) / (inner - outer)).clamp(0.0, 1.0);
        let sun = 0.5 * normal.dot(Vec3::new(0.6, 0.0, 0.8)).max(0.0);
        let expected = [0.1 + sun, 3.0 * falling(bulb) * window, 4.0 * falling(3.0 * Vec3::Z) * cone * cone];
        assert_near(rgb(&picture, x, y), expected, 1.5e-2);
    }
}

#[test]
fn a_ball_blocks_each_light_where_the_ray_to_it_passes_through_the_ball() {
    let scene = |shadows: bool| {
        lambert(&format!(
            "[scene]
            shadows = {shadows}
            objects.wall = {{ mesh = 'quad' }}
            objects.ball = {{ mesh = 'sphere', position = [0, 0, 0.5], scale = 0.2 }}
            lights.sun = {{ direction = [1, 0, 1], color = [1, 0, 0] }}
            lights.bulb = {{ position = [0, 0.8, 1.4], color = [0, 3, 0] }}
            lights.far = {{ position = [-40, -30, 60], color = [0, 0, 6000] }}"
        ))
    };
    // Red and green hold the wall's X and Y.
    let mut places = scene(false);
    places.apply(Edit::AddNode(Node::new("place", "position"))).unwrap();
    places.apply(Edit::unset(OUTPUT, "per_light")).unwrap();
    places.apply(Edit::set(OUTPUT, "color", Value::wire("place", None))).unwrap();
    let shot = matsmith::live::Shot { orthographic: true, ..own_scene(96) };
    let [lit, shadowed, places] = [scene(false), scene(true), places].map(|graph| draw(&graph, &shot));
    let mut counts = [[0; 2]; 3];
    for (x, y, pixel) in places.0.enumerate_pixels().filter(|(.., pixel)| pixel[3] == 1.0 && pixel[2] == 0.0) {
        let place = Vec2::new(pixel[0], pixel[1]).extend(0.0);
        for (channel, towards) in
            [Vec3::new(1.0, 0.0, 1.0), Vec3::new(0.0, 0.8, 1.4) - place, Vec3::new(-40.0, -30.0, 60.0) - place]
                .into_iter()
                .enumerate()
        {
            let miss = (0.5 * Vec3::Z - place).reject_from(towards).length() - 0.2;
            if miss.abs() > 0.03 && lit.pixel(x, y)[3] == 1.0 {
                let share = shadowed.pixel(x, y)[channel] / lit.pixel(x, y)[channel];
                assert!((share - f32::from(miss > 0.0)).abs() < 0.02, "light {channel} at {place}: {share}");
                counts[channel][usize::from(miss > 0.0)] += 1;
            }
        }
    }
    assert!(counts.as_flattened().iter().all(|&count| count > 40), "{counts:?}");
}

#[test]
fn the_background_is_the_environment_behind_the_objects() {
    let folder = Folder::new();
    let sky = |_, y| image::Rgb(if y < 16 { [0.0, 0.0, 0.5] } else { [0.5, 0.0, 0.0] });
    image::Rgb32FImage::from_fn(64, 32, sky).save(folder.path("sky.exr")).unwrap();
    let graph = folder.graph(&unlit("[scene]\nenvironment = 'sky.exr'\nbackground = true", "[0, 1, 0]"));
    let picture = draw(&graph, &own_scene(32));
    assert_near(rgb(&picture, 0, 0), [0.0, 0.0, 0.5], 0.01);
    assert_near(rgb(&picture, 0, 31), [0.5, 0.0, 0.0], 0.01);
    assert_near(rgb(&picture, 16, 16), Vec3::Y, 1e-3);
}

#[test]
fn an_export_takes_the_engines_lights_and_ships_no_environment() {
    let text = LAMBERT.replace("[output]", "sky = { type = 'ambient' }\n[output]\ncolor = '@sky.color'");
    for engine in [Engine::Godot, Engine::Three, Engine::Unity] {
        let export = cases::export(&Folder::new().graph(&text), "test", engine);
        assert!(export.warnings.is_empty() && export.files.keys().all(|file| !file.contains(".hdr")), "{engine:?}");
    }
    let godot = cases::export(&lambert(""), "test", Engine::Godot);
    assert!(!cases::text(&godot, "test.gdshader").contains("scene_light_direction"));

    let inner = LAMBERT
        .replace("[output]", "sum = { type = 'light_loop', per_light = '@arriving' }\nmapped = { type = 'tone_map', color = '@sum' }\n[output]")
        .replace("'custom_lit'\nper_light = '@arriving'", "'unlit'\ncolor = '@mapped'");
    let export = cases::export(&Folder::new().graph(&inner), "test", Engine::Godot);
    assert_mentions(&format!("{:?}", export.warnings), &["own lights and shadows do not reach this"]);
}

#[test]
fn light_cannot_reach_per_light_through_the_vertex_stage() {
    let folder = Folder::new();
    let passed = |value: &str| {
        let node = format!("passed = {{ type = 'per_vertex', x = {value} }}\n[output]");
        folder.write(
            "g.graph.toml",
            LAMBERT.replace("[output]", &node).replace("per_light = '@arriving'", "per_light = '@passed'"),
        );
        folder.run("check g.graph.toml")
    };
    passed("'@matte'").exits(1, &["cannot be lit by each light"]);
    passed("0.5").ok();
}

#[test]
fn half_a_card_casts_half_a_shadow_however_it_is_cut() {
    let shadowed_pixels = |card: &str| {
        let folder = Folder::new();
        folder.write("card.graph.toml", format!("version = 1\n{card}"));
        let graph = folder.graph(&format!(
            "{LAMBERT}[scene]
            shadows = true
            objects.wall = {{ mesh = 'quad' }}
            objects.card = {{ mesh = 'quad', position = [0.3, 0, 0.7], scale = 0.3, material = 'card.graph.toml' }}
            lights.sun = {{ direction = [1, 0, 1] }}"
        ));
        let picture = draw(&graph, &matsmith::live::Shot { orthographic: true, ..own_scene(96) });
        picture.0.pixels().filter(|pixel| pixel[3] == 1.0 && pixel[0] < 0.35).count() as f32
    };
    let whole = shadowed_pixels("output = { type = 'unlit', color = 1 }");
    assert!(whole > 200.0, "{whole}");
    assert_eq!(shadowed_pixels("output = { type = 'unlit', color = 1, depth_test = 'greater' }"), whole);
    for card in [
        "nodes.cut = { type = 'wgsl', code = 'fn node(uv: vec2f) -> f32 { if uv.x < 0.5 { discard; } return 1.0; }' }
        output = { type = 'unlit', color = '@cut' }",
        "nodes.half = { type = 'expression', code = 'step(0.5, uv.x)' }
        nodes.mask = { type = 'texture_pass', color = '@half' }
        nodes.read = { type = 'sample_texture', texture = '@mask' }
        output = { type = 'unlit', color = 1, alpha = '@read.r', blend = 'clip' }",
    ] {
        let share = shadowed_pixels(card) / whole;
        assert!((share - 0.5).abs() < 0.07, "{card}: {share}");
    }
}
