//! The optional sections of a node file, between `// #if NAME` and `// #end`.
//!
//! A section is only in the shader if one of the inputs that it declares is given.

use std::sync::{Arc, Mutex, PoisonError};

use super::code::Code;
use super::definition::{Body, NodeDef};
use super::{Argument, Parsed, node_file};
use crate::diagnostic::Diagnostic;
use crate::hashing::FastMap;

/// A node's code for each choice of its sections, by their sorted names.
#[derive(Debug, Default)]
pub struct Specialisations(Mutex<FastMap<Vec<String>, Parsed>>);

const OPENING: &str = "// #if ";

enum Marker<'t> {
    If(&'t str),
    End,
}

impl<'t> Marker<'t> {
    fn of(line: &'t str) -> Option<Self> {
        match line.trim() {
            "// #end" => Some(Self::End),
            other => other.strip_prefix(OPENING).map(Self::If),
        }
    }
}

/// Each line with the name of its section. A marker's line is given as empty.
fn lines(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    text.split_inclusive('\n').scan(None, |section, line| {
        match Marker::of(line) {
            Some(Marker::If(name)) => *section = Some(name),
            Some(Marker::End) => *section = None,
            None => return Some((line, *section)),
        }
        Some(("", None))
    })
}

/// The section that the end of `text` lies in.
pub(super) fn open_at_end(text: &str) -> Option<&str> {
    text.contains(OPENING).then(|| lines(text).last()?.1)?
}

/// Checks the markers of a user's file whose inputs lie in these `sections`.
pub(super) fn check_markers(text: &Arc<str>, sections: &[&str]) -> Result<(), Diagnostic> {
    let mut open = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let span = start + line.len() - line.trim_start().len()..start + line.trim_end().len();
        start += line.len();
        let line = line.trim();
        match Marker::of(line) {
            Some(Marker::If(name)) if !sections.contains(&name) => {
                let problem =
                    Diagnostic::error(format!("no input lies in the section `{name}`, so it would never run"));
                return Err(problem.choices(name, sections.iter().copied()).at(text, span));
            }
            Some(Marker::If(_)) => open = Some(span),
            Some(Marker::End) => open = None,
            None if open.is_some() && ["// #end", "// #el"].iter().any(|start| line.starts_with(start)) => {
                let problem = Diagnostic::error(format!("`{line}` is not a marker"));
                return Err(problem.help("a section ends with `// #end` alone, and has no `else`").at(text, span));
            }
            None => {}
        }
    }
    open.map_or(Ok(()), |span| Err(Diagnostic::error("this section has no `// #end`").at(text, span)))
}

impl NodeDef {
    /// The definition with only the sections of the inputs that are given, and the same ports. `None` if it has none.
    pub(crate) fn specialised(&self, is_given: impl Fn(usize) -> bool) -> Option<Result<Arc<Self>, Diagnostic>> {
        let code = self.code().filter(|_| self.inputs.iter().any(|input| input.section.is_some()))?;
        let given = self.inputs.iter().enumerate().filter(|&(position, _)| is_given(position));
        let mut kept: Vec<String> = given.filter_map(|(_, input)| input.section.clone()).collect();
        kept.sort();
        kept.dedup();
        let mut known = code.specialisations.0.lock().unwrap_or_else(PoisonError::into_inner);
        let specialise = |kept: &Vec<String>| self.with_sections(code, kept).map(Arc::new);
        Some(known.entry(kept).or_insert_with_key(specialise).clone())
    }

    fn with_sections<'t>(&self, whole: &'t Code, kept: &[String]) -> Result<Self, Diagnostic> {
        let is_kept = |section: Option<&str>| section.is_none_or(|name| kept.iter().any(|kept| kept == name));
        // A user's code keeps its line numbers, for errors.
        let left_out = if whole.is_users { "\n" } else { "" };
        let kept_line =
            |(line, section): (&'t str, _)| if !line.is_empty() && is_kept(section) { line } else { left_out };
        let text: String = lines(&whole.source.text).map(kept_line).collect();
        let mut def = node_file::read(&self.name, &self.category, &text, whole.is_users).map_err(|problem| {
            let place = problem.position().map(|(line, _)| format!("line {line} of ")).unwrap_or_default();
            Diagnostic::error(format!("{place}its code is not valid without its unused sections: {}", problem.message))
                .help("put each use of a section's names between its `// #if` and `// #end`")
        })?;
        let Body::Wgsl(mut code) = def.body else { return Ok(def) };
        for argument in code.functions.iter_mut().flat_map(|function| &mut function.arguments) {
            if let Argument::Input(input) | Argument::Evaluated(input, _) = argument {
                *input = self.input(&def.inputs[*input].name).map_or(0, |(position, _)| position);
            }
        }
        def.body = if matches!(self.body, Body::Output(_)) { Body::Output(Some(code)) } else { Body::Wgsl(code) };
        Ok(Self { inputs: self.inputs.clone(), outputs: self.outputs.clone(), file: self.file.clone(), ..def })
    }
}
