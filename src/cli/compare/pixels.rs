//! An image or a drawn picture, as the values that a screen would show.

use std::ops::Range;

use glam::{UVec2, Vec3, Vec4};
use image::{DynamicImage, GenericImageView};

use crate::assets::{Encoding, Picture, Storage, bytes_per_channel};
use crate::color::linear_to_srgb;
use crate::graph::ColorSpace;

/// How an image stores a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Eight,
    Sixteen,
    Float,
}

pub struct Pixels {
    image: DynamicImage,
    storage: Storage,
    /// What floats are encoded in. Integers are encoded already.
    color_space: ColorSpace,
    /// Whether floats outside 0..1 count as such.
    is_high_range: bool,
}

impl Pixels {
    pub fn new(image: DynamicImage, storage: Storage, color_space: ColorSpace) -> Self {
        Self { image, storage, color_space, is_high_range: false }
    }

    /// A picture as `render` would store it.
    pub fn of_picture(picture: Picture, encoding: Encoding, is_float: bool) -> Self {
        let image = if is_float { picture.0.into() } else { picture.quantized(encoding) };
        Self::new(image, Storage::Plain, encoding.color_space)
    }

    /// Keeps values outside 0..1 only if both can hold them.
    pub fn match_ranges(a: &mut Self, b: &mut Self) {
        a.is_high_range = a.depth() == Depth::Float && b.depth() == Depth::Float;
        b.is_high_range = a.is_high_range;
    }

    pub fn size(&self) -> UVec2 {
        self.image.dimensions().into()
    }

    pub fn depth(&self) -> Depth {
        match bytes_per_channel(self.image.color()) {
            1 => Depth::Eight,
            2 => Depth::Sixteen,
            _ => Depth::Float,
        }
    }

    /// Encoded colours times their alpha, so that what is transparent does not count.
    pub fn rows(&self, rows: Range<u32>) -> Vec<Vec4> {
        let stored = self.image.crop_imm(0, rows.start, self.image.width(), rows.end - rows.start).into_rgba32f();
        let is_float = self.depth() == Depth::Float;
        let shown = |pixel: &image::Rgba<f32>| {
            let pixel = Vec4::from_array(pixel.0.map(|value| if value.is_nan() { 0.0 } else { value }));
            let alpha = pixel.w.clamp(0.0, 1.0);
            if !is_float {
                return (pixel.truncate() * alpha).extend(alpha);
            }
            let light =
                if self.storage == Storage::Premultiplied { pixel.truncate() } else { pixel.truncate() * alpha };
            // Floats can hold light that is brighter than its alpha, even where that is 0.
            let weight = if self.is_high_range { alpha.max(light.max_element().min(1.0)) } else { alpha };
            (self.encoded(if weight > 0.0 { light / weight } else { Vec3::ZERO }) * weight).extend(alpha)
        };
        stored.pixels().map(shown).collect()
    }

    fn encoded(&self, color: Vec3) -> Vec3 {
        let limits = if self.is_high_range { [f32::MIN, f32::MAX] } else { [0.0, 1.0] };
        let is_srgb = self.color_space == ColorSpace::Srgb && self.storage != Storage::EncodedFloats;
        color.map(|value| {
            let value = value.clamp(limits[0], limits[1]);
            let encoded = match value.abs() {
                // The tolerance is then relative.
                size if size > 1.0 => 1.0 + size.ln(),
                size if is_srgb => linear_to_srgb(size),
                size => size,
            };
            encoded.copysign(value)
        })
    }
}
