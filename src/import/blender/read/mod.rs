//! Reads a .blend file, and the libraries that it links, into a [`Document`]. Nothing in a file is ever run.

mod animation;
mod attributes;
pub(super) mod declarations;
mod fcurves;
mod groups;
mod images;
mod libraries;
mod materials;
mod meshes;
mod node_data;
mod objects;
mod trees;

use std::collections::HashMap;
use std::path::Path;

use super::document::{Document, Group, GroupId, Image, ImageId, ImageSource};
pub use super::file::Error;
use super::file::{NEWEST_VERSION, Record, shown_version};
use libraries::{Libraries, Place};

/// Bounds the memory that a document takes. A large material has a few thousand.
const MAX_SOCKETS: usize = 2_000_000;

/// Reads the materials of the file at `path`.
pub fn read(path: &Path) -> Result<Document, Error> {
    let mut reader = Reader {
        libraries: Libraries::open(path)?,
        document: Document::default(),
        groups: Vec::new(),
        group_ids: HashMap::new(),
        images: Vec::new(),
        image_ids: HashMap::new(),
        sockets: 0,
    };
    reader.document.timeline = animation::timeline(&reader.libraries.file(0).blend);
    reader.read_materials()?;
    reader.read_groups()?;
    reader.read_images();
    reader.document.uv_sets = attributes::UV_MAP.positions(&reader.libraries.file(0).blend);
    reader.document.color_sets = attributes::COLOR.positions(&reader.libraries.file(0).blend);
    reader.document.objects = objects::poses(&reader.libraries.file(0).blend);
    reader.finish()
}

struct Reader {
    libraries: Libraries,
    document: Document,
    /// Where each of the document's groups is, unless it is missing. They are read after the nodes that use them.
    groups: Vec<Option<Place>>,
    group_ids: HashMap<Place, GroupId>,
    /// The same for images.
    images: Vec<Option<Place>>,
    image_ids: HashMap<Place, ImageId>,
    /// How many have been made so far.
    sockets: usize,
}

/// A datablock's name, without the two letters that give its type.
fn name_of(datablock: Record) -> String {
    libraries::full_name(datablock).chars().skip(2).collect()
}

impl Reader {
    /// The group that a datablock of the file `file` is, or is a link to.
    fn group_id(&mut self, file: usize, datablock: Record) -> GroupId {
        let found = self.libraries.resolve(file, datablock);
        *self.group_ids.entry(found.place).or_insert_with(|| {
            let group = Group { name: name_of(datablock), library: found.library, ..Group::default() };
            self.document.groups.push(Group { missing: found.is_missing, ..group });
            self.groups.push(Some(found.place).filter(|_| !found.is_missing));
            GroupId(self.groups.len() - 1)
        })
    }

    /// The same for an image.
    fn image_id(&mut self, file: usize, datablock: Record) -> ImageId {
        let found = self.libraries.resolve(file, datablock);
        *self.image_ids.entry(found.place).or_insert_with(|| {
            self.document.images.push(Image {
                name: name_of(datablock),
                source: ImageSource::Missing,
                ..Image::default()
            });
            self.images.push(Some(found.place).filter(|_| !found.is_missing));
            ImageId(self.images.len() - 1)
        })
    }

    fn count_sockets(&mut self, count: usize) -> Result<(), Error> {
        self.sockets += count;
        if self.sockets > MAX_SOCKETS { Err(Error::TooManySockets(MAX_SOCKETS)) } else { Ok(()) }
    }

    fn finish(mut self) -> Result<Document, Error> {
        self.document.version = self.libraries.file(0).blend.version.0;
        if self.document.version > NEWEST_VERSION {
            let version = shown_version(self.document.version);
            self.document
                .warnings
                .push(format!("the file is from Blender {version}, and is read as 5.0 would read it"));
        }
        self.libraries.finish(&mut self.document)?;
        Ok(self.document)
    }
}
