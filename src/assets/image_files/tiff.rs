//! TIFF. Height and displacement maps come as floats of one channel, which the `image` crate refuses.

use std::io::Cursor;

use image::{ImageFormat, Rgba32FImage};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::{Decoded, check_size, decode_as};

/// The value of the tag `SampleFormat`.
const FLOAT: u16 = 3;

pub fn decode(bytes: &[u8]) -> Decoded {
    let mut decoder = Decoder::new(Cursor::new(bytes))?;
    let is_float = decoder.find_tag_unsigned_vec::<u16>(Tag::SampleFormat)?.is_some_and(|all| all.contains(&FLOAT));
    if decoder.find_tag(Tag::ColorMap)?.is_some() {
        return Err("TIFFs with a palette are not supported; convert it to RGB".into());
    }
    let channels: usize = match decoder.colortype()? {
        ColorType::Gray(_) if is_float => 1,
        ColorType::RGB(16) if is_float => 3,
        ColorType::RGBA(16) if is_float => 4,
        _ => return decode_as(bytes, ImageFormat::Tiff),
    };
    let (width, height) = decoder.dimensions()?;
    check_size(width as usize, height as usize, 16)?;
    let values: Vec<f32> = match decoder.with_limits(Limits::unlimited()).read_image()? {
        DecodingResult::F16(values) => values.into_iter().map(f32::from).collect(),
        DecodingResult::F32(values) => values,
        _ => return Err("floats of this size are not supported".into()),
    };
    let texel = |own: &[f32]| [own[0], own[1 % channels], own[2 % channels], own.get(3).copied().unwrap_or(1.0)];
    let image = Rgba32FImage::from_raw(width, height, values.chunks_exact(channels).flat_map(texel).collect());
    Ok(image.ok_or("half floats in separate planes are not supported")?.into())
}
