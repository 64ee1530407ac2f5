//! Painter's shaders, against stand-ins for its libraries. Nothing here runs Painter.

mod viewport;

use glam::{Mat3, Vec3};
use image::{Rgba, Rgba32FImage, RgbaImage};
use matsmith::assets::Picture;
use matsmith::diagnostic::Subject;
use matsmith::export::Engine;
use matsmith::graph::{Edit, Graph, OUTPUT};
use matsmith::live::Shot;
use matsmith::render::{Light, Quality};
use serde_json::json;

use crate::exports::cases::{self, Export, HOSTILE, UNLIT_GALLERY, text};
use crate::exports::spirv::Texture;
use crate::gallery::load;
use crate::support::*;
use viewport::{Viewport, assert_compiles, parameters};

const SIDE: u32 = 64;

fn export(graph: &Graph) -> Export {
    cases::export(graph, "test", Engine::Painter)
}

fn shader(export: &Export) -> &str {
    text(export, "test.glsl")
}

fn shot(viewport: &Viewport<'_>) -> Shot {
    Shot { orthographic: !viewport.is_perspective, quality: Quality::Draft, ..ortho("sphere", viewport.side) }
}

/// The mean difference in 255ths of sRGB, on black, away from the silhouette.
fn difference(ours: &Picture, theirs: &Picture) -> f32 {
    let shown = |picture: &Picture, x, y| {
        255.0 * (rgb(picture, x, y) * picture.pixel(x, y)[3]).clamp(Vec3::ZERO, Vec3::ONE).map(encode_srgb)
    };
    let pixels = sphere_pixels(ours.0.width()).filter(|(.., normal)| normal.z > 0.5);
    let all: Vec<f32> = pixels.map(|(x, y, _)| (shown(ours, x, y) - shown(theirs, x, y)).abs().element_sum()).collect();
    all.iter().sum::<f32>() / 3.0 / all.len() as f32
}

#[track_caller]
fn assert_alike(graph: &Graph, viewport: &Viewport<'_>, shot: &Shot, what: &str) {
    let difference = difference(&draw_as_the_samplers_do(graph, shot), &viewport.draw());
    println!("{what}: {difference:.2}");
    assert!(difference < 2.0, "{what} differs by {difference}/255");
}

#[track_caller]
fn refused(graph: &Graph) -> Vec<Subject> {
    let problems = cases::try_export(graph, "test", Engine::Painter).unwrap_err().0;
    problems.iter().filter(|problem| problem.is_error()).map(|problem| problem.subject.clone()).collect()
}

fn middle(viewport: &Viewport<'_>) -> Vec3 {
    rgb(&viewport.draw(), viewport.side / 2, viewport.side / 2)
}

#[test]
fn every_node_compiles_or_is_refused() {
    let refused = cases::every_node(Engine::Painter, |export| assert_compiles(text(export, "graph.glsl")));
    let expected = "generated_coordinates ground instance_id morph_weight object per_vertex previous_frame \
        radial_tangent scene_color scene_depth scene_normal shadow vertex_id";
    assert_eq!(Vec::from_iter(refused).join(" "), expected);
}

#[test]
fn the_unlit_gallery_looks_as_it_does_here() {
    for name in UNLIT_GALLERY {
        let mut graph = load(name);
        // The hologram's jitter needs a vertex stage.
        graph.apply(Edit::SetInput { node: OUTPUT.into(), port: "position_offset".into(), value: None }).unwrap();
        let export = export(&graph);
        let mut viewport = Viewport::of(&export, "test", 128);
        viewport.is_perspective = true;
        viewport.settings.insert("msTime", json!(1.5));
        assert_alike(&graph, &viewport, &Shot { time: Some(1.5), ..shot(&viewport) }, name);
    }
}

#[test]
fn the_pbr_node_reads_its_environment_from_the_shelf() {
    let folder = Folder::new();
    let graph = folder.graph(&unlit("[nodes]\nmetal = { type = 'pbr', metallic = 0.7, roughness = 0.3 }", "'@metal'"));
    let export = export(&graph);
    let viewport = Viewport::of(&export, "test", SIDE);
    assert_alike(&graph, &viewport, &shot(&viewport), "pbr");
}

