//! Baked glTF files, read back as the specification says.

use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value as Json, json};

use super::cases::HOSTILE;
use crate::support::*;

/// Nodes for the graphs here. `place` and `stripe` are from 0 to 1 on a built-in shape.
pub const NODES: &str = "
nodes.point = { type = 'position', space = 'object' }
nodes.place = { type = 'expression', code = 'p * 0.5 + 0.5', p = '@point' }
nodes.stripe = { type = 'expression', code = 'p.x * 0.5 + 0.5', p = '@point' }
nodes.uv = { type = 'uv' }";

/// Every lobe, with a texture wherever glTF has one.
pub const MAPPED_LOBES: &str = "type = 'lit', clearcoat = '@stripe', clearcoat_roughness = '@stripe', \
    clearcoat_normal = [0.6, 0, 0.8], sheen_color = '@place', sheen_roughness = '@stripe', transmission = '@stripe', \
    thickness = '@stripe', specular = '@stripe', specular_color = '@place', anisotropy = '@stripe', \
    iridescence = '@stripe', iridescence_thickness = '@stripe'";

pub const PLAIN_LOBES: &str = "type = 'lit', clearcoat = 0.5, clearcoat_roughness = 0.25, sheen_color = [1, 0.5, 0], \
    transmission = 0.75, thickness = 2, attenuation_distance = 4, attenuation_color = [0.5, 1, 1], ior = 1.25, \
    specular = 0.5, anisotropy = 0.5, anisotropy_rotation = 90, iridescence = 1, iridescence_thickness = 50";

/// Two squares side by side, with no UVs and a slot each.
const TWO_SLOTS: &str = "v -1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nv 1 0 0\nv 1 1 0\n\
    usemtl left\nf 1 2 3 4\nusemtl right\nf 2 5 6 3\n";

/// A graph with [`NODES`], more lines, and the inside of its output's table.
pub fn graph_text(more: &str, output: &str) -> String {
    format!("version = 1\n{NODES}\n{more}\noutput = {{ {output} }}\n")
}

pub struct Glb {
    bytes: Vec<u8>,
    pub json: Json,
    binary: Vec<u8>,
    /// What the command printed.
    pub said: String,
}

/// The middle of a triangle.
struct Point {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    corners: [usize; 3],
}

fn number(json: &Json) -> usize {
    json.as_u64().unwrap_or_else(|| panic!("{json} is no index")) as usize
}

pub fn bake_in(folder: &Folder, text: &str, options: &str) -> Glb {
    folder.write("test.graph.toml", text);
    let ran = folder.run(&format!("export test.graph.toml --to gltf -o out {options}")).ok();
    let bytes = std::fs::read(folder.path("out/test.glb")).unwrap();
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!((&bytes[..4], word(4), word(8)), (&b"glTF"[..], 2, bytes.len()));
    let end = 20 + word(12);
    let json = serde_json::from_slice(&bytes[20..end]).unwrap();
    let binary = bytes[end + 8..].to_vec();
    Glb { bytes, json, binary, said: ran.err }
}

fn bake(more: &str, output: &str, mesh: &str) -> Glb {
    bake_in(&Folder::new(), &graph_text(more, output), &format!("--size 64 --mesh {mesh}"))
}

impl Glb {
    fn material(&self) -> &Json {
        &self.json["materials"][0]
    }

    fn view(&self, owner: &Json) -> &[u8] {
        let view = &self.json["bufferViews"][number(&owner["bufferView"])];
        &self.binary[number(&view["byteOffset"])..][..number(&view["byteLength"])]
    }

    pub fn attribute(&self, primitive: usize, name: &str, width: usize) -> Vec<Vec4> {
        let index = number(&self.json["meshes"][0]["primitives"][primitive]["attributes"][name]);
        let value = |bytes: &[u8]| {
            let mut value = Vec4::ZERO;
            for (channel, float) in bytes.chunks(4).enumerate() {
                value[channel] = f32::from_le_bytes(float.try_into().unwrap());
            }
            value
        };
        self.view(&self.json["accessors"][index]).chunks(4 * width).map(value).collect()
    }

