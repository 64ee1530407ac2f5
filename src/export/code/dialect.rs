//! What each engine tells the code writer about itself.

use super::Language;
use crate::diagnostic::Diagnostic;
use crate::export::lighting::LitSupport;
use crate::export::model::{ExportModel, Texture, Uniform};
use crate::graph::Param;
use crate::library::{LitInput, SceneField, SurfaceField};

/// A texture read. UVs, texel coordinates and gradients have their origin at the top left.
#[derive(Clone, Copy, Debug)]
pub enum Access<'a> {
    /// Gives a linear `vec4`, as do `Level`, `Gradient` and `Load`.
    Sample {
        uv: &'a str,
    },
    Level {
        uv: &'a str,
        level: &'a str,
    },
    Gradient {
        uv: &'a str,
        across: &'a str,
        down: &'a str,
    },
    Load {
        texel: &'a str,
        level: &'a str,
    },
    /// Gives a `uvec2`. Levels and texel coordinates are signed integers, here and in `Load`.
    Size {
        level: &'a str,
    },
}

impl Access<'_> {
    /// The read in plain GLSL, of the `sampler2D` called `name`.
    pub fn glsl(self, name: &str) -> String {
        match self {
            Self::Sample { uv } => format!("texture({name}, {uv})"),
            Self::Level { uv, level } => format!("textureLod({name}, {uv}, {level})"),
            Self::Gradient { uv, across, down } => format!("textureGrad({name}, {uv}, {across}, {down})"),
            Self::Load { texel, level } => format!("texelFetch({name}, {texel}, {level})"),
            Self::Size { level } => format!("uvec2(textureSize({name}, {level}))"),
        }
    }
}

/// A function's parameter.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub ty: &'static str,
    pub name: &'static str,
    /// What an entry point passes for it.
    pub value: &'static str,
}

/// How shader code differs between engines. Each returned expression must be a name, a call, or in brackets.
pub trait Dialect: Sync {
    fn language(&self) -> Language;

    /// The prefix of uniform and texture identifiers.
    fn prefix(&self) -> &'static str;

    /// The exporter's own uniforms, whose names the graph's must avoid. Its other names all contain a capital.
    fn globals(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The identifier that a parameter asks for, if the engine allows it.
    fn reference<'p>(&self, _param: &'p Param) -> Option<&'p str> {
        None
    }

    /// Whether anisotropic filtering is left to the engine. Otherwise the shader takes the taps, so that the look does not
    /// depend on a project's settings, its renderer or its driver.
    fn filters_anisotropically(&self) -> bool {
        false
    }

    /// Whether the engine reconstructs a normal map's Z from X and Y, so that normals must have unit length.
    fn drops_normal_z(&self) -> bool {
        false
    }

    /// An expression that reads a uniform as its declared type. Colours are linear.
    fn read_uniform(&self, uniform: &Uniform) -> String {
        uniform.identifier.clone()
    }

    fn read_texture(&self, texture: &Texture, access: Access<'_>) -> String;

    /// The parameter in which functions must hand on a sprite's texture, if only an entry point can name it.
    fn sprite_parameter(&self) -> Option<Parameter> {
        None
    }

    /// The function that gives a node its derivative along X.
    fn x_derivative(&self) -> &'static str {
        self.language().derivatives()[0]
    }

    /// The sign that makes the language's Y derivative run down the screen.
    fn down(&self) -> &'static str;

    /// The statement that discards a pixel.
    fn discard(&self) -> &'static str {
        "discard;"
    }

    /// Whether the engine can supply this field. A node that reads an unsupported field is an error.
    fn has_scene_field(&self, field: SceneField) -> bool;

    fn has_surface_field(&self, field: SurfaceField) -> bool;

    /// Whether the engine lights a `lit` output. Otherwise it is given the colour as Matsmith has lit it.
    fn has_lighting(&self) -> bool {
        true
    }

    fn lit_support(&self, input: LitInput) -> LitSupport;

    /// Whether the engine can run `per_light` for each of its lights.
    fn has_light_loop(&self) -> bool {
        true
    }

    /// Whether the export shows the graph's own scene, and so keeps its backdrops, its ground and its shadow maps.
    fn shows_scene(&self) -> bool {
        false
    }

    /// The exporter's function from a world normal to the ambient light, if a shader can ask for that.
    fn ambient_function(&self) -> Option<&'static str> {
        None
    }

    /// The dialect of a second translation, if the engine also has a renderer that takes WGSL.
    fn wgsl_dialect(&self) -> Option<&'static dyn Dialect> {
        None
    }

    /// The engine's other errors and warnings for this model, each on its node.
    fn refusals(&self, model: &ExportModel) -> Vec<Diagnostic>;
}
