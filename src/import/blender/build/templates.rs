//! Creates the nodes of a rule, and takes the Blender node's outputs from them.

use super::Builder;
use crate::graph::{self, OUTPUT};
use crate::hashing::FastSet;
use crate::import::Report;
use crate::import::blender::document::{Node, NodeId};
use crate::import::blender::network::{InputId, Role};
use crate::import::blender::table;
use crate::import::convention::Convention;
use crate::import::convert::Signal;
use crate::import::layout::STEP;
use crate::import::names::snake_case;
use crate::import::pending::{PlaceHint, TypedValue, text_of};
use crate::import::rule::{MAIN, MappingRule, Spec, Template};
use crate::library::{Body, Input, InputDefault, PortType, Type};

/// The equivalent values that a rule gives for an output. `None` if it leaves the output out.
fn specs_of(rule: &MappingRule, node: &Node, output: usize) -> Option<Vec<Spec>> {
    let listed = rule.out.iter().find(|(name, _)| table::position(&node.outputs, name) == Some(output));
    let is_first = node.outputs.iter().position(|socket| socket.enabled) == Some(output);
    let has_main = rule.templates.iter().any(|template| template.name == MAIN);
    let main = || (is_first && has_main).then(|| vec![Spec::main(None, Convention::Plain)]);
    listed.map(|(_, specs)| specs.clone()).or_else(main)
}

fn template_of(spec: &Spec) -> Option<&str> {
    match spec {
        Spec::Wire { template, .. } => Some(template),
        _ => None,
    }
}

/// The templates that `roots` name, and those that they read.
fn needed<'r>(rule: &'r MappingRule, roots: impl Iterator<Item = &'r str>) -> Vec<&'r Template> {
    let mut names = FastSet::from_iter(roots);
    for template in rule.templates.iter().rev() {
        if names.contains(template.name.as_str()) {
            names.extend(template.inputs.iter().filter_map(|(_, spec)| template_of(spec)));
        }
    }
    rule.templates.iter().filter(|template| names.contains(template.name.as_str())).collect()
}

/// Whether a port of a fixed type has these numbers anyway, however its default is written.
fn is_default(value: &graph::Value, input: &Input) -> bool {
    let (PortType::Fixed(ty), InputDefault::Value(default)) = (&input.ty, &input.default) else { return false };
    let width = ty.width().unwrap_or(0);
    value
        .channels()
        .zip(default.channels())
        .is_some_and(|((given, _), (default, _))| given[..width] == default[..width])
}

/// What a node's ids start with.
fn title_of(rule: &MappingRule, node: &Node) -> String {
    let is_descriptive = |main: &&Template| main.name == MAIN && !["expression", "wgsl"].contains(&main.kind.as_str());
    let kind = rule.templates.iter().find(is_descriptive).map(|main| main.kind.as_str());
    let titles = [Some(node.label.as_str()), rule.title.as_deref(), kind, Some(node.base_name())];
    titles.into_iter().flatten().map(snake_case).find(|title| !title.is_empty()).unwrap_or_default()
}

