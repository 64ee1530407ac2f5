//! Type-checks a graph, and reports every problem in one run.

use std::sync::{Arc, OnceLock};

use petgraph::visit::NodeIndexable;

use super::destinations::Destinations;
use super::limits::{self, MAX_ERRORS, MAX_NODES};
use super::muting::Muted;
use super::subgraphs::{Context, FolderDefs, PLACEHOLDER_FOR, SubgraphInput};
use super::typed::{Arg, Source, Typed};
use super::wiring::{Entry, Wiring};
use super::{inputs, order, passes};
use crate::diagnostic::{Diagnostic, Subject};
use crate::files::{self, Reads};
use crate::graph::{Graph, Node, NodeIndex, OUTPUT, Value};
use crate::hashing::FastMap;
use crate::library::{Body, Condition, Function, IncludeFolder, InlineCode, Input, Library, NodeDef, Type};

/// A checked graph: each node's types and arguments, and all the problems found.
#[derive(Debug)]
pub struct Analysis {
    /// By node index. `None` where the node's type is unknown.
    nodes: Vec<Option<Typed>>,
    /// Topological order: each node comes after its sources.
    pub(crate) order: Vec<NodeIndex>,
    /// Not yet located in the file: see [`Graph::locate`].
    pub problems: Vec<Diagnostic>,
    reads: Reads,
    folders: Vec<FolderDefs>,
    /// Whether any of its nodes, or of its subgraphs', has a [`Typed::guided_variant`].
    pub(super) has_guided_samples: bool,
    pub(super) has_muted_nodes: bool,
    pub(super) has_varyings: bool,
    /// Whether a node can have a source that is invalid, or in a cycle and not yet checked.
    has_invalid_nodes: bool,
    /// Found on first use, since a graph without textures never needs them.
    pub(super) destinations: OnceLock<Destinations>,
    /// For a subgraph instance, what the caller passes for each parameter.
    pub(super) subgraph_inputs: Option<Vec<SubgraphInput>>,
}

impl Analysis {
    /// Checks a graph and the subgraphs that it uses.
    pub fn of(graph: &Graph, library: &Library) -> Self {
        let mut context = Context::new(graph, library);
        let mut analysis = Self::with_context(graph, None, &mut context);
        analysis.reads = context.reads;
        analysis.folders = context.folders;
        analysis
    }

    pub(super) fn with_context(
        graph: &Graph,
        subgraph_inputs: Option<Vec<SubgraphInput>>,
        context: &mut Context<'_>,
    ) -> Self {
        let order = order::order(graph);
        let mut analysis = Self {
            nodes: std::iter::repeat_with(|| None).take(graph.topology().node_bound()).collect(),
            order: Vec::new(),
            problems: graph.parse_errors().to_vec(),
            reads: Reads::default(),
            folders: Vec::new(),
            has_guided_samples: false,
            has_muted_nodes: false,
            has_varyings: false,
            has_invalid_nodes: order.has_cycle,
            destinations: OnceLock::new(),
            subgraph_inputs,
        };
        context.nodes += graph.topology().node_count();
        if context.nodes > MAX_NODES {
            analysis.problems.push(limits::too_many_nodes());
            return analysis;
        }
        if graph.node(OUTPUT).is_none() {
            let problem = Diagnostic::error("the graph has no `[output]`");
            analysis.problems.push(problem.help("add an `[output]` table with `type = \"unlit\"` and a `color`"));
        }
        if order.has_cycle {
            analysis.problems.extend(order::cycles(graph));
        }
        analysis
            .problems
            .extend(graph.params().iter().filter_map(|(name, param)| inputs::check_default(graph, name, param).err()));
        analysis.problems.extend(graph.scene().problems());
        let mut wiring = analysis.find_definitions(graph, context);

        let errors = |problems: &[Diagnostic]| problems.iter().filter(|problem| problem.is_error()).count();
        let mut error_count = errors(&analysis.problems);
        for (position, &index) in order.nodes.iter().enumerate() {
            let before = analysis.problems.len();
            if error_count > MAX_ERRORS {
                analysis.nodes[index.index()] = None;
                continue;
            }
            analysis.check(graph, index, position < order.live, context, &mut wiring);
            error_count += errors(&analysis.problems[before..]);
        }
        if error_count > MAX_ERRORS {
            analysis.problems.sort_by_key(|problem| !problem.is_error());
            analysis.problems.truncate(MAX_ERRORS);
            analysis.problems.push(Diagnostic::error(format!("there are more errors than these {MAX_ERRORS}")));
        }
        analysis.order = order.nodes;
        if analysis.has_varyings {
            analysis.count_varyings(graph);
        }
        analysis
    }

