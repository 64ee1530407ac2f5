//! What a Unity material changes besides its properties: the render state, and how its textures are sampled.

use glam::Vec3;
use matsmith::export::Engine;
use matsmith::graph::Graph;
use matsmith::library::Library;
use matsmith::live::Studio;
use serde_json::{Value, json};

use super::materials::{GRAPH_GUID, load, mat, property, save_graph, texture};
use super::meta;
use super::writer::{End, Writer};
use crate::exports::cases;
use crate::support::*;

const BLUE: [f32; 3] = [0.0, 0.0, 1.0];
const PINK: [f32; 3] = [1.0, 0.0, 0.5];
/// A quarter of pink over blue.
const BLENDED: [f32; 3] = [0.25, 0.0, 0.875];
/// All of pink, over three quarters of blue.
const PREMULTIPLIED: [f32; 3] = [1.0, 0.0, 1.25];
/// The angles about Y at which the camera sees each side of a quad.
const FRONT: u32 = 0;
const BACK: u32 = 180;

fn urp(allows_override: bool) -> Value {
    json!({
        "m_AllowMaterialOverride": allows_override, "m_SurfaceType": 0, "m_AlphaMode": 0, "m_RenderFace": 2,
        "m_AlphaClip": false, "m_WorkflowMode": 1, "m_SGVersion": 2,
    })
}

/// A project whose graph is pink, with an alpha of 0.25 and the property `_Cutoff`.
fn project(target: Value, sub_target: &'static str) -> Folder {
    let folder = Folder::new();
    let mut writer = Writer { target: Some((target, sub_target)), ..Writer::default() };
    let cutoff = property(&mut writer, "Vector1", "Cutoff", json!({ "m_Value": 0.5 }));
    writer.block("SurfaceDescription.Alpha", "Vector1", None, json!(0.25));
    writer.block("SurfaceDescription.AlphaClipThreshold", "Vector1", Some(cutoff), Value::Null);
    let color = writer.constant(&PINK.map(f64::from));
    save_graph(&folder, writer, color);
    folder
}

/// Writes a material with these floats, such as `_Surface: 1, _Cull: 0`.
fn material(folder: &Folder, name: &str, floats: &str) {
    let lines: String = floats.split(", ").map(|float| format!("- {float}\n")).collect();
    folder.write(&format!("Assets/{name}.mat"), mat(GRAPH_GUID, "", &format!("m_Floats:\n{lines}")));
}

/// The colour of a quad that has this imported material, in front of a blue one.
fn over_blue(folder: &Folder, material: &str, angle: u32) -> Vec3 {
    over_blue_in(&Studio::new(gpu()), folder, material, angle)
}

/// The same in a studio, which filters its environment only once.
fn over_blue_in(studio: &Studio, folder: &Folder, material: &str, angle: u32) -> Vec3 {
    let scene = format!(
        "[scene.objects]\nbehind = {{ mesh = 'quad', position = [0, 0, -1] }}\n\
         front = {{ mesh = 'quad', rotation = [0, {angle}, 0], material = 'out/{material}.material.toml' }}"
    );
    let graph = folder.graph(&unlit(&scene, "[0, 0, 1]"));
    rgb(&studio.render(&graph, &Library::default(), &own_scene(3)).unwrap(), 1, 1)
}

#[track_caller]
fn assert_looks(folder: &Folder, cases: &[(&str, u32, [f32; 3])]) {
    for (number, (floats, ..)) in cases.iter().enumerate() {
        material(folder, &format!("M{number}"), floats);
    }
    folder.run("import Assets -o out").ok();
    for (number, (floats, angle, expected)) in cases.iter().enumerate() {
        let actual = over_blue(folder, &format!("M{number}"), *angle);
        assert!(actual.abs_diff_eq((*expected).into(), 0.004), "{floats}: {actual}");
    }
}

