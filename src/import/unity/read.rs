//! Reads the current format, whose objects name each other by id, and the legacy one, whose objects are
//! nested in strings.

use super::document::{Property, Slot, SlotRef, UnityDocument, UnityNode, normalize_name};
use super::json::{self, Fields, Json};
use super::{ui_values, variables};
use crate::diagnostic::Diagnostic;
use crate::graph::{Note, Point};
use crate::hashing::FastMap;

/// Scales node positions, as Matsmith draws nodes larger than Unity does.
const POSITION_SCALE: Point = [1.35, 1.25];
/// Clamps extreme positions to what the canvas can show.
const MAX_COORDINATE: f64 = 1e6;

/// Parses the text of a Shader Graph file in either format.
pub fn document(text: &str) -> Result<UnityDocument, Diagnostic> {
    let text = text.trim_start();
    if !text.starts_with('{') {
        return Err(Diagnostic::error(match text {
            "" => "it is empty",
            _ if text.starts_with("%YAML") => "it is a Unity asset of another kind, such as a material",
            _ if text.starts_with("Shader") => "it is a ShaderLab shader, which holds no Shader Graph",
            _ => "it is not a Unity Shader Graph, which is JSON",
        }));
    }
    let mut objects = json::parse(text)?.into_iter();
    let root = objects.next().unwrap_or_default();
    if !root["m_Nodes"].is_array() && !root["m_SerializableNodes"].is_array() {
        return Err(Diagnostic::error("it is JSON, but not a Unity Shader Graph: it lists no nodes"));
    }
    let objects = objects.map(|object| (object.text("m_ObjectId").to_owned(), object)).collect();
    Reader { objects, ..Reader::default() }.read(&root)
}

#[derive(Default)]
struct Reader {
    objects: FastMap<String, Json>,
    document: UnityDocument,
    /// Indices in the document, by the ids that the file uses.
    nodes: FastMap<String, usize>,
    properties: FastMap<String, usize>,
    groups: FastMap<String, usize>,
}

fn class_of(object: &Json, suffix: &str) -> String {
    let class = object.text("m_Type").rsplit(['.', '+']).next().unwrap_or_default();
    class.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(class).to_owned()
}

/// The first of these fields that has any text.
fn first_text<'j>(object: &'j Json, paths: &[&str]) -> &'j str {
    paths.iter().map(|path| object.text(path)).find(|text| !text.is_empty()).unwrap_or_default()
}

fn id_of(object: &Json) -> String {
    first_text(object, &["m_ObjectId", "m_GuidSerialized", "m_Guid.m_GuidSerialized"]).to_owned()
}

fn point(object: &Json, keys: [&str; 2]) -> Point {
    std::array::from_fn(|axis| {
        (object.number(keys[axis]).unwrap_or(0.0) * POSITION_SCALE[axis]).clamp(-MAX_COORDINATE, MAX_COORDINATE)
    })
}

impl Reader {
    /// Resolves a list entry: JSON nested in a string, a reference by id, or the object itself.
    fn object(&self, entry: &Json) -> Result<Json, Diagnostic> {
        if let Some(text) = entry["JSONnodeData"].as_str() {
            let object = json::parse(text)?.pop().and_then(|object| serde_json::from_value(object).ok());
            let mut fields: serde_json::Map<String, Json> = object.unwrap_or_default();
            fields.insert("m_Type".to_owned(), entry.at("typeInfo.fullName").clone());
            return Ok(fields.into());
        }
        let Some(id) = entry["m_Id"].as_str() else { return Ok(entry.clone()) };
        self.objects.get(id).cloned().ok_or_else(|| {
            Diagnostic::error(format!("it is cut short, or was merged badly: it names the object {id}, which it lacks"))
        })
    }

    fn objects(&self, owner: &Json, lists: &[&str]) -> Result<Vec<Json>, Diagnostic> {
        let entries = lists.iter().flat_map(|list| owner.list(list));
        entries.filter(|entry| entry["m_Id"] != "").map(|entry| self.object(entry)).collect()
    }

