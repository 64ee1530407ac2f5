//! Unique identifiers that no target language reserves.
//!
//! They are in lower case, which keeps them clear of engines' macros and of the exporters' own helpers.

use std::sync::LazyLock;

use naga::keywords::wgsl;

use super::Language;
use crate::compile::identifier;
use crate::hashing::FastSet;
use crate::unique_names::UniqueNames;

/// The keywords and built-in functions of GLSL, HLSL and Godot, in lower case.
const RESERVED: &str = "abs acos acosh active all any asdouble asfloat asin asinh asint asm asuint atan atan2 atanh \
    atomic_uint attribute auto bool break buffer case cast catch cbuffer ceil centroid char clamp class clip coherent \
    color_conversion_disabled column_major common compile const continue cos cosh cross ddx ddy default defined degrees delete determinant discard distance do \
    dot double dst dword else enum equal exp exp2 explicit export extern external faceforward false filter fixed flat float floor \
    fma fmod for frac fract fragment frexp friend fwidth global goto group_uniforms groupshared half highp if import in inline \
    inout input instance instance_index int interface invariant inverse inversesqrt isfinite isinf isnan layout ldexp length \
    lerp light line lineadj linear lit log log10 log2 long lowp mad main matrix max mediump min mix mod modf mul mutable \
    namespace new nointerpolation noise noperspective normalize not operator out output packoffset partition pass patch \
    point pow precise precision private protected public radians rcp readonly real reflect refract register render_mode \
    resource restrict return round row_major rsqrt sample sampler saturate shader_type shared short sign signed sin sincos \
    sinh sizeof smooth smoothstep snorm source_color sqrt stateblock static stencil_mode step string struct subroutine superp \
    switch tan tanh tbuffer technique template texture this throw transpose triangle triangleadj true trunc try typedef \
    typename uint uniform union unorm unsigned using varying vector vertex virtual void volatile while writeonly \
    asm_fragment compile_fragment const_cast decl dynamic_cast globallycoherent pixelfragment pixelshader reinterpret_cast \
    stateblock_state static_cast technique10 technique11 vertexfragment vertexshader";
/// With a digit after them, these are types.
const STEMS: [&str; 23] = [
    "vec", "ivec", "uvec", "bvec", "dvec", "hvec", "fvec", "mat", "dmat", "float", "half", "fixed", "real", "double",
    "int", "uint", "bool", "dword", "min", "noise", "texture", "sampler", "image",
];
const PREFIXES: [&str; 9] =
    ["gl_", "ms_", "unity_", "webgl_", "hint_", "filter_", "repeat_enable", "repeat_disable", "sampler_"];

/// The identifiers in use in one scope.
#[derive(Clone, Debug, Default)]
pub struct Names {
    taken: UniqueNames,
    /// WGSL reserves many everyday words, which the other languages' code may keep.
    avoids_wgsl_words: bool,
}

pub fn is_reserved(name: &str) -> bool {
    static WORDS: LazyLock<FastSet<&str>> = LazyLock::new(|| RESERVED.split_whitespace().collect());
    let is_type = |stem: &&str| {
        name.strip_prefix(stem).is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    WORDS.contains(name) || STEMS.iter().any(is_type)
}

/// WGSL's built-in types and functions in lower case, apart from those in [`RESERVED`].
const WGSL_BUILT_INS: [&str; 9] = ["array", "bitcast", "dpdx", "dpdy", "f32", "i32", "ptr", "select", "u32"];

impl Names {
    /// The same scope, for code in `language`.
    pub fn in_language(self, language: Language) -> Self {
        Self { avoids_wgsl_words: language == Language::Wgsl, ..self }
    }

    /// Reserves `wanted`, adding a number if it is taken.
    pub fn numbered(&mut self, wanted: &str) -> String {
        self.taken.take(wanted)
    }

    /// Reserves a valid identifier made from `prefix` and `wanted`.
    pub fn prefixed(&mut self, prefix: &str, wanted: &str) -> String {
        if prefix.is_empty() {
            self.plain(wanted)
        } else {
            self.numbered(&format!("{prefix}{}", identifier(wanted).to_lowercase()))
        }
    }

    /// Reserves a valid identifier made from `wanted`, avoiding reserved words and prefixes.
    pub fn plain(&mut self, wanted: &str) -> String {
        let name = identifier(wanted).to_lowercase();
        let has_prefix = |prefix: &&str| name.starts_with(prefix) || prefix.strip_suffix('_') == Some(&name);
        let name = if PREFIXES.iter().any(has_prefix) { format!("my_{name}") } else { name };
        let is_wgsl_word = || wgsl::RESERVED.iter().chain(&WGSL_BUILT_INS).any(|word| *word == name);
        let is_taken = is_reserved(&name) || (self.avoids_wgsl_words && is_wgsl_word());
        self.numbered(&if is_taken { format!("{name}_value") } else { name })
    }
}
