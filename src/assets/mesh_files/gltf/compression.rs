//! meshopt and Draco. What they pack is unpacked into new buffers, so that the rest reads a plain file.

use std::collections::HashMap;

use draco_core::decode_limits::DecodeLimits;
use draco_core::{DecoderBuffer, MeshDecoder};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, Filter};
use serde::Deserialize;

use super::accessors::{Buffers, entry};
use crate::assets::mesh_files::MAX_TRIANGLES;

pub const DRACO: &str = "KHR_draco_mesh_compression";
pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// meshopt packs no more than this many bytes into one.
const DENSEST: usize = 1100;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshoptView {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DracoPrimitive {
    buffer_view: Index<json::buffer::View>,
    attributes: HashMap<Checked<Semantic>, u32>,
}

/// Such a buffer is only for readers that cannot unpack, and need not exist.
pub fn is_fallback(buffer: &json::Buffer) -> bool {
    let mut extensions =
        buffer.extensions.iter().flat_map(|all| MESHOPT.iter().filter_map(|name| all.others.get(*name)));
    extensions.any(|extension| extension["fallback"] == true)
}

pub fn expand(root: &mut json::Root, data: &mut Vec<Vec<u8>>) -> Result<(), String> {
    for view in &mut root.buffer_views {
        let packed = view.extensions.as_ref().and_then(|all| MESHOPT.iter().find_map(|name| all.others.get(*name)));
        let Some(packed) = packed else { continue };
        let bytes = unpack_view(packed, data).map_err(|why| format!("its meshopt data is damaged: {why}"))?;
        (view.buffer, view.byte_offset) = (Index::new(data.len() as u32), None);
        data.push(bytes);
    }
    let mut meshes = std::mem::take(&mut root.meshes);
    let mut room = MAX_TRIANGLES;
    for primitive in meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        unpack_primitive(primitive, root, data, &mut room)
            .map_err(|why| format!("its Draco data cannot be read: {why}"))?;
    }
    root.meshes = meshes;
    Ok(())
}

type Fault = Box<dyn std::error::Error>;

fn unpack_view(packed: &serde_json::Value, data: &[Vec<u8>]) -> Result<Vec<u8>, Fault> {
    let view = MeshoptView::deserialize(packed)?;
    let source = data.get(view.buffer).and_then(|buffer| buffer.get(view.byte_offset..)?.get(..view.byte_length));
    let source = source.ok_or("it lies outside its buffer")?;
    if view.count.saturating_mul(view.byte_stride) > DENSEST * source.len() {
        return Err("it is too short for its count".into());
    }
    let (workspace, filter) = (&mut Workspace::default(), view.filter.as_deref().unwrap_or("NONE"));
    if view.mode != "ATTRIBUTES" {
        let mode = codec::Mode::parse(&view.mode)?;
        return Ok(codec::decode_buffer_view(mode, Filter::None, view.count, view.byte_stride, source, workspace)?);
    }
    // The crate's own decoder of views knows only the older extension, without its second codec and its colour filter.
    let mut bytes = codec::decode_vertex_buffer(view.count, view.byte_stride, source, workspace)?;
    let unfilter = match filter {
        "NONE" => return Ok(bytes),
        "OCTAHEDRAL" => codec::decode_filter_oct,
        "QUATERNION" => codec::decode_filter_quat,
        "EXPONENTIAL" => codec::decode_filter_exp,
        "COLOR" => codec::decode_filter_color,
        _ => return Err(format!("there is no filter {filter}").into()),
    };
    unfilter(&mut bytes, view.count, view.byte_stride, workspace)?;
    Ok(bytes)
}

/// `room` is how many triangles the file may still have.
fn unpack_primitive(
    primitive: &mut Primitive,
    root: &mut json::Root,
    data: &mut Vec<Vec<u8>>,
    room: &mut usize,
) -> Result<(), Fault> {
    let Some(packed) = primitive.extensions.as_ref().and_then(|all| all.others.get(DRACO)) else { return Ok(()) };
    let (packed, mut mesh) = (DracoPrimitive::deserialize(packed)?, draco_core::Mesh::new());
    let limits = DecodeLimits::default().with_max_faces(*room as u64).with_max_points(3 * *room as u64);
    let source = Buffers { root, data }.view(packed.buffer_view)?;
    MeshDecoder::new().decode(&mut DecoderBuffer::new(source).with_limits(limits), &mut mesh)?;
    *room = room.saturating_sub(mesh.num_faces());

    for (semantic, id) in packed.attributes {
        let Some(index) = primitive.attributes.get_mut(&semantic) else { continue };
        let accessor = entry(&root.accessors, *index, "accessor")?.clone();
        let attribute = mesh.attribute_by_unique_id(id).ok_or("an attribute is missing")?;
        let (Checked::Valid(shape), Checked::Valid(component)) = (accessor.type_, &accessor.component_type) else {
            return Err("an attribute has an unknown type".into());
        };
        let largest = match component.0 {
            _ if !accessor.normalized => 1.0,
            ComponentType::I8 => f32::from(i8::MAX),
            ComponentType::U8 => f32::from(u8::MAX),
            ComponentType::I16 => f32::from(i16::MAX),
            ComponentType::U16 => f32::from(u16::MAX),
            ComponentType::U32 | ComponentType::F32 => 1.0,
        };
        let values = attribute.read_f32s(mesh.num_points(), shape.multiplicity());
        let bytes = values.into_iter().flat_map(|value| (value / largest).to_le_bytes()).collect();
        *index = push(root, data, accessor, (ComponentType::F32, mesh.num_points()), bytes);
    }
    let corners = mesh.faces().iter().flatten().flat_map(|corner| corner.0.to_le_bytes()).collect();
    let accessor = entry(&root.accessors, primitive.indices.ok_or("it has no indices")?, "accessor")?.clone();
    primitive.indices = Some(push(root, data, accessor, (ComponentType::U32, 3 * mesh.num_faces()), corners));
    primitive.mode = Checked::Valid(Mode::Triangles);
    Ok(())
}

/// Adds an accessor like `like`, with a buffer of its own.
fn push(
    root: &mut json::Root,
    data: &mut Vec<Vec<u8>>,
    like: json::Accessor,
    (component, count): (ComponentType, usize),
    bytes: Vec<u8>,
) -> Index<json::Accessor> {
    let view = root.push(json::buffer::View {
        buffer: Index::new(data.len() as u32),
        byte_length: bytes.len().into(),
        byte_offset: None,
        byte_stride: None,
        name: None,
        target: None,
        extensions: None,
        extras: None,
    });
    data.push(bytes);
    let component_type = Checked::Valid(GenericComponentType(component));
    let (buffer_view, count) = (Some(view), count.into());
    root.push(json::Accessor { buffer_view, byte_offset: None, count, component_type, normalized: false, ..like })
}
