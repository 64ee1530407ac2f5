//! `matsmith render`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::outputs::{Force, PICTURE, mirrored};
use super::pipeline::{self, GRAPHS_BUDGET_BYTES, Job};
use super::sequence::{Destination, EncodedFrame, Recording, Sequence};
use super::settings::{Settings, require_picture_extension};
use super::shot::{ShotOptions, SizeOptions};
use super::{Outcome, report};
use crate::assets::{Encoding, PictureFormat};
use crate::compile::{Mode, compile};
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{self, Reads};
use crate::graph::{ColorSpace, Graph, RenderTexture};
use crate::hashing::FastMap;
use crate::library::{Library, PassKind};
use crate::live::{AssetChecks, Build, Shot, Studio};
use crate::outputs::OutputBatch;
use crate::render::TextureLevel;

#[derive(clap::Args)]
pub struct Render {
    /// A graph, a material, or a folder of them
    graph: PathBuf,
    /// A .png or .exr file; for a folder, the folder that its pictures go to
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    shot: ShotOptions,
    #[command(flatten)]
    size: SizeOptions,
    #[command(flatten)]
    settings: Settings,
    /// Write a pass's texture in place of the picture. ID.depth is a scene pass's depth
    #[arg(long, value_name = "ID")]
    pass: Option<String>,
    /// The mip level of that texture
    #[arg(long, default_value = "0", value_name = "N", requires = "pass")]
    level: u32,
    /// Write a matcap: the sphere alone, orthographically, with its edge extended to the corners
    #[arg(long, conflicts_with_all = ["mesh", "pass"])]
    matcap: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten, next_help_heading = "Sequences")]
    sequence: Sequence,
}

/// What the graphs of one command share.
struct Renderer<'r> {
    options: &'r Render,
    shot: Shot,
    library: Library,
    /// The GPU is opened only once there is something to draw.
    studio: OnceLock<Result<Studio, Diagnostic>>,
}

/// What is left of a graph once the work that any thread can do is done. Nothing has been printed or written yet.
struct Drawn {
    warnings: Vec<Diagnostic>,
    output: Output,
}

enum Output {
    Still(Result<EncodedFrame, Diagnostic>),
    /// Frames are written as they are drawn, so they wait for the graph's turn.
    Frames(Box<Recording>),
}

impl Render {
    pub fn run(self) -> Outcome {
        let shot = Shot { matcap: self.matcap, ..self.size.apply_to(self.shot.shot()) };
        if shot.matcap && shot.size.x != shot.size.y {
            super::wrong_usage(format_args!("a matcap is square, so give a --size such as 512x512"));
        }
        let renderer = Renderer { options: &self, shot, library: Library::default(), studio: OnceLock::new() };
        let root = files::absolute_link(&self.graph);
        if root.is_dir() {
            return renderer.render_folder(&root);
        }
        require_picture_extension(&self.output);
        let destination =
            Destination { source: &root, path: self.output.clone(), mirror: None, overwrite: self.force.overwrite() };
        renderer.write(renderer.draw(Graph::load(&self.graph)?, &destination)?, &destination)
    }
}

