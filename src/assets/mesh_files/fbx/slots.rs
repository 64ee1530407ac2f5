//! An FBX file's materials.

use std::path::Path;

use glam::Affine2;

use super::vector;
use crate::assets::{ImageSource, Placement, Slot, SlotImage};
use crate::files::{self, Reads};
use crate::graph::SlotMap;

pub fn read(scene: &ufbx::Scene, material: &ufbx::Material, mesh: &ufbx::Mesh, path: &Path, reads: &mut Reads) -> Slot {
    let (pbr, mut slot) = (&material.pbr, Slot { name: material.element.name.to_string(), ..Slot::default() });
    let glow = if pbr.emission_factor.has_value { pbr.emission_factor.value_vec4.x } else { 1.0 };
    let maps = [
        (SlotMap::BaseColor, &pbr.base_color, Some(1.0)),
        (SlotMap::Metallic, &pbr.metalness, Some(1.0)),
        (SlotMap::Roughness, &pbr.roughness, Some(1.0)),
        (SlotMap::Emission, &pbr.emission_color, Some(glow)),
        (SlotMap::Normal, &pbr.normal_map, None),
        (SlotMap::Occlusion, &pbr.ambient_occlusion, None),
    ];
    for (map, own, scale) in maps {
        let texture = own.texture.as_ref().and_then(|texture| texture.file_textures.first());
        let ufbx::Vec4 { x, y, z, .. } = own.value_vec4;
        let plain = scale.filter(|_| own.has_value).map(|scale| {
            let [r, g, b] =
                if own.value_components == 1 { [x; 3] } else { [x, y, z] }.map(|value| (value * scale) as f32);
            SlotImage::plain([r, g, b, 1.0])
        });
        let (level, is_blenders) =
            (scale.unwrap_or(1.0) as f32, scene.metadata.exporter == ufbx::Exporter::BlenderBinary);
        let image = texture
            .map(|texture| SlotImage::placed(source(texture, path, reads), placement(texture, mesh, is_blenders)));
        let image = image.map(|image| SlotImage { factor: [level, level, level, 1.0], ..image });
        slot.maps.extend(image.or(plain).map(|image| (map, image)));
    }
    slot
}

/// A path is often that of the artist's own computer, so the image is also looked for where it would be handed over.
fn source(texture: &ufbx::Texture, path: &Path, reads: &mut Reads) -> ImageSource {
    if !texture.content.is_empty() {
        return ImageSource::Embedded(path.to_owned(), (*texture.content).into());
    }
    let written =
        if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename };
    let (folder, name) = (files::folder_of(path), written.rsplit(['/', '\\']).next().unwrap_or_default());
    let beside = [folder.to_owned(), folder.join("textures"), folder.join("Textures"), path.with_extension("fbm")];
    let named = files::resolve(folder, written);
    let places = [named.clone()].into_iter().chain(beside.map(|folder| files::resolve(&folder, name)));
    ImageSource::File(places.into_iter().find(|place| reads.is_file(place)).unwrap_or(named))
}

fn placement(texture: &ufbx::Texture, mesh: &ufbx::Mesh, is_blenders: bool) -> Placement {
    let ufbx::Transform { translation, rotation, scale } = texture.uv_transform;
    let (scale, angle) = (vector(scale).truncate(), 2.0 * rotation.z.atan2(rotation.w) as f32);
    // Blender writes the inverse of both, and radians where degrees belong.
    let (scale, angle) = if is_blenders { (scale.recip(), -angle.to_degrees()) } else { (scale, angle) };
    Placement {
        uv_set: mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set).unwrap_or(0),
        transform: Affine2::from_scale_angle_translation(scale, angle, vector(translation).truncate()),
        wrap: [texture.wrap_u, texture.wrap_v].map(|mode| usize::from(mode == ufbx::WrapMode::Clamp)),
    }
    .with_rising_v()
}
