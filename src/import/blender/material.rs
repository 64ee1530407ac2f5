//! Takes a material's tree to the point at which only building its graph is left.

use super::document::{Material, NodeId};
use super::expand::{self, Groups};
use super::network::{Entry, MATERIAL_OUTPUT, Network, Role};
use super::{material_warnings, parameters, surface};
use crate::import::Report;

/// A material with its groups inlined and its shaders folded.
#[derive(Clone)]
pub struct PreparedMaterial {
    pub network: Network,
    pub output: NodeId,
    pub report: Report,
}

pub fn prepare(material: &Material, groups: &Groups<'_>) -> PreparedMaterial {
    let mut report = Report::default();
    let mut network = expand::network_of(&material.tree).unwrap_or_else(|why| {
        report.add_unsupported(format!("its node tree: {why}"));
        Network::default()
    });
    expand::expand(&mut network, groups, true, &mut report);
    expand::transform_coordinates(&mut network, material, groups.document, &mut report);
    parameters::label_after_readers(&mut network);
    let output = active_output(&network, &mut report);
    let reads = groups.reads(&mut network);
    let output = network.edit_as_tree(|tree| surface::fold(tree, output, material, &reads, &mut report));
    material_warnings::warn_of_animation(material, groups.document, &mut report);
    PreparedMaterial { network, output, report }
}

/// The Material Output that Cycles uses: one for Cycles before one for all engines, and the material's own before a
/// group's.
fn active_output(network: &Network, report: &mut Report) -> Option<NodeId> {
    let for_target = |target: &str| {
        let is_candidate =
            |entry: &Entry| entry.is(MATERIAL_OUTPUT) && entry.node.text("target").unwrap_or("ALL") == target;
        let own = network.active(|entry| is_candidate(entry) && entry.role == Role::Placed);
        own.or_else(|| network.active(is_candidate))
    };
    for_target("CYCLES").or_else(|| for_target("ALL")).or_else(|| {
        let output = for_target("EEVEE")?;
        report.warn("it has no Material Output for Cycles, so that for EEVEE is used".to_owned());
        Some(output)
    })
}
