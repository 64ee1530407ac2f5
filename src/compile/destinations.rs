//! Finds where each channel of each sampled texture ends up: in a colour of the output, or in a data port.
//!
//! One pass from the output back to the samples. A subgraph is followed once for each way in which it is read.

use std::ops::BitOr;
use std::sync::Arc;

use petgraph::visit::NodeIndexable;

use super::{Alpha, Analysis, Arg, Content, Instance, Source, Typed};
use crate::graph::{ColorSpace, Graph, NodeIndex};
use crate::hashing::FastMap;
use crate::library::{Body, Input, Type};

/// The cutoff that stands in for one that is wired.
const USUAL_CUTOFF: f64 = 0.5;

/// The kinds of port that one channel reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Ports {
    /// A colour of the output, without first being reduced to one number with the other channels.
    color: bool,
    data: bool,
    normal_map: bool,
    /// A port that takes a normal, with no node in between.
    normal: bool,
    /// The alpha of a blended or clipped surface, through nodes that keep what is invisible so.
    opacity: bool,
    /// The clipped surface's cutoff, in 255ths.
    cutoff: Option<u8>,
}

impl Ports {
    const NONE: Self =
        Self { color: false, data: false, normal_map: false, normal: false, opacity: false, cutoff: None };

    /// What a channel reaches through a node that may make anything of an opacity.
    fn with_opacity_as_data(self) -> Self {
        Self { data: self.data || self.opacity, opacity: false, cutoff: None, ..self }
    }
}

impl BitOr for Ports {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            color: self.color || other.color,
            data: self.data || other.data,
            normal_map: self.normal_map || other.normal_map,
            normal: self.normal || other.normal,
            opacity: self.opacity || other.opacity,
            cutoff: self.cutoff.max(other.cutoff),
        }
    }
}

/// What each of a value's channels reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Channels([Ports; 4]);

impl BitOr for Channels {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|channel| self.0[channel] | other.0[channel]))
    }
}

impl Channels {
    fn all(ports: Ports) -> Self {
        Self([ports; 4])
    }

    fn merged(self) -> Ports {
        self.0.into_iter().fold(Ports::default(), Ports::bitor)
    }

    /// What the channels of a vector reach, given that these are its `picked` ones.
    fn before_swizzle(self, picked: &[usize]) -> Self {
        let mut before = Self::default();
        for (&ports, &channel) in self.0.iter().zip(picked) {
            before.0[channel] = before.0[channel] | ports;
        }
        before
    }

    /// What the channels of a value of type `from` reach, given that it is converted to `to`, whose channels these are.
    fn before_conversion(self, from: Type, to: Type) -> Self {
        let (from, to) = (width(from), width(to));
        let picked = if from == 1 { &[0; 4][..to] } else { &[0, 1, 2, 3][..from.min(to)] };
        self.before_swizzle(picked)
    }

    /// The colour space of an image that is sampled to these channels. `None` if its wires do not settle it.
    pub fn color_space(self) -> Option<ColorSpace> {
        let rgb = &self.0[..3];
        if rgb.iter().any(|ports| ports.normal_map) {
            Some(ColorSpace::Linear)
        } else if rgb.iter().all(|ports| ports.color) {
            Some(ColorSpace::Srgb)
        } else {
            rgb.iter().any(|ports| ports.data || ports.opacity).then_some(ColorSpace::Linear)
        }
    }

    /// How a bake stores a value with these channels, if they tell.
    pub fn content(self) -> Option<Content> {
        match self.0[0] | self.0[1] | self.0[2] {
            Ports { normal: true, .. } => Some(Content::Normal),
            _ => (self.color_space() == Some(ColorSpace::Linear)).then_some(Content::Data),
        }
    }

    /// What the alpha of an image that is sampled to these channels is used as.
    pub fn alpha(self) -> Alpha {
        match self.0[3] {
            Ports { opacity: true, data: false, color: false, cutoff, .. } => {
                cutoff.map_or(Alpha::Opacity, Alpha::Cutout)
            }
            _ => Alpha::Data,
        }
    }
}

/// Textures count as four channels.
fn width(ty: Type) -> usize {
    ty.width().unwrap_or(4)
}

/// Where the values of one graph end up.
#[derive(Debug, Default)]
pub struct Destinations {
    /// By node and input.
    textures: FastMap<(NodeIndex, usize), Channels>,
    subgraphs: FastMap<NodeIndex, Arc<Self>>,
    /// Whether it, or any subgraph in it, samples a texture.
    has_textures: bool,
    /// What reads each output of each node, from that node's `first_output` on.
    readers: Vec<Readers>,
    first_output: Vec<usize>,
    /// By position. `None` for a parameter that feeds no output.
    params: Vec<Option<Channels>>,
}

