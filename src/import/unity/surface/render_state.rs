//! The render state of a graph or of one of its materials, and the parameters that choose between several.

use super::{domain, is_lit, is_plain_surface, lobes, setting_in, target_class, target_kind};
use crate::graph::Domain;
use crate::import::unity::document::{Property, UnityDocument};
use crate::import::unity::json::{Fields, Json};
use crate::library::{CAST_SHADOWS, CULLS, DEPTH_WRITES, RECEIVE_SHADOWS, SURFACE_BLENDS, SURFACE_DEPTH_TESTS};

const SPRITE_DEPTH: &str = "a sprite's own depth test, depth writing or render queue is not carried over";
const OTHER_DEPTH_TEST: &str = "its depth test has no equal here, so the nearest one takes its place";
const UNFADED_SPECULAR: &str = "its alpha does not fade its reflections, as if Preserve Specular Lighting were on";

/// Unity's `CompareFunction`s. Less, which is 2, differs from Less Equal only where two surfaces coincide.
const DISABLED: i64 = 0;
const NEVER: i64 = 1;
const EQUAL: i64 = 3;
const LESS_EQUAL: i64 = 4;
const GREATER: i64 = 5;
const NOT_EQUAL: i64 = 6;
const GREATER_EQUAL: i64 = 7;
const ALWAYS: i64 = 8;

/// Unity's render queues. Those past the last opaque one are drawn after the skybox, from far to near.
const GEOMETRY_QUEUE: i64 = 2000;
const ALPHA_TEST_QUEUE: i64 = 2450;
const LAST_OPAQUE_QUEUE: i64 = 2500;
const TRANSPARENT_QUEUE: i64 = 3000;

/// The field of an added property that holds the label of its [`Switch`].
const SWITCH: &str = "RenderStateSwitch";

/// A part of the render state. It becomes a parameter if the graph's materials differ in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Blend,
    Cull,
    DepthTest,
    DepthWrite,
    CastShadows,
    ReceiveShadows,
    SortPriority,
    /// A surface that blends also clips. `blend` has no option for both.
    ClipsBlended,
    /// It multiplies, and its alpha does not fade the finished colour to white.
    MultipliesInFull,
    /// Alpha fades the diffuse light, and not the reflections.
    PreservesSpecular,
    /// The same holds while it adds, so `additive` must not multiply by alpha again.
    AddsSpecular,
    /// What it reflects is taken from what shows through it.
    ReflectionsCover,
    Refracts,
    SpecularWorkflow,
    /// A back face has its own normal, and not that of the front.
    FlipsNormal,
}

impl Switch {
    pub const ALL: [Self; 15] = [
        Self::Blend,
        Self::Cull,
        Self::DepthTest,
        Self::DepthWrite,
        Self::CastShadows,
        Self::ReceiveShadows,
        Self::SortPriority,
        Self::ClipsBlended,
        Self::MultipliesInFull,
        Self::PreservesSpecular,
        Self::AddsSpecular,
        Self::ReflectionsCover,
        Self::Refracts,
        Self::SpecularWorkflow,
        Self::FlipsNormal,
    ];

