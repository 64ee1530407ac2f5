//! The scene and script that run an export's effects, and the passes that draw its textures.

use std::fmt::Write;

use super::drawn;
use super::inputs::SceneUniform;
use super::resources::quoted;
use super::shader_passes::{Role, ShaderPass};
use crate::compile::{PassDesc, RenderPhase, View, identifier};
use crate::diagnostic::{Diagnostic, Subject};
use crate::export::drawn::OffscreenPass;
use crate::export::model::ExportModel;
use crate::graph::{Builtin, Domain, OUTPUT, RenderTexture};
use crate::library::{PassKind, SceneField, title_of};

/// The most pixels by which the script pads UV islands. It searches a square round each empty texel.
const MAX_PADDING: u32 = 16;

pub fn is_needed(model: &ExportModel) -> bool {
    reason(model).is_some()
}

/// What needs the script, as the start of a sentence.
fn reason(model: &ExportModel) -> Option<&'static str> {
    let reads_weights = model.all_passes().any(|pass| pass.code.reads_scene(SceneField::MorphWeights));
    let reasons = [
        ("its passes need", !model.effects.is_empty() || !model.offscreen.is_empty()),
        ("its morph weights need", reads_weights && model.domain == Domain::Surface),
        ("its depth's grey needs", model.reads_grey()),
    ];
    reasons.into_iter().find_map(|(reason, holds)| holds.then_some(reason))
}

/// Whether the meshes read a pass, and so must be hidden from the passes' cameras.
pub fn hides_material(model: &ExportModel) -> bool {
    model.passes.iter().flat_map(|pass| &pass.code.drawn).any(|drawn| drawn.pass(model).is_some())
}

fn preload(file: &str) -> String {
    format!("preload({})", quoted(&format!("./{file}")))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

/// One entry of the script's `PASSES`.
struct ScriptPass<'m> {
    desc: &'m PassDesc,
    shaders: Vec<ShaderPass<'m>>,
    /// The uniforms that take its textures, if they are read.
    color: Option<String>,
    depth: Option<String>,
    hides_material: bool,
}

impl<'m> ScriptPass<'m> {
    fn of(model: &'m ExportModel, pass: &'m OffscreenPass) -> Self {
        let texture = |is_depth: bool| model.drawn(&RenderTexture::Pass { id: pass.desc.id.clone(), is_depth });
        Self {
            desc: &pass.desc,
            shaders: ShaderPass::offscreen(model, pass),
            color: texture(false).map(drawn::uniform),
            depth: texture(true).map(drawn::uniform),
            hides_material: true,
        }
    }

    /// The scene as the main camera sees it, for the shaders that cannot take Godot's own copy.
    fn of_screen(model: &'m ExportModel, desc: &'m PassDesc) -> Option<Self> {
        let shaders = ShaderPass::all_of(model);
        let texture = |builtin: Builtin| {
            let source = RenderTexture::Builtin(builtin);
            let reads = |shader: &ShaderPass<'m>| {
                let found = shader.pass.code.drawn.iter().find(|drawn| drawn.source == source)?;
                (!drawn::is_godots(model, shader.role, found)).then(|| drawn::uniform(found))
            };
            shaders.iter().find_map(reads)
        };
        let mut read_by_meshes =
            model.passes.iter().flat_map(|pass| &pass.code.drawn).flat_map(|read| read.pass(model));
        let pass = Self {
            desc,
            shaders: Vec::new(),
            color: texture(Builtin::SceneColor),
            depth: texture(Builtin::SceneDepth),
            hides_material: read_by_meshes.any(|pass| pass.desc.phase == RenderPhase::Screen),
        };
        (pass.color.is_some() || pass.depth.is_some()).then_some(pass)
    }

    fn row(&self) -> String {
        let desc = self.desc;
        let entries = [
            ("kind", quoted(desc.kind.name().trim_end_matches("_pass"))),
            ("shaders", list(self.shaders.iter().map(|shader| preload(&shader.file)))),
            ("size", desc.size.map_or(0, |[side, _]| side).to_string()),
            ("padding", desc.padding.to_string()),
            ("objects", list(desc.objects.iter().map(|name| quoted(name)))),
            ("is_mirror", (desc.view == View::Mirror).to_string()),
            ("is_screen", (desc.id == OUTPUT).to_string()),
            ("has_feedback", self.shaders.iter().any(|shader| shader.has_feedback).to_string()),
            ("hides_material", self.hides_material.to_string()),
            ("color", quoted(self.color.as_deref().unwrap_or_default())),
            ("depth", quoted(self.depth.as_deref().unwrap_or_default())),
        ];
        let lines: String = entries.iter().map(|(key, value)| format!("\t\t\"{key}\": {value},\n")).collect();
        format!("\t{{\n{lines}\t}},\n")
    }
}

