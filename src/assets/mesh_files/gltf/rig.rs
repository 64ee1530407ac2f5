//! A glTF file's nodes, skins, morph targets and animations.

use glam::{Mat4, Vec3, Vec4};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, animation};

use super::accessors::{Buffers, entry};
use crate::assets::geometry::collect;
use crate::assets::mesh_files::reason;
use crate::assets::morph::{MorphShape, MorphTarget};
use crate::assets::rig::{Channel, Clip, Interpolation, Joint, Piece, Property, Rig, last_key_time, rotation};

/// A mesh as placed by one node of the scene.
pub struct MeshInstance<'r> {
    pub mesh: &'r json::Mesh,
    /// `None` in a file with no scene.
    pub node: Option<usize>,
    /// Its transform in its node's space, which only GPU instancing sets.
    pub within_node: Mat4,
    pub transform: Mat4,
}

/// Where Blender and others put the names of morph targets.
#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MeshExtras {
    target_names: Vec<String>,
}

/// A node's local transform and morph weights, without its parent.
pub fn joint(root: &json::Root, node: &json::Node) -> Joint {
    let mesh = node.mesh.and_then(|mesh| root.meshes.get(mesh.value()));
    let mut weights =
        node.weights.as_ref().or(mesh.and_then(|mesh| mesh.weights.as_ref())).cloned().unwrap_or_default();
    let targets = mesh.iter().flat_map(|mesh| &mesh.primitives).filter_map(|primitive| primitive.targets.as_ref());
    weights.resize(targets.map(Vec::len).max().unwrap_or(0), 0.0);
    Joint {
        name: node.name.clone().unwrap_or_default(),
        parent: None,
        matrix: node.matrix.as_ref().map(Mat4::from_cols_array),
        translation: node.translation.unwrap_or_default().into(),
        rotation: rotation(node.rotation.map_or(Vec4::W, |numbers| numbers.0.into())),
        scale: node.scale.unwrap_or([1.0; 3]).into(),
        weights,
    }
}

pub fn vectors(buffers: &Buffers<'_>, index: json::Index<json::Accessor>) -> Result<Vec<Vec4>, String> {
    let elements = buffers.read(index)?;
    let vectors = collect(elements.count, |at| elements.vector(at)).map_err(reason)?;
    let is_finite = vectors.iter().all(|vector| vector.is_finite());
    is_finite.then_some(vectors).ok_or_else(|| format!("accessor {} holds a number that is not finite", index.value()))
}

/// Reads the joints, skins and clips; `add_piece` adds the geometry. `None` if the file has no animation or deformers.
pub fn read(buffers: &Buffers<'_>) -> Result<Option<Rig>, String> {
    let root = buffers.root;
    let has_targets = root.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|part| part.targets.is_some());
    if root.animations.is_empty() && root.skins.is_empty() && !has_targets {
        return Ok(None);
    }
    let mut rig = Rig { joints: root.nodes.iter().map(|node| joint(root, node)).collect(), ..Rig::default() };
    let mut children = vec![Vec::new(); root.nodes.len()];
    for (parent, node) in root.nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(json::Index::value) {
            if let Some(orphan) = rig.joints.get_mut(child).filter(|joint| joint.parent.is_none()) {
                orphan.parent = Some(parent);
                children[parent].push(child);
            }
        }
    }
    let mut stack: Vec<usize> = (0..root.nodes.len()).filter(|&node| rig.joints[node].parent.is_none()).collect();
    while let Some(node) = stack.pop() {
        rig.order.push(node);
        stack.append(&mut children[node]);
    }
    for skin in &root.skins {
        let inverse_binds =
            skin.inverse_bind_matrices.map(|index| buffers.matrices(index)).transpose()?.unwrap_or_default();
        let joints = skin.joints.iter().enumerate().map(|(position, &node)| {
            entry(&root.nodes, node, "node")
                .map(|_| (node.value(), inverse_binds.get(position).copied().unwrap_or_default()))
        });
        rig.skins.push(joints.collect::<Result<_, _>>()?);
    }
    for (number, animation) in root.animations.iter().enumerate() {
        let channels = animation.channels.iter().map(|channel| read_channel(buffers, animation, channel));
        let channels = channels.collect::<Result<Vec<_>, _>>()?.concat();
        let name = animation.name.clone().unwrap_or_else(|| format!("clip_{number}"));
        rig.clips.push(Clip { name, duration: last_key_time(&channels), channels });
    }
    Ok(Some(rig))
}

