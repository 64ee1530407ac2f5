//! A morph target: how far each vertex moves at a given weight.

use glam::{Vec3, Vec4};

use super::Vertex;

/// A morph target of one piece of a mesh.
#[derive(Clone, Debug)]
pub(crate) struct MorphTarget {
    /// Its index in [`super::Rig::morphs`].
    pub morph: usize,
    /// By ascending weight, with the rest shape at 0.
    shapes: Vec<MorphShape>,
}

/// The mesh at one weight. FBX's in-betweens are those short of the full weight.
#[derive(Clone, Debug)]
pub(crate) struct MorphShape {
    pub weight: f32,
    /// What is added to each vertex's position, normal and tangent.
    pub deltas: Vec<[Vec3; 3]>,
}

impl MorphTarget {
    pub fn new(morph: usize, shapes: impl IntoIterator<Item = MorphShape>) -> Self {
        let mut all = vec![MorphShape { weight: 0.0, deltas: Vec::new() }];
        all.extend(shapes.into_iter().filter(|shape| shape.weight.is_normal()));
        all.sort_by(|a, b| a.weight.total_cmp(&b.weight));
        all.dedup_by_key(|shape| shape.weight);
        Self { morph, shapes: all }
    }

    pub fn bytes(&self) -> usize {
        self.shapes.iter().map(|shape| size_of_val(shape.deltas.as_slice())).sum()
    }

    /// Those other than the rest shape, by ascending weight.
    pub fn shapes(&self) -> impl Iterator<Item = &MorphShape> {
        self.shapes.iter().filter(|shape| shape.weight != 0.0)
    }

    /// How much of each of [`Self::shapes`] is added at `weight`. It blends the two on either side of that weight, or
    /// beyond the ends the last two.
    pub fn shares(&self, weight: f32) -> impl Iterator<Item = f32> {
        let mut pairs = self.shapes.array_windows();
        let pair = pairs.clone().find(|[_, high]| weight <= high.weight).or(pairs.next_back());
        self.shapes().map(move |shape| match pair {
            Some([low, high]) if shape.weight == low.weight => (high.weight - weight) / (high.weight - low.weight),
            Some([low, high]) if shape.weight == high.weight => (weight - low.weight) / (high.weight - low.weight),
            _ => 0.0,
        })
    }

    pub fn apply(&self, vertices: &mut [Vertex], weight: f32) {
        for (shape, share) in self.shapes().zip(self.shares(weight)) {
            shape.add_to(vertices, share);
        }
    }
}

impl MorphShape {
    pub fn add_to(&self, vertices: &mut [Vertex], share: f32) {
        if share == 0.0 {
            return;
        }
        for (vertex, [position, normal, tangent]) in vertices.iter_mut().zip(&self.deltas) {
            vertex.position = (Vec3::from(vertex.position) + share * position).into();
            vertex.normal = (Vec3::from(vertex.normal) + share * normal).into();
            vertex.tangent = (Vec4::from(vertex.tangent) + share * tangent.extend(0.0)).into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vertex_passes_through_an_in_between_and_goes_on_past_the_ends() {
        let shape = |weight, offset| MorphShape { weight, deltas: vec![[offset, Vec3::ZERO, Vec3::ZERO]] };
        let target = MorphTarget::new(0, [shape(1.0, Vec3::X), shape(0.5, Vec3::Y)]);
        for (weight, expected) in [
            (-0.5, [0.0, -1.0, 0.0]),
            (0.25, [0.0, 0.5, 0.0]),
            (0.5, [0.0, 1.0, 0.0]),
            (0.75, [0.5, 0.5, 0.0]),
            (1.5, [2.0, -1.0, 0.0]),
        ] {
            let mut vertices = [Vertex::at(Vec3::ZERO)];
            target.apply(&mut vertices, weight);
            assert_eq!(vertices[0].position, expected, "{weight}");
        }
    }
}
