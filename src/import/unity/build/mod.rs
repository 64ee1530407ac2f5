//! Builds a Matsmith graph from a Unity graph, node by node.

mod custom_functions;
mod inputs;

use std::borrow::Cow;
use std::path::Path;

use super::convention::Convention;
use super::convert::{Converter, Signal, choose};
use super::document::{IS_TENTATIVE, UnityDocument, UnityNode};
use super::json::Fields;
use super::params::Params;
use super::plan::Plan;
use super::project::Project;
use super::rule::{MAIN, MappingRule, Spec, Template};
use super::subgraphs::{Callee, Calls};
use super::table::TABLE;
use super::textures::{self, SamplerOptions, Sampling};
use super::{dynamic_ports, placeholder, surface};
use crate::files;
use crate::graph::{Graph, Node, OUTPUT, Value};
use crate::hashing::FastMap;
use crate::import::Report;
use crate::import::assemble::Canvas;
use crate::import::layout::{Frame, STEP};
use crate::import::names::snake_case;
use crate::import::pending::{PendingGraph, PlaceHint, TypedValue, text_of};
use crate::library::{Body, PortType, Type};

/// One Unity graph to convert, with its resolved subgraph calls.
pub struct Job<'j> {
    pub document: &'j UnityDocument,
    pub calls: &'j Calls,
    pub source: &'j Path,
    pub destination: &'j Path,
}

struct Builder<'b> {
    job: &'b Job<'b>,
    project: &'b mut Project,
    report: Report,
    params: Params,
    plan: Plan,
    pending: PendingGraph,
    converter: Converter,
    /// The converted value of each Unity output, by node and slot.
    signals: Vec<Vec<Signal>>,
    /// For each Unity node: the index in `pending` of each node that its rule created, by template name.
    created: Vec<FastMap<String, usize>>,
}

/// Converts one graph. `inherited` is the report of its subgraphs.
pub fn build(job: &Job<'_>, project: &mut Project, inherited: Report) -> Result<Callee, String> {
    let document = job.document;
    let mut builder = Builder {
        job,
        project,
        report: Report::default(),
        params: Params::of(document),
        plan: Plan::of(document),
        pending: PendingGraph::default(),
        converter: Converter::default(),
        signals: document.nodes.iter().map(|node| vec![Signal::new(); node.slots.len()]).collect(),
        created: vec![FastMap::default(); document.nodes.len()],
    };
    if builder.plan.has_loop {
        builder.report.warn("a wire that closed a loop is left out".to_owned());
    }
    let (output, results) = match document.is_subgraph {
        true => surface::results(document, &mut builder.report),
        false => (surface::rule(document, &builder.params, &mut builder.report), Vec::new()),
    };
    let order = builder.plan.order.clone();
    for &node in order.iter().rev() {
        let rules = if node == document.output { vec![Cow::Owned(output.clone())] } else { builder.rules(node)? };
        builder.assign_rules(node, rules);
    }
    let node_count = builder.expanded_node_count();
    let loops_over_lights = builder.hand_light_loops_to_the_engine(node_count);
    for &node in &order {
        builder.build_node(node)?;
    }

    let is_kept = builder.nodes_to_keep(&order);
    let needed = Vec::from_iter((0..document.properties.len()).filter(|&property| builder.needs(property, &is_kept)));
    let params = needed.into_iter().filter_map(|property| builder.param(property)).collect();
    let Builder { pending, mut report, params: names, .. } = builder;
    report.extend(&inherited);
    let frames =
        document.groups.iter().map(|title| Frame { title: title.clone(), color: None, parent: None }).collect();
    let canvas = Canvas { nodes: pending.finish(&is_kept), notes: document.notes.clone(), frames };
    let origin = format!("Unity's {}", files::name_of(job.source));
    let graph = canvas.into_graph(&origin, params, &report).with_path(job.destination);
    let mut subgraphs: Vec<Graph> = Vec::new();
    let callees = order.iter().filter_map(|node| job.calls.get(node)?.as_ref().ok());
    for used in callees.flat_map(|callee| callee.subgraphs.iter().chain([&callee.graph])) {
        if subgraphs.iter().all(|other| other.path() != used.path()) {
            subgraphs.push(used.clone());
        }
    }
    Ok(Callee {
        graph,
        subgraphs,
        report,
        properties: document.properties.clone(),
        params: names,
        results,
        loops_over_lights,
        node_count,
    })
}