/// The script, and the shaders and further scripts that its passes may need.
pub fn files(model: &ExportModel) -> Vec<(String, String)> {
    let name = &model.name;
    let screen = PassDesc { phase: RenderPhase::Screen, ..PassDesc::new(OUTPUT, PassKind::Scene) };
    let own = model.offscreen.iter().map(|pass| ScriptPass::of(model, pass));
    let mut passes: Vec<ScriptPass<'_>> = ScriptPass::of_screen(model, &screen).into_iter().chain(own).collect();
    passes.sort_by_key(|pass| pass.desc.phase);
    let effect = |effect: ShaderPass<'_>| {
        let shader = if effect.pass.id == OUTPUT { "null".to_owned() } else { preload(&effect.file) };
        format!("{{\"shader\": {shader}, \"is_in_3d\": {}}}", effect.role == Role::QuadEffect)
    };
    let parameters = (model.uniforms.iter().map(|uniform| uniform.identifier.as_str()))
        .chain(model.textures.iter().map(|texture| texture.identifier.as_str()))
        .chain(SceneUniform::read_by(model).map(|uniform| uniform.name));

    let mut text = "# Generated by Matsmith. Edit the graph, not this file.\nextends Node3D\n\n".to_owned();
    _ = writeln!(text, "const PASSES := [\n{}]", String::from_iter(passes.iter().map(ScriptPass::row)));
    _ = writeln!(text, "const EFFECTS := {}", list(ShaderPass::effects(model).into_iter().map(effect)));
    _ = writeln!(text, "const PARAMETERS := {}", list(parameters.map(quoted)));
    let read_depth = [
        "shader_type spatial;\nrender_mode unshaded, fog_disabled, cull_disabled, depth_test_disabled;\n",
        include_str!("spatial.gdshaderinc"),
        include_str!("signed.gdshaderinc"),
        include_str!("depth.gdshaderinc"),
        include_str!("read_depth.gdshaderinc"),
    ];
    let on_canvas = |code: &str| {
        let head = "shader_type canvas_item;\nrender_mode unshaded, blend_disabled;\n";
        [head, include_str!("stored.gdshaderinc"), code].join("\n")
    };
    let clips = passes.iter().any(|pass| pass.desc.view == View::Mirror && pass.shaders.is_empty());
    let needs_depth = clips || passes.iter().any(|pass| pass.depth.is_some() && pass.shaders.is_empty());
    let helpers = [
        ("resolve.gdshader", on_canvas(include_str!("resolve.gdshaderinc")), !passes.is_empty()),
        ("read_depth.gdshader", read_depth.join("\n"), needs_depth),
        ("patch.gdshader", on_canvas(include_str!("patch.gdshaderinc")), clips),
        ("mirror_clip.gd", include_str!("mirror_clip.gd").to_owned(), clips),
        ("mirror_objects.gd", include_str!("mirror_objects.gd").to_owned(), clips),
        ("scene_sphere.gd", include_str!("scene_sphere.gd").to_owned(), model.reads_grey()),
    ];
    let mut files = Vec::new();
    for (ending, code, is_used) in helpers {
        let file = format!("{name}.{ending}");
        let (part, ty) = match ending.strip_suffix(".gdshader") {
            Some(part) => (part, "Shader"),
            None => (ending.trim_end_matches(".gd"), "GDScript"),
        };
        let value = if is_used { preload(&file) } else { "null".to_owned() };
        _ = writeln!(text, "const {}: {ty} = {value}", part.to_uppercase());
        files.extend(is_used.then_some((file, code)));
    }
    files.push((format!("{name}.gd"), text + include_str!("passes.gd")));
    files
}

/// The scene that runs the script of `shader` for `material`.
pub fn scene(shader: &ExportModel, material: &ExportModel) -> String {
    format!(
        "[gd_scene format=3]\n\n\
         [ext_resource type=\"Script\" path={} id=\"script\"]\n\
         [ext_resource type=\"Material\" path={} id=\"material\"]\n\n\
         [node name={} type=\"Node3D\"]\nscript = ExtResource(\"script\")\nmaterial = ExtResource(\"material\")\n",
        quoted(&format!("./{}.gd", shader.name)),
        quoted(&format!("./{}.tres", material.name)),
        quoted(&title_of(&identifier(&material.name)).replace(' ', "")),
    )
}

/// What the script cannot draw, and what the user must set up for it.
pub fn refusals(model: &ExportModel) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if let Some(reason) = reason(model).filter(|_| model.domain != Domain::Screen) {
        let problem = Diagnostic::error(format!("{reason} a node in the Godot scene"))
            .help(format!("add `{}.tscn` to the scene, as well as assigning the material", model.name));
        problems.push(problem.on(Subject::node(OUTPUT)).into_warning());
    }
    for OffscreenPass { desc, shaders } in &model.offscreen {
        let on = |port: &str, message: String, help: &str| {
            Diagnostic::error(message).help(help).on(Subject::port(&desc.id, port))
        };
        if shaders.iter().any(|shader| shader.state.blends()) {
            problems.push(on("blend", "in Godot, a pass with its own colour cannot blend".into(), "use `clip`"));
        }
        if desc.padding > MAX_PADDING {
            let message = format!("in Godot, a UV pass pads by at most {MAX_PADDING} pixels");
            problems.push(on("padding", message, "lower it, or bake the map"));
        }
        if !desc.objects.is_empty() {
            let message = format!("in Godot, this draws the nodes or groups called {}", desc.objects.join(", "));
            problems.push(on("objects", message, "give your own these names").into_warning());
        }
    }
    problems
}
