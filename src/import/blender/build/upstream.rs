//! What is among the nodes that feed a value, for the rules that depend on it.

use std::ops::BitOr;

use crate::import::blender::document::{Endpoint, Node};
use crate::import::blender::geometry_reads::GeometryReads;
use crate::import::blender::network::Network;

/// The operations of Math and Vector Math that give −0 over a whole cell of a pattern.
const GIVE_NEGATIVE_ZERO: [&str; 3] = ["CEIL", "TRUNC", "MODULO"];

#[derive(Clone, Copy, Default)]
pub struct Upstream {
    image: bool,
    pub geometry: GeometryReads,
    pub negative_zero: bool,
}

impl Upstream {
    /// What a node adds by itself.
    pub fn of_node(node: &Node) -> Self {
        let negative_zero = node.text("operation").is_some_and(|operation| GIVE_NEGATIVE_ZERO.contains(&operation));
        Self { image: node.image.is_some(), negative_zero, ..Self::default() }
    }

    /// `by_node` has each earlier node's.
    pub fn of_output(output: &Endpoint, network: &Network, by_node: &[Self]) -> Self {
        let geometry = GeometryReads::of_output(&network[output.node].node, &output.socket);
        by_node[output.node.0] | Self { geometry, ..Self::default() }
    }

    /// By its name in a rule's condition. `None` for any other word.
    pub fn has(self, name: &str) -> Option<bool> {
        match name {
            "image" => Some(self.image),
            "object_normal" => Some(self.geometry.object_normal),
            _ => None,
        }
    }
}

impl BitOr for Upstream {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            image: self.image || other.image,
            geometry: self.geometry | other.geometry,
            negative_zero: self.negative_zero || other.negative_zero,
        }
    }
}
