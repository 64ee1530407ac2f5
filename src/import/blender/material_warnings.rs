//! Warnings about a whole material, which no single node's rule can give.

use super::document::{Document, Material, Node};
use crate::hashing::FastSet;
use crate::import::Report;

/// Passes on the warnings of the material's tree, and of its groups at any depth.
pub fn warn_of_animation(material: &Material, document: &Document, report: &mut Report) {
    for warning in &material.tree.warnings {
        report.warn(warning.clone());
    }
    let mut seen = FastSet::default();
    let mut waiting = vec![&material.tree];
    while let Some(tree) = waiting.pop() {
        for id in tree.nodes.iter().filter_map(|node| node.group).filter(|id| seen.insert(*id)) {
            let group = &document.groups[id.0];
            for warning in &group.tree.warnings {
                report.warn(format!("Node group `{}`: {warning}", group.name));
            }
            waiting.push(&group.tree);
        }
    }
}

/// For a height that reads both Generated coordinates and the position. Warns only of a material with transparency,
/// since a closed opaque mesh shows no back face.
pub fn warn_of_bump_on_back_faces(material: &Material, output: &Node, report: &mut Report) {
    if !material.backface_culling && output.text("blend").is_some_and(|blend| blend != "opaque") {
        report.warn(
            "Bump: on back faces, Cycles inverts only the part of its height that is from Generated coordinates".into(),
        );
    }
}
