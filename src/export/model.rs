//! The input to every exporter: a graph's passes as code in the engine's language, with their uniforms and textures.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::code::{Layout, PassCode, StageCode};
use super::drawn::OffscreenPass;
use super::extents::SceneExtents;
use super::images::ExportedImage;
use super::lighting::Lighting;
use super::romanized::romanized;
use crate::compile::{Blend, Filter, RenderState, Wrap};
use crate::diagnostic::{Diagnostic, Subject};
use crate::graph::{Domain, Graph, Green, OUTPUT, Param, ParamType, SlotMap};
use crate::library::{LitInput, Type, title_of};
use crate::outputs::Rename;

/// A graph or material, translated for one engine.
#[derive(Clone, Debug, Default)]
pub struct ExportModel {
    /// The stem of the output file names. Like every string here except identifiers, it may need escaping.
    pub name: String,
    pub description: String,
    /// The graph or material file, if it has been saved.
    pub source: Option<PathBuf>,
    /// The folder that holds `source`, or would once it is saved.
    pub source_folder: PathBuf,
    /// Every parameter as the graph declares it, by name.
    pub params: indexmap::IndexMap<String, Param>,
    /// The parameters that the code reads, in the graph's order.
    pub uniforms: Vec<Uniform>,
    pub textures: Vec<Texture>,
    /// From each former name of the parameters that the code reads.
    pub renames: Vec<Rename>,
    pub extents: SceneExtents,
    pub domain: Domain,
    /// For a sprite, whether its colour and alpha are to be multiplied by the engine's tint.
    pub is_tinted: bool,
    /// The output and the mesh passes, in draw order. A full-screen effect has none.
    pub passes: Vec<Pass>,
    /// What is drawn over the whole picture after the objects, in order: a `screen` output, and screen passes.
    pub effects: Vec<Pass>,
    /// The passes that draw the textures which the code reads, each after those that it reads.
    pub offscreen: Vec<OffscreenPass>,
    pub warnings: Vec<Diagnostic>,
}

/// How a parameter appears in the engine's inspector.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParamUi {
    pub label: String,
    pub group: Option<String>,
    pub description: Option<String>,
    /// The index among the graph's parameters. An image set directly on a node sorts last.
    pub position: usize,
}

/// A graph parameter that is exported as a shader uniform.
#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    /// The parameter's name in the graph.
    pub name: String,
    pub identifier: String,
    /// A bool, an int, a float or a vector.
    pub ty: Type,
    /// A colour's type is always vec4.
    pub is_color: bool,
    /// Whether the parameter is marked `hdr`.
    pub is_marked_hdr: bool,
    /// Colours are linear.
    pub value: [f32; 4],
    /// An int's value, which a float may not hold exactly.
    pub integer: i32,
    pub range: Option<[f64; 2]>,
    /// The entries of an int's dropdown, in words that every engine's syntax takes.
    pub options: Vec<String>,
    pub ui: ParamUi,
}

/// An image with one combination of sampler settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// The parameter's name, or a name made from the node and port.
    pub name: String,
    pub subject: Subject,
    pub identifier: String,
    pub filter: Filter,
    pub wrap: Wrap,
    pub layout: Layout,
    pub is_matcap: bool,
    /// Set if its alpha clips a surface, whose coverage the mip levels should keep.
    pub cutoff: Option<f32>,
    /// What alpha must be multiplied by in plain mip levels 1 to 8 for that, if they need it.
    pub coverage_scales: Option<crate::assets::CoverageScales>,
    /// Whether it is only read as a tangent-space normal map, which an engine may compress to X and Y.
    pub is_normal_map: bool,
    /// Whether a shader picks one of the mip levels that the engine makes.
    pub needs_mip_levels: bool,
    /// The map of the mesh's material slot that this texture represents.
    pub slot: Option<SlotMap>,
    /// Whether the engine gives the sprite's own image in its place.
    pub is_sprite: bool,
    /// Whether it is a parameter that is only sampled at the mesh's first UVs, and so could be painted.
    pub lies_on_mesh: bool,
    /// The direction of the green channel, if this is a parameter that `normal_map` reads.
    pub green: Option<Green>,
    pub image: ExportedImage,
    pub ui: ParamUi,
}

/// The output or one shader of a pass, with its render state and code.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The id of the output or pass node.
    pub id: String,
    pub lighting: Lighting,
    pub state: RenderState,
    pub code: PassCode,
    /// The same in WGSL, for an engine with a second renderer that takes it.
    pub wgsl: Option<StageCode>,
}

