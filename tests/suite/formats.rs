//! What studios hand over: files that other programs wrote, as `tests/files/README.md` describes them.

use std::io::Cursor;

use glam::{Vec3, Vec4};
use image::ImageFormat;
use matsmith::assets::{Mesh, MeshSource};
use matsmith::files::Reads;
use matsmith::internals::{ImageSource, Pose};

use crate::support::*;

const CORNERS: [Vec3; 4] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE];
const BASE_COLOR: &str = "type = \"sample_texture\", texture = { slot = \"base_color\" }, lod = 0";

pub fn file(name: &str) -> Vec<u8> {
    std::fs::read(repo("tests/files").join(name)).unwrap()
}

/// The linear RGBA in the middle of each quarter of an image, as a graph reads it.
fn quarters(name: &str) -> [Vec4; 4] {
    let folder = Folder::new();
    folder.write(&name.to_uppercase(), file(&format!("images/{name}")));
    let graph = folder.graph(&(sampling(&format!("{:?}\nlod = 0", name.to_uppercase())) + "alpha = \"@read.a\""));
    let picture = draw(&graph, &ortho("quad", 2));
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| picture.pixel(x, y).into())
}

#[test]
fn tiff_webp_and_photoshop_files_give_their_colours() {
    for name in ["packed.psd", "deep.psd", "lzw.tif", "planar.tif", "tiles.tif", "lossless.webp", "lossy.webp"] {
        let tolerance = if name == "lossy.webp" { 0.03 } else { 1e-3 };
        quarters(name)
            .into_iter()
            .zip(CORNERS)
            .for_each(|(seen, color)| assert_near(seen.truncate(), color, tolerance));
    }
    assert_near(quarters("height.tif")[0].truncate(), [0.25; 3], 1e-4);
    assert_near(quarters("grey.psd")[0].truncate(), [0.0509; 3], 1e-3);
    for (name, color) in [("channel", [200, 100, 40]), ("premultiplied", [200, 100, 40]), ("grey_alpha", [128; 3])] {
        let seen = quarters(&format!("{name}.tif"))[3];
        assert!(seen.abs_diff_eq(linear(color).extend(0.5), 0.01), "{name}: {seen}");
    }
    for name in ["transparent.psd", "transparent.psb"] {
        let [solid, half, ..] = quarters(name);
        assert!(solid.w == 1.0 && (half.w - 128.0 / 255.0).abs() < 1e-3, "{solid} {half}");
        [solid, half].into_iter().for_each(|seen| assert_near(seen.truncate(), linear([200, 100, 40]), 0.015));
    }
}

#[test]
fn dds_blocks_and_flags_mean_what_direct3d_says() {
    let read = |pixel_format: [u32; 7], data: &[u8]| {
        let start = [u32::from_le_bytes(*b"DDS "), 124, 0x1007, 4, 4, 0, 0, 0];
        let header = [&start[..], &[0; 11], &[32], &pixel_format, &[0x1000, 0, 0, 0, 0]].concat();
        let folder = Folder::new();
        folder.write("a.dds", [bytemuck::cast_slice(&header), data].concat());
        let graph = folder.graph(&(sampling("{ file = 'a.dds', color_space = 'linear' }") + "alpha = '@read.a'"));
        Vec4::from(draw(&graph, &ortho("quad", 4)).pixel(1, 1))
    };
    // Black and then white endpoints. Index 3 is two thirds of the way in BC3, though it is transparent in BC1.
    let bc3 = [0x4, u32::from_le_bytes(*b"DXT5"), 0, 0, 0, 0, 0];
    let seen = read(bc3, &[255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255]);
    assert!(seen.abs_diff_eq(Vec4::splat(2.0 / 3.0).with_w(1.0), 0.01), "{seen}");
    let seen = read([0x2_0001, 0, 16, 0xff, 0, 0, 0xff00], &[51, 204].repeat(16));
    assert!(seen.abs_diff_eq(Vec4::splat(0.2).with_w(0.8), 0.01), "A8L8: {seen}");
}

