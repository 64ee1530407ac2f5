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
const NORMAL_PORTS: [&str; 2] = ["normal", "clearcoat_normal"];
const WITH_NORMAL: &str = "\
alias T = vec3f;

/// Worked out with `normal` in place of the mesh's.
/// @function
fn source(surface: Surface) -> T {
    return T(0.0);
}

fn node(surface: Surface, normal: vec3f) -> T {
    var bumped = surface;
    bumped.normal = normal;
    return source(bumped);
}
";

/// What the Displacement does to the surface.
struct Displaced {
    /// The offset of the vertices, if they move.
    moved: Option<Term>,
    mesh_normal: Term,
    /// The part of the offset that lies along the mesh's normal.
    height: Term,
    /// The mesh's normal, bumped by the height.
    normal: Term,
}

impl Folding<'_> {
    /// Bumps the normals of a surface by the Displacement of `output`. Returns the offset of each vertex, if they move.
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
        let displaced = self.displaced(&offset, moves);
        let alpha_reads_normal = self.follow(&mut shading.alpha, &displaced);
        if let Some(inputs) = lit {
            for (port, term) in inputs.iter_mut() {
                if NORMAL_PORTS.contains(&port) {
                    self.keep_generated(term, &displaced);
                } else {
                    self.follow(term, &displaced);
                }
            }
            // Vertices that move hide the light themselves, so only a shader's own bump is dimmed.
            if moves {
                self.add_bump_shadowing(inputs);
            }
            self.bump_normals(inputs, &displaced);
        } else if !self.follow(&mut shading.emission, &displaced) && !alpha_reads_normal && !moves {
            self.warn(output, "its displacement is left out, as bump does not show on a surface that is not lit");
        }
        moves.then_some(offset)
    }

    fn displaced(&mut self, offset: &Term, moves: bool) -> Displaced {
        let moved = moves.then(|| {
            let new = NewNode { name: "displaced by", kind: "per_vertex", inputs: &[("x", offset)], texts: &[] };
            Term::Wire(self.builder.wire(&new, SocketKind::Vector))
        });
        let mesh_normal = self.builder.mesh_normal();
        let dot = NewNode { name: "height", kind: "dot", inputs: &[("a", offset), ("b", &mesh_normal)], texts: &[] };
        let height = Term::Wire(self.builder.wire(&dot, SocketKind::Float));
        let bump = self.bump(&height, None);
        let normal = self.undisplaced(bump, moved.as_ref());
        Displaced { moved, mesh_normal, height, normal }
    }

    /// Makes a term read the displaced surface. Returns whether it reads the normal, which Cycles bumps for every node.
    fn follow(&mut self, term: &mut Term, displaced: &Displaced) -> bool {
        let reads_normal = self.reads_of(term).shading_normal;
        self.keep_generated(term, displaced);
        if reads_normal {
            let inputs = [("source", &*term), ("normal", &displaced.normal)];
            let new =
                NewNode { name: "on bumped surface", kind: "wgsl", inputs: &inputs, texts: &[("code", WITH_NORMAL)] };
            *term = Term::Wire(self.builder.wire(&new, term.kind())).within(term.range());
        }
        reads_normal
    }

    /// Dims the light as Cycles does where a normal is tilted. A plain normal map is left as an engine would draw it.
    pub(super) fn add_bump_shadowing(&mut self, inputs: &mut LitInputs) {
        let Some(normal @ Term::Wire(wire)) = inputs.get("normal") else { return };
        let is_plain =
            self.sources.node_behind(&wire.from).is_some_and(|node| PLAIN_NORMALS.contains(&node.kind.as_str()));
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
    fn keep_generated(&mut self, term: &mut Term, displaced: &Displaced) {
        let reads = self.reads_of(term);
        if reads.generated && !reads.position {
            *term = self.undisplaced(term.clone(), displaced.moved.as_ref());
        }
    }

    /// A term as it is at the point before that was `moved`.
    fn undisplaced(&mut self, term: Term, moved: Option<&Term>) -> Term {
        let Some(moved) = moved else { return term };
        let inputs = [("source", &term), ("position_offset", moved), ("strength", &Term::float(-1.0))];
        let new = NewNode { name: "undisplaced", kind: "warp", inputs: &inputs, texts: &[] };
        Term::Wire(self.builder.wire(&new, term.kind())).within(term.range())
    }

    fn bump_normals(&mut self, inputs: &mut LitInputs, displaced: &Displaced) {
        let mut bumped = |own: Option<&Term>| match own {
            None => displaced.normal.clone(),
            // In Cycles it starts from the mesh's normal, and so replaces the bump.
            Some(own) if displaced.moved.is_none() && self.is_tangent_normal_map(own) => own.clone(),
            Some(_) if displaced.moved.is_none() => self.bump(&displaced.height, own),
            // A shader's own normal stays outside the warp, which would evaluate all that feeds it again.
            Some(own) => {
                let inputs = [("a", &displaced.normal), ("b", own), ("n", &displaced.mesh_normal)];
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

    fn is_tangent_normal_map(&self, normal: &Term) -> bool {
        let Term::Wire(wire) = normal else { return false };
        let is_map = |node: &Node| node.kind == "ShaderNodeNormalMap" && node.text("space") == Some("TANGENT");
        self.sources.node_behind(&wire.from).is_some_and(is_map)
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
