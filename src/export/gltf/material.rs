//! Writes one slot's glTF material and its images.

use glam::{Vec3, Vec4};
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::baker::Baker;
use super::file::{MaterialImage, Primitive};
use super::losses;
use super::values::Values;
use crate::color::linear_to_srgb;
use crate::compile::Blend;
use crate::diagnostic::{Diagnostic, Problems};
use crate::export::encoding;
use crate::library::LitInput;

/// A normal map that leans less than this is flat. An 8-bit map's own flat normal leans by 1/255.
const MAX_FLAT_TILT: f32 = 0.006;
const PBR: &str = "pbrMetallicRoughness";

/// The keys that lead from a material to one of its objects.
pub type Keys<'k> = &'k [&'static str];

/// How a texture holds a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channels {
    Srgb,
    Red,
    Green,
    Alpha,
}

/// The keys of a factor and of the texture that multiplies it.
#[derive(Clone, Copy)]
pub struct Property {
    pub factor: &'static str,
    pub texture: &'static str,
    pub channels: Channels,
}

pub struct MaterialWriter<'b> {
    pub baker: Baker<'b>,
    material: Json,
    images: Vec<MaterialImage>,
    /// Whether anything in the material depends on the UVs or the tangents of the maps.
    pub is_mapped: bool,
    pub needs_tangents: bool,
}

fn srgb(color: Vec3) -> Vec3 {
    color.map(linear_to_srgb)
}

impl<'b> MaterialWriter<'b> {
    /// The slot's mesh and material, but for the material's name and sides.
    pub fn write(baker: Baker<'b>, blend: Blend, warnings: &mut Vec<Diagnostic>) -> Result<Primitive, Problems> {
        let mut writer =
            Self { baker, material: json!({}), images: Vec::new(), is_mapped: false, needs_tangents: false };
        if !writer.baker.is_lit() {
            let color = writer.baker.finished_color()?;
            writer.unlit(color, blend)?;
        } else if blend == Blend::Multiply
            || writer.baker.has(LitInput::Unlit) && writer.single_value(LitInput::Unlit)?.x >= 0.5
        {
            let color = writer.baker.input("color")?;
            writer.unlit(color, blend)?;
        } else {
            writer.lit(blend)?;
        }
        let Self { mut baker, material, images, is_mapped, needs_tangents } = writer;
        warnings.append(&mut baker.warnings);
        let mesh = if is_mapped { baker.into_mapped_mesh(needs_tangents)? } else { baker.into_mesh() };
        Ok(Primitive { mesh, has_tangents: needs_tangents, material, images })
    }

    fn unlit(&mut self, mut color: Values, blend: Blend) -> Result<(), Problems> {
        let mut alpha = self.alpha(blend)?;
        if blend == Blend::Additive {
            color = Values::combine(&[&color, &alpha], |texel| color.at(texel) * alpha.at(texel));
            alpha = Values::Constant(Vec3::ZERO);
        }
        if blend == Blend::Multiply {
            // Black, with the opacity that takes away as much light.
            let darkening = |texel| Vec3::splat((1.0 - color.at(texel)).dot(Vec3::new(0.2126, 0.7152, 0.0722)));
            alpha = Values::combine(&[&color, &alpha], |texel| alpha.at(texel) * darkening(texel)).clamped(1.0);
            color = Values::Constant(Vec3::ZERO);
        }
        if matches!(blend, Blend::Additive | Blend::Premultiplied) {
            // The least opacity that gives the same light over black.
            let glow = color.clamped(1.0);
            alpha = Values::combine(&[&glow, &alpha], |texel| {
                alpha.at(texel).max(Vec3::splat(glow.at(texel).max_element()))
            });
            color = Values::combine(&[&glow, &alpha], |texel| glow.at(texel) / alpha.at(texel).x);
        }
        self.base_color(&color, &alpha)?;
        // For a viewer that lacks the extension.
        self.set(&[PBR], "metallicFactor", 0.0);
        self.set(&["extensions"], "KHR_materials_unlit", json!({}));
        Ok(())
    }

