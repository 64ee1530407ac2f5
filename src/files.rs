//! Reading and writing files: atomic writes, tidy paths, and a record of what a build read.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

/// The ending of a graph file's name.
pub const GRAPH_SUFFIX: &str = ".graph.toml";
pub const MATERIAL_SUFFIX: &str = ".material.toml";

/// Every path that a build looked at, with a hash of what it found.
///
/// Missing files are recorded too, because their arrival changes the result.
#[derive(Clone, Debug, Default, Hash)]
pub struct Reads(BTreeMap<PathBuf, Option<u64>>);

impl Reads {
    pub fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = read_regular(path);
        let hash = bytes.as_deref().ok().map(hash_bytes);
        // A link's target changes without any event on the link itself.
        if let Ok(target) = fs::canonicalize(path) {
            self.0.insert(target, hash);
        }
        self.0.insert(path.to_owned(), hash);
        bytes
    }

    pub fn read_text(&mut self, path: &Path) -> io::Result<String> {
        io::read_to_string(self.read(path)?.as_slice())
    }

    pub fn note_absent(&mut self, path: PathBuf) {
        self.0.entry(path).or_default();
    }

    pub fn extend(&mut self, other: &Reads) {
        self.0.extend(other.0.clone());
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Whether a file at or below one of the changed paths now holds something else.
    pub fn is_stale(&self, changes: &mut Changes) -> bool {
        self.0.iter().any(|(path, hash)| changes.touches(path) && changes.hash_now(path) != *hash)
    }
}

/// Files and folders that may have changed.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    paths: std::collections::BTreeSet<PathBuf>,
    hashes: BTreeMap<PathBuf, Option<u64>>,
}

impl Changes {
    pub fn add(&mut self, path: PathBuf) {
        self.hashes.clear();
        self.paths.insert(path);
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Whether `path` or a folder above it is among the changes.
    pub fn touches(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.paths.contains(above))
    }

    fn hash_now(&mut self, path: &Path) -> Option<u64> {
        *self.hashes.entry(path.to_owned()).or_insert_with(|| read_regular(path).as_deref().ok().map(hash_bytes))
    }
}

/// Refuses pipes and devices, which a graph could name to make a read last for ever.
pub fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::Error::other("it is not a regular file")) }
}

pub fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

/// Replaces `path` in one step, so that no reader and no crash sees half a file.
///
/// Makes missing folders, writes through a symbolic link and keeps the file's permissions.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| absolute(path));
    let existing = fs::metadata(&path).ok();
    if let Some(existing) = &existing {
        if !existing.is_file() {
            return fs::write(&path, bytes);
        }
        if existing.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
    }
    let folder = folder_of(&path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().prefix(".matsmith-").make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file().sync_data()?;
    file.persist(&path)?;
    Ok(())
}

/// Like [`write_atomic`], but leaves a file that already holds `bytes` alone. Says whether it wrote.
pub fn write_if_changed(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    if read_regular(path).is_ok_and(|old| old == bytes) {
        return Ok(false);
    }
    write_atomic(path, bytes).map(|()| true)
}

/// An absolute path with the links and `..` in its folder resolved, whether or not it exists.
pub fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let skip = usize::from(!path.is_dir());
    path.ancestors()
        .skip(skip)
        .find_map(|above| Some(join(&fs::canonicalize(above).ok()?, path.strip_prefix(above).ok()?)))
        .unwrap_or(path)
}

/// The file that a graph in `folder` means by `written`. Either kind of slash separates folders.
pub fn resolve(folder: &Path, written: &str) -> PathBuf {
    join(folder, Path::new(&written.replace('\\', "/")))
}

fn join(folder: &Path, rest: &Path) -> PathBuf {
    let mut path = folder.to_owned();
    for part in rest.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = path.pop(),
            part => path.push(part),
        }
    }
    path
}

/// `path` as a graph in `folder` writes it: relative, with forward slashes.
pub fn relative(path: &Path, folder: &Path) -> String {
    let path = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// `path` for a message: relative to the current folder if it lies inside it.
pub fn shown(path: &Path) -> String {
    let here = absolute(Path::new("."));
    match path.strip_prefix(here) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        Ok(inside) => inside.display().to_string(),
        Err(_) => path.display().to_string(),
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether `name` ends in `suffix`, in any letter case.
pub fn has_suffix(name: &str, suffix: &str) -> bool {
    let start = name.len().checked_sub(suffix.len());
    start.and_then(|start| name.get(start..)).is_some_and(|end| end.eq_ignore_ascii_case(suffix))
}

/// `NAME` for a path that ends in `NAME.graph.toml`.
pub fn graph_name(path: &Path) -> Option<String> {
    name_before(path, GRAPH_SUFFIX)
}

pub fn is_material(path: &Path) -> bool {
    has_suffix(&name_of(path), MATERIAL_SUFFIX)
}

/// `NAME` for a graph or a material.
pub fn document_name(path: &Path) -> Option<String> {
    graph_name(path).or_else(|| name_before(path, MATERIAL_SUFFIX))
}

fn name_before(path: &Path, suffix: &str) -> Option<String> {
    let name = name_of(path);
    has_suffix(&name, suffix).then(|| name[..name.len() - suffix.len()].to_owned())
}

/// Hidden names are editors' lock and swap files, and version control's own folders.
pub fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The files at or below `root`, sorted, without hidden ones.
pub fn walk(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    walkdir::WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()))
        .filter_map(Result::ok)
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
}

/// The names in the folder that would hold `path`, for suggesting a near miss.
pub fn siblings(path: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    entries.map(|entry| name_of(&entry.path())).collect()
}
