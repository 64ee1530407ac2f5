//! Other tools' graphs as our own.

mod draft;
mod layout;
mod names;
pub mod unity;

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::files;
use crate::graph::Graph;

/// A converted graph. Nothing has been written yet.
#[derive(Clone, Debug)]
pub struct Import {
    pub graph: Graph,
    /// All that it uses, at any depth, each with the path that its users name.
    pub subgraphs: Vec<Graph>,
    pub report: Report,
}

/// What did not come over as it was. Each line is there once.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Nodes and outputs, by name.
    pub unsupported: Vec<String>,
    pub warnings: Vec<String>,
}

impl Report {
    fn refuse(&mut self, name: String) {
        if !self.unsupported.contains(&name) {
            self.unsupported.push(name);
        }
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn extend(&mut self, other: &Self) {
        other.unsupported.iter().for_each(|name| self.refuse(name.clone()));
        other.warnings.iter().for_each(|warning| self.warn(warning.clone()));
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let unsupported = self.unsupported.iter().map(|name| format!("not carried over: {name}"));
        unsupported.chain(self.warnings.clone()).map(|line| Diagnostic::error(line).into_warning()).collect()
    }
}

impl Import {
    /// Writes nothing outside `folder`, nor if a file holds something else already, unless it may `overwrite` that.
    pub fn write(&self, folder: &Path, overwrite: bool) -> Result<(), Diagnostic> {
        write(&Vec::from_iter(self.subgraphs.iter().chain([&self.graph])), folder, overwrite)
    }

    pub fn write_subgraphs(&self, folder: &Path) -> Result<(), Diagnostic> {
        write(&Vec::from_iter(&self.subgraphs), folder, false)
    }
}

fn write(graphs: &[&Graph], folder: &Path, overwrite: bool) -> Result<(), Diagnostic> {
    let placed = || graphs.iter().filter_map(|graph| Some((graph.path()?, graph)));
    if let Some((path, _)) = placed().find(|(path, graph)| !overwrite && holds_another(path, graph)) {
        return Err(Diagnostic::error(format!("`{}` already exists", files::shown(path)))
            .help("choose another name, or replace it with `--force`"));
    }
    let texts: Vec<(&Path, String)> = placed().map(|(path, graph)| (path, graph.to_text())).collect();
    files::write_within(folder, texts.iter().map(|(path, text)| (path.to_path_buf(), text.as_bytes()))).map(drop)
}

fn holds_another(path: &Path, graph: &Graph) -> bool {
    path.symlink_metadata().is_ok() && !files::holds(path, graph.to_text().as_bytes())
}
