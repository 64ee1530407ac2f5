//! What Godot's script and shaders must make up for: a mirror's swapped camera, grid maps, fog, and blend shapes.

use serde_json::{Value as Json, json};

use super::scenes::{
    BALL, BLOCK, GROUND, Look, MIRROR_BOUND, MIRROR_COLOR, Object, POST, SUNKEN, Scenes, VIEW_NORMAL, prop, tested,
};
use super::site::Runner;
use crate::support::*;

const RENDERERS: [Runner; 3] =
    [Runner::Godot("gl_compatibility"), Runner::Godot("mobile"), Runner::Godot("forward_plus")];

/// Its left and right differ in the colour, and in what each light adds.
const CUSTOM_LIT: Look = Look {
    output: "custom_lit",
    nodes: "[nodes]
    facing = { type = 'normal', space = 'view' }
    base = { type = 'expression', code = 'vec3f(0.5 + 0.5 * n.x, 0.0, 0.0)', n = '@facing' }
    lit = { type = 'expression', code = 'vec3f(0.0, 0.5 - 0.5 * n.x, 0.5 + 0.5 * n.y)', n = '@facing' }",
    color: "'@base'\nper_light = '@lit'",
};

const SCREEN_SPACE: Look = Look::unlit(
    "[nodes]
    at = { type = 'screen_position' }
    place = { type = 'position' }
    slope = { type = 'derivative_x', x = '@place' }
    it = { type = 'expression', code = 'vec3f(p, step(0.0, s.x))', p = '@at', s = '@slope' }",
);

const OWN_SCREEN_SPACE: &str = "[nodes]
    at = { type = 'screen_position' }
    own = { type = 'expression', code = 'vec3f(p, 0.5)', p = '@at' }
    mirror = { type = 'scene_pass', view = 'mirror', color = '@own' }
    it = { type = 'scene_color', texture = '@mirror.texture' }";

const CAMERA_RANGE: Look = Look::unlit(
    "[nodes]
    eye = { type = 'camera' }
    it = { type = 'expression', code = 'vec3f(0.05 * distance(e, position), 0.5 * f32(o), n / (n + 0.1))', e = '@eye.position', o = '@eye.is_orthographic', n = '@eye.near' }",
);

const REFRACTION: Look = Look::unlit(
    "[nodes]
    behind = { type = 'scene_color', offset = [0.3, 0] }
    it = { type = 'expression', code = 'b.bgr', b = '@behind.rgb' }",
);

#[test]
#[ignore = "needs Godot"]
fn graphs_see_the_mirrored_camera() {
    for runner in RENDERERS {
        let mut scenes = Scenes::within(runner, MIRROR_BOUND);
        scenes.extras = json!({ "engine_lights": [{ "direction": [0.3, 0.5, -0.8], "color": [1, 1, 1], "position": null, "angle": null }] });
        for (title, look) in
            [("custom lighting", CUSTOM_LIT), ("screen space", SCREEN_SPACE), ("the camera", CAMERA_RANGE)]
        {
            let objects = [BALL, BLOCK, POST, SUNKEN, GROUND].map(|object| Object { look, ..object });
            for (lens, orthographic) in [("", false), (", orthographic", true)] {
                scenes.among(&format!("{title} in a mirror{lens}"), scenes.own(MIRROR_COLOR), &objects, orthographic);
            }
        }
        scenes.among(
            "screen space as a mirror's own colour",
            scenes.own(OWN_SCREEN_SPACE),
            &[BALL, POST, GROUND],
            false,
        );
        let glass = Object { look: REFRACTION, ..BALL };
        scenes.among("refraction in a mirror", scenes.own(MIRROR_COLOR), &[glass, BLOCK, GROUND], false);
        scenes.site.check();
    }
}

#[test]
#[ignore = "needs Godot"]
fn a_mirror_shows_no_grid_map_from_under_the_floor() {
    for runner in RENDERERS {
        let mut scenes = Scenes::within(runner, MIRROR_BOUND);
        scenes.extras = json!({ "grid_maps": [BALL.name, POST.name, SUNKEN.name] });
        let objects = [BALL, BLOCK, POST, SUNKEN, GROUND];
        scenes.among("grid maps", scenes.own(MIRROR_COLOR), &objects, false);
        let matcaps = objects.map(|object| Object { look: VIEW_NORMAL, ..object });
        scenes.among("matcaps in grid maps", scenes.own(MIRROR_COLOR), &matcaps, false);
        scenes.site.check();
    }
}

