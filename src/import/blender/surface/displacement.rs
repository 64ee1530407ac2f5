//! Turns the Material Output's Displacement into a normal and an offset of the vertices, and shades steep bumps.

use super::builder::NewNode;
use super::lit_inputs::LitInputs;
use super::term::{Range, Term, Wire};
use super::{Folding, is_shader};
use crate::hashing::FastMap;
use crate::import::blender::document::{Displacement, Endpoint, Link, Node, NodeId, SocketKind, Value};
use crate::import::blender::sockets;

/// The default of the Bump node, in pixels.
const FILTER_WIDTH: f32 = 0.1;
const UNTILTED_NORMALS: [&str; 2] = ["ShaderNodeNewGeometry", "ShaderNodeBevel"];
const ON_DISPLACED_SURFACE: &str = "\
alias T = vec3f;

/// Worked out with `normal` in place of the mesh's, for vertices that have moved by `offset`.
/// @function
fn source(surface: Surface) -> T {
    return T(0.0);
}

fn node(surface: Surface, normal: vec3f, offset: vec3f) -> T {
    var displaced = surface;
    displaced.normal = normal;
    displaced.rest_normal = surface.normal;
    displaced.rest_offset = -offset;
    return source(displaced);
}
";

/// What the Displacement does to the surface.
pub(super) struct Displaced {
    /// The offset of the vertices, if they move.
    pub offset: Option<Term>,
    /// The shading normal that it gives.
    normal: Term,
    /// Whether a node reads that normal.
    is_normal_read: bool,
}

impl Folding<'_> {
    /// Makes the shaders that are folded from now on read the surface that the Displacement of `output` gives.
    pub(super) fn displace(&mut self, output: NodeId) -> Option<Displaced> {
        let tree = self.sources.tree;
        let reads = self.reads;
        let reads_of = |from: &Endpoint| reads.at(tree.node(from.node), from);
        let offset = self.sources.direction(output, "Displacement")?;
        self.builder.place_at(tree.node(output));
        let mut moves = self.material.displacement != Displacement::Bump;
        if moves && reads_of(self.sources.link(output, "Displacement")?).needs_pixels {
            self.warn(
                output,
                "its displacement moves no vertex, as it reads what only a pixel has, such as a Bump or Pointiness",
            );
            moves = false;
        }
        let moved = moves.then(|| self.builder.direction("displaced by", "per_vertex", &[("x", &offset)]));
        let normal = self.displaced_normal(&offset, moved.as_ref());
        let mut is_normal_read = false;
        let mut on_surface = FastMap::default();
        for Link { from, to, .. } in &tree.links {
            let is_shading = is_shader(tree.node(to.node)) || to.node == output && to.socket == "Surface";
            let kind = tree.node(from.node).output(&from.socket).map(|socket| socket.kind);
            let Some(kind) = kind.filter(|kind| is_shading && kind.is_numeric()) else { continue };
            let reads = reads_of(from);
            is_normal_read |= reads.shading_normal;
            if (reads.shading_normal || reads.rest_shape && moves) && !on_surface.contains_key(from) {
                let source = Term::Wire(Wire { from: from.clone(), kind, range: Range::Any });
                self.builder.place_at(tree.node(to.node));
                on_surface.insert(from.clone(), self.on_displaced_surface(&source, &normal, moved.as_ref()));
            }
        }
        self.sources.displace(normal.clone(), on_surface);
        Some(Displaced { offset: moves.then_some(offset), normal, is_normal_read })
    }

    fn displaced_normal(&mut self, offset: &Term, moved: Option<&Term>) -> Term {
        let Some(moved) = moved else { return self.bump(offset) };
        // With Displacement and Bump, Cycles keeps the mesh's normals, and bumps them as it does with Bump Only.
        let normal = match self.material.displacement {
            Displacement::Both => self.bump(offset),
            _ => self.builder.direction("displaced normal", "displaced_normal", &[("offset", offset)]),
        };
        let back = [("source", &normal), ("position_offset", moved), ("strength", &Term::float(-1.0))];
        self.builder.direction("undisplaced", "warp", &back)
    }

    fn on_displaced_surface(&mut self, source: &Term, normal: &Term, moved: Option<&Term>) -> Endpoint {
        let mut inputs = vec![("source", source), ("normal", normal)];
        inputs.extend(moved.map(|moved| ("offset", moved)));
        let texts = [("code", ON_DISPLACED_SURFACE)];
        let new = NewNode { name: "on displaced surface", kind: "wgsl", inputs: &inputs, texts: &texts };
        self.builder.wire(&new, source.kind()).from
    }

    /// For a surface that is not lit.
    pub(super) fn warn_if_unseen(&mut self, output: NodeId, displaced: &Displaced) {
        if displaced.offset.is_none() && !displaced.is_normal_read {
            self.warn(output, "its displacement is left out, as bump does not show on a surface that is not lit");
        }
    }

    /// Dims the light as Cycles does where the normal is tilted.
    pub(super) fn add_bump_shadowing(&mut self, inputs: &mut LitInputs, displaced: Option<&Displaced>) {
        let Some(normal @ Term::Wire(wire)) = inputs.get("normal") else { return };
        // Vertices that move hide the light themselves, so only a shader's own bump is dimmed.
        let base_normal = displaced.filter(|displaced| displaced.offset.is_some()).map(|displaced| &displaced.normal);
        let is_untilted = base_normal == Some(normal)
            || self.sources.node_behind(&wire.from).is_some_and(|node| UNTILTED_NORMALS.contains(&node.kind.as_str()));
        if is_untilted || inputs.has("transmission") {
            return;
        }
        let normal = normal.clone();
        let metallic = inputs.get("metallic").cloned().unwrap_or(Term::ZERO);
        let mut operands = vec![("normal", &normal), ("metallic", &metallic)];
        operands.extend(base_normal.map(|base| ("base_normal", base)));
        for (port, source) in [("occlusion", "sky"), ("shadow", "light")] {
            let name = format!("bump {port}");
            let new = NewNode { name: &name, kind: "bump_shadowing", inputs: &operands, texts: &[("source", source)] };
            inputs.set(port, Term::Wire(self.builder.wire(&new, SocketKind::Float)));
        }
    }

    /// The mesh's normal, bumped by the part of the offset that lies along it.
    fn bump(&mut self, offset: &Term) -> Term {
        let mesh_normal = self.builder.mesh_normal();
        let dot = NewNode { name: "height", kind: "dot", inputs: &[("a", offset), ("b", &mesh_normal)], texts: &[] };
        let height = Term::Wire(self.builder.wire(&dot, SocketKind::Float));
        let mut node = Node { kind: "ShaderNodeBump".to_owned(), name: "Bump".to_owned(), ..Node::default() };
        node.inputs.push(sockets::socket("Normal", SocketKind::Vector, Value::None));
        let one = Term::ONE;
        let filter_width = Term::float(FILTER_WIDTH);
        let inputs = [("Strength", &one), ("Distance", &one), ("Filter Width", &filter_width), ("Height", &height)];
        let bump = self.builder.push(node, &inputs);
        Term::Wire(self.builder.output(bump, "Normal", SocketKind::Vector))
    }
}
