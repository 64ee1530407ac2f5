//! Lowers a checked graph to a [`Program`].

mod evaluations;
mod nodes;
mod subgraphs;

use std::rc::Rc;

use petgraph::visit::NodeIndexable;

use super::draw::{DrawDesc, SORT_PRIORITY, probe_args};
use super::images::ImageRef;
use super::liveness::{LiveNode, Liveness, OutputSet, results_in};
use super::*;
use crate::compile::destinations::Destinations;
use crate::compile::reflection::param_slots;
use crate::compile::{Analysis, Arg, Instance, Mode, Probe, Source, Typed};
use crate::graph::{Graph, Image, NodeIndex};
use crate::hashing::{FastMap, FastSet, OrderedSet};
use crate::library::{Evaluation, SceneField};

/// One function, while it is being lowered.
pub(super) struct Scope<'a> {
    pub graph: &'a Graph,
    analysis: &'a Analysis,
    /// Set inside a subgraph.
    pub caller: Option<Rc<Caller<'a>>>,
    id: FunctionId,
    function: Function,
    /// For each node by index, its position among the function's ops.
    op_of_node: Vec<usize>,
    /// The same for the nodes that are computed again.
    evaluated_ops: FastMap<(NodeIndex, Evaluation), usize>,
    /// The outputs that are read of each subgraph node.
    subgraph_outputs: FastMap<NodeIndex, OutputSet>,
}

/// How a subgraph was reached.
pub(super) struct Caller<'a> {
    pub instance: &'a Instance,
    /// The node of the main graph that leads to it.
    pub owner_id: &'a str,
    pub images: Vec<Option<ImageRef>>,
    /// `None` if the subgraph samples no texture.
    destinations: Option<&'a Destinations>,
    owner: NameId,
    function: FunctionId,
    /// What reading each of the subgraph's parameters gives, textures aside.
    inputs: Vec<Value>,
    evaluated_inputs: FastMap<(usize, Evaluation), Value>,
}

/// All that a function's code depends on.
#[derive(PartialEq, Eq, Hash)]
enum FunctionKey {
    Subgraph {
        instance: *const Instance,
        outputs: OutputSet,
        stage: ExecutionStage,
        images: Vec<Option<ImageRef>>,
        destinations: Option<*const Destinations>,
        evaluation: Option<Evaluation>,
    },
    Port {
        subgraph: Option<FunctionId>,
        node: NodeIndex,
        input: usize,
        stage: ExecutionStage,
    },
}

struct Lowering<'a> {
    graph: &'a Graph,
    analysis: &'a Analysis,
    mode: Mode,
    /// Whether nodes take their `@in_engine` functions.
    in_engine: bool,
    /// Whether they take their `@in_bake` functions.
    in_bake: bool,
    program: Program,
    liveness: Liveness,
    /// The names of subgraphs' nodes, and of their inputs by position.
    node_names: FastMap<(*const Graph, NodeIndex), NameId>,
    input_names: FastMap<(*const Graph, usize), NameId>,
    /// By definition, variant and width.
    node_functions: FastMap<(*const NodeDef, usize, Type), usize>,
    functions: FastMap<FunctionKey, FunctionId>,
    /// The node and the input of each of the program's varyings.
    varyings: OrderedSet<(NodeIndex, usize)>,
    /// Each subgraph function with each of its parameters whose value decided its code.
    static_inputs: FastSet<(FunctionId, usize)>,
    /// For each of the main graph's parameters, its position among the program's.
    param_positions: Vec<Option<usize>>,
}

impl Program {
    /// The shader that an output, a pass or a bake draws.
    pub fn of_draw(graph: &Graph, analysis: &Analysis, mode: Mode, draw: &DrawDesc<'_>) -> Self {
        let mut lowering = Lowering { in_bake: draw.in_uv_space, ..Lowering::new(graph, analysis, mode) };
        let mut scope = lowering.open_entry(ExecutionStage::Fragment, draw.args.iter());
        let color = match draw.read_as.zip(draw.args.first()) {
            Some((Type::Vec4, only)) => Color::Rgba(lowering.result(&mut scope, only, Type::Vec4)),
            Some((ty, only)) => Color::Opaque(lowering.result(&mut scope, only, ty)),
            None => lowering.color(&mut scope, &draw.args),
        };
        lowering.finish(scope, Output::Color(color), Some(draw))
    }

