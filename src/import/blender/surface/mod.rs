//! Folds a material's shader nodes into one `lit` or `unlit` output.

mod bsdfs;
mod builder;
mod displacement;
mod image_colors;
mod lit_inputs;
mod shading;
mod sources;
mod term;
mod view_terms;

use std::collections::BTreeSet;

use super::document::{Endpoint, Material, Node, NodeId, SocketKind, Transparency, Tree};
use super::geometry_reads::ReadsByNode;
use crate::hashing::{FastMap, FastSet};
use crate::import::Report;
use crate::library::PassKind;
use builder::{Builder, NewNode};
pub(super) use image_colors::follow_image_settings;
use lit_inputs::LitInputs;
use shading::Shading;
use sources::Sources;
use term::{Range, Term};

const TRANSPARENT: &str = "ShaderNodeBsdfTransparent";
const MIX_SHADER: &str = "ShaderNodeMixShader";
const ADD_SHADER: &str = "ShaderNodeAddShader";
/// The shader inputs of those two.
const OPERANDS: [&str; 2] = ["Shader", "Shader_001"];

struct Folding<'f> {
    sources: Sources<'f>,
    material: &'f Material,
    reads: &'f ReadsByNode,
    report: &'f mut Report,
    builder: Builder,
    /// The result of each shader node that the output or a Shader to RGB node reads.
    folded: FastMap<NodeId, Shading>,
}

/// Appends the graph's output to `tree`, with the nodes that feed it, and returns it.
///
/// `tree` has no loops and no groups with shader sockets, and no link into a shader socket comes from a reroute. Added
/// nodes that the output does not read are left for the caller to drop, as are the shader nodes.
pub(super) fn fold(
    tree: &mut Tree,
    output: Option<NodeId>,
    material: &Material,
    reads: &ReadsByNode,
    report: &mut Report,
) -> NodeId {
    let builder = Builder::new(tree);
    let mut folding =
        Folding { sources: Sources::new(tree), material, reads, report, builder, folded: FastMap::default() };
    let replacements = folding.replace_shaders_to_rgb();
    // The surface folds its shaders anew, since it alone is displaced.
    let folded_to_rgb = std::mem::take(&mut folding.folded);
    let result = folding.output(output);
    folding.folded.extend(folded_to_rgb);
    folding.report_left_out(output);
    let Folding { builder, .. } = folding;
    builder.append_to(tree);
    replace_sources(tree, &replacements);
    result
}

/// Moves each link that starts at a key of `replacements` to its value.
fn replace_sources(tree: &mut Tree, replacements: &FastMap<Endpoint, Endpoint>) {
    for link in &mut tree.links {
        if let Some(replacement) = replacements.get(&link.from) {
            link.from = replacement.clone();
        }
    }
}

fn is_shader(node: &Node) -> bool {
    node.outputs.iter().any(|output| output.kind == SocketKind::Shader)
}

fn combines_shaders(node: &Node) -> bool {
    node.kind == MIX_SHADER || node.kind == ADD_SHADER
}

