//! Gives each of a file's images a texture: a linked file where it lies, or a new file beside the graphs.

mod color_spaces;
mod embedded;
mod search;

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use image::ImageReader;

use super::document::{self, AlphaMode, Document, ImageId, ImageSource};
use crate::assets::{self, OpenImage};
use crate::files::{self, Reads};
use crate::graph::{Builtin, ColorSpace, Image, is_image_path};
use crate::hashing::{FastMap, FastSet};
use crate::import::Report;
use crate::import::names::{UniquePaths, file_stem};
use crate::outputs::{FileContents, OutputFile};
use embedded::Embedded;
use search::Search;

/// The folder beside the graphs that holds a folder of packed images for each .blend file.
const TEXTURES_FOLDER: &str = "textures";
/// Up to this many texels a side, the blend between two texels is wide enough to see.
const MAX_COARSE_SIDE: u32 = 32;

/// The property of a texture node that samples an sRGB image's values undecoded.
pub(super) const READS_ENCODED: &str = "importer:reads_encoded";

/// The images of one file.
pub struct Images {
    /// By [`ImageId`].
    textures: Vec<Texture>,
    /// Where the images that were not found should be.
    missing: Vec<PathBuf>,
}

struct Texture {
    /// Its `file` is still to be filled in, as that depends on the graph's folder.
    image: Image,
    file: Option<TextureFile>,
    warnings: Vec<String>,
    alpha_use: AlphaUse,
    /// Finding out may take decoding the file.
    has_transparency: OnceLock<bool>,
}

/// What the alpha of an image's texels is, once Matsmith has loaded it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AlphaUse {
    Straight,
    Premultiplied,
    /// A channel like any other.
    Data,
    Ignored,
}

#[derive(Clone)]
struct TextureFile {
    path: PathBuf,
    /// Set if the import writes the file.
    contents: Option<FileContents>,
}

/// Decides on each image's file.
struct Placer {
    folder: PathBuf,
    search: Search,
    taken: UniquePaths,
    /// The files to write, by the hash of their contents.
    written: FastMap<String, TextureFile>,
    missing: Vec<PathBuf>,
}

impl Images {
    /// `folder` is that of the materials' graphs, and is absolute.
    pub(super) fn new(document: &Document, source: &Path, folder: &Path) -> Self {
        let source = files::absolute(source);
        let mut placer = Placer {
            folder: folder.join(TEXTURES_FOLDER).join(file_stem(&files::name_of(&source.with_extension("")))),
            search: Search::new(files::folder_of(&source)),
            taken: UniquePaths::default(),
            written: FastMap::default(),
            missing: Vec::new(),
        };
        let normal_maps = normal_maps(document);
        let images = (0..).map(ImageId).zip(&document.images);
        let textures = images.map(|(id, image)| placer.texture(image, normal_maps.contains(&id))).collect();
        Self { textures, missing: placer.missing }
    }

    /// The image of a texture port in a graph that is in `graph_folder`.
    pub(super) fn texture(&self, image: ImageId, graph_folder: &Path, report: &mut Report) -> Image {
        let Texture { image, file, warnings, .. } = &self.textures[image.0];
        for warning in warnings {
            report.warn(warning.clone());
        }
        Image { file: file.as_ref().map(|file| files::relative(&file.path, graph_folder)), ..image.clone() }
    }

    pub(super) fn alpha_use(&self, image: ImageId) -> AlphaUse {
        self.textures[image.0].alpha_use
    }

    pub(super) fn is_srgb(&self, image: ImageId) -> bool {
        self.textures[image.0].image.color_space == Some(ColorSpace::Srgb)
    }

    /// Whether it shows that a GPU decodes sRGB before it filters, and Cycles after.
    pub(super) fn is_coarse_srgb(&self, image: ImageId) -> bool {
        let side = || self.textures[image.0].file.as_ref()?.longer_side();
        self.is_srgb(image) && side().is_some_and(|side| (2..=MAX_COARSE_SIDE).contains(&side))
    }

    /// Whether any texel has an alpha below 1.
    pub(super) fn has_transparency(&self, image: ImageId) -> bool {
        let texture = &self.textures[image.0];
        *texture
            .has_transparency
            .get_or_init(|| texture.file.as_ref().and_then(TextureFile::has_transparency) == Some(true))
    }

    /// The files to write for these images.
    pub(super) fn outputs(&self, images: &[ImageId]) -> Vec<OutputFile> {
        let output = |image: &ImageId| {
            let TextureFile { path, contents } = self.textures[image.0].file.clone()?;
            Some(OutputFile::shared(path, contents?))
        };
        images.iter().filter_map(output).collect()
    }

    /// Where the linked images that were not found should be.
    pub fn missing(&self) -> &[PathBuf] {
        &self.missing
    }
}

impl TextureFile {
    /// From the file's header.
    fn longer_side(&self) -> Option<u32> {
        let size = match &self.contents {
            Some(contents) => {
                ImageReader::new(Cursor::new(&contents[..])).with_guessed_format().ok()?.into_dimensions()
            }
            None => image::image_dimensions(&self.path),
        };
        size.ok().map(|(width, height)| width.max(height))
    }

