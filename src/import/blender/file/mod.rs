//! The container of a .blend file: a list of blocks that are copies of Blender's memory, with the SDNA near the end.
//!
//! One pass indexes the blocks that materials can need, and skips the rest. Packed files and vertices are read on demand.

mod dna;
mod error;
mod header;
mod record;
mod scan;
mod source;
mod zstd;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;

use dna::Dna;
pub use error::{Error, shown_version};
use header::{BlockHeader, FileHeader};
pub use record::{Bulk, Record};
use scan::{Scan, read_block};
pub use source::Input;
use source::Source;

/// The newest version whose nodes are known.
pub const NEWEST_VERSION: u32 = 500;
/// How much of the actions, which are read on demand, counts towards [`BlendFile::allowance`].
const MAX_KEY_BYTES: u64 = 64 << 20;

/// A version of Blender, with the number that counts changes to the file format within it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
pub struct Version(pub u32, pub u32);

struct Block {
    header: BlockHeader,
    /// `None` inside if reading it failed.
    bytes: OnceCell<Option<Box<[u8]>>>,
}

/// A material, mesh, image or the like. Pointers to anything but another datablock stay within it.
struct Datablock {
    main: Block,
    /// In order of address, once the pass is over.
    parts: Vec<Block>,
}

/// An open file.
pub struct BlendFile {
    pub version: Version,
    /// That of the first scene, such as `CYCLES`.
    pub render_engine: String,
    dna: Dna,
    datablocks: Vec<Datablock>,
    by_address: HashMap<u64, usize>,
    source: RefCell<Source>,
    /// How many more bytes pointers may lead to. Each struct has one owner, so only pointers in a loop use it up.
    allowance: Cell<u64>,
    /// The first thing that went wrong since the file was opened.
    failure: RefCell<Option<Error>>,
}

impl BlendFile {
    pub fn open(input: Box<dyn Input>) -> Result<Self, Error> {
        let mut source = Source::new(input)?;
        let header = FileHeader::read(&mut source)?;
        let Scan { mut datablocks, required, .. } = Scan::of(&header, &mut source)?;
        let dna = datablocks.iter().find(|datablock| &datablock.main.header.code == b"DNA1");
        let dna = dna.and_then(|dna| Dna::parse(dna.main.bytes.get()?.as_deref()?, header.format.pointer_size()));
        for datablock in &mut datablocks {
            datablock.parts.sort_by_key(|part| part.header.address);
        }
        let actions = datablocks.iter().filter(|datablock| datablock.code() == b"AC");
        let keys = actions.flat_map(|action| &action.parts).map(|part| part.header.length).fold(0, u64::saturating_add);
        let addresses = datablocks.iter().map(|datablock| &datablock.main.header).enumerate();
        let addresses = addresses.filter(|(_, header)| header.code.ends_with(&[0, 0]));
        let mut file = Self {
            version: Version(header.version, 0),
            render_engine: String::new(),
            dna: dna.ok_or(Error::Damaged("its description of its own structs (SDNA) is missing or invalid"))?,
            by_address: addresses.map(|(index, header)| (header.address, index)).collect(),
            datablocks,
            source: RefCell::new(source),
            allowance: Cell::new(4 * (required + keys.min(MAX_KEY_BYTES)) + (16 << 20)),
            failure: RefCell::new(None),
        };
        let global = file.datablocks(b"GLOB").next().ok_or(Error::Damaged("it has no global settings"))?;
        // A newer file says which is the oldest Blender that can open it.
        if header.version > NEWEST_VERSION && global.int("minversion") > NEWEST_VERSION as i32 {
            return Err(Error::TooNew(header.version));
        }
        file.version = Version(header.version, global.int("subversion").unsigned_abs());
        let engine = file.datablocks(b"SC").next().map(|scene| scene.text("r.engine"));
        file.render_engine = engine.unwrap_or_default();
        Ok(file)
    }

    /// Those with a code such as `MA`, in the order of the file.
    pub fn datablocks(&self, code: &[u8]) -> impl Iterator<Item = Record<'_>> {
        let indices = (0..self.datablocks.len()).filter(move |index| self.datablocks[*index].code() == code);
        indices.filter_map(|index| self.datablock(index))
    }

    /// The one with this [`Record::index`].
    pub fn datablock(&self, index: usize) -> Option<Record<'_>> {
        let main = &self.datablocks.get(index)?.main;
        let record = self.dna.struct_at(main.header.struct_index).zip(self.bytes(main));
        let record = record.and_then(|(layout, bytes)| Record::new(self, index, layout, bytes));
        record.or_else(|| self.fail(Error::Damaged("a datablock does not match its description")))
    }

    /// Fails if anything that was read from the file since it was opened is incomplete.
    pub fn check(&self) -> Result<(), Error> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Records a failure for [`BlendFile::check`].
    pub fn fail<T>(&self, error: Error) -> Option<T> {
        self.failure.borrow_mut().get_or_insert(error);
        None
    }

    fn part(&self, datablock: usize, address: u64) -> Option<&Block> {
        let parts = &self.datablocks[datablock].parts;
        let index = parts.binary_search_by_key(&address, |part| part.header.address).ok()?;
        Some(&parts[index]).filter(|_| address != 0)
    }

    /// The contents of a block that holds structs or a string.
    fn bytes<'f>(&'f self, block: &'f Block) -> Option<&'f [u8]> {
        let Some(allowance) = self.allowance.get().checked_sub(block.header.length.max(size_of::<Block>() as u64))
        else {
            return self.fail(Error::Damaged("its pointers form a loop"));
        };
        self.allowance.set(allowance);
        let read = || read_block(&block.header, &mut self.source.borrow_mut()).map_or_else(|e| self.fail(e), Some);
        block.bytes.get_or_init(read).as_deref()
    }
}

impl Datablock {
    fn code(&self) -> &[u8] {
        let code = &self.main.header.code;
        code.strip_suffix(&[0, 0]).unwrap_or(code)
    }
}