    fn points(&self, primitive: usize) -> Vec<Point> {
        let accessor = &self.json["accessors"][number(&self.json["meshes"][0]["primitives"][primitive]["indices"])];
        assert_eq!(accessor["componentType"], 5123);
        let positions = self.attribute(primitive, "POSITION", 3);
        let normals = self.attribute(primitive, "NORMAL", 3);
        let uvs = self.attribute(primitive, "TEXCOORD_0", 2);
        let point = |bytes: &[u8]| {
            let corners = [0, 2, 4].map(|at: usize| usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]])));
            let mean = |values: &[Vec4]| corners.iter().map(|&corner| values[corner].truncate()).sum::<Vec3>() / 3.0;
            Point { position: mean(&positions), normal: mean(&normals), uv: mean(&uvs).truncate(), corners }
        };
        self.view(accessor).chunks(6).map(point).collect()
    }

    /// Gives the bytes of a texture's nearest texel.
    pub fn sampler(&self, reference: &Json) -> impl Fn(Vec2) -> [u8; 4] + use<> {
        let source = number(&self.json["textures"][number(&reference["index"])]["source"]);
        let image = image::load_from_memory(self.view(&self.json["images"][source])).unwrap().into_rgba8();
        move |uv: Vec2| {
            let texel = (uv * image.width() as f32).as_uvec2();
            image.get_pixel(texel.x, texel.y).0
        }
    }

    #[track_caller]
    fn assert_color(&self, primitive: usize, tolerance: f32, expected: impl Fn(&Point) -> Option<Vec3>) {
        let sample = self.sampler(&self.json["materials"][primitive]["pbrMetallicRoughness"]["baseColorTexture"]);
        for point in self.points(primitive) {
            let [r, g, b, _] = sample(point.uv);
            if let Some(expected) = expected(&point) {
                assert_near(linear([r, g, b]), expected, tolerance);
            }
        }
    }
}

pub fn fractions(bytes: [u8; 4]) -> Vec4 {
    Vec4::from(bytes.map(f32::from)) / 255.0
}

