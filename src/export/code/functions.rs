//! Writes functions, types and constants. A function is specialised for each set of textures that it is called with.

use std::fmt::Write;

use naga::{ArraySize, Expression, Handle, Literal, ScalarKind, TypeInner};

use super::names::Names;
use super::{Language, Parameter, Writer};
use crate::hashing::{FastMap, FastSet};

/// What an argument refers to, if that is known at export time. Such arguments become globals and are not passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StaticArgument {
    /// An ordinary argument, passed at run time.
    Passed,
    /// The block of graph parameters.
    Params,
    /// An index into the shader's reflected textures.
    Image(usize),
    /// An index into the shader's reflected samplers.
    Sampler(usize),
    /// An index into the exported textures. The file is read directly, whatever its layout.
    File(usize),
}

/// The state of the function that is being written.
pub struct Scope<'m> {
    pub function: &'m naga::Function,
    pub info: &'m naga::valid::FunctionInfo,
    /// What each argument refers to in this specialisation.
    pub static_args: Vec<StaticArgument>,
    pub names: Names,
    /// The text to use for expressions that are already written: variable names and call results.
    pub known: FastMap<Handle<Expression>, String>,
    pub arguments: Vec<String>,
    pub locals: FastMap<Handle<naga::LocalVariable>, String>,
    /// The locals that are declared at their first assignment.
    pub declared: FastSet<Handle<naga::LocalVariable>>,
    /// Whether a pointer to a variable goes to a call or a `let`, so that the variable may change between reads.
    pub has_aliasing: bool,
    /// The expression that is about to be written for its fourth channel alone.
    pub read_for_alpha: Option<Handle<Expression>>,
    pub body: String,
    pub depth: usize,
}

