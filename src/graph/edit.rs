//! Edits, through which every change to a [`Graph`] is made.

use std::sync::Arc;

use super::{Graph, MUTED, Node, NodeIndex, Note, OUTPUT, Param, Point, Scene, Thumbnail, Value};
use crate::diagnostic::{Diagnostic, Subject};

/// One change to a graph, for [`Graph::apply`].
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Adds a node, whose id must be free.
    AddNode(Node),
    /// Removes a node and the wires from its outputs.
    RemoveNode(String),
    /// Changes a node's id, and every wire that names it.
    RenameNode {
        /// The present id.
        from: String,
        /// The new id.
        to: String,
    },
    /// Makes a node another type of node.
    SetType {
        /// The node's id.
        node: String,
        /// The new type's name.
        kind: String,
    },
    /// Bypasses a node, or makes it work again.
    SetMuted {
        /// The node's id.
        node: String,
        /// Whether it is bypassed.
        is_muted: bool,
    },
    /// `None` returns the input to its default.
    SetInput {
        /// The node's id.
        node: String,
        /// The input's name.
        port: String,
        /// A value, a wire or a parameter.
        value: Option<Value>,
    },
    /// Renames an input, keeping its value and its order among the others.
    RenameInput {
        /// The node's id.
        node: String,
        /// The present name.
        from: String,
        /// The new name.
        to: String,
    },
    /// Moves a node on the canvas.
    Place {
        /// The node's id.
        node: String,
        /// Its top left corner on the canvas.
        at: Point,
    },
    /// Chooses how the editor previews a node.
    SetThumbnail {
        /// The node's id.
        node: String,
        /// `None` leaves the choice to the editor.
        thumbnail: Option<Thumbnail>,
    },
    /// Adds a parameter, or replaces its settings.
    SetParam {
        /// The parameter's name.
        name: String,
        /// Its whole definition.
        param: Param,
    },
    /// Removes a parameter. Inputs that used it take its default, so the result is unchanged.
    RemoveParam(String),
    /// Changes a parameter's name, and every input that reads it.
    RenameParam {
        /// The present name.
        from: String,
        /// The new name.
        to: String,
    },
    /// Changes the order of the parameters.
    MoveParam {
        /// The parameter's name.
        name: String,
        /// Its new position.
        index: usize,
    },
    /// `None` removes the note.
    SetNote {
        /// The note's id.
        id: String,
        /// `None` removes it.
        note: Option<Note>,
    },
    /// Sets a material file's mesh. A graph refuses this edit.
    SetMesh(Option<String>),
    /// Replaces the preview scene.
    SetScene(Arc<Scene>),
}

impl Edit {
    /// The edit that sets an input.
    pub fn set(node: &str, port: &str, value: impl Into<Value>) -> Self {
        Self::SetInput { node: node.to_owned(), port: port.to_owned(), value: Some(value.into()) }
    }

    /// The edit that returns an input to its default.
    pub fn unset(node: &str, port: &str) -> Self {
        Self::SetInput { node: node.to_owned(), port: port.to_owned(), value: None }
    }
}

/// How much an edit changed, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// The graph is as it was.
    #[default]
    Nothing,
    /// Only what the editor shows.
    Layout,
    /// Values that the preview shader reads from a buffer, so nothing is recompiled.
    Values,
    /// Anything that may need another shader or texture.
    Structure,
}

/// Why an edit was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    /// No node has this id.
    #[error("there is no node `{0}`")]
    NoNode(String),
    /// No parameter has this name.
    #[error("there is no parameter `{0}`")]
    NoParam(String),
    /// The id or the name is in use.
    #[error("the name `{0}` is taken")]
    Taken(String),
    /// Materials may still set another parameter by this name.
    #[error("`{name}` is a former name of `{owner}`; to reuse it, remove it from Former Names")]
    FormerName {
        /// The name that was asked for.
        name: String,
        /// The parameter that had it.
        owner: String,
    },
    /// The id or the name is not allowed.
    #[error("a name cannot be empty or hold a dot")]
    BadName,
    /// The edit does not apply to the output.
    #[error("the output cannot be removed or renamed")]
    Output,
    /// The document is a material, which only overrides values.
    #[error("a material only sets its graph's parameters; open the graph to change that")]
    Material,
    /// The edit applies only to a material.
    #[error("only a material names a mesh")]
    Mesh,
    /// The file's scene has an error, which an edit would overwrite.
    #[error("the file's `[scene]` has an error; fix that first")]
    BrokenScene,
}

