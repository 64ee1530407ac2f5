//! Unity itself is never run: glslang compiles its programs against the stand-ins in `headers`.

mod effects;
mod names;
mod player;

use matsmith::export::Engine;
use matsmith::graph::{Edit, Graph, OUTPUT};

use crate::exports::cases::{self, Export, HOSTILE, UNLIT_GALLERY, text, try_export};
use crate::support::*;
use player::*;

fn export(graph: &Graph) -> Export {
    cases::export(graph, "test", Engine::Unity)
}

#[track_caller]
fn assert_looks_the_same(graph: &Graph, project: Project, limit: f32, what: &str) {
    let difference = difference(&project.draw(&export(graph), "test", "color"), &project.expected(graph));
    println!("{what}: {difference:.2}/255");
    assert!(difference < limit, "{what} is {difference}/255 off in {project:?}");
}

#[test]
fn the_unlit_gallery_looks_as_it_does_here() {
    for (name, project) in UNLIT_GALLERY.into_iter().zip([URP, BUILT_IN].into_iter().cycle()) {
        // The stage neither blends nor rasterizes.
        let mut graph = crate::gallery::load(name);
        graph.apply(Edit::set(OUTPUT, "blend", "opaque")).unwrap();
        graph.apply(Edit::set(OUTPUT, "position_offset", [0.0; 3])).unwrap();
        assert_looks_the_same(&graph, project, 2.0, name);
    }
}

#[test]
fn cubes_arrays_and_volumes_look_as_they_do_here() {
    let folder = Folder::new();
    for (title, graph) in cases::layered(&folder) {
        assert_looks_the_same(&graph, URP, 2.0, title);
    }
}

#[test]
fn every_convention_is_translated() {
    let folder = Folder::new();
    folder.image("map.png", 8, 8, |x, y| [32 * x as u8, 32 * y as u8, 128]);
    let nodes = r##"[params]
tint = { type = "color", default = "#c08040" }
glow = { type = "color", default = [2, 0.5, 0.25] }
count = { type = "int", default = 3 }
is_on = { type = "bool", default = true }
pair = { type = "vec2", default = [0.25, 0.5] }
[nodes]
position = { type = "position" }
local = { type = "position", space = "object" }
viewed = { type = "normal", space = "view" }
tangent = { type = "tangent" }
bitangent = { type = "bitangent" }
view = { type = "view_direction" }
light = { type = "light" }
screen = { type = "screen_position" }
down = { type = "derivative_y", x = "@position" }
map = { type = "sample_texture", texture = { file = "map.png" } }
passed = { type = "per_vertex", x = "@local" }
depth = { type = "expression", code = "vec3f(c.xyz / c.w) - vec3f(0, 0, 0.5)", c = "@screen.clip" }
slope = { type = "multiply", a = "@down", b = 10 }
values = { type = "expression", code = "t.rgb * g.rgb * vec3f(p, 0.1 * f32(n)) * f32(b)", t = "$tint", g = "$glow", p = "$pair", n = "$count", b = "$is_on" }
"##;
    let wires = "position passed viewed tangent bitangent view light.direction light.color depth slope map values";
    // A band of the screen for each, so that one shader shows them all.
    let (mut bands, wires) = (String::new(), wires.split(' ').collect::<Vec<_>>());
    for (band, wire) in wires.iter().enumerate() {
        let others = if band == 0 { "0".to_owned() } else { format!("\"@band{}\"", band - 1) };
        let code = format!("select(vec3f(a), 0.5 + 0.4 * b.xyz, i32(p.x) % {} == {band})", wires.len());
        let inputs = format!("a = {others}, b = \"@{wire}\", p = \"@screen.pixel\"");
        bands += &format!("band{band} = {{ type = \"expression\", code = \"{code}\", {inputs} }}\n");
    }
    let graph = folder.graph(&unlit(&(nodes.to_owned() + &bands), &format!("\"@band{}\"", wires.len() - 1)));
    for project in [URP, BUILT_IN, GAMMA_ON_OPENGL] {
        let (drawn, expected) = (project.draw(&export(&graph), "test", "color"), project.expected(&graph));
        for (x, y, _) in drawn.0.enumerate_pixels().filter(|(.., pixel)| pixel[3] >= 0.0) {
            let (drawn, expected, wire) = (rgb(&drawn, x, y), rgb(&expected, x, y), wires[x as usize % wires.len()]);
            assert!(drawn.abs_diff_eq(expected, 0.03), "{wire} at {x}, {y} is {drawn}, not {expected}, in {project:?}");
        }
        assert!(difference(&drawn, &expected) < 0.5);
    }
}

