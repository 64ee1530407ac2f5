//! Atomic writes: no reader, crash or full disk leaves or sees a partly written file.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{absolute, folder_of, read_regular, real, shown};
use crate::diagnostic::Diagnostic;

/// A file's new contents, fully written to a hidden temporary file beside it.
struct Staged {
    temp_path: TempPath,
    path: PathBuf,
}

impl Staged {
    fn new(path: PathBuf, bytes: &[u8]) -> io::Result<Self> {
        let permissions = fs::metadata(&path).ok().map(|existing| existing.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        } else if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let folder = folder_of(&path);
        let mut builder = tempfile::Builder::new();
        fs::create_dir_all(folder)?;
        let (mut file, temp_path) =
            builder.prefix(".matsmith-").make_in(folder, |path| fs::File::create_new(path))?.into_parts();
        file.write_all(bytes)?;
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        file.sync_data()?;
        Ok(Self { temp_path, path })
    }

    fn commit(self) -> io::Result<()> {
        let Self { mut temp_path, path } = self;
        // Windows refuses while another program, such as an engine or a virus scanner, is reading the file.
        let retries = if cfg!(windows) { 100 } else { 0 };
        for _ in 0..retries {
            match temp_path.persist(&path) {
                Err(failure) if failure.error.kind() == io::ErrorKind::PermissionDenied => temp_path = failure.path,
                done => return Ok(done?),
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        Ok(temp_path.persist(path)?)
    }
}

/// Where a write to `path` would land.
fn target(path: &Path) -> PathBuf {
    real(path).unwrap_or_else(|_| absolute(path))
}

/// Replaces `path` in one step. Makes missing folders, writes through a symbolic link and keeps the permissions.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A pipe or a device, such as `/dev/stdout`.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file() && !existing.is_dir()) {
        return fs::write(path, bytes);
    }
    Staged::new(target(path), bytes)?.commit()
}

/// Whether the file can be read and is exactly `bytes`.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    read_regular(path).is_ok_and(|old| old == bytes)
}

/// Like [`write_atomic`], but leaves a file that already holds `bytes` alone. Returns whether it wrote.
pub fn write_if_changed(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    if holds(path, bytes) { Ok(false) } else { write_atomic(path, bytes).map(|()| true) }
}

/// Fails if a link leads `path` out of `folder`.
/// Use it for paths that the user did not name, as a downloaded folder can contain links.
pub fn require_within(folder: &Path, path: &Path) -> Result<(), Diagnostic> {
    target_within(&target(folder), path).map(drop)
}

/// The [`target`] of `path`, if it lies below `folder`, whose links are resolved.
fn target_within(folder: &Path, path: &Path) -> Result<PathBuf, Diagnostic> {
    let target = target(path);
    if target.starts_with(folder) {
        return Ok(target);
    }
    let message = format!("`{}` leads out of `{}` through a link", shown(path), shown(folder));
    Err(Diagnostic::error(message).help("remove the link, or name the folder that it leads to"))
}

/// New contents for several files, all written to temporary files and not yet renamed into place.
pub struct StagedFiles(Vec<(PathBuf, Staged)>);

impl StagedFiles {
    /// Stages the files. Fails unless all lie below `folder`.
    #[cfg(feature = "embed")]
    pub fn within<'b>(folder: &Path, files: impl IntoIterator<Item = (PathBuf, &'b [u8])>) -> Result<Self, Diagnostic> {
        struct Planned<'b> {
            path: PathBuf,
            target: PathBuf,
            bytes: &'b [u8],
        }
        let folder = target(folder);
        let plan = |(path, bytes): (PathBuf, _)| Ok(Planned { target: target_within(&folder, &path)?, path, bytes });
        let files: Vec<Planned<'b>> = files.into_iter().map(plan).collect::<Result<_, Diagnostic>>()?;
        let stage = |Planned { path, target, bytes }: &Planned<'_>| match Staged::new(target.clone(), bytes) {
            Ok(staged) => Ok((path.clone(), staged)),
            Err(error) => Err(Diagnostic::unwritable(path, &error)),
        };
        // Each file waits for the disk, and a few such waits can overlap.
        crate::parallel::map(&files, 8, stage).into_iter().collect::<Result<_, _>>().map(Self)
    }

    /// Renames the files into place and returns their paths.
    pub fn commit(self) -> Result<Vec<PathBuf>, Diagnostic> {
        let commit = |(path, staged): (PathBuf, Staged)| {
            staged.commit().map_err(|error| Diagnostic::unwritable(&path, &error)).map(|()| path)
        };
        self.0.into_iter().map(commit).collect()
    }
}
