//! What needs more than one mesh: the scene's colour and depth, passes, full-screen effects and sprites.

use std::path::Path;

use glam::{UVec2, Vec3};
use matsmith::assets::{MeshSource, Picture};
use matsmith::files::Reads;
use matsmith::graph::{Edit, Graph, Node, OUTPUT, Value};
use matsmith::live::{Shot, Studio};
use matsmith::render::{FrameParams, Light, Quality};
use serde_json::{Value as Json, json};

use super::site::{Runner, Site, described};
use crate::gallery;
use crate::lobes::lit;
use crate::support::*;

/// The most that the mean may differ, in 255ths. Edges and thin lines may fall on other pixels.
const BOUND: [f32; 2] = [3.0, 255.0];
const BACKGROUND: [f64; 3] = [0.05, 0.1, 0.2];
const GROUND_HEIGHT: f32 = -1.0;
const TIME: f32 = 0.95;

/// One of the scene's objects.
#[derive(Clone, Copy)]
pub struct Object {
    pub name: &'static str,
    pub mesh: &'static str,
    /// The rest of its table in the graph file.
    pub placement: &'static str,
    /// Whether it uses the graph that is tested, and not its `look`.
    pub is_tested: bool,
    pub look: Look,
}

/// The output's type, and the arguments of [`unlit`].
#[derive(Clone, Copy)]
pub struct Look {
    pub output: &'static str,
    pub nodes: &'static str,
    pub color: &'static str,
}

impl Look {
    /// Shows the node called `it`.
    pub const fn unlit(nodes: &'static str) -> Self {
        Self { output: "unlit", nodes, color: "'@it'" }
    }
}

pub const fn prop(name: &'static str, mesh: &'static str, placement: &'static str) -> Object {
    Object { name, mesh, placement, is_tested: false, look: CHECKERED }
}

pub const fn tested(name: &'static str, mesh: &'static str, placement: &'static str) -> Object {
    Object { is_tested: true, ..prop(name, mesh, placement) }
}

pub const BALL: Object = prop("ball", "sphere", "position = [-0.8, -0.4, -0.3], scale = 0.6");
pub const BLOCK: Object = prop("block", "cube", "position = [0.8, -0.5, -0.6], rotation = [0, 30, 0], scale = 0.5");
pub const FLOOR: Object = prop("floor", "quad", "position = [0, -1, 0], rotation = [-90, 0, 0], scale = 3");

/// The scene's own ground, which is the mirror. It comes last.
pub const GROUND: Object = tested("ground", "quad", "");

const CHECKERED_NODES: &str = "[nodes]
    it = { type = 'expression', code = 'vec3f(uv, 1.0 - uv.x) * (0.4 + 0.6 * step(0.0, sin(12.0 * uv.x) * sin(12.0 * uv.y)))' }";

const CHECKERED: Look = Look::unlit(CHECKERED_NODES);

const WATER: &str = "[nodes]
    behind = { type = 'scene_depth' }
    ripple = { type = 'expression', code = '0.03 * sin(20.0 * uv.yx)' }
    seen = { type = 'scene_color', offset = '@ripple' }
    it = { type = 'expression', code = 'mix(vec3f(0.9), c * vec3f(0.4, 0.8, 1.0), saturate(1.5 * d))', c = '@seen.rgb', d = '@behind.difference' }";

/// A map of signed positions, read beside each point so that a wrong orientation or missing padding shows.
const POSITION_MAP: &str = "[nodes]
    place = { type = 'position' }
    height = { type = 'expression', code = '0.5 + 0.4 * position.y' }
    map = { type = 'uv_pass', color = '@place', alpha = '@height', size = 64, padding = 3 }
    beside = { type = 'expression', code = 'uv * 0.9 + 0.03' }
    read = { type = 'sample_texture', texture = '@map', uv = '@beside', filter = 'linear', wrap = 'clamp' }
    it = { type = 'expression', code = '(0.5 + 0.45 * p.xyz) * p.a', p = '@read' }";