    /// The node files and subgraphs that were read or looked for.
    pub(crate) fn reads(&self) -> Reads {
        let mut reads = self.reads.clone();
        for FolderDefs { search, defs } in &self.folders {
            for kind in defs.keys() {
                search.note_absent(kind, &mut reads);
            }
        }
        reads
    }

    /// A checked node. `None` if its type is unknown.
    pub fn node(&self, index: NodeIndex) -> Option<&Typed> {
        self.nodes.get(index.index())?.as_ref()
    }

    /// The nodes whose types are known, each after its sources.
    pub(crate) fn nodes(&self) -> impl DoubleEndedIterator<Item = (NodeIndex, &Typed)> {
        self.order.iter().filter_map(|&index| Some((index, self.node(index)?)))
    }

    /// Whether a node and everything that feeds it are free of errors.
    pub(crate) fn is_valid(&self, index: NodeIndex) -> bool {
        self.node(index).is_some_and(|typed| typed.is_valid)
    }

    /// What a wire from this output carries. `None` if the node is in a cycle or its type is unknown.
    #[inline]
    pub fn output(&self, node: NodeIndex, output: usize) -> Option<Arg> {
        let typed = self.node(node)?;
        match typed.muted {
            Some(Muted::Input(input)) => return typed.args.get(input)?.clone(),
            Some(Muted::Nothing) => return None,
            None => {}
        }
        match typed.def.body {
            Body::Relay => typed.args.first()?.clone(),
            Body::Pass(_) => typed
                .textures
                .get(output)
                .map(|image| Arg { source: Source::Image { node, input: 0, image: image.clone() }, ty: Type::Texture }),
            _ => Some(Arg { source: Source::Output { node, output }, ty: typed.output_type(output)? }),
        }
    }

    /// The node that an argument comes from, if it comes from one.
    pub(crate) fn source_of(&self, arg: &Arg) -> Option<(NodeIndex, &Typed)> {
        match arg.source {
            Source::Output { node, .. } => Some((node, self.node(node)?)),
            _ => None,
        }
    }

    /// Finds each node's definition, looking each type up once.
    fn find_definitions(&mut self, graph: &Graph, context: &mut Context<'_>) -> Wiring {
        let folder = graph.folder();
        let mut wiring = Wiring::new(self.nodes.len());
        let mut defs: FastMap<&str, Result<Arc<NodeDef>, Diagnostic>> =
            FastMap::with_capacity_and_hasher(16, Default::default());
        for (index, node) in graph.nodes() {
            let def = if node.id == OUTPUT {
                context.library.output(node)
            } else {
                let find = || {
                    context.find(&node.kind, &folder).map_err(|problem| {
                        match problem.file.as_deref().map(files::name_of) {
                            Some(file) => {
                                self.problems.push(problem);
                                Diagnostic::error(format!("its node file `{file}` has an error"))
                            }
                            None => problem,
                        }
                    })
                };
                defs.entry(&node.kind).or_insert_with(find).clone()
            };
            match def {
                Ok(def) => {
                    wiring.add(graph, index, &def);
                    self.nodes[index.index()] = Some(Typed::new(def));
                }
                Err(problem) => self.problems.push(problem.on(Subject::node(&node.id))),
            }
        }
        wiring
    }

