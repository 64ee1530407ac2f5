//! On a back face Matsmith negates the normal, the tangent and the bitangent, and URP does not. Artists flip the
//! normal themselves, by Is Front Face, so a graph that draws back faces gets nodes that undo Matsmith's flip.

use serde_json::json;

use super::document::{Slot, SlotRef, UnityDocument, UnityNode};
use super::geometry;
use super::json::{Fields, Json};
use super::surface::{self, Switch};
use crate::hashing::{FastMap, FastSet};
use crate::import::layout::STEP;

/// The `m_Space` of tangent space.
const TANGENT_SPACE: i64 = 3;

/// Multiplies by −1, on back faces, each value that Matsmith's flip has negated. Geometry slots must be wired,
/// and subgraphs that read such a value be inlined.
pub fn undo_flip(document: &mut UnityDocument) {
    if !surface::draws_unflipped_back_faces(document) {
        return;
    }
    let stages = Stages::of(document);
    let mut flipped = Vec::new();
    for (position, node) in
        document.nodes.iter().enumerate().filter(|(position, _)| !stages.is_only_at_vertex(*position))
    {
        for (index, slot) in node.inputs().filter(|(_, slot)| position != document.output || !is_at_vertex(slot)) {
            let Some((source, _)) = slot.source else { continue };
            // A value that is flipped, and then leaves the flipped tangent space, is right already.
            if gives_flipped(&document.nodes[source]) != is_transform(node, "m_Conversion.from") {
                flipped.push((position, index));
            }
        }
    }
    let is_at_vertex_too = flipped.iter().any(|(reader, _)| stages.vertex.contains(reader));
    let mut unflipper = Unflipper { document, is_at_vertex_too, side: None, products: FastMap::default() };
    for slot in flipped {
        unflipper.rewire(slot, Unflipper::side);
    }
    unflipper.unflip_output_normal();
}

fn is_at_vertex(output_slot: &Slot) -> bool {
    output_slot.name == "position" || output_slot.label.starts_with("Vertex")
}

/// The nodes that each stage evaluates.
struct Stages {
    vertex: FastSet<usize>,
    fragment: FastSet<usize>,
}

impl Stages {
    fn of(document: &UnityDocument) -> Self {
        let is_interpolator = |node: &usize| document.nodes[*node].class == "CustomInterpolator";
        let sources = |node: usize| document.nodes[node].inputs().filter_map(|(_, slot)| Some((slot, slot.source?.0)));
        let reached = |is_vertex: bool| {
            let starts = sources(document.output).filter(|(slot, _)| is_at_vertex(slot) == is_vertex);
            let mut waiting = Vec::from_iter(starts.map(|(_, node)| node));
            waiting.extend((0..document.nodes.len()).filter(|node| is_vertex && is_interpolator(node)));
            let mut nodes = FastSet::default();
            while let Some(node) = waiting.pop() {
                if (is_vertex || !is_interpolator(&node)) && nodes.insert(node) {
                    waiting.extend(sources(node).map(|(_, source)| source));
                }
            }
            nodes
        };
        Self { vertex: reached(true), fragment: reached(false) }
    }

    /// The vertex stage has no faces, so such a node is left alone.
    fn is_only_at_vertex(&self, node: usize) -> bool {
        self.vertex.contains(&node) && !self.fragment.contains(&node)
    }
}

/// Whether [`undo_flip`] applies to the node at this position.
pub fn is_unflipped(document: &UnityDocument, position: usize) -> bool {
    surface::draws_unflipped_back_faces(document) && !Stages::of(document).is_only_at_vertex(position)
}

/// Whether a subgraph's own nodes, or their unwired slots, read something that Matsmith's flip negates.
pub fn reads_tangent_frame(subgraph: &UnityDocument) -> bool {
    let mut wired = subgraph.clone();
    geometry::wire_unwired_slots(&mut wired);
    wired.nodes.iter().any(|node| gives_flipped(node) || is_transform(node, "m_Conversion.from"))
}

/// Whether the node is a Transform with tangent space at this end.
fn is_transform(node: &UnityNode, end: &str) -> bool {
    node.class == "Transform" && node.fields.integer(end) == TANGENT_SPACE
}

fn gives_flipped(node: &UnityNode) -> bool {
    let is_in_tangent_space = node.fields.integer("m_Space") == TANGENT_SPACE;
    match node.class.as_str() {
        "NormalVector" | "TangentVector" | "BitangentVector" => !is_in_tangent_space,
        "ViewDirection" | "ViewVector" => is_in_tangent_space,
        _ => is_transform(node, "m_Conversion.to"),
    }
}

fn wired(name: &str, class: &str, source: SlotRef) -> Slot {
    Slot { source: Some(source), ..Slot::new(name, class, false) }
}

