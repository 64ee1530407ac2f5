//! Where the files go that are made from a folder of graphs.

use std::path::{Path, PathBuf};

use crate::export::Engine;
use crate::files;

/// What a file's outputs are called, before their endings. A material with a graph's name keeps `.material` in its own.
fn output_name(file: &Path) -> Option<String> {
    let name = files::document_name(file)?;
    let clashes = files::is_material(file) && file.with_file_name(format!("{name}{}", files::GRAPH_SUFFIX)).exists();
    Some(if clashes { name + ".material" } else { name })
}

/// Where the output for a file below `root` goes.
pub fn mirrored(file: &Path, root: &Path, out: &Path, extension: &str) -> PathBuf {
    let name = format!("{}.{extension}", output_name(file).unwrap_or_default());
    out.join(file.strip_prefix(root).unwrap_or(file)).with_file_name(name)
}

/// The folder that a graph's or a material's files go to, and their name.
pub fn export_place(file: &Path, root: &Path, out: &Path, engine: Engine) -> (PathBuf, String) {
    let (path, name) = (mirrored(file, root, out, ""), output_name(file).filter(|name| !name.is_empty()));
    // Unity knows a file by a GUID, which comes from its name. Two folders must not hold the same.
    let folder = if engine == Engine::Unity { out } else { files::folder_of(&path) };
    (folder.to_owned(), name.unwrap_or_else(|| files::name_of(&file.with_extension(""))))
}
