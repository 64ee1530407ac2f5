//! The nodes whose code is written in the graph file: `expression`, `wgsl`, `hlsl`, `glsl` and `swizzle`.

use std::path::Path;

use super::builtin::native;
use super::definition::{Body, InlineCode, Input, InputDefault, NodeDef, Output, PortType};
use super::float_literals::{with_float_literals, with_typed_floats};
use super::geometry::GEOMETRY;
use super::seamless::seamless_body;
use super::source::{Kind, PRELUDE, tokenize};
use super::translated::Includer;
use super::validation::{validate, with_prelude};
use super::{Type, node_file};
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::frontend::{Language, SourceFile};
use crate::graph::Value;
use crate::hashing::OrderedSet;

const CONSTANTS: [(&str, &str); 2] = [("PI", "3.14159265"), ("TAU", "6.28318531")];
/// WGSL's limit on a function's parameters. Any further name in an expression is reported as unknown.
const MAX_NAMES: usize = 255;
/// A name that no expression is likely to use.
const RESULT: &str = "expression_result";

pub fn definitions() -> [NodeDef; 5] {
    let def = |inline_code: InlineCode, category: &str, synonyms: &[&str], description: &str| NodeDef {
        outputs: vec![Output::new("out", PortType::Any)],
        synonyms: synonyms.iter().map(|&synonym| synonym.to_owned()).collect(),
        ..native(
            inline_code.name(),
            category,
            description,
            inline_code.ports(inline_code.default_text()),
            Body::InlineCode(inline_code),
        )
    };
    [
        def(
            InlineCode::Expression,
            "code",
            &["formula", "equation"],
            "One WGSL expression. Each name in it becomes an input; `uv`, `position`, `normal` and `time` read the geometry, and `PI` and `TAU` are known. A number is a float unless an integer is needed.",
        ),
        def(
            InlineCode::Wgsl,
            "code",
            &["custom function", "code", "shader"],
            "A node file, written in the graph. Its last function is the node.",
        ),
        def(
            InlineCode::Hlsl,
            "code",
            &["custom function", "cg", "unity code"],
            "HLSL, written in the graph. Its last function is the node, and `#include` is relative to the graph.",
        ),
        def(
            InlineCode::Glsl,
            "code",
            &["shadertoy", "opengl"],
            "GLSL or a Shadertoy, written in the graph. Its last function is the node, or `mainImage` if it has one.",
        ),
        def(
            InlineCode::Swizzle,
            "channel",
            &["reorder", "component mask"],
            "Picks and reorders channels, as `zyx` or `rrg` says.",
        ),
    ]
}

impl InlineCode {
    /// The kinds whose text is a whole node file, which declares the node's ports.
    pub(crate) const NODE_FILES: [Self; 3] = [Self::Wgsl, Self::Hlsl, Self::Glsl];

