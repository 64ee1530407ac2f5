//! The triangles of one material slot, with attributes that glTF accepts.

use glam::{Vec2, Vec3};

use crate::assets::{Mesh, UvLayout, Vertex};
use crate::hashing::OrderedSet;

/// The share of the UV square or of the surface that may be lost to rounding.
const TOLERANCE: f32 = 1e-3;
/// UVs that cover less of their square, such as those that point into a palette, leave too few texels.
const MIN_UV_AREA: f64 = 0.02;

#[derive(Clone, Debug, Default)]
pub struct SlotMesh {
    /// As the file stores them: in the bind pose, if the mesh has a rig.
    pub vertices: Vec<Vertex>,
    /// For each, its index in the whole mesh.
    pub sources: Vec<u32>,
    /// Anticlockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    pub is_inside_out: bool,
    /// Whether the first UV set is an atlas, and not the mesh's own.
    pub is_unwrapped: bool,
}

/// The vertex with finite numbers, a unit normal, and a unit tangent at right angles to that.
pub fn sanitized(mut vertex: Vertex) -> Vertex {
    for number in vertex.position.iter_mut().chain(vertex.uvs.as_flattened_mut()).filter(|number| !number.is_finite()) {
        *number = 0.0;
    }
    let normal = unit(Vec3::from(vertex.normal)).unwrap_or(Vec3::Z);
    let tangent = unit(Vec3::from_slice(&vertex.tangent)).map(|tangent| tangent.reject_from_normalized(normal));
    let tangent = tangent.filter(|tangent| tangent.length() > 1e-4).and_then(unit);
    let handedness = if vertex.tangent[3] < 0.0 { -1.0 } else { 1.0 };
    vertex.normal = normal.into();
    vertex.tangent = tangent.unwrap_or_else(|| normal.any_orthonormal_vector()).extend(handedness).into();
    vertex
}

/// The vertex as its back faces have it.
pub fn reversed(vertex: Vertex) -> Vertex {
    Vertex { normal: vertex.normal.map(|axis| -axis), tangent: vertex.tangent.map(|axis| -axis), ..vertex }
}

/// Unlike `try_normalize`, it is exact for a vector whose squared length underflows.
fn unit(vector: Vec3) -> Option<Vec3> {
    (vector / vector.abs().max_element()).try_normalize()
}

impl SlotMesh {
    pub fn of(mesh: &Mesh, slot: usize) -> Self {
        let vertices = mesh.rig.as_ref().map_or(&mesh.vertices, |rig| &rig.bound);
        let mut own = Self::default();
        let mut renumbered: Vec<Option<u32>> = vec![None; vertices.len()];
        let slots = [slot];
        for corners in mesh.triangles(&slots) {
            let triangle = corners.map(|corner| {
                *renumbered[corner].get_or_insert_with(|| {
                    own.vertices.push(sanitized(vertices[corner]));
                    own.sources.push(corner as u32);
                    own.vertices.len() as u32 - 1
                })
            });
            own.triangles.push(triangle);
        }
        own
    }

    /// One of the same kind, with no vertices or triangles.
    pub fn emptied(&self) -> Self {
        Self { is_inside_out: self.is_inside_out, is_unwrapped: self.is_unwrapped, ..Self::default() }
    }

    /// Some of its triangles, with only the vertices that they use.
    pub fn part(&self, triangles: &[[u32; 3]]) -> Self {
        let mut used = OrderedSet::default();
        let renumbered = |triangle: &[u32; 3]| triangle.map(|index| used.insert_full(index as usize).0 as u32);
        let triangles = triangles.iter().map(renumbered).collect();
        Self {
            vertices: used.iter().map(|&index| self.vertices[index]).collect(),
            sources: used.iter().map(|&index| self.sources[index]).collect(),
            triangles,
            ..self.emptied()
        }
    }

    pub fn reverse_winding(&mut self) {
        for triangle in &mut self.triangles {
            triangle.swap(1, 2);
        }
    }

    /// Makes the back faces the front ones, as glTF can only cull back faces.
    pub fn turn_inside_out(&mut self) {
        self.reverse_winding();
        for vertex in &mut self.vertices {
            *vertex = reversed(*vertex);
        }
        self.is_inside_out = true;
    }

    fn corners(&self, triangle: [u32; 3]) -> [&Vertex; 3] {
        triangle.map(|index| &self.vertices[index as usize])
    }

    /// Whether the first UV set gives each triangle its own place in 0..1. This is `slot` of `mesh`.
    pub fn has_own_texels(&self, mesh: &Mesh, slot: usize) -> bool {
        let is_inside = |vertex: &Vertex| vertex.uvs[0].iter().all(|uv| (uv - 0.5).abs() < 0.5 + 0.5 * TOLERANCE);
        let uv_area = |&triangle: &[u32; 3]| {
            let [a, b, c] = self.corners(triangle).map(|corner| Vec2::from(corner.uvs[0]));
            f64::from((b - a).perp_dot(c - a).abs()) / 2.0
        };
        // The total area rules out heavy overlap, which would be slow to measure.
        let area: f64 = self.triangles.iter().map(uv_area).sum();
        self.vertices.iter().all(is_inside)
            && (MIN_UV_AREA..1.0 + f64::from(TOLERANCE)).contains(&area)
            && UvLayout::unmapped(mesh, &[slot]) <= TOLERANCE
            && UvLayout::overlap(mesh, &[slot]) <= TOLERANCE
    }

    /// A copy whose tangents follow the first UV set, which must not be mirrored. They are weighted as in MikkTSpace,
    /// so that a program which calculates its own finds the same.
    pub fn with_uv_tangents(&self) -> Self {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for &triangle in &self.triangles {
            let points = self.corners(triangle).map(|corner| Vec3::from(corner.position));
            let [a, b, c] = self.corners(triangle).map(|corner| Vec2::from(corner.uvs[0]));
            let along_u = (points[1] - points[0]) * (c.y - a.y) - (points[2] - points[0]) * (b.y - a.y);
            let along_u = along_u * (b - a).perp_dot(c - a).signum();
            for (corner, index) in triangle.into_iter().enumerate() {
                let normal = Vec3::from(self.vertices[index as usize].normal);
                let flattened = |vector: Vec3| unit(vector.reject_from_normalized(normal)).unwrap_or(Vec3::ZERO);
                let edge = |step: usize| flattened(points[(corner + step) % 3] - points[corner]);
                sums[index as usize] += flattened(along_u) * edge(1).dot(edge(2)).clamp(-1.0, 1.0).acos();
            }
        }
        let with_tangent =
            |(vertex, sum): (&Vertex, Vec3)| sanitized(Vertex { tangent: sum.extend(1.0).into(), ..*vertex });
        Self {
            vertices: self.vertices.iter().zip(sums).map(with_tangent).collect(),
            sources: self.sources.clone(),
            triangles: self.triangles.clone(),
            ..self.emptied()
        }
    }
}
