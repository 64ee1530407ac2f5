//! The lit output, the vertex stage and render state.

use std::f32::consts::PI;

use glam::{Mat4, UVec2, Vec3};
use matsmith::assets::{MeshSource, Picture};
use matsmith::compile::{Mode, compile};
use matsmith::files::Reads;
use matsmith::graph::Graph;
use matsmith::internals::{Object, Pass};
use matsmith::library::Library;
use matsmith::live::{Shot, Studio};
use matsmith::render::{Camera, Light};

use crate::support::*;

const DARK: Light = Light::directional(Vec3::Y, Vec3::ZERO);

fn output(body: &str, kind: &str, keys: &str) -> String {
    format!("version = 1\n{body}\n[output]\ntype = \"{kind}\"\n{}\n", keys.replace("; ", "\n"))
}

fn lit(folder: &Folder, keys: &str, shot: &Shot) -> Picture {
    draw(&folder.graph(&output("", "lit", &format!("tone_map = \"none\"; {keys}"))), shot)
}

/// Appendix B of the glTF specification, seen from +Z, times the cosine and an irradiance of π.
fn gltf_brdf(n: Vec3, l: Vec3, color: Vec3, metallic: f32, roughness: f32) -> Vec3 {
    let (h, a2) = ((l + Vec3::Z).normalize(), roughness.powi(4));
    let distribution = a2 / (PI * (n.dot(h).powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let masking = |to: f32, from: f32| from * (a2 + (1.0 - a2) * to * to).sqrt();
    let specular = distribution * 0.5 / (masking(n.z, n.dot(l).abs()) + masking(n.dot(l), n.z));
    let fresnel = |f0: Vec3| f0 + (1.0 - f0) * (1.0 - h.z).powi(5);
    let coat = fresnel(Vec3::splat(0.04));
    ((1.0 - coat) * color / PI + coat * specular).lerp(fresnel(color) * specular, metallic) * n.dot(l).max(0.0) * PI
}

#[test]
fn lit_is_gltfs_model_summed_over_the_lights_plus_emission() {
    let (folder, color) = (Folder::new(), Vec3::new(0.8, 0.4, 0.1));
    let lights = [
        Light::directional(Vec3::new(1.0, 2.0, 2.0) / 3.0, Vec3::new(1.0, 0.9, 0.5)),
        Light::directional(Vec3::new(-0.8, 0.0, 0.6), Vec3::new(0.1, 0.3, 0.7)),
    ];
    let shot = Shot { lights: lights.to_vec(), ..ortho("sphere", 32) };
    for (metallic, roughness) in [(0.0, 0.5), (1.0, 0.6), (0.3, 1.0)] {
        let keys = format!(
            "color = {color}; metallic = {metallic}; roughness = {roughness}; emission = [0, 0, 0.25]; occlusion = 0"
        );
        let picture = lit(&folder, &keys, &shot);
        for (x, y, normal) in sphere_pixels(32) {
            let each = lights.map(|light| light.color * gltf_brdf(normal, light.direction, color, metallic, roughness));
            assert_near(rgb(&picture, x, y), each[0] + each[1] + 0.25 * Vec3::Z, 1.5e-2);
        }
    }
}

#[test]
fn a_white_surface_vanishes_in_a_white_furnace() {
    let (folder, shot) = (Folder::new(), Shot { lights: vec![DARK], ..ortho("sphere", 32) });
    image::Rgb32FImage::from_pixel(16, 8, image::Rgb([1.0; 3])).save(folder.path("furnace.exr")).unwrap();
    // Roughness runs across the sphere, and the lower half is metal.
    let nodes = r#"[nodes]
rough = { type = "expression", code = "position.x * 0.55 + 0.5" }
metal = { type = "expression", code = "step(position.y, 0.0)" }"#;
    let keys = |color: f32| {
        format!(
            "color = {color}; roughness = \"@rough\"; metallic = \"@metal\"; environment = \"furnace.exr\"; tone_map = \"none\""
        )
    };
    let [white, grey] = [1.0, 0.5].map(|color| draw(&folder.graph(&output(nodes, "lit", &keys(color))), &shot));
    for (x, y, _) in sphere_pixels(32) {
        assert_near(rgb(&white, x, y), Vec3::ONE, 1e-2);
        assert!((0.28..0.65).contains(&rgb(&grey, x, y).x), "{}", rgb(&grey, x, y));
    }
}

#[test]
fn an_environment_lights_matte_by_its_cosine_integral_and_shows_in_a_mirror() {
    let (folder, shot) = (Folder::new(), Shot { lights: vec![DARK], ..ortho("sphere", 32) });
    let sky = |_, y: u32| image::Rgb([if y < 32 { 4.0 } else { 0.0 }; 3]);
    image::Rgb32FImage::from_fn(128, 64, sky).save(folder.path("sky.hdr")).unwrap();
    let keys = "color = 1; environment = \"sky.hdr\"; environment_strength = 0.25";
    let matte = lit(&folder, &format!("{keys}; roughness = 1"), &shot);
    let mirror = lit(&folder, &format!("{keys}; roughness = 0; metallic = 1"), &shot);
    for (x, y, normal) in sphere_pixels(32) {
        assert_near(rgb(&matte, x, y), [0.5 + 0.5 * normal.y; 3], 4e-2);
        if normal.y.abs() > 0.2 {
            assert_near(rgb(&mirror, x, y), [f32::from(normal.y > 0.0); 3], 4e-2);
        }
    }
}

#[test]
fn lit_is_tone_mapped_and_has_an_environment_by_default() {
    let (folder, shot) = (Folder::new(), Shot { lights: vec![DARK], ..ortho("sphere", 9) });
    let glowing = draw(&folder.graph(&output("", "lit", "occlusion = 0; emission = 2")), &shot);
    // Khronos PBR Neutral takes a grey p, less 0.04, to 1 − 0.24² / (p − 0.52).
    assert_near(rgb(&glowing, 4, 4), [1.0 - 0.0576 / 1.44; 3], 2e-3);
    assert!(rgb(&draw(&folder.graph(&output("", "lit", "")), &shot), 4, 4).min_element() > 0.05);
}

#[test]
fn the_vertex_stage_moves_points_and_normals_and_hands_values_on() {
    let folder = Folder::new();
    let nodes = r#"[nodes]
here = { type = "position" }
shrink = { type = "multiply", a = "@here", b = -0.5 }
before = { type = "per_vertex", x = "@here" }
facing = { type = "normal" }
shown = { type = "expression", code = "vec3f(position.x, before.x, facing.y)", before = "@before", facing = "@facing" }"#;
    let keys = "color = \"@shown\"; position_offset = \"@shrink\"; normal_offset = [0, 0.75, 0]";
    let picture = draw(&folder.graph(&output(nodes, "unlit", keys)), &ortho("quad", 8));
    assert_eq!([picture.pixel(1, 4)[3], picture.pixel(2, 4)[3], picture.pixel(6, 4)[3]], [0.0, 1.0, 0.0]);
    assert_near(rgb(&picture, 5, 4), [0.375, 0.75, 0.6], 2e-3);
}

#[test]
fn a_vertex_reads_textures_but_no_derivatives() {
    let folder = Folder::new();
    folder.image("right.png", 2, 2, |_, _| [255, 0, 0]);
    let nodes = "[nodes]\npush = { type = \"sample_texture\", texture = \"right.png\" }";
    let graph = folder.graph(&output(nodes, "unlit", "color = 1; position_offset = \"@push\""));
    let picture = draw(&graph, &ortho("quad", 4));
    assert_eq!([picture.pixel(1, 1)[3], picture.pixel(2, 1)[3]], [0.0, 1.0]);

    let nodes = "[nodes]\nslope = { type = \"derivative_x\" }\nscaled = { type = \"multiply\", a = \"@slope\" }";
    folder.graph(&output(nodes, "unlit", "position_offset = \"@scaled\""));
    folder.run("check test.graph.toml").exits(1, &["node `slope`", "test.graph.toml:3", "vertex stage"]);
}

/// The middle of a quad of `front`, drawn after an opaque blue one that lies behind it.
fn over_blue(keys: &str, front: Mat4) -> Vec3 {
    let studio = Studio::new(gpu());
    let mesh = studio.mesh(&MeshSource::named("quad"), &mut Reads::default()).unwrap();
    let materials = ["color = [0, 0, 1]", keys].map(|keys| {
        let graph = Graph::parse(&output("[params]\nside = { type = \"int\", default = 2 }", "unlit", keys)).unwrap();
        let shader = compile(&graph, &Library::default(), Mode::Baked).unwrap();
        studio.material(&graph, &shader, &mesh.slots, &mut Reads::default()).unwrap()
    });
    let placed = materials.iter().zip([Mat4::from_translation(-Vec3::Z), front]);
    let objects = placed.map(|(material, transform)| Object { transform, ..Object::new(&mesh, material) }).collect();
    rgb(&gpu().picture(&[Pass::new(objects, Camera::unit_orthographic(mesh.bounds))], UVec2::splat(3)).unwrap(), 1, 1)
}

#[test]
fn each_blend_and_cull_does_what_it_says() {
    let (facing, away) = (Mat4::IDENTITY, Mat4::from_rotation_y(PI));
    for (keys, transform, expected) in [
        ("alpha = 0.25; blend = \"blend\"", facing, [0.25, 0.0, 0.75]),
        ("alpha = 0.25; blend = \"additive\"", facing, [0.25, 0.0, 1.0]),
        ("alpha = 0.25; blend = \"premultiplied\"", facing, [1.0, 0.0, 0.75]),
        ("depth_test = \"greater\"", facing, [0.0, 0.0, 1.0]),
        ("alpha = 0.25; blend = \"clip\"", facing, [0.0, 0.0, 1.0]),
        ("alpha = 0.25; blend = \"clip\"; cutoff = 0.2", facing, [1.0, 0.0, 0.0]),
        ("cull = \"back\"", facing, [1.0, 0.0, 0.0]),
        ("cull = \"back\"", away, [0.0, 0.0, 1.0]),
        ("cull = \"front\"", away, [1.0, 0.0, 0.0]),
        ("cull = \"$side\"", facing, [0.0, 0.0, 1.0]),
        ("cull = \"none\"", away, [1.0, 0.0, 0.0]),
    ] {
        let actual = over_blue(&format!("color = [1, 0, 0]; {keys}"), transform);
        assert!(actual.abs_diff_eq(expected.into(), 2e-3), "{keys}: {actual}");
    }
}

#[test]
fn a_blended_picture_has_straight_alpha() {
    let graph = Graph::parse(&output("", "unlit", "color = [1, 0.5, 0]; alpha = 0.25; blend = \"blend\"")).unwrap();
    let pixel = glam::Vec4::from(draw(&graph, &ortho("quad", 1)).pixel(0, 0));
    assert!(pixel.abs_diff_eq([1.0, 0.5, 0.0, 0.25].into(), 2e-3), "{pixel}");
}

#[test]
fn a_premultiplied_colour_is_baked_to_an_exr_as_it_is() {
    let folder = Folder::new();
    folder.write("g.graph.toml", output("", "unlit", "color = [1, 0.5, 0]; alpha = 0.25; blend = \"premultiplied\""));
    folder.run("bake g.graph.toml --mesh quad --size 2x2 -o g.exr").ok();
    assert_eq!(image::open(folder.path("g.exr")).unwrap().into_rgba32f()[(0, 0)].0, [1.0, 0.5, 0.0, 0.25]);
}

#[test]
fn an_exr_holds_added_light_with_its_own_alpha_and_compare_sees_both() {
    let folder = Folder::new();
    let write = |red: f32, alpha: f32| {
        let keys = format!("color = [{red}, 0.5, 0]; alpha = {alpha}; blend = 'premultiplied'");
        folder.write("g.graph.toml", output("", "unlit", &keys));
    };
    let shot = "--mesh quad --ortho --size 16x16";
    for alpha in [0.25, 0.0] {
        write(2.0, alpha);
        folder.run(&format!("render g.graph.toml {shot} --quality high -o g.exr")).ok();
        let pixel = glam::Vec4::from(image::open(folder.path("g.exr")).unwrap().into_rgba32f()[(8, 8)].0);
        assert!(pixel.abs_diff_eq([2.0, 0.5, 0.0, alpha].into(), 1e-4) && pixel.w == alpha, "{pixel}");
    }
    for (red, alpha, status) in [(2.0, 0.0, 0), (2.0, 0.25, 1), (0.7, 0.0, 1)] {
        write(red, alpha);
        folder.run(&format!("compare g.graph.toml g.exr {shot} --quality high")).exits(status, &[]);
    }
}

#[test]
fn compare_tells_two_multiplying_tints_of_one_brightness_apart() {
    let folder = Folder::new();
    for (name, color) in [("a", "[1, 0.3, 0.1]"), ("b", "[0.1, 0.55, 0.28]")] {
        folder
            .write(&format!("{name}.graph.toml"), output("", "unlit", &format!("color = {color}; blend = 'multiply'")));
    }
    folder.run("compare a.graph.toml b.graph.toml --size 16x16").exits(1, &[]);
    folder.run("compare a.graph.toml a.graph.toml --size 16x16").exits(0, &[]);
}

#[test]
fn a_bool_parameter_turns_an_option_on_and_off_under_its_former_name_too() {
    let folder = Folder::new();
    let params = "params.shaded = { type = 'bool', former_names = ['dim'] }
        nodes.sun = { type = 'light' }
        [scene]
        shadows = true
        lights.sun.direction = [1, 0, 1]
        objects.card = { mesh = 'quad' }
        objects.roof = { mesh = 'quad', position = [1, 0, 1], scale = 0.5 }";
    for option in ["receive_shadows", "cast_shadows"] {
        let keys = format!("color = '@sun.attenuation'; {option} = '$shaded'");
        folder.write("g.graph.toml", output(params, "unlit", &keys));
        for value in [false, true] {
            folder.run(&format!("render g.graph.toml --ortho --size 32x32 --set dim={value} -o g.png")).ok();
            let picture = image::open(folder.path("g.png")).unwrap().into_rgba8();
            let has_shadow = picture.pixels().any(|pixel| pixel.0 == [0, 0, 0, 255]);
            assert_eq!(has_shadow, value, "{option} = {value}");
        }
    }
}

#[test]
fn what_depends_on_the_depth_of_opaque_objects_is_drawn_after_them() {
    let folder = Folder::new();
    folder.write("wall.graph.toml", output("", "unlit", "color = [0, 0, 1]"));
    let depth_first = "[nodes.first]\ntype = 'mesh_pass'\norder = -1\nblend = 'blend'\nalpha = 0\ndepth_write = 'on'";
    for (nodes, keys, wall_z, expected) in [
        ("", "depth_test = 'greater'", 0.5, [1.0, 0.0, 0.0]),
        ("", "depth_test = 'always'", 0.5, [1.0, 0.0, 0.0]),
        ("", "depth_write = 'off'", -0.5, [1.0, 0.0, 0.0]),
        (depth_first, "blend = 'blend'; alpha = 0.25; depth_test = 'less_equal'", -0.5, [0.25, 0.0, 0.75]),
    ] {
        let scene = format!(
            "{nodes}\n[scene.objects]\ncard = {{ mesh = 'quad' }}
            wall = {{ mesh = 'quad', position = [0, 0, {wall_z}], material = 'wall.graph.toml' }}"
        );
        let graph = folder.graph(&output(&scene, "unlit", &format!("color = [1, 0, 0]; {keys}")));
        let actual = rgb(&draw(&graph, &own_scene(9)), 4, 4);
        assert!(actual.abs_diff_eq(expected.into(), 2e-3), "{keys}: {actual}");
    }
}

#[test]
fn a_static_switchs_dead_side_leaves_the_shader() {
    let folder = Folder::new();
    let nodes = r#"[params]
mapped = { type = "bool", default = false }
[nodes]
costly = { type = "sample_texture", texture = { builtin = "grey" } }
choice = { type = "static_switch", on = "$mapped", if_true = "@costly", if_false = 0.25 }"#;
    folder.graph(&unlit(nodes, "\"@choice\""));
    folder.write("on.material.toml", "version = 1\ngraph = \"test.graph.toml\"\nparams.mapped = true\n");
    let [off, on] = ["test.graph.toml", "on.material.toml"].map(|file| folder.run(&format!("compile {file}")).ok().out);
    assert!(!off.contains("costly") && !off.contains("texture_2d") && off.contains("0.25"));
    assert!(on.contains("let costly") && !on.contains("0.25"));

    folder.graph(&unlit(&nodes.replace("\"$mapped\"", "\"@costly\""), "\"@choice\""));
    folder.run("check test.graph.toml").exits(1, &["port `on`", "when the graph compiles"]);
}

#[test]
fn gradients_and_curves_are_parameters() {
    let folder = Folder::new();
    let nodes = r#"[params]
before = { type = "float", default = 1 }
ramp = { type = "gradient", default = { gradient = [[0, [1, 0, 0]], [1, [0, 0, 1]]] } }
shape = { type = "curve", default = { curve = [[0, 1], [1, 0]] } }
[nodes]
bent = { type = "sample_curve", curve = "$shape", x = 0.25 }
color = { type = "sample_gradient", gradient = "$ramp", t = "@bent" }"#;
    let graph = folder.graph(&unlit(nodes, "\"@color\""));
    assert_near(rgb(&draw(&graph, &ortho("quad", 1)), 0, 0), [0.25, 0.0, 0.75], 2e-3);
    let text = "version = 1\ngraph = \"test.graph.toml\"\nparams.shape = { curve = [[0, 0], [0.5, 1]] }\n";
    let material = Graph::load(folder.write("m.material.toml", text)).unwrap();
    assert_near(rgb(&draw(&material, &ortho("quad", 1)), 0, 0), [0.5, 0.0, 0.5], 2e-3);
}
