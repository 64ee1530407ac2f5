//! The pass nodes. Each has its own shader, and most render to a texture that later passes read.

use super::Type;
use super::builtin::native;
use super::definition::{Body, Input, InputDefault, NodeDef, Output, PortType};
use super::outputs::{color_input, depth_inputs, int_input, option_input, shared_inputs};
use crate::graph::Value;

/// The choices of a pass's `depth_test` option.
pub const DEPTH_TESTS: [&str; 4] = ["less_equal", "less", "greater", "always"];
/// The largest side of a pass's texture, in pixels.
pub const MAX_PASS_SIZE: u32 = 8192;
/// The most pixels by which UV islands can be dilated.
pub const MAX_PADDING: u32 = 256;

/// The types of pass node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassKind {
    /// Draws the graph's meshes once more.
    Mesh,
    /// Draws over the whole picture.
    Screen,
    /// Fills a texture.
    Texture,
    /// Draws a mesh at its UVs, into a texture.
    Uv,
    /// Fills a texture, and each of its mip levels from the one above.
    Mip,
    /// Draws the scene's objects into a texture.
    Scene,
    /// Draws the scene's depth into a texture.
    Depth,
}

impl PassKind {
    pub(crate) const ALL: [Self; 7] =
        [Self::Mesh, Self::Screen, Self::Texture, Self::Uv, Self::Mip, Self::Scene, Self::Depth];

    /// The node's `type` in graph files.
    pub(crate) fn name(self) -> &'static str {
        ["mesh_pass", "screen_pass", "texture_pass", "uv_pass", "mip_pass", "scene_pass", "depth_pass"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        name.ends_with("_pass").then(|| Self::ALL.into_iter().find(|kind| kind.name() == name))?
    }

    /// Whether the pass draws to the screen, and so has no texture output.
    pub(crate) fn is_on_screen(self) -> bool {
        matches!(self, Self::Mesh | Self::Screen)
    }

    /// The node's description and search synonyms.
    fn about(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Mesh => (
                "Draws the meshes that use this graph once more, with a colour and a state of its own.",
                &["next pass", "second pass", "outline", "shell"],
            ),
            Self::Screen => (
                "Draws over the whole picture: a backdrop before the meshes, or an effect after them.",
                &["full screen", "post process", "background", "sky"],
            ),
            Self::Texture => (
                "Fills a texture. Its UV runs over the texture, and its view direction over the picture.",
                &["render texture", "buffer", "feedback"],
            ),
            Self::Uv => (
                "Draws a mesh, laid flat by its UVs, into a texture.",
                &["unwrap", "texture space", "position map", "bake"],
            ),
            Self::Mip => (
                "Fills a texture, and makes each of its mip levels from the one above.",
                &["convolve", "downsample", "blur chain", "prefilter"],
            ),
            Self::Scene => (
                "Draws the scene's objects into a texture, from the camera, the light or the camera's mirror image.",
                &["planar reflection", "mirror", "render target", "capture"],
            ),
            Self::Depth => ("Draws only the depth of the scene's solid objects.", &["shadow map", "depth prepass"]),
        }
    }

    pub(super) fn definition(self) -> NodeDef {
        let [alpha, blend, cutoff, cull, position_offset, normal_offset] = shared_inputs();
        let color = color_input("color", "Linear colour.");
        let unset = |input: Input| Input { default: InputDefault::Unset, ..input };
        let depth = depth_inputs(&DEPTH_TESTS);
        let state = [alpha.clone(), blend.clone(), cutoff.clone(), cull, position_offset, normal_offset];
        let order = |default: f64| int_input("order", default, "Lower ones are drawn first. The output's is 0.");
        let size =
            |default: f64| int_input("size", default, "Pixels a side at medium quality. 0 is the picture's size.");
        let view = |views: [&str; 3]| option_input("view", &views, "The mirror is the ground's plane.");
        let objects = |none: &str| Input {
            description: format!("Names with commas between, each `OBJECT` or `OBJECT/SLOT`. Empty is {none}."),
            default: InputDefault::Value(Value::Text(String::new())),
            ..Input::new("objects", PortType::Text)
        };
        let inputs: Vec<Input> = match self {
            Self::Mesh => [color].into_iter().chain(state).chain(depth).chain([order(1.0)]).collect(),
            Self::Screen => vec![color, alpha, blend, cutoff, order(10.0)],
            Self::Texture => vec![color, alpha, size(0.0)],
            Self::Uv => {
                let padding = int_input("padding", 4.0, "How many pixels each island grows by.");
                vec![color, alpha, size(512.0), padding, objects("the first that uses this graph")]
            }
            Self::Mip => {
                let about = "Each level after the first: read Previous Level here. Left out, it is the plain mean.";
                let next_alpha = Input { name: "next_alpha".to_owned(), ..alpha.clone() };
                vec![color, alpha, unset(color_input("next_color", about)), next_alpha, size(0.0)]
            }
            Self::Scene => {
                let color = unset(color_input("color", "Takes the place of every object's own material."));
                let settings = [view(["camera", "mirror", "light"]), size(0.0), objects("all"), color];
                settings.into_iter().chain(state).chain(depth).collect()
            }
            Self::Depth => vec![view(["light", "camera", "mirror"]), size(1024.0), objects("all")],
        };
        let texture = |name: &str, description: &str| Output {
            description: description.to_owned(),
            ..Output::new(name, PortType::Fixed(Type::Texture))
        };
        let depth = texture("depth", "Alpha is the distance in front of the camera. The grey is only for looking at.");
        let outputs = match self {
            Self::Mesh | Self::Screen => Vec::new(),
            Self::Scene => vec![texture("texture", ""), depth],
            Self::Depth => vec![depth],
            _ => vec![texture("texture", "")],
        };
        let (description, synonyms) = self.about();
        let synonyms = synonyms.iter().map(|&word| word.to_owned()).collect();
        NodeDef { outputs, synonyms, ..native(self.name(), "pass", description, inputs, Body::Pass(self)) }
    }
}
