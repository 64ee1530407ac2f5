//! Reading files, with a record of what a build read.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::read_ahead::{self, Contents, Stamp};
use super::{document_name, is_code_path, is_includable, real};

/// The limit for graphs, materials and shader code. A parsed graph takes many times its file's size.
const MAX_TEXT_MEGABYTES: u64 = 32;
/// The limit for any other file.
const MAX_FILE_MEGABYTES: u64 = 8192;
/// Replaces the hash of a file that is known to exist but was not read.
const PRESENT: Option<u64> = Some(0);

/// Every path that a build looked at, with a hash of what it found.
///
/// Missing files are recorded too, because creating one changes the result.
#[derive(Clone, Debug, Default, Hash)]
pub struct Reads {
    hashes: BTreeMap<PathBuf, Option<u64>>,
    /// What is read in place of some files.
    unsaved: Arc<BTreeMap<PathBuf, Vec<u8>>>,
}

impl Reads {
    /// A record that reads these contents in place of their files.
    pub(crate) fn with_unsaved(contents: BTreeMap<PathBuf, Vec<u8>>) -> Self {
        Self { unsaved: contents.into(), ..Self::default() }
    }

    /// An empty record that reads the same unsaved contents.
    pub(crate) fn emptied(&self) -> Self {
        Self { unsaved: self.unsaved.clone(), ..Self::default() }
    }

    /// Reads a regular file and records its hash. Fails on a Git LFS pointer.
    pub(crate) fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let target = real(path).ok();
        let contents = match self.unsaved.get(path) {
            Some(bytes) => Ok(hashed(bytes.clone())),
            None => read_ahead::take(path, target.as_deref()).map_or_else(|| read_regular(path).map(hashed), Ok),
        };
        let hash = contents.as_ref().ok().map(|contents| contents.hash);
        let bytes = contents.map(|contents| contents.bytes);
        // A link's target changes without any event on the link itself.
        if let Some(target) = target {
            self.hashes.insert(target, hash);
        }
        self.hashes.insert(path.to_owned(), hash);
        if bytes.as_ref().is_ok_and(|bytes| bytes.starts_with(b"version https://git-lfs")) {
            return Err(io::Error::other("it is only a Git LFS pointer; fetch the file with `git lfs pull`"));
        }
        bytes
    }

    /// Like [`Reads::read`], for UTF-8 text.
    pub(crate) fn read_text(&mut self, path: &Path) -> io::Result<String> {
        io::read_to_string(self.read(path)?.as_slice())
    }

    /// Records that an editor's unsaved version of the file was used. Any change to the file makes the record stale.
    pub(crate) fn note_unsaved(&mut self, path: &Path, version: u64) {
        self.hashes.insert(path.to_owned(), Some(hash_bytes(&version.to_le_bytes())));
    }

    /// Records a missing path, so that creating it makes the record stale.
    pub(crate) fn note_absent(&mut self, path: PathBuf) {
        self.hashes.entry(path).or_default();
    }

    /// Whether the file exists. Only creating or deleting it makes the record stale.
    pub(crate) fn is_file(&mut self, path: &Path) -> bool {
        let is_file = path.is_file();
        self.hashes.entry(path.to_owned()).or_insert(PRESENT.filter(|_| is_file));
        is_file
    }

    /// Records whether each path exists, like [`Reads::is_file`].
    pub(crate) fn note_files(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        for path in paths {
            self.is_file(path.as_ref());
        }
    }

    /// Merges in another record. Its hashes win, except for files that it did not read.
    pub(crate) fn extend(&mut self, other: &Reads) {
        for (path, &hash) in &other.hashes {
            let recorded = self.hashes.entry(path.clone()).or_insert(hash);
            if hash != PRESENT {
                *recorded = hash;
            }
        }
    }

    /// Whether the file at `path` was recorded, under any of its names.
    pub(crate) fn contains(&self, path: &Path) -> bool {
        let Ok(target) = real(path) else { return false };
        let is_link_to_it = |known: &Path| real(known).is_ok_and(|known| known == target);
        self.hashes.contains_key(&target) || self.found_paths().any(is_link_to_it)
    }

    /// The paths at which there was a file.
    pub(crate) fn found_paths(&self) -> impl Iterator<Item = &Path> {
        self.hashes.iter().filter(|(_, hash)| hash.is_some()).map(|(path, _)| path.as_path())
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.hashes.keys().map(PathBuf::as_path)
    }

    /// Whether a file at or below one of the changed paths now differs from what was recorded.
    pub(crate) fn is_stale(&self, changes: &mut Changes) -> bool {
        self.hashes.iter().any(|(path, &hash)| {
            changes.touches(path) && if hash == PRESENT { !path.is_file() } else { changes.differs(path, hash) }
        })
    }
}

/// Files and folders that may have changed.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    paths: std::collections::BTreeSet<PathBuf>,
    hashes: BTreeMap<PathBuf, Option<u64>>,
}

impl Changes {
    /// Notes that a file or a folder has changed.
    pub fn add(&mut self, path: PathBuf) {
        read_ahead::discard(&path);
        self.hashes.clear();
        self.paths.insert(path);
    }

    /// Changes to files that are edited in memory. They differ from every record, whatever is on disk.
    pub(crate) fn unsaved(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let hashes: BTreeMap<_, _> = paths.into_iter().map(|path| (path, Some(u64::MAX))).collect();
        Self { paths: hashes.keys().cloned().collect(), hashes }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Whether `path` or a folder above it is among the changes.
    pub(crate) fn touches(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.paths.contains(above))
    }

    /// Whether the file's hash is no longer `recorded`. It is read once, however many records ask.
    fn differs(&mut self, path: &Path, recorded: Option<u64>) -> bool {
        let hash_now = || {
            let stamp = Stamp::of(path);
            let contents = hashed(read_regular(path).ok()?);
            let hash = contents.hash;
            if let Some(stamp) = stamp.filter(|_| Some(hash) != recorded) {
                read_ahead::hold(path, stamp, contents);
            }
            Some(hash)
        };
        *self.hashes.entry(path.to_owned()).or_insert_with(hash_now) != recorded
    }
}

fn hashed(bytes: Vec<u8>) -> Contents {
    Contents { hash: hash_bytes(&bytes), bytes }
}

/// Reads a file within the size limit. Refuses pipes and devices, which a graph could name to block the read for ever.
pub fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    let is_text = document_name(path).is_some() || is_code_path(path) || is_includable(path);
    let file = fs::metadata(path)?;
    let limit = if is_text { MAX_TEXT_MEGABYTES } else { MAX_FILE_MEGABYTES };
    if !file.is_file() {
        Err(io::Error::other("it is not a regular file"))
    } else if file.len() > limit << 20 {
        Err(io::Error::other(format!("it is larger than the limit of {limit} MB")))
    } else {
        fs::read(path)
    }
}

/// A content hash for detecting changes. It may differ between builds.
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    crate::hashing::hash_of(bytes)
}
