//! Outputs that are checked one owner at a time, and then written together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::manifest::Manifest;
use super::owner::{Lookup, StoredOwner, masked_file, masked_folder};
use super::plan::{Occupant, Plan};
use super::removal::Removal;
use super::{FileContents, FormatOf, OutputFile, Owner, WriteError, Written};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Reads};

/// Which of other people's files may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    None,
    All,
    /// Those that were last changed before then. A job that goes on running must not take later work.
    OlderThan(SystemTime),
}

impl Overwrite {
    pub fn all_if(force: bool) -> Self {
        if force { Self::All } else { Self::None }
    }

    fn allows(self, path: &Path) -> bool {
        match self {
            Self::OlderThan(start) => {
                fs::metadata(path).and_then(|file| file.modified()).is_ok_and(|time| time < start)
            }
            all_or_none => all_or_none == Self::All,
        }
    }
}

/// Nothing on disk changes until [`OutputBatch::commit`].
pub struct OutputBatch {
    root: PathBuf,
    overwrite: Overwrite,
    format_of: FormatOf,
    /// By folder.
    manifests: BTreeMap<PathBuf, Manifest>,
    /// The new contents of the files that change.
    pending: BTreeMap<PathBuf, FileContents>,
    /// The shared files that are on disk as they should be, so that each is read for only its first owner.
    unchanged: BTreeMap<PathBuf, FileContents>,
    /// The files that have lost their last owner.
    orphans: BTreeSet<PathBuf>,
    warnings: Vec<Diagnostic>,
}

impl OutputBatch {
    /// For files at or below `root`.
    pub fn new(root: &Path, overwrite: Overwrite) -> Self {
        Self {
            root: files::absolute(root),
            overwrite,
            format_of: |_| None,
            manifests: BTreeMap::new(),
            pending: BTreeMap::new(),
            unchanged: BTreeMap::new(),
            orphans: BTreeSet::new(),
            warnings: Vec::new(),
        }
    }

    /// Has it merge the files that have a format.
    pub fn merging(self, format_of: FormatOf) -> Self {
        Self { format_of, ..self }
    }

    /// Adds all of the files, or none of them.
    pub fn add(&mut self, owner: &Owner, outputs: impl IntoIterator<Item = OutputFile>) -> Result<(), WriteError> {
        let mut plans = Vec::new();
        let mut conflicts = Vec::new();
        for output in outputs {
            // The materials of a graph each add its shader and images, whose paths are then resolved already.
            let path =
                if self.known(&output.path).is_some() { output.path.clone() } else { files::absolute(&output.path) };
            let occupant = self.occupant(&path)?;
            let is_unchanged = output.sharing.recipe.is_some() && occupant.bytes.as_ref() == Some(&output.bytes);
            let unchanged = is_unchanged.then(|| (path.clone(), output.bytes.clone()));
            let plan = Plan::new(OutputFile { path, ..output }, owner, occupant);
            self.unchanged.extend(unchanged);
            match plan {
                Ok(plan) => plans.push(plan),
                Err(WriteError::Conflicts(found)) => conflicts.extend(found),
                Err(failure) => return Err(failure),
            }
        }
        if !conflicts.is_empty() {
            return Err(WriteError::Conflicts(conflicts));
        }
        for Plan { path, contents, mut record, warnings } in plans {
            let is_pending = self.pending.contains_key(&path);
            let manifest = self.manifest(files::folder_of(&path));
            if is_pending {
                record.interrupted = manifest.get(&record.file).and_then(|first| first.interrupted.clone());
            }
            manifest.add(record);
            self.warnings.extend(warnings);
            self.orphans.remove(&path);
            self.pending.extend(contents.map(|contents| (path, contents)));
        }
        Ok(())
    }

    /// Whether the path holds someone's file, which [`OutputBatch::add`] takes only if it would not change.
    pub fn is_taken(&mut self, path: &Path) -> Result<bool, Diagnostic> {
        let Occupant { bytes, record, may_be_forced, .. } = self.occupant(&files::absolute(path))?;
        let Some(bytes) = bytes.filter(|_| !may_be_forced) else { return Ok(false) };
        let hash = bytes.content_hash();
        Ok(record.is_none_or(|record| record.version_of(hash).hash != hash))
    }

    /// Removes what `owner` made in `folder` but for the files `kept`, and what it made there under an earlier name.
    pub fn remove_others(&mut self, owner: &Owner, folder: &Path, kept: &BTreeSet<String>) {
        let folder = files::absolute(folder);
        let own = owner.stored_in(&folder);
        self.release(&folder, |name, other| {
            if other.is(&own) { !kept.contains(name) } else { owner.was_renamed_from(other, &folder) }
        });
    }

