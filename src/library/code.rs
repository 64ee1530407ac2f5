//! A node file's code: its functions, when each is called, and what it is passed.

use super::source::Source;
use super::{ResultKind, SceneFields, Type};

/// A node file's WGSL, and how to call it.
#[derive(Debug)]
pub struct Code {
    pub(crate) source: Source,
    /// The variants, and then the main function. The first whose condition holds is called.
    pub(crate) functions: Vec<Function>,
    /// Whether the result is a matcap UV.
    pub(crate) matcap_lookup: bool,
    /// Whether the result is how much light a shadow map lets through.
    pub(crate) is_shadow_lookup: bool,
    /// Whether the result is the shadow that the surface casts on itself.
    pub(crate) is_self_shadow: bool,
    /// It adds `per_light`, summed over the lights, to `color`.
    pub(crate) is_light_loop: bool,
    /// Whether it is a user's, and not built in.
    pub(crate) is_users: bool,
    /// Whether this is user code with a loop, which may never end.
    pub(crate) has_unbounded_loops: bool,
    /// From `@placeholder`: describes the code that still has to be written.
    pub(crate) placeholder: Option<String>,
    /// The channels picked, if the node is only a swizzle of its one argument.
    pub(crate) swizzle: Option<Vec<usize>>,
    /// From `@uv_effect`.
    pub(crate) uv_effect: Option<UvEffect>,
    /// Whether what is invisible in an input stays so in the result.
    pub(crate) keeps_opacity: bool,
    /// Whether it reads a texture, a varying or a function port, and so is never repeated for an [`Evaluation`].
    pub(crate) is_evaluated_once: bool,
    /// Whether this is user code with a branch, under which it may sample or take derivatives.
    pub(crate) has_unchecked_branches: bool,
    /// A hash of the source text.
    pub(crate) hash: u64,
    pub(crate) specialisations: super::sections::Specialisations,
}

/// A node's main function, or one of its `@when` variants.
#[derive(Debug)]
pub struct Function {
    /// Its position among the source's items.
    pub item: usize,
    pub when: Condition,
    pub arguments: Vec<Argument>,
    /// For an `@inline` function, the expression that is written in place of a call.
    pub inline: Option<Vec<Inline>>,
    /// Whether it takes derivatives, or needs the fragment stage for another reason.
    pub fragment_only: bool,
    pub scene_reads: SceneFields,
    /// Whether any path through it needs the mesh's tangents.
    pub reads_tangents: bool,
    /// Set if it takes those paths only when one of the node's options has this choice.
    pub tangents_for: Option<String>,
    pub result: Option<ResultKind>,
    /// Whether it takes one plain sample of its texture, at its `uv` input.
    pub samples_at_uv: bool,
    /// Set if it is only called in the fragment stage, for this kind of UV.
    pub sampled_at: Option<UvCase>,
}

/// What a node does to a UV, as declared with `@uv_effect`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UvEffect {
    /// Scales and moves it along its own axes, if the other inputs are the same at every pixel.
    Tiles,
    /// Maps 0..1 to one frame of a sheet.
    Frames,
}

/// The kinds of UV for which a sampling node can have a function, as declared with `@sampled_at`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UvCase {
    Seams,
    Frames,
    Tiled,
    /// Any that may be rotated against the mesh's.
    Turned,
}

/// Another value of the nodes that lead to a UV, which a `@sampled_at` function takes as `uv_seamless` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Evaluation {
    /// With each jump moved away from the pixel.
    Seamless,
    /// At the corner (0, 0) of the mesh's UVs, or of the frame.
    Start,
    /// At the corner (1, 1).
    End,
}

impl Evaluation {
    pub const ALL: [Self; 3] = [Self::Seamless, Self::Start, Self::End];

    pub fn suffix(self) -> &'static str {
        ["seamless", "start", "end"][self as usize]
    }
}

/// When a variant of a node's function is used, as declared with `@when`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    Width(Type),
    Unset {
        input: usize,
    },
    Chosen {
        input: usize,
        option: usize,
    },
    /// Only in an export that the engine lights.
    InEngine,
    /// Only in UV space, where the result is kept for any view.
    InBake,
    /// Only for [`Evaluation::Seamless`].
    Seamless,
}

/// What is passed for one parameter of a node's function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Input(usize),
    Evaluated(usize, Evaluation),
    Surface,
    Scene,
    /// Made from the `filter` and `wrap` options.
    Sampler,
}

impl Argument {
    pub fn input(self) -> Option<usize> {
        match self {
            Self::Input(input) => Some(input),
            _ => None,
        }
    }
}

/// A piece of an `@inline` function's expression.
#[derive(Debug)]
pub enum Inline {
    Text(String),
    Argument(usize),
    Generic,
    /// See [`super::source::Piece::ExplicitLod`].
    ExplicitLod(&'static str),
}
