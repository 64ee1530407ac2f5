//! What a graph sees in a mirror.
//!
//! A mirrored camera would turn faces inside out, so the script's have left and right swapped. A shader undoes that
//! wherever its graph could tell.

use super::shader_passes::{Role, ShaderPass};
use crate::export::drawn::DrawnTexture;
use crate::library::SceneField;

/// A varying, since helpers and `light` cannot read the camera's layers.
const RIGHTWARD: &str =
    "// -1 in a mirror, whose cameras have left and right swapped.\nvarying flat float msRightward;\n\n";
/// The script's mirror cameras have layers 29 and 31, and not 30.
const SET_RIGHTWARD: &str = "    msRightward = (CAMERA_VISIBLE_LAYERS >> 28u & 7u) == 5u ? -1.0 : 1.0;\n";
/// It gives X derivatives that run from left to right.
pub const X_DERIVATIVE: &str = "MS_DFDX";
const GODOTS_CAMERA: &str = "msCameraState(VIEW_MATRIX, msProjection(PROJECTION_MATRIX, CLIP_SPACE_FAR), \
    INV_VIEW_MATRIX[3].xyz, msClipRange(INV_PROJECTION_MATRIX, CLIP_SPACE_FAR))";

/// The ways in which a shader can tell that left and right are swapped.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MirrorView {
    pub reads_camera: bool,
    /// Whether it reads Godot's own copy of the screen or of its depth.
    pub reads_screen: bool,
    has_derivative: bool,
}

impl MirrorView {
    pub fn of(shader: &ShaderPass<'_>) -> Self {
        if !matches!(shader.role, Role::Mesh | Role::Override) {
            return Self::default();
        }
        let code = &shader.pass.code;
        // Many nodes ask only whether the camera is orthographic, which tells no left from right.
        let is_telling = |field: SceneField| field != SceneField::Orthographic && camera_field(field).is_some();
        Self {
            reads_camera: code.scene.iter().any(|member| is_telling(member.field)),
            reads_screen: code.drawn.iter().any(DrawnTexture::is_of_scene),
            has_derivative: code.has_x_derivative,
        }
    }

    fn is_needed(self) -> bool {
        self != Self::default()
    }

    /// One that reads the screen keeps the camera that draws that screen.
    fn takes_scripts_camera(self) -> bool {
        self.reads_camera && !self.reads_screen
    }

    pub fn declarations(self) -> String {
        let parts = [
            (RIGHTWARD, self.is_needed()),
            (concat!(include_str!("mirror_view.gdshaderinc"), "\n"), self.reads_camera),
            (concat!(include_str!("mirror_camera.gdshaderinc"), "\n"), self.takes_scripts_camera()),
        ];
        parts.into_iter().filter_map(|(part, is_used)| is_used.then_some(part)).collect()
    }

    /// Defines [`X_DERIVATIVE`].
    pub fn derivative_macro(self) -> String {
        let sign = if self.has_derivative { "msRightward * " } else { "" };
        format!("#define {X_DERIVATIVE}(msValue) dFdx({sign}(msValue))\n")
    }

    /// The start of `vertex`.
    pub fn at_vertex(self) -> &'static str {
        if self.is_needed() { SET_RIGHTWARD } else { "" }
    }

    /// Declares the local that [`camera_field`] reads.
    pub fn locals(self) -> String {
        match (self.reads_camera, self.takes_scripts_camera()) {
            (false, _) => String::new(),
            (true, false) => format!("    msCameraState msCamera = msUnswapped({GODOTS_CAMERA});\n"),
            (true, true) => format!("    msCameraState msCamera = msUnswapped(msMirrorCamera({GODOTS_CAMERA}));\n"),
        }
    }
}

/// The expression for a scene field that describes the camera.
pub fn camera_field(field: SceneField) -> Option<&'static str> {
    Some(match field {
        SceneField::WorldToView => "msCamera.msView",
        SceneField::ViewToClip => "msCamera.msClip",
        SceneField::CameraPosition => "msCamera.msEye",
        SceneField::Orthographic => "float(msCamera.msClip[3][3] > 0.5)",
        SceneField::ClipRange => "msCamera.msRange",
        _ => return None,
    })
}
