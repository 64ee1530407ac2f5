//! Statements. A `let` keeps its name, and a `for` loop its shape.

use std::fmt::Write;

use naga::proc::TypeResolution;
use naga::{Block, Expression, Handle, Statement, SwitchCase, SwitchValue, TypeInner};

use super::functions::{Scope, StaticArgument};
use super::{Language, Writer};

/// The prelude's function that stands for an engine's ambient light.
const ENGINE_AMBIENT: &str = "engine_ambient";

/// Placeholder text for a `let` that is not yet in scope.
const UNDECLARED: &str = "?unmade";

fn is_jump(statement: &Statement) -> bool {
    matches!(statement, Statement::Break | Statement::Continue | Statement::Return { .. })
}

/// Whether any statement, at any depth, matches `wanted`. `skip_breakable` leaves out nested loops and switches.
fn any_statement(block: &[Statement], wanted: fn(&Statement) -> bool, skip_breakable: bool) -> bool {
    let within = |block: &Block| any_statement(block, wanted, skip_breakable);
    block.iter().any(|statement| match statement {
        Statement::Block(inner) => within(inner),
        Statement::If { accept, reject, .. } => within(accept) || within(reject),
        Statement::Loop { body, .. } => !skip_breakable && within(body),
        Statement::Switch { cases, .. } => !skip_breakable && cases.iter().any(|case| within(&case.body)),
        other => wanted(other),
    })
}

impl Scope<'_> {
    fn line(&mut self, text: impl std::fmt::Display) {
        _ = writeln!(self.body, "{:1$}{text}", "", 4 * self.depth);
    }
}

