//! The entry points, which compiled shaders and the interpreter share.

use std::sync::LazyLock;

use crate::compile::{Blend, FRAGMENT_ENTRY};

/// The location of the first value that the graph itself passes between the stages.
pub const FIRST_VARYING: usize = 8;

/// `stages.wgsl`, cut at its four marks.
static PARTS: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("stages.wgsl").split("    /*more*/\n").collect());

/// Draws the mesh at its UVs.
pub const UNWRAP: &str = "    out.clip = vec4f((vertex.uv - scene.uv_tile - 0.5) * vec2f(2.0, -2.0), 0.5, 1.0);\n";

/// See [`crate::compile::Program::has_proxy_vertices`].
pub const UNPACK_PROXY: &str = include_str!("unpack_proxy.wgsl");

/// Binds the scene's shadow maps, and defines `shadow__cast_on`. It calls the [`LIGHT_FUNCTIONS`].
pub const SHADOWS: &str = include_str!("shadows.wgsl");

const MAIN_LIGHT: &str = "    surface = under_light(surface, main_light(scene));\n";
/// The prelude's items that [`MAIN_LIGHT`] calls.
pub const LIGHT_FUNCTIONS: [&str; 2] = ["under_light", "main_light"];

/// What a shader adds to the fixed vertex stage.
pub struct VertexEntry<'e> {
    pub varyings: &'e str,
    /// They fill the varyings.
    pub statements: &'e str,
    /// Statements that change the position in clip space.
    pub placing: &'e str,
    pub reads_light: bool,
}

/// Appends the vertex stage, and `surface_at`.
pub fn write_vertex_entry(wgsl: &mut String, entry: VertexEntry<'_>) {
    let lighting = if entry.reads_light { MAIN_LIGHT } else { "" };
    let additions = [entry.varyings, entry.statements, entry.placing, lighting, ""];
    wgsl.extend(PARTS.iter().zip(additions).flat_map(|(fixed, more)| [fixed, more]));
}

pub fn write_fragment_entry(wgsl: &mut String, statements: &[&str]) {
    let signature = "(point: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {\n    ";
    wgsl.extend(["@fragment\nfn ", FRAGMENT_ENTRY, signature].iter().chain(statements).chain(&["\n}\n"]).copied());
}

/// The statements that turn the material's `color` into what the blend state expects.
pub fn ending(blend: Blend) -> &'static str {
    match blend {
        Blend::Opaque => "return color;",
        Blend::Clip => "if color.a == 0.0 {\n        discard;\n    }\n    return color;",
        // Clamping would hide a NaN.
        Blend::Over | Blend::Premultiplied => {
            "let is_nan = (bitcast<u32>(color.a) & 0x7fffffffu) > 0x7f800000u;\n    \
             return vec4f(select(color.rgb, color.aaa, is_nan), saturate(color.a));"
        }
        // Added light covers nothing, so its alpha is only what lets a transparent picture show it.
        Blend::Additive => {
            "let glow = color.rgb * saturate(color.a);\n    return vec4f(glow, saturate(max(glow.r, max(glow.g, glow.b))));"
        }
        // Where nothing lies behind, the alpha darkens what the picture is later laid over.
        Blend::Multiply => {
            "let is_nan = (bitcast<u32>(color.a) & 0x7fffffffu) > 0x7f800000u;\n    \
             let factor = select(mix(vec3f(1.0), color.rgb, saturate(color.a)), color.aaa, is_nan);\n    \
             return vec4f(factor, saturate(dot(1.0 - factor, vec3f(0.2126, 0.7152, 0.0722))));"
        }
    }
}
