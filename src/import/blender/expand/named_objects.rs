//! Texture Coordinate's Object output, where the node names an object.
//!
//! That object keeps the place that it has beside the material's first user, so the texture moves with a mesh in a game.

use glam::Mat4;

use crate::import::Report;
use crate::import::blender::document::{Document, Endpoint, Material, Node, Property, SocketKind, Value};
use crate::import::blender::network::{Entry, Network, Role};
use crate::import::blender::sockets::socket;

const OBJECT: &str = "object";
const TRANSFORM: &str = "v.x * x_axis + v.y * y_axis + v.z * z_axis + origin";

/// The name of the object whose coordinates a node gives.
pub fn named_by(entry: &Entry) -> Option<&str> {
    entry.node.text(OBJECT).filter(|_| entry.is("ShaderNodeTexCoord"))
}

/// Takes the coordinates from the drawn object's space to the named one's, wherever the places of both are known.
pub fn transform_coordinates(network: &mut Network, material: &Material, document: &Document, report: &mut Report) {
    for node in network.ids() {
        let Some(name) = named_by(&network[node]).map(str::to_owned) else { continue };
        if material.first_user.as_ref() == Some(&name) {
            network[node].node.properties.remove(OBJECT);
            continue;
        }
        let user = material.first_user.as_ref().and_then(|user| document.objects.get(user));
        let Some((named, user)) = document.objects.get(&name).zip(user) else { continue };
        let Some(transform) =
            named.to_world.try_inverse().map(|inverse| inverse * user.to_world).filter(Mat4::is_finite)
        else {
            continue;
        };
        network[node].node.properties.remove(OBJECT);
        let own = Endpoint { node, socket: "Object".to_owned() };
        let readers = Vec::from_iter(network.input_ids().filter(|input| network.source(*input) == Some(&own)));
        let Some(first) = readers.first() else { continue };
        if named.is_animated {
            report.warn(format!("Texture Coordinate: the animated object `{name}` stays where it was saved"));
        }
        let mut entry = Entry::new(transform_node(&name, transform), Role::Added);
        entry.sources[0] = Some(own);
        let transformed = network.add_before(first.node, entry);
        for reader in readers {
            network.link(reader, Some(transformed.clone()));
        }
    }
}

fn transform_node(name: &str, transform: Mat4) -> Node {
    let vector = |port: &str, value: [f32; 3]| socket(port, SocketKind::Vector, Value::Vector(value));
    let columns = ["x_axis", "y_axis", "z_axis", "origin"].into_iter().zip(transform.to_cols_array_2d());
    let columns = columns.map(|(port, [x, y, z, _])| vector(port, [x, y, z]));
    Node {
        kind: "matsmith:expression".to_owned(),
        label: format!("{name} space"),
        properties: [("code".to_owned(), Property::Text(TRANSFORM.to_owned()))].into(),
        inputs: [vector("v", [0.0; 3])].into_iter().chain(columns).collect(),
        outputs: vec![vector("out", [0.0; 3])],
        ..Node::default()
    }
}
