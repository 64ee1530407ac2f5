//! Finds images whose ICC profile is not sRGB. Images are decoded without their profiles, so their colours shift.

use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use glam::Vec3;
use image::codecs::jpeg::JpegDecoder;
use image::{ImageDecoder, ImageFormat, ImageReader};
use tiff::tags::{SampleFormat, Tag};

use crate::files::Stamp;
use crate::hashing::FastMap;

/// The tags of a profile's primaries, with sRGB's values for them: XYZ, adapted to D50.
const SRGB_PRIMARIES: [(&[u8], Vec3); 3] = [
    (b"rXYZ", Vec3::new(0.4361, 0.2225, 0.0139)),
    (b"gXYZ", Vec3::new(0.3851, 0.7169, 0.0971)),
    (b"bXYZ", Vec3::new(0.1431, 0.0606, 0.7141)),
];
/// The linear value of 0.5 in sRGB.
const SRGB_MIDDLE: f32 = 0.214;
/// Allows for the many versions of the sRGB profile, and for a plain gamma of 2.2.
const TOLERANCE: f32 = 0.015;
/// The JPEG decoder reads all that it is given, so it is given only this much, for the headers.
const MAX_JPEG_HEADER_BYTES: u64 = 2 << 20;

struct Verdict {
    stamp: Stamp,
    is_other: bool,
}

/// Whether a PNG, JPEG, WebP or TIFF has an RGB profile that is not sRGB. The editor asks after every edit, so each
/// version of a file is opened once.
pub fn has_other_profile(path: &Path) -> bool {
    static VERDICTS: LazyLock<Mutex<FastMap<PathBuf, Verdict>>> = LazyLock::new(Mutex::default);
    let verdicts = || VERDICTS.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(stamp) = Stamp::of(path) else { return false };
    if let Some(known) = verdicts().get(path).filter(|known| known.stamp == stamp) {
        return known.is_other;
    }
    let profile = std::panic::catch_unwind(|| read_profile(path)).ok().flatten();
    let is_other = profile.is_some_and(|profile| is_srgb(&profile) == Some(false));
    verdicts().insert(path.to_owned(), Verdict { stamp, is_other });
    is_other
}

/// Decodes no pixels. `None` for a float image, which is read as linear.
fn read_profile(path: &Path) -> Option<Vec<u8>> {
    // Opening a pipe could block for ever.
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let reader = ImageReader::new(BufReader::new(file)).with_guessed_format().ok()?;
    match reader.format()? {
        ImageFormat::Jpeg => {
            let mut headers = Vec::new();
            reader.into_inner().take(MAX_JPEG_HEADER_BYTES).read_to_end(&mut headers).ok()?;
            JpegDecoder::new(Cursor::new(headers)).ok()?.icc_profile().ok()?
        }
        ImageFormat::Png | ImageFormat::WebP => reader.into_decoder().ok()?.icc_profile().ok()?,
        // The `image` crate would allow the profile only a share of the pixels' memory.
        ImageFormat::Tiff => {
            let mut decoder = tiff::decoder::Decoder::new(reader.into_inner()).ok()?;
            let formats = decoder.find_tag_unsigned_vec::<u16>(Tag::SampleFormat).ok()?.unwrap_or_default();
            decoder.get_tag_u8_vec(Tag::IccProfile).ok().filter(|_| !formats.contains(&SampleFormat::IEEEFP.to_u16()))
        }
        _ => None,
    }
}

/// Compares the primaries and the middle of the tone curve, as names vary. `None` if the profile has none of those.
fn is_srgb(profile: &[u8]) -> Option<bool> {
    for (name, expected) in SRGB_PRIMARIES {
        let xyz = tag(profile, name)?;
        let primary = Vec3::new(fixed_at(xyz, 8)?, fixed_at(xyz, 12)?, fixed_at(xyz, 16)?);
        if !primary.abs_diff_eq(expected, TOLERANCE) {
            return Some(false);
        }
    }
    Some((curve_middle(tag(profile, b"gTRC")?)? - SRGB_MIDDLE).abs() <= TOLERANCE)
}

/// The profile from the start of a tag's data on.
fn tag<'p>(profile: &'p [u8], name: &[u8]) -> Option<&'p [u8]> {
    const TAG_TABLE: usize = 128;
    let count = u32::from_be_bytes(bytes_at(profile, TAG_TABLE)?) as usize;
    let entries = profile.get(TAG_TABLE + 4..)?.as_chunks::<12>().0;
    let entry = entries.iter().take(count).find(|entry| entry.starts_with(name))?;
    profile.get(u32::from_be_bytes(bytes_at(entry, 4)?) as usize..)
}

/// The value of a tone curve at 0.5.
fn curve_middle(curve: &[u8]) -> Option<f32> {
    if curve.starts_with(b"para") {
        // Function 0 is a plain power. The others scale and offset the value first.
        let is_plain = bytes_at(curve, 8)? == [0, 0];
        let base = if is_plain { 0.5 } else { 0.5 * fixed_at(curve, 16)? + fixed_at(curve, 20)? };
        return Some(base.powf(fixed_at(curve, 12)?));
    }
    let entry = |index: usize| Some(f32::from(u16::from_be_bytes(bytes_at(curve, 12 + 2 * index)?)));
    Some(match u32::from_be_bytes(bytes_at(curve, 8)?) as usize {
        0 => 0.5,
        1 => 0.5_f32.powf(entry(0)? / 256.0),
        count => entry((count - 1) / 2)?.midpoint(entry(count / 2)?) / 65535.0,
    })
}

/// Reads a signed 16.16 fixed-point number.
fn fixed_at(bytes: &[u8], offset: usize) -> Option<f32> {
    Some(i32::from_be_bytes(bytes_at(bytes, offset)?) as f32 / 65536.0)
}

fn bytes_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}
