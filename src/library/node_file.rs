//! Reads a `.wgsl` node file into a definition.

use super::brackets::with_required_brackets;
use super::code::{Code, Condition, Function, UvEffect};
use super::definition::{Body, EvalRate, Input, InputDefault, NodeDef};
use super::functions::{ANNOTATIONS, Reader};
use super::source::{GENERIC, Item, PRELUDE, Source};
use super::validation::{parse, validate, with_prelude};
use super::{TextureShape, Type, limits, loops, sections, title_of};
use crate::diagnostic::Diagnostic;
use crate::graph::{Builtin, Image};
use crate::hashing::hash_of;

/// Parses a node file. With `validates`, naga checks the code, and a generic node keeps only the widths that pass.
/// Otherwise only signatures are parsed, which is enough for built-in nodes because the tests validate them.
pub fn read(name: &str, category: &str, text: &str, validates: bool) -> Result<NodeDef, Diagnostic> {
    let text = text.replace("\r\n", "\n");
    let source = Source::split(text.into(), Some(&PRELUDE));
    let module = if validates {
        limits::check_chains(&source)?;
        limits::check_constants(&source)?;
        validate(&with_prelude(&source, source.text.to_string())).map(|(module, _)| module)
    } else {
        parse(&source.signatures())
    };
    let module = module.map_err(|(message, span)| {
        Diagnostic::error(message).at(&source.text, span).with_conflict_hint(&source.text)
    })?;
    if let Some(span) = loops::find_infinite_loop(&module) {
        let problem = Diagnostic::error("this loop never ends").help("give it a condition or a `break`");
        return Err(problem.at(&source.text, span.to_range().unwrap_or_default()));
    }
    limits::check_types(&source, &module)?;
    refuse_bindings(&source, &module)?;
    let main = source.items.iter().rposition(|item| item.keyword == "fn").ok_or_else(|| {
        Diagnostic::error("a node file needs a function").at(&source.text, 0..0).help("its last function is the node")
    })?;
    let alias = source.find(GENERIC).filter(|_| {
        let declared = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(GENERIC));
        declared.and_then(|(_, ty)| Type::from_naga(ty)).is_some_and(|ty| Type::WIDTHS.contains(&ty))
    });
    let reader = Reader { source: &source, module: &module, generic: alias.is_some() };
    let docs = reader.docs(main, &ANNOTATIONS)?;
    let (mut inputs, arguments) = reader.inputs(main)?;
    let section_names = Vec::from_iter(inputs.iter().filter_map(|input| input.section.as_deref()));
    if validates && !section_names.is_empty() {
        sections::check_markers(&source.text, &section_names)?;
    }
    let outputs = reader.outputs(main, &docs)?;
    reader.require_distinct(main, inputs.iter().map(|input| input.name.as_str()))?;
    reader.require_distinct(main, outputs.iter().map(|output| output.name.as_str()))?;

    let main_function = reader.callable(main, &docs, Condition::Always, arguments)?;
    let mut functions = Vec::new();
    for item in (0..main).filter(|&item| source.items[item].keyword == "fn") {
        let docs = reader.docs(item, &ANNOTATIONS)?;
        let when = match docs.get("when") {
            _ if docs.has("seamless") => Some(Condition::Seamless),
            _ if docs.has("in_engine") => Some(Condition::InEngine),
            _ if docs.has("in_bake") => Some(Condition::InBake),
            Some(when) => Some(reader.condition(when, &inputs)?),
            None => docs.has("sampled_at").then_some(Condition::Always),
        };
        if let Some(when) = when {
            let variant = reader.callable(item, &docs, when, reader.variant_arguments(item, &docs, &inputs)?)?;
            functions.push(Function { result: variant.result.or(main_function.result), ..variant });
        }
    }
    functions.push(main_function);
    default_needed_textures(&mut inputs, &functions);
    let widths = alias.map(|alias| reader.widths(alias, &functions, validates)).transpose()?.unwrap_or_default();

    let is_opaque =
        |input: &Input| input.is_texture() || matches!(input.eval_rate, EvalRate::Vertex | EvalRate::Function { .. });
    let is_evaluated_once = inputs.iter().any(is_opaque);
    let uv_effect = reader.choice(&docs, "uv_effect", [("tiles", UvEffect::Tiles), ("frames", UvEffect::Frames)])?;
    let is_users_with =
        |words: &[&str]| validates && source.tokens.iter().any(|token| words.contains(&source.word(token)));
    // Last, so that each error above has its place in the user's own text.
    let bracketed = validates.then(|| with_required_brackets(&source.text)).flatten();
    let has_unbounded_loops = is_users_with(&["loop", "while", "for"]);
    let has_unchecked_branches = is_users_with(&["loop", "while", "for", "if", "switch", "&", "|"]);
    let source = bracketed.map_or(source, |text| Source::split(text.into(), Some(&PRELUDE)));
    let text_of = |name: &str| docs.get(name).map(|annotation| annotation.value.clone());
    Ok(NodeDef {
        name: name.to_owned(),
        title: text_of("title").unwrap_or_else(|| title_of(name)),
        category: text_of("category").unwrap_or_else(|| category.to_owned()),
        synonyms: text_of("synonyms")
            .iter()
            .flat_map(|list| list.split(','))
            .map(|word| word.trim().to_owned())
            .collect(),
        inputs,
        outputs,
        widths,
        body: Body::Wgsl(Code {
            hash: hash_of(&source.text),
            is_users: validates,
            has_unbounded_loops,
            has_unchecked_branches,
            uv_effect,
            keeps_opacity: docs.has("keeps_opacity"),
            is_evaluated_once,
            source,
            functions,
            is_light_loop: docs.has("light_loop"),
            matcap_lookup: docs.has("matcap_lookup"),
            is_shadow_lookup: docs.has("shadow_lookup"),
            is_self_shadow: docs.has("self_shadow"),
            placeholder: text_of("placeholder"),
            swizzle: None,
            specialisations: Default::default(),
        }),
        description: docs.prose,
        file: None,
    })
}

/// Gives each optional texture a default image, unless the node has a variant that works without it.
fn default_needed_textures(inputs: &mut [Input], functions: &[Function]) {
    for (input, port) in inputs.iter_mut().enumerate().filter(|(_, port)| port.is_texture()) {
        let does_without = |function: &Function| {
            function.when == Condition::Unset { input }
                && function.arguments.iter().all(|argument| argument.input() != Some(input))
        };
        if matches!(port.default, InputDefault::Unset) && !functions.iter().any(does_without) {
            let is_cube = matches!(port.shape, TextureShape::Cube | TextureShape::Environment);
            port.default =
                InputDefault::Value(Image::builtin(if is_cube { Builtin::Environment } else { Builtin::White }).into());
        }
    }
}

fn refuse_bindings(source: &Source, module: &naga::Module) -> Result<(), Diagnostic> {
    let is_bound = |name: &str| {
        let mut globals = module.global_variables.iter();
        globals.any(|(_, global)| global.name.as_deref() == Some(name) && global.space != naga::AddressSpace::Private)
    };
    let is_forbidden = |item: &&Item| {
        matches!(item.keyword.as_str(), "override" | "enable" | "requires")
            || is_bound(&item.name)
            || module.entry_points.iter().any(|entry| entry.name == item.name)
    };
    let Some(item) = source.items.iter().find(is_forbidden) else { return Ok(()) };
    Err(Diagnostic::error("a node file cannot hold bindings, overrides, extensions or entry points")
        .at(&source.text, item.name_span.clone())
        .help("take what the node needs as parameters of its function"))
}
