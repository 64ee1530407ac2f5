//! Loads or draws the two sides of a pair, and compares them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use glam::UVec2;
use serde::Serialize;

use super::Compare;
use super::checkout::Checkout;
use super::difference::Difference;
use super::pairs::{Pair, Side};
use super::pixels::{Depth, Pixels};
use super::side_by_side;
use crate::assets::{Encoding, ImageSource, Picture};
use crate::cli::pipeline;
use crate::compile::Blend;
use crate::compile::slot_variants::edited;
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{self, Reads};
use crate::graph::diff::{self, GraphChange};
use crate::graph::{ColorSpace, Edit, Graph, Node, free_name};
use crate::library::{Library, PassKind};
use crate::live::{Build, Shot, Studio};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Alike,
    Different,
    OnlyInA,
    OnlyInB,
    Error,
}

/// What was found for one pair.
#[derive(Default)]
pub struct Comparison {
    /// Of each side that has a picture.
    pub sizes: [Option<UVec2>; 2],
    /// Set if both have one, of the same size.
    pub difference: Option<Difference>,
    pub changes: Vec<GraphChange>,
    pub problems: Vec<Diagnostic>,
    /// The side-by-side PNG, if one is wanted.
    pub picture: Option<Vec<u8>>,
    pub reads: Reads,
}

impl Comparison {
    pub fn verdict(&self) -> Verdict {
        match self.sizes {
            _ if !self.problems.is_empty() => Verdict::Error,
            [Some(_), None] => Verdict::OnlyInA,
            [None, Some(_)] => Verdict::OnlyInB,
            _ if self.difference.as_ref().is_some_and(|difference| difference.count == 0) => Verdict::Alike,
            _ => Verdict::Different,
        }
    }
}

/// A graph may load and yet not draw.
struct Drawn {
    graph: Option<Graph>,
    picture: Result<Picture, Problems>,
}

/// How the graphs of one pair are drawn.
struct Staging {
    shot: Shot,
    /// Whether the other side is an image.
    has_reference: bool,
}

/// The graph before a white backdrop. On a transparent one, a surface that multiplies shows no hue.
fn on_white(graph: &Graph) -> Option<Graph> {
    let id = free_name("backdrop", |id| graph.node(id).is_some());
    let backdrop = Node::new(id, PassKind::Screen.name()).with("color", 1.0).with("order", -1000.0);
    edited(graph, &[Edit::AddNode(backdrop)])
}

/// What the pairs of one command share.
pub struct Comparer<'c> {
    options: &'c Compare,
    shot: Shot,
    library: Library,
    /// The GPU is opened only once there is something to draw.
    studio: OnceLock<Result<Studio, Diagnostic>>,
}

impl<'c> Comparer<'c> {
    pub fn new(options: &'c Compare) -> Self {
        let shot = Shot { matcap: options.matcap, ..options.size.apply_to(options.shot.shot()) };
        Self { options, shot, library: Library::default(), studio: OnceLock::new() }
    }

    /// About how much memory a pair takes.
    pub fn estimated_bytes(&self, pair: &Pair) -> u64 {
        let mut named = BTreeSet::new();
        let mut size = self.shot.size;
        for side in pair.sides.iter().flatten() {
            if side.is_image() {
                size = size.max(image::image_dimensions(&side.file).unwrap_or_default().into());
                named.insert(side.file.clone());
            } else {
                named.extend(Graph::load(&side.file).iter().flat_map(Graph::named_files));
            }
        }
        pipeline::drawing_bytes(size.min(UVec2::splat(crate::assets::MAX_IMAGE_SIDE)), &named)
    }