impl Destinations {
    pub fn of(graph: &Graph, analysis: &Analysis) -> Self {
        Tracer::default().trace(graph, analysis, None)
    }

    pub fn of_texture(&self, node: NodeIndex, input: usize) -> Channels {
        self.textures.get(&(node, input)).copied().unwrap_or_default()
    }

    pub fn of_output(&self, node: NodeIndex, output: usize) -> Channels {
        let readers = self.readers[self.first_output[node.index()] + output];
        readers.live.or(readers.dead).unwrap_or_default()
    }

    pub fn inside(&self, subgraph: NodeIndex) -> Option<&Self> {
        self.subgraphs.get(&subgraph).map(Arc::as_ref)
    }

    /// Like [`Self::inside`], but `None` if the subgraph samples no texture.
    pub fn of_textures_inside(&self, subgraph: NodeIndex) -> Option<&Self> {
        self.inside(subgraph).filter(|inner| inner.has_textures)
    }
}

/// What reads one output. `None` where nothing does.
#[derive(Clone, Copy, Debug, Default)]
struct Readers {
    /// The nodes that feed the graph's output. Others must not change how those look.
    live: Option<Channels>,
    dead: Option<Channels>,
}

/// What each output of a subgraph reaches in its caller. `None` for one that is not read.
type Results = Vec<Option<Channels>>;

#[derive(Default)]
struct Tracer {
    traced: FastMap<(*const Instance, Results), Arc<Destinations>>,
}

impl Tracer {
    fn trace(&mut self, graph: &Graph, analysis: &Analysis, caller: Option<&Results>) -> Destinations {
        let mut found = Destinations { params: vec![None; graph.params().len()], ..Destinations::default() };
        let mut first_output = vec![0; graph.topology().node_bound()];
        let mut readers = Vec::new();
        for (index, typed) in analysis.nodes() {
            first_output[index.index()] = readers.len();
            readers.resize(readers.len() + typed.def.outputs.len(), Readers::default());
        }
        let mut outputs = Results::new();
        for (index, typed) in analysis.nodes().rev().filter(|(_, typed)| !matches!(typed.def.body, Body::Relay)) {
            let own = &readers[first_output[index.index()]..][..typed.def.outputs.len()];
            let is_live = own.is_empty() || own.iter().any(|output| output.live.is_some());
            outputs.clear();
            outputs.extend(own.iter().map(|output| if is_live { output.live } else { output.dead }));
            let inner = typed.instance.as_ref().map(|instance| self.trace_subgraph(instance, &outputs));
            for (input, arg) in typed.used_inputs() {
                let channels = match (&typed.def.body, &inner, caller) {
                    (_, Some(inner), _) => inner.params[input],
                    (Body::Results, _, Some(results)) => results[input],
                    (Body::Subgraph(_), ..) => None,
                    _ => {
                        let mut channels = of_input(graph, typed, input, &outputs);
                        if is_opacity_of_sample(graph, analysis, index, typed, input) {
                            let first = if typed.input_type(input) == Type::Vec4 { 3 } else { 0 };
                            let cutoff = channels.0[3].cutoff;
                            channels.0[first..].fill(Ports { opacity: true, cutoff, ..Ports::NONE });
                        }
                        Some(channels)
                    }
                };
                let Some(channels) = channels else { continue };
                if arg.ty == Type::Texture && inner.is_none() {
                    found.textures.insert((index, input), channels);
                }
                let sum = match (&arg.source, source_output(arg)) {
                    (&Source::Param(param), _) if is_live => &mut found.params[param],
                    (_, Some((node, output))) if analysis.node(node).is_some() => {
                        let readers = &mut readers[first_output[node.index()] + output];
                        if is_live { &mut readers.live } else { &mut readers.dead }
                    }
                    _ => continue,
                };
                *sum = Some(sum.unwrap_or_default() | channels.before_conversion(arg.ty, typed.input_type(input)));
            }
            if let Some(inner) = inner {
                found.has_textures |= inner.has_textures;
                found.subgraphs.insert(index, inner);
            }
        }
        Destinations { has_textures: found.has_textures || !found.textures.is_empty(), readers, first_output, ..found }
    }

