//! How an engine lights a pass, and which of the pass's inputs it is given for that.

use super::builder::Translation;
use crate::compile::{Analysis, Arg, Field, Source, Typed};
use crate::diagnostic::{Diagnostic, Subject};
use crate::graph::{Graph, NodeIndex};
use crate::library::{Body, LitInput, Type};

/// The field of a pass's `Shading` struct that is summed over the lights.
pub const PER_LIGHT: &str = "per_light";

#[derive(Clone, Debug, PartialEq)]
pub enum Lighting {
    Unlit,
    /// By the engine's own model, from these fields of `Shading`.
    Standard(Vec<LitInput>),
    /// The engine's light loop sums `per_light`, and adds `color`.
    Custom,
}

/// What an engine does with an input of `lit`. Giving any but the first two kinds is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LitSupport {
    Given,
    /// Worked out by the shader, and given as emission: see [`super::transmission`].
    Emitted,
    /// With what the engine does instead.
    Nearest(&'static str),
    Ignored,
    /// With the way round it.
    Refused(&'static str),
}

impl LitSupport {
    pub const NO_LOBE: Self = Self::Refused("leave it out, or build the look in a `custom_lit` output");
    pub const NO_UNLIT: Self = Self::Refused("leave it out, or use the `unlit` output");
}

/// The lighting of the output or a mesh pass, and the fields that the engine needs for it.
pub struct PassInputs {
    pub lighting: Lighting,
    pub fields: Vec<Field>,
    /// The node whose loop the engine runs.
    pub light_loop: Option<NodeIndex>,
}

impl PassInputs {
    /// A colour and an alpha that no light reaches. `None` if the colour is left out.
    pub fn unlit(typed: &Typed, color: &str, alpha: &'static str) -> Option<Self> {
        let mut fields = vec![Field::color("color", typed.wired(color)?.clone())];
        fields.extend(Field::of(typed, alpha).map(|field| Field { name: "alpha", ..field }));
        fields.extend(Field::of(typed, "cutoff"));
        Some(Self { lighting: Lighting::Unlit, fields, light_loop: None })
    }

    /// The inputs of the output or a mesh pass.
    pub(super) fn of(
        graph: &Graph,
        analysis: &Analysis,
        node: NodeIndex,
        to: Translation<'_>,
        problems: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let typed = analysis.node(node)?;
        let is_shaded = matches!(typed.def.body, Body::Output(Some(_)));
        let is_lit_by_engine = is_shaded && !typed.is_light_loop() && to.dialect.has_lighting();
        let color = match typed.arg("color") {
            _ if is_shaded && !is_lit_by_engine => Arg { source: Source::Output { node, output: 0 }, ty: Type::Vec3 },
            color => color?.clone(),
        };
        let mut inputs =
            Self { lighting: Lighting::Unlit, fields: vec![Field::color("color", color)], light_loop: None };
        inputs.fields.extend(["alpha", "cutoff"].into_iter().filter_map(|port| Field::of(typed, port)));
        if is_lit_by_engine {
            inputs.add_lit_inputs(graph, analysis, &graph[node].id, typed, to, problems);
        } else if let Source::Output { node, .. } = inputs.fields[0].arg.source
            && let Some(source) = analysis.node(node).filter(|source| source.is_light_loop())
            && to.dialect.has_light_loop()
        {
            let unset = Arg { source: Source::Unset, ty: Type::Vec3 };
            inputs.fields[0] = Field::of(source, "color")?;
            inputs.fields.push(Field::color(PER_LIGHT, source.wired(PER_LIGHT).cloned().unwrap_or(unset)));
            inputs.lighting = Lighting::Custom;
            inputs.light_loop = Some(node);
        }
        Some(inputs)
    }

    fn add_lit_inputs(
        &mut self,
        graph: &Graph,
        analysis: &Analysis,
        id: &str,
        typed: &Typed,
        to: Translation<'_>,
        problems: &mut Vec<Diagnostic>,
    ) {
        let title = to.engine.title();
        let mut given = Vec::new();
        for &input in LitInput::ALL {
            let Some((position, port)) = typed.def.input(input.name()) else { continue };
            let support = to.dialect.lit_support(input);
            if matches!(support, LitSupport::Given | LitSupport::Nearest(_)) && typed.takes(position) {
                self.fields.extend(Field::of(typed, input.name()));
                given.push(input);
            }
            let lobe = port.section.as_deref().unwrap_or(input.name());
            let problem = match support {
                _ if graph.input(id, input.name()).is_none() => continue,
                LitSupport::Given | LitSupport::Emitted => continue,
                LitSupport::Nearest(instead) => Diagnostic::error(format!("{title} {instead}")).into_warning(),
                LitSupport::Ignored if super::preview_only::is_self_shadow(analysis, typed, input) => continue,
                LitSupport::Ignored => {
                    Diagnostic::error(format!("{title} lights the surface in its own way, without this")).into_warning()
                }
                // One message for a lobe is enough, and without its switch a lobe does nothing.
                LitSupport::Refused(_) if !port.is_lobe_switch || is_default(typed, position) => continue,
                LitSupport::Refused(help) => {
                    Diagnostic::error(format!("{title}'s lit model has no {lobe} input")).help(help)
                }
            };
            problems.push(problem.on(Subject::port(id, input.name())));
        }
        self.lighting = Lighting::Standard(given);
    }
}

/// What a surface that is not metal reflects head on, as an expression in GLSL or HLSL.
pub const DIELECTRIC_F0: &str =
    "shading.specular_color * (shading.ior == 0.0 ? 1.0 : pow(abs((shading.ior - 1.0) / (shading.ior + 1.0)), 2.0))";

/// An `MsSceneLight` that is off, in GLSL.
pub const NO_LIGHT: &str = "MsSceneLight(vec3(0.0), 0.0, vec3(0.0), 1.0, vec3(0.0), 0.0)";

pub fn is_default(typed: &Typed, input: usize) -> bool {
    let default = typed.def.inputs[input].default_channels();
    typed.args[input].as_ref().is_some_and(|arg| matches!(arg.source, Source::Literal { channels, .. } if default.is_some_and(|default| default[..3] == channels[..3])))
}
