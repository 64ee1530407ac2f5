//! What a shader reads and needs bound, and the bytes for its buffers.

use super::interpreter::Assembled;
use super::wgsl::names::Names;
use super::{TextureMeaning, TextureUse, View};
use crate::diagnostic::Subject;
use crate::graph::{Builtin, Graph, Param, RenderTexture, Value};
use crate::library::{SceneField, SceneFields, Type};

/// The bind group of the `Scene` uniform, which is at binding 0.
pub const SCENE_GROUP: u32 = 0;
/// The bind group of a material's buffers, textures and samplers.
pub const MATERIAL_GROUP: u32 = 1;
/// The binding of the `Params` uniform in [`MATERIAL_GROUP`].
pub const PARAMS_BINDING: u32 = 0;
/// The binding of a live shader's value buffer in [`MATERIAL_GROUP`].
pub const VALUES_BINDING: u32 = 1;
pub(super) const FIRST_TEXTURE_BINDING: u32 = 2;

/// A shader's bindings, render state and dependencies.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reflection {
    /// The fields of the `Params` uniform: every parameter but the textures, in file order.
    pub(crate) params: Vec<ParamSlot>,
    /// A live shader's unwired inputs, one `vec4f` each.
    pub(crate) values: Vec<ValueSlot>,
    pub textures: Vec<TextureBinding>,
    pub(crate) samplers: Vec<SamplerBinding>,
    pub state: RenderState,
    /// What the interpreter runs, bound in place of `Params`. A compiled shader has none.
    pub(crate) code: Option<Assembled>,
    /// Whether the shader has a loop that a user wrote, which may never end.
    pub(crate) has_unbounded_loops: bool,
    pub(crate) moves_vertices: bool,
    /// Whether it needs the tangents that a mesh's file lacks. Making them renumbers the vertices, so reading a
    /// vertex's number counts too.
    pub reads_tangents: bool,
    /// Whether it takes the preview's shadow maps.
    pub(crate) reads_shadows: bool,
    /// The fields of the `Scene` uniform that its nodes read.
    pub(crate) scene_reads: SceneFields,
    /// The parameters whose values are compiled in, such as one that picks an option.
    pub(crate) static_params: Vec<String>,
    /// The ids of the nodes that have varyings.
    pub(crate) varying_nodes: Vec<String>,
}

/// The fixed-function state of a draw, and how it is sorted and shadowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RenderState {
    pub(crate) blend: Blend,
    pub(crate) cull: Cull,
    pub(crate) depth_test: DepthTest,
    /// With `None`, depth is written unless the draw blends.
    pub(crate) depth_write: Option<bool>,
    /// With `None`, only what [`Self::occludes`] casts a shadow.
    pub(crate) cast_shadows: Option<bool>,
    /// Whether no shadow falls on it.
    pub(crate) ignores_shadows: bool,
    /// Orders the transparent materials. Any but 0 puts a material among them.
    pub(crate) sort_priority: i32,
}

impl RenderState {
    /// The state of a full-screen draw that overwrites its target.
    pub(crate) const COVERING: Self = Self {
        blend: Blend::Opaque,
        cull: Cull::None,
        depth_test: DepthTest::Always,
        depth_write: Some(false),
        cast_shadows: None,
        ignores_shadows: false,
        sort_priority: 0,
    };

    /// Whether the colour is blended with what lies behind.
    pub(crate) fn blends(self) -> bool {
        matches!(self.blend, Blend::Over | Blend::Additive | Blend::Premultiplied | Blend::Multiply)
    }

    /// Whether it looks right only if the opaque objects are drawn first.
    pub(crate) fn follows_opaque(self) -> bool {
        self.blends() || !self.writes_depth() || self.draws_when_hidden() || self.sort_priority != 0
    }

    /// Whether its depth test passes behind what is already drawn.
    pub(crate) fn draws_when_hidden(self) -> bool {
        matches!(self.depth_test, DepthTest::Greater | DepthTest::Always)
    }

    pub(crate) fn writes_depth(self) -> bool {
        self.depth_write.unwrap_or(!self.blends())
    }

    /// Whether it hides what lies behind it, whichever is drawn first.
    pub(crate) fn occludes(self) -> bool {
        !self.blends() && self.writes_depth()
    }

