//! Node definitions: the built-in ones, and users' own files.

mod brackets;
mod builtin;
mod code;
pub(crate) mod definition;
mod docs;
mod float_literals;
mod functions;
mod geometry;
mod inline_code;
mod limits;
mod loops;
mod node_file;
mod outputs;
pub(crate) mod passes;
mod pasted_code;
mod ports;
mod schema;
mod seamless;
pub(crate) mod search;
mod sections;
pub(crate) mod source;
mod subgraph;
mod translated;
pub(crate) mod types;
mod validation;

use std::collections::{BTreeSet, HashMap};

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use crate::diagnostic::Diagnostic;
pub(crate) use crate::files::NODES_FOLDER;
use crate::files::{self, Reads};
use crate::frontend::SourceFile;
use crate::graph::{Graph, Node, SCREEN, SPRITE, SUBGRAPH};
pub(crate) use code::*;
pub(crate) use definition::*;
pub(crate) use geometry::{GEOMETRY, Geometry};
pub(crate) use loops::statements;
pub(crate) use outputs::{BLENDS, CULLS};
#[cfg(feature = "import")]
pub(crate) use outputs::{CAST_SHADOWS, DEPTH_WRITES, RECEIVE_SHADOWS, SURFACE_BLENDS, SURFACE_DEPTH_TESTS};
pub(crate) use passes::{DEPTH_TESTS, MAX_PADDING, MAX_PASS_SIZE, PassKind};
pub(crate) use pasted_code::{PastedCode, is_shadertoy};
pub(crate) use schema::{LitInput, SceneField, SceneFields, SurfaceField};
pub(crate) use search::Search;
pub(crate) use subgraph::{geometry_of, read as subgraph_node};
pub(crate) use translated::is_included_by_sibling;
use translated::{IncludedFiles, Includer};
pub(crate) use types::{TextureShape, Type};
pub(crate) use validation::validate;

/// WGSL functions that take an anisotropic sample with a trilinear sampler.
pub(crate) const ANISOTROPIC_SAMPLING: &str = include_str!("anisotropy.wgsl");

/// The types that a graph's `[output]` can have.
pub(crate) const OUTPUT_TYPES: [&str; 6] = ["unlit", "lit", "custom_lit", SPRITE, SCREEN, SUBGRAPH];

/// The size of the inline-code cache. Typing adds an entry at every pause, so it is cleared when full.
const MAX_INLINE_NODES: usize = 4096;

type Parsed = Result<Arc<NodeDef>, Diagnostic>;

/// Everything that an inline-code node's definition depends on.
#[derive(Debug, PartialEq, Eq, Hash)]
struct InlineKey {
    kind: InlineCode,
    text: String,
    port_types: Vec<Type>,
    /// Where its `#include`s are looked for.
    folder: Option<PathBuf>,
}

/// An inline-code node's definition, with the files that its code includes.
#[derive(Debug)]
struct ParsedInline {
    included: IncludedFiles,
    def: Parsed,
}

/// The graph's folder, for inline code that may include files, and the record of those that it reads.
pub(crate) struct IncludeFolder<'r> {
    pub folder: PathBuf,
    pub reads: &'r mut Reads,
}

/// A node file's definition, with the text that it was parsed from.
#[derive(Debug)]
struct ParsedFile {
    text: String,
    included: IncludedFiles,
    def: Parsed,
}

/// Finds nodes by name or path. A user's file is read on every use and parsed when its text changes.
#[derive(Debug, Default)]
pub struct Library {
    parsed: Mutex<HashMap<PathBuf, ParsedFile>>,
    inline_nodes: Mutex<HashMap<InlineKey, ParsedInline>>,
    unsaved: Mutex<HashMap<PathBuf, Unsaved>>,
}

