//! The options for an image's mip levels, and a texture that holds them all in memory.

use glam::UVec2;
use image::{ColorType, DynamicImage};
use rayon::prelude::*;

use super::{Adjustment, MipSink, MipStrip, OpenImage, Storage, TexelFormat, TextureLayout, generate_mips, layers};
use crate::compile::{Alpha, TextureUse};
use crate::diagnostic::Diagnostic;
use crate::graph::{ColorSpace, Green};
use crate::library::TextureShape;
use crate::memory;

/// How an image becomes a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MipOptions {
    /// The colour space of 8- and 16-bit values. Float images are always linear.
    pub color_space: ColorSpace,
    /// Whether to filter only the disc inscribed in the image.
    pub matcap: bool,
    pub alpha: Alpha,
    pub storage: Storage,
    pub adjustment: Adjustment,
    pub inverts_green: bool,
    pub drops_alpha: bool,
    pub shape: TextureShape,
    /// The columns and rows of an array's or a volume's layers.
    pub grid: Option<[u32; 2]>,
}

impl MipOptions {
    pub fn new(color_space: ColorSpace) -> Self {
        Self {
            color_space,
            matcap: false,
            alpha: Alpha::Data,
            storage: Storage::Plain,
            adjustment: Adjustment::default(),
            inverts_green: false,
            drops_alpha: false,
            shape: TextureShape::Flat,
            grid: None,
        }
    }

    /// How a graph reads an image that is stored in this way.
    pub fn of(used: &TextureUse, storage: Storage) -> Self {
        Self {
            matcap: used.matcap,
            alpha: if used.image.opaque { Alpha::Data } else { used.alpha },
            storage,
            shape: used.shape,
            grid: used.image.grid.filter(|_| used.shape != TextureShape::Flat),
            inverts_green: used.image.green == Some(Green::Down),
            drops_alpha: used.image.opaque,
            ..Self::new(used.color_space)
        }
    }

    /// These options without those that make no difference to this image.
    pub fn for_image(self, image: &DynamicImage) -> Self {
        let is_opaque = || match image.as_rgba8() {
            Some(rgba) => rgba
                .as_raw()
                .par_chunks(1 << 20)
                .all(|part| part.as_chunks::<4>().0.iter().all(|texel| texel[3] == u8::MAX)),
            None => !image.color().has_alpha(),
        };
        if self.alpha != Alpha::Data && is_opaque() { Self { alpha: Alpha::Data, ..self } } else { self }
    }

    /// Whether the levels of an image with such pixels can be made from a few of its rows at a time. Opacity, discs,
    /// layers and telling heights from normals all need the whole image.
    pub fn can_stream(&self, color: ColorType) -> bool {
        let has_opacity = self.alpha != Alpha::Data && color.has_alpha();
        self.shape == TextureShape::Flat && !self.matcap && !has_opacity && self.adjustment.tilt.is_none()
    }

    /// The columns and rows of layers in an image of this size. Only an array or a volume has more than one.
    pub fn layer_grid(&self, size: UVec2) -> Result<UVec2, String> {
        let is_atlas = matches!(self.shape, TextureShape::Array | TextureShape::Volume);
        if is_atlas { layers::grid_of(size, self.grid) } else { Ok(UVec2::ONE) }
    }
}

/// A texture with all of its mip levels.
#[derive(Debug)]
pub struct MipChain {
    pub size: UVec2,
    pub shape: TextureShape,
    /// The number of faces, layers or slices in the first level.
    pub planes: u32,
    pub format: TexelFormat,
    pub levels: u32,
    /// Every plane of every level, largest first.
    pub bytes: Vec<u8>,
}

impl MipChain {
    /// Generates the mip levels. An 8-bit image stays 8-bit unless its adjustment needs floats, and others use `deep_format`.
    pub fn new(image: DynamicImage, options: &MipOptions, deep_format: TexelFormat) -> Result<Self, String> {
        generate_mips(OpenImage::Decoded(image), options, deep_format, Self::zeroed)
            .map_err(|error| error.message.clone())
    }

    fn zeroed(TextureLayout { size, shape, planes, format, levels }: TextureLayout) -> Result<Self, Diagnostic> {
        let mut mip_chain = Self { size, shape, planes, format, levels, bytes: Vec::new() };
        mip_chain.bytes = memory::zeroed(mip_chain.level_offset(levels), "the image's mip levels")?;
        Ok(mip_chain)
    }