#[test]
fn a_urp_material_has_its_own_surface_type_blending_clipping_and_render_face() {
    let folder = project(urp(true), "UniversalUnlitSubTarget");
    assert_looks(
        &folder,
        &[
            ("_Surface: 0, _Blend: 3", FRONT, PINK),
            ("_Surface: 1, _Blend: 3, _AlphaClip: 1", FRONT, BLUE),
            ("_Surface: 1, _Blend: 0", FRONT, BLENDED),
            ("_Surface: 1, _Blend: 1", FRONT, PREMULTIPLIED),
            ("_Surface: 1, _Blend: 1, _AlphaClip: 1", FRONT, BLUE),
            ("_Surface: 1, _Blend: 2", FRONT, [0.25, 0.0, 1.125]),
            ("_Surface: 1, _Blend: 3", FRONT, [0.0, 0.0, 0.875]),
            ("_AlphaClip: 1", FRONT, BLUE),
            ("_AlphaClip: 1, _Cutoff: 0.2", FRONT, PINK),
            ("_Surface: 1, _AlphaClip: 1", FRONT, BLUE),
            ("_Surface: 1, _AlphaClip: 1, _Cutoff: 0.2", FRONT, BLENDED),
            ("_Cull: 2", BACK, BLUE),
            ("_Cull: 0", BACK, PINK),
            ("_Cull: 1", FRONT, BLUE),
        ],
    );
    assert_eq!(draw(&load(&folder, "M0"), &ortho("quad", 1)).pixel(0, 0)[3], 1.0);
}

#[test]
fn the_other_pipelines_have_their_own_names_and_numbers() {
    let mut transparent = urp(true);
    transparent["m_SurfaceType"] = 1.into();
    assert_looks(
        &project(transparent, "BuiltInUnlitSubTarget"),
        &[
            ("_BUILTIN_Surface: 0, _BUILTIN_CullMode: 0", BACK, PINK),
            ("_Surface: 0, _BUILTIN_Blend: 1", FRONT, BLENDED),
            // Here alpha does not fade the colour.
            ("_BUILTIN_Blend: 3", FRONT, [0.0, 0.0, 0.5]),
        ],
    );
    let hdrp = json!({ "m_SurfaceType": 0, "m_BlendMode": 0, "m_AlphaTest": false, "m_DoubleSidedMode": 0 });
    assert_looks(
        &project(hdrp, "HDUnlitSubTarget"),
        &[
            ("_SurfaceType: 1, _BlendMode: 1", FRONT, [0.25, 0.0, 1.125]),
            ("_SurfaceType: 1, _BlendMode: 4", FRONT, PREMULTIPLIED),
            ("_DoubleSidedEnable: 1", BACK, PINK),
            ("_AlphaCutoffEnable: 1", FRONT, PINK),
        ],
    );
}

#[test]
fn a_graph_is_unchanged_unless_a_material_may_override_it_and_does() {
    for (allows_override, floats) in [(false, "_Surface: 1, _Cull: 0"), (true, "_Surface: 0, _Blend: 2, _Cull: 2")] {
        let folder = project(urp(allows_override), "UniversalUnlitSubTarget");
        folder.run("import Assets -o alone").ok();
        assert_looks(&folder, &[(floats, FRONT, PINK)]);
        assert_eq!(folder.read("out/Shaders/Rock.graph.toml"), folder.read("alone/Shaders/Rock.graph.toml"));
    }
}

#[test]
fn importing_another_material_keeps_the_parameters_that_an_earlier_one_needs() {
    let folder = project(urp(true), "UniversalUnlitSubTarget");
    material(&folder, "Clear/Glass", "_Surface: 1");
    material(&folder, "Solid/Stone", "_Surface: 0");
    for source in ["Clear/Glass.mat", "Solid/Stone.mat"] {
        folder.run(&format!("import Assets/{source} -o out")).ok();
    }
    assert_near(over_blue(&folder, "Glass", FRONT), BLENDED, 0.004);
    folder.run("import Assets/Solid -o solid").ok();
    assert!(Graph::load(folder.path("solid/graphs/Rock.graph.toml")).unwrap().params().contains_key("blend"));
}

#[test]
fn a_material_chooses_the_workflow() {
    // Another material makes the graph hold both workflows, whichever this one has.
    let lit = |of_graph: u8, own: u8, other: u8| {
        let folder = Folder::new();
        let mut target = urp(true);
        target["m_WorkflowMode"] = of_graph.into();
        let mut writer = Writer { target: Some((target, "UniversalLitSubTarget")), ..Writer::default() };
        writer.block("SurfaceDescription.Smoothness", "Vector1", None, json!(0.6));
        writer.block("SurfaceDescription.Metallic", "Vector1", None, json!(0.5));
        writer.block("SurfaceDescription.Specular", "Vector3", None, json!([0.1, 0.9, 0.1]));
        let color = writer.constant(&[0.8, 0.1, 0.1]);
        save_graph(&folder, writer, color);
        material(&folder, "Own", &format!("_WorkflowMode: {own}"));
        material(&folder, "Other", &format!("_WorkflowMode: {other}"));
        folder.run("import Assets -o out").ok();
        rgb(&draw(&load(&folder, "Own"), &ortho("sphere", 3)), 1, 1)
    };
    let [specular, metallic] = [0, 1].map(|workflow| lit(workflow, workflow, workflow));
    assert!(specular.y > 2.0 * metallic.y, "{specular} {metallic}");
    assert_near(lit(1, 0, 1), specular, 0.004);
    assert_near(lit(1, 1, 0), metallic, 0.004);
}