#[test]
fn constant_inputs_become_factors() {
    let more = "params.rough = { type = 'float', default = 0.25 }\nnodes.half = { type = 'add', a = 0.25, b = 0.25 }";
    let output = "type = 'lit', color = [1, 0.5, 0.25], roughness = '$rough', metallic = '@half', emission = [4, 2, 0]";
    let glb = bake(more, output, "cube");
    let pbr = json!({ "baseColorFactor": [1.0, 0.5, 0.25, 1.0], "roughnessFactor": 0.25, "metallicFactor": 0.5 });
    assert_eq!(glb.material()["pbrMetallicRoughness"], pbr);
    assert_eq!(glb.material()["emissiveFactor"], json!([1.0, 0.5, 0.0]));
    assert_eq!(glb.material()["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 4.0);
    assert_eq!(glb.json["extensionsUsed"], json!(["KHR_materials_emissive_strength"]));
    assert!(glb.json["images"].is_null());
}

#[test]
fn every_triangle_gets_its_own_texels() {
    for mesh in ["sphere", "cube", "cylinder", "knot"] {
        let text = graph_text("", "type = 'unlit', color = '@place'");
        let glb = bake_in(&Folder::new(), &text, &format!("--size 256 --mesh {mesh}"));
        assert_eq!(glb.material()["extensions"], json!({ "KHR_materials_unlit": {} }));
        glb.assert_color(0, 0.04, |point| Some(point.position * 0.5 + 0.5));
        assert!(!glb.said.contains("with the view"), "{}", glb.said);
    }
}

#[test]
fn the_graph_reads_the_meshs_own_uvs_and_good_ones_are_kept() {
    let own_uv = |point: &Point| Vec2::new(0.5 + 0.5 * point.position.x, 0.5 - 0.5 * point.position.y);
    let cube = bake("", "type = 'unlit', color = '@uv'", "cube");
    cube.assert_color(0, 0.05, |point| (point.normal.z > 0.9).then(|| own_uv(point).extend(0.0)));
    for point in bake("", "type = 'unlit', color = '@uv'", "quad").points(0) {
        assert!(point.uv.abs_diff_eq(own_uv(&point), 1e-5));
    }
}

#[test]
fn occlusion_roughness_and_metallic_share_an_image() {
    let glb = bake("", "type = 'lit', roughness = '@stripe', metallic = 0.5, occlusion = 0.2", "quad");
    let pbr = &glb.material()["pbrMetallicRoughness"];
    assert_eq!(pbr["metallicRoughnessTexture"], glb.material()["occlusionTexture"]);
    assert_eq!((pbr["roughnessFactor"].as_f64(), pbr["metallicFactor"].as_f64()), (Some(1.0), Some(0.5)));
    let sample = glb.sampler(&pbr["metallicRoughnessTexture"]);
    assert_near(fractions(sample(Vec2::new(0.75, 0.5))).truncate(), [0.2, 0.75, 1.0], 0.02);
}

#[test]
fn a_normal_is_stored_in_the_files_own_tangent_space() {
    for mesh in ["quad", "cube"] {
        let scene = format!("scene.objects.it = {{ mesh = '{mesh}', rotation = [0, 0, 90] }}");
        let glb = bake_in(&Folder::new(), &graph_text(&scene, "type = 'lit', normal = [0.6, 0.48, 0.64]"), "--size 64");
        let sample = glb.sampler(&glb.material()["normalTexture"]);
        let tangents = glb.attribute(0, "TANGENT", 4);
        let positions = glb.attribute(0, "POSITION", 3);
        let uvs = glb.attribute(0, "TEXCOORD_0", 2);
        for point in glb.points(0) {
            let [a, b, _] = point.corners;
            let tangent = tangents[a].truncate();
            let bitangent = point.normal.cross(tangent) * tangents[a].w;
            let stored = fractions(sample(point.uv)) * 2.0 - 1.0;
            // The world normal, turned back by the object's quarter turn.
            assert_near(tangent * stored.x + bitangent * stored.y + point.normal * stored.z, [0.48, -0.6, 0.64], 0.02);
            // The tangent points along U, and the bitangent against V.
            let edge = (positions[b] - positions[a]).truncate().normalize();
            let in_uvs = (uvs[b] - uvs[a]).truncate().normalize();
            assert_near(Vec3::new(edge.dot(tangent), -edge.dot(bitangent), 0.0), in_uvs, 1e-3);
        }
    }
    assert!(
        bake("nodes.flat = { type = 'normal' }", "type = 'lit', normal = '@flat'", "knot").json["images"].is_null()
    );
}

#[test]
fn lobes_become_extensions() {
    let glb = bake("", PLAIN_LOBES, "cube");
    let lobe = |name: &str| glb.material()["extensions"][format!("KHR_materials_{name}")].clone();
    assert_eq!(lobe("clearcoat"), json!({ "clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25 }));
    assert_eq!(lobe("sheen")["sheenColorFactor"], json!([1.0, 0.5, 0.0]));
    assert_eq!(lobe("transmission"), json!({ "transmissionFactor": 0.75 }));
    let volume = json!({ "thicknessFactor": 2.0, "attenuationDistance": 4.0, "attenuationColor": [0.5, 1.0, 1.0] });
    assert_eq!(lobe("volume"), volume);
    assert_eq!(lobe("ior"), json!({ "ior": 1.25 }));
    assert_eq!(lobe("specular"), json!({ "specularFactor": 0.5 }));
    assert_eq!(lobe("iridescence")["iridescenceThicknessMaximum"], 50.0);
    assert!((lobe("anisotropy")["anisotropyRotation"].as_f64().unwrap().to_degrees() - 90.0).abs() < 0.01);
    assert!(glb.json["images"].is_null());

    let glb = bake("", MAPPED_LOBES, "quad");
    for (lobe, factor, texture, channel) in [
        ("clearcoat", "clearcoatFactor", "clearcoatTexture", 0_usize),
        ("clearcoat", "clearcoatRoughnessFactor", "clearcoatRoughnessTexture", 1),
        ("sheen", "sheenRoughnessFactor", "sheenRoughnessTexture", 3),
        ("transmission", "transmissionFactor", "transmissionTexture", 0),
        ("volume", "thicknessFactor", "thicknessTexture", 1),
        ("specular", "specularFactor", "specularTexture", 3),
        ("anisotropy", "anisotropyStrength", "anisotropyTexture", 2),
        ("iridescence", "iridescenceThicknessMaximum", "iridescenceThicknessTexture", 1),
    ] {
        let lobe = &glb.material()["extensions"][format!("KHR_materials_{lobe}")];
        let texel = fractions(glb.sampler(&lobe[texture])(Vec2::new(0.25, 0.5)));
        let value = texel[channel] * lobe[factor].as_f64().unwrap() as f32;
        assert!((value - 0.25).abs() < 0.02, "{texture} gives {value}");
    }
}

#[test]
fn alpha_and_sides_follow_the_output() {
    let clipped = bake("", "type = 'unlit', alpha = '@stripe', blend = 'clip', cutoff = 0.25, cull = 'back'", "quad");
    assert_eq!(clipped.material()["alphaMode"], "MASK");
    assert_eq!(clipped.material()["alphaCutoff"], 0.25);
    assert!(clipped.material()["doubleSided"].is_null());
    let sample = clipped.sampler(&clipped.material()["pbrMetallicRoughness"]["baseColorTexture"]);
    assert!((fractions(sample(Vec2::new(0.75, 0.5))).w - 0.75).abs() < 0.02);

    let blended = bake("", "type = 'lit', alpha = 0.5, blend = 'blend', cull = 'none'", "quad");
    assert_eq!(blended.material()["alphaMode"], "BLEND");
    assert_eq!(blended.material()["doubleSided"], true);
    assert_eq!(blended.material()["pbrMetallicRoughness"]["baseColorFactor"][3], 0.5);

    for kind in ["lit", "unlit"] {
        let output = format!("type = '{kind}', color = [0.25, 0.125, 0], alpha = 0.5, blend = 'premultiplied'");
        let factor = bake("", &output, "quad").material()["pbrMetallicRoughness"]["baseColorFactor"].clone();
        assert_eq!(factor, serde_json::json!([0.5, 0.25, 0.0, 0.5]));
    }

    let tint = bake("", "type = 'unlit', color = 0.5, alpha = 0.5, blend = 'multiply'", "quad");
    assert_eq!(tint.material()["pbrMetallicRoughness"]["baseColorFactor"], serde_json::json!([0.0, 0.0, 0.0, 0.25]));

    let inside = bake("", "type = 'unlit', cull = 'front'", "cube");
    assert!(inside.points(0).iter().all(|point| point.normal.dot(point.position) < 0.0));
}

#[test]
fn each_slot_gets_the_material_that_it_uses() {
    let folder = Folder::new();
    folder.write("two.obj", TWO_SLOTS);
    folder.write("red.graph.toml", unlit("", "[1, 0, 0]"));
    let scene = "scene.objects.it = { mesh = 'two.obj', slots.right.material = 'red.graph.toml' }";
    let glb = bake_in(&folder, &graph_text(scene, "type = 'unlit', color = '@place'"), "--size 64");
    let materials = &glb.json["materials"];
    assert_eq!((materials[0]["name"].as_str(), materials[1]["name"].as_str()), (Some("left"), Some("right")));
    glb.assert_color(0, 0.02, |point| Some(point.position * 0.5 + 0.5));
    assert_eq!(materials[1]["pbrMetallicRoughness"]["baseColorFactor"], json!([1.0, 0.0, 0.0, 1.0]));
}

#[test]
fn a_uv_pass_is_drawn_in_the_meshs_own_uvs() {
    let more = "nodes.flat = { type = 'uv_pass', color = '@uv', size = 64 }\n\
        nodes.read = { type = 'sample_texture', texture = '@flat' }";
    let glb = bake(more, "type = 'unlit', color = '@read.rgb'", "cube");
    let own_uv = |at: Vec3| Vec3::new(0.5 + 0.5 * at.x, 0.5 - 0.5 * at.y, 0.0);
    glb.assert_color(0, 0.05, |point| (point.normal.z > 0.9).then(|| own_uv(point.position)));
}

#[test]
fn what_a_bake_freezes_or_drops_is_named() {
    let more = "nodes.rim = { type = 'fresnel' }\nnodes.clock = { type = 'time' }\nnodes.sun = { type = 'light' }\n\
        nodes.hull = { type = 'mesh_pass', cull = 'front' }\nnodes.smile = { type = 'morph_weight' }";
    let output = "type = 'lit', occlusion = '@smile', roughness = '@rim', metallic = '@clock', color = '@sun.color', ior = '@stripe', \
        blend = 'additive', shadow = 0.5";
    let said = bake(more, output, "sphere").said;
    assert_mentions(&said, &["with the view", "with time", "follows the lights", "average", "additive blending"]);
    assert_mentions(&said, &["`hull`", "in its own way", "morph weights"]);
}

#[test]
fn a_screen_effect_is_refused() {
    let folder = Folder::new();
    folder.write("test.graph.toml", "version = 1\noutput = { type = 'screen' }");
    folder.run("export test.graph.toml --to gltf -o out").exits(1, &["screen effect"]);
    assert!(!folder.path("out/test.glb").exists());
}

#[test]
fn the_same_graph_gives_the_same_bytes_in_any_folder() {
    let output = "type = 'lit', color = '@place', normal = [0, 0.6, 0.8]";
    assert!(bake("", output, "knot").bytes == bake("", output, "knot").bytes);
}

#[test]
fn names_stay_text() {
    let graph = Folder::new().graph(&unlit("", "0.5"));
    let export = super::cases::export(&graph, "a\"b{c}", matsmith::export::Engine::Gltf);
    assert!(export.files.values().all(|bytes| String::from_utf8_lossy(bytes).contains(r#""name":"a\"b{c}""#)));

    let folder = Folder::new();
    let slot = HOSTILE.lines().next().unwrap();
    folder.write("two.obj", TWO_SLOTS.replace("left", slot));
    let glb = bake_in(&folder, &unlit("", "0.5"), "--mesh two.obj");
    assert_eq!(glb.material()["name"], slot);
}
