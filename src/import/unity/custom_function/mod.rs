//! Turns a Custom Function into an `hlsl` node that holds all the code it needs, and so depends on no file.

pub mod files;
mod globals;
mod keywords;
mod pruning;
mod signature;

use std::path::Path;

use super::convention::Convention;
use super::document::{Property, SlotKind, UnityDocument, UnityNode};
use super::json::Fields;
use super::params::Params;
use super::plan::NodePlan;
use super::project::Project;
use super::rule::{MAIN, MappingRule, Spec, Template};
use super::textures::{self, SamplerOptions};
use crate::frontend::{self, InlineSampler, Language, SourceFile};
use crate::graph::{Builtin, Image, Value};
use crate::import::pending::PendingGraph;
use crate::library::{NodeDef, Type};
use keywords::MacroKeyword;
use pruning::Branches;
use signature::Signature;

const CLASS: &str = "CustomFunction";
const SCENE_COLOR_TEXTURES: [&str; 3] = ["_CameraOpaqueTexture", "_CameraColorTexture", "_BlitTexture"];
const KIND: &str = "hlsl";
/// The `m_SourceType` of a function whose body is in the graph.
const STRING_SOURCE: i64 = 1;
/// The `m_Precision` of a node that is set to Half.
const HALF_PRECISION: i64 = 2;

/// What a conversion needs to know about the graph.
pub struct Context<'c> {
    pub document: &'c UnityDocument,
    pub source: &'c Path,
    pub params: &'c Params,
    pub pending: &'c PendingGraph,
    pub project: &'c mut Project,
}

/// A Custom Function whose code translates.
pub struct Converted {
    pub rule: MappingRule,
    pub warnings: Vec<String>,
    /// Whether it loops over the additional lights, and reads only what an engine's light loop can give it.
    pub loops_over_lights: bool,
}

/// The text of an `hlsl` node, and its translation.
struct Code {
    hlsl: String,
    wgsl: String,
    warnings: Vec<String>,
}

/// The words of some code, those in comments and in every branch of an `#if` included.
fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// Whether some code samples a texture with the settings of its asset.
fn uses_sampler_of_texture(code: &str, def: &NodeDef) -> bool {
    let is_texture = |name: &str| def.input(name).is_some_and(|(_, input)| input.is_texture());
    words(code).any(|word| {
        ["samplerstate", "tex2D", "tex3D", "texCUBE"].iter().any(|start| word.starts_with(start))
            || word.strip_prefix("sampler").is_some_and(is_texture)
    })
}

fn as_files(code: &str) -> Vec<SourceFile> {
    vec![SourceFile { path: KIND.into(), text: code.to_owned() }]
}

/// Whether a Custom Function of the subgraph `inner`, from the file `source`, tests one of these keywords
/// that the subgraph does not declare. In Unity, a keyword of the graph reaches all of its shader's code.
pub fn tests_foreign_keyword(inner: &UnityDocument, source: &Path, outer: &[Property], project: &mut Project) -> bool {
    let is_foreign = |property: &&Property| inner.properties.iter().all(|own| !own.has_name_of(property));
    let foreign = Vec::from_iter(outer.iter().filter(is_foreign).filter_map(MacroKeyword::of));
    let tests_one = |node: &UnityNode| {
        let code = match node.fields.integer("m_SourceType") {
            STRING_SOURCE => files::with_includes(node.fields.text("m_FunctionBody"), source).ok(),
            _ => {
                files::of_node(node, source, project).and_then(|file| files::with_includes(&file.text, &file.path).ok())
            }
        };
        code.is_some_and(|code| foreign.iter().any(|keyword| keyword.is_named_in(&code)))
    };
    !foreign.is_empty() && inner.nodes.iter().filter(|node| node.class == CLASS).any(tests_one)
}

