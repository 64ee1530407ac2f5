//! Which files may be copied along with a graph.
//!
//! A downloaded graph can name any of the user's files, and an export or a collected folder is made to be shared.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{absolute, folder_of, real, shown};
use crate::diagnostic::Diagnostic;

/// Where other drives are mounted. `*` matches any name.
const MOUNT_POINTS: [&str; 4] = ["/mnt/*", "/Volumes/*", "/media/*/*", "/run/media/*/*"];

/// The folders outside a graph's project that the user has allowed files to be copied from.
#[derive(Clone, Debug, Default)]
pub struct AllowedFolders(Vec<PathBuf>);

/// Files that need the user's consent, with every link resolved.
#[derive(Clone, Debug, Default)]
pub struct PrivateFiles(pub BTreeSet<PathBuf>);

impl AllowedFolders {
    /// Allows copying from `folder` and everything below it.
    pub fn allow(&mut self, folder: &Path) {
        self.0.push(absolute(folder));
    }

    /// The files among `files` that need consent before they are copied for a graph in `folder`.
    pub fn withheld<'p>(&self, folder: &Path, files: impl IntoIterator<Item = &'p Path>) -> PrivateFiles {
        let is_allowed = |file: &PathBuf| self.0.iter().any(|allowed| file.starts_with(allowed));
        let files = files.into_iter().filter_map(|file| real(file).ok());
        let folder = absolute(folder);
        PrivateFiles(files.filter(|file| !is_allowed(file) && !shares_resolved_project(&folder, file)).collect())
    }
}

impl PrivateFiles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn folders(&self) -> BTreeSet<&Path> {
        self.0.iter().map(|file| folder_of(file)).collect()
    }

    /// An error for each file, with help that names the `--allow` option.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let problem = |file: &PathBuf| {
            Diagnostic::error(format!("`{}` lies outside the graph's project, and would be copied", shown(file)))
                .help(format!("if it may be handed on, add `--allow \"{}\"`", shown(folder_of(file))))
        };
        self.0.iter().map(problem).collect()
    }
}

/// Whether a file is beside a graph in `folder`, or shares an ancestor with it other than the home folder, a
/// drive's root or a folder above those.
pub fn shares_project(folder: &Path, file: &Path) -> bool {
    shares_resolved_project(&absolute(folder), &real(file).unwrap_or_else(|_| absolute(file)))
}

fn shares_resolved_project(folder: &Path, file: &Path) -> bool {
    let holds_home = |shared: &Path| std::env::home_dir().is_some_and(|home| absolute(&home).starts_with(shared));
    let is_project = |shared: &Path| !is_drive_root(shared) && !holds_home(shared);
    folder_of(file) == folder || folder.ancestors().find(|above| file.starts_with(above)).is_some_and(is_project)
}

/// Whether `folder` is the root of a drive, or a folder above a mount point.
fn is_drive_root(folder: &Path) -> bool {
    let leads_to = |pattern: &&str| {
        let mut parts = Path::new(pattern).iter();
        folder.iter().all(|name| parts.next().is_some_and(|part| part == name || part == "*"))
    };
    folder.parent().is_none() || MOUNT_POINTS.iter().any(leads_to)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_mounted_drive_is_no_project() {
        for (drive, is_shared) in
            [("/mnt/q", false), ("/Volumes/Q", false), ("/media/q/USB", false), ("/mnt/q/game", true)]
        {
            let drive = Path::new(drive);
            assert_eq!(shares_project(&drive.join("art"), &drive.join("scans/a.png")), is_shared, "{drive:?}");
        }
        assert!(!shares_project(Path::new("/art"), Path::new("/scans/a.png")));
    }
}
