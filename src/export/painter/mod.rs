//! Substance 3D Painter: one `.glsl` with `shade(V2F)`, and a note on how to set up the project.

mod channels;
mod note;
mod parameters;
mod shader;

use std::path::Path;

use super::code::{Access, Dialect, Language};
use super::lighting::LitSupport;
use super::model::{ExportModel, Pass, Texture};
use super::{Exporter, File};
use crate::diagnostic::{Diagnostic, Subject};
use crate::graph::{Domain, OUTPUT};
use crate::library::{LitInput, SceneField, SurfaceField};
use channels::{Channels, is_painted};

#[derive(Debug)]
pub struct Painter;

impl Dialect for Painter {
    fn language(&self) -> Language {
        Language::Glsl
    }

    fn prefix(&self) -> &'static str {
        "u_"
    }

    fn filters_anisotropically(&self) -> bool {
        true
    }

    fn read_texture(&self, texture: &Texture, access: Access<'_>) -> String {
        let name = &texture.identifier;
        let flags = shader::flags(texture);
        match access {
            Access::Sample { uv } | Access::Level { uv, .. } if is_painted(texture) => format!("{name}({uv})"),
            Access::Sample { uv } => format!("msSample({name}, {flags}, {uv})"),
            Access::Level { uv, level: "0.0" } => format!("msSharp({name}, {flags}, {uv})"),
            Access::Level { uv, level } => format!("msLevel({name}, {flags}, {uv}, {level})"),
            Access::Gradient { uv, across, down } => format!("msGradient({name}, {flags}, {uv}, {across}, {down})"),
            Access::Load { texel, level } => format!("msLoad({name}, {flags}, {texel}, {level})"),
            Access::Size { level } => format!("msSize({name}, {level})"),
        }
    }

    fn down(&self) -> &'static str {
        "msDown"
    }

    fn has_scene_field(&self, field: SceneField) -> bool {
        shader::scene_value(field).is_some()
    }

    fn has_surface_field(&self, field: SurfaceField) -> bool {
        shader::surface_value(field).is_some()
    }

    fn has_light_loop(&self) -> bool {
        false
    }

    fn lit_support(&self, input: LitInput) -> LitSupport {
        use LitInput::*;
        match input {
            Metallic | Roughness | Normal | Occlusion | Emission => LitSupport::Given,
            Specular | SpecularColor | Ior => LitSupport::Given,
            Transmission | Thickness | AttenuationColor | AttenuationDistance => {
                LitSupport::Refused("for thin glass, use `alpha` with `blend = \"blend\"`")
            }
            Clearcoat | ClearcoatRoughness | ClearcoatNormal | SheenColor | SheenRoughness => LitSupport::NO_LOBE,
            Anisotropy | AnisotropyDirection | AnisotropyRotation => LitSupport::NO_LOBE,
            Iridescence | IridescenceIor | IridescenceThickness => LitSupport::NO_LOBE,
            Unlit => LitSupport::NO_UNLIT,
            Shadow | Behind | Environment | EnvironmentStrength | EnvironmentAngle | ToneMap => LitSupport::Ignored,
        }
    }

    fn refusals(&self, model: &ExportModel) -> Vec<Diagnostic> {
        let mut problems: Vec<Diagnostic> = model.passes.iter().flat_map(refusals_of).collect();
        problems.extend(model.offscreen.iter().map(|pass| pass.refusal("Substance Painter")));
        let reads = model.passes.iter().flat_map(|pass| &pass.code.drawn).filter(|drawn| drawn.pass(model).is_none());
        let effects = model.effects.iter().map(|effect| Subject::node(&effect.id));
        problems.extend(reads.map(|drawn| drawn.subject.clone()).chain(effects).map(|subject| {
            let problem = Diagnostic::error("a shader in Substance Painter sees only its own mesh, and not the screen");
            problem.help("for Painter, use a copy of the graph that only shades the mesh").on(subject)
        }));
        if model.domain == Domain::Sprite {
            let problem = Diagnostic::error("Substance Painter has no sprites").help("use the `unlit` output");
            problems.push(problem.on(Subject::node(OUTPUT)));
        }
        problems.extend(Channels::of(model).err());
        for texture in model.textures.iter().filter(|texture| texture.needs_mip_levels && !is_painted(texture)) {
            let message = format!("Substance Painter has no mip levels of `{}`, and blurs it instead", texture.name);
            problems.push(Diagnostic::error(message).on(texture.subject.clone()).into_warning());
        }
        problems
    }
}

fn refusals_of(pass: &Pass) -> Vec<Diagnostic> {
    let refused = |what: &str, on: Subject| {
        Diagnostic::error(format!("an export to Substance Painter cannot have {what}")).on(on)
    };
    if pass.id != OUTPUT {
        return vec![refused("a second pass", Subject::node(&pass.id))];
    }
    let at_vertex =
        pass.code.offsets.iter().map(|offset| pass.subject(offset.port())).chain(pass.code.varying_nodes.clone());
    let mut problems: Vec<Diagnostic> = at_vertex.map(|subject| refused("a vertex stage", subject)).collect();
    if pass.state.draws_when_hidden() {
        problems.push(refused("this depth test", pass.subject("depth_test")));
    }
    if pass.state.writes_depth() == pass.state.blends() {
        problems.push(refused("its own choice of whether to write depth", pass.subject("depth_write")));
    }
    let given =
        [("cast_shadows", pass.state.cast_shadows == Some(false)), ("sort_priority", pass.state.sort_priority != 0)];
    for (port, _) in given.into_iter().filter(|&(_, is_given)| is_given) {
        let problem = Diagnostic::error("a shader in Substance Painter has no such setting");
        problems.push(problem.on(pass.subject(port)).into_warning());
    }
    problems
}

impl Exporter for Painter {
    fn shader(&self, model: &ExportModel, _folder: &Path) -> Result<Vec<File>, Diagnostic> {
        let channels = Channels::of(model)?;
        let pass = model.passes.first().ok_or_else(|| Diagnostic::error("there is no output to export"))?;
        Ok(vec![
            (format!("{}.glsl", model.name), shader::text(model, pass, &channels).into_bytes()),
            (format!("{}.painter.md", model.name), note::text(model, &channels).into_bytes()),
        ])
    }

    /// Painter keeps a shader's settings inside a project, so the only file that can carry them is a shader.
    fn material(&self, _shader: &ExportModel, material: &ExportModel, folder: &Path) -> Result<Vec<File>, Diagnostic> {
        self.shader(material, folder)
    }
}
