//! What only three.js is tried on: its classes of mesh, its pages, and more of the scene.

use glam::{Mat4, Vec3};
use matsmith::compile::{Mode, compile};
use matsmith::export::Engine;
use matsmith::files::Reads;
use matsmith::graph::Graph;
use matsmith::library::Library;
use matsmith::live::{Shot, Studio};
use matsmith::render::{Camera, Light};
use serde_json::json;

use super::site::{Runner, Site, described, shot};
use crate::exports::cases::{self, HOSTILE};
use crate::exports::three::PASSES;
use crate::gallery;
use crate::support::*;

/// What GLSL ES spells otherwise, or leaves undefined, and names that it keeps.
const OWN_NODE: &str = "
struct Pair { a__b: vec2f, input: array<f32, 2> }
const STEPS = array(0.1, 0.4, 0.7);
fn bump(value: ptr<function, f32>) -> f32 { *value += 0.25; return *value; }
fn node(p: vec3f) -> vec3f {
    var x_ = p.x;
    let x__ = bump(&x_) - bump(&x_) * 0.5;
    let cell = vec2i(floor(p.xy * 5.0));
    var pair = Pair(p.xy % 0.3, array(f32(cell.x % 3), f32((cell.y >> 1u) / 2)));
    var sum = 0.0;
    for (var i = 0u; i < 3u; i++) {
        if i == u32(abs(cell.x)) { continue; }
        let x_ = STEPS[i];
        switch i { case 0u, 2u: { sum += x_; } default: { sum -= pair.input[i]; } }
    }
    let picked = select(vec2i(1), -cell, (cell > vec2i(0)) | (p.yx < vec2f(-0.5)));
    let turned = mat2x3f(p, p.zxy) * vec2f(picked) * 0.2;
    return turned + vec3f(pair.a__b + x__, sum + pair.input[0] + f32(clamp(cell.x, -1, 2)) - -p.y);
}";

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn cubes_arrays_and_volumes_look_as_they_do_here() {
    let (mut site, folder) = (Site::new(Runner::Three), Folder::new());
    for (title, graph) in cases::layered(&folder) {
        site.expect(title, &graph, &graph, &shot("sphere", true), json!({}));
    }
    site.check();
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn geometry_the_scene_and_passes_mean_what_they_do_here() {
    let (mut site, folder) = (Site::new(Runner::Three), Folder::new());
    image::Rgb32FImage::from_fn(8, 8, |x, y| [x as f32 / 4.0, y as f32 / 4.0, 0.5].into())
        .save(folder.path("ramp.exr"))
        .unwrap();
    folder.image("ramp.png", 8, 8, |x, y| [32 * x as u8, 32 * y as u8, 128]);
    // A sine shows values of any size.
    let showing = |node: &str, port: &str, scale: f32| {
        let nodes = format!(
            "[nodes]\nplace = {{ type = \"position\" }}\nit = {{ {node} }}\n\
             scaled = {{ type = \"multiply\", a = \"@it{port}\", b = {scale:?} }}\nwave = {{ type = \"sin\", x = \"@scaled\" }}\n\
             shown = {{ type = \"mix\", a = \"@wave\", b = 1.0, t = 0.55 }}"
        );
        folder.graph(&unlit(&nodes, "\"@shown\""))
    };
    let second = Light::directional(Vec3::new(2.0, -1.0, 0.5), Vec3::new(0.2, 0.4, 0.6));
    let knot = Shot { lights: vec![Light::default(), second], ..shot("knot", false) };
    for (node, port, scale) in [
        (r#"type = "bitangent""#, "", 1.0),
        (r#"type = "view_direction", space = "tangent""#, "", 1.0),
        (r#"type = "uv", channel = 2"#, "", 3.0),
        (r#"type = "vertex_color""#, "", 1.0),
        (r#"type = "vertex_id""#, "", 0.001),
        (r#"type = "derivative_y", x = "@place""#, "", 50.0),
        (r#"type = "screen_position""#, ".pixel", 0.1),
        (r#"type = "screen_position""#, ".clip", 2.0),
        (r#"type = "camera""#, ".far", 1.0),
        (r#"type = "object""#, ".bounds_size", 1.0),
        (r#"type = "ground""#, "", 1.0),
        (r#"type = "extra_light""#, "", 1.0),
        (r#"type = "reflection_probe""#, "", 0.3),
        (r#"type = "pbr", metallic = 0.7"#, "", 1.0),
        (r#"type = "sample_texture", texture = "ramp.exr""#, "", 1.0),
        (r#"type = "sample_texture", texture = "ramp.png", wrap = "mirror", filter = "nearest""#, "", 1.0),
    ] {
        let graph = showing(node, port, scale);
        site.expect(&format!("{node}{port}"), &graph, &graph, &knot, json!({}));
    }
    let graph = showing(r#"type = "bitangent""#, "", 1.0);
    site.expect("no tangents", &graph, &graph, &shot("cube", false), json!({ "without": ["tangent", "normal"] }));

    let graph = folder.graph(&unlit("[nodes.side]\ntype = \"is_front_face\"", "\"@side\"\ncull = \"front\""));
    site.expect("back faces", &graph, &graph, &knot, json!({}));
    folder.write("own.wgsl", OWN_NODE);
    let graph = showing(r#"type = "own.wgsl", p = "@place""#, "", 1.0);
    site.expect("a user's node", &graph, &graph, &shot("quad", true), json!({}));
    let graph = folder.graph(PASSES);
    site.expect("passes", &graph, &graph, &shot("sphere", false), json!({}));

    let set = |value: f32| {
        folder.graph(&unlit(&format!("[params]\nlevel = {{ type = \"float\", default = {value} }}"), "\"$level\""))
    };
    site.expect("a value", &set(0.9), &set(0.1), &knot, json!({ "values": { "level": 0.1 } }));
    let path = folder.write("dim.material.toml", "version = 1\ngraph = \"test.graph.toml\"\n[params]\nlevel = 0.4\n");
    site.expect("a material", &Graph::load(path).unwrap(), &set(0.4), &knot, json!({}));
    site.check();
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn a_placed_mesh_under_a_turned_camera_keeps_its_spaces() {
    let (mut site, folder) = (Site::new(Runner::Three), Folder::new());
    let scene = "[scene]\ncamera = { yaw = 40, pitch = 25 }\n\
        [scene.objects.it]\nmesh = \"knot\"\nposition = [0.2, 0.1, 0]\nrotation = [0, 30, 0]\nscale = [1, 0.7, 1.4]\n";
    let placement = Mat4::from_translation(Vec3::new(0.2, 0.1, 0.0))
        * Mat4::from_rotation_y(30f32.to_radians())
        * Mat4::from_scale(Vec3::new(1.0, 0.7, 1.4));
    for (kind, space, orthographic, class) in [
        ("position", "object", false, "Mesh"),
        ("position", "object", false, "InstancedMesh"),
        ("normal", "view", false, "BatchedMesh"),
        ("position", "world", false, "SkinnedMesh"),
        ("view_direction", "world", true, "Mesh"),
    ] {
        let graph = folder.graph(&unlit(&format!("{scene}[nodes.it]\ntype = {kind:?}\nspace = {space:?}"), "\"@it\""));
        let shot = shot("knot", orthographic);
        let shader = compile(&graph, &Library::default(), Mode::Baked).unwrap();
        let show = Studio::new(gpu()).recorder(&graph, &shader, &shot, &mut Reads::default()).unwrap().gpu_scene;
        let camera = described(&Camera::of(&show.loaded_scene, orthographic));
        let more = json!({ "camera": camera, "placement": placement.to_cols_array(), "class": class });
        site.expect(&format!("{kind} in {space} space, {class}"), &graph, &graph, &shot, more);
    }
    site.check();
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn pages_run_and_hostile_names_stay_text() {
    let (mut site, folder) = (Site::new(Runner::Three), Folder::new());
    let hostile = cases::hostile(&folder);
    let graphs =
        [("a\"b<c>#", hostile), ("hologram", gallery::load("hologram")), ("standard", gallery::load("standard"))];
    for (name, graph) in graphs {
        for (file, bytes) in cases::export(&graph, name, Engine::Three).files {
            site.folder.write(&file, bytes);
        }
    }
    site.jobs.extend(["a%22b%3Cc%3E%23.html", "hologram.html", "standard.html"].map(|page| json!({ "page": page })));
    site.check();
    let labels: Vec<String> = serde_json::from_slice(&site.result(0)).unwrap();
    assert_eq!((labels.len(), labels[0].as_str()), (3, HOSTILE));
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn views_in_a_mirror_and_depth_greys_look_as_they_do_here() {
    super::scenes::views_in_a_mirror_and_depth_greys();
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn in_webgpu_depth_greys_discards_and_negative_colors_look_as_they_do_here() {
    let (mut site, folder) = (Site::new(Runner::WebGpu), Folder::new());
    folder.write("half.wgsl", "fn node(surface: Surface) -> f32 { if surface.uv.x < 0.5 { discard; } return 0.1; }");
    let grey = "at = { type = 'screen_position' }
        grey = { type = 'sample_texture', texture = { builtin = 'scene_depth' }, uv = '@at', filter = 'nearest' }";
    for (title, nodes, pass) in [
        ("a depth's grey on a mesh", grey, "type = 'mesh_pass', depth_test = 'always', cull = 'back', color = '@grey'"),
        ("a depth's grey in an effect", grey, "type = 'screen_pass', color = '@grey'"),
        ("an effect that discards", "half = { type = 'half.wgsl' }", "type = 'screen_pass', color = '@half'"),
        ("a premultiplied pass", "", "type = 'mesh_pass', blend = 'premultiplied', color = [0.6, 0.1, 0], alpha = 0.4"),
        (
            "a premultiplied effect",
            "",
            "type = 'screen_pass', blend = 'premultiplied', color = [0.3, 0.1, 0], alpha = 0.4",
        ),
        ("negative light", "", "type = 'mesh_pass', blend = 'additive', cull = 'back', color = [-0.4, 0.2, -0.2]"),
    ] {
        let graph = folder.graph(&unlit(&format!("[nodes]\n{nodes}\nlast = {{ {pass}, order = 1 }}"), "0.5"));
        site.expect(title, &graph, &graph, &shot("sphere", true), json!({}));
    }
    site.check();
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn a_lit_premultiplied_surface_draws_in_a_scene_with_fog() {
    // A surface that reflects nothing shows only its emission, and the fog starts far behind it.
    let output = "type = 'lit', blend = 'premultiplied', cull = 'back', alpha = 0, color = 0, specular = 0, \
        emission = [0.6, 0.2, 0.05], tone_map = 'none'";
    let graph = Folder::new().graph(&format!("version = 1\noutput = {{ {output} }}"));
    for runner in [Runner::Three, Runner::WebGpu] {
        let mut site = Site::new(runner);
        site.expect("a glow", &graph, &graph, &shot("quad", true), json!({ "lit": true }));
        site.check();
    }
}
