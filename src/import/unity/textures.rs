//! Converts a Unity texture to an [`Image`], with the settings in its `.meta` file.

use std::path::Path;

use super::document::{Slot, UnityDocument};
use super::drawn_textures::{self, DrawnTexture};
use super::json::{self, Fields, Json};
use super::params::Params;
use super::project::{Project, meta_of, setting};
use crate::files;
use crate::frontend::InlineSampler;
use crate::graph::{Builtin, ColorSpace, Green, Image, Value, is_image_path};
use crate::library::{self, FILTERS};

/// The field that says whether all the files of a texture property, its materials' included, are normal maps.
pub const IS_NORMAL_MAP: &str = "IsNormalMap";
/// `wrap` options by Unity's wrap mode. `auto` repeats, and Mirror Once equals `mirror` from −1 to 1.
const WRAPS: [&str; 4] = ["auto", "clamp", "mirror", "mirror"];
/// The fields that can hold a reference to a texture asset.
const REFERENCES: [&str; 4] = ["m_Value", "m_Texture", "m_TextureArray", "m_Cubemap"];

/// The `filter` and `wrap` options of a texture sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    pub filter: &'static str,
    pub wrap: &'static str,
}

impl Sampling {
    pub const DEFAULT: Self = Self { filter: "linear", wrap: WRAPS[0] };

    fn new(is_point: bool, wrap: i64) -> Self {
        let wrap = usize::try_from(wrap).ok().and_then(|wrap| WRAPS.get(wrap)).unwrap_or(&WRAPS[0]);
        Self { filter: if is_point { "nearest" } else { "linear" }, wrap }
    }

    /// The settings of the Sampler State node or property that is wired to a slot.
    pub fn of_sampler(document: &UnityDocument, slot: &Slot) -> Option<Self> {
        let node = document.origin(slot).ok()?;
        let fields = document.property_of(node).map_or(&node.fields, |property| &property.fields["m_Value"]);
        Some(Self::new(fields.integer("m_filter") == 1, fields.integer("m_wrap")))
    }
}

/// One of the two options in a [`Sampling`].
#[derive(Clone, Copy)]
pub enum SamplerOption {
    Filter,
    Wrap,
}

impl SamplerOption {
    pub const ALL: [Self; 2] = [Self::Filter, Self::Wrap];

    pub fn label(self) -> &'static str {
        ["Filter", "Wrap"][self as usize]
    }

    pub fn choices(self) -> &'static [&'static str] {
        [&FILTERS[..], &library::WRAPS][self as usize]
    }

    fn chosen_in(self, sampling: Sampling) -> &'static str {
        [sampling.filter, sampling.wrap][self as usize]
    }

    pub fn position_in(self, sampling: Sampling) -> usize {
        self.choices().iter().position(|choice| *choice == self.chosen_in(sampling)).unwrap_or(0)
    }

    /// The field of a texture property that holds the index of the property which chooses this option.
    pub fn field(self) -> &'static str {
        ["FilterProperty", "WrapProperty"][self as usize]
    }

    /// That index, if the texture's materials differ in this option.
    pub fn property_of(self, owner: &Json) -> Option<usize> {
        usize::try_from(owner[self.field()].as_u64()?).ok()
    }
}

/// The values of a node's `filter` and `wrap`. Each is an option, or a parameter that chooses one.
#[derive(Clone, PartialEq)]
pub struct SamplerOptions {
    pub filter: Value,
    pub wrap: Value,
}

impl From<Sampling> for SamplerOptions {
    fn from(sampling: Sampling) -> Self {
        Self { filter: sampling.filter.into(), wrap: sampling.wrap.into() }
    }
}

impl SamplerOptions {
    /// Those for the texture that `owner`, of the file `source`, names.
    pub fn of_texture(owner: &Json, source: &Path, params: &Params, project: &mut Project) -> Self {
        let sampling = Texture::of(owner, source, source, project).sampling;
        let [filter, wrap] = SamplerOption::ALL.map(|option| {
            let param = option.property_of(owner).and_then(|property| params.name(property));
            param.map_or(option.chosen_in(sampling).into(), |name| Value::Param(name.to_owned()))
        });
        Self { filter, wrap }
    }

    /// Whether that texture has the default options, in every material.
    pub fn are_default(owner: &Json, source: &Path, project: &mut Project) -> bool {
        SamplerOption::ALL.into_iter().all(|option| option.property_of(owner).is_none())
            && Texture::of(owner, source, source, project).sampling == Sampling::DEFAULT
    }

    /// Whether code can use this inline sampler in a node that has these options.
    pub fn allow(&self, inline: InlineSampler) -> bool {
        let default = Self::from(Sampling::DEFAULT);
        inline.works_on(self.filter == default.filter, self.wrap == default.wrap)
    }
}

