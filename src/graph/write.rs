//! Document to text, by patching only what changed into the text that was loaded.

use std::io;
use std::path::Path;

use indexmap::IndexMap;
use toml_edit::{DocumentMut, Item, Key, Table, TableLike};

use super::read::{ESCAPED_INPUTS, NOTES, THUMBNAILS};
use super::value::serialize;
use super::{Graph, Node, OUTPUT, Param, SUBGRAPH, Value};
use crate::files;
use crate::hashing::{FastMap, FastSet};

/// The keys that the document knows in one table. Keys in neither the old nor the new set stay.
pub(super) type Fields = IndexMap<String, toml_edit::Value>;

impl Graph {
    /// The file's text. An unchanged graph gives back what was loaded, byte for byte.
    pub fn to_text(&self) -> String {
        if let Some(material) = &self.material {
            return material.to_text();
        }
        let loaded = self.edited.then(|| Self::parse(&self.source).ok().zip(self.source.parse::<DocumentMut>().ok()));
        let Some((before, mut document)) = loaded.flatten().filter(|(before, _)| before != self) else {
            return self.source.to_string();
        };
        self.patch_params(&before, &mut document);
        self.patch_nodes(&before, &mut document);
        if before.scene != self.scene {
            let [old, new] = [&before, self].map(|graph| struct_fields(&*graph.scene));
            patch_nested(section(document.as_table_mut(), "scene"), &old, new, &["objects", "lights"]);
        }
        self.patch_layout(&before, &mut document);
        // A new table is printed after the one that precedes it in the root.
        let rank = |key: &Key, item: &Item| {
            let section = ["params", "nodes", "output", "scene", "layout"].iter().position(|name| *name == key.get());
            item.is_table().then_some(section.unwrap_or(usize::MAX))
        };
        document.sort_values_by(|a_key, a, b_key, b| rank(a_key, a).cmp(&rank(b_key, b)));

        keep_line_endings(&self.source, document.to_string())
    }