impl Builder<'_> {
    fn folder(&self) -> &Path {
        files::folder_of(self.job.destination)
    }

    /// The rules that fit a node, or else the rule for a placeholder.
    fn rules(&mut self, position: usize) -> Result<Vec<Cow<'static, MappingRule>>, String> {
        let document = self.job.document;
        let planned = &self.plan.nodes[position];
        let node = &document.nodes[position];
        let owned =
            |rules: Vec<MappingRule>| -> Vec<Cow<'static, MappingRule>> { rules.into_iter().map(Cow::Owned).collect() };
        let (mut rules, why) = match (node.class.as_str(), self.job.calls.get(&position)) {
            // These nodes were merged into the output or replaced by inlined nodes.
            ("" | "Block", _) => return Ok(owned(vec![MappingRule::default()])),
            (_, Some(Ok(callee))) => (
                owned(vec![callee.rule(node, document, &self.params, self.folder())?]),
                "its subgraph has other inputs now",
            ),
            (_, Some(Err(why))) => (Vec::new(), why.as_str()),
            ("CustomFunction", _) => {
                let rule = self.custom_function(position).unwrap_or_else(|why| self.placeholder(position, &why));
                return Ok(owned(vec![rule]));
            }
            (class, _) => {
                match (dynamic_ports::rules(node, planned, document, &self.params), TABLE.as_ref()?.get(class)) {
                    (Some(rules), _) => (owned(rules), "it is set up in a way that has no match here"),
                    (_, Some(rules)) => (rules.iter().map(Cow::Borrowed).collect(), "its settings have no match here"),
                    _ if class.ends_with("Master") => (Vec::new(), "only the active master node is the output"),
                    _ => (Vec::new(), "Matsmith has no such node"),
                }
            }
        };
        rules.retain(|rule| {
            rule.templates.is_empty() && rule.out.is_empty() || self.plan.fits(rule, position, document)
        });
        Ok(if rules.is_empty() { owned(vec![self.placeholder(position, why)]) } else { rules })
    }

    fn placeholder(&mut self, position: usize, why: &str) -> MappingRule {
        let node = &self.job.document.nodes[position];
        self.report.add_unsupported(format!("{}: {why}", placeholder::name(node)));
        // A Custom Function that uses a file may still hold its earlier inline code.
        let body = Some(node.fields.text("m_FunctionBody")).filter(|body| body.contains(';'));
        let code = placeholder::code(node, self.job.source, self.project).or(body.map(str::to_owned));
        placeholder::rule(node, &self.plan.nodes[position], why, code.as_deref())
    }

    fn assign_rules(&mut self, position: usize, rules: Vec<Cow<'static, MappingRule>>) {
        let node = &self.job.document.nodes[position];
        let is_srgb = |slot: usize| match self.job.calls.get(&position) {
            Some(callee) => callee.as_ref().is_ok_and(|callee| callee.takes_srgb_gradient(node, slot)),
            None => node.class == "SampleGradient" && node.fields.integer("m_SGVersion") == 0,
        };
        self.plan.assign_rules(position, node, rules, is_srgb);
        let is_srgb =
            self.plan.nodes[position].slots.iter().any(|port| port.is_srgb && port.ty == Some(Type::Gradient));
        if is_srgb && let Some(property) = node.property {
            self.params.mark_srgb(property);
        }
    }

    fn build_node(&mut self, position: usize) -> Result<(), String> {
        let node = &self.job.document.nodes[position];
        let rules = std::mem::take(&mut self.plan.nodes[position].rules);
        let planned = &self.plan.nodes[position];
        let cost = |rule: &&Cow<'_, MappingRule>| {
            let conversions = |(slot, convention): (usize, Convention)| {
                let Some((source, output)) = planned.slots[slot].source else {
                    return usize::from(convention == Convention::Tangent);
                };
                choose(&self.signals[source][output], planned.slots[slot].channels_read, convention)
                    .map_or(0, |(_, cost)| cost)
            };
            let mut slots: Vec<(usize, Convention)> = rule.slots(node).collect();
            slots.sort_by_key(|(slot, convention)| (*slot, *convention as u8));
            slots.dedup();
            slots.into_iter().map(conversions).sum::<usize>() + planned.convention_mismatches(rule, node)
        };
        let built = rules.iter().min_by_key(cost).ok_or("no mapping rule fits its wires".to_owned());
        match built.and_then(|rule| self.build_rule(position, rule)) {
            Err(why) if position != self.job.document.output => {
                let rule = self.placeholder(position, &why);
                self.build_rule(position, &rule)
            }
            built => built,
        }
    }

    fn build_rule(&mut self, position: usize, rule: &MappingRule) -> Result<(), String> {
        let node = &self.job.document.nodes[position];
        let title = rule.title.as_ref().or(Some(&node.title).filter(|title| !title.is_empty())).unwrap_or(&node.class);
        let is_output = position == self.job.document.output;
        let before_main = rule.templates.iter().position(|template| template.name == MAIN).unwrap_or(0);
        self.created[position].clear();
        for (number, template) in rule.templates.iter().enumerate() {
            let id = match (template.name == MAIN, is_output) {
                (true, true) => OUTPUT.to_owned(),
                (true, false) => snake_case(title),
                (false, true) => template.name.clone(),
                (false, false) => format!("{}_{}", snake_case(title), template.name),
            };
            let shift = if number < before_main { -STEP } else { 0.0 };
            let index = self.build_template(
                position,
                template,
                id,
                PlaceHint { at: [node.at[0] + shift, node.at[1]], group: node.group },
            )?;
            self.pending.nodes[index].is_implicit = node.is_implicit;
            self.created[position].insert(template.name.clone(), index);
        }
        let hint = PlaceHint { at: node.at, group: node.group };
        for (number, (slot, _)) in
            node.outputs().enumerate().filter(|_| !rule.templates.is_empty() || !rule.out.is_empty())
        {
            let specs = match rule.zero_past_width && number >= self.plan.nodes[position].width {
                true => vec![Value::Number(0.0).into()],
                false => rule.output(node, slot).unwrap_or_default(),
            };
            let mut alternative = |spec: &Spec| {
                Some(
                    self.value(position, spec, &PortType::Generic, hint)
                        .transpose()?
                        .map(|typed| (typed, spec.convention())),
                )
            };
            self.signals[position][slot] = specs.iter().filter_map(&mut alternative).collect::<Result<_, _>>()?;
        }
        if let Some(warning) = &rule.warn {
            self.report.warn(format!("{}: {warning}", self.name_of(node)));
        }
        Ok(())
    }

    fn name_of(&self, node: &UnityNode) -> String {
        match self.job.document.property_of(node) {
            Some(property) => format!("Property `{}`", property.label()),
            None if node.title.is_empty() || node.class == "CustomFunction" => placeholder::name(node),
            None => node.title.clone(),
        }
    }

    fn build_template(
        &mut self,
        position: usize,
        template: &Template,
        id: String,
        hint: PlaceHint,
    ) -> Result<usize, String> {
        let document = self.job.document;
        let mut inputs = Vec::new();
        let node = &document.nodes[position];
        let code = template.inputs.iter().map(|(port, spec)| match spec {
            Spec::Literal(value) => (port.as_str(), text_of(value)),
            _ => (port.as_str(), None),
        });
        let def = match &template.def {
            Some(def) => def.clone(),
            None if id == OUTPUT => self.pending.output_ports(&template.kind, &Vec::from_iter(code))?,
            None => self.pending.ports(&template.kind, &Vec::from_iter(code))?,
        };
        let before = PlaceHint { at: [hint.at[0] - STEP, hint.at[1]], ..hint };
        for (port, spec) in &template.inputs {
            let (_, input) = def.input(port).ok_or_else(|| format!("`{}` has no input `{port}`", def.name))?;
            // A pass-through node accepts any width, as a generic port does.
            let is_relay =
                matches!(def.body, Body::Relay) && input.ty == PortType::Any && self.is_dynamic(position, spec);
            let value = self.value(position, spec, if is_relay { &PortType::Generic } else { &input.ty }, before)?;
            if let Some(value) = value {
                inputs.push((port.clone(), value));
            }
        }
        let texture =
            template.inputs.iter().find(|(port, _)| port == "texture").and_then(|(_, spec)| spec.slot_in(node));
        if let Some(texture) = texture.filter(|_| template.def.is_none() && def.input("wrap").is_some()) {
            let sampler = node.inputs().find(|(_, slot)| slot.class == "SamplerState");
            let state = sampler.and_then(|(_, slot)| Sampling::of_sampler(document, slot)).map(SamplerOptions::from);
            let SamplerOptions { filter, wrap } = state.unwrap_or_else(|| {
                let owner = textures::owner_fields(document, &node.slots[texture]);
                SamplerOptions::of_texture(owner, self.job.source, &self.params, self.project)
            });
            let unset = [("filter", filter), ("wrap", wrap)]
                .into_iter()
                .filter(|(port, _)| template.inputs.iter().all(|(other, _)| other != port));
            inputs.extend(unset.map(|(port, option)| (port.to_owned(), TypedValue::literal(option))));
        }
        self.pending.add(Node::new(id, &template.kind), def, inputs, hint)
    }

    fn is_dynamic(&self, position: usize, spec: &Spec) -> bool {
        let node = &self.job.document.nodes[position];
        spec.slot_in(node).is_some_and(|slot| node.slots[slot].kind().is_dynamic())
    }

    /// Whether a property is the artist's, or is read by a node that is kept.
    fn needs(&self, property: usize, is_kept: &[bool]) -> bool {
        let kept = self.pending.nodes.iter().zip(is_kept).filter(|(_, is_kept)| **is_kept);
        let mut inputs = kept.flat_map(|(entry, _)| entry.node.inputs.values());
        self.job.document.properties[property].fields[IS_TENTATIVE] != true
            || inputs
                .any(|value| matches!(value, Value::Param(name) if Some(name.as_str()) == self.params.name(property)))
    }

    /// Which created nodes to keep: at least one for each node that the artist placed, and the helpers that those read.
    fn nodes_to_keep(&self, order: &[usize]) -> Vec<bool> {
        let mut is_kept = vec![false; self.pending.nodes.len()];
        for &node in order.iter().rev().filter(|node| !self.job.document.nodes[**node].is_implicit) {
            let is_read = self.created[node].values().any(|&index| is_kept[index]);
            if let Some(&main) = self.created[node].get(MAIN).filter(|_| !is_read) {
                self.pending.mark_with_sources(main, &mut is_kept);
            }
        }
        is_kept
    }
}
