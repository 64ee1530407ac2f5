//! Which colour space an image is read in, when the graph does not say.

use crate::support::*;

const DATA: f32 = 128.0 / 255.0;

fn grey_folder() -> Folder {
    let folder = Folder::new();
    folder.image("grey.png", 1, 1, |_, _| [128; 3]);
    folder
}

/// Draws the node `m`, after a sample `s` of the 128-grey image.
fn shown(folder: &Folder, setting: &str, nodes: &str) -> glam::Vec3 {
    let body = format!(
        "[params.p]\ntype = \"texture\"\ndefault = \"grey.png\"\n{setting}\n[nodes]\ns = {{ type = \"sample_texture\", texture = \"$p\" }}\n{}",
        nodes.replace("; ", "\n")
    );
    rgb(&draw(&folder.graph(&unlit(&body, "\"@m\"")), &ortho("quad", 1)), 0, 0)
}

#[test]
fn an_image_is_judged_by_where_its_channels_end_up() {
    let folder = grey_folder();
    folder.write("nodes/pass_t.wgsl", "fn node(t: vec3f) -> vec3f { return t; }");
    folder.write("nodes/pass_height.wgsl", "fn node(height: f32) -> f32 { return height; }");
    let color = decode_srgb(128);
    for (nodes, expected) in [
        ("m = { type = 'mix', t = '@s.r' }", DATA),
        ("m = { type = 'mix', t = '@s' }", DATA),
        ("r = { type = 'reroute', x = '@s.r' }; m = { type = 'mix', t = '@r' }", DATA),
        ("x = { type = 'multiply', a = '@s', b = 1 }; m = { type = 'mix', t = '@x' }", DATA),
        ("x = { type = 'split', x = '@s' }; m = { type = 'mix', t = '@x.y' }", DATA),
        ("x = { type = 'luminance', color = '@s' }; m = { type = 'mix', t = '@x' }", DATA),
        ("x = { type = 'saturate', x = '@s.g' }; m = { type = 'pass_height', height = '@x' }", DATA),
        // A packed map, whose red darkens the colour.
        ("m = { type = 'mix', b = '@s.r', t = '@s.g' }", DATA * DATA),
        ("x = { type = 'split', x = '@s' }; m = { type = 'mix', b = '@x.x', t = '@x.y' }", DATA * DATA),
        (
            "x = { type = 'expression', code = 'c.r', c = '@s' }; m = { type = 'mix', b = '@x', t = '@s.g' }",
            DATA * DATA,
        ),
        (
            "m = { type = 'expression', code = 'vec3f(1) * c.r * k', c = '@s', k = '@x' }; x = { type = 'mix', t = '@s.g' }",
            DATA * DATA,
        ),
        // A colour that is also its own mask.
        ("m = { type = 'mix', b = '@s.rgb', t = '@s.g' }", color * color),
        (
            "x = { type = 'combine', x = '@s.b', y = '@s.g', z = '@s.r' }; m = { type = 'mix', b = '@x.xyz', t = '@s.g' }",
            color * color,
        ),
        ("x = { type = 'split', x = '@s' }; m = { type = 'mix', b = '@x.x', t = '@x.w' }", color),
        ("x = { type = 'swizzle', x = '@s', mask = 'a' }; m = { type = 'mix', b = '@s.r', t = '@x' }", color),
        ("m = { type = 'pass_t', t = '@s' }", color),
        ("m = { type = 'expression', code = 't', t = '@s.rgb' }", color),
        ("m = { type = 'expression', code = 'roughness', roughness = '@s.r' }", color),
        ("dead = { type = 'mix', t = '@s.r' }; m = { type = 'saturate', x = '@s.r' }", color),
        ("dead = { type = 'sin', x = '@s' }; m = { type = 'mix', t = '@s.r' }", DATA),
        (
            "pass = { type = 'texture_pass', color = '@s.rgb' }; again = { type = 'sample_texture', texture = '@pass' }; \
             m = { type = 'mix', t = '@again.r' }",
            DATA,
        ),
    ] {
        let got = shown(&folder, "", nodes);
        assert!(got.abs_diff_eq([expected; 3].into(), 1e-3), "{nodes}: got {got}, expected {expected}");
    }
    assert_near(shown(&folder, "color_space = 'srgb'", "m = { type = 'mix', t = '@s.r' }"), [color; 3], 1e-3);
}

