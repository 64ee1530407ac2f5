//! An FBX file's nodes, skins, blend shapes and takes.

use glam::{DVec4, Mat4, Vec4};

use super::blend_shapes::BlendShapes;
use super::{allocator, matrix, vector};
use crate::assets::Vertex;
use crate::assets::morph::MorphTarget;
use crate::assets::rig::{Channel, Clip, Interpolation, Joint, Piece, Property, Rig, last_key_time, rotation};

/// Reads the joints and clips; `add_piece` adds the geometry. `None` if the file has no animation or deformers.
pub fn read(scene: &ufbx::Scene, file_size: usize) -> Result<Option<Rig>, String> {
    let clips = scene.anim_stacks.iter().map(|take| clip(scene, take, file_size)).collect::<Result<Vec<Clip>, _>>()?;
    let clips: Vec<Clip> = clips.into_iter().filter(|clip| clip.duration > 0.0).collect();
    if clips.is_empty() && scene.skin_deformers.is_empty() && scene.blend_channels.is_empty() {
        return Ok(None);
    }
    let joint = |node: &ufbx::Node| Joint {
        name: node.element.name.to_string(),
        parent: node.parent.as_ref().map(|parent| joint_index(parent)),
        matrix: None,
        translation: vector(node.local_transform.translation),
        rotation: rotation(quaternion(node.local_transform.rotation)),
        scale: vector(node.local_transform.scale),
        weights: shapes(node).map(|channel| channel.weight as f32).collect(),
    };
    let joints: Vec<Joint> = scene.nodes.iter().map(|node| joint(node)).collect();
    let mut order: Vec<usize> = (0..joints.len()).collect();
    order.sort_by_key(|&joint| scene.nodes[joint].node_depth);
    Ok(Some(Rig { clips, joints, order, ..Rig::default() }))
}

