//! Lays out a binary glTF file.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::buffer::Buffer;
use super::slot_mesh::SlotMesh;
use super::{geometry, rig};
use crate::assets::LoadedObject;
use crate::diagnostic::Diagnostic;

// OpenGL's names for glTF's numbers.
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const CLAMP_TO_EDGE: u32 = 33071;

/// The file's header and those of its two chunks, in bytes.
const HEADERS_SIZE: usize = 12 + 8 + 8;

/// One slot's triangles and material.
pub struct Primitive {
    pub mesh: SlotMesh,
    pub has_tangents: bool,
    /// Without its references to textures.
    pub material: Json,
    pub images: Vec<MaterialImage>,
}

pub struct MaterialImage {
    pub png: Vec<u8>,
    /// For each of the material's textures that shows it, the keys that lead there.
    pub users: Vec<Vec<&'static str>>,
}

/// The triangles that use one of the file's materials.
pub struct Surface {
    pub mesh: SlotMesh,
    pub has_tangents: bool,
    pub material: usize,
}

/// The file's nodes, and what they place and move.
#[derive(Default)]
pub struct Hierarchy {
    pub roots: Vec<usize>,
    pub nodes: Vec<Json>,
    pub meshes: Vec<Json>,
    pub skins: Vec<Json>,
    pub animations: Vec<Json>,
}

#[derive(Default)]
pub struct GlbFile {
    buffer: Buffer,
    images: Vec<Json>,
    materials: Vec<Json>,
}

impl GlbFile {
    pub fn encode(name: &str, object: &LoadedObject, primitives: Vec<Primitive>) -> Result<Vec<u8>, Diagnostic> {
        if primitives.is_empty() {
            return Err(Diagnostic::error("the mesh has no visible triangles to export"));
        }
        let mut file = Self::default();
        let surfaces: Vec<Surface> = primitives.into_iter().map(|primitive| file.add_material(primitive)).collect();
        let hierarchy = match object.mesh.rig.as_ref().filter(|rig| !rig.pieces.is_empty()) {
            Some(rig) => rig::hierarchy(name, rig, &object.pose, &surfaces, &mut file.buffer)?,
            None => file.single_node(name, &surfaces),
        };
        let mut text = file.document(hierarchy).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let length = u32::try_from(HEADERS_SIZE + text.len() + file.buffer.bytes.len()).map_err(|_| {
            Diagnostic::error("the file would be larger than the 4 GB that glTF allows").help("choose a smaller size")
        })?;
        let mut bytes = Vec::with_capacity(length as usize);
        bytes.extend_from_slice(b"glTF");
        bytes.extend(2_u32.to_le_bytes());
        bytes.extend(length.to_le_bytes());
        for (kind, chunk) in [(b"JSON", &text), (b"BIN\0", &file.buffer.bytes)] {
            bytes.extend((chunk.len() as u32).to_le_bytes());
            bytes.extend_from_slice(kind);
            bytes.extend_from_slice(chunk);
        }
        Ok(bytes)
    }

    fn single_node(&mut self, name: &str, surfaces: &[Surface]) -> Hierarchy {
        let primitives =
            Vec::from_iter(surfaces.iter().map(|surface| geometry::primitive(surface, true, &mut self.buffer)));
        Hierarchy {
            roots: vec![0],
            nodes: vec![json!({ "name": name, "mesh": 0 })],
            meshes: vec![json!({ "name": name, "primitives": primitives })],
            ..Hierarchy::default()
        }
    }

    /// glTF allows no empty list, so those are left out.
    fn document(&self, Hierarchy { roots, nodes, meshes, skins, animations }: Hierarchy) -> Json {
        let mut document = json!({
            "asset": { "version": "2.0", "generator": "Matsmith" },
            "scene": 0,
            "scenes": [{ "nodes": roots }],
            "nodes": nodes,
            "meshes": meshes,
            "materials": self.materials,
            "accessors": self.buffer.accessors,
            "bufferViews": self.buffer.views,
            "buffers": [{ "byteLength": self.buffer.bytes.len() }],
        });
        for (key, list) in [("skins", skins), ("animations", animations)] {
            if !list.is_empty() {
                document[key] = list.into();
            }
        }
        if !self.images.is_empty() {
            let textures: Vec<Json> =
                (0..self.images.len()).map(|image| json!({ "source": image, "sampler": 0 })).collect();
            document["images"] = json!(self.images);
            document["textures"] = json!(textures);
            document["samplers"] = json!([{
                "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE,
            }]);
        }
        let extensions = self.materials.iter().filter_map(|material| material["extensions"].as_object());
        let used: BTreeSet<&String> = extensions.flat_map(|extensions| extensions.keys()).collect();
        if !used.is_empty() {
            document["extensionsUsed"] = json!(used);
        }
        document
    }

    fn add_material(&mut self, primitive: Primitive) -> Surface {
        let Primitive { mesh, has_tangents, mut material, images } = primitive;
        for MaterialImage { png, users } in images {
            let view = self.buffer.view(png);
            for keys in &users {
                let user = keys.iter().fold(&mut material, |object, key| &mut object[*key]);
                *user = json!({ "index": self.images.len() });
            }
            // Importers name the files that they unpack after this, so it is unique and holds no user's text.
            let role = users.first().and_then(|keys| keys.last()).map_or("", |key| key.trim_end_matches("Texture"));
            let name = format!("{role}_{}", self.materials.len());
            self.images.push(json!({ "name": name, "bufferView": view, "mimeType": "image/png" }));
        }
        self.materials.push(material);
        Surface { mesh, has_tangents, material: self.materials.len() - 1 }
    }
}
