//! Reads the data paths by which an F-curve says what it sets.

use crate::import::blender::document::{Node, Socket};

/// Splits `nodes["Mix"].inputs[0].default_value` into the node's name and what follows it.
pub fn node_and_property(path: &str) -> Option<(String, &str)> {
    let quoted = path.strip_prefix("nodes[\"")?;
    let mut name = String::new();
    let mut letters = quoted.char_indices();
    loop {
        match letters.next()? {
            (at, '"') => return Some((name, quoted[at..].strip_prefix("\"].")?)),
            (_, '\\') => name.push(letters.next()?.1),
            (_, letter) => name.push(letter),
        }
    }
}

/// The socket of a list, `inputs` or `outputs`, whose value a property is.
fn socket<'n>(sockets: &'n [Socket], list: &str, property: &str) -> Option<&'n Socket> {
    let key = property.strip_prefix(list)?.strip_prefix('[')?.strip_suffix("].default_value")?;
    match key.parse::<usize>() {
        Ok(index) => sockets.get(index),
        Err(_) => sockets.iter().find(|socket| socket.enabled && socket.name == key.trim_matches('"')),
    }
}

pub fn input<'n>(node: &'n Node, property: &str) -> Option<&'n Socket> {
    match (node.kind.as_str(), property) {
        // Before 2.81 these were no sockets.
        ("ShaderNodeMapping", "translation") => node.input("Location"),
        ("ShaderNodeMapping", "rotation") => node.input("Rotation"),
        ("ShaderNodeMapping", "scale") => node.input("Scale"),
        _ => socket(&node.inputs, "inputs", property),
    }
}

pub fn output<'n>(node: &'n Node, property: &str) -> Option<&'n Socket> {
    socket(&node.outputs, "outputs", property)
}

/// The index and the field of `color_ramp.elements[1].position`.
pub fn ramp_stop(property: &str) -> Option<(usize, &str)> {
    let (index, field) = property.strip_prefix("color_ramp.elements[")?.split_once("].")?;
    Some((index.parse().ok()?, field))
}
