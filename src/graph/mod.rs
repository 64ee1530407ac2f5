//! The document: nodes on a petgraph `StableGraph`, its edits, its history and its file format.

pub(crate) mod diff;
mod domain;
mod edit;
mod fragment;
pub(crate) mod history;
mod image;
mod locate;
mod material;
mod merging;
mod naming;
mod note;
mod param;
mod patch;
pub(crate) mod paths;
mod ramp;
mod read;
pub mod scene;
mod spelling;
mod value;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use petgraph::Direction;
pub use petgraph::stable_graph::NodeIndex;
use petgraph::stable_graph::StableGraph;
use petgraph::visit::EdgeRef;
use serde::{Deserialize, Serialize};

pub(crate) use self::image::PassOutput;
pub use self::image::{Builtin, ColorSpace, Green, Image, RenderTexture, SlotMap};
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::hashing::OrderedMap;
pub(crate) use domain::{Domain, SCREEN, SPRITE};
pub use edit::{Change, Edit, EditError};
pub(crate) use history::{History, StepId};
pub(crate) use naming::{free_name, untagged};
pub use note::{Note, NoteColor};
#[cfg(any(feature = "export", feature = "import"))]
pub(crate) use param::is_reference;
pub use param::{Keyword, Param, ParamType};
pub(crate) use paths::{IMAGE_SUFFIXES, is_image_path, is_node_path};
pub(crate) use ramp::MAX_STOPS;
pub use ramp::{Blend, Ramp};
pub(crate) use read::SECTIONS;
pub use scene::Scene;
pub use value::{Value, Wire};

/// The newest file format that this release reads, and the one that it writes.
pub(crate) const FORMAT_VERSION: i64 = 1;

/// The id of the node that represents `[output]`. A user's id cannot contain a dot, so none can collide with it.
pub const OUTPUT: &str = ".output";

/// The type of the `[output]` of a graph that is used as a node.
pub const SUBGRAPH: &str = "subgraph";

/// The key that mutes a node.
const MUTED: &str = "_muted";

/// A position or a size on the canvas.
pub type Point = [f64; 2];

/// One node of a graph, as its file describes it.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Its key in `[nodes]`, by which wires name it.
    pub id: String,
    /// The file's `type`: a node's name, or the path of a node file.
    pub kind: String,
    /// The inputs that are set, by port name. The rest take their defaults.
    pub inputs: OrderedMap<String, Value>,
    /// The node's position on the canvas.
    pub place: Option<Point>,
    /// `None` leaves the choice to the editor.
    pub thumbnail: Option<Thumbnail>,
    /// The node's keys that start with `_`. They are not inputs, but a copy of the node keeps them.
    reserved: IndexMap<String, Value>,
    /// The id in the text that was loaded, so that a renamed node keeps its comments.
    origin: Option<String>,
}

impl Node {
    /// A node of the type `kind`, with every input at its default.
    pub fn new(id: impl Into<String>, kind: impl Into<String>) -> Self {
        Self { id: id.into(), kind: kind.into(), ..Self::default() }
    }

    /// Its keys that start with `_`, which are not inputs.
    pub(crate) fn reserved_keys(&self) -> impl Iterator<Item = &str> {
        self.reserved.keys().map(String::as_str)
    }

    /// Sets an input.
    pub fn with(mut self, port: impl Into<String>, value: impl Into<Value>) -> Self {
        self.inputs.insert(port.into(), value.into());
        self
    }

    /// Sets the position on the canvas.
    pub fn at(mut self, place: Point) -> Self {
        self.place = Some(place);
        self
    }

    /// Mutes the node.
    #[cfg(feature = "import")]
    pub(crate) fn mute(&mut self) {
        self.reserved.insert(MUTED.to_owned(), Value::Bool(true));
    }

    /// Whether the node is bypassed, so that an input passes through it unchanged.
    pub fn is_muted(&self) -> bool {
        !self.reserved.is_empty() && self.reserved.get(MUTED) == Some(&Value::Bool(true)) && self.id != OUTPUT
    }

    /// Each wired input with its wire.
    pub fn wires(&self) -> impl Iterator<Item = (&str, &Wire)> {
        self.inputs.iter().filter_map(|(port, value)| Some((port.as_str(), value.as_wire()?)))
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        (&self.id, &self.kind, &self.inputs, self.place, self.thumbnail, &self.reserved)
            == (&other.id, &other.kind, &other.inputs, other.place, other.thumbnail, &other.reserved)
    }
}

