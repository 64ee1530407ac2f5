//! The page's GLSL ES 3.00, and what its viewer cannot draw.

use super::shaders;
use crate::compile::View;
use crate::diagnostic::{Diagnostic, Subject};
use crate::export::Engine;
use crate::export::code::{Access, Dialect, Language};
use crate::export::drawn::OffscreenPass;
use crate::export::lighting::LitSupport;
use crate::export::model::{ExportModel, Texture};
use crate::graph::OUTPUT;
use crate::library::{LitInput, PassKind, SceneField, SurfaceField};

/// The texture units that WebGL 2 guarantees.
const TEXTURE_UNITS: usize = 16;

pub struct WebGl {
    /// The shadow maps take a texture unit.
    pub has_shadows: bool,
}

impl Dialect for WebGl {
    fn language(&self) -> Language {
        Language::Glsl
    }

    fn prefix(&self) -> &'static str {
        "u_"
    }

    /// Images are uploaded from the top row down, so no coordinate is flipped.
    fn read_texture(&self, texture: &Texture, access: Access<'_>) -> String {
        access.glsl(&texture.identifier)
    }

    /// The viewer draws upside down: see `vertex.glsl`.
    fn down(&self) -> &'static str {
        "1.0"
    }

    fn has_scene_field(&self, _field: SceneField) -> bool {
        true
    }

    fn has_surface_field(&self, _field: SurfaceField) -> bool {
        true
    }

    fn has_lighting(&self) -> bool {
        false
    }

    fn lit_support(&self, _input: LitInput) -> LitSupport {
        LitSupport::Given
    }

    fn has_light_loop(&self) -> bool {
        false
    }

    fn shows_scene(&self) -> bool {
        true
    }

    fn refusals(&self, model: &ExportModel) -> Vec<Diagnostic> {
        let count = model.textures.len() + model.all_passes().map(|pass| pass.code.drawn.len()).max().unwrap_or(0);
        let room = TEXTURE_UNITS - usize::from(self.has_shadows && model.all_passes().any(shaders::is_shadowed));
        let too_many = (count > room).then(|| {
            Diagnostic::error(format!("the graph reads {count} textures, and WebGL 2 has room for {room}"))
                .help("pack masks into one image")
                .on(Subject::node(OUTPUT))
        });
        model.offscreen.iter().filter_map(refusal).chain(too_many).collect()
    }
}

fn refusal(pass: &OffscreenPass) -> Option<Diagnostic> {
    let can_run = match pass.desc.kind {
        PassKind::Texture | PassKind::Mip => pass.desc.view != View::Light,
        PassKind::Depth => pass.desc.view != View::Mirror,
        _ => false,
    };
    if !can_run {
        return Some(pass.refusal(Engine::Html.title()));
    }
    pass.has_feedback().then(|| {
        Diagnostic::error("a web page does not keep a pass's previous frame")
            .help("bake what it draws, and use that image")
            .on(Subject::node(&pass.desc.id))
    })
}