#[test]
fn dds_and_ktx2_files_give_their_colours() {
    for name in ["plain.dds", "bc1.dds", "bc3.dds", "zlib.ktx2", "uastc.ktx2", "etc1s.ktx2"] {
        for (seen, color) in quarters(name).into_iter().zip(CORNERS) {
            assert_near(seen.truncate(), color, if name == "etc1s.ktx2" { 0.05 } else { 0.01 });
        }
    }
}

#[test]
fn an_indexed_tga_may_claim_bits_of_alpha() {
    let folder = Folder::new();
    let header = [0, 1, 1, 0, 0, 2, 0, 24, 0, 0, 0, 0, 2, 0, 1, 0, 8, 8];
    folder.write("a.tga", [&header[..], &[0, 0, 255, 255, 0, 0], &[1, 0]].concat());
    let picture = draw(&folder.graph(&sampling("\"a.tga\"\nlod = 0")), &ortho("quad", 2));
    assert_near(rgb(&picture, 0, 0), Vec3::Z, 1e-3);
    assert_near(rgb(&picture, 1, 0), Vec3::X, 1e-3);
}

#[test]
fn a_jpeg_is_turned_as_its_exif_says() {
    let folder = Folder::new();
    let plain =
        std::fs::read(folder.image("a.jpg", 32, 16, |x, _| if x < 16 { [255, 0, 0] } else { [0, 0, 255] })).unwrap();
    // Orientation 6: the stored left is the top.
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    folder.write("a.jpg", [&plain[..2], exif, &plain[2..], b"what a phone appends"].concat());
    let picture = draw(&folder.graph(&sampling("\"a.jpg\"\nlod = 0")), &ortho("quad", 2));
    assert_near(rgb(&picture, 1, 0), Vec3::X, 0.02);
    assert_near(rgb(&picture, 0, 1), Vec3::Z, 0.02);
}

#[test]
fn a_half_written_image_of_any_format_is_an_error_and_never_a_picture() {
    let folder = Folder::new();
    let noise =
        image::RgbImage::from_fn(48, 48, |x, y| image::Rgb([x * y, x * 37 + y * y, x ^ y].map(|value| value as u8)));
    let encoded = |ending: &str| {
        let (format, mut bytes) = (ImageFormat::from_extension(ending).unwrap(), Cursor::new(Vec::new()));
        let image = image::DynamicImage::from(noise.clone());
        let image = if ["hdr", "exr"].contains(&ending) { image.into_rgb32f().into() } else { image };
        image.write_to(&mut bytes, format).unwrap();
        (format!("a.{ending}"), bytes.into_inner())
    };
    let theirs =
        ["packed.psd", "deep.psd", "lossy.webp"].map(|name| (name.to_owned(), file(&format!("images/{name}"))));
    for (name, bytes) in ["png", "jpg", "tga", "hdr", "exr", "tif", "webp"].map(encoded).into_iter().chain(theirs) {
        let decodes =
            |bytes: &[u8]| ImageSource::File(folder.write(&name, bytes)).decode(&mut Reads::default()).is_ok();
        assert!(decodes(&bytes), "{name}");
        (0..20).for_each(|part| assert!(!decodes(&bytes[..bytes.len() * part / 20]), "{part}/20 of {name}"));
    }
}

