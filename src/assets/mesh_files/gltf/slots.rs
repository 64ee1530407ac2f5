//! A glTF file's materials.

use std::path::Path;

use glam::{Affine2, Vec2};
use gltf::json::accessor::ComponentType;
use gltf::json::mesh::Semantic;
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use serde::{Deserialize, Serialize};

use super::accessors::{Buffers, entry};
use super::{Resource, lobes, locate};
use crate::assets::{Adjustment, ImageSource, Mesh, Placement, Slot, SlotImage};
use crate::compile::slot_variants::AlphaMode;
use crate::compile::{Filter, SlotFilter};
use crate::graph::SlotMap;

pub const QUANTIZATION: &str = "KHR_mesh_quantization";
pub const TRANSFORM: &str = "KHR_texture_transform";
pub const WEBP: &str = "EXT_texture_webp";
pub const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub const BASIS: &str = "KHR_texture_basisu";

/// The fields that the `gltf` crate's three texture reference types share.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    index: Index<json::Texture>,
    #[serde(default)]
    tex_coord: u32,
    extensions: Option<json::extensions::texture::Info>,
}

fn reference(info: &Option<impl Serialize>) -> Option<Reference> {
    serde_json::from_value(serde_json::to_value(info).ok()?).ok()
}

/// Converts a glTF material to a material slot. `scale` is that of its node.
pub fn read(buffers: &Buffers<'_>, index: Index<json::Material>, path: &Path, scale: f32) -> Result<Slot, String> {
    let material = entry(&buffers.root.materials, index, "material")?;
    let pbr = &material.pbr_metallic_roughness;
    let extension = |name: &str| material.extensions.as_ref().and_then(|all| all.others.get(name));
    let strength = extension(EMISSIVE_STRENGTH).and_then(|extension| extension["emissiveStrength"].as_f64());
    let [r, g, b] = material.emissive_factor.0.map(|channel| channel * strength.unwrap_or(1.0) as f32);
    let specular_glossiness = extension("KHR_materials_pbrSpecularGlossiness");
    let (color_map, color) = match specular_glossiness.filter(|_| pbr.base_color_texture.is_none()) {
        Some(extension) => (
            reference(&extension.get("diffuseTexture")),
            Deserialize::deserialize(&extension["diffuseFactor"]).unwrap_or([1.0; 4]),
        ),
        None => (reference(&pbr.base_color_texture), pbr.base_color_factor.0),
    };
    let packed = |channel: usize, level: f32| Adjustment {
        channel: Some(channel),
        ..Adjustment::times([level, level, level, 1.0])
    };
    let occlusion = material.occlusion_texture.as_ref().map_or(1.0, |texture| texture.strength.0.clamp(0.0, 1.0));
    let maps = [
        (SlotMap::BaseColor, color_map, Adjustment::times(color)),
        (SlotMap::Metallic, reference(&pbr.metallic_roughness_texture), packed(2, pbr.metallic_factor.0)),
        (SlotMap::Roughness, reference(&pbr.metallic_roughness_texture), packed(1, pbr.roughness_factor.0)),
        (SlotMap::Emission, reference(&material.emissive_texture), Adjustment::times([r, g, b, 1.0])),
        (SlotMap::Normal, reference(&material.normal_texture), Adjustment::default()),
        (
            SlotMap::Occlusion,
            reference(&material.occlusion_texture),
            Adjustment { offset: 1.0 - occlusion, ..packed(0, occlusion) },
        ),
    ];
    let name = material.name.clone().unwrap_or_default();
    let alpha_mode = match material.alpha_mode {
        Checked::Valid(json::material::AlphaMode::Mask) => {
            AlphaMode::Clip(material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0))
        }
        Checked::Valid(json::material::AlphaMode::Blend) => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    };
    let lobes = lobes::SOURCES.iter().filter_map(|source| {
        let extension = extension(source.extension)?;
        Some((source.map, reference(&extension.get(source.texture)), source.adjustment(extension, scale)))
    });
    let mut slot = Slot { name, alpha_mode, single_sided: !material.double_sided, ..Slot::default() };
    for (map, texture, adjustment) in maps.into_iter().chain(lobes) {
        let image = match texture {
            Some(texture) => SlotImage { adjustment, ..image(buffers, texture, path)? },
            None if matches!(map, SlotMap::Normal | SlotMap::ClearcoatNormal | SlotMap::Occlusion) => continue,
            None => SlotImage { adjustment, ..SlotImage::plain(adjustment.factor) },
        };
        slot.maps.insert(map, image);
    }
    if let Some((image, texture)) = slot.maps.get_mut(&SlotMap::Normal).zip(material.normal_texture.as_ref()) {
        image.adjustment = Adjustment::of_normals(texture.scale, image.placement.transform);
    }
    if let Some((image, coat)) = slot.maps.get_mut(&SlotMap::ClearcoatNormal).zip(extension(lobes::CLEARCOAT)) {
        let strength = coat["clearcoatNormalTexture"]["scale"].as_f64().unwrap_or(1.0);
        image.adjustment = Adjustment::of_normals(strength as f32, image.placement.transform);
    }
    Ok(slot)
}

