//! Reads a decoded image's pixels as linear RGBA, without a float copy of it.

use std::sync::LazyLock;

use glam::{UVec2, Vec3, Vec4};
use image::{ColorType, DynamicImage};

use super::{MipOptions, Storage};
use crate::color::srgb_to_linear;
use crate::compile::Alpha;
use crate::graph::ColorSpace;

static UNORM8: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| byte as f32 / 255.0));
static SRGB8: LazyLock<[f32; 256]> = LazyLock::new(|| UNORM8.map(srgb_to_linear));
static SRGB16: LazyLock<Vec<f32>> =
    LazyLock::new(|| (0..=u16::MAX).map(|value| srgb_to_linear(f32::from(value) / 65535.0)).collect());

pub fn bytes_per_channel(color: ColorType) -> u8 {
    color.bytes_per_pixel() / color.channel_count()
}

/// Whole rows of an image, as its decoder left them.
pub struct StoredTexels<'b> {
    pub size: UVec2,
    bytes: &'b [u8],
    channels: usize,
    channel_bytes: usize,
    is_srgb: bool,
    is_premultiplied: bool,
}

impl<'b> StoredTexels<'b> {
    pub fn new(bytes: &'b [u8], width: u32, color: ColorType, options: &MipOptions) -> Self {
        let channel_bytes = usize::from(bytes_per_channel(color));
        let height = bytes.len() / (width as usize * usize::from(color.bytes_per_pixel()));
        let is_color = options.color_space == ColorSpace::Srgb;
        Self {
            size: UVec2::new(width, height as u32),
            bytes,
            channels: color.channel_count().into(),
            channel_bytes,
            is_srgb: is_color && (channel_bytes < 4 || options.storage == Storage::EncodedFloats),
            // Packed data has no opacity to be multiplied by.
            is_premultiplied: options.storage == Storage::Premultiplied && (is_color || options.alpha != Alpha::Data),
        }
    }

    /// The values in a whole image, with integers scaled to 0..1.
    pub fn unconverted(image: &'b DynamicImage) -> Self {
        Self::new(image.as_bytes(), image.width(), image.color(), &MipOptions::new(ColorSpace::Linear))
    }

    pub fn has_alpha(&self) -> bool {
        matches!(self.channels, 2 | 4)
    }

    #[inline]
    pub fn at(&self, x: u32, y: u32) -> Vec4 {
        let mut texel = [Vec4::ZERO];
        self.read(x, y, &mut texel);
        texel[0]
    }

    /// Fills `out` with the texels from this one rightwards.
    #[inline]
    pub fn read(&self, x: u32, y: u32, out: &mut [Vec4]) {
        let stored = self.bytes_from(x, y);
        match self.channel_bytes {
            1 => {
                let alphas: &[f32; 256] = &UNORM8;
                let colors: &[f32; 256] = if self.is_srgb { &SRGB8 } else { &UNORM8 };
                let color = |byte: u8| colors[usize::from(byte)];
                convert(stored, self.channels, [u8::MAX], out, |[[r], [g], [b], [a]]| {
                    Vec4::new(color(r), color(g), color(b), alphas[usize::from(a)])
                });
            }
            2 => {
                let table: Option<&[f32]> = if self.is_srgb { Some(SRGB16.as_slice()) } else { None };
                let unorm = |bytes: [u8; 2]| f32::from(u16::from_ne_bytes(bytes)) / 65535.0;
                let color = |bytes: [u8; 2]| match table {
                    Some(table) => table[usize::from(u16::from_ne_bytes(bytes))],
                    None => unorm(bytes),
                };
                convert(stored, self.channels, [u8::MAX; 2], out, |[r, g, b, a]| {
                    Vec4::new(color(r), color(g), color(b), unorm(a))
                });
            }
            _ => convert(stored, self.channels, 1_f32.to_ne_bytes(), out, |[r, g, b, a]| {
                let color = Vec3::new(finite(r), finite(g), finite(b));
                let color = if self.is_srgb { color.map(srgb_to_linear) } else { color };
                let alpha = finite(a);
                let divisor = if self.is_premultiplied && alpha > 0.0 { alpha.clamp(1e-6, 1.0) } else { 1.0 };
                (color / divisor).extend(alpha)
            }),
        }
    }

    pub fn has_8_bits(&self) -> bool {
        self.channel_bytes == 1
    }

    /// Copies a row of an 8-bit image as RGBA bytes.
    pub fn copy_row(&self, y: u32, out: &mut [u8]) {
        let out = out.as_chunks_mut::<4>().0;
        convert(self.bytes_from(0, y), self.channels, [u8::MAX], out, |[[r], [g], [b], [a]]| [r, g, b, a]);
    }

    #[inline]
    fn bytes_from(&self, x: u32, y: u32) -> &[u8] {
        &self.bytes[(y as usize * self.size.x as usize + x as usize) * self.channels * self.channel_bytes..]
    }
}

/// One NaN or infinity would spread through every mip level below it.
#[inline]
fn finite(bytes: [u8; 4]) -> f32 {
    let value = f32::from_ne_bytes(bytes);
    if value.is_finite() {
        value
    } else if value.is_nan() {
        0.0
    } else {
        65504_f32.copysign(value)
    }
}

/// Widens grey, grey and alpha, or RGB pixels to RGBA, and fills `out` with what `texel` makes of each.
#[inline]
fn convert<const BYTES: usize, T>(
    stored: &[u8],
    channels: usize,
    opaque: [u8; BYTES],
    out: &mut [T],
    texel: impl Fn([[u8; BYTES]; 4]) -> T,
) {
    let samples = stored.as_chunks::<BYTES>().0;
    match channels {
        1 => {
            for (out, &grey) in out.iter_mut().zip(samples) {
                *out = texel([grey, grey, grey, opaque]);
            }
        }
        2 => {
            for (out, &[grey, alpha]) in out.iter_mut().zip(samples.as_chunks::<2>().0) {
                *out = texel([grey, grey, grey, alpha]);
            }
        }
        3 => {
            for (out, &[r, g, b]) in out.iter_mut().zip(samples.as_chunks::<3>().0) {
                *out = texel([r, g, b, opaque]);
            }
        }
        _ => {
            for (out, &rgba) in out.iter_mut().zip(samples.as_chunks::<4>().0) {
                *out = texel(rgba);
            }
        }
    }
}
