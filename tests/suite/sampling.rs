//! What a sample gives at grazing angles, across UV seams, in flipbooks, under turned UVs and where alpha is opacity.

use glam::{UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use matsmith::assets::{Encoding, Picture};
use matsmith::compile::{Mode, compile};
use matsmith::library::Library;
use matsmith::live::Shot;
use matsmith::render::{Light, Quality};

use crate::support::*;

fn draft(mesh: &str, side: u32) -> Shot {
    Shot { quality: Quality::Draft, ..ortho(mesh, side) }
}

/// A graph that shows its node `s`. Nodes are separated by `; `.
fn text(nodes: &str) -> String {
    unlit(&format!("[nodes]\n{}", nodes.replace("; ", "\n")), "\"@s\"")
}

fn on_quad(folder: &Folder, nodes: &str, side: u32) -> Picture {
    draw(&folder.graph(&text(nodes)), &draft("quad", side))
}

/// Each pixel with its UV.
fn pixels(picture: &Picture) -> impl Iterator<Item = (Vec2, Vec3)> {
    let side = picture.0.width() as f32;
    picture
        .0
        .enumerate_pixels()
        .map(move |(x, y, pixel)| ((UVec2::new(x, y).as_vec2() + 0.5) / side, Vec3::from_slice(&pixel.0)))
}

fn worst(picture: &Picture, error: impl Fn(Vec2, Vec3) -> f32) -> f32 {
    pixels(picture).map(|(uv, color)| error(uv, color)).fold(0.0, f32::max)
}

#[test]
fn stripes_stay_sharp_at_a_grazing_angle() {
    let folder = Folder::new();
    folder.image("stripes.png", 64, 64, |x, _| [if x / 4 % 2 == 0 { 255 } else { 0 }; 3]);
    let contrast = |filter: &str| {
        let nodes = format!("s = {{ type = 'sample_texture', texture = 'stripes.png', filter = '{filter}' }}");
        let picture = draw(&folder.graph(&(text(&nodes) + "[scene]\ncamera = { pitch = 84 }")), &draft("quad", 96));
        let row = || (32..64).map(|x| picture.pixel(x, 48)[0]);
        row().fold(0.0, f32::max) - row().fold(1.0, f32::min)
    };
    assert!(contrast("auto") > 0.9, "{}", contrast("auto"));
    assert!(contrast("linear") < 0.5, "{}", contrast("linear"));
}

#[test]
fn a_texture_that_repeats_at_every_pixel_is_its_mean() {
    let folder = Folder::new();
    folder.image("halves.png", 16, 16, |x, _| [if x < 8 { 0 } else { 255 }; 3]);
    for repeat in [
        "fract', x = '@u'",
        "modulo', a = '@u'",
        "wrap', x = '@u'",
        "expression', u = '@u', code = 'fract(u)'",
        "expression', u = '@u', code = 'u * 2 % 2 / 2'",
    ] {
        let nodes = format!(
            "u = {{ type = 'tiling_offset', tiling = [31, 31] }}; j = {{ type = '{repeat} }}; \
            s = {{ type = 'sample_texture', texture = {{ file = 'halves.png', color_space = 'linear' }}, uv = '@j' }}"
        );
        let error = worst(&on_quad(&folder, &nodes, 32), |_, color| (color.x - 0.5).abs());
        assert!(error < 0.06, "{repeat}: {error}");
    }
}

#[test]
fn no_mip_seam_shows_where_uvs_jump() {
    let folder = Folder::new();
    // A ramp along U only, so a jump in V changes nothing but the mip level.
    folder.image("ramp.png", 64, 64, |x, _| [4 * x as u8 + 2; 3]);
    let sample = |uv: &str| {
        format!(
            "s = {{ type = 'sample_texture', texture = {{ file = 'ramp.png', color_space = 'linear' }}, uv = '{uv}' }}"
        )
    };
    let subgraph = |name: &str, body: &str| {
        folder.write(
            &format!("nodes/{name}.graph.toml"),
            format!("version = 1\n{}\n[output]\ntype = 'subgraph'\nout = '@s'", body.replace("; ", "\n")),
        )
    };
    let polar = "type = 'polar_coordinates', center = [0.5078125, 0.5078125]";
    subgraph("rings", &format!("[nodes]; s = {{ {polar} }}"));
    subgraph("read", &format!("[params.at]; type = 'vec2'; [nodes]; {}", sample("$at").replace("ramp", "../ramp")));
    for nodes in [
        format!("p = {{ {polar} }}; {}", sample("@p")),
        format!("p = {{ {polar} }}; t = {{ type = 'tiling_offset', uv = '@p', tiling = [1, 0.7] }}; {}", sample("@t")),
        "p = { type = 'rings' }; s = { type = 'read', at = '@p' }".to_owned(),
    ] {
        let error = worst(&on_quad(&folder, &nodes, 64), |uv, color| {
            let radius = 2.0 * uv.distance(Vec2::splat(0.507_812_5));
            if (0.3..0.9).contains(&radius) { (color.x - radius).abs() } else { 0.0 }
        });
        assert!(error < 0.02, "{nodes}: {error}");
    }
    let tiled = "u = { type = 'tiling_offset', tiling = [1, 1.3], offset = [0, 0.0123] }";
    for jump in [
        "fract', x = '@u'",
        "modulo', a = '@u'",
        "wrap', x = '@u'",
        "posterize', x = '@u', steps = [0, 3.1]",
        "snap', x = '@u', spacing = [0, 0.3]",
        "pixelate_uv', uv = '@u', count = [0, 3.1]",
        "expression', u = '@u', code = 'fract(u) // repeats'",
        "expression', u = '@u', code = 'vec2f(u.x, floor(u.y * 3.1) / 3.1)'",
        "expression', u = '@u', code = 'vec2f(u.x, f32(i32(u.y * 3.1)) / 3.1)'",
        "expression', u = '@u', code = 'vec2f(u.x, f32(u32(vec2i(u * 3.1).y)) / 3.1)'",
        "expression', u = '@u', code = 'vec2f(u.x, 0.1 + 2 * -u.y % 7e-1 * 1.2 + f32(i32(u.x) % 2))'",
        "expression', u = '@u', code = 'vec2f(u.x, fract(atan2(u.y - 0.6, -1) / TAU + round(u.y)))'",
        "expression', u = '@u', code = 'vec2f(u.x, atan2(u.y - 0.6, -1) / TAU)'",
    ] {
        let nodes = format!("{tiled}; j = {{ type = '{jump} }}; {}", sample("@j"));
        let error =
            worst(
                &on_quad(&folder, &nodes, 64),
                |uv, color| if (uv.x - 0.5).abs() < 0.45 { (color.x - uv.x).abs() } else { 0.0 },
            );
        assert!(error < 0.02, "{nodes}: {error}");
    }

    // From behind, the jump of a panorama's U runs down the middle of the sphere.
    folder.image("bands.png", 64, 32, |_, y| [8 * y as u8 + 4; 3]);
    let nodes = "p = { type = 'spherical_uv' }; s = { type = 'sample_texture', texture = { file = 'bands.png', color_space = 'linear' }, uv = '@p' }";
    let picture = draw(&folder.graph(&text(nodes)), &draft("sphere", 66));
    for (x, y, normal) in sphere_pixels(66).filter(|(.., normal)| normal.y.abs() < 0.8) {
        assert_near(rgb(&picture, x, y), [normal.y.acos() / std::f32::consts::PI; 3], 0.02);
    }
}

#[test]
fn a_flipbook_frame_takes_nothing_from_its_neighbours() {
    let folder = Folder::new();
    for (side, columns) in [(64, 2), (100, 3)] {
        let is_in_frame = |at: u32| {
            (at as f32 + 0.5) * columns as f32 >= side as f32 && (at as f32) * (columns as f32) < 2.0 * side as f32
        };
        folder.image(
            "sheet.png",
            side,
            side,
            |x, y| if is_in_frame(x) && is_in_frame(y) { [255, 0, 0] } else { [0, 255, 0] },
        );
        for (picture_side, lod) in [(128, ""), (7, ""), (32, ", lod = 2")] {
            let nodes = format!(
                "f = {{ type = 'flipbook', columns = {columns}, rows = {columns}, frame = {} }}; \
                 s = {{ type = 'sample_texture', texture = 'sheet.png', uv = '@f.uv'{lod} }}",
                columns + 1
            );
            let error = worst(&on_quad(&folder, &nodes, picture_side), |_, color| color.distance(Vec3::X));
            assert!(error < 0.01, "{side}, drawn at {picture_side}: {error}");
        }
    }
}

fn dome(uv: Vec2) -> Vec3 {
    Vec3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 1.5).normalize()
}

