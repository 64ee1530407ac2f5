//! The one pass over a file's blocks. The SDNA comes last, so it can only go by their codes and lengths.

use std::cell::OnceCell;

use super::header::{BlockHeader, FileHeader};
use super::source::Source;
use super::{Block, Datablock, Error};

/// The most that node trees and the index of blocks may take in memory.
const MAX_REQUIRED: u64 = 512 << 20;
/// How much of a stream's vertices and packed files is kept in passing, to save decompressing it all again.
const MAX_OPTIONAL: u64 = 128 << 20;
/// Blocks up to this length, such as a mesh's list of materials, are cheaper to keep than to read again.
const SMALL_BLOCK: u64 = 256;
/// The same in a stream. It covers a mesh's descriptions of its attributes.
const SMALL_STREAM_BLOCK: u64 = 4 << 10;

/// What is needed of the blocks that follow a datablock.
#[derive(Clone, Copy, PartialEq)]
enum Parts {
    None,
    All,
    /// They are indexed, to be read if they are needed.
    OnDemand,
    /// The same. The first array is usually the vertices, and no other is needed.
    Mesh {
        has_array: bool,
    },
}

#[derive(Default)]
pub(super) struct Scan {
    pub datablocks: Vec<Datablock>,
    /// The bytes in the index, and in the required and small blocks that were kept.
    pub required: u64,
    /// The bytes in the other blocks that were kept.
    optional: u64,
}

impl Scan {
    pub fn of(file: &FileHeader, source: &mut Source) -> Result<Self, Error> {
        let mut scan = Self::default();
        let mut position = file.length;
        let mut parts = Parts::None;
        while let Some(header) = file.format.block_at(position, source)? {
            position = header.offset + header.length;
            parts = match &header.code {
                b"DATA" => {
                    scan.add_part(header, &mut parts, source)?;
                    continue;
                }
                b"MA\0\0" | b"NT\0\0" => Parts::All,
                b"AC\0\0" | b"IM\0\0" | b"LI\0\0" | b"TX\0\0" => Parts::OnDemand,
                b"ME\0\0" => Parts::Mesh { has_array: false },
                b"ID\0\0" | b"OB\0\0" | b"SC\0\0" | b"GLOB" | b"DNA1" => Parts::None,
                _ => {
                    parts = Parts::None;
                    continue;
                }
            };
            scan.require(header.length)?;
            let main = scan.block(header, true, source)?;
            scan.datablocks.push(Datablock { main, parts: Vec::new() });
        }
        Ok(scan)
    }

    fn add_part(&mut self, header: BlockHeader, parts: &mut Parts, source: &mut Source) -> Result<(), Error> {
        // A mesh with vertex groups has a block of weights, 8 bytes each, for every vertex.
        let is_weights = header.struct_index != 0 && header.length == header.count.wrapping_mul(8);
        if *parts == Parts::None || is_weights && matches!(parts, Parts::Mesh { .. }) {
            return Ok(());
        }
        let small = if source.is_stream() { SMALL_STREAM_BLOCK } else { SMALL_BLOCK };
        let is_kept = if *parts == Parts::All || header.length <= small && self.required < MAX_REQUIRED / 2 {
            self.require(header.length)?;
            true
        } else {
            let is_likely = match parts {
                Parts::Mesh { has_array } => !std::mem::replace(has_array, true),
                _ => true,
            };
            let is_kept = is_likely && source.is_stream() && self.optional + header.length <= MAX_OPTIONAL;
            self.optional += if is_kept { header.length } else { 0 };
            is_kept
        };
        let part = self.block(header, is_kept, source)?;
        if let Some(datablock) = self.datablocks.last_mut() {
            datablock.parts.push(part);
        }
        Ok(())
    }

    fn require(&mut self, length: u64) -> Result<(), Error> {
        self.required += length;
        if self.required > MAX_REQUIRED {
            return Err(Error::Oversized { what: "its materials, nodes and objects take", limit: MAX_REQUIRED });
        }
        Ok(())
    }

    fn block(&mut self, header: BlockHeader, is_kept: bool, source: &mut Source) -> Result<Block, Error> {
        self.require(size_of::<Block>() as u64)?;
        let bytes = if is_kept { OnceCell::from(Some(read_block(&header, source)?)) } else { OnceCell::new() };
        Ok(Block { header, bytes })
    }
}

pub(super) fn read_block(header: &BlockHeader, source: &mut Source) -> Result<Box<[u8]>, Error> {
    let mut bytes = vec![0; header.length as usize];
    source.read_at(header.offset, &mut bytes)?;
    Ok(bytes.into())
}
