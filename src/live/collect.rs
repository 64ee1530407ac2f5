//! Copying the files that a graph needs to where the graph is going.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::assets::{ImageSource, MESH_SUFFIXES, MeshSource, is_mesh_path};
use crate::diagnostic::Diagnostic;
use crate::files::{self, GRAPH_SUFFIX, Reads};
use crate::graph::{Graph, IMAGE_SUFFIXES, OUTPUT, is_node_path};
use crate::library::{NODES_FOLDER, Search};

/// The folder beside a graph that copied images go to.
pub const TEXTURES_FOLDER: &str = "textures";
const MESHES_FOLDER: &str = "meshes";
const CODE_FOLDER: &str = "lib";
pub const COLLECTED_FOLDERS: [&str; 4] = [TEXTURES_FOLDER, MESHES_FOLDER, CODE_FOLDER, NODES_FOLDER];

/// Where each copied file went.
#[derive(Clone, Debug, Default)]
pub struct Copies(HashMap<PathBuf, PathBuf>);

impl Copies {
    /// The graph in the file `path`, naming the copies in place of their originals.
    pub fn relink(&self, graph: &Graph, path: &Path) -> Graph {
        graph.relinked(path, |file| self.0.get(&file).cloned().unwrap_or(file))
    }
}

/// Copies the `wanted` files that a graph names to beside `path`, and with them any node that its
/// name would no longer find from there. Subgraphs bring their own files along. Nothing is overwritten.
pub fn collect(graph: &Graph, path: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Copies, Diagnostic> {
    let mut collector = Collector {
        folder: files::folder_of(path),
        wanted: &wanted,
        copies: Copies::default(),
        named: BTreeSet::new(),
        chain: Vec::new(),
    };
    // Its scene may wear a material of this very graph.
    collector.copies.0.extend(graph.path().filter(|own| wanted(own)).map(|own| (own.to_owned(), path.to_owned())));
    collector.gather(graph)?;
    Ok(collector.copies)
}

struct Collector<'c> {
    folder: &'c Path,
    wanted: &'c dyn Fn(&Path) -> bool,
    copies: Copies,
    /// The nodes that have been copied under their names.
    named: BTreeSet<PathBuf>,
    /// The graphs that are being copied, each within the last.
    chain: Vec<PathBuf>,
}

impl Collector<'_> {
    fn gather(&mut self, graph: &Graph) -> Result<(), Diagnostic> {
        let mut files = BTreeSet::new();
        graph.relinked(self.folder, |file| {
            files.insert(file.clone());
            file
        });
        for file in files.into_iter().filter(|file| (self.wanted)(file)) {
            if self.copies.0.contains_key(&file) {
                continue;
            }
            let copy = if self.chain.contains(&file) {
                // It leads back to itself, so its place is settled before its contents are.
                first_name(&file, &self.folder.join(CODE_FOLDER), |copy| Ok(!copy.exists()))?
            } else if is_mesh_path(&file) {
                copy_mesh(&file, &self.folder.join(MESHES_FOLDER))?
            } else {
                let is_code = is_node_path(&files::name_of(&file)) || files::is_material(&file);
                let folder = self.folder.join(if is_code { CODE_FOLDER } else { TEXTURES_FOLDER });
                place_numbered(&self.contents(&file, &folder)?, &file, &folder)?
            };
            self.copies.0.insert(file, copy);
        }
        let kinds: BTreeSet<&str> = graph
            .nodes()
            .filter(|(_, node)| node.id != OUTPUT && graph.base().is_none())
            .map(|(_, node)| node.kind.as_str())
            .collect();
        for kind in kinds.into_iter().filter(|kind| !is_node_path(kind)) {
            let find = |folder: &Path| Search::new(folder.to_owned()).file_of(kind, &mut Reads::default());
            let file =
                find(&graph.folder()).filter(|file| (self.wanted)(file) || find(self.folder).as_ref() != Some(file));
            let Some(file) = file.filter(|file| self.named.insert(file.clone())) else { continue };
            let folder = self.folder.join(NODES_FOLDER);
            let copy = folder.join(files::name_of(&file));
            if !place(&self.contents(&file, &folder)?, &copy)? {
                return Err(Diagnostic::error(format!(
                    "`{}` is another node of the same name as `{}`",
                    files::shown(&copy),
                    files::shown(&file)
                )));
            }
        }
        Ok(())
    }

    /// What a file's copy in `folder` holds. A graph's files are copied first, and its paths lead to them.
    fn contents(&mut self, file: &Path, folder: &Path) -> Result<Vec<u8>, Diagnostic> {
        if files::document_name(file).is_none() {
            return read(file);
        }
        let graph = Graph::load(file)?;
        self.chain.push(file.to_owned());
        self.gather(&graph)?;
        self.chain.pop();
        let text_at = |path: &Path| self.copies.relink(&graph, path).to_text().into_bytes();
        if let Some(settled) =
            self.copies.0.get(file).filter(|settled| settled.starts_with(self.folder.join(CODE_FOLDER)))
        {
            place(&text_at(settled), settled)?;
        }
        Ok(text_at(&folder.join(files::name_of(file))))
    }
}