    fn lit(&mut self, blend: Blend) -> Result<(), Problems> {
        let left_out = losses::of_lit_inputs(self.baker.graph, self.baker.analysis, self.baker.output);
        self.baker.warnings.extend(left_out);
        let mut color = self.baker.input("color")?;
        let alpha = self.alpha(blend)?;
        if blend == Blend::Premultiplied {
            // glTF multiplies by alpha again. A metal's colour is that of its reflections, and so is left alone.
            let metallic = self.fraction(LitInput::Metallic)?;
            color = Values::combine(&[&color, &alpha, &metallic], |texel| {
                (color.at(texel) / alpha.at(texel).x.max(f32::EPSILON)).lerp(color.at(texel), metallic.at(texel).x)
            });
        }
        self.base_color(&color, &alpha)?;
        self.occlusion_roughness_metallic()?;
        self.normal_map(&[], "normalTexture", LitInput::Normal)?;
        self.emission()?;
        self.lobes()
    }

    /// Writes the alpha mode, and gives the alpha that goes with it.
    fn alpha(&mut self, blend: Blend) -> Result<Values, Problems> {
        match blend {
            Blend::Opaque => Ok(Values::ONE),
            Blend::Over | Blend::Additive | Blend::Premultiplied | Blend::Multiply => {
                self.set(&[], "alphaMode", "BLEND");
                Ok(self.baker.input("alpha")?.clamped(1.0))
            }
            Blend::Clip => {
                let alpha = self.baker.input("alpha")?;
                let cutoff = self.baker.input("cutoff")?;
                self.set(&[], "alphaMode", "MASK");
                if !cutoff.varies() && cutoff.at(0).x > 0.0 && cutoff.at(0).x <= 1.0 {
                    self.set(&[], "alphaCutoff", cutoff.at(0).x);
                    return Ok(alpha.clamped(1.0));
                }
                // Any other cutoff is folded into the alpha, around glTF's default of 0.5.
                Ok(Values::combine(&[&alpha, &cutoff], |texel| alpha.at(texel) - cutoff.at(texel) + 0.5).clamped(1.0))
            }
        }
    }

    fn base_color(&mut self, color: &Values, alpha: &Values) -> Result<(), Diagnostic> {
        let color = color.clamped(1.0);
        self.set(&[PBR], "baseColorFactor", json!(color.factor().extend(alpha.factor().x).to_array()));
        if color.varies() || alpha.varies() {
            let texel = |texel: usize| srgb(color.over_factor(texel)).extend(alpha.over_factor(texel).x);
            let png = self.png(true, texel)?;
            self.add_texture(&[PBR], "baseColorTexture", png);
        }
        Ok(())
    }

    /// The three share one image, as most engines expect.
    fn occlusion_roughness_metallic(&mut self) -> Result<(), Problems> {
        let occlusion = self.fraction(LitInput::Occlusion)?;
        let roughness = self.fraction(LitInput::Roughness)?;
        let metallic = self.fraction(LitInput::Metallic)?;
        self.set(&[PBR], "roughnessFactor", roughness.factor().x);
        self.set(&[PBR], "metallicFactor", metallic.factor().x);
        let mut users = Vec::new();
        if roughness.varies() || metallic.varies() {
            users.push(vec![PBR, "metallicRoughnessTexture"]);
        }
        // Occlusion has no factor, so even a constant needs an image.
        if occlusion.varies() || occlusion.at(0).x < 0.999 {
            users.push(vec!["occlusionTexture"]);
        }
        if !users.is_empty() {
            let texel = |texel: usize| {
                Vec4::new(occlusion.at(texel).x, roughness.over_factor(texel).x, metallic.over_factor(texel).x, 1.0)
            };
            let png = self.png(occlusion.varies() || roughness.varies() || metallic.varies(), texel)?;
            self.images.push(MaterialImage { png, users });
        }
        Ok(())
    }

