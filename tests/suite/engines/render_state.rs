//! Multiply blending, sort priorities, depth that is written untested, and the options for shadows.

use glam::Vec3;
use matsmith::graph::Graph;
use matsmith::render::Light;
use serde_json::json;

use super::lighting::described;
use super::scenes::{BALL, BLOCK, FLOOR, Look, Object, Scenes, prop, tested};
use super::site::{Runner, Site, shot};
use crate::lighting::lambert;
use crate::support::*;

const NODES: &str = "version = 1
    [nodes]
    tint = { type = 'expression', code = 'vec3f(0.9, 0.2 + 0.6 * uv.y, 0.3)' }
    ramp = { type = 'expression', code = 'uv.x' }
    behind = { type = 'scene_color' }
    half = { type = 'wgsl', code = 'fn node(uv: vec2f) -> f32 { if uv.x < 0.5 { discard; } return 1.0; }' }";
const MULTIPLY: &str = "blend = 'multiply', alpha = '@ramp'";

const FAR: Object = tested("far", "quad", "position = [-0.3, 0, 0.3]");
const NEAR: Object = tested("near", "quad", "position = [0.3, -0.2, 0.6]");
/// It blends, yet covers, so that the picture is the same in sRGB.
const GREEN: Look = Look { output: "unlit", nodes: "", color: "[0, 0.8, 0]\nblend = 'blend'" };

fn graph(kind: &str, inputs: &str) -> Graph {
    Folder::new().graph(&NODES.replace("[nodes]", &format!("output = {{ type = '{kind}', {inputs} }}\n[nodes]")))
}

pub fn check(runner: Runner) {
    let mut scenes = Scenes::within(runner, [2.0, 16.0]);
    multiplying(&mut scenes);
    sorting(&mut scenes);
    let receivers = add_receivers(&mut scenes.site);
    let casters = if runner == Runner::Three { Vec::new() } else { add_casters(&mut scenes) };
    scenes.site.check();
    assert_only_the_first_is_shadowed(&scenes.site, receivers);
    let black = |job: usize| scenes.site.picture(job, 0).pixels().filter(|pixel| pixel.0 == [0; 3]).count() as f32;
    for &Caster { job, share } in &casters {
        let (shadowed, whole) = (black(job), black(casters[0].job));
        println!("{runner:?}, {}: {shadowed} in shadow", scenes.site.jobs[job]["title"]);
        assert!(whole > 200.0 && (shadowed / whole - share).abs() < 0.1, "{}", scenes.site.jobs[job]["title"]);
    }
}

fn multiplying(scenes: &mut Scenes) {
    let objects = [BALL, BLOCK, FLOOR, FAR, NEAR];
    for (title, kind, inputs) in [
        ("two multiplying surfaces", "unlit", "color = '@tint'"),
        ("with their own lighting", "custom_lit", "color = '@tint', per_light = 0"),
        ("lit and multiplying", "lit", "color = 0, specular = 0, emission = '@tint', tone_map = 'none'"),
    ] {
        scenes.among(title, graph(kind, &format!("{inputs}, {MULTIPLY}")), &objects, false);
    }
    let inputs = format!("color = '@tint', {MULTIPLY}");
    scenes.among("a multiplying effect", graph("screen", &inputs), &objects[..3], false);
    let sprite = graph("sprite", &inputs);
    scenes.site.folder.image("white.png", 4, 4, |_, _| [255; 3]);
    let image = json!({ "image": "white.png", "region": [0, 0, 4, 4], "tint": [1.0, 1.0, 1.0, 1.0] });
    scenes.sprite("a multiplying sprite", &sprite, &sprite, Some(image));
}

