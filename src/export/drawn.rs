//! The textures that an engine draws during a frame, and the passes that draw them.

use super::model::{ExportModel, Pass};
use crate::compile::{PassDesc, View};
use crate::diagnostic::{Diagnostic, Subject};
use crate::graph::{Builtin, RenderTexture};
use crate::library::{PassKind, title_of};

/// A texture that a pass's code reads through two functions, which its exporter defines above that code:
///
/// - `vec2 msSize_IDENTIFIER()` is the size of its first level, in pixels.
/// - `vec4 msRead_IDENTIFIER(vec2 uv, float level)` is a clamped sample, with (0, 0) at the top left. A colour is linear
///   and filtered. A depth is not filtered, and its alpha is the distance in front of the camera, or 65504.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawnTexture {
    pub source: RenderTexture,
    /// The same in every pass of an export.
    pub identifier: String,
    /// The first input that names it.
    pub subject: Subject,
    /// Whether the code may read more of a texel than its alpha.
    pub reads_color: bool,
}

impl DrawnTexture {
    pub fn is_depth(&self) -> bool {
        matches!(self.source, RenderTexture::Builtin(Builtin::SceneDepth) | RenderTexture::Pass { is_depth: true, .. })
    }

    /// Whether the code may read a depth's grey, which takes a sphere around the scene. The depth nodes do not.
    pub fn reads_grey(&self) -> bool {
        self.is_depth() && self.reads_color
    }

    /// Whether it is the colour or the depth of what has been drawn so far.
    pub fn is_of_scene(&self) -> bool {
        matches!(self.source, RenderTexture::Builtin(builtin) if builtin.is_of_scene())
    }

    /// The pass that draws it.
    pub fn pass<'m>(&self, model: &'m ExportModel) -> Option<&'m OffscreenPass> {
        let RenderTexture::Pass { id, .. } = &self.source else { return None };
        model.offscreen.iter().find(|pass| pass.desc.id == *id)
    }
}

/// A pass that draws into a texture. It looks from the light only if the export shows the scene.
#[derive(Clone, Debug)]
pub struct OffscreenPass {
    pub desc: PassDesc,
    /// None where objects keep their own materials, and two for a mip pass with a filter. None is lit.
    pub shaders: Vec<Pass>,
}

impl OffscreenPass {
    /// Whether it reads its own last result, and so is drawn 30 times a second.
    pub fn has_feedback(&self) -> bool {
        self.shaders.iter().any(|shader| shader.code.reads_builtin(Builtin::PreviousFrame))
    }

    /// The error for an engine that cannot run it.
    pub fn refusal(&self, engine: &str) -> Diagnostic {
        let help = match self.desc.kind {
            _ if self.desc.view == View::Mirror => "reflect an environment, or in an engine use a reflection probe",
            PassKind::Scene | PassKind::Depth => "use Scene Color or Scene Depth, which read what is behind",
            _ => "bake what it draws, and use that image",
        };
        let message = format!("a material in {engine} cannot run a {}", title_of(self.desc.kind.name()));
        Diagnostic::error(message).help(help).on(Subject::node(&self.desc.id))
    }
}

impl ExportModel {
    /// Whether any pass may read a depth's grey.
    pub fn reads_grey(&self) -> bool {
        self.all_passes().flat_map(|pass| &pass.code.drawn).any(DrawnTexture::reads_grey)
    }

    /// The drawn texture with this source, if any pass reads it.
    pub fn drawn(&self, source: &RenderTexture) -> Option<&DrawnTexture> {
        self.all_passes().flat_map(|pass| &pass.code.drawn).find(|drawn| drawn.source == *source)
    }
}
