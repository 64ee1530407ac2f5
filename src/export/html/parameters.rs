//! The parameters that get a control on the page.

use serde_json::{Value as Json, json};

use crate::export::model::{ExportModel, Uniform};
use crate::graph::Graph;
use crate::library::{Type, title_of};

/// Those that any of the models reads, in the graph's order.
pub fn of<'m>(graph: &Graph, models: impl Iterator<Item = &'m ExportModel>) -> Vec<Json> {
    let mut uniforms: Vec<&Uniform> = models.flat_map(|model| &model.uniforms).collect();
    uniforms.sort_by_key(|uniform| uniform.ui.position);
    uniforms.dedup_by_key(|uniform| uniform.ui.position);
    uniforms.into_iter().map(|uniform| described(graph, uniform)).collect()
}

/// The values of a model whose parameters get no controls, by their names in its shaders.
pub fn fixed(model: &ExportModel) -> Json {
    model.uniforms.iter().map(|uniform| (uniform.identifier.clone(), value_of(uniform))).collect()
}

fn value_of(uniform: &Uniform) -> Json {
    let channels = &uniform.value[..uniform.ty.width().unwrap_or(1)];
    if uniform.ty == Type::Int { json!([uniform.integer]) } else { json!(channels) }
}

fn described(graph: &Graph, uniform: &Uniform) -> Json {
    let ty = match uniform.ty {
        Type::Bool => "bool",
        Type::Int => "int",
        _ if uniform.is_color => "color",
        _ => "float",
    };
    // The uniform's own options have lost every letter that an engine's syntax might not take.
    let param = graph.params().get(&uniform.name).filter(|_| !uniform.options.is_empty());
    let options: Vec<String> = param.into_iter().flat_map(|param| &param.options).map(|name| title_of(name)).collect();
    json!({
        "uniform": uniform.identifier,
        "label": uniform.ui.label,
        "group": uniform.ui.group,
        "description": uniform.ui.description,
        "type": ty,
        "value": value_of(uniform),
        "range": uniform.range,
        "options": options,
    })
}
