//! Writes Unity Shader Graph files, in the current format and the legacy one.
#![allow(dead_code, reason = "the benchmark uses only a part")]

use serde_json::{Value, json};

/// A node's position, and one of its slots' ids.
pub type End = (usize, i64);

#[derive(Clone, Default)]
pub struct Writer {
    pub nodes: Vec<(Value, Vec<Value>)>,
    pub edges: Vec<(End, End)>,
    pub properties: Vec<Value>,
    pub keywords: Vec<Value>,
    pub groups: Vec<Value>,
    pub notes: Vec<Value>,
    /// The target's fields, and its sub-target's class.
    pub target: Option<(Value, &'static str)>,
}

fn merged(mut base: Value, more: &Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    base
}

pub fn vector(channels: &[f64]) -> Value {
    ["x", "y", "z", "w"].into_iter().zip(channels.iter().copied()).collect()
}

pub fn numbers(value: &Value) -> Vec<f64> {
    let number = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from)).unwrap();
    value.as_array().map_or_else(|| vec![number(value)], |list| list.iter().map(number).collect())
}

impl Writer {
    /// `slots` is as in `tests/unity/README.md`. Ids count from 0.
    pub fn node(&mut self, class: &str, slots: &str, fields: Value) -> usize {
        let (number, mut is_output, mut made) = (self.nodes.len(), false, Vec::new());
        for word in slots.split_whitespace() {
            let Some((name, class)) = word.split_once(':') else {
                is_output = true;
                continue;
            };
            let (class, setting) = class.split_once('/').map_or((class, 0), |(class, n)| (class, n.parse().unwrap()));
            made.push(json!({
                "m_Type": format!("UnityEditor.ShaderGraph.{class}MaterialSlot"), "m_ObjectId": format!("s{number}_{}", made.len()),
                "m_Id": made.len(), "m_DisplayName": name, "m_ShaderOutputName": name, "m_SlotType": u8::from(is_output),
                "m_Space": setting, "m_Channel": setting, "m_ScreenSpaceType": setting,
            }));
        }
        let ending = if ["SampleGradient", "RedirectNodeData"].contains(&class) { "" } else { "Node" };
        let node = json!({
            "m_Type": format!("UnityEditor.ShaderGraph.{class}{ending}"), "m_ObjectId": format!("n{number}"), "m_Name": class,
            "m_DrawState": { "m_Position": { "x": 220 * (number % 40), "y": 330 * (number / 40) } },
        });
        self.nodes.push((merged(node, &fields), made));
        number
    }

    pub fn slot(&mut self, node: usize, name: &str) -> &mut Value {
        let found = self.nodes[node].1.iter_mut().find(|slot| slot["m_ShaderOutputName"] == name);
        found.unwrap_or_else(|| panic!("no slot `{name}`"))
    }

    pub fn out(&self, node: usize, name: &str) -> End {
        let is_it = |slot: &&Value| slot["m_ShaderOutputName"] == name && slot["m_SlotType"] == 1;
        (
            node,
            self.nodes[node].1.iter().find(is_it).unwrap_or_else(|| panic!("no output `{name}`"))["m_Id"]
                .as_i64()
                .unwrap(),
        )
    }

    pub fn wire(&mut self, from: End, node: usize, name: &str) {
        let id = self.slot(node, name)["m_Id"].as_i64().unwrap();
        self.edges.push((from, (node, id)));
    }

    /// Gives a slot an inline number, vector or boolean.
    pub fn set(&mut self, node: usize, name: &str, value: Value) {
        let (slot, mut channels) = (self.slot(node, name), numbers(&value));
        let class = slot["m_Type"].as_str().unwrap().rsplit('.').next().unwrap().trim_end_matches("MaterialSlot");
        if channels.len() == 1 {
            channels = vec![channels[0]; 4];
        }
        slot["m_Value"] = match class {
            "Boolean" => json!(channels[0] != 0.0),
            "Vector1" => json!(channels[0]),
            "DynamicValue" => ["e00", "e01", "e02", "e03"].into_iter().zip(channels).collect(),
            "ColorRGB" => vector(&channels[..3]),
            _ => vector(&channels),
        };
    }