fn joint_index(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn quaternion(q: ufbx::Quat) -> Vec4 {
    DVec4::new(q.x, q.y, q.z, q.w).as_vec4()
}

fn shapes(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::BlendChannel> {
    let deformers = node.mesh.iter().flat_map(|mesh| mesh.blend_deformers.iter());
    deformers.flat_map(|deformer| deformer.channels.iter()).map(|channel| &**channel)
}

/// Bakes a take to keyframes. One in which nothing moves gets a duration of 0.
fn clip(scene: &ufbx::Scene, take: &ufbx::AnimStack, file_size: usize) -> Result<Clip, String> {
    let temp_allocator = allocator(file_size);
    let result_allocator = allocator(file_size);
    let options = ufbx::BakeOpts { trim_start_time: true, temp_allocator, result_allocator, ..Default::default() };
    let baked = ufbx::bake_anim(scene, &take.anim, options)
        .map_err(|error| format!("the take `{}` cannot be read: {}", take.element.name, error.description))?;
    let mut channels = Vec::new();
    let mut add = |joint: usize, property: Property, keys: Vec<(f64, Vec4)>| {
        let (times, values): (Vec<f32>, _) = keys.into_iter().map(|(time, value)| (time as f32, value)).unzip();
        let interpolation = Interpolation::Linear;
        if !times.is_empty() {
            channels.push(Channel { joint, property, interpolation, times, values });
        }
    };
    let scaled = |keys: &[ufbx::BakedVec3], by: f32| {
        keys.iter().map(|key| (key.time, by * vector(key.value).extend(0.0))).collect()
    };
    for node in baked.nodes.iter() {
        let joint = node.typed_id as usize;
        add(joint, Property::Translation, scaled(&node.translation_keys, 1.0));
        add(
            joint,
            Property::Rotation,
            node.rotation_keys.iter().map(|key| (key.time, quaternion(key.value))).collect(),
        );
        add(joint, Property::Scale, scaled(&node.scale_keys, 1.0));
    }
    for node in scene.nodes.iter() {
        for (target, shape) in shapes(node).enumerate() {
            let elements = baked.elements.iter().filter(|element| element.element_id == shape.element.element_id);
            for percent in elements.flat_map(|element| element.props.iter()).filter(|prop| prop.name == "DeformPercent")
            {
                add(joint_index(node), Property::Weight(target), scaled(&percent.keys, 0.01));
            }
        }
    }
    let moves = channels.iter().any(|channel| channel.values.iter().any(|value| *value != channel.values[0]));
    let stated = Some(baked.playback_duration as f32).filter(|&stated| stated > 0.0);
    let duration = if moves { stated.unwrap_or_else(|| last_key_time(&channels)) } else { 0.0 };
    Ok(Clip { name: take.element.name.to_string(), duration, channels })
}

/// The vertices of one material of a node's mesh.
pub struct LoadedPart<'p> {
    pub vertices: &'p [Vertex],
    /// The index of the first among those of the whole file.
    pub first: usize,
    /// For each, one of the face corners that it was made from.
    pub corners: Vec<u32>,
    /// What they were loaded with.
    pub transform: Mat4,
}

/// Adds a part's skin and blend shapes.
pub fn add_piece(
    rig: &mut Rig,
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    part: LoadedPart<'_>,
    blend_shapes: Option<&BlendShapes<'_>>,
) {
    let LoadedPart { vertices, first, corners, transform } = part;
    let source_of = |corner: u32| mesh.vertex_indices[corner as usize];
    let joint = joint_index(node);
    let to_joint_space = matrix(&node.geometry_to_node) * transform.inverse();
    let mut piece = Piece {
        vertices: first..first + vertices.len(),
        joint,
        to_joint_space,
        skin: None,
        is_faceted: false,
        influences: Vec::new(),
        targets: Vec::new(),
    };
    if let Some(skin) = mesh.skin_deformers.first() {
        let bones = skin.clusters.iter().map(|cluster| {
            (
                cluster.bone_node.as_deref().map_or(joint, joint_index),
                matrix(&cluster.geometry_to_bone) * transform.inverse(),
            )
        });
        // The mesh's node is added as a last bone, for vertices that have no weights.
        let is_unweighted = |vertex: usize| total_weight(weights_of(skin, vertex as u32)).is_none();
        let own_node = (0..mesh.num_vertices).any(is_unweighted).then_some((joint, to_joint_space));
        rig.skins.push(bones.chain(own_node).collect());
        piece.skin = Some(rig.skins.len() - 1);
        piece.influences = corners.iter().map(|&corner| influences(skin, source_of(corner))).collect();
    }
    if let Some(blend_shapes) = blend_shapes {
        for (index, channel) in shapes(node).enumerate() {
            let morph = rig.morph_named(channel.element.name.to_string());
            piece.targets.push(MorphTarget::new(morph, blend_shapes.of_part(index, vertices, &corners)));
        }
    }
    rig.pieces.push(piece);
}

fn weights_of(skin: &ufbx::SkinDeformer, source: u32) -> &[ufbx::SkinWeight] {
    skin.vertices
        .get(source as usize)
        .map_or(&[][..], |vertex| &skin.weights.as_ref()[vertex.weight_begin as usize..][..vertex.num_weights as usize])
}

/// `None` unless it is above 0.
fn total_weight(weights: &[ufbx::SkinWeight]) -> Option<f64> {
    Some(weights.iter().map(|bone| bone.weight).sum()).filter(|&sum| sum > 0.0)
}

fn influences(skin: &ufbx::SkinDeformer, source: u32) -> Vec<(usize, f32)> {
    let weights = weights_of(skin, source);
    match total_weight(weights) {
        Some(sum) => weights.iter().map(|bone| (bone.cluster_index as usize, (bone.weight / sum) as f32)).collect(),
        None => vec![(skin.clusters.len(), 1.0)],
    }
}

pub fn has_dual_quaternion_skin(mesh: &ufbx::Mesh) -> bool {
    let is_used = |vertex: &ufbx::SkinVertex| vertex.dq_weight > 0.0;
    mesh.skin_deformers.first().is_some_and(|skin| skin.vertices.iter().any(is_used))
}
