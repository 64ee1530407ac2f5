//! The parameter that an input would become: its name, its value and its range.

use super::card::{Card, Port};
use super::inputs::{param_type, value_of};
use crate::editor::views::prompts::promote::Promotion;
use crate::graph::{Graph, OUTPUT, Param, ParamType, Value, free_name, untagged};
use crate::library::{Input, PortType, Type};

/// Port names that say nothing without their node's.
const VAGUE_NAMES: [&str; 2] = ["value", "texture"];

pub fn propose(graph: &Graph, card: &Card, port: &Port) -> Option<Promotion> {
    let input = card.input(&port.name)?;
    let value = value_of(graph, card, &port.name).filter(|_| !port.is_wired);
    let param = match &input.ty {
        PortType::Options(options) => {
            let chosen = options.iter().position(|option| {
                value == Some(&Value::Text(option.clone())) || value.is_some_and(|value| value.to_string() == *option)
            })?;
            let mut param = Param::new(ParamType::Int, chosen as f64);
            param.options.clone_from(options);
            param
        }
        _ => with_value(input, port, value)?,
    };
    Some(Promotion {
        node: card.id.clone(),
        port: port.name.clone(),
        name: free_name(&name(graph, card, input, &param), |name| graph.is_param_name_taken(name)),
        param,
        taken: graph.params().keys().cloned().collect(),
        is_new: true,
    })
}

fn with_value(input: &Input, port: &Port, value: Option<&Value>) -> Option<Param> {
    let kind = match value {
        Some(_) => param_type(input, value)?,
        None => {
            param_type(&Input { ty: PortType::Fixed(port.ty?), ..input.clone() }, None).filter(|_| port.has_socket)?
        }
    };
    let width =
        if kind == ParamType::Color { port.ty.and_then(Type::width).max(Some(3)) } else { Type::from(kind).width() };
    let default = match (value.and_then(Value::channels), width) {
        (Some((channels, 1)), Some(width @ 2..)) => Value::Vector(channels[..width].to_vec()),
        _ => value.cloned().unwrap_or_else(|| kind.fallback()),
    };
    let number = default
        .channels()
        .filter(|_| matches!(kind, ParamType::Float | ParamType::Int))
        .map(|([number, ..], _)| number);
    let mut param = Param::new(kind, default);
    param.range = number.map(|number| range_around(number, input.range, kind == ParamType::Int));
    param.options.clone_from(&input.labels);
    Some(param)
}

/// The input's own range if that holds the number, and otherwise one that ends at a round number well beyond it.
fn range_around(number: f64, own: Option<[f64; 2]>, is_integer: bool) -> [f64; 2] {
    if let Some(own) = own.filter(|[low, high]| (*low..=*high).contains(&number)) {
        return own;
    }
    let least = if is_integer {
        (2.0 * number.abs()).max(10.0)
    } else if number.abs() < 1.0 {
        1.0
    } else {
        2.0 * number.abs()
    };
    let decade = 10_f64.powf(least.log10().floor());
    let end = [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|&end| end >= least).unwrap_or(10.0 * decade);
    [if number < 0.0 { -end } else { 0.0 }, end]
}

/// A node that the user has named lends its name. An unnamed one lends that of the input which it feeds.
fn name(graph: &Graph, card: &Card, input: &Input, param: &Param) -> String {
    let role = if param.kind == Some(ParamType::Color) { "color" } else { "amount" };
    let port = input.name.as_str();
    let is_vague = port.chars().count() <= 2 || VAGUE_NAMES.contains(&port);
    let node = untagged(&card.id);
    if card.id == OUTPUT || (card.subtitle.is_empty() && !is_vague) {
        return port.to_owned();
    } else if !card.subtitle.is_empty() {
        return match port {
            _ if VAGUE_NAMES.contains(&port) || node.ends_with(port) => node.to_owned(),
            _ if is_vague => format!("{node}_{role}"),
            _ => format!("{node}_{port}"),
        };
    }
    let mut readers = graph.index_of(&card.id).into_iter().flat_map(|index| graph.readers(index)).map(|(_, port)| port);
    let stem = readers.find(|port| port.chars().count() > 2 && !VAGUE_NAMES.contains(port));
    match (stem, port) {
        (Some(stem), "value") => stem.to_owned(),
        (Some(stem), "texture") => format!("{stem}_map"),
        (None, "texture") if input.matcap => "matcap".to_owned(),
        (None, "texture") => port.to_owned(),
        (None, "value") => node.to_owned(),
        (stem, _) => format!("{}_{role}", stem.unwrap_or(node)),
    }
}
