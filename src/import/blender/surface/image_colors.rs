//! Adds the nodes that give an Image Texture the colours that it has in Cycles.
//!
//! Cycles holds a colour image premultiplied, and divides by alpha only for a node whose Alpha output is linked.
//! For an 8-bit sRGB image it does both to the encoded values, and it filters those too.

use super::builder::{Builder, NewNode};
use super::term::{Range, Term, Wire};
use crate::hashing::FastMap;
use crate::import::blender::document::{Document, Endpoint, ImageId, Node, NodeId, Property, SocketKind, Tree};
use crate::import::blender::images::{AlphaUse, Images, READS_ENCODED};

const IMAGE_TEXTURE: &str = "ShaderNodeTexImage";
const BLACK_WHERE_CLEAR: &str = "\
fn node(
    /// @color
    color: vec3f,
    /// @data @opacity_of color
    alpha: f32,
) -> vec3f {
    return select(vec3f(0.0), color, alpha > 0.0);
}
";

/// What is done to a sample's colour with its alpha.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AlphaStep {
    Multiply,
    Divide,
    /// Multiplying and then dividing loses only the colour of invisible texels.
    BlackWhereClear,
}

/// The inputs that each output of a tree is linked to.
struct Readers<'t> {
    tree: &'t Tree,
    by_output: FastMap<&'t Endpoint, Vec<&'t Endpoint>>,
}

impl<'t> Readers<'t> {
    fn new(tree: &'t Tree) -> Self {
        let mut by_output: FastMap<_, Vec<_>> = FastMap::default();
        for link in tree.links.iter().filter(|link| !link.muted) {
            by_output.entry(&link.from).or_default().push(&link.to);
        }
        Self { tree, by_output }
    }

    fn of(&self, output: &Endpoint) -> &[&'t Endpoint] {
        self.by_output.get(output).map_or(&[], Vec::as_slice)
    }

    /// Whether the colour feeds only Principled BSDFs that the same alpha hides.
    fn is_hidden_by(&self, color: &Endpoint, alpha: &Endpoint) -> bool {
        self.of(color).iter().all(|reader| {
            self.tree.node(reader.node).kind == "ShaderNodeBsdfPrincipled"
                && self.of(alpha).iter().any(|input| input.node == reader.node && input.socket == "Alpha")
        })
    }
}

/// Rewrites every tree of the document.
pub fn follow_image_settings(document: &mut Document, images: &Images) {
    let materials = document.materials.iter_mut().map(|material| &mut material.tree);
    for tree in materials.chain(document.groups.iter_mut().map(|group| &mut group.tree)) {
        for node in &mut tree.nodes {
            if image_of(node).is_some_and(|image| blends_only_texels(node) && images.is_coarse_srgb(image)) {
                node.properties.insert(READS_ENCODED.to_owned(), Property::Bool(true));
            }
        }
        rewrite(tree, images);
    }
}

fn image_of(node: &Node) -> Option<ImageId> {
    node.image.filter(|_| [IMAGE_TEXTURE, "ShaderNodeTexEnvironment"].contains(&node.kind.as_str()) && !node.muted)
}

/// The sides of a Box projection are blended after Cycles has decoded them.
fn blends_only_texels(node: &Node) -> bool {
    let blends_sides = node.text("projection") == Some("BOX")
        && matches!(node.properties.get("projection_blend"), Some(&Property::Float(blend)) if blend > 0.0);
    node.text("interpolation") != Some("Closest") && !blends_sides
}

fn rewrite(tree: &mut Tree, images: &Images) {
    let readers = Readers::new(tree);
    let mut builder = Builder::new(tree);
    let mut replacements = FastMap::default();
    for (id, node) in (0..).map(NodeId).zip(&tree.nodes) {
        let Some(image) = image_of(node) else { continue };
        let [color, alpha] = ["Color", "Alpha"].map(|socket| Endpoint { node: id, socket: socket.to_owned() });
        builder.place_at(node);
        let step = match (images.alpha_use(image), !readers.of(&alpha).is_empty()) {
            (AlphaUse::Ignored, true) => {
                let one =
                    NewNode { name: "ignored alpha", kind: "float", inputs: &[("value", &Term::ONE)], texts: &[] };
                replacements.insert(alpha.clone(), builder.wire(&one, SocketKind::Float).from);
                None
            }
            (AlphaUse::Straight, false) => Some(AlphaStep::Multiply),
            (AlphaUse::Straight, true) if !readers.is_hidden_by(&color, &alpha) => Some(AlphaStep::BlackWhereClear),
            (AlphaUse::Premultiplied, true) => Some(AlphaStep::Divide),
            _ => None,
        };
        if readers.of(&color).is_empty() {
            continue;
        }
        let mut result = Wire { from: color.clone(), kind: SocketKind::Color, range: Range::Any };
        let mut is_encoded = node.flag(READS_ENCODED);
        if let Some(step) = step.filter(|_| node.output("Alpha").is_some() && images.has_transparency(image)) {
            if step != AlphaStep::BlackWhereClear && images.is_srgb(image) && !is_encoded {
                result = convert(&mut builder, result, ["linear", "srgb"]);
                is_encoded = true;
            }
            result = step.apply(&mut builder, result, alpha);
        }
        if is_encoded {
            result = convert(&mut builder, result, ["srgb", "linear"]);
        }
        replacements.insert(color, result.from);
    }
    super::replace_sources(tree, &replacements);
    builder.append_to(tree);
}

impl AlphaStep {
    fn apply(self, builder: &mut Builder, color: Wire, alpha: Endpoint) -> Wire {
        let color = Term::Wire(color);
        let alpha = Term::Wire(Wire { from: alpha, kind: SocketKind::Float, range: Range::Unit });
        let operands = [("a", &color), ("b", &alpha)];
        let new = match self {
            Self::Multiply => NewNode { name: "multiply by alpha", kind: "multiply", inputs: &operands, texts: &[] },
            Self::Divide => NewNode { name: "divide by alpha", kind: "divide", inputs: &operands, texts: &[] },
            Self::BlackWhereClear => NewNode {
                name: "black where clear",
                kind: "wgsl",
                inputs: &[("color", &color), ("alpha", &alpha)],
                texts: &[("code", BLACK_WHERE_CLEAR)],
            },
        };
        builder.wire(&new, SocketKind::Color)
    }
}

fn convert(builder: &mut Builder, color: Wire, [from, to]: [&str; 2]) -> Wire {
    let texts = [("from_space", from), ("to_space", to)];
    let name = format!("to {to}");
    builder.wire(
        &NewNode { name: &name, kind: "convert_color", inputs: &[("color", &Term::Wire(color))], texts: &texts },
        SocketKind::Color,
    )
}
