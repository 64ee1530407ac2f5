//! Binary data as text that is small, and that a browser can unpack by itself.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use crate::assets::deflate::{Compression, zlib};
use crate::diagnostic::Diagnostic;
use crate::memory;

const COMPRESSION: Compression = Compression::Level(4);

pub fn text_of(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

pub fn packed_floats(floats: impl IntoIterator<Item = f32>, width: usize) -> Result<Json, Diagnostic> {
    packed(&Vec::from_iter(floats.into_iter().map(f32::to_bits)), width)
}

/// Packs records of `width` 32-bit words, for `unpack` in `assets.js`. Floats hardly deflate as they are, so each byte
/// of a record gets a plane of its own, which holds its difference from the record before.
pub fn packed(words: &[u32], width: usize) -> Result<Json, Diagnostic> {
    let mut planes: Vec<u8> = memory::zeroed(4 * words.len(), "the web page")?;
    planes.par_chunks_mut((words.len() / width).max(1)).enumerate().for_each(|(plane, differences)| {
        let mut previous = 0_u8;
        for (word, difference) in words.iter().skip(plane / 4).step_by(width).zip(differences) {
            let byte = word.to_le_bytes()[plane % 4];
            *difference = byte.wrapping_sub(previous);
            previous = byte;
        }
    });
    Ok(json!({ "stride": 4 * width, "data": text_of(&zlib(&planes, COMPRESSION)?) }))
}
