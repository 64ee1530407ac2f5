//! FBX, converted to Y-up and metres. The nodes are flattened into one mesh, and each material is a slot.

mod blend_shapes;
mod rig;
mod slots;

use std::path::Path;

use glam::{DVec3, Mat3, Mat4, Vec3};
use indexmap::IndexSet;

use super::{check_triangles, mirroring_of, reason, with_rigged_tangents};
use crate::assets::geometry::{Geometry, MESH};
use crate::assets::slot_opacity::choose_alpha_modes;
use crate::assets::surface_frame::Smoothing;
use crate::assets::{Mesh, Vertex};
use crate::color::srgb_to_linear;
use crate::files::Reads;
use crate::memory;
use blend_shapes::BlendShapes;
use rig::LoadedPart;

/// The decoder's memory limit is this, plus `MEMORY_PER_FILE_BYTE` for each byte of the file.
const MIN_MEMORY_BUDGET: usize = 256 << 20;
const MEMORY_PER_FILE_BYTE: usize = 256;

fn allocator(file_size: usize) -> ufbx::AllocatorOpts {
    let memory_limit = file_size.saturating_mul(MEMORY_PER_FILE_BYTE).saturating_add(MIN_MEMORY_BUDGET);
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

pub fn read(bytes: &[u8], path: &Path, reads: &mut Reads) -> Result<Mesh, String> {
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // Makes every node's world transform the product of its parent's and its local one.
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        temp_allocator: allocator(bytes.len()),
        result_allocator: allocator(bytes.len()),
        ..Default::default()
    };
    let scene =
        ufbx::load_memory(bytes, options).map_err(|error| format!("it is not valid FBX: {}", error.description))?;
    let mesh_nodes = || scene.nodes.iter().filter_map(|node| Some((&**node, node.mesh.as_deref()?)));
    check_triangles(mesh_nodes().map(|(_, fbx_mesh)| fbx_mesh.num_triangles).sum())?;

    let mut mesh = Mesh::default();
    let mut materials = IndexSet::new();
    let mut rig = rig::read(&scene, bytes.len())?;
    for (node, fbx_mesh) in mesh_nodes() {
        if rig::has_dual_quaternion_skin(fbx_mesh) {
            let name = &node.element.name;
            mesh.warnings
                .push(format!("the dual quaternion skin of `{name}` is linear here, as in glTF and the engines"));
        }
        let to_world = matrix(&node.geometry_to_world);
        let transform = if rig.is_some() { mirroring_of(to_world) } else { to_world };
        let blend_shapes = (!fbx_mesh.blend_deformers.is_empty()).then(|| BlendShapes::new(fbx_mesh, transform));
        for part in fbx_mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let material = node.materials.get(part.index as usize);
            let (slot, is_new) = materials.insert_full(material.map(|material| material.element.typed_id));
            if is_new {
                let mut new_slot =
                    material.map(|material| slots::read(&scene, material, fbx_mesh, path, reads)).unwrap_or_default();
                let opacity = material.and_then(|material| slots::opacity(&scene, material, fbx_mesh, path, reads));
                mesh.warnings.extend(opacity.and_then(|opacity| new_slot.set_opacity(opacity)));
                mesh.slots.push(new_slot);
            }
            let corner_indices = triangles(fbx_mesh, part, transform.determinant() < 0.0);
            let corners = corners(fbx_mesh, &corner_indices, transform)?;
            let sources: Vec<u32> = corner_indices.iter().map(|&corner| fbx_mesh.vertex_indices[corner]).collect();
            let is_rigged = rig.is_some();
            let weld_key = |corner: usize| if is_rigged { sources[corner] } else { 0 };
            let geometry = Geometry::of_corners(corners.len(), |at| corners[at], |_| Smoothing::ByAngle, weld_key)
                .map_err(reason)?;
            if let Some(rig) = &mut rig {
                let geometry = with_rigged_tangents(geometry, 0)?;
                let corners = geometry.per_vertex(&Vec::from_iter(corner_indices.iter().map(|&corner| corner as u32)));
                let part = LoadedPart { vertices: &geometry.vertices, first: mesh.vertices.len(), corners, transform };
                rig::add_piece(rig, node, fbx_mesh, part, blend_shapes.as_ref());
                mesh.push(geometry, slot).map_err(reason)?;
            } else {
                mesh.push_without_tangents(geometry, slot, 0).map_err(reason)?;
            }
        }
    }
    choose_alpha_modes(&mut mesh.slots, reads);
    if let Some(rig) = rig {
        super::attach_rig(&mut mesh, rig);
    }
    Ok(mesh)
}

/// Triangulates a part. Returns three indices into the mesh's face corners for each triangle.
fn triangles(mesh: &ufbx::Mesh, part: &ufbx::MeshPart, is_mirrored: bool) -> Vec<usize> {
    let mut corner_indices = Vec::new();
    let mut face = vec![0; 3 * mesh.max_face_triangles];
    for &index in part.face_indices.iter() {
        let count = mesh.triangulate_face(&mut face, mesh.faces[index as usize]) as usize;
        for &[a, b, c] in &face.as_chunks().0[..count] {
            corner_indices.extend(if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| corner as usize));
        }
    }
    corner_indices
}

fn corners(mesh: &ufbx::Mesh, corner_indices: &[usize], transform: Mat4) -> Result<Vec<Vertex>, String> {
    let normal_matrix = Mat3::from_mat4(transform).inverse().transpose();
    let corner = |&at: &usize| {
        let mut vertex = Vertex::at(transform.transform_point3(vector(mesh.vertex_position[at])));
        if mesh.vertex_normal.exists {
            vertex.normal = (normal_matrix * vector(mesh.vertex_normal[at])).normalize_or_zero().into();
        }
        for (number, set) in mesh.uv_sets.iter().enumerate().take(4).filter(|(_, set)| set.vertex_uv.exists) {
            vertex.uvs[number..].fill([set.vertex_uv[at].x as f32, 1.0 - set.vertex_uv[at].y as f32]);
        }
        if mesh.vertex_color.exists {
            let ufbx::Vec4 { x, y, z, w } = mesh.vertex_color[at];
            let [r, g, b] = [x, y, z].map(|channel| srgb_to_linear(channel as f32));
            vertex.color = [r, g, b, w as f32];
        }
        vertex
    };
    let mut corners: Vec<Vertex> = memory::with_capacity(corner_indices.len(), MESH).map_err(reason)?;
    corners.extend(corner_indices.iter().map(corner));
    Ok(corners)
}

fn vector(v: ufbx::Vec3) -> Vec3 {
    DVec3::new(v.x, v.y, v.z).as_vec3()
}

fn matrix(matrix: &ufbx::Matrix) -> Mat4 {
    let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = *matrix;
    glam::DMat4::from_cols_array(&[m00, m10, m20, 0.0, m01, m11, m21, 0.0, m02, m12, m22, 0.0, m03, m13, m23, 1.0])
        .as_mat4()
}