    fn group_of(&self, object: &Json) -> Option<usize> {
        self.groups.get(first_text(object, &["m_Group.m_Id", "m_GroupGuidSerialized"])).copied()
    }

    fn read(mut self, root: &Json) -> Result<UnityDocument, Diagnostic> {
        self.read_properties(root)?;
        for group in self.objects(root, &["m_GroupDatas", "m_Groups"])? {
            self.groups.insert(id_of(&group), self.document.groups.len());
            self.document.groups.push(group.text("m_Title").to_owned());
        }
        for note in self.objects(root, &["m_StickyNoteDatas", "m_StickyNotes"])? {
            let text = [note.text("m_Title"), note.text("m_Content")].join("\n").replace('\r', "").trim().to_owned();
            let [at, size] = [["x", "y"], ["width", "height"]].map(|keys| point(&note["m_Position"], keys));
            let converted = Note { text, frame: false, color: None, at, size: size.map(|side| side.max(80.0).round()) };
            self.document.notes.push((converted, self.group_of(&note)));
        }
        for node in self.objects(root, &["m_Nodes", "m_SerializableNodes"])? {
            self.read_node(node)?;
        }
        for edge in self.objects(root, &["m_Edges", "m_SerializableEdges"])? {
            let ends = self.end(&edge["m_OutputSlot"], true).zip(self.end(&edge["m_InputSlot"], false));
            if let Some((source, (node, slot))) = ends {
                self.document.nodes[node].slots[slot].source = Some(source);
            }
        }
        self.find_output(root)?;
        variables::wire(&mut self.document);
        ui_values::add_properties(&mut self.document);
        // URP 12, the first version with categories, normalizes every View Direction, as HDRP always has.
        let is_hdrp = self.document.targets.first().is_some_and(|(class, _)| class.starts_with("HD"));
        if is_hdrp || root["m_CategoryData"].is_array() {
            let directions = self.document.nodes.iter_mut().filter(|node| node.class == "ViewDirection");
            for node in directions {
                node.fields["m_SGVersion"] = 1.into();
            }
        }
        Ok(self.document)
    }

    fn read_properties(&mut self, root: &Json) -> Result<(), Diagnostic> {
        let lists = ["m_Properties", "m_SerializedProperties", "m_Keywords", "m_SerializedKeywords", "m_Dropdowns"];
        let mut properties = self.objects(root, &lists)?;
        let mut categories = FastMap::default();
        for category in self.objects(root, &["m_CategoryData"])? {
            for child in category.list("m_ChildObjectList") {
                let entry = (categories.len(), category.text("m_Name").to_owned());
                categories.insert(child.text("m_Id").to_owned(), entry);
            }
        }
        properties.sort_by_key(|property| categories.get(&id_of(property)).map_or(usize::MAX, |(rank, _)| *rank));
        for fields in properties {
            let category = categories.remove(&id_of(&fields)).map(|(_, name)| name).filter(|name| !name.is_empty());
            self.properties.insert(id_of(&fields), self.document.properties.len());
            self.document.properties.push(Property { class: class_of(&fields, "ShaderProperty"), fields, category });
        }
        Ok(())
    }

    fn read_node(&mut self, mut fields: Json) -> Result<(), Diagnostic> {
        let slot = |fields: Json| Slot {
            id: fields.integer("m_Id"),
            name: normalize_name(fields.text("m_ShaderOutputName")),
            label: first_text(&fields, &["m_DisplayName", "m_ShaderOutputName"]).to_owned(),
            class: class_of(&fields, "MaterialSlot"),
            is_output: fields.integer("m_SlotType") == 1,
            source: None,
            fields,
        };
        let slots = self.objects(&fields, &["m_Slots", "m_SerializableSlots"])?.into_iter().map(slot).collect();
        if let Some(fields) = fields.as_object_mut() {
            fields.remove("m_SerializableSlots");
        }
        let reads = ["m_Property.m_Id", "m_Keyword.m_Id", "m_Dropdown.m_Id"];
        let reads = [&reads[..], &["m_PropertyGuidSerialized", "m_KeywordGuidSerialized"]].concat();
        self.nodes.insert(id_of(&fields), self.document.nodes.len());
        self.document.nodes.push(UnityNode {
            class: class_of(&fields, "Node"),
            title: fields.text("m_Name").to_owned(),
            slots,
            at: point(fields.at("m_DrawState.m_Position"), ["x", "y"]),
            group: self.group_of(&fields),
            property: self.properties.get(first_text(&fields, &reads)).copied(),
            is_implicit: false,
            fields,
        });
        Ok(())
    }

