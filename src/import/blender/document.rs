//! The materials of a .blend file, as Blender 5.0's Python API shows them once the file is open.
//!
//! Files of older versions have been upgraded, so only 5.0's nodes and sockets occur. Every id is a valid index. What a
//! damaged file can still hold: links that form a loop, a group that contains itself, a frame that is its own parent.

#![allow(missing_docs, reason = "it is public only to the tests, and fields without docs are as in Blender")]

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The materials of one file, and the groups and images that they use, those of linked libraries included.
#[derive(Debug, Clone, Default)]
pub struct Document {
    /// The version of Blender that saved the file, as 100 × major + minor: 293, 402.
    pub version: u32,
    /// In order of name. Grease Pencil's materials are left out.
    pub materials: Vec<Material>,
    pub groups: Vec<Group>,
    pub images: Vec<Image>,
    /// The position of each name among the UV maps of the meshes that have it, if they agree.
    pub uv_sets: BTreeMap<String, usize>,
    /// The same among their colour attributes.
    pub color_sets: BTreeMap<String, usize>,
    /// By name.
    pub objects: BTreeMap<String, ObjectPose>,
    /// The other .blend files that data is linked from, whether or not they exist.
    pub libraries: Vec<PathBuf>,
    /// What could not be read, each as a sentence for the user: a missing library, a missing material.
    pub warnings: Vec<String>,
    pub timeline: Timeline,
}

/// Where an object stood when the file was saved.
#[derive(Debug, Clone, Copy)]
pub struct ObjectPose {
    pub to_world: glam::Mat4,
    /// Whether it or a parent has animation.
    pub is_animated: bool,
}

/// The scene's frames, as its animation counts them.
#[derive(Debug, Clone, Copy)]
pub struct Timeline {
    pub start: f32,
    /// How many frames play.
    pub length: f32,
    pub current: f32,
    /// In frames a second.
    pub rate: f32,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { start: 1.0, length: 250.0, current: 1.0, rate: 24.0 }
    }
}

/// An index into [`Document::groups`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupId(pub usize);

/// An index into [`Document::images`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ImageId(pub usize);

/// An index into [`Tree::nodes`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub usize);

/// A material. One without nodes gets the tree that draws its viewport colour, as in Blender 5.0.
#[derive(Debug, Clone, Default)]
pub struct Material {
    pub name: String,
    /// The file that it is linked from.
    pub library: Option<PathBuf>,
    pub tree: Tree,
    pub transparency: Transparency,
    pub backface_culling: bool,
    pub displacement: Displacement,
    /// The viewport's colour: linear, with alpha.
    pub diffuse_color: [f32; 4],
    /// That of the first mesh that uses the material.
    pub texture_space: Option<TextureSpace>,
    /// The name of the first object that uses the material.
    pub first_user: Option<String>,
}

/// How EEVEE treats alpha: the Render Method, or the Blend Mode of files from before 4.2.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Transparency {
    /// Only in old files. Cycles honours alpha all the same.
    Opaque,
    /// Only in old files.
    Clip {
        threshold: f32,
    },
    #[default]
    Dithered,
    Blended,
}

/// What the Displacement output does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Displacement {
    #[default]
    Bump,
    Displacement,
    Both,
}

/// The box in which Generated coordinates run from 0 to 1, in the mesh's own Z-up space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextureSpace {
    pub center: [f32; 3],
    pub half_size: [f32; 3],
}

/// A node group.
#[derive(Debug, Clone, Default)]
pub struct Group {
    pub name: String,
    /// The file that it is linked from.
    pub library: Option<PathBuf>,
    /// Whether it is linked from a file that cannot be read or lacks it. It is then empty.
    pub missing: bool,
    pub inputs: Vec<InterfaceSocket>,
    pub outputs: Vec<InterfaceSocket>,
    pub tree: Tree,
}