/// The colour over blue of each of these materials of a lit graph. The first of `blocks` is its base colour.
fn lit_look(
    studio: &Studio,
    target: &Value,
    sub_target: &'static str,
    blocks: &[(&str, &[f64])],
    floats: &[&str],
) -> Vec<Vec3> {
    let folder = Folder::new();
    let mut writer = Writer { target: Some((target.clone(), sub_target)), ..Writer::default() };
    writer.block("SurfaceDescription.Smoothness", "Vector1", None, json!(0.5));
    writer.block("SurfaceDescription.AlphaClipThreshold", "Vector1", None, json!(0.5));
    for (name, channels) in &blocks[1..] {
        writer.block(
            &format!("SurfaceDescription.{name}"),
            &format!("Vector{}", channels.len()),
            None,
            json!(channels),
        );
    }
    let color = writer.constant(blocks[0].1);
    save_graph(&folder, writer, color);
    for (number, floats) in floats.iter().enumerate() {
        material(&folder, &format!("M{number}"), floats);
    }
    folder.run("import Assets -o out").ok();
    (0..floats.len()).map(|number| over_blue_in(studio, &folder, &format!("M{number}"), FRONT)).collect()
}

#[test]
fn preserve_specular_fades_only_the_diffuse_light() {
    const RED: &[f64] = &[0.8, 0.1, 0.1];
    let studio = Studio::new(gpu());
    let (blue, glow) = (Vec3::from(BLUE), Vec3::new(0.0, 0.2, 0.0));
    let look = |target: &Value, sub_target: &'static str, color: &[f64], metallic: f64, floats: &[&str]| {
        let blocks =
            [("BaseColor", color), ("Metallic", &[metallic]), ("Alpha", &[0.25]), ("Emission", &[0.0, 0.2, 0.0])];
        lit_look(&studio, target, sub_target, &blocks, floats)
    };
    let lit = "UniversalLitSubTarget";
    // Unity's lighting is linear in the colour and in metallic, so opaque surfaces give its parts.
    let opaque = |color: &[f64], metallic: f64| look(&urp(true), lit, color, metallic, &["_Surface: 0"])[0] - glow;
    let [of_dielectric, of_metal] = [opaque(&[0.0; 3], 0.0), opaque(RED, 1.0)];
    let diffuse = opaque(RED, 0.0) - of_dielectric;
    let kept = |metallic: f32| (0.25 * diffuse + of_dielectric).lerp(of_metal, metallic);
    assert!(diffuse.x > 0.2 && of_dielectric.x > 0.01, "{diffuse} {of_dielectric}");

    let whole = (diffuse + of_dielectric).lerp(of_metal, 0.5) + glow;
    let cases = [
        ("_Surface: 1, _Blend: 0, _BlendModePreserveSpecular: 1", kept(0.5) + glow + 0.75 * blue),
        ("_Surface: 1, _Blend: 2, _BlendModePreserveSpecular: 1", kept(0.5) + glow + blue),
        ("_Surface: 1, _Blend: 0, _BlendModePreserveSpecular: 1, _AlphaClip: 1", blue),
        ("_Surface: 1, _Blend: 1, _BlendModePreserveSpecular: 1", whole + 0.75 * blue),
        ("_Surface: 1, _Blend: 0, _BlendModePreserveSpecular: 0", 0.25 * whole + 0.75 * blue),
        // Alpha fades the base colour to white, and the lit result multiplies.
        ("_Surface: 1, _Blend: 3", (opaque(&[0.95, 0.775, 0.775], 0.5) + glow) * blue),
    ];
    for (actual, (_, expected)) in look(&urp(true), lit, RED, 0.5, &cases.map(|case| case.0)).into_iter().zip(cases) {
        assert_near(actual, expected, 0.015);
    }
    let hdrp = json!({ "m_SurfaceType": 1, "m_BlendMode": 0, "m_BlendPreserveSpecular": true, "m_AlphaTest": false });
    let actual = look(&hdrp, "HDLitSubTarget", RED, 0.0, &["_Unused: 0"])[0];
    assert_near(actual, kept(0.0) + 0.25 * glow + 0.75 * blue, 0.004);
    // Before URP 13, the 4% that is reflected does not show through.
    let old = json!({ "m_SurfaceType": 1, "m_AlphaMode": 1, "m_AlphaClip": false });
    assert_near(look(&old, lit, RED, 0.0, &["_Unused: 0"])[0], kept(0.0) + glow + 0.75 * 0.96 * blue, 0.004);
}