const TRAIL: &str = "[nodes]
    clock = { type = 'time' }
    before = { type = 'previous_frame', filter = 'nearest' }
    painted = { type = 'expression', code = 'max(0.95 * b, vec3f(1.0, t, 0.2) * step(distance(uv, vec2f(t, 0.3 + 0.4 * t)), 0.2))', b = '@before.rgb', t = '@clock' }
    trail = { type = 'texture_pass', color = '@painted', size = 32 }
    it = { type = 'sample_texture', texture = '@trail', filter = 'linear' }";

pub struct Scenes {
    pub site: Site,
    art: Folder,
    /// The inside of the scene's `camera` table.
    pub camera: &'static str,
    /// Further fields of each job.
    pub extras: Json,
    bound: [f32; 2],
}

/// A gallery graph with no light from the engine: a lit output shows its colour and emission.
fn without_lighting(name: &str) -> Graph {
    let mut graph = gallery::load(name);
    let output = graph.node(OUTPUT).unwrap().clone();
    if output.kind == "lit" {
        let [color, emission] =
            ["color", "emission"].map(|port| output.inputs.get(port).cloned().unwrap_or(0.0.into()));
        let edits = output.inputs.keys().map(|port| Edit::unset(OUTPUT, port)).chain([
            Edit::AddNode(Node::new("unlit_sum", "add").with("a", color).with("b", emission)),
            Edit::SetType { node: OUTPUT.to_owned(), kind: "unlit".to_owned() },
            Edit::set(OUTPUT, "color", Value::wire("unlit_sum", None)),
        ]);
        for edit in edits {
            graph.apply(edit).unwrap();
        }
    }
    graph
}

/// The graph with the engine's plain background as its only backdrop.
fn on_background(mut graph: Graph) -> Graph {
    if graph.node("backdrop").is_some() {
        graph.apply(Edit::RemoveNode("backdrop".to_owned())).unwrap();
    }
    let backdrop = Node::new("backdrop", "screen_pass").with("color", BACKGROUND).with("order", -1.0);
    graph.apply(Edit::AddNode(backdrop)).unwrap();
    graph
}

fn shot(orthographic: bool) -> Shot {
    let lights = vec![Light::directional(Vec3::new(0.3, 0.5, -0.8), Vec3::ONE)];
    Shot { size: UVec2::splat(128), orthographic, lights, time: Some(TIME), quality: Quality::Draft, ..Shot::default() }
}

impl Scenes {
    pub fn new(runner: Runner) -> Self {
        Self::within(runner, BOUND)
    }

    pub fn within(runner: Runner, bound: [f32; 2]) -> Self {
        let camera = "at = [0, -0.4, 0], yaw = 15, pitch = 20, zoom = 2.2";
        Self { site: Site::new(runner), art: Folder::new(), camera, extras: json!({}), bound }
    }

    fn look(&self, object: &Object) -> Graph {
        let Look { output, nodes, color } = object.look;
        let text = unlit(nodes, color).replace("unlit", output);
        Graph::load(self.art.write(&format!("{}.graph.toml", object.name), text)).unwrap()
    }

    pub fn own(&self, nodes: &str) -> Graph {
        self.art.graph(&unlit(nodes, "'@it'"))
    }

    /// Adds a job that draws `graph` through the camera of `frame`, and returns its number.
    fn add(&mut self, title: &str, graph: &Graph, shot: &Shot, frame: &FrameParams, mut job: Json) -> usize {
        job.as_object_mut().unwrap().extend(self.extras.as_object().unwrap().clone());
        job["kind"] = "scene".into();
        job["camera"] = described(&frame.camera);
        job["background"] = BACKGROUND.into();
        job["ground_height"] = GROUND_HEIGHT.into();
        let on_sphere = Shot { mesh: Some(MeshSource::named("sphere")), ..shot.clone() };
        self.site.add(title, &self.site.export(graph), &on_sphere, job)
    }

    /// Expects the engine to draw `graph` as we draw `like`.
    fn expect(&mut self, title: &str, graph: &Graph, like: &Graph, shot: &Shot, job: Json) {
        let studio = Studio::new(gpu());
        let frame = frame_of(&studio, like, shot);
        let job = self.add(title, graph, shot, &frame, job);
        self.site.expect_within(title, job, picture(&studio, like, shot, &frame), self.bound);
    }

