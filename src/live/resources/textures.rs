//! Turns a graph's images into GPU textures, with one cached for each way that an image is read.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::cache::Cache;
use crate::assets::image_files::MAX_DECODED_AT_ONCE;
use crate::assets::{Adjustment, ImageSource, MaskImage, MipOptions, OpenImage, Slot, Storage};
use crate::compile::TextureUse;
use crate::diagnostic::Diagnostic;
use crate::files::{self, Changes, Reads};
use crate::graph::{Builtin, ColorSpace};
use crate::hashing::{FastMap, OrderedMap};
use crate::library::TextureShape;
use crate::live::{GraphImage, Studio};
use crate::render::{Gpu, GpuTexture, PaintedTexture};
use crate::{memory, parallel};

/// How much of the textures that nothing draws with is kept, in case they are wanted again.
const MAX_IDLE_BYTES: u64 = 256 << 20;

/// An image of a graph in `folder`, on one material slot.
pub struct TextureRequest<'r> {
    pub used: &'r TextureUse,
    pub folder: &'r Path,
    pub slot: &'r Slot,
}

/// Everything that decides a texture's contents.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Key {
    /// `None` is a solid colour.
    source: Option<ImageSource>,
    /// The size at which a graph draws the image.
    side: Option<u32>,
    options: MipOptions,
}

/// A mask that is being painted, which takes the place of its file.
#[derive(Clone, Debug)]
pub struct Painted {
    pub texture: PaintedTexture,
    /// The mask's pixels after the last stroke.
    pub image: MaskImage,
}

#[derive(Debug)]
pub struct Textures {
    gpu: Gpu,
    cache: Cache<Key, GpuTexture>,
    painted: Mutex<FastMap<PathBuf, Painted>>,
    /// Whether a mask is read as it would be saved, and not from the 8-bit texture that the brush keeps current.
    has_exact_masks: bool,
}

impl Textures {
    pub fn new(gpu: Gpu) -> Self {
        Self { gpu, cache: Cache::new(1024), painted: Mutex::default(), has_exact_masks: false }
    }

    /// An empty cache that reads the masks at their full depth, as they are now.
    pub fn with_exact_masks(&self) -> Self {
        Self { painted: self.painted().clone().into(), has_exact_masks: true, ..Self::new(self.gpu.clone()) }
    }

    /// The masks that are being painted, by file.
    pub fn painted(&self) -> MutexGuard<'_, FastMap<PathBuf, Painted>> {
        self.painted.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn painted_for(&self, key: &Key) -> Option<GpuTexture> {
        let Key { source, options, .. } = key;
        let is_changed = options.inverts_green || options.drops_alpha;
        let is_as_painted = options.shape == TextureShape::Flat && !is_changed && !self.has_exact_masks;
        let Some(ImageSource::File(file)) = source.as_ref().filter(|_| is_as_painted) else { return None };
        let painted = self.painted().get(file)?.clone();
        Some(painted.texture.read_as(if painted.image.is_float() { ColorSpace::Linear } else { options.color_space }))
    }

    /// The bytes that a mask's file would have if it were saved now.
    fn exact_mask(&self, source: &ImageSource) -> Option<Result<Vec<u8>, Diagnostic>> {
        let ImageSource::File(file) = source else { return None };
        let image = self.painted().get(file).filter(|_| self.has_exact_masks)?.image.clone();
        Some(image.encode(file))
    }

    pub fn forget(&self, changes: &mut Changes) {
        self.cache.forget(changes);
    }

    /// Like [`Textures::forget`], for graphs that were edited. Images that are being decoded are kept.
    pub fn forget_graph_images(&self, changes: &mut Changes) {
        let is_graph =
            |key: &Key| matches!(&key.source, Some(ImageSource::File(file)) if files::document_name(file).is_some());
        self.cache.forget_among(is_graph, changes);
    }

