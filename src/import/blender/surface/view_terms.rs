//! Diffuse Roughness and Edge Tint, which `lit` lacks, as a colour and a normal that follow the view.
//!
//! They read no light, so they work under an engine's lights too.

use super::builder::{Builder, NewNode};
use super::lit_inputs::{DIFFUSE_ROUGHNESS, EDGE_TINT, LitInputs};
use super::term::Term;
use crate::import::blender::document::SocketKind;

/// Takes both out of `inputs`, whose normal must be final.
pub fn apply(inputs: &mut LitInputs, builder: &mut Builder) {
    let metallic = inputs.get("metallic").cloned().unwrap_or(Term::ZERO);
    if let Some(tint) = inputs.take(EDGE_TINT) {
        let tint = builder.mix("metal's tint", &Term::ONE, &tint, &metallic);
        add_edge_tint(inputs, &tint, builder);
    }
    if let Some(roughness) = inputs.take(DIFFUSE_ROUGHNESS) {
        let roughness = builder.mix("diffuse roughness", &roughness, &Term::ZERO, &metallic);
        add_diffuse_roughness(inputs, &roughness, builder);
    }
}

/// Those of these ports that are given.
fn given<'i>(inputs: &'i LitInputs, ports: &[&'static str]) -> Vec<(&'static str, &'i Term)> {
    ports.iter().filter_map(|port| Some((*port, inputs.get(port)?))).collect()
}

fn add_edge_tint(inputs: &mut LitInputs, tint: &Term, builder: &mut Builder) {
    if tint.is(1.0) {
        return;
    }
    let mut operands = given(inputs, &["color", "roughness", "normal"]);
    operands.push(("tint", tint));
    let new = NewNode { name: "edge tint", kind: "edge_tint", inputs: &operands, texts: &[] };
    inputs.set("color", Term::Wire(builder.wire(&new, SocketKind::Color)));
}

fn add_diffuse_roughness(inputs: &mut LitInputs, roughness: &Term, builder: &mut Builder) {
    if roughness.is(0.0) {
        return;
    }
    // Turning the normal moves a reflection too, which shows the less the rougher that is.
    let reflects = ["specular", "metallic", "transmission"].iter().any(|port| inputs.has(port));
    let backscatter = inputs.get("roughness").filter(|_| reflects).cloned().unwrap_or(Term::ONE);
    let mut operands = given(inputs, &["color", "normal"]);
    operands.extend([("roughness", roughness), ("backscatter", &backscatter)]);
    let rough =
        builder.add_node(&NewNode { name: "rough diffuse", kind: "rough_diffuse", inputs: &operands, texts: &[] });
    inputs.set("color", Term::Wire(builder.output(rough, "color", SocketKind::Color)));
    inputs.set("normal", Term::Wire(builder.output(rough, "normal", SocketKind::Vector)));
}
