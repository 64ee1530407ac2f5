//! A Matsmith material sets only parameters. So a graph gets one for each other thing in which its materials differ.

use std::path::Path;

use super::{UnityMaterial, saved_texture, surface_options};
use crate::import::unity::document::{Property, SlotKind, UnityDocument};
use crate::import::unity::project::Project;
use crate::import::unity::surface::{RenderState, Switch};
use crate::import::unity::textures::{IS_NORMAL_MAP, SamplerOption, Texture};
use crate::library::Type;

/// `materials` are all those of the graph in the file `source`.
pub fn add_properties(
    document: &mut UnityDocument,
    source: &Path,
    materials: &[&UnityMaterial],
    project: &mut Project,
) {
    for position in 0..document.properties.len() {
        let property = &document.properties[position];
        if SlotKind::of(&property.class) != SlotKind::Fixed(Type::Texture) {
            continue;
        }
        let saved = materials.iter().filter_map(|material| saved_texture(material, property, source, project));
        let assigned = Vec::from_iter(saved.filter(Texture::has_file));
        if !assigned.is_empty() {
            let default = Texture::of(&property.fields, source, source, project);
            add_texture_settings(document, position, &default, &assigned);
        }
    }
    let of_graph = RenderState::of(document);
    let states = Vec::from_iter(materials.iter().map(|material| surface_options::render_state(document, material)));
    let differs = |switch: &Switch| states.iter().any(|state| state.value(*switch) != of_graph.value(*switch));
    document.properties.extend(Switch::ALL.into_iter().filter(differs).map(|switch| switch.property(&of_graph)));
}

/// `assigned` are the files that materials give to the texture property at `position`.
fn add_texture_settings(document: &mut UnityDocument, position: usize, default: &Texture, assigned: &[Texture]) {
    let properties = &mut document.properties;
    let mut files = assigned.iter().chain(Some(default).filter(|default| default.has_file()));
    properties[position].fields[IS_NORMAL_MAP] = files.all(|texture| texture.is_normal_map).into();
    for option in SamplerOption::ALL {
        let value = option.position_in(default.sampling);
        if assigned.iter().any(|texture| option.position_in(texture.sampling) != value) {
            let texture = &properties[position];
            let added = Property::added(&format!("{} {}", texture.label(), option.label()), option.choices(), value);
            let added = Property { category: texture.category.clone(), ..added };
            properties[position].fields[option.field()] = properties.len().into();
            properties.push(added);
        }
    }
}
