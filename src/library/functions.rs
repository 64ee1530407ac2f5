//! Reads the functions of a node file: their ports, variants and generic widths.

use super::code::{Argument, Condition, Evaluation, Function, Inline, UvCase};
use super::definition::{EvalRate, Input, InputDefault, Output, PortType};
use super::docs::{Annotation, Docs};
use super::ports::{self, Member};
use super::source::{GENERIC, Kind, PRELUDE, Source};
use super::validation::{validate, with_prelude};
use super::{ResultKind, SceneFields, TextureShape, Type};
use crate::diagnostic::Diagnostic;
use crate::hashing::FastSet;

pub(super) const ANNOTATIONS: [&str; 22] = [
    "uv_effect",
    "seamless",
    "sampled_at",
    "keeps_opacity",
    "in_engine",
    "in_bake",
    "result",
    "samples_at_uv",
    "tangents_for",
    "title",
    "category",
    "synonyms",
    "swizzles",
    "inline",
    "when",
    "matcap_lookup",
    "shadow_lookup",
    "self_shadow",
    "light_loop",
    "function",
    "fragment_only",
    "placeholder",
];

const RESULT_KINDS: [(&str, ResultKind); 3] =
    [("data", ResultKind::Data), ("normal", ResultKind::Normal), ("mesh_uv", ResultKind::MeshUv)];
const UV_CASES: [(&str, UvCase); 4] =
    [("seams", UvCase::Seams), ("frames", UvCase::Frames), ("tiled", UvCase::Tiled), ("turned", UvCase::Turned)];

/// A parameter of a function in a node file.
struct Parameter<'s> {
    member: Member<'s>,
    ty: &'s naga::Type,
    /// What the compiler passes for it, if it is not an input port.
    supplied: Option<Argument>,
}

pub(super) struct Reader<'s> {
    pub source: &'s Source,
    pub module: &'s naga::Module,
    pub generic: bool,
}

impl<'s> Reader<'s> {
    pub(super) fn docs(&self, item: usize, known: &[&str]) -> Result<Docs, Diagnostic> {
        Docs::read(self.source, &self.source.tokens[self.source.items[item].tokens.clone()], known)
    }

    fn error(&self, item: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(&self.source.text, self.source.items[item].name_span.clone())
    }

