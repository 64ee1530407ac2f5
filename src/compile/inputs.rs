//! Resolves one input of a node to an argument, or to an error.

use std::borrow::Cow;
use std::sync::Arc;

use super::wiring::Entry;
use super::{Analysis, Arg, Source};
use crate::diagnostic::{Diagnostic, Subject};
use crate::graph::{Graph, Node, NodeIndex, OUTPUT, Param, Value, Wire};
use crate::library::{EvalRate, Input, InputDefault, PortType, TextureShape, Type, geometry_of};

/// `Ok(None)` is an error that is reported at its own place, such as a broken node upstream.
type Resolved = Result<Option<Arg>, Diagnostic>;

/// Limits "did you mean" searches, since comparing many broken wires with every node would take too long.
const MAX_CANDIDATES: usize = 2000;

/// The commonest arguments, which need no other check: a wire from a first output, or floats, into a plain port.
#[inline(always)]
pub fn plain(
    analysis: &Analysis,
    node: &Node,
    index: NodeIndex,
    position: usize,
    input: &Input,
    entry: Entry,
) -> Option<Arg> {
    let takes_floats = matches!(input.ty, PortType::Generic | PortType::Fixed(Type::Float | Type::Vec2 | Type::Vec3));
    if !takes_floats || input.eval_rate != EvalRate::Plain {
        return None;
    }
    if let Some(source) = entry.source {
        return analysis.output(source, 0).filter(|arg| arg.ty.width().is_some());
    }
    let value @ (Value::Number(_) | Value::Vector(_)) = &node.inputs[entry.at? as usize] else { return None };
    let (channels, width) = value.channels()?;
    Some(Arg { source: Source::Literal { node: index, input: position, channels }, ty: Type::of_width(width) })
}

/// The argument for `input`, which is at `position` in the node's definition.
pub fn resolve(
    analysis: &Analysis,
    graph: &Graph,
    node: NodeIndex,
    position: usize,
    input: &Input,
    entry: Entry,
) -> Resolved {
    let port_type = input.ty.resolve(Type::Float);
    let given = entry.at.map(|at| &graph[node].inputs[at as usize]).filter(|value| !analysis.is_cut(graph, value));
    let value = match (given, &input.default) {
        (Some(value), _) | (None, InputDefault::Value(value)) => value,
        (None, InputDefault::Geometry(geometry)) => {
            return Ok(Some(Arg { source: Source::Geometry(geometry), ty: geometry.ty }));
        }
        (None, InputDefault::Identity) => return Ok(Some(Arg { source: Source::Identity, ty: port_type })),
        (None, InputDefault::Unset) => return Ok(Some(Arg { source: Source::Unset, ty: port_type })),
    };
    if let PortType::Options(options) = &input.ty {
        return match value {
            Value::Param(_) => option_from_param(analysis, graph, value, input, options),
            _ => option(value, options).map(Some),
        };
    }
    if input.ty == PortType::Text {
        let text = text_of(value).map(|_| Some(Arg { source: Source::Unset, ty: port_type }));
        return text.ok_or_else(|| Diagnostic::error("wrong type: this takes text in quotes"));
    }
    if let (&Value::Number(number), Type::Int | Type::Uint) = (value, port_type) {
        let most = if port_type == Type::Int { f64::from(i32::MAX) } else { f64::from(u32::MAX) };
        if number.abs() > most + 1.0 {
            let problem = Diagnostic::error(format!("{value} is too large for an int"));
            return Err(problem.help(format!("the largest is {most}")));
        }
    }
    let arg = if let Some(ty) = Type::of_value(value) {
        let source = match value.channels() {
            Some((channels, _)) => Source::Literal { node, input: position, channels },
            None => Source::Table { node, input: position, rows: value.rows().into() },
        };
        Some(Arg { source, ty })
    } else if matches!(value, Value::Wire(_) | Value::Param(_)) {
        follow(analysis, graph, value)?
    } else {
        let is_path =
            |text: &str| port_type == Type::Texture || (input.ty == PortType::Any && crate::graph::is_image_path(text));
        let image = value.as_image().filter(|_| !matches!(value, Value::Text(text) if !is_path(text)));
        let image = image.ok_or_else(|| not_a_value(value, graph))?;
        Some(Arg { source: Source::Image { node, input: position, image: Arc::new(image) }, ty: Type::Texture })
    };
    match arg {
        Some(arg) if !input.ty.accepts(arg.ty) => Err(mismatch(value, arg.ty, &input.ty)),
        Some(Arg { source: Source::Image { image, .. }, .. })
            if input.shape != TextureShape::Flat && image.drawn().is_some() =>
        {
            Err(Diagnostic::error("what a pass draws is a flat texture, and this port reads a cube, array or volume"))
        }
        arg => arg.map(|arg| analysis.check_eval_rate(graph, arg, input.eval_rate, port_type)).transpose(),
    }
}

/// A value as text. Code that starts with an attribute's `@` is parsed as a wire, so that is converted back.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.clone()),
        Value::Wire(Wire { node, port }) if node.contains(char::is_whitespace) => {
            Some(format!("@{node}{}", port.as_ref().map(|port| format!(".{port}")).unwrap_or_default()))
        }
        _ => None,
    }
}