    pub fn among(&mut self, title: &str, graph: Graph, objects: &[Object], orthographic: bool) {
        let (graph, job) = self.staged(graph, objects);
        self.expect(title, &graph, &graph, &shot(orthographic), job);
    }

    /// The same job with no picture expected. Returns its number.
    pub fn add_among(&mut self, title: &str, graph: Graph, objects: &[Object], orthographic: bool) -> usize {
        let (graph, job) = self.staged(graph, objects);
        let shot = shot(orthographic);
        self.add(title, &graph, &shot, &frame_of(&Studio::new(gpu()), &graph, &shot), job)
    }

    /// The graph with the objects as its scene, and the job that has the same.
    fn staged(&self, graph: Graph, objects: &[Object]) -> (Graph, Json) {
        let row = |object: &Object| {
            let Object { name, mesh, placement, is_tested, .. } = object;
            let material = format!(", material = '{}'", self.look(object).path().unwrap().display());
            format!("{name} = {{ mesh = '{mesh}', {placement}{} }}\n", if *is_tested { "" } else { &material })
        };
        let rows: String = objects.iter().filter(|object| object.name != GROUND.name).map(row).collect();
        let has_ground = objects.iter().any(|object| object.name == GROUND.name);
        let ground =
            if has_ground { format!("ground = {{ height = {GROUND_HEIGHT}, size = 6 }}") } else { String::new() };
        let camera = format!("camera = {{ {} }}", self.camera);
        let scene = self
            .art
            .graph(&unlit(&format!("[scene]\n{camera}\n{ground}\n[scene.objects]\n{rows}"), "0"))
            .scene()
            .clone();
        let mut graph = on_background(graph);
        graph.apply(Edit::SetScene(scene)).unwrap();
        let loaded = Studio::new(gpu()).load_scene(&graph, None, &mut Reads::default()).unwrap();
        let described = objects.iter().zip(&loaded.objects).map(|(object, loaded)| {
            json!({
                "name": object.name, "mesh": self.site.write_mesh(&MeshSource::named(object.mesh)),
                "placement": loaded.transforms[0].to_cols_array(), "export": (!object.is_tested).then(|| self.site.write_export(&self.site.export(&self.look(object)))),
            })
        });
        let domain = if graph.node(OUTPUT).unwrap().kind == "screen" { "screen" } else { "surface" };
        let job = json!({ "domain": domain, "objects": Vec::from_iter(described) });
        (graph, job)
    }

    pub fn sprite(&mut self, title: &str, graph: &Graph, like: &Graph, sprite: Option<Json>) {
        let mut job = json!({ "domain": "sprite", "objects": [] });
        job.as_object_mut().unwrap().extend(sprite.map(|sprite| ("sprite".to_owned(), sprite)));
        self.expect(title, graph, &on_background(like.clone()), &shot(true), job);
    }
}

fn frame_of(studio: &Studio, graph: &Graph, shot: &Shot) -> FrameParams {
    let scene = studio.load_scene(graph, None, &mut Reads::default()).unwrap();
    // Draft quality would halve each pass's size.
    let mut frame = shot.frame_params(&scene);
    frame.pass_scale = 1.0;
    frame
}

fn picture(studio: &Studio, graph: &Graph, shot: &Shot, frame: &FrameParams) -> Picture {
    use matsmith::render::{Film, RenderTarget};
    let scene = studio.show(graph, &Default::default()).unwrap_or_else(|problems| panic!("{problems}"));
    let target = RenderTarget::with_multisampling(&gpu(), shot.size, false).unwrap();
    Film::default().picture(&gpu(), &scene, frame, &target).unwrap()
}

pub fn scene_color_and_depth(runner: Runner) {
    let mut scenes = Scenes::new(runner);
    let water = tested("water", "quad", "position = [0, -0.6, 0], rotation = [-90, 0, 0], scale = 2");
    scenes.among("water", scenes.own(WATER), &[water, BALL, BLOCK, FLOOR], false);
    scenes.among("water, orthographic", scenes.own(WATER), &[water, BALL, BLOCK, FLOOR], true);
    scenes.site.check();
}

