//! Finds each Normal Unpack of a texture of the type Normal Map. Its alpha is 1, so `normal_unpack` can read it.

use std::path::Path;

use super::document::{UnityDocument, UnityNode};
use super::project::Project;
use super::textures::{IS_NORMAL_MAP, Texture, owner_fields};

const SAMPLES: [&str; 3] = ["SampleTexture2D", "Texture2D", "SampleTexture2DLOD"];
/// The field that marks a Normal Unpack that is wired straight to a sample of a normal map.
const MARK: &str = "IsOfNormalMap";

/// Marks those nodes, for their rule.
pub fn mark(document: &mut UnityDocument, source: &Path, project: &mut Project) {
    let mut samples_normal_map = |node: &UnityNode| {
        let texture = node.input("Texture").filter(|_| SAMPLES.contains(&node.class.as_str()));
        texture.map(|slot| owner_fields(document, slot)).is_some_and(|owner| {
            owner[IS_NORMAL_MAP].as_bool().unwrap_or_else(|| Texture::of(owner, source, source, project).is_normal_map)
        })
    };
    let mut is_marked = |node: &UnityNode| {
        let input = node.input("In").filter(|_| node.class == "NormalUnpack");
        input.and_then(|slot| document.origin(slot).ok()).is_some_and(&mut samples_normal_map)
    };
    let marked = Vec::from_iter((0..document.nodes.len()).filter(|&position| is_marked(&document.nodes[position])));
    for position in marked {
        if let Some(fields) = document.nodes[position].fields.as_object_mut() {
            fields.insert(MARK.to_owned(), 1.into());
        }
    }
}
