//! The maps and factors of glTF's material extensions.

use serde::Deserialize;
use serde_json::Value;

use crate::assets::Adjustment;
use crate::graph::SlotMap;

pub const CLEARCOAT: &str = "KHR_materials_clearcoat";
pub const SHEEN: &str = "KHR_materials_sheen";
pub const TRANSMISSION: &str = "KHR_materials_transmission";
pub const VOLUME: &str = "KHR_materials_volume";
pub const IOR: &str = "KHR_materials_ior";
pub const SPECULAR: &str = "KHR_materials_specular";
pub const ANISOTROPY: &str = "KHR_materials_anisotropy";
pub const IRIDESCENCE: &str = "KHR_materials_iridescence";
pub const UNLIT: &str = "KHR_materials_unlit";

/// Where an extension keeps one of a slot's maps.
pub struct Source {
    pub map: SlotMap,
    pub extension: &'static str,
    /// The keys of its factor and its texture. Empty if it has none.
    factor: &'static str,
    pub texture: &'static str,
    /// The texture's one channel that holds it.
    channel: Option<usize>,
}

const fn source(
    map: SlotMap,
    extension: &'static str,
    factor: &'static str,
    texture: &'static str,
    channel: Option<usize>,
) -> Source {
    Source { map, extension, factor, texture, channel }
}

pub const SOURCES: [Source; 19] = [
    source(SlotMap::Clearcoat, CLEARCOAT, "clearcoatFactor", "clearcoatTexture", Some(0)),
    source(SlotMap::ClearcoatRoughness, CLEARCOAT, "clearcoatRoughnessFactor", "clearcoatRoughnessTexture", Some(1)),
    source(SlotMap::ClearcoatNormal, CLEARCOAT, "", "clearcoatNormalTexture", None),
    source(SlotMap::SheenColor, SHEEN, "sheenColorFactor", "sheenColorTexture", None),
    source(SlotMap::SheenRoughness, SHEEN, "sheenRoughnessFactor", "sheenRoughnessTexture", Some(3)),
    source(SlotMap::Transmission, TRANSMISSION, "transmissionFactor", "transmissionTexture", Some(0)),
    source(SlotMap::Thickness, VOLUME, "thicknessFactor", "thicknessTexture", Some(1)),
    source(SlotMap::AttenuationColor, VOLUME, "attenuationColor", "", None),
    source(SlotMap::AttenuationDistance, VOLUME, "attenuationDistance", "", None),
    source(SlotMap::Ior, IOR, "ior", "", None),
    source(SlotMap::Specular, SPECULAR, "specularFactor", "specularTexture", Some(3)),
    source(SlotMap::SpecularColor, SPECULAR, "specularColorFactor", "specularColorTexture", None),
    source(SlotMap::Anisotropy, ANISOTROPY, "anisotropyStrength", "anisotropyTexture", Some(2)),
    source(SlotMap::AnisotropyDirection, ANISOTROPY, "", "anisotropyTexture", None),
    source(SlotMap::AnisotropyRotation, ANISOTROPY, "anisotropyRotation", "", None),
    source(SlotMap::Iridescence, IRIDESCENCE, "iridescenceFactor", "iridescenceTexture", Some(0)),
    source(SlotMap::IridescenceIor, IRIDESCENCE, "iridescenceIor", "", None),
    source(
        SlotMap::IridescenceThickness,
        IRIDESCENCE,
        "iridescenceThicknessMaximum",
        "iridescenceThicknessTexture",
        Some(1),
    ),
    source(SlotMap::Unlit, UNLIT, "", "", None),
];

impl Source {
    /// What multiplies the texture, or stands in for it. `scale` is that of the node which has the material.
    pub fn adjustment(&self, extension: &Value, scale: f32) -> Adjustment {
        let has_texture = extension.get(self.texture).is_some();
        let given = &extension[self.factor];
        let [r, g, b, _] = self.map.neutral_color();
        let factor = given.as_f64().map(|number| [number as f32; 3]).or(Deserialize::deserialize(given).ok());
        let mut factor = glam::Vec3::from(factor.unwrap_or([r, g, b]));
        let mut offset = 0.0;
        match self.map {
            SlotMap::Unlit => factor = glam::Vec3::ONE,
            _ if self.factor.is_empty() && has_texture => factor = glam::Vec3::ONE,
            SlotMap::Thickness => factor *= scale,
            SlotMap::AnisotropyRotation => factor = factor.map(f32::to_degrees),
            SlotMap::IridescenceThickness if has_texture => {
                offset = extension["iridescenceThicknessMinimum"].as_f64().unwrap_or(100.0) as f32;
                factor -= offset;
            }
            _ => {}
        }
        Adjustment {
            channel: self.channel.filter(|_| has_texture),
            offset,
            is_length: matches!(self.map, SlotMap::Thickness | SlotMap::AttenuationDistance),
            ..Adjustment::times(factor.extend(1.0).into())
        }
    }
}
