//! Converts a graph's blocks or master node, and its target's render state, to `[output]`.

mod blending;
mod lobes;
mod render_state;

use super::convention::Convention;
use super::document::{Slot, UnityDocument, UnityNode, normalize_name};
use super::json::{Fields, Json};
use super::params::Params;
use super::rule::{MAIN, MappingRule, Spec, Template};
use crate::graph::{Domain, SCREEN, SPRITE, SUBGRAPH, Value};
use crate::import::Report;
use crate::import::names::{snake_case, unique_name};
use crate::unique_names::UniqueNames;
pub use render_state::{RenderState, Switch};

/// The targets and master nodes whose shading Matsmith's outputs reproduce.
const SUPPORTED_TARGETS: [&str; 10] =
    ["Lit", "PBR", "Unlit", "SpriteLit", "SpriteUnlit", "SpriteCustomLit", "Canvas", "Fullscreen", "Vfx", "VFX"];
/// Slots that the render state may leave unused, as in Unity. A wire into one is not reported as unsupported.
const OPTIONAL_SLOTS: [&str; 11] = [
    "alpha",
    "alphaclipthreshold",
    "alphathreshold",
    "metallic",
    "smoothness",
    "occlusion",
    "emission",
    "normal",
    "normalts",
    "normalos",
    "normalws",
];

/// Blocks that only HDRP reads. A graph that has several targets holds the blocks of them all.
const HDRP_SLOTS: [&str; 18] = [
    "alphaclipthresholddepthpostpass",
    "alphaclipthresholddepthprepass",
    "alphaclipthresholdshadow",
    "anisotropy",
    "bentnormal",
    "depthoffset",
    "diffusionprofilehash",
    "iridescencemask",
    "iridescencethickness",
    "refractioncolor",
    "refractiondistance",
    "refractionindex",
    "specularocclusion",
    "subsurfacemask",
    "tangentts",
    "thickness",
    "transmissionmask",
    "transmissiontint",
];

/// A tangent-space normal in world space, by the vertex stage's tangent. The frame keeps the mesh's handedness.
const ABOUT_OWN_TANGENT: &str = "normalize(n.x * along + n.z * normal \
    + n.y * sign(dot(cross(normal, tangent), bitangent)) * cross(normal, along))";

const NORMAL_SLOTS: [&str; 3] = ["NormalTS", "NormalOS", "NormalWS"];

/// An output of Unity's vertex stage.
struct VertexOffset {
    /// The names that its slot may have.
    names: &'static [&'static str],
    /// The geometry that it replaces.
    kind: &'static str,
    port: &'static str,
}

const VERTEX_OFFSETS: [VertexOffset; 2] = [
    VertexOffset { names: &["VertexPosition", "Position"], kind: "position", port: "position_offset" },
    VertexOffset { names: &["VertexNormal"], kind: "normal", port: "normal_offset" },
];

/// Reads a render state setting.
/// Pipelines spell one setting in several ways, such as `m_SurfaceType` and `_surfaceType`.
fn setting(document: &UnityDocument, names: &[&str]) -> Option<i64> {
    setting_in(document.targets.iter().map(|(_, fields)| fields), names)
}

/// The same, from the first of these objects that has it.
fn setting_in<'j>(objects: impl Iterator<Item = &'j Json>, names: &[&str]) -> Option<i64> {
    let fields = objects.filter_map(Json::as_object).flatten();
    let is_match = |key: &str| {
        names.contains(&normalize_name(key.trim_start_matches("m_").trim_end_matches("k__BackingField")).as_str())
    };
    fields.filter(|(key, _)| is_match(key)).find_map(|(_, value)| value.number("")).map(|value| value as i64)
}

/// The class of the graph's target or master node.
fn target_class(document: &UnityDocument) -> &str {
    document.targets.first().map_or("", |(class, _)| class)
}

/// That class without its pipeline and ending, such as `SpriteLit`.
pub fn target_kind(document: &UnityDocument) -> &str {
    let class = target_class(document);
    let kind = ["Universal", "BuiltIn", "HD"].iter().fold(class, |kind, pipeline| kind.trim_start_matches(pipeline));
    ["SubTarget", "Target", "Master"].iter().fold(kind, |kind, ending| kind.trim_end_matches(ending))
}