#[test]
fn the_matcap_graph_is_painted_in_channels_and_finds_its_atlas_on_the_shelf() {
    let graph = load("matcap");
    let export = export(&graph);
    assert_compiles(shader(&export));
    assert_eq!(export.files, self::export(&graph).files);
    let rows = [
        "| Base color | sRGB8 | Diffuse | test_diffuse.png |",
        "| Normal | RGB16F | Baked Normal | test_baked_normal.png |",
        "| User0 | L8 | Metal Mask | test_metal_mask.png |",
        "| User1 | L8 | Scuff Mask | test_scuff_mask.png |",
        "| $textureSet_scuff_mask | User1 | None |",
        "| test_detail_normal.png | Detail Normal |",
    ];
    assert_mentions(text(&export, "test.painter.md"), &rows);
    let atlas = image::load_from_memory(&export.files["test_matcap.png"]).unwrap();
    assert_eq!(2 * atlas.width(), 3 * atlas.height());
    let parameters = parameters(shader(&export));
    assert_eq!(parameters["u_matcap"]["default"], "test_matcap");
    assert_eq!(parameters["u_shadow_color"]["widget"], "color");
    let strength = json!({ "default": 0.25, "min": 0.0, "max": 2.0, "label": "Detail Strength", "group": "Surface" });
    assert_eq!(parameters["u_detail_strength"], strength);
}

#[test]
fn the_light_turns_with_the_environment() {
    let folder = Folder::new();
    let graph = folder.graph(&unlit("[nodes]\nsun = { type = 'light' }", "'@sun.direction'"));
    let export = export(&graph);
    let mut viewport = Viewport::of(&export, "test", 16);
    assert_near(middle(&viewport), Light::default().direction.normalize(), 1e-4);
    // The world's +X is then the environment's -Z.
    viewport.world_to_environment = Mat3::from_rotation_y(90_f32.to_radians());
    viewport.settings.insert("msLightDirection", json!([0, 0, -1]));
    assert_near(middle(&viewport), Vec3::X, 1e-4);
}

#[test]
fn positions_the_screen_and_derivatives_match_in_each_view() {
    let folder = Folder::new();
    let nodes = "[nodes]
        position = { type = 'position' }
        at = { type = 'split', x = '@position' }
        screen = { type = 'screen_position' }
        on = { type = 'split', x = '@screen.uv' }
        slope = { type = 'derivative_y', x = '@at.y' }
        down = { type = 'multiply', a = '@slope', b = -10 }
        all = { type = 'combine', x = '@at.z', y = '@on.y', z = '@down' }";
    let graph = folder.graph(&unlit(nodes, "'@all'"));
    let export = export(&graph);
    for (is_perspective, is_opengl) in [(true, true), (false, false)] {
        let mut viewport = Viewport::of(&export, "test", SIDE);
        (viewport.is_perspective, viewport.is_opengl) = (is_perspective, is_opengl);
        assert_alike(&graph, &viewport, &shot(&viewport), "the view");
    }
}

#[test]
fn depth_runs_from_0_to_1_between_planes_round_the_mesh() {
    let folder = Folder::new();
    let nodes = "[nodes]
        screen = { type = 'screen_position' }
        clip = { type = 'split', x = '@screen.clip' }
        lens = { type = 'camera' }
        depth = { type = 'divide', a = '@clip.z', b = '@clip.w' }
        all = { type = 'combine', x = '@depth', y = '@lens.near', z = '@lens.far' }
        away = { type = 'combine', x = '@screen.depth' }";
    let [planes, away] = ["'@all'", "'@away'"].map(|color| export(&folder.graph(&unlit(nodes, color))));
    for is_perspective in [false, true] {
        let [planes, away] = [&planes, &away].map(|export| {
            let mut viewport = Viewport::of(export, "test", 16);
            viewport.is_perspective = is_perspective;
            middle(&viewport)
        });
        let ([depth, near, far], away) = (planes.to_array(), away.x);
        assert!(near < away && away < far, "{near} {away} {far}");
        let expected = (away - near) / (far - near) * if is_perspective { far / away } else { 1.0 };
        assert!((depth - expected).abs() < 1e-4, "{depth} {expected}");
    }
}

#[test]
fn a_shelf_texture_keeps_its_wrap_filter_and_colour_space() {
    let folder = Folder::new();
    folder.image("tiles.png", 4, 3, |x, y| [80 * x as u8, 120 * y as u8, 255 * ((x + y) % 2) as u8]);
    for sampling in ["wrap = 'repeat'", "wrap = 'clamp'", "wrap = 'mirror', filter = 'nearest'"] {
        let nodes = format!(
            "[nodes]
            tiled = {{ type = 'tiling_offset', tiling = [5, 4], offset = [-2.1, -1.3] }}
            read = {{ type = 'sample_texture', texture = 'tiles.png', uv = '@tiled', {sampling} }}"
        );
        let graph = folder.graph(&unlit(&nodes, "'@read'"));
        let export = export(&graph);
        let viewport = Viewport::of(&export, "test", SIDE);
        assert_alike(&graph, &viewport, &shot(&viewport), sampling);
    }
}