impl<'w> Writer<'w, '_> {
    /// Writes an entry function, and returns a call to it with the arguments that the engine supplies.
    pub(super) fn entry(&mut self, handle: Handle<naga::Function>) -> String {
        let reflection = &self.shader.reflection;
        let mut members = Names::default().in_language(self.language);
        let mut arguments = Vec::new();
        let classify = |argument: &naga::FunctionArgument| {
            let name = argument.name.as_deref().unwrap_or_default();
            let image =
                reflection.textures.iter().position(|bound| bound.identifier == name).map(StaticArgument::Image);
            let sampler =
                reflection.samplers.iter().position(|bound| bound.identifier == name).map(StaticArgument::Sampler);
            image.or(sampler).or((name == "params").then_some(StaticArgument::Params)).unwrap_or_else(|| {
                arguments.push(if matches!(name, "surface" | "scene") {
                    name.to_owned()
                } else {
                    format!("msPassed_{}", members.plain(name))
                });
                StaticArgument::Passed
            })
        };
        let static_args: Vec<StaticArgument> = self.module.functions[handle].arguments.iter().map(classify).collect();
        arguments.extend(self.sprite_parameter(&static_args).map(|sprite| sprite.value.to_owned()));
        format!("{}({})", self.function(handle, static_args), arguments.join(", "))
    }

    pub(super) fn entry_takes_sprite(&self, handle: Handle<naga::Function>) -> bool {
        let sprites = self.shader.reflection.textures.iter().filter(|bound| self.bindings.is_sprite(&bound.texture));
        let arguments = &self.module.functions[handle].arguments;
        sprites
            .into_iter()
            .any(|bound| arguments.iter().any(|argument| argument.name.as_ref() == Some(&bound.identifier)))
    }

    /// The last parameter of a function that is given a sprite's texture, if the dialect needs one.
    pub(super) fn sprite_parameter(&self, static_args: &[StaticArgument]) -> Option<Parameter> {
        let is_sprite = |argument: &StaticArgument| match *argument {
            StaticArgument::Image(image) => self.bindings.is_sprite(&self.shader.reflection.textures[image].texture),
            StaticArgument::File(file) => self.bindings.texture(file).is_sprite,
            _ => false,
        };
        self.dialect.sprite_parameter().filter(|_| static_args.iter().any(is_sprite))
    }

    /// Writes a function unless it is already written, and returns its name.
    pub(super) fn function(&mut self, handle: Handle<naga::Function>, static_args: Vec<StaticArgument>) -> String {
        if let Some(name) = self.functions.get(&(handle, static_args.clone())) {
            return name.clone();
        }
        let module = self.module;
        let shader = self.shader;
        let function = &module.functions[handle];
        let mut scope = Scope {
            function,
            info: &shader.info[handle],
            static_args: static_args.clone(),
            names: self.bindings.names.clone().in_language(self.language),
            known: FastMap::default(),
            arguments: Vec::new(),
            locals: FastMap::default(),
            declared: FastSet::default(),
            has_aliasing: false,
            read_for_alpha: None,
            body: String::new(),
            depth: 1,
        };
        let is_alias = |handle: &Handle<Expression>| {
            !matches!(function.expressions[*handle], Expression::FunctionArgument(_))
                && scope.info[*handle].ty.inner_with(&module.types).pointer_space().is_some()
        };
        scope.has_aliasing = self.passes_pointer(&function.body) || function.named_expressions.keys().any(is_alias);
        let is_wgsl = self.language == Language::Wgsl;
        let mut parameters = Vec::new();
        for (argument, &static_arg) in function.arguments.iter().zip(&static_args) {
            let mut name = if static_arg == StaticArgument::Passed {
                scope.names.plain(argument.name.as_deref().unwrap_or_default())
            } else {
                String::new()
            };
            match module.types[argument.ty].inner {
                _ if static_arg != StaticArgument::Passed => {}
                TypeInner::Pointer { base, .. } if is_wgsl => {
                    parameters.push(format!("{name}: ptr<function, {}>", self.whole_type_name(base)));
                    name = format!("(*{name})");
                }
                TypeInner::Pointer { base, .. } => parameters.push(format!("inout {}", self.declaration(base, &name))),
                _ => parameters.push(self.declaration(argument.ty, &name)),
            }
            scope.arguments.push(name);
        }
        parameters.extend(self.sprite_parameter(&static_args).map(|Parameter { ty, name, .. }| format!("{ty} {name}")));
        if is_wgsl {
            self.declare_constant_lets(&mut scope);
        }
        self.block(&mut scope, &function.body);

        let mut hoisted = String::new();
        for (local, variable) in function.local_variables.iter() {
            let Some(name) = scope.locals.get(&local).filter(|_| !scope.declared.contains(&local)).cloned() else {
                continue;
            };
            let value = match variable.init {
                Some(init) => self.initializer(&mut scope, init),
                None => self.zero(variable.ty, true),
            };
            let keyword = self.language.local_keyword(true);
            _ = writeln!(hoisted, "    {keyword}{} = {value};", self.declaration(variable.ty, &name));
        }
        let result = function.result.as_ref().map(|result| result.ty);
        if let Some(ty) =
            result.filter(|_| !matches!(function.body.last(), Some(naga::Statement::Return { value: Some(_) })))
        {
            // Every path has returned by now, which not every compiler can tell.
            _ = writeln!(scope.body, "    return {};", self.zero(ty, false));
        }
        let returned = match result {
            Some(ty) if matches!(module.types[ty].inner, TypeInner::Array { .. }) => {
                self.refuse("a function that returns an array")
            }
            Some(ty) => self.type_name(ty),
            None => "void".to_owned(),
        };
        let wgsl_name = function.name.as_deref().unwrap_or_default();
        let image = static_args.iter().find_map(|argument| match argument {
            StaticArgument::Image(image) if !matches!(wgsl_name, "material" | "at_vertex") => {
                Some(shader.reflection.textures[*image].identifier.clone())
            }
            StaticArgument::File(file) => Some(self.bindings.texture(*file).name.clone()),
            _ => None,
        });
        let name = self
            .globals
            .prefixed("ms_", &image.map_or(wgsl_name.to_owned(), |image| format!("{wgsl_name}_of_{image}")));
        let parameters = parameters.join(", ");
        let signature = match (is_wgsl, result) {
            (true, Some(_)) => format!("fn {name}({parameters}) -> {returned}"),
            (true, None) => format!("fn {name}({parameters})"),
            (false, _) => format!("{returned} {name}({parameters})"),
        };
        _ = write!(self.text, "{signature} {{\n{hoisted}{}}}\n\n", scope.body);
        self.functions.insert((handle, static_args), name.clone());
        name
    }

    pub(super) fn type_name(&mut self, ty: Handle<naga::Type>) -> String {
        let declared = &self.module.types[ty];
        let TypeInner::Struct { .. } = declared.inner else { return self.inner_name(&declared.inner) };
        let name = || {
            let name = crate::compile::identifier(declared.name.as_deref().unwrap_or_default());
            self.globals.numbered(&format!("Ms{name}"))
        };
        self.structs.entry(ty).or_insert_with(name).clone()
    }

    /// The name of a non-struct type. An array gives its element type.
    pub(super) fn inner_name(&mut self, inner: &TypeInner) -> String {
        match *inner {
            TypeInner::Scalar(scalar) => self.language.vector(scalar.kind, 1),
            TypeInner::Vector { size, scalar } => self.language.vector(scalar.kind, size as usize),
            TypeInner::Matrix { columns, rows, .. } if self.language == Language::Wgsl => {
                format!("mat{}x{}f", columns as u8, rows as u8)
            }
            TypeInner::Matrix { columns, rows, .. } if columns == rows => self.language.matrix(rows as usize),
            TypeInner::Matrix { columns, rows, .. } if self.language == Language::Hlsl => {
                format!("float{}x{}", columns as u8, rows as u8)
            }
            TypeInner::Matrix { columns, rows, .. } if self.language == Language::Glsl => {
                format!("mat{}x{}", columns as u8, rows as u8)
            }
            TypeInner::Matrix { .. } => self.refuse("a matrix that is not square"),
            TypeInner::Array { base, .. } if self.length(base).is_none() => self.type_name(base),
            _ => self.refuse("an array of arrays"),
        }
    }

    pub(super) fn length(&self, ty: Handle<naga::Type>) -> Option<u32> {
        match self.module.types[ty].inner {
            TypeInner::Array { size: ArraySize::Constant(length), .. } => Some(length.get()),
            _ => None,
        }
    }

    /// A type's name with an array's length, as its constructor has it.
    fn whole_type_name(&mut self, ty: Handle<naga::Type>) -> String {
        let name = self.type_name(ty);
        match self.length(ty) {
            Some(length) if self.language == Language::Wgsl => format!("array<{name}, {length}>"),
            Some(length) => format!("{name}[{length}]"),
            None => name,
        }
    }

    pub(super) fn declaration(&mut self, ty: Handle<naga::Type>, name: &str) -> String {
        if self.language == Language::Wgsl {
            return format!("{name}: {}", self.whole_type_name(ty));
        }
        format!(
            "{} {name}{}",
            self.type_name(ty),
            self.length(ty).map(|length| format!("[{length}]")).unwrap_or_default()
        )
    }

    pub(super) fn is_aggregate(&self, ty: Handle<naga::Type>) -> bool {
        matches!(self.module.types[ty].inner, TypeInner::Struct { .. } | TypeInner::Array { .. })
    }

    /// A constructor expression. HLSL allows a struct or array value only as an initializer.
    pub(super) fn composed(
        &mut self,
        ty: Handle<naga::Type>,
        mut part: impl FnMut(&mut Self, usize) -> String,
        count: usize,
    ) -> String {
        let kept: Vec<usize> = match self.module.types[ty].inner {
            TypeInner::Struct { .. } => self.members(ty).into_iter().map(|(position, ..)| position).collect(),
            _ => (0..count).collect(),
        };
        let parts = kept.into_iter().map(|position| part(self, position)).collect::<Vec<_>>().join(", ");
        let is_of_structs =
            matches!(self.module.types[ty].inner, TypeInner::Array { base, .. } if self.is_aggregate(base));
        match self.language {
            Language::Hlsl if self.is_aggregate(ty) => format!("{{{parts}}}"),
            // Godot has no constructor for an array of structs.
            Language::Godot if is_of_structs => format!("{{{parts}}}"),
            _ => format!("{}({parts})", self.whole_type_name(ty)),
        }
    }

    pub(super) fn zero(&mut self, ty: Handle<naga::Type>, initializes: bool) -> String {
        let module = self.module;
        let language = self.language;
        let is_hlsl = language == Language::Hlsl;
        let zero = |kind: ScalarKind| {
            Literal::zero(naga::Scalar { kind, width: if kind == ScalarKind::Bool { 1 } else { 4 } })
                .map(|zero| literal(zero, language))
                .unwrap_or_default()
        };
        match &module.types[ty].inner {
            TypeInner::Scalar(scalar) => zero(scalar.kind),
            _ if language == Language::Wgsl => format!("{}()", self.whole_type_name(ty)),
            TypeInner::Struct { .. } if is_hlsl => format!("({})0", self.type_name(ty)),
            TypeInner::Struct { members, .. } => {
                self.composed(ty, |writer, position| writer.zero(members[position].ty, true), 0)
            }
            TypeInner::Array { .. } if is_hlsl && !initializes => self.refuse("an empty array within an expression"),
            TypeInner::Array { base, .. } => {
                self.composed(ty, |writer, _| writer.zero(*base, true), self.length(ty).unwrap_or(0) as usize)
            }
            inner => self.language.cast(&self.type_name(ty), &zero(inner.scalar_kind().unwrap_or(ScalarKind::Float))),
        }
    }

    /// Writes a constant unless it is already written, and returns its name.
    pub(super) fn constant(&mut self, handle: Handle<naga::Constant>) -> String {
        if let Some(name) = self.constants.get(&handle) {
            return name.clone();
        }
        let constant = &self.module.constants[handle];
        let value = self.constant_value(constant.init);
        let name = self.globals.prefixed("ms_", constant.name.as_deref().unwrap_or_default());
        let storage = if self.language == Language::Hlsl { "static const" } else { "const" };
        let declaration = self.declaration(constant.ty, &name);
        _ = write!(self.text, "{storage} {declaration} = {value};\n\n");
        self.constants.insert(handle, name.clone());
        name
    }

    fn constant_value(&mut self, handle: Handle<Expression>) -> String {
        let module = self.module;
        match &module.global_expressions[handle] {
            Expression::Literal(value) => literal(*value, self.language),
            Expression::Constant(other) => self.constant_value(module.constants[*other].init),
            Expression::ZeroValue(ty) => self.zero(*ty, true),
            Expression::Compose { ty, components } => {
                self.composed(*ty, |writer, position| writer.constant_value(components[position]), components.len())
            }
            Expression::Splat { size, value } => {
                let kind =
                    self.shader.info[*value].inner_with(&module.types).scalar_kind().unwrap_or(ScalarKind::Float);
                self.language.cast(&self.language.vector(kind, *size as usize), &self.constant_value(*value))
            }
            _ => self.refuse("this constant"),
        }
    }
}

/// A literal as `language` spells it.
pub fn literal(value: Literal, language: Language) -> String {
    match value {
        Literal::F32(number) => language.float(number),
        Literal::U32(number) => format!("{number}u"),
        // Without the minus sign, this literal would overflow an int.
        Literal::I32(i32::MIN) => format!("({} - 1)", -i32::MAX),
        Literal::I32(number) => number.to_string(),
        Literal::Bool(flag) => flag.to_string(),
        Literal::AbstractInt(number) | Literal::I64(number) => number.to_string(),
        Literal::AbstractFloat(number) | Literal::F64(number) => language.float(number as f32),
        // Validation has already rejected the other widths.
        _ => String::new(),
    }
}
