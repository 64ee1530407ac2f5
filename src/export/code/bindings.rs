//! The uniforms and textures that an export's passes share, collected as their code is written.

use super::names::{Names, is_reserved};
use super::{Dialect, Layout};
use crate::assets::Slot;
use crate::compile::{Alpha, Filter, TextureBinding, TextureUse, Wrap};
use crate::diagnostic::{Diagnostic, Subject};
use crate::export::cache::ExportCache;
use crate::export::image_loader::ImageLoader;
use crate::export::images::{ImageUse, LoadedImage, PreparedImage};
use crate::export::model::{ParamUi, Texture, Uniform};
use crate::export::romanized::romanized;
use crate::files::Reads;
use crate::graph::{Builtin, Domain, Graph, RenderTexture, SlotMap};
use crate::hashing::{FastMap, FastSet};
use crate::library::Library;
use crate::outputs::Rename;

/// The names that the exporters' entry points give their own variables.
const ENTRY_LOCALS: [&str; 4] = ["surface", "scene", "shading", "own"];

/// Identifies an exported texture. An image that is sampled in two ways becomes two textures.
#[derive(PartialEq)]
struct TextureKey {
    subject: Subject,
    texture: TextureUse,
    filter: Filter,
    wrap: Wrap,
    /// Whether this is a matcap whose mip level the shader picks.
    chooses_level: bool,
}

/// A parameter stays one texture in the engine, whatever each of its samples does with alpha.
fn without_alpha(used: &TextureUse) -> TextureUse {
    TextureUse { alpha: Alpha::Data, ..used.clone() }
}

fn identifier_among(names: &mut Names, prefix: &str, name: &str) -> String {
    let wanted = names.prefixed(prefix, &romanized(name));
    if ENTRY_LOCALS.contains(&wanted.as_str()) { names.numbered(&format!("{wanted}_value")) } else { wanted }
}

/// Assigns identifiers to uniforms and textures, and tracks which are used.
pub struct Bindings<'g> {
    graph: &'g Graph,
    library: &'g Library,
    cache: &'g ExportCache,
    slot: Option<&'g Slot>,
    prefix: &'static str,
    drops_normal_z: bool,
    /// Cleared when the code is written only to find what an engine refuses.
    pub loads_images: bool,
    /// The global names, which locals must avoid.
    pub(super) names: Names,
    /// The identifier that each parameter asked for, until its uniform or its first texture takes it.
    references: FastMap<String, String>,
    uniforms: Vec<Uniform>,
    /// The names of those that any code reads.
    read_uniforms: FastSet<String>,
    textures: Vec<(TextureKey, Texture)>,
    drawn_names: Names,
    drawn: FastMap<RenderTexture, String>,
}

impl<'g> Bindings<'g> {
    pub fn new(
        graph: &'g Graph,
        library: &'g Library,
        cache: &'g ExportCache,
        dialect: &dyn Dialect,
        slot: Option<&'g Slot>,
    ) -> Self {
        let mut bindings = Self {
            graph,
            library,
            cache,
            slot,
            drawn_names: Names::default(),
            drawn: FastMap::default(),
            prefix: dialect.prefix(),
            drops_normal_z: dialect.drops_normal_z(),
            loads_images: true,
            names: Names::default(),
            references: FastMap::default(),
            uniforms: Vec::new(),
            read_uniforms: FastSet::default(),
            textures: Vec::new(),
        };
        for name in dialect.globals() {
            bindings.names.numbered(name);
        }
        for (name, param) in graph.params() {
            let wanted =
                dialect.reference(param).filter(|wanted| !is_reserved(wanted) && !ENTRY_LOCALS.contains(wanted));
            if let Some(wanted) = wanted {
                bindings.references.insert(name.clone(), bindings.names.numbered(wanted));
            }
        }
        bindings.uniforms = Uniform::all_of(graph, |name| {
            bindings.references.remove(name).unwrap_or_else(|| bindings.identifier(name))
        });
        bindings
    }

    fn identifier(&mut self, name: &str) -> String {
        identifier_among(&mut self.names, self.prefix, name)
    }

    /// The identifiers that the parameters had under their former names, the latest first.
    pub fn renames(&self) -> Vec<Rename> {
        let uniforms = self.uniforms.iter().map(|uniform| [&uniform.name, &uniform.identifier]);
        let textures = self.textures.iter().map(|(_, texture)| [&texture.name, &texture.identifier]);
        let mut renames = Vec::new();
        for [name, identifier] in uniforms.chain(textures) {
            let former_names = self.graph.params().get(name).into_iter().flat_map(|param| &param.former_names);
            renames.extend(former_names.rev().map(|former| Rename {
                from: identifier_among(&mut Names::default(), self.prefix, former),
                to: identifier.clone(),
            }));
        }
        renames
    }

    /// The uniforms that are read, and the textures in parameter order.
    pub fn into_parts(self) -> (Vec<Uniform>, Vec<Texture>) {
        let uniforms = self.uniforms.into_iter().filter(|uniform| self.read_uniforms.contains(&uniform.name));
        let mut textures: Vec<Texture> = self.textures.into_iter().map(|(_, texture)| texture).collect();
        textures.sort_by_key(|texture| texture.ui.position);
        (uniforms.collect(), textures)
    }

    /// Looks up a uniform and marks it as read.
    pub(super) fn uniform(&mut self, name: &str) -> Option<&Uniform> {
        self.read_uniforms.insert(name.to_owned());
        self.uniforms.iter().find(|uniform| uniform.name == name)
    }

