//! The `#pragma`s that declare each pass's shader variants.
//!
//! Each Unity release has its own version of URP, so `UNITY_VERSION` says which keywords exist. URP strips only the
//! variants of keywords that it knows: any other keyword would double the size of a build.

use super::draws::{Draw, PassRole, Pipeline, Queue};
use crate::export::lighting::Lighting;

const URP_LIGHTS: &str = "\
#pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
#pragma multi_compile _ _ADDITIONAL_LIGHTS
#pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
#pragma multi_compile_fragment _ _SHADOWS_SOFT
#pragma multi_compile_fragment _ _LIGHT_COOKIES
#pragma multi_compile_fragment _ _LIGHT_LAYERS
#if UNITY_VERSION >= 60010000
#pragma multi_compile _ _CLUSTER_LIGHT_LOOP
#elif UNITY_VERSION >= 202220
#pragma multi_compile _ _FORWARD_PLUS
#endif";

const URP_REFLECTION_PROBES: &str = "\
#pragma multi_compile_fragment _ _REFLECTION_PROBE_BLENDING
#pragma multi_compile_fragment _ _REFLECTION_PROBE_BOX_PROJECTION
#if UNITY_VERSION >= 60010000
#pragma multi_compile_fragment _ _REFLECTION_PROBE_ATLAS
#endif
#if UNITY_VERSION >= 60030000
#pragma multi_compile_fragment _ REFLECTION_PROBE_ROTATION
#endif";

/// Probe volumes are read from structured buffers, which need shader model 4.5.
const URP_BAKED_LIGHT: &str = "\
#pragma multi_compile _ LIGHTMAP_ON
#pragma multi_compile _ DYNAMICLIGHTMAP_ON
#pragma multi_compile _ DIRLIGHTMAP_COMBINED
#pragma multi_compile _ LIGHTMAP_SHADOW_MIXING
#pragma multi_compile _ SHADOWS_SHADOWMASK
#if UNITY_VERSION >= 60000000
#pragma multi_compile _ PROBE_VOLUMES_L1 PROBE_VOLUMES_L2
#pragma target 4.5 PROBE_VOLUMES_L1
#pragma target 4.5 PROBE_VOLUMES_L2
#endif
#if UNITY_VERSION >= 60010000
#pragma multi_compile_fragment _ LIGHTMAP_BICUBIC_SAMPLING
#endif";

const URP_OCCLUSION: &str = "#pragma multi_compile_fragment _ _SCREEN_SPACE_OCCLUSION";
const URP_DECALS: &str = "#pragma multi_compile_fragment _ _DBUFFER_MRT1 _DBUFFER_MRT2 _DBUFFER_MRT3";

/// Decals read the rendering layer that each opaque surface wrote.
const URP_WRITE_LAYERS: &str = "\
#if UNITY_VERSION >= 202220
#pragma multi_compile_fragment _ _WRITE_RENDERING_LAYERS
#endif";

/// A Rect Mask 2D turns on the first, and a Mask the second.
const UI_MASKS: &str = "\
#pragma multi_compile_local _ UNITY_UI_CLIP_RECT
#pragma multi_compile_local _ UNITY_UI_ALPHACLIP";

/// Without this option, all instances in a batch would share one rendering layer mask.
const INSTANCED_LAYERS: &str = "#pragma instancing_options renderinglayer";
const FOG: &str = "#pragma multi_compile_fog";

fn universal(draw: &Draw<'_>, queue: Queue) -> Vec<&'static str> {
    match draw.role {
        PassRole::Color if draw.pass.lighting == Lighting::Custom => {
            let mut blocks = vec![INSTANCED_LAYERS, FOG, URP_LIGHTS, URP_BAKED_LIGHT];
            if queue.is_opaque() {
                blocks.extend([URP_OCCLUSION, URP_WRITE_LAYERS]);
            }
            blocks
        }
        PassRole::Color if draw.pass.is_lit() => {
            let mut blocks = vec![INSTANCED_LAYERS, FOG, URP_LIGHTS, URP_REFLECTION_PROBES, URP_BAKED_LIGHT];
            if queue.is_opaque() {
                blocks.extend([URP_OCCLUSION, URP_DECALS, URP_WRITE_LAYERS]);
            }
            blocks
        }
        PassRole::Color if queue.is_opaque() => vec![INSTANCED_LAYERS, URP_WRITE_LAYERS],
        PassRole::Shadow => vec!["#pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW"],
        PassRole::Normals => {
            vec![INSTANCED_LAYERS, "#pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT", URP_WRITE_LAYERS]
        }
        _ => Vec::new(),
    }
}

fn built_in(draw: &Draw<'_>) -> Vec<&'static str> {
    let [base, added] = match draw.pass.state.ignores_shadows {
        true => ["#pragma multi_compile_fwdbase novertexlight noshadow", "#pragma multi_compile_fwdadd"],
        false => ["#pragma multi_compile_fwdbase novertexlight", "#pragma multi_compile_fwdadd_fullshadows"],
    };
    match draw.role {
        PassRole::Color if draw.pass.is_lit() => vec![base, FOG],
        PassRole::AddedLight => vec![added, FOG],
        PassRole::Shadow => vec!["#pragma multi_compile_shadowcaster"],
        _ => Vec::new(),
    }
}

/// The variant `#pragma` lines of one pass.
pub fn lines(draw: &Draw<'_>, pipeline: Pipeline, queue: Queue) -> Vec<&'static str> {
    let blocks = match pipeline {
        // Instanced sprites would take their colour and flip from elsewhere.
        _ if draw.role == PassRole::Sprite => return UI_MASKS.lines().collect(),
        _ if draw.role == PassRole::Screen => return Vec::new(),
        Pipeline::Universal => universal(draw, queue),
        Pipeline::BuiltIn => built_in(draw),
    };
    let instancing = (draw.role != PassRole::Meta).then_some("#pragma multi_compile_instancing");
    instancing.into_iter().chain(blocks).flat_map(str::lines).collect()
}
