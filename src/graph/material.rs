//! Material files: a graph, a mesh, and parameter overrides.
//!
//! A material loads as its graph with the overrides applied, so any code that takes a graph also takes a material.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use toml_edit::{Document, DocumentMut, Item};

use super::edit::value_change;
use super::patch::{Fields, keep_line_endings, patch, section};
use super::read::{check_version, entries, syntax_error};
use super::scene::is_mesh_file;
use super::{Change, Edit, EditError, FORMAT_VERSION, Graph, Image, Param, ParamType, Value};
use crate::diagnostic::{Diagnostic, Subject, nearest};
use crate::files::{self, Reads};

const KEYS: [&str; 4] = ["version", "graph", "mesh", "params"];

/// The contents of a material file, with its paths as they are written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct MaterialFile {
    pub graph: String,
    pub mesh: Option<String>,
    pub overrides: IndexMap<String, Value>,
}

/// A loaded material file, with the graph that it names.
#[derive(Clone, Debug)]
pub(super) struct Material {
    pub(crate) contents: MaterialFile,
    pub(crate) base: Arc<Graph>,
    source: Arc<str>,
    warnings: Vec<Diagnostic>,
}

impl MaterialFile {
    fn parse(source: &Arc<str>) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let document = Document::parse(&**source).map_err(|error| syntax_error(source, &error))?;
        let mut warnings: Vec<Diagnostic> = check_version(source, document.get("version"))?.into_iter().collect();
        let at = |key: &str, problem: Diagnostic| {
            problem.at(source, document.key(key).and_then(toml_edit::Key::span).unwrap_or_default())
        };
        let path = |key: &str| {
            document
                .get(key)
                .map(|item| {
                    item.as_str()
                        .map(str::to_owned)
                        .ok_or_else(|| at(key, Diagnostic::error(format!("`{key}` must be a path in quotes"))))
                })
                .transpose()
        };
        let graph = path("graph")?.ok_or_else(|| {
            at("graph", Diagnostic::error("a material needs a `graph`").help("write `graph = \"NAME.graph.toml\"`"))
        })?;
        if document.get("params").is_some_and(|params| !params.is_table_like()) {
            return Err(at("params", Diagnostic::error("`params` must be a table")));
        }
        for (key, _) in document
            .iter()
            .filter(|(key, item)| !KEYS.contains(key) && (item.is_value() || nearest(key, KEYS).is_some()))
        {
            warnings.push(at(
                key,
                Diagnostic::error(format!("`{key}` is ignored"))
                    .help("overrides go under `[params]`")
                    .suggest(key, KEYS)
                    .into_warning(),
            ));
        }
        let overrides = document
            .get("params")
            .into_iter()
            .flat_map(entries)
            .map(|(name, item)| (name.to_owned(), Value::from_item(item)));
        Ok((Self { graph, mesh: path("mesh")?, overrides: overrides.collect() }, warnings))
    }

    /// The override key for a parameter: its name, or else its latest former name that no other parameter now has.
    fn key_of(&self, base: &Graph, name: &str) -> Option<&String> {
        let former =
            base.params.get(name)?.former_names.iter().rev().filter(|former| !base.params.contains_key(*former));
        [name].into_iter().chain(former.map(String::as_str)).find_map(|key| Some(self.overrides.get_key_value(key)?.0))
    }

    fn fields(&self) -> [Fields; 2] {
        let paths = [("graph", Some(&self.graph)), ("mesh", self.mesh.as_ref())]
            .into_iter()
            .filter_map(|(key, path)| Some((key.to_owned(), path?.into())));
        [paths.collect(), self.overrides.iter().map(|(name, value)| (name.clone(), value.to_toml())).collect()]
    }
}

impl Material {
    pub(crate) fn to_text(&self) -> String {
        let loaded = MaterialFile::parse(&self.source).ok().zip(self.source.parse::<DocumentMut>().ok());
        let Some(((before, _), mut document)) = loaded.filter(|((before, _), _)| *before != self.contents) else {
            return self.source.to_string();
        };
        let [old_paths, old_overrides] = before.fields();
        let [paths, overrides] = self.contents.fields();
        patch(document.as_table_mut(), &old_paths, paths);
        patch(section(document.as_table_mut(), "params"), &old_overrides, overrides);
        keep_line_endings(&self.source, document.to_string())
    }

    /// Points a diagnostic at the line of the override `key`.
    fn locate(&self, problem: Diagnostic, key: &str, path: &Path) -> Diagnostic {
        let text: Arc<str> = self.to_text().into();
        let span = |document: Document<&str>| document.get("params").and_then(Item::as_table_like)?.key(key)?.span();
        problem.in_file(path).at(&text, Document::parse(&*text).ok().and_then(span).unwrap_or_default())
    }

