//! Makes the meshes that a slot's bakes draw.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::shown_mesh::ShownMesh;
use super::slot_mesh::{SlotMesh, reversed, sanitized};
use crate::assets::Vertex;
use crate::assets::thin_islands::{PatchCorner, patch_corners};
use crate::diagnostic::Diagnostic;
use crate::files::Reads;
use crate::live::offline::slot_bake::{ProxyVertex, SlotBake};
use crate::render::GpuMesh;

/// The largest side of a bake that has a texel for each vertex.
pub const MAX_POINTS_SIDE: u32 = 256;
/// A triangle around the centre of a texel.
const IN_TEXEL: [Vec2; 3] = [Vec2::new(0.1, 0.1), Vec2::new(0.5, 0.9), Vec2::new(0.9, 0.1)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tangents {
    /// Those that the graph reads.
    Own,
    /// Those of the mesh that is exported.
    OfFile,
}

#[derive(Clone, Copy)]
pub struct Proxies<'p> {
    pub bake: SlotBake<'p>,
    pub shown: &'p ShownMesh<'p>,
}

impl Proxies<'_> {
    /// The slot's triangles in the scene's pose, laid out by the first UV set of `mesh` for maps of this side.
    pub fn surface(
        self,
        mesh: &SlotMesh,
        tangents: Tangents,
        side: u32,
        reads: &mut Reads,
    ) -> Result<Arc<GpuMesh>, Diagnostic> {
        let id = |index: u32| mesh.sources[index as usize] as f32;
        let shown = |index: u32| {
            let source = mesh.sources[index as usize];
            let vertex = self.shown.vertex(source);
            let vertex = if mesh.is_inside_out { reversed(vertex) } else { vertex };
            match tangents {
                Tangents::Own => vertex,
                Tangents::OfFile => {
                    sanitized(Vertex { tangent: self.shown.tangent(source, mesh.vertices[index as usize]), ..vertex })
                }
            }
        };
        let of_mesh = |(index, stored): (u32, &Vertex)| ProxyVertex {
            own: shown(index),
            id: id(index),
            uv: stored.uvs[0].into(),
        };
        let of_patch = |corner: &PatchCorner| {
            let ids = corner.triangle.into_iter().zip(corner.weights).map(|(index, weight)| weight * id(index));
            ProxyVertex { own: sanitized(corner.interpolate(shown)), id: ids.sum::<f32>().max(0.0), uv: corner.uv }
        };
        let patches = patch_corners(&mesh.triangles, &mesh.vertices, UVec2::splat(side));
        let first_patch = mesh.vertices.len() as u32;
        // The mesh is drawn over the patches.
        let indices = (first_patch..).take(patches.len()).chain(mesh.triangles.as_flattened().iter().copied());
        let vertices = (0..).zip(&mesh.vertices).map(of_mesh).chain(patches.iter().map(of_patch));
        self.bake.proxy(vertices, indices.collect(), reads)
    }

    /// Covers one texel for each of these vertices of the whole mesh, row by row, with that vertex's own values.
    pub fn points(self, sources: &[u32], side: u32, reads: &mut Reads) -> Result<Arc<GpuMesh>, Diagnostic> {
        let corners = |(number, &source): (u32, &u32)| {
            let texel = UVec2::new(number % side, number / side).as_vec2();
            let own = self.shown.vertex(source);
            IN_TEXEL.map(|corner| ProxyVertex { own, id: source as f32, uv: (texel + corner) / side as f32 })
        };
        self.bake.proxy((0..).zip(sources).flat_map(corners), (0..3 * sources.len() as u32).collect(), reads)
    }
}
