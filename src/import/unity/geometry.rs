//! An unwired UV, normal or position slot reads the mesh. Here each is wired to the node that does the same.

use serde_json::json;

use super::document::{Document, Slot, UnityNode};
use super::json::Fields;
use crate::hashing::FastMap;
use crate::import::layout::STEP;

/// A slot's class, and the class and the output of its node.
const NODES: [(&str, &str, &str); 8] = [
    ("UV", "UV", "Vector4"),
    ("Normal", "NormalVector", "Vector3"),
    ("Position", "Position", "Vector3"),
    ("Tangent", "TangentVector", "Vector3"),
    ("Bitangent", "BitangentVector", "Vector3"),
    ("ViewDirection", "ViewDirection", "Vector3"),
    ("ScreenPosition", "ScreenPosition", "Vector4"),
    ("VertexColor", "VertexColor", "Vector4"),
];

pub fn wire_unwired_slots(document: &mut Document) {
    let (mut made, mut added) = (FastMap::default(), Vec::<UnityNode>::new());
    let (count, output) = (document.nodes.len(), document.output);
    let mut readers: Vec<_> = document.nodes.iter_mut().enumerate().filter(|(node, _)| *node != output).collect();
    // What several nodes share goes before the first of them.
    readers.sort_by(|a, b| a.1.at[0].total_cmp(&b.1.at[0]));
    for (_, reader) in readers {
        for slot in reader.slots.iter_mut().filter(|slot| !slot.is_output && slot.source.is_none()) {
            let Some(&(_, class, gives)) = NODES.iter().find(|(class, ..)| *class == slot.class) else { continue };
            let settings = ["m_Space", "m_Channel", "m_ScreenSpaceType"].map(|field| slot.fields.integer(field));
            let node = *made.entry((class, settings)).or_insert_with(|| {
                let [space, channel, mode] = settings;
                added.push(UnityNode {
                    class: class.to_owned(),
                    fields: json!({ "m_Space": space, "m_OutputChannel": channel, "m_ScreenSpaceType": mode, "m_SGVersion": 1 }),
                    slots: vec![Slot::new("Out", gives, true)],
                    at: [reader.at[0] - STEP, reader.at[1]],
                    group: reader.group,
                    is_implicit: true,
                    ..UnityNode::default()
                });
                count + added.len() - 1
            });
            slot.source = Some((node, 0));
        }
    }
    document.nodes.extend(added);
}
