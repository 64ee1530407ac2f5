//! Writing the files whose names Matsmith chooses.
//!
//! Such a file is replaced or removed only if Matsmith wrote it and nobody has edited it since. A hidden manifest in
//! each folder records what was written there. [`crate::files::require_replaceable`] is the rule for a name that the
//! user gave.

mod batch;
mod contents;
mod manifest;
mod origins;
mod owner;
mod plan;
mod records;
mod removal;
mod settings;
mod sharing;

use std::path::PathBuf;

use crate::diagnostic::{Diagnostic, Problems};
use crate::files;
pub use batch::{OutputBatch, Overwrite};
pub use contents::FileContents;
pub use manifest::content_hash;
pub use origins::{recorded_folders, sources_in};
pub use owner::Owner;
pub use settings::{FormatOf, Rename, SHADER_KEY, Settings, SettingsFormat};
pub use sharing::{NameRequest, SharedNames, Sharing};

#[derive(Clone, Debug)]
pub struct OutputFile {
    pub path: PathBuf,
    pub bytes: FileContents,
    /// The graph that it is made from, if that is not its owner's source: a material's export holds its graph's shader.
    pub origin: Option<PathBuf>,
    pub sharing: Sharing,
    /// For a material, so that a value which was set in the engine follows its parameter.
    pub renames: Vec<Rename>,
}

impl OutputFile {
    pub fn new(path: PathBuf, bytes: Vec<u8>) -> Self {
        Self { path, bytes: bytes.into(), origin: None, sharing: Sharing::default(), renames: Vec::new() }
    }

    /// A file that several owners of a batch may add, and that is read from disk for only the first.
    pub fn shared(path: PathBuf, bytes: FileContents) -> Self {
        let sharing = Sharing { recipe: Some(bytes.content_hash().to_owned()), is_borrowed: false };
        Self { path, bytes, origin: None, sharing, renames: Vec::new() }
    }
}

/// What a batch did on disk.
#[derive(Debug, Default)]
pub struct Written {
    /// The files that were new or different.
    pub(crate) written: Vec<PathBuf>,
    pub(crate) removed: Vec<PathBuf>,
    /// What may look different in the engine, and files that were left alone.
    pub warnings: Vec<Diagnostic>,
}

/// Someone's file, in the place of an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub(crate) path: PathBuf,
    pub(crate) kind: ConflictKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConflictKind {
    Unrecorded,
    Edited,
    /// It is an output of this other graph.
    MadeFrom(PathBuf),
}

/// Why a batch of outputs was not written.
#[derive(Debug)]
pub enum WriteError {
    /// The user may agree to replace these.
    Conflicts(Vec<Conflict>),
    /// A file could not be made or written.
    Failed(Diagnostic),
}

impl Conflict {
    pub(crate) fn message(&self) -> String {
        let path = files::shown(&self.path);
        match &self.kind {
            ConflictKind::Unrecorded => format!("`{path}` already exists, and Matsmith has no record of writing it"),
            ConflictKind::Edited => format!("`{path}` has been edited since Matsmith wrote it"),
            ConflictKind::MadeFrom(other) => format!("`{path}` was made from another graph, `{}`", files::shown(other)),
        }
    }
}

impl From<Conflict> for WriteError {
    fn from(conflict: Conflict) -> Self {
        Self::Conflicts(vec![conflict])
    }
}

impl From<Diagnostic> for WriteError {
    fn from(problem: Diagnostic) -> Self {
        Self::Failed(problem)
    }
}

impl From<WriteError> for Problems {
    fn from(error: WriteError) -> Self {
        let problem = |conflict: &Conflict| {
            Diagnostic::error(conflict.message()).help("move it, write to another folder, or replace it with `--force`")
        };
        match error {
            WriteError::Conflicts(conflicts) => Self(conflicts.iter().map(problem).collect()),
            WriteError::Failed(problem) => problem.into(),
        }
    }
}