#[test]
fn a_lit_surface_hands_its_inputs_to_each_pipelines_lighting() {
    let graph = Folder::new().graph(
        r#"version = 1
[output]
type = "lit"
color = [0.5, 0.25, 0.125]
metallic = 0.75
roughness = 0.125
occlusion = 0.5
normal = [3, 0, 4]
emission = [1, 2, 3]"#,
    );
    let expected = [[0.5, 0.25, 0.125], [-0.6, 0.0, 0.8], [0.75, 0.875, 0.5], [1.0, 2.0, 3.0]];
    for project in [URP, BUILT_IN] {
        let shown = "float4(pixel.x < 31.0 ? given[0] : pixel.x < 32.0 ? given[1] : pixel.x < 33.0 ? given[2] : color.rgb, 1.0)";
        let drawn = project.draw(&export(&graph), "test", shown);
        (30..).zip(expected).for_each(|(x, expected)| assert_near(rgb(&drawn, x, 32), expected, 1e-5));
    }
}

#[test]
fn an_offset_moves_a_vertex_in_our_space_and_a_cutoff_cuts() {
    let folder = Folder::new();
    let placed = |offset: &str| {
        let graph = folder.graph(&format!("{}position_offset = {offset}", unlit("", "1")));
        let shown = "float4(mul(transpose((float3x3)UNITY_MATRIX_V), varyings.pos.xyz * float3(HALF_VIEW, HALF_VIEW, 0.0)), 1.0)";
        rgb(&BUILT_IN.draw(&export(&graph), "test", shown), 32, 32)
    };
    // The camera's right, which is turned by 0.4 radians about Y.
    let (sin, cos) = 0.4_f32.sin_cos();
    assert_near(placed(&format!("[{cos}, 0, {}]", -sin)) - placed("[0, 0, 0]"), [-cos, 0.0, -sin], 1e-4);

    let halves =
        unlit("[nodes]\nscreen = { type = \"screen_position\" }", "1") + "blend = \"clip\"\nalpha = \"@screen.uv\"";
    let drawn = URP.draw(&export(&folder.graph(&halves)), "test", "color");
    assert_eq!([drawn.pixel(31, 32), drawn.pixel(32, 32)], [[0.0; 4], [1.0; 4]]);
}

#[test]
fn every_node_compiles() {
    let refused = cases::every_node(Engine::Unity, |export| {
        check(&program(export, passes(export, "graph", true)[0]), "frag", "MatsmithFragment");
    });
    let expected = "previous_frame previous_level";
    assert_eq!(Vec::from_iter(refused).join(" "), expected);
}

const LAYERED: &str = r#"version = 1
[nodes]
normal = { type = "normal" }
object = { type = "object" }
passed = { type = "per_vertex", x = "@object.bounds_size" }
hull = { type = "mesh_pass", position_offset = "@normal", cull = "front", order = -1 }
glow = { type = "mesh_pass", blend = "additive", cull = "back", depth_test = "greater" }
[output]
type = "lit"
color = "@passed"
blend = "clip"
position_offset = "@normal"
normal_offset = [0, 1, 0]
"#;

const LIT: &str = "version = 1\n[output]\ntype = \"lit\"\n";
const HULL: &str = "\n[nodes.hull]\ntype = \"mesh_pass\"\ncull = \"front\"\norder = -1";

