//! Godot 4: a shader for each pass, a `ShaderMaterial` that chains those on the mesh, and a scene that runs the rest.

mod config;
mod drawn;
mod inputs;
mod lighting;
mod merging;
mod mirror_view;
mod resources;
mod script;
mod shader;
mod shader_passes;
mod uniforms;

use std::path::Path;

use super::code::{Access, Dialect, Language, Layout, Parameter};
use super::lighting::LitSupport;
use super::model::{ExportModel, Texture, Uniform};
use super::{Exporter, File};
use crate::compile::{Filter, Wrap};
use crate::diagnostic::{Diagnostic, Subject};
use crate::graph::OUTPUT;
use crate::library::{LitInput, SceneField, SurfaceField};
pub use merging::{ImportFormat, MaterialFormat, SceneFormat};
use shader_passes::ShaderPass;

/// Only `fragment` can name a canvas item's own texture.
const SPRITE: Parameter = Parameter { ty: "sampler2D", name: "msSprite", value: "TEXTURE" };

#[derive(Debug)]
pub struct Godot;

impl Dialect for Godot {
    fn language(&self) -> Language {
        Language::Godot
    }

    fn prefix(&self) -> &'static str {
        ""
    }

    fn globals(&self) -> Vec<&'static str> {
        inputs::SCENE_UNIFORMS.iter().map(|uniform| uniform.name).collect()
    }

    fn read_uniform(&self, uniform: &Uniform) -> String {
        decoded(uniform.identifier.clone(), uniform.is_color)
    }

    fn read_texture(&self, texture: &Texture, access: Access<'_>) -> String {
        // Godot's samplers cannot mirror, so the coordinates are folded, and the level is chosen before the fold.
        // A sprite's sampler is its node's, so its wrap and nearest filter are worked out in the same way.
        let name = if texture.is_sprite { SPRITE.name } else { &texture.identifier };
        let at = |uv: &str| {
            let wrapped = match texture.wrap {
                Wrap::Mirror => format!("msMirrored({uv})"),
                Wrap::Repeat if texture.is_sprite => format!("fract({uv})"),
                _ => uv.to_owned(),
            };
            let snaps = texture.is_sprite && texture.filter == Filter::Nearest;
            if snaps { format!("msSnapped({wrapped}, textureSize({name}, 0))") } else { wrapped }
        };
        let at_level = |uv: &str, level: String| Access::Level { uv: &at(uv), level: &level }.glsl(name);
        let nearest_level =
            |across: &str, down: &str| format!("msNearestLevel({across}, {down}, textureSize({name}, 0))");
        let is_nearest = chooses_nearest_level(texture);
        let read = match access {
            Access::Sample { uv } if is_nearest => {
                at_level(uv, nearest_level(&format!("dFdx({uv})"), &format!("dFdy({uv})")))
            }
            Access::Gradient { uv, across, down } if is_nearest => at_level(uv, nearest_level(across, down)),
            Access::Level { uv, level } if is_nearest => at_level(uv, format!("ceil(({level}) - 0.5)")),
            Access::Sample { uv } if at(uv) != uv => format!("textureGrad({name}, {}, dFdx({uv}), dFdy({uv}))", at(uv)),
            Access::Level { uv, level } => at_level(uv, level.to_owned()),
            Access::Gradient { uv, across, down } => Access::Gradient { uv: &at(uv), across, down }.glsl(name),
            Access::Sample { .. } | Access::Load { .. } => access.glsl(name),
            Access::Size { .. } => return access.glsl(name),
        };
        if texture.is_normal_map { format!("msNormalTexel({read})") } else { decoded(read, texture.image.is_srgb) }
    }

    fn sprite_parameter(&self) -> Option<Parameter> {
        Some(SPRITE)
    }

    fn x_derivative(&self) -> &'static str {
        mirror_view::X_DERIVATIVE
    }

    fn down(&self) -> &'static str {
        "1.0"
    }

    fn has_scene_field(&self, _field: SceneField) -> bool {
        true
    }

    fn has_surface_field(&self, _field: SurfaceField) -> bool {
        true
    }

    fn lit_support(&self, input: LitInput) -> LitSupport {
        use LitInput::*;
        match input {
            Metallic | Roughness | Normal | Occlusion | Emission => LitSupport::Given,
            Clearcoat | ClearcoatRoughness | Specular | Ior => LitSupport::Given,
            Anisotropy | AnisotropyDirection | AnisotropyRotation => LitSupport::Given,
            SpecularColor => LitSupport::Nearest("cannot tint a reflection, and takes only this colour's brightness"),
            SheenColor => {
                LitSupport::Nearest("has no sheen, so this becomes its Rim, which has the surface's own colour")
            }
            ClearcoatNormal | SheenRoughness => LitSupport::Ignored,
            Transmission | Thickness | AttenuationColor | AttenuationDistance | Behind => LitSupport::Emitted,
            Iridescence | IridescenceIor | IridescenceThickness => LitSupport::NO_LOBE,
            Unlit => LitSupport::NO_UNLIT,
            Shadow | Environment | EnvironmentStrength | EnvironmentAngle | ToneMap => LitSupport::Ignored,
        }
    }

    fn refusals(&self, model: &ExportModel) -> Vec<Diagnostic> {
        let mut problems = shader_passes::refusals(model);
        problems.extend(script::refusals(model));
        problems.extend(inputs::warnings(model));
        problems.extend(sprite_refusal(model));
        problems.extend(model.textures.iter().filter_map(filtering_warning));
        problems
    }
}