    /// The node's `type`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Expression => "expression",
            Self::Wgsl => "wgsl",
            Self::Hlsl => "hlsl",
            Self::Glsl => "glsl",
            Self::Swizzle => "swizzle",
        }
    }

    pub(crate) fn is_node_file(self) -> bool {
        Self::NODE_FILES.contains(&self)
    }

    /// The language of the text, unless that is WGSL.
    pub(crate) fn translated_from(self) -> Option<Language> {
        match self {
            Self::Hlsl => Some(Language::Hlsl),
            Self::Glsl => Some(Language::Glsl),
            Self::Expression | Self::Wgsl | Self::Swizzle => None,
        }
    }

    /// The input that holds the text.
    pub(crate) fn port(self) -> &'static str {
        if self == Self::Swizzle { "mask" } else { "code" }
    }

    /// The text of a new node.
    pub(crate) fn default_text(self) -> &'static str {
        match self {
            Self::Expression => "a * b",
            Self::Wgsl => "fn node(uv: vec2f, scale: f32) -> vec3f {\n    return vec3f(uv, scale);\n}\n",
            Self::Hlsl => "float3 node(float2 uv, float scale) {\n    return float3(uv, scale);\n}\n",
            Self::Glsl => "vec3 node(vec2 uv, float scale) {\n    return vec3(uv, scale);\n}\n",
            Self::Swizzle => "xyz",
        }
    }

    fn text_input(self) -> Input {
        Input {
            default: InputDefault::Value(Value::Text(self.default_text().to_owned())),
            ..Input::new(self.port(), PortType::Text)
        }
    }

    /// The ports that are known before the text is compiled.
    pub(crate) fn ports(self, text: &str) -> Vec<Input> {
        let free = |name: &str| {
            let geometry = GEOMETRY.iter().find(|geometry| geometry.name == name);
            let input = Input { channels_read: channels_read(text, name), ..Input::new(name, PortType::Any) };
            Input { default: geometry.map_or(input.default.clone(), InputDefault::Geometry), ..input }
        };
        let ports = match self {
            Self::Expression => free_names(text).into_iter().filter(|name| *name != self.port()).map(free).collect(),
            Self::Wgsl | Self::Hlsl | Self::Glsl => Vec::new(),
            Self::Swizzle => vec![Input::new("x", PortType::Fixed(Type::Vec4))],
        };
        ports.into_iter().chain([self.text_input()]).collect()
    }

    /// Compiles the text into a definition. `types` are an expression's input types, and `folder` is the graph's.
    pub(super) fn define(
        self,
        base: &NodeDef,
        text: &str,
        types: &[Type],
        folder: Option<&Path>,
        includer: &mut Includer<'_>,
    ) -> Result<NodeDef, Diagnostic> {
        let file = match self {
            Self::Expression => expression_file(text, &self.ports(text), types)?,
            Self::Swizzle => swizzle_file(&swizzle(text.trim())?),
            Self::Wgsl | Self::Hlsl | Self::Glsl => text.to_owned(),
        };
        let def = match self.translated_from() {
            Some(language) => {
                let main = SourceFile { path: folder.unwrap_or(Path::new("")).join(self.port()), text: file };
                includer.read(language, &base.name, &base.category, main)
            }
            None => node_file::read(&base.name, &base.category, &file, true),
        };
        let mut def = def.map_err(|problem| self.with_place_in_message(&problem))?;
        if !self.is_node_file() {
            def.inputs = self.ports(text);
        } else if def.input(self.port()).is_some() {
            return Err(Diagnostic::error("no parameter can be called `code`"));
        } else {
            def.inputs.push(self.text_input());
        }
        if let (Self::Swizzle, Body::Wgsl(code)) = (self, &mut def.body) {
            code.swizzle = swizzle(text.trim()).ok();
        }
        def.description.clone_from(&base.description);
        Ok(def)
    }

    /// The problem will be shown at the node's place in the graph file, so its message takes the line of the code.
    fn with_place_in_message(self, problem: &Diagnostic) -> Diagnostic {
        let place = match (problem.position().filter(|_| self.is_node_file()), &problem.file) {
            (Some((line, _)), Some(included)) => format!("line {line} of `{}`: ", files::shown(included)),
            (Some((line, _)), None) => format!("line {line}: "),
            (None, _) => String::new(),
        };
        let mut unlocated = Diagnostic::error(format!("{place}{}", problem.message));
        unlocated.help.clone_from(&problem.help);
        unlocated
    }
}

/// The words that are neither calls, members, numbers nor constants, each once.
fn free_names(text: &str) -> Vec<&str> {
    let tokens: Vec<_> = tokenize(text).into_iter().filter(|token| token.is_code()).collect();
    let is = |index: Option<usize>, mark: char| {
        index.and_then(|index| tokens.get(index)).is_some_and(|token| token.kind == Kind::Mark(mark))
    };
    let mut names = OrderedSet::default();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
        let word = &text[token.span.clone()];
        let is_type = matches!(
            word,
            "f32" | "i32" | "u32" | "bool" | "bitcast" | "vec2" | "vec3" | "vec4" | "vec2f" | "vec3f" | "vec4f"
        );
        let is_known = matches!(word, "true" | "false")
            || CONSTANTS.iter().any(|(name, _)| *name == word)
            || word.starts_with(|first: char| first.is_ascii_digit());
        if !(is_type || is_known || is(index.checked_sub(1), '.') || is(Some(index + 1), '(')) {
            names.insert(word);
        }
    }
    names.into_iter().take(MAX_NAMES).collect()
}

/// The channels that an expression picks from `name`. `None` if it takes red, green and blue, or the whole value.
fn channels_read(text: &str, name: &str) -> Option<Vec<usize>> {
    let words: Vec<&str> =
        tokenize(text).iter().filter(|token| token.is_code()).map(|token| &text[token.span.clone()]).collect();
    let mut read = OrderedSet::default();
    for at in (0..words.len()).filter(|&at| words[at] == name && (at == 0 || words[at - 1] != ".")) {
        let &[".", mask] = words.get(at + 1..at + 3)? else { return None };
        read.extend(swizzle(mask).ok()?);
    }
    (!(0..3).all(|channel| read.contains(&channel))).then(|| read.into_iter().collect())
}

/// Whether an expression only multiplies its names, and applies functions that leave 0 at 0.
fn keeps_opacity(text: &str) -> bool {
    const FUNCTIONS: [&str; 6] = ["clamp", "min", "pow", "saturate", "smoothstep", "sqrt"];
    tokenize(text).iter().filter(|token| token.is_code()).all(|token| match token.kind {
        Kind::Mark(mark) => "*.,()".contains(mark),
        _ => !text[token.span.end..].trim_start().starts_with('(') || FUNCTIONS.contains(&&text[token.span.clone()]),
    })
}

