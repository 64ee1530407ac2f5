//! An export's files, made for one folder.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::claim::ClaimedFile;
use crate::diagnostic::Diagnostic;
use crate::files::Reads;
use crate::outputs::{FileContents, OutputBatch, OutputFile, Owner, Rename, Sharing, WriteError};

/// An export's files, generated for one output folder and ready to write.
#[derive(Clone, Debug)]
pub struct PlacedExport {
    /// File contents by name. A material's files include its base graph's shader.
    pub files: BTreeMap<String, FileContents>,
    /// Problems that did not stop the export.
    pub warnings: Vec<Diagnostic>,
    /// Maps each file that comes from a material's base graph to that graph's path.
    pub(super) origins: BTreeMap<String, PathBuf>,
    /// For each image, by file name.
    pub(super) sharing: BTreeMap<String, Sharing>,
    pub(super) renames: Vec<Rename>,
    pub(super) folder: PathBuf,
    pub(super) owner: Owner,
    pub(super) reads: Reads,
}

/// A copy of an export's files, for reading them without writing them.
#[derive(Clone, Debug)]
pub struct ExportedFiles {
    /// File contents by name.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Problems that did not stop the export.
    pub warnings: Vec<Diagnostic>,
}

impl From<PlacedExport> for ExportedFiles {
    fn from(placed: PlacedExport) -> Self {
        let files = placed.files.into_iter().map(|(name, contents)| (name, contents.to_vec())).collect();
        Self { files, warnings: placed.warnings }
    }
}

impl PlacedExport {
    /// Adds the files to `batch`, which also removes those that only the previous export had.
    pub(crate) fn add_to(mut self, batch: &mut OutputBatch) -> Result<(), WriteError> {
        let names = self.files.keys().cloned().collect();
        let outputs = std::mem::take(&mut self.files).into_iter().map(|(name, bytes)| OutputFile {
            path: self.folder.join(&name),
            bytes,
            origin: self.origins.get(&name).cloned(),
            sharing: self.sharing_of(&name),
            renames: self.renames.clone(),
        });
        batch.add(&self.owner, outputs)?;
        batch.remove_others(&self.owner, &self.folder, &names);
        Ok(())
    }

    pub(super) fn claimed_files(&self) -> Vec<ClaimedFile> {
        let claimed = self.files.iter().map(|(name, bytes)| ClaimedFile {
            path: self.folder.join(name),
            hash: bytes.content_hash().to_owned(),
            is_borrowed: self.sharing_of(name).is_borrowed,
        });
        claimed.collect()
    }

    /// An image's import settings are named after it, and are borrowed along with it.
    fn sharing_of(&self, name: &str) -> Sharing {
        let image = name.rsplit_once('.').and_then(|(image, _)| self.sharing.get(image));
        let of_settings = || Sharing { recipe: None, is_borrowed: image.is_some_and(|image| image.is_borrowed) };
        self.sharing.get(name).cloned().unwrap_or_else(of_settings)
    }
}
