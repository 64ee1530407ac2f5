//! Writes a rigged mesh's nodes, with a mesh for each that has triangles, and their skins.

use glam::{Mat3, Mat4, Quat, Vec3};
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::animation::{self, Targets};
use super::buffer::Buffer;
use super::file::{Hierarchy, Surface};
use super::morphs::Morphs;
use super::slot_mesh::sanitized;
use super::{geometry, skin};
use crate::assets::rig::{Joint, Piece, transform};
use crate::assets::{Pose, Rig};
use crate::diagnostic::Diagnostic;
use crate::hashing::FastSet;

struct Node {
    json: Json,
    parent: Option<usize>,
}

/// The triangles of one piece that use one material.
struct Part<'r> {
    piece: &'r Piece,
    surface: Surface,
}

struct RigWriter<'w> {
    rig: &'w Rig,
    buffer: &'w mut Buffer,
    /// The rig's joints with their own indices, then the `root`, and then whatever else the file needs.
    nodes: Vec<Node>,
    root: usize,
    meshes: Vec<Json>,
    /// By their indices in the rig.
    skins: IndexMap<usize, Json>,
    targets: Targets<'w>,
}

/// The nodes are at rest, but for the morph weights that the scene sets in `pose`.
pub fn hierarchy(
    name: &str,
    rig: &Rig,
    pose: &Pose,
    surfaces: &[Surface],
    buffer: &mut Buffer,
) -> Result<Hierarchy, Diagnostic> {
    if rig.skins.iter().any(|skin| skin.len() >= skin::MAX_JOINTS) {
        return Err(Diagnostic::error("one of the mesh's skins has more joints than glTF can name"));
    }
    // The joints of a skin must have a root in common.
    let root = rig.joints.len();
    let mut nodes: Vec<Node> =
        rig.joints.iter().map(|joint| Node { json: node_of(joint), parent: Some(root) }).collect();
    // A joint that is its own ancestor is not among these.
    for &joint in &rig.order {
        nodes[joint].parent = rig.joints[joint].parent.or(Some(root));
    }
    nodes.push(Node { json: json!({ "name": name }), parent: None });
    let targets =
        Targets { moved: rig.joints.iter().map(|joint| joint.matrix.is_none()).collect(), morphed: IndexMap::new() };
    let mut writer = RigWriter { rig, buffer, nodes, root, meshes: Vec::new(), skins: IndexMap::new(), targets };
    for (joint, parts) in parts_by_joint(rig, surfaces) {
        writer.add_mesh(joint, parts, Morphs::of(rig, joint, pose));
    }
    Ok(writer.finish())
}

fn named(name: &str) -> Json {
    if name.is_empty() { json!({}) } else { json!({ "name": name }) }
}

fn node_of(joint: &Joint) -> Json {
    let mut node = named(&joint.name);
    if let Some(matrix) = joint.matrix {
        if matrix != Mat4::IDENTITY {
            node["matrix"] = json!(matrix.to_cols_array());
        }
        return node;
    }
    if joint.translation != Vec3::ZERO {
        node["translation"] = json!(joint.translation.to_array());
    }
    if joint.rotation != Quat::IDENTITY {
        node["rotation"] = json!(joint.rotation.to_array());
    }
    if joint.scale != Vec3::ONE {
        node["scale"] = json!(joint.scale.to_array());
    }
    node
}

fn parts_by_joint<'r>(rig: &'r Rig, surfaces: &[Surface]) -> IndexMap<usize, Vec<Part<'r>>> {
    let mut parts: IndexMap<usize, Vec<Part<'r>>> = IndexMap::new();
    for surface in surfaces {
        let piece_of = |triangle: &[u32; 3]| {
            let source = surface.mesh.sources[triangle[0] as usize] as usize;
            rig.pieces.partition_point(|piece| piece.vertices.end <= source)
        };
        for triangles in surface.mesh.triangles.chunk_by(|a, b| piece_of(a) == piece_of(b)) {
            let piece = &rig.pieces[piece_of(&triangles[0])];
            let surface = Surface { mesh: surface.mesh.part(triangles), ..*surface };
            parts.entry(piece.joint).or_default().push(Part { piece, surface });
        }
    }
    parts
}

impl<'w> RigWriter<'w> {
    fn add_node(&mut self, json: Json, parent: Option<usize>) -> usize {
        self.nodes.push(Node { json, parent });
        self.nodes.len() - 1
    }

