//! Materials and import settings after an engine has rewritten them. `engines::godot` has Godot do that itself.

use super::*;

/// `rock.tres` in the form that Godot 4.6 saves it, with a tuned tint and the artist's own outline.
const SAVED_BY_GODOT: &str = r#"[gd_resource type="ShaderMaterial" format=3 uid="uid://b7rock"]

[ext_resource type="Shader" uid="uid://c1shader" path="res://looks/rock.gdshader" id="1_k3x"]
[ext_resource type="Texture2D" uid="uid://d2image" path="res://looks/rock_albedo.png" id="2_p9q"]

[sub_resource type="StandardMaterial3D" id="StandardMaterial3D_7hs"]
grow = true

[resource]
resource_local_to_scene = true
resource_name = "rock"
render_priority = 0
next_pass = SubResource("StandardMaterial3D_7hs")
shader = ExtResource("1_k3x")
shader_parameter/gain = 0.25
shader_parameter/tint = Color(1, 0, 1, 1)
shader_parameter/albedo = ExtResource("2_p9q")
metadata/note = "two
[lines]"
"#;

const IMPORTED_BY_GODOT: &str = r#"[remap]

importer="texture"
type="CompressedTexture2D"
uid="uid://d2image"
metadata={
"vram_texture": true
}

[params]

compress/mode=2
mipmaps/generate=true
process/size_limit=512
"#;

/// `rock.mat` in the form that Unity 6 saves it, with a tuned tint and queue.
const SAVED_BY_UNITY: &str = "%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!21 &2100000
Material:
  serializedVersion: 8
  m_Name: rock
  m_Shader: {fileID: 4800000, guid: SHADER,
    type: 3}
  m_ValidKeywords: []
  m_CustomRenderQueue: 2450
  disabledShaderPasses:
  - MOTIONVECTORS
  m_LockedProperties:\x20
  m_SavedProperties:
    serializedVersion: 3
    m_TexEnvs:
    - _albedo:
        m_Texture: {fileID: 2800000, guid: IMAGE, type: 3}
        m_Scale: {x: 1, y: 1}
        m_Offset: {x: 0, y: 0}
    m_Ints: []
    m_Floats:
    - _gain: 0.25
    m_Colors:
    - _tint: {r: 1, g: 0, b: 1, a: 1}
  m_BuildTextureStacks: []
";

fn guid(folder: &Folder, asset: &str) -> String {
    folder.read(&format!("{asset}.meta")).lines().find_map(|line| line.strip_prefix("guid: ")).unwrap().to_owned()
}

fn shader_name(folder: &Folder, file: &str) -> String {
    folder.read(file).split("Shader \"").nth(1).unwrap().split('"').next().unwrap().to_owned()
}

#[test]
fn godots_ids_and_the_artists_settings_outlast_exports() {
    let folder = with_rock();
    let export = || folder.run("export art --to godot -o looks").ok().err;
    export();
    folder.write("looks/rock.tres", SAVED_BY_GODOT);
    folder.write("looks/rock_albedo.png.import", IMPORTED_BY_GODOT);
    assert_eq!(export(), "");

    folder.write("art/rock.graph.toml", rock(0.5, ""));
    export();
    assert_eq!(folder.read("looks/rock.tres"), SAVED_BY_GODOT.replace("0.25", "0.5"));
    assert_eq!(folder.read("looks/rock_albedo.png.import"), IMPORTED_BY_GODOT);

    folder.write("art/rock.graph.toml", rock(0.5, HULL).replace("#808080", "#404040"));
    assert_mentions(&export(), &["keeps its own `shader_parameter/tint`"]);
    let material = folder.read("looks/rock.tres");
    let (main_pass, hull) = material.split_once("id=\"pass_2\"]").unwrap().1.split_once("[resource]").unwrap();
    assert_mentions(main_pass, &["Color(1, 0, 1, 1)", "next_pass = SubResource(\"StandardMaterial3D_7hs\")"]);
    assert_mentions(hull, &["next_pass = SubResource(\"pass_2\")", "local_to_scene", "\"two\n[lines]\""]);

    folder.write("art/rock.graph.toml", unlit("", "1"));
    export();
    assert_mentions(&folder.read("looks/rock.tres"), &["uid://b7rock", "grow = true"]);
    assert!(!folder.read("looks/rock.tres").contains("albedo") && !folder.read("looks/rock.tres").contains("pass1"));
    assert_eq!(names(&folder, "looks"), ["rock.gdshader", "rock.tres", "rock_albedo.png.import"]);
}

