//! The Unity passes that an export needs, and its render queue.

use crate::compile::{Blend, Cull};
use crate::export::lighting::Lighting;
use crate::export::model::{ExportModel, Pass};
use crate::graph::{Builtin, Domain, OUTPUT};

/// URP's 3D renderers draw one pass for each of these `LightMode` tags, in this order.
pub const URP_MODES: [&str; 3] = ["SRPDefaultUnlit", "UniversalForward", "UniversalForwardOnly"];

/// A Unity render pipeline.
#[derive(Clone, Copy, PartialEq)]
pub enum Pipeline {
    Universal,
    BuiltIn,
}

/// The purpose of a Unity pass.
#[derive(Clone, Copy, PartialEq)]
pub enum PassRole {
    Color,
    /// The colour without lighting, for URP's 2D renderer, which sets no 3D lights.
    Color2d,
    /// The built-in pipeline draws a lit surface again for each further light.
    AddedLight,
    Shadow,
    Depth,
    Normals,
    /// The albedo and emission, for the lightmapper.
    Meta,
    /// The one pass of a sprite or a UI element.
    Sprite,
    /// The one pass of a full-screen effect.
    Screen,
}

/// One ShaderLab `Pass`, generated from a pass of the graph.
#[derive(Clone, Copy)]
pub struct Draw<'d> {
    pub pass: &'d Pass,
    /// The index in `ExportModel::passes`.
    pub number: usize,
    pub cull: &'static str,
    pub role: PassRole,
    /// Empty for a pass that every renderer draws.
    pub light_mode: &'static str,
}

/// A Unity render queue.
#[derive(Clone, Copy, PartialEq)]
pub enum Queue {
    Geometry,
    AlphaTest,
    /// The first queue that URP draws as transparent, and so with each pass's own depth test.
    AfterOpaques,
    Transparent,
}

impl Queue {
    pub fn of(model: &ExportModel, pipeline: Pipeline) -> Self {
        let any = |holds: fn(&Pass) -> bool| model.passes.iter().any(holds);
        // The skybox is drawn after opaque objects, over anything that wrote no depth.
        let hides_nothing = any(|pass| pass.state.blends() || !pass.state.writes_depth());
        let draws_when_hidden = any(|pass| pass.state.draws_when_hidden());
        // The scene's colour and depth are copied after the skybox.
        let reads_scene = any(|pass| !pass.code.drawn.is_empty());
        if hides_nothing || reads_scene || model.sort_priority() != 0 || model.domain != Domain::Surface {
            Self::Transparent
        } else if pipeline == Pipeline::Universal && (model.passes.len() > 1 || draws_when_hidden) {
            // In the opaque queues, depth priming keeps only the fragments at the depth that `DepthOnly` drew.
            Self::AfterOpaques
        } else if any(|pass| pass.state.blend == Blend::Clip) {
            Self::AlphaTest
        } else {
            Self::Geometry
        }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::Geometry => "Geometry",
            Self::AlphaTest => "AlphaTest",
            Self::AfterOpaques => "AlphaTest+51",
            Self::Transparent => "Transparent",
        }
    }

    /// Whether URP's screen-space shadows, ambient occlusion and decals are computed for its surfaces.
    pub fn is_opaque(self) -> bool {
        matches!(self, Self::Geometry | Self::AlphaTest)
    }
}

/// The `Cull` mode of each draw of a pass. With `splits`, a blended two-sided pass draws its back faces first.
pub fn culls(pass: &Pass, splits: bool) -> &'static [&'static str] {
    match pass.state.cull {
        Cull::Back => &["Back"],
        Cull::Front => &["Front"],
        _ if splits && pass.state.blend.draws_back_faces_first() => &["Front", "Back"],
        _ => &["Off"],
    }
}

/// Whether URP has enough light modes to draw back and front faces separately.
pub fn urp_can_split(model: &ExportModel) -> bool {
    model.passes.iter().map(|pass| culls(pass, true).len()).sum::<usize>() <= URP_MODES.len()
}

