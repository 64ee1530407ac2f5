//! Translates a naga module to readable code in an engine's language.
//! Textures, samplers and parameters become globals.

mod bindings;
mod dialect;
mod drawn_reads;
mod expressions;
mod functions;
mod language;
mod names;
mod statements;
mod texture_reads;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use naga::{Handle, Module, Span, TypeInner};

use super::Engine;
use super::drawn::DrawnTexture;
use super::layer_atlas::LayerAtlas;
use crate::compile::{Offset, Shader};
use crate::diagnostic::{Diagnostic, Subject};
use crate::files::Reads;
use crate::graph::{Builtin, RenderTexture};
use crate::hashing::FastMap;
use crate::library::{SceneField, SurfaceField};
pub use bindings::Bindings;
pub use dialect::{Access, Dialect, Parameter};
use functions::StaticArgument;
pub use language::{Language, float};
use names::Names;

/// How a texture is laid out in its image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// One image, whose mip levels the engine generates.
    Plain,
    /// A matcap with its mip levels packed in. Like the layouts below, it needs no mipmaps from the engine.
    Atlas,
    /// An environment, prefiltered at several roughnesses.
    Panoramas,
    /// The planes of a cube map, array or 3D texture, with their mip levels.
    LayerAtlas(LayerAtlas),
}

/// WGSL functions that may take the place of a texture read, appended to each pass's WGSL.
pub const TEXTURE_READERS: [&str; 4] = [
    include_str!("drawn_reads.wgsl"),
    include_str!("layer_atlas.wgsl"),
    crate::library::ANISOTROPIC_SAMPLING,
    include_str!("cutout.wgsl"),
];

/// The code of one pass. Struct names begin with `Ms`, and function and constant names with `ms_`.
#[derive(Clone, Debug, Default)]
pub struct PassCode {
    /// Every struct, constant and function, each before its first use. The uniforms must be declared above it.
    pub text: String,
    /// The fields of `MsScene` and `MsSurface`. Each struct keeps only those that are read, and at least one.
    pub scene: Vec<Member<SceneField>>,
    pub surface: Vec<Member<SurfaceField>>,
    /// A call that gives an `MsShading` from `surface` and `scene`. It reads each varying from `msPassed_NAME`.
    pub shade: String,
    /// The call that gives an `MsAtVertex`, if there is a vertex stage.
    pub at_vertex: Option<String>,
    /// The vertex offsets in `MsAtVertex`. Its other fields are the varyings.
    pub offsets: Vec<Offset>,
    pub varyings: Vec<Member<String>>,
    /// The nodes that have varyings.
    pub varying_nodes: Vec<Subject>,
    /// The identifiers of the uniforms and image textures that it reads.
    pub bound: BTreeSet<String>,
    /// The textures that it reads which the engine must draw.
    pub drawn: Vec<DrawnTexture>,
    /// Whether the call in `shade` needs the sprite's texture.
    pub reads_sprite: bool,
    /// Whether the call in `at_vertex` needs the sprite's texture.
    pub moves_by_sprite: bool,
    /// Whether it calls the dialect's ambient function.
    pub reads_ambient: bool,
    /// Whether a node discards pixels.
    pub has_discard: bool,
    /// Whether a node takes a derivative along X, whose sign a mirrored view turns.
    pub has_x_derivative: bool,
}

/// The code of one pass with each stage on its own, since a WGSL module must bind all that its functions name.
#[derive(Clone, Debug)]
pub struct StageCode {
    /// Its `shade` is empty, and its `at_vertex` is `None` if the pass has no vertex stage.
    pub vertex: PassCode,
    pub fragment: PassCode,
}

/// The stages that a translation is of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stages {
    Both,
    Vertex,
    Fragment,
}

/// A struct field, with its type in the engine's language. For an array, `ty` is the element type.
#[derive(Clone, Debug)]
pub struct Member<F> {
    pub field: F,
    pub ty: String,
}

/// What the passes of one export share while their code is written.
pub struct CodeContext<'c, 'g> {
    pub engine: Engine,
    pub dialect: &'c dyn Dialect,
    /// The passes whose depth is read from the engine's depth buffer.
    pub depth_prepasses: &'c [String],
    pub bindings: &'c mut Bindings<'g>,
    pub reads: &'c mut Reads,
    pub problems: &'c mut Vec<Diagnostic>,
}

/// The structs whose unused fields are dropped, each with one field that is always kept.
const TRIMMED: [(&str, &str); 2] = [("Scene", "orthographic"), ("Surface", "position")];