impl Graph {
    /// Makes one edit. A refused edit changes nothing.
    pub fn apply(&mut self, edit: Edit) -> Result<Change, EditError> {
        if let Some(material) = self.material.as_deref() {
            return self.apply_to_material(material.clone(), edit);
        }
        let change = match edit {
            Edit::SetMesh(_) => return Err(EditError::Mesh),
            Edit::SetScene(scene) => self.set_scene(scene)?,
            Edit::AddNode(node) => self.add_node(node)?,
            Edit::RemoveNode(id) => self.remove_node(&id)?,
            Edit::RenameNode { from, to } => self.rename_node(&from, &to)?,
            Edit::SetType { node, kind } => replace(&mut self.node_mut(&node)?.kind, kind, Change::Structure),
            Edit::SetMuted { node, is_muted } => self.set_muted(&node, is_muted)?,
            Edit::SetInput { node, port, value } => self.set_input(&node, port, value)?,
            Edit::RenameInput { node, from, to } => self.rename_input(&node, &from, to)?,
            Edit::Place { node, at } => replace(&mut self.node_mut(&node)?.place, Some(at), Change::Layout),
            Edit::SetThumbnail { node, thumbnail } => {
                replace(&mut self.node_mut(&node)?.thumbnail, thumbnail, Change::Layout)
            }
            Edit::SetParam { name, param } => self.set_param(name, param)?,
            Edit::RemoveParam(name) => self.remove_param(&name)?,
            Edit::RenameParam { from, to } => self.rename_param(&from, to)?,
            Edit::MoveParam { name, index } => {
                let from = self.params.get_index_of(&name).ok_or(EditError::NoParam(name))?;
                let to = index.min(self.params.len() - 1);
                self.params.move_index(from, to);
                if from == to { Change::Nothing } else { Change::Structure }
            }
            Edit::SetNote { id, note } => {
                let old = match note.clone() {
                    Some(note) => self.notes.insert(id, note),
                    None => self.notes.shift_remove(&id),
                };
                if old == note { Change::Nothing } else { Change::Layout }
            }
        };
        self.edited |= change != Change::Nothing;
        Ok(change)
    }

    pub(super) fn node_mut(&mut self, id: &str) -> Result<&mut Node, EditError> {
        let index = self.existing(id)?;
        Ok(Arc::make_mut(&mut self.topology[index]))
    }

    fn existing(&self, id: &str) -> Result<NodeIndex, EditError> {
        self.index_of(id).ok_or_else(|| EditError::NoNode(id.to_owned()))
    }

    fn add_node(&mut self, node: Node) -> Result<Change, EditError> {
        if node.id != OUTPUT || self.node(OUTPUT).is_some() {
            check_name(&node.id, self.ids.contains_key(node.id.as_str()))?;
        }
        let index = self.insert(Node { origin: None, ..node });
        self.link(index);
        self.link_readers_of(index);
        Ok(Change::Structure)
    }

    /// Adds edges for the wires that named `source` before it existed.
    fn link_readers_of(&mut self, source: NodeIndex) {
        let id = &self[source].id;
        let reads_it = |node: &Node| node.wires().any(|(_, wire)| wire.node == *id);
        let readers: Vec<NodeIndex> = self.nodes().filter(|(_, node)| reads_it(node)).map(|(index, _)| index).collect();
        for reader in readers {
            self.link(reader);
        }
    }