#[test]
fn an_hdrp_material_refracts_only_if_it_is_transparent_and_has_a_refraction_model() {
    let studio = Studio::new(gpu());
    let look = |model: u8, floats: &[&str]| {
        let blocks: [(&str, &[f64]); 4] =
            [("BaseColor", &[0.5; 3]), ("Alpha", &[0.25]), ("RefractionIndex", &[2.0]), ("RefractionColor", &[1.0; 3])];
        let target = json!({ "m_SurfaceType": 1, "m_BlendMode": 0, "m_RefractionModel": model, "m_AlphaTest": false });
        lit_look(&studio, &target, "HDLitSubTarget", &blocks, floats)
    };
    let plain = look(0, &["_SurfaceType: 0", "_SurfaceType: 1"]);
    let glass = look(3, &["_SurfaceType: 0", "_RefractionModel: 0", "_SurfaceType: 1"]);
    assert_near(glass[0], plain[0], 0.004);
    assert_near(glass[1], plain[1], 0.004);
    // An index of 2 reflects a ninth. Of the rest, 1 − alpha passes, tinted by the base colour.
    let passed = glass[2].z - glass[2].x - 0.25 * (plain[0].z - plain[0].x);
    assert!((passed - 8.0 / 9.0 * 0.75 * 0.5).abs() < 0.03, "{passed}");
}

#[test]
fn a_material_has_its_own_depth_test_and_depth_writing() {
    // The material is drawn after a blue quad at `first`, and before a pass that adds green behind them both.
    let look = |folder: &Folder, material: usize, first: f32| {
        let scene = format!(
            "[nodes]\nlast = {{ type = 'mesh_pass', color = [0, 1, 0], blend = 'additive', position_offset = [0, 0, {}] }}\n\
             [scene.objects]\nfirst = {{ mesh = 'quad', position = [0, 0, {first}] }}\n\
             second = {{ mesh = 'quad', material = 'out/M{material}.material.toml' }}",
            -0.25 - first
        );
        rgb(&draw(&folder.graph(&unlit(&scene, "[0, 0, 1]")), &own_scene(3)), 1, 1)
    };
    let (behind, in_front) = (-0.5, 0.5);
    let with_green = |color: [f32; 3]| [color[0], 1.0, color[2]];
    let urp_cases = [
        ("_ZWriteControl: 0", behind, PINK),
        ("_ZWriteControl: 2", behind, with_green(PINK)),
        ("_Surface: 1", behind, with_green(BLENDED)),
        ("_Surface: 1, _ZWriteControl: 1", behind, BLENDED),
        ("_Surface: 1, _ZWriteControl: 1, _AlphaClip: 1", behind, with_green(BLUE)),
        ("_Surface: 1, _ZTest: 4", in_front, BLUE),
        ("_Surface: 1, _ZTest: 8", in_front, BLENDED),
        ("_Surface: 1, _ZTest: 5", in_front, BLENDED),
        ("_Surface: 1, _ZTest: 5", behind, with_green(BLUE)),
    ];
    let hdrp_cases = [
        ("_SurfaceType: 1, _TransparentZWrite: 1", behind, BLENDED),
        ("_SurfaceType: 1, _ZTestTransparent: 8", in_front, BLENDED),
        ("_SurfaceType: 0, _ZTestTransparent: 8", in_front, BLUE),
    ];
    let hdrp = json!({ "m_SurfaceType": 0, "m_AlphaTest": false });
    for (folder, cases) in [
        (project(urp(true), "UniversalUnlitSubTarget"), &urp_cases[..]),
        (project(hdrp, "HDUnlitSubTarget"), &hdrp_cases),
    ] {
        for (number, (floats, ..)) in cases.iter().enumerate() {
            material(&folder, &format!("M{number}"), floats);
        }
        assert_imports_whole(&folder);
        for (number, (floats, first, expected)) in cases.iter().enumerate() {
            let actual = look(&folder, number, *first);
            assert!(actual.abs_diff_eq((*expected).into(), 0.004), "{floats}: {actual}");
        }
    }
}

