//! `matsmith watch`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::outputs::{export_place, mirrored};
use super::shot::{ShotOptions, SizeOptions};
use super::{Outcome, report};
use crate::assets::{Encoding, PictureFormat};
use crate::diagnostic::{Diagnostic, Problems};
use crate::export::{Claim, Engine, Export};
use crate::files::{self, Changes, Reads};
use crate::graph::Graph;
use crate::hashing::OrderedMap;
use crate::library::Library;
use crate::live::{Build, Pictures, Project, Studio, Update, Watcher};
use crate::render::Gpu;

#[derive(clap::Args)]
pub struct Watch {
    folder: PathBuf,
    /// Where NAME.wgsl goes for each NAME.graph.toml, with subfolders mirrored
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Keep NAME.png current too
    #[arg(long)]
    render: bool,
    /// Keep an engine's files current too
    #[arg(long, value_enum, value_name = "ENGINE")]
    to: Option<Engine>,
    /// Look at the files every so often, for a network drive, which does not tell of other computers' saves
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "1", value_parser = interval)]
    poll: Option<Duration>,
    #[command(flatten, next_help_heading = "With --render")]
    shot: ShotOptions,
    #[command(flatten)]
    size: SizeOptions,
}

impl Watch {
    pub fn run(self) -> Outcome {
        std::fs::read_dir(&self.folder)
            .map_err(|error| Diagnostic::unreadable(&files::absolute(&self.folder), &error))?;
        let studio = self.render.then(Gpu::new).transpose()?.map(Studio::new);
        std::fs::create_dir_all(&self.out).map_err(|error| Diagnostic::unwritable(&self.out, &error))?;
        let mut project = Project::new(&self.folder);
        let outputs = Outputs { root: project.root().to_owned(), out: files::absolute(&self.out) };

        let (sender, batches) = mpsc::channel();
        let mut everything = Changes::default();
        everything.add(project.root().to_owned());
        let watcher = Watcher::new(move |changes| _ = sender.send(changes))?;
        self.poll.inspect(|_| watcher.poll_every(self.poll));
        watcher.watch_folder(project.root())?;
        let pictures = studio.map(|studio| {
            let outputs = outputs.clone();
            Pictures::start(studio, self.size.onto(self.shot.shot()), watcher.clone(), move |graph, picture, inputs| {
                outputs.keep(
                    graph,
                    "png",
                    picture.and_then(|picture| Ok(picture.encode(PictureFormat::Png, Encoding::default())?)),
                    |path| inputs.require_no_input(path),
                );
            })
        });
        report::line(format_args!("watching {}; press Ctrl+C to stop", files::shown(project.root())));

        let mut exported = Exported::default();
        for mut changes in std::iter::once(everything).chain(batches) {
            pictures.iter().for_each(|pictures| pictures.files_changed(changes.clone()));
            for (graph, update) in project.refresh(&mut changes) {
                match &update {
                    // Its shader, in a `nodes` folder, would be taken for a node.
                    Update::Built(build) if build.graph.as_ref().is_some_and(|graph| graph.is_subgraph()) => {
                        watcher.follow(&build.reads);
                        report::problems(&build.problems());
                        continue;
                    }
                    Update::Built(build) => {
                        watcher.follow(&build.reads);
                        report::problems(&build.problems());
                        outputs.keep(
                            &graph,
                            "wgsl",
                            build
                                .shader
                                .as_ref()
                                .map(|shader| shader.wgsl.clone().into_bytes())
                                .ok_or_else(Problems::default),
                            require_no_node,
                        );
                    }
                    Update::Removed => report::line(format_args!("{} is gone; its output stays", files::shown(&graph))),
                }
                pictures.iter().for_each(|pictures| pictures.graph_changed(&graph, &update));
                match update {
                    Update::Built(Build { graph: Some(built), shader: Some(_), .. }) => {
                        _ = exported.0.insert(graph, Kept { graph: built, reads: None, claim: None })
                    }
                    _ => _ = exported.0.shift_remove(&graph),
                }
            }
            self.to.inspect(|&engine| exported.refresh(engine, &mut changes, &outputs, &watcher));
        }
        Ok(())
    }
}