/// How the editor previews a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Thumbnail {
    /// On a square.
    Flat,
    /// On a sphere.
    Sphere,
    /// Hidden.
    Folded,
}

/// A shader graph. Change it with [`Graph::apply`].
#[derive(Clone, Debug)]
pub struct Graph {
    /// Each wire whose source exists is an edge, weighted with its position among its node's inputs.
    topology: StableGraph<Arc<Node>, usize>,
    /// Each node's index by its id, in file order.
    ids: OrderedMap<Arc<str>, NodeIndex>,
    params: IndexMap<String, Param>,
    notes: IndexMap<String, Note>,
    scene: Arc<Scene>,
    /// The text that was loaded. Saving patches it, so comments and unknown keys stay.
    source: Arc<str>,
    edited: bool,
    /// Problems in the file that did not stop it from loading.
    parse_errors: Arc<[Diagnostic]>,
    path: Option<PathBuf>,
    /// Set for a material file. The other fields then hold its graph with the overrides applied.
    material: Option<Arc<material::Material>>,
}

impl Default for Graph {
    /// A graph with nothing but an `unlit` output.
    fn default() -> Self {
        let mut graph = Self::bare();
        graph.insert(Node::new(OUTPUT, "unlit"));
        graph
    }
}

impl PartialEq for Graph {
    /// Whether both hold the same nodes, parameters, notes and scene, however their files are written.
    fn eq(&self, other: &Self) -> bool {
        self.ids.len() == other.ids.len()
            && self.nodes().all(|(_, node)| other.node(&node.id) == Some(node))
            && self.params.iter().eq(&other.params)
            && self.notes == other.notes
            && self.scene == other.scene
            && self.material.as_ref().map(|material| &material.contents)
                == other.material.as_ref().map(|material| &material.contents)
    }
}

impl std::ops::Index<NodeIndex> for Graph {
    type Output = Node;
    fn index(&self, index: NodeIndex) -> &Node {
        &self.topology[index]
    }
}

impl Graph {
    fn blank(source: Arc<str>) -> Self {
        Self {
            topology: StableGraph::new(),
            ids: OrderedMap::default(),
            params: IndexMap::new(),
            notes: IndexMap::new(),
            scene: Arc::default(),
            source,
            edited: false,
            parse_errors: Arc::new([]),
            path: None,
            material: None,
        }
    }

    /// A new graph, without even an output.
    fn bare() -> Self {
        Self { edited: true, ..Self::blank(format!("version = {FORMAT_VERSION}\n").into()) }
    }

    /// Builds a graph from its parts, faster than one edit for each would. No two nodes may share an id.
    pub(crate) fn assembled(
        description: &str,
        params: IndexMap<String, Param>,
        nodes: impl IntoIterator<Item = Node>,
        notes: impl IntoIterator<Item = Note>,
    ) -> Self {
        let source = format!("# {description}\nversion = {FORMAT_VERSION}\n").into();
        let named = |(number, note): (usize, Note)| {
            (format!("{}_{}", if note.frame { "frame" } else { "note" }, number + 1), note)
        };
        let mut graph =
            Self { source, params, notes: notes.into_iter().enumerate().map(named).collect(), ..Self::bare() };
        for node in nodes {
            graph.insert(node);
        }
        graph.link_all();
        graph
    }

    /// The file that the graph belongs in, as an absolute path.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Sets the graph's file path, leaving the paths inside it as they are written.
    pub fn with_path(mut self, path: &Path) -> Self {
        self.path = Some(files::absolute(path));
        self
    }

    /// The folder that the graph's paths are relative to.
    pub fn folder(&self) -> PathBuf {
        self.base().map_or(self, |base| base).own_folder()
    }

    /// The folder of the file that was loaded. Differs from [`Graph::folder`] only for a material.
    pub fn own_folder(&self) -> PathBuf {
        match &self.path {
            Some(path) => files::folder_of(path).to_owned(),
            None => files::absolute(Path::new(".")),
        }
    }

    /// A copy that accepts any edit: for a material, its graph with the overrides applied.
    pub(crate) fn unwrapped(&self) -> Self {
        let graph = self.base().map_or(self, |base| base);
        Self { params: self.params.clone(), edited: true, ..graph.clone() }
    }

    /// A copy whose scene has only its lights, its environment and its time.
    pub(crate) fn without_objects(&self) -> Self {
        let Scene { lights, environment, time, .. } = Scene::clone(&self.scene);
        Self { scene: Scene { lights, environment, time, ..Scene::default() }.into(), ..self.unwrapped() }
    }

