//! Turns an image into a texture's mip levels, filtered in linear light.

use std::sync::LazyLock;

use glam::{UVec2, Vec4};
use image::{ColorType, DynamicImage};

use super::mip_strips::{MipStream, rows_per_strip, write_level};
use super::plane::{Plane, fill_row};
use super::stored_texels::{StoredTexels, bytes_per_channel};
use super::{Adjustment, MipOptions, MipSink, OpenImage, TexelFormat, TextureLayout, layers, matcap, opacity};
use crate::compile::Alpha;
use crate::diagnostic::Diagnostic;
use crate::graph::ColorSpace;
use crate::library::TextureShape;
use crate::memory;

// About how much the filters that need whole levels hold at once, for each pixel of the image.
const OPACITY_BYTES_PER_PIXEL: usize = 12;
const LAYERS_BYTES_PER_PIXEL: usize = 40;
const MATCAP_BYTES_PER_PIXEL: usize = 80;

/// Writes every mip level to the sink that `create` returns.
///
/// An 8-bit image stays 8-bit unless its adjustment needs floats, and others use `deep_format`.
pub fn generate_mips<S: MipSink>(
    image: OpenImage<'_>,
    options: &MipOptions,
    deep_format: TexelFormat,
    create: impl FnOnce(TextureLayout) -> Result<S, Diagnostic>,
) -> Result<S, Diagnostic> {
    let size = image.size();
    let color = image.color();
    let format = format_for(color, options, deep_format);
    let levels = size.max_element().ilog2() + 1;
    let flat = TextureLayout { size, shape: TextureShape::Flat, planes: 1, format, levels };
    let image = match image {
        OpenImage::Decoded(image) => image,
        OpenImage::Streamed(png) => {
            // It has no alpha, or its alpha is data: see `MipOptions::can_stream`.
            let options = &MipOptions { alpha: Alpha::Data, ..*options };
            let mut sink = create(flat)?;
            let mut stream = MipStream::new(size, format, levels);
            png.for_each_strip(rows_per_strip(size.x), |bytes| {
                let stored = StoredTexels::new(bytes, size.x, color, options);
                push_rows(&mut stream, &mut sink, &stored, options, adjusted(&stored, options), None)
            })?;
            return Ok(sink);
        }
    };
    let options = &options.for_image(&image);
    if options.shape != TextureShape::Flat {
        let grid = options.layer_grid(size).map_err(Diagnostic::error)?;
        check_memory(size, LAYERS_BYTES_PER_PIXEL)?;
        let levels = layers::levels(into_plane(image, options), options.shape, grid, options.alpha);
        return write_levels(&levels, options.shape, format, create);
    }
    if options.matcap && size.min_element() >= matcap::MIN_SIDE {
        check_memory(size, MATCAP_BYTES_PER_PIXEL)?;
        let levels = matcap::levels(&into_plane(image, options));
        let levels: Vec<Vec<Plane>> = levels.into_iter().map(|level| vec![level]).collect();
        return write_levels(&levels, options.shape, format, create);
    }
    let stored = StoredTexels::new(image.as_bytes(), size.x, color, options);
    let texel = adjusted(&stored, options);
    let mut sink = create(flat)?;
    if options.alpha == Alpha::Data {
        push_rows(&mut MipStream::new(size, format, levels), &mut sink, &stored, options, &texel, None)?;
        return Ok(sink);
    }
    check_memory(size, OPACITY_BYTES_PER_PIXEL)?;
    let lower = opacity::lower_levels(size, &texel, options.alpha.cutoff());
    push_rows(&mut MipStream::new(size, format, 1), &mut sink, &stored, options, &texel, lower.first())?;
    for (level, plane) in (1..).zip(lower) {
        write_level(&mut sink, format, level, &[plane])?;
    }
    Ok(sink)
}

/// Like [`generate_mips`], for a 1×1 texture of one linear colour.
pub fn generate_solid<S: MipSink>(
    color: [f32; 4],
    shape: TextureShape,
    format: TexelFormat,
    create: impl FnOnce(TextureLayout) -> Result<S, Diagnostic>,
) -> Result<S, Diagnostic> {
    let faces = if matches!(shape, TextureShape::Cube | TextureShape::Environment) { 6 } else { 1 };
    write_levels(&[vec![Plane { size: UVec2::ONE, texels: vec![color.into()] }; faces]], shape, format, create)
}

