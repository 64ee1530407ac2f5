//! Exports a graph as another engine's shader, material and textures.

mod builder;
mod cache;
mod claim;
mod code;
mod compiled;
mod drawn;
mod encoding;
mod extents;
mod gltf;
mod godot;
mod html;
mod image_loader;
mod image_names;
mod images;
mod jpeg;
mod layer_atlas;
mod lighting;
mod model;
mod painter;
pub(crate) mod placed;
mod preview_only;
mod recent_images;
mod romanized;
mod shader_export;
mod slots;
mod texels;
mod three;
mod transmission;
mod unity;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::assets::MeshSource;
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{self, AllowedFolders, PrivateFiles, Reads};
use crate::graph::{Graph, is_image_path};
use crate::library::{Library, NODES_FOLDER};
pub use crate::outputs::{Conflict, WriteError, Written};
use crate::outputs::{FileContents, OutputBatch, Overwrite, Owner, SettingsFormat, SharedNames};
use builder::Translation;
pub(crate) use cache::ExportCache;
pub(crate) use claim::ExportClaim;
use code::Dialect;
use compiled::CompiledGraph;
use model::ExportModel;
use placed::ExportedFiles;
pub(crate) use placed::PlacedExport;
use shader_export::ShaderExport;

/// An engine or tool that a graph can be exported to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Engine {
    /// Godot 4: a shader and a material resource.
    Godot,
    /// Unity's URP and built-in pipeline: a ShaderLab shader and a material.
    Unity,
    /// Substance Painter: a viewport shader.
    Painter,
    /// three.js: a module and a page that shows it.
    Three,
    /// glTF: one GLB of the mesh, with the material baked into it.
    Gltf,
    /// One web page that shows the material on the mesh, and needs no server.
    Html,
}

impl Engine {
    /// The engine's name in messages.
    pub(crate) fn title(self) -> &'static str {
        ["Godot", "Unity", "Substance Painter", "three.js", "glTF", "a web page"][self as usize]
    }

    /// The job name that an output folder's manifest records for this engine.
    pub(crate) fn job(self) -> &'static str {
        ["godot", "unity", "painter", "three", "gltf", "html"][self as usize]
    }

    /// `None` if its export is one file, and not a shader with materials.
    fn exporter(self) -> Option<&'static dyn Exporter> {
        match self {
            Self::Godot => Some(&godot::Godot),
            Self::Unity => Some(&unity::Unity),
            Self::Painter => Some(&painter::Painter),
            Self::Three => Some(&three::Three),
            Self::Gltf | Self::Html => None,
        }
    }
}

/// The format of an exported file that its engine writes too.
pub(crate) fn settings_format(path: &Path) -> Option<&'static dyn SettingsFormat> {
    Some(match path.extension()?.to_str()? {
        "tres" => &godot::MaterialFormat,
        "tscn" => &godot::SceneFormat,
        "import" => &godot::ImportFormat,
        "mat" => &unity::MaterialFormat,
        "meta" => &unity::MetaFormat,
        _ => return None,
    })
}

/// Whether a graph in the folder of `image` or `source` uses that image. For jobs that know of no other graphs.
pub(crate) fn is_read_nearby(image: &Path, source: &Path) -> bool {
    let folders = [image, source].map(files::folder_of).into_iter().filter(|_| is_image_path(&files::name_of(image)));
    let entries = folders.flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let graphs = entries.filter(|file| files::document_name(file).is_some()).flat_map(Graph::load);
    graphs.flat_map(|graph| graph.named_files()).any(|named| files::absolute(&named) == image)
}

/// An engine's back end: its shader dialect, and the files that it needs in `folder`.
trait Exporter: Dialect + std::fmt::Debug {
    /// Whether its materials hold the [`extents::SceneExtents`], as the engine does not tell a shader those.
    fn stores_extents(&self) -> bool {
        false
    }

    /// The files of a shader and its default material, excluding images.
    fn shader(&self, model: &ExportModel, folder: &Path) -> Result<Vec<File>, Diagnostic>;

    /// The files of another material that uses `shader`. The two models differ only in name, values and images.
    fn material(&self, shader: &ExportModel, material: &ExportModel, folder: &Path) -> Result<Vec<File>, Diagnostic>;
}

/// A file's name and contents.
type File = (String, Vec<u8>);

/// The side of a baked map, in pixels, unless the user chooses another.
pub(crate) const DEFAULT_BAKE_SIZE: u32 = 1024;

/// The choices that an export has besides its engine.
#[derive(Clone, Debug)]
pub struct ExportOptions {
    /// Replaces the scene's first mesh.
    pub mesh: Option<MeshSource>,
    /// The side of each map that is baked for [`Engine::Gltf`], in pixels.
    pub size: u32,
}

impl ExportOptions {
    /// The name of the mesh's file, if it has one.
    fn model_name(&self) -> Option<String> {
        let MeshSource::File(file) = self.mesh.as_ref()? else { return None };
        Some(file.file_stem()?.to_string_lossy().into_owned())
    }
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self { mesh: None, size: DEFAULT_BAKE_SIZE }
    }
}