/// What the converted graph is drawn on. A sprite with a normal needs lighting, and so becomes a surface.
pub fn domain(document: &UnityDocument) -> Domain {
    let mut normals = ["Normal", "NormalTS"].into_iter().filter_map(|name| document.nodes[document.output].input(name));
    let has_normal = normals.any(|slot| document.is_wired(slot));
    match target_kind(document) {
        "Fullscreen" => Domain::Screen,
        "Canvas" | "SpriteUnlit" => Domain::Sprite,
        kind if kind.starts_with("Sprite") && !has_normal => Domain::Sprite,
        _ => Domain::Surface,
    }
}

/// Whether the graph's target draws a mesh, and not a sprite, a UI element or the screen.
pub fn is_plain_surface(document: &UnityDocument) -> bool {
    !document.is_subgraph && domain(document) == Domain::Surface && !target_kind(document).starts_with("Sprite")
}

/// Whether the graph's output is `lit`.
fn is_lit(document: &UnityDocument) -> bool {
    let output = &document.nodes[document.output];
    let has_lit_inputs = ["Smoothness", "Normal", "NormalTS"].iter().any(|name| output.input(name).is_some());
    domain(document) == Domain::Surface && !target_kind(document).contains("Unlit") && has_lit_inputs
}

/// Whether the graph or a material of it draws back faces with the normal of the front. Only HDRP can flip it.
pub fn draws_unflipped_back_faces(document: &UnityDocument) -> bool {
    let state = RenderState::of(document);
    let varies = |switch: Switch| switch.find(document).is_some();
    is_plain_surface(document)
        && (state.option(Switch::Cull) != Some("back") || varies(Switch::Cull))
        && (!state.is_on(Switch::FlipsNormal) || varies(Switch::FlipsNormal))
}

/// The Fragment Normal Space: 0 tangent, 1 object or 2 world.
fn normal_space(document: &UnityDocument) -> usize {
    setting(document, &["normaldropoffspace"]).unwrap_or(0).clamp(0, 2) as usize
}

/// The output's slot for the normal of a lit graph, and its space as an `m_Space`.
pub fn normal_slot(document: &UnityDocument) -> Option<(usize, i64)> {
    let space = normal_space(document);
    let output = &document.nodes[document.output];
    let slot = [NORMAL_SLOTS[space], "Normal"].iter().find_map(|name| output.slot(&normalize_name(name), false))?;
    (!target_kind(document).contains("Unlit")).then_some((slot, [3, 0, 2][space]))
}

/// The rule for a subgraph's output node, and each result's slot with its name.
pub fn results(document: &UnityDocument, report: &mut Report) -> (MappingRule, Vec<(Slot, String)>) {
    let mut names = UniqueNames::default();
    let mut template = Template::new(MAIN, SUBGRAPH);
    let mut results = Vec::new();
    for (position, slot) in document.nodes[document.output].inputs() {
        if slot.kind().is_number() {
            let name = unique_name(&mut names, &snake_case(&slot.label));
            template = template.with(&name, Spec::slot(position, Convention::Plain));
            results.push((slot.clone(), name));
        } else {
            report.add_unsupported(format!("Output `{}`, as a subgraph gives only numbers and vectors", slot.label));
        }
    }
    (MappingRule { whole: true, ..template.into() }, results)
}

struct Surface<'d> {
    document: &'d UnityDocument,
    node: &'d UnityNode,
    params: &'d Params,
    /// The graph's own.
    state: RenderState,
    output: Template,
    helpers: Vec<Template>,
    /// Slots that these settings give no effect, here or in Unity.
    unused: Vec<&'static str>,
    report: &'d mut Report,
}