    /// Writes the file atomically. The paths in it are written as they are: see [`Graph::moved_to`].
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        files::write_atomic(path.as_ref(), self.to_text().as_bytes())
    }

    fn patch_params(&self, before: &Self, document: &mut DocumentMut) {
        if before.params.iter().eq(&self.params) {
            return;
        }
        let table = section(document.as_table_mut(), "params");
        arrange(table, self.params.iter().map(|(name, param)| (name.as_str(), param.origin.as_deref())));
        for (name, param) in &self.params {
            let old = param.origin.as_ref().and_then(|origin| before.params.get(origin));
            if old != Some(param) {
                patch(child(table, name), &old.map(param_fields).unwrap_or_default(), param_fields(param));
            }
        }
    }

    fn patch_nodes(&self, before: &Self, document: &mut DocumentMut) {
        let inner = |(_, node): &(_, &Node)| node.id != OUTPUT;
        let order = self.file_order();
        let names =
            || order.iter().filter(|node| node.id != OUTPUT).map(|node| (node.id.as_str(), node.origin.as_deref()));
        if !names().eq(before.nodes().filter(inner).map(|(_, node)| (node.id.as_str(), node.origin.as_deref()))) {
            arrange(section(document.as_table_mut(), "nodes"), names());
        }
        for (_, node) in self.nodes() {
            let old = node.origin.as_deref().and_then(|origin| before.node(origin));
            if old.is_some_and(|old| old.kind == node.kind && old.inputs == node.inputs) {
                continue;
            }
            let table = match node.id.as_str() {
                OUTPUT => child(document.as_table_mut(), "output"),
                id => child(section(document.as_table_mut(), "nodes"), id),
            };
            let (old_plain, old_escaped) = old.map(node_fields).unwrap_or_default();
            let (plain, escaped) = node_fields(node);
            let order: Vec<String> = plain.keys().cloned().collect();
            patch(table, &old_plain, plain);
            // A subgraph's outputs are in file order, which a rename must not change.
            if node.id == OUTPUT
                && node.kind == SUBGRAPH
                && !table.iter().map(|(key, _)| key).filter(|key| order.iter().any(|known| known == key)).eq(&order)
            {
                let rest: Vec<String> =
                    table.iter().map(|(key, _)| key.to_owned()).filter(|key| !order.contains(key)).collect();
                arrange(table, order.iter().chain(&rest).map(|key| (key.as_str(), Some(key.as_str()))));
            }
            if !(escaped.is_empty() && old_escaped.is_empty()) {
                patch(child(table, ESCAPED_INPUTS), &old_escaped, escaped);
            }
        }
    }

    /// In a table with a line for each node, moves those of new nodes to before that of the node after them.
    fn place_new_lines(&self, table: &mut dyn TableLike) {
        let (mut ahead, mut waiting): (FastMap<&str, Vec<&str>>, _) = (FastMap::default(), Vec::new());
        for node in self.file_order().into_iter().filter(|node| table.contains_key(&node.id)) {
            if node.is_placed_by_wires() {
                waiting.push(node.id.as_str());
            } else if !waiting.is_empty() {
                ahead.insert(&node.id, std::mem::take(&mut waiting));
            }
        }
        if !ahead.is_empty() {
            let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
            let moved: FastSet<&str> = ahead.values().flatten().copied().collect();
            let stay = keys.iter().map(String::as_str).filter(|key| !moved.contains(key));
            let order = stay.flat_map(|key| ahead.get(key).into_iter().flatten().copied().chain([key]));
            arrange(table, order.map(|key| (key, Some(key))));
        }
    }

    fn patch_layout(&self, before: &Self, document: &mut DocumentMut) {
        let places = |graph: &Self| -> Fields {
            graph.nodes().filter_map(|(_, node)| Some((node.id.clone(), serialize(&node.place?)))).collect()
        };
        let thumbnails = |graph: &Self| -> Fields {
            graph.nodes().filter_map(|(_, node)| Some((node.id.clone(), serialize(&node.thumbnail?)))).collect()
        };
        let root = document.as_table_mut();
        let (old, new) = (places(before), places(self));
        if !same(&old, &new) {
            patch(section(root, "layout"), &old, new);
            self.place_new_lines(section(root, "layout"));
        }
        let (old, new) = (thumbnails(before), thumbnails(self));
        if !same(&old, &new) {
            let table = section(section(root, "layout"), THUMBNAILS);
            patch(table, &old, new);
            self.place_new_lines(table);
        }
        if before.notes != self.notes {
            let table = section(section(root, "layout"), NOTES);
            for id in before.notes.keys().filter(|id| !self.notes.contains_key(*id)) {
                table.remove(id);
            }
            for (id, note) in &self.notes {
                let old = before.notes.get(id).map(struct_fields).unwrap_or_default();
                patch(child(table, id), &old, struct_fields(note));
            }
        }
    }
}

/// Gives `text` the line endings and the byte order mark of `source`.
pub(super) fn keep_line_endings(source: &str, mut text: String) -> String {
    if source.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if source.starts_with('\u{feff}') && !text.starts_with('\u{feff}') {
        text.insert(0, '\u{feff}');
    }
    text
}

fn struct_fields(value: &impl serde::Serialize) -> Fields {
    fields_in(&serialize(value)).unwrap_or_default()
}

fn fields_in(toml: &toml_edit::Value) -> Option<Fields> {
    Some(toml.as_inline_table()?.clone().into_iter().collect())
}

fn param_fields(param: &Param) -> Fields {
    let mut fields = struct_fields(param);
    if let Some(default) = &param.default {
        fields.shift_insert(fields.len().min(1), "default".to_owned(), default.to_toml());
    }
    fields
}

/// A node's own keys, and those that go under `_inputs`.
fn node_fields(node: &Node) -> (Fields, Fields) {
    let field = |(name, value): (&String, &Value)| (name.clone(), value.to_toml());
    let (escaped, inputs): (Fields, Fields) =
        node.inputs.iter().map(field).partition(|(name, _)| name == "type" || name.starts_with('_'));
    let mut plain = Fields::from([("type".to_owned(), node.kind.as_str().into())]);
    plain.extend(inputs);
    plain.extend(node.reserved.iter().map(field));
    (plain, escaped)
}