/// Whether it has the nearest filter and Godot's own mip levels. A sprite's levels are up to its node.
fn chooses_nearest_level(texture: &Texture) -> bool {
    texture.filter == Filter::Nearest && texture.layout == Layout::Plain && !texture.is_sprite
}

fn sprite_refusal(model: &ExportModel) -> Option<Diagnostic> {
    let in_other_pass = model.all_passes().find(|pass| pass.id != OUTPUT && pass.code.reads_sprite);
    let at_vertex = model.passes.iter().find(|pass| pass.code.moves_by_sprite);
    in_other_pass.or(at_vertex).map(|pass| {
        Diagnostic::error("Godot gives a sprite's image only to the output's own pixels")
            .help("use UV for the vertices, and Sample Texture with an image of its own in a pass")
            .on(Subject::node(&pass.id))
    })
}

/// Warns of sRGB filtering in a layer atlas. Its planes are often small, so most pixels blend several texels.
fn filtering_warning(texture: &Texture) -> Option<Diagnostic> {
    let blends_colors =
        texture.filter == Filter::Linear && texture.image.is_srgb && texture.image.solid_color.is_none();
    (blends_colors && matches!(texture.layout, Layout::LayerAtlas(_))).then(|| {
        Diagnostic::error("Godot's Compatibility renderer filters this in sRGB, which is darker between unlike texels")
            .help("for that renderer, use a linear image or an EXR")
            .on(texture.subject.clone())
            .into_warning()
    })
}

impl Exporter for Godot {
    fn stores_extents(&self) -> bool {
        true
    }

    fn shader(&self, model: &ExportModel, folder: &Path) -> Result<Vec<File>, Diagnostic> {
        let shaders = ShaderPass::all_of(model).into_iter().map(|pass| (pass.file.clone(), shader::text(model, &pass)));
        let script = if script::is_needed(model) { script::files(model) } else { Vec::new() };
        let files = shaders.chain(script).map(|(name, text)| (name, text.into_bytes()));
        Ok(files.chain(self.material(model, model, folder)?).collect())
    }

    fn material(&self, shader: &ExportModel, material: &ExportModel, _folder: &Path) -> Result<Vec<File>, Diagnostic> {
        let own = (format!("{}.tres", material.name), resources::material(material, &ShaderPass::chain(shader)));
        let scene =
            script::is_needed(shader).then(|| (format!("{}.tscn", material.name), script::scene(shader, material)));
        let import = |texture: &Texture| (format!("{}.import", texture.image.file), resources::import(texture));
        let files = material.textures.iter().map(import).chain([own]).chain(scene);
        Ok(files.map(|(name, text)| (name, text.into_bytes())).collect())
    }
}

/// A `vec4` in linear light, from one that may be marked `source_color`.
fn decoded(value: String, is_color: bool) -> String {
    if is_color { format!("msLinear({value})") } else { value }
}
