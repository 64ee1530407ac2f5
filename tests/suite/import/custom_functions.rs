//! Custom Functions as `hlsl` nodes, and the part of Unity's shader library that they call.

use glam::Vec3;
use matsmith::graph::Edit;
use matsmith::import::Import;
use matsmith::live::Shot;
use matsmith::render::Light;
use serde_json::{Value, json};

use super::writer::{End, Writer};
use super::{import, kinds, meta};
use crate::support::*;

fn string(body: &str) -> Value {
    json!({ "m_SourceType": 1, "m_FunctionName": "Mine", "m_FunctionBody": body })
}

#[track_caller]
fn imported(folder: &Folder, writer: Writer, color: End) -> Import {
    folder.write("Assets/Graphs/a.shadergraph", writer.showing(color, false));
    let import = import(folder, "Assets/Graphs/a.shadergraph");
    assert_eq!(import.report.unsupported, Vec::<String>::new());
    import
}

/// The upper left pixel of a 2×2 quad. In Unity its position is (0.5, 0.5, 0), and its UV (0.25, 0.75).
fn corner(import: &Import, lights: &[Light]) -> Vec3 {
    rgb(&draw(&import.graph, &Shot { lights: lights.to_vec(), ..ortho("quad", 2) }), 0, 0)
}

/// A graph that shows `Out` of a string which has the world position `P` and the UV `UV`.
fn showing(body: &str) -> Import {
    let mut writer = Writer::default();
    let wires = [("P", writer.geometry("Position", 2)), ("UV", writer.geometry("UV", 0))];
    let color = writer.call("CustomFunction", "P:Vector3 UV:Vector2 > Out:Vector3", string(body), &wires, json!({}));
    imported(&Folder::new(), writer, color)
}

#[test]
fn code_and_the_library_work_in_unitys_conventions() {
    let sun = [Light::directional(Vec3::new(-0.6, 0.0, 0.8), Vec3::new(0.1, 0.2, 0.3))];
    let cases = [
        ("#ifdef SHADERGRAPH_PREVIEW\nOut = 0;\n#else\nOut = $precision3(UV, P.x);\n#endif", [0.25, 0.75, 0.5]),
        ("Out = GetMainLight().direction + _MainLightColor.rgb;", [0.7, 0.2, 1.1]),
        // The camera looks along −Z, so Unity's +X is on its left.
        (
            "Out = float3(TransformWorldToView(P).xy + 1, _ScreenParams.x / PI);",
            [0.5, 1.5, std::f32::consts::FRAC_2_PI],
        ),
        (
            "Out = float3(ComputeScreenPos(TransformWorldToHClip(P)).xy, Luminance(float3(0, 1, 0)));",
            [0.25, 0.75, 0.7152],
        ),
    ];
    for (body, expected) in cases {
        assert_near(corner(&showing(body), &sun), expected, 0.004);
    }
}