    pub(crate) fn is_subgraph(&self) -> bool {
        self.node(OUTPUT).is_some_and(|output| output.kind == SUBGRAPH)
    }

    /// What the graph's output is drawn on.
    pub(crate) fn domain(&self) -> Domain {
        self.node(OUTPUT).map_or(Domain::Surface, |output| Domain::of(&output.kind))
    }

    /// The comment with which the file begins.
    pub(crate) fn description(&self) -> String {
        let comment = self.source.trim_start_matches('\u{feff}').lines().map_while(|line| line.strip_prefix('#'));
        // A TOML editor's directive is no part of it.
        comment.filter(|line| !line.starts_with(":schema")).map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// Every node in file order, the output among them.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeIndex, &Node)> {
        self.ids.values().map(|&index| (index, &self[index]))
    }

    /// The node with this id.
    pub fn node(&self, id: &str) -> Option<&Node> {
        self.index_of(id).map(|index| &self[index])
    }

    /// The petgraph index of the node with this id.
    pub fn index_of(&self, id: &str) -> Option<NodeIndex> {
        self.ids.get(id).copied()
    }

    /// The value that the graph gives an input. `None` if the input has its default.
    pub fn input(&self, id: &str, port: &str) -> Option<&Value> {
        self.node(id)?.inputs.get(port)
    }

    /// By name, in file order.
    pub fn params(&self) -> &IndexMap<String, Param> {
        &self.params
    }

    /// Whether a parameter has this name or once had it. A new one that took it would take its overrides too.
    pub(crate) fn is_param_name_taken(&self, name: &str) -> bool {
        self.params.contains_key(name) || self.former_owner(name).is_some()
    }

    /// The parameter that has this among its former names.
    fn former_owner(&self, name: &str) -> Option<&String> {
        let mut params = self.params.iter();
        params.find(|(_, param)| param.former_names.iter().any(|former| former == name)).map(|(owner, _)| owner)
    }

    /// The notes and frames, by id.
    pub fn notes(&self) -> &IndexMap<String, Note> {
        &self.notes
    }

    /// The preview scene.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// The nodes and wires, for petgraph's algorithms. An edge's weight is a position in its target's `inputs`.
    pub fn topology(&self) -> &StableGraph<Arc<Node>, usize> {
        &self.topology
    }

    /// Each node and input that is wired to `source`.
    pub(crate) fn readers(&self, source: NodeIndex) -> impl Iterator<Item = (NodeIndex, &str)> {
        let edges = self.topology.edges_directed(source, Direction::Outgoing);
        edges.filter_map(|edge| Some((edge.target(), self[edge.target()].inputs.get_index(*edge.weight())?.0.as_str())))
    }

    /// For each of a node's wires whose source exists: its position in `inputs`, and the source.
    /// The last input comes first.
    pub(crate) fn sources(&self, reader: NodeIndex) -> impl Iterator<Item = (usize, NodeIndex)> {
        self.topology.edges_directed(reader, Direction::Incoming).map(|edge| (*edge.weight(), edge.source()))
    }

    /// Whether a wire from `from` into `to` would close a loop.
    pub(crate) fn would_cycle(&self, from: NodeIndex, to: NodeIndex) -> bool {
        petgraph::algo::has_path_connecting(&self.topology, to, from, None)
    }

    /// Problems in the file's structure that did not stop it from loading.
    pub(crate) fn parse_errors(&self) -> &[Diagnostic] {
        &self.parse_errors
    }

    fn insert(&mut self, node: Node) -> NodeIndex {
        let id = node.id.as_str().into();
        let index = self.topology.add_node(Arc::new(node));
        self.ids.insert(id, index);
        index
    }

    fn link_all(&mut self) {
        for position in 0..self.ids.len() {
            self.link(self.ids[position]);
        }
    }

    /// Makes the edges into `index` match its wires.
    fn link(&mut self, index: NodeIndex) {
        while let Some(edge) = self.topology.edges_directed(index, Direction::Incoming).next() {
            self.topology.remove_edge(edge.id());
        }
        let node = self.topology[index].clone();
        for (position, value) in node.inputs.values().enumerate() {
            if let Some(source) = value.as_wire().and_then(|wire| self.index_of(&wire.node)) {
                self.topology.add_edge(source, index, position);
            }
        }
    }
}