#[test]
fn a_dome_is_the_same_under_turned_and_mirrored_uvs() {
    let folder = Folder::new();
    let texel = |x: u32, y: u32| {
        (dome((UVec2::new(x, y).as_vec2() + 0.5) / 64.0) * 127.5 + 128.0).to_array().map(|value| value as u8)
    };
    folder.image("dome.png", 64, 64, texel);
    folder.image("two.png", 64, 64, |x, y| [texel(x, y)[0], texel(x, y)[1], 0]);
    let nodes = |uv: &str, more: &str| format!("u = {{ {uv} }}; s = {{ type = 'normal_map', uv = '@u', {more} }}");
    let error = |nodes: &str| {
        worst(&on_quad(&folder, nodes, 32), |uv, normal| {
            if uv.distance(Vec2::splat(0.5)) < 0.45 { normal.distance(dome(uv)) } else { 0.0 }
        })
    };
    let mirrored = "type = 'tiling_offset', tiling = [-1, 1], offset = [1, 0]";
    for uv in [
        "type = 'uv'",
        "type = 'rotate_uv', angle = 90",
        "type = 'rotate_uv', angle = 37",
        mirrored,
        "type = 'tiling_offset', tiling = [1, -1]",
        "type = 'expression', code = 'uv.yx'",
    ] {
        for texture in ["texture = 'dome.png'", "texture = 'two.png'"] {
            assert!(error(&nodes(uv, texture)) < 0.03, "{uv}, {texture}: {}", error(&nodes(uv, texture)));
        }
    }
    for uv in ["type = 'rotate_uv', angle = 37", mirrored] {
        let unpacked = format!(
            "u = {{ {uv} }}; t = {{ type = 'sample_texture', texture = 'dome.png', uv = '@u' }}; \
             n = {{ type = 'normal_unpack', color = '@t' }}; s = {{ type = 'add', a = '@n.world' }}"
        );
        assert!(error(&unpacked) < 0.03, "{uv}: {}", error(&unpacked));
    }
    assert!(error(&nodes(mirrored, "texture = 'dome.png', tangents = 'mesh'")) > 0.5);
    let tiled = folder.graph(&text(&nodes(mirrored, "texture = 'dome.png'")));
    assert!(
        !compile(&tiled, &Library::default(), Mode::Baked).unwrap().wgsl.contains("dpdx"),
        "tiling needs no derivatives"
    );
}

