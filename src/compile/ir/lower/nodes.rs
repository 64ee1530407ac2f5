//! Lowers a node file's node to a call, with its inputs, textures and function ports as the arguments.

use std::sync::Arc;

use super::{
    Access, Callee, ExecutionStage, Function, FunctionId, FunctionKey, FunctionKind, ImageRef, Lowering, NodeFunction,
    Operand, SamplerState, Scope, TextureMeaning, TextureRead, Value, Varying,
};
use crate::compile::{Arg, Source, Typed};
use crate::graph::{Builtin, Green, NodeIndex};
use crate::library::{Argument, Condition, EvalRate, Evaluation, Type};

impl<'a> Lowering<'a> {
    /// The position of the function that a node calls.
    fn node_function(&mut self, typed: &Typed, variant: usize) -> usize {
        let key = (Arc::as_ptr(&typed.def), variant, typed.generic);
        if let Some(&known) = self.node_functions.get(&key) {
            return known;
        }
        let function = NodeFunction { variant, ..NodeFunction::of(typed) };
        if let Some((_, code)) = function.code() {
            self.program.scene_reads |= code.scene_reads;
        }
        let position = self.program.node_functions.len();
        if function.is_fixed_by_definition() {
            self.node_functions.insert(key, position);
        }
        self.program.node_functions.push(function);
        position
    }

    pub(super) fn call_node(
        &mut self,
        scope: &mut Scope<'a>,
        index: NodeIndex,
        typed: &'a Typed,
        evaluation: Option<Evaluation>,
    ) -> Callee {
        let for_target = self.engine_variant(scope, typed).or_else(|| self.bake_variant(typed));
        let variant = for_target.unwrap_or_else(|| scope.variant(typed, evaluation));
        let callee = self.node_function(typed, variant);
        self.program.reads_tangents |= typed.reads_tangents(variant);
        self.note_static_params(scope, typed);
        for position in 0..self.program.node_functions[callee].ports.len() {
            let port = self.program.node_functions[callee].ports[position];
            let function = self.function_port(scope, index, typed, port.input, port.divergent);
            scope.function.operands.push(Operand::supplied(Value::Function(function)));
        }
        let mut sampler = None;
        let mut sampler = |scope: &Scope<'_>| *sampler.get_or_insert_with(|| sampler_of(scope, index, typed));
        for &argument in typed.def.code().map_or(&[][..], |code| &code.functions[variant].arguments) {
            // The commonest operand, built in place.
            if let (Argument::Input(input), None) = (argument, evaluation)
                && let Some(Arg { source: Source::Output { node, output }, ty }) = typed.args[input]
                && typed.def.inputs[input].eval_rate == EvalRate::Plain
                && ty != Type::Texture
            {
                let value = Value::Result { op: scope.op_of_node[node.index()], output };
                scope.function.operands.push(Operand { value, ty, read_as: typed.input_type(input) });
                continue;
            }
            let operand = match argument {
                Argument::Surface => Operand::supplied(Value::Surface),
                Argument::Scene => Operand::supplied(Value::Scene),
                Argument::Sampler => Operand::supplied(Value::Sampler(sampler(scope))),
                Argument::Input(input) if typed.input_type(input) == Type::Texture => {
                    let sampler = sampler(scope);
                    Operand::supplied(
                        self.texture(scope, index, typed, input, sampler).map_or(Value::Zero, Value::Texture),
                    )
                }
                Argument::Evaluated(input, evaluation) if let Some(arg) = &typed.args[input] => {
                    self.evaluated(scope, arg, typed.input_type(input), evaluation)
                }
                Argument::Input(input) | Argument::Evaluated(input, _) => evaluation
                    .and_then(|evaluation| self.evaluated_input(scope, typed, input, evaluation))
                    .unwrap_or_else(|| self.input(scope, index, typed, input)),
            };
            scope.function.operands.push(operand);
        }
        Callee::Node(callee)
    }

