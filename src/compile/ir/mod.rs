//! The material IR: what a checked graph computes, with nothing left to look up in the graph.
//!
//! Dead nodes and reroutes are gone, each subgraph and function port is a [`Function`], and each texture is resolved.
//! WGSL, bytecode, bakes and exports are all written from it. Node bodies stay WGSL text.

mod draw;
mod images;
mod liveness;
mod lower;
mod material;
mod names;
mod node_function;
mod texture_meanings;

use std::ops::Range;
use std::sync::Arc;

use super::{Filter, ParamSlot, RenderState, SamplerDesc, TextureUse, ValueOrigin, Wrap};
use crate::diagnostic::Subject;
use crate::graph::{Green, RenderTexture, SlotMap};
use crate::library::{Geometry, NodeDef, SceneFields, Type};
pub use draw::{DrawDesc, Field, Offset, result_args};
pub(crate) use material::{MaterialIr, PassIr};
pub use names::{NameId, NameTable};
pub use node_function::NodeFunction;

/// A position in [`Program::functions`].
pub type FunctionId = usize;

/// One shader.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub functions: Vec<Function>,
    pub fragment: FunctionId,
    pub output: Output,
    /// Its results are the `offsets`, and then the `varyings`.
    pub vertex: FunctionId,
    pub offsets: Vec<Offset>,
    pub varyings: Vec<Varying>,
    pub state: RenderState,
    /// Whether the mesh is drawn at its UVs, as in a bake.
    pub in_uv_space: bool,
    /// Whether the first UV set only places the mesh in a bake. To make room for its own, `tangent` holds the tangent
    /// frame as a quaternion, and `normal` holds that set and then the vertex's id plus 1, times the frame's handedness.
    pub has_proxy_vertices: bool,

    pub node_functions: Vec<NodeFunction>,
    pub names: NameTable,
    pub constants: Vec<Constant>,
    /// The numbers of all the `constants`.
    pub rows: Vec<[f64; 4]>,
    /// Every parameter but the textures, in file order.
    pub params: Vec<ParamSlot>,
    pub textures: Vec<TextureRead>,
    pub scene_reads: SceneFields,
    /// See [`crate::compile::Reflection::reads_tangents`].
    pub reads_tangents: bool,
    /// The parameters whose values decided the code, such as one that picks an option.
    pub static_params: Vec<String>,
}

impl Program {
    /// The textures that it reads which are drawn during a frame.
    pub fn drawn(&self) -> impl Iterator<Item = RenderTexture> {
        self.textures.iter().filter_map(|read| read.texture.drawn())
    }

    /// Where a live shader finds a constant's present value.
    pub fn origin(&self, constant: &Constant) -> ValueOrigin {
        constant.input.map_or(ValueOrigin::Constant, |InputName { node, port }| ValueOrigin::Input {
            node: self.names.get(node).to_owned(),
            port: self.names.get(port).to_owned(),
        })
    }

    /// Whether it samples one of a material slot's own maps.
    pub fn reads_slot_map(&self, map: SlotMap) -> bool {
        self.textures.iter().any(|read| read.access == Access::Sample && read.texture.image.slot == Some(map))
    }
}

/// What the fragment function gives.
#[derive(Debug)]
pub enum Output {
    Color(Color),
    /// A draw's instance index picks one.
    Probes(Vec<Color>),
    /// An output's inputs by name, one for each result, for an engine to light and blend.
    Fields(Vec<String>),
}

impl Default for Output {
    fn default() -> Self {
        Self::Color(Color::Transparent)
    }
}

/// How values become a pixel.
#[derive(Clone, Copy, Debug)]
pub enum Color {
    Transparent,
    /// A position in [`Program::textures`], sampled at the mesh's UV.
    Texture(usize),
    /// A gradient or a curve, along U.
    Ramp(Operand),
    Opaque(Operand),
    Rgba(Operand),
    Blended {
        color: Operand,
        alpha: Operand,
    },
    Clipped {
        color: Operand,
        alpha: Operand,
        cutoff: Operand,
    },
}

/// A node's input that is computed for each vertex, and interpolated.
#[derive(Debug)]
pub struct Varying {
    pub node: NameId,
    pub port: String,
    pub ty: Type,
}

#[derive(Debug)]
pub struct Function {
    pub kind: FunctionKind,
    pub stage: ExecutionStage,
    /// Inside a subgraph, the node of the main graph that first led to it.
    pub owner: Option<NameId>,
    /// Each after those that it reads.
    pub ops: Vec<Op>,
    /// The arguments of all the `ops`.
    pub operands: Vec<Operand>,
    pub results: Vec<Operand>,
    /// Its own ops' positions in [`Program::textures`].
    pub textures: Vec<usize>,
}