    /// `@port` can give two ports one name, which naga cannot see.
    pub(super) fn require_distinct<'n>(
        &self,
        main: usize,
        mut names: impl Iterator<Item = &'n str>,
    ) -> Result<(), Diagnostic> {
        let mut seen = FastSet::default();
        match names.find(|name| !seen.insert(*name)) {
            Some(name) => Err(self.error(main, format!("two ports are called `{name}`")).help("rename one of them")),
            None => Ok(()),
        }
    }

    fn function(&self, item: usize) -> Result<&'s naga::Function, Diagnostic> {
        let mut functions = self.module.functions.iter().map(|(_, function)| function);
        let found = functions.find(|function| function.name.as_ref() == Some(&self.source.items[item].name));
        found.ok_or_else(|| self.error(item, "this function's name cannot be read"))
    }

    /// The node's main function, or one of its variants.
    pub(super) fn callable(
        &self,
        item: usize,
        docs: &Docs,
        when: Condition,
        arguments: Vec<Argument>,
    ) -> Result<Function, Diagnostic> {
        let takes_scene = arguments.contains(&Argument::Scene) || arguments.contains(&Argument::Surface);
        Ok(Function {
            item,
            when,
            arguments,
            inline: self.inline(item, docs)?,
            fragment_only: docs.has("fragment_only") || self.source.is_fragment_only(item),
            scene_reads: if takes_scene { self.source.scene_reads(item) } else { SceneFields::default() },
            reads_tangents: takes_scene && self.source.reads_tangents(item),
            tangents_for: docs.get("tangents_for").map(|annotation| annotation.value.clone()),
            result: self.choice(docs, "result", RESULT_KINDS)?,
            samples_at_uv: docs.has("samples_at_uv"),
            sampled_at: self.choice(docs, "sampled_at", UV_CASES)?,
        })
    }

    /// The value of an annotation that takes one of several words.
    pub(super) fn choice<T, const N: usize>(
        &self,
        docs: &Docs,
        name: &str,
        choices: [(&str, T); N],
    ) -> Result<Option<T>, Diagnostic> {
        let Some(annotation) = docs.get(name) else { return Ok(None) };
        let words = choices.each_ref().map(|(word, _)| *word);
        let chosen = choices.into_iter().find(|(word, _)| *word == annotation.value);
        chosen.map(|(_, value)| Some(value)).ok_or_else(|| {
            let problem = annotation.error(self.source, format!("`@{name}` cannot be `{}`", annotation.value));
            problem.choices(&annotation.value, words)
        })
    }

    fn parameters(&self, item: usize) -> Result<Vec<Parameter<'s>>, Diagnostic> {
        let members = Member::list(self.source, &self.source.items[item]).into_iter();
        let parameters = members.zip(&self.function(item)?.arguments).map(|(member, argument)| {
            let ty = &self.module.types[argument.ty];
            let supplied = match member.type_name() {
                _ if ty.inner == (naga::TypeInner::Sampler { comparison: false }) => Some(Argument::Sampler),
                name if self.source.find(name).is_some() => None,
                "Surface" => Some(Argument::Surface),
                "Scene" => Some(Argument::Scene),
                _ => None,
            };
            Parameter { member, ty, supplied }
        });
        Ok(parameters.collect())
    }

    pub(super) fn inputs(&self, main: usize) -> Result<(Vec<Input>, Vec<Argument>), Diagnostic> {
        let mut inputs = self.function_ports(main)?;
        let mut arguments = Vec::new();
        for Parameter { member, ty, supplied } in self.parameters(main)? {
            arguments.push(supplied.unwrap_or(Argument::Input(inputs.len())));
            if supplied.is_none() {
                inputs.push(member.input(ty, self.generic)?);
            }
        }
        let is_environment = |input: &Input| input.shape == TextureShape::Environment;
        let textures = || inputs.iter().filter(|input| input.is_texture() && input.section.is_none());
        // An environment map is always sampled the same way, so it gets no sampler options.
        if arguments.contains(&Argument::Sampler) && !(textures().any(is_environment) && textures().all(is_environment))
        {
            if inputs.iter().any(|input| input.name == "wrap") {
                return Err(
                    self.error(main, "a node with a sampler gets a `wrap` option, so no parameter can have that name")
                );
            }
            inputs.extend(ports::sampler_options());
        }
        Ok((inputs, arguments))
    }

    /// An input for each function that is marked `@function`. What is wired to it replaces its body.
    fn function_ports(&self, main: usize) -> Result<Vec<Input>, Diagnostic> {
        let mut ports = Vec::new();
        for stub in (0..main).filter(|&item| self.source.items[item].keyword == "fn") {
            let docs = self.docs(stub, &ANNOTATIONS)?;
            let Some(annotation) = docs.get("function") else { continue };
            if !matches!(self.parameters(stub)?[..], [Parameter { supplied: Some(Argument::Surface), .. }]) {
                return Err(annotation.error(self.source, "a `@function` takes one `Surface`, and nothing else"));
            }
            let eval_rate = EvalRate::Function { stub, divergent: annotation.value == "divergent" };
            let input = Input::new(&self.source.items[stub].name, self.result_type(stub)?);
            ports.push(Input { description: docs.prose, default: InputDefault::Unset, eval_rate, ..input });
        }
        Ok(ports)
    }

    fn result(&self, item: usize) -> Result<&'s naga::Type, Diagnostic> {
        let result = self.function(item)?.result.as_ref();
        Ok(&self.module.types[result.ok_or_else(|| self.error(item, "the node's function must return a value"))?.ty])
    }

    fn result_type(&self, item: usize) -> Result<PortType, Diagnostic> {
        let tokens = self.source.tokens[self.source.items[item].tokens.clone()].iter();
        let last_word = tokens.take_while(|token| token.kind != Kind::Mark('{')).filter(|token| token.is_code()).last();
        if self.generic && last_word.is_some_and(|token| self.source.word(token) == GENERIC) {
            return Ok(PortType::Generic);
        }
        let unsupported = || ports::unsupported(self.error(item, "no wire can carry the type that this returns"));
        Type::from_naga(self.result(item)?).map(PortType::Fixed).ok_or_else(unsupported)
    }

    pub(super) fn variant_arguments(
        &self,
        item: usize,
        docs: &Docs,
        inputs: &[Input],
    ) -> Result<Vec<Argument>, Diagnostic> {
        let argument = |Parameter { member, supplied, .. }: Parameter<'_>| -> Result<Argument, Diagnostic> {
            let port = member.port_name()?;
            let input = inputs.iter().position(|input| input.name == port);
            let uv = inputs.iter().position(|input| input.is_uv).filter(|_| docs.has("sampled_at"));
            let suffix = member.name().strip_prefix("uv_");
            let evaluation = Evaluation::ALL.into_iter().find(|evaluation| suffix == Some(evaluation.suffix()));
            let evaluated = uv.zip(evaluation).map(|(uv, evaluation)| Argument::Evaluated(uv, evaluation));
            supplied.or(input.map(Argument::Input)).or(evaluated).ok_or_else(|| {
                let problem = member.error(format!("the node has no input `{}`", member.name()));
                problem.choices(member.name(), inputs.iter().map(|input| &input.name))
            })
        };
        self.parameters(item)?.into_iter().map(argument).collect()
    }

    pub(super) fn outputs(&self, main: usize, docs: &Docs) -> Result<Vec<Output>, Diagnostic> {
        let result = self.result(main)?;
        let declared = result.name.as_deref().and_then(|name| self.source.find(name));
        if let (naga::TypeInner::Struct { members, .. }, Some(declared)) = (&result.inner, declared) {
            let fields = Member::list(self.source, &self.source.items[declared]).into_iter().zip(members);
            return fields.map(|(field, member)| field.output(&self.module.types[member.ty], self.generic)).collect();
        }
        let ty = self.result_type(main)?;
        match docs.get("swizzles") {
            Some(swizzles) => ports::swizzles(self.source, swizzles, &ty),
            None => Ok(vec![Output::new("out", ty)]),
        }
    }

    pub(super) fn condition(&self, when: &Annotation, inputs: &[Input]) -> Result<Condition, Diagnostic> {
        let condition = when.value.split_once('=').and_then(|(name, value)| {
            let name = name.trim();
            let value = value.trim();
            if name == GENERIC {
                return width_named(value).map(Condition::Width);
            }
            let input = inputs.iter().position(|input| input.name == name)?;
            match (&inputs[input].ty, &inputs[input].default) {
                (PortType::Options(options), _) => {
                    Some(Condition::Chosen { input, option: options.iter().position(|option| option == value)? })
                }
                _ if inputs[input].eval_rate == EvalRate::Static => {
                    let option = ["false", "true"].iter().position(|flag| *flag == value).or(value.parse().ok())?;
                    Some(Condition::Chosen { input, option })
                }
                (_, InputDefault::Unset) if value == "unset" => Some(Condition::Unset { input }),
                _ => None,
            }
        });
        condition.ok_or_else(|| {
            let problem = when.error(self.source, format!("`{}` is not a condition of this node", when.value));
            problem.help("write `T = float`, `OPTION = NAME`, or `INPUT = unset` for an `@optional` input")
        })
    }

    fn inline(&self, item: usize, docs: &Docs) -> Result<Option<Vec<Inline>>, Diagnostic> {
        let Some(annotation) = docs.get("inline") else { return Ok(None) };
        let source = self.source;
        let code = source.items[item].tokens.clone().filter(|&index| source.tokens[index].is_code());
        let body: Vec<usize> = code.skip_while(|&index| source.tokens[index].kind != Kind::Mark('{')).collect();
        let refusal =
            || annotation.error(source, "an `@inline` function is one `return` that calls only WGSL's own functions");
        let [_, keyword, expression @ .., _, _] = body.as_slice() else { return Err(refusal()) };
        if source.word(&source.tokens[*keyword]) != "return" {
            return Err(refusal());
        }
        let parameters = Member::list(source, &source.items[item]);
        let mut parts = Vec::new();
        let mut end = None;
        let mut open = Vec::new();
        for &index in expression {
            let token = &source.tokens[index];
            if end.replace(token.span.end).is_some_and(|end| end < token.span.start) {
                parts.push(Inline::Text(" ".to_owned()));
            }
            let word = source.word(token);
            parts.push(match parameters.iter().position(|parameter| parameter.name() == word) {
                _ if source.follows(index, '.') => Inline::Text(word.to_owned()),
                Some(position) => Inline::Argument(position),
                None if self.generic && word == GENERIC => Inline::Generic,
                None if word == ";" || source.find(word).or(PRELUDE.find(word)).is_some() => return Err(refusal()),
                None => Inline::Text(word.to_owned()),
            });
            if let Some(text) = source.explicit_lod_after(index, &mut open) {
                parts.push(Inline::ExplicitLod(text));
            }
        }
        parts.dedup_by(|next, last| match (next, last) {
            (Inline::Text(next), Inline::Text(last)) => {
                last.push_str(next);
                true
            }
            _ => false,
        });
        Ok(Some(parts))
    }

    pub(super) fn widths(
        &self,
        alias: usize,
        functions: &[Function],
        validates: bool,
    ) -> Result<Vec<Type>, Diagnostic> {
        let docs = self.docs(alias, &["types"])?;
        let at_width = |width: Type| {
            if !validates {
                return Ok(());
            }
            let called = functions
                .iter()
                .filter(|function| function.when == Condition::Width(width))
                .map(|function| function.item);
            let general = functions.iter().filter(|function| !matches!(function.when, Condition::Width(_)));
            let mut roots: Vec<usize> = called.collect();
            if roots.is_empty() {
                roots.extend(general.map(|function| function.item));
            }
            let mut text = format!("alias {GENERIC} = {};\n", width.wgsl());
            for item in self.source.reachable(roots).into_iter().filter(|&item| item != alias) {
                self.source.write_item(item, &mut text, |item| &self.source.items[item].name);
            }
            validate(&with_prelude(self.source, text)).map(drop)
        };
        let Some(types) = docs.get("types") else {
            return Ok(Type::WIDTHS.into_iter().filter(|&width| at_width(width).is_ok()).collect());
        };
        let listed = types.words().map(|word| {
            let unknown = || {
                types.error(self.source, format!("`{word}` is not a width")).choices(word, Type::WIDTHS.map(Type::name))
            };
            let width = width_named(word).ok_or_else(unknown)?;
            at_width(width)
                .map_err(|(why, _)| types.error(self.source, format!("the node is not valid as {width}: {why}")))?;
            Ok(width)
        });
        let mut widths = listed.collect::<Result<Vec<Type>, Diagnostic>>()?;
        widths.sort();
        if widths.is_empty() { Err(types.error(self.source, "`@types` lists no type")) } else { Ok(widths) }
    }
}

fn width_named(name: &str) -> Option<Type> {
    Type::WIDTHS.into_iter().find(|width| width.name() == name)
}
