//! What a mesh file's material does to the texels of one of its maps.

use std::hash::{Hash, Hasher};

use glam::{Affine2, Mat2, UVec2, Vec2, Vec3, Vec4};

/// How high white stands above black in a bump map, as a fraction of the image's width.
const BUMP_HEIGHT: f32 = 0.02;
/// How far the channels of a height may differ, as in a tinted JPEG. Those of a flat normal differ by 0.5.
const GREY_TOLERANCE: f32 = 0.2;
/// The shortest length that 8 bits hold within 1%.
const MIN_8_BIT_LENGTH: f32 = 0.2;

/// Applied once, as the map is loaded, so that a shader needs no more bindings for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adjustment {
    /// The one channel that holds the map, in an image that packs several.
    pub channel: Option<usize>,
    /// Multiplies every texel, in linear light.
    pub factor: [f32; 4],
    /// Is then added to red, green and blue.
    pub offset: f32,
    /// Set for a normal map. Multiplies the X and Y of each normal.
    pub tilt: Option<Mat2>,
    /// Whether the result is a distance, which matters however small it is.
    pub is_length: bool,
}

impl Default for Adjustment {
    fn default() -> Self {
        Self::times([1.0; 4])
    }
}

impl Eq for Adjustment {}

impl Hash for Adjustment {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.channel.hash(state);
        self.tilt.is_some().hash(state);
    }
}

impl Adjustment {
    pub fn times(factor: [f32; 4]) -> Self {
        let factor = factor.map(|value| if value.is_finite() { value } else { 1.0 });
        Self { channel: None, factor, offset: 0.0, tilt: None, is_length: false }
    }

    /// For a normal map that lies on the mesh with this UV transform. Its normals turn and mirror with it.
    pub fn of_normals(strength: f32, transform: Affine2) -> Self {
        let inverse = transform.matrix2.inverse();
        // V runs down the image, and a normal's Y up it.
        let flip = Vec2::new(1.0, -1.0);
        let right = (inverse.x_axis * flip).normalize_or(Vec2::X);
        let up = (-inverse.y_axis * flip).normalize_or(Vec2::Y);
        let strength = if strength.is_finite() { strength } else { 1.0 };
        Self { tilt: Some(Mat2::from_cols(right, up) * strength), ..Self::default() }
    }

    /// Whether a result can lie outside 0..1, or is too fine for 8 bits.
    pub fn needs_floats(&self) -> bool {
        let is_bright = self.factor[..3].iter().any(|&factor| factor + self.offset > 1.0 + 1e-6) || self.offset > 1.0;
        is_bright || (self.is_length && self.factor[0] > 0.0 && self.factor[0] < MIN_8_BIT_LENGTH)
    }

    /// The function from a position to its adjusted texel. A normal map that is grey is read as heights.
    pub(super) fn apply(&self, size: UVec2, stored: impl Fn(u32, u32) -> Vec4) -> impl Fn(u32, u32) -> Vec4 {
        let is_grey = |texel: Vec4| texel.truncate().max_element() - texel.truncate().min_element() < GREY_TOLERANCE;
        let is_height = self.tilt.is_some() && (0..size.y).all(|y| (0..size.x).all(|x| is_grey(stored(x, y))));
        let Self { channel, factor, offset, tilt, .. } = *self;
        move |x, y| {
            let texel = stored(x, y);
            let Some(tilt) = tilt.filter(|tilt| is_height || *tilt != Mat2::IDENTITY) else {
                let picked = channel.map_or(texel, |channel| Vec4::splat(texel[channel]).with_w(1.0));
                return picked * Vec4::from(factor) + Vec3::splat(offset).extend(0.0);
            };
            let normal = if is_height {
                let height = |x: u32, y: u32| stored(x % size.x, y % size.y).x;
                let leftwards = height(x + size.x - 1, y) - height(x + 1, y);
                let downwards = height(x, y + 1) - height(x, y + size.y - 1);
                (Vec2::new(leftwards, downwards) * size.as_vec2() * 0.5 * BUMP_HEIGHT).extend(1.0)
            } else {
                let normal = 2.0 * texel.truncate() - 1.0;
                let has_z = normal.z > 0.01;
                if has_z { normal } else { normal.with_z((1.0 - normal.truncate().length_squared()).max(0.0).sqrt()) }
            };
            (0.5 + 0.5 * (tilt * normal.truncate()).extend(normal.z).normalize_or(Vec3::Z)).extend(texel.w)
        }
    }
}
