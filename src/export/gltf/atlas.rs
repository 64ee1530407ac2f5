//! Unwraps a mesh whose own UVs cannot hold a bake.

use glam::{Vec2, Vec3};

use super::slot_mesh::SlotMesh;
use super::{charts, packing};
use crate::assets::{Bounds, Vertex};
use crate::diagnostic::Diagnostic;

/// A copy of the mesh whose first UV set is an atlas for maps of this side. `at_rest` are the whole mesh's vertices.
pub fn unwrap(mesh: &SlotMesh, at_rest: &[Vertex], side: u32) -> Result<SlotMesh, Diagnostic> {
    // Within the unit sphere, no area overflows or vanishes.
    let positions = mesh.sources.iter().map(|&source| Vec3::from(at_rest[source as usize].position));
    let bounds = Bounds::of(positions.clone());
    let positions: Vec<Vec3> = positions.map(|position| (position - bounds.centre) / bounds.radius).collect();

    let charts = charts::cut(&positions, &mesh.triangles, side);
    let extents: Vec<Vec2> = charts.iter().map(|chart| chart.extent).collect();
    let packing = packing::pack(&extents, side).ok_or_else(|| {
        let message = format!("the mesh unwraps into {} pieces, too many for maps of size {side}", charts.len());
        Diagnostic::error(message).help("choose a larger size, or give each face its own place in the UVs")
    })?;

    let mut unwrapped = SlotMesh { triangles: mesh.triangles.clone(), is_unwrapped: true, ..mesh.emptied() };
    // A vertex is copied for each chart that has it. A chart's copies follow those of all earlier charts.
    let mut latest_copies: Vec<Option<u32>> = vec![None; mesh.vertices.len()];
    for (chart, corner) in charts.iter().zip(packing.corners) {
        let first_copy = unwrapped.vertices.len() as u32;
        for &triangle in &chart.triangles {
            for index in &mut unwrapped.triangles[triangle] {
                let original = *index as usize;
                let copy = latest_copies[original].filter(|&copy| copy >= first_copy).unwrap_or_else(|| {
                    let mut vertex = mesh.vertices[original];
                    let texel = corner + chart.project(positions[original]) * packing.scale;
                    vertex.uvs[0] = (texel / side as f32).into();
                    unwrapped.vertices.push(vertex);
                    unwrapped.sources.push(mesh.sources[original]);
                    unwrapped.vertices.len() as u32 - 1
                });
                latest_copies[original] = Some(copy);
                *index = copy;
            }
        }
    }
    Ok(unwrapped)
}