/// Nothing lights the glass here or in the engine, so it shows only what lies behind it.
pub fn glass(runner: Runner) {
    let mut scenes = Scenes::new(runner);
    scenes.extras = json!({ "engine_lights": [], "ambient": 0 });
    let objects = [tested("lens", "sphere", "position = [0, -0.3, 0.9], scale = 0.7"), BALL, BLOCK, FLOOR];
    for inputs in [
        "roughness = 0, transmission = 1, thickness = 0.6, ior = 1.3, attenuation_color = [1, 0.5, 0.2], attenuation_distance = 1",
        "roughness = 0, transmission = 0.6, color = [0.4, 0.8, 1], emission = [0.1, 0, 0]",
        "roughness = 0.3, transmission = 1, thickness = 0.3",
    ] {
        let graph = lit(&scenes.art, &format!("environment_strength = 0, shadow = 0, {inputs}"));
        scenes.among(inputs, graph, &objects, false);
    }
    scenes.site.check();
}

pub fn passes(runner: Runner) {
    let mut scenes = Scenes::new(runner);
    let torus = tested("ring", "torus", "rotation = [50, 0, 0]");
    let ball = Object { is_tested: true, ..BALL };
    scenes.among("a map of positions", scenes.own(POSITION_MAP), &[torus, FLOOR], false);
    scenes.among("a trail", scenes.own(TRAIL), &[tested("screen", "quad", "scale = 1"), FLOOR], false);
    scenes.among("tonemap", without_lighting("tonemap"), &[ball, BLOCK, FLOOR], false);
    scenes.among("plane_reflection", without_lighting("plane_reflection"), &[BALL, BLOCK, GROUND], false);
    scenes.among("hit_marks", without_lighting("hit_marks"), &[tested("robot", "sphere", "scale = 1"), FLOOR], false);
    let dice = [Object { name: "ruby", is_tested: true, ..BLOCK }, Object { name: "aqua", ..ball }, FLOOR];
    scenes.among("glass_dice", without_lighting("glass_dice"), &dice, false);
    let lawn = [tested("grass", "quad", "scale = 1"), Object { name: "land", ..FLOOR }, BLOCK];
    scenes.among("vegetation", without_lighting("vegetation"), &lawn, false);
    scenes.site.check();
}

/// Floors that show a mirror's colour, its depth, and a colour of the pass's own.
pub const MIRROR_COLOR: &str = "[nodes]
    mirror = { type = 'scene_pass', view = 'mirror' }
    it = { type = 'scene_color', texture = '@mirror.texture' }";
const MIRROR_DEPTH: &str = "[nodes]
    mirror = { type = 'depth_pass', view = 'mirror' }
    seen = { type = 'scene_depth', texture = '@mirror' }
    it = { type = 'expression', code = 'c * saturate(0.5 + 0.3 * p)', p = '@seen.position', c = '@seen.is_covered' }";
const MIRROR_OWN_COLOR: &str = "[nodes]
    place = { type = 'expression', code = '0.6 + 0.3 * position' }
    mirror = { type = 'scene_pass', view = 'mirror', color = '@place' }
    it = { type = 'scene_color', texture = '@mirror.texture' }";

/// It depends on the camera's axes, as a matcap does.
pub const VIEW_NORMAL: Look = Look::unlit(
    "[nodes]
    facing = { type = 'normal', space = 'view' }
    it = { type = 'expression', code = '0.5 + 0.5 * n', n = '@facing' }",
);

pub const MIRROR_BOUND: [f32; 2] = [1.5, 16.0];
pub const POST: Object =
    prop("post", "cube", "position = [0.9, -1.6, 0.3], rotation = [10, 30, 25], scale = [0.25, 1.3, 0.25]");
/// It lies between the mirror's camera and the ball.
pub const SUNKEN: Object = prop("sunken", "sphere", "position = [-0.3, -1.8, 1.6], scale = 0.7");