/// Like [`generate_mips`], for the built-in environment. It is prefiltered once, however many caches ask for it.
pub fn generate_studio<S: MipSink>(
    format: TexelFormat,
    create: impl FnOnce(TextureLayout) -> Result<S, Diagnostic>,
) -> Result<S, Diagnostic> {
    static LEVELS: LazyLock<Vec<Vec<Plane>>> = LazyLock::new(|| {
        let panorama = into_plane(super::panorama::studio(), &MipOptions::new(ColorSpace::Linear));
        layers::levels(panorama, TextureShape::Environment, UVec2::ONE, Alpha::Data)
    });
    write_levels(&LEVELS, TextureShape::Environment, format, create)
}

fn format_for(color: ColorType, options: &MipOptions, deep_format: TexelFormat) -> TexelFormat {
    if bytes_per_channel(color) > 1 || options.adjustment.needs_floats() {
        deep_format
    } else if options.color_space == ColorSpace::Srgb {
        TexelFormat::Srgb8
    } else {
        TexelFormat::Linear8
    }
}

/// Fails now if the planes would not fit, since a failed allocation in a filter would abort the program.
fn check_memory(size: UVec2, bytes_per_pixel: usize) -> Result<(), Diagnostic> {
    let bytes = (size.x as usize * size.y as usize).saturating_mul(bytes_per_pixel);
    std::hint::black_box(memory::with_capacity::<u8>(bytes, "filtering the image")?);
    Ok(())
}

/// The function from a position to the first level's linear texel.
pub fn adjusted(stored: &StoredTexels<'_>, options: &MipOptions) -> impl Fn(u32, u32) -> Vec4 + Sync {
    options.adjustment.apply(stored.size, move |x, y| {
        let texel = stored.at(x, y);
        let texel = if options.drops_alpha { texel.with_w(1.0) } else { texel };
        if options.inverts_green { texel.with_y(1.0 - texel.y) } else { texel }
    })
}

/// Takes the image by value, to free it before the filters run.
fn into_plane(image: DynamicImage, options: &MipOptions) -> Plane {
    let stored = StoredTexels::new(image.as_bytes(), image.width(), image.color(), options);
    Plane::from_fn(stored.size, adjusted(&stored, options))
}

/// Adds the `stored` rows to the first level. `texel` is their [`adjusted`] function. Invisible texels take their
/// colour from `fill`, the second level, for which `stored` must be the whole image.
fn push_rows(
    stream: &mut MipStream,
    sink: &mut dyn MipSink,
    stored: &StoredTexels<'_>,
    options: &MipOptions,
    texel: impl Fn(u32, u32) -> Vec4 + Sync,
    fill: Option<&Plane>,
) -> Result<(), Diagnostic> {
    let size = stored.size;
    let format = stream.format;
    let drops_alpha = options.drops_alpha && stored.has_alpha();
    let is_adjusted = options.inverts_green || drops_alpha || options.adjustment != Adjustment::default();
    let keeps_bytes = stored.has_8_bits() && !is_adjusted && fill.is_none();
    let strip_rows = rows_per_strip(size.x);
    for top in (0..size.y).step_by(strip_rows as usize) {
        stream.push(strip_rows.min(size.y - top), sink, |row, texels, bytes| {
            let y = top + row;
            if is_adjusted {
                fill_row(texels, |x| texel(x, y));
            } else {
                stored.read(0, y, texels);
            }
            if fill.is_some() {
                for (x, own) in (0..).zip(texels.iter_mut()) {
                    *own = opacity::filled(*own, UVec2::new(x, y), size, fill);
                }
            }
            if keeps_bytes { stored.copy_row(y, bytes) } else { format.encode(texels, bytes) }
        })?;
    }
    Ok(())
}

/// Writes each level's planes, largest first.
fn write_levels<S: MipSink>(
    levels: &[Vec<Plane>],
    shape: TextureShape,
    format: TexelFormat,
    create: impl FnOnce(TextureLayout) -> Result<S, Diagnostic>,
) -> Result<S, Diagnostic> {
    let size = levels[0][0].size;
    let planes = levels[0].len() as u32;
    let mut sink = create(TextureLayout { size, shape, planes, format, levels: levels.len() as u32 })?;
    for (level, planes) in (0..).zip(levels) {
        write_level(&mut sink, format, level, planes)?;
    }
    Ok(sink)
}
