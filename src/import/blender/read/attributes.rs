//! Which UV set or colour set a name stands for. Blender's nodes name an attribute, and exported meshes only number them.

use std::collections::BTreeMap;

use crate::import::blender::file::{BlendFile, Record};

/// How a mesh stores one kind of attribute.
pub struct AttributeKind {
    /// The mesh's fields that hold layers, and the types of those layers, before 5.0.
    layer_fields: &'static [&'static str],
    layer_types: &'static [i32],
    /// The domains and the types of attributes, since 5.0.
    domains: &'static [i32],
    data_types: &'static [i32],
}

const POINT: i32 = 0;
const FACE_CORNER: i32 = 3;

/// `MLoopUV` before 3.5, and then a pair of floats.
pub const UV_MAP: AttributeKind =
    AttributeKind { layer_fields: &["ldata"], layer_types: &[16, 49], domains: &[FACE_CORNER], data_types: &[6] };
/// Of bytes, or of floats.
pub const COLOR: AttributeKind = AttributeKind {
    layer_fields: &["vdata", "ldata"],
    layer_types: &[17, 47],
    domains: &[POINT, FACE_CORNER],
    data_types: &[9, 10],
};

impl AttributeKind {
    /// The position of each name among a mesh's attributes of this kind. A name on which the file's meshes disagree is
    /// left out.
    pub fn positions(&self, file: &BlendFile) -> BTreeMap<String, usize> {
        let mut positions: BTreeMap<String, Option<usize>> = BTreeMap::new();
        for (position, name) in file.datablocks(b"ME").flat_map(|mesh| self.names(mesh).enumerate()) {
            positions.entry(name).or_insert(Some(position)).take_if(|known| *known != position);
        }
        positions.into_iter().filter_map(|(name, position)| Some((name, position?))).collect()
    }

    fn names(&self, mesh: Record<'_>) -> impl Iterator<Item = String> {
        let layers =
            self.layer_fields.iter().filter_map(move |field| mesh.inner(field)).flat_map(|data| data.array("layers"));
        let layers = layers.filter(|layer| self.layer_types.contains(&layer.int("type")));
        let is_of_kind = |attribute: &Record| {
            self.data_types.contains(&attribute.int("data_type")) && self.domains.contains(&attribute.int("domain"))
        };
        let attributes =
            mesh.inner("attribute_storage").into_iter().flat_map(|storage| storage.array("dna_attributes"));
        let attributes = attributes.filter(is_of_kind).map(|attribute| attribute.string("name"));
        layers.map(|layer| layer.text("name")).chain(attributes)
    }
}