#[test]
fn a_value_that_was_set_in_the_engine_follows_its_parameter_to_a_new_name() {
    let folder = with_rock();
    let export =
        || ["godot -o looks", "unity -o Assets"].map(|to| folder.run(&format!("export art --to {to}")).ok().err);
    export();
    let [shader, image] = ["rock.shader", "rock_albedo.png"].map(|asset| guid(&folder, &format!("Assets/{asset}")));
    folder.write("looks/rock.tres", SAVED_BY_GODOT);
    folder.write("Assets/rock.mat", SAVED_BY_UNITY.replace("SHADER", &shader).replace("IMAGE", &image));
    let mut graph = rock(0.5, "");
    for (old, new) in [("gain", "strength"), ("tint", "paint"), ("albedo", "skin")] {
        graph = graph.replace(&format!("${old}"), &format!("${new}"));
        graph = graph.replace(&format!("{old} = {{"), &format!("{new} = {{ former_names = ['first', '{old}'],"));
    }
    folder.write("art/rock.graph.toml", graph);
    for _ in 0..2 {
        assert!(!export().concat().contains("warning"));
        let [tres, mat] = ["looks/rock.tres", "Assets/rock.mat"].map(|file| folder.read(file));
        assert_mentions(&tres, &["/paint = Color(1, 0, 1, 1)", "/strength = 0.5", "/skin = ExtResource(\"2_p9q\")"]);
        assert_mentions(&mat, &["- _paint: {r: 1, g: 0, b: 1, a: 1}", "- _strength: 0.5", "- _skin:", &image]);
        assert!(
            ["gain", "tint", "albedo =", "albedo:"].iter().all(|old| !tres.contains(old) && !mat.contains(old)),
            "{tres}{mat}"
        );
    }
}

#[test]
fn a_parameter_may_take_the_name_that_another_gives_up() {
    let folder = with_rock();
    folder.run("export art --to godot -o looks").ok();
    folder.write("looks/rock.tres", SAVED_BY_GODOT.replace("0.25", "0.75"));
    let graph = rock(0.25, "").replace("$tint", "$paint").replace("tint = {", "paint = { former_names = ['tint'],");
    let graph = graph.replace("$gain", "$tint").replace("gain = {", "tint = { former_names = ['gain'],");
    folder.write("art/rock.graph.toml", graph);
    for _ in 0..2 {
        assert!(!folder.run("export art --to godot -o looks").ok().err.contains("warning"));
        assert_mentions(&folder.read("looks/rock.tres"), &["/tint = 0.75", "/paint = Color(1, 0, 1, 1)"]);
    }
}

#[test]
fn a_hand_made_material_is_no_export_and_keeps_its_uid_if_forced() {
    let standard =
        "[gd_resource type=\"StandardMaterial3D\" format=3 uid=\"uid://b7rock\"]\n\n[resource]\nmetallic = 1.0\n";
    for hand_made in [standard.to_owned(), SAVED_BY_GODOT.replace("rock.gdshader", "mine.gdshader")] {
        let folder = with_rock();
        folder.run("export art --to godot -o looks").ok();
        folder.write("looks/rock.tres", &hand_made);
        folder.run("export art --to godot -o looks").exits(1, &["rock.tres"]);
        assert_eq!(folder.read("looks/rock.tres"), hand_made);
        folder.run("export art --to godot -o looks --force").ok();
        assert_mentions(&folder.read("looks/rock.tres"), &["format=3 uid=\"uid://b7rock\"]", "./rock.gdshader"]);
    }
}

#[test]
fn a_material_that_godot_only_rewrote_goes_with_its_graph_and_a_tuned_one_stays() {
    for (gain, stays) in [("0.10000000149011612", false), ("0.2", true)] {
        let folder = with_rock();
        folder.write("art/rock.graph.toml", rock(0.1, ""));
        folder.run("export art --to godot -o looks").ok();
        edit(&folder, "looks/rock.tres", "format=3]", "format=3 uid=\"uid://b7rock\"]");
        edit(&folder, "looks/rock.tres", "gain = 0.1", &format!("gain = {gain}"));
        rename(&folder, "art/rock.graph.toml", "art/stone.graph.toml");
        folder.run("export art --to godot -o looks").ok();
        assert_eq!(folder.path("looks/rock.tres").exists(), stays);
    }
}

#[test]
fn unitys_guids_and_the_artists_settings_outlast_exports() {
    let folder = with_rock();
    let export = || folder.run("export art --to unity -o Assets").ok().err;
    let [shader, image] = ["0123456789abcdef0123456789abcdef", "fedcba9876543210fedcba9876543210"];
    folder.write("Assets/rock.shader.meta", format!("fileFormatVersion: 2\nguid: {shader}\n"));
    export();
    edit(&folder, "Assets/rock_albedo.png.meta", &guid(&folder, "Assets/rock_albedo.png"), image);
    edit(&folder, "Assets/rock_albedo.png.meta", "maxTextureSize: 16384", "maxTextureSize: 512");
    edit(&folder, "Assets/rock_albedo.png.meta", "  isReadable: 0", "  isReadable: 1\n  userData: mine");
    export();
    assert_mentions(&folder.read("Assets/rock.mat"), &[shader, image]);
    let saved = SAVED_BY_UNITY.replace("SHADER", shader).replace("IMAGE", image);
    folder.write("Assets/rock.mat", &saved);
    assert_eq!(export(), "");

    let count = "count = { type = 'int', default = 20270101 }\n[nodes]";
    let graph = rock(0.5, "wrap = 'clamp'").replace("[nodes]", count).replace("* g *", "* g * f32(n) *");
    folder.write("art/rock.graph.toml", graph.replace("g = '$gain'", "g = '$gain', n = '$count'"));
    export();
    let expected = saved.replace("0.25", "0.5").replace("m_Ints: []", "m_Ints:\n    - _count: 20270101");
    assert_eq!(folder.read("Assets/rock.mat"), expected);
    assert_mentions(&folder.read("Assets/rock.shader"), &["_count (\"Count\", Integer) = 20270101"]);
    let kept = [image, "maxTextureSize: 512", "isReadable: 1", "userData: mine", "wrapU: 1"];
    assert_mentions(&folder.read("Assets/rock_albedo.png.meta"), &kept);

    folder.write("art/rock.graph.toml", unlit("", "1"));
    export();
    assert_mentions(&folder.read("Assets/rock.mat"), &["m_TexEnvs: []\n    m_Ints: []\n    m_Floats: []\n", "2450"]);
}