    fn check(&mut self, graph: &Graph, index: NodeIndex, live: bool, context: &mut Context<'_>, wiring: &mut Wiring) {
        let node = &graph[index];
        let problems_before = self.problems.len();
        let mut def = self.nodes[index.index()].take().map(|typed| typed.def);
        if let Some((base, &Body::InlineCode(inline_code))) = def.as_deref().map(|def| (def, &def.body)) {
            let compiled = self.compile_inline_code(graph, index, base, inline_code, context);
            wiring.add(graph, index, &compiled);
            def = Some(compiled);
        }
        if wiring.has_unknown_inputs(index) {
            // While its code does not compile, a node's ports are unknown.
            let ports = def.as_deref().filter(|def| !matches!(def.body, Body::InlineCode(code) if code.is_node_file()));
            for (port, value) in
                node.inputs.iter().filter(|(port, _)| ports.and_then(|def| def.input_under(port, node)).is_none())
            {
                self.report_unknown_input(graph, node, port, value, ports);
            }
        }
        let Some(mut def) = def else { return };
        for key in node.reserved_keys().filter(|key| def.input(key).is_some()) {
            let problem =
                Diagnostic::error(format!("`{key}` starts with `_`, so it does not set the input of that name"));
            self.problems
                .push(problem.help(format!("write `_inputs.{key}`")).on(Subject::node(&node.id)).into_warning());
        }
        let entries = wiring.of(index);
        match def.specialised(|input| entries[input].at.is_some()) {
            Some(Ok(specialised)) => def = specialised,
            Some(Err(problem)) => self.problems.push(problem.on(Subject::node(&node.id))),
            None => {}
        }
        if let Some(missing) = def.code().and_then(|code| code.placeholder.as_ref()) {
            let problem = Diagnostic::error(format!("{PLACEHOLDER_FOR}{missing}")).into_warning();
            self.problems.push(problem.help("write its code, and delete `@placeholder`").on(Subject::node(&node.id)));
        }
        let mut args = Vec::with_capacity(def.inputs.len());
        for ((position, input), &entry) in def.inputs.iter().enumerate().zip(entries) {
            if let Some(arg) = inputs::plain(self, node, index, position, input, entry) {
                args.push(Some(arg));
                continue;
            }
            if input.of_reader
                && entry.at.is_none()
                && let Some(implied) = self.implied_texture(graph, index)
            {
                args.push(Some(implied));
                continue;
            }
            if input.of_sample
                && entry.at.is_none()
                && let Some(uv) = self.uv_of_sample(&args)
            {
                args.push(Some(uv));
                continue;
            }
            args.push(inputs::resolve(self, graph, index, position, input, entry).unwrap_or_else(|problem| {
                self.problems.push(problem.on(Subject::port(&node.id, input.key_in(node))));
                None
            }));
        }
        let mut typed = Typed { generic: generic_type(&def, &args), args, live, ..Typed::new(def) };
        typed.variant = self.variant(graph, &typed);
        self.has_varyings |= typed.has_varyings();
        if typed.args.iter().all(Option::is_some) {
            typed.instance = self.instantiate(graph, index, &typed, context);
            typed.uv_info = self.uv_info_of(&typed);
            typed.guided_variant = self.guided_variant(graph, &typed);
            self.has_guided_samples |= typed.guided_variant.is_some()
                || typed.instance.as_ref().is_some_and(|instance| instance.analysis.has_guided_samples);
            typed.stage = self.stage_of(graph, index, &typed);
            let is_pass = matches!(typed.def.body, Body::Pass(_));
            if is_pass {
                passes::check(graph, index, &typed, &mut self.problems);
            }
            let is_valid = |arg: &Arg| self.source_of(arg).is_none_or(|(_, source)| source.is_valid);
            let sources_are_valid = !self.has_invalid_nodes || typed.used_inputs().all(|(_, arg)| is_valid(arg));
            let is_compiled = !matches!(typed.def.body, Body::InlineCode(_));
            typed.is_valid =
                is_compiled && sources_are_valid && !self.problems[problems_before..].iter().any(Diagnostic::is_error);
            if is_pass && typed.is_valid {
                typed.textures = passes::textures(&node.id, &typed.def).into();
            }
        }
        if node.is_muted() {
            self.has_muted_nodes = true;
            typed.muted = Some(self.bypass(graph, node, &typed));
        }
        self.has_invalid_nodes |= !typed.is_valid;
        self.nodes[index.index()] = Some(typed);
    }

