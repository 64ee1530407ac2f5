//! Warnings about a whole material, which no single node's rule can give.

use super::document::{Document, Material};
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
