//! Finds the texels that a thin triangle crosses without covering their centres, which a rasterizer would leave empty.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;

use super::geometry::MIN_JOB;
use super::{Mesh, Vertex};

/// A triangle that is at least this many texels wide covers a centre near each of its points.
const THIN: f32 = 1.5;
/// The size of a patch, in texels. It is small, so that its values stay those of the triangle.
const PATCH: f32 = 0.05;
/// How far inside a triangle a centre must lie to be surely covered, in texels.
const MARGIN: f32 = 0.01;
/// The longest side of a triangle that is looked at, in widths of the texture.
const MAX_SPAN: f32 = 2.0;

/// A triangle in texels.
struct Triangle {
    corners: [u32; 3],
    points: [Vec2; 3],
    /// Twice the signed area.
    area: f32,
}

impl Triangle {
    fn new(corners: [u32; 3], vertices: &[Vertex], size: Vec2) -> Option<Self> {
        let points @ [a, b, c] = corners.map(|corner| Vec2::from(vertices[corner as usize].uvs[0]) * size);
        let triangle = Self { corners, points, area: (b - a).perp_dot(c - a) };
        let is_usable = triangle.area.is_normal() && a.abs().max_element() < 1e6;
        (is_usable && triangle.longest_side() < MAX_SPAN * size.max_element()).then_some(triangle)
    }

    /// The side that faces a corner, as its start and its direction.
    fn side(&self, corner: usize) -> (Vec2, Vec2) {
        let start = self.points[(corner + 1) % 3];
        (start, self.points[(corner + 2) % 3] - start)
    }

    fn longest_side(&self) -> f32 {
        (0..3).map(|corner| self.side(corner).1.length()).fold(0.0, f32::max)
    }

    /// The barycentric coordinates of a point.
    fn weights(&self, point: Vec2) -> [f32; 3] {
        [0, 1, 2].map(|corner| self.side(corner)).map(|(start, along)| along.perp_dot(point - start) / self.area)
    }

    fn covered_texels(&self) -> impl Iterator<Item = IVec2> {
        let [a, b, c] = self.points;
        let low = (a.min(b).min(c) - 0.5).ceil().as_ivec2();
        let high = (a.max(b).max(c) - 0.5).floor().as_ivec2();
        let margins = [0, 1, 2].map(|corner| MARGIN * self.side(corner).1.length() / self.area.abs());
        let is_covered = move |texel: &IVec2| {
            self.weights(texel.as_vec2() + 0.5).iter().zip(margins).all(|(&weight, margin)| weight > margin)
        };
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y))).filter(is_covered)
    }

    /// Points inside, at most half a texel apart, from the centroid towards each corner.
    fn spine(&self) -> impl Iterator<Item = Vec2> {
        let centroid = self.points.iter().sum::<Vec2>() / 3.0;
        self.points.into_iter().flat_map(move |corner| {
            let steps = (2.0 * centroid.distance(corner)).ceil().max(1.0);
            (0..steps as u32).map(move |step| centroid.lerp(corner, step as f32 / steps))
        })
    }
}

/// A corner of a patch, and the point of the mesh whose values it has.
pub struct PatchCorner {
    /// From 0 to 1.
    pub uv: Vec2,
    pub triangle: [u32; 3],
    /// The point's barycentric coordinates in the `triangle`.
    pub weights: [f32; 3],
}

impl PatchCorner {
    /// The attributes at its point, from those of the triangle's corners.
    pub fn interpolate(&self, vertex: impl Fn(u32) -> Vertex) -> Vertex {
        const FLOATS: usize = size_of::<Vertex>() / 4;
        let [a, b, c] = self.triangle.map(|corner| bytemuck::cast::<Vertex, [f32; FLOATS]>(vertex(corner)));
        let [_, of_b, of_c] = self.weights;
        bytemuck::cast::<[f32; FLOATS], Vertex>(std::array::from_fn(|at| {
            a[at] + of_b * (b[at] - a[at]) + of_c * (c[at] - a[at])
        }))
    }
}

/// One bit for each texel of a texture that repeats.
struct Coverage {
    size: UVec2,
    words: Vec<AtomicU64>,
}

impl Coverage {
    fn new(size: UVec2) -> Self {
        let word_count = (size.x as usize * size.y as usize).div_ceil(64);
        Self { size, words: std::iter::repeat_with(AtomicU64::default).take(word_count).collect() }
    }