/// An input or output of a group. Group, Group Input and Group Output nodes have a socket with the same identifier.
#[derive(Debug, Clone, Default)]
pub struct InterfaceSocket {
    pub identifier: String,
    pub name: String,
    pub description: String,
    pub kind: SocketKind,
    pub default: Value,
    /// The slider's ends, which are often ±10000 or ±`f32::MAX`.
    pub min: Option<f32>,
    pub max: Option<f32>,
    pub hide_value: bool,
}

/// Nodes, and the links between them.
#[derive(Debug, Clone, Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    /// What could not be carried over of its keyframes and drivers. The rest has become nodes.
    pub warnings: Vec<String>,
}

/// A link from an output to an input. Blender ignores one with a socket that is not enabled at either end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub from: Endpoint,
    pub to: Endpoint,
    pub muted: bool,
}

/// One end of a link. The node has that socket.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Endpoint {
    pub node: NodeId,
    /// The socket's identifier.
    pub socket: String,
}

/// A node, frame or reroute.
#[derive(Debug, Clone, Default)]
pub struct Node {
    /// The `bl_idname`: `ShaderNodeMath`, `NodeFrame`, `NodeReroute`, `ShaderNodeGroup`, `NodeGroupInput`.
    pub kind: String,
    /// Unique in its tree.
    pub name: String,
    pub label: String,
    /// The top left corner in the tree, not in the parent frame. Y points up.
    pub location: [f32; 2],
    /// Width and height. Only a frame's height means anything.
    pub size: [f32; 2],
    /// The frame that it is in.
    pub parent: Option<NodeId>,
    /// The custom colour, in sRGB.
    pub color: Option<[f32; 3]>,
    pub muted: bool,
    pub collapsed: bool,
    /// By their Python names. Outputs have `is_active_output`, and a frame that shows a text block has `text`.
    /// Properties that point at objects (`object`) hold the name, or are absent.
    pub properties: BTreeMap<String, Property>,
    /// All of them, also those that the node's mode hides.
    pub inputs: Vec<Socket>,
    /// The Value and RGB nodes keep their value in their output.
    pub outputs: Vec<Socket>,
    pub group: Option<GroupId>,
    pub image: Option<ImageId>,
    pub ramp: Option<Ramp>,
    pub curves: Option<Curves>,
    /// The sidebar's Texture Mapping of a texture node, unless it changes nothing. Cycles applies it to the vector.
    pub texture_mapping: Option<TextureMapping>,
}

/// A setting of a node that is not a socket.
#[derive(Debug, Clone, PartialEq)]
pub enum Property {
    Bool(bool),
    Int(i32),
    Float(f32),
    /// A string, or the identifier of an enum's item (`ADD`).
    Text(String),
}

/// An input or output of a node.
#[derive(Debug, Clone, Default)]
pub struct Socket {
    /// Unique among the node's inputs, or its outputs: `Value_001`, `A_Color`.
    pub identifier: String,
    pub name: String,
    pub kind: SocketKind,
    /// What an input without a link gives.
    pub value: Value,
    /// Whether the node's mode uses it.
    pub enabled: bool,
    /// Whether the value has no field, as with a Normal or a texture's Vector.
    pub hide_value: bool,
}

/// A socket's type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum SocketKind {
    Float,
    Int,
    Bool,
    Vector,
    Color,
    Shader,
    /// A string, menu, bundle or closure, or an add-on's type.
    #[default]
    Other,
}

/// A socket's value.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Value {
    #[default]
    None,
    Float(f32),
    Int(i32),
    Bool(bool),
    Vector([f32; 3]),
    /// Linear, with alpha.
    Color([f32; 4]),
}

/// The gradient of a Color Ramp.
#[derive(Debug, Clone, PartialEq)]
pub struct Ramp {
    /// `RGB`, `HSV` or `HSL`.
    pub color_mode: &'static str,
    /// For RGB: `LINEAR`, `EASE`, `B_SPLINE`, `CARDINAL` or `CONSTANT`.
    pub interpolation: &'static str,
    /// For HSV and HSL: `NEAR`, `FAR`, `CW` or `CCW`.
    pub hue_interpolation: &'static str,
    /// At most 32, in order of position.
    pub stops: Vec<Stop>,
}

