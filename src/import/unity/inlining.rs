//! Decides which subgraphs are inlined, because a Matsmith subgraph could not do the same.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{Property, Slot, SlotKind, UnityDocument, UnityNode};
use super::json;
use super::textures::{SamplerOptions, owner_fields};
use super::{Importer, back_faces, custom_function, tiling};
use crate::library::Type;

/// A Sub Graph node.
pub struct Call<'c> {
    pub outer: &'c UnityDocument,
    /// The file of `outer`.
    pub source: &'c Path,
    pub position: usize,
}

#[derive(Clone)]
pub struct Subgraph {
    pub file: PathBuf,
    pub document: Arc<UnityDocument>,
}

impl Importer {
    /// Whether the subgraph cannot be a file at all, or not for the textures that this node gives it.
    pub(super) fn must_inline(&mut self, call: &Call<'_>, inner: &UnityDocument) -> bool {
        let Call { outer, source, position } = *call;
        // A sample inside a Matsmith subgraph cannot know its texture's wrap and filter modes.
        let has_own_sampling =
            |slot: &Slot| !SamplerOptions::are_default(owner_fields(outer, slot), source, &mut self.project);
        texture_inputs(&outer.nodes[position]).any(has_own_sampling)
            || tiling::tiled_input(outer, &outer.nodes[position]).is_some()
            || !fits_a_subgraph(inner)
    }

    /// Why the subgraph's nodes convert differently in this graph than in others, if they do.
    pub(super) fn dependence_on_caller(&mut self, call: &Call<'_>, inner: Subgraph) -> Option<&'static str> {
        let Call { outer, position, .. } = *call;
        let all = self.with_nested(inner);
        let project = &mut self.project;
        let reads_tangent_frame = |subgraph: &Subgraph| back_faces::reads_tangent_frame(&subgraph.document);
        if back_faces::is_unflipped(outer, position) && all.iter().any(reads_tangent_frame) {
            return Some("on back faces its normal is flipped, and in Unity it is not");
        }
        let tests_keyword = |Subgraph { file, document }: &Subgraph| {
            custom_function::tests_foreign_keyword(document, file, &outer.properties, project)
        };
        all.iter().any(tests_keyword).then_some("the graph's keywords do not reach its code")
    }

    /// A subgraph, and those that it uses at any depth and that can be read.
    fn with_nested(&mut self, subgraph: Subgraph) -> Vec<Subgraph> {
        let mut all = vec![subgraph];
        let mut next = 0;
        while let Some(Subgraph { file: caller, document }) = all.get(next).cloned() {
            let calls = document.nodes.iter().filter(|node| node.class == "SubGraph");
            for guid in calls.filter_map(|node| json::guid(&node.fields["m_SerializedSubGraph"])) {
                if let Some(file) = self.project.find(&guid, &caller)
                    && all.iter().all(|known| known.file != file)
                    && let Ok(document) = self.document(&file)
                {
                    all.push(Subgraph { file, document });
                }
            }
            next += 1;
        }
        all
    }
}

fn texture_inputs(node: &UnityNode) -> impl Iterator<Item = &Slot> {
    node.inputs().map(|(_, slot)| slot).filter(|slot| slot.kind() == SlotKind::Fixed(Type::Texture))
}

/// Whether a Matsmith subgraph can express all of this Unity subgraph's inputs and outputs.
fn fits_a_subgraph(document: &UnityDocument) -> bool {
    let is_supported = |property: &Property| {
        let kind = SlotKind::of(&property.class);
        property.is_choice() || kind.is_number() || matches!(kind, SlotKind::Fixed(Type::Texture | Type::Gradient))
    };
    let tests_another_kind = |node: &UnityNode| {
        let tested = node.input("Input").and_then(|slot| document.property_of(document.origin(slot).ok()?));
        node.class == "BranchOnInputConnection" && tested.is_some_and(|tested| !SlotKind::of(&tested.class).is_number())
    };
    document.properties.iter().all(is_supported)
        && document.nodes[document.output].inputs().all(|(_, slot)| slot.kind().is_number())
        && !document.nodes.iter().any(tests_another_kind)
}
