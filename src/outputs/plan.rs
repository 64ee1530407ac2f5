//! The rule for one output: whether it is written, merged, left alone, or someone else's.

use std::path::{Path, PathBuf};

use super::manifest::{Interrupted, Record, Version};
use super::owner::{Lookup, MaskedPath};
use super::settings::{Merge, Merged};
use super::{Conflict, ConflictKind, FileContents, OutputFile, Owner, Rename, SettingsFormat, WriteError};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Reads};

/// What lies at an output's path.
pub struct Occupant<'m> {
    pub bytes: Option<FileContents>,
    pub record: Option<&'m Record>,
    pub format: Option<&'static dyn SettingsFormat>,
    /// Whether the user has agreed to lose it.
    pub may_be_forced: bool,
}

/// What is to become of one output.
pub struct Plan {
    pub path: PathBuf,
    /// `None` leaves the file as it is.
    pub contents: Option<FileContents>,
    /// It lists only the owner that the plan is for.
    pub record: Record,
    pub warnings: Vec<Diagnostic>,
}

impl Plan {
    /// The output's path must be absolute.
    pub fn new(output: OutputFile, owner: &Owner, occupant: Occupant<'_>) -> Result<Self, WriteError> {
        let record = new_record(&output, owner, &occupant);
        let mut plan = Self { path: output.path, contents: None, record, warnings: Vec::new() };
        let Some(current) = &occupant.bytes else { return Ok(Self { contents: Some(output.bytes), ..plan }) };
        let current_hash = current.content_hash();
        if current_hash == plan.record.version.hash {
            return Ok(plan);
        }
        let base = occupant.record.map(|old| old.version_of(current_hash));
        if let Some(other) = occupant.record.and_then(|old| other_origin(old, &plan.record, &plan.path))
            && base.is_some_and(|base| base.hash != plan.record.version.hash)
            && !occupant.may_be_forced
        {
            return Err(Conflict { path: plan.path, kind: ConflictKind::MadeFrom(other) }.into());
        }
        let contents = if base.is_some_and(|base| base.hash == current_hash) {
            output.bytes
        } else {
            plan.merge_or_replace(current, &output.bytes, &output.renames, base, &occupant)?
        };
        if contents != *current {
            plan.record.interrupted =
                base.map(|base| Interrupted { file_hash: current_hash.to_owned(), version: base.clone() });
            plan.contents = Some(contents);
        }
        Ok(plan)
    }

    /// The new contents of a file that someone else has written to.
    fn merge_or_replace(
        &mut self,
        current: &[u8],
        generated: &FileContents,
        renames: &[Rename],
        base: Option<&Version>,
        occupant: &Occupant<'_>,
    ) -> Result<FileContents, WriteError> {
        let texts = std::str::from_utf8(current).ok().zip(std::str::from_utf8(generated).ok());
        let merge = occupant.format.zip(texts).map(|(format, (current, generated))| Merge {
            format,
            base: base.and_then(|base| base.settings.as_ref()),
            current,
            generated,
            renames,
        });
        if let Some(Merged { text, notes }) = merge.as_ref().and_then(|merge| merge.run(occupant.may_be_forced)) {
            self.warnings = notes.iter().map(|note| note.warning(&self.path)).collect();
            return Ok(text.into_bytes().into());
        }
        // An import's own outputs are graphs.
        if files::document_name(&self.path).is_none() {
            files::require_replaceable(&self.path, &Reads::default())?;
        }
        if !occupant.may_be_forced {
            let kind = if base.is_some() { ConflictKind::Edited } else { ConflictKind::Unrecorded };
            return Err(Conflict { path: self.path.clone(), kind }.into());
        }
        let with_id = merge.map(|merge| merge.format.with_id_of(merge.current, merge.generated).into_bytes());
        Ok(with_id.map_or_else(|| generated.clone(), FileContents::from))
    }
}

fn new_record(output: &OutputFile, owner: &Owner, occupant: &Occupant<'_>) -> Record {
    let folder = files::folder_of(&output.path);
    let settings = occupant.format.and_then(|format| format.read(&String::from_utf8_lossy(&output.bytes)));
    let mut own = owner.stored_in(folder);
    own.is_borrower = output.sharing.is_borrowed;
    let origin = match occupant.record {
        Some(old) if own.is_borrower => old.origin.clone(),
        _ => MaskedPath::new(output.origin.as_ref().unwrap_or(&owner.source), folder),
    };
    let version = Version { hash: output.bytes.content_hash().to_owned(), settings };
    let recipe = output.sharing.recipe.clone();
    Record { file: files::name_of(&output.path), version, origin, recipe, owners: vec![own], interrupted: None }
}

/// The graph that a file was made from, if that is another one, still exists, and needs something else of the file.
fn other_origin(old: &Record, new: &Record, path: &Path) -> Option<PathBuf> {
    let real = |origin: &MaskedPath| match origin.look_up(files::folder_of(path)) {
        Lookup::Found(file) => files::real(&file).ok(),
        _ => None,
    };
    let has_same_recipe = new.recipe.is_some() && old.recipe == new.recipe;
    (old.origin != new.origin && !has_same_recipe)
        .then(|| real(&old.origin))
        .flatten()
        .filter(|other| Some(other) != real(&new.origin).as_ref())
}