impl Renderer<'_> {
    /// Draws several graphs at once, and reports and writes them in order.
    fn render_folder(&self, root: &Path) -> Outcome {
        let out = self.options.output.as_path();
        let overwrite = self.options.force.overwrite();
        let documents: Vec<PathBuf> = files::documents(root).collect();
        let destinations: Vec<Destination<'_>> = (documents.iter())
            .map(|file| Destination {
                source: file,
                path: mirrored(file, root, out, PICTURE),
                mirror: Some(out),
                overwrite,
            })
            .collect();
        let mut inputs = Reads::default();
        let pictures = destinations.iter().map(|destination| files::absolute(&destination.path));
        let mut leads_to_picture: FastMap<PathBuf, bool> = pictures.map(|path| (path, true)).collect();
        let jobs = destinations.iter().enumerate().filter_map(|(index, destination)| {
            let graph = Graph::load(destination.source);
            let named_files = graph.as_ref().map(Graph::named_files).unwrap_or_default();
            inputs.note_files(&named_files);
            // A job that exceeds the budget runs alone, so the pictures before it have been written.
            let samples_picture = any_leads_to_picture(&named_files, &mut leads_to_picture);
            let bytes = if samples_picture { u64::MAX } else { pipeline::drawing_bytes(self.shot.size, &named_files) };
            (!graph.as_ref().is_ok_and(Graph::is_subgraph)).then_some(Job { input: (index, graph), bytes })
        });
        let draw = |(index, graph): (usize, Result<Graph, Diagnostic>)| {
            (index, graph.map_err(Problems::from).and_then(|graph| self.draw(graph, &destinations[index])))
        };
        let mut outcome = Ok(());
        pipeline::run(jobs, GRAPHS_BUDGET_BYTES, draw, |(index, drawn)| {
            if let Err(problems) = drawn.and_then(|drawn| self.write(drawn, &destinations[index])) {
                report::problems(&problems.0);
                outcome = Err(Problems::default());
            }
            Ok(())
        })?;
        // A broken graph's inputs are unknown, so it is not safe to remove stale outputs.
        outcome?;
        let mut batch = OutputBatch::new(out, overwrite);
        batch.remove_missing(&[PICTURE.job], root, documents.iter().map(PathBuf::as_path));
        report::outputs(&batch.commit(|path| inputs.contains(path))?);
        Ok(())
    }

    fn write(&self, drawn: Drawn, destination: &Destination<'_>) -> Outcome {
        report::problems(&drawn.warnings);
        match drawn.output {
            Output::Still(still) => {
                let EncodedFrame { bytes, warning } = still?;
                report::problems(warning.as_slice());
                destination.write(bytes)
            }
            Output::Frames(recording) => self.options.sequence.record(*recording, destination),
        }
    }

    /// Compiles a graph and loads its scene. A single picture is also drawn and encoded.
    fn draw(&self, mut graph: Graph, destination: &Destination<'_>) -> Result<Drawn, Problems> {
        let Self { options, library, studio, .. } = self;
        let mut problems = options.settings.apply(&mut graph);
        let mut inspected = None;
        if let Some(name) = &options.pass {
            match pass_texture(&graph, name) {
                Ok(texture) => inspected = Some(TextureLevel { texture, level: options.level }),
                Err(problem) => problems.push(problem),
            }
        }
        let path = files::absolute(&destination.path);
        let format = PictureFormat::of(&path)?;
        let shot = Shot { inspected, keeps_alpha: format == PictureFormat::Exr, ..self.shot.clone() };
        let build = Build::of(graph, library);
        let ready = build.graph.as_ref().zip(build.shader.as_ref()).filter(|_| problems.is_empty());
        let mut opened = None;
        if let Some((graph, _)) = ready {
            match studio.get_or_init(|| Studio::open_for(graph, &shot)) {
                Ok(studio) => opened = Some(studio),
                Err(problem) => problems.push(problem.clone()),
            }
        }
        let (Some((graph, shader)), Some(studio)) = (ready, opened) else {
            problems.extend(build.check(&mut AssetChecks::default()));
            if let Some(mesh) = shot.mesh
                && let Err(problem) = mesh.load(&mut Reads::default())
            {
                problems.push(problem);
            }
            return Err(Problems(problems));
        };
        // Passes that nothing reads are kept only in live mode.
        let live = options.pass.as_ref().map(|_| compile(graph, library, Mode::Live)).transpose()?;
        let mut inputs = build.inputs();
        let recorder = studio.recorder(graph, live.as_ref().unwrap_or(shader), &shot, &mut inputs)?;
        let mut warnings = build.problems();
        warnings.extend(recorder.gpu_scene.loaded_scene.warnings());
        let color_space = options.settings.color_space().unwrap_or(ColorSpace::Srgb);
        let encoding = Encoding { color_space, sixteen_bit: options.settings.is_sixteen_bit() };
        let recording = Recording { recorder, shot, inputs, format, encoding };
        let output = if options.sequence.is_wanted() {
            Output::Frames(Box::new(recording))
        } else {
            Output::Still(files::require_replaceable(&path, &recording.inputs).and_then(|()| recording.still()))
        };
        Ok(Drawn { warnings, output })
    }
}

/// Whether one of these files is a picture of this run, or a graph that leads to one. `known` starts with the pictures.
fn any_leads_to_picture(named_files: &BTreeSet<PathBuf>, known: &mut FastMap<PathBuf, bool>) -> bool {
    let mut seen = named_files.clone();
    let mut pending = Vec::from_iter(named_files.iter().cloned());
    while let Some(file) = pending.pop() {
        match known.get(&file) {
            Some(true) => return true,
            None if files::graph_name(&file).is_some() || files::is_material(&file) => {
                let named = Graph::load(&file).map(|graph| graph.named_files()).unwrap_or_default();
                pending.extend(named.into_iter().filter(|other| seen.insert(other.clone())));
            }
            _ => {}
        }
    }
    known.extend(seen.into_iter().map(|file| (file, false)));
    false
}

/// The texture that `--pass` names.
fn pass_texture(graph: &Graph, name: &str) -> Result<RenderTexture, Diagnostic> {
    let passes = || {
        graph
            .nodes()
            .filter_map(|(_, node)| Some((&node.id, PassKind::named(&node.kind).filter(|kind| !kind.is_on_screen())?)))
    };
    let (wanted, port) = name.split_once('.').unwrap_or((name, "texture"));
    let (id, kind) =
        passes().find(|(id, _)| *id == wanted && ["texture", "depth"].contains(&port)).ok_or_else(|| {
            Diagnostic::error(format!("--pass: no pass draws a texture `{name}`"))
                .choices(name, passes().map(|(id, _)| id))
        })?;
    Ok(RenderTexture::Pass { id: id.clone(), is_depth: kind == PassKind::Depth || port == "depth" })
}