    pub fn compare(&self, pair: &Pair) -> Comparison {
        let mut comparison = Comparison::default();
        let color_space = self.options.settings.color_space().unwrap_or(ColorSpace::Srgb);
        // Images come first, since a graph is drawn at the size and the depth of its reference.
        let mut pixels = pair.sides.each_ref().map(|side| {
            let source = ImageSource::File(files::absolute(&side.as_ref().filter(|side| side.is_image())?.file));
            let decoded = source.decode(&mut comparison.reads).map_err(|problem| comparison.problems.push(problem));
            Some(Pixels::new(decoded.ok()?, source.storage(), color_space))
        });
        let reference = pixels.iter().flatten().next();
        let size = self.options.size.given_size().or(reference.map(Pixels::size)).unwrap_or(self.shot.size);
        let own_depth = if self.options.settings.is_sixteen_bit() { Depth::Sixteen } else { Depth::Eight };
        let depth = reference.map_or(own_depth, Pixels::depth);
        let size = if self.shot.matcap { UVec2::splat(size.min_element()) } else { size };
        let shot = Shot { size, keeps_alpha: depth == Depth::Float, ..self.shot.clone() };
        let staging = Staging { shot, has_reference: reference.is_some() };

        let mut graphs = [None, None];
        for (index, side) in pair.sides.iter().enumerate() {
            let Some(side) = side.as_ref().filter(|side| !side.is_image()) else { continue };
            let Drawn { graph, picture } = self.draw_side(side, &staging, &mut comparison.reads);
            graphs[index] = graph;
            let encoding = Encoding { color_space, sixteen_bit: depth == Depth::Sixteen };
            match picture {
                Ok(picture) => pixels[index] = Some(Pixels::of_picture(picture, encoding, depth == Depth::Float)),
                Err(Problems(problems)) => {
                    comparison.problems.extend(problems.into_iter().filter(Diagnostic::is_error))
                }
            }
        }
        // A graph that merely has no reference picture has not changed.
        let are_all_graphs = pair.sides.iter().zip(&graphs).all(|(side, graph)| side.is_some() == graph.is_some());
        if are_all_graphs && !pair.is_with_reference {
            comparison.changes = diff::changes(graphs[0].as_ref(), graphs[1].as_ref());
        }
        self.compare_pixels(pixels, &mut comparison);
        comparison
    }

    fn compare_pixels(&self, mut pixels: [Option<Pixels>; 2], comparison: &mut Comparison) {
        comparison.sizes = pixels.each_ref().map(|pixels| pixels.as_ref().map(Pixels::size));
        if let [Some(a), Some(b)] = &mut pixels
            && a.size() == b.size()
        {
            Pixels::match_ranges(a, b);
            comparison.difference = Some(Difference::of(a, b, self.options.tolerance));
        }
        let differs = self.options.output.is_some() && comparison.verdict() != Verdict::Alike;
        if (differs || self.options.output_file().is_some()) && pixels.iter().any(Option::is_some) {
            match side_by_side::png(&pixels, comparison.difference.as_ref()) {
                Ok(png) => comparison.picture = Some(png),
                Err(problem) => comparison.problems.push(problem),
            }
        }
    }

    /// A copy is drawn in a checkout. Each try tells which files it missed, until it misses none that exist.
    fn draw_side(&self, side: &Side, staging: &Staging, reads: &mut Reads) -> Drawn {
        let Some(origin) = &side.origin else { return self.draw(&side.file, staging, reads) };
        let draw_in_checkout = |reads: &mut Reads| -> Result<Drawn, Diagnostic> {
            let checkout = Checkout::new(&side.file, origin)?;
            loop {
                let mut tried = Reads::default();
                let mut drawn = self.draw(&checkout.file, staging, &mut tried);
                let mut fetched = checkout.fetch(&tried)?;
                if fetched.is_empty() {
                    reads.note_files(tried.paths().filter_map(|path| checkout.original(path)));
                    for problem in drawn.picture.as_mut().err().into_iter().flat_map(|problems| &mut problems.0) {
                        checkout.restore_paths(problem);
                    }
                    return Ok(drawn);
                } else if let Some(Ok(studio)) = self.studio.get() {
                    studio.forget(&mut fetched);
                }
            }
        };
        draw_in_checkout(reads).unwrap_or_else(|problem| Drawn { graph: None, picture: Err(problem.into()) })
    }

    fn draw(&self, file: &Path, staging: &Staging, reads: &mut Reads) -> Drawn {
        match Graph::load_recorded(file, reads) {
            Ok(graph) => Drawn { picture: self.picture(graph.clone(), staging, reads), graph: Some(graph) },
            Err(problem) => Drawn { graph: None, picture: Err(problem.into()) },
        }
    }

    fn picture(&self, mut graph: Graph, staging: &Staging, reads: &mut Reads) -> Result<Picture, Problems> {
        let shot = &staging.shot;
        let mut problems = self.options.settings.apply(&mut graph);
        let mut build = Build::of(graph, &self.library);
        let multiplies = build.shader.as_ref().is_some_and(|shader| shader.reflection.state.blend == Blend::Multiply);
        if let Some(backed) = build.graph.as_deref().filter(|_| multiplies && !staging.has_reference).and_then(on_white)
        {
            build = Build::of(backed, &self.library);
        }
        reads.extend(&build.inputs());
        let Some((graph, shader)) = build.graph.as_ref().zip(build.shader.as_ref()).filter(|_| problems.is_empty())
        else {
            problems.extend(build.problems());
            return Err(Problems(problems));
        };
        let studio = self.studio.get_or_init(|| Studio::open_for(graph, shot)).as_ref().map_err(Clone::clone)?;
        studio.picture(graph, shader, shot, reads)
    }
}