#[test]
fn what_is_not_supported_is_named_with_the_way_round_it() {
    let folder = Folder::new();
    let mut flat = file("images/packed.psd");
    // An image resource 1057 whose flag says that the merged image is not real.
    let resources = u32::from_be_bytes(flat[30..34].try_into().unwrap()) + 18;
    flat.splice(30..34, [&resources.to_be_bytes()[..], b"8BIM\x04\x21\0\0\0\0\0\x05\0\0\0\x01\0\0"].concat());
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    let images: [(&str, &[u8], &[&str]); 6] = [
        ("a.dds", b"DDS |\0\0\0", &["the file ends too soon", "PNG"]),
        ("a.ktx2", b"\xabKTX 11\xbb", &["KTX 1 images are not supported", "PNG"]),
        ("a.psd", &file("images/cmyk.psd"), &["RGB and greyscale", "Image > Mode"]),
        ("a.psd", &flat, &["Maximize Compatibility"]),
        ("a.tif", &file("images/palette.tif"), &["palette", "RGB"]),
        ("a.png", pointer, &["Git LFS pointer", "git lfs pull"]),
    ];
    for (name, bytes, saying) in images {
        folder.write(name, bytes);
        folder.graph(&sampling(&format!("{{ file = {name:?} }}")));
        folder.run("check test.graph.toml").exits(1, saying);
    }
    folder.graph(&sampling("\"skin.<UDIM>.png\""));
    folder.run("check test.graph.toml").exits(1, &["UDIM sets are not supported", "name one tile"]);
    for (name, saying) in [("a.usdz", ["USDZ meshes", "export it as glTF"]), ("a.fbx", ["a.fbx", "Git LFS"])] {
        folder.write(name, pointer);
        folder.graph(&(unlit("", "1") + &format!("[scene.objects.a]\nmesh = {name:?}")));
        folder.run("check test.graph.toml").exits(1, &saying);
    }
}

#[test]
fn draco_and_meshopt_meshes_have_their_places_normals_uvs_colours_and_maps() {
    for name in ["draco.glb", "meshopt.glb", "meshopt_khr.glb"] {
        let shot = ortho(repo("tests/files/meshes").join(name), 4);
        let nodes =
            ["type = \"position\"", "type = \"normal\"", "type = \"uv\"", "type = \"vertex_color\"", BASE_COLOR];
        let [position, normal, uv, color, map] = nodes.map(|node| draw(&showing(node), &shot));
        for (column, row, corner) in [(0, 0, 0), (2, 1, 1), (1, 3, 2), (3, 2, 3)] {
            let [u, v] = [column, row].map(|at| (at as f32 + 0.5) / 4.0);
            let (x, y) = (2.0 * u - 1.0, 1.0 - 2.0 * v);
            assert_near(rgb(&position, column, row), [x, y, -x * x / 4.0], 0.01);
            assert_near(rgb(&normal, column, row), Vec3::new(x / 2.0, 0.0, 1.0).normalize(), 0.02);
            assert_near(rgb(&uv, column, row), [u, v, 0.0], 0.01);
            assert_near(rgb(&color, column, row), [u, v, 0.2], 0.01);
            assert_near(rgb(&map, column, row), CORNERS[corner], 0.01);
        }
    }
}

fn mesh(name: &str) -> Mesh {
    MeshSource::named(repo("tests/files/meshes").join(name)).load(&mut Reads::default()).unwrap()
}

#[test]
fn an_fbx_is_in_metres_with_y_up_and_brings_its_slots() {
    let folder = Folder::new();
    folder.write("textures/corners.png", file("version1/corners.png"));
    for path in [folder.write("PANELS.FBX", file("meshes/panels.fbx")), repo("tests/files/meshes/embedded.fbx")] {
        let shown = |node: &str| draw(&showing(node), &ortho(&path, 4));
        let (position, normal, map) = (shown("type = \"position\""), shown("type = \"normal\""), shown(BASE_COLOR));
        assert_near(rgb(&position, 0, 0), [-0.75, 0.75, 0.0], 1e-3);
        [0, 3].into_iter().for_each(|column| assert_near(rgb(&normal, column, 1), Vec3::Z, 1e-3));
        assert_near(rgb(&map, 0, 0), [0.8, 0.2, 0.1], 1e-3);
        for (corner, (x, y)) in [(3, 0), (2, 0), (3, 3), (2, 3)].into_iter().enumerate() {
            assert_near(rgb(&map, x, y), CORNERS[corner], 0.01);
        }
        assert_near(rgb(&shown("type = \"uv\", channel = 1"), 1, 0), [0.375, 1.0 - 0.4375, 0.0], 1e-3);
        assert_near(rgb(&shown("type = \"vertex_color\""), 0, 0), linear([128, 255, 0]), 0.01);
        for (slot, value) in [("metallic", 0.75), ("roughness", 0.25)] {
            assert_near(rgb(&shown(&BASE_COLOR.replace("base_color", slot)), 0, 0), [value; 3], 0.01);
        }
    }
    let mut names = Vec::from_iter(mesh("panels.fbx").slots.into_iter().map(|slot| slot.name));
    names.sort();
    assert_eq!(names, ["paint", "picture"]);
}