pub struct Texture {
    pub image: Image,
    pub sampling: Sampling,
    /// Whether its Texture Type is Normal Map.
    pub is_normal_map: bool,
    /// What could not be converted. The report puts the name of the node or property before it.
    pub warning: Option<String>,
}

/// The fields of the slot, node or property that names the texture which reaches `slot`.
pub fn owner_fields<'d>(document: &'d UnityDocument, mut slot: &'d Slot) -> &'d Json {
    for _ in 0..document.nodes.len() {
        let node = match document.origin(slot) {
            Ok(node) => node,
            Err(unwired) => return &unwired.fields,
        };
        match node.input("In").filter(|_| node.class == "SplitTextureTransform") {
            Some(input) => slot = input,
            None => return document.property_of(node).map_or(&node.fields, |property| &property.fields),
        }
    }
    &slot.fields
}

fn guid_of(owner: &Json) -> Option<String> {
    REFERENCES.iter().find_map(|key| json::guid(&owner[key]))
}

/// The texture that a property has while none is assigned.
fn default_image(owner: &Json, folder: &Path, project: &Project) -> Image {
    let drawn = |texture: DrawnTexture| project.drawn_textures.get(&texture).map(|path| texture.image(path, folder));
    let image = match owner.integer("m_DefaultType") {
        1 => Some(Image::builtin(Builtin::Black)),
        2 => drawn(DrawnTexture::Grey),
        3 => Some(Image::builtin(Builtin::Normal)),
        4 => Some(Image::builtin(Builtin::Grey)),
        5 => drawn(DrawnTexture::Red),
        _ => None,
    };
    image.unwrap_or(Image::builtin(Builtin::White))
}

impl Texture {
    /// Whether it is an image file, and so has import settings.
    pub fn has_file(&self) -> bool {
        self.image.file.is_some() && !self.image.is_graph()
    }

    /// The texture that a slot, a node or a property of the file `source` names, for a graph in `folder`.
    pub fn of(owner: &Json, source: &Path, folder: &Path, project: &mut Project) -> Self {
        let image = default_image(owner, folder, project);
        let fallback = |warning: Option<String>| Self {
            image: image.clone(),
            sampling: Sampling::DEFAULT,
            is_normal_map: false,
            warning,
        };
        let Some(guid) = guid_of(owner) else { return fallback(None) };
        if Project::is_built_in(&guid) {
            let is_particle = REFERENCES.iter().any(|key| drawn_textures::is_particle(&owner[key]));
            if let Some(path) = project.drawn_textures.get(&DrawnTexture::Particle).filter(|_| is_particle) {
                let warning = Some(drawn_textures::PARTICLE_WARNING.to_owned());
                return Self { image: DrawnTexture::Particle.image(path, folder), ..fallback(warning) };
            }
            return fallback(Some("its texture is built into Unity, so it has Unity's default".to_owned()));
        }
        let Some(file) = project.find(&guid, source) else {
            return fallback(Some(format!("its texture is missing (GUID {guid}), so it has Unity's default")));
        };
        let name = files::name_of(&file);
        if !is_image_path(&name) {
            return fallback(Some(format!("`{name}` is no image that Matsmith reads, so it has Unity's default")));
        }
        let meta = meta_of(&file);
        let number = |key: &str| setting(&meta, key).and_then(|value| value.parse::<i64>().ok());
        let is_normal_map = number("textureType") == Some(1);
        let is_linear = number("sRGBTexture") == Some(0) || is_normal_map;
        let grid = ["flipbookColumns", "flipbookRows"].map(|key| number(key).unwrap_or(1).clamp(1, 4096) as u32);
        let wrap = number("wrapU").or(number("wrapMode")).unwrap_or(0);
        let unsupported = [
            (number("convertToNormalMap") == Some(1), "Unity makes a normal map of its heights"),
            (number("alphaUsage") == Some(2), "Unity takes its alpha from its greys"),
            (number("wrapV").is_some_and(|down| down.max(0) != wrap.max(0)), "Unity wraps its U and V differently"),
        ];
        Self {
            image: Image {
                color_space: Some(if is_linear { ColorSpace::Linear } else { ColorSpace::Srgb }),
                green: (number("flipGreenChannel") == Some(1)).then_some(Green::Down),
                // Alpha Source None drops the file's alpha, and so does a normal map's packing.
                opaque: is_normal_map || number("alphaUsage") == Some(0),
                grid: matches!(number("textureShape"), Some(4 | 8)).then_some(grid),
                ..Image::file(files::relative(&file, folder))
            },
            sampling: Sampling::new(number("filterMode") == Some(0), wrap),
            is_normal_map,
            warning: unsupported
                .iter()
                .find(|(applies, _)| *applies)
                .map(|(_, warning)| format!("`{name}` is used as it is; {warning}")),
        }
    }
}
