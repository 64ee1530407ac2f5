//! The `matsmith` command: arguments in, messages out.

mod bake;
mod bindings;
mod check;
mod compile;
mod edit;
mod export;
mod fmt;
mod import;
mod nodes;
mod profile;
mod reference;
mod render;
mod report;
mod sequence;
mod settings;
mod shot;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::diagnostic::Problems;

/// Shader graphs to WGSL and pictures, reloaded on every save.
#[derive(Parser)]
#[command(
    name = "matsmith",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Exit status: 0 done, 1 a problem in the input, 2 wrong usage."
)]
struct Arguments {
    /// A graph or a folder to open in the editor [default: the built-in matcap graph]
    #[arg(value_name = "GRAPH or FOLDER")]
    path: Option<std::path::PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Report every problem in graphs and node files
    Check(check::Check),
    /// Write a graph's shader
    Compile(compile::Compile),
    /// Draw a graph into a PNG or EXR file, without a window
    Render(render::Render),
    /// Draw a graph into a mesh's UV space
    Bake(bake::BakeCommand),
    /// Write a graph as another engine's shader, material and textures
    Export(export::ExportCommand),
    /// Convert a Unity Shader Graph, or a folder of them
    Import(import::ImportCommand),
    /// Keep a folder's shaders and pictures current as its files change
    Watch(watch::Watch),
    /// Load and save graphs exactly as the editor does
    Fmt(fmt::Fmt),
    /// List the nodes
    Nodes(nodes::Nodes),
    /// Time the way from a graph to its picture
    Profile(profile::Profile),
}

/// A command's end. An error holds the problems that are still to be printed.
type Outcome = Result<(), Problems>;

/// Ends the program with status 2.
fn wrong_usage(message: impl std::fmt::Display) -> ! {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n")).exit()
}

pub fn run() -> ExitCode {
    let Arguments { path, command } = Arguments::parse();
    let outcome = match command {
        None => edit::run(path),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Compile(compile)) => compile.run(),
        Some(Command::Render(render)) => render.run(),
        Some(Command::Bake(bake)) => bake.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Import(import)) => import.run(),
        Some(Command::Watch(watch)) => watch.run(),
        Some(Command::Fmt(fmt)) => fmt.run(),
        Some(Command::Nodes(nodes)) => nodes.run(),
        Some(Command::Profile(profile)) => profile.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(problems) => {
            report::problems(&problems.0);
            ExitCode::FAILURE
        }
    }
}
