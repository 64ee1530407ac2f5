//! Imports the materials of Blender's .blend files.
//! `docs/blender.md` says what is converted, and `table/README.md` how nodes are mapped.

mod animation;
mod build;
pub(crate) mod coverage;
pub(crate) mod document;
mod expand;
mod file;
mod geometry_reads;
mod images;
mod material;
mod material_warnings;
mod mesh_bounds;
mod network;
mod parameters;
mod placement;
mod ramps;
pub(crate) mod read;
mod sockets;
mod subgraphs;
mod surface;
mod table;
mod upgrade;
mod writing;

use std::path::{Path, PathBuf};

use super::names::{UniquePaths, file_stem};
use super::rule::MappingRule;
use super::{Import, cannot_import};
use crate::diagnostic::Diagnostic;
use crate::files::{self, GRAPH_SUFFIX};
use crate::parallel;
use build::{Built, Context, Job};
use document::{Document, ImageId, Material};
use expand::Groups;
use images::Images;
use material::PreparedMaterial;
use subgraphs::Subgraphs;
pub use writing::{AddedMaterial, sources_of};

/// How many materials are in memory at once with their groups inlined.
const MATERIALS_AT_ONCE: usize = 32;

/// The converted materials of one file. Nothing has been written yet.
pub struct BlendImport {
    /// In order of name.
    pub materials: Vec<ImportedMaterial>,
    /// The images that the graphs refer to.
    pub images: Images,
    /// What could not be read, such as a missing library.
    pub warnings: Vec<String>,
    /// The other .blend files that data is linked from.
    pub libraries: Vec<PathBuf>,
}

/// One converted material.
pub struct ImportedMaterial {
    /// Its name in Blender.
    pub name: String,
    /// Its graph belongs at `FOLDER/NAME.graph.toml`, and its subgraphs in `FOLDER/subgraphs`.
    pub import: Import,
    /// The images that the graph and its subgraphs refer to.
    pub images: Vec<ImageId>,
    /// The table's rules that were taken for its own nodes.
    rules: Vec<&'static MappingRule>,
}

/// Reads `source`, and converts its materials to graphs that belong in `folder`.
pub fn import(source: &Path, folder: &Path) -> Result<BlendImport, Diagnostic> {
    let failed = |why: String| cannot_import(source, Diagnostic::error(why));
    let mut document = read::read(source).map_err(|error| failed(error.to_string()))?;
    let folder = files::absolute(folder);
    let images = Images::new(&document, source, &folder);
    surface::follow_image_settings(&mut document, &images);
    let materials = convert(&document, &images, source, &folder).map_err(failed)?;
    Ok(BlendImport { materials, images, warnings: document.warnings, libraries: document.libraries })
}

/// A material whose subgraphs have been converted. What is left to do depends on no other material.
struct MaterialJob<'j> {
    material: &'j Material,
    prepared: PreparedMaterial,
    destination: PathBuf,
}

fn convert(
    document: &Document,
    images: &Images,
    source: &Path,
    folder: &Path,
) -> Result<Vec<ImportedMaterial>, String> {
    table::TABLE.as_ref()?;
    let groups = Groups::of(document);
    let mut subgraphs = Subgraphs::new(&groups, images, source, folder);
    let mut paths = UniquePaths::default();
    let mut imported = Vec::new();
    for materials in document.materials.chunks(MATERIALS_AT_ONCE) {
        let prepared = parallel::map(materials, usize::MAX, |material| material::prepare(material, &groups));
        // Subgraphs are shared, so this step has one thread.
        let mut jobs = Vec::new();
        for (material, prepared) in materials.iter().zip(prepared) {
            subgraphs.add_called_by(&prepared.network);
            let destination = paths.take(folder, &file_stem(&material.name), GRAPH_SUFFIX, |_| true);
            jobs.push(MaterialJob { material, prepared, destination });
        }
        for material in parallel::map(&jobs, usize::MAX, |job| job.build(source, subgraphs.context())) {
            imported.push(material?);
        }
    }
    Ok(imported)
}

impl MaterialJob<'_> {
    fn build(&self, source: &Path, context: Context<'_>) -> Result<ImportedMaterial, String> {
        let name = self.material.name.clone();
        let PreparedMaterial { network, output, report } = self.prepared.clone();
        let origin = format!("the material `{name}` in Blender's {}", files::name_of(source));
        let job = Job { output, group: None, destination: &self.destination, origin };
        let Built { graph, report, groups, images, rules, .. } =
            build::build(network, &job, context, report).map_err(|why| format!("the material `{name}`: {why}"))?;
        let subgraphs = groups.iter().filter_map(|group| context.subgraphs.get(group)?.as_ref().ok());
        let subgraphs = subgraphs.map(|subgraph| subgraph.built.graph.clone()).collect();
        let mut import = Import { graph, subgraphs, materials: Vec::new(), report, source: source.to_owned() };
        if let Some(space) = self.material.texture_space {
            mesh_bounds::record(&mut import, space)?;
        }
        animation::record_timeline(&mut import, context.document.timeline)?;
        Ok(ImportedMaterial { name, import, images: images.into_iter().collect(), rules })
    }
}
