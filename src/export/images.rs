//! The image files that go beside an exported shader.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use image::{DynamicImage, GenericImageView, Rgba, Rgba32FImage, RgbaImage};

use super::code::Layout;
use super::layer_atlas::LayerAtlas;
use super::{encoding, jpeg, texels};
use crate::assets::{
    CoverageScales, Encoding, MipChain, MipOptions, Picture, PngChunks, Storage, TexelFormat, coverage_scales,
};
use crate::compile::{Filter, TextureUse, Wrap};
use crate::diagnostic::Diagnostic;
use crate::graph::ColorSpace;
use crate::library::TextureShape;
use crate::outputs::FileContents;

/// The side of the grid of texels that is sampled to classify a normal map.
const SAMPLE_GRID_SIDE: u32 = 64;
/// The fraction of a normal map's texels that may be outliers.
const MAX_OUTLIER_FRACTION: f32 = 0.01;

/// The most that a graph's colour can be for its image to be written with 8 bits. It allows for rounding.
const MAX_PNG_VALUE: f32 = 1.002;

/// What an exported image is made from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ImageOrigin {
    /// An image file, or a graph that is drawn at `size`.
    File {
        path: PathBuf,
        size: Option<u32>,
    },
    /// An image inside a mesh file, which has no name to be known by.
    Embedded {
        hash: String,
    },
    /// A base colour and its opacity map, with a description of how each lies in the result.
    Combined {
        parts: Vec<ImageOrigin>,
        placement: String,
    },
    Studio,
    Solid,
}

/// An image file's bytes and format.
struct ImageFile {
    bytes: Vec<u8>,
    extension: &'static str,
}

impl ImageFile {
    /// A source file without its metadata. `None` if engines disagree about such a file. `image` is what it decodes to.
    fn copy_of(bytes: &[u8], image: &DynamicImage, color_space: ColorSpace) -> Option<Self> {
        let is_color = matches!(image, DynamicImage::ImageRgb8(_) | DynamicImage::ImageRgba8(_));
        // An engine may keep grey in one channel, which not every GPU decodes from sRGB.
        let is_grey_data = matches!(image, DynamicImage::ImageLuma8(_)) && color_space == ColorSpace::Linear;
        match PngChunks::of(bytes) {
            Some(png) if is_color => Some(Self { bytes: png.without_metadata()?, extension: "png" }),
            None if is_color || is_grey_data => Some(Self { bytes: jpeg::without_metadata(bytes)?, extension: "jpg" }),
            _ => None,
        }
    }
}

/// What an image's texels have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coloring {
    pub is_grey: bool,
    pub is_opaque: bool,
}

/// An encoded image file, written beside the shader.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportedImage {
    /// The file name: `.png`, `.jpg` for a copied JPEG, `.exr` for floats and 16-bit data, or `.hdr` for panoramas.
    pub file: String,
    pub bytes: FileContents,
    /// Whether the colours are sRGB-encoded.
    pub is_srgb: bool,
    /// The linear colour of a built-in image that is one solid colour.
    pub solid_color: Option<[f32; 4]>,
    pub origin: ImageOrigin,
    /// Describes what was done to the origin's pixels. Empty for a copy.
    pub conversion: String,
    /// Once it has its place in a folder, the folder of the first graph that uses it there.
    pub first_folder: Option<PathBuf>,
    /// Found on first use, for every material that has the image.
    coloring: Arc<OnceLock<Coloring>>,
}

impl ExportedImage {
    pub fn coloring(&self) -> Coloring {
        *self.coloring.get_or_init(|| {
            let Ok(image) = image::load_from_memory(&self.bytes) else {
                return Coloring { is_grey: false, is_opaque: true };
            };
            let image = image.into_rgba8();
            Coloring {
                is_grey: image.pixels().all(|texel| texel[0] == texel[1] && texel[1] == texel[2]),
                is_opaque: image.pixels().all(|texel| texel[3] == u8::MAX),
            }
        })
    }
}

/// How a shader reads an image, beyond its [`MipOptions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageUse {
    pub filter: Filter,
    pub wrap: Wrap,
    /// Whether this is a matcap whose mip level the shader picks.
    pub chooses_level: bool,
    /// Whether it is only read as a normal map.
    pub is_normal_map: bool,
    /// Whether a tangent-space map's normals must have unit length, since the engine drops their Z.
    pub normalizes: bool,
}

/// An image that is ready for any material that uses it in one way. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct PreparedImage {
    /// It has no file name yet.
    pub image: ExportedImage,
    pub extension: &'static str,
    pub layout: Layout,
    /// Whether it is read as a normal map, and is one in tangent space.
    pub is_normal_map: bool,
    /// `None` unless the image clips a surface.
    pub coverage_scales: Option<CoverageScales>,
}