    pub(crate) fn casts_shadows(self) -> bool {
        self.cast_shadows.unwrap_or(self.occludes())
    }

    /// Whether an output with this state is in a scene's shadow maps. Glass is not, unless it asks to be.
    pub(crate) fn is_in_shadow_maps(self, is_glass: bool) -> bool {
        self.cast_shadows.unwrap_or(self.occludes() && !is_glass)
    }

    /// Whether an output with this state is in a depth pass with this view.
    pub(crate) fn is_in_depth_pass(self, view: View) -> bool {
        if view == View::Light { self.casts_shadows() } else { self.occludes() }
    }
}

/// How a fragment's depth must compare with the depth buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DepthTest {
    LessEqual,
    #[default]
    Less,
    Greater,
    Always,
}

/// How a fragment is combined with the render target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    /// Replaces what lies behind, alpha included.
    #[default]
    Opaque,
    Clip,
    Over,
    Additive,
    /// Adds the colour to what alpha leaves of the target.
    Premultiplied,
    /// Multiplies the target by the colour, which alpha fades to white.
    Multiply,
}

impl Blend {
    pub(crate) const ALL: [Self; 6] =
        [Self::Opaque, Self::Clip, Self::Over, Self::Additive, Self::Premultiplied, Self::Multiply];

    /// Whether the order of its layers matters and no depth test settles it, so that each side needs its own draw.
    pub(crate) fn draws_back_faces_first(self) -> bool {
        matches!(self, Self::Over | Self::Premultiplied)
    }
}

/// Which faces are culled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    /// As the mesh's material slot says.
    #[default]
    Auto,
    Back,
    Front,
    None,
}

/// A field of the `Params` uniform.
#[derive(Clone, Debug, PartialEq)]
pub struct ParamSlot {
    pub name: String,
    pub identifier: String,
    pub ty: Type,
    pub offset: usize,
    /// The value when the shader was made: see [`crate::graph::Value::rows`].
    pub rows: Vec<[f64; 4]>,
}

/// One `vec4f` of a live shader's value buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueSlot {
    pub origin: ValueOrigin,
    /// Which of the value's [`crate::graph::Value::rows`] it holds.
    pub row: usize,
    /// The value when the shader was made.
    pub channels: [f64; 4],
    /// Whether it is an integer, which is split between X and Y because one float would round it.
    pub is_integer: bool,
}

/// Where in the graph a [`ValueSlot`] gets its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ValueOrigin {
    Input { node: String, port: String },
    Param(String),
    Constant,
}

impl ValueSlot {
    pub fn new(origin: ValueOrigin, row: usize, channels: [f64; 4]) -> Self {
        Self { origin, row, channels, is_integer: false }
    }

    /// The slot's value in the graph as it is now.
    pub fn now(&self, graph: &Graph) -> [f64; 4] {
        let rows = match &self.origin {
            ValueOrigin::Input { node, port } => graph.input(node, port).map(Value::rows),
            ValueOrigin::Param(name) => graph.params().get(name).and_then(Param::value).as_ref().map(Value::rows),
            ValueOrigin::Constant => None,
        };
        let channels = rows.and_then(|rows| rows.get(self.row).copied()).unwrap_or(self.channels);
        if !self.is_integer {
            return channels;
        }
        let low = channels[0] % 65536.0;
        [channels[0] - low, low, 0.0, 0.0]
    }
}

/// A texture that a shader needs bound.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureBinding {
    pub(crate) identifier: String,
    pub(crate) binding: u32,
    /// The parameter or the input that names the image.
    pub(crate) subject: Subject,
    pub(crate) texture: TextureUse,
    pub(crate) meaning: TextureMeaning,
    /// How the first node that reads it samples it.
    pub(crate) sampler: SamplerDesc,
}

/// A sampler that a shader needs bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SamplerBinding {
    pub identifier: String,
    pub binding: u32,
    pub desc: SamplerDesc,
}

