//! Writes a [`Program`] as WGSL: a material function with one `let` for each node, and the stages that call it.

mod bindings;
pub(super) mod calls;
pub(super) mod expression;
pub(super) mod functions;
mod lets;
pub(crate) mod names;
mod parts;
mod portable;
pub(super) mod scope;
mod slot_maps;
pub(super) mod stages;

use std::borrow::Cow;
use std::fmt::Write;

use super::ir::{Color, Offset, Output, Program};
use super::{Blend, Origins, Reflection, RenderState};
use crate::graph::{OUTPUT, SlotMap};
use crate::hashing::FastMap;
use crate::library::{BLENDS, CULLS, DEPTH_TESTS, Type};
use bindings::Bindings;
use calls::Closure;
use expression::convert;
use functions::Functions;
use names::Names;
use scope::Scope;
pub use slot_maps::MapLayout;

/// A shader's text, with what it needs bound.
pub(crate) struct Written {
    pub(crate) wgsl: String,
    pub(crate) reflection: Reflection,
    pub(crate) origins: Origins,
}

/// What all of one shader's functions share.
struct Emitter<'p> {
    program: &'p Program,
    layouts: &'p [MapLayout],
    names: Names<'p>,
    bindings: Bindings,
    functions: Functions,
    /// By name id, the same in every function. Empty until needed.
    identifiers: Vec<Cow<'p, str>>,
    /// The identifiers of nodes' hoisted constants, by name id.
    hoisted: FastMap<usize, String>,
    /// These three go by positions in the program, and are filled in as they are written.
    closures: Vec<Option<Closure>>,
    textures: Vec<String>,
    varyings: Vec<String>,
    /// The name of each function that was written from a graph, by the rest of its text.
    written: FastMap<String, String>,
    /// The slot maps whose UV transforms have been written.
    transformed: Vec<SlotMap>,
}

/// One of the material function's parameters after the surface.
struct Parameter<'e> {
    name: &'e str,
    ty: &'e str,
    /// What the fragment entry point passes for it.
    argument: String,
}

/// What a shader is written for, beyond its graph.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// Those of a material slot's maps that have their own UV set, transform or wrap mode.
    pub layouts: Vec<MapLayout>,
    pub has_shadows: bool,
}

pub fn write(program: &Program, setting: &Setting) -> Written {
    let mut emitter = Emitter::new(program, &setting.layouts);
    let colors = match &program.output {
        Output::Color(color) => std::slice::from_ref(color),
        Output::Probes(colors) => colors,
        Output::Fields(fields) => return emitter.write_portable(fields),
    };
    let mut scope = emitter.body(program.fragment);
    let colors: Vec<String> = colors.iter().map(|&color| emitter.color(&mut scope, color)).collect();
    let displacement = emitter.vertex_function();
    if program.scene_reads.has_light() {
        for name in stages::LIGHT_FUNCTIONS {
            emitter.functions.shared(name);
        }
    }
    emitter.assemble(&scope, &colors, &displacement, setting.has_shadows && program.receives_shadows())
}

impl<'p> Emitter<'p> {
    fn new(program: &'p Program, layouts: &'p [MapLayout]) -> Self {
        let mut functions = Functions::default();
        for slot in program.params.iter().filter(|slot| slot.ty.width().is_none()) {
            functions.shared(slot.ty.wgsl());
        }
        Self {
            program,
            layouts,
            names: Names::beside(&program.names),
            bindings: Bindings::new(program),
            functions,
            identifiers: vec![Cow::Borrowed(""); program.names.count()],
            hoisted: FastMap::default(),
            closures: vec![None; program.functions.len()],
            textures: vec![String::new(); program.textures.len()],
            varyings: vec![String::new(); program.varyings.len()],
            written: FastMap::default(),
            transformed: Vec::new(),
        }
    }