    /// A node with these wires and inline values. Returns its output `Out`, or else its first.
    pub fn call(&mut self, class: &str, slots: &str, fields: Value, wires: &[(&str, End)], inline: Value) -> End {
        let node = self.node(class, slots, fields);
        wires.iter().for_each(|(name, from)| self.wire(*from, node, name));
        inline.as_object().into_iter().flatten().for_each(|(name, value)| self.set(node, name, value.clone()));
        let first = self.nodes[node].1.iter().find(|slot| slot["m_SlotType"] == 1);
        (node, first.map_or(0, |slot| slot["m_Id"].as_i64().unwrap()))
    }

    pub fn constant(&mut self, channels: &[f64]) -> End {
        let names = &["X", "Y", "Z", "W"][..channels.len()];
        let slots: String = names.iter().map(|name| format!("{name}:Vector1 ")).collect();
        let (class, inline) =
            (format!("Vector{}", names.len()), names.iter().copied().zip(channels.iter().copied()).collect());
        self.call(&class, &format!("{slots}> Out:{class}"), json!({}), &[], inline)
    }

    pub fn binary(&mut self, class: &str, wires: &[(&str, End)], inline: Value) -> End {
        let kind = if class == "Multiply" { "DynamicValue" } else { "DynamicVector" };
        self.call(class, &format!("A:{kind} B:{kind} > Out:{kind}"), json!({}), wires, inline)
    }

    pub fn geometry(&mut self, class: &str, space: u8) -> End {
        let slots = if class == "UV" { "> Out:Vector4" } else { "> Out:Vector3" };
        self.call(class, slots, json!({ "m_Space": space, "m_SGVersion": 1 }), &[], json!({}))
    }

    /// Its outputs R, G, B and A have the ids 1 to 4.
    pub fn split(&mut self, from: End) -> usize {
        self.call(
            "Split",
            "In:DynamicVector > R:Vector1 G:Vector1 B:Vector1 A:Vector1",
            json!({}),
            &[("In", from)],
            json!({}),
        )
        .0
    }

    pub fn sample(&mut self, fields: Value, wires: &[(&str, End)]) -> End {
        let slots =
            "Texture:Texture2DInput UV:UV Sampler:SamplerState > RGBA:Vector4 R:Vector1 G:Vector1 B:Vector1 A:Vector1";
        self.call("SampleTexture2D", slots, fields, wires, json!({}))
    }

    /// A property, and a node that reads it.
    pub fn property(&mut self, class: &str, name: &str, fields: Value) -> End {
        let id = format!("p{}", self.properties.len());
        let property = json!({
            "m_Type": format!("UnityEditor.ShaderGraph.Internal.{class}ShaderProperty"), "m_ObjectId": id,
            "m_Guid": { "m_GuidSerialized": id }, "m_Name": name,
        });
        self.properties.push(merged(property, &fields));
        let reads = json!({ "m_Property": { "m_Id": id }, "m_PropertyGuidSerialized": id });
        self.call(
            "Property",
            &format!("> Out:{}", if class == "Color" { "Vector4" } else { class }),
            reads,
            &[],
            json!({}),
        )
    }

    /// A block of the current format, whose one slot is `In`.
    pub fn block(&mut self, descriptor: &str, class: &str, from: Option<End>, inline: Value) {
        let wires = Vec::from_iter(from.map(|from| ("In", from)));
        let inline = if inline.is_null() { json!({}) } else { json!({ "In": inline }) };
        self.call("Block", &format!("In:{class}"), json!({ "m_SerializedDescriptor": descriptor }), &wires, inline);
    }