    /// The size of one plane of a level.
    fn plane_bytes(&self, level: u32) -> usize {
        (self.size >> level).max(UVec2::ONE).element_product() as usize * self.format.bytes_per_texel()
    }

    fn level_offset(&self, level: u32) -> usize {
        let planes =
            |level: u32| if self.shape == TextureShape::Volume { (self.planes >> level).max(1) } else { self.planes };
        (0..level).map(|above| planes(above) as usize * self.plane_bytes(above)).sum()
    }
}

impl MipSink for MipChain {
    fn write(&mut self, strip: &MipStrip<'_>) -> Result<(), Diagnostic> {
        let plane_start = self.level_offset(strip.level) + strip.plane as usize * self.plane_bytes(strip.level);
        let start = plane_start + (strip.top * strip.size.x) as usize * self.format.bytes_per_texel();
        self.bytes[start..][..strip.bytes.len()].copy_from_slice(strip.bytes);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::{ImageBuffer, ImageFormat, Rgba};

    use super::*;
    use crate::assets::ImageSource;
    use crate::files::Reads;

    /// Two strips, the first of an odd height, and odd sizes at several levels.
    const SIZE: UVec2 = UVec2::new(1015, 523);

    fn noise() -> DynamicImage {
        let mut random = fastrand::Rng::with_seed(1);
        let samples = std::iter::repeat_with(|| random.u16(..)).take(4 * SIZE.element_product() as usize).collect();
        ImageBuffer::<Rgba<u16>, Vec<u16>>::from_raw(SIZE.x, SIZE.y, samples).unwrap().into()
    }

    #[test]
    fn each_level_is_the_area_mean_of_the_one_above() {
        let mip_chain = MipChain::new(noise(), &MipOptions::new(ColorSpace::Linear), TexelFormat::Float32).unwrap();
        assert_eq!(mip_chain.levels, 10);
        let floats: Vec<f32> = bytemuck::pod_collect_to_vec(&mip_chain.bytes);
        // The share of new texel `new` that old texel `old` covers, when `from` texels become `to`.
        let share = |old: u32, new: u32, from: u32, to: u32| {
            let scale = f64::from(to) / f64::from(from);
            let end = (f64::from(old + 1) * scale).min(f64::from(new + 1));
            (end - (f64::from(old) * scale).max(f64::from(new))).max(0.0)
        };
        let mut rest = &floats[..];
        for level in 1..mip_chain.levels {
            let [from, to] = [level - 1, level].map(|level| (SIZE >> level).max(UVec2::ONE));
            let (above, below) = rest.split_at(4 * from.element_product() as usize);
            for (x, y) in (0..to.y).flat_map(|y| (0..to.x).map(move |x| (x, y))) {
                let mut mean = 0.0;
                for old_y in 2 * y..(2 * y + 3).min(from.y) {
                    for old_x in 2 * x..(2 * x + 3).min(from.x) {
                        let red = f64::from(above[4 * (old_y * from.x + old_x) as usize]);
                        mean += red * share(old_x, x, from.x, to.x) * share(old_y, y, from.y, to.y);
                    }
                }
                let red = f64::from(below[4 * (y * to.x + x) as usize]);
                assert!((red - mean).abs() < 1e-5, "level {level} at {x}, {y}: {red}, not {mean}");
            }
            rest = below;
        }
        assert_eq!(rest.len(), 4);
    }

    #[test]
    fn a_streamed_png_gives_the_same_levels_and_fails_if_it_is_cut_short() {
        let options = MipOptions::new(ColorSpace::Srgb);
        let streamed = |png: &[u8]| {
            let source = ImageSource::Embedded("a.glb".into(), png.into());
            let image = source.open(&mut Reads::default(), |color| options.can_stream(color)).unwrap();
            assert!(matches!(image, OpenImage::Streamed(_)));
            generate_mips(image, &options, TexelFormat::Linear16, MipChain::zeroed)
        };
        let noise = noise();
        let images: [DynamicImage; 2] = [noise.to_rgb8().into(), noise.to_luma_alpha16().into()];
        for image in images {
            let mut png = Vec::new();
            image.write_to(&mut Cursor::new(&mut png), ImageFormat::Png).unwrap();
            let whole = MipChain::new(image, &options, TexelFormat::Linear16).unwrap();
            assert!(streamed(&png).unwrap().bytes == whole.bytes);
            let error = streamed(&png[..png.len() / 2]).map(drop).unwrap_err();
            assert!(error.message.contains("cannot decode an image inside"), "{}", error.message);
        }
    }
}