fn same(old: &Fields, new: &Fields) -> bool {
    old.len() == new.len() && new.iter().all(|(key, value)| unchanged(old, key, value))
}

fn unchanged(old: &Fields, key: &str, value: &toml_edit::Value) -> bool {
    old.get(key).is_some_and(|old| old.to_string() == value.to_string())
}

pub(super) fn patch(table: &mut dyn TableLike, old: &Fields, new: Fields) {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        table.remove(key);
    }
    for (key, mut value) in new.into_iter().filter(|(key, value)| !unchanged(old, key, value)) {
        match table.get_mut(&key).and_then(Item::as_value_mut) {
            Some(existing) => {
                *value.decor_mut() = existing.decor().clone();
                *existing = value;
            }
            None => _ = table.insert(&key, Item::Value(value)),
        }
    }
}

/// Like [`patch`], and within each table that the text has already. Each entry of the `lists` gets a header.
fn patch_nested(table: &mut dyn TableLike, old: &Fields, new: Fields, lists: &[&str]) {
    let (mut old, mut plain) = (old.clone(), Fields::new());
    for (key, value) in new {
        let is_list = lists.contains(&key.as_str());
        let Some(inner) = fields_in(&value).filter(|_| is_list || table.get(&key).is_some_and(Item::is_table_like))
        else {
            plain.insert(key, value);
            continue;
        };
        let (before, table) = (old.swap_remove(&key).as_ref().and_then(fields_in), section(table, &key));
        inner.keys().filter(|_| is_list).for_each(|name| _ = child(table, name));
        patch_nested(table, &before.unwrap_or_default(), inner, &[]);
    }
    patch(table, &old, plain);
}

/// Renames, reorders and drops a table's entries. Each wanted name comes with its name in the text.
fn arrange<'n>(table: &mut dyn TableLike, wanted: impl Iterator<Item = (&'n str, Option<&'n str>)>) {
    let mut old: IndexMap<String, (Key, Item)> = table
        .iter()
        .filter_map(|(name, item)| Some((name.to_owned(), (table.key(name)?.clone(), item.clone()))))
        .collect();
    let mut kept: Vec<(Key, Item)> = wanted
        .map(|(name, origin)| match origin.and_then(|origin| old.swap_remove(origin)) {
            Some((key, item)) if key.get() == name => (key, item),
            Some((key, item)) => (Key::new(name).with_leaf_decor(key.leaf_decor().clone()), item),
            None => (Key::new(name), Item::Table(Table::new())),
        })
        .collect();
    // Tables print in order of position, so the same positions are dealt out in the new order.
    let mut positions: Vec<isize> = kept.iter().filter_map(|(_, item)| item.as_table()?.position()).collect();
    positions.sort_unstable();
    let mut positions = positions.into_iter();
    for entry in kept.iter_mut().filter_map(|(_, item)| item.as_table_mut()) {
        entry.set_position(positions.next());
    }
    table.clear();
    for (key, item) in kept {
        table.insert(key.get(), item);
        if let Some(mut inserted) = table.key_mut(key.get()) {
            *inserted.leaf_decor_mut() = key.leaf_decor().clone();
        }
    }
}

/// The table under `name`, made if need be.
fn child<'t>(parent: &'t mut dyn TableLike, name: &str) -> &'t mut dyn TableLike {
    table_or(parent, name, Table::new())
}

/// Like [`child`], but a new table gets a header only once it has keys of its own.
pub(super) fn section<'t>(parent: &'t mut dyn TableLike, name: &str) -> &'t mut dyn TableLike {
    let mut table = Table::new();
    table.set_implicit(true);
    table_or(parent, name, table)
}

fn table_or<'t>(parent: &'t mut dyn TableLike, name: &str, new: Table) -> &'t mut dyn TableLike {
    if !parent.get(name).is_some_and(Item::is_table_like) {
        parent.insert(name, Item::Table(new));
    }
    parent.get_mut(name).and_then(Item::as_table_like_mut).expect("the table was found or just made")
}
