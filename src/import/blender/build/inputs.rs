//! Resolves each input of a rule's templates to a wire, a socket's value, or one of the Blender node's properties.

use serde_json::Value as Json;

use super::{Builder, BuiltOutput};
use crate::graph::{Builtin, ColorSpace, Image, Value};
use crate::import::blender::document::{Endpoint, NodeId, SocketKind};
use crate::import::blender::images::READS_ENCODED;
use crate::import::blender::network::InputId;
use crate::import::blender::{ramps, table};
use crate::import::constants::shortest_f32;
use crate::import::convention::Convention;
use crate::import::convert::{PortRequirement, Signal};
use crate::import::pending::{PlaceHint, TypedValue};
use crate::import::rule::{FieldFormat, Spec};
use crate::library::{PortType, Type};

/// What an input socket gets, before any conversion.
pub(super) struct Incoming {
    pub kind: SocketKind,
    pub is_grey: bool,
    pub signal: Signal,
}

impl Builder<'_> {
    pub(super) fn output(&self, endpoint: &Endpoint) -> Option<&BuiltOutput> {
        let position = self.network[endpoint.node].output_position(&endpoint.socket)?;
        Some(&self.nodes[endpoint.node.0].outputs[position])
    }

    /// The value of `spec` for a node. `None` for a socket or a property that it lacks.
    pub(super) fn value(
        &mut self,
        id: NodeId,
        spec: &Spec,
        port: &PortType,
        hint: PlaceHint,
    ) -> Result<Option<TypedValue>, String> {
        let node = &self.network[id].node;
        let value = match spec {
            Spec::Slot { channels, convention, .. } => {
                let Some(input) = self.subject(id).input_of(spec) else { return Ok(None) };
                let kind = self.network.input(input).kind;
                let signal = self.converted(input, hint)?;
                let required = requirement(&signal, kind, *convention, channels, port);
                return self.converter.convert(&signal, required, &mut self.pending, hint).map(Some);
            }
            Spec::Wire { template, port, .. } => {
                let index = self.nodes[id.0].created.get(template);
                let wire = index.and_then(|&index| self.pending.output(index, port.as_deref()));
                let missing = || format!("`{template}` has no output `{}`", port.as_deref().unwrap_or_default());
                return wire.ok_or_else(missing).map(Some);
            }
            Spec::Stored(name) => table::position(&node.outputs, name)
                .map(|output| node.outputs[output].value.to_graph_value(node.outputs[output].kind)),
            Spec::Field { path, format } => self.field(id, path, format)?,
            Spec::Literal(value) => Some(value.clone()),
            Spec::Rows(_) | Spec::Vector(_) => return Err("its rule is written for Unity".to_owned()),
        };
        Ok(value.map(TypedValue::literal))
    }

    fn field(&mut self, id: NodeId, path: &str, format: &FieldFormat) -> Result<Option<Value>, String> {
        let folder = self.folder();
        let node = &self.network[id].node;
        let ramp = match format {
            FieldFormat::Raw => {
                return Ok(match self.subject(id).property(path) {
                    Json::Bool(flag) => Some(Value::Bool(flag)),
                    Json::String(text) => Some(Value::Text(text)),
                    other => other.as_f64().map(|number| Value::Number(shortest_f32(number))),
                });
            }
            FieldFormat::Named(options) => return Ok(self.subject(id).option(path, options).cloned()),
            FieldFormat::Texture => {
                let report = &mut self.nodes[id.0].report;
                let texture = node.image.map(|image| self.context.images.texture(image, folder, report));
                let mut texture = texture.unwrap_or_else(|| Image::builtin(Builtin::Black));
                if node.flag(READS_ENCODED) {
                    texture.color_space = Some(ColorSpace::Linear);
                } else if node.text("interpolation") != Some("Closest")
                    && node.image.is_some_and(|image| self.context.images.is_coarse_srgb(image))
                {
                    let name = node.base_name();
                    report.warn(format!("{name}: its small sRGB image is lighter between texels than in Cycles"));
                }
                return Ok(Some(texture.into()));
            }
            FieldFormat::Gradient => node.ramp.as_ref().and_then(ramps::gradient),
            FieldFormat::Curve(curve) => node.curves.as_ref().and_then(|curves| ramps::curve(curves, *curve)),
            _ => return Err("its rule is written for Unity".to_owned()),
        };
        Ok(Some(Value::Ramp(ramp.ok_or("its ramp or curve has no points")?)))
    }

    /// What an input's link carries, or else its own value.
    pub(super) fn incoming(&mut self, input: InputId) -> Incoming {
        self.nodes[input.node.0].read_inputs.push(input.input);
        match self.network.source(input).and_then(|source| self.output(source)) {
            Some(BuiltOutput { kind, is_grey, signal, .. }) if !signal.is_empty() => {
                Incoming { kind: *kind, is_grey: *is_grey, signal: signal.clone() }
            }
            _ => {
                let socket = self.network.input(input);
                let value = TypedValue::literal(socket.value.to_graph_value(socket.kind));
                Incoming { kind: socket.kind, is_grey: false, signal: vec![(value, Convention::Plain)] }
            }
        }
    }

    /// A signal as Blender has it, which is no wider than a socket of this kind.
    pub(super) fn plain(&mut self, signal: &Signal, kind: SocketKind, hint: PlaceHint) -> Result<TypedValue, String> {
        let required = requirement(signal, kind, Convention::Plain, &[], &PortType::Generic);
        self.converter.convert(signal, required, &mut self.pending, hint)
    }

    /// What an input gets after Blender's implicit conversion to its type.
    pub(super) fn converted(&mut self, input: InputId, hint: PlaceHint) -> Result<Signal, String> {
        let Incoming { kind, is_grey, signal } = self.incoming(input);
        let target = self.network.input(input).kind;
        if is_grey && target == SocketKind::Float {
            return Ok(signal);
        }
        if !kind.narrows_to(target) {
            let is_too_wide = kind.wire_type() == Some(Type::Float) && !is_scalar(&signal);
            return Ok(if is_too_wide { vec![(self.plain(&signal, kind, hint)?, Convention::Plain)] } else { signal });
        }
        let mut x = self.plain(&signal, kind, hint)?;
        x = match kind {
            _ if x.ty.width() == Some(1) => x,
            SocketKind::Color => self.conversion("luminance", "luminance", vec![("color", x)], hint)?,
            _ => {
                let inputs = vec![("x", x), ("average", TypedValue::literal(true.into()))];
                self.conversion("average", "component_sum", inputs, hint)?
            }
        };
        // Cycles takes a boolean socket for an integer one.
        if target != SocketKind::Float && x.ty != Type::Bool {
            x = self.conversion("truncate", "truncate", vec![("x", x)], hint)?;
        }
        Ok(vec![(x, Convention::Plain)])
    }

    /// A node that converts its first input. All who convert the same value share it.
    fn conversion(
        &mut self,
        id: &str,
        kind: &str,
        inputs: Vec<(&str, TypedValue)>,
        hint: PlaceHint,
    ) -> Result<TypedValue, String> {
        self.converter.cached(&inputs[0].1, id.to_owned(), || self.pending.helper(id, kind, &inputs, hint))
    }
}

fn is_scalar(signal: &Signal) -> bool {
    signal.iter().all(|(value, _)| value.ty.width() == Some(1))
}

/// What a port needs of a socket of this kind. On a generic port, a float stays a float.
fn requirement<'r>(
    signal: &Signal,
    kind: SocketKind,
    convention: Convention,
    channels: &'r [usize],
    port: &'r PortType,
) -> PortRequirement<'r> {
    let socket = kind.wire_type().unwrap_or(Type::Float);
    let is_uv = matches!(convention, Convention::Uv | Convention::UvOffset);
    let slot = if is_uv { Type::Vec2 } else { socket };
    let is_scalar = is_scalar(signal);
    PortRequirement {
        wire: if is_scalar { Type::Float } else { socket },
        slot,
        read: slot.width().unwrap_or(1),
        is_dynamic: is_scalar && *port == PortType::Generic,
        is_whole: false,
        convention,
        channels,
        port,
    }
}