impl Folding<'_> {
    fn warn(&mut self, id: NodeId, warning: &str) {
        let node = self.sources.tree.node(id);
        self.report.warn(format!("{}: {warning}", if node.label.is_empty() { &node.name } else { &node.label }));
    }

    /// The shader node that is linked to an input.
    fn shader_at(&self, id: NodeId, input: &str) -> Option<NodeId> {
        let from = self.sources.link(id, input)?;
        (self.sources.tree.node(from.node).output(&from.socket)?.kind == SocketKind::Shader).then_some(from.node)
    }

    /// Folds all that feeds a shader input. A file can hold a chain of any length, so this does not recurse.
    fn fold_input(&mut self, id: NodeId, input: &str) -> Shading {
        let mut stack = Vec::from_iter(self.shader_at(id, input));
        let mut entered = FastSet::default();
        while let Some(&shader) = stack.last() {
            if self.folded.contains_key(&shader) {
                stack.pop();
            } else if entered.insert(shader) {
                stack.extend(self.operands_in_use(shader).iter().filter_map(|input| self.shader_at(shader, input)));
            } else {
                let shading = self.fold_node(shader);
                self.folded.insert(shader, shading);
            }
        }
        self.folded_input(id, input)
    }

    /// What reaches a shader input, once that has been folded. A colour counts as emission.
    fn folded_input(&self, id: NodeId, input: &str) -> Shading {
        match self.shader_at(id, input) {
            Some(shader) => self.folded.get(&shader).cloned().unwrap_or(Shading::BLACK),
            None if self.sources.link(id, input).is_some() => {
                Shading::BLACK.with_emission(self.sources.color(id, input))
            }
            None => Shading::BLACK,
        }
    }

    fn mix_factor(&self, id: NodeId) -> Term {
        self.sources.for_camera_ray(id, "Fac").map_or_else(|| self.sources.float(id, "Fac"), Term::float)
    }

    fn operands_in_use(&self, id: NodeId) -> &'static [&'static str] {
        match self.sources.tree.node(id).kind.as_str() {
            ADD_SHADER => &OPERANDS,
            MIX_SHADER => match self.mix_factor(id).as_float() {
                Some(..=0.0) => &OPERANDS[..1],
                Some(1.0..) => &OPERANDS[1..],
                _ => &OPERANDS,
            },
            _ => &[],
        }
    }

    fn fold_node(&mut self, id: NodeId) -> Shading {
        let node = self.sources.tree.node(id);
        self.builder.place_at(node);
        if !combines_shaders(node) {
            return self.bsdf(id);
        } else if node.kind == MIX_SHADER && self.sources.for_camera_ray(id, "Fac").is_some() {
            self.warn(id, "its Light Path factor is fixed at what the camera sees");
        }
        if let [only] = self.operands_in_use(id) {
            return self.folded_input(id, only);
        }
        let [first, second] = OPERANDS.map(|input| self.folded_input(id, input));
        if node.kind == ADD_SHADER {
            return first.add(&second, &mut self.builder);
        }
        let factor = self.mix_factor(id);
        let factor = self.builder.saturate("factor", &factor);
        first.mix(&second, &factor, &mut self.builder)
    }

    /// The inputs of `lit` for the shading that reaches the node `id`, or `None` if it reflects nothing.
    fn lit_inputs(&mut self, id: NodeId, shading: &mut Shading) -> Option<LitInputs> {
        let node = self.sources.tree.node(id);
        let last_shader = node.inputs.first().and_then(|input| self.shader_at(id, &input.identifier)).unwrap_or(id);
        self.builder.place_at(self.sources.tree.node(last_shader));
        let inputs = shading.lit_inputs(&mut self.builder);
        if shading.is_approximate {
            self.warn(
                last_shader,
                "its shaders become one surface with blended settings, which differs where more than one shows",
            );
        }
        self.builder.place_at(node);
        inputs.map(|inputs| {
            let roughness = inputs.get("roughness").cloned().unwrap_or(Term::ONE);
            inputs.with("roughness", roughness)
        })
    }

    fn output(&mut self, output: Option<NodeId>) -> NodeId {
        let mut shading = Shading::BLACK;
        let mut lit = None;
        let mut offset = None;
        let mut chosen_blend = None;
        let mut hue = None;
        match output {
            None => self.report.warn("it has no Material Output, so it is black".to_owned()),
            Some(output) if self.sources.link(output, "Surface").is_none() => {
                self.builder.place_at(self.sources.tree.node(output));
                let has_volume = self.sources.link(output, "Volume").is_some();
                shading = shading.with_alpha(Term::float(f32::from(!has_volume)));
                self.warn(
                    output,
                    if has_volume {
                        "it has no Surface, so it is invisible"
                    } else {
                        "it has no Surface, so it is black"
                    },
                );
            }
            Some(output) => {
                let displaced = self.displace(output);
                if let Some(tint) = self.lone_tint(output) {
                    shading = shading.with_emission(tint);
                    chosen_blend = Some("multiply");
                } else {
                    shading = self.fold_input(output, "Surface");
                    hue = self.passing_hue(&shading);
                    chosen_blend = self.blend_added_light(output, &mut shading);
                }
                lit = self.lit_inputs(output, &mut shading);
                if let Some(inputs) = &mut lit {
                    self.add_bump_shadowing(inputs, displaced.as_ref());
                    view_terms::apply(inputs, &mut self.builder);
                    self.add_thickness(output, inputs);
                } else if let Some(displaced) = &displaced {
                    self.warn_if_unseen(output, displaced);
                }
                offset = displaced.and_then(|displaced| displaced.offset);
                self.builder.place_at(self.sources.tree.node(output));
            }
        }
        let mut inputs = lit.as_ref().map_or_else(|| vec![("color", &shading.emission)], LitInputs::in_use);
        inputs.push(("alpha", &shading.alpha));
        inputs.extend(offset.as_ref().map(|offset| ("position_offset", offset)));
        let blend = chosen_blend.unwrap_or_else(|| self.blend_mode(&shading));
        let cutoff = match self.material.transparency {
            // EEVEE clips an alpha that equals the threshold, and Matsmith draws it.
            Transparency::Clip { threshold } if blend == "clip" => Some(Term::float(threshold.max(1e-4))),
            _ => None,
        };
        inputs.extend(cutoff.as_ref().map(|cutoff| ("cutoff", cutoff)));
        let cull = ("cull", if self.material.backface_culling { "back" } else { "none" });
        if let Some(hue) = &hue {
            // The pass must not tint the surface's own light. An engine draws a clipped output first in any case.
            let order = Term::float(if ["opaque", "clip"].contains(&blend) { 1.0 } else { -1.0 });
            let mut inputs = vec![("color", hue), ("order", &order)];
            inputs.extend(offset.as_ref().map(|offset| ("position_offset", offset)));
            let texts = &[("blend", "multiply"), cull];
            self.builder.add_node(&NewNode { name: "tint", kind: PassKind::Mesh.name(), inputs: &inputs, texts });
        }
        let texts = [("blend", blend), cull];
        let kind = if lit.is_some() { "lit" } else { "unlit" };
        self.builder.add_node(&NewNode { name: "", kind, inputs: &inputs, texts: &texts })
    }

    /// What must multiply the background, besides 1 − alpha, for it to take the colour of the Transparent BSDFs.
    fn passing_hue(&mut self, shading: &Shading) -> Option<Term> {
        let inputs = [("passing", shading.passing.as_ref()?), ("alpha", &shading.alpha)];
        let code = "(passing + 1e-6) / (1.0 - alpha + 1e-6)";
        Some(self.builder.formula("hue", code, inputs, |[passing, alpha]| (passing + 1e-6) / (1.0 - alpha + 1e-6)))
    }

    /// The colour of a Transparent BSDF that is the whole surface, unless that is a grey, which alpha can stand for.
    fn lone_tint(&mut self, output: NodeId) -> Option<Term> {
        let shader = self.shader_at(output, "Surface").filter(|&id| self.sources.tree.node(id).kind == TRANSPARENT)?;
        let tint = Some(self.sources.color(shader, "Color")).filter(|color| color.as_float().is_none())?;
        self.folded.insert(shader, Shading::BLACK);
        Some(tint)
    }

    /// The blend mode for light that does not fade with alpha. Gives `shading` the colour and alpha that this mode takes.
    fn blend_added_light(&mut self, output: NodeId, shading: &mut Shading) -> Option<&'static str> {
        if shading.has_straight_alpha() {
            return None;
        }
        if shading.alpha.range() == Range::Any {
            self.warn(output, "where its transparencies add up to more than 1, Cycles brightens what lies behind");
            shading.alpha = self.builder.saturate("alpha", &shading.alpha);
        }
        if shading.alpha.is(0.0) {
            shading.alpha = shading.strength.clone();
            return Some("additive");
        }
        *shading = shading.premultiplied(&mut self.builder);
        Some(if shading.alpha.is(1.0) { "opaque" } else { "premultiplied" })
    }

    fn blend_mode(&mut self, shading: &Shading) -> &'static str {
        match self.material.transparency {
            _ if shading.alpha.is(1.0) => "opaque",
            Transparency::Clip { .. } => "clip",
            _ if shading.alpha.range() == Range::ZeroOrOne => "clip",
            Transparency::Opaque => {
                self.report
                    .warn("its alpha is blended, as in Cycles, though its Blend Mode for EEVEE is Opaque".to_owned());
                "blend"
            }
            Transparency::Dithered | Transparency::Blended => "blend",
        }
    }

    /// As in EEVEE, light travels the output's Thickness inside glass, or else the mesh's smallest dimension.
    fn add_thickness(&mut self, output: NodeId, inputs: &mut LitInputs) {
        if !inputs.has("transmission") {
            return;
        }
        let thickness = match self.material.texture_space {
            _ if self.sources.link(output, "Thickness").is_some() => self.sources.float(output, "Thickness"),
            Some(space) => Term::float(2.0 * space.half_size.into_iter().map(f32::abs).fold(f32::MAX, f32::min)),
            None => Term::ONE,
        };
        inputs.set("thickness", thickness);
        self.warn(output, "its glass refracts once, through a fixed `thickness`");
    }

    /// Lights each Shader to RGB node's shader with a `pbr` node. Returns the outputs that replace those nodes' own.
    fn replace_shaders_to_rgb(&mut self) -> FastMap<Endpoint, Endpoint> {
        let tree = self.sources.tree;
        let mut replacements = FastMap::default();
        let is_read = |id: &NodeId| tree.node(*id).kind == "ShaderNodeShaderToRGB";
        let read: BTreeSet<NodeId> = tree.links.iter().map(|link| link.from.node).filter(is_read).collect();
        for id in read {
            let mut shading = self.fold_input(id, "Shader");
            let color = match self.lit_inputs(id, &mut shading) {
                Some(mut inputs) => {
                    view_terms::apply(&mut inputs, &mut self.builder);
                    self.warn(
                        id,
                        "it is lit by the preview's lights, and in an engine by those that an unlit graph can read",
                    );
                    let texts = [("tone_map", "none")];
                    self.builder.wire(
                        &NewNode { name: "shader to rgb", kind: "pbr", inputs: &inputs.in_use(), texts: &texts },
                        SocketKind::Color,
                    )
                }
                None => {
                    let inputs = [("a", &shading.emission), ("b", &shading.strength)];
                    self.builder.wire(
                        &NewNode { name: "shader to rgb", kind: "multiply", inputs: &inputs, texts: &[] },
                        shading.emission.kind(),
                    )
                }
            };
            let new = NewNode { name: "shader alpha", kind: "saturate", inputs: &[("x", &shading.alpha)], texts: &[] };
            let alpha = self.builder.wire(&new, SocketKind::Float);
            for (socket, wire) in [("Color", color), ("Alpha", alpha)] {
                replacements.insert(Endpoint { node: id, socket: socket.to_owned() }, wire.from);
            }
        }
        replacements
    }

    /// Names the volumes, and the shaders that do not reach the surface.
    fn report_left_out(&mut self, output: Option<NodeId>) {
        let tree = self.sources.tree;
        let mut stack = Vec::from_iter(output.and_then(|output| self.shader_at(output, "Volume")));
        let mut volumes = FastSet::default();
        while let Some(id) = stack.pop() {
            if !volumes.insert(id) {
                continue;
            } else if combines_shaders(tree.node(id)) {
                stack.extend(OPERANDS.iter().filter_map(|input| self.shader_at(id, input)));
            } else {
                self.report.add_unsupported(format!("Volume ({})", tree.node(id).name));
            }
        }
        for (id, node) in (0..).map(NodeId).zip(&tree.nodes) {
            let is_bsdf = is_shader(node)
                && node.kind.starts_with("ShaderNode")
                && node.group.is_none()
                && !combines_shaders(node);
            if is_bsdf && !node.muted && !self.folded.contains_key(&id) && !volumes.contains(&id) {
                self.warn(id, "it does not reach the surface, and is left out");
            }
        }
    }
}
