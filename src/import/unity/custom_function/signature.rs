//! Writes the HLSL function whose parameters are a Custom Function's slots.

use std::fmt::Write;

use super::globals::SAMPLER_STATE_PREFIX;
use crate::import::names::{port_name, unique_name};
use crate::import::unity::constants::GradientKeys;
use crate::import::unity::document::{Slot, UnityDocument, UnityNode};
use crate::import::unity::json::Fields;
use crate::import::unity::plan::NodePlan;
use crate::import::unity::textures::{Sampling, owner_fields};
use crate::library::Type;
use crate::unique_names::UniqueNames;

/// The keys that a node has in a graph file, besides its ports.
const RESERVED_PORTS: [&str; 4] = ["type", "code", "filter", "wrap"];
/// A signature that is any longer gets a line for each parameter.
const MAX_LINE: usize = 100;

/// A slot that is a port of the `hlsl` node.
pub struct Port {
    pub slot: usize,
    pub name: String,
}

/// A slot as a parameter in HLSL.
struct Parameter {
    /// With `out`, if it is an output.
    ty: String,
    /// Its name in a function's string.
    unity_name: String,
    /// Its name in the node's function, which differs where no port can have Unity's.
    name: String,
    /// The statements that make a gradient. No wire carries one into HLSL, and in Unity it is a constant too.
    constant: Option<String>,
    /// The inline sampler that stands for a Sampler State, where the node's one sampler cannot serve them all.
    sampler: Option<String>,
}

impl Parameter {
    fn is_port(&self) -> bool {
        self.constant.is_none() && self.sampler.is_none()
    }
}

pub struct Signature {
    /// The function's name, without a precision.
    pub function: String,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The settings of its Sampler State inputs, if it has some and they agree.
    pub sampling: Option<Sampling>,
    /// The inputs, and then the outputs.
    parameters: Vec<Parameter>,
}

/// The HLSL for the type of a slot or a property of this class.
pub fn hlsl_type(class: &str, ty: Type) -> Option<&'static str> {
    Some(match (ty, class.trim_end_matches("Input")) {
        (Type::Texture, "Cubemap") => "UnityTextureCube",
        (Type::Texture, "Texture3D") => "UnityTexture3D",
        (Type::Texture, "Texture2DArray") => "UnityTexture2DArray",
        (Type::Texture, _) => "UnityTexture2D",
        (Type::Bool, _) => "bool",
        (Type::Float, _) => "float",
        (Type::Vec2, _) => "float2",
        (Type::Vec3, _) => "float3",
        (Type::Vec4, _) => "float4",
        (Type::Mat2, _) => "float2x2",
        (Type::Mat3, _) => "float3x3",
        (Type::Mat4, _) => "float4x4",
        _ => return None,
    })
}

/// A name that HLSL can have. Unity also puts an underscore for each other character.
fn identifier(text: &str) -> String {
    let name = text.trim().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if name.starts_with(|first: char| !first.is_ascii_digit()) { name } else { format!("_{name}") }
}

/// The statements that declare the gradient `name` with the keys that reach `slot`.
fn gradient(document: &UnityDocument, slot: &Slot, name: &str) -> Result<String, String> {
    let is_known =
        |source: &UnityNode| source.class == "Gradient" || source.class == "Property" && !document.is_subgraph;
    if document.origin(slot).is_ok_and(|source| !is_known(source)) {
        return Err(format!("HLSL takes only a gradient that is in the same graph, and `{}` is not", slot.label));
    }
    let GradientKeys { colors, alphas, mode } = GradientKeys::of(owner_fields(document, slot));
    let mut text = format!("    Gradient {name} = (Gradient)0;\n    {name}.type = {mode};\n");
    for (member, ty, keys) in [("colors", "float4", colors.0), ("alphas", "float2", alphas.0)] {
        _ = writeln!(text, "    {name}.{member}Length = {};", keys.len());
        for (at, (position, channels)) in keys.iter().enumerate() {
            let numbers =
                Vec::from_iter(channels.iter().chain([position]).map(|&number| format!("{:?}", number as f32)));
            _ = writeln!(text, "    {name}.{member}[{at}] = {ty}({});", numbers.join(", "));
        }
    }
    Ok(text)
}

/// The name of the inline sampler that has these settings.
fn inline_sampler(Sampling { filter, wrap }: Sampling) -> String {
    let filter = if filter == Sampling::DEFAULT.filter { "linear" } else { "point" };
    let wrap = if wrap == Sampling::DEFAULT.wrap { "repeat" } else { wrap };
    format!("{SAMPLER_STATE_PREFIX}{filter}_{wrap}")
}