/// Any graph may be using a node file, and none of those has an entry point.
fn require_no_node(path: &Path) -> Result<(), Diagnostic> {
    let is_node = |text: String| text.contains("fn ") && !text.contains("@fragment");
    if Reads::default().read_text(path).is_ok_and(is_node) {
        let problem = Diagnostic::error(format!("`{}` is a node file, and would be lost", files::shown(path)));
        return Err(problem.help("write to another folder"));
    }
    Ok(())
}

fn interval(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.01..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number from 0.01 to 3600")
}

/// Each sound graph's last export.
#[derive(Default)]
struct Exported(OrderedMap<PathBuf, Kept>);

struct Kept {
    graph: Arc<Graph>,
    /// `None` if an export is due.
    reads: Option<Reads>,
    claim: Option<Claim>,
}

impl Exported {
    fn refresh(&mut self, engine: Engine, changes: &mut Changes, outputs: &Outputs, watcher: &Watcher) {
        let refuse = |path: &Path, problems: &[Diagnostic]| {
            report::problems(problems);
            report::line(format_args!("{}'s files for {} stay as they were", engine.title(), files::shown(path)));
        };
        let (mut due, library) = (Vec::new(), Library::default());
        for (path, kept) in &mut self.0 {
            if kept.reads.as_ref().is_some_and(|reads| !reads.is_stale(changes)) {
                continue;
            }
            let (folder, name) = export_place(path, &outputs.root, &outputs.out, engine);
            let reads = kept.reads.insert(Reads::default());
            let export = Export::of(&kept.graph, &name, engine, &library, reads);
            watcher.follow(reads);
            kept.claim = None;
            due.extend(
                export.map(|export| (path.clone(), export, folder)).map_err(|problems| refuse(path, &problems.0)),
            );
        }
        // Those that are written already come first, and so keep their files.
        let claims: Vec<Claim> = due.iter().map(|(_, export, folder)| Claim::of(export, folder)).collect();
        let all: Vec<&Claim> = self.0.values().filter_map(|kept| kept.claim.as_ref()).chain(&claims).collect();
        let conflicts = Claim::conflicts(&all).split_off(all.len() - claims.len());
        for (((path, export, folder), claim), conflict) in due.into_iter().zip(claims).zip(conflicts) {
            let kept = &mut self.0[&path];
            match conflict.map_or_else(|| files::write_within(&outputs.out, export.files_in(&folder)), Err) {
                Ok(written) => {
                    kept.claim = Some(claim);
                    report::problems(&export.warnings);
                    report::written(&written);
                }
                Err(problem) => {
                    kept.reads = None;
                    refuse(&path, &[problem]);
                }
            }
        }
    }
}

#[derive(Clone)]
struct Outputs {
    root: PathBuf,
    out: PathBuf,
}

impl Outputs {
    /// Writes a graph's new output, or reports why the last good one stays.
    fn keep(
        &self,
        graph: &Path,
        extension: &str,
        made: Result<Vec<u8>, Problems>,
        may_replace: impl Fn(&Path) -> Result<(), Diagnostic>,
    ) {
        let path = mirrored(graph, &self.root, &self.out, extension);
        let written = made.and_then(|bytes| {
            may_replace(&path)?;
            Ok(!files::write_within(&self.out, [(path.clone(), &*bytes)])?.is_empty())
        });
        let shown = files::shown(&path);
        match written {
            Ok(true) => report::line(format_args!("wrote {shown}")),
            Ok(false) => report::line(format_args!("{shown} is up to date")),
            Err(problems) => {
                report::problems(&problems.0);
                report::line(format_args!(
                    "{shown} {}",
                    if path.exists() { "keeps its last good version" } else { "is not written yet" }
                ));
            }
        }
    }
}