/// An export that is one file, with everything in it.
#[derive(Clone, Debug)]
struct SingleFile {
    name: String,
    contents: FileContents,
    warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
enum Contents {
    Shader(Box<ShaderExport>),
    Single(SingleFile),
}

/// An exported graph or material, not yet tied to an output folder.
#[derive(Clone, Debug)]
pub struct Export {
    engine: Engine,
    contents: Contents,
    /// Its job in a folder's manifest. One graph's materials for two models do not replace each other.
    job: String,
    /// The folder that holds the graph's file, or would once it is saved.
    source_folder: PathBuf,
    reads: Reads,
}

impl Export {
    /// Exports a graph or material. A material shares its graph's shader, unless it overrides a compiled-in value.
    ///
    /// `reads` records every file that the export depends on, even on failure.
    pub fn of(
        graph: &Graph,
        name: &str,
        engine: Engine,
        library: &Library,
        reads: &mut Reads,
    ) -> Result<Self, Problems> {
        Self::with_options(graph, name, engine, &ExportOptions::default(), library, reads)
    }

    /// Like [`Export::of`], with other options than the defaults.
    pub fn with_options(
        graph: &Graph,
        name: &str,
        engine: Engine,
        options: &ExportOptions,
        library: &Library,
        reads: &mut Reads,
    ) -> Result<Self, Problems> {
        Self::with_cache(graph, name, engine, options, library, &ExportCache::default(), reads)
    }

    /// Like [`Export::with_options`], for one of a run's exports.
    pub(crate) fn with_cache(
        graph: &Graph,
        name: &str,
        engine: Engine,
        options: &ExportOptions,
        library: &Library,
        cache: &ExportCache,
        reads: &mut Reads,
    ) -> Result<Self, Problems> {
        let contents = match engine.exporter() {
            Some(exporter) => {
                let to = Translation { engine, dialect: exporter, library, cache, slot: None };
                Contents::Shader(ShaderExport::of(graph, name, exporter, to, options, reads)?.into())
            }
            None if engine == Engine::Gltf => {
                Contents::Single(gltf::export(graph, name, options, library, cache, reads)?)
            }
            None => Contents::Single(html::export(graph, name, options, library, cache, reads)?),
        };
        let job = match options.model_name().filter(|_| matches!(contents, Contents::Shader(_))) {
            Some(model) => format!("{} for {model}", engine.job()),
            None => engine.job().to_owned(),
        };
        Ok(Self { engine, contents, job, source_folder: graph.own_folder(), reads: reads.clone() })
    }

    /// The errors for what `engine` cannot take of a graph, each on its node. Empty if the graph has errors of its own.
    ///
    /// It loads no image or mesh and bakes nothing, so an export may still fail on one of those. For the same reason
    /// it finds nothing for [`Engine::Gltf`] and [`Engine::Html`].
    pub fn refusals(graph: &Graph, engine: Engine, library: &Library) -> Vec<Diagnostic> {
        let Some(exporter) = engine.exporter() else { return Vec::new() };
        let compiled = CompiledGraph::of(graph, library, &mut Reads::default());
        if compiled.compilation.shader.is_none() {
            return Vec::new();
        }
        let to = Translation { engine, dialect: exporter, library, cache: &ExportCache::default(), slot: None };
        let mut refusals = to.problems_without_images(&compiled);
        refusals.retain(Diagnostic::is_error);
        refusals
    }

    /// The files from outside the graph's project that the export would include. A `nodes` folder above the graph
    /// counts as part of the project.
    pub(crate) fn private_files(&self, allowed: &AllowedFolders) -> PrivateFiles {
        let folder = &self.source_folder;
        let libraries: Vec<PathBuf> = folder.ancestors().map(|above| above.join(NODES_FOLDER)).collect();
        let is_in_library = |file: &Path| libraries.iter().any(|library| file.starts_with(library));
        let mut private = allowed.withheld(folder, self.reads.found_paths());
        private.0.retain(|file| !is_in_library(file));
        private
    }

    /// Generates the files for `folder`, keeping the ids of any earlier export there. `source` is the graph's file.
    #[doc(hidden)]
    pub fn placed(&self, folder: &Path, source: &Path) -> Result<ExportedFiles, Diagnostic> {
        self.placed_among(folder, source, &mut SharedNames::default()).map(ExportedFiles::from)
    }

    /// Like [`Export::placed`], for exports that are placed before any is written. They share images through `names`.
    pub(crate) fn placed_among(
        &self,
        folder: &Path,
        source: &Path,
        names: &mut SharedNames,
    ) -> Result<PlacedExport, Diagnostic> {
        let folder = files::absolute(folder);
        let mut placed = PlacedExport {
            files: BTreeMap::new(),
            warnings: Vec::new(),
            origins: BTreeMap::new(),
            sharing: BTreeMap::new(),
            renames: Vec::new(),
            folder,
            owner: Owner::new(&self.job, source),
            reads: self.reads.clone(),
        };
        match &self.contents {
            Contents::Shader(export) => export.place(self.engine, names, &mut placed)?,
            Contents::Single(SingleFile { name, contents, warnings }) => {
                placed.files.insert(name.clone(), contents.clone());
                placed.warnings.clone_from(warnings);
            }
        }
        Ok(placed)
    }

    /// Writes this export alone. Its input files are never overwritten, even with `force`.
    pub fn write(&self, folder: &Path, source: &Path, force: bool) -> Result<Written, WriteError> {
        let placed = self.placed_among(folder, source, &mut SharedNames::default())?;
        if let Some(problem) = ExportClaim::conflicts(&[&ExportClaim::of(&placed)]).pop().flatten() {
            return Err(problem.into());
        }
        let mut batch = OutputBatch::new(folder, Overwrite::all_if(force)).merging(settings_format);
        let warnings = placed.warnings.clone();
        placed.add_to(&mut batch)?;
        let mut written = batch.commit(|path| self.reads.contains(path) || is_read_nearby(path, source))?;
        written.warnings.extend(warnings);
        Ok(written)
    }
}