#[test]
fn wires_are_followed_into_and_out_of_subgraphs() {
    let folder = grey_folder();
    let subgraph = |name: &str, body: &str, results: &str| {
        let text = format!("version = 1\n{body}\n[output]\ntype = 'subgraph'\n{results}\n");
        folder.write(&format!("nodes/{name}.graph.toml"), text);
    };
    subgraph(
        "gain",
        "[params.mask]\ntype = 'vec3'\n[nodes.n]\ntype = 'multiply'\na = '$mask'\nb = 1",
        "roughness = '@n'",
    );
    subgraph("fade", "[params.x]\ntype = 'float'\n[nodes.n]\ntype = 'mix'\nt = '$x'", "faded = '@n'\nplain = '$x'");
    subgraph(
        "read",
        "[params.map]\ntype = 'texture'\n[nodes.n]\ntype = 'sample_texture'\ntexture = '$map'",
        "out = '@n.rgb'",
    );
    let color = decode_srgb(128);
    for (nodes, expected) in [
        ("m = { type = 'gain', mask = '@s' }", color),
        ("x = { type = 'gain', mask = '@s' }; m = { type = 'mix', t = '@x' }", DATA),
        ("m = { type = 'fade', x = '@s.r' }", DATA),
        ("x = { type = 'fade', x = '@s.r' }; m = { type = 'saturate', x = '@x.plain' }", color),
        (
            "a = { type = 'read', map = '$p' }; b = { type = 'read', map = '$p' }; m = { type = 'mix', b = '@a', t = '@b' }",
            color * DATA,
        ),
    ] {
        let got = shown(&folder, "", nodes);
        assert!(got.abs_diff_eq([expected; 3].into(), 1e-3), "{nodes}: got {got}, expected {expected}");
    }
}

/// The D50 XYZ of red, green and blue in the published profiles.
const SRGB: [[f32; 3]; 3] = [[0.43607, 0.22249, 0.01392], [0.38515, 0.71687, 0.09708], [0.14307, 0.06061, 0.7141]];
pub const DISPLAY_P3: [[f32; 3]; 3] = [[0.5151, 0.2412, -0.0011], [0.292, 0.6922, 0.0419], [0.1571, 0.0666, 0.7841]];

/// A grey pixel, in a format that `encoder` writes, with an ICC profile of these primaries and this gamma.
pub fn write_tagged(mut encoder: impl image::ImageEncoder, primaries: [[f32; 3]; 3], gamma: f32) {
    let fixed = |value: f32| ((value * 65536.0) as i32).to_be_bytes();
    let mut profile = [&[0; 128][..], &4_u32.to_be_bytes()].concat();
    for (name, offset) in [(b"rXYZ", 180_u32), (b"gXYZ", 200), (b"bXYZ", 220), (b"gTRC", 240)] {
        profile.extend([*name, offset.to_be_bytes(), 20_u32.to_be_bytes()].concat());
    }
    for [x, y, z] in primaries {
        profile.extend([*b"XYZ ", [0; 4], fixed(x), fixed(y), fixed(z)].concat());
    }
    profile.extend([*b"para", [0; 4], [0; 4], fixed(gamma), [0; 4]].concat());
    encoder.set_icc_profile(profile).unwrap();
    encoder.write_image(&[128; 3], 1, 1, image::ExtendedColorType::Rgb8).unwrap();
}

#[test]
fn a_colour_image_whose_profile_is_not_srgb_gets_a_warning() {
    use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, tiff::TiffEncoder, webp::WebPEncoder};
    let folder = grey_folder();
    let file = |name: &str| std::fs::File::create(folder.path(name)).unwrap();
    write_tagged(PngEncoder::new(file("p3.png")), DISPLAY_P3, 2.2);
    write_tagged(JpegEncoder::new(file("p3.jpg")), DISPLAY_P3, 2.2);
    write_tagged(WebPEncoder::new_lossless(file("p3.webp")), DISPLAY_P3, 2.2);
    write_tagged(TiffEncoder::new(file("p3.tif")), DISPLAY_P3, 2.2);
    write_tagged(PngEncoder::new(file("linear.png")), SRGB, 1.0);
    write_tagged(PngEncoder::new(file("srgb.png")), SRGB, 2.2);
    write_tagged(PngEncoder::new(file("data.png")), DISPLAY_P3, 2.2);
    let shifted = ["p3.png", "p3.jpg", "p3.webp", "p3.tif", "linear.png"];
    for name in shifted.iter().chain(&["srgb.png", "grey.png"]) {
        folder.write(&format!("{}.graph.toml", name.replace('.', "_")), sampling(&format!("{name:?}")));
    }
    folder.write("data.graph.toml", sampling("{ file = \"data.png\", color_space = \"linear\" }"));
    let ran = folder.run("check .").ok();
    assert_eq!(ran.err.matches("has an ICC profile").count(), shifted.len(), "{}", ran.err);
    for name in shifted {
        assert_mentions(&ran.err, &[&format!("{name}` has an ICC profile that is not sRGB")]);
    }
}