/// The rule for the output node of a graph that is not a subgraph.
pub fn rule(document: &UnityDocument, params: &Params, report: &mut Report) -> MappingRule {
    let node = &document.nodes[document.output];
    let class = target_class(document);
    let kind = target_kind(document);
    let domain = domain(document);
    let output_type = match domain {
        Domain::Surface => "unlit",
        Domain::Sprite => SPRITE,
        Domain::Screen => SCREEN,
    };
    let mut surface = Surface {
        document,
        node,
        params,
        state: RenderState::of(document),
        output: Template::new(MAIN, output_type),
        helpers: Vec::new(),
        unused: OPTIONAL_SLOTS.into(),
        report,
    };
    let is_sprite = kind.starts_with("Sprite") || domain == Domain::Sprite;
    let is_lit = is_lit(document);
    if !class.is_empty() && !SUPPORTED_TARGETS.contains(&kind) {
        let output_type = if is_lit { "lit" } else { "unlit" };
        surface
            .report
            .warn(format!("the target `{class}` has a look of its own; the output is a plain `{output_type}` one"));
    }
    let mut color = Spec::parse("$BaseColor|Albedo|Color");
    if is_lit {
        surface.set_lighting(is_sprite);
    } else if (class.starts_with("HD") || kind == "Canvas") && surface.wired(&["Emission"]).is_some() {
        color = surface.helper(Template::new("glowing", "add").with("a", color).with("b", "$Emission"));
    }
    match domain {
        Domain::Surface => {
            surface.set_blending(color, is_sprite);
            surface.set_option("cull", Switch::Cull);
            surface.set_option("depth_test", Switch::DepthTest);
            surface.set_option("depth_write", Switch::DepthWrite);
            surface.set_option("cast_shadows", Switch::CastShadows);
            surface.set_option("receive_shadows", Switch::ReceiveShadows);
            surface.set_sort_priority();
            surface.set_vertex_offsets(&VERTEX_OFFSETS);
        }
        Domain::Sprite => {
            surface.set_blending(color, is_sprite);
            surface.set_sprite_tint(kind);
            surface.set_vertex_offsets(&VERTEX_OFFSETS[..1]);
        }
        Domain::Screen => surface.set_screen_blending(color),
    }

    if surface.wired(&["VertexTangent"]).is_some() {
        surface.unused.push("vertextangent");
        let warning =
            "the vertex tangent turns the output's normal, but nodes that use tangent space have the mesh's own";
        surface.report.warn(warning.to_owned());
    }

    let Surface { output, mut helpers, unused, .. } = surface;
    helpers.push(output);
    let rule = MappingRule { templates: helpers, whole: true, ..MappingRule::default() };
    let is_plain_urp =
        SUPPORTED_TARGETS.contains(&kind) && ["Universal", "BuiltIn"].iter().any(|name| class.starts_with(name));
    for (slot, unity_slot) in node.inputs().filter(|(_, slot)| document.is_wired(slot)) {
        let name = unity_slot.name.as_str();
        if unused.contains(&name) || rule.slots(node).any(|(taken, _)| taken == slot) {
            continue;
        }
        if is_plain_urp && HDRP_SLOTS.contains(&name) {
            report.warn(format!("Output `{}` is left out, as it is in Unity outside HDRP", unity_slot.label));
        } else {
            report.add_unsupported(format!("Output `{}`", unity_slot.label));
        }
    }
    rule
}

fn expression(name: &str, code: &str) -> Template {
    Template::new(name, "expression").with("code", Value::Text(code.to_owned()))
}

