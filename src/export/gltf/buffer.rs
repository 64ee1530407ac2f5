//! The file's binary chunk, with its views and accessors. Each method returns the index of what it adds.

use glam::Vec3;
use serde_json::{Value as Json, json};

use crate::hashing::FastMap;

// OpenGL's names for glTF's numbers.
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

#[derive(Default)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Json>,
    pub accessors: Vec<Json>,
    /// The accessor of each list of key times, by its bits. Most channels of a clip share one.
    times: FastMap<Vec<u32>, usize>,
}

impl Buffer {
    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// Numbers, vectors or, with a width of 16, matrices.
    pub fn floats<const WIDTH: usize>(&mut self, values: impl ExactSizeIterator<Item = [f32; WIDTH]>) -> usize {
        let count = values.len();
        let view = self.view(values.flatten().flat_map(f32::to_le_bytes));
        let kind = match WIDTH {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{WIDTH}"),
        };
        self.accessor(json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": kind }))
    }

    pub fn attribute<const WIDTH: usize>(&mut self, values: impl ExactSizeIterator<Item = [f32; WIDTH]>) -> usize {
        let accessor = self.floats(values);
        self.bind_last_view(ARRAY_BUFFER);
        accessor
    }

    /// An attribute that states its bounds, as positions must.
    pub fn positions(&mut self, points: impl ExactSizeIterator<Item = Vec3> + Clone) -> usize {
        let accessor = self.attribute(points.clone().map(Vec3::into));
        self.with_bounds(accessor, points)
    }

    /// An attribute of a morph target. Most targets move few vertices, and only those are then stored.
    pub fn deltas(&mut self, deltas: &[Vec3]) -> usize {
        let mut moved: Vec<u32> = (0..deltas.len() as u32).filter(|&at| deltas[at as usize] != Vec3::ZERO).collect();
        if 2 * moved.len() > deltas.len() {
            return self.positions(deltas.iter().copied());
        }
        // A sparse accessor cannot be empty.
        if moved.is_empty() {
            moved.push(0);
        }
        let indices = self.view(moved.iter().flat_map(|index| index.to_le_bytes()));
        let values = self.view(moved.iter().flat_map(|&at| deltas[at as usize].to_array()).flat_map(f32::to_le_bytes));
        let sparse = json!({
            "count": moved.len(),
            "indices": { "bufferView": indices, "componentType": UNSIGNED_INT },
            "values": { "bufferView": values },
        });
        let accessor =
            self.accessor(json!({ "componentType": FLOAT, "count": deltas.len(), "type": "VEC3", "sparse": sparse }));
        self.with_bounds(accessor, deltas.iter().copied())
    }

    pub fn joints(&mut self, joints: impl ExactSizeIterator<Item = [u16; 4]>) -> usize {
        let count = joints.len();
        let view = self.view(joints.flatten().flat_map(u16::to_le_bytes));
        self.bind_last_view(ARRAY_BUFFER);
        self.accessor(json!({ "bufferView": view, "componentType": UNSIGNED_SHORT, "count": count, "type": "VEC4" }))
    }

    pub fn indices(&mut self, indices: &[u32], vertex_count: usize) -> usize {
        // The largest index of each type would restart the primitive.
        let is_short = vertex_count <= usize::from(u16::MAX);
        let component = if is_short { UNSIGNED_SHORT } else { UNSIGNED_INT };
        let size = if is_short { 2 } else { 4 };
        let view = self.view(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)));
        self.bind_last_view(ELEMENT_ARRAY_BUFFER);
        let count = indices.len();
        self.accessor(json!({ "bufferView": view, "componentType": component, "count": count, "type": "SCALAR" }))
    }

    /// The ascending times of an animation's keys.
    pub fn times(&mut self, times: &[f32]) -> usize {
        let bits: Vec<u32> = times.iter().map(|time| time.to_bits()).collect();
        if let Some(&known) = self.times.get(&bits) {
            return known;
        }
        let accessor = self.floats(times.iter().map(|&time| [time]));
        self.accessors[accessor]["min"] = json!([times.first()]);
        self.accessors[accessor]["max"] = json!([times.last()]);
        self.times.insert(bits, accessor);
        accessor
    }

    fn accessor(&mut self, accessor: Json) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn with_bounds(&mut self, accessor: usize, points: impl Iterator<Item = Vec3> + Clone) -> usize {
        self.accessors[accessor]["min"] = json!(points.clone().fold(Vec3::MAX, Vec3::min).to_array());
        self.accessors[accessor]["max"] = json!(points.fold(Vec3::MIN, Vec3::max).to_array());
        accessor
    }

    fn bind_last_view(&mut self, target: u32) {
        if let Some(view) = self.views.last_mut() {
            view["target"] = target.into();
        }
    }
}
