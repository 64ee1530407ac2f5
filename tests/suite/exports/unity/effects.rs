//! Reads of the scene, sprites and full-screen effects.

use matsmith::diagnostic::Problems;
use matsmith::export::Engine;

use super::player::*;
use super::{export, light_mode};
use crate::exports::cases::{self, Export, text, try_export};
use crate::support::*;

fn warnings(export: &Export) -> String {
    Problems(export.warnings.clone()).to_string()
}

/// Our screen UV at a pixel's middle.
fn uv_at(x: u32, y: u32) -> [f32; 2] {
    [x, y].map(|pixel| (pixel as f32 + 0.5) / SIDE as f32)
}

/// The same export, with these lines above its code.
fn with_prelude(export: &Export, lines: &str) -> Export {
    let mut changed = export.clone();
    changed.files.insert("test.hlsl".to_owned(), format!("{lines}\n{}", text(export, "test.hlsl")).into_bytes());
    changed
}

const SCENE_COLOR: &str = "nodes.behind = { type = 'scene_color' }";
/// `share` is the scene's depth, from 0 at the near plane to 1 at the far one.
const SCENE_DEPTH: &str = "nodes.behind = { type = 'scene_depth' }
nodes.camera = { type = 'camera' }
nodes.share = { type = 'expression', code = '(d - n) / (f - n)', d = '@behind.distance', n = '@camera.near', f = '@camera.far' }";