    fn emission(&mut self) -> Result<(), Problems> {
        let emission = self.amount(LitInput::Emission)?;
        let peak = emission.peak();
        if peak > 1.0 {
            self.set(&["extensions", "KHR_materials_emissive_strength"], "emissiveStrength", peak);
        }
        if peak > 0.0 {
            let property = Property { factor: "emissiveFactor", texture: "emissiveTexture", channels: Channels::Srgb };
            self.property(&[], property, &emission.map(|color| color / peak.max(1.0)).clamped(1.0))?;
        }
        Ok(())
    }

    /// An input that is from 0 to 1.
    pub fn fraction(&mut self, input: LitInput) -> Result<Values, Problems> {
        Ok(self.baker.input(input.name())?.clamped(1.0))
    }

    /// An input that is 0 or more.
    pub fn amount(&mut self, input: LitInput) -> Result<Values, Problems> {
        Ok(self.baker.input(input.name())?.clamped(f32::MAX))
    }

    /// An input that glTF has no texture for.
    pub fn single_value(&mut self, input: LitInput) -> Result<Vec3, Problems> {
        let values = self.amount(input)?;
        if values.varies() {
            let message = "glTF has one value of this for a whole material, so it gets the average";
            self.baker.warnings.push(losses::on_input(input.name(), message));
        }
        Ok(values.mean())
    }

    pub fn set(&mut self, parent: Keys<'_>, key: &str, value: impl Into<Json>) {
        let parent = parent.iter().fold(&mut self.material, |object, step| &mut object[*step]);
        parent[key] = value.into();
    }

    /// Writes a factor, and a texture if the values vary. The factor is then their peak.
    pub fn property(&mut self, parent: Keys<'_>, property: Property, values: &Values) -> Result<(), Diagnostic> {
        let factor = if values.varies() { Vec3::splat(values.peak()) } else { values.at(0) };
        let is_color = property.channels == Channels::Srgb;
        self.set(parent, property.factor, if is_color { json!(factor.to_array()) } else { json!(factor.x) });
        if values.varies() {
            let png = self.png(true, |texel| {
                let value = values.at(texel) / factor;
                match property.channels {
                    Channels::Srgb => srgb(value).extend(1.0),
                    Channels::Red | Channels::Green => value.extend(1.0),
                    Channels::Alpha => Vec3::ONE.extend(value.x),
                }
            })?;
            self.add_texture(parent, property.texture, png);
        }
        Ok(())
    }

    /// Writes a normal map, unless it would be flat.
    pub fn normal_map(&mut self, parent: Keys<'_>, key: &'static str, input: LitInput) -> Result<(), Problems> {
        let is_tilted = |normal: &Vec3| normal.z < 0.0 || normal.truncate().abs().max_element() > MAX_FLAT_TILT;
        let normals = self.baker.tangent_space_normal(input.name())?;
        if let Some(normals) = normals.filter(|normals| normals.all().iter().any(is_tilted)) {
            let png = self.png(normals.varies(), |texel| (normals.at(texel) * 0.5 + 0.5).extend(1.0))?;
            self.add_texture(parent, key, png);
            self.is_mapped = true;
            self.needs_tangents = true;
        }
        Ok(())
    }

    /// Encodes a map from the values that it stores. One that does not vary has a single texel.
    pub fn png(&mut self, varies: bool, texel: impl Fn(usize) -> Vec4) -> Result<Vec<u8>, Diagnostic> {
        self.is_mapped |= varies;
        let side = if varies { self.baker.side } else { 1 };
        let pixel = |x: u32, y: u32| {
            Rgba(texel(y as usize * side as usize + x as usize).to_array().map(|value| (value * 255.0).round() as u8))
        };
        encoding::png(RgbaImage::from_fn(side, side, pixel).into())
    }

    pub fn add_texture(&mut self, parent: Keys<'_>, key: &'static str, png: Vec<u8>) {
        let mut keys = parent.to_vec();
        keys.push(key);
        self.images.push(MaterialImage { png, users: vec![keys] });
    }
}
