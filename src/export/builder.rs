//! Makes an [`ExportModel`] of a graph.

use std::path::Path;

use super::cache::ExportCache;
use super::code::{Bindings, CodeContext, Dialect, PassCode, StageCode, TEXTURE_READERS};
use super::compiled::CompiledGraph;
use super::drawn::OffscreenPass;
use super::extents::SceneExtents;
use super::lighting::{Lighting, PER_LIGHT, PassInputs};
use super::model::{ExportModel, Pass, Uniform};
use super::{Engine, preview_only, transmission};
use crate::assets::Slot;
use crate::compile::slot_variants::{AlphaMode, edited};
use crate::compile::{Analysis, Compilation, Cull, Field, Mode, PassDesc, Program, Shader, ShaderSource, Typed, View};
use crate::diagnostic::{Diagnostic, Problems, Subject};
use crate::files::Reads;
use crate::graph::{Builtin, Domain, Edit, Graph, NodeIndex, OUTPUT, RenderTexture};
use crate::library::{Body, Library, LitInput, PassKind};

/// What a graph is translated for.
#[derive(Clone, Copy)]
pub(super) struct Translation<'t> {
    pub engine: Engine,
    pub dialect: &'static dyn Dialect,
    pub library: &'t Library,
    pub cache: &'t ExportCache,
    /// The material slot whose maps, blending and lobes it takes.
    pub slot: Option<&'t Slot>,
}

/// A graph's code and images. It serves every material that differs only in its name and the values of its uniforms.
pub(super) struct TranslatedShader {
    /// It has nothing yet that is a material's own.
    model: Option<ExportModel>,
    /// Not yet located in a file.
    problems: Vec<Diagnostic>,
    /// The node that [`transmission`] has added. Its problems are reported on the output.
    glass: Option<String>,
}

impl TranslatedShader {
    /// The model of a graph or material that it serves.
    ///
    /// Fails with everything that the engine cannot support, each reported on its node.
    pub fn model(&self, graph: &Graph, name: &str, dialect: &dyn Dialect) -> Result<ExportModel, Problems> {
        self.model_with(graph, name, dialect, SceneExtents::stated(graph))
    }

    /// The code, which has none of a material's values. `None` if the graph has errors.
    pub fn code(&self) -> Option<&ExportModel> {
        self.model.as_ref()
    }

    /// Like [`Self::model`], with more of the scene than the graph states.
    pub fn model_with(
        &self,
        graph: &Graph,
        name: &str,
        dialect: &dyn Dialect,
        extents: SceneExtents,
    ) -> Result<ExportModel, Problems> {
        let model = self.model.clone().map(|model| ExportModel { extents, ..with_values_of(model, graph, name) });
        let mut problems = self.problems.clone();
        problems.extend(model.iter().flat_map(|model| dialect.refusals(model)));
        for problem in &mut problems {
            if matches!(&problem.subject, Subject::Node { id, .. } if self.glass.as_ref() == Some(id)) {
                problem.subject = Subject::port(OUTPUT, LitInput::Transmission.name());
            }
        }
        graph.locate(&mut problems);
        match model.filter(|_| !problems.iter().any(Diagnostic::is_error)) {
            Some(model) => Ok(ExportModel { warnings: problems, ..model }),
            None => Err(Problems(problems)),
        }
    }
}

fn with_values_of(mut model: ExportModel, graph: &Graph, name: &str) -> ExportModel {
    let values = Uniform::all_of(graph, str::to_owned);
    for uniform in &mut model.uniforms {
        if let Some(own) = values.iter().find(|own| own.name == uniform.name) {
            uniform.value = own.value;
            uniform.integer = own.integer;
        }
    }
    for texture in &mut model.textures {
        texture.image.file = format!("{name}_{}", texture.image.file);
    }
    ExportModel {
        name: name.to_owned(),
        description: graph.description(),
        source: graph.path().map(Path::to_owned),
        source_folder: graph.own_folder(),
        params: graph.params().clone(),
        ..model
    }
}

