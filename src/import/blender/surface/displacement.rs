//! Turns the Material Output's Displacement into a Bump node and an offset of the vertices, and shades steep bumps.

use std::ops::BitOr;

use super::Folding;
use super::builder::NewNode;
use super::lit_inputs::LitInputs;
use super::shading::Shading;
use super::term::Term;
use crate::import::blender::document::{Displacement, Endpoint, Node, NodeId, SocketKind, Value};
use crate::import::blender::geometry_reads::GeometryReads;
use crate::import::blender::sockets;

/// The default of the Bump node, in pixels.
const FILTER_WIDTH: f32 = 0.1;
const ADD_SLOPES: &str = "normalize(a / max(dot(a, n), 1e-3) + b / max(dot(b, n), 1e-3) - n)";
const PLAIN_NORMALS: [&str; 3] = ["ShaderNodeNormalMap", "ShaderNodeNewGeometry", "ShaderNodeBevel"];

impl Folding<'_> {
    /// Bumps the normals of a lit surface by the Displacement of `output`. Returns the offset of each vertex, if they move.
    pub(super) fn displace(
        &mut self,
        output: NodeId,
        lit: Option<&mut LitInputs>,
        shading: &mut Shading,
    ) -> Option<Term> {
        let offset = self.sources.direction(output, "Displacement")?;
        let mut moves = self.material.displacement != Displacement::Bump;
        if moves && self.reads_of(&offset).needs_pixels {
            self.warn(
                output,
                "its displacement moves no vertex, as it reads what only a pixel has, such as a Bump or Pointiness",
            );
            moves = false;
        }
        let moved = moves.then(|| {
            let new = NewNode { name: "displaced by", kind: "per_vertex", inputs: &[("x", &offset)], texts: &[] };
            Term::Wire(self.builder.wire(&new, SocketKind::Vector))
        });
        let moved = moved.as_ref();
        self.keep_generated(&mut shading.alpha, moved);
        match lit {
            Some(inputs) => {
                for term in inputs.values_mut() {
                    self.keep_generated(term, moved);
                }
                // Vertices that move hide the light themselves, so only a shader's own bump is dimmed.
                if moves {
                    self.add_bump_shadowing(inputs);
                }
                self.bump_normals(&offset, inputs, moved);
            }
            None if moves => self.keep_generated(&mut shading.emission, moved),
            None => {
                self.warn(output, "its displacement is left out, as bump does not show on a surface that is not lit")
            }
        }
        moves.then_some(offset)
    }

    /// Dims the light as Cycles does where a normal is tilted. A plain normal map is left as an engine would draw it.
    pub(super) fn add_bump_shadowing(&mut self, inputs: &mut LitInputs) {
        let Some(normal @ Term::Wire(wire)) = inputs.get("normal") else { return };
        let is_plain = self.sources.kind_behind(&wire.from).is_some_and(|kind| PLAIN_NORMALS.contains(&kind));
        if is_plain || inputs.has("transmission") {
            return;
        }
        let metallic = inputs.get("metallic").cloned().unwrap_or(Term::ZERO);
        let normal = normal.clone();
        let operands = [("normal", &normal), ("metallic", &metallic)];
        for (port, source) in [("occlusion", "sky"), ("shadow", "light")] {
            let name = format!("bump {port}");
            let new = NewNode { name: &name, kind: "bump_shadowing", inputs: &operands, texts: &[("source", source)] };
            inputs.set(port, Term::Wire(self.builder.wire(&new, SocketKind::Float)));
        }
    }

    fn reads_of(&self, term: &Term) -> GeometryReads {
        let reads = |output: &Endpoint| self.reads.at(self.sources.tree.node(output.node), output);
        self.builder.origins(term).into_iter().map(reads).fold(GeometryReads::default(), BitOr::bitor)
    }

    /// Generated coordinates move with the vertices, so a texture stays on the surface. The position does not.
    fn keep_generated(&mut self, term: &mut Term, moved: Option<&Term>) {
        let reads = self.reads_of(term);
        if reads.generated && !reads.position {
            *term = self.undisplaced(term.clone(), moved);
        }
    }

    /// A term as it is at the point before that was `moved`.
    fn undisplaced(&mut self, term: Term, moved: Option<&Term>) -> Term {
        let Some(moved) = moved else { return term };
        let inputs = [("source", &term), ("position_offset", moved), ("strength", &Term::float(-1.0))];
        let new = NewNode { name: "undisplaced", kind: "warp", inputs: &inputs, texts: &[] };
        Term::Wire(self.builder.wire(&new, term.kind())).within(term.range())
    }

    /// By the part of `offset` that lies along the normal.
    fn bump_normals(&mut self, offset: &Term, inputs: &mut LitInputs, moved: Option<&Term>) {
        let mesh_normal = self.builder.mesh_normal();
        let dot = NewNode { name: "height", kind: "dot", inputs: &[("a", offset), ("b", &mesh_normal)], texts: &[] };
        let height = Term::Wire(self.builder.wire(&dot, SocketKind::Float));
        // A shader's own normal stays outside the warp, which would evaluate all that feeds it again.
        let displaced = moved.map(|_| self.bump(&height, None)).map(|bump| self.undisplaced(bump, moved));
        let mut bumped = |own: Option<&Term>| match (&displaced, own) {
            (None, _) => self.bump(&height, own),
            (Some(displaced), None) => displaced.clone(),
            (Some(displaced), Some(own)) => {
                let inputs = [("a", displaced), ("b", own), ("n", &mesh_normal)];
                let new = NewNode {
                    name: "both slopes",
                    kind: "expression",
                    inputs: &inputs,
                    texts: &[("code", ADD_SLOPES)],
                };
                Term::Wire(self.builder.wire(&new, SocketKind::Vector))
            }
        };
        let normal = bumped(inputs.get("normal"));
        let coat_normal = match inputs.get("clearcoat_normal") {
            own if own == inputs.get("normal") => normal.clone(),
            own => bumped(own),
        };
        inputs.set("normal", normal);
        inputs.set("clearcoat_normal", coat_normal);
    }

    fn bump(&mut self, height: &Term, normal: Option<&Term>) -> Term {
        let mut node = Node { kind: "ShaderNodeBump".to_owned(), name: "Bump".to_owned(), ..Node::default() };
        let one = Term::ONE;
        let filter_width = Term::float(FILTER_WIDTH);
        let mut inputs =
            vec![("Strength", &one), ("Distance", &one), ("Filter Width", &filter_width), ("Height", height)];
        match normal {
            Some(normal) => inputs.push(("Normal", normal)),
            None => node.inputs.push(sockets::socket("Normal", SocketKind::Vector, Value::None)),
        }
        let bump = self.builder.push(node, &inputs);
        Term::Wire(self.builder.output(bump, "Normal", SocketKind::Vector))
    }
}