impl Function {
    pub fn args(&self, op: &Op) -> &[Operand] {
        &self.operands[op.args.clone()]
    }
}

#[derive(Debug)]
pub enum FunctionKind {
    /// The fragment or the vertex function.
    Entry,
    /// Its inputs leave out the textures, which are resolved.
    Subgraph { def: Arc<NodeDef>, inputs: Vec<FunctionInput> },
    /// What is wired to a function port. It reads the inputs of the `subgraph` that holds its node, if one does.
    Port { node: NameId, port: String, subgraph: Option<FunctionId> },
}

#[derive(Clone, Copy, Debug)]
pub struct FunctionInput {
    pub name: NameId,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ExecutionStage {
    Fragment,
    /// In the fragment stage, but in non-uniform control flow, so without derivatives.
    Divergent,
    Vertex,
}

impl ExecutionStage {
    /// Where what is wired to a function port runs.
    pub fn behind_port(self, divergent: bool) -> Self {
        if divergent && self == Self::Fragment { Self::Divergent } else { self }
    }
}

/// One node.
#[derive(Debug)]
pub struct Op {
    pub name: NameId,
    pub callee: Callee,
    args: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A position in [`Program::node_functions`]. The arguments are its wired function ports, and then its parameters.
    Node(usize),
    Subgraph(FunctionId),
}

/// A value, and the type that its reader converts it to.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub value: Value,
    pub ty: Type,
    pub read_as: Type,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// An output of an earlier op of the same function.
    Result {
        op: usize,
        output: usize,
    },
    /// An input of the subgraph that is being run.
    Input {
        position: usize,
        name: NameId,
    },
    /// These four are positions in the program's list of that name.
    Param(usize),
    Constant(usize),
    Texture(usize),
    Varying(usize),
    Geometry(&'static Geometry),
    /// A choice, or the value of a static input.
    Option(usize),
    Identity,
    Zero,
    Surface,
    Scene,
    Sampler(SamplerState),
    Function(FunctionId),
}

/// An unwired input's value: one row, or several for a matrix, a gradient or a curve.
#[derive(Debug)]
pub struct Constant {
    /// In [`Program::rows`].
    pub rows: Range<usize>,
    /// Set if it may be edited without a new shader.
    pub input: Option<InputName>,
}

/// An input of a node of the main graph.
#[derive(Clone, Copy, Debug)]
pub struct InputName {
    pub node: NameId,
    pub port: NameId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SamplerState {
    pub filter: Filter,
    pub wrap: Wrap,
    /// Whether a material slot's own map keeps the wrap mode that its file gives it.
    pub wraps_as_slot: bool,
    /// The same for its filters.
    pub filters_as_slot: bool,
}

impl SamplerState {
    pub const DEFAULT: Self =
        Self { filter: Filter::Linear, wrap: Wrap::Repeat, wraps_as_slot: false, filters_as_slot: false };

    pub fn desc(self) -> SamplerDesc {
        SamplerDesc::new(self.filter, self.wrap)
    }
}

/// One node's use of one texture.
#[derive(Clone, Debug)]
pub struct TextureRead {
    /// A name for its binding.
    pub name: String,
    /// The parameter or the input of the main graph that its problems are reported on.
    pub subject: Subject,
    pub texture: TextureUse,
    pub sampler: SamplerState,
    pub access: Access,
    pub meaning: TextureMeaning,
}

impl TextureRead {
    /// Whether a binding of `bound` gives what this reads.
    pub fn is_served_by(&self, bound: &TextureUse) -> bool {
        match self.access {
            Access::Sample => *bound == self.texture,
            Access::Size | Access::Preview => bound.image == self.texture.image && bound.shape == self.texture.shape,
        }
    }

    /// Images on nodes may share a binding. A parameter has its own, since it can be changed alone.
    pub fn may_share_binding(&self, other: &Subject) -> bool {
        self.subject == *other || matches!((&self.subject, other), (Subject::Node { .. }, Subject::Node { .. }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Sample,
    /// These two are served by any binding of the image, whatever its colour space.
    Size,
    Preview,
}

/// What holds of every read of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextureMeaning {
    /// It is only used as a tangent-space normal map, which an engine may compress to X and Y.
    pub is_normal_map: bool,
    /// It is a parameter that is only sampled at the mesh's first UVs, and so could be painted.
    pub lies_on_mesh: bool,
    /// Which way its green points, if it is wired to a normal map's port.
    pub green: Option<Green>,
}