impl ParamUi {
    pub fn of(graph: &Graph, name: &str, is_param: bool) -> Self {
        let found = graph.params().get_full(name).filter(|_| is_param);
        let Param { label, group, description, .. } = found.map(|(.., param)| param.clone()).unwrap_or_default();
        let position = found.map_or(usize::MAX, |(position, ..)| position);
        Self { label: label.unwrap_or_else(|| title_of(name)), group, description, position }
    }
}

impl Uniform {
    /// One uniform for each scalar or vector parameter. `identifier` gives each its name in the shader.
    pub fn all_of(graph: &Graph, mut identifier: impl FnMut(&str) -> String) -> Vec<Self> {
        let uniform = |(name, param): (&String, &Param)| {
            let ty = Type::of_param(param).filter(|ty| ty.width().is_some())?;
            let channels = param.value()?.channels()?.0;
            let is_color = param.kind == Some(ParamType::Color);
            let ui = ParamUi::of(graph, name, true);
            let options: Vec<String> =
                param.options.iter().filter(|_| ty == Type::Int).map(|name| plain_words(name)).collect();
            Some(Self {
                name: name.clone(),
                identifier: identifier(name),
                ty,
                is_color,
                is_marked_hdr: param.hdr,
                value: channels.map(|channel| channel as f32),
                integer: channels[0] as i32,
                range: options.len().checked_sub(1).map(|last| [0.0, last as f64]).or(param.range),
                options,
                ui,
            })
        };
        graph.params().iter().filter_map(uniform).collect()
    }
}

/// Letters, digits and spaces, starting with a letter.
fn plain_words(name: &str) -> String {
    let words = title_of(&romanized(name).replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"));
    if words.starts_with(char::is_alphabetic) { words } else { format!("Option {words}").trim().to_owned() }
}

impl Pass {
    /// Whether the engine's lights reach it.
    pub fn is_lit(&self) -> bool {
        self.lighting != Lighting::Unlit
    }

    /// Whether its `Shading` struct has this input of `lit`.
    pub fn has(&self, input: LitInput) -> bool {
        matches!(&self.lighting, Lighting::Standard(inputs) if inputs.contains(&input))
    }

    /// The diagnostic location of one of this pass's ports.
    pub fn subject(&self, port: &str) -> Subject {
        Subject::port(&self.id, port)
    }

    /// Whether its shader leaves some pixels out.
    pub fn discards(&self) -> bool {
        self.state.blend == Blend::Clip || self.code.has_discard
    }
}

impl ExportModel {
    /// Every pass that has a shader.
    pub fn all_passes(&self) -> impl Iterator<Item = &Pass> {
        self.passes.iter().chain(&self.effects).chain(self.offscreen.iter().flat_map(|pass| &pass.shaders))
    }

    /// The output's own pass.
    pub fn output(&self) -> Option<&Pass> {
        self.passes.iter().chain(&self.effects).find(|pass| pass.id == OUTPUT)
    }

    /// The priority that the output and its mesh passes share.
    pub fn sort_priority(&self) -> i32 {
        self.output().map_or(0, |pass| pass.state.sort_priority)
    }

    /// Warns if the priority lies outside those that an engine has.
    pub fn clamped_priority_warning(&self, engine: &str, range: &RangeInclusive<i32>) -> Option<Diagnostic> {
        let message = format!(
            "{engine} has room for priorities from {} to {}, so the nearest is used",
            range.start(),
            range.end()
        );
        let problem = Diagnostic::error(message).on(Subject::port(OUTPUT, "sort_priority"));
        (!range.contains(&self.sort_priority())).then(|| problem.into_warning())
    }

    /// Whether both models can use the same shader.
    pub fn has_shader_of(&self, other: &Self) -> bool {
        let sampling = |texture: &Texture| {
            (texture.identifier.clone(), texture.filter, texture.wrap, texture.layout, texture.image.is_srgb)
        };
        let state_and_code = |pass: &Pass| (pass.state, pass.code.text.clone());
        self.all_passes().map(state_and_code).eq(other.all_passes().map(state_and_code))
            && self.offscreen.iter().map(|pass| &pass.desc).eq(other.offscreen.iter().map(|pass| &pass.desc))
            && self.textures.iter().map(sampling).eq(other.textures.iter().map(sampling))
            && self.is_tinted == other.is_tinted
    }
}