    /// A live shader that shows any of several outputs. One that has an error, or carries a matrix, draws nothing.
    pub fn of_probes(graph: &Graph, analysis: &Analysis, probes: &[Probe]) -> Self {
        let args: Vec<Vec<Arg>> = probes.iter().map(|&probe| probe_args(graph, analysis, probe)).collect();
        let mut lowering = Lowering::new(graph, analysis, Mode::Live);
        let mut scope = lowering.open_entry(ExecutionStage::Fragment, args.iter().flatten());
        let colors = args.iter().map(|args| lowering.color(&mut scope, args)).collect();
        lowering.finish(scope, Output::Probes(colors), None)
    }

    /// The values that an engine needs of an output or a pass, each on its own.
    pub fn of_fields(graph: &Graph, analysis: &Analysis, drawn: &Typed, fields: &[Field], in_engine: bool) -> Self {
        let mut lowering = Lowering { in_engine, ..Lowering::new(graph, analysis, Mode::Baked) };
        let mut scope = lowering.open_entry(ExecutionStage::Fragment, fields.iter().map(|field| &field.arg));
        for field in fields {
            lowering.result(&mut scope, &field.arg, field.ty);
        }
        let names = fields.iter().map(|field| field.name.to_owned()).collect();
        lowering.finish(scope, Output::Fields(names), Some(&DrawDesc::of(graph, drawn, Vec::new())))
    }
}

impl<'a> Scope<'a> {
    fn destinations(&self) -> Option<&'a Destinations> {
        match &self.caller {
            Some(caller) => caller.destinations,
            None => Some(self.analysis.destinations(self.graph)),
        }
    }

    fn texture_use(&self, node: NodeIndex, typed: &Typed, input: usize, image: Image) -> TextureUse {
        let reached = self.destinations().map(|all| all.of_texture(node, input));
        self.analysis.use_of(typed, input, image, reached.unwrap_or_default())
    }

    /// The name under which the graph gives a node's input.
    pub(super) fn port_name(&self, node: NodeIndex, input: usize) -> &'a str {
        self.analysis.node(node).map_or("", |typed| typed.def.inputs[input].key_in(&self.graph[node]))
    }
}

impl Function {
    fn new(kind: FunctionKind, stage: ExecutionStage, owner: Option<NameId>) -> Self {
        Self { kind, stage, owner, ops: Vec::new(), operands: Vec::new(), results: Vec::new(), textures: Vec::new() }
    }
}

impl Operand {
    /// A texture, or an argument that the compiler supplies. No conversion applies to either.
    fn supplied(value: Value) -> Self {
        Self { value, ty: Type::Texture, read_as: Type::Texture }
    }
}

impl<'a> Lowering<'a> {
    fn new(graph: &'a Graph, analysis: &'a Analysis, mode: Mode) -> Self {
        let params = param_slots(graph);
        let mut param_positions = vec![None; graph.params().len()];
        for (position, slot) in params.iter().enumerate() {
            if let Some(index) = graph.params().get_index_of(&slot.name) {
                param_positions[index] = Some(position);
            }
        }
        let names = NameTable::of(graph);
        Self {
            graph,
            analysis,
            mode,
            in_engine: false,
            in_bake: false,
            program: Program { params, names, ..Program::default() },
            liveness: Liveness::default(),
            node_names: FastMap::default(),
            input_names: FastMap::default(),
            node_functions: FastMap::with_capacity_and_hasher(14, Default::default()),
            functions: FastMap::default(),
            varyings: OrderedSet::default(),
            static_inputs: FastSet::default(),
            param_positions,
        }
    }