    fn add_mesh(&mut self, joint: usize, parts: Vec<Part<'_>>, morphs: Morphs<'w>) {
        let skin = parts.iter().find_map(|part| part.piece.skin);
        let mut mesh = named(&self.rig.joints[joint].name);
        mesh["primitives"] = parts.into_iter().map(|part| self.primitive(part, &morphs)).collect();
        let node = if skin.is_some() { self.node_for_skinned_mesh(joint) } else { joint };
        if let Some(skin) = skin {
            self.nodes[node].json["skin"] = self.skin(skin).into();
        }
        if !morphs.is_empty() {
            morphs.describe(&mut mesh);
            self.targets.morphed.insert(joint, animation::MorphedNode { node, morphs });
        }
        self.nodes[node].json["mesh"] = self.meshes.len().into();
        self.meshes.push(mesh);
    }

    fn primitive(&mut self, Part { piece, mut surface }: Part<'_>, morphs: &Morphs<'_>) -> Json {
        let to_stored = if piece.skin.is_some() { Mat4::IDENTITY } else { piece.to_joint_space };
        for vertex in surface.mesh.vertices.iter_mut().filter(|_| to_stored != Mat4::IDENTITY) {
            transform(vertex, &to_stored);
            *vertex = sanitized(*vertex);
        }
        if to_stored.determinant() < 0.0 {
            surface.mesh.reverse_winding();
        }
        // A viewer finds flat normals again for each pose, but then ignores the tangents.
        let has_normals = !piece.is_faceted || surface.has_tangents;
        let mut primitive = geometry::primitive(&surface, has_normals, self.buffer);
        if let Some(skin) = piece.skin {
            let fixed_joint = self.rig.skins[skin].len();
            skin::add_weights(&mut primitive["attributes"], &surface.mesh, piece, fixed_joint, self.buffer);
        }
        if !morphs.is_empty() {
            let targets = morphs.of_primitive(&surface, piece, Mat3::from_mat4(to_stored), has_normals, self.buffer);
            primitive["targets"] = targets.into();
        }
        primitive
    }

    /// A skinned mesh ignores the transforms of its node and that node's parents, so glTF wants it to have none.
    fn node_for_skinned_mesh(&mut self, joint: usize) -> usize {
        let rig = self.rig;
        let name = &rig.joints[joint].name;
        let has_children = rig.joints.iter().any(|other| other.parent == Some(joint));
        if has_children || rig.skins.iter().flatten().any(|&(bone, _)| bone == joint) {
            return self.add_node(json!({ "name": format!("{name}_mesh") }), None);
        }
        self.nodes[joint] = Node { json: named(name), parent: None };
        self.targets.moved[joint] = false;
        joint
    }

    /// The index in the file of one of the rig's skins.
    fn skin(&mut self, skin: usize) -> usize {
        let rig = self.rig;
        let is_alike = |other: usize| rig.skins[other] == rig.skins[skin];
        if let Some(known) = self.skins.keys().position(|&other| is_alike(other)) {
            return known;
        }
        let mut joints = Vec::new();
        let mut inverse_binds = Vec::new();
        let mut seen = FastSet::default();
        for &(joint, inverse_bind) in &rig.skins[skin] {
            // glTF names a node once in a skin, so a child takes its place the second time.
            joints.push(if seen.insert(joint) { joint } else { self.add_node(json!({}), Some(joint)) });
            inverse_binds.push(inverse_bind);
        }
        let pieces = rig.pieces.iter().filter(|piece| piece.skin.is_some_and(is_alike));
        if pieces.flat_map(|piece| &piece.influences).any(Vec::is_empty) {
            joints.push(self.add_node(json!({ "name": "unweighted" }), Some(self.root)));
            inverse_binds.push(Mat4::IDENTITY);
        }
        let matrices = self.buffer.floats(inverse_binds.iter().map(Mat4::to_cols_array));
        self.skins.insert_full(skin, json!({ "joints": joints, "inverseBindMatrices": matrices })).0
    }

    fn finish(self) -> Hierarchy {
        let Self { rig, buffer, nodes, meshes, skins, targets, .. } = self;
        let mut roots = Vec::new();
        let mut children = vec![Vec::new(); nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            node.parent.map_or(&mut roots, |parent| &mut children[parent]).push(index);
        }
        let with_children = |(Node { mut json, .. }, children): (Node, Vec<usize>)| {
            if !children.is_empty() {
                json["children"] = children.into();
            }
            json
        };
        Hierarchy {
            roots,
            nodes: nodes.into_iter().zip(children).map(with_children).collect(),
            meshes,
            skins: skins.into_values().collect(),
            animations: rig.clips.iter().filter_map(|clip| animation::of(clip, &targets, buffer)).collect(),
        }
    }
}