    /// The base graph with the overrides applied. `path` is the material file.
    pub(crate) fn into_graph(self, path: &Path) -> Graph {
        let base = &self.base;
        let mut graph = Graph::clone(base);
        let mut parse_errors: Vec<Diagnostic> =
            self.warnings.iter().map(|warning| warning.clone().in_file(path)).collect();
        let mut unused: Vec<&String> = self.contents.overrides.keys().collect();
        for (name, param) in &mut graph.params {
            let Some(key) = self.contents.key_of(base, name) else {
                if let Some(reused) = param.former_names.iter().find(|key| self.contents.overrides.contains_key(*key)) {
                    let problem =
                        Diagnostic::error(format!("`{reused}` is a parameter, and the former name of `{name}`"));
                    let help =
                        format!("write `{name}` if that is meant, or else remove `{reused}` from its `former_names`");
                    parse_errors.push(self.locate(problem.help(help).into_warning(), reused, path));
                }
                continue;
            };
            unused.retain(|other| *other != key);
            match param.overridden(self.contents.overrides[key].clone(), files::folder_of(path), &base.folder()) {
                Ok(overridden) => *param = overridden,
                Err(why) => parse_errors.push(self.locate(
                    Diagnostic::error(why).on(Subject::param(name, Some("default"))),
                    key,
                    path,
                )),
            }
        }
        for key in unused {
            // A near miss is a typo, so an error. Any other name may be a parameter that the graph has dropped.
            let problem = Diagnostic::error(format!("`{}` has no parameter `{key}`", self.contents.graph))
                .choices(key, base.params.keys());
            parse_errors.push(self.locate(
                if nearest(key, base.params.keys()).is_some() { problem } else { problem.into_warning() },
                key,
                path,
            ));
        }
        graph.parse_errors = base.parse_errors.iter().cloned().chain(parse_errors).collect();
        Graph { path: Some(path.to_owned()), material: Some(self.into()), ..graph }
    }
}

impl Graph {
    pub(super) fn parse_material(text: &str, path: &Path, reads: &mut Reads) -> Result<Self, Diagnostic> {
        let source: Arc<str> = text.into();
        let (contents, warnings) = MaterialFile::parse(&source).map_err(|problem| problem.in_file(path))?;
        let file = files::resolve(files::folder_of(path), &contents.graph);
        let text = match files::graph_name(&file) {
            Some(_) => reads.read_text(&file).map_err(|error| Diagnostic::unreadable(&file, &error)),
            None => Err(Diagnostic::error(format!("`{}` is not a graph", contents.graph))
                .help("a graph's name ends in `.graph.toml`")),
        };
        let base = Self::parse_at(&text.map_err(|problem| problem.in_file(path))?, &file, reads)?;
        Ok(Material { contents, base: base.into(), source, warnings }.into_graph(path))
    }

    /// A new material of this graph, which overrides nothing yet.
    pub(crate) fn new_material(&self, path: &Path) -> Self {
        self.material_with(path, IndexMap::new())
    }

    /// A new material of this graph with these values, by parameter name. Images' paths are relative to the graph.
    /// A value that equals the default is no override.
    pub(crate) fn material_with(&self, path: &Path, values: IndexMap<String, Value>) -> Self {
        let base = self.material.as_ref().map_or_else(|| Arc::new(self.clone()), |material| material.base.clone());
        let folder = files::folder_of(path);
        let graph = files::relative(base.path().unwrap_or(path), folder);
        let source = format!("version = {FORMAT_VERSION}\ngraph = {}\n", toml_edit::Value::from(&graph)).into();
        let to_override = |(name, value): (String, Value)| {
            let param = base.params.get(&name).filter(|param| param.value().as_ref() != Some(&value))?;
            let image = value.as_image().map(|image| param.override_value(image, &base.folder(), folder));
            Some((name, image.unwrap_or(value)))
        };
        let overrides = values.into_iter().filter_map(to_override).collect();
        let contents = MaterialFile { graph, mesh: None, overrides };
        Material { contents, base, source, warnings: Vec::new() }.into_graph(path)
    }

    /// For a material, the graph that it names.
    pub(crate) fn base(&self) -> Option<&Arc<Self>> {
        self.material.as_ref().map(|material| &material.base)
    }

    /// Whether neither its scene nor a material says what it is shown on.
    pub(crate) fn names_no_mesh(&self) -> bool {
        self.scene().objects.is_empty() && self.mesh().is_none()
    }

    /// A material's own mesh: a file, or a built-in shape's name.
    pub(crate) fn mesh(&self) -> Option<PathBuf> {
        let mesh = self.material.as_ref()?.contents.mesh.as_ref()?;
        Some(if is_mesh_file(mesh) { files::resolve(&self.own_folder(), mesh) } else { mesh.into() })
    }

    /// Whether this is a material that overrides the parameter.
    pub(crate) fn is_overridden(&self, param: &str) -> bool {
        self.material.as_ref().is_some_and(|material| material.contents.key_of(&material.base, param).is_some())
    }