#[test]
fn an_fbxs_bones_and_blend_shapes_move_as_they_did_in_blender() {
    let rig = mesh("bending.fbx").rig.unwrap();
    assert_eq!((rig.morphs.as_slice(), rig.clips.len(), rig.clips[0].duration), (&["bulge".to_owned()][..], 1, 1.0));
    let rest = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 2.0, 0.0], [0.0, 2.0, 0.0]];
    let bent = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.5], [1.0, 0.0, 2.0], [0.0, 0.0, 2.0]];
    for (pose, corners) in [(Pose::default(), rest), (Pose { clip: Some(0), time: 0.5, morphs: Vec::new() }, bent)] {
        let places = Vec::from_iter(rig.vertices(&pose).into_iter().map(|vertex| Vec3::from(vertex.position)));
        let is_there = |corner: &[f32; 3]| places.iter().any(|place| place.abs_diff_eq((*corner).into(), 1e-3));
        assert!(corners.iter().all(is_there), "{places:?}");
    }
}

#[test]
fn an_fbxs_blend_shape_turns_the_normals() {
    let rig = mesh("bending.fbx").rig.unwrap();
    let vertices = rig.vertices(&Pose { morphs: vec![(0, 1.0)], ..Pose::default() });
    // The strip is one quad, whose normal is at right angles to both diagonals.
    let moved = Vec3::new(1.0, 0.0, 1.0);
    assert!(vertices.iter().any(|vertex| moved.abs_diff_eq(vertex.position.into(), 1e-3)));
    let expected = Vec3::new(1.0, 2.0, 0.0).cross(Vec3::new(0.0, 2.0, 0.0) - moved).normalize();
    for vertex in vertices {
        assert_near(vertex.normal.into(), expected, 1e-3);
    }
}

#[test]
fn a_vertex_group_weakens_an_fbxs_blend_shape() {
    let rig = mesh("masked_shape.fbx").rig.unwrap();
    let vertices = rig.vertices(&Pose { morphs: vec![(0, 1.0)], ..Pose::default() });
    assert_near(Vec3::from_slice(&Vec::from_iter(vertices.iter().map(|it| it.position[2]))), [1.0, 0.5, 0.25], 1e-4);
}

#[test]
fn blenders_mapping_node_comes_through_an_fbx() {
    let folder = Folder::new();
    folder.write("corners.png", file("version1/corners.png"));
    // With V running up, the image is read at (1 − v, 2u).
    let map = draw(&showing(BASE_COLOR), &ortho(folder.write("m.fbx", file("meshes/tiled.fbx")), 8));
    [(1, 1, 2), (3, 6, 1), (6, 1, 0)]
        .into_iter()
        .for_each(|(x, y, corner)| assert_near(rgb(&map, x, y), CORNERS[corner], 0.01));
}

#[test]
fn a_cropped_exr_keeps_its_place_in_its_frame() {
    use exr::prelude::*;
    let folder = Folder::new();
    let mut image = Image::from_channels((1, 1), SpecificChannels::rgb(|_| (1.0_f32, 0.5_f32, 0.25_f32)));
    image.attributes.display_window = IntegerBounds::new((10, 10), (2, 2));
    image.layer_data.attributes.layer_position = Vec2(11, 10);
    image.write().to_file(folder.path("a.exr")).unwrap();
    let decoded = ImageSource::File(folder.path("a.exr")).decode(&mut Reads::default()).unwrap().into_rgba32f();
    assert_eq!(Vec::from_iter(decoded.pixels().map(|pixel| pixel[1])), [0.0, 0.5, 0.0, 0.0]);
}