impl Surface<'_> {
    fn set(&mut self, port: &str, spec: impl Into<Spec>) {
        self.output.inputs.push((port.to_owned(), spec.into()));
    }

    /// Removes what a port of the output has been set to, and returns it.
    fn take(&mut self, port: &str) -> Option<Spec> {
        let position = self.output.inputs.iter().position(|(other, _)| other == port)?;
        Some(self.output.inputs.remove(position).1)
    }

    fn helper(&mut self, helper: Template) -> Spec {
        let wire = Spec::parse(&format!("@{}", helper.name));
        self.helpers.push(helper);
        wire
    }

    /// The first of these slots that has a wire.
    fn wired(&self, names: &[&str]) -> Option<usize> {
        let mut slots = names.iter().filter_map(|name| self.node.slot(&normalize_name(name), false));
        slots.find(|&slot| self.document.is_wired(&self.node.slots[slot]))
    }

    /// Whether the output has this slot, with a wire or a value other than 0.
    fn may_be_nonzero(&self, name: &str) -> bool {
        let has_value = |slot: &Slot| slot.fields.channels("m_Value").iter().any(|channel| *channel != 0.0);
        self.node.input(name).is_some_and(|slot| self.document.is_wired(slot) || has_value(slot))
    }

    fn set_lighting(&mut self, is_sprite: bool) {
        self.output.kind = "lit".to_owned();
        self.set("emission", "$Emission|Emissive");
        self.set("occlusion", "$Occlusion");
        self.set(
            "roughness",
            if is_sprite { Value::Number(1.0).into() } else { Spec::parse("$Smoothness as one_minus") },
        );
        // In Unity, tone mapping belongs to the camera.
        self.set("tone_map", "none");
        if is_sprite {
            self.report.warn("the sprite is lit by the scene's lights, and not by 2D ones".to_owned());
        }
        let normal = self.world_normal();
        if let Some(normal) = &normal {
            self.set("normal", normal.clone());
        }
        self.set_lobes(normal);
    }

    /// The output's normal, if one is wired.
    fn world_normal(&mut self) -> Option<Spec> {
        let space = normal_space(self.document);
        let slot = self.wired(&[NORMAL_SLOTS[space], "Normal"])?;
        let to_world =
            |name: &str, slot: usize| Template::new(name, "transform").with("x", Spec::slot(slot, Convention::Mirror));
        Some(match (space, self.wired(&["VertexTangent"])) {
            (0, None) => Spec::slot(slot, Convention::Tangent),
            (0, Some(tangent)) => {
                let tangent = self.helper(to_world("world_tangent", tangent).with("kind", "direction"));
                let tangent = self.helper(Template::new("unit_tangent", "normalize").with("x", tangent));
                let tangent = self.helper(Template::new("vertex_tangent", "per_vertex").with("x", tangent));
                let turned = Template::new("turned_normal", "expression").with("code", ABOUT_OWN_TANGENT);
                let [mesh_tangent, mesh_bitangent] =
                    ["tangent", "bitangent"].map(|kind| self.helper(Template::new(&format!("mesh_{kind}"), kind)));
                let turned = turned.with("tangent", mesh_tangent).with("bitangent", mesh_bitangent);
                self.helper(turned.with("n", Spec::slot(slot, Convention::Plain)).with("along", tangent))
            }
            (1, _) => self.helper(to_world("normal", slot).with("kind", "normal")),
            _ => Spec::slot(slot, Convention::Mirror),
        })
    }

    /// The parameter for a part of the render state, if the graph's materials differ in it.
    fn param(&self, switch: Switch) -> Option<Spec> {
        let name = self.params.name(switch.find(self.document)?)?;
        Some(Value::Param(name.to_owned()).into())
    }

    /// Sets an option of the output, unless the graph and all its materials have the default.
    fn set_option(&mut self, port: &str, switch: Switch) {
        let own = self.state.option(switch).filter(|_| self.state.is_on(switch));
        if let Some(choice) = self.param(switch).or(own.map(Spec::from)) {
            self.set(port, choice);
        }
    }

    fn set_sort_priority(&mut self) {
        if self.may_be_on(Switch::SortPriority) {
            let own = Value::Number(self.state.value(Switch::SortPriority) as f64);
            self.set("sort_priority", self.param(Switch::SortPriority).unwrap_or(own.into()));
        }
    }

    /// Whether this holds for the graph, or for any of its materials.
    fn may_be_on(&self, switch: Switch) -> bool {
        self.state.is_on(switch) || self.param(switch).is_some()
    }

    /// One of two values, chosen by the switch's parameter in a node called `name`, or else by the graph's state.
    fn switched(&mut self, switch: Switch, name: &str, if_true: Spec, if_false: Spec) -> Spec {
        match self.param(switch) {
            Some(param) => {
                let choice = Template::new(name, "static_switch").with("on", param);
                self.helper(choice.with("if_true", if_true).with("if_false", if_false))
            }
            None if self.state.is_on(switch) => if_true,
            None => if_false,
        }
    }

    /// Whether a sprite is multiplied by its vertex colour.
    fn is_tinted(&self) -> bool {
        setting(self.document, &["disabletint"]) != Some(1)
    }

    fn set_sprite_tint(&mut self, kind: &str) {
        if !self.is_tinted() {
            self.set("tint", "off");
        }
        if kind == "SpriteLit" {
            self.report.warn("2D lights do not reach the sprite".to_owned());
        }
    }

    /// Unity takes the new position and normal in object space. Matsmith takes their offsets in world space.
    fn set_vertex_offsets(&mut self, offsets: &[VertexOffset]) {
        for &VertexOffset { names, kind, port } in offsets {
            let Some(slot) = self.wired(names) else { continue };
            let in_world =
                Template::new(&format!("world_{kind}"), "transform").with("x", Spec::slot(slot, Convention::Mirror));
            let in_world = self.helper(in_world.with("kind", kind));
            let offset = Template::new(port, "expression").with("code", format!("moved - {kind}").as_str());
            let offset = self.helper(offset.with("moved", in_world));
            self.set(port, offset);
        }
    }
}
