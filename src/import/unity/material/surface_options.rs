//! Reads a material's Surface Options, which override its graph's render state.

use super::UnityMaterial;
use crate::import::Report;
use crate::import::unity::document::UnityDocument;
use crate::import::unity::json::Fields;
use crate::import::unity::surface::{self, RenderState};

const HDRP_ALPHA_TEST: &str = "m_AlphaTest";
const HDRP_DOUBLE_SIDED: &str = "m_DoubleSidedMode";
/// The `_DoubleSidedNormalMode` None. The others are Flip and Mirror.
const HDRP_SAME_NORMAL: f64 = 2.0;

struct Setting {
    /// The material's property.
    property: &'static str,
    /// The field of the graph's target.
    field: &'static str,
}

const URP: [Setting; 10] = [
    Setting { property: "_WorkflowMode", field: "m_WorkflowMode" },
    Setting { property: "_Surface", field: "m_SurfaceType" },
    Setting { property: "_Blend", field: "m_AlphaMode" },
    Setting { property: "_BlendModePreserveSpecular", field: "m_BlendModePreserveSpecular" },
    Setting { property: "_Cull", field: "m_RenderFace" },
    Setting { property: "_ZWriteControl", field: "m_ZWriteControl" },
    Setting { property: "_ZTest", field: "m_ZTestMode" },
    Setting { property: "_AlphaClip", field: "m_AlphaClip" },
    Setting { property: "_CastShadows", field: "m_CastShadows" },
    Setting { property: "_ReceiveShadows", field: "m_ReceiveShadows" },
];
const BUILT_IN: [Setting; 6] = [
    Setting { property: "_BUILTIN_Surface", field: "m_SurfaceType" },
    Setting { property: "_BUILTIN_Blend", field: "m_AlphaMode" },
    Setting { property: "_BUILTIN_CullMode", field: "m_RenderFace" },
    Setting { property: "_BUILTIN_ZWriteControl", field: "m_ZWriteControl" },
    Setting { property: "_BUILTIN_ZTest", field: "m_ZTestMode" },
    Setting { property: "_BUILTIN_AlphaClip", field: "m_AlphaClip" },
];
const HDRP: [Setting; 9] = [
    Setting { property: "_SurfaceType", field: "m_SurfaceType" },
    Setting { property: "_BlendMode", field: "m_BlendMode" },
    Setting { property: "_EnableBlendModePreserveSpecularLighting", field: "m_BlendPreserveSpecular" },
    Setting { property: "_TransparentZWrite", field: "m_ZWrite" },
    Setting { property: "_ZTestTransparent", field: "m_ZTest" },
    Setting { property: "_TransparentSortPriority", field: "m_SortPriority" },
    Setting { property: "_RefractionModel", field: "m_RefractionModel" },
    Setting { property: "_AlphaCutoffEnable", field: HDRP_ALPHA_TEST },
    Setting { property: "_DoubleSidedEnable", field: HDRP_DOUBLE_SIDED },
];

/// The settings that a graph's materials can override. HDRP always lets them, and the others only if the target does.
fn settings_of(graph: &UnityDocument) -> &'static [Setting] {
    if !surface::is_plain_surface(graph) || surface::target_kind(graph) == "Decal" {
        &[]
    } else if has_target(graph, "HD") {
        &HDRP
    } else if field_of(graph, "m_AllowMaterialOverride") != Some(1.0) {
        &[]
    } else if has_target(graph, "BuiltIn") {
        &BUILT_IN
    } else {
        &URP
    }
}

fn has_target(graph: &UnityDocument, pipeline: &str) -> bool {
    graph.targets.iter().any(|(class, _)| class.starts_with(pipeline))
}

fn field_of(graph: &UnityDocument, field: &str) -> Option<f64> {
    graph.targets.iter().find_map(|(_, fields)| fields.number(field))
}

/// The render state with which Unity draws a material of this graph.
pub fn render_state(graph: &UnityDocument, material: &UnityMaterial) -> RenderState {
    let value = |setting: &Setting| {
        let own = material.number(setting.property)?;
        Some(match setting.field {
            // HDRP compiles no clipping into a graph that has it off.
            HDRP_ALPHA_TEST => own.min(field_of(graph, HDRP_ALPHA_TEST)?),
            // The graph's modes are Disabled, Enabled, Flipped Normals and Mirrored Normals.
            HDRP_DOUBLE_SIDED if own > 0.0 => match material.number("_DoubleSidedNormalMode") {
                Some(HDRP_SAME_NORMAL) => 1.0,
                Some(_) => 2.0,
                None => field_of(graph, HDRP_DOUBLE_SIDED).unwrap_or(0.0).max(1.0),
            },
            _ => own,
        })
    };
    let overrides = settings_of(graph).iter().filter_map(|setting| Some((setting.field, value(setting)?)));
    let state = RenderState::overridden(graph, &overrides.collect());
    // HDRP works out the queue from the Sorting Priority.
    if has_target(graph, "HD") { state } else { state.in_queue(render_queue(graph, material, state.automatic_queue())) }
}

/// The queue of a material of URP or the built-in pipeline. It is the material's own even without Material Override.
fn render_queue(graph: &UnityDocument, material: &UnityMaterial, automatic: i64) -> i64 {
    let prefix = if has_target(graph, "BuiltIn") { "_BUILTIN" } else { "" };
    let [control, offset] = ["_QueueControl", "_QueueOffset"].map(|name| material.number(&format!("{prefix}{name}")));
    match material.render_queue() {
        // With Queue Control on Auto, the queue that was saved is replaced.
        Some(saved) if control != Some(0.0) => saved as i64,
        None if control == Some(1.0) => automatic,
        _ => automatic.saturating_add(offset.unwrap_or(0.0) as i64),
    }
}

/// Warns of the options that the material loses, unless its graph has the same warning.
pub fn report_losses(graph: &UnityDocument, material: &UnityMaterial, report: &mut Report) {
    let of_graph = RenderState::of(graph).warnings(graph);
    for warning in
        render_state(graph, material).warnings(graph).into_iter().filter(|warning| !of_graph.contains(warning))
    {
        report.warn(warning.to_owned());
    }
}
