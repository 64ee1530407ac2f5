//! TIFF. Grey and RGB are put together here: the `image` crate refuses grey with alpha and floats of one channel, and
//! garbles a Photoshop alpha channel.

use std::io::Cursor;

use image::ImageFormat;
use image::metadata::Orientation;
use tiff::decoder::{ChunkType, Decoder, Limits};
use tiff::tags::Tag;

use super::{Decoded, check_size, decode_as, from_texels};

/// Little-endian and big-endian, each classic and as BigTIFF.
pub const SIGNATURES: [&[u8]; 4] = [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"];

// Values of tags.
const INVERTED: u16 = 0;
const GREY: u16 = 1;
const RGB: u16 = 2;
const CMYK: u16 = 5;
const UNSIGNED: u16 = 1;
const FLOAT: u16 = 3;
const JPEG: u16 = 7;
const PLANES: u16 = 2;
const PREMULTIPLIED: u16 = 1;

fn tag(decoder: &mut Decoder<Cursor<&[u8]>>, tag: Tag, default: u16) -> u16 {
    let values = decoder.find_tag_unsigned_vec::<u16>(tag).ok().flatten();
    values.and_then(|values| values.first().copied()).unwrap_or(default)
}

pub fn decode(bytes: &[u8]) -> Decoded {
    let mut decoder = Decoder::new(Cursor::new(bytes))?;
    let [mode, samples, bits, format, compression] =
        [Tag::PhotometricInterpretation, Tag::SamplesPerPixel, Tag::BitsPerSample, Tag::SampleFormat, Tag::Compression]
            .map(|name| tag(&mut decoder, name, 1));
    match (mode, samples, bits, format) {
        (GREY, 1, 8, UNSIGNED) | (RGB, 3, 8, UNSIGNED) if compression == JPEG => decode_as(bytes, ImageFormat::Tiff),
        (INVERTED | GREY, 1, 1, UNSIGNED) | (INVERTED, 1, 8 | 16, UNSIGNED) | (CMYK, 4, 8 | 16, UNSIGNED) => {
            decode_as(bytes, ImageFormat::Tiff)
        }
        (GREY, 1.., 8 | 16 | 32, UNSIGNED) | (GREY, 1.., 16 | 32, FLOAT) => assemble(bytes, 1),
        (RGB, 3.., 8 | 16 | 32, UNSIGNED) | (RGB, 3.., 16 | 32, FLOAT) => {
            assemble(&called_grey(bytes, decoder.ifd_pointer().map_or(0, |pointer| pointer.0 as usize))?, 3)
        }
        (3, ..) => Err("TIFFs with a palette are not supported; convert it to RGB".into()),
        (GREY | RGB, ..) => Err("its samples must be unsigned, of 8, 16 or 32 bits, or floats of 16 or 32".into()),
        _ => Err("YCbCr and Lab TIFFs, and CMYK ones with alpha, are not supported; convert it to RGB".into()),
    }
}

/// The crate hands over every sample of a grey image as it is, but not of an RGB one.
fn called_grey(bytes: &[u8], directory: usize) -> Result<Vec<u8>, &'static str> {
    let (is_big_endian, count_size) = (bytes[0] == b'M', if bytes[2..4].contains(&b'+') { 8 } else { 4 });
    let entry = |mode: u16| -> Vec<u8> {
        let field = |(number, size): (u64, usize)| match is_big_endian {
            true => number.to_be_bytes()[8 - size..].to_vec(),
            false => number.to_le_bytes()[..size].to_vec(),
        };
        // The tag, its type, its count and its value.
        [(262, 2), (3, 2), (1, count_size), (mode.into(), 2)].into_iter().flat_map(field).collect()
    };
    let (old, mut copy) = (entry(RGB), bytes.to_vec());
    let rest = copy.get_mut(directory..).unwrap_or_default();
    let at = rest.windows(old.len()).position(|own| own == old).ok_or("its colour mode is stored in an unusual way")?;
    rest[at..at + old.len()].copy_from_slice(&entry(GREY));
    Ok(copy)
}

/// The first sample after the `colors` is alpha, whatever the file calls it.
fn assemble(bytes: &[u8], colors: usize) -> Decoded {
    let mut decoder = Decoder::new(Cursor::new(bytes))?;
    let [samples, bits, format, layout, turn] =
        [Tag::SamplesPerPixel, Tag::BitsPerSample, Tag::SampleFormat, Tag::PlanarConfiguration, Tag::Orientation]
            .map(|name| tag(&mut decoder, name, 1));
    let (samples, size) = (usize::from(samples), usize::from(bits / 8));
    let is_premultiplied = tag(&mut decoder, Tag::ExtraSamples, 0) == PREMULTIPLIED && format != FLOAT;
    let [(width, height), (tile_width, tile_height)] =
        [decoder.dimensions()?, decoder.chunk_dimensions()].map(|(x, y)| (x as usize, y as usize));
    check_size(width, height, samples.max(4) * size)?;
    // One strip may claim any height.
    let is_tiled = decoder.get_chunk_type() == ChunkType::Tile;
    check_size(tile_width, if is_tiled { tile_height } else { tile_height.min(height) }, samples * size)?;
    let mut decoder = decoder.with_limits(Limits::unlimited());

    let (used, across) = (samples.min(colors + 1), width.div_ceil(tile_width));
    let (planes, stride) = if layout == PLANES { (used, size) } else { (1, samples * size) };
    let (tiles, kept) = (across * height.div_ceil(tile_height), used * size / planes);
    let mut stored = vec![0; width * height * used * size];
    for index in 0..planes * tiles {
        let (left, top) = (index % tiles % across * tile_width, index % tiles / across * tile_height);
        let mut chunk = decoder.read_chunk(index as u32)?;
        let (chunk, row) = (chunk.as_buffer(0), tile_width.min(width - left) * stride);
        for (y, row) in (top..height).zip(chunk.as_bytes().chunks_exact(row)) {
            for (x, pixel) in (left..).zip(row.chunks_exact(stride)) {
                stored[((y * width + x) * used + index / tiles) * size..][..kept].copy_from_slice(&pixel[..kept]);
            }
        }
    }
    let texel = |x: usize, y: usize| {
        let value = |sample: usize| match (&stored[((y * width + x) * used + sample) * size..][..size], format) {
            (&[a, b, c, d], FLOAT) => f32::from_ne_bytes([a, b, c, d]),
            (&[a, b, c, d], _) => u32::from_ne_bytes([a, b, c, d]) as f32 / u32::MAX as f32,
            (&[a, b], FLOAT) => half::f16::from_ne_bytes([a, b]).into(),
            (&[a, b], _) => f32::from(u16::from_ne_bytes([a, b])) / 65535.0,
            (byte, _) => f32::from(byte[0]) / 255.0,
        };
        let alpha = if used > colors { value(colors) } else { 1.0 };
        let [r, g, b] = [0, 1, 2]
            .map(|channel| value(channel % colors) / if is_premultiplied && alpha > 0.0 { alpha } else { 1.0 });
        [r, g, b, alpha]
    };
    let mut image = from_texels((width, height), if format == FLOAT { 4 } else { size.min(2) }, texel);
    image.apply_orientation(Orientation::from_exif(turn as u8).unwrap_or(Orientation::NoTransforms));
    Ok(image)
}