    fn trace_subgraph(&mut self, instance: &Arc<Instance>, results: &Results) -> Arc<Destinations> {
        let key = (Arc::as_ptr(instance), results.clone());
        if let Some(known) = self.traced.get(&key) {
            return known.clone();
        }
        let traced = Arc::new(self.trace(&instance.graph, &instance.analysis, Some(results)));
        self.traced.insert(key, traced.clone());
        traced
    }
}

/// The node and the output that an argument comes from. A pass's texture carries the colour that the pass draws.
fn source_output(arg: &Arg) -> Option<(NodeIndex, usize)> {
    match &arg.source {
        &Source::Output { node, output } => Some((node, output)),
        Source::Image { node, image, .. } if image.pass.as_ref().is_some_and(|pass| !pass.is_depth) => Some((*node, 0)),
        _ => None,
    }
}

/// What the channels of a node's input reach, given what its outputs reach.
fn of_input(graph: &Graph, typed: &Typed, input: usize, outputs: &Results) -> Channels {
    let port = &typed.def.inputs[input];
    if let Some(ports) = final_port(graph, typed, port) {
        return Channels::all(ports);
    }
    let input_width = width(typed.input_type(input));
    let swizzle = typed.def.code().and_then(|code| code.swizzle.as_deref());
    let mut reached = Channels::default();
    for (position, output) in typed.def.outputs.iter().enumerate() {
        let Some(channels) = outputs[position] else { continue };
        let picked = output.channels.as_deref().or(swizzle);
        let result = picked.map_or(channels, |picked| channels.before_swizzle(picked));
        let result_width = if picked.is_some() { 4 } else { typed.output_type(position).map_or(4, width) };
        // A node's code is not read. A colour is taken to keep its channels apart, and anything narrower to mix them.
        reached = reached
            | match input_width {
                1 => Channels::all(result.merged()),
                _ if let Some(read) = &port.channels_read => Channels::all(result.merged()).before_swizzle(read),
                _ if result_width >= input_width.min(3) => result,
                _ => Channels::all(Ports { color: false, ..result.merged() }),
            };
    }
    reached = Channels(reached.0.map(|ports| Ports { normal: false, ..ports }));
    let keeps_opacity = port.is_texture() || typed.def.code().is_some_and(|code| code.keeps_opacity);
    if keeps_opacity { reached } else { Channels(reached.0.map(Ports::with_opacity_as_data)) }
}

/// Whether an input says how much of a sample shows, as a decal's alpha does, and nothing else reads that sample.
fn is_opacity_of_sample(graph: &Graph, analysis: &Analysis, node: NodeIndex, typed: &Typed, input: usize) -> bool {
    let port = &typed.def.inputs[input];
    let Some(opacity_of) = &port.opacity_of else { return false };
    let source = |name: &str| typed.arg(name).and_then(|arg| analysis.source_of(arg));
    let Some((sample, sample_typed)) = source(&port.name) else { return false };
    let is_chosen = |choice: &String| typed.def.inputs.iter().any(|option| typed.option(&option.name) == Some(choice));
    opacity_of.choice.as_ref().is_none_or(is_chosen)
        && source(&opacity_of.layer).is_some_and(|(layer, _)| layer == sample)
        && sample_typed.def.inputs.iter().any(Input::is_texture)
        && graph
            .readers(sample)
            .all(|(reader, name)| reader == node && (*name == port.name || *name == opacity_of.layer))
}

/// The kind of a port past which a wire is not followed.
fn final_port(graph: &Graph, typed: &Typed, port: &Input) -> Option<Ports> {
    let blend = || typed.option("blend").unwrap_or("opaque");
    if port.normal_map {
        Some(Ports { normal_map: true, ..Ports::NONE })
    } else if port.is_opacity && !["opaque", "premultiplied"].contains(&blend()) {
        // A premultiplied colour shows at any alpha, so its image is filtered as it is.
        Some(Ports { opacity: true, cutoff: (blend() == "clip").then(|| cutoff(graph, typed)), ..Ports::NONE })
    } else if port.data {
        Some(Ports { data: true, normal: port.is_normal, ..Ports::NONE })
    } else {
        typed.def.outputs.is_empty().then(|| Ports { color: port.color || !typed.def.is_drawn(), ..Ports::NONE })
    }
}

/// The cutoff of an output or a pass as the graph compiles, in 255ths.
fn cutoff(graph: &Graph, typed: &Typed) -> u8 {
    let cutoff = super::passes::setting(graph, typed, "cutoff").unwrap_or(USUAL_CUTOFF);
    (cutoff * 255.0).round().clamp(1.0, 255.0) as u8
}