pub fn mirrors(runner: Runner) {
    let mut scenes = Scenes::within(runner, MIRROR_BOUND);
    let objects = [BALL, BLOCK, POST, SUNKEN, GROUND];
    let cameras = [
        ("", scenes.camera),
        (", at a low angle", "at = [0, -0.9, 0], yaw = 15, pitch = 5, zoom = 2.2"),
        (", from above", "at = [0, -1, 0], yaw = 40, pitch = 65, zoom = 1.8"),
    ];
    for (angle, camera) in cameras.into_iter().rev() {
        scenes.camera = camera;
        for (lens, orthographic) in [("", false), (", orthographic", true)] {
            scenes.among(&format!("a mirror{angle}{lens}"), scenes.own(MIRROR_COLOR), &objects, orthographic);
        }
    }
    let matcaps = objects.map(|object| Object { look: VIEW_NORMAL, ..object });
    for (lens, orthographic) in [("", false), (", orthographic", true)] {
        scenes.among(&format!("a mirror's depth{lens}"), scenes.own(MIRROR_DEPTH), &objects, orthographic);
        scenes.among(&format!("matcaps in a mirror{lens}"), scenes.own(MIRROR_COLOR), &matcaps, orthographic);
    }
    scenes.among("a mirror's own colour", scenes.own(MIRROR_OWN_COLOR), &objects, false);
    let glass =
        Object { look: Look { color: "[1, 0.5, 0]\nblend = 'blend'\nalpha = 0.5", ..Look::unlit("") }, ..SUNKEN };
    scenes.among("glass under a mirror", scenes.own(MIRROR_COLOR), &[BALL, BLOCK, glass, GROUND], false);
    let cellar = prop("cellar", "cube", "position = [0, -1.3, 0], scale = [2.9, 0.2, 2.9]");
    scenes.among("a cellar under a mirror", scenes.own(MIRROR_COLOR), &[BALL, BLOCK, cellar, GROUND], false);
    scenes.among("nothing under a mirror", scenes.own(MIRROR_COLOR), &[BALL, BLOCK, GROUND], false);
    scenes.among("plane_reflection", without_lighting("plane_reflection"), &objects, false);
    scenes.site.check();
}

pub fn effects(runner: Runner) {
    let mut scenes = Scenes::new(runner);
    for name in ["crt", "depth_outline", "atmosphere"] {
        scenes.among(name, gallery::load(name), &[BALL, BLOCK, FLOOR], false);
    }
    scenes.site.check();
}

/// The colour is brighter than the alpha on the left, and darker on the right. A stripe is discarded.
const PREMULTIPLIED: &str = "version = 1
    [nodes]
    glow = { type = 'expression', code = 'vec3f(0.5 * uv.y, 0.2, 0.05)' }
    cover = { type = 'wgsl', code = 'fn node(uv: vec2f) -> f32 { if abs(uv.y - 0.5) < 0.05 { discard; } return uv.x; }' }
    [output]
    blend = 'premultiplied'
    alpha = '@cover'";

pub fn premultiplied_blending(runner: Runner) {
    let mut scenes = Scenes::new(runner);
    let graph = |scenes: &Scenes, kind: &str, settings: &str| {
        scenes.art.graph(&format!("{PREMULTIPLIED}\ntype = '{kind}'\n{settings}"))
    };
    let objects = [BALL, BLOCK, FLOOR, tested("pane", "quad", "position = [0, 0, -0.4], scale = 1.5")];
    if runner != Runner::Godot("gl_compatibility") {
        for (title, kind, settings) in [
            ("a surface", "unlit", "color = '@glow'"),
            ("a surface over all", "unlit", "color = '@glow'\ndepth_test = 'always'"),
            ("a surface with its own lighting", "custom_lit", "color = '@glow'\nper_light = 0"),
            ("a glowing lit surface", "lit", "color = 0\nspecular = 0\nemission = '@glow'\ntone_map = 'none'"),
        ] {
            scenes.among(title, graph(&scenes, kind, settings), &objects, false);
        }
    }
    if runner == Runner::Three {
        scenes.among("an effect", graph(&scenes, "screen", "color = '@glow'"), &objects[..3], false);
        let sprite = graph(&scenes, "sprite", "color = '@glow'");
        scenes.sprite("a sprite", &sprite, &sprite, None);
    } else {
        premultiplied_in_srgb(&mut scenes);
    }
    scenes.site.check();
}