    /// Compiles an inline-code node. On error it returns the uncompiled definition, so the node keeps its ports.
    fn compile_inline_code(
        &mut self,
        graph: &Graph,
        index: NodeIndex,
        base: &NodeDef,
        inline_code: InlineCode,
        context: &mut Context<'_>,
    ) -> Arc<NodeDef> {
        let node = &graph[index];
        let text =
            node.inputs.get(inline_code.port()).map_or(Some(inline_code.default_text().to_owned()), inputs::text_of);
        let uncompiled = Arc::new(base.uncompiled(inline_code, text.as_deref().unwrap_or_default()));
        let ty = |(position, input): (usize, &Input)| {
            let at = node.inputs.get_index_of(&input.name).map(|at| at as u32);
            Some(inputs::resolve(self, graph, index, position, input, Entry { at, source: None }).ok()??.ty)
        };
        let ports = uncompiled.inputs.iter().enumerate().filter(|_| inline_code == InlineCode::Expression);
        let Some((text, types)) = text.zip(ports.map(ty).collect()) else { return uncompiled };
        let reads = &mut context.reads;
        let includes = inline_code.translated_from().map(|_| IncludeFolder { folder: graph.folder(), reads });
        context.library.written_in(base, inline_code, &text, types, includes).unwrap_or_else(|problem| {
            self.problems.push(problem.on(Subject::port(&node.id, inline_code.port())));
            uncompiled
        })
    }

    /// The index of the first of a node's functions whose condition holds.
    fn variant(&self, graph: &Graph, typed: &Typed) -> usize {
        let holds = |function: &Function| function.sampled_at.is_none() && self.holds(graph, typed, function.when);
        let functions = typed.def.code().map_or(&[][..], |code| &code.functions);
        if functions.len() < 2 {
            return 0;
        }
        functions.iter().position(holds).unwrap_or(functions.len().saturating_sub(1))
    }

    pub(super) fn holds(&self, graph: &Graph, typed: &Typed, condition: Condition) -> bool {
        let source = |input: usize| typed.args[input].as_ref().map(|arg| &arg.source);
        match condition {
            Condition::Always => true,
            Condition::Seamless | Condition::InEngine | Condition::InBake => false,
            Condition::Width(width) => width == typed.generic,
            Condition::Unset { input } => source(input).is_some_and(|source| self.is_left_out(graph, source)),
            Condition::Chosen { input, option } => {
                matches!(source(input), Some(Source::Option { chosen, .. }) if *chosen == option)
            }
        }
    }

    /// Reports an input that the definition lacks. Its wire or parameter is still checked, so one run finds every error.
    fn report_unknown_input(&mut self, graph: &Graph, node: &Node, port: &str, value: &Value, def: Option<&NodeDef>) {
        let unknown = def.map(|def| match def.input(port) {
            Some((_, input)) => {
                Diagnostic::error(format!("this is a former name of `{}`, which is given too", input.name))
            }
            None => Diagnostic::error(format!("`{}` has no input `{port}`", def.name))
                .choices(port, def.inputs.iter().map(|input| &input.name)),
        });
        let dangling = inputs::follow(self, graph, value).err();
        for problem in unknown.into_iter().chain(dangling) {
            self.problems.push(problem.on(Subject::port(&node.id, port)));
        }
    }

    pub(super) fn mark_invalid(&mut self, index: NodeIndex, problem: Diagnostic) {
        self.problems.push(problem);
        if let Some(typed) = &mut self.nodes[index.index()] {
            typed.is_valid = false;
        }
    }
}

fn generic_type(def: &NodeDef, args: &[Option<Arg>]) -> Type {
    def.generic_type(args.iter().map(|arg| Some(arg.as_ref()?.ty)))
}
