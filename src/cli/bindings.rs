//! The JSON that `compile --bindings` writes: everything that a program must bind to draw with a shader.

use naga::{AddressSpace, Binding, ShaderStage, TypeInner};
use serde_json::{Value, json};

use crate::compile::{
    FRAGMENT_ENTRY, Filter, MATERIAL_GROUP, MAX_ANISOTROPY, PARAMS_BINDING, SCENE_GROUP, Shader, VERTEX_ENTRY,
};
use crate::diagnostic::Subject;
use crate::files;
use crate::graph::Graph;

/// A variant's name as a graph file would spell it.
fn snake_case(variant: impl std::fmt::Debug) -> String {
    let marked = |letter: char| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase());
    format!("{variant:?}").chars().flat_map(marked).skip(1).collect()
}

/// The shader's entry points, vertex attributes, render state and bindings.
pub fn describe(shader: &Shader, graph: &Graph) -> Value {
    let reflection = &shader.reflection;
    let state = shader.reflection.state;
    let folder = graph.folder();
    let textures = reflection.textures.iter().map(|bound| {
        let (param, node) = match &bound.subject {
            Subject::Param { name, .. } => (Some(name), None),
            Subject::Node { id, .. } => (None, Some(id)),
            _ => (None, None),
        };
        let used = &bound.texture;
        let file = used.image.file.as_ref().map(|file| files::relative(&files::resolve(&folder, file), &folder));
        json!({
            "identifier": bound.identifier, "group": MATERIAL_GROUP, "binding": bound.binding,
            "param": param, "node": node, "shape": snake_case(used.shape), "color_space": used.color_space,
            "matcap": used.matcap, "file": file, "slot": used.image.slot, "builtin": used.image.builtin,
            "pass": used.image.pass.as_ref().map(|pass| &pass.id), "green": used.image.green, "grid": used.image.grid,
            "opaque": used.image.opaque,
            "size": used.image.size,
        })
    });
    let samplers = reflection.samplers.iter().map(|bound| {
        json!({
            "identifier": bound.identifier, "group": MATERIAL_GROUP, "binding": bound.binding,
            "filter": if bound.desc.filter == Filter::Nearest { "nearest" } else { "linear" },
            "anisotropy": if bound.desc.filter == Filter::Anisotropic { MAX_ANISOTROPY } else { 1 },
            "wrap": snake_case(bound.desc.wrap),
        })
    });
    let mut params = uniform(shader, MATERIAL_GROUP, PARAMS_BINDING);
    for (field, slot) in
        params.get_mut("fields").and_then(Value::as_array_mut).into_iter().flatten().zip(&reflection.params)
    {
        let param = graph.params().get(&slot.name).cloned().unwrap_or_default();
        field["name"] = json!(slot.name);
        field["default"] = slot.ty.width().map_or_else(|| json!(slot.rows), |width| json!(slot.rows[0][..width]));
        field["kind"] = json!(param.kind);
        field["range"] = json!(param.range);
        field["label"] = json!(param.label);
        field["group"] = json!(param.group);
    }
    json!({
        "entry_points": { "vertex": VERTEX_ENTRY, "fragment": FRAGMENT_ENTRY },
        "vertex": attributes(shader),
        "state": {
            "blend": snake_case(state.blend), "cull": snake_case(state.cull),
            "depth_test": snake_case(state.depth_test), "depth_write": state.writes_depth(),
            "cast_shadows": state.casts_shadows(), "receive_shadows": !state.ignores_shadows,
            "sort_priority": state.sort_priority,
        },
        "scene": uniform(shader, SCENE_GROUP, 0),
        "params": params,
        "textures": textures.collect::<Value>(),
        "samplers": samplers.collect::<Value>(),
    })
}

fn type_name(shader: &Shader, ty: naga::Handle<naga::Type>) -> String {
    naga::common::wgsl::TypeContext::type_to_string(&shader.module.to_ctx(), ty)
}

/// The layout of the uniform struct at a binding, or null if there is none.
fn uniform(shader: &Shader, group: u32, binding: u32) -> Value {
    let mut globals = shader.module.global_variables.iter().map(|(_, global)| global);
    let location = Some(naga::ResourceBinding { group, binding });
    let found = globals.find(|global| global.space == AddressSpace::Uniform && global.binding == location);
    let Some(TypeInner::Struct { members, span }) = found.map(|global| &shader.module.types[global.ty].inner) else {
        return Value::Null;
    };
    let fields = members.iter().map(
        |member| json!({ "identifier": member.name, "type": type_name(shader, member.ty), "offset": member.offset }),
    );
    json!({ "group": group, "binding": binding, "size": span.next_multiple_of(16), "fields": fields.collect::<Value>() })
}

fn attributes(shader: &Shader) -> Value {
    let entries = shader.module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Vertex);
    let members = entries.flat_map(|entry| &entry.function.arguments).flat_map(|argument| {
        match &shader.module.types[argument.ty].inner {
            TypeInner::Struct { members, .. } => members.as_slice(),
            _ => &[],
        }
    });
    let attribute = |member: &naga::StructMember| {
        let Some(Binding::Location { location, .. }) = member.binding else { return None };
        Some(json!({ "identifier": member.name, "location": location, "type": type_name(shader, member.ty) }))
    };
    members.filter_map(attribute).collect()
}