/// The argument that a wire or a parameter reference gives.
pub fn follow(analysis: &Analysis, graph: &Graph, value: &Value) -> Resolved {
    match value {
        Value::Wire(wire) => follow_wire(analysis, graph, wire),
        Value::Param(name) => {
            let unknown = || {
                let problem = Diagnostic::error(format!("unknown parameter `{name}`"));
                problem.help(format!("declare it under `[params.{name}]`")).suggest(name, graph.params().keys())
            };
            let (position, _, param) = graph.params().get_full(name).ok_or_else(unknown)?;
            Ok(match (&analysis.subgraph_inputs, geometry_of(graph, name, param)) {
                (Some(inputs), _) => Some(Arg { source: Source::Param(position), ty: inputs[position].ty }),
                (None, Some(geometry)) => Some(Arg { source: Source::Geometry(geometry), ty: geometry.ty }),
                (None, None) => Type::of_param(param)
                    .filter(|_| check_default(graph, name, param).is_ok())
                    .map(|ty| Arg { source: Source::Param(position), ty }),
            })
        }
        _ => Ok(None),
    }
}

fn follow_wire(analysis: &Analysis, graph: &Graph, wire: &Wire) -> Resolved {
    let source = graph.index_of(&wire.node).ok_or_else(|| {
        let ids = graph.nodes().map(|(_, node)| &node.id).filter(|id| *id != OUTPUT).take(MAX_CANDIDATES);
        let problem = Diagnostic::error(format!("unknown node `{}`", wire.node)).suggest(&wire.node, ids);
        if graph.params().contains_key(&wire.node) {
            problem.help(format!("a parameter is written `\"${}\"`", wire.node))
        } else {
            problem
        }
    })?;
    let Some(typed) = analysis.node(source) else { return Ok(None) };
    let port = wire.port.as_deref();
    let output = typed.def.output_index(port).ok_or_else(|| {
        let port = port.unwrap_or_default();
        let problem = Diagnostic::error(format!("node `{}` has no output `{port}`", wire.node));
        problem.choices(port, typed.def.outputs.iter().map(|output| &output.name))
    })?;
    Ok(analysis.output(source, output))
}

fn option(value: &Value, options: &[String]) -> Result<Arg, Diagnostic> {
    let name = match value {
        Value::Text(name) => Cow::Borrowed(name.as_str()),
        other => other.to_string().into(),
    };
    match options.iter().position(|option| *option == name) {
        Some(position) => Ok(Arg { source: Source::Option { chosen: position, param: None }, ty: Type::Int }),
        None if matches!(value, Value::Wire(_)) => {
            Err(Diagnostic::error("an option is chosen by name, and takes no wire").choices("", options))
        }
        None => Err(Diagnostic::error(format!("unknown option `{name}`")).choices(&name, options)),
    }
}

/// Uses an int or bool parameter's compile-time value as an index into the options, unless it is a bool on a switch.
fn option_from_param(analysis: &Analysis, graph: &Graph, param: &Value, input: &Input, options: &[String]) -> Resolved {
    let Some(arg) = follow(analysis, graph, param)? else { return Ok(None) };
    let position = analysis.constant(graph, &arg, arg.ty).filter(|&position| position < options.len());
    let switched = ["off", "on"].map(|name| options.iter().position(|option| option == name));
    let position = match switched {
        [Some(off), Some(on)] if input.is_on_or_off && arg.ty == Type::Bool => {
            position.map(|value| if value == 0 { off } else { on })
        }
        _ => position,
    };
    position.map(|position| Some(arg.fixed_at(position, Type::Int))).ok_or_else(|| {
        let last = options.len() - 1;
        Diagnostic::error(format!("{param} must be an int from 0 to {last} to choose an option")).choices("", options)
    })
}

fn not_a_value(value: &Value, graph: &Graph) -> Diagnostic {
    let text = match value {
        Value::Invalid { why, .. } => return Diagnostic::error(why),
        Value::Text(text) => text,
        other => return Diagnostic::error(format!("{other} is not 1 to 4 finite numbers")),
    };
    let problem =
        Diagnostic::error(format!("wrong type: expected a number, vector, colour or wire, found the text {value}"));
    if graph.node(text.split('.').next().unwrap_or_default()).is_some() {
        problem.help(format!("a wire is written `\"@{text}\"`"))
    } else if graph.params().contains_key(text) {
        problem.help(format!("a parameter is written `\"${text}\"`"))
    } else if text.replace(',', ".").parse::<f32>().is_ok() {
        problem.help(format!("a number has no quotes, and a decimal point: `{}`", text.replace(',', ".")))
    } else if text.starts_with('#') {
        problem.help("a colour is written `\"#rrggbb\"` or `\"#rrggbbaa\"`")
    } else if crate::graph::is_image_path(text) {
        problem.help("read the image with a `sample_texture` node")
    } else {
        problem
    }
}

fn mismatch(value: &Value, found: Type, port: &PortType) -> Diagnostic {
    let wanted = match port {
        PortType::Fixed(ty) => format!("a {ty}"),
        _ => "a number or vector".to_owned(),
    };
    let problem = Diagnostic::error(format!("wrong type: expected {wanted}, but {value} is a {found}"));
    match (found, port) {
        (Type::Texture, _) => problem.help("read the texture with a `sample_texture` node"),
        (Type::Gradient | Type::Curve, _) => problem.help(format!("read it with a `sample_{found}` node")),
        (Type::Mat2 | Type::Mat3 | Type::Mat4, _) => problem.help("apply it with a `matrix_apply` node"),
        (_, PortType::Fixed(Type::Texture)) => problem.help("give an image's path or a texture parameter"),
        _ => problem,
    }
}

/// Checks that a parameter's default fits its type.
pub fn check_default(graph: &Graph, name: &str, param: &Param) -> Result<(), Diagnostic> {
    let Some((kind, default)) =
        param.kind.zip(param.default.as_ref()).filter(|_| geometry_of(graph, name, param).is_none())
    else {
        return Ok(());
    };
    kind.check(default).map_err(|why| Diagnostic::error(why).on(Subject::param(name, Some("default"))))
}
