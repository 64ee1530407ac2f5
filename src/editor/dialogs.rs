//! The system's file dialogs.

use std::path::{Path, PathBuf};

use crate::assets::MESH_SUFFIXES;
use crate::export::Engine;
use crate::files::UNITY_SUFFIXES;
use crate::graph::IMAGE_SUFFIXES;

/// What a file dialog asks for. Those that save come with a name to suggest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    OpenGraph,
    OpenFolder,
    OpenImage,
    OpenMesh,
    CollectInto,
    ExportInto(Engine),
    SaveGraph(String),
    SavePicture(String),
}

pub trait Dialogs: Send + Sync {
    /// Waits for the user's answer, starting in `folder`. It is never called on the UI thread.
    fn ask(&self, question: Question, folder: &Path) -> Option<PathBuf>;
}

pub struct Native;

impl Dialogs for Native {
    fn ask(&self, question: Question, folder: &Path) -> Option<PathBuf> {
        let dialog = |title: &str| rfd::FileDialog::new().set_title(title).set_directory(folder);
        // Some systems match endings by letter case.
        let either_case = |endings: &[&str]| -> Vec<String> {
            endings
                .iter()
                .map(|ending| ending.trim_start_matches('.'))
                .flat_map(|ending| [ending.to_owned(), ending.to_uppercase()])
                .collect()
        };
        match question {
            Question::OpenGraph => {
                let endings = either_case(&[&["toml", "ShaderGraph", "ShaderSubGraph"], &UNITY_SUFFIXES[..]].concat());
                dialog("Open a graph").add_filter("Graphs, and Unity's Shader Graphs", &endings).pick_file()
            }
            Question::OpenFolder => dialog("Open a folder").pick_folder(),
            Question::OpenImage => {
                dialog("Choose an image").add_filter("Images", &either_case(&IMAGE_SUFFIXES)).pick_file()
            }
            Question::OpenMesh => {
                dialog("Choose a mesh").add_filter("Meshes", &either_case(&MESH_SUFFIXES)).pick_file()
            }
            Question::CollectInto => dialog("Collect into a folder").pick_folder(),
            Question::ExportInto(engine) => {
                dialog(&format!("Export to {}: choose a folder", engine.title())).pick_folder()
            }
            Question::SaveGraph(name) => {
                dialog("Save the graph").add_filter("Graphs", &["toml"]).set_file_name(name).save_file()
            }
            Question::SavePicture(name) => {
                dialog("Save the picture").add_filter("Pictures", &["png", "exr"]).set_file_name(name).save_file()
            }
        }
    }
}