    fn remove_node(&mut self, id: &str) -> Result<Change, EditError> {
        if id == OUTPUT {
            return Err(EditError::Output);
        }
        let index = self.existing(id)?;
        for reader in self.readers(index).map(|(reader, _)| reader).collect::<Vec<_>>() {
            let inputs = &mut Arc::make_mut(&mut self.topology[reader]).inputs;
            inputs.retain(|_, value| value.as_wire().is_none_or(|wire| wire.node != id));
            self.link(reader);
        }
        self.topology.remove_node(index);
        self.ids.shift_remove(id);
        self.clear_parse_errors(|error| error.subject == Subject::node(id));
        Ok(Change::Structure)
    }

    fn rename_node(&mut self, from: &str, to: &str) -> Result<Change, EditError> {
        let index = self.existing(from)?;
        if from == to {
            return Ok(Change::Nothing);
        } else if from == OUTPUT {
            return Err(EditError::Output);
        }
        check_name(to, self.ids.contains_key(to))?;
        self.rewrite_inputs(|value| {
            value.as_wire().filter(|wire| wire.node == from).map(|wire| Value::wire(to, wire.port.as_deref()))
        });
        to.clone_into(&mut self.node_mut(from)?.id);
        if let Some((position, ..)) = self.ids.shift_remove_full(from) {
            self.ids.shift_insert(position, to.into(), index);
        }
        self.link_readers_of(index);
        self.clear_parse_errors(|error| error.subject == Subject::node(from));
        Ok(Change::Structure)
    }

    fn set_muted(&mut self, id: &str, is_muted: bool) -> Result<Change, EditError> {
        let node = self.node_mut(id)?;
        if node.is_muted() == is_muted || id == OUTPUT {
            return Ok(Change::Nothing);
        }
        if is_muted {
            node.reserved.insert(MUTED.to_owned(), Value::Bool(true));
        } else {
            node.reserved.shift_remove(MUTED);
        }
        Ok(Change::Structure)
    }

    fn set_input(&mut self, id: &str, port: String, value: Option<Value>) -> Result<Change, EditError> {
        let index = self.existing(id)?;
        let change = value_change(self[index].inputs.get(&port), value.as_ref());
        let inputs = &mut self.node_mut(id)?.inputs;
        match value {
            Some(value) => inputs.insert(port, value),
            None => inputs.shift_remove(&port),
        };
        if change == Change::Structure {
            self.link(index);
        }
        Ok(change)
    }

    fn rename_input(&mut self, id: &str, from: &str, to: String) -> Result<Change, EditError> {
        let index = self.existing(id)?;
        let Some(position) = self[index].inputs.get_index_of(from).filter(|_| from != to) else {
            return Ok(Change::Nothing);
        };
        check_name(&to, self[index].inputs.contains_key(&to))?;
        self.node_mut(id)?.inputs.replace_index(position, to).map_err(|(_, to)| EditError::Taken(to))?;
        self.link(index);
        Ok(Change::Structure)
    }

    /// A scene that failed to parse exists only in the file's text, which saving a new scene would overwrite.
    fn set_scene(&mut self, scene: Arc<Scene>) -> Result<Change, EditError> {
        if self.parse_errors.iter().any(|error| error.is_error() && matches!(error.subject, Subject::Scene(_))) {
            return Err(EditError::BrokenScene);
        }
        Ok(replace(&mut self.scene, scene, Change::Structure))
    }

    fn set_param(&mut self, name: String, mut param: Param) -> Result<Change, EditError> {
        let Some(old) = self.params.get_mut(&name) else {
            check_name(&name, false)?;
            self.params.insert(name, Param { origin: None, ..param });
            return Ok(Change::Structure);
        };
        param.origin.clone_from(&old.origin);
        let change =
            if old.kind != param.kind || old.options != param.options || old.image_settings() != param.image_settings()
            {
                Change::Structure
            } else {
                let at_least = if *old == param { Change::Nothing } else { Change::Layout };
                value_change(old.default.as_ref(), param.default.as_ref()).max(at_least)
            };
        // Changing a key clears the parse errors about it.
        let changed_keys = [
            (None, old.kind != param.kind),
            (Some("type"), old.kind != param.kind),
            (Some("range"), old.range != param.range),
            (Some("options"), old.options != param.options),
            (Some("color_space"), old.color_space != param.color_space),
        ];
        *old = param;
        let error_count = self.parse_errors.len();
        self.clear_parse_errors(|error| {
            changed_keys.iter().any(|&(key, is_changed)| is_changed && error.subject == Subject::param(&name, key))
        });
        Ok(if self.parse_errors.len() == error_count { change } else { Change::Structure })
    }