    /// Resolves one end of a wire. `None` if its node or slot is gone, in which case Unity also drops the wire.
    fn end(&self, end: &Json, is_output: bool) -> Option<SlotRef> {
        let node = *self.nodes.get(first_text(end, &["m_Node.m_Id", "m_NodeGUIDSerialized"]))?;
        let is_match = |slot: &Slot| slot.id == end.integer("m_SlotId") && slot.is_output == is_output;
        Some((node, self.document.nodes[node].slots.iter().position(is_match)?))
    }

    fn find_output(&mut self, root: &Json) -> Result<(), Diagnostic> {
        let is_output = |node: &UnityNode| node.class.ends_with("Master") || node.class == "SubGraphOutput";
        let active = self.nodes.get(first_text(root, &["m_OutputNode.m_Id", "m_ActiveOutputNodeGuidSerialized"]));
        let nodes = &self.document.nodes;
        let master = active.copied().filter(|&node| is_output(&nodes[node])).or(nodes.iter().position(is_output));
        if let Some(master) = master {
            let UnityNode { class, fields, .. } = &nodes[master];
            self.document.output = master;
            self.document.is_subgraph = class == "SubGraphOutput";
            self.document.targets = vec![(class.clone(), fields.clone())];
            return Ok(());
        }
        self.merge_blocks(point(root.at("m_FragmentContext.m_Position"), ["x", "y"]));
        let mut targets = self.objects(root, &["m_ActiveTargets"])?;
        // Prefer URP, which is closest to Matsmith's renderer.
        targets.sort_by_key(|target| class_of(target, "") != "UniversalTarget");
        let Some(target) = targets.first() else { return Ok(()) };
        let fields = target.as_object().into_iter().flatten();
        let sub_targets =
            fields.filter(|(key, _)| normalize_name(key).ends_with("activesubtarget")).map(|(_, value)| value);
        let mut parts: Vec<Json> = sub_targets.filter_map(|value| self.object(value).ok()).collect();
        // Unity's own samples name data that they lack, and Unity ignores it.
        parts.extend(target.list("m_Datas").iter().filter_map(|entry| self.object(entry).ok()));
        parts.push(target.clone());
        self.document.targets = parts.into_iter().map(|part| (class_of(&part, ""), part)).collect();
        Ok(())
    }

    /// Merges the block nodes into one output node.
    /// A custom interpolator's input moves to the nodes that read the interpolator.
    fn merge_blocks(&mut self, at: Point) {
        let nodes = &mut self.document.nodes;
        let mut output = UnityNode { at, ..UnityNode::default() };
        let mut interpolated = FastMap::default();
        // A block has no outputs, so removing its slots invalidates no wire's source.
        for block in nodes.iter_mut().filter(|node| node.class == "Block" && node.outputs().next().is_none()) {
            let descriptor = block.fields.text("m_SerializedDescriptor");
            let (stage, name) = descriptor.split_once('.').unwrap_or(("", descriptor));
            let Some(slot) = block.slots.drain(..).find(|slot| !slot.is_output) else { continue };
            let label = format!("{}{name}", if stage.contains("Vertex") { "Vertex " } else { "" });
            match name.split_once('#') {
                Some((name, _)) => _ = interpolated.insert(name.to_owned(), Slot { name: "in".to_owned(), ..slot }),
                None => output.slots.push(Slot { name: normalize_name(&label), label, ..slot }),
            }
        }
        for node in nodes.iter_mut().filter(|node| node.class == "CustomInterpolator") {
            node.slots.extend(interpolated.get(node.fields.text("customBlockNodeName")).cloned());
        }
        self.document.output = nodes.len();
        nodes.push(output);
    }
}