/// The render state with which an imported file compiles.
fn state_of(folder: &Folder, file: &str) -> Value {
    folder.run(&format!("compile out/{file} --bindings bindings.json")).ok();
    serde_json::from_str::<Value>(&folder.read("bindings.json")).unwrap()["state"].take()
}

#[test]
fn a_materials_queue_or_sorting_priority_is_its_sort_priority() {
    let urp_cases = [
        (3000, "_Surface: 1, _QueueControl: 0, _QueueOffset: -7", -7),
        (3100, "_Surface: 1, _QueueControl: 1, _QueueOffset: 5", 100),
        (2475, "_Surface: 1, _QueueControl: 0, _QueueOffset: 0", 0),
        (2010, "_Surface: 0, _QueueControl: 0, _QueueOffset: 10", 0),
        (5000, "_Surface: 0", 2000),
    ];
    let hdrp_cases = [(3004, "_SurfaceType: 1, _TransparentSortPriority: 4", 4), (2225, "_SurfaceType: 0", 0)];
    for (folder, cases) in [
        (project(urp(true), "UniversalUnlitSubTarget"), &urp_cases[..]),
        (project(json!({ "m_SurfaceType": 1, "m_SortPriority": 2 }), "HDUnlitSubTarget"), &hdrp_cases),
    ] {
        for (queue, floats, _) in cases {
            let saved = format!("m_Floats:\n- {}", floats.replace(", ", "\n- "));
            folder.write(
                &format!("Assets/M{queue}.mat"),
                mat(GRAPH_GUID, &format!("m_CustomRenderQueue: {queue}"), &saved),
            );
        }
        assert_imports_whole(&folder);
        for (queue, floats, priority) in cases {
            assert_eq!(state_of(&folder, &format!("M{queue}.material.toml"))["sort_priority"], *priority, "{floats}");
        }
    }
}

#[test]
fn a_graph_and_its_materials_keep_their_shadow_options_even_while_they_blend() {
    let folder = Folder::new();
    let mut target = urp(true);
    target["m_CastShadows"] = false.into();
    target["m_ReceiveShadows"] = true.into();
    let mut writer = Writer { target: Some((target, "UniversalLitSubTarget")), ..Writer::default() };
    writer.block("SurfaceDescription.Smoothness", "Vector1", None, json!(0.5));
    let color = writer.constant(&[0.5; 3]);
    save_graph(&folder, writer, color);
    material(&folder, "Solid", "_CastShadows: 1, _ReceiveShadows: 0");
    material(&folder, "Clear", "_Surface: 1, _CastShadows: 1");
    assert_imports_whole(&folder);
    for (file, expected) in [
        ("Shaders/Rock.graph.toml", [false, true]),
        ("Solid.material.toml", [true, false]),
        ("Clear.material.toml", [true, true]),
    ] {
        let state = state_of(&folder, file);
        assert_eq!([&state["cast_shadows"], &state["receive_shadows"]], expected, "{file}");
    }
}

#[track_caller]
fn assert_imports_whole(folder: &Folder) {
    let report: Value = serde_json::from_str(&folder.run("import Assets -o out --json").ok().out).unwrap();
    assert_eq!(report, json!({ "unsupported": [], "warnings": [], "errors": [] }));
}

/// A node that gives the normal plus 1, from a subgraph within a subgraph.
fn facing_by_subgraph(folder: &Folder, writer: &mut Writer) -> End {
    let mut inner = Writer::default();
    // The slot is unwired, and so reads the world normal.
    let normal = inner.call("Add", "A:Normal/2 B:Vector3 > Out:Vector3", json!({}), &[], json!({ "B": 1 }));
    inner.giving(&[("Out", "Vector3", normal)]);
    let mut middle = Writer::default();
    let call = |writer: &mut Writer, guid: u32| {
        let reference = json!({ "m_SerializedSubGraph": format!("{guid:032x}") });
        writer.call("SubGraph", "> Out:Vector3", reference, &[], json!({}))
    };
    let result = call(&mut middle, 3);
    middle.giving(&[("Out", "Vector3", result)]);
    for (guid, subgraph) in [(3, inner), (4, middle)] {
        folder.write(&format!("Assets/S{guid}.shadersubgraph"), subgraph.current());
        meta(folder, &format!("Assets/S{guid}.shadersubgraph"), guid, "");
    }
    call(writer, 4)
}

