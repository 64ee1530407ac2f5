//! Unity: one ShaderLab shader for URP and the built-in pipeline, its HLSL, materials, and import settings.
//! Each full-screen effect is a further shader, for URP.

mod assets;
mod draws;
mod ids;
mod keywords;
mod merging;
mod param_keywords;
mod parts;
mod program;
mod properties;
mod references;
mod samplers;
mod setup_notes;
mod shader_lab;
mod text;
mod yaml;

use std::path::Path;

use super::code::{Access, Dialect, Language};
use super::lighting::LitSupport;
use super::model::{ExportModel, Texture, Uniform};
use super::{Exporter, File};
use crate::diagnostic::Diagnostic;
use crate::graph::Param;
use crate::library::Type;
use crate::library::{LitInput, SceneField, SurfaceField};
use ids::AssetIds;
pub use merging::{MaterialFormat, MetaFormat};

#[derive(Debug)]
pub struct Unity;

impl Dialect for Unity {
    fn language(&self) -> Language {
        Language::Hlsl
    }

    fn prefix(&self) -> &'static str {
        "_"
    }

    fn reference<'p>(&self, param: &'p Param) -> Option<&'p str> {
        references::identifier(param)
    }

    fn filters_anisotropically(&self) -> bool {
        true
    }

    fn drops_normal_z(&self) -> bool {
        true
    }

    fn read_uniform(&self, uniform: &Uniform) -> String {
        let name = &uniform.identifier;
        match uniform.ty {
            _ if uniform.is_color && !properties::is_hdr(uniform) => format!("MatsmithLinear({name})"),
            Type::Bool => format!("({name} > 0.5)"),
            Type::Int if properties::is_integer(uniform) => name.clone(),
            Type::Int => format!("int(round({name}))"),
            Type::Vec2 => format!("{name}.xy"),
            Type::Vec3 => format!("{name}.xyz"),
            _ => name.clone(),
        }
    }

    fn read_texture(&self, texture: &Texture, access: Access<'_>) -> String {
        let name = properties::texture_name(texture);
        let sample =
            |method: &str, uv: &str, more: &str| format!("{name}.{method}(sampler{name}, MatsmithFlip({uv}){more})");
        let color = match access {
            Access::Sample { uv } => sample("Sample", uv, ""),
            Access::Level { uv, level } => sample("SampleLevel", uv, &format!(", {level}")),
            Access::Gradient { uv, across, down } => {
                sample("SampleGrad", uv, &format!(", MatsmithFlipRate({across}), MatsmithFlipRate({down})"))
            }
            Access::Load { texel, level } => format!("MatsmithLoad({name}, {texel}, {level})"),
            Access::Size { level } => return format!("MatsmithSize({name}, {level})"),
        };
        let color = if texture.is_sprite { format!("MATSMITH_SPRITE_TEXEL({color})") } else { color };
        match (texture.is_normal_map, texture.image.is_srgb) {
            (true, _) => format!("MatsmithNormalTexel({color})"),
            (_, true) => format!("MatsmithLinear({color})"),
            _ => color,
        }
    }

    fn down(&self) -> &'static str {
        "MATSMITH_DOWN"
    }

    fn has_scene_field(&self, field: SceneField) -> bool {
        program::scene_value(field) != program::SceneValue::Unavailable
    }

    fn has_surface_field(&self, _field: SurfaceField) -> bool {
        true
    }

    fn ambient_function(&self) -> Option<&'static str> {
        Some("MatsmithAmbient")
    }

    fn lit_support(&self, input: LitInput) -> LitSupport {
        use LitInput::*;
        match input {
            Metallic | Roughness | Normal | Occlusion | Emission => LitSupport::Given,
            Specular | SpecularColor | Ior | ClearcoatRoughness => LitSupport::Given,
            Clearcoat => LitSupport::Nearest("has a clear coat in URP, and none in the built-in pipeline"),
            ClearcoatNormal => LitSupport::Ignored,
            Transmission | Thickness | AttenuationColor | AttenuationDistance | Behind => LitSupport::Emitted,
            SheenColor | SheenRoughness | Anisotropy | AnisotropyDirection | AnisotropyRotation => LitSupport::NO_LOBE,
            Iridescence | IridescenceIor | IridescenceThickness => LitSupport::NO_LOBE,
            Unlit => LitSupport::NO_UNLIT,
            Shadow | Environment | EnvironmentStrength | EnvironmentAngle | ToneMap => LitSupport::Ignored,
        }
    }

    fn refusals(&self, model: &ExportModel) -> Vec<Diagnostic> {
        let mut problems = shader_lab::refusals(model);
        problems.extend(model.offscreen.iter().map(|pass| pass.refusal("Unity")));
        problems.extend(parts::split(model).iter().find_map(samplers::refusal));
        problems.extend(param_keywords::refusals(model));
        problems.extend(references::problems(model));
        problems.extend(setup_notes::warnings(model));
        problems
    }
}

impl Exporter for Unity {
    fn stores_extents(&self) -> bool {
        true
    }

    fn shader(&self, model: &ExportModel, folder: &Path) -> Result<Vec<File>, Diagnostic> {
        let ids = AssetIds::new(model, folder);
        let mut files = self.material(model, model, folder)?;
        for part in &parts::split(model) {
            let include = text::include_name(&part.name);
            let name = ids.shader_name(&part.name, &assets::shader_file(part));
            files.extend(assets::shader(part, &ids, shader_lab::write(part, &name, &include)));
            files.extend(assets::include(include, &ids, program::write(part)));
        }
        Ok(files)
    }

    fn material(&self, shader: &ExportModel, material: &ExportModel, folder: &Path) -> Result<Vec<File>, Diagnostic> {
        let pairs = parts::split(shader).into_iter().zip(parts::split(material));
        Ok(pairs.flat_map(|(shader, material)| assets::material(&shader, &material, folder)).collect())
    }
}
