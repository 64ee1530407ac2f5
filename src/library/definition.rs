//! Node definitions: their ports, and the ports' defaults.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Code, Geometry, PassKind, TextureShape, Type};
use crate::graph::{Builtin, Graph, Image, Node, Ramp, Value};

/// The definition of a node type.
#[derive(Debug)]
pub struct NodeDef {
    /// The name in graph files. For a user's node, the file name without its extension.
    pub name: String,
    pub(crate) title: String,
    /// Its section in the editor's search and the node reference.
    pub category: String,
    pub(crate) description: String,
    /// Other words that should find it in a search.
    pub(crate) synonyms: Vec<String>,
    /// In the order in which the editor shows them.
    pub inputs: Vec<Input>,
    /// The first is the one that a wire means if it names none.
    pub outputs: Vec<Output>,
    /// The types that its generic ports can take, narrowest first. Empty if it has none.
    pub widths: Vec<Type>,
    /// Its code, or what it does in place of code.
    pub body: Body,
    /// A user's node file or subgraph.
    pub(crate) file: Option<PathBuf>,
}

impl NodeDef {
    /// The input with this current or former name, and its position.
    pub(crate) fn input(&self, name: &str) -> Option<(usize, &Input)> {
        self.inputs
            .iter()
            .enumerate()
            .find(|(_, input)| input.name == name || input.former_names.iter().any(|former| former == name))
    }

    /// The position of the input that `node` sets under the key `port`.
    /// A former name is ignored if the node also sets the current one.
    #[inline]
    pub(crate) fn input_under(&self, port: &str, node: &Node) -> Option<usize> {
        let (position, input) = self.input(port)?;
        (input.former_names.is_empty() || input.key_in(node) == port).then_some(position)
    }

    /// This inline-code node with the inputs that `text` implies, before the text is compiled.
    pub(crate) fn uncompiled(&self, inline_code: InlineCode, text: &str) -> Self {
        let base = super::builtin::native(
            &self.name,
            &self.category,
            &self.description,
            inline_code.ports(text),
            Body::InlineCode(inline_code),
        );
        Self { outputs: self.outputs.clone(), ..base }
    }

    /// The type of its generic ports, given the type that each input receives: the narrowest allowed one that holds
    /// the widest of them.
    #[inline]
    pub(crate) fn generic_type(&self, given: impl Iterator<Item = Option<Type>>) -> Type {
        let generic = self.inputs.iter().zip(given).filter(|(input, _)| input.ty == PortType::Generic);
        let widest = generic.filter_map(|(_, ty)| ty?.width()).max().unwrap_or(1);
        let wide_enough = self.widths.iter().find(|width| width.width() >= Some(widest));
        wide_enough.or(self.widths.last()).copied().unwrap_or(Type::Float)
    }

    /// The node's WGSL, if it has any.
    pub(crate) fn code(&self) -> Option<&Code> {
        match &self.body {
            Body::Wgsl(code) | Body::Output(Some(code)) => Some(code),
            _ => None,
        }
    }

    /// Whether the node is an output or a pass, which have their own render state and vertex stage.
    pub fn is_drawn(&self) -> bool {
        matches!(self.body, Body::Output(_) | Body::Pass(_))
    }

    /// The position of the output that a wire names; no name means the first.
    pub fn output_index(&self, name: Option<&str>) -> Option<usize> {
        self.outputs.iter().position(|output| name.is_none_or(|name| output.name == name))
    }
}

/// How a node is implemented.
#[derive(Debug)]
pub enum Body {
    /// A node file.
    Wgsl(Code),
    /// Passes its one input through unchanged, and generates no code.
    Relay,
    /// A material's `[output]`, with the code that lights it, if any.
    Output(Option<Code>),
    /// A render pass.
    Pass(PassKind),
    /// A subgraph's `[output]`.
    Results,
    /// Another graph.
    Subgraph(Arc<Graph>),
    /// An inline-code node whose text, held in one of its inputs, has not been compiled.
    InlineCode(InlineCode),
}

/// The kinds of node whose code is written in the graph file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InlineCode {
    Expression,
    Wgsl,
    Hlsl,
    Glsl,
    Swizzle,
}

/// When, and how often, an input is evaluated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EvalRate {
    /// Once, in the same stage as the node.
    #[default]
    Plain,
    /// When the graph compiles.
    Static,
    /// The same at every point: a number or a parameter.
    Uniform,
    /// In the vertex stage.
    Vertex,
    /// Each time the node calls it.
    Function {
        /// The item of the node's source that it replaces.
        stub: usize,
        /// Whether the calls are in non-uniform control flow.
        divergent: bool,
    },
}