/// A colour of a [`Ramp`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stop {
    pub position: f32,
    /// Linear, with alpha.
    pub color: [f32; 4],
}

/// The `mapping` of a curves node.
#[derive(Debug, Clone, PartialEq)]
pub struct Curves {
    /// One for Float Curve; X, Y and Z for Vector Curves; R, G, B and then the combined one for RGB Curves.
    pub curves: Vec<Vec<CurvePoint>>,
    /// Whether a curve goes on along its slope past its end points, or stays level.
    pub extrapolate: bool,
    pub use_clip: bool,
    pub clip_min: [f32; 2],
    pub clip_max: [f32; 2],
    pub black_level: [f32; 3],
    pub white_level: [f32; 3],
}

/// A control point of a curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CurvePoint {
    pub location: [f32; 2],
    pub handle: Handle,
}

/// How a curve passes through a point.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    Auto,
    AutoClamped,
    Vector,
}

/// A transform that is built into a texture node. The axes are picked first, and the rest acts as a Mapping node does.
#[derive(Debug, Clone, PartialEq)]
pub struct TextureMapping {
    /// `POINT`, `TEXTURE`, `VECTOR` or `NORMAL`.
    pub vector_type: &'static str,
    pub translation: [f32; 3],
    /// Euler angles in radians.
    pub rotation: [f32; 3],
    pub scale: [f32; 3],
    /// Which component of the vector becomes X, Y and Z. `None` gives 0.
    pub axes: [Option<usize>; 3],
}

/// An image datablock.
#[derive(Debug, Clone, Default)]
pub struct Image {
    pub name: String,
    /// As the file has it, with forward slashes: `//textures/wood.png`. Tiled images have `<UDIM>` or `<UVTILE>` in it.
    pub filepath: String,
    /// That path with this system's separators, and `//` replaced by the folder of the .blend that holds the image.
    pub path: PathBuf,
    pub source: ImageSource,
    /// `sRGB`, `Non-Color`, `Linear Rec.709`, or another name of the OpenColorIO configuration.
    pub color_space: String,
    pub alpha_mode: AlphaMode,
    /// The image file's bytes, if it is packed. For a tiled image, those of the first tile.
    pub packed: Option<Arc<[u8]>>,
    /// The numbers of a tiled image's tiles: 1001 and up.
    pub tiles: Vec<u32>,
}

/// Where an image's pixels come from, if it is not packed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum ImageSource {
    #[default]
    File,
    Sequence,
    Movie,
    Tiled,
    /// A render result.
    Viewer,
    Generated(Generated),
    /// It is linked from a file that cannot be read or lacks it.
    Missing,
}

/// An image that Blender fills in itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Generated {
    /// `BLANK`, `UV_GRID` or `COLOR_GRID`.
    pub pattern: &'static str,
    pub size: [u32; 2],
    /// What a blank image is filled with, as its pixels hold it: encoded in the image's colour space.
    pub color: [f32; 4],
}

/// What an image's alpha channel means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum AlphaMode {
    #[default]
    Straight,
    Premultiplied,
    ChannelPacked,
    None,
}

impl Tree {
    /// The node with an id of this tree.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Node {
    /// The input with this identifier.
    pub fn input(&self, identifier: &str) -> Option<&Socket> {
        self.inputs.iter().find(|socket| socket.identifier == identifier)
    }

    /// The output with this identifier.
    pub fn output(&self, identifier: &str) -> Option<&Socket> {
        self.outputs.iter().find(|socket| socket.identifier == identifier)
    }

    /// A string or enum property.
    pub fn text(&self, property: &str) -> Option<&str> {
        match self.properties.get(property)? {
            Property::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Whether a Boolean property is there and on.
    pub fn flag(&self, property: &str) -> bool {
        self.properties.get(property) == Some(&Property::Bool(true))
    }
}