fn with_alpha(folder: &Folder, texture: &str, output: &str, side: u32) -> Picture {
    let graph = unlit(&format!("[nodes.s]\ntype = 'sample_texture'\ntexture = '{texture}'"), "'@s.rgb'") + output;
    draw(&folder.graph(&graph), &draft("quad", side))
}

#[test]
fn invisible_texels_lend_no_colour_unless_alpha_is_data() {
    let folder = Folder::new();
    let texel = |x: u32, y: u32| Rgba(if (x / 3 + y / 5).is_multiple_of(3) { [51, 204, 51, 255] } else { [0; 4] });
    RgbaImage::from_fn(60, 60, texel).save(folder.path("leaf.png")).unwrap();
    for side in [4, 17, 150] {
        let picture = with_alpha(&folder, "leaf.png", "alpha = '@s.a'\nblend = 'blend'", side);
        for pixel in picture.0.pixels().filter(|pixel| pixel[3] > 0.02) {
            assert_near(Vec3::from_slice(&pixel.0), linear([51, 204, 51]), 0.01);
        }
    }
    assert_near(rgb(&with_alpha(&folder, "leaf.png", "", 1), 0, 0), linear([51, 204, 51]) / 3.0, 0.01);

    let sample = "[nodes]\ns = { type = 'sample_texture', texture = 'leaf.png' }";
    let from_afar = |node: &str, color: &str, output: &str| {
        let graph = unlit(&format!("{sample}\nn = {{ {node} }}"), color) + output;
        rgb(&draw(&folder.graph(&graph), &draft("quad", 1)), 0, 0)
    };
    for node in ["type = 'power', a = '@s.a'", "type = 'expression', code = 'saturate(a * 2)', a = '@s.a'"] {
        assert_near(from_afar(node, "'@s.rgb'", "alpha = '@n'\nblend = 'blend'"), linear([51, 204, 51]), 0.01);
    }
    // A third of the decal is solid.
    for node in ["type = 'mix', a = 1, b = '@s.rgb', t = '@s.a'", "type = 'alpha_over', base = 1, layer = '@s'"] {
        assert_near(from_afar(node, "'@n'", ""), Vec3::ONE.lerp(linear([51, 204, 51]), 1.0 / 3.0), 0.01);
    }
}