fn sorting(scenes: &mut Scenes) {
    let green = |object: Object| Object { is_tested: false, look: GREEN, ..object };
    for (title, inputs, objects) in [
        ("a higher priority", "blend = 'blend', sort_priority = 1", [FAR, green(NEAR)]),
        ("a lower priority", "blend = 'blend', sort_priority = -1", [green(FAR), NEAR]),
        ("an opaque surface with a priority", "sort_priority = 1", [FAR, green(NEAR)]),
    ] {
        scenes.among(title, graph("unlit", &format!("color = '@tint', {inputs}")), &objects, false);
    }
    // Green comes last. It shows only where it is nearer than the tested quad, which has replaced the wall's depth.
    let crossing = prop("crossing", "quad", "position = [0, 0, 0.3], rotation = [0, 40, 0]");
    let wall = prop("wall", "quad", "position = [0, -0.9, 1.2]");
    let over_all = graph("unlit", "color = '@tint', depth_test = 'always', sort_priority = -1");
    scenes.among("depth that is written untested", over_all, &[FAR, green(crossing), wall], false);
}

/// A wall behind a ball, first as it is and then receiving no shadows.
fn add_receivers(site: &mut Site) -> [usize; 2] {
    let lights = described(&[Light::directional(Vec3::new(1.0, 0.0, 1.0), Vec3::ONE)]);
    ["", "receive_shadows = 'off'"].map(|setting| {
        let more = json!({ "engine_lights": lights, "caster": [0.6, 0, 0.6] });
        site.add(setting, &site.export(&lambert(setting)), &shot("quad", true), more)
    })
}

#[track_caller]
fn assert_only_the_first_is_shadowed(site: &Site, jobs: [usize; 2]) {
    let [shadowed, lit] = jobs.map(|job| f32::from(site.picture(job, 0)[(64, 64)][1]));
    let expected = 255.0 * encode_srgb(std::f32::consts::FRAC_1_SQRT_2);
    assert!(shadowed == 0.0 && (lit - expected).abs() < 3.0, "{shadowed} and {lit}");
}

struct Caster {
    job: usize,
    /// How much of a plain card's shadow it should cast.
    share: f32,
}

/// Cards over a floor in Godot. The first is plain. three.js's are in `three_shadows`.
fn add_casters(scenes: &mut Scenes) -> Vec<Caster> {
    let sun = Light::directional(Vec3::new(0.0, 1.0, 0.1), Vec3::ONE);
    scenes.extras = json!({ "engine_lights": described(&[sun]), "caster": [0, -50, 0] });
    let floor = Object { look: Look { output: "lit", nodes: "", color: "1" }, ..FLOOR };
    let card = tested("card", "quad", "position = [0, 0.2, 0], rotation = [-90, 0, 0], scale = 0.8");
    let cards = [
        ("color = 1", 1.0),
        ("color = 1, cast_shadows = 'off'", 0.0),
        ("color = 1, blend = 'blend'", 0.0),
        ("color = 1, blend = 'blend', alpha = 0.5, cast_shadows = 'on'", 1.0),
        ("color = '@behind.rgb', alpha = '@half', blend = 'additive', cast_shadows = 'on'", 0.5),
        ("color = 1, depth_test = 'always'", 1.0),
        ("color = 1, sort_priority = 1", 1.0),
    ];
    let add = |(inputs, share)| Caster {
        job: scenes.add_among(inputs, graph("unlit", inputs), &[floor, card], false),
        share,
    };
    cards.map(add).into()
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn webgpu_multiplies_and_may_receive_no_shadows() {
    let (mut site, folder) = (Site::new(Runner::WebGpu), Folder::new());
    for kind in ["mesh_pass", "screen_pass"] {
        let pass = format!("nodes.last = {{ type = '{kind}', blend = 'multiply', color = [1, 0.5, 0], alpha = 0.6 }}");
        let graph = folder.graph(&unlit(&pass, "0.5"));
        site.expect(kind, &graph, &graph, &shot("quad", true), json!({}));
    }
    let receivers = add_receivers(&mut site);
    site.check();
    assert_only_the_first_is_shadowed(&site, receivers);
}