fn inline(name: &str, class: &str, value: Json) -> Slot {
    Slot { fields: json!({ "m_Value": value }), ..Slot::new(name, class, false) }
}

struct Unflipper<'d> {
    document: &'d mut UnityDocument,
    /// Whether the vertex stage reads the side too.
    is_at_vertex_too: bool,
    /// 1 on a front face and −1 on a back one.
    side: Option<SlotRef>,
    /// The product of each value and factor so far.
    products: FastMap<[SlotRef; 2], SlotRef>,
}

impl Unflipper<'_> {
    /// Adds `node` to the left of `reader`, and returns its output, which has the class `gives`.
    fn add(&mut self, mut node: UnityNode, gives: &str, reader: usize) -> SlotRef {
        let nodes = &mut self.document.nodes;
        node.at = [nodes[reader].at[0] - STEP, nodes[reader].at[1]];
        node.group = nodes[reader].group;
        node.slots.push(Slot::new("Out", gives, true));
        let output = (nodes.len(), node.slots.len() - 1);
        nodes.push(node);
        output
    }

    fn side(&mut self, reader: usize) -> SlotRef {
        if let Some(side) = self.side {
            return side;
        }
        let fields = json!({ "IsAtVertexToo": u8::from(self.is_at_vertex_too) });
        let is_front = UnityNode { fields, ..node("IsFrontFace", "Is Front Face", Vec::new()) };
        let mut is_front = self.add(is_front, "Boolean", reader);
        // A material that flips the normal itself wants Matsmith's on both faces.
        if let Some(property) = Switch::FlipsNormal.find(self.document) {
            let flips = UnityNode { property: Some(property), ..node("Property", "", Vec::new()) };
            let flips = self.add(flips, "Boolean", reader);
            let inputs = vec![wired("A", "Boolean", is_front), wired("B", "Boolean", flips)];
            is_front = self.add(node("Or", "Keeps Normal", inputs), "Boolean", reader);
        }
        let sign = |name: &str, sign: f64| {
            inline(name, "DynamicVector", json!({ "x": sign, "y": sign, "z": sign, "w": sign }))
        };
        let inputs = vec![wired("Predicate", "Boolean", is_front), sign("True", 1.0), sign("False", -1.0)];
        let side = self.add(node("Branch", "Face Sign", inputs), "DynamicVector", reader);
        self.side = Some(side);
        side
    }

    /// The side in Z, and 1 in X and Y.
    fn side_in_z(&mut self, reader: usize) -> SlotRef {
        let [x, y] = ["X", "Y"].map(|name| inline(name, "Vector1", json!(1.0)));
        let z = wired("Z", "Vector1", self.side(reader));
        self.add(node("Vector3", "Face Sign Z", vec![x, y, z]), "Vector3", reader)
    }

    /// Multiplies what is wired to a slot by a factor.
    fn rewire(&mut self, (reader, slot): SlotRef, factor: fn(&mut Self, usize) -> SlotRef) {
        let Some(value) = self.document.nodes[reader].slots[slot].source else { return };
        let factor = factor(self, reader);
        let product = self.products.get(&[value, factor]).copied().unwrap_or_else(|| {
            let inputs = vec![wired("A", "DynamicValue", value), wired("B", "DynamicValue", factor)];
            self.add(node("Multiply", "Unflipped", inputs), "DynamicValue", reader)
        });
        self.products.insert([value, factor], product);
        self.document.nodes[reader].slots[slot].source = Some(product);
    }

    /// The output's normal is flipped if it is in tangent space, or unwired.
    fn unflip_output_normal(&mut self) {
        let output = self.document.output;
        let Some((slot, space)) = surface::normal_slot(self.document) else { return };
        let blocks = &self.document.nodes[output];
        // A vertex tangent is not flipped, nor is the bitangent that is made from it.
        let has_own_tangent = blocks.input("VertexTangent").is_some_and(|slot| self.document.is_wired(slot));
        if blocks.slots[slot].source.is_none() {
            let fields = json!({ "m_Space": space });
            let normal = UnityNode { fields, ..node("NormalVector", "Normal Vector", Vec::new()) };
            let normal = self.add(normal, "Vector3", output);
            self.document.nodes[output].slots[slot].source = Some(normal);
        } else if space != TANGENT_SPACE {
            return;
        }
        let is_in_own_frame = has_own_tangent && space == TANGENT_SPACE;
        self.rewire((output, slot), if is_in_own_frame { Self::side_in_z } else { Self::side });
    }
}

fn node(class: &str, title: &str, inputs: Vec<Slot>) -> UnityNode {
    UnityNode { class: class.to_owned(), title: title.to_owned(), slots: inputs, ..UnityNode::default() }
}