    fn remove_param(&mut self, name: &str) -> Result<Change, EditError> {
        let param = self.params.shift_remove(name).ok_or_else(|| EditError::NoParam(name.to_owned()))?;
        self.rewrite_masks(name, param.image().and_then(|image| image.file));
        let default = param.image().map(Value::Image).or_else(|| param.value()).unwrap_or(Value::Number(0.0));
        self.rewrite_inputs(|value| matches!(value, Value::Param(used) if used == name).then(|| default.clone()));
        self.clear_parse_errors(|error| matches!(&error.subject, Subject::Param { name: other, .. } if other == name));
        Ok(Change::Structure)
    }

    fn rename_param(&mut self, from: &str, to: String) -> Result<Change, EditError> {
        let position = self.params.get_index_of(from).ok_or_else(|| EditError::NoParam(from.to_owned()))?;
        if from == to {
            return Ok(Change::Nothing);
        }
        check_name(&to, self.params.contains_key(&to))?;
        if let Some(owner) = self.former_owner(&to).filter(|owner| *owner != from) {
            return Err(EditError::FormerName { name: to, owner: owner.clone() });
        }
        self.rewrite_inputs(|value| {
            matches!(value, Value::Param(used) if used == from).then(|| Value::Param(to.clone()))
        });
        self.rewrite_masks(from, Some(format!("${to}")));
        self.params.replace_index(position, to).map_err(|(_, to)| EditError::Taken(to))?;
        self.clear_parse_errors(|error| error.subject == Subject::param(from, None));
        Ok(Change::Structure)
    }

    /// Replaces each input for which `rewrite` returns a value.
    /// Edges are not updated, so a wire must keep its source node.
    fn rewrite_inputs(&mut self, rewrite: impl Fn(&Value) -> Option<Value>) {
        for node in self.topology.node_weights_mut() {
            for position in 0..node.inputs.len() {
                if let Some(value) = rewrite(&node.inputs[position]) {
                    Arc::make_mut(node).inputs[position] = value;
                }
            }
        }
    }

    /// Replaces a parameter wherever the scene uses it as an instance mask.
    fn rewrite_masks(&mut self, param: &str, new: Option<String>) {
        let objects = Arc::make_mut(&mut self.scene).objects.values_mut();
        for mask in objects.flat_map(|object| &mut object.instances).map(|instances| &mut instances.mask) {
            if mask.as_ref().and_then(|mask| mask.strip_prefix('$')) == Some(param) {
                mask.clone_from(&new);
            }
        }
    }

    fn clear_parse_errors(&mut self, is_fixed: impl Fn(&Diagnostic) -> bool) {
        self.parse_errors = self.parse_errors.iter().filter(|error| !is_fixed(error)).cloned().collect();
    }
}

fn replace<T: PartialEq>(slot: &mut T, value: T, change: Change) -> Change {
    if std::mem::replace(slot, value) == *slot { Change::Nothing } else { change }
}

/// How much changes when `old` is replaced with `new`.
pub(super) fn value_change(old: Option<&Value>, new: Option<&Value>) -> Change {
    let shape = |value: Option<&Value>| value.and_then(Value::shape);
    if old == new {
        Change::Nothing
    } else if shape(old).is_some() && shape(old) == shape(new) {
        Change::Values
    } else {
        Change::Structure
    }
}

fn check_name(name: &str, taken: bool) -> Result<(), EditError> {
    if taken {
        Err(EditError::Taken(name.to_owned()))
    } else if name.is_empty() || name.contains('.') {
        Err(EditError::BadName)
    } else {
        Ok(())
    }
}