#[test]
fn a_back_face_has_the_fronts_normal_in_a_subgraph_too_unless_hdrp_flips_it() {
    let project = |target: Value, sub_target: &'static str| {
        let folder = Folder::new();
        let mut writer = Writer { target: Some((target, sub_target)), ..Writer::default() };
        let color = facing_by_subgraph(&folder, &mut writer);
        save_graph(&folder, writer, color);
        folder
    };
    let [towards, away] = [[1.0, 1.0, 2.0], [1.0, 1.0, 0.0]];
    assert_looks(&project(json!({ "m_RenderFace": 0 }), "UniversalUnlitSubTarget"), &[("_Unused: 0", BACK, away)]);
    assert_looks(
        &project(urp(true), "UniversalUnlitSubTarget"),
        &[("_Cull: 0", BACK, away), ("_Cull: 0", FRONT, towards)],
    );
    assert_looks(
        &project(json!({ "m_DoubleSidedMode": 0 }), "HDUnlitSubTarget"),
        &[
            ("_DoubleSidedEnable: 1, _DoubleSidedNormalMode: 0", BACK, towards),
            ("_DoubleSidedEnable: 1, _DoubleSidedNormalMode: 2", BACK, away),
        ],
    );
}

#[test]
fn a_node_that_feeds_both_stages_has_the_fronts_normal_on_a_back_face() {
    let folder = Folder::new();
    let mut writer =
        Writer { target: Some((json!({ "m_RenderFace": 0 }), "UniversalUnlitSubTarget")), ..Writer::default() };
    let shared = facing_by_subgraph(&folder, &mut writer);
    let offset = writer.binary("Multiply", &[("A", shared)], json!({ "B": 0.01 }));
    let position = writer.geometry("Position", 0);
    let moved = writer.binary("Add", &[("A", position), ("B", offset)], json!({}));
    writer.block("VertexDescription.Position", "Position", Some(moved), Value::Null);
    save_graph(&folder, writer, shared);
    assert_looks(&folder, &[("_Unused: 0", BACK, [1.0, 1.0, 0.0]), ("_Unused: 0", FRONT, [1.0, 1.0, 2.0])]);
}

/// Imports a graph whose colour `read` makes of the texture property `_Map`, which has no default image.
/// The material `M{n}` assigns it a copy of `image` with the nth import settings.
fn import_textured(
    image: &image::RgbaImage,
    settings: &[&str],
    read: impl Fn(&Folder, &mut Writer, End) -> End,
) -> Folder {
    let folder = Folder::new();
    let mut writer = Writer::default();
    let map = property(&mut writer, "Texture2D", "Map", json!({}));
    let color = read(&folder, &mut writer, map);
    save_graph(&folder, writer, color);
    for (number, settings) in (0..).zip(settings) {
        image.save(folder.path(&format!("Assets/{number}.png"))).unwrap();
        meta(&folder, &format!("Assets/{number}.png"), 20 + number, settings);
        let saved = format!("m_TexEnvs:\n{}", texture("_Map", 20 + number, [1.0; 2], [0.0; 2]));
        folder.write(&format!("Assets/M{number}.mat"), mat(GRAPH_GUID, "", &saved));
    }
    assert_imports_whole(&folder);
    folder
}

/// A node that calls a subgraph, which gives what `read` makes of its texture input.
fn in_subgraph(folder: &Folder, writer: &mut Writer, map: End, read: impl Fn(&mut Writer, End) -> End) -> End {
    let mut inner = Writer::default();
    let input = inner.property("Texture2D", "Input", json!({}));
    let result = read(&mut inner, input);
    inner.giving(&[("Out", "Vector4", result)]);
    folder.write("Assets/Read.shadersubgraph", inner.current());
    meta(folder, "Assets/Read.shadersubgraph", 3, "");
    let reference = json!({ "m_SerializedSubGraph": format!("{:032x}", 3) });
    writer.call("SubGraph", "Input:Texture2DInput > Out:Vector4", reference, &[("Input", map)], json!({}))
}