    /// Starts a function, whose place among the program's is kept until [`Self::close`].
    fn open(&mut self, graph: &'a Graph, analysis: &'a Analysis, function: Function) -> Scope<'a> {
        self.program.functions.push(Function::new(FunctionKind::Entry, function.stage, None));
        let id = self.program.functions.len() - 1;
        Scope {
            graph,
            analysis,
            caller: None,
            id,
            function,
            op_of_node: Vec::new(),
            evaluated_ops: FastMap::default(),
            subgraph_outputs: FastMap::default(),
        }
    }

    fn close(&mut self, scope: Scope<'_>) -> FunctionId {
        self.program.functions[scope.id] = scope.function;
        scope.id
    }

    fn open_entry<'r>(&mut self, stage: ExecutionStage, results: impl Iterator<Item = &'r Arg>) -> Scope<'a> {
        let mut scope = self.open(self.graph, self.analysis, Function::new(FunctionKind::Entry, stage, None));
        self.ops(&mut scope, results);
        scope
    }

    /// Adds the vertex function, and what can only be known of the whole program.
    fn finish(mut self, fragment: Scope<'a>, output: Output, draw: Option<&DrawDesc<'_>>) -> Program {
        let mut results = Vec::new();
        if let Some(node) = draw.and_then(|draw| draw.node) {
            self.note_static_params(&fragment, node);
            if let Some(&Arg { source: Source::Param(param), .. }) = node.arg(SORT_PRIORITY) {
                self.note_static_param(&fragment, param);
            }
            for offset in Offset::ALL {
                if let Some(arg) = node.wired(offset.port()) {
                    self.program.offsets.push(offset);
                    results.push((arg, Type::Vec3));
                }
            }
        }
        let analysis = self.analysis;
        for (&(node, input), varying) in self.varyings.iter().zip(&self.program.varyings) {
            results.extend(analysis.node(node).and_then(|typed| Some((typed.args[input].as_ref()?, varying.ty))));
        }
        let fragment = self.close(fragment);
        let mut scope = self.open_entry(ExecutionStage::Vertex, results.iter().map(|(arg, _)| *arg));
        for (arg, ty) in results {
            self.result(&mut scope, arg, ty);
        }
        let vertex = self.close(scope);
        let (state, in_uv_space) = draw.map(|draw| (draw.state, draw.in_uv_space)).unwrap_or_default();
        let mut program = Program { fragment, output, vertex, state, in_uv_space, ..self.program };
        texture_meanings::infer(&mut program);
        program
    }

    fn color(&mut self, scope: &mut Scope<'a>, args: &[Arg]) -> Color {
        match args {
            [] => Color::Transparent,
            [texture] if texture.ty == Type::Texture => {
                let Some(ImageRef { image, subject, name }) = scope.image(texture) else { return Color::Transparent };
                self.program.textures.push(TextureRead {
                    name,
                    subject,
                    texture: TextureUse::plain(image),
                    sampler: SamplerState::DEFAULT,
                    access: Access::Preview,
                    meaning: TextureMeaning::default(),
                });
                Color::Texture(self.program.textures.len() - 1)
            }
            [ramp] if matches!(ramp.ty, Type::Gradient | Type::Curve) => Color::Ramp(self.result(scope, ramp, ramp.ty)),
            [color] => Color::Opaque(self.result(scope, color, Type::Vec3)),
            [color, alpha, cutoff @ ..] => {
                let color = self.result(scope, color, Type::Vec3);
                let alpha = self.result(scope, alpha, Type::Float);
                match cutoff.first() {
                    Some(cutoff) => Color::Clipped { color, alpha, cutoff: self.result(scope, cutoff, Type::Float) },
                    None => Color::Blended { color, alpha },
                }
            }
        }
    }

    /// Makes an argument the function's next result.
    fn result(&mut self, scope: &mut Scope<'a>, arg: &Arg, read_as: Type) -> Operand {
        let operand = self.operand(scope, arg, read_as);
        scope.function.results.push(operand);
        operand
    }

    /// Adds an op for each node that the results depend on.
    fn ops<'r>(&mut self, scope: &mut Scope<'a>, results: impl Iterator<Item = &'r Arg>) {
        let mut results = results.peekable();
        if results.peek().is_none() {
            return;
        }
        let nodes = self.liveness.nodes(scope.graph, scope.analysis, scope.function.stage, results);
        scope.op_of_node.resize(scope.graph.topology().node_bound(), 0);
        scope.function.ops.reserve(nodes.len());
        scope.function.operands.reserve(3 * nodes.len());
        self.program.node_functions.reserve(nodes.len().min(16));
        self.program.constants.reserve(nodes.len());
        self.program.rows.reserve(nodes.len());
        for node @ LiveNode { index, typed, .. } in nodes {
            let name = self.node_name(scope, index);
            if typed.instance.is_some() {
                scope.subgraph_outputs.insert(index, node.outputs);
            }
            if typed.instance.is_some() || typed.guided_variant.is_some() {
                let inputs = self.evaluated_inputs(scope, node, None);
                self.evaluate(scope, inputs);
            }
            let start = scope.function.operands.len();
            let callee = self.call(scope, node, None);
            scope.op_of_node[index.index()] = scope.function.ops.len();
            scope.function.ops.push(Op { name, callee, args: start..scope.function.operands.len() });
        }
    }

    /// Adds a node's arguments to the function's operands.
    fn call(&mut self, scope: &mut Scope<'a>, node: LiveNode<'a>, evaluation: Option<Evaluation>) -> Callee {
        match &node.typed.instance {
            Some(instance) => self.call_subgraph(scope, node, instance, evaluation),
            None => self.call_node(scope, node.index, node.typed, evaluation),
        }
    }

    fn node_name(&mut self, scope: &Scope<'a>, node: NodeIndex) -> NameId {
        if scope.caller.is_none() {
            return self.program.names.use_node(node);
        }
        let add = || self.program.names.add(&scope.graph[node].id);
        *self.node_names.entry((scope.graph, node)).or_insert_with(add)
    }

    /// Any argument but a texture.
    #[inline]
    fn operand(&mut self, scope: &Scope<'a>, arg: &Arg, read_as: Type) -> Operand {
        let value = match arg.source {
            Source::Output { node, output } => Value::Result { op: scope.op_of_node[node.index()], output },
            Source::Param(position) => match &scope.caller {
                Some(caller) => caller.inputs[position],
                None => self.param_positions[position].map_or(Value::Zero, Value::Param),
            },
            Source::Literal { node, input, channels } => self.constant(scope, node, input, &[channels]),
            Source::Table { node, input, ref rows } => self.constant(scope, node, input, rows),
            Source::Geometry(geometry) => {
                self.program.scene_reads |= SceneFields::from_iter(geometry.scene_field);
                if *geometry == Geometry::VIEW_DIRECTION {
                    self.program.scene_reads |= SceneFields::from_iter([SceneField::CameraPosition]);
                }
                self.program.reads_tangents |= *geometry == Geometry::TANGENT || *geometry == Geometry::BITANGENT;
                Value::Geometry(geometry)
            }
            Source::Option { chosen, .. } => Value::Option(chosen),
            Source::Identity => Value::Identity,
            Source::Unset | Source::Image { .. } => Value::Zero,
        };
        Operand { value, ty: arg.ty, read_as }
    }

    fn constant(&mut self, scope: &Scope<'a>, node: NodeIndex, input: usize, rows: &[[f64; 4]]) -> Value {
        // A subgraph's values change only with its file, so they are fixed in either mode.
        let is_editable = self.mode == Mode::Live && scope.caller.is_none();
        let name =
            || InputName { node: NameTable::of_node(node), port: self.program.names.add(scope.port_name(node, input)) };
        let input = is_editable.then(name);
        self.add_constant(rows, input)
    }

    fn add_constant(&mut self, rows: &[[f64; 4]], input: Option<InputName>) -> Value {
        let Program { constants, rows: all_rows, .. } = &mut self.program;
        constants.push(Constant { rows: all_rows.len()..all_rows.len() + rows.len(), input });
        all_rows.extend(rows);
        Value::Constant(constants.len() - 1)
    }

    /// Notes the parameters that chose a node's options and static inputs.
    fn note_static_params(&mut self, scope: &Scope<'a>, typed: &Typed) {
        for arg in typed.args.iter().flatten() {
            if let Source::Option { param: Some(param), .. } = arg.source {
                self.note_static_param(scope, param);
            }
        }
    }

    fn note_static_param(&mut self, scope: &Scope<'a>, param: usize) {
        if let Some(caller) = &scope.caller {
            self.static_inputs.insert((caller.function, param));
        } else if let Some((name, _)) = scope.graph.params().get_index(param)
            && !self.program.static_params.contains(name)
        {
            self.program.static_params.push(name.clone());
        }
    }
}