    fn label(self) -> &'static str {
        match self {
            Self::Blend => "Blend",
            Self::Cull => "Cull",
            Self::DepthTest => "Depth Test",
            Self::DepthWrite => "Depth Write",
            Self::ClipsBlended => "Clips While Blending",
            Self::CastShadows => "Cast Shadows",
            Self::ReceiveShadows => "Receive Shadows",
            Self::SortPriority => "Sort Priority",
            Self::MultipliesInFull => "Multiplies In Full",
            Self::PreservesSpecular => "Preserves Specular",
            Self::AddsSpecular => "Adds Specular",
            Self::ReflectionsCover => "Reflections Cover",
            Self::Refracts => "Refracts",
            Self::SpecularWorkflow => "Specular Workflow",
            Self::FlipsNormal => "Flips Back Normals",
        }
    }

    /// Empty for a boolean or a number.
    fn options(self) -> &'static [&'static str] {
        match self {
            Self::Blend => &SURFACE_BLENDS,
            Self::Cull => &CULLS,
            Self::DepthTest => &SURFACE_DEPTH_TESTS,
            Self::DepthWrite => &DEPTH_WRITES,
            Self::CastShadows => &CAST_SHADOWS,
            Self::ReceiveShadows => &RECEIVE_SHADOWS,
            _ => &[],
        }
    }

    /// The property for it, in a graph with this render state.
    pub fn property(self, of_graph: &RenderState) -> Property {
        let mut property = match self {
            Self::SortPriority => Property::added_integer(self.label(), of_graph.sort_priority),
            _ => Property::added(self.label(), self.options(), of_graph.value(self) as usize),
        };
        property.fields[SWITCH] = self.label().into();
        Property { category: Some("Surface Options".to_owned()), ..property }
    }

    pub fn of(property: &Property) -> Option<Self> {
        Self::ALL.into_iter().find(|switch| property.fields[SWITCH] == switch.label())
    }

    /// The index of its property, if the graph has one.
    pub fn find(self, document: &UnityDocument) -> Option<usize> {
        document.properties.iter().position(|property| Self::of(property) == Some(self))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BlendMode {
    Alpha,
    Premultiply,
    Additive,
    Multiply,
}

/// How a surface that blends is combined with what lies behind it.
#[derive(Clone, Copy)]
struct Blending {
    mode: BlendMode,
    preserves_specular: bool,
    reflections_cover: bool,
    multiplies_in_full: bool,
}

impl Blending {
    fn of(document: &UnityDocument, setting: impl Fn(&[&str]) -> Option<i64>) -> Self {
        let is_hdrp = is_hdrp(document);
        let mode = match (setting(&["blendmode"]).filter(|_| is_hdrp), setting(&["alphamode"])) {
            // These ignore the mode that their pipeline's target holds.
            _ if ["Canvas", "Decal"].contains(&target_kind(document)) => BlendMode::Alpha,
            (Some(4), _) | (None, Some(1)) => BlendMode::Premultiply,
            (Some(1), _) | (None, Some(2)) => BlendMode::Additive,
            (None, Some(3)) => BlendMode::Multiply,
            _ => BlendMode::Alpha,
        };
        let is_lit = is_plain_surface(document) && is_lit(document);
        let preserves = setting(&["blendmodepreservespecular", "blendpreservespecular"]);
        // A material that has that option was saved by a later URP than its graph may have been.
        if mode == BlendMode::Premultiply && has_old_premultiply(document) && preserves.is_none() {
            return Self {
                mode: BlendMode::Alpha,
                preserves_specular: is_lit,
                reflections_cover: is_lit,
                multiplies_in_full: false,
            };
        }
        let multiplies_in_full = mode == BlendMode::Multiply && (is_lit || !modulates_by_alpha(document));
        Self { mode, preserves_specular: is_lit && preserves == Some(1), reflections_cover: false, multiplies_in_full }
    }

    fn fades_only_diffuse(self) -> bool {
        self.preserves_specular && matches!(self.mode, BlendMode::Alpha | BlendMode::Additive)
    }
}

#[derive(Clone, Copy)]
pub struct RenderState {
    /// `None` if it is opaque.
    blending: Option<Blending>,
    clips: bool,
    cull: &'static str,
    /// One of Unity's `CompareFunction`s.
    depth_test: i64,
    writes_depth: bool,
    /// `None` if its target has no such setting.
    casts_shadows: Option<bool>,
    receives_shadows: bool,
    sort_priority: i64,
    refracts: bool,
    is_specular: bool,
    flips_normal: bool,
}

pub fn is_hdrp(document: &UnityDocument) -> bool {
    target_class(document).starts_with("HD")
}

/// Whether Premultiply has the shader multiply the diffuse colour by alpha, as it does in the built-in pipeline and
/// before URP 13. Such a shader also takes what it reflects from what shows through.
fn has_old_premultiply(document: &UnityDocument) -> bool {
    let is_old = |(class, fields): &(String, Json)| class.starts_with("BuiltIn") || fields.integer("m_SGVersion") == 0;
    is_plain_surface(document) && !is_hdrp(document) && document.targets.first().is_some_and(is_old)
}

/// Whether Multiply fades the base colour to white by alpha, before any lighting. That came with URP 13's Premultiply.
pub fn modulates_by_alpha(document: &UnityDocument) -> bool {
    is_plain_surface(document) && !has_old_premultiply(document)
}

impl RenderState {
    pub fn of(document: &UnityDocument) -> Self {
        Self::overridden(document, &Json::Null)
    }

    /// `overrides` holds fields that take the place of the target's.
    pub fn overridden(document: &UnityDocument, overrides: &Json) -> Self {
        let objects = || [overrides].into_iter().chain(document.targets.iter().map(|(_, fields)| fields));
        let setting = |names: &[&str]| setting_in(objects(), names);
        let is_hdrp = is_hdrp(document);
        let is_sprite = target_kind(document).starts_with("Sprite") || domain(document) == Domain::Sprite;
        let is_decal = target_kind(document) == "Decal";

        let has_transparent_type = setting(&["surfacetype"]) == Some(1);
        let can_refract = lobes::refraction_model(document).is_some();
        let refracts = can_refract && has_transparent_type && setting(&["refractionmodel"]) > Some(0);
        // A refracting surface shows what is behind it by itself.
        let blends = is_sprite || has_transparent_type && !refracts || is_decal;
        let threshold = document.nodes[document.output].input("AlphaClipThreshold");
        let has_threshold =
            threshold.is_some_and(|slot| document.is_wired(slot) || slot.fields.number("m_Value") > Some(0.0));
        let is_two_sided = is_sprite || setting(&["twosided", "doublesided", "doublesidedmode"]) > Some(0);
        let face = setting(&["renderface"]).unwrap_or(if is_two_sided { 0 } else { 2 });
        // HDRP's depth options are those of its transparent surfaces.
        let has_depth_options = !is_decal && (has_transparent_type || !is_hdrp);
        let forces_writing = match is_hdrp {
            true => (blends && setting(&["zwrite"]) == Some(1)).then_some(true),
            false => setting(&["zwritecontrol"]).filter(|control| *control > 0).map(|control| control == 1),
        };
        let has_shadow_options = is_plain_surface(document) && !is_decal;
        Self {
            blending: blends.then(|| Blending::of(document, setting)),
            clips: setting(&["alphaclip", "alphatest"]).map_or(has_threshold, |clips| clips == 1),
            cull: ["none", "front", "back"][face.clamp(0, 2) as usize],
            depth_test: setting(&["ztestmode", "ztest"]).filter(|_| has_depth_options).unwrap_or(LESS_EQUAL),
            writes_depth: forces_writing.filter(|_| has_depth_options).unwrap_or(!blends),
            casts_shadows: setting(&["castshadows"]).filter(|_| has_shadow_options).map(|casts| casts != 0),
            // An unlit target saves this too, but neither shows nor reads it.
            receives_shadows: !(has_shadow_options && is_lit(document) && setting(&["receiveshadows"]) == Some(0)),
            sort_priority: setting(&["sortpriority"]).filter(|_| is_hdrp && has_transparent_type).unwrap_or(0),
            refracts,
            is_specular: setting(&["workflowmode", "model"]) == Some(0),
            flips_normal: is_hdrp && setting(&["doublesidedmode"]) != Some(1),
        }
    }

    /// The render queue that follows from its Surface Type and Alpha Clipping.
    pub fn automatic_queue(&self) -> i64 {
        match self.blending {
            Some(_) => TRANSPARENT_QUEUE,
            None if self.clips => ALPHA_TEST_QUEUE,
            None => GEOMETRY_QUEUE,
        }
    }

    /// The same, drawn in this render queue.
    pub fn in_queue(self, queue: i64) -> Self {
        let sort_priority = if self.blending.is_some() || queue > LAST_OPAQUE_QUEUE {
            queue.saturating_sub(TRANSPARENT_QUEUE)
        } else if self.has_own_depth() {
            queue.saturating_sub(self.automatic_queue())
        } else {
            // The depth test hides the order of plain opaque surfaces.
            0
        };
        Self { sort_priority, ..self }
    }

    fn has_own_depth(&self) -> bool {
        self.is_on(Switch::DepthTest) || self.is_on(Switch::DepthWrite)
    }

    /// The `blend` option.
    pub fn blend(&self) -> &'static str {
        match self.blending {
            Some(Blending { mode: BlendMode::Additive, .. }) => "additive",
            Some(Blending { mode: BlendMode::Multiply, .. }) => "multiply",
            Some(blending) if blending.mode == BlendMode::Premultiply || blending.fades_only_diffuse() => {
                "premultiplied"
            }
            Some(_) => "blend",
            None if self.clips => "clip",
            None => "opaque",
        }
    }

    fn blend_mode(&self) -> Option<BlendMode> {
        self.blending.map(|blending| blending.mode)
    }

    /// Its choice for a switch that is an option of the output, and otherwise `None`.
    pub fn option(&self, switch: Switch) -> Option<&'static str> {
        Some(match switch {
            Switch::Blend => self.blend(),
            Switch::Cull => self.cull,
            Switch::DepthTest => match self.depth_test {
                EQUAL => "less_equal",
                GREATER | GREATER_EQUAL => "greater",
                DISABLED | NOT_EQUAL | ALWAYS => "always",
                _ => "less",
            },
            Switch::DepthWrite => match (self.writes_depth, self.blending.is_some()) {
                (true, true) => "on",
                (false, false) => "off",
                _ => "auto",
            },
            // A transparent surface casts a shadow too, and its alpha does not fade that.
            Switch::CastShadows => match self.casts_shadows {
                Some(true) if self.blending.is_some() || !self.writes_depth => "on",
                Some(false) => "off",
                _ => "auto",
            },
            Switch::ReceiveShadows if self.receives_shadows => "on",
            Switch::ReceiveShadows => "off",
            _ => return None,
        })
    }

    /// The position of its option, its number, or 0 or 1 for a boolean.
    pub fn value(&self, switch: Switch) -> i64 {
        let fades_only_diffuse = self.blending.is_some_and(Blending::fades_only_diffuse);
        match switch {
            Switch::Blend
            | Switch::Cull
            | Switch::DepthTest
            | Switch::DepthWrite
            | Switch::CastShadows
            | Switch::ReceiveShadows => {
                switch.options().iter().position(|option| Some(*option) == self.option(switch)).unwrap_or(0) as i64
            }
            Switch::SortPriority => self.sort_priority,
            Switch::ClipsBlended => i64::from(self.blending.is_some() && self.clips),
            Switch::MultipliesInFull => i64::from(self.blending.is_some_and(|blending| blending.multiplies_in_full)),
            Switch::PreservesSpecular => i64::from(fades_only_diffuse),
            Switch::AddsSpecular => i64::from(fades_only_diffuse && self.blend_mode() == Some(BlendMode::Additive)),
            Switch::ReflectionsCover => i64::from(self.blending.is_some_and(|blending| blending.reflections_cover)),
            Switch::Refracts => i64::from(self.refracts),
            Switch::SpecularWorkflow => i64::from(self.is_specular),
            Switch::FlipsNormal => i64::from(self.flips_normal),
        }
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        self.value(switch) != 0
    }

    /// What of it is only approximated in this graph.
    pub fn warnings(&self, document: &UnityDocument) -> Vec<&'static str> {
        let is_drawn_apart = self.has_own_depth() || self.sort_priority != 0;
        let fades_specular =
            |blending: Blending| blending.mode == BlendMode::Premultiply && !blending.preserves_specular;
        let cases = [
            (is_hdrp(document) && is_lit(document) && self.blending.is_some_and(fades_specular), UNFADED_SPECULAR),
            ([NEVER, EQUAL, NOT_EQUAL, GREATER_EQUAL].contains(&self.depth_test), OTHER_DEPTH_TEST),
            (is_drawn_apart && domain(document) == Domain::Sprite, SPRITE_DEPTH),
        ];
        cases.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning).collect()
    }
}