/// The result of [`LoadedImage::encode`].
struct Encoded {
    file: ImageFile,
    layout: Layout,
    /// See [`ExportedImage::conversion`].
    conversion: String,
}

/// An image as a graph reads it, before its layout is chosen.
pub struct LoadedImage {
    image: DynamicImage,
    origin: ImageOrigin,
    /// It is exported if the pixels turn out to need no change.
    copy: Option<ImageFile>,
    options: MipOptions,
    solid_color: Option<[f32; 4]>,
    is_stand_in: bool,
}

impl LoadedImage {
    fn new(image: DynamicImage, origin: ImageOrigin, options: MipOptions) -> Self {
        Self { options: options.for_image(&image), image, origin, copy: None, solid_color: None, is_stand_in: false }
    }

    /// `image` is what `file` decodes to.
    pub fn decoded(image: DynamicImage, file: &[u8], origin: ImageOrigin, options: MipOptions) -> Self {
        let adjustment = options.adjustment;
        let needs_floats = adjustment.needs_floats() || adjustment.factor.iter().any(|&factor| factor > 1.0);
        let image = if needs_floats { texels::linear_floats(image, options.color_space) } else { image };
        let copy = ImageFile::copy_of(file, &image, options.color_space);
        Self { copy, ..Self::new(image, origin, options) }
    }

    /// The picture that the graph at `path` draws.
    pub fn drawn(picture: Picture, path: PathBuf, options: MipOptions) -> Self {
        let fits_png = options.color_space == ColorSpace::Srgb && picture.0.iter().all(|&value| value <= MAX_PNG_VALUE);
        let origin = ImageOrigin::File { path, size: Some(picture.0.width()) };
        let image = if fits_png { picture.quantized(Encoding::default()) } else { picture.0.into() };
        Self::new(image, origin, options)
    }

    /// A white texel in place of a texture's image, for a translation that is never written.
    pub fn stand_in(used: &TextureUse) -> Self {
        Self { is_stand_in: true, ..Self::solid(used, [1.0; 4], true) }
    }

    /// One linear colour. It is written with 8 bits if those hold it, or if `is_rounded`.
    pub fn solid(used: &TextureUse, color: [f32; 4], is_rounded: bool) -> Self {
        let [r, g, b, a] = color;
        let encode = if used.color_space == ColorSpace::Srgb { crate::color::linear_to_srgb } else { |value| value };
        let texel = [encode(r), encode(g), encode(b), a].map(|value| (value * 255.0).round() as u8);
        let options = MipOptions { inverts_green: false, grid: None, ..MipOptions::of(used, Storage::Plain) };
        // A graph can query the size, which must be 1. An atlas or a panorama needs more texels.
        let (width, height) = match used.shape {
            TextureShape::Cube => (6, 1),
            _ if used.matcap || used.shape == TextureShape::Environment => (4, 4),
            _ => (1, 1),
        };
        let image = if is_rounded || color.iter().all(|channel| [0.0, 1.0].contains(channel)) {
            RgbaImage::from_pixel(width, height, Rgba(texel)).into()
        } else {
            Rgba32FImage::from_pixel(width, height, Rgba(color)).into()
        };
        Self { solid_color: Some(color), ..Self::new(image, ImageOrigin::Solid, options) }
    }

    /// The fraction of texels whose normal passes `predicate`, estimated on a grid.
    fn fraction_of_normals(&self, predicate: impl Fn(Vec3) -> bool) -> f32 {
        let (width, height) = self.image.dimensions();
        let at = |cell: u32, side: u32| (2 * cell + 1) * side / (2 * SAMPLE_GRID_SIDE);
        let texel =
            |cell: u32| self.image.get_pixel(at(cell % SAMPLE_GRID_SIDE, width), at(cell / SAMPLE_GRID_SIDE, height));
        let normals = (0..SAMPLE_GRID_SIDE.pow(2))
            .map(|cell| texels::unpacked_normal(&texel(cell).0.map(|byte| f32::from(byte) / 255.0)));
        normals.filter(|normal| predicate(*normal)).count() as f32 / SAMPLE_GRID_SIDE.pow(2) as f32
    }

    /// Whether this can be a tangent-space normal map. An object-space map has normals that point backwards, and
    /// needs all three channels.
    fn is_tangent_space(&self) -> bool {
        let is_flat_data = self.options.shape == TextureShape::Flat && self.options.color_space == ColorSpace::Linear;
        let points_backwards = |normal: Vec3| normal.z < -0.2 && (normal.length() - 1.0).abs() < 0.2;
        is_flat_data && !self.options.matcap && self.fraction_of_normals(points_backwards) <= MAX_OUTLIER_FRACTION
    }