impl Builder<'_> {
    pub(super) fn build_rule(&mut self, id: NodeId, rule: &MappingRule) -> Result<(), String> {
        let node = &self.network[id].node;
        let built = &mut self.nodes[id.0];
        built.created.clear();
        built.read_inputs.clear();
        built.report = Report::default();
        let read = Vec::from_iter((0..node.outputs.len()).filter(|&output| built.outputs[output].is_read));
        let specs = Vec::from_iter(read.iter().map(|&output| specs_of(rule, node, output)));
        // A node that nothing reads still shows.
        let shown = rule.templates.iter().find(|template| template.name == MAIN).or(rule.templates.last());
        let shown = shown.filter(|_| read.is_empty()).map(|template| template.name.as_str());
        let templates = needed(rule, specs.iter().flatten().flatten().filter_map(template_of).chain(shown));
        let title = title_of(rule, node);
        let main = templates.iter().position(|template| template.name == MAIN);
        for (number, template) in templates.iter().enumerate() {
            let node_id = match main {
                Some(main) if main == number && id == self.job.output => OUTPUT.to_owned(),
                Some(main) if main == number => title.clone(),
                None if node.label.is_empty() && rule.title.is_none() => template.name.clone(),
                _ => format!("{title}_{}", template.name),
            };
            let mut hint = self.hints[id.0];
            hint.at[0] -= if main.is_some_and(|main| number < main) { STEP } else { 0.0 };
            let index = self.build_template(id, template, node_id, hint)?;
            self.nodes[id.0].created.insert(template.name.clone(), index);
        }
        for (&output, specs) in read.iter().zip(&specs) {
            self.nodes[id.0].outputs[output].report = Report::default();
            self.nodes[id.0].outputs[output].signal = match specs {
                _ if !node.outputs[output].kind.is_numeric() => Signal::new(),
                Some(specs) => self.signal(id, output, rule, specs)?,
                None if !self.feeds_output[id.0] => Signal::new(),
                None => self.missing_output(id, output)?,
            };
        }
        self.add_warnings(id, rule);
        Ok(())
    }

    fn add_warnings(&mut self, id: NodeId, rule: &MappingRule) {
        let network = self.network;
        let node = &network[id].node;
        let built = &mut self.nodes[id.0];
        let named = |warning: &String| format!("{}: {warning}", node.base_name());
        if let Some(warning) = &rule.warn {
            built.report.warn(named(warning));
        }
        for (socket, warning) in &rule.warn_for {
            if let Some(output) = table::position(&node.outputs, socket) {
                built.outputs[output].report.warn(named(warning));
            } else if table::position(&node.inputs, socket)
                .is_some_and(|input| network.is_linked(InputId { node: id, input }))
            {
                built.report.warn(named(warning));
            }
        }
    }

    fn signal(&mut self, id: NodeId, output: usize, rule: &MappingRule, specs: &[Spec]) -> Result<Signal, String> {
        let hint = self.hints[id.0];
        let node = &self.network[id].node;
        let is_call = rule.templates.iter().any(|template| template.def.is_some());
        let mut signal = Signal::new();
        for spec in specs {
            let Some(mut value) = self.value(id, spec, &PortType::Generic, hint)? else { continue };
            if let Some(ty) = node.outputs[output].kind.wire_type().filter(|_| is_call) {
                value.ty = ty;
            }
            signal.push((value, spec.convention()));
        }
        if rule.saturate_if.as_ref().is_some_and(|property| node.flag(property)) {
            let x = self.plain(&signal, node.outputs[output].kind, hint)?;
            let clamped =
                self.pending.helper(&format!("{}_clamped", title_of(rule, node)), "saturate", &[("x", x)], hint)?;
            return Ok(vec![(clamped, Convention::Plain)]);
        }
        Ok(signal)
    }

    fn missing_output(&mut self, id: NodeId, output: usize) -> Result<Signal, String> {
        let rule = self.output_placeholder(id, output);
        let title = snake_case(rule.title.as_deref().unwrap_or_default());
        let index = self.build_template(id, &rule.templates[0], title, self.hints[id.0])?;
        self.nodes[id.0].created.insert(format!("#{output}"), index);
        Ok(Vec::from_iter(self.pending.output(index, None).map(|wire| (wire, Convention::Plain))))
    }

    fn build_template(
        &mut self,
        id: NodeId,
        template: &Template,
        node_id: String,
        hint: PlaceHint,
    ) -> Result<usize, String> {
        let code = Vec::from_iter(template.inputs.iter().map(|(port, spec)| match spec {
            Spec::Literal(value) => (port.as_str(), text_of(value)),
            _ => (port.as_str(), None),
        }));
        let def = match &template.def {
            Some(def) => def.clone(),
            None if node_id == OUTPUT => self.pending.output_ports(&template.kind, &code)?,
            None => self.pending.ports(&template.kind, &code)?,
        };
        let before = PlaceHint { at: [hint.at[0] - STEP, hint.at[1]], ..hint };
        let mut inputs: Vec<(String, TypedValue)> = Vec::new();
        let mut is_wide = false;
        // A generic input whose socket is a vector, but whose wire is a float.
        let mut narrow_input = None;
        for (port, spec) in &template.inputs {
            let (_, input) = def.input(port).ok_or_else(|| format!("`{}` has no input `{port}`", def.name))?;
            let Some(value) = self.value(id, spec, &input.ty, before)? else { continue };
            if is_default(&value.value, input) {
                continue;
            } else if input.ty == PortType::Generic && value.ty.width() > Some(1) {
                is_wide = true;
            } else if input.ty == PortType::Generic && self.is_whole_vector(id, spec) {
                narrow_input = Some(inputs.len());
            }
            inputs.push((port.clone(), value));
        }
        if let Some(narrow) = narrow_input.filter(|_| !is_wide && !matches!(def.body, Body::Relay)) {
            inputs[narrow].1 = self.converter.cast(inputs[narrow].1.clone(), Type::Vec3, &mut self.pending, before)?;
        }
        let entry = &self.network[id];
        let mut node = graph::Node::new(node_id, &template.kind);
        if entry.node.muted && template.name == MAIN && id != self.job.output {
            node.mute();
        }
        let index = super::long_ramps::add(&mut self.pending, node, def, inputs, hint)?;
        self.pending.nodes[index].is_implicit = entry.role == Role::Implicit;
        Ok(index)
    }

    fn is_whole_vector(&self, id: NodeId, spec: &Spec) -> bool {
        let socket = self.subject(id).input_of(spec).map(|input| self.network.input(input));
        matches!(spec, Spec::Slot { channels, .. } if channels.is_empty())
            && socket.is_some_and(|socket| socket.kind.wire_type() == Some(Type::Vec3))
    }
}
