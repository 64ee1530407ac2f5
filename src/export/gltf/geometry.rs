//! Writes a primitive's vertices and triangles.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::buffer::Buffer;
use super::file::Surface;

/// Unless it `has_normals`, a viewer shades it flat.
pub fn primitive(Surface { mesh, has_tangents, material }: &Surface, has_normals: bool, buffer: &mut Buffer) -> Json {
    let vertices = || mesh.vertices.iter();
    let mut attributes = json!({ "POSITION": buffer.positions(vertices().map(|vertex| Vec3::from(vertex.position))) });
    if has_normals {
        attributes["NORMAL"] = buffer.attribute(vertices().map(|vertex| vertex.normal)).into();
    }
    attributes["TEXCOORD_0"] = buffer.attribute(vertices().map(|vertex| vertex.uvs[0])).into();
    if *has_tangents {
        attributes["TANGENT"] = buffer.attribute(vertices().map(|vertex| vertex.tangent)).into();
    }
    let indices = buffer.indices(mesh.triangles.as_flattened(), mesh.vertices.len());
    json!({ "attributes": attributes, "indices": indices, "material": material })
}