    pub(super) fn texture(&self, position: usize) -> &Texture {
        &self.textures[position].1
    }

    /// In a sprite's graph, the base colour of the slot is the sprite's own image.
    pub(super) fn is_sprite(&self, used: &TextureUse) -> bool {
        self.graph.domain() == Domain::Sprite && used.image.slot == Some(SlotMap::BaseColor) && used.drawn().is_none()
    }

    /// The texture with the environment of the slot's scene, if it has one, in place of the built-in one.
    fn in_scene(&self, used: &TextureUse) -> TextureUse {
        let mut used = used.clone();
        if used.image.builtin == Some(Builtin::Environment) && used.image.file.is_none() {
            used.image.file = self.slot.and_then(|slot| Some(slot.environment.as_ref()?.display().to_string()));
        }
        used
    }

    pub(super) fn drawn_identifier(&mut self, source: &RenderTexture) -> String {
        let wanted = match source {
            RenderTexture::Pass { id, is_depth: false } => &format!("pass_{id}"),
            RenderTexture::Pass { id, is_depth: true } => &format!("depth_{id}"),
            RenderTexture::Builtin(Builtin::SceneDepth) => "scene_depth",
            RenderTexture::Builtin(Builtin::BlurredScene) => "blurred_scene",
            RenderTexture::Builtin(Builtin::PreviousFrame) => "previous_frame",
            RenderTexture::Builtin(Builtin::PreviousLevel) => "previous_level",
            RenderTexture::Builtin(_) => "scene_color",
        };
        self.drawn.entry(source.clone()).or_insert_with(|| self.drawn_names.plain(wanted)).clone()
    }

    pub(super) fn note_level_read(&mut self, position: usize) {
        let texture = &mut self.textures[position].1;
        texture.needs_mip_levels = texture.layout == Layout::Plain;
    }

    /// The index of any texture with this image, for reads that need no sampler.
    pub(super) fn any_of(&self, bound: &TextureBinding) -> Option<usize> {
        self.textures
            .iter()
            .position(|(key, _)| key.subject == bound.subject && key.texture == without_alpha(&bound.texture))
    }

    /// Finds or adds the texture for an image and sampler. Returns its index and any warning.
    pub(super) fn sampled(
        &mut self,
        bound: &TextureBinding,
        filter: Filter,
        wrap: Wrap,
        chooses_level: bool,
        reads: &mut Reads,
    ) -> Result<(usize, Option<Diagnostic>), Diagnostic> {
        let used = &bound.texture;
        let on_texture = |problem: Diagnostic| problem.on(bound.subject.clone());
        let key = TextureKey {
            subject: bound.subject.clone(),
            texture: without_alpha(used),
            filter,
            wrap,
            chooses_level: chooses_level && used.matcap,
        };
        if let Some(known) = self.textures.iter().position(|(known, _)| *known == key) {
            // Another pass may read it in another way.
            self.textures[known].1.is_normal_map &= bound.meaning.is_normal_map;
            return Ok((known, None));
        }
        let is_placeholder = matches!(bound.subject, Subject::Param { .. }) || used.image.slot.is_some();
        let is_normal_map = bound.meaning.is_normal_map;
        let normalizes = is_normal_map && self.drops_normal_z;
        let usage = ImageUse { filter, wrap, chooses_level: key.chooses_level, is_normal_map, normalizes };
        let in_scene = self.in_scene(used);
        let loader = ImageLoader { used: &in_scene, usage, library: self.library, cache: self.cache };
        let prepared = match used.image.slot.and_then(|map| self.slot?.maps.get(&map)) {
            _ if !self.loads_images => LoadedImage::stand_in(used).prepare(usage),
            Some(map) => loader.slot_map(map, reads),
            None => loader.image(&self.graph.folder(), is_placeholder, reads),
        };
        let PreparedImage { mut image, extension, layout, is_normal_map, coverage_scales } =
            prepared.map_err(on_texture)?;
        let warning =
            Diagnostic::error("this matcap is not square, so the engine blurs it in its own way").into_warning();
        let (name, is_param) = match &bound.subject {
            Subject::Param { name, .. } => (name.clone(), true),
            _ => (bound.identifier.clone(), false),
        };
        let identifier = self.identifier(&name);
        image.file = format!("{}.{extension}", &identifier[self.prefix.len()..]);
        let (filter, wrap) = match layout {
            Layout::Plain => (filter, wrap),
            Layout::Atlas | Layout::LayerAtlas(_) => {
                (if filter == Filter::Nearest { filter } else { Filter::Linear }, Wrap::Clamp)
            }
            Layout::Panoramas => (Filter::Linear, Wrap::Repeat),
        };
        let identifier = is_param.then(|| self.references.remove(&name)).flatten().unwrap_or(identifier);
        let texture = Texture {
            image,
            lies_on_mesh: bound.meaning.lies_on_mesh,
            green: bound.meaning.green.filter(|_| is_param),
            ui: ParamUi::of(self.graph, &name, is_param),
            coverage_scales,
            is_matcap: used.matcap,
            cutoff: used.alpha.cutoff(),
            is_normal_map,
            needs_mip_levels: false,
            subject: bound.subject.clone(),
            slot: used.image.slot,
            is_sprite: self.is_sprite(used),
            name,
            identifier,
            filter,
            wrap,
            layout,
        };
        let warning = (key.chooses_level && layout == Layout::Plain).then(|| on_texture(warning));
        self.textures.push((key, texture));
        Ok((self.textures.len() - 1, warning))
    }
}