#[test]
fn a_file_comes_with_what_it_calls_of_its_includes_and_needs_none_of_them_afterwards() {
    let (folder, mut writer) = (Folder::new(), Writer::default());
    folder.write(
        "Assets/Shared/third.hlsl",
        "float Third(float x) { return x / 3; }\nfloat Unused() { return nothing; }\n",
    );
    folder.write("Library/PackageCache/tools@1.0/package.json", r#"{ "name": "org.me.tools" }"#);
    folder.write("Library/PackageCache/tools@1.0/two.hlsl", "#pragma once\nstatic const float TWO = 2;\n");
    let code = "#include \"Assets/Shared/third.hlsl\"\n#include \"Packages/org.me.tools/two.hlsl\"\n\
                #include \"Packages/org.me.tools/two.hlsl\"\n\
                #include \"Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl\"\n\
                void Mix_half(half a, half2 b, out half3 result) { result = half3(Third(a), b * TWO); }\n";
    folder.write("Assets/Code/mix.hlsl", code);
    meta(&folder, "Assets/Code/mix.hlsl", 9, "");
    let fields = json!({ "m_FunctionName": "Mix", "m_FunctionSource": format!("{:032x}", 9) });
    let inline = json!({ "code": 0.9, "B": [0.1, 0.4] });
    let color = writer.call("CustomFunction", "code:Vector1 B:Vector2 > Out:Vector3", fields, &[], inline);
    let import = imported(&folder, writer, color);
    for source in ["Assets", "Library"] {
        std::fs::remove_dir_all(folder.path(source)).unwrap();
    }
    assert_eq!(kinds(&import.graph), ["hlsl", "unlit"]);
    assert!(!import.graph.to_text().contains("Unused"));
    assert_near(corner(&import, &[Light::default()]), [0.3, 0.2, 0.8], 0.004);
}

#[test]
fn properties_keywords_and_gradients_reach_the_code() {
    let mut writer = Writer::default();
    writer.property("Vector1", "Gain", json!({ "m_OverrideReferenceName": "_Gain", "m_Value": 0.25 }));
    writer.keywords.push(json!({
        "m_Type": "U.ShaderKeyword", "m_ObjectId": "k", "m_Name": "Glow", "m_OverrideReferenceName": "_GLOW", "m_Value": 1,
    }));
    let keys = json!({
        "m_SerializableColorKeys": [{ "x": 1, "y": 0, "z": 0, "w": 0 }, { "x": 0, "y": 1, "z": 0, "w": 0.75 }],
    });
    let gradient = writer.call("Gradient", "> Out:Gradient", keys, &[], json!({}));
    let body = "Out = float3(_Gain, 0, G.colors[G.colorsLength - 1].w);\n#ifdef _GLOW\nOut.g = 0.5;\n#endif";
    let color =
        writer.call("CustomFunction", "G:GradientInput > Out:Vector3", string(body), &[("G", gradient)], json!({}));
    let import = imported(&Folder::new(), writer, color);
    assert_eq!(import.report.warnings, Vec::<String>::new());
    assert_near(corner(&import, &[Light::default()]), [0.25, 0.5, 0.75], 0.004);
}

#[test]
fn an_inline_sampler_leaves_the_textures_own_settings_alone() {
    let folder = Folder::new();
    folder.image("Assets/two.png", 2, 1, |x, _| [255 * x as u8, 0, 0]);
    let sampled = |settings: &str, samplers: [&str; 2]| {
        let mut writer = Writer::default();
        let two = meta(&folder, "Assets/two.png", 7, settings);
        let wires = [("T", writer.property("Texture2D", "Two", json!({ "m_Value": two })))];
        let [first, second] = samplers.map(|name| format!("SAMPLE_TEXTURE2D_LOD(T, {name}, float2(1.375, 0.5), 0).r"));
        let body = string(&format!("Out = float3({first}, {second}, 0);"));
        let color = writer.call("CustomFunction", "T:Texture2DInput > Out:Vector3", body, &wires, json!({}));
        imported(&folder, writer, color)
    };
    // Clamped, the sample is the second texel. Repeated, it is a quarter of the way from the first to the second.
    let point_clamp = "    filterMode: 0\n    wrapU: 1\n    wrapV: 1";
    for (settings, samplers, expected) in [
        ("", ["sampler_PointClamp", "T.samplerstate"], [1.0, 0.25, 0.0]),
        (point_clamp, ["sampler_PointClamp", "sampler_LinearRepeat"], [1.0, 0.25, 0.0]),
        (point_clamp, ["sampler_PointRepeat", "T.samplerstate"], [0.0, 1.0, 0.0]),
    ] {
        let import = sampled(settings, samplers);
        assert_eq!(import.report.warnings, Vec::<String>::new());
        assert_near(corner(&import, &[Light::default()]), expected, 0.01);
    }
    let clash = sampled(point_clamp, ["sampler_LinearRepeat", "T.samplerstate"]);
    assert_mentions(&clash.report.warnings.join("\n"), &["samplers differ"]);
}

#[test]
fn each_sampler_state_keeps_its_own_settings() {
    let (folder, mut writer) = (Folder::new(), Writer::default());
    folder.image("Assets/two.png", 2, 1, |x, _| [255 * x as u8, 0, 0]);
    let two = meta(&folder, "Assets/two.png", 7, "");
    let mut wires = vec![("T", writer.property("Texture2D", "Two", json!({ "m_Value": two })))];
    // Linear and Repeat, Linear and Mirror, and Point and Clamp.
    for (name, filter, wrap) in [("A", 0, 0), ("B", 0, 2), ("C", 1, 1)] {
        let fields = json!({ "m_filter": filter, "m_wrap": wrap });
        wires.push((name, writer.call("SamplerState", "> Out:SamplerState", fields, &[], json!({}))));
    }
    let samples = ["A", "B", "C"].map(|name| format!("SAMPLE_TEXTURE2D(T, {name}, float2(1.375, 0.5)).r"));
    let body = string(&format!("Out = float3({});", samples.join(", ")));
    let slots = "T:Texture2DInput A:SamplerState B:SamplerState C:SamplerState > Out:Vector3";
    let color = writer.call("CustomFunction", slots, body, &wires, json!({}));
    let import = imported(&folder, writer, color);
    assert_eq!(import.report.warnings, Vec::<String>::new());
    assert_near(corner(&import, &[Light::default()]), [0.25, 0.75, 1.0], 0.01);
}

#[test]
fn a_light_loop_becomes_custom_lit_and_keeps_main_and_additional_lights_apart() {
    let import = showing(
        "Light sun = GetMainLight();\n\
         Out = 0.05 + LightingLambert(sun.color, sun.direction, float3(0, 0, 1));\n\
         LIGHT_LOOP_BEGIN(GetAdditionalLightsCount())\n\
         Light light = GetAdditionalLight(lightIndex, P);\n\
         Out += 0.5 * light.color * light.distanceAttenuation * light.direction.x;\n\
         LIGHT_LOOP_END",
    );
    assert!(kinds(&import.graph).contains(&"custom_lit"));
    let lights = [
        Light::directional(Vec3::new(0.0, 0.6, 0.8), Vec3::X),
        Light::directional(Vec3::new(-0.6, 0.0, 0.8), Vec3::Y),
        Light::directional(Vec3::new(-0.8, 0.0, 0.6), Vec3::Z),
    ];
    assert_near(corner(&import, &lights), [0.05 + 0.8, 0.05 + 0.5 * 0.6, 0.05 + 0.5 * 0.8], 0.004);
}

#[test]
fn a_light_loop_in_a_very_large_graph_stays_unlit() {
    let mut writer = Writer::default();
    let body = string("Out = GetAdditionalLightsCount();");
    let mut color = writer.call("CustomFunction", "> Out:Vector3", body, &[], json!({}));
    for _ in 0..400 {
        color = writer.call("Absolute", "In:DynamicVector > Out:DynamicVector", json!({}), &[("In", color)], json!({}));
    }
    let import = imported(&Folder::new(), writer, color);
    assert!(kinds(&import.graph).contains(&"unlit"));
    assert_mentions(&import.report.warnings.join("\n"), &["too large", "`unlit`"]);
}

#[test]
fn the_cameras_textures_and_a_sampler_states_global_need_no_input() {
    let (folder, mut writer) = (Folder::new(), Writer::default());
    let code = "TEXTURE2D(_CameraDepthTexture);\nSAMPLER(sampler_CameraDepthTexture);\n\
        float4 _CameraDepthTexture_TexelSize;\n\
        void Edge_float(out float3 Out) {\n\
        float raw = SAMPLE_TEXTURE2D(_CameraDepthTexture, SamplerState_Linear_Clamp, float2(0.5, 0.5)).r;\n\
        Out = float3(raw, _CameraDepthTexture_TexelSize.x, length(SampleSceneNormals(float2(0.5, 0.5))));\n}\n";
    folder.write("Assets/edge.hlsl", code);
    meta(&folder, "Assets/edge.hlsl", 9, "");
    let fields = json!({ "m_FunctionName": "Edge", "m_FunctionSource": format!("{:032x}", 9) });
    let color = writer.call("CustomFunction", "> Out:Vector3", fields, &[], json!({}));
    let import = imported(&folder, writer, color);
    assert_eq!(import.report.warnings, Vec::<String>::new());
    assert!(import.graph.scene().ground.is_some());
    // With nothing behind the quad, the depth is the far plane's and there is no normal.
    let mut alone = import.graph.clone();
    alone.apply(Edit::SetScene(Default::default())).unwrap();
    assert_near(rgb(&draw(&alone, &ortho("quad", 2)), 0, 0), [0.0, 0.5, 0.0], 0.004);
}