impl Context<'_> {
    /// `Err` is the reason that the node must be a placeholder.
    pub fn convert(&mut self, node: &UnityNode, planned: &NodePlan) -> Result<Converted, String> {
        let signature = Signature::of(self.document, node, planned)?;
        let own = self.own_code(node, &signature)?;
        // Unity includes the files of all the graph's Custom Functions, so one may call into another's.
        let code = self.translate(&own, &signature).or_else(|why| {
            let others = self.other_files(node);
            let retried = (!others.is_empty()).then(|| self.translate(&(others + &own), &signature).ok());
            retried.flatten().ok_or(why)
        })?;
        let Code { hlsl, wgsl, mut warnings } = code;
        let def = self.pending.ports(KIND, &[("code", Some(hlsl.as_str()))])?;

        let mut template = Template::new(MAIN, KIND).with("code", Value::Text(hlsl.clone()));
        for port in &signature.inputs {
            template = template.with(&port.name, Spec::slot(port.slot, Convention::Plain));
        }
        let mut texture_properties = Vec::new();
        for input in def.inputs.iter().filter(|input| !signature.has(&input.name)) {
            match globals::property_named(self.document, self.params, &input.name) {
                Some((property, param)) => {
                    template = template.with(&input.name, Value::Param(param.to_owned()));
                    texture_properties.extend(input.is_texture().then_some(property));
                }
                None if SCENE_COLOR_TEXTURES.contains(&input.name.as_str()) => {
                    template = template.with(&input.name, Value::from(Image::builtin(Builtin::SceneColor)));
                }
                None if globals::is_left_to_scripts(input, &hlsl) => {
                    warnings.push(format!("nothing in the graph sets the global `{}`, so it is an input", input.name));
                }
                None => {}
            }
        }
        if let Some(SamplerOptions { filter, wrap }) =
            self.sampling(node, &signature, &def, &hlsl, &texture_properties, &mut warnings)
        {
            template = template.with("filter", filter).with("wrap", wrap);
        }

        let is_left_out = |slot: usize| signature.inputs.iter().all(|port| port.slot != slot);
        let ignores = node.inputs().filter(|(slot, _)| is_left_out(*slot)).map(|(_, slot)| slot.name.clone()).collect();
        let mut rule = MappingRule { whole: true, ignores, ..template.into() }.with_title(&signature.function);
        for port in &signature.outputs {
            rule = rule.with_output(port.slot, Spec::main(Some(&port.name), Convention::Plain));
        }
        let calls = |function: &str| words(&wgsl).any(|word| word == function);
        let loops_over_lights = calls("additional_light_count") && !calls("extra_light_at");
        Ok(Converted { rule, warnings, loops_over_lights })
    }

    /// The node's string or file, ending in the function that is the node.
    fn own_code(&mut self, node: &UnityNode, signature: &Signature) -> Result<String, String> {
        let is_half = node.fields.integer("m_Precision") == HALF_PRECISION;
        if node.fields.integer("m_SourceType") == STRING_SOURCE {
            let body = files::with_includes(node.fields.text("m_FunctionBody"), self.source)?;
            return Ok(signature.with_body(&body, if is_half { "half" } else { "float" }));
        }
        let file = files::of_node(node, self.source, self.project).ok_or("its HLSL file is missing")?;
        let text = files::with_includes(&file.text, &file.path)?;
        // A node may inherit Half from its graph, and then its file need not have the other function.
        let precisions = if is_half { ["half", "float"] } else { ["float", "half"] };
        let names = precisions.map(|precision| format!("{}_{precision}", signature.function));
        let callee = names.iter().find(|name| words(&text).any(|word| word == *name)).unwrap_or(&names[0]);
        Ok(format!("{}\n\n{}", text.trim_end(), signature.calling(callee)))
    }

    /// The text of the files that only the graph's other Custom Functions name.
    fn other_files(&mut self, node: &UnityNode) -> String {
        let mut seen = Vec::new();
        let mut text = String::new();
        let functions = self.document.nodes.iter().filter(|other| other.class == CLASS);
        for function in std::iter::once(node).chain(functions) {
            let is_file = function.fields.integer("m_SourceType") != STRING_SOURCE;
            let file = files::of_node(function, self.source, self.project);
            let Some(file) = file.filter(|file| is_file && !seen.contains(&file.path)) else { continue };
            if !std::ptr::eq(function, node) {
                text += &files::with_includes(&file.text, &file.path).unwrap_or_default();
                text.push('\n');
            }
            seen.push(file.path);
        }
        text
    }

    /// Drops the functions that the code does not call, makes inputs of the keywords that it tests, and translates it.
    fn translate(&self, code: &str, signature: &Signature) -> Result<Code, String> {
        let code = pruning::without_pipeline_globals(code);
        let mut pruned = self.pruned(&code, signature, Branches::Active);
        if !self.keywords_in(&pruned, signature).is_empty() {
            pruned = self.pruned(&code, signature, Branches::All);
        }
        let keywords = self.keywords_in(&pruned, signature);
        let translated = |lines: &[String]| {
            let hlsl = globals::header(self.document, self.params, &pruned, signature, &lines.concat()) + &pruned;
            let translated = frontend::translate(Language::Hlsl, &mut as_files(&hlsl), &mut |_, _| None);
            translated.map(|node| Code { hlsl, wgsl: node.wgsl, warnings: Vec::new() }).map_err(|error| error.message)
        };
        let why = match translated(&Vec::from_iter(keywords.iter().map(MacroKeyword::pragma))) {
            Ok(code) => return Ok(code),
            Err(why) => why,
        };
        // Start from the defaults, and make an input of each keyword that the code still translates with.
        let mut lines = Vec::from_iter(keywords.iter().map(MacroKeyword::default_defines));
        let at_defaults = if keywords.is_empty() { Err(why) } else { translated(&lines) };
        let mut code = at_defaults.map_err(|why| format!("its HLSL does not translate: {why}"))?;
        let mut warnings = Vec::new();
        for (position, keyword) in keywords.iter().enumerate() {
            lines[position] = keyword.pragma();
            match translated(&lines) {
                Ok(with_input) => code = with_input,
                Err(why) => {
                    lines[position] = keyword.default_defines();
                    warnings.push(format!("the keyword `{}` keeps its default here: {why}", keyword.property.label()));
                }
            }
        }
        Ok(Code { warnings, ..code })
    }

    fn keywords_in(&self, code: &str, signature: &Signature) -> Vec<MacroKeyword<'_>> {
        let keywords = self.document.properties.iter().filter_map(MacroKeyword::of);
        keywords.filter(|keyword| !signature.has(keyword.property.reference()) && keyword.is_named_in(code)).collect()
    }

    fn pruned(&self, code: &str, signature: &Signature, branches: Branches) -> String {
        let defaults: String = self.keywords_in(code, signature).iter().map(MacroKeyword::default_defines).collect();
        let header = globals::header(self.document, self.params, code, signature, &defaults);
        let pruned = pruning::without_unused_functions(&format!("{header}{code}"), branches);
        pruned.strip_prefix(&header).unwrap_or(code).to_owned()
    }

    /// The settings of the node's one sampler: those of its Sampler State inputs, or else of its textures. The code
    /// applies those of an inline sampler itself.
    fn sampling(
        &mut self,
        node: &UnityNode,
        signature: &Signature,
        def: &NodeDef,
        hlsl: &str,
        texture_properties: &[usize],
        warnings: &mut Vec<String>,
    ) -> Option<SamplerOptions> {
        def.input("wrap")?;
        let document = self.document;
        let mut wanted = Vec::from_iter(signature.sampling.map(SamplerOptions::from));
        let inline = Vec::from_iter(words(hlsl).filter_map(InlineSampler::named));
        if wanted.is_empty() && (inline.is_empty() || uses_sampler_of_texture(hlsl, def)) {
            let slots = node.inputs().filter(|(_, slot)| slot.kind() == SlotKind::Fixed(Type::Texture));
            let owners = slots.map(|(_, slot)| textures::owner_fields(document, slot));
            for owner in owners.chain(texture_properties.iter().map(|&property| &document.properties[property].fields))
            {
                wanted.push(SamplerOptions::of_texture(owner, self.source, self.params, self.project));
            }
        }
        let first = wanted.first()?.clone();
        if wanted.iter().any(|other| *other != first) || !inline.iter().all(|&other| first.allow(other)) {
            warnings.push("its samplers differ, and the first one's filter and wrapping serve for all".to_owned());
        }
        Some(first)
    }
}