#[test]
fn a_clipped_surface_keeps_its_coverage_from_afar() {
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(1);
    let solid: Vec<bool> = (0..128 * 128).map(|_| random.f32() < 0.25).collect();
    let texel = |x: u32, y: u32| Rgba([255, 255, 255, if solid[(y / 4 * 128 + x / 4) as usize] { 255 } else { 0 }]);
    RgbaImage::from_fn(512, 512, texel).save(folder.path("cards.png")).unwrap();
    for (side, cutoff) in [(64, 0.5), (45, 0.5), (32, 0.8), (32, 0.2)] {
        let picture =
            with_alpha(&folder, "cards.png", &format!("alpha = '@s.a'\nblend = 'clip'\ncutoff = {cutoff}"), side);
        let coverage = picture.0.pixels().map(|pixel| pixel[3]).sum::<f32>() / (side * side) as f32;
        assert!((coverage - 0.25).abs() < 0.06, "{side}, {cutoff}: {coverage}");
    }
}

#[test]
fn an_exr_is_premultiplied_in_and_out() {
    let folder = Folder::new();
    image::Rgba32FImage::from_pixel(2, 2, Rgba([0.4, 0.2, 0.1, 0.5])).save(folder.path("smoke.exr")).unwrap();
    let picture = with_alpha(&folder, "smoke.exr", "alpha = '@s.a'\nblend = 'blend'", 2);
    assert_near(rgb(&picture, 0, 0), [0.8, 0.4, 0.2], 1e-3);
    picture.save(folder.path("out.exr"), Encoding::default()).unwrap();
    assert_near(rgb(&stored(folder.path("out.exr")), 0, 0), [0.4, 0.2, 0.1], 1e-3);
}

#[test]
fn a_large_16_bit_image_keeps_every_level() {
    let folder = Folder::new();
    image::ImageBuffer::from_fn(4100, 4096, |x, _| image::Luma([40_000 + x as u16 / 4]))
        .save(folder.path("ramp.tif"))
        .unwrap();
    let nodes = "s = { type = 'sample_texture', texture = { file = 'ramp.tif', color_space = 'linear' }, lod = 0 }";
    let picture = draw(&folder.graph(&text(nodes)), &Shot { size: UVec2::splat(205), ..draft("quad", 1) });
    for x in 0..205 {
        let level = picture.pixel(x, 100)[0] * 65535.0;
        assert!((level - (40_002 + 5 * x) as f32).abs() < 0.6, "column {x}: {level}");
    }
}