    fn color(&mut self, scope: &mut Scope<'p>, color: Color) -> String {
        match color {
            Color::Transparent => "vec4f(0.0)".to_owned(),
            Color::Texture(read) => {
                let read = &self.program.textures[read];
                let texture = self.bindings.texture(&mut self.names, read);
                let sampler = self.bindings.sampler(&mut self.names, read.sampler.desc());
                let name = self.names.claim("shown");
                _ = writeln!(scope.body, "    let {name} = textureSample({texture}, {sampler}, surface.uv);");
                format!("vec4f({name}.rgb, 1.0)")
            }
            Color::Ramp(ramp) => {
                let function = self.functions.shared(if ramp.ty == Type::Curve { "curve_at" } else { "gradient_at" });
                let value = format!("{function}({}, surface.uv.x)", self.value(scope, ramp));
                if ramp.ty == Type::Curve { format!("vec4f(vec3f({value}), 1.0)") } else { value }
            }
            Color::Opaque(color) => {
                format!("vec4f({}, 1.0)", convert(self.value(scope, color), color.read_as, Type::Vec3))
            }
            Color::Rgba(color) => self.value(scope, color),
            Color::Blended { color, alpha } => {
                format!("vec4f({}, {})", self.value(scope, color), self.value(scope, alpha))
            }
            Color::Clipped { color, alpha, cutoff } => {
                let [color, alpha, cutoff] = [color, alpha, cutoff].map(|operand| self.value(scope, operand));
                format!("vec4f({color}, step({cutoff}, {alpha}))")
            }
        }
    }

    fn varying_identifier(&mut self, position: usize) -> &str {
        if self.varyings[position].is_empty() {
            let varying = &self.program.varyings[position];
            let wanted = format!("{}_{}", self.program.names.get(varying.node), varying.port);
            self.varyings[position] = self.names.claim(&wanted);
        }
        &self.varyings[position]
    }

    /// Writes `at_vertex`, if there is anything for it to do. Returns the lines of the vertex stage that call it.
    fn vertex_function(&mut self) -> String {
        let program = self.program;
        let results = &program.functions[program.vertex].results;
        if results.is_empty() {
            return String::new();
        }
        let mut fields: Vec<String> = program.offsets.iter().map(|offset| offset.port().to_owned()).collect();
        fields.extend((0..program.varyings.len()).map(|position| self.varying_identifier(position).to_owned()));
        let mut scope = self.body(program.vertex);
        let values: Vec<String> = results.iter().map(|&result| self.value(&mut scope, result)).collect();

        let text = &mut self.functions.text;
        text.push_str("struct AtVertex {\n");
        for (field, result) in fields.iter().zip(results) {
            _ = writeln!(text, "    {field}: {},", result.read_as.wgsl());
        }
        _ = writeln!(text, "}}\n\nfn at_vertex({}surface: Surface) -> AtVertex {{", scope.captures.parameters(""));
        self.functions.append(&scope.body, &scope.origins);
        _ = writeln!(self.functions.text, "    return AtVertex({});\n}}\n", values.join(", "));

        let mut lines = format!("    let own = at_vertex({}surface_at(out, true));\n", scope.captures.arguments(""));
        lines.extend(program.offsets.iter().map(|offset| match offset {
            Offset::Position => "    out.position += own.position_offset;\n",
            Offset::Normal => "    out.normal = unit(out.normal + own.normal_offset);\n",
        }));
        for name in &self.varyings {
            _ = writeln!(lines, "    out.passed_{name} = own.{name};");
        }
        lines
    }

    fn has_probes(&self) -> bool {
        matches!(self.program.output, Output::Probes(_))
    }