    /// Removes what these jobs made from files that lay at or below `sources`, and are gone. `existing` are those there now.
    pub fn remove_missing<'p>(&mut self, jobs: &[&str], sources: &Path, existing: impl IntoIterator<Item = &'p Path>) {
        let sources = masked_folder(sources);
        let existing: BTreeSet<PathBuf> = existing.into_iter().map(masked_file).collect();
        // A folder with no graphs is more likely the wrong one, or a drive that is not mounted.
        if !existing.is_empty() {
            self.release_jobs(jobs, |owner, folder| {
                let source = owner.source.absolute(folder);
                source.starts_with(&sources)
                    && !existing.contains(&source)
                    && owner.source.look_up(folder) == Lookup::Gone
            });
        }
    }

    /// Removes what these jobs made from these files.
    pub fn remove_all_of<'p>(&mut self, jobs: &[&str], sources: impl IntoIterator<Item = &'p Path>) {
        let sources: BTreeSet<PathBuf> = sources.into_iter().map(masked_file).collect();
        self.release_jobs(jobs, |owner, folder| sources.contains(&owner.source.absolute(folder)));
    }

    /// Replaces no file until all are on disk. One that `is_input` to some graph is never removed.
    pub fn commit(mut self, is_input: impl Fn(&Path) -> bool) -> Result<Written, Diagnostic> {
        let mut removed = Vec::new();
        for (folder, manifest) in &mut self.manifests {
            let orphans = self.orphans.extract_if(.., |path| files::folder_of(path) == folder);
            let orphans: BTreeSet<PathBuf> = orphans.filter(|path| !is_input(path)).collect();
            if !orphans.is_empty() {
                let removal = Removal {
                    manifest,
                    format_of: self.format_of,
                    pending: &self.pending,
                    warnings: &mut self.warnings,
                };
                removed.extend(removal.settle(orphans));
            }
        }
        let mut manifests: Vec<Manifest> = self.manifests.into_values().filter(Manifest::is_changed).collect();
        for manifest in &manifests {
            files::require_within(&self.root, &manifest.path())?;
            files::require_replaceable(&manifest.path(), &Reads::default())?;
        }
        let pending = self.pending.iter().map(|(path, bytes)| (path.clone(), &bytes[..]));
        let staged = files::StagedFiles::within(&self.root, pending)?;
        manifests.iter().try_for_each(Manifest::save)?;
        let written = staged.commit()?;
        manifests.iter_mut().try_for_each(Manifest::finish)?;
        for path in &removed {
            fs::remove_file(path).map_err(|error| Diagnostic::unwritable(path, &error))?;
            let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != self.root);
            // Only an empty folder can be removed.
            _ = folders.try_for_each(fs::remove_dir);
        }
        Ok(Written { written, removed, warnings: self.warnings })
    }

    fn manifest(&mut self, folder: &Path) -> &mut Manifest {
        self.manifests.entry(folder.to_owned()).or_insert_with(|| Manifest::load(folder))
    }

    /// What a file that was added before holds, or is going to.
    fn known(&self, path: &Path) -> Option<&FileContents> {
        self.pending.get(path).or_else(|| self.unchanged.get(path))
    }

    fn occupant(&mut self, path: &Path) -> Result<Occupant<'_>, Diagnostic> {
        let known = self.known(path).cloned();
        if known.is_none() {
            files::require_within(&self.root, path)?;
        }
        let bytes = match known.map_or_else(|| files::read_regular(path).map(FileContents::from), Ok) {
            Ok(bytes) => Some(bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(Diagnostic::unwritable(path, &error)),
        };
        let format = (self.format_of)(path);
        let may_be_forced = self.overwrite.allows(path);
        let record = self.manifest(files::folder_of(path)).get(&files::name_of(path));
        Ok(Occupant { bytes, record, format, may_be_forced })
    }

    fn release(&mut self, folder: &Path, is_released: impl Fn(&str, &StoredOwner) -> bool) {
        let orphans = self.manifest(folder).release(is_released);
        self.orphans.extend(orphans);
    }

    /// `is_gone` is given an owner, and its manifest's folder.
    fn release_jobs(&mut self, jobs: &[&str], is_gone: impl Fn(&StoredOwner, &Path) -> bool) {
        for folder in Manifest::folders_below(&self.root) {
            self.release(&folder, |_, owner| jobs.contains(&owner.job.as_str()) && is_gone(owner, &folder));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_that_was_killed_after_saving_its_manifest_is_finished_by_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let (root, owner) = (files::absolute(folder.path()), Owner::new("job", Path::new("/rock.graph.toml")));
        let [shader, settings] = ["rock.gdshader", "rock.png.import"].map(|name| root.join(name));
        let batch = |value: u32| {
            let mut batch = OutputBatch::new(&root, Overwrite::None).merging(crate::export::settings_format);
            let text = format!("[remap]\n[params]\nvalue={value}\n");
            batch
                .add(&owner, [&shader, &settings].map(|path| OutputFile::new(path.clone(), text.clone().into())))
                .unwrap();
            batch
        };
        batch(1).commit(|_| false).unwrap();
        fs::write(&settings, "[remap]\nuid=\"engine's\"\n[params]\nvalue=1\n").unwrap();
        for value in [2, 3] {
            batch(value).manifests.values().try_for_each(Manifest::save).unwrap();
        }
        assert!(batch(3).commit(|_| false).unwrap().warnings.is_empty());
        assert_eq!(fs::read_to_string(&shader).unwrap(), "[remap]\n[params]\nvalue=3\n");
        assert_eq!(fs::read_to_string(&settings).unwrap(), "[remap]\nuid=\"engine's\"\n[params]\nvalue=3\n");
    }
}
