//! `matsmith` with no command: the editor.

use std::path::PathBuf;

use clap::CommandFactory;
use clap::error::ErrorKind;

use super::{Arguments, Outcome};
use crate::diagnostic::{Diagnostic, nearest};
use crate::files;

pub fn run(path: Option<PathBuf>) -> Outcome {
    if let Some(path) = &path
        && let Err(error) = path.metadata()
    {
        // A bare word that names no file is more likely a mistyped command.
        if path.extension().is_none() && path.components().count() == 1 {
            let (mut command, word) = (Arguments::command(), files::name_of(path));
            let near = nearest(&word, command.get_subcommands().map(clap::Command::get_name));
            let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            command
                .error(ErrorKind::InvalidSubcommand, format!("`{word}` is not a command, graph or folder{hint}"))
                .exit();
        }
        return Err(Diagnostic::unreadable(&files::absolute(path), &error).into());
    }
    #[cfg(feature = "editor")]
    {
        crate::editor::run(path)?;
        crate::live::exit_at_once(0)
    }
    #[cfg(not(feature = "editor"))]
    Err(Diagnostic::error("this build has no editor").help("build it with the `editor` feature").into())
}
