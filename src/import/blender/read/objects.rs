//! Where a file's objects stand.

use std::collections::{BTreeMap, HashMap};

use glam::{Mat4, Quat, Vec3};

use super::name_of;
use crate::import::blender::document::ObjectPose;
use crate::import::blender::file::{BlendFile, Record};

/// A longer chain of parents is taken for a loop.
const MAX_PARENTS: usize = 64;
/// The ways of parenting that follow the parent as a whole: Object and Armature.
const WHOLE_PARENT: [i32; 2] = [0, 4];
const PARENT_TYPE_MASK: i32 = 15;
const QUATERNION: i32 = 0;
const AXIS_ANGLE: i32 = -1;
/// The axes of each further rotation mode, in the order in which they turn.
const EULER_ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// By name. Objects that a constraint, a bone or a vertex places are left out.
pub fn poses(file: &BlendFile) -> BTreeMap<String, ObjectPose> {
    file.datablocks(b"OB").filter_map(|object| Some((name_of(object), pose(object)?))).collect()
}

/// The name of the first object whose mesh has each material. `materials` gives a number for each one's datablock.
pub fn first_users(file: &BlendFile, mut materials: HashMap<usize, usize>) -> HashMap<usize, String> {
    let mut users = HashMap::new();
    for object in file.datablocks(b"OB") {
        if materials.is_empty() {
            break;
        }
        let slots = object.datablock("data").into_iter().flat_map(|mesh| mesh.addresses("mat"));
        for material in slots.filter_map(|address| materials.remove(&object.index_at(address)?)) {
            users.insert(material, name_of(object));
        }
    }
    users
}

fn pose(mut object: Record) -> Option<ObjectPose> {
    let mut pose = ObjectPose { to_world: Mat4::IDENTITY, is_animated: false };
    for _ in 0..MAX_PARENTS {
        if object.kind() != "Object" || object.inner("constraints").is_some_and(|list| list.address("first") != 0) {
            return None;
        }
        pose.is_animated |= object.address("adt") != 0;
        pose.to_world = local_transform(object) * pose.to_world;
        let Some(parent) = object.datablock("parent") else { return Some(pose) };
        if !WHOLE_PARENT.contains(&(object.int("partype") & PARENT_TYPE_MASK)) {
            return None;
        }
        pose.to_world = Mat4::from_cols_array(&object.floats("parentinv")) * pose.to_world;
        object = parent;
    }
    None
}

/// Each part has a delta too, whose field starts with `d`.
fn local_transform(object: Record) -> Mat4 {
    let vector = |name: &str| Vec3::from(object.floats(name));
    let scale = vector("size") * vector("dscale");
    Mat4::from_scale_rotation_translation(
        scale,
        rotation(object, "d") * rotation(object, ""),
        vector("loc") + vector("dloc"),
    )
}

fn rotation(object: Record, prefix: &str) -> Quat {
    match object.int("rotmode") {
        QUATERNION => {
            let [w, x, y, z] = object.floats(&format!("{prefix}quat"));
            glam::Vec4::new(x, y, z, w).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
        }
        AXIS_ANGLE => {
            let axis = Vec3::from(object.floats(&format!("{prefix}rotAxis"))).normalize_or_zero();
            Quat::from_scaled_axis(axis * object.float(&format!("{prefix}rotAngle")))
        }
        mode => {
            let angles: [f32; 3] = object.floats(&format!("{prefix}rot"));
            let order = EULER_ORDERS.get((mode as usize).wrapping_sub(1)).unwrap_or(&EULER_ORDERS[0]);
            order
                .iter()
                .fold(Quat::IDENTITY, |turned, &axis| Quat::from_axis_angle(Vec3::AXES[axis], angles[axis]) * turned)
        }
    }
}