/// Whether the output has a `ShadowCaster` pass. The built-in pipeline also draws its depth texture with that pass.
pub fn has_shadow_caster(model: &ExportModel, output: &Pass, pipeline: Pipeline) -> bool {
    let is_for_depth = pipeline == Pipeline::BuiltIn && Queue::of(model, pipeline).is_opaque();
    is_for_depth || output.state.is_in_shadow_maps(output.code.reads_builtin(Builtin::BlurredScene))
}

/// A SubShader's passes. The colour passes come first, in the model's order.
pub fn draws(model: &ExportModel, pipeline: Pipeline) -> Vec<Draw<'_>> {
    let role = match model.domain {
        Domain::Surface => return mesh_draws(model, pipeline),
        Domain::Sprite => PassRole::Sprite,
        Domain::Screen => PassRole::Screen,
    };
    Vec::from_iter(model.passes.first().map(|pass| Draw { pass, number: 0, cull: "Off", role, light_mode: "" }))
}

fn mesh_draws(model: &ExportModel, pipeline: Pipeline) -> Vec<Draw<'_>> {
    let splits = pipeline == Pipeline::BuiltIn || urp_can_split(model);
    let mut draws = Vec::new();
    for (number, pass) in model.passes.iter().enumerate() {
        let draw = |&cull| Draw { pass, number, cull, role: PassRole::Color, light_mode: "ForwardBase" };
        draws.extend(culls(pass, splits).iter().map(draw));
    }
    let output = draws.iter().copied().find(|draw| draw.pass.id == OUTPUT);
    if pipeline == Pipeline::Universal {
        // A lone pass takes the last mode, since the deferred renderer skips an opaque `UniversalForward`.
        let [first, _, last] = URP_MODES;
        let modes = if draws.len() > 2 { &URP_MODES[..] } else { &[first, last] };
        for (draw, mode) in draws.iter_mut().rev().zip(modes.iter().rev()) {
            draw.light_mode = mode;
        }
        // The 2D renderer draws the first mode and one pass of its own, for which the output has priority.
        let unseen = draws.iter().copied().filter(|draw| draw.light_mode != first);
        let chosen = unseen.max_by_key(|draw| draw.pass.id == OUTPUT);
        draws.extend(chosen.map(|draw| Draw { role: PassRole::Color2d, light_mode: "Universal2D", ..draw }));
    } else {
        // A further light cannot be added to a colour that has multiplied the picture already.
        let lit = draws.iter().filter(|draw| draw.pass.is_lit() && draw.pass.state.blend != Blend::Multiply);
        let added: Vec<_> =
            lit.map(|&draw| Draw { role: PassRole::AddedLight, light_mode: "ForwardAdd", ..draw }).collect();
        draws.extend(added);
    }
    if let Some(caster) = output.filter(|draw| has_shadow_caster(model, draw.pass, pipeline)) {
        let cull = culls(caster.pass, false)[0];
        draws.push(Draw { role: PassRole::Shadow, light_mode: "ShadowCaster", cull, ..caster });
    }
    if let Some(solid) = output.filter(|draw| !draw.pass.state.blends()) {
        // What reads the scene must not be in the depth texture itself.
        if pipeline == Pipeline::Universal && solid.pass.code.drawn.is_empty() {
            draws.push(Draw { role: PassRole::Depth, light_mode: "DepthOnly", ..solid });
            draws.push(Draw { role: PassRole::Normals, light_mode: "DepthNormalsOnly", ..solid });
        }
    }
    if let Some(lit) = output.filter(|draw| matches!(draw.pass.lighting, Lighting::Standard(_))) {
        // A triangle may face either way in a lightmap.
        draws.push(Draw { role: PassRole::Meta, light_mode: "Meta", cull: "Off", ..lit });
    }
    draws
}