    fn wrapped(&self, texel: IVec2) -> UVec2 {
        texel.rem_euclid(self.size.as_ivec2()).as_uvec2()
    }

    /// A texel's word, and the mask of its bit.
    fn bit(&self, texel: IVec2) -> (&AtomicU64, u64) {
        let UVec2 { x, y } = self.wrapped(texel);
        let position = y as usize * self.size.x as usize + x as usize;
        (&self.words[position / 64], 1 << (position % 64))
    }

    fn contains(&self, texel: IVec2) -> bool {
        let (word, mask) = self.bit(texel);
        word.load(Ordering::Relaxed) & mask != 0
    }

    fn insert(&self, texel: IVec2) {
        let (word, mask) = self.bit(texel);
        word.fetch_or(mask, Ordering::Relaxed);
    }
}

/// Triangles, in batches that are each worth a thread.
type Batches<'t> = Vec<&'t [[u32; 3]]>;

fn thin_triangles(batches: &Batches<'_>, vertices: &[Vertex], size: Vec2) -> impl ParallelIterator<Item = Triangle> {
    let triangles = batches.par_iter().flat_map_iter(|batch| batch.iter());
    triangles
        .filter_map(move |&corners| Triangle::new(corners, vertices, size))
        .filter(|triangle| triangle.area.abs() < THIN * triangle.longest_side())
}

/// A tiny triangle over the centre of each such texel, in UVs from 0 to 1, with the values of the surface that crosses it.
/// `vertices` are those of the mesh in its pose.
pub fn patches(mesh: &Mesh, vertices: &[Vertex], slots: &[usize], size: UVec2) -> Mesh {
    let batches = Vec::from_iter(slots.iter().map(|&slot| mesh.triangle_batches(&[slot])));
    let mut patches = Mesh { slots: mesh.slots.clone(), ..Mesh::default() };
    for (corners, &slot) in corners_by_slot(&batches, vertices, size).into_iter().zip(slots) {
        let placed = |corner: PatchCorner| {
            let mut vertex = corner.interpolate(|index| vertices[index as usize]);
            vertex.uvs[0] = corner.uv.into();
            vertex
        };
        let corners = Vec::from_iter(corners.into_iter().map(placed));
        patches.push_indexed(&corners, 0..corners.len() as u32, slot);
    }
    patches
}

/// The three corners of each of the [`patches`] that these triangles need.
pub fn patch_corners(triangles: &[[u32; 3]], vertices: &[Vertex], size: UVec2) -> Vec<PatchCorner> {
    corners_by_slot(&[triangles.chunks(MIN_JOB).collect()], vertices, size).pop().unwrap_or_default()
}

fn corners_by_slot(slots: &[Batches<'_>], vertices: &[Vertex], size: UVec2) -> Vec<Vec<PatchCorner>> {
    let scale = size.as_vec2();
    let coverage = Coverage::new(size);
    // The mesh is drawn over the patches, so those that a wide triangle hides do no harm.
    thin_triangles(&slots.concat(), vertices, scale).for_each(|triangle| {
        for texel in triangle.covered_texels() {
            coverage.insert(texel);
        }
    });
    let of_slot = |batches: &Batches<'_>| {
        let with_gaps: Vec<Triangle> = thin_triangles(batches, vertices, scale)
            .filter(|triangle| triangle.spine().any(|point| !coverage.contains(point.floor().as_ivec2())))
            .collect();
        // In order, so that a texel which several triangles cross always goes to the first.
        let mut corners = Vec::new();
        for triangle in with_gaps {
            for point in triangle.spine() {
                let texel = point.floor().as_ivec2();
                if coverage.contains(texel) {
                    continue;
                }
                coverage.insert(texel);
                for offset in [Vec2::new(-1.0, -1.0), Vec2::new(0.0, 2.0), Vec2::new(1.0, -1.0)].map(|way| way * PATCH)
                {
                    corners.push(PatchCorner {
                        uv: (coverage.wrapped(texel).as_vec2() + 0.5 + offset) / scale,
                        triangle: triangle.corners,
                        weights: triangle.weights(point + offset),
                    });
                }
            }
        }
        corners
    };
    slots.iter().map(of_slot).collect()
}