    /// Makes it an opaque unlit graph of this colour: by a block, or for the legacy format by a master node.
    pub fn showing(mut self, color: End, is_legacy: bool) -> String {
        if is_legacy {
            self.call("UnlitMaster", "Color:ColorRGB", json!({}), &[("Color", color)], json!({}));
            return self.legacy();
        }
        self.block("SurfaceDescription.BaseColor", "ColorRGB", Some(color), Value::Null);
        self.current()
    }

    /// Makes it a subgraph with these outputs, each with its slot's class.
    pub fn giving(&mut self, results: &[(&str, &str, End)]) {
        let slots: String = results.iter().map(|(name, class, _)| format!("{name}:{class} ")).collect();
        let node = self.node("SubGraphOutput", &slots, json!({}));
        self.edges.extend(results.iter().enumerate().map(|(slot, (.., from))| (*from, (node, slot as i64))));
    }

    pub fn current(&self) -> String {
        let ids =
            |objects: &[Value]| Vec::from_iter(objects.iter().map(|object| json!({ "m_Id": object["m_ObjectId"] })));
        let end = |(node, slot): End| json!({ "m_Node": { "m_Id": format!("n{node}") }, "m_SlotId": slot });
        let nodes = Vec::from_iter(
            self.nodes.iter().map(|(node, slots)| merged(node.clone(), &json!({ "m_Slots": ids(slots) }))),
        );
        let (fields, sub_target) = self.target.clone().unwrap_or((json!({}), "UniversalUnlitSubTarget"));
        let targets = [
            merged(
                json!({ "m_Type": "U.UniversalTarget", "m_ObjectId": "t", "m_ActiveSubTarget": { "m_Id": "u" } }),
                &fields,
            ),
            json!({ "m_Type": format!("U.{sub_target}"), "m_ObjectId": "u", "m_SGVersion": fields["m_SGVersion"] }),
        ];
        let root = json!({
            "m_Type": "UnityEditor.ShaderGraph.GraphData", "m_ObjectId": "root", "m_Nodes": ids(&nodes),
            "m_Properties": ids(&self.properties), "m_Keywords": ids(&self.keywords), "m_GroupDatas": ids(&self.groups),
            "m_StickyNoteDatas": ids(&self.notes), "m_ActiveTargets": ids(&targets[..1]),
            "m_Edges": Vec::from_iter(self.edges.iter().map(|(from, to)| json!({ "m_OutputSlot": end(*from), "m_InputSlot": end(*to) }))),
        });
        let listed = [&nodes, &self.properties, &self.keywords, &self.groups, &self.notes].into_iter().flatten();
        let objects =
            [&root].into_iter().chain(listed).chain(self.nodes.iter().flat_map(|(_, slots)| slots)).chain(&targets);
        objects.map(|object| format!("{object:#}\n\n")).collect()
    }

    pub fn legacy(&self) -> String {
        let nested = |object: &Value| {
            let mut fields = object.as_object().unwrap().clone();
            let (class, id) = (fields.remove("m_Type"), fields.remove("m_ObjectId"));
            fields.extend(id.map(|id| ("m_GuidSerialized".to_owned(), id)));
            fields.remove("m_Property");
            json!({ "typeInfo": { "fullName": class }, "JSONnodeData": format!("{:#}", Value::from(fields)) })
        };
        let all = |objects: &[Value]| Vec::from_iter(objects.iter().map(nested));
        let end = |(node, slot): End| json!({ "m_NodeGUIDSerialized": format!("n{node}"), "m_SlotId": slot });
        let node =
            |(node, slots): &(Value, Vec<Value>)| merged(node.clone(), &json!({ "m_SerializableSlots": all(slots) }));
        let edges = self.edges.iter().map(|(from, to)| json!({ "m_OutputSlot": end(*from), "m_InputSlot": end(*to) }));
        let root = json!({
            "m_SerializedProperties": all(&self.properties), "m_SerializedKeywords": all(&self.keywords),
            "m_SerializableNodes": all(&Vec::from_iter(self.nodes.iter().map(node))), "m_SerializableEdges": all(&Vec::from_iter(edges)),
        });
        format!("{root:#}")
    }
}