/// The type that a port is declared with.
#[derive(Clone, Debug, PartialEq)]
pub enum PortType {
    /// Always this type.
    Fixed(Type),
    /// The type of the node's widest generic input.
    Generic,
    /// Whatever is wired in, textures too.
    Any,
    /// A choice that is made when the graph compiles.
    Options(Vec<String>),
    /// Code, or a swizzle.
    Text,
}

impl PortType {
    /// The port's type on a node whose generic type is `generic`.
    pub fn resolve(&self, generic: Type) -> Type {
        match self {
            Self::Fixed(ty) => *ty,
            Self::Generic | Self::Any => generic,
            Self::Options(_) | Self::Text => Type::Int,
        }
    }

    /// Whether a wire that carries `ty` can end here.
    pub fn accepts(&self, ty: Type) -> bool {
        match self {
            Self::Options(_) | Self::Text => false,
            Self::Any => true,
            port => ty.converts_to(port.resolve(Type::Float)),
        }
    }

    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Fixed(ty) => ty.name(),
            Self::Generic => "generic",
            Self::Any => "any",
            Self::Options(_) => "option",
            Self::Text => "text",
        }
    }

    /// The type as a node's documentation gives it.
    pub(crate) fn name_or_options(&self) -> String {
        if let Self::Options(options) = self { options.join(", ") } else { self.name().to_owned() }
    }
}

/// An input port of a node definition.
#[derive(Clone, Debug)]
pub struct Input {
    /// Its key in a node's table.
    pub name: String,
    /// The type that its value is converted to.
    pub ty: PortType,
    pub(crate) description: String,
    pub(crate) default: InputDefault,
    pub(crate) range: Option<[f64; 2]>,
    /// Edited as a colour.
    pub(crate) color: bool,
    /// Takes numbers and not colours, so an image that feeds it may be linear.
    pub(crate) data: bool,
    /// A texture of which the node reads only the size.
    pub(crate) size_only: bool,
    /// A texture that, if it is left out, is the one whose mip level the node's result picks.
    pub(crate) of_reader: bool,
    /// Picks a mip level of the node's first texture.
    pub(crate) is_mip_level: bool,
    /// If left out, it takes the UV of the sample that is wired to its node.
    pub(crate) of_sample: bool,
    /// The optional section of the node's file that declares it.
    pub(crate) section: Option<String>,
    /// Its section changes nothing while this and its other switches have their defaults.
    pub(crate) is_lobe_switch: bool,
    /// What the editor gives it when its section is added.
    pub(crate) start: Option<Value>,
    pub(crate) opacity_of: Option<OpacityOf>,
    /// Passes through while the node is muted, whether it is wired or not.
    pub(crate) is_bypass: bool,
    /// A point on a matcap's disc, which the preview gives a handle.
    pub(crate) has_handle: bool,
    /// For an int, the names that the editor shows for 0, 1 and so on.
    pub(crate) labels: Vec<String>,
    /// A texture that is a matcap, whatever it is sampled at.
    pub(crate) matcap: bool,
    /// A texture that an engine replaces with the sprite's own.
    pub(crate) is_sprite: bool,
    /// A tangent-space normal map, or a colour sampled from one.
    pub(crate) normal_map: bool,
    /// Takes the UV at which the node samples.
    pub(crate) is_uv: bool,
    /// Set if the node reads only these channels of it, and not red, green and blue together.
    pub(crate) channels_read: Option<Vec<usize>>,
    /// Is the opacity of an output or a pass.
    pub(crate) is_opacity: bool,
    /// Takes a normal.
    pub(crate) is_normal: bool,
    pub(crate) shape: TextureShape,
    /// When its value is worked out.
    pub eval_rate: EvalRate,
    /// Earlier names of the input, which graph files may still use.
    pub(crate) former_names: Vec<String>,
    /// Whether a bool picks its option `on` or `off`, and not its first or second.
    pub(crate) is_on_or_off: bool,
}

/// Says that where an input's last channel is 0, another input does not show.
#[derive(Clone, Debug)]
pub struct OpacityOf {
    pub layer: String,
    /// It holds only while one of the node's options has this choice.
    pub choice: Option<String>,
}

impl Input {
    pub(crate) fn default_channels(&self) -> Option<[f64; 4]> {
        let InputDefault::Value(value) = &self.default else { return None };
        Some(value.channels()?.0)
    }