/// An editor's version of a graph file.
#[derive(Clone, Debug)]
struct Unsaved {
    graph: Arc<Graph>,
    /// Changes with every edit.
    version: u64,
    /// Set if it is a subgraph.
    def: Option<Arc<NodeDef>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Library {
    /// The definition of the node type `kind`, for a graph in the searched folder.
    ///
    /// An error with its `file` set is in the node file, and not in the graph.
    #[doc(hidden)]
    pub fn find(&self, kind: &str, search: &Search, reads: &mut Reads) -> Parsed {
        if let Some(path) = search.file_of(kind, reads) {
            return self.load(&path, reads);
        }
        builtin::get(kind).unwrap_or_else(|| Err(unknown(kind, search)))
    }

    /// Reads one node file or subgraph.
    pub(crate) fn load(&self, path: &Path, reads: &mut Reads) -> Parsed {
        let bytes = reads.read(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
        let text = files::decode_text(&bytes).into_owned();
        if let Some(def) = locked(&self.unsaved).get(path).and_then(|unsaved| unsaved.def.clone()) {
            return Ok(def);
        }
        let mut parsed = locked(&self.parsed);
        if let Some(file) = parsed.get(path).filter(|file| file.text == text && file.included.are_current(reads)) {
            return file.def.clone();
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut included = IncludedFiles::default();
        let def = if files::graph_name(path).is_some() {
            Graph::parse_at(&text, path, reads).and_then(|graph| subgraph::read(graph.into()))
        } else if let Some(language) = translated::language_of(path) {
            let main = SourceFile { path: path.to_owned(), text: text.clone() };
            let mut includer = Includer::new(Some(reads));
            let def = includer.read(language, &name, "project", main);
            included = includer.into_included();
            def
        } else {
            node_file::read(&name, "project", &text, true)
        };
        let def = def
            .map(|def| NodeDef { file: Some(path.to_owned()), ..def }.into())
            .map_err(|problem| problem.or_in_file(path));
        parsed.insert(path.to_owned(), ParsedFile { text, included, def: def.clone() });
        def
    }

    /// Reads a graph or a material, unless there is an unsaved version of it.
    pub(crate) fn graph(&self, path: &Path, reads: &mut Reads) -> Result<Arc<Graph>, Diagnostic> {
        let unsaved = locked(&self.unsaved).get(path).cloned();
        match unsaved {
            Some(Unsaved { graph, version, .. }) => {
                reads.note_unsaved(path, version);
                Ok(graph)
            }
            None => Graph::load_recorded(path, reads).map(Arc::new),
        }
    }

    /// Uses these graphs, each with its version, in place of their files.
    pub(crate) fn set_unsaved(&self, graphs: impl IntoIterator<Item = (Arc<Graph>, u64)>) {
        let entries = graphs.into_iter().filter_map(|(graph, version)| {
            let def = subgraph::read(graph.clone()).ok().map(Arc::new);
            Some((graph.path()?.to_owned(), Unsaved { graph, version, def }))
        });
        *locked(&self.unsaved) = entries.collect();
    }

    /// A library with empty caches and the same unsaved graphs.
    pub(crate) fn forked(&self) -> Self {
        Self { unsaved: locked(&self.unsaved).clone().into(), ..Self::default() }
    }

    /// Like [`Library::written_in`], for code that includes no file.
    pub(crate) fn written(&self, base: &NodeDef, kind: InlineCode, text: &str, types: Vec<Type>) -> Parsed {
        self.written_in(base, kind, text, types, None)
    }

    /// Compiles an inline-code node with this text and these input types. The result is cached until a file that it
    /// includes changes.
    pub(crate) fn written_in(
        &self,
        base: &NodeDef,
        kind: InlineCode,
        text: &str,
        types: Vec<Type>,
        includes: Option<IncludeFolder<'_>>,
    ) -> Parsed {
        let mut cache = locked(&self.inline_nodes);
        if cache.len() > MAX_INLINE_NODES {
            cache.clear();
        }
        let (folder, mut reads) = includes.map(|includes| (includes.folder, includes.reads)).unzip();
        let key = InlineKey { kind, text: text.to_owned(), port_types: types, folder };
        if let Some(known) = cache.get(&key)
            && reads.as_deref_mut().is_none_or(|reads| known.included.are_current(reads))
        {
            return known.def.clone();
        }
        let mut includer = Includer::new(reads);
        let def = kind.define(base, text, &key.port_types, key.folder.as_deref(), &mut includer).map(Arc::new);
        cache.insert(key, ParsedInline { included: includer.into_included(), def: def.clone() });
        def
    }

    /// The definition of a graph's `[output]` node.
    pub fn output(&self, node: &Node) -> Parsed {
        static UNLIT: LazyLock<Arc<NodeDef>> = LazyLock::new(outputs::unlit);
        static LIT: LazyLock<Parsed> = LazyLock::new(outputs::lit);
        static CUSTOM_LIT: LazyLock<Parsed> = LazyLock::new(outputs::custom_lit);
        static ON_SPRITE: LazyLock<Arc<NodeDef>> = LazyLock::new(outputs::sprite);
        static ON_SCREEN: LazyLock<Arc<NodeDef>> = LazyLock::new(outputs::screen);
        match node.kind.as_str() {
            "unlit" => Ok(UNLIT.clone()),
            "lit" => LIT.clone(),
            "custom_lit" => CUSTOM_LIT.clone(),
            SPRITE => Ok(ON_SPRITE.clone()),
            SCREEN => Ok(ON_SCREEN.clone()),
            SUBGRAPH => Ok(subgraph::results(node).into()),
            "" => Err(Diagnostic::error("it needs a `type`").choices("", OUTPUT_TYPES)),
            kind => Err(Diagnostic::error(format!("unknown output type `{kind}`")).choices(kind, OUTPUT_TYPES)),
        }
    }

    /// Every name that a graph in `folder` can give as a node's `type`, sorted.
    pub fn names(&self, folder: &Path) -> BTreeSet<String> {
        names(&Search::new(folder.to_owned()))
    }

    /// Every node that a graph in `folder` can name, and the problems of those that do not load.
    /// A file that is only there to be included is neither.
    #[doc(hidden)]
    pub fn all(&self, folder: &Path, reads: &mut Reads) -> (Vec<Arc<NodeDef>>, Vec<Diagnostic>) {
        let search = Search::new(folder.to_owned());
        let mut defs = Vec::new();
        let mut problems = Vec::new();
        for name in names(&search) {
            search.note_absent(&name, reads);
            match self.find(&name, &search, reads) {
                Ok(def) => defs.push(def),
                Err(problem) => {
                    // A file that hides a built-in node is reported even so, since that node is then missing.
                    let file = search.file_of(&name, reads).filter(|_| builtin::get(&name).is_none());
                    if !file.is_some_and(|file| is_included_by_sibling(&file, reads)) {
                        problems.push(problem);
                    }
                }
            }
        }

        defs.sort_by(|a, b| a.category.cmp(&b.category));
        (defs, problems)
    }
}

/// The built-in nodes, sorted by name.
#[doc(hidden)]
pub fn built_in() -> impl Iterator<Item = Arc<NodeDef>> {
    builtin::names().filter_map(built_in_node)
}

/// The built-in node with this name.
pub(crate) fn built_in_node(name: &str) -> Option<Arc<NodeDef>> {
    builtin::get(name)?.ok()
}

fn names(search: &Search) -> BTreeSet<String> {
    builtin::names().map(str::to_owned).chain(search.names().map(str::to_owned)).collect()
}

fn unknown(kind: &str, search: &Search) -> Diagnostic {
    if kind.is_empty() {
        return Diagnostic::error("it needs a `type`").help("`matsmith nodes` lists them");
    }
    let problem = Diagnostic::error(format!("unknown node type `{kind}`"));
    match built_in().find(|def| def.synonyms.iter().any(|synonym| synonym.eq_ignore_ascii_case(kind))) {
        Some(def) => problem.help(format!("did you mean `{}`?", def.name)),
        None => problem.help("`matsmith nodes` lists them").suggest(kind, names(search)),
    }
}

/// A name as a title: `matcap_uv` becomes `Matcap UV`.
pub(crate) fn title_of(name: &str) -> String {
    let word = |word: &str| match word {
        "uv" | "rgb" | "rgba" | "hsv" | "hsl" | "lod" | "xy" | "xyz" | "xyzw" | "2d" | "3d" | "id" | "ggx" | "lut"
        | "pbr" | "cdl" | "aces" | "wgsl" | "hlsl" | "glsl" | "ior" | "ddx" | "ddy" | "ddxy" => word.to_uppercase(),
        // Such as `iResolution`, from HLSL or GLSL.
        _ if word.contains(char::is_uppercase) => word.to_owned(),
        _ => word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect(),
    };
    name.split('_').filter(|word| !word.is_empty()).map(word).collect::<Vec<_>>().join(" ")
}