/// A mesh names its buffers and images by their paths from it, so they keep their places round it.
fn copy_mesh(file: &Path, folder: &Path) -> Result<PathBuf, Diagnostic> {
    let mut reads = Reads::default();
    let mesh = MeshSource::File(file.to_owned()).load(&mut reads)?;
    let images = mesh.slots.iter().flat_map(|slot| slot.maps.values()).filter_map(|map| match &map.source {
        Some(ImageSource::File(image)) => Some(image.as_path()),
        _ => None,
    });
    let parts: Vec<&Path> = reads.paths().chain(images).filter(|part| part.is_file()).collect();
    let root = file.ancestors().skip(1).find(|above| parts.iter().all(|part| part.starts_with(above))).unwrap_or(file);
    let copy_of = |part: &Path| folder.join(files::relative(part, root));
    for part in parts {
        if !place(&read(part)?, &copy_of(part))? {
            return Err(Diagnostic::error(format!("`{}` already exists", files::shown(&copy_of(part)))));
        }
    }
    Ok(copy_of(file))
}

/// Copies a file into a folder, under a numbered name if a different file has its own.
pub fn copy_into(file: &Path, folder: &Path) -> Result<PathBuf, Diagnostic> {
    place_numbered(&read(file)?, file, folder)
}

fn place_numbered(bytes: &[u8], file: &Path, folder: &Path) -> Result<PathBuf, Diagnostic> {
    first_name(file, folder, |copy| place(bytes, copy))
}

/// The file's name in `folder`, or that name with the lowest number that `serves`.
fn first_name(
    file: &Path,
    folder: &Path,
    serves: impl Fn(&Path) -> Result<bool, Diagnostic>,
) -> Result<PathBuf, Diagnostic> {
    let name = files::name_of(file);
    let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
    let mut copy = folder.join(&name);
    for number in 2.. {
        if serves(&copy)? {
            break;
        }
        copy.set_file_name(format!("{stem}_{number}{ending}"));
    }
    Ok(copy)
}

/// A stranger's graph can name any file, and what is collected is handed on. So only a graph's kinds of file are copied.
fn read(file: &Path) -> Result<Vec<u8>, Diagnostic> {
    let (name, decode) = (files::name_of(&files::real(file).unwrap_or(file.to_owned())), || {
        ImageSource::File(file.to_owned()).decode(&mut Reads::default())
    });
    let suffixes = IMAGE_SUFFIXES.iter().chain(&MESH_SUFFIXES).chain(&[".bin", ".mtl", ".wgsl", ".ktx2", GRAPH_SUFFIX]);
    if !suffixes.into_iter().any(|suffix| files::has_suffix(&name, suffix)) {
        decode()?;
    }
    Reads::default().read(file).map_err(|error| Diagnostic::unreadable(file, &error))
}

/// Writes `bytes` unless the file exists. Says whether it holds them now.
fn place(bytes: &[u8], path: &Path) -> Result<bool, Diagnostic> {
    if path.exists() {
        return Ok(files::holds(path, bytes));
    }
    files::write_atomic(path, bytes).map(|()| true).map_err(|error| Diagnostic::unwritable(path, &error))
}