    /// An image of the user's own is not replaced by what the engine has.
    fn engine_variant(&self, scope: &Scope<'a>, typed: &Typed) -> Option<usize> {
        let code = typed.def.code().filter(|_| self.in_engine && scope.function.stage != ExecutionStage::Vertex)?;
        let variant = code.functions.iter().position(|function| function.when == Condition::InEngine)?;
        let textures = typed.args.iter().flatten().filter(|arg| arg.ty == Type::Texture);
        let is_built_in =
            |read: ImageRef| read.image.builtin == Some(Builtin::Environment) && read.image.file.is_none();
        textures.filter_map(|arg| scope.image(arg)).all(is_built_in).then_some(variant)
    }

    fn bake_variant(&self, typed: &Typed) -> Option<usize> {
        let code = typed.def.code().filter(|_| self.in_bake)?;
        code.functions.iter().position(|function| function.when == Condition::InBake)
    }

    fn input(&mut self, scope: &mut Scope<'a>, index: NodeIndex, typed: &Typed, input: usize) -> Operand {
        let port = &typed.def.inputs[input];
        let ty = typed.input_type(input);
        let value = match &typed.args[input] {
            Some(_) if port.eval_rate == EvalRate::Vertex && scope.function.stage != ExecutionStage::Vertex => {
                let (position, is_new) = self.varyings.insert_full((index, input));
                if is_new {
                    let node = self.node_name(scope, index);
                    self.program.varyings.push(Varying { node, port: port.name.clone(), ty });
                }
                Value::Varying(position)
            }
            Some(arg) => return self.operand(scope, arg, ty),
            None => Value::Zero,
        };
        Operand { value, ty, read_as: ty }
    }

    fn texture(
        &mut self,
        scope: &mut Scope<'a>,
        index: NodeIndex,
        typed: &Typed,
        input: usize,
        sampler: SamplerState,
    ) -> Option<usize> {
        let port = &typed.def.inputs[input];
        let ImageRef { image, subject, name } = scope.image(typed.args[input].as_ref()?)?;
        let green = if typed.option("green") == Some("down") { Green::Down } else { Green::Up };
        self.program.textures.push(TextureRead {
            name,
            subject,
            texture: scope.texture_use(index, typed, input, image),
            sampler,
            access: if port.size_only { Access::Size } else { Access::Sample },
            meaning: TextureMeaning { green: port.normal_map.then_some(green), ..TextureMeaning::default() },
        });
        scope.function.textures.push(self.program.textures.len() - 1);
        scope.function.textures.last().copied()
    }

    fn function_port(
        &mut self,
        scope: &Scope<'a>,
        node: NodeIndex,
        typed: &Typed,
        input: usize,
        divergent: bool,
    ) -> FunctionId {
        let stage = scope.function.stage.behind_port(divergent);
        let subgraph = scope.caller.as_ref().map(|caller| caller.function);
        let key = FunctionKey::Port { subgraph, node, input, stage };
        if let Some(&known) = self.functions.get(&key) {
            return known;
        }
        let port = typed.def.inputs[input].name.clone();
        let kind = FunctionKind::Port { node: self.node_name(scope, node), port, subgraph };
        let mut inner = self.open(scope.graph, scope.analysis, Function::new(kind, stage, scope.function.owner));
        inner.caller.clone_from(&scope.caller);
        self.ops(&mut inner, typed.args[input].iter());
        if let Some(arg) = &typed.args[input] {
            self.result(&mut inner, arg, typed.input_type(input));
        }
        self.functions.insert(key, inner.id);
        self.close(inner)
    }
}

fn sampler_of(scope: &Scope<'_>, index: NodeIndex, typed: &Typed) -> SamplerState {
    let is_matcap = |input: usize| {
        let image = typed.args[input].as_ref().filter(|arg| arg.ty == Type::Texture).and_then(|arg| scope.image(arg));
        image.is_some_and(|image| scope.texture_use(index, typed, input, image.image).matcap)
    };
    typed.sampler(is_matcap)
}
