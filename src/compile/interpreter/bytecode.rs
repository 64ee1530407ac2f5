//! A graph as interpreter instructions, and their encoding for a particular interpreter.

use super::op::{
    BLEND_ROW, FIELDS_PER_ROW, FIRST_OPERAND, FIRST_VALUE, LAST_RESULT, Level, NO_REGISTER, Op, PREFETCHED,
    SHADOWS_FLAG,
};
use super::{InstructionSet, slots};
use crate::compile::ir::SamplerState;
use crate::compile::reflection::FIRST_TEXTURE_BINDING;
use crate::compile::{MapLayout, Offset, Reflection, SamplerBinding, ValueOrigin, ValueSlot};
use crate::graph::Graph;
use crate::hashing::hash_of;
use crate::library::SceneField;

/// An estimate of how often a loop, a blur or a ray march calls its function port.
const CALLS_PER_FUNCTION_PORT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Register(usize),
    /// A row of `values`.
    Value(usize),
    LastResult,
}

#[derive(Debug, Hash)]
pub struct Instruction {
    pub op: Op,
    pub operands: Vec<Operand>,
    /// Its results' registers.
    pub results: Vec<usize>,
    /// The routines that it runs.
    pub calls: Vec<usize>,
}

impl Instruction {
    /// How many operands it has beyond the prefetched ones, and how many results beyond the first.
    pub fn extra_counts(&self) -> [usize; 2] {
        [self.operands.len().saturating_sub(PREFETCHED), self.results.len().saturating_sub(1)]
    }

    pub fn rows(&self) -> usize {
        (FIRST_OPERAND + PREFETCHED + self.extra_counts().iter().sum::<usize>()).div_ceil(FIELDS_PER_ROW)
    }
}

/// The instructions of a shader stage or of a function port.
#[derive(Debug, Hash)]
pub struct Routine {
    pub level: Level,
    /// The row of `values` that says where it starts.
    pub address: usize,
    pub instructions: Vec<Instruction>,
}

/// A graph compiled for the interpreter. Op codes are assigned later, by [`Bytecode::assemble`].
#[derive(Debug)]
pub struct Bytecode {
    /// Each routine comes after its caller.
    pub(super) routines: Vec<Routine>,
    pub(super) reflection: Reflection,
    /// One for each texture slot.
    pub(super) sampler_states: Vec<SamplerState>,
    /// The smallest instruction set that can run this bytecode.
    pub needs: InstructionSet,
}

/// Bytecode encoded with one interpreter's op codes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assembled {
    pub fields: Vec<u16>,
    /// About how many instructions a pixel runs.
    pub work: usize,
}

/// Detects changes to the picture that some bytecode draws, except changes to an image's contents.
#[derive(Debug)]
pub struct Fingerprint {
    fixed: u64,
    values: Vec<ValueSlot>,
}

impl Fingerprint {
    /// The hash with the graph's current values.
    pub fn now(&self, graph: &Graph) -> u64 {
        self.values.iter().fold(self.fixed, |hash, slot| hash_of((hash, slot.now(graph).map(f64::to_bits))))
    }
}

impl Bytecode {
    /// Encodes the bytecode for an interpreter with this set, and returns what to bind. `None` if the set is too small.
    pub(crate) fn assemble(&self, set: &InstructionSet) -> Option<Reflection> {
        if !set.covers(&self.needs) {
            return None;
        }
        let mut reflection = self.reflection.clone();
        let mut code = Assembled { fields: Vec::new(), work: self.work() };
        for Routine { level, address, instructions } in &self.routines {
            let ops = set.levels.get(level)?;
            let fields = &mut code.fields;
            reflection.values[*address].channels = [(fields.len() / FIELDS_PER_ROW) as f64; 4];
            for instruction @ Instruction { op, operands, results, .. } in instructions {
                let end = fields.len() + instruction.rows() * FIELDS_PER_ROW;
                let [extra_operands, extra_results] = instruction.extra_counts();
                let first = results.first().copied();
                let head = [
                    ops.get_index_of(op)?,
                    instruction.rows(),
                    first.unwrap_or(NO_REGISTER),
                    extra_operands << 8 | extra_results,
                ];
                let operands = (0..PREFETCHED + extra_operands).map(|number| match operands.get(number) {
                    Some(&Operand::Register(register)) => register,
                    Some(&Operand::Value(row)) => FIRST_VALUE + row,
                    // `LAST_RESULT` is the cheapest to fetch, so it also pads unused operands.
                    Some(Operand::LastResult) | None => LAST_RESULT,
                });
                let all = head.into_iter().chain(operands).chain(results.iter().copied().skip(1));
                fields.extend(all.map(|field| field as u16));
                fields.resize(end, 0);
            }
        }
        reflection.code = Some(code);
        if set.has_shadows {
            slots::make_room_for_shadows(&mut reflection);
        }
        Some(reflection)
    }

    /// The same with the scene's shadows falling on it.
    pub(in crate::compile) fn with_shadows(mut self) -> Self {
        self.reflection.values[BLEND_ROW].channels[SHADOWS_FLAG] = 1.0;
        self.needs.has_shadows = true;
        self
    }

    /// The samplers of the `assembled` bytecode on a material slot whose maps have these layouts.
    /// `None` if it reads a map that has its own UV set or transform, which only a compiled shader applies.
    pub(crate) fn samplers(&self, assembled: &Reflection, layouts: &[MapLayout]) -> Option<Vec<SamplerBinding>> {
        let mut samplers = assembled.samplers.clone();
        for (bound, sampler) in assembled.textures.iter().zip(&mut samplers) {
            if let Some(layout) = layouts.iter().find(|layout| bound.texture.image.slot == Some(layout.map)) {
                if layout.moves_uvs() {
                    return None;
                }
                sampler.desc = layout.sampler(self.sampler_states[(bound.binding - FIRST_TEXTURE_BINDING) as usize]);
            }
        }
        Some(samplers)
    }

    /// About how many instructions a pixel runs.
    pub(crate) fn work(&self) -> usize {
        let work = |routine: &Routine| {
            routine
                .instructions
                .len()
                .saturating_mul(CALLS_PER_FUNCTION_PORT.saturating_pow(routine.level.depth as u32))
        };
        self.routines.iter().map(work).fold(0, usize::saturating_add)
    }

    /// Whether the graph computes vertex offsets or varyings.
    pub(crate) fn has_vertex_stage(&self) -> bool {
        let is_idle =
            |routine: &Routine| matches!(&routine.instructions[..], [end] if end.operands.len() == Offset::ALL.len());
        !self.routines.iter().filter(|routine| routine.level == Level::VERTEX).all(is_idle)
    }

    /// Whether the picture changes with time.
    pub fn is_animated(&self) -> bool {
        self.reflection.scene_reads.contains(SceneField::Time)
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let Reflection { values, textures, samplers, .. } = &self.reflection;
        let (constants, values): (Vec<_>, Vec<_>) =
            values.iter().cloned().partition(|slot| slot.origin == ValueOrigin::Constant);
        let constants: Vec<_> = constants.iter().map(|slot| slot.channels.map(f64::to_bits)).collect();
        let images: Vec<_> = textures
            .iter()
            .zip(samplers)
            .map(|(bound, sampler)| (&bound.texture, sampler.desc.filter, sampler.desc.wrap))
            .collect();
        Fingerprint { fixed: hash_of((&self.routines, constants, images)), values }
    }
}