fn declaration(function: &str, parameters: &[String]) -> String {
    let line = format!("void {function}({})", parameters.join(", "));
    if line.len() <= MAX_LINE { line } else { format!("void {function}(\n    {}\n)", parameters.join(",\n    ")) }
}

impl Signature {
    pub fn of(document: &UnityDocument, node: &UnityNode, planned: &NodePlan) -> Result<Self, String> {
        let function = identifier(node.fields.text("m_FunctionName"));
        let sampling_of = |slot: &Slot| Sampling::of_sampler(document, slot).unwrap_or(Sampling::DEFAULT);
        let mut states =
            node.inputs().filter(|(_, slot)| slot.class == "SamplerState").map(|(_, slot)| sampling_of(slot));
        let sampling = states.next().filter(|first| states.all(|other| other == *first));
        let mut signature =
            Self { function, inputs: Vec::new(), outputs: Vec::new(), sampling, parameters: Vec::new() };
        let mut names = UniqueNames::default();
        for (position, slot) in node.inputs().chain(node.outputs()) {
            let unity_name = identifier(slot.fields.text("m_ShaderOutputName"));
            let is_reserved = RESERVED_PORTS.contains(&unity_name.as_str());
            let wanted = if is_reserved { port_name(&format!("{unity_name} value")) } else { unity_name.clone() };
            let name = unique_name(&mut names, &wanted);
            let mut constant = None;
            let mut sampler = None;
            let ty = match planned.slots[position].ty {
                None if slot.class == "SamplerState" && !slot.is_output => {
                    sampler = sampling.is_none().then(|| inline_sampler(sampling_of(slot)));
                    "UnitySamplerState"
                }
                Some(Type::Gradient) if !slot.is_output => {
                    constant = Some(gradient(document, slot, &name)?);
                    "Gradient"
                }
                ty => {
                    let ty = ty.filter(|ty| !(slot.is_output && *ty == Type::Texture));
                    let ty = ty.and_then(|ty| hlsl_type(&slot.class, ty));
                    let ports = if slot.is_output { &mut signature.outputs } else { &mut signature.inputs };
                    ports.push(Port { slot: position, name: name.clone() });
                    ty.ok_or_else(|| format!("no port of an HLSL node has the type of `{}`", slot.label))?
                }
            };
            let ty = if slot.is_output { format!("out {ty}") } else { ty.to_owned() };
            signature.parameters.push(Parameter { ty, unity_name, name, constant, sampler });
        }
        Ok(signature)
    }

    /// Whether a parameter has this name.
    pub fn has(&self, name: &str) -> bool {
        self.parameters.iter().any(|parameter| parameter.name == name)
    }

    /// The function for a node's string. Unity replaces `$precision` in the text as well.
    pub fn with_body(&self, body: &str, precision: &str) -> String {
        let name = format!("{}_{precision}", self.function);
        let parameters = Vec::from_iter(self.parameters.iter().map(|it| format!("{} {}", it.ty, it.unity_name)));
        let mut text = format!("{} {{\n", declaration(&name, &parameters));
        for line in body.replace("$precision", precision).trim_end().lines() {
            _ = writeln!(text, "{}", format!("    {line}").trim_end());
        }
        text += "}\n";
        let is_port_as_it_is = |parameter: &Parameter| parameter.name == parameter.unity_name && parameter.is_port();
        if self.parameters.iter().all(is_port_as_it_is) { text } else { format!("{text}\n{}", self.calling(&name)) }
    }

    /// The function that passes the node's ports to `callee`, whose parameters may have other names and types.
    pub fn calling(&self, callee: &str) -> String {
        let ports = self.parameters.iter().filter(|parameter| parameter.is_port());
        let ports = Vec::from_iter(ports.map(|parameter| format!("{} {}", parameter.ty, parameter.name)));
        let constants: String = self.parameters.iter().filter_map(|parameter| parameter.constant.as_deref()).collect();
        let arguments =
            Vec::from_iter(self.parameters.iter().map(|it| it.sampler.as_deref().unwrap_or(&it.name))).join(", ");
        let declaration = declaration(&format!("{}_node", self.function), &ports);
        format!("{declaration} {{\n{constants}    {callee}({arguments});\n}}\n")
    }
}