struct Writer<'w, 'g> {
    shader: &'w Shader,
    module: &'w Module,
    engine: Engine,
    dialect: &'w dyn Dialect,
    language: Language,
    depth_prepasses: &'w [String],
    stages: Stages,
    bound: BTreeSet<String>,
    drawn: Vec<DrawnTexture>,
    reads_ambient: bool,
    has_discard: bool,
    has_x_derivative: bool,
    /// Whether it is writing one of [`TEXTURE_READERS`].
    is_in_helper: bool,
    bindings: &'w mut Bindings<'g>,
    reads: &'w mut Reads,
    problems: &'w mut Vec<Diagnostic>,
    /// The stack of WGSL spans being translated, innermost last. It locates errors.
    span_stack: Vec<Span>,
    globals: Names,
    fields: BTreeSet<(Handle<naga::Type>, u32)>,
    structs: BTreeMap<Handle<naga::Type>, String>,
    constants: FastMap<Handle<naga::Constant>, String>,
    functions: FastMap<(Handle<naga::Function>, Vec<StaticArgument>), String>,
    /// The constants and the functions.
    text: String,
}

impl StageCode {
    /// The caller gives `surface` its light, which is not copied from `scene`.
    pub fn of(shader: &Shader, context: CodeContext<'_, '_>) -> Self {
        let CodeContext { engine, dialect, depth_prepasses, bindings, reads, problems } = context;
        let [vertex, fragment] = [Stages::Vertex, Stages::Fragment].map(|stages| {
            let context = CodeContext { engine, dialect, depth_prepasses, bindings, reads, problems };
            PassCode::of_stages(shader, stages, false, context)
        });
        Self { vertex, fragment }
    }
}

impl PassCode {
    pub fn reads_scene(&self, field: SceneField) -> bool {
        self.scene.iter().any(|member| member.field == field)
    }

    pub fn reads_surface(&self, field: SurfaceField) -> bool {
        self.surface.iter().any(|member| member.field == field)
    }

    pub fn reads_builtin(&self, builtin: Builtin) -> bool {
        self.drawn.iter().any(|drawn| drawn.source == RenderTexture::Builtin(builtin))
    }

    /// The statements that give `surface` another light, from expressions in world space.
    pub fn light_assignments(&self, direction: &str, color: &str, attenuation: &str) -> String {
        let values = [
            (SurfaceField::LightDirection, direction),
            (SurfaceField::LightColor, color),
            (SurfaceField::LightAttenuation, attenuation),
        ];
        let read = values.into_iter().filter(|(field, _)| self.reads_surface(*field));
        read.map(|(field, value)| format!("    surface.{field} = {value};\n")).collect()
    }

    /// A part of the surface's main light, in an expression that may read `scene`.
    pub fn main_light(&self, field: SurfaceField, language: Language) -> String {
        match field.scene_source().filter(|&source| self.reads_scene(source)) {
            Some(source) => format!("scene.{source}"),
            None => language.cast(&language.vector(naga::ScalarKind::Float, 3), "0.0"),
        }
    }

    /// Whether the vertex stage applies this offset.
    pub fn moves(&self, offset: Offset) -> bool {
        self.offsets.contains(&offset)
    }

    /// Translates a shader. Anything that the engine cannot support goes to the context's `problems`.
    /// Without `reads_main_light`, the surface's light is only ever set by the engine's light loop.
    pub fn of(shader: &Shader, reads_main_light: bool, context: CodeContext<'_, '_>) -> Self {
        Self::of_stages(shader, Stages::Both, reads_main_light, context)
    }

    fn of_stages(shader: &Shader, stages: Stages, reads_main_light: bool, context: CodeContext<'_, '_>) -> Self {
        let CodeContext { engine, dialect, depth_prepasses, bindings, reads, problems } = context;
        let module = &shader.module;
        let mut writer = Writer {
            shader,
            module,
            engine,
            dialect,
            language: dialect.language(),
            depth_prepasses,
            stages,
            bound: BTreeSet::new(),
            drawn: Vec::new(),
            reads_ambient: false,
            has_discard: false,
            has_x_derivative: false,
            is_in_helper: false,
            bindings,
            reads,
            problems,
            span_stack: Vec::new(),
            globals: Names::default(),
            fields: BTreeSet::new(),
            structs: BTreeMap::new(),
            constants: FastMap::default(),
            functions: FastMap::default(),
            text: String::new(),
        };
        // A dry run finds the fields in use, which must be known before any struct value is written.
        writer.entries();
        if reads_main_light {
            writer.keep_main_light();
        }
        writer.globals = Names::default();
        writer.structs.clear();
        writer.constants.clear();
        writer.functions.clear();
        writer.text.clear();
        let (shade, at_vertex) = writer.entries();

        let scene = writer.members_of("Scene", SceneField::named);
        let surface = writer.members_of("Surface", SurfaceField::named);
        let offset = |name: &str| Offset::ALL.into_iter().find(|offset| offset.port() == name);
        let offsets = writer.members_of("AtVertex", offset).into_iter().map(|member| member.field).collect();
        let varyings = writer.members_of("AtVertex", |name| offset(name).is_none().then(|| name.to_owned()));
        let varying_nodes = shader.reflection.varying_nodes.iter().map(|id| Subject::node(id)).collect();
        let [reads_sprite, moves_by_sprite] = ["material", "at_vertex"]
            .map(|name| writer.function_named(name).is_some_and(|entry| writer.entry_takes_sprite(entry)));
        Self {
            text: writer.write_structs() + &writer.text,
            scene,
            surface,
            shade,
            at_vertex,
            offsets,
            varyings,
            varying_nodes,
            reads_sprite,
            moves_by_sprite,
            bound: writer.bound,
            drawn: writer.drawn,
            reads_ambient: writer.reads_ambient,
            has_discard: writer.has_discard,
            has_x_derivative: writer.has_x_derivative,
        }
    }
}