fn color_of(folder: &Folder, material: usize) -> Vec3 {
    rgb(&draw(&load(folder, &format!("M{material}")), &ortho("quad", 1)), 0, 0)
}

#[test]
fn each_materials_texture_has_its_own_wrapping_and_filter() {
    let image = image::RgbaImage::from_fn(2, 1, |x, _| image::Rgba([255 * x as u8, 0, 0, 255]));
    // At U = 1.375, a repeated image is a quarter of the way from its first texel to its second.
    let cases = [("", 0.25), ("  wrapU: 1", 1.0), ("  wrapU: 2", 0.75), ("  filterMode: 0", 0.0)];
    let sample = |writer: &mut Writer, map: End| {
        let uv = writer.constant(&[1.375, 0.5]);
        writer.sample(json!({}), &[("Texture", map), ("UV", uv)])
    };
    for reader in ["sample", "subgraph", "code"] {
        let folder =
            import_textured(&image, &cases.map(|(settings, _)| settings), |folder, writer, map| match reader {
                "sample" => sample(writer, map),
                "subgraph" => in_subgraph(folder, writer, map, sample),
                _ => {
                    let body = "Out = SAMPLE_TEXTURE2D(T, T.samplerstate, float2(1.375, 0.5)).rgb;";
                    let fields = json!({ "m_SourceType": 1, "m_FunctionName": "Mine", "m_FunctionBody": body });
                    writer.call("CustomFunction", "T:Texture2DInput > Out:Vector3", fields, &[("T", map)], json!({}))
                }
            });
        for (material, (_, red)) in cases.iter().enumerate() {
            assert_near(color_of(&folder, material), [*red, 0.0, 0.0], 0.01);
        }
    }
}

#[test]
fn a_normal_maps_alpha_is_dropped_on_any_way_to_normal_unpack() {
    let image = image::RgbaImage::from_pixel(2, 2, image::Rgba([204, 153, 0, 128]));
    let sample = |writer: &mut Writer, map: End| writer.sample(json!({}), &[("Texture", map)]);
    for way in ["straight", "through a node", "out of a subgraph"] {
        let folder = import_textured(&image, &["  textureType: 1"], |folder, writer, map| {
            let color = match way {
                "straight" => sample(writer, map),
                "out of a subgraph" => in_subgraph(folder, writer, map, sample),
                _ => {
                    let color = sample(writer, map);
                    writer.binary("Maximum", &[("A", color), ("B", color)], json!({}))
                }
            };
            writer.call("NormalUnpack", "In:Vector4 > Out:Vector3", json!({}), &[("In", color)], json!({}))
        });
        assert_near(color_of(&folder, 0), [0.6, 0.2, 0.6_f32.sqrt()], 0.004);
    }
}

#[test]
fn each_materials_texture_keeps_or_drops_its_alpha_wherever_it_is_read() {
    let image = image::RgbaImage::from_pixel(2, 2, image::Rgba([204, 153, 0, 51]));
    let cases = [("  textureType: 1", 1.0), ("  textureType: 0", 0.2), ("  alphaUsage: 0", 1.0)];
    let sample = |writer: &mut Writer, map: End| writer.sample(json!({}), &[("Texture", map)]);
    for reader in ["sample", "subgraph", "code"] {
        let folder = import_textured(&image, &cases.map(|(settings, _)| settings), |folder, writer, map| {
            let color = match reader {
                "sample" => sample(writer, map),
                "subgraph" => in_subgraph(folder, writer, map, sample),
                _ => {
                    let body = "Out = SAMPLE_TEXTURE2D(T, T.samplerstate, float2(0.5, 0.5));";
                    let fields = json!({ "m_SourceType": 1, "m_FunctionName": "Mine", "m_FunctionBody": body });
                    writer.call("CustomFunction", "T:Texture2DInput > Out:Vector4", fields, &[("T", map)], json!({}))
                }
            };
            (writer.split(color), 4)
        });
        for (material, (_, alpha)) in cases.iter().enumerate() {
            assert_near(color_of(&folder, material), [*alpha; 3], 0.004);
        }
        let export = cases::export(&load(&folder, "M0"), "test", Engine::Unity);
        let (_, png) = export.files.iter().find(|(name, _)| name.ends_with(".png")).unwrap();
        assert_eq!(image::load_from_memory(png).unwrap().into_rgba8()[(0, 0)].0, [204, 153, 0, 255]);
    }
}
