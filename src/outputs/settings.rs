//! Files that an engine and its user write too: materials, and assets' import settings.
//!
//! They are merged three ways, so a setting is written only where it has changed in the graph and not in the engine.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::files;

/// Each value as its file writes it.
pub type Settings = BTreeMap<String, String>;

/// The format of a file, if it is merged and not replaced.
pub type FormatOf = fn(&Path) -> Option<&'static dyn SettingsFormat>;

/// Among a material's settings, its shader. That tells an exported material from a hand-made one.
pub const SHADER_KEY: &str = "shader";

/// A parameter's identifier in the engine, before and after it was renamed in the graph.
#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub from: String,
    pub to: String,
}

pub trait SettingsFormat: Sync {
    /// Whether it holds the import settings of the file that its name starts with, and not a material.
    fn is_sidecar(&self) -> bool;

    /// `None` if the text is not in this format. Ids are not among the settings.
    fn read(&self, text: &str) -> Option<Settings>;

    /// `text` with these keys as `generated` has them, or without those that it lacks. All else stays.
    fn update(&self, text: &str, generated: &str, keys: &[&str]) -> Option<String>;

    /// How a line that sets this parameter starts, after its indentation. `None` if the format has no parameters.
    fn parameter_line(&self, _identifier: &str) -> Option<String> {
        None
    }

    /// Whether a material needs a file in its own folder.
    fn refers_to(&self, _text: &str, _file: &Path) -> bool {
        false
    }

    /// `generated`, with the id by which the engine's project knows the file that it replaces.
    fn with_id_of(&self, _replaced: &str, generated: &str) -> String {
        generated.to_owned()
    }
}

pub(super) struct Merged {
    pub text: String,
    pub notes: Vec<KeptSetting>,
}

/// A setting that has changed both in the graph and in the engine. It keeps the engine's value.
pub(super) struct KeptSetting {
    key: String,
    /// `None` if the graph no longer has it.
    generated: Option<String>,
}

impl KeptSetting {
    pub fn warning(&self, file: &Path) -> Diagnostic {
        let help = match &self.generated {
            Some(value) => format!("give it the graph's value there, `{value}`, and it follows the graph again"),
            None => {
                "the graph no longer has it; if it was renamed by hand, list its old name in `former_names`".to_owned()
            }
        };
        let message = format!("`{}` keeps its own `{}`, set in the engine", files::shown(file), self.key);
        Diagnostic::error(message).help(help).into_warning()
    }
}

/// A file's three versions.
pub(super) struct Merge<'m> {
    pub format: &'static dyn SettingsFormat,
    /// What the last export generated, if there is a record of it.
    pub base: Option<&'m Settings>,
    pub current: &'m str,
    pub generated: &'m str,
    pub renames: &'m [Rename],
}

impl Merge<'_> {
    /// `None` if the file is not an export's, or might hold the user's work and may not be replaced by `force`.
    pub fn run(&self, force: bool) -> Option<Merged> {
        let Some(mut base) = self.base.filter(|_| !self.renames.is_empty()).cloned() else { return self.merge(force) };
        let mut current = self.current.to_owned();
        let sets = |text: &str, name: &str| {
            let start = self.format.parameter_line(name);
            start.is_some_and(|start| text.lines().any(|line| line.trim_start().starts_with(&start)))
        };
        let mut pending = Vec::from_iter(self.renames);
        // A name that the graph still has is given up only to a parameter that was renamed to it.
        let is_due = |current: &str, pending: &[&Rename], Rename { from, to }: &Rename| {
            let is_wanted = || pending.iter().any(|other| other.to == *from && sets(current, &other.from));
            sets(current, from) && !sets(current, to) && (!sets(self.generated, from) || is_wanted())
        };
        while let Some(due) = pending.iter().position(|rename| is_due(&current, &pending, rename)) {
            let Rename { from, to } = pending.remove(due);
            let [old, new] = [self.format.parameter_line(from)?, self.format.parameter_line(to)?];
            let renamed_line =
                |line: &str| if sets(line, from) { line.replacen(&old, &new, 1) } else { line.to_owned() };
            current = current.split_inclusive('\n').map(renamed_line).collect();
            let renamed_key =
                |key: &str| Vec::from_iter(key.split('/').map(|part| if part == from { to } else { part })).join("/");
            let is_parameter = |key: &str| key.split('/').skip(1).any(|part| part == from);
            let moved = Vec::from_iter(base.extract_if(.., |key, _| is_parameter(key)));
            base.extend(moved.into_iter().map(|(key, value)| (renamed_key(&key), value)));
        }
        Merge { base: Some(&base), current: &current, ..*self }.merge(force)
    }

    fn merge(&self, force: bool) -> Option<Merged> {
        let current = self.format.read(self.current)?;
        let generated = self.format.read(self.generated)?;
        let agrees = |other: &Settings, key: &str| match (current.get(key), other.get(key)) {
            (Some(own), Some(other)) => is_same_value(own, other),
            (own, other) => own == other,
        };
        if !agrees(&generated, SHADER_KEY) && !self.base.is_some_and(|base| agrees(base, SHADER_KEY)) {
            return None;
        }
        let mut keys = Vec::new();
        let mut notes = Vec::new();
        match self.base {
            Some(base) => {
                let all: BTreeSet<&String> = base.keys().chain(generated.keys()).collect();
                for key in all {
                    if base.get(key) == generated.get(key) || agrees(&generated, key) {
                        continue;
                    } else if agrees(base, key) || !current.contains_key(key) {
                        keys.push(key.as_str());
                    } else {
                        notes.push(KeptSetting { key: key.clone(), generated: generated.get(key).cloned() });
                    }
                }
            }
            None if self.format.is_sidecar() => {}
            None => {
                keys.extend(generated.keys().map(String::as_str).filter(|key| !agrees(&generated, key)));
                if !force && !keys.is_empty() {
                    return None;
                }
            }
        }
        Some(Merged { text: self.format.update(self.current, self.generated, &keys)?, notes })
    }
}

/// Whether a file holds something of the user's, and not only the engine's rewriting of `base`.
pub(super) fn is_customized(format: &dyn SettingsFormat, text: &str, base: &Settings) -> bool {
    let is_users = |(key, value): (&String, &String)| match base.get(key) {
        Some(generated) => !is_same_value(value, generated),
        // An engine fills in every import setting that it has.
        None => !format.is_sidecar(),
    };
    format.read(text).is_none_or(|current| current.iter().any(is_users))
}

/// An engine spaces a value in its own way, and may write a number with as few as six digits.
fn is_same_value(first: &str, second: &str) -> bool {
    fn words(value: &str) -> Vec<&str> {
        value
            .split(|letter: char| letter.is_whitespace() || "(){},".contains(letter))
            .filter(|word| !word.is_empty())
            .collect()
    }
    let is_same_word = |(first, second): (&&str, &&str)| {
        let are_integers = first.parse::<i64>().is_ok() && second.parse::<i64>().is_ok();
        match (first.parse::<f64>(), second.parse::<f64>()) {
            (Ok(a), Ok(b)) if !are_integers && (a - b).is_finite() => (a - b).abs() <= 5e-6 * a.abs().max(b.abs()),
            _ => first == second,
        }
    };
    let (first, second) = (words(first), words(second));
    first.len() == second.len() && first.iter().zip(&second).all(is_same_word)
}