#[test]
fn cubes_arrays_and_volumes_look_as_they_do_here() {
    let folder = Folder::new();
    for (title, graph) in cases::layered(&folder) {
        let export = export(&graph);
        assert_eq!(export.warnings, [], "{title}");
        let viewport = Viewport::of(&export, "test", SIDE);
        assert_alike(&graph, &viewport, &shot(&viewport), title);
    }
}

#[test]
fn a_grid_that_does_not_fit_is_an_error_on_its_node() {
    let folder = Folder::new();
    folder.image("odd.png", 5, 4, |_, _| [0; 3]);
    let nodes = "[nodes]\nread = { type = 'sample_texture_3d', texture = { file = 'odd.png', grid = [2, 2] } }";
    assert_eq!(refused(&folder.graph(&unlit(nodes, "'@read'"))), [Subject::port("read", "texture")]);
}

#[test]
fn a_directx_normal_map_and_an_alpha_are_painted_too() {
    let folder = Folder::new();
    folder.image("bumps.png", 2, 2, |_, _| [128, 204, 230]);
    let decal = RgbaImage::from_fn(8, 8, |x, y| Rgba([255, 30 * x as u8, 0, 30 * y as u8]));
    decal.save(folder.path("decal.png")).unwrap();
    let nodes = "[params]
        bumps = { type = 'texture', default = 'bumps.png' }
        decal = { type = 'texture', default = 'decal.png', color_space = 'linear' }
        [nodes]
        bumpy = { type = 'normal_map', texture = '$bumps', green = 'down' }
        read = { type = 'sample_texture', texture = '$decal' }
        both = { type = 'mix', a = '@bumpy', b = '@read.rgb', t = '@read.a' }";
    let graph = folder.graph(&unlit(nodes, "'@both'"));
    let export = export(&graph);
    assert_mentions(text(&export, "test.painter.md"), &["Normal DirectX", "| $textureSet_decal | User0 | User1 |"]);
    let mut viewport = Viewport::of(&export, "test", SIDE);
    // Painter's own normals have Y up, whichever way the file's green points.
    viewport.channels.get_mut("normal").unwrap().0 = plain([0.5, 0.2, 0.9, 1.0]);
    assert_alike(&graph, &viewport, &shot(&viewport), "the channels");
}

fn plain(texel: [f32; 4]) -> Texture {
    Texture::new(Rgba32FImage::from_pixel(1, 1, Rgba(texel)))
}

#[test]
fn thin_paint_and_a_missing_channel_show_painters_default() {
    let folder = Folder::new();
    let nodes = "[params]\nskin = { type = 'texture' }\n[nodes]\nread = { type = 'sample_texture', texture = '$skin' }";
    let export = export(&folder.graph(&unlit(nodes, "'@read'")));
    let mut viewport = Viewport::of(&export, "test", 16);
    viewport.channels.insert("basecolor".into(), (plain([0.25, 0.0, 0.0, 0.25]), true));
    assert_near(middle(&viewport), [0.625, 0.375, 0.375], 1e-4);
    viewport.channels.clear();
    assert_near(middle(&viewport), [0.5; 3], 1e-4);
}

#[test]
fn a_lit_graph_hands_its_inputs_to_painters_lighting() {
    let folder = Folder::new();
    let output = "type = 'lit'\ncolor = [0.8, 0.4, 0.2]\nmetallic = 0.25\nroughness = 0.6\nocclusion = 0.5\n\
        emission = [0.1, 0, 0]\nnormal = [0, 2, 0]";
    let export = export(&folder.graph(&format!("version = 1\n[output]\n{output}")));
    let mut viewport = Viewport::of(&export, "test", 16);
    let base = Vec3::new(0.8, 0.4, 0.2);
    let expected = Vec3::X * 0.1 + 0.5 * (0.75 * base * Vec3::new(0.5, 1.0, 0.5) + 0.6 * (0.03 + 0.25 * base));
    for shows_back in [false, true] {
        viewport.shows_back = shows_back;
        assert_near(middle(&viewport), expected, 1e-4);
    }
    assert_compiles(shader(&self::export(&load("standard"))));
}