    /// `None` if the file has no alpha or cannot be read.
    fn has_transparency(&self) -> Option<bool> {
        let name = files::name_of(&self.path);
        if [".jpg", ".jpeg", ".hdr"].iter().any(|suffix| files::has_suffix(&name, suffix)) {
            return None;
        }
        let source = match &self.contents {
            Some(contents) => assets::ImageSource::Embedded(self.path.clone(), contents[..].into()),
            None => assets::ImageSource::File(self.path.clone()),
        };
        // A large PNG with no alpha is left undecoded.
        match source.open(&mut Reads::default(), |color| !color.has_alpha()).ok()? {
            OpenImage::Decoded(image) if image.has_alpha() => {
                Some(image.into_rgba8().pixels().any(|texel| texel[3] < u8::MAX))
            }
            _ => None,
        }
    }
}

impl Placer {
    fn texture(&mut self, source: &document::Image, is_normal_map: bool) -> Texture {
        let mut warnings = Vec::new();
        let mut image = Image::default();
        let file = match self.file(source, &mut warnings) {
            Ok(file) => {
                image.color_space = Some(color_spaces::convert(&source.color_space, &file.path, &mut warnings));
                Some(file)
            }
            Err(problem) => {
                image.builtin = Some(if is_normal_map { Builtin::Normal } else { Builtin::Grey });
                warnings = vec![format!("{problem}, so it is {}", if is_normal_map { "flat" } else { "grey" })];
                None
            }
        };
        let warnings = warnings.iter().map(|warning| format!("image `{}`: {warning}", source.name)).collect();
        let is_exr = file.as_ref().is_some_and(|file| files::has_suffix(&files::name_of(&file.path), ".exr"));
        let alpha_use = match source.alpha_mode {
            _ if color_spaces::is_data(&source.color_space) => AlphaUse::Data,
            AlphaMode::ChannelPacked => AlphaUse::Data,
            AlphaMode::None => AlphaUse::Ignored,
            // Matsmith divides an EXR by its alpha as it loads.
            AlphaMode::Premultiplied if !is_exr => AlphaUse::Premultiplied,
            AlphaMode::Premultiplied | AlphaMode::Straight => AlphaUse::Straight,
        };
        Texture { image, file, warnings, alpha_use, has_transparency: OnceLock::new() }
    }

    /// The error says why the image has no file that can be used.
    fn file(&mut self, image: &document::Image, warnings: &mut Vec<String>) -> Result<TextureFile, String> {
        match image.source {
            ImageSource::Tiled if image.tiles.len() > 1 => warnings.push("only its first UDIM tile is used".to_owned()),
            ImageSource::Sequence => warnings.push("only one frame of the sequence is used".to_owned()),
            _ => {}
        }
        let embedded = match (&image.packed, &image.source) {
            (Some(bytes), _) => Embedded::packed(bytes, &image.filepath)?,
            (None, ImageSource::Generated(generated)) => Embedded::generated(generated, warnings)?,
            (None, ImageSource::Movie) => return Err("it is a movie".to_owned()),
            (None, ImageSource::Viewer) => return Err("it is a render result, which is not saved".to_owned()),
            (None, ImageSource::Missing) => return Err("its library is missing".to_owned()),
            (None, _) => return Ok(TextureFile { path: self.linked(image, warnings)?, contents: None }),
        };
        Ok(self.place(&image.name, embedded))
    }

    fn linked(&mut self, image: &document::Image, warnings: &mut Vec<String>) -> Result<PathBuf, String> {
        let named = search::named_path(image);
        let path = if named.is_file() {
            named
        } else if let Some(found) = self.search.find_elsewhere(&named) {
            warnings.push(format!("`{}` is missing, so `{}` is used", image.filepath, files::shown(&found)));
            self.missing.push(named);
            found
        } else {
            self.missing.push(named);
            return Err(format!("`{}` is missing", image.filepath));
        };
        if !is_image_path(&files::name_of(&path)) {
            return Err(format!("Matsmith does not read the format of `{}`", image.filepath));
        }
        Ok(files::absolute(&path))
    }

    fn place(&mut self, name: &str, embedded: Embedded) -> TextureFile {
        let contents = FileContents::from(embedded.bytes);
        // Blender numbers a copy after the extension, as in `wood.png.001`.
        let is_extension = |at: usize, part: &str| at > 0 && is_image_path(&format!(".{part}"));
        let parts = name.split('.').enumerate().filter(|(at, part)| !is_extension(*at, part));
        let stem = file_stem(&Vec::from_iter(parts.map(|(_, part)| part)).join("."));
        let file = self.written.entry(contents.content_hash().to_owned()).or_insert_with(|| TextureFile {
            path: self.taken.take(&self.folder, &stem, embedded.suffix, |_| true),
            contents: Some(contents),
        });
        file.clone()
    }
}

/// The images that feed a Normal Map node.
fn normal_maps(document: &Document) -> FastSet<ImageId> {
    let materials = document.materials.iter().map(|material| &material.tree);
    let mut images = FastSet::default();
    for tree in materials.chain(document.groups.iter().map(|group| &group.tree)) {
        let links = tree.links.iter().filter(|link| tree.node(link.to.node).kind == "ShaderNodeNormalMap");
        images
            .extend(links.filter(|link| link.to.socket == "Color").filter_map(|link| tree.node(link.from.node).image));
    }
    images
}
