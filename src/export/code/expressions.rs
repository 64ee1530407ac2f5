//! Expressions, with no more brackets than they need.

use naga::{
    BinaryOperator, DerivativeAxis, Expression, Handle, MathFunction, RelationalFunction, ScalarKind, TypeInner,
    UnaryOperator,
};

use super::functions::{Scope, StaticArgument, literal};
use super::{Language, Writer};

/// How tightly an expression binds, from loosest to tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Lowest,
    Sum,
    Product,
    Unary,
    Primary,
}

type Text = (String, Precedence);

const CHANNELS: [&str; 4] = ["x", "y", "z", "w"];

impl Scope<'_> {
    /// What an expression statically refers to, if it is a texture, sampler or parameter-block argument.
    pub fn static_argument(&self, handle: Handle<Expression>) -> StaticArgument {
        match self.function.expressions[handle] {
            Expression::FunctionArgument(position) => self.static_args[position as usize],
            _ => StaticArgument::Passed,
        }
    }
}

impl<'w> Writer<'w, '_> {
    pub(super) fn expression(&mut self, scope: &mut Scope<'w>, handle: Handle<Expression>) -> String {
        self.operand(scope, handle, Precedence::Lowest)
    }

    /// A local's initial value. It is a constant, written before any variable is declared.
    pub(super) fn initializer(&mut self, scope: &mut Scope<'w>, handle: Handle<Expression>) -> String {
        scope.known.clear();
        match scope.function.expressions[handle] {
            Expression::ZeroValue(ty) => self.zero(ty, true),
            _ => self.expression(scope, handle),
        }
    }

    /// An expression, in brackets if it binds less tightly than `min_precedence`.
    fn operand(&mut self, scope: &mut Scope<'w>, handle: Handle<Expression>, min_precedence: Precedence) -> String {
        if let Some(known) = scope.known.get(&handle) {
            return known.clone();
        }
        self.span_stack.push(scope.function.expressions.get_span(handle));
        let (text, precedence) = self.text_of(scope, handle);
        self.span_stack.pop();
        if precedence < min_precedence { format!("({text})") } else { text }
    }

    fn type_of(&self, scope: &Scope<'w>, handle: Handle<Expression>) -> &'w TypeInner {
        scope.info[handle].ty.inner_with(&self.module.types)
    }

    /// An expression's scalar kind and vector width. Scalars and matrices have width 1.
    pub(super) fn shape(&self, scope: &Scope<'w>, handle: Handle<Expression>) -> (ScalarKind, usize) {
        let inner = self.type_of(scope, handle);
        (
            inner.scalar_kind().unwrap_or(ScalarKind::Float),
            if let TypeInner::Vector { size, .. } = inner { *size as usize } else { 1 },
        )
    }

    fn text_of(&mut self, scope: &mut Scope<'w>, handle: Handle<Expression>) -> Text {
        let function = scope.function;
        let language = self.language;
        let (kind, width) = self.shape(scope, handle);
        let ty = language.vector(kind, width);
        let whole = match function.expressions[handle] {
            Expression::Literal(value) => {
                let text = literal(value, language);
                let precedence = if text.starts_with('-') { Precedence::Unary } else { Precedence::Primary };
                return (text, precedence);
            }
            Expression::Constant(constant) => self.constant(constant),
            Expression::ZeroValue(ty) => return (self.zero(ty, false), Precedence::Unary),
            Expression::Compose { ty, ref components } => {
                self.composed(ty, |writer, position| writer.expression(scope, components[position]), components.len())
            }
            Expression::Splat { value, .. } => language.cast(&ty, &self.expression(scope, value)),
            Expression::Swizzle { size, vector, pattern } => {
                let channels: String =
                    pattern[..size as usize].iter().map(|&channel| CHANNELS[channel as usize]).collect();
                format!("{}.{channels}", self.operand(scope, vector, Precedence::Primary))
            }
            Expression::Access { base, index } => {
                format!("{}[{}]", self.operand(scope, base, Precedence::Primary), self.expression(scope, index))
            }
            Expression::AccessIndex { base, index } => self.access_index(scope, base, index),
            Expression::FunctionArgument(position) => scope.arguments[position as usize].clone(),
            Expression::LocalVariable(local) => {
                let name = || scope.names.plain(function.local_variables[local].name.as_deref().unwrap_or("holds"));
                scope.locals.entry(local).or_insert_with(name).clone()
            }
            Expression::Load { pointer } => self.operand(scope, pointer, Precedence::Primary),
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } if width > 1 && !language.has_vector_logic() => {
                format!("not({})", self.expression(scope, expr))
            }
            Expression::Unary { op, expr } => {
                let sign = match op {
                    UnaryOperator::Negate => '-',
                    UnaryOperator::LogicalNot => '!',
                    UnaryOperator::BitwiseNot => '~',
                };
                return (format!("{sign}{}", self.operand(scope, expr, Precedence::Primary)), Precedence::Unary);
            }
            Expression::Binary { op, left, right } => return self.binary(scope, op, [left, right], kind, width),
            Expression::Select { condition, accept, reject } if language == Language::Wgsl => {
                format!("select({})", [reject, accept, condition].map(|part| self.expression(scope, part)).join(", "))
            }
            Expression::Select { condition, accept, reject } if self.shape(scope, condition).1 == 1 => {
                let [condition, accept, reject] =
                    [condition, accept, reject].map(|part| self.operand(scope, part, Precedence::Sum));
                return (format!("{condition} ? {accept} : {reject}"), Precedence::Lowest);
            }
            Expression::Select { condition, accept, reject }
                if kind == ScalarKind::Float && language != Language::Hlsl =>
            {
                format!("mix({})", [reject, accept, condition].map(|part| self.expression(scope, part)).join(", "))
            }
            Expression::Select { condition, accept, reject } => {
                let [condition, accept, reject] =
                    [condition, accept, reject].map(|part| self.operand(scope, part, Precedence::Primary));
                by_channel(&ty, width, |channel| {
                    format!("{condition}.{channel} ? {accept}.{channel} : {reject}.{channel}")
                })
            }
            Expression::Derivative { axis, expr, .. } => {
                let [across, down] = language.derivatives();
                let value = self.expression(scope, expr);
                match (axis, self.dialect.down()) {
                    // The sign does not matter to a sample's footprint.
                    (DerivativeAxis::X, _) if self.is_in_helper => format!("{across}({value})"),
                    (DerivativeAxis::X, _) => {
                        self.has_x_derivative = true;
                        format!("{}({value})", self.dialect.x_derivative())
                    }
                    (DerivativeAxis::Y, "1.0") => format!("{down}({value})"),
                    (DerivativeAxis::Y, sign) => format!("({sign} * {down}({value}))"),
                    (DerivativeAxis::Width, _) => format!("fwidth({value})"),
                }
            }
            Expression::Relational { argument, .. } if self.shape(scope, argument).1 == 1 => {
                self.operand(scope, argument, Precedence::Primary)
            }
            Expression::Relational { fun, argument } => format!(
                "{}({})",
                if fun == RelationalFunction::All { "all" } else { "any" },
                self.expression(scope, argument)
            ),
            Expression::Math { fun: MathFunction::Dot, arg, arg1: Some(other), .. } if kind != ScalarKind::Float => {
                let [a, b] = [arg, other].map(|part| self.operand(scope, part, Precedence::Primary));
                let width = self.shape(scope, arg).1;
                return (
                    CHANNELS[..width]
                        .iter()
                        .map(|channel| format!("{a}.{channel} * {b}.{channel}"))
                        .collect::<Vec<_>>()
                        .join(" + "),
                    Precedence::Sum,
                );
            }
            Expression::Math { fun: MathFunction::Abs, arg, .. } if kind == ScalarKind::Uint => {
                self.operand(scope, arg, Precedence::Primary)
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                let arguments: Vec<String> =
                    [Some(arg), arg1, arg2].into_iter().flatten().map(|part| self.expression(scope, part)).collect();
                let call = language.math(fun, &ty, &arguments, |position| format!("({})", arguments[position]));
                call.unwrap_or_else(|| self.refuse(&format!("the function {fun:?}")))
            }
            Expression::As { expr, convert: None, .. } if language == Language::Wgsl => {
                format!("bitcast<{ty}>({})", self.expression(scope, expr))
            }
            Expression::As { expr, convert, .. } => {
                let bits = language.bitcast(self.shape(scope, expr).0, kind);
                let value = self.expression(scope, expr);
                match bits.filter(|_| convert.is_none()) {
                    Some(function) => format!("{function}({value})"),
                    None => format!("{}({value})", self.inner_name(self.type_of(scope, handle))),
                }
            }
            Expression::ImageSample { image, .. }
            | Expression::ImageLoad { image, .. }
            | Expression::ImageQuery { image, .. } => {
                if self.is_layer_atlas(scope.static_argument(image)) {
                    self.read_layer_atlas(scope, handle, image)
                } else {
                    self.read_image(scope, handle)
                }
            }
            Expression::GlobalVariable(_) => {
                self.refuse("a `var<private>`, which a graph of over 6,000 nodes needs too")
            }
            _ => self.refuse("this kind of expression"),
        };
        (whole, Precedence::Primary)
    }

    fn access_index(&mut self, scope: &mut Scope<'w>, base: Handle<Expression>, index: u32) -> String {
        if scope.static_argument(base) == StaticArgument::Params {
            let uniform = self.bindings.uniform(&self.shader.reflection.params[index as usize].name);
            self.bound.extend(uniform.map(|uniform| uniform.identifier.clone()));
            return uniform.map(|uniform| self.dialect.read_uniform(uniform)).unwrap_or_default();
        }
        scope.read_for_alpha = (index == 3).then_some(base);
        let whole = self.operand(scope, base, Precedence::Primary);
        let inner = self.type_of(scope, base);
        let ty = if let TypeInner::Pointer { base, .. } = inner { Some(*base) } else { scope.info[base].ty.handle() };
        match (ty.map_or(inner, |ty| &self.module.types[ty].inner), ty) {
            (TypeInner::Vector { .. } | TypeInner::ValuePointer { .. }, _) => {
                format!("{whole}.{}", CHANNELS[index as usize])
            }
            (TypeInner::Struct { .. }, Some(ty)) => {
                self.fields.insert((ty, index));
                let name = self
                    .members(ty)
                    .into_iter()
                    .find(|(position, ..)| *position == index as usize)
                    .map(|(_, name, _)| name)
                    .unwrap_or_default();
                if !self.can_fill(ty, &name) {
                    self.refuse(&format!("the {}", name.replace('_', " ")));
                }
                format!("{whole}.{name}")
            }
            _ => format!("{whole}[{index}]"),
        }
    }

    fn binary(
        &mut self,
        scope: &mut Scope<'w>,
        op: BinaryOperator,
        mut sides: [Handle<Expression>; 2],
        kind: ScalarKind,
        width: usize,
    ) -> Text {
        use BinaryOperator::*;
        let is_hlsl = self.language == Language::Hlsl;
        let is_wgsl = self.language == Language::Wgsl;
        let ty = self.language.vector(kind, width);
        let (sign, precedence, function) = match op {
            Add => ("+", Precedence::Sum, ""),
            Subtract => ("-", Precedence::Sum, ""),
            Multiply => ("*", Precedence::Product, ""),
            Divide => ("/", Precedence::Product, ""),
            Modulo => ("%", Precedence::Product, ""),
            Equal => ("==", Precedence::Lowest, "equal"),
            NotEqual => ("!=", Precedence::Lowest, "notEqual"),
            Less => ("<", Precedence::Lowest, "lessThan"),
            LessEqual => ("<=", Precedence::Lowest, "lessThanEqual"),
            Greater => (">", Precedence::Lowest, "greaterThan"),
            GreaterEqual => (">=", Precedence::Lowest, "greaterThanEqual"),
            LogicalAnd | And if kind == ScalarKind::Bool => ("&&", Precedence::Lowest, ""),
            LogicalOr | InclusiveOr if kind == ScalarKind::Bool => ("||", Precedence::Lowest, ""),
            LogicalAnd | And => ("&", Precedence::Lowest, ""),
            LogicalOr | InclusiveOr => ("|", Precedence::Lowest, ""),
            ExclusiveOr => ("^", Precedence::Lowest, ""),
            ShiftLeft => ("<<", Precedence::Lowest, ""),
            ShiftRight => (">>", Precedence::Lowest, ""),
        };
        // naga splats a scalar operand to match a vector, which every target language does implicitly.
        let splatted_scalar = |side: Handle<Expression>| match scope.function.expressions[side] {
            Expression::Splat { value, .. }
                if kind == ScalarKind::Float && op != Modulo && !scope.known.contains_key(&side) =>
            {
                Some(value)
            }
            _ => None,
        };
        let is_vector = sides.map(|side| self.shape(scope, side).1 > 1);
        match sides.map(splatted_scalar) {
            [_, Some(value)] if is_vector[0] => sides[1] = value,
            [Some(value), _] if is_vector[1] => sides[0] = value,
            _ => {}
        }
        let is_matrix = sides.map(|side| matches!(self.type_of(scope, side), TypeInner::Matrix { .. }));
        let is_scalar = sides.map(|side| matches!(self.type_of(scope, side), TypeInner::Scalar(_)));
        let mut both = |writer: &mut Self, precedences: [Precedence; 2]| {
            [0, 1].map(|side| writer.operand(scope, sides[side], precedences[side]))
        };
        if op == Multiply && is_hlsl && is_matrix.contains(&true) && !is_scalar.contains(&true) {
            let [left, right] = both(self, [Precedence::Lowest; 2]);
            (format!("mul({right}, {left})"), Precedence::Primary)
        } else if op == Modulo && kind != ScalarKind::Uint && !is_wgsl {
            // GLSL's modulo floors a float, and is undefined for a negative int.
            let [left, right] = both(self, [Precedence::Unary; 2]);
            let round = if kind == ScalarKind::Float { "trunc" } else { "" };
            (format!("{left} - {right} * {round}({left} / {right})"), Precedence::Sum)
        } else if matches!(op, ShiftLeft | ShiftRight) && kind == ScalarKind::Sint && self.language == Language::Godot {
            // Godot shifts an int only by an int.
            let [left, right] = both(self, [Precedence::Sum, Precedence::Lowest]);
            (format!("{left} {sign} {ty}({right})"), precedence)
        } else if width > 1 && !function.is_empty() && !self.language.has_vector_logic() {
            (format!("{function}({})", both(self, [Precedence::Lowest; 2]).join(", ")), Precedence::Primary)
        } else if width > 1 && matches!(sign, "&&" | "||") {
            let [left, right] = both(self, [Precedence::Primary; 2]);
            (
                by_channel(&ty, width, |channel| format!("{left}.{channel} {sign} {right}.{channel}")),
                Precedence::Primary,
            )
        } else if op == Less && is_wgsl {
            // WGSL would take `a < b, c > d` in a call for a type with its parameters.
            (format!("({})", both(self, [Precedence::Sum; 2]).join(" < ")), Precedence::Primary)
        } else {
            let precedences = match precedence {
                Precedence::Sum => [Precedence::Sum, Precedence::Product],
                Precedence::Product => [Precedence::Product, Precedence::Unary],
                // WGSL does not let a shift or a bitwise operator mix with another.
                _ if is_wgsl && function.is_empty() => [Precedence::Unary; 2],
                _ => [Precedence::Sum; 2],
            };
            (both(self, precedences).join(&format!(" {sign} ")), precedence)
        }
    }
}

fn by_channel(ty: &str, width: usize, channel: impl Fn(&str) -> String) -> String {
    format!("{ty}({})", CHANNELS[..width].iter().map(|name| channel(name)).collect::<Vec<_>>().join(", "))
}