impl Writer<'_, '_> {
    /// The kept members of the named struct that `field` recognises.
    fn members_of<F>(&mut self, name: &str, field: impl Fn(&str) -> Option<F>) -> Vec<Member<F>> {
        let Some((ty, _)) = self.module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)) else {
            return Vec::new();
        };
        // Asking for a struct's name causes it to be declared.
        self.type_name(ty);
        let members = self.members(ty).into_iter();
        members.filter_map(|(_, name, ty)| Some(Member { field: field(&name)?, ty: self.type_name(ty) })).collect()
    }

    /// Keeps the fields of the scene that the surface's light is copied from.
    fn keep_main_light(&mut self) {
        let member = |name: &str, field: &str| {
            let (ty, declared) = self.module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name))?;
            let TypeInner::Struct { members, .. } = &declared.inner else { return None };
            Some((ty, members.iter().position(|member| member.name.as_deref() == Some(field))? as u32))
        };
        for field in [SurfaceField::LightDirection, SurfaceField::LightColor] {
            if member("Surface", field.name()).is_some_and(|member| self.fields.contains(&member)) {
                self.fields.extend(field.scene_source().and_then(|source| member("Scene", source.name())));
            }
        }
    }

    /// Whether the engine can fill a member of a struct.
    fn can_fill(&self, ty: Handle<naga::Type>, member: &str) -> bool {
        match self.module.types[ty].name.as_deref() {
            Some("Scene") => SceneField::named(member).is_some_and(|field| self.dialect.has_scene_field(field)),
            Some("Surface") => SurfaceField::named(member).is_some_and(|field| self.dialect.has_surface_field(field)),
            _ => true,
        }
    }

    fn function_named(&self, name: &str) -> Option<Handle<naga::Function>> {
        self.module
            .functions
            .iter()
            .find(|(_, function)| function.name.as_deref() == Some(name))
            .map(|(handle, _)| handle)
    }

    /// Writes the two functions that an engine calls, with all that they need. Returns their calls.
    fn entries(&mut self) -> (String, Option<String>) {
        let material = self.function_named("material").filter(|_| self.stages != Stages::Vertex);
        let at_vertex = self.function_named("at_vertex").filter(|_| self.stages != Stages::Fragment);
        let [material, at_vertex] = [material, at_vertex].map(|entry| entry.map(|entry| self.entry(entry)));
        (material.unwrap_or_default(), at_vertex)
    }

    /// Reports an unsupported feature on the current node. Returns a placeholder expression.
    fn refuse(&mut self, what: &str) -> String {
        self.report(Diagnostic::error(format!("an export to {} cannot have {what}", self.engine.title())));
        "0".to_owned()
    }

    fn report(&mut self, problem: Diagnostic) {
        let node = |span: &Span| self.shader.origins.node_at(span.to_range()?.start).map(Subject::node);
        let current_node =
            || self.span_stack.iter().rev().find_map(node).unwrap_or_else(|| Subject::node(crate::graph::OUTPUT));
        let problem = if problem.subject == Subject::File { problem.on(current_node()) } else { problem };
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// The field that a trimmed struct keeps in any case.
    fn trimmed(&self, ty: Handle<naga::Type>) -> Option<&'static str> {
        TRIMMED.into_iter().find(|(name, _)| self.module.types[ty].name.as_deref() == Some(name)).map(|(_, kept)| kept)
    }

    /// The members that a struct keeps, each with its index in the WGSL struct, its name and its type.
    fn members(&self, ty: Handle<naga::Type>) -> Vec<(usize, String, Handle<naga::Type>)> {
        let TypeInner::Struct { members, .. } = &self.module.types[ty].inner else { return Vec::new() };
        let mut names = Names::default().in_language(self.language);
        let kept = self.trimmed(ty);
        let all = members
            .iter()
            .enumerate()
            .map(|(position, member)| (position, names.plain(member.name.as_deref().unwrap_or_default()), member.ty));
        all.filter(|(position, name, _)| {
            kept.is_none_or(|kept| kept == name) || self.fields.contains(&(ty, *position as u32))
        })
        .collect()
    }

    /// Declares the structs in the module's order, which puts each after those that it contains.
    fn write_structs(&mut self) -> String {
        let mut text = String::new();
        let separator = if self.language == Language::Wgsl { ',' } else { ';' };
        for ty in self.module.types.iter().map(|(ty, _)| ty).collect::<Vec<_>>().into_iter().rev() {
            let Some(name) = self.structs.get(&ty) else { continue };
            let mut declaration = format!("struct {name} {{\n");
            for (_, name, ty) in self.members(ty) {
                _ = writeln!(declaration, "    {}{separator}", self.declaration(ty, &name));
            }
            text.insert_str(0, &(declaration + "};\n\n"));
        }
        text
    }
}