fn defines(keywords: &str) -> String {
    keywords.split(' ').flat_map(|keyword| ["#define ", keyword, "\n"]).collect()
}

fn light_mode(pass: &str) -> &str {
    pass.split('"').nth(3).unwrap()
}

/// Each pass's light mode and render state, in one line.
fn states(export: &Export, is_urp: bool) -> Vec<String> {
    let state = |pass: &str| {
        [light_mode(pass)].into_iter().chain(pass.lines().skip(1).take(4).map(str::trim)).collect::<Vec<_>>().join("; ")
    };
    passes(export, "test", is_urp).into_iter().map(state).collect()
}

#[test]
fn passes_keep_their_order_and_state_and_all_compile() {
    let export = export(&Folder::new().graph(LAYERED));
    let [hull, output, glow, depth] = [
        "Cull Front; ZTest LEqual; ZWrite On; Blend Off",
        "Cull Off; ZTest Less; ZWrite On; Blend Off",
        "Cull Back; ZTest Greater; ZWrite Off; Blend One One, One OneMinusSrcAlpha",
        "Cull Off; ZTest LEqual; ZWrite On; Blend Off",
    ];
    let universal = [
        ("SRPDefaultUnlit", hull),
        ("UniversalForward", output),
        ("UniversalForwardOnly", glow),
        ("Universal2D", output),
        ("ShadowCaster", depth),
        ("DepthOnly", depth),
        ("DepthNormalsOnly", depth),
        ("Meta", depth),
    ];
    let added = ("ForwardAdd", "Cull Off; ZTest LEqual; ZWrite Off; Blend One One, Zero One");
    let built_in = [
        ("ForwardBase", hull),
        ("ForwardBase", output),
        ("ForwardBase", glow),
        added,
        ("ShadowCaster", depth),
        ("Meta", depth),
    ];
    for (is_urp, expected) in [(true, &universal[..]), (false, &built_in)] {
        let expected: Vec<String> = expected.iter().map(|(mode, state)| format!("{mode}; {state}")).collect();
        assert_eq!(states(&export, is_urp), expected);
        for pass in passes(&export, "test", is_urp) {
            let keywords = "UNITY_INSTANCING_ENABLED _MAIN_LIGHT_SHADOWS_SCREEN _CASTING_PUNCTUAL_LIGHT_SHADOW _GBUFFER_NORMALS_OCT";
            let source = defines(keywords) + &program(&export, pass);
            check(&source, "vert", "MatsmithVertex");
            check(&source, "frag", "MatsmithFragment");
        }
    }
    assert_mentions(text(&export, "test.shader"), &[r#""Queue" = "Transparent""#, r#""DisableBatching" = "True""#]);
    assert_mentions(&matsmith::diagnostic::Problems(export.warnings).to_string(), &["set Bounds on the material"]);
}

#[test]
fn a_see_through_surface_draws_its_back_first_and_casts_no_shadow() {
    let export = export(&Folder::new().graph(&(unlit("", "1") + "blend = \"blend\"")));
    let rest = "ZTest LEqual; ZWrite Off; Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha";
    let expected = ["SRPDefaultUnlit; Cull Front", "UniversalForwardOnly; Cull Back", "Universal2D; Cull Back"]
        .map(|own| format!("{own}; {rest}"));
    assert_eq!(states(&export, true), expected);
}

#[test]
fn a_premultiplied_surface_keeps_its_depth_options_under_every_light() {
    let settings = "blend = 'premultiplied'\ncull = 'back'\ndepth_test = 'greater'\ndepth_write = 'on'";
    let export = export(&Folder::new().graph(&format!("{LIT}{settings}")));
    let color = "Cull Back; ZTest Greater; ZWrite On; Blend One OneMinusSrcAlpha";
    assert_eq!(states(&export, true)[0], format!("UniversalForwardOnly; {color}"));
    let added = "ForwardAdd; Cull Back; ZTest Greater; ZWrite Off; Blend One One, Zero One";
    assert_eq!(states(&export, false)[..2], [&format!("ForwardBase; {color}"), added]);
    for is_urp in [true, false] {
        check(&program(&export, passes(&export, "test", is_urp)[0]), "frag", "MatsmithFragment");
    }
}

#[test]
fn a_multiplying_surface_gives_its_factor() {
    let export = export(&Folder::new().graph(&unlit("", "[0, 0.5, 1]\nalpha = 0.25\nblend = 'multiply'")));
    assert_mentions(&states(&export, true)[0], &["ZWrite Off; Blend DstColor Zero, Zero One"]);
    assert_near(rgb(&URP.draw(&export, "test", "color"), 32, 32), [0.75, 0.875, 1.0], 1e-5);
}

#[test]
fn shadow_options_choose_the_passes_and_their_variants() {
    let with = |settings: &str| export(&Folder::new().graph(&format!("{LIT}{settings}")));
    let caster = |export: &Export, is_urp: bool| {
        states(export, is_urp).into_iter().find(|state| state.starts_with("ShadowCaster"))
    };
    let clear = with("blend = 'blend'\ncast_shadows = 'on'");
    for is_urp in [true, false] {
        assert_eq!(caster(&clear, is_urp).unwrap(), "ShadowCaster; Cull Off; ZTest LEqual; ZWrite On; Blend Off");
    }
    let apart = with("cast_shadows = 'off'\nreceive_shadows = 'off'");
    assert_eq!(caster(&apart, true), None);
    assert!(apart.warnings.iter().any(|warning| warning.to_string().contains("built-in pipeline")));
    assert_mentions(passes(&apart, "test", true)[0], &["#define _RECEIVE_SHADOWS_OFF"]);
    assert_mentions(passes(&apart, "test", false)[0], &["novertexlight noshadow"]);
    let tint = with("blend = 'multiply'");
    for is_urp in [true, false] {
        check(&program(&tint, passes(&tint, "test", is_urp)[0]), "frag", "MatsmithFragment");
    }
}

#[test]
fn the_forward_deferred_and_2d_renderers_each_draw_a_lone_pass() {
    let modes = |graph: &str| {
        let export = export(&Folder::new().graph(graph));
        passes(&export, "test", true).into_iter().map(light_mode).collect::<Vec<_>>().join(" ")
    };
    let expected = "UniversalForwardOnly Universal2D ShadowCaster DepthOnly DepthNormalsOnly";
    assert_eq!(modes(&unlit("", "1")), expected);
    assert_eq!(modes(LIT), format!("{expected} Meta"));
}

#[test]
fn mesh_passes_are_drawn_after_the_queues_in_which_depth_priming_would_hide_them() {
    let queues = |graph: &str| {
        let export = export(&Folder::new().graph(graph));
        let tags = text(&export, "test.shader").split(r#""Queue" = ""#).skip(1);
        tags.map(|rest| rest.split('"').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(queues(LIT), "Geometry Geometry");
    assert_eq!(queues(&format!("{LIT}blend = \"clip\"")), "AlphaTest AlphaTest");
    assert_eq!(queues(&format!("{LIT}{HULL}")), "AlphaTest+51 Geometry");
    assert_eq!(queues(&format!("{LIT}depth_test = 'greater'")), "AlphaTest+51 Geometry");
    assert_eq!(queues(&format!("{LIT}sort_priority = 5")), "Transparent+5 Transparent+5");
    assert_eq!(queues(&format!("{LIT}blend = 'blend'\nsort_priority = -600")), "Transparent-499 Transparent-499");
}

#[test]
fn only_a_surface_in_an_opaque_queue_takes_the_screens_shadows_occlusion_and_decals() {
    for (setting, is_opaque) in
        [("", true), ("blend = \"blend\"", false), ("blend = \"additive\"", false), (HULL, false)]
    {
        let export = export(&Folder::new().graph(&format!("{LIT}{setting}")));
        let passes = passes(&export, "test", true);
        let pass = passes.iter().find(|pass| light_mode(pass) == "UniversalForwardOnly").unwrap();
        assert_eq!(pass.contains("#define _SURFACE_TYPE_TRANSPARENT"), !is_opaque, "{pass}");
        for keyword in ["_SCREEN_SPACE_OCCLUSION", "_DBUFFER_MRT3", "_WRITE_RENDERING_LAYERS"] {
            assert_eq!(pass.contains(keyword), is_opaque, "{keyword} in {pass}");
        }
    }
}

/// The words of the `multi_compile` lines that a version of Unity reads.
fn declared(pass: &str, version: u32) -> Vec<&str> {
    let (mut words, mut is_read) = (Vec::new(), true);
    for line in pass.lines().map(str::trim) {
        if let Some(since) = line.strip_prefix("#if UNITY_VERSION >= ") {
            is_read = version >= since.parse::<u32>().unwrap();
        } else if let Some(since) = line.strip_prefix("#elif UNITY_VERSION >= ") {
            is_read = !is_read && version >= since.parse::<u32>().unwrap();
        } else if line == "#endif" {
            is_read = true;
        } else if is_read && line.starts_with("#pragma multi_compile") {
            words.extend(line.split(' '));
        }
    }
    words
}

#[test]
fn each_version_of_urp_is_given_its_own_keywords() {
    let export = export(&Folder::new().graph(LIT));
    let always = "_REFLECTION_PROBE_BLENDING _REFLECTION_PROBE_BOX_PROJECTION LIGHTMAP_ON DYNAMICLIGHTMAP_ON \
                  DIRLIGHTMAP_COMBINED LIGHTMAP_SHADOW_MIXING SHADOWS_SHADOWMASK _LIGHT_LAYERS _DBUFFER_MRT1";
    let sometimes =
        "_FORWARD_PLUS _CLUSTER_LIGHT_LOOP _REFLECTION_PROBE_ATLAS PROBE_VOLUMES_L2 _WRITE_RENDERING_LAYERS";
    let versions = [
        (202_120, ""),
        (202_230, "_FORWARD_PLUS _WRITE_RENDERING_LAYERS"),
        (60_000_023, "_FORWARD_PLUS PROBE_VOLUMES_L2 _WRITE_RENDERING_LAYERS"),
        (60_010_000, "_CLUSTER_LIGHT_LOOP _REFLECTION_PROBE_ATLAS PROBE_VOLUMES_L2 _WRITE_RENDERING_LAYERS"),
    ];
    for (version, expected) in versions {
        let words = declared(passes(&export, "test", true)[0], version);
        let found =
            |keywords: &'static str| keywords.split(' ').filter(|word| words.contains(word)).collect::<Vec<_>>();
        assert_eq!(found(always).join(" "), always, "in {version}");
        assert_eq!(found(sometimes).join(" "), expected, "in {version}");
    }
}

#[test]
fn baked_light_decals_and_rendering_layers_compile() {
    let export = export(&Folder::new().graph(LIT));
    let variants = [
        (true, 202_230, "LIGHTMAP_ON DYNAMICLIGHTMAP_ON _DBUFFER _WRITE_RENDERING_LAYERS"),
        (true, 60_000_000, "PROBE_VOLUMES_L1"),
        (true, 60_020_000, "PROBE_VOLUMES_L2 USE_APV_PROBE_OCCLUSION _WRITE_RENDERING_LAYERS"),
        (false, 202_120, "LIGHTMAP_ON UNITY_SPECCUBE_BLENDING UNITY_SPECCUBE_BOX_PROJECTION"),
    ];
    for (is_urp, version, keywords) in variants {
        let own = program(&export, passes(&export, "test", is_urp)[0]);
        check(&format!("#define UNITY_VERSION {version}\n{}{own}", defines(keywords)), "frag", "MatsmithFragment");
    }
}

#[test]
fn custom_lighting_runs_for_each_of_urps_lights_and_every_pass_compiles() {
    let graph = crate::lighting::lambert("");
    let plain = export(&graph);
    for keywords in ["_ADDITIONAL_LIGHTS", "_FORWARD_PLUS _LIGHT_LAYERS", "_CLUSTER_LIGHT_LOOP"] {
        let mut export = plain.clone();
        export.files.insert("test.hlsl".to_owned(), (defines(keywords) + text(&plain, "test.hlsl")).into_bytes());
        // What is left is the two lights of `universal.hlsl`, on a white surface.
        let normal = "MatsmithMirror(varyings.corner.normal)";
        let main = format!("_MainLightColor.rgb * saturate(dot({normal}, _MainLightPosition.xyz))");
        let rest = URP.draw(&export, "test", &format!("float4(color.rgb - {main}, 1.0)"));
        let expected =
            URP.draw(&export, "test", &format!("float4(float3(0.0, 0.5, 0.25) * saturate({normal}.zxy), 1.0)"));
        assert!(expected.0.pixels().any(|pixel| pixel[1] > 0.1) && difference(&rest, &expected) < 0.1, "{keywords}");
    }
    let coated = Folder::new().graph("version = 1\n[output]\ntype = 'lit'\nclearcoat = 1\nior = 1.8");
    for export in [export(&crate::gallery::load("mtoon")), export(&coated)] {
        for pass in [true, false].into_iter().flat_map(|is_urp| passes(&export, "test", is_urp)) {
            check(&program(&export, pass), "frag", "MatsmithFragment");
        }
    }
    assert!(states(&plain, false)[1].starts_with("ForwardAdd"));
}

#[test]
fn lightmaps_are_read_at_unitys_own_uvs() {
    let mut export = export(&Folder::new().graph(LIT));
    let code = defines("LIGHTMAP_ON DYNAMICLIGHTMAP_ON") + text(&export, "test.hlsl");
    export.files.insert("test.hlsl".to_owned(), code.into_bytes());
    let baked = "vertex.uv1 * unity_LightmapST.xy + unity_LightmapST.zw";
    let dynamic = "vertex.uv2 * unity_DynamicLightmapST.xy + unity_DynamicLightmapST.zw";
    let shown = format!("float4(distance(given_lightmap_uvs, float4({baked}, {dynamic})), 0.0, 1.0, 1.0)");
    for project in [URP, BUILT_IN] {
        assert_near(rgb(&project.draw(&export, "test", &shown), 28, 24), [0.0, 0.0, 1.0], 1e-5);
    }
}

#[test]
fn a_third_mesh_pass_is_an_error_on_that_pass() {
    let graph = Folder::new().graph(&format!("{LAYERED}[nodes.third]\ntype = \"mesh_pass\"\norder = 5"));
    assert_mentions(
        &try_export(&graph, "test", Engine::Unity).unwrap_err().to_string(),
        &["`third`", "two mesh passes"],
    );
}

#[test]
fn parameters_and_images_keep_their_settings_and_a_material_shares_its_shader() {
    let folder = Folder::new();
    folder.image("white.png", 3, 5, |_, _| [255; 3]);
    folder.image("grey.png", 2, 2, |_, _| [128; 3]);
    let body = r##"[params]
gain = { type = "float", default = 1e-7, range = [0, 2], label = "How much", group = "2. Look", description = "Of all." }
steps = { type = "int", default = 1, range = [1, 8] }
tint = { type = "color", default = "#ff00ff", group = "2. Look" }
map = { type = "texture", default = { file = "white.png" } }
[nodes]
map = { type = "sample_texture", texture = "$map", filter = "nearest", wrap = "mirror" }
all = { type = "expression", code = "m.rgb * t.rgb * g * f32(s)", m = "@map", t = "$tint", g = "$gain", s = "$steps" }"##;
    folder.graph(&unlit(body, "\"@all\""));
    let material = "version = 1\ngraph = \"test.graph.toml\"\n[params]\ngain = 2\nmap = { file = \"grey.png\" }";
    let material = Graph::load(folder.write("dim.material.toml", material)).unwrap();
    let export = cases::export(&material, "dim", Engine::Unity);

    let assets = ["dim.mat", "dim_map.png", "test.hlsl", "test.mat", "test.shader", "test_map.png"];
    let files: Vec<String> = assets.iter().flat_map(|asset| [asset.to_string(), format!("{asset}.meta")]).collect();
    assert_eq!(export.files.keys().cloned().collect::<Vec<_>>(), files);
    let properties = r#"
        [IntRange] _steps ("Steps", Range(1, 8)) = 1
        [NoScaleOffset] _map ("Map", 2D) = "white" {}
        [Header(Group 2 Look)]
        // Of all.
        _gain ("How much", Range(0, 2)) = 0.0000001
        _tint ("Tint", Color) = (1, 0, 1, 1)
"#;
    assert_mentions(text(&export, "test.shader"), &[properties]);
    let settings = ["sRGBTexture: 1", "filterMode: 0", "wrapU: 2", "wrapV: 2", "nPOTScale: 0", "textureCompression: 0"];
    assert_mentions(text(&export, "dim_map.png.meta"), &settings);
    // FNV-1a of `matsmith/test.shader`. Changing it would cut every project's materials from their shaders.
    assert_eq!(field(text(&export, "test.shader.meta"), "guid"), "b72baf0338ecd7d0109de084b306de6c");
    assert_eq!(asset(&export, text(&export, "dim.mat")), "test.shader");
    let grey = 2.0 * decode_srgb(128);
    assert_near(rgb(&URP.draw(&export, "dim", "color"), 32, 32), [grey, 0.0, grey], 1e-5);
}

#[test]
fn hostile_names_stay_text() {
    let (folder, name) = (Folder::new(), format!("{HOSTILE} ENDHLSL"));
    let export = cases::export(&cases::hostile(&folder), &name, Engine::Unity);
    assert_near(rgb(&URP.draw(&export, &name, "color"), 32, 32), [0.5, 0.25, 0.125], 1e-5);

    let shader = text(&export, &format!("{name}.shader"));
    assert!(["\\", "/*", "*/", "\r"].iter().all(|mark| !shader.contains(mark)), "{shader}");
    assert_eq!(shader.matches("ENDHLSL").count(), shader.matches("HLSLPROGRAM").count());
    for line in shader.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
        let code: String = line.split('"').step_by(2).collect();
        assert!(line.matches('"').count() % 2 == 0 && !line.contains("//"), "{line}");
        match code.strip_prefix("[Header(").and_then(|rest| rest.strip_suffix(")]")) {
            Some(heading) => assert!(heading.chars().all(|c| c == ' ' || c.is_ascii_alphanumeric()), "{line}"),
            None => assert!(!code.contains("INJECTED"), "{line}"),
        }
    }
    // What it writes is JSON as well as YAML.
    let written: String = serde_json::from_str(field(text(&export, &format!("{name}.mat")), "m_Name")).unwrap();
    assert_eq!(written, name);
}

/// A lit graph that adds up a texture for each of these ways of sampling.
fn lit_with_textures(folder: &Folder, ways: &[String]) -> Graph {
    let mut text = "version = 1\nnodes.sum0 = { type = 'add', a = 0, b = 0 }\n".to_owned();
    for (number, way) in ways.iter().enumerate() {
        text += &format!("params.map{number} = {{ type = 'texture' }}\n");
        text += &format!("nodes.read{number} = {{ type = 'sample_texture', texture = '$map{number}', {way} }}\n");
        text += &format!("nodes.sum{} = {{ type = 'add', a = '@sum{number}', b = '@read{number}' }}\n", number + 1);
    }
    folder.graph(&format!("{text}output = {{ type = 'lit', color = '@sum{}' }}", ways.len()))
}

#[test]
fn many_textures_share_samplers_and_too_many_ways_of_sampling_are_refused() {
    let folder = Folder::new();
    let ways = ["linear", "nearest"]
        .map(|filter| ["repeat", "clamp", "mirror"].map(|wrap| format!("filter = '{filter}', wrap = '{wrap}'")))
        .concat();
    let thirteen: Vec<String> = ways[..5].iter().cycle().take(13).cloned().collect();
    let export = export(&lit_with_textures(&folder, &thirteen));
    let shared = text(&export, "test.hlsl").split("SHADER_API_GLES3)").nth(1).unwrap().split(['#']).nth(1).unwrap();
    assert_eq!(shared.matches("SamplerState").count(), 5, "{shared}");
    assert_mentions(text(&export, "test.hlsl"), &["#define sampler_map9 Matsmith_point_clamp_sampler"]);
    let refusal = try_export(&lit_with_textures(&folder, &ways), "test", Engine::Unity).unwrap_err();
    assert_mentions(&refusal.to_string(), &["needs 6 samplers"]);
}

#[test]
fn every_loop_is_marked_so_that_fxc_does_not_unroll_it() {
    let folder = Folder::new();
    let export = export(&cases::awkward(&folder));
    let lines: Vec<&str> = text(&export, "test.hlsl").lines().map(str::trim).collect();
    let before_loops = lines.windows(2).filter(|pair| pair[1].starts_with("for (")).map(|pair| pair[0]);
    assert_eq!(Vec::from_iter(before_loops), ["[loop]"]);
}

#[test]
fn a_normal_map_is_marked_as_one_and_read_in_unitys_packings() {
    let folder = Folder::new();
    // Not of unit length, as some generators write it: (0.6, 0.2, 1).
    folder.image("bump.png", 2, 2, |_, _| [204, 153, 255]);
    let read = "nodes.bump = { type = 'normal_map', texture = '$map' }";
    let body = format!("params.map = {{ type = 'texture', default = 'bump.png' }}\n{read}");
    let graph = folder.graph(&unlit(&body, "'@bump'"));
    let mut packed = export(&graph);
    assert_mentions(text(&packed, "test.shader"), &["[Normal] _map (\"Map\", 2D) = \"bump\""]);
    assert_mentions(text(&packed, "test_map.png.meta"), &["textureType: 1", "sRGBTexture: 0"]);
    let [x, y, ..] = image::load_from_memory(&packed.files["test_map.png"]).unwrap().into_rgb8()[(0, 0)].0;
    for (packing, texel) in [("BC5", [x, y, 0, 255]), ("DXT5nm", [255, y, y, x])] {
        image::RgbaImage::from_pixel(2, 2, texel.into()).save(folder.path("packed.png")).unwrap();
        packed.files.insert("test_map.png".to_owned(), std::fs::read(folder.path("packed.png")).unwrap());
        let difference = difference(&URP.draw(&packed, "test", "color"), &URP.expected(&graph));
        assert!(difference < 1.0, "{packing} is {difference}/255 off");
    }

    // Unity would drop its alpha, and the sign of an object-space map's Z.
    let height = "params.map = { type = 'texture', default = { file = 'bump.png', color_space = 'linear' } }
        nodes.height = { type = 'sample_texture', texture = '$map' }
        nodes.bump = { type = 'normal_map', texture = '$map', strength = '@height.a' }";
    folder.image("back.png", 2, 2, |_, _| [128, 128, 0]);
    let object_space = "nodes.read = { type = 'sample_texture', texture = 'back.png' }
        nodes.bump = { type = 'normal_unpack', color = '@read' }";
    for body in [height, object_space] {
        assert!(!text(&export(&folder.graph(&unlit(body, "'@bump'"))), "test.shader").contains("[Normal]"), "{body}");
    }
}