impl<'w> Writer<'w, '_> {
    fn takes_pointer(&self, function: Handle<naga::Function>) -> bool {
        let is_pointer = |argument: &naga::FunctionArgument| {
            matches!(self.module.types[argument.ty].inner, TypeInner::Pointer { .. })
        };
        self.module.functions[function].arguments.iter().any(is_pointer)
    }

    /// Whether a block calls any function that takes a pointer.
    pub(super) fn passes_pointer(&self, block: &Block) -> bool {
        block.iter().any(|statement| match statement {
            Statement::Call { function, .. } => self.takes_pointer(*function),
            Statement::Block(inner) => self.passes_pointer(inner),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                self.passes_pointer(first) || self.passes_pointer(second)
            }
            Statement::Switch { cases, .. } => cases.iter().any(|case| self.passes_pointer(&case.body)),
            _ => false,
        })
    }

    pub(super) fn block(&mut self, scope: &mut Scope<'w>, block: &[Statement]) {
        for statement in block {
            self.statement(scope, statement);
        }
    }

    fn nested(&mut self, scope: &mut Scope<'w>, block: &[Statement]) {
        scope.depth += 1;
        self.block(scope, block);
        scope.depth -= 1;
    }

    /// Whether an expression gets a variable. Any other is written where it is used, in the same statement.
    fn needs_variable(&self, scope: &Scope<'w>, handle: Handle<Expression>) -> bool {
        let expression = &scope.function.expressions[handle];
        let inner = scope.info[handle].ty.inner_with(&self.module.types);
        let is_array = matches!(inner, TypeInner::Array { .. });
        match expression {
            _ if inner.pointer_space().is_some() => false,
            Expression::AccessIndex { .. } if is_array => false,
            Expression::Compose { ty, .. }
                if is_array || (self.language == Language::Hlsl && self.is_aggregate(*ty)) =>
            {
                true
            }
            Expression::Load { .. } if scope.has_aliasing => true,
            // An unused call must still run, because it may discard.
            Expression::CallResult(_) if scope.info[handle].ref_count == 0 => true,
            _ => scope.function.named_expressions.contains_key(&handle),
        }
    }

    fn declare_variable(&mut self, scope: &mut Scope<'w>, handle: Handle<Expression>, value: &str) {
        let name = scope.names.plain(scope.function.named_expressions.get(&handle).map_or("kept", String::as_str));
        let declaration = match &scope.info[handle].ty {
            TypeResolution::Handle(ty) => self.declaration(*ty, &name),
            TypeResolution::Value(inner) if self.language == Language::Wgsl => {
                format!("{name}: {}", self.inner_name(inner))
            }
            TypeResolution::Value(inner) => format!("{} {name}", self.inner_name(inner)),
        };
        scope.line(format_args!("{}{declaration} = {value};", self.language.local_keyword(false)));
        scope.known.insert(handle, name);
    }

    /// Keeps each `let` of a constant as a variable. With the constant in its place, a browser would work out
    /// `1.0 / x` while it compiles, and refuse the shader if that is not finite.
    pub(super) fn declare_constant_lets(&mut self, scope: &mut Scope<'w>) {
        let function = scope.function;
        for &handle in function.named_expressions.keys() {
            let is_constant = matches!(
                function.expressions[handle],
                Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_)
            );
            if is_constant && scope.info[handle].ref_count > 0 {
                let value = self.expression(scope, handle);
                self.declare_variable(scope, handle, &value);
            }
        }
    }

    fn statement(&mut self, scope: &mut Scope<'w>, statement: &Statement) {
        match statement {
            Statement::Emit(range) => {
                for handle in range.clone().filter(|&handle| self.needs_variable(scope, handle)).collect::<Vec<_>>() {
                    self.span_stack.push(scope.function.expressions.get_span(handle));
                    let value = self.expression(scope, handle);
                    self.declare_variable(scope, handle, &value);
                    self.span_stack.pop();
                }
            }
            // Names are unique within a function, so no inner scope is needed.
            Statement::Block(inner) => self.block(scope, inner),
            Statement::If { condition, accept, reject } => {
                let condition = self.expression(scope, *condition);
                scope.line(format_args!("if ({condition}) {{"));
                self.nested(scope, accept);
                if !reject.is_empty() {
                    scope.line("} else {");
                    self.nested(scope, reject);
                }
                scope.line("}");
            }
            Statement::Switch { selector, cases } => self.switch(scope, *selector, cases),
            Statement::Loop { body, continuing, break_if: None } => self.write_loop(scope, body, continuing),
            Statement::Loop { .. } => _ = self.refuse("`break if`"),
            Statement::Break => scope.line("break;"),
            Statement::Continue => scope.line("continue;"),
            Statement::Kill => {
                self.has_discard = true;
                scope.line(self.dialect.discard());
            }
            Statement::Return { value: None } if scope.function.result.is_some() || scope.depth == 1 => {}
            Statement::Return { value } => {
                let value = value.map(|value| format!(" {}", self.expression(scope, value))).unwrap_or_default();
                scope.line(format_args!("return{value};"));
            }
            Statement::Store { pointer, value } => {
                // HLSL has an array's zeros only as an initializer. An array that is declared in a loop stores them.
                let zeros = match scope.function.expressions[*value] {
                    Expression::ZeroValue(ty) if self.language == Language::Hlsl && self.length(ty).is_some() => {
                        Some(ty)
                    }
                    _ => None,
                };
                if let Some(ty) = zeros {
                    let initializer = self.zero(ty, true);
                    self.declare_variable(scope, *value, &initializer);
                }
                let assignment = self.assignment(scope, *pointer, *value);
                scope.line(format_args!("{assignment};"));
            }
            Statement::Call { function, arguments, result } => self.call(scope, *function, arguments, *result),
            _ => _ = self.refuse("this kind of statement"),
        }
    }

    fn assignment(&mut self, scope: &mut Scope<'w>, pointer: Handle<Expression>, value: Handle<Expression>) -> String {
        let value = self.expression(scope, value);
        if let Expression::LocalVariable(local) = scope.function.expressions[pointer]
            && scope.depth == 1
            && !scope.locals.contains_key(&local)
        {
            let name = self.expression(scope, pointer);
            scope.declared.insert(local);
            let declaration = self.declaration(scope.function.local_variables[local].ty, &name);
            return format!("{}{declaration} = {value}", self.language.local_keyword(true));
        }
        format!("{} = {value}", self.expression(scope, pointer))
    }

    fn argument(&mut self, scope: &mut Scope<'w>, handle: Handle<Expression>) -> String {
        let value = self.expression(scope, handle);
        let is_pointer = scope.info[handle].ty.inner_with(&self.module.types).pointer_space().is_some();
        if is_pointer && self.language == Language::Wgsl { format!("&{value}") } else { value }
    }

    fn call(
        &mut self,
        scope: &mut Scope<'w>,
        function: Handle<naga::Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
    ) {
        self.span_stack.push(result.map(|result| scope.function.expressions.get_span(result)).unwrap_or_default());
        let static_args: Vec<StaticArgument> =
            arguments.iter().map(|&argument| scope.static_argument(argument)).collect();
        let passed_arguments = arguments.iter().zip(&static_args).filter(|(_, kind)| **kind == StaticArgument::Passed);
        let mut passed_arguments: Vec<String> =
            passed_arguments.map(|(&argument, _)| self.argument(scope, argument)).collect();
        passed_arguments.extend(self.sprite_parameter(&static_args).map(|sprite| sprite.name.to_owned()));
        let is_ambient = self.module.functions[function].name.as_deref() == Some(ENGINE_AMBIENT);
        self.reads_ambient |= is_ambient;
        let replacement = self.dialect.ambient_function().filter(|_| is_ambient).map(str::to_owned);
        let name = replacement.unwrap_or_else(|| self.function(function, static_args));
        let call = format!("{name}({})", passed_arguments.join(", "));
        match result {
            Some(result) if scope.has_aliasing || self.needs_variable(scope, result) => {
                self.declare_variable(scope, result, &call)
            }
            Some(result) => _ = scope.known.insert(result, call),
            None => scope.line(format_args!("{call};")),
        }
        self.span_stack.pop();
    }

    /// The default goes last, where Godot wants it.
    fn switch(&mut self, scope: &mut Scope<'w>, selector: Handle<Expression>, cases: &[SwitchCase]) {
        let selector = self.expression(scope, selector);
        let mut groups: Vec<&[SwitchCase]> = cases.split_inclusive(|case| !case.fall_through).collect();
        let is_default = |group: &[SwitchCase]| group.iter().any(|case| case.value == SwitchValue::Default);
        groups.sort_by_key(|group| is_default(group));
        let jumps_early = |case: &SwitchCase| match &case.body[..] {
            [before @ .., Statement::Break | Statement::Return { value: Some(_) }] => {
                any_statement(before, is_jump, false)
            }
            all => any_statement(all, is_jump, false),
        };
        if self.language == Language::Godot && cases.iter().any(jumps_early) {
            return self.switch_as_ifs(scope, &selector, &groups);
        }
        scope.line(format_args!("switch ({}) {{", self.language.int_of(&selector)));
        scope.depth += 1;
        for group in groups {
            let value = |case: &SwitchCase| match case.value {
                SwitchValue::I32(value) => Some(value.to_string()),
                SwitchValue::U32(value) => Some((value as i32).to_string()),
                SwitchValue::Default => None,
            };
            let separator = if self.language == Language::Wgsl { ", " } else { ": case " };
            let labels = if is_default(group) {
                "default:".to_owned()
            } else {
                format!("case {}:", group.iter().filter_map(value).collect::<Vec<_>>().join(separator))
            };
            scope.line(format_args!("{labels} {{"));
            let body = &group[group.len() - 1].body;
            self.nested(scope, body);
            if !matches!(
                body.last(),
                Some(Statement::Return { value: Some(_) } | Statement::Break | Statement::Continue)
            ) {
                scope.line("    break;");
            }
            scope.line("}");
        }
        scope.depth -= 1;
        scope.line("}");
    }

    /// Writes a switch as an `if` chain, since Godot allows a jump only at the end of a case. The default comes last.
    fn switch_as_ifs(&mut self, scope: &mut Scope<'w>, selector: &str, groups: &[&[SwitchCase]]) {
        let bodies = groups.iter().map(|group| match &group[group.len() - 1].body[..] {
            [before @ .., Statement::Break] => before,
            all => all,
        });
        let breaks =
            bodies.clone().any(|body| any_statement(body, |statement| matches!(statement, Statement::Break), true));
        if breaks
            && bodies
                .clone()
                .any(|body| any_statement(body, |statement| matches!(statement, Statement::Continue), false))
        {
            self.refuse("a `switch` with both an early `break` and a `continue`");
        }
        let chosen = scope.names.plain("chosen");
        scope.line(format_args!("int {chosen} = int({selector});"));
        if breaks {
            // Godot's Vulkan renderers miscompile a `return` within `do … while`.
            let once = scope.names.plain("once");
            scope.line(format_args!("for (int {once} = 0; {once} < 1; {once}++) {{"));
            scope.depth += 1;
        }
        for (position, (group, body)) in groups.iter().zip(bodies).enumerate() {
            let test = |case: &SwitchCase| match case.value {
                SwitchValue::I32(value) => Some(format!("{chosen} == {value}")),
                SwitchValue::U32(value) => Some(format!("{chosen} == {}", value as i32)),
                SwitchValue::Default => None,
            };
            let tests = group.iter().map(test).collect::<Option<Vec<_>>>().map(|tests| tests.join(" || "));
            let lead = if position == 0 { "" } else { "} else " };
            scope.line(format_args!("{lead}{}{{", tests.map(|tests| format!("if ({tests}) ")).unwrap_or_default()));
            self.nested(scope, body);
        }
        scope.line("}");
        if breaks {
            scope.depth -= 1;
            scope.line("}");
        }
    }

    /// Processes the statements and returns true if all can be inlined into later expressions. Otherwise does nothing.
    fn try_inline(&mut self, scope: &mut Scope<'w>, statements: &[Statement]) -> bool {
        let is_inlined = |statement: &Statement| match statement {
            Statement::Emit(range) => !range.clone().any(|handle| self.needs_variable(scope, handle)),
            Statement::Call { result, .. } => {
                !scope.has_aliasing && result.is_some_and(|result| !self.needs_variable(scope, result))
            }
            _ => false,
        };
        let can_inline = statements.iter().all(is_inlined);
        if can_inline {
            self.block(scope, statements);
        }
        can_inline
    }

    fn write_loop(&mut self, scope: &mut Scope<'w>, mut body: &[Statement], continuing: &[Statement]) {
        scope.depth += 1;
        let mut condition = None;
        let whole = body;
        if let Some(test) = body.iter().position(|statement| matches!(statement, Statement::If { .. }))
            && let Statement::If { condition: test_value, accept, reject } = &body[test]
            && accept.is_empty()
            && matches!(reject[..], [Statement::Break])
            && self.try_inline(scope, &body[..test])
        {
            condition = Some(self.expression(scope, *test_value));
            body = &body[test + 1..];
        }
        // A `for` loop's step is written above the body, so it cannot use the body's `let`s. Mark them to detect that.
        let made = whole.iter().flat_map(|statement| match statement {
            Statement::Emit(range) => range.clone().collect(),
            Statement::Call { result, .. } => Vec::from_iter(*result),
            _ => Vec::new(),
        });
        let lets: Vec<_> = made.filter(|handle| scope.function.named_expressions.contains_key(handle)).collect();
        scope.known.extend(lets.iter().map(|&handle| (handle, UNDECLARED.to_owned())));
        let step = match continuing {
            [] => None,
            [before @ .., Statement::Store { pointer, value }] => {
                let is_plain = |statement: &Statement| {
                    matches!(statement, Statement::Emit(_)) || self.try_inline(scope, std::slice::from_ref(statement))
                };
                Some(if before.iter().all(is_plain) {
                    self.assignment(scope, *pointer, *value)
                } else {
                    self.refuse("a `continuing` block")
                })
            }
            _ => Some(self.refuse("a `continuing` block")),
        };
        for handle in &lets {
            scope.known.remove(handle);
        }
        if step.as_ref().is_some_and(|step| step.contains(UNDECLARED)) {
            self.refuse("a `continuing` block that reads a `let` of its loop");
        }
        scope.depth -= 1;
        // FXC would try to unroll a loop that needs derivatives, and fail unless it knows the count.
        if self.language == Language::Hlsl {
            scope.line("[loop]");
        }
        match step {
            Some(step) => scope.line(format_args!("for (; {}; {step}) {{", condition.as_deref().unwrap_or("0 == 0"))),
            None => scope.line(format_args!("while ({}) {{", condition.as_deref().unwrap_or("true"))),
        }
        self.nested(scope, body);
        scope.line("}");
    }
}