#[test]
fn two_graphs_of_one_name_get_their_own_guids_and_shader_names() {
    for outs in [["Assets/A", "Assets/B"], ["one", "two"]] {
        let folder = Folder::new();
        for (art, out) in ["a", "b"].into_iter().zip(outs) {
            folder.write(&format!("{art}/rock.graph.toml"), unlit("", "1"));
            folder.run(&format!("export {art}/rock.graph.toml --to unity -o {out}")).ok();
            let shader = guid(&folder, &format!("{out}/rock.shader"));
            assert_mentions(&folder.read(&format!("{out}/rock.mat")), &[&shader]);
        }
        for file in ["rock.shader", "rock.hlsl", "rock.mat"] {
            let [first, second] = outs.map(|out| guid(&folder, &format!("{out}/{file}")));
            assert_ne!(first, second);
        }
        let [first, second] = outs.map(|out| shader_name(&folder, &format!("{out}/rock.shader")));
        assert_ne!(first, second);
    }
}

#[test]
fn a_namesake_in_a_folder_gets_a_subfolder_and_the_first_keeps_its_place() {
    let folder = Folder::new();
    folder.write("art/props/rock.graph.toml", unlit("", "0.125"));
    folder.run("export art --to unity -o Assets").ok();
    let first = guid(&folder, "Assets/rock.mat");
    folder.write("art/caves/rock.graph.toml", unlit("", "0.375"));
    folder.run("export art --to unity -o Assets").ok();
    assert_eq!(guid(&folder, "Assets/rock.mat"), first);
    assert_mentions(&folder.read("Assets/rock.hlsl"), &["0.125"]);
    assert_mentions(&folder.read("Assets/caves/rock.hlsl"), &["0.375"]);
    assert_eq!(shader_name(&folder, "Assets/caves/rock.shader"), "Matsmith/caves/rock");
}

#[test]
fn a_folder_of_the_first_release_keeps_its_guids_its_shader_name_and_its_uids() {
    let folder = with_rock();
    rename(&folder, "art/rock.graph.toml", "art/test.graph.toml");
    // FNV-1a of `matsmith/test.shader`, as that release wrote it.
    let old = "b72baf0338ecd7d0109de084b306de6c";
    folder.write("Assets/Looks/test.shader.meta", format!("fileFormatVersion: 2\nguid: {old}\nShaderImporter:\n"));
    folder.write("Assets/Looks/test.shader", "Shader \"Matsmith/test\" {}");
    folder.run("export art --to unity -o Assets/Looks").exits(1, &["test.shader", "--force"]);
    folder.run("export art --to unity -o Assets/Looks --force").ok();
    assert_eq!(guid(&folder, "Assets/Looks/test.shader"), old);
    assert_mentions(&folder.read("Assets/Looks/test.mat"), &[old]);
    assert_eq!(shader_name(&folder, "Assets/Looks/test.shader"), "Matsmith/test");

    let folder = with_rock();
    folder.write("looks/rock.tres", SAVED_BY_GODOT);
    folder.write("looks/rock_albedo.png.import", IMPORTED_BY_GODOT);
    folder.run("export art --to godot -o looks --force").ok();
    assert_mentions(&folder.read("looks/rock.tres"), &["uid://b7rock", "local_to_scene", "tint = Color(0.50"]);
    assert_eq!(folder.read("looks/rock_albedo.png.import"), IMPORTED_BY_GODOT);
}

#[test]
fn a_material_that_stays_keeps_its_shader_and_textures() {
    for (engine, material, needed) in [("godot", "tres", "gdshader"), ("unity", "mat", "hlsl")] {
        let folder = with_rock();
        let export = || folder.run(&format!("export art --to {engine} -o looks")).ok().err;
        export();
        folder.write(&format!("looks/mossy.{material}"), folder.read(&format!("looks/rock.{material}")));
        rename(&folder, "art/rock.graph.toml", "art/stone.graph.toml");
        assert_mentions(&export(), &[&format!("`mossy.{material}` uses it")]);
        let stays = |file: &str| folder.path(&format!("looks/{file}")).exists();
        assert!(stays(&format!("rock.{needed}")) && stays("rock_albedo.png") && !stays(&format!("rock.{material}")));
    }
}