#[test]
fn the_scenes_colour_is_read_upright_after_it_is_copied() {
    let export = export(&Folder::new().graph(&unlit(SCENE_COLOR, "'@behind'")));
    let [u, v] = uv_at(36, 24);
    for project in [URP, BUILT_IN, Project { is_upside_down: true, ..BUILT_IN }] {
        assert_near(rgb(&project.draw(&export, "test", "color"), 36, 24), [u, 1.0 - v, 0.25], 0.002);
    }
    let shader = text(&export, "test.shader");
    assert_eq!(shader.matches(r#""Queue" = "Transparent""#).count(), 2);
    assert_eq!(shader.matches("GrabPass").count(), 1);
    assert!(passes(&export, "test", true).into_iter().all(|pass| !light_mode(pass).starts_with("Depth")));
    assert_mentions(&warnings(&export), &["Opaque Texture"]);
}

#[test]
fn glass_emits_what_lies_behind_it_in_place_of_its_diffuse_colour() {
    let inputs = "base_color = [1, 0.5, 1], transmission = 0.75, roughness = 0, specular = 0, emission = [0, 0, 1]";
    let export = export(&crate::lobes::lit(&Folder::new(), inputs));
    let [u, v] = uv_at(36, 24);
    for project in [URP, BUILT_IN] {
        let drawn = project.draw(&export, "test", "float4(pixel.x < 36.0 ? given[0] : color.rgb, 1.0)");
        assert_near(rgb(&drawn, 35, 24), [0.25, 0.125, 0.25], 1e-5);
        assert_near(rgb(&drawn, 36, 24), [0.75 * u, 0.375 * (1.0 - v), 1.0 + 0.75 * 0.25], 0.01);
    }
    assert!(!text(&export, "test.shader").contains("ShadowCaster"));
    assert_mentions(&warnings(&export), &["Opaque Texture", "test.graph.toml:2"]);
}

#[test]
fn the_scenes_depth_is_a_distance_with_each_projection_and_depth_range() {
    let export = export(&Folder::new().graph(&unlit(SCENE_DEPTH, "'@share'")));
    let [_, v] = uv_at(36, 24);
    for project in [URP, BUILT_IN, GAMMA_ON_OPENGL] {
        assert_near(rgb(&project.draw(&export, "test", "color"), 36, 24), [0.25 + 0.5 * (1.0 - v); 3], 0.005);
    }
    assert!(!text(&export, "test.shader").contains("GrabPass"));
    assert_mentions(&warnings(&export), &["Depth Texture", "depthTextureMode"]);
}

/// Slanted stripes, thin lines and a disc, of a pixel `p`. It is WGSL, and HLSL once `vec3f` and `fract` are defined.
const PICTURE: &str = "vec3f(step(0.5, fract(0.071 * (p).x + 0.113 * (p).y + 0.0005)), \
    step(0.8, fract(0.143 * (p).x + 0.0005)), step(length((p) - 26.0), 14.5))";

#[test]
fn the_blurred_scene_looks_like_our_mip_levels() {
    let prelude = format!("#define vec3f float3\n#define fract frac\n#define MOCK_PICTURE(p) {PICTURE}");
    // Up to level 3 every pixel is read. Beyond it, a texel is the mean of some of its pixels.
    let cases = [("0.0", 0.1), ("1.0", 0.1), ("2.5", 0.1), ("3.0", 0.1), ("4.0", 2.0), ("7.0 * at.x", 5.0)];
    for ((level, limit), project) in cases.into_iter().zip([URP, BUILT_IN].into_iter().cycle()) {
        let graph = Folder::new().graph(&unlit(
            &format!(
                "[nodes]
                screen = {{ type = 'screen_position' }}
                pixel = {{ type = 'expression', code = 'floor(at * {SIDE}.0)', at = '@screen.uv' }}
                picture = {{ type = 'expression', code = '{PICTURE}', p = '@pixel' }}
                backdrop = {{ type = 'screen_pass', color = '@picture', order = -1 }}
                level = {{ type = 'expression', code = '{level} + 0.0 * at.x', at = '@screen.uv' }}
                [nodes.behind]
                type = 'sample_texture'
                texture = {{ builtin = 'blurred_scene' }}
                uv = '@screen.uv'
                lod = '@level'
                wrap = 'clamp'"
            ),
            "'@behind.rgb'",
        ));
        let drawn = project.draw(&with_prelude(&export(&graph), &prelude), "test", "color");
        // Our quad fills the picture.
        let difference = difference(&drawn, &draw(&graph, &ortho("quad", SIDE)));
        println!("level {level}: {difference:.2}/255");
        assert!(difference < limit, "level {level} is {difference}/255 off in {project:?}");
    }
}

#[test]
fn morph_weights_export_with_a_warning() {
    let folder = Folder::new();
    let mut export = export(&folder.graph(&unlit("nodes.w = { type = 'morph_weight', index = 5 }", "'@w'")));
    assert_mentions(&warnings(&export), &["set Morph Weights"]);
    let tuned = text(&export, "test.mat").replace("_MorphWeights1: {r: 0, g: 0,", "_MorphWeights1: {r: 0, g: 0.75,");
    export.files.insert("test.mat".to_owned(), tuned.into_bytes());
    assert_near(rgb(&URP.draw(&export, "test", "color"), 32, 32), [0.75; 3], 1e-5);
}

#[test]
fn a_full_screen_effect_lies_on_a_quad_that_fills_the_view() {
    let nodes = "nodes.uv = { type = 'uv' }
nodes.screen = { type = 'screen_position' }
nodes.local = { type = 'position', space = 'object' }
nodes.facing = { type = 'normal', space = 'view' }";
    let [u, v] = uv_at(8, 48);
    let cases = [
        ("uv", [u, v, 0.0]),
        ("screen.uv", [u, v, 0.0]),
        ("local", [2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0]),
        ("facing", [0.0, 0.0, 1.0]),
        ("behind", [u, 1.0 - v, 0.25]),
    ];
    for (wire, expected) in cases {
        let graph = format!("version = 1\n{nodes}\n{SCENE_COLOR}\noutput = {{ type = 'screen', color = '@{wire}' }}");
        let export = export(&Folder::new().graph(&graph));
        assert!(passes(&export, "test", false).is_empty());
        for project in [URP, Project { is_upside_down: false, is_orthographic: true, ..URP }] {
            assert_near(rgb(&project.draw(&export, "test", "color"), 8, 48), expected, 0.002);
        }
        assert_mentions(&warnings(&export), &["`test.mat`", "Full Screen Pass"]);
    }
}

#[test]
fn a_materials_effect_is_a_shader_of_its_own_with_only_its_own_properties() {
    let body = format!(
        "params.tint = {{ type = 'color' }}\nparams.haze = {{ type = 'float', default = 0.5 }}\n{SCENE_DEPTH}
nodes.fog = {{ type = 'screen_pass', color = '@share', alpha = '$haze', blend = 'blend' }}"
    );
    let export = export(&Folder::new().graph(&unlit(&body, "'$tint'")));
    let has = |file: &str| ["_tint", "_haze"].map(|name| text(&export, file).contains(name));
    assert_eq!([has("test.mat"), has("test_fog.mat")], [[true, false], [false, true]]);
    assert_eq!(asset(&export, text(&export, "test_fog.mat")), "test_fog.shader");
    assert_mentions(text(&export, "test_fog.shader"), &["ZTest Always", "ZWrite Off", "Blend SrcAlpha"]);
    assert_mentions(&warnings(&export), &["`test_fog.mat`", "Depth in Requirements"]);
    let [_, v] = uv_at(8, 48);
    assert_near(rgb(&URP.draw(&export, "test_fog", "color"), 8, 48), [0.25 + 0.5 * (1.0 - v); 3], 0.005);
}

#[test]
fn a_sprite_takes_its_renderers_tint_and_flip_and_a_ui_element_does_not() {
    let folder = Folder::new();
    let sprite = |tint: &str| {
        let graph = folder.graph(&format!("version = 1\noutput = {{ type = 'sprite', color = 0.5, tint = '{tint}' }}"));
        with_prelude(&export(&graph), "#define UNITY_VERSION 60000000")
    };
    let tinted = sprite("on");
    let color = |export: &Export, material: &str| URP.draw(export, material, "color").pixel(32, 32);
    assert_eq!(color(&tinted, "test"), [0.25, 0.125, 0.5, 0.5]);
    assert_eq!(color(&tinted, "test_ui"), [0.5, 0.5, 0.5, 1.0]);
    assert_eq!(color(&sprite("off"), "test"), [0.5, 0.5, 0.5, 1.0]);
    for (material, side) in [("test", -1.0), ("test_ui", 1.0)] {
        let drawn = URP.draw(&tinted, material, "float4(varyings.on_canvas / vertex.vertex.xy, 0.0, 1.0)");
        assert_near(rgb(&drawn, 40, 22), [side, 1.0, 0.0], 1e-4);
    }
}

#[test]
fn a_sprites_nodes_share_its_main_texture_and_ui_masks_reach_it() {
    let graph = "version = 1
nodes.info = { type = 'sprite_info' }
nodes.image = { type = 'sprite_texture', offset = '@info.size' }
output = { type = 'sprite', color = '@image.rgb', alpha = '@image.a' }";
    let export = export(&Folder::new().graph(graph));
    let shader = text(&export, "test.shader");
    assert_eq!(shader.matches(", 2D)").count(), 1);
    assert_eq!(text(&export, "test.hlsl").matches("\nTexture2D<float4> ").count(), 1);
    let state = ["_MainTex (", "_SpriteRegion (", "Ref [_Stencil]", "ColorMask [_ColorMask]", "[unity_GUIZTestMode]"];
    assert_mentions(shader, &state);
    assert!(!shader.contains("LightMode"), "a canvas draws only passes with no light mode");
    assert_mentions(&warnings(&export), &["set Sprite Region"]);
    let masked = with_prelude(&export, "#define UNITY_UI_CLIP_RECT\n#define UNITY_UI_ALPHACLIP");
    for is_urp in [true, false] {
        let source = program(&masked, passes(&masked, "test", is_urp)[0]);
        check(&source, "vert", "MatsmithVertex");
        check(&source, "frag", "MatsmithFragment");
    }
}

#[test]
fn the_gallerys_effects_export_unless_they_draw_to_a_texture() {
    for name in ["atmosphere", "character_shadow", "hair", "outline", "unwrap", "wrinkles"] {
        let export = cases::export(&crate::gallery::load(name), name, Engine::Unity);
        for shader in export.files.keys().filter_map(|file| file.strip_suffix(".shader")) {
            check(&program(&export, passes(&export, shader, true)[0]), "frag", "MatsmithFragment");
        }
    }
    let refusal = try_export(&crate::gallery::load("hit_marks"), "test", Engine::Unity).unwrap_err();
    assert_mentions(&refusal.to_string(), &["a material in Unity cannot run", "bake what it draws"]);
}
