//! The merged image of a Photoshop document, PSD or PSB.

use super::{Decoded, check_size, from_texels};

pub const SIGNATURE: &[u8] = b"8BPS";
const CUT_SHORT: &str = "the file ends too soon";
/// The image resource that says whether the merged image is real.
const VERSION_INFO: usize = 1057;

struct Reader<'b>(&'b [u8]);

impl<'b> Reader<'b> {
    fn take(&mut self, length: usize) -> Result<&'b [u8], &'static str> {
        self.0.split_off(..length).ok_or(CUT_SHORT)
    }

    fn number(&mut self, bytes: usize) -> Result<usize, &'static str> {
        Ok(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// A section that starts with its length, in so many bytes.
    fn section(&mut self, bytes: usize) -> Result<Self, &'static str> {
        let length = self.number(bytes)?;
        self.take(length).map(Self)
    }
}

pub fn decode(bytes: &[u8]) -> Decoded {
    let mut file = Reader(&bytes[SIGNATURE.len()..]);
    // A PSB's lengths are twice as wide.
    let word = if file.number(2)? == 2 { 4 } else { 2 };
    file.take(6)?;
    let (channels, height, width) = (file.number(2)?, file.number(4)?, file.number(4)?);
    let (depth, mode) = (file.number(2)?, file.number(2)?);
    let colors = match (mode, depth) {
        (1 | 8, 8 | 16 | 32) if channels >= 1 => 1,
        (3, 8 | 16 | 32) if channels >= 3 => 3,
        _ => return Err("only RGB and greyscale documents of 8, 16 or 32 bits are supported; use Image > Mode".into()),
    };
    let size = depth / 8;
    check_size(width, height, 4 * size)?;
    file.section(4)?;
    if has_merged_image(file.section(4)?) == Ok(false) {
        return Err("it has no merged image; save it with Maximize Compatibility on".into());
    }
    let is_matted = has_transparency(file.section(2 * word)?, word);

    // Any channel after the first extra one is a saved selection or a spot colour.
    let (used, row) = (channels.min(colors + 1), width * size);
    let unpacked;
    let planes = match file.number(2)? {
        0 => file.take(used * height * row)?,
        1 => {
            let mut lengths = Reader(file.take(channels * height * word)?);
            unpacked = unpack((0..used * height).map(|_| file.take(lengths.number(word)?)), row)?;
            &unpacked
        }
        _ => return Err("a merged image with ZIP compression is not supported".into()),
    };
    let texel = |x: usize, y: usize| {
        let value = |plane: usize| match planes[(plane * height + y) * row + x * size..][..size] {
            [a, b, c, d] => f32::from_be_bytes([a, b, c, d]),
            [high, low] => f32::from(u16::from_be_bytes([high, low])) / 65535.0,
            ref byte => f32::from(byte[0]) / 255.0,
        };
        let alpha = if used > colors { value(colors) } else { 1.0 };
        // Photoshop lays a transparent document over white.
        let straight = |color: f32| if is_matted && alpha > 0.0 { (color - 1.0) / alpha + 1.0 } else { color };
        let [r, g, b] = [0, 1, 2].map(|channel| straight(value(channel % colors)));
        [r, g, b, alpha]
    };
    Ok(from_texels((width, height), size, texel))
}

fn has_merged_image(mut resources: Reader<'_>) -> Result<bool, &'static str> {
    loop {
        resources.take(4)?;
        let (id, name) = (resources.number(2)?, resources.number(1)?);
        resources.take(name | 1)?;
        let data = resources.section(4)?.0;
        if id == VERSION_INFO {
            return Ok(data.get(4) != Some(&0));
        }
        resources.take(data.len() % 2)?;
    }
}

/// Whether the first extra channel is the layers' transparency, and not one that the artist added.
fn has_transparency(mut layers: Reader<'_>, word: usize) -> bool {
    let Ok(Reader(listed)) = layers.section(2 * word) else { return false };
    // The count of layers is then negative. A deep document keeps its layers elsewhere, and has a marker.
    let is_marker = |key: &[u8]| matches!(key, b"8BIMMt16" | b"8BIMMt32" | b"8B64Mt16" | b"8B64Mt32");
    listed.first().map_or_else(|| layers.0.windows(8).any(is_marker), |high| *high >= 0x80)
}

/// PackBits: each row is runs of one byte, and stretches that stand as they are.
fn unpack<'b>(rows: impl Iterator<Item = Result<&'b [u8], &'static str>>, row: usize) -> Result<Vec<u8>, &'static str> {
    let mut bytes = Vec::new();
    for packed in rows {
        let (mut packed, end) = (Reader(packed?), bytes.len() + row);
        while bytes.len() < end {
            match packed.number(1)? {
                count @ ..128 => bytes.extend(packed.take(count + 1)?),
                128 => {}
                count => bytes.resize(bytes.len() + 257 - count, packed.take(1)?[0]),
            }
        }
        bytes.truncate(end);
    }
    Ok(bytes)
}