    /// An input with its type's neutral default.
    pub(super) fn new(name: &str, ty: PortType) -> Self {
        let default = match &ty {
            PortType::Fixed(Type::Texture) => InputDefault::Value(Image::builtin(Builtin::White).into()),
            PortType::Fixed(Type::Mat2 | Type::Mat3 | Type::Mat4) => InputDefault::Identity,
            PortType::Fixed(ty @ (Type::Gradient | Type::Curve)) => {
                InputDefault::Value(Value::Ramp(Ramp::rising(*ty == Type::Curve)))
            }
            PortType::Fixed(Type::Bool) => InputDefault::Value(Value::Bool(false)),
            PortType::Options(options) => {
                InputDefault::Value(Value::Text(options.first().cloned().unwrap_or_default()))
            }
            _ => InputDefault::Value(Value::Number(0.0)),
        };
        Self {
            name: name.to_owned(),
            ty,
            description: String::new(),
            default,
            range: None,
            color: false,
            data: false,
            size_only: false,
            of_reader: false,
            of_sample: false,
            section: None,
            is_lobe_switch: false,
            start: None,
            opacity_of: None,
            is_mip_level: false,
            is_bypass: false,
            has_handle: false,
            labels: Vec::new(),
            matcap: false,
            is_sprite: false,
            normal_map: false,
            is_uv: false,
            channels_read: None,
            is_opacity: false,
            is_normal: false,
            shape: TextureShape::Flat,
            eval_rate: EvalRate::Plain,
            former_names: Vec::new(),
            is_on_or_off: false,
        }
    }

    /// Its default, as the node reference shows it.
    pub(crate) fn default_text(&self) -> Option<String> {
        match &self.default {
            InputDefault::Value(_) if self.of_reader => None,
            InputDefault::Value(Value::Text(option)) => Some(option.clone()),
            InputDefault::Value(value) => Some(value.to_string()),
            InputDefault::Geometry(geometry) => Some(geometry.name.to_owned()),
            InputDefault::Identity | InputDefault::Unset => None,
        }
    }

    pub(crate) fn is_texture(&self) -> bool {
        self.ty == PortType::Fixed(Type::Texture)
    }

    /// The name of the option at this index. `None` if the input has no such option.
    pub(crate) fn option_name(&self, chosen: usize) -> Option<&str> {
        let PortType::Options(options) = &self.ty else { return None };
        options.get(chosen).map(String::as_str)
    }

    /// The key under which `node` sets this input: the current name, unless the node has only a former one.
    pub(crate) fn key_in<'i>(&'i self, node: &Node) -> &'i String {
        if self.former_names.is_empty() {
            return &self.name;
        }
        let mut names = [&self.name].into_iter().chain(self.former_names.iter().rev());
        names.find(|name| node.inputs.contains_key(*name)).unwrap_or(&self.name)
    }
}

/// An input's value when the graph does not set it.
#[derive(Clone, Debug, PartialEq)]
pub enum InputDefault {
    Value(Value),
    Geometry(&'static Geometry),
    Identity,
    /// The input is optional, and the node behaves differently without it.
    Unset,
}

/// The meaning of a node's outputs, as declared with `@result`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResultKind {
    /// Numbers and not colours, such as positions.
    Data,
    /// Unit directions.
    Normal,
    /// The mesh's first UVs, unchanged.
    MeshUv,
}

/// An output port of a node definition.
#[derive(Clone, Debug)]
pub struct Output {
    /// What follows the dot in a wire.
    pub name: String,
    /// The type of a wire from it.
    pub ty: PortType,
    pub(crate) description: String,
    /// The field or swizzle that takes it from the function's result. `None` is the whole result.
    pub(crate) member: Option<String>,
    /// The channels of the result that it holds, if it is a swizzle.
    pub(crate) channels: Option<Vec<usize>>,
}

impl Output {
    /// An output that is the whole result, with no description.
    pub(super) fn new(name: &str, ty: PortType) -> Self {
        Self { name: name.to_owned(), ty, description: String::new(), member: None, channels: None }
    }
}

/// The choices of the `filter` option, which a node gets from a `sampler` parameter.
pub const FILTERS: [&str; 3] = ["auto", "linear", "nearest"];
/// The choices of the `wrap` option, which a node gets from a `sampler` parameter.
pub const WRAPS: [&str; 4] = ["auto", "repeat", "clamp", "mirror"];
