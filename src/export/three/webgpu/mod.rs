//! three.js's `WebGPURenderer`: a second ES module, which builds node materials around the graph's code in WGSL.

pub mod module;
mod wgsl;

use super::{Three, as_loaded};
use crate::diagnostic::{Diagnostic, Subject};
use crate::export::code::{Access, Dialect, Language};
use crate::export::lighting::LitSupport;
use crate::export::model::{ExportModel, Texture};
use crate::library::{LitInput, SceneField, SurfaceField, title_of};

/// The second translation of an export to three.js. It can do what the first can, which reports the problems.
pub struct WebGpu;

impl Dialect for WebGpu {
    fn language(&self) -> Language {
        Language::Wgsl
    }

    fn prefix(&self) -> &'static str {
        Three.prefix()
    }

    /// `stages.js` binds an image under this name, and three.js names its sampler.
    fn read_texture(&self, texture: &Texture, access: Access<'_>) -> String {
        let image = format!("{}_Image", texture.identifier);
        let sampled = |uv: &str| {
            let uv = if texture.is_sprite { format!("msUpright({uv})") } else { uv.to_owned() };
            format!("{image}, {image}_sampler, {uv}")
        };
        let read = match access {
            Access::Sample { uv } => format!("textureSample({})", sampled(uv)),
            Access::Level { uv, level } => format!("textureSampleLevel({}, {level})", sampled(uv)),
            Access::Gradient { uv, across, down } if texture.is_sprite => {
                let [across, down] = [across, down].map(|change| format!("vec2f(1.0, -1.0) * ({change})"));
                format!("textureSampleGrad({}, {across}, {down})", sampled(uv))
            }
            Access::Gradient { uv, across, down } => format!("textureSampleGrad({}, {across}, {down})", sampled(uv)),
            Access::Load { texel, level } if texture.is_sprite => format!("msUprightTexel({image}, {texel}, {level})"),
            Access::Load { texel, level } => format!("textureLoad({image}, {texel}, {level})"),
            Access::Size { level } => return format!("textureDimensions({image}, {level})"),
        };
        as_loaded(texture, read)
    }

    fn down(&self) -> &'static str {
        "1.0"
    }

    /// `wgsl.rs` defines it, for a mesh or for an effect.
    fn discard(&self) -> &'static str {
        "msDiscard();"
    }

    fn has_scene_field(&self, field: SceneField) -> bool {
        Three.has_scene_field(field)
    }

    fn has_surface_field(&self, field: SurfaceField) -> bool {
        Three.has_surface_field(field)
    }

    fn lit_support(&self, input: LitInput) -> LitSupport {
        Three.lit_support(input)
    }

    fn ambient_function(&self) -> Option<&'static str> {
        Three.ambient_function()
    }

    /// Only warnings, since the module for WebGL is still written.
    fn refusals(&self, model: &ExportModel) -> Vec<Diagnostic> {
        let left_out = model.offscreen.first().map(|pass| {
            let kind = title_of(pass.desc.kind.name());
            let message = format!("three.js's WebGPURenderer cannot run a {kind}, so the .webgpu.js file is left out");
            Diagnostic::error(message)
                .help("use WebGLRenderer, or bake what the pass draws and use that image")
                .on(Subject::node(&pass.desc.id))
                .into_warning()
        });
        Vec::from_iter(left_out)
    }
}