#[test]
fn blending_and_culling_become_states() {
    let folder = Folder::new();
    for (setting, state, expected) in [
        ("blend = 'blend'", "blend over", [1.0, 1.0, 1.0, 0.25]),
        ("blend = 'additive'", "blend add", [0.25, 0.25, 0.25, 1.0]),
        ("blend = 'premultiplied'", "blend over_premult", [1.0, 1.0, 1.0, 0.25]),
        ("blend = 'multiply'", "blend multiply", [1.0; 4]),
        ("blend = 'clip'", "blend none", [0.0; 4]),
        ("cull = 'back'", "cull_face on", [1.0; 4]),
        ("cull = 'front'", "cull_face off", [0.0; 4]),
    ] {
        let export = export(&folder.graph(&unlit("", &format!("1\nalpha = 0.25\n{setting}"))));
        assert_mentions(shader(&export), &[&format!("\n//: state {state}\n")]);
        assert_eq!(Viewport::of(&export, "test", 16).draw().pixel(8, 8), expected, "{setting}");
    }
    let tint = export(&folder.graph(&unlit("", "[0, 0.5, 1]\nalpha = 0.25\nblend = 'multiply'")));
    assert_eq!(Viewport::of(&tint, "test", 16).draw().pixel(8, 8), [0.75, 0.875, 1.0, 1.0]);
}

#[test]
fn what_painter_cannot_do_is_an_error_where_it_is_asked_for() {
    let folder = Folder::new();
    for (port, value) in [("position_offset", "'@up'"), ("depth_test", "'always'"), ("depth_write", "'off'")] {
        let graph = folder.graph(&unlit("[nodes]\nup = { type = 'normal' }", &format!("1\n{port} = {value}")));
        assert_eq!(refused(&graph), [Subject::port(OUTPUT, port)]);
    }
    let graph = folder.graph(&unlit("[nodes]\nshell = { type = 'mesh_pass' }", "1"));
    assert_eq!(refused(&graph), [Subject::node("shell")]);

    let (mut params, mut nodes) = ("[params]\n".to_owned(), "[nodes]\nsum0 = { type = 'uv' }\n".to_owned());
    for n in 1..=9 {
        params += &format!("mask{n} = {{ type = 'texture', color_space = 'linear' }}\n");
        nodes += &format!("read{n} = {{ type = 'sample_texture', texture = '$mask{n}' }}\n");
        nodes += &format!("sum{n} = {{ type = 'add', a = '@sum{}', b = '@read{n}' }}\n", n - 1);
    }
    assert_eq!(
        refused(&folder.graph(&unlit(&(params + &nodes), "'@sum9'"))),
        [Subject::param("mask9", Some("default"))]
    );
}

#[test]
fn a_mip_level_of_a_shelf_texture_is_warned_of() {
    let folder = Folder::new();
    let nodes =
        "[params]\nmap = { type = 'texture' }\n[nodes]\nread = { type = 'sample_texture', texture = '$map', lod = 2 }";
    let warnings = export(&folder.graph(&unlit(nodes, "'@read'"))).warnings;
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|warning| &warning.subject)),
        [&Subject::param("map", Some("default"))]
    );
}

#[test]
fn a_material_is_the_same_code_with_its_own_defaults() {
    let folder = Folder::new();
    folder.write("base.graph.toml", unlit("[params]\nlevel = { type = 'float', default = 0.25 }", "'$level'"));
    let path = folder.write("test.material.toml", "version = 1\ngraph = 'base.graph.toml'\n[params]\nlevel = 0.75");
    let export = export(&Graph::load(path).unwrap());
    assert_near(middle(&Viewport::of(&export, "base", 16)), [0.25; 3], 1e-6);
    assert_near(middle(&Viewport::of(&export, "test", 16)), [0.75; 3], 1e-6);
}

#[test]
fn hostile_names_stay_text() {
    let folder = Folder::new();
    let graph = cases::hostile(&folder);
    assert_near(middle(&Viewport::of(&export(&graph), "test", 16)), [0.5, 0.25, 0.125], 1e-4);

    let name = "a\"b */ \\\nINJECTED </script>";
    let export = cases::export(&graph, name, Engine::Painter);
    let [shader, note] = ["glsl", "painter.md"].map(|ending| text(&export, &format!("{name}.{ending}")));
    assert_compiles(shader);
    let said = parameters(shader).into_values().find(|json| json["default"] == 0.5).unwrap();
    assert_eq!([&said["label"], &said["group"]], [HOSTILE; 2]);
    assert_mentions(said["description"].as_str().unwrap(), &["&#60;/script&#62;"]);
    assert!(!shader.contains("*/") && !note.contains("</script>"));
    assert!(shader.lines().chain(note.lines()).all(|line| !line.starts_with("INJECTED")));
}

#[test]
fn awkward_wgsl_keeps_its_meaning() {
    let folder = Folder::new();
    let graph = cases::awkward(&folder);
    let export = export(&graph);
    let viewport = Viewport::of(&export, "test", SIDE);
    let drawn = viewport.draw();
    assert_near(rgb(&drawn, 20, 32), [0.6, 0.25, 0.5], 1e-3);
    assert_eq!(drawn.pixel(44, 32)[3], 0.0);
}