/// The preview has no fog, so the judge is Godot's own picture with nothing under the floor.
#[test]
#[ignore = "needs Godot"]
fn what_fills_in_a_mirror_has_fog() {
    let cellar = prop("cellar", "cube", "position = [0, -1.3, 0], scale = [2, 0.2, 2]");
    let fogs = [
        json!({ "fog_density": 0.08 }),
        json!({ "fog_mode": 1, "fog_depth_begin": 2, "fog_depth_end": 10 }),
        json!({ "fog_density": 0, "fog_height": 1, "fog_height_density": 0.5 }),
    ];
    for runner in RENDERERS {
        let mut scenes = Scenes::new(runner);
        scenes.camera = "at = [0, -1.2, 0], yaw = 15, pitch = 30, zoom = 3.5";
        let mut draw = |fog: &Json, hidden: &[&str]| {
            scenes.extras = json!({ "fog": fog, "hidden": hidden });
            scenes.add_among("fog", scenes.own(MIRROR_COLOR), &[BALL, BLOCK, cellar, GROUND], true)
        };
        let [clear_filled_in, clear] = [draw(&Json::Null, &[]), draw(&Json::Null, &["cellar"])];
        let jobs = fogs.each_ref().map(|fog| [draw(fog, &[]), draw(fog, &["cellar"])]);
        scenes.site.check();
        let difference = |first: usize, second: usize| {
            let [first, second] = [first, second].map(|job| scenes.site.picture(job, 0).into_raw());
            first.iter().zip(&second).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / first.len() as f32
        };
        // Edges fall on other pixels where they are filled in. Fog must add nothing to that difference.
        let allowed = difference(clear_filled_in, clear);
        assert!(allowed < MIRROR_BOUND[0], "{runner:?}: {allowed}");
        for (fog, [filled_in, plain]) in fogs.iter().zip(jobs) {
            println!("{runner:?}, {fog}: mean {:.2}, and {allowed:.2} with no fog", difference(filled_in, plain));
            assert!(difference(plain, clear) > 10.0, "{fog} does not show");
            assert!(difference(filled_in, plain) <= allowed, "{runner:?}, {fog}");
        }
    }
}

#[test]
#[ignore = "needs Godot"]
fn depth_textures_have_the_previews_grey() {
    for runner in RENDERERS {
        let mut scenes = Scenes::new(runner);
        super::scenes::depth_greys(&mut scenes);
        scenes.site.check();
    }
}

#[test]
#[ignore = "needs Godot"]
fn morph_weights_follow_the_mesh() {
    let nodes = "[nodes]
        r = { type = 'morph_weight', index = 1 }
        g = { type = 'morph_weight', index = 5 }
        b = { type = 'morph_weight', index = 6 }
        it = { type = 'combine', x = '@r', y = '@g', z = '@b' }";
    for runner in RENDERERS {
        let mut scenes = Scenes::new(runner);
        scenes.extras = json!({ "morph_weights": [0.1, 0.75, 0.2, 0.3, 0.4, 0.25] });
        let job = scenes.add_among("morph weights", scenes.own(nodes), &[tested("face", "cube", "scale = 1")], false);
        scenes.site.check();
        let shown = linear(scenes.site.picture(job, 0)[(64, 64)].0);
        assert!(shown.abs_diff_eq(glam::vec3(0.75, 0.25, 0.0), 0.01), "{runner:?}: {shown}");
    }
}

#[test]
#[ignore = "needs Godot"]
fn the_nearest_filter_takes_one_mip_level() {
    let folder = Folder::new();
    // The stripes are whole in level 1, and grey in level 2.
    folder.image("stripes.png", 256, 256, |x, _| [255 * (x / 2 % 2) as u8; 3]);
    let texture = "texture = { file = 'stripes.png', color_space = 'linear' }, filter = 'nearest', uv = '@u'";
    for runner in RENDERERS {
        let mut site = super::site::Site::new(runner);
        for (tiling, reader) in [
            (1.3, "type = 'sample_texture'"),
            (1.55, "type = 'sample_texture'"),
            (1.3, "type = 'sample_texture', wrap = 'mirror'"),
            (0.3, "type = 'sample_texture', lod = 1.4"),
        ] {
            let nodes = format!(
                "[nodes]\nu = {{ type = 'tiling_offset', tiling = [{tiling}, 0.5] }}\ns = {{ {reader}, {texture} }}"
            );
            let graph = folder.graph(&unlit(&nodes, "'@s'"));
            site.expect(
                &format!("{reader}, {tiling} times"),
                &graph,
                &graph,
                &super::site::shot("quad", true),
                json!({}),
            );
        }
        site.check();
    }
}