impl Translation<'_> {
    pub fn shader(self, compiled: &CompiledGraph, reads: &mut Reads) -> TranslatedShader {
        self.translate(compiled, true, reads)
    }

    /// What stops [`TranslatedShader::model`], if every image is plain white.
    pub fn problems_without_images(self, compiled: &CompiledGraph) -> Vec<Diagnostic> {
        let shader = self.translate(compiled, false, &mut Reads::default());
        shader.model(&compiled.graph, "graph", self.dialect).err().unwrap_or_default().0
    }

    fn translate(self, compiled: &CompiledGraph, loads_images: bool, reads: &mut Reads) -> TranslatedShader {
        let CompiledGraph { graph, compilation, .. } = compiled;
        let mut problems = compilation.problems.clone();
        let edits = self.edits(graph, compilation, &mut problems);
        let changed = Some(edits).filter(|edits| !edits.is_empty()).and_then(|edits| edited(graph, &edits));
        // It comes second, since a slot that has no glass has lost that lobe by now.
        let with_glass = self.with_glass(changed.as_ref().unwrap_or(graph), compilation);
        let glass = with_glass.as_ref().map(|_| transmission::node_id(graph));
        let changed = with_glass.or(changed);
        let recompiled = changed.as_ref().map(|changed| Compilation::of(changed, self.library, Mode::Baked));
        if let Some(recompiled) = &recompiled {
            problems.extend(recompiled.problems.iter().filter(|problem| problem.is_error()).cloned());
        }
        let Compilation { analysis, shader, .. } = recompiled.as_ref().unwrap_or(compilation);
        let mut builder =
            ModelBuilder { graph: changed.as_ref().unwrap_or(graph), analysis, to: self, loads_images, problems };
        let model = shader.as_ref().and_then(|shader| builder.model(shader, reads));
        TranslatedShader { model, problems: builder.problems, glass }
    }

    /// `graph` is that of `compilation`, or an edited copy.
    fn with_glass(self, graph: &Graph, compilation: &Compilation) -> Option<Graph> {
        compilation.shader.as_ref()?;
        let output = compilation.analysis.node(graph.index_of(OUTPUT)?)?;
        edited(graph, &transmission::edits(graph, output, self.dialect)?)
    }

    /// How the exported graph differs from the one that the preview draws.
    fn edits(self, graph: &Graph, compilation: &Compilation, problems: &mut Vec<Diagnostic>) -> Vec<Edit> {
        let Some(shader) = &compilation.shader else { return Vec::new() };
        let mut edits = Vec::new();
        if !self.dialect.shows_scene() {
            problems.extend(preview_only::notes(graph, shader, self.engine));
            edits = preview_only::without_shadows(graph, &compilation.analysis, shader, self.engine, problems);
        }
        let Some(variants) = &shader.slot_variants else { return edits };
        if let Some(slot) = self.slot {
            edits.extend(variants.edits(slot.alpha_mode, |map| slot.maps.contains_key(&map)));
        } else {
            edits.extend(variants.edits(AlphaMode::Opaque, |_| false));
            let problem = Diagnostic::error("its mesh has no materials, so `auto` is opaque and the lobes are off")
                .help("export it with the model as its mesh");
            problems.push(problem.on(Subject::node(OUTPUT)).into_warning());
        }
        edits
    }
}

struct ModelBuilder<'b> {
    graph: &'b Graph,
    analysis: &'b Analysis,
    to: Translation<'b>,
    loads_images: bool,
    problems: Vec<Diagnostic>,
}

/// One shader of a pass, as functions that an engine's shader can call.
struct PortablePass {
    id: String,
    lighting: Lighting,
    light_loop: Option<NodeIndex>,
    /// Whether anything but `per_light` reads a light.
    reads_main_light: bool,
    /// The passes whose depth it takes from the engine's depth buffer.
    depth_prepasses: Vec<String>,
    shader: Shader,
}

impl PortablePass {
    fn reads_pass(&self, pass: &str) -> bool {
        let mut reads = self.shader.reflection.drawn();
        !self.depth_prepasses.iter().any(|id| id == pass)
            && reads.any(|(_, read)| matches!(read, RenderTexture::Pass { id, .. } if id == pass))
    }
}

struct PortableOffscreen {
    desc: PassDesc,
    shaders: Vec<PortablePass>,
}