#[test]
fn a_sun_of_one_pixel_lights_a_matte_ball_as_a_light_does() {
    use std::f32::consts::{PI, TAU};
    let folder = Folder::new();
    let (width, height) = (512, 256);
    for (column, row) in [(420, 90), (31, 20)] {
        let (azimuth, polar) =
            (TAU * ((column as f32 + 0.5) / width as f32 - 0.5), PI * (row as f32 + 0.5) / height as f32);
        let sun = Vec3::new(polar.sin() * azimuth.sin(), polar.cos(), -polar.sin() * azimuth.cos());
        let radiance = PI / (polar.sin() * TAU / width as f32 * PI / height as f32);
        let texel = |x: u32, y: u32| image::Rgb([if (x, y) == (column, row) { radiance } else { 0.0 }; 3]);
        image::Rgb32FImage::from_fn(width, height, texel).save(folder.path("sun.exr")).unwrap();
        let graph = text("s = { type = 'ambient' }") + "[scene]\nenvironment = 'sun.exr'";
        let dark = Light::directional(Vec3::Z, Vec3::ZERO);
        let picture = draw(&folder.graph(&graph), &Shot { lights: vec![dark], ..draft("sphere", 32) });
        for (x, y, normal) in sphere_pixels(32).filter(|(.., normal)| normal.dot(sun) > 0.2) {
            assert_near(rgb(&picture, x, y), [normal.dot(sun); 3], 0.03);
        }
    }
}

#[test]
fn a_cube_file_grades_as_its_table_says() {
    let folder = Folder::new();
    let corners = |grade: fn(f32, f32, f32) -> [f32; 3]| -> String {
        let entry = |corner: u8| grade(f32::from(corner & 1), f32::from(corner >> 1 & 1), f32::from(corner >> 2));
        (0..8).map(entry).map(|[r, g, b]| format!("{r} {g} {b}\r\n")).collect()
    };
    folder.write(
        "swap.cube",
        format!(
            "\u{feff}# made by hand\r\nTITLE \"Swap 1\"\r\nLUT_3D_SIZE 2\r\n\r\n{}",
            corners(|r, g, b| [b, 1.0 - g, r])
        ),
    );
    folder.write("half.CUBE", format!("LUT_3D_SIZE 2\nDOMAIN_MAX 2 2 2\n{}", corners(|r, g, b| [r, g, b])));
    folder.write("curves.cube", "LUT_1D_SIZE 2\n1 0 0\n0 1 0.5\n");
    for (file, expected) in
        [("swap.cube", [200, 155, 50]), ("half.CUBE", [25, 50, 100]), ("curves.cube", [205, 100, 100])]
    {
        let nodes = format!("s = {{ type = 'color_lut', color = '#3264c8', texture = '{file}' }}");
        assert_near(rgb(&on_quad(&folder, &nodes, 1), 0, 0), linear(expected), 3e-3);
    }
    folder.write("short.cube", "LUT_3D_SIZE 2\n0 0 0\n");
    folder.write("g.graph.toml", text("s = { type = 'color_lut', texture = 'short.cube' }"));
    folder.run("check g.graph.toml").exits(1, &["calls for 8 colours, and it has 1"]);
}

#[test]
fn parallax_sinks_away_from_the_eye_on_both_faces() {
    let folder = Folder::new();
    folder.image("black.png", 1, 1, |_, _| [0; 3]);
    let nodes = "p = { type = 'parallax_occlusion_mapping', texture = 'black.png', amplitude = 0.1 }; \
                 s = { type = 'expression', code = 'p - uv', p = '@p.uv' }";
    // The eye is towards +X from either side, so the ray runs towards −U, by the depth times tan 50°.
    for yaw in [50, 130] {
        let graph = text(nodes) + &format!("cull = 'none'\n[scene]\ncamera = {{ yaw = {yaw} }}");
        let picture = draw(&folder.graph(&graph), &draft("quad", 9));
        assert_near(rgb(&picture, 4, 4), [-0.1 * 50_f32.to_radians().tan(), 0.0, 0.0], 2e-3);
    }
}
