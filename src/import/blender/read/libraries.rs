//! The file that is imported, and those that it links datablocks from. A library is opened when it is first needed.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::images::packed_bytes;
use super::name_of;
use crate::files::paths;
use crate::import::blender::document::Document;
use crate::import::blender::file::{BlendFile, Error, Record};

/// Each holds a file handle and its node trees.
const MAX_LIBRARIES: usize = 200;

/// Where a datablock is.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    /// 0 is the file that is imported.
    pub file: usize,
    pub index: usize,
}

/// What a pointer to a datablock leads to.
#[derive(Clone)]
pub struct Found {
    /// That of the link itself, if the datablock is missing.
    pub place: Place,
    pub library: Option<PathBuf>,
    pub is_missing: bool,
}

pub struct OpenFile {
    pub blend: BlendFile,
    path: PathBuf,
    /// The materials, groups, images and actions that others can link, by full name.
    linkable: HashMap<String, usize>,
}

pub struct Libraries {
    files: Vec<Rc<OpenFile>>,
    /// Every library that was needed, with its index in `files` if it could be opened.
    by_path: indexmap::IndexMap<PathBuf, Option<usize>>,
    links: HashMap<Place, Found>,
    warnings: Vec<String>,
}

/// A datablock's name after two letters that give its type, such as `NTWood`. A link is only the `ID` struct.
pub fn full_name(datablock: Record) -> String {
    datablock.inner("id").unwrap_or(datablock).text("name")
}

fn open_on_disk(path: &Path) -> Result<BlendFile, Error> {
    // Opening a pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file").into());
    }
    BlendFile::open(Box::new(File::open(path)?))
}

impl OpenFile {
    fn new(blend: BlendFile, path: PathBuf) -> Self {
        let datablocks = [b"MA", b"NT", b"IM", b"AC"].into_iter().flat_map(|code| blend.datablocks(code));
        let local = datablocks.filter(|datablock| datablock.address("id.lib") == 0);
        let linkable = local.map(|datablock| (full_name(datablock), datablock.index)).collect();
        Self { blend, path, linkable }
    }

    /// Resolves a path as this file writes it. `//` at the start stands for the file's folder.
    pub fn resolve(&self, written: &str) -> PathBuf {
        let relative = written.strip_prefix("//").map(|rest| rest.trim_start_matches(['/', '\\']));
        paths::resolve(paths::folder_of(&self.path), relative.unwrap_or(written))
    }
}

impl Libraries {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let files = vec![Rc::new(OpenFile::new(open_on_disk(path)?, paths::absolute(path)))];
        Ok(Self { files, by_path: indexmap::IndexMap::new(), links: HashMap::new(), warnings: Vec::new() })
    }

    pub fn file(&self, index: usize) -> Rc<OpenFile> {
        self.files[index].clone()
    }

    /// Follows a datablock of the file `file` into its library, if it is a link.
    pub fn resolve(&mut self, file: usize, datablock: Record) -> Found {
        let place = Place { file, index: datablock.index };
        if datablock.kind() != "ID" {
            return Found { place, library: (file > 0).then(|| self.files[file].path.clone()), is_missing: false };
        }
        if let Some(found) = self.links.get(&place) {
            return found.clone();
        }
        let library = datablock.datablock("lib");
        let path = library.map(|library| self.files[file].resolve(&library.text("name")));
        let opened = library.zip(path.as_ref()).and_then(|(library, path)| self.library(library, path));
        let target = opened.and_then(|file| {
            let index = self.files[file].linkable.get(&full_name(datablock));
            if index.is_none() {
                let library = paths::shown(&self.files[file].path);
                self.warnings.push(format!("the library {library} no longer has `{}`", name_of(datablock)));
            }
            Some(Place { file, index: *index? })
        });
        let found = Found { place: target.unwrap_or(place), library: path, is_missing: target.is_none() };
        self.links.insert(place, found.clone());
        found
    }

    /// The index of a library's file, or `None` with a warning.
    fn library(&mut self, library: Record, path: &Path) -> Option<usize> {
        if path == self.files[0].path {
            return Some(0);
        }
        if let Some(known) = self.by_path.get(path) {
            return *known;
        }
        let blend = match library.follow("packedfile").and_then(packed_bytes) {
            _ if self.files.len() > MAX_LIBRARIES => {
                Err(io::Error::other(format!("the limit is {MAX_LIBRARIES} libraries")).into())
            }
            Some(bytes) => BlendFile::open(Box::new(Cursor::new(bytes))),
            None => open_on_disk(path),
        };
        let index = blend.is_ok().then_some(self.files.len());
        match blend {
            Ok(blend) => self.files.push(Rc::new(OpenFile::new(blend, path.to_owned()))),
            Err(error) => self.warnings.push(format!("cannot read the library {}: {error}", paths::shown(path))),
        }
        self.by_path.insert(path.to_owned(), index);
        index
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// Lists the libraries and the warnings in the document. Fails if anything that was read is incomplete.
    pub fn finish(self, document: &mut Document) -> Result<(), Error> {
        self.files[0].blend.check()?;
        for file in &self.files[1..] {
            file.blend.check().map_err(|error| Error::Library { path: file.path.clone(), error: Box::new(error) })?;
        }
        document.libraries = self.by_path.into_keys().collect();
        document.warnings.extend(self.warnings);
        Ok(())
    }
}