    /// This material applied to `base`, a newer version of its graph. Anything else is returned unchanged.
    pub(crate) fn on_base(&self, base: &Arc<Self>) -> Self {
        match (self.material.as_deref(), self.path()) {
            (Some(material), Some(path)) if material.base.path == base.path => {
                Material { base: base.clone(), ..material.clone() }.into_graph(path)
            }
            _ => self.clone(),
        }
    }

    /// Locates a problem with an overridden parameter in the material file, and any other in the graph's file.
    pub(super) fn locate_in_material(&self, material: &Material, problems: &mut [Diagnostic]) {
        for problem in problems.iter_mut().filter(|problem| problem.file.is_none()) {
            if let (Subject::Param { name, .. }, Some(path)) = (&problem.subject, self.path())
                && let Some(key) = material.contents.key_of(&material.base, name)
            {
                *problem = material.locate(problem.clone(), key, path);
            }
        }
        material.base.locate(problems);
    }

    /// Setting a parameter overrides it, and removing one removes the override.
    pub(super) fn apply_to_material(&mut self, mut material: Material, edit: Edit) -> Result<Change, EditError> {
        let folder = self.own_folder();
        let base = material.base.clone();
        let key = |name: &String| material.contents.key_of(&base, name).unwrap_or(name).clone();
        match edit {
            Edit::SetMesh(mesh) => material.contents.mesh = mesh,
            Edit::RemoveParam(name) => _ = material.contents.overrides.shift_remove(&key(&name)),
            Edit::SetParam { name, param } => {
                let base_param = base.params.get(&name).ok_or(EditError::Material)?;
                let value = match param.image() {
                    Some(image) => base_param.override_value(image, &base.folder(), &folder),
                    None => param.value().ok_or(EditError::Material)?,
                };
                material.contents.overrides.insert(key(&name), value);
            }
            _ => return Err(EditError::Material),
        }
        let overridden = material.into_graph(self.path().unwrap_or(&folder));
        let changes = self
            .params
            .values()
            .zip(overridden.params.values())
            .map(|(old, new)| value_change(old.default.as_ref(), new.default.as_ref()));
        let at_least = if self.parse_errors.len() != overridden.parse_errors.len() {
            Change::Structure
        } else if *self != overridden {
            Change::Layout
        } else {
            Change::Nothing
        };
        let change = changes.fold(at_least, Change::max);
        *self = overridden;
        Ok(change)
    }
}

impl Graph {
    /// The parameter that a program or a command line names, by its current name or a former one.
    pub(crate) fn named_param(&self, name: &str) -> Result<&Param, Diagnostic> {
        let unknown = || Diagnostic::error(format!("unknown parameter `{name}`")).choices(name, self.params().keys());
        self.params().get(self.current_name(name)).ok_or_else(unknown)
    }

    fn current_name<'n>(&'n self, name: &'n str) -> &'n str {
        self.former_owner(name).filter(|_| !self.params.contains_key(name)).map_or(name, String::as_str)
    }

    /// Gives a parameter a value, as a material would. An image's path is relative to the current folder.
    pub(crate) fn assign(&mut self, name: &str, value: Value) -> Result<(), Diagnostic> {
        let refused = |why: String| Diagnostic::error(why).on(Subject::param(name, None));
        let current_folder = files::absolute(Path::new("."));
        let param = self.named_param(name)?.overridden(value, &current_folder, &self.folder()).map_err(refused)?;
        self.apply(Edit::SetParam { name: self.current_name(name).to_owned(), param })
            .map(drop)
            .map_err(|error| refused(error.to_string()))
    }
}

impl Param {
    /// The parameter with another value. An image's path is relative to `from`, and the image inherits the default's
    /// colour space and matcap flag.
    pub(crate) fn overridden(&self, value: Value, from: &Path, graph_folder: &Path) -> Result<Self, String> {
        let Some(kind) = self.kind else { return Ok(self.clone()) };
        kind.check(&value)?;
        let Some(mut image) = value.as_image().filter(|_| kind == ParamType::Texture) else {
            return Ok(self.clone().with_default(value));
        };
        image.file = image.file.map(|file| files::relative(&files::resolve(from, &file), graph_folder));
        Ok(self.clone().with_default(image.or_settings_of(&self.inherited()).into()))
    }

    fn inherited(&self) -> Image {
        let image = self.image().unwrap_or_default();
        Image { color_space: image.color_space.or(image.slot.map(|slot| slot.color_space())), ..image }
    }

    /// The shortest value that [`Param::overridden`] turns into `image`.
    fn override_value(&self, mut image: Image, graph_folder: &Path, own_folder: &Path) -> Value {
        image.file = image.file.map(|file| files::relative(&files::resolve(graph_folder, &file), own_folder));
        image.without_settings_of(&self.inherited()).shortest()
    }
}
