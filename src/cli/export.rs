//! `matsmith export`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::outputs::export_place;
use super::{Outcome, report};
use crate::diagnostic::Problems;
use crate::export::{Claim, Engine, Export};
use crate::files::{self, Reads};
use crate::graph::Graph;
use crate::library::Library;

#[derive(clap::Args)]
pub struct ExportCommand {
    /// A graph, a material, or a folder of them
    graph: PathBuf,
    #[arg(long, value_enum, value_name = "ENGINE")]
    to: Engine,
    /// The folder that its files go to, such as one in the engine's project
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl ExportCommand {
    /// Nothing is written unless all of it can be.
    pub fn run(self) -> Outcome {
        let (path, library) = (files::absolute(&self.graph), Library::default());
        let is_folder = path.is_dir();
        let root = if is_folder { &path } else { files::folder_of(&path) };
        let documents = if is_folder {
            files::walk(root).filter(|file| files::document_name(file).is_some()).collect()
        } else {
            vec![path.clone()]
        };
        let (mut exports, mut problems) = (Vec::new(), Vec::new());
        for file in documents {
            let (folder, name) = export_place(&file, root, &self.output, self.to);
            let export = |graph: Graph| {
                (!is_folder || !graph.is_subgraph())
                    .then(|| Export::of(&graph, &name, self.to, &library, &mut Reads::default()))
                    .transpose()
            };
            match Graph::load(&file).map_err(Problems::from).and_then(export) {
                Ok(export) => exports.extend(export.map(|export| (export, folder))),
                Err(Problems(found)) => problems.extend(found),
            }
        }
        let claims: Vec<Claim> = exports.iter().map(|(export, folder)| Claim::of(export, folder)).collect();
        problems.extend(Claim::conflicts(&Vec::from_iter(&claims)).into_iter().flatten());
        if !problems.is_empty() {
            return Err(Problems(problems));
        }
        exports.iter().for_each(|(export, _)| report::problems(&export.warnings));
        let all = exports.iter().flat_map(|(export, folder)| export.files_in(folder));
        report::written(files::write_within(&self.output, all.collect::<BTreeMap<_, _>>())?);
        Ok(())
    }
}