/// A channel of morph weights becomes one for each target.
fn read_channel(
    buffers: &Buffers<'_>,
    animation: &json::Animation,
    channel: &animation::Channel,
) -> Result<Vec<Channel>, String> {
    let sampler = entry(&animation.samplers, channel.sampler, "animation sampler")?;
    entry(&buffers.root.nodes, channel.target.node, "node")?;
    let times: Vec<f32> = vectors(buffers, sampler.input)?.into_iter().map(|time| time.x).collect();
    let (interpolation, per_key) = match sampler.interpolation {
        Checked::Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
        Checked::Valid(animation::Interpolation::CubicSpline) => (Interpolation::Spline, 3),
        _ => (Interpolation::Linear, 1),
    };
    let values = vectors(buffers, sampler.output)?;
    let count = values.len().checked_div(times.len() * per_key).filter(|&count| count > 0);
    let count = count.ok_or("an animation has fewer values than times")?;
    let properties = match channel.target.path {
        Checked::Valid(animation::Property::Translation) => vec![Property::Translation],
        Checked::Valid(animation::Property::Rotation) => vec![Property::Rotation],
        Checked::Valid(animation::Property::Scale) => vec![Property::Scale],
        Checked::Valid(animation::Property::MorphTargetWeights) => (0..count).map(Property::Weight).collect(),
        Checked::Invalid => Vec::new(),
    };
    let channel_for = |(position, &property): (usize, &Property)| Channel {
        joint: channel.target.node.value(),
        property,
        interpolation,
        times: times.clone(),
        values: values.iter().skip(position).step_by(properties.len()).copied().collect(),
    };
    Ok(properties.iter().enumerate().map(channel_for).collect())
}

/// Whether a primitive deforms and has no normals, so that its flat ones must be found again for each pose.
pub fn is_faceted(primitive: &Primitive) -> bool {
    let has = |semantic: Semantic| primitive.attributes.contains_key(&Checked::Valid(semantic));
    !has(Semantic::Normals) && (primitive.targets.is_some() || has(Semantic::Joints(0)))
}

/// Adds the skin weights and morph targets of the vertices from `first` on. `sources` has their primitive indices.
pub fn add_piece(
    rig: &mut Rig,
    buffers: &Buffers<'_>,
    instance: &MeshInstance<'_>,
    primitive: &Primitive,
    first: usize,
    sources: &[u32],
) -> Result<(), String> {
    let Some(joint) = instance.node else { return Ok(()) };
    let for_each_vertex = |index: Option<&json::Index<json::Accessor>>| -> Result<Vec<Vec4>, String> {
        let Some(&index) = index else { return Ok(vec![Vec4::ZERO; sources.len()]) };
        let values = vectors(buffers, index)?;
        let picked: Option<Vec<Vec4>> = sources.iter().map(|&source| values.get(source as usize).copied()).collect();
        picked.ok_or_else(|| "a primitive's attributes differ in length".to_owned())
    };
    let attribute = |semantic: Semantic| primitive.attributes.get(&Checked::Valid(semantic));

    let skin = buffers.root.nodes[joint].skin;
    let joint_count =
        skin.map(|skin| entry(&buffers.root.skins, skin, "skin")).transpose()?.map(|skin| skin.joints.len());
    let mut influences = vec![Vec::new(); if skin.is_some() { sources.len() } else { 0 }];
    for set in (0..).take_while(|&set| skin.is_some() && attribute(Semantic::Joints(set)).is_some()) {
        let joints = for_each_vertex(attribute(Semantic::Joints(set)))?;
        let weights = for_each_vertex(attribute(Semantic::Weights(set)))?;
        for (vertex_influences, (joints, weights)) in influences.iter_mut().zip(joints.into_iter().zip(weights)) {
            vertex_influences
                .extend((0..4).filter(|&at| weights[at] > 0.0).map(|at| (joints[at] as usize, weights[at])));
        }
    }
    if influences.iter().flatten().any(|&(joint, _)| Some(joint) >= joint_count) {
        return Err("a vertex names a joint that its skin does not have".to_owned());
    }
    // Weights that are stored as bytes seldom sum to 1.
    for vertex_influences in &mut influences {
        let sum: f32 = vertex_influences.iter().map(|(_, weight)| weight).sum();
        for (_, weight) in vertex_influences {
            *weight /= sum;
        }
    }

    let extras = instance.mesh.extras.as_ref().and_then(|extras| json::deserialize::from_str(extras.get()).ok());
    let MeshExtras { target_names } = extras.unwrap_or_default();
    let mut targets = Vec::new();
    for (number, target) in primitive.targets.iter().flatten().enumerate() {
        let name = target_names.get(number).cloned().unwrap_or_else(|| format!("morph_{number}"));
        let morph = rig.morph_named(name);
        let mut deltas = vec![[Vec3::ZERO; 3]; sources.len()];
        for (part, index) in [&target.positions, &target.normals, &target.tangents].into_iter().enumerate() {
            let values = for_each_vertex(index.as_ref())?
                .into_iter()
                .map(|value| instance.transform.transform_vector3(value.truncate()));
            for (delta, value) in deltas.iter_mut().zip(values) {
                delta[part] = value;
            }
        }
        targets.push(MorphTarget::new(morph, [MorphShape { weight: 1.0, deltas }]));
    }
    let to_joint_space = instance.within_node * instance.transform.inverse();
    let vertices = first..first + sources.len();
    let skin = skin.map(|skin| skin.value());
    rig.pieces.push(Piece {
        vertices,
        joint,
        to_joint_space,
        skin,
        influences,
        targets,
        is_faceted: is_faceted(primitive),
    });
    Ok(())
}