    /// Gives a normal map's normals unit length, unless they have it.
    fn normalized(self) -> Self {
        let is_off = |normal: Vec3| normal.z > 0.01 && (normal.length() - 1.0).abs() > 0.02;
        if self.fraction_of_normals(is_off) <= MAX_OUTLIER_FRACTION {
            return self;
        }
        Self { image: texels::normalized(self.image), copy: None, ..self }
    }

    /// Converts and encodes the image for one use.
    pub fn prepare(self, usage: ImageUse) -> Result<PreparedImage, Diagnostic> {
        let is_normal_map = usage.is_normal_map && self.is_tangent_space();
        let loaded = if is_normal_map && usage.normalizes { self.normalized() } else { self };
        let coverage_scales = loaded.options.alpha.cutoff().and_then(|cutoff| coverage_scales(&loaded.image, cutoff));
        let is_srgb = loaded.converted_extension() == "png" && loaded.options.color_space == ColorSpace::Srgb;
        let solid_color = loaded.solid_color;
        let origin = loaded.origin.clone();
        let Encoded { file, layout, conversion } = loaded.encode(usage)?;
        let image = ExportedImage {
            file: String::new(),
            bytes: file.bytes.into(),
            is_srgb,
            solid_color,
            origin,
            conversion,
            first_folder: None,
            coloring: Arc::default(),
        };
        Ok(PreparedImage { image, extension: file.extension, layout, is_normal_map, coverage_scales })
    }

    /// Engines cut a 16-bit PNG down to 8, which would put steps in a height map.
    fn needs_floats(&self) -> bool {
        let depth = texels::depth(&self.image);
        depth == 4 || (depth == 2 && self.options.color_space == ColorSpace::Linear)
    }

    /// Its format, unless its source is copied.
    fn converted_extension(&self) -> &'static str {
        if self.options.shape == TextureShape::Environment {
            "hdr"
        } else if self.needs_floats() {
            "exr"
        } else {
            "png"
        }
    }

    fn encode(self, usage: ImageUse) -> Result<Encoded, Diagnostic> {
        let extension = self.converted_extension();
        let needs_floats = self.needs_floats();
        let Self { image, copy, options, is_stand_in, .. } = self;
        // Panoramas are large, however small their source.
        if is_stand_in && options.shape == TextureShape::Environment {
            let file = ImageFile { bytes: Vec::new(), extension };
            return Ok(Encoded { file, layout: Layout::Panoramas, conversion: String::new() });
        }
        let is_atlas = usage.chooses_level && image.width() == image.height();
        let is_plain = options.shape == TextureShape::Flat && !is_atlas;
        let copy = copy.filter(|_| is_plain);
        let copied = |file: ImageFile| Encoded { file, layout: Layout::Plain, conversion: String::new() };
        let image = if needs_floats || texels::depth(&image) == 1 { image } else { image.into_rgba8().into() };
        // The rim of a matcap, and the colour of an invisible texel, are made along with the mip levels.
        let needs_levels = !is_plain || options.matcap || texels::has_invisible_texels(&image, &options);
        let (flat, layout) = if needs_levels {
            let original = copy.is_some().then(|| image.to_rgba8());
            let (flat, layout) = from_mip_levels(image, &options, usage, is_atlas)
                .map_err(|why| Diagnostic::error(format!("cannot export this image: {why}")))?;
            if let Some(copy) = copy.filter(|_| original.is_some_and(|original| original.as_raw() == flat.as_bytes())) {
                return Ok(copied(copy));
            }
            (flat, layout)
        } else if let Some(copy) = copy.filter(|_| !texels::would_change(&image, &options)) {
            // Some options change nothing in most images, such as the strength of 1 that a model gives its normal map.
            return Ok(copied(copy));
        } else {
            (texels::converted(image, &options)?, Layout::Plain)
        };
        let file = ImageFile { bytes: encoding::encode(flat, extension)?, extension };
        Ok(Encoded { file, layout, conversion: format!("{options:?}") })
    }
}

/// One 2D image of a texture. It holds the mip levels too if it `is_atlas`, or if there are several planes.
fn from_mip_levels(
    image: DynamicImage,
    options: &MipOptions,
    usage: ImageUse,
    is_atlas: bool,
) -> Result<(DynamicImage, Layout), String> {
    let mip_chain = MipChain::new(image, options, TexelFormat::Float32)?;
    Ok(match options.shape {
        TextureShape::Flat if is_atlas => (mip_chain.atlas(), Layout::Atlas),
        TextureShape::Flat => (mip_chain.first_level(), Layout::Plain),
        TextureShape::Environment => (mip_chain.panoramas(), Layout::Panoramas),
        TextureShape::Cube | TextureShape::Array | TextureShape::Volume => {
            let atlas = LayerAtlas::of(&mip_chain, usage.filter, usage.wrap);
            (atlas.image(&mip_chain)?, Layout::LayerAtlas(atlas))
        }
    })
}
