//! Which kinds of geometry a value depends on. Bump and displacement treat each in its own way.

use std::ops::BitOr;

use super::document::{Endpoint, Node, NodeId};
use super::network::{InputId, MATERIAL_OUTPUT, Network};
use super::table;

#[derive(Clone, Copy, Default)]
pub struct GeometryReads {
    /// The position or the normal from before the vertices moved, as Generated coordinates and a Normal Map do.
    pub rest_shape: bool,
    /// Texture Coordinate's Normal, the only normal that changes between the points that Cycles' Bump samples.
    pub object_normal: bool,
    /// The normal that the Material Output's Displacement tilts.
    pub shading_normal: bool,
    /// Something that the vertex stage lacks.
    pub needs_pixels: bool,
}

impl GeometryReads {
    /// What an output reads by itself.
    pub fn of_output(node: &Node, socket: &str) -> Self {
        let output = (node.kind.trim_start_matches("ShaderNode"), socket);
        let is_normal_map = output.0 == "NormalMap";
        Self {
            rest_shape: output == ("TexCoord", "Generated")
                || node.text("attribute_name") == Some("position")
                || is_normal_map,
            object_normal: output == ("TexCoord", "Normal"),
            shading_normal: matches!(output, ("TexCoord", "Normal" | "Reflection") | ("NewGeometry", "Normal"))
                || output.0 == "TexImage" && node.text("projection") == Some("BOX")
                || is_normal_map && node.text("space") != Some("TANGENT"),
            needs_pixels: matches!(
                output,
                ("Bump" | "NormalMap" | "Tangent" | "ShaderToRGB", _)
                    | ("TexCoord", "Window")
                    | ("NewGeometry", "True Normal" | "Backfacing" | "Pointiness")
            ),
        }
    }
}

impl BitOr for GeometryReads {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            rest_shape: self.rest_shape || other.rest_shape,
            object_normal: self.object_normal || other.object_normal,
            shading_normal: self.shading_normal || other.shading_normal,
            needs_pixels: self.needs_pixels || other.needs_pixels,
        }
    }
}

/// For each node of a network, what its inputs read at any distance.
pub struct ReadsByNode(Vec<GeometryReads>);

impl ReadsByNode {
    /// `of_group` gives what is read inside the group that a node calls.
    pub fn of(network: &mut Network, of_group: impl Fn(&Node) -> GeometryReads) -> Self {
        let mut reads = Self(vec![GeometryReads::default(); network.entries.len()]);
        for id in network.sort() {
            let of_input = |input: InputId| match network.source(input) {
                Some(source) => reads.at(&network[source.node].node, source),
                None => {
                    let socket = network.input(input);
                    let unwired = table::unwired(&network[id].node, socket).filter(|_| socket.enabled);
                    GeometryReads {
                        rest_shape: unwired == Some("ShaderNodeTexCoord.Generated"),
                        shading_normal: unwired == Some("ShaderNodeNewGeometry.Normal"),
                        ..Default::default()
                    }
                }
            };
            reads.0[id.0] = network.inputs_of(id).map(of_input).fold(of_group(&network[id].node), BitOr::bitor);
        }
        reads
    }

    pub fn of_node(&self, id: NodeId) -> GeometryReads {
        self.0[id.0]
    }

    /// What an output of `node` reads.
    pub fn at(&self, node: &Node, output: &Endpoint) -> GeometryReads {
        self.0[output.node.0] | GeometryReads::of_output(node, &output.socket)
    }

    /// The nodes that feed the height of a Bump or of the displacement, and whose reads are as wanted.
    pub fn heights(&self, network: &Network, is_wanted: impl Fn(GeometryReads) -> bool) -> Vec<NodeId> {
        let is_height = |input: &InputId| {
            let socket = (network[input.node].node.kind.as_str(), network.input(*input).identifier.as_str());
            matches!(socket, ("ShaderNodeBump", "Height") | (MATERIAL_OUTPUT, "Displacement"))
        };
        let sources = network.input_ids().filter(is_height).filter_map(|input| network.source(input));
        sources
            .filter(|source| is_wanted(self.at(&network[source.node].node, source)))
            .map(|source| source.node)
            .collect()
    }
}