/// Wraps an expression in a node file.
fn expression_file(text: &str, ports: &[Input], types: &[Type]) -> Result<String, Diagnostic> {
    let tokens = tokenize(text);
    if !tokens.iter().any(|token| token.is_code())
        || tokens.iter().any(|token| matches!(token.kind, Kind::Mark(';' | '{' | '}')))
    {
        return Err(Diagnostic::error("this must be one expression").help("for statements, use a `wgsl` node"));
    }
    let ports: Vec<(&Input, &Type)> = ports.iter().zip(types).filter(|(port, _)| port.ty == PortType::Any).collect();
    if let Some((port, _)) = ports.iter().find(|(_, ty)| **ty == Type::Texture) {
        return Err(
            Diagnostic::error(format!("`{}` is a texture", port.name)).help("read it with a `sample_texture` node")
        );
    }
    let parameters =
        ports.iter().map(|(port, ty)| format!("{}: {}", port.name, ty.wgsl())).collect::<Vec<_>>().join(", ");
    let constants: String = CONSTANTS
        .iter()
        .filter(|(name, _)| text.contains(name))
        .map(|(name, value)| format!("const {name} = {value};\n"))
        .collect();
    let annotation = if keeps_opacity(text) { "/// @keeps_opacity\n" } else { "" };
    let declaration = format!("{constants}fn node({parameters})");
    let end = if tokens.last().is_some_and(|token| token.is_code()) { "" } else { "\n" };
    let int_names: Vec<&str> = ports
        .iter()
        .filter(|(_, ty)| matches!(ty, Type::Int | Type::Uint))
        .map(|(port, _)| port.name.as_str())
        .collect();
    let valid_form = |text: &str| {
        let checked = |text: String| expression_type(&declaration, "", &text).map(|ty| (text, ty));
        checked(text.to_owned()).or_else(|problem| checked(with_typed_floats(text)).map_err(|_| problem))
    };
    let (text, ty) = valid_form(&with_float_literals(text, &int_names, |text| valid_form(text).is_ok()))
        .map_err(|problem| foreign_operator(text).unwrap_or(problem))?;
    let signature = format!("({parameters}) -> {}", ty.wgsl());
    let seamless = seamless_body(&text, |statements, text| expression_type(&declaration, statements, text).ok())
        .map(|body| format!("/// @seamless\nfn expression_seamless{signature} {{\n{body}\n}}\n"))
        .unwrap_or_default();
    Ok(format!("{constants}{seamless}{annotation}fn node{signature} {{\n    return {}{end};\n}}\n", text.trim()))
}

/// The likely mistake in an expression that is not valid, if it has an operator of another language.
fn foreign_operator(text: &str) -> Option<Diagnostic> {
    let (message, help) = if text.contains('?') {
        ("an expression has no `?:`", "write `select(if_false, if_true, condition)`")
    } else if text.contains("**") || (text.contains('^') && !["i32", "u32"].iter().any(|ty| text.contains(ty))) {
        ("an expression has no operator for powers", "write `pow(base, exponent)`")
    } else {
        return None;
    };
    Some(Diagnostic::error(message).help(help))
}

/// naga infers it in a trial function with this `declaration`, which returns nothing, after these `statements`.
fn expression_type(declaration: &str, statements: &str, text: &str) -> Result<Type, Diagnostic> {
    let trial = super::source::Source::split(
        format!("{declaration} {{\n{statements}    let {RESULT} = {text}\n;}}\n").into(),
        Some(&PRELUDE),
    );
    super::limits::check_chains(&trial).map_err(|problem| Diagnostic::error(problem.clause()))?;
    let (module, info) =
        validate(&with_prelude(&trial, trial.text.to_string())).map_err(|(message, _)| Diagnostic::error(message))?;
    let result = module.functions.iter().find_map(|(handle, function)| {
        let (expression, _) = function.named_expressions.iter().find(|(_, name)| *name == RESULT)?;
        let resolved = &info[handle][*expression].ty;
        resolved
            .handle()
            .map_or_else(|| Type::of_plain(resolved.inner_with(&module.types)), |ty| Type::from_naga(&module.types[ty]))
    });
    result.ok_or_else(|| {
        Diagnostic::error("no wire can carry the type of this expression")
            .help("convert it to f32, or to a vector of them")
    })
}

fn swizzle(mask: &str) -> Result<Vec<usize>, Diagnostic> {
    let channels: Option<Vec<usize>> =
        mask.chars().map(|letter| "xyzwrgba".find(letter.to_ascii_lowercase()).map(|at| at % 4)).collect();
    channels.filter(|channels| (1..=4).contains(&channels.len())).ok_or_else(|| {
        Diagnostic::error(format!("`{mask}` is not a swizzle"))
            .help("write one to four of x, y, z and w, or of r, g, b and a")
    })
}

fn swizzle_file(channels: &[usize]) -> String {
    let letters: String = channels.iter().map(|&channel| ['x', 'y', 'z', 'w'][channel]).collect();
    format!(
        "/// @inline @keeps_opacity\nfn node(x: vec4f) -> {} {{\n    return x.{letters};\n}}\n",
        Type::of_width(channels.len()).wgsl()
    )
}