    fn parameters(&self) -> Vec<Parameter<'_>> {
        let mut parameters = Vec::new();
        for (name, ty) in self.bindings.arguments() {
            parameters.push(Parameter { name, ty, argument: name.to_owned() });
        }
        for (name, varying) in self.varyings.iter().zip(&self.program.varyings) {
            parameters.push(Parameter { name, ty: varying.ty.wgsl(), argument: format!("point.passed_{name}") });
        }
        if self.has_probes() {
            parameters.push(Parameter { name: "probe", ty: "u32", argument: "point.probe".to_owned() });
        }
        parameters
    }

    fn assemble(mut self, scope: &Scope<'p>, colors: &[String], displacement: &str, has_shadows: bool) -> Written {
        let mut origins = Origins::default();
        let mut wgsl = String::with_capacity(scope.body.len() + self.functions.text.len() + 8192);
        write_header(&mut wgsl, self.program.state);
        if self.functions.has_unchecked_branches {
            wgsl.push_str(
                "\n// A node's own code may sample under a branch, which a browser would otherwise refuse.\n",
            );
            wgsl.push_str("diagnostic(off, derivative_uniformity);\n");
        }

        let parameters = self.parameters();
        wgsl.push_str("\nfn material(\n    surface: Surface,\n");
        for Parameter { name, ty, .. } in &parameters {
            _ = writeln!(wgsl, "    {name}: {ty},");
        }
        wgsl.push_str(") -> vec4f {\n");
        origins.reserve(self.identifiers.len() + 8);
        origins.append(&scope.origins, wgsl.len());
        wgsl.push_str(&scope.body);
        if self.has_probes() {
            wgsl.push_str("    switch probe {\n");
            for (position, color) in colors.iter().enumerate() {
                _ = writeln!(wgsl, "        case {position}u: {{ return {color}; }}");
            }
            wgsl.push_str("        default: { return vec4f(0.0); }\n    }\n");
        } else {
            let start = wgsl.len();
            wgsl.extend(["    return ", &colors[0], ";\n"]);
            origins.push(start..wgsl.len(), OUTPUT);
        }
        wgsl.push_str("}\n\n");
        origins.append(&self.functions.origins, wgsl.len());
        wgsl.push_str(&self.functions.text);
        self.functions.write_prelude(&mut wgsl, true);
        self.bindings.write_declarations(&mut wgsl);

        self.write_vertex_entry(&mut wgsl, displacement);
        // A mirrored UV island is not a back face.
        let is_front = if self.program.in_uv_space { "true" } else { "is_front" };
        let arguments: Vec<String> = parameters.into_iter().map(|parameter| parameter.argument).collect();
        let mut surface = format!("surface_at(point, {is_front})");
        if has_shadows {
            wgsl.push_str(stages::SHADOWS);
            surface = format!("shadow__cast_on({surface})");
        }
        let call = format!("material({surface}, {})", arguments.join(", "));
        match self.program.state.blend {
            Blend::Opaque => stages::write_fragment_entry(&mut wgsl, &["return ", &call, ";"]),
            blend => {
                stages::write_fragment_entry(&mut wgsl, &["let color = ", &call, ";\n    ", stages::ending(blend)]);
            }
        }
        self.bindings.reflection.moves_vertices = self.program.offsets.contains(&Offset::Position);
        self.bindings.reflection.reads_shadows = has_shadows;
        self.finish(wgsl, origins)
    }

    fn finish(self, wgsl: String, origins: Origins) -> Written {
        let has_unbounded_loops = self.functions.has_unbounded_loops;
        Written { wgsl, reflection: Reflection { has_unbounded_loops, ..self.bindings.reflection }, origins }
    }

    /// In a shader of probes, the instance picks the probe.
    fn write_vertex_entry(&self, wgsl: &mut String, displacement: &str) {
        let mut members = String::new();
        let mut statements = String::new();
        if self.has_probes() {
            members.push_str("    @location(7) @interpolate(flat) probe: u32,\n");
            statements.push_str("    out.probe = instance;\n    out.numbers.y = 0.0;\n");
        }
        for ((name, varying), location) in self.varyings.iter().zip(&self.program.varyings).zip(stages::FIRST_VARYING..)
        {
            _ = writeln!(members, "    @location({location}) passed_{name}: {},", varying.ty.wgsl());
        }
        if self.program.has_proxy_vertices {
            statements.push_str(stages::UNPACK_PROXY);
        }
        statements.push_str(displacement);
        let Program { in_uv_space, scene_reads, .. } = *self.program;
        let entry = stages::VertexEntry {
            varyings: &members,
            statements: &statements,
            placing: if in_uv_space { stages::UNWRAP } else { "" },
            reads_light: scene_reads.has_light(),
        };
        stages::write_vertex_entry(wgsl, entry);
    }
}

fn write_header(wgsl: &mut String, state: RenderState) {
    wgsl.push_str("// Generated by Matsmith. Edit the graph, not this file.\n");
    if state != RenderState::default() {
        let (blend, cull) = (BLENDS[state.blend as usize], CULLS[state.cull as usize]);
        _ = writeln!(wgsl, "// Draw it with blend = {blend}, cull = {cull}.");
    }
    if (state.depth_test, state.depth_write) != Default::default() {
        let test = DEPTH_TESTS[state.depth_test as usize];
        let writes = if state.writes_depth() { "" } else { "no " };
        _ = writeln!(wgsl, "// Its depth test is {test}, and it writes {writes}depth.");
    }
}