fn image(buffers: &Buffers<'_>, reference: Reference, path: &Path) -> Result<SlotImage, String> {
    let root = buffers.root;
    let texture = entry(&root.textures, reference.index, "texture")?;
    let extended =
        |name: &str| Some(Index::new(texture.extensions.as_ref()?.others.get(name)?["source"].as_u64()? as u32));
    let is_plain = texture.source.value() < root.images.len();
    let index = extended(WEBP).or(extended(BASIS)).filter(|_| !is_plain).unwrap_or(texture.source);
    let image = entry(&root.images, index, "image")?;
    let source = match (image.buffer_view, &image.uri) {
        (Some(view), _) => ImageSource::Embedded(path.to_owned(), buffers.view(view)?.into()),
        (None, uri) => match locate(uri.as_deref().ok_or("an image has no data")?, path)? {
            Resource::Data(bytes) => ImageSource::Embedded(path.to_owned(), bytes.into()),
            Resource::File(file) => ImageSource::File(file),
        },
    };
    let sampler = texture.sampler.and_then(|sampler| root.samplers.get(sampler.value())).cloned().unwrap_or_default();
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => 1,
        Checked::Valid(WrappingMode::MirroredRepeat) => 2,
        _ => 0,
    });
    let uv_transform = reference.extensions.and_then(|all| all.texture_transform).unwrap_or_default();
    // glTF's angle is anticlockwise as the image is seen, and V runs down, so it is negated.
    let transform = Affine2::from_scale_angle_translation(
        uv_transform.scale.0.into(),
        -uv_transform.rotation.0,
        uv_transform.offset.0.into(),
    );
    let uv_set = uv_transform.tex_coord.unwrap_or(reference.tex_coord) as usize;
    Ok(SlotImage::placed(source, Placement { uv_set, transform, wrap, filter: filter(&sampler) }))
}

/// `None` for a sampler that is smooth and mipmapped, or that leaves the choice to the viewer.
fn filter(sampler: &json::texture::Sampler) -> Option<SlotFilter> {
    use Filter::{Linear, Nearest};
    let (minify, mip) = match sampler.min_filter {
        Some(Checked::Valid(MinFilter::Nearest)) => (Nearest, None),
        Some(Checked::Valid(MinFilter::Linear)) => (Linear, None),
        Some(Checked::Valid(MinFilter::NearestMipmapNearest)) => (Nearest, Some(Nearest)),
        Some(Checked::Valid(MinFilter::NearestMipmapLinear)) => (Nearest, Some(Linear)),
        Some(Checked::Valid(MinFilter::LinearMipmapNearest)) => (Linear, Some(Nearest)),
        _ => (Linear, Some(Linear)),
    };
    let magnify = if sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)) { Nearest } else { Linear };
    (magnify == Nearest || mip.is_none()).then_some(SlotFilter { magnify, minify, mip })
}

/// Packers quantize UVs to integers and rely on each map's transform to restore them. This applies it to the mesh.
pub fn restore_quantized_uvs(root: &json::Root, mesh: &mut Mesh) {
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let uvs = primitives.filter_map(|primitive| primitive.attributes.get(&Checked::Valid(Semantic::TexCoords(0))));
    let is_integer =
        |uvs: &json::Accessor| !matches!(&uvs.component_type, Checked::Valid(kind) if kind.0 == ComponentType::F32);
    let is_quantized = uvs.filter_map(|index| root.accessors.get(index.value())).any(is_integer);
    if !is_quantized || !root.extensions_required.iter().any(|name| name == QUANTIZATION) {
        return;
    }
    let dequantizations: Vec<Affine2> = mesh.slots.iter_mut().map(take_dequantization).collect();
    let mut is_done = vec![false; mesh.vertices.len()];
    for part in &mesh.parts {
        for &index in &mesh.indices[part.indices.start as usize..part.indices.end as usize] {
            if !std::mem::replace(&mut is_done[index as usize], true) {
                let restore = |uv: [f32; 2]| dequantizations[part.slot].transform_point2(Vec2::from(uv)).into();
                mesh.vertices[index as usize].uvs = mesh.vertices[index as usize].uvs.map(restore);
            }
        }
    }
}

/// Returns the transform of a slot's first image, and factors it out of all the slot's images.
fn take_dequantization(slot: &mut Slot) -> Affine2 {
    let images = slot.maps.iter().filter(|(_, image)| image.source.is_some());
    let first = images.min_by_key(|(map, _)| **map as usize).map(|(_, image)| image.placement.transform);
    let dequantization = first.filter(|first| first.inverse().is_finite()).unwrap_or_default();
    for uv_transform in
        slot.maps.values_mut().filter(|image| image.source.is_some()).map(|image| &mut image.placement.transform)
    {
        *uv_transform =
            if *uv_transform == dequantization { Affine2::IDENTITY } else { *uv_transform * dequantization.inverse() };
    }
    slot.has_restored_uvs = dequantization != Affine2::IDENTITY;
    dequantization
}
