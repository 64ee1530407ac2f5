//! Copy and paste. The clipboard holds a fragment: part of a graph, as a graph of its own.

use std::collections::HashMap;

use super::{Edit, Graph, Node, Note, OUTPUT, Param, Point, Value, free_name};
use crate::files;

impl Graph {
    /// A graph of these nodes and notes and the parameters that they use.
    /// Paths become absolute, so it can be pasted in any folder.
    pub(crate) fn fragment<'n>(
        &self,
        nodes: impl IntoIterator<Item = Node>,
        notes: impl IntoIterator<Item = (&'n String, &'n Note)>,
    ) -> Self {
        let mut fragment = Self::bare();
        fragment.notes.extend(notes.into_iter().map(|(id, note)| (id.clone(), note.clone())));
        for node in nodes.into_iter().filter(|node| node.id != OUTPUT) {
            fragment.insert(Node { origin: None, ..node });
        }
        for (name, param) in &self.params {
            if fragment
                .nodes()
                .any(|(_, node)| node.inputs.values().any(|value| matches!(value, Value::Param(used) if used == name)))
            {
                fragment.params.insert(name.clone(), super::Param { origin: None, ..param.clone() });
            }
        }
        fragment.link_all();
        fragment
            .rewrite_paths(|written| *written = files::resolve(&self.folder(), written).to_string_lossy().into_owned());
        fragment
    }

    /// The edits that add a fragment's nodes under free ids, moved by `shift`.
    ///
    /// A parameter of the same name and type is shared. A wire to a node that neither graph has is cut.
    pub(crate) fn paste(&self, fragment: &Self, shift: Point) -> Vec<Edit> {
        let mut fragment = fragment.clone();
        let folder = self.folder();
        fragment.rewrite_paths(|written| *written = files::relative(&files::resolve(&folder, written), &folder));
        let mut edits = Vec::new();
        let namer = self.namer();
        let mut params: HashMap<&str, String> = HashMap::new();
        for (name, param) in fragment
            .params
            .iter()
            .filter(|(name, param)| self.params.get(*name).is_none_or(|existing| existing.kind != param.kind))
        {
            let free = free_name(name, |free| {
                self.is_param_name_taken(free) || (free != name && fragment.params.contains_key(free))
            });
            // No material of this graph knows a pasted parameter by its old names.
            let param = Param { former_names: Vec::new(), ..param.clone() };
            edits.push(Edit::SetParam { name: free.clone(), param });
            params.insert(name, free);
        }
        let nodes = || fragment.nodes().map(|(_, node)| node).filter(|node| node.id != OUTPUT);
        let mut taken = std::collections::HashSet::new();
        let mut ids: HashMap<&str, String> = HashMap::new();
        for node in nodes() {
            let is_taken = |id: &str| self.node(id).is_some() || taken.contains(id);
            // A node that was cut keeps its id when it is pasted.
            let free = if is_taken(&node.id) { namer.name(&node.id, is_taken) } else { free_name(&node.id, is_taken) };
            taken.insert(free.clone());
            ids.insert(&node.id, free);
        }
        for mut node in nodes().cloned() {
            node.id.clone_from(&ids[node.id.as_str()]);
            node.place = node.place.map(|[x, y]| [x + shift[0], y + shift[1]]);
            node.inputs.retain(|_, value| {
                value
                    .as_wire()
                    .is_none_or(|wire| ids.contains_key(wire.node.as_str()) || self.node(&wire.node).is_some())
            });
            for value in node.inputs.values_mut() {
                let (name, renamed) = match value {
                    Value::Wire(wire) => (&mut wire.node, &ids),
                    Value::Param(name) => (name, &params),
                    _ => continue,
                };
                if let Some(new) = renamed.get(name.as_str()) {
                    name.clone_from(new);
                }
            }
            edits.push(Edit::AddNode(node));
        }
        for (wanted, note) in &fragment.notes {
            let id = namer.name(wanted, |id| {
                self.notes.contains_key(id)
                    || edits.iter().any(|edit| matches!(edit, Edit::SetNote { id: added, .. } if added == id))
            });
            edits.push(Edit::SetNote {
                id,
                note: Some(Note { at: [note.at[0] + shift[0], note.at[1] + shift[1]], ..note.clone() }),
            });
        }
        edits
    }
}