/// A sampler's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SamplerDesc {
    pub filter: Filter,
    pub wrap: Wrap,
    /// The wrap mode along V, if it differs from `wrap`. Only a mesh's own maps can ask for this and the next.
    pub wrap_down: Option<Wrap>,
    /// Takes the place of `filter`.
    pub slot_filter: Option<SlotFilter>,
}

impl SamplerDesc {
    pub const fn new(filter: Filter, wrap: Wrap) -> Self {
        Self { filter, wrap, wrap_down: None, slot_filter: None }
    }
}

/// The filters that a mesh file gives one of its maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlotFilter {
    pub magnify: Filter,
    pub minify: Filter,
    /// `None` reads only the first level.
    pub mip: Option<Filter>,
}

/// The most taps of an anisotropic sample.
pub const MAX_ANISOTROPY: u16 = 16;

/// A sampler's filter mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    Anisotropic,
    /// Trilinear.
    Linear,
    Nearest,
}

/// A sampler's address mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

impl Wrap {
    pub const ALL: [Self; 3] = [Self::Repeat, Self::Clamp, Self::Mirror];
}

/// The fields of a graph's `Params` uniform.
pub(super) fn param_slots(graph: &Graph) -> Vec<ParamSlot> {
    let mut slots = Vec::new();
    let mut names = Names::default();
    let mut end = 0_usize;
    for (name, param) in graph.params() {
        let Some(ty) = Type::of_param(param).filter(|&ty| ty != Type::Texture) else { continue };
        let value = param.value().filter(|value| param.kind.is_some_and(|kind| kind.check(value).is_ok()));
        let rows = value.or(param.kind.map(|kind| kind.fallback())).as_ref().map(Value::rows).unwrap_or_default();
        let mut slot = ParamSlot { name: name.clone(), identifier: names.claim(name), ty, offset: 0, rows };
        slot.offset = end.next_multiple_of(slot.size().next_power_of_two().min(16));
        end = slot.offset + slot.size();
        slots.push(slot);
    }
    slots
}

impl ParamSlot {
    fn size(&self) -> usize {
        self.ty.width().map_or(16 * self.rows.len(), |width| 4 * width)
    }
}

impl Reflection {
    /// The textures that are render targets and not loaded images, each with its index in `textures`.
    pub(crate) fn drawn(&self) -> impl Iterator<Item = (usize, RenderTexture)> {
        self.textures.iter().enumerate().filter_map(|(position, bound)| Some((position, bound.texture.drawn()?)))
    }

    /// Whether the shader's result changes with time.
    pub(crate) fn is_animated(&self) -> bool {
        self.scene_reads.contains(SceneField::Time)
            || self.drawn().any(|(_, read)| read == RenderTexture::Builtin(Builtin::PreviousFrame))
    }

    /// Whether `values` fits a uniform buffer. Storage is the last resort: a software driver reads storage
    /// as 0 just outside a triangle, which spoils derivatives along its edges.
    pub(crate) fn has_uniform_values(&self) -> bool {
        self.values.len() <= 4096
    }

    /// The `Params` uniform for the graph's present values.
    pub(crate) fn param_bytes(&self, graph: &Graph) -> Vec<u8> {
        let mut bytes = Vec::new();
        for slot in &self.params {
            let value = graph.params().get(&slot.name).and_then(Param::value);
            let rows = value
                .map(|value| value.rows())
                .filter(|rows| rows.len() == slot.rows.len())
                .unwrap_or_else(|| slot.rows.clone());
            let channels = rows[0];
            bytes.resize(slot.offset, 0);
            match slot.ty {
                Type::Bool => bytes.extend(u32::from(channels[0] != 0.0).to_le_bytes()),
                Type::Int => bytes.extend((channels[0] as i32).to_le_bytes()),
                _ => bytes.extend(rows.into_iter().flat_map(float_bytes).take(slot.size())),
            }
        }
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        bytes
    }

    /// A live shader's value buffer for the graph's present values.
    pub(crate) fn value_bytes(&self, graph: &Graph) -> Vec<u8> {
        self.values.iter().map(|slot| slot.now(graph)).flat_map(float_bytes).collect()
    }
}

fn float_bytes(channels: [f64; 4]) -> impl Iterator<Item = u8> {
    channels.into_iter().flat_map(|channel| (channel as f32).to_le_bytes())
}
