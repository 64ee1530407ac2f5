//! Whether a rule fits a node. `table/README.md` lists the conditions.

use serde_json::Value as Json;

use super::upstream::Upstream;
use crate::import::blender::document::{AlphaMode, Document, NodeId, Property, SocketKind, Value};
use crate::import::blender::network::{InputId, Network, Origin};
use crate::import::blender::{ramps, table};
use crate::import::names::is_normalized_as;
use crate::import::rule::{FieldFormat, MappingRule, Spec};

/// How far a socket's value may be from that of a condition.
const TOLERANCE: f64 = 1e-6;

/// A node that rules are tried on.
#[derive(Clone, Copy)]
pub struct Subject<'s> {
    pub document: &'s Document,
    pub network: &'s Network,
    /// For this node and each earlier one.
    pub upstream: &'s [Upstream],
    pub id: NodeId,
}

impl Subject<'_> {
    pub fn fits(self, rule: &MappingRule) -> bool {
        let has_option = |spec: &Spec| match spec {
            Spec::Field { path, format: FieldFormat::Named(options) } => self.option(path, options).is_some(),
            _ => true,
        };
        let is_covered = |input: InputId| {
            let identifier = &self.network.input(input).identifier;
            !self.network.is_linked(input)
                || rule.ignores.iter().any(|name| is_normalized_as(identifier, name))
                || rule.specs().any(|spec| self.input_of(spec) == Some(input))
        };
        rule.when.iter().all(|(key, values)| self.holds(key, values))
            && rule.specs().all(has_option)
            && self.network.inputs_of(self.id).all(is_covered)
    }

    /// The input that a spec names, if the node has it.
    pub fn input_of(self, spec: &Spec) -> Option<InputId> {
        let Spec::Slot { names, .. } = spec else { return None };
        let inputs = &self.network[self.id].node.inputs;
        Some(InputId { node: self.id, input: names.iter().find_map(|name| table::position(inputs, name))? })
    }

    /// The option that is listed for a property's value.
    pub fn option<'o, T>(self, property: &str, options: &'o [(String, T)]) -> Option<&'o T> {
        let name = match self.property(property) {
            Json::String(name) => name,
            Json::Null => false.to_string(),
            other => other.to_string(),
        };
        options.iter().find(|(listed, _)| *listed == name).map(|(_, option)| option)
    }

    /// A property, or one of the facts about a node that rules can test.
    pub fn property(self, name: &str) -> Json {
        let node = &self.network[self.id].node;
        let image = node.image.map(|image| &self.document.images[image.0]);
        match (name, node.properties.get(name)) {
            ("image", _) => image.is_some().into(),
            ("object", object) => object.is_some().into(),
            ("image.color_space", _) => image.map(|image| image.color_space.as_str()).into(),
            ("image.alpha_mode", _) => image.map(|image| alpha_mode_name(image.alpha_mode)).into(),
            ("uv_set", _) => {
                let name = node.text("uv_map").or(node.text("attribute_name"));
                name.and_then(|name| self.document.uv_sets.get(name)).copied().into()
            }
            ("is_vertex_color", _) => {
                (node.text("attribute_name").and_then(|name| self.document.color_sets.get(name)) == Some(&0)).into()
            }
            ("edited_curves", _) => node.curves.as_ref().map(ramps::edited_curves).into(),
            ("extrapolate", _) => node.curves.as_ref().map(|curves| curves.extrapolate).into(),
            ("reads_negative_zero", _) => self.upstream[self.id.0].negative_zero.into(),
            ("range_may_be_empty", _) => self.range_may_be_empty().into(),
            (_, Some(Property::Bool(flag))) => (*flag).into(),
            (_, Some(Property::Int(number))) => (*number).into(),
            (_, Some(Property::Float(number))) => (*number).into(),
            (_, Some(Property::Text(text))) => text.as_str().into(),
            (_, None) => Json::Null,
        }
    }

    /// Whether a Map Range's From Min may equal its From Max while its To Min is not 0.
    fn range_may_be_empty(self) -> bool {
        let constant = |identifier: &str| {
            let input = InputId { node: self.id, input: self.network[self.id].input_position(identifier)? };
            self.network.source(input).is_none().then(|| self.network.input(input).value)
        };
        let ends = constant("From Min").zip(constant("From Max"));
        ends.is_none_or(|(low, high)| low == high) && constant("To Min") != Some(Value::Float(0.0))
    }

    fn holds(self, key: &str, values: &[Json]) -> bool {
        if key.starts_with('$') {
            return values.iter().any(|value| self.input_is(&Spec::parse(key), value));
        }
        let actual = self.property(key);
        values.iter().any(|value| match (&actual, value) {
            (Json::Null, _) => *value == false || *value == 0 || *value == "",
            (Json::Number(_), Json::Number(_)) => actual.as_f64().is_some_and(|number| matches(number, value)),
            _ => actual == *value,
        })
    }

    /// What feeds the input that a spec names.
    fn upstream_of(self, spec: &Spec) -> Upstream {
        let source = self.input_of(spec).and_then(|input| self.network.source(input));
        source.map(|source| Upstream::of_output(source, self.network, self.upstream)).unwrap_or_default()
    }

    fn is_grey(self, input: InputId) -> bool {
        let Origin::Output(source) = self.network.origin(input) else { return false };
        self.network.kind_of(source) == SocketKind::Float
            || self.network[source.node].node.ramp.as_ref().is_some_and(ramps::is_grey)
    }

    fn input_is(self, spec: &Spec, expected: &Json) -> bool {
        let input = self.input_of(spec);
        let is_linked = input.is_some_and(|input| self.network.is_linked(input));
        if *expected == "grey" {
            return input.is_some_and(|input| self.is_grey(input));
        }
        if let Some(is_upstream) = expected.as_str().and_then(|name| self.upstream_of(spec).has(name)) {
            return is_upstream;
        }
        let (Some(input), Spec::Slot { channels, .. }, false) = (input, spec, expected.is_string()) else {
            return *expected == if is_linked { "wired" } else { "unwired" };
        };
        let stored = self.network.input(input).value.as_triple();
        let channels = if channels.is_empty() { &[0, 1, 2] } else { channels.as_slice() };
        let is_equal = |(position, channel): (usize, &usize)| {
            let expected = expected.get(position).unwrap_or(expected);
            stored.get(*channel).is_some_and(|number| matches(f64::from(*number), expected))
        };
        self.network.source(input).is_none() && channels.iter().enumerate().all(is_equal)
    }
}

/// Whether a number is the expected one, or lies within the expected range.
fn matches(number: f64, expected: &Json) -> bool {
    match expected.as_f64() {
        Some(expected) => (number - expected).abs() <= TOLERANCE,
        None => {
            let [min, max] = ["min", "max"].map(|end| expected[end].as_f64());
            expected.is_object() && min.is_none_or(|min| number >= min) && max.is_none_or(|max| number <= max)
        }
    }
}

fn alpha_mode_name(mode: AlphaMode) -> &'static str {
    match mode {
        AlphaMode::Straight => "STRAIGHT",
        AlphaMode::Premultiplied => "PREMUL",
        AlphaMode::ChannelPacked => "CHANNEL_PACKED",
        AlphaMode::None => "NONE",
    }
}
