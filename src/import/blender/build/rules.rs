//! Finds the rule for a node: in the table, or made for a group, a Matsmith node or a placeholder.

use std::borrow::Cow;

use super::Builder;
use super::conditions::Subject;
use crate::files;
use crate::graph::{SUBGRAPH, Value};
use crate::import::blender::document::{Document, Node, NodeId, Property, Socket};
use crate::import::blender::network::{GROUP, GROUP_OUTPUT};
use crate::import::blender::parameters::port_name_of;
use crate::import::blender::table;
use crate::import::convention::Convention;
use crate::import::convert::choose;
use crate::import::names::unique_name;
use crate::import::placeholder::{self, Port};
use crate::import::rule::{FieldFormat, MAIN, MappingRule, Spec, Template};
use crate::unique_names::UniqueNames;

/// How the idname of a node starts that stands for a Matsmith node.
pub(super) const NATIVE: &str = "matsmith:";

/// How the list of what is not carried over names a node.
fn name_in_report(node: &Node, document: &Document) -> String {
    match node.group {
        Some(group) => format!("Node group `{}`", document.groups[group.0].name),
        None => format!("{} ({})", node.base_name(), node.kind),
    }
}

impl Builder<'_> {
    pub(super) fn subject(&self, id: NodeId) -> Subject<'_> {
        Subject { document: self.context.document, network: self.network, upstream: &self.upstream, id }
    }

    /// The error is why the node has to be a placeholder.
    pub(super) fn rule_for(&mut self, id: NodeId) -> Result<Cow<'static, MappingRule>, String> {
        let entry = &self.network[id];
        let node = &entry.node;
        if let Some(why) = entry.problem() {
            return Err(why.to_owned());
        }
        match node.kind.strip_prefix(NATIVE) {
            Some(kind) => Ok(Cow::Owned(native_rule(node, kind))),
            None if entry.is(GROUP) => self.call_rule(node).map(Cow::Owned),
            None if entry.is(GROUP_OUTPUT) => Ok(Cow::Owned(results_rule(node))),
            None => {
                let rule = self.table_rule(id)?;
                self.rules.push(rule);
                Ok(Cow::Borrowed(rule))
            }
        }
    }

    fn table_rule(&self, id: NodeId) -> Result<&'static MappingRule, String> {
        let subject = self.subject(id);
        let rules = table::rules_for(&self.network[id].node);
        let conversions = |spec: &Spec| {
            let source = self.output(self.network.source(subject.input_of(spec)?)?)?;
            Some(choose(&source.signal, 1, spec.convention())?.1)
        };
        let fitting = rules.iter().filter(|rule| subject.fits(rule));
        let best = fitting.min_by_key(|rule| rule.specs().filter_map(conversions).sum::<usize>());
        let why = if rules.is_empty() { "Matsmith has no such node" } else { "its settings have no match here" };
        best.ok_or_else(|| why.to_owned())
    }

    fn call_rule(&self, call: &Node) -> Result<MappingRule, String> {
        let subgraph = call.group.and_then(|id| Some((id, self.context.subgraphs.get(&id)?)));
        let (id, subgraph) = subgraph.ok_or("its group has no subgraph")?;
        let subgraph = subgraph.as_ref().map_err(String::clone)?;
        let group = &self.context.document.groups[id.0];
        let path = subgraph.built.graph.path().map(|path| files::relative(path, self.folder())).unwrap_or_default();
        let mut template = Template { def: Some(subgraph.def.clone()), ..Template::new(MAIN, &path) };
        let position =
            |sockets: &[Socket], identifier: &str| sockets.iter().position(|socket| socket.identifier == identifier);
        for (socket, port) in group.inputs.iter().zip(&subgraph.def.inputs) {
            if let Some(input) = position(&call.inputs, &socket.identifier) {
                template = template.with(&port.name, Spec::slot(input, Convention::Plain));
            }
        }
        let mut rule = MappingRule::from(template).with_title(&group.name);
        for (socket, port) in group.outputs.iter().zip(&subgraph.def.outputs) {
            if let Some(output) = position(&call.outputs, &socket.identifier) {
                rule = rule.with_output(output, Spec::main(Some(&port.name), Convention::Plain));
            }
        }
        Ok(rule)
    }

    pub(super) fn build_placeholder(&mut self, id: NodeId, why: &str) -> Result<(), String> {
        let node = &self.network[id].node;
        let name = name_in_report(node, self.context.document);
        if !self.feeds_output[id.0] {
            self.nodes[id.0].created.clear();
            self.left_out.warn(format!("{name} is left out: it does not reach the output, and {why}"));
            return Ok(());
        }
        let what = format!("{name}: {why}");
        let ports = |sockets: &[Socket]| sockets.iter().enumerate().filter_map(placeholder_port).collect();
        let rule = placeholder::rule(&what, ports(&node.inputs), ports(&node.outputs), None);
        self.build_rule(id, &rule)?;
        self.nodes[id.0].report.add_unsupported(what);
        Ok(())
    }

    /// The rule for a placeholder of one output, which the node's own rule leaves out.
    pub(super) fn output_placeholder(&mut self, id: NodeId, output: usize) -> MappingRule {
        let node = &self.network[id].node;
        let socket = &node.outputs[output];
        let name = name_in_report(node, self.context.document);
        let what = format!("{name}: Matsmith has nothing like its output `{}`", socket.name);
        let mut rule = placeholder::rule(&what, Vec::new(), Vec::from_iter(placeholder_port((output, socket))), None);
        rule.title = Some(socket.name.clone());
        self.nodes[id.0].outputs[output].report.add_unsupported(what);
        rule
    }
}

fn placeholder_port((slot, socket): (usize, &Socket)) -> Option<Port> {
    let ty = socket.kind.wire_type().filter(|_| socket.enabled)?;
    Some(Port { slot, name: socket.name.clone(), wgsl_type: ty.wgsl() })
}

/// The rule for a node whose sockets and properties are named after a Matsmith node's ports.
fn native_rule(node: &Node, kind: &str) -> MappingRule {
    let mut template = Template::new(MAIN, kind);
    for (port, property) in &node.properties {
        let spec = match property {
            Property::Text(text) => Value::Text(text.clone()).into(),
            _ => Spec::Field { path: port.clone(), format: FieldFormat::Raw },
        };
        template = template.with(port, spec);
    }
    for (position, socket) in node.inputs.iter().enumerate().filter(|(_, socket)| socket.enabled) {
        let (port, convention) = Convention::split(&socket.identifier);
        template = template.with(port, Spec::slot(position, convention));
    }
    node.outputs.iter().enumerate().fold(template.into(), |rule: MappingRule, (position, socket)| {
        let (port, convention) = Convention::split(&socket.identifier);
        rule.with_output(position, Spec::main(Some(port), convention))
    })
}

/// The rule for a subgraph's output.
fn results_rule(node: &Node) -> MappingRule {
    let mut names = UniqueNames::default();
    let with_result = |template: Template, (position, socket): (usize, &Socket)| {
        template.with(&unique_name(&mut names, &port_name_of(&socket.name)), Spec::slot(position, Convention::Plain))
    };
    node.inputs.iter().enumerate().fold(Template::new(MAIN, SUBGRAPH), with_result).into()
}
