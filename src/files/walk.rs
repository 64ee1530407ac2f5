//! Listing folders.

use std::fs;
use std::path::{Path, PathBuf};

use super::{folder_of, name_of};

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
