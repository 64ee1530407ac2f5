//! What each pass of a material draws into three.js's shadow maps.

use crate::compile::Offset;
use crate::export::model::{ExportModel, Pass};
use crate::graph::{Domain, OUTPUT};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastShadow {
    /// The output asks for none, or it is a mesh pass, which would fill the holes in the output's.
    None,
    /// The mesh as it is, which three.js's own depth material draws.
    Plain,
    /// The mesh after the vertex stage.
    Moved,
    /// The pixels that the graph keeps, after any vertex stage.
    Clipped,
}

impl CastShadow {
    pub fn of(pass: &Pass) -> Self {
        if pass.id != OUTPUT || pass.state.cast_shadows == Some(false) {
            Self::None
        } else if pass.discards() {
            Self::Clipped
        } else if pass.code.moves(Offset::Position) {
            Self::Moved
        } else {
            Self::Plain
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Plain => "plain",
            Self::Moved => "moved",
            Self::Clipped => "clipped",
        }
    }

    /// Whether the pass's own shaders must draw it.
    pub fn needs_graph(self) -> bool {
        matches!(self, Self::Moved | Self::Clipped)
    }
}

/// The pass whose own shaders draw the material's shadow, if that is not the plain mesh's.
pub fn shaping_pass(model: &ExportModel) -> Option<&Pass> {
    model.output().filter(|pass| model.domain != Domain::Screen && CastShadow::of(pass).needs_graph())
}

/// Whether the material casts any other shadow than three.js would give it.
pub fn replaces_shadow(model: &ExportModel) -> bool {
    model.domain != Domain::Screen && model.output().is_some_and(|pass| CastShadow::of(pass) != CastShadow::Plain)
}
