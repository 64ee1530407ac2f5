//! A rendered picture, and writing it as PNG or EXR.

use std::io::Cursor;
use std::path::Path;

use glam::UVec2;
use image::{ColorType, DynamicImage, ImageFormat, Rgba32FImage};
use rayon::prelude::*;

use super::deflate::Compression;
use super::exr_encoding::encode_exr;
use super::png_encoding::{encode_png, encode_png_rows};
use super::quantization::quantize;
use crate::diagnostic::Diagnostic;
use crate::graph::ColorSpace;
use crate::{files, memory};

/// Linear, unclamped pixels with straight alpha.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture(pub Rgba32FImage);

/// The file formats that a [`Picture`] can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    Png,
    Exr,
}

impl PictureFormat {
    /// The format of the path's extension.
    pub fn of(path: &Path) -> Result<Self, Diagnostic> {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::OpenExr) => Ok(Self::Exr),
            _ => Err(Diagnostic::error(format!("`{}` must end in `.png` or `.exr`", files::shown(path)))),
        }
    }
}

/// How a PNG stores its values. An EXR is always linear 32-bit float, with premultiplied alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// Whether colours are encoded as sRGB. Alpha never is.
    pub color_space: ColorSpace,
    /// 16 bits for each channel in place of 8.
    pub sixteen_bit: bool,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { color_space: ColorSpace::Srgb, sixteen_bit: false }
    }
}

/// Encodes an image, with no colour conversion, in the format of the path's extension.
pub fn encode_image(image: &DynamicImage, path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let failed =
        |why: &dyn std::fmt::Display| Diagnostic::error(format!("cannot encode `{}`: {why}", files::shown(path)));
    let format = ImageFormat::from_path(path).map_err(|error| failed(&error))?;
    let is_float = matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F);
    match image {
        DynamicImage::ImageRgba32F(floats) if format == ImageFormat::OpenExr => {
            encode_exr(floats, Default::default(), std::convert::identity)
        }
        _ if format == ImageFormat::Png && !is_float => encode_png(image, Compression::Fast),
        _ => {
            let mut bytes = Cursor::new(Vec::new());
            image.write_to(&mut bytes, format).map_err(|error| failed(&error))?;
            Ok(bytes.into_inner())
        }
    }
}

fn premultiplied([r, g, b, a]: [f32; 4]) -> [f32; 4] {
    let opacity = a.clamp(0.0, 1.0);
    let is_only_light = a > 0.0 && a <= Picture::ADDED_LIGHT_ALPHA;
    [r * opacity, g * opacity, b * opacity, if is_only_light { 0.0 } else { a }]
}

impl Picture {
    /// The alpha of light that hides nothing. With 0, straight alpha would lose its colour.
    pub(crate) const ADDED_LIGHT_ALPHA: f32 = 1.0 / (1 << 20) as f32;
    /// Fewer pixels than this are not worth giving to another thread.
    pub(crate) const PIXELS_PER_TASK: usize = 1 << 16;

    /// A picture of this size whose pixels are to be overwritten. It keeps its memory if it has the size already.
    pub(crate) fn reused_for(self, size: UVec2) -> Result<Self, Diagnostic> {
        if self.size() == size {
            return Ok(self);
        }
        let what = format!("a picture of {}×{}", size.x, size.y);
        let values = memory::zeroed(4 * size.x as usize * size.y as usize, &what)?;
        Rgba32FImage::from_raw(size.x, size.y, values)
            .map(Self)
            .ok_or_else(|| Diagnostic::error(format!("cannot make {what}")))
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.0.dimensions().into()
    }

    /// Row by row, from the top left.
    pub(crate) fn as_pixels(&self) -> &[[f32; 4]] {
        &self.0.as_raw().as_chunks::<4>().0[..self.0.width() as usize * self.0.height() as usize]
    }

    pub(crate) fn as_pixels_mut(&mut self) -> &mut [[f32; 4]] {
        let values: &mut [f32] = &mut self.0;
        values.as_chunks_mut::<4>().0
    }

    /// The pixel at a column and a row, counted from the top left.
    pub fn pixel(&self, x: u32, y: u32) -> [f32; 4] {
        self.0[(x, y)].0
    }

    /// Writes the picture atomically, in the format of the path's extension.
    pub fn save(&self, path: impl AsRef<Path>, encoding: Encoding) -> Result<(), Diagnostic> {
        let path = path.as_ref();
        let bytes = self.encode(PictureFormat::of(path)?, encoding)?;
        files::write_atomic(path, &bytes).map_err(|error| Diagnostic::unwritable(path, &error))
    }

    pub(crate) fn encode(&self, format: PictureFormat, encoding: Encoding) -> Result<Vec<u8>, Diagnostic> {
        if format == PictureFormat::Exr {
            return encode_exr(&self.0, Default::default(), premultiplied);
        }
        let color = if encoding.sixteen_bit { ColorType::Rgba16 } else { ColorType::Rgba8 };
        let width = self.0.width() as usize;
        let write_row = |y: usize, row: &mut [u8]| quantize(&self.as_pixels()[y * width..][..width], encoding, row);
        encode_png_rows(self.size(), color, Compression::Fast, &write_row)
    }

    /// A warning if any pixel is not a number.
    pub(crate) fn nan_warning(&self) -> Option<Diagnostic> {
        let has_nan = |[r, g, b, a]: &[f32; 4]| r.is_nan() | g.is_nan() | b.is_nan() | a.is_nan();
        let count_nans = |pixels: &[[f32; 4]]| pixels.iter().filter(|pixel| has_nan(pixel)).count();
        let count = match self.as_pixels().par_chunks(Self::PIXELS_PER_TASK).map(count_nans).sum::<usize>() {
            0 => return None,
            1 => "1 pixel is".to_owned(),
            count => format!("{count} pixels are"),
        };
        let (x, y, _) = self.0.enumerate_pixels().find(|(.., pixel)| has_nan(&pixel.0))?;
        let warning = Diagnostic::error(format!("{count} NaN (not a number), the first at ({x}, {y})"));
        Some(warning.help("look for 0 / 0, or the root, power or logarithm of a negative number").into_warning())
    }

    /// The values that a PNG holds. NaN becomes 0.
    pub(crate) fn quantized(&self, encoding: Encoding) -> DynamicImage {
        let fill = |bytes: &mut [u8], pixel_bytes: usize| {
            let tasks = self.as_pixels().par_chunks(Self::PIXELS_PER_TASK);
            let outputs = bytes.par_chunks_mut(Self::PIXELS_PER_TASK * pixel_bytes);
            tasks.zip(outputs).for_each(|(pixels, bytes)| quantize(pixels, encoding, bytes));
        };
        let (width, height) = self.0.dimensions();
        if encoding.sixteen_bit {
            let mut image = image::ImageBuffer::<image::Rgba<u16>, Vec<u16>>::new(width, height);
            fill(bytemuck::cast_slice_mut::<u16, u8>(&mut image), 8);
            image.into()
        } else {
            let mut image = image::RgbaImage::new(width, height);
            fill(&mut image, 4);
            image.into()
        }
    }
}