/// Godot's canvas blends in sRGB, so a sprite must look as it does there with `blend`, or with `additive`.
fn premultiplied_in_srgb(scenes: &mut Scenes) {
    scenes.site.folder.image("white.png", 4, 4, |_, _| [255; 3]);
    let image = json!({ "image": "white.png", "region": [0, 0, 4, 4], "tint": [1.0, 1.0, 1.0, 1.0] });
    let [r, g, b] = BACKGROUND;
    let encoded = format!(
        "color = srgb_from_linear(vec3f(0.4 * uv.y, 0.2, 0.05)); let behind = srgb_from_linear(vec3f({r}, {g}, {b}))"
    );
    for (title, weight, alpha, blended) in [
        ("a sprite that covers", "uv.x", "uv.x", "mix(behind, color, uv.x)"),
        ("a sprite that glows", "1.0", "0.0 * uv.x", "behind + color"),
    ] {
        let sprite = scenes.art.graph(&format!(
            "version = 1
            nodes.color = {{ type = 'expression', code = 'vec3f(0.4 * uv.y, 0.2, 0.05) * {weight}' }}
            nodes.alpha = {{ type = 'expression', code = '{alpha}' }}
            output = {{ type = 'sprite', blend = 'premultiplied', color = '@color', alpha = '@alpha' }}"
        ));
        let like = scenes.art.graph(&format!(
            "version = 1
            nodes.it = {{ type = 'wgsl', code = 'fn node(uv: vec2f) -> vec3f {{ let {encoded}; return linear_from_srgb({blended}); }}' }}
            output = {{ type = 'sprite', color = '@it' }}"
        ));
        scenes.sprite(title, &sprite, &like, Some(image.clone()));
    }
}

pub fn sprites(runner: Runner) {
    let mut scenes = Scenes::new(runner);
    for name in ["sprite_outline", "sprite_dissolve", "ui_panel"] {
        let graph = gallery::load(name);
        scenes.sprite(name, &graph, &graph, None);
    }

    // One frame of an atlas, tinted, must look like that frame alone times the tint.
    let texel =
        |x: u32, y: u32| [(4 * x) as u8, (8 * y) as u8, if (x / 4 + y / 4).is_multiple_of(2) { 230 } else { 150 }];
    scenes.site.folder.image("atlas.png", 64, 32, texel);
    let frame = scenes.art.image("frame.png", 24, 16, |x, y| texel(x + 32, y + 8));
    let graph = |image: &Path, tint: [f32; 3]| {
        scenes.art.graph(&format!(
            "version = 1
            [nodes]
            read = {{ type = 'sprite_texture', texture = '{0}', offset = [3, 0] }}
            info = {{ type = 'sprite_info', texture = '{0}' }}
            shaded = {{ type = 'expression', code = 'c * t * vec3f(1.0, at.y, s.x / 24.0)', c = '@read.rgb', t = {tint:?}, at = '@info.local_uv', s = '@info.size' }}
            [output]
            type = 'sprite'
            color = '@shaded'
            alpha = '@read.a'",
            image.display()
        ))
    };
    let other = scenes.art.image("other.png", 4, 4, |_, _| [255, 0, 0]);
    let (exported, like) = (graph(&other, [1.0; 3]), graph(&frame, [1.0, 0.5, 0.25]));
    let sprite = json!({ "image": "atlas.png", "region": [32, 8, 24, 16], "tint": [1.0, 0.5, 0.25, 1.0] });
    scenes.sprite("a tinted frame of an atlas", &exported, &like, Some(sprite));
    scenes.site.check();
}

/// Its base is clear of the mirror, which would clip it in specks.
const RAISED_BLOCK: Object = prop("block", "cube", "position = [0.8, -0.45, -1.6], rotation = [0, 30, 0], scale = 0.5");

