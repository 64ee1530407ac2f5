//! Generated WGSL, before and after naga has validated it.

use std::sync::Arc;

use super::interpreter::Bytecode;
use super::ir::{MaterialIr, PassIr, Program};
use super::slot_variants::SlotVariants;
use super::wgsl::{self, Setting, Written};
use super::{Origins, PassDesc, Reflection, limits};
use crate::diagnostic::{Diagnostic, Subject};
use crate::graph::{OUTPUT, RenderTexture};
use crate::library::{self, PassKind};

/// Generated WGSL that naga has not seen yet.
#[derive(Clone, Debug)]
pub struct ShaderSource {
    /// The whole shader, with both entry points.
    pub wgsl: String,
    /// What must be bound to it.
    #[doc(hidden)]
    pub reflection: Reflection,
    /// Which node each line came from.
    #[doc(hidden)]
    pub origins: Origins,
    /// The graph's other passes. Only the shader of an output or a probe has any.
    pub(crate) passes: Vec<PassSource>,
    /// Set if the output's graph differs from slot to slot.
    pub(crate) slot_variants: Option<SlotVariants>,
    /// The IR, kept so that it can be written again, for a [`Setting`] or as bytecode.
    program: Option<Arc<Program>>,
}

/// A pass's settings and generated WGSL.
#[derive(Clone, Debug)]
pub struct PassSource {
    pub desc: PassDesc,
    /// Usually one. Empty if objects keep their own materials, and two for a mip pass with a filter.
    pub shaders: Vec<ShaderSource>,
}

/// A validated shader.
#[derive(Clone, Debug)]
pub struct Shader {
    source: ShaderSource,
    /// The validated module, as wgpu takes it.
    pub module: naga::Module,
    pub(crate) info: naga::valid::ModuleInfo,
}

impl std::ops::Deref for Shader {
    type Target = ShaderSource;
    fn deref(&self) -> &ShaderSource {
        &self.source
    }
}

impl From<Written> for ShaderSource {
    fn from(Written { wgsl, reflection, origins }: Written) -> Self {
        Self { wgsl, reflection, origins, passes: Vec::new(), slot_variants: None, program: None }
    }
}

impl From<Program> for ShaderSource {
    fn from(program: Program) -> Self {
        let written = wgsl::write(&program, &Setting::default());
        Self { program: Some(Arc::new(program)), ..written.into() }
    }
}

impl From<MaterialIr> for ShaderSource {
    fn from(MaterialIr { output, passes }: MaterialIr) -> Self {
        let mut source = Self::from(output);
        for PassIr { desc, programs, static_params } in passes {
            source.reflection.static_params.extend(static_params);
            source.passes.push(PassSource { desc, shaders: programs.into_iter().map(Self::from).collect() });
        }
        source
    }
}

impl ShaderSource {
    /// Whether the picture changes with time.
    pub fn is_animated(&self) -> bool {
        self.with_passes().any(|source| source.reflection.is_animated())
    }

    /// Whether a new value for this parameter needs new shaders or passes, and not only a new uniform.
    pub(crate) fn is_static_param(&self, name: &str) -> bool {
        self.with_passes().flat_map(|source| &source.reflection.static_params).any(|param| param == name)
    }

    /// Whether any of its shaders reads what is drawn of the scene's objects.
    pub(crate) fn reads_drawn_scene(&self) -> bool {
        let mut reads = self.with_passes().flat_map(|source| source.reflection.drawn());
        reads.any(|(_, read)| matches!(read, RenderTexture::Builtin(builtin) if builtin.is_of_scene()))
            || self.passes.iter().any(|pass| matches!(pass.desc.kind, PassKind::Scene | PassKind::Depth))
    }

    /// This shader, and then those of its passes.
    pub fn with_passes(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.passes.iter().flat_map(|pass| &pass.shaders))
    }

    /// Each shader that draws the mesh, this one included, with its pass's id and in draw order.
    pub(crate) fn mesh_passes(&self) -> Vec<(&str, &Self)> {
        let mut all = vec![(0, OUTPUT, self)];
        for PassSource { desc, shaders } in self.passes.iter().filter(|pass| pass.desc.kind == PassKind::Mesh) {
            if let Some(shader) = shaders.first() {
                all.push((desc.order, desc.id.as_str(), shader));
            }
        }
        all.sort_by_key(|(order, ..)| *order);
        all.into_iter().map(|(_, id, source)| (id, source)).collect()
    }

    /// Whether the setting changes the shader.
    fn depends_on(&self, setting: &Setting) -> bool {
        self.program.as_ref().is_some_and(|program| {
            (setting.has_shadows && program.receives_shadows())
                || setting.layouts.iter().any(|layout| program.reads_slot_map(layout.map))
        })
    }

    /// The shader for a setting. `None` if it is this one.
    pub(crate) fn in_setting(&self, setting: &Setting) -> Option<Self> {
        let program = self.program.as_ref().filter(|_| self.depends_on(setting))?;
        Some(wgsl::write(program, setting).into())
    }

    /// The same shader for the interpreter, in a scene with or without shadows. `None` if it is too large for that.
    pub(crate) fn bytecode(&self, has_shadows: bool) -> Option<Bytecode> {
        let program = self.program.as_deref()?;
        let bytecode = Bytecode::of(program)?;
        Some(if has_shadows && program.receives_shadows() { bytecode.with_shadows() } else { bytecode })
    }

    /// Parses and validates the text. The graph's own checks leave naga little to find.
    pub fn validate(self) -> Result<Shader, Diagnostic> {
        match library::validate(&self.wgsl) {
            Ok((module, info)) => {
                limits::check_size(&module, limits::MAX_COMPILED_OPERATIONS)?;
                Ok(Shader { source: self, module, info })
            }
            Err((message, span)) => {
                let subject = self.origins.node_at(span.start).map_or(Subject::File, Subject::node);
                Err(Diagnostic::error(format!("the generated shader is not valid: {message}")).on(subject))
            }
        }
    }
}