    /// The texture for an image of a graph in `folder`, on one material slot. `studio` draws it if it is a graph.
    pub fn get(
        &self,
        used: &TextureUse,
        folder: &Path,
        slot: &Slot,
        studio: &Studio,
        reads: &mut Reads,
    ) -> Result<GpuTexture, Diagnostic> {
        let key = Key::of(used, folder, slot);
        let options = key.options;
        if let Some(painted) = self.painted_for(&key) {
            return Ok(painted);
        }
        let Some(source) = key.source.clone() else { return self.cached_solid(key) };
        let graph_image = match &source {
            ImageSource::File(file) => GraphImage::of(file, key.side, options.matcap),
            _ => None,
        };
        self.cache.get(key, reads, |reads| {
            if source == ImageSource::Studio && options.shape == TextureShape::Environment {
                return GpuTexture::studio(&self.gpu);
            }
            let image = match graph_image {
                Some(graph_image) => OpenImage::Decoded(studio.graph_image(&graph_image, reads)?.0.into()),
                None if let Some(bytes) = self.exact_mask(&source) => {
                    OpenImage::Decoded(source.decode_bytes(bytes?.into())?)
                }
                None => source.open(reads, |color| options.can_stream(color))?,
            };
            options.layer_grid(image.size()).map_err(|why| {
                let name = used.image.file.as_deref().unwrap_or("the image");
                Diagnostic::error(format!("cannot read `{name}` as layers: {why}"))
                    .help("give its columns and rows, as in `{ file = \"…\", grid = [4, 4] }`")
            })?;
            GpuTexture::new(&self.gpu, image, &options)
        })
    }

    /// Decodes those of the images that are not cached, several at a time.
    pub fn load_all<'r>(&self, requests: impl Iterator<Item = TextureRequest<'r>>, studio: &Studio) {
        let mut missing = OrderedMap::default();
        for request in requests {
            let key = Key::of(request.used, request.folder, request.slot);
            if key.source.is_some() && self.cache.ready(&key, &mut Reads::default()).is_none() {
                missing.insert(key, request);
            }
        }
        parallel::map(&Vec::from_iter(missing.into_values()), MAX_DECODED_AT_ONCE, |request| {
            // An error is cached, and is reported when the texture is bound.
            _ = self.get(request.used, request.folder, request.slot, studio, &mut Reads::default());
        });
    }

    pub fn trim(&self) {
        // They may be in main memory, which the next image must not lack because of them.
        let has_room = memory::require(MAX_IDLE_BYTES as usize, "textures").is_ok();
        self.cache.trim(if has_room { MAX_IDLE_BYTES } else { 0 }, GpuTexture::idle_bytes);
    }

    /// Like [`Textures::get`], but `None` if an image would have to be decoded.
    pub fn ready(&self, used: &TextureUse, folder: &Path, slot: &Slot) -> Option<GpuTexture> {
        let key = Key::of(used, folder, slot);
        if key.source.is_none() {
            return self.cached_solid(key).ok();
        }
        self.painted_for(&key).or_else(|| self.cache.ready(&key, &mut Reads::default()))
    }

    /// A magenta texture, for an image that does not load.
    pub fn stand_in(&self, shape: TextureShape) -> Result<GpuTexture, Diagnostic> {
        self.solid([1.0, 0.0, 1.0, 1.0], shape)
    }

    fn cached_solid(&self, key: Key) -> Result<GpuTexture, Diagnostic> {
        let options = key.options;
        self.cache.get(key, &mut Reads::default(), |_| self.solid(options.adjustment.factor, options.shape))
    }

    fn solid(&self, color: [f32; 4], shape: TextureShape) -> Result<GpuTexture, Diagnostic> {
        GpuTexture::solid(&self.gpu, color, shape)
    }
}

impl Key {
    fn of(used: &TextureUse, folder: &Path, slot: &Slot) -> Self {
        let image = &used.image;
        let mut adjustment = Adjustment::default();
        let source = if let Some(slot_map) = image.slot.and_then(|map| slot.maps.get(&map)) {
            adjustment = slot_map.adjustment;
            slot_map.source.clone()
        } else if let Some(file) = &image.file {
            Some(ImageSource::File(files::resolve(folder, file)))
        } else if image.builtin == Some(Builtin::Environment) {
            Some(slot.environment.clone().map_or(ImageSource::Studio, ImageSource::File))
        } else {
            adjustment = Adjustment::times(image.fallback_color());
            None
        };
        let storage = source.as_ref().map_or(Storage::Plain, ImageSource::storage);
        Self { source, side: image.size, options: MipOptions { adjustment, ..MipOptions::of(used, storage) } }
    }
}
