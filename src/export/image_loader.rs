//! Finds a texture's image, and prepares it once for each way that it is used.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::cache::ExportCache;
use super::images::{ImageOrigin, ImageUse, LoadedImage, PreparedImage};
use super::recent_images::{self, RecentImage};
use crate::assets::{ImageSource, MipOptions, SlotImage, Storage};
use crate::compile::{Filter, TextureUse, Wrap};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Changes, Reads};
use crate::graph::Builtin;
use crate::hashing::hash_of;
use crate::library::{Library, TextureShape};
use crate::live::GraphImage;
use crate::outputs::content_hash;

/// All that decides a prepared image, but for the contents of files.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ImageKey {
    source: SourceKey,
    options: MipOptions,
    usage: ImageUse,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum SourceKey {
    Image(ImageOrigin),
    Solid { color_bits: [u32; 4], is_rounded: bool },
}

/// Loads the image of one texture.
pub struct ImageLoader<'l> {
    pub used: &'l TextureUse,
    pub usage: ImageUse,
    pub library: &'l Library,
    pub cache: &'l ExportCache,
}

impl ImageLoader<'_> {
    /// Loads one of a material slot's own maps, with its factor multiplied in.
    pub fn slot_map(&self, map: &SlotImage, reads: &mut Reads) -> Result<PreparedImage, Diagnostic> {
        let Some(source) = &map.source else {
            let color = map.adjustment.factor;
            let fits_8_bits =
                color.iter().all(|channel| (0.0..=1.0).contains(channel)) && !map.adjustment.needs_floats();
            return self.solid(color, fits_8_bits, reads);
        };
        let options = MipOptions { adjustment: map.adjustment, ..MipOptions::of(self.used, source.storage()) };
        self.decoded(source, options, reads)
    }

    /// Loads the texture's own image. For a map that the slot lacks, that is its fallback.
    ///
    /// `is_placeholder` marks a built-in image that the user will replace. It gets 8 bits, as the replacement will.
    pub fn image(&self, folder: &Path, is_placeholder: bool, reads: &mut Reads) -> Result<PreparedImage, Diagnostic> {
        let image = &self.used.image;
        let source = match image.file.as_ref().map(|file| files::resolve(folder, file)) {
            Some(file) => match GraphImage::of(&file, image.size, self.used.matcap) {
                Some(graph_image) => return self.drawn(&graph_image, file, reads),
                None => ImageSource::File(file),
            },
            None if image.fallback() == Builtin::Environment => ImageSource::Studio,
            None => return self.solid(image.fallback_color(), is_placeholder, reads),
        };
        self.decoded(&source, MipOptions::of(self.used, source.storage()), reads)
    }

    fn solid(&self, color: [f32; 4], is_rounded: bool, reads: &mut Reads) -> Result<PreparedImage, Diagnostic> {
        let source = SourceKey::Solid { color_bits: color.map(f32::to_bits), is_rounded };
        let key = self.key(source, MipOptions::of(self.used, Storage::Plain));
        self.cache.images.get(key, reads, |_| LoadedImage::solid(self.used, color, is_rounded).prepare(self.usage))
    }

    fn decoded(
        &self,
        source: &ImageSource,
        options: MipOptions,
        reads: &mut Reads,
    ) -> Result<PreparedImage, Diagnostic> {
        let origin = origin_of(source);
        let key = self.key(SourceKey::Image(origin.clone()), options);
        self.cache.images.get(key.clone(), reads, |reads| {
            let file = source.read(reads)?;
            // Only the hashes are kept, and none of an editor's unsaved files.
            let mut hashes = Reads::default();
            hashes.extend(reads);
            if let Some(recent) = recent_images::find(&key).filter(|recent| hash_of(&recent.reads) == hash_of(&hashes))
            {
                return Ok(recent.prepared);
            }
            let loaded = LoadedImage::decoded(source.decode_bytes(Cow::Borrowed(&file[..]))?, &file, origin, options);
            drop(file);
            let prepared = loaded.prepare(self.usage)?;
            recent_images::keep(key, RecentImage { prepared: prepared.clone(), reads: hashes });
            Ok(prepared)
        })
    }

    fn drawn(&self, image: &GraphImage, file: PathBuf, reads: &mut Reads) -> Result<PreparedImage, Diagnostic> {
        let options = MipOptions::of(self.used, Storage::Plain);
        let origin = ImageOrigin::File { path: file.clone(), size: self.used.image.size };
        let key = self.key(SourceKey::Image(origin), options);
        // Only drawing tells which files a graph reads, and only saved ones can be checked afterwards.
        let is_kept = self.cache.is_of_saved_files;
        self.cache.images.get(key.clone(), reads, |reads| {
            if let Some(recent) = recent_images::find(&key).filter(|recent| is_kept && is_on_disk(&recent.reads)) {
                reads.extend(&recent.reads);
                return Ok(recent.prepared);
            }
            let picture = self.cache.studio(self.library)?.graph_image(image, reads)?;
            let prepared = LoadedImage::drawn(picture, file, options).prepare(self.usage)?;
            if is_kept {
                recent_images::keep(key, RecentImage { prepared: prepared.clone(), reads: reads.clone() });
            }
            Ok(prepared)
        })
    }

    fn key(&self, source: SourceKey, options: MipOptions) -> ImageKey {
        // Only the borders of a layer atlas depend on the sampler.
        let usage = match options.shape {
            TextureShape::Flat | TextureShape::Environment => {
                ImageUse { filter: Filter::Linear, wrap: Wrap::Repeat, ..self.usage }
            }
            TextureShape::Cube | TextureShape::Array | TextureShape::Volume => self.usage,
        };
        ImageKey { source, options, usage }
    }
}

fn origin_of(source: &ImageSource) -> ImageOrigin {
    match source {
        ImageSource::File(path) => ImageOrigin::File { path: path.clone(), size: None },
        ImageSource::Embedded(_, bytes) => ImageOrigin::Embedded { hash: content_hash(bytes) },
        ImageSource::Studio => ImageOrigin::Studio,
        ImageSource::WithOpacityMap(both) => ImageOrigin::Combined {
            parts: both.sources().map(origin_of).collect(),
            placement: format!("{} {}", both.to_color, both.to_opacity),
        },
    }
}

/// Whether every file still holds what was read of it.
fn is_on_disk(reads: &Reads) -> bool {
    let mut changes = Changes::default();
    for path in reads.paths() {
        changes.add(path.to_owned());
    }
    !reads.is_stale(&mut changes)
}