impl ModelBuilder<'_> {
    fn model(&mut self, shader: &Shader, reads: &mut Reads) -> Option<ExportModel> {
        let graph = self.graph;
        let Translation { engine, dialect, library, cache, slot } = self.to;
        for param in graph.params().keys().filter(|param| shader.is_static_param(param)) {
            let message = format!(
                "it picks an option or the render state, so its value is compiled in, and {} cannot change that",
                engine.title()
            );
            let problem = Diagnostic::error(message).help("for another choice, export a material that overrides it");
            self.problems.push(problem.on(Subject::param(param, None)).into_warning());
        }
        let on_meshes = self.mesh_passes(shader)?;
        let effects = self.effects(shader)?;
        let offscreen = self.offscreen_passes(shader, &Vec::from_iter(on_meshes.iter().chain(&effects)))?;
        self.warn_of_inner_light_loops(&on_meshes);

        let mut bindings = Bindings::new(graph, library, cache, dialect, slot);
        bindings.loads_images = self.loads_images;
        let mut translate = |portable: &PortablePass, problems: &mut Vec<Diagnostic>| {
            let PortablePass { id, lighting, shader, reads_main_light, depth_prepasses, .. } = portable;
            let context = CodeContext { engine, dialect, depth_prepasses, bindings: &mut bindings, reads, problems };
            let code = PassCode::of(shader, *reads_main_light, context);
            let wgsl = dialect.wgsl_dialect().map(|dialect| {
                // The first translation has reported all that this one could.
                let problems = &mut Vec::new();
                let context =
                    CodeContext { engine, dialect, depth_prepasses, bindings: &mut bindings, reads, problems };
                StageCode::of(shader, context)
            });
            let mut state = shader.reflection.state;
            if let Some(slot) = slot.filter(|_| state.cull == Cull::Auto) {
                state.cull = if slot.single_sided { Cull::Back } else { Cull::None };
            }
            Pass { id: id.clone(), lighting: lighting.clone(), state, code, wgsl }
        };
        // The first round only collects the textures, so that their identifiers are reserved before any local's.
        for portable in on_meshes.iter().chain(&effects).chain(offscreen.iter().flat_map(|pass| &pass.shaders)) {
            translate(portable, &mut self.problems);
        }
        let mut translate_all = |all: &[PortablePass]| -> Vec<Pass> {
            all.iter().map(|portable| translate(portable, &mut Vec::new())).collect()
        };
        let mut passes = translate_all(&on_meshes);
        // An engine sorts a material as a whole.
        for pass in &mut passes {
            pass.state.sort_priority = shader.reflection.state.sort_priority;
        }
        let effects = translate_all(&effects);
        let offscreen = offscreen
            .into_iter()
            .map(|PortableOffscreen { desc, shaders }| OffscreenPass { desc, shaders: translate_all(&shaders) })
            .collect();
        let renames = bindings.renames();
        let (uniforms, textures) = bindings.into_parts();
        let model = ExportModel {
            domain: graph.domain(),
            is_tinted: self.typed(OUTPUT).is_some_and(|output| output.option("tint") == Some("on")),
            uniforms,
            textures,
            renames,
            passes,
            effects,
            offscreen,
            ..ExportModel::default()
        };
        self.refuse_misplaced_reads(&model);
        Some(model)
    }

    fn typed(&self, id: &str) -> Option<&Typed> {
        self.analysis.node(self.graph.index_of(id)?)
    }

    fn refuse(&mut self, message: &str, help: &str, subject: Subject) {
        self.problems.push(Diagnostic::error(message).help(help).on(subject));
    }

    fn mesh_passes(&mut self, shader: &Shader) -> Option<Vec<PortablePass>> {
        let domain = self.graph.domain();
        let mut ids: Vec<&str> = shader.mesh_passes().into_iter().map(|(id, _)| id).collect();
        if domain != Domain::Surface {
            for id in ids.iter().filter(|&&id| id != OUTPUT) {
                self.refuse(
                    "this output has no mesh to draw again",
                    "move it to a graph of its own",
                    Subject::node(id),
                );
            }
            ids.retain(|&id| id == OUTPUT && domain == Domain::Sprite);
        }
        ids.into_iter().map(|id| self.mesh_pass(id)).collect()
    }

    fn mesh_pass(&mut self, id: &str) -> Option<PortablePass> {
        if matches!(self.typed(id)?.def.body, Body::Results) {
            self.refuse("a subgraph is no material", "export a graph that uses it", Subject::node(id));
            return None;
        }
        let node = self.graph.index_of(id)?;
        let inputs = PassInputs::of(self.graph, self.analysis, node, self.to, &mut self.problems)?;
        self.portable_pass(id, inputs)
    }

    /// A `screen` output, and the screen passes that follow the objects.
    fn effects(&mut self, shader: &Shader) -> Option<Vec<PortablePass>> {
        let output = PassDesc::new(OUTPUT, PassKind::Screen);
        let output = (self.graph.domain() == Domain::Screen).then_some(&output);
        let descs = || shader.passes.iter().map(|pass| &pass.desc);
        let mut effects: Vec<&PassDesc> = output.into_iter().chain(descs()).collect();
        let is_left_out = |desc: &PassDesc| preview_only::is_backdrop(desc) && !self.to.dialect.shows_scene();
        effects.retain(|desc| desc.kind == PassKind::Screen && !is_left_out(desc));
        effects.sort_by_key(|desc| desc.order);
        let prepasses =
            descs().filter(|desc| desc.kind == PassKind::Depth && desc.view == View::Camera && desc.objects.is_empty());
        // An export that draws the scene itself can run them.
        let prepasses = prepasses.filter(|_| !self.to.dialect.shows_scene());
        let depth_prepasses: Vec<String> = prepasses.map(|desc| desc.id.clone()).collect();
        let effect = |desc: &PassDesc| {
            let inputs = PassInputs::unlit(self.typed(&desc.id)?, "color", "alpha")?;
            Some(PortablePass { depth_prepasses: depth_prepasses.clone(), ..self.portable_pass(&desc.id, inputs)? })
        };
        effects.into_iter().map(effect).collect()
    }

    /// The passes whose textures reach the `visible` ones.
    fn offscreen_passes(&mut self, shader: &Shader, visible: &[&PortablePass]) -> Option<Vec<PortableOffscreen>> {
        let mut needed: Vec<PortableOffscreen> = Vec::new();
        for desc in shader.passes.iter().rev().map(|pass| &pass.desc) {
            let mut readers = visible.iter().copied().chain(needed.iter().flat_map(|pass| &pass.shaders));
            if !readers.any(|reader| reader.reads_pass(&desc.id)) {
                continue;
            }
            if desc.view == View::Light && !self.to.dialect.shows_scene() {
                self.refuse(
                    "an export has no view from the light, except for a Shadow node outside any subgraph",
                    "for the engine's own shadows, use a `lit` or `custom_lit` output",
                    Subject::port(&desc.id, "view"),
                );
            }
            let typed = self.typed(&desc.id)?;
            let inputs = [["color", "alpha"], ["next_color", "next_alpha"]]
                .map(|[color, alpha]| PassInputs::unlit(typed, color, alpha));
            let shaders = inputs.into_iter().flatten().map(|inputs| self.portable_pass(&desc.id, inputs));
            needed.push(PortableOffscreen { desc: desc.clone(), shaders: shaders.collect::<Option<_>>()? });
        }
        needed.reverse();
        Some(needed)
    }

    fn portable_pass(&mut self, id: &str, inputs: PassInputs) -> Option<PortablePass> {
        let PassInputs { lighting, mut fields, light_loop } = inputs;
        let typed = self.typed(id)?;
        let program =
            |fields: &[Field]| Program::of_fields(self.graph, self.analysis, typed, fields, light_loop.is_some());
        let source = ShaderSource::from(program(&fields));
        let mut source = self.to.slot.and_then(|slot| source.in_setting(&slot.setting())).unwrap_or(source);
        fields.retain(|field| field.name != PER_LIGHT);
        let reads_main_light = light_loop.is_none() || program(&fields).scene_reads.has_light();
        source.wgsl.extend(TEXTURE_READERS);
        let shader = source.validate().map_err(|problem| self.problems.push(problem)).ok()?;
        Some(PortablePass {
            id: id.to_owned(),
            lighting,
            light_loop,
            reads_main_light,
            depth_prepasses: Vec::new(),
            shader,
        })
    }

    /// Refuses the drawn textures that no engine has where they are read.
    fn refuse_misplaced_reads(&mut self, model: &ExportModel) {
        let on_screen = model.passes.iter().chain(&model.effects).map(|pass| (pass, None));
        let offscreen =
            model.offscreen.iter().flat_map(|pass| pass.shaders.iter().map(|shader| (shader, Some(pass.desc.kind))));
        for (pass, kind) in on_screen.chain(offscreen) {
            for drawn in &pass.code.drawn {
                let RenderTexture::Builtin(builtin) = drawn.source else { continue };
                let [message, help] = match builtin {
                    Builtin::PreviousFrame if kind.is_none() => [
                        &format!("{} does not keep the screen's last picture", self.to.engine.title()),
                        "read Previous Frame in a Texture Pass, and show that pass's texture",
                    ],
                    Builtin::PreviousLevel if kind != Some(PassKind::Mip) => {
                        ["only a Mip Pass has a previous level", "wire this to a Mip Pass's Next Color"]
                    }
                    Builtin::BlurredScene if kind.is_some() => {
                        ["an exported pass cannot read the blurred scene", "blur Scene Color with a Mip Pass"]
                    }
                    Builtin::SceneDepth if model.domain == Domain::Sprite => {
                        ["a sprite has no depth behind it", "use an `unlit` output on a quad"]
                    }
                    _ => continue,
                };
                self.refuse(message, help, drawn.subject.clone());
            }
        }
    }

    fn warn_of_inner_light_loops(&mut self, passes: &[PortablePass]) {
        let is_inner = |&(node, typed): &(NodeIndex, &Typed)| {
            typed.live && typed.is_light_loop() && passes.iter().all(|pass| pass.light_loop != Some(node))
        };
        for (node, _) in self.analysis.nodes().filter(is_inner).filter(|_| self.to.dialect.has_light_loop()) {
            let problem =
                Diagnostic::error(format!("{}'s own lights and shadows do not reach this", self.to.engine.title()))
                    .help("wire it straight to the colour of the output or of a mesh pass");
            self.problems.push(problem.on(Subject::node(&self.graph[node].id)).into_warning());
        }
    }
}
