//! Declares the graph's properties for code that reads them by name, as Shader Graph does.

use std::fmt::Write;

use super::signature::{Signature, hlsl_type};
use super::{SCENE_COLOR_TEXTURES, keywords, words};
use crate::hashing::OrderedSet;
use crate::import::unity::document::{Property, SlotKind, UnityDocument};
use crate::import::unity::params::Params;
use crate::library::{Input, Type};

/// The start of the name that Shader Graph gives a Sampler State node's global, such as `SamplerState_Linear_Clamp`.
pub const SAMPLER_STATE_PREFIX: &str = "SamplerState_";
/// The camera's textures that the library reads through functions of its own.
const CAMERA_BUFFERS: [&str; 2] = ["_CameraDepthTexture", "_CameraNormalsTexture"];
const SAMPLE_CAMERA_BUFFERS: &str = "#undef SAMPLE_TEXTURE2D\n#define SAMPLE_TEXTURE2D SAMPLE_TEXTURE2D_X\n\
    #undef SAMPLE_TEXTURE2D_LOD\n#define SAMPLE_TEXTURE2D_LOD SAMPLE_TEXTURE2D_X_LOD\n";

/// The type of the global that Unity declares for a property. A subgraph's are its function's parameters instead.
fn global_type(document: &UnityDocument, property: &Property) -> Option<Type> {
    match SlotKind::of(&property.class) {
        _ if property.is_keyword() => keywords::is_uniform(property).then_some(Type::Bool),
        SlotKind::Fixed(ty) if !document.is_subgraph => Some(ty),
        _ => None,
    }
}

/// The index and the parameter of the property that is the global or the keyword `name`.
pub fn property_named<'p>(document: &UnityDocument, params: &'p Params, name: &str) -> Option<(usize, &'p str)> {
    let is_it = |property: &Property| {
        property.reference() == name && (property.is_keyword() || global_type(document, property).is_some())
    };
    let property = document.properties.iter().position(is_it)?;
    Some((property, params.name(property)?))
}

/// Whether URP sets this global, so that the library's declaration must take the place of the code's own.
pub fn is_set_by_pipeline(name: &str) -> bool {
    let texture = name.strip_suffix("_TexelSize").unwrap_or(name);
    CAMERA_BUFFERS.contains(&texture) || SCENE_COLOR_TEXTURES.contains(&texture)
}

/// Whether an input is a global that the code declares itself, and not one of the node's or the library's own.
pub fn is_left_to_scripts(input: &Input, code: &str) -> bool {
    let is_supplied = ["code", "filter", "wrap"].contains(&input.name.as_str());
    !is_supplied && words(code).any(|word| word == input.name)
}

/// The lines that go before a Custom Function's code. `keywords` are those that declare its keywords.
pub fn header(document: &UnityDocument, params: &Params, code: &str, signature: &Signature, keywords: &str) -> String {
    let named: OrderedSet<&str> = words(code).filter(|word| !signature.has(word)).collect();
    let mut header = format!("#pragma unity_conventions\n{keywords}");
    for (position, property) in document.properties.iter().enumerate() {
        let ty = global_type(document, property).filter(|_| params.name(position).is_some());
        if let Some(ty) = ty.and_then(|ty| hlsl_type(&property.class, ty)) {
            header += &declarations(property, ty, &named);
        }
    }
    let is_declared = |name: &str| {
        let mut pairs = words(code).zip(words(code).skip(1));
        pairs.any(|(before, word)| word == name && ["SAMPLER", "SamplerState"].contains(&before))
    };
    for name in named.iter().filter(|name| name.starts_with(SAMPLER_STATE_PREFIX) && !is_declared(name)) {
        _ = writeln!(header, "SamplerState {name};");
    }
    if CAMERA_BUFFERS.iter().any(|name| named.contains(name)) {
        header += SAMPLE_CAMERA_BUFFERS;
    }
    header.push('\n');
    header
}

/// The declarations of a property, and of those companions of a texture that the code names.
fn declarations(property: &Property, ty: &str, named: &OrderedSet<&str>) -> String {
    let name = property.reference();
    let companions = [
        (format!("sampler{name}"), format!("SamplerState sampler{name};")),
        (format!("{name}_TexelSize"), format!("#define {name}_TexelSize {name}.texelSize")),
        (format!("{name}_ST"), format!("#define {name}_ST {name}.scaleTranslate")),
    ];
    let is_texture = SlotKind::of(&property.class) == SlotKind::Fixed(Type::Texture);
    let is_named = |word: &String| is_texture && named.contains(word.as_str());
    let companions = Vec::from_iter(companions.iter().filter(|(word, _)| is_named(word)));
    let mut text = String::new();
    if named.contains(name) || !companions.is_empty() {
        _ = writeln!(text, "{ty} {name};");
    }
    for (_, line) in companions {
        _ = writeln!(text, "{line}");
    }
    text
}
