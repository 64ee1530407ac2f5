//! One value of a material, compiled on its own for an export that bakes.

use super::ir::{DrawDesc, MaterialIr, PassIr, Program, result_args};
use super::{Analysis, Arg, BAKE, Mode, PassDesc, Probe, Reflection, ShaderSource, Source, Typed};
use crate::graph::{Graph, OUTPUT};
use crate::library::{Geometry, Type};

/// A number or a vector of up to three channels. It is baked with an alpha of 1, which marks the covered texels.
#[derive(Clone, Debug)]
pub(crate) struct BakeValue {
    pub arg: Arg,
    ty: Type,
    /// Whether the output's vertex offsets apply.
    has_offsets: bool,
}

impl BakeValue {
    /// One of the output's inputs.
    pub fn input(output: &Typed, name: &str) -> Option<Self> {
        let (input, _) = output.def.input(name)?;
        let ty = Some(output.input_type(input)).filter(|&ty| ty != Type::Vec4).unwrap_or(Type::Vec3);
        Some(Self { arg: output.args.get(input)?.clone()?, ty, has_offsets: true })
    }

    /// The output's colour after any lighting.
    pub fn finished_color(graph: &Graph, analysis: &Analysis) -> Option<Self> {
        let args = result_args(analysis, Probe { node: graph.index_of(OUTPUT)?, output: 0 });
        Some(Self { arg: args.into_iter().next()?, ty: Type::Vec3, has_offsets: true })
    }

    /// A property of the mesh itself.
    pub fn geometry(geometry: &'static Geometry) -> Self {
        Self { arg: Arg { source: Source::Geometry(geometry), ty: geometry.ty }, ty: geometry.ty, has_offsets: false }
    }

    /// The world position after the output's `position_offset`.
    pub fn displaced_position() -> Self {
        Self { has_offsets: true, ..Self::geometry(&Geometry::POSITION) }
    }

    /// What a bake would give, if it is a literal or a parameter.
    pub fn constant(&self, graph: &Graph) -> Option<[f64; 3]> {
        let [x, y, z, _] = match self.arg.source {
            Source::Literal { channels, .. } => channels,
            Source::Param(position) => graph.params().get_index(position)?.1.value()?.channels()?.0,
            _ => return None,
        };
        Some(match self.arg.ty.width()?.min(self.ty.width()?) {
            1 => [x; 3],
            2 => [x, y, 0.0],
            _ => [x, y, z],
        })
    }

    /// What the value itself reads, without the vertex offsets.
    pub fn reflection(&self, graph: &Graph, analysis: &Analysis) -> Option<Reflection> {
        let program = Self { has_offsets: false, ..self.clone() }.program(graph, analysis)?;
        Some(ShaderSource::from(program).reflection)
    }

    /// The graph's live shader, whose last pass, [`BAKE`], draws the value. See [`Program::has_proxy_vertices`].
    pub fn source(&self, graph: &Graph, analysis: &Analysis, desc: PassDesc) -> Option<ShaderSource> {
        let mut material = MaterialIr::of(graph, analysis, Mode::Live)?;
        let program = Program { has_proxy_vertices: true, ..self.program(graph, analysis)? };
        let pass = PassIr::new(desc, vec![program], &material.passes);
        material.passes.push(pass);
        material.remove_unread_passes(BAKE);
        Some(material.into())
    }

    fn program(&self, graph: &Graph, analysis: &Analysis) -> Option<Program> {
        let output = analysis.node(graph.index_of(OUTPUT)?)?;
        let draw = DrawDesc::of(graph, output, vec![self.arg.clone()]);
        let draw = DrawDesc { read_as: Some(self.ty), node: draw.node.filter(|_| self.has_offsets), ..draw };
        Some(Program::of_draw(graph, analysis, Mode::Live, &draw.unwrapped()))
    }
}