/// Only for three.js. One graph is both the mirror and the ball above it, which shows what depends on left and right.
pub fn views_in_a_mirror_and_depth_greys() {
    let mut scenes = Scenes::new(Runner::Three);
    let ball = tested("ball", "sphere", "position = [-0.5, -0.4, -1.2], scale = 0.55");
    let mirror = "[nodes]
        at = { type = 'screen_position' }
        view = { type = 'scene_pass', view = 'mirror' }
        seen = { type = 'sample_texture', texture = '@view', uv = '@at' }
        it = { type = 'expression', code = 'select(c, m, position.y < -0.999)', c = '@own', m = '@seen.rgb' }";
    scenes.art.image("cap.png", 32, 32, |x, y| [8 * x as u8, 8 * y as u8, 255 - 8 * x as u8]);
    for (title, own) in [
        ("a matcap in a mirror", "own = { type = 'sample_matcap', texture = 'cap.png' }"),
        (
            "screen space in a mirror",
            "place = { type = 'position' }
            slope = { type = 'derivative_x', x = '@place' }
            own = { type = 'expression', code = 'vec3f(p.x, step(0.0, s.x), 0.2)', p = '@at', s = '@slope' }",
        ),
        (
            "refraction in a mirror",
            "behind = { type = 'scene_color', offset = [0.3, 0] }
            eye = { type = 'camera' }
            # Only in the mirror: in the main view, meshes that share a material do not show through one another.
            own = { type = 'expression', code = 'b.bgr * step(e.y, -1.0)', b = '@behind.rgb', e = '@eye.position' }",
        ),
    ] {
        scenes.among(title, scenes.own(&format!("{mirror}\n{own}")), &[ball, RAISED_BLOCK, GROUND], false);
    }
    depth_greys(&mut scenes);
    scenes.site.check();
}

pub fn depth_greys(scenes: &mut Scenes) {
    for (title, texture, pass) in [
        ("the grey of the scene's depth", "{ builtin = 'scene_depth' }", ""),
        ("the grey of a mirror's depth", "'@view.depth'", "view = { type = 'scene_pass', view = 'mirror' }"),
    ] {
        let nodes = format!(
            "[nodes]\n{pass}
            at = {{ type = 'screen_position' }}
            beside = {{ type = 'subtract', a = '@at', b = [0.0, 0.25] }}
            it = {{ type = 'sample_texture', texture = {texture}, uv = '@beside', filter = 'nearest', wrap = 'clamp' }}"
        );
        scenes.among(title, scenes.own(&nodes), &[BALL, RAISED_BLOCK, GROUND], false);
    }
}

/// A slot's map with a transform, a factor, and another wrap mode for each axis.
pub fn slot_maps(runner: Runner) {
    let (mut site, art) = (Site::new(runner), Folder::new());
    art.image("map.png", 32, 32, |x, y| [(8 * x) as u8, (8 * y) as u8, 200]);
    let corners = [[-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
    let vertices = corners.map(|[x, y]: [f32; 2]| [x, y, 0.0, 0.5 + 0.5 * x, 0.5 - 0.5 * y]);
    art.write("tile.bin", bytemuck::cast_slice(&vertices));
    let accessor = |offset: u32, ty: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 6, "type": ty });
    let mut positions = accessor(0, "VEC3");
    positions["min"] = json!([-1, -1, 0]);
    positions["max"] = json!([1, 1, 0]);
    let map =
        json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [-1, -0.5], "scale": [3, 2] } } });
    let model = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": map, "baseColorFactor": [1, 1, 0.5, 1] } }],
        "textures": [{ "source": 0, "sampler": 0 }], "images": [{ "uri": "map.png" }],
        "samplers": [{ "wrapS": 33648, "wrapT": 33071 }], "accessors": [positions, accessor(12, "VEC2")],
        "bufferViews": [{ "buffer": 0, "byteLength": 120, "byteStride": 20 }], "buffers": [{ "uri": "tile.bin", "byteLength": 120 }],
    });
    art.write("tile.gltf", model.to_string());
    let body = "scene.objects.tile.mesh = 'tile.gltf'\nnodes.it = { type = 'sample_texture', texture = { slot = 'base_color' } }";
    let graph = art.graph(&unlit(body, "'@it'"));
    let quad = super::site::shot("quad", true);
    let job = site.add("a slot's map", &site.export(&graph), &quad, json!({}));
    site.expect_picture("a slot's map", job, 0, draw(&graph, &Shot { mesh: None, ..quad }));
    site.check();
}
