//! Evaluates an F-curve through its modifiers. They change the frame from last to first, and the value from first to last.

use super::curves::{Bounds, Effect, FrameRange, Modifier, Motion, Noise, NoiseBlend, RepeatMode, Repetition};
use super::expression::Expression;
use super::nodes::Nodes;
use crate::import::blender::upgrade::Operand;

/// Which repetition a frame is in: 0 among the keys, and negative before them. A boundary belongs to the inner one.
const CYCLE: &str = "select(0, ceil((frame - last) / (last - first) - 1e-5), frame > last && frame <= until) \
    + select(0, floor((frame - first) / (last - first) + 1e-5), frame < first && frame >= since)";
const FADE: &str = "select(0, influence * saturate(min((frame - start + 1e-6) / (blend_in + 1e-6), \
    (end - frame + 1e-6) / (blend_out + 1e-6))), frame >= start && frame <= end)";
/// Blender moves the noise by this, since Perlin noise is 0 at whole numbers.
const NOISE_SHIFT: f32 = 0.618_034;

impl Nodes {
    /// The curve's value at `input`, which is a frame or a driver's result.
    pub fn evaluate(&mut self, label: &str, motion: &Motion, input: Operand, is_driver: bool) -> Operand {
        let mut frame = input;
        let mut cycle = None;
        for modifier in motion.modifiers.iter().rev() {
            let moved = match modifier.effect {
                Effect::Cycles { before, after } => {
                    cycle = self.cycle(motion, before, after, &frame);
                    cycle.as_ref().map(|cycle| self.frame_in_cycle(cycle, &frame))
                }
                Effect::Limits { frames, .. } => self.clamped("limited frame", &frame, frames),
                Effect::Stepped { size, offset, frames } => Some(self.stepped(&frame, size, offset, frames)),
                _ => None,
            };
            frame = self.blended(modifier, &frame, &frame, moved);
        }
        let mut value = match motion.keys.is_empty() && is_driver {
            true => frame.clone(),
            false => self.keys(label, &motion.keys, motion.extrapolates, &frame),
        };
        for modifier in &motion.modifiers {
            let changed = match &modifier.effect {
                Effect::Cycles { .. } => cycle.as_ref().and_then(|cycle| self.offset_by_cycles(cycle, &value)),
                Effect::Generator { formula, is_additive } => self.generated(formula, *is_additive, &frame, &value),
                Effect::Envelope { low, high, lows, highs } => {
                    let [bottom, top] = [lows, highs].map(|keys| self.keys("envelope", keys, false, &frame));
                    let [low, high] = [*low, *high].map(Operand::from);
                    let inputs =
                        [("bottom", &bottom), ("top", &top), ("value", &value), ("low", &low), ("high", &high)];
                    Some(self.formula("enveloped", "mix(bottom, top, (value - low) / (high - low))", &inputs))
                }
                Effect::Noise(noise) => Some(self.with_noise(noise, &frame, &value)),
                Effect::Limits { values, .. } => self.clamped("limited", &value, *values),
                Effect::Stepped { .. } => None,
            };
            value = self.blended(modifier, &frame, &value, changed);
        }
        if motion.is_integer && value.is_linked() {
            value = self.editor.math("ROUND", &value, &Operand::default());
        }
        value
    }

    /// `after` by the modifier's influence at `frame`, and otherwise `before`.
    fn blended(&mut self, modifier: &Modifier, frame: &Operand, before: &Operand, after: Option<Operand>) -> Operand {
        let Some(after) = after else { return before.clone() };
        let mut influence = Operand::from(modifier.influence);
        if let Some(FrameRange { start, end, blend_in, blend_out }) = modifier.range {
            let numbers = [start, end, blend_in, blend_out].map(Operand::from);
            let range = ["start", "end", "blend_in", "blend_out"].into_iter().zip(&numbers);
            let inputs = Vec::from_iter(range.chain([("influence", &influence), ("frame", frame)]));
            influence = self.formula("influence", FADE, &inputs);
        } else if modifier.influence == 1.0 {
            return after;
        }
        self.formula("modified", "mix(a, b, influence)", &[("a", before), ("b", &after), ("influence", &influence)])
    }

    fn clamped(&mut self, label: &str, x: &Operand, bounds: Bounds) -> Option<Operand> {
        let inputs = [("x", x), ("low", &bounds.low.into()), ("high", &bounds.high.into())];
        (bounds != Bounds::NONE).then(|| self.formula(label, "min(max(x, low), high)", &inputs))
    }

    fn stepped(&mut self, frame: &Operand, size: f32, offset: f32, frames: Bounds) -> Operand {
        let code =
            "select(frame, offset + size * trunc(1.000001 * (frame - offset) / size), frame >= start && frame <= end)";
        let numbers = [size, offset, frames.low, frames.high].map(Operand::from);
        let inputs = ["size", "offset", "start", "end"].into_iter().zip(&numbers).chain([("frame", frame)]);
        self.formula("stepped frame", code, &Vec::from_iter(inputs))
    }

    fn generated(&mut self, formula: &str, is_additive: bool, frame: &Operand, value: &Operand) -> Option<Operand> {
        let Some(expression) = Expression::parse(formula, &["x"]) else {
            self.warn("a Generator modifier of its animation is left out, as it has too many terms");
            return None;
        };
        let generated = self.expression(&expression, std::slice::from_ref(frame));
        Some(if is_additive { self.editor.math("ADD", value, &generated) } else { generated })
    }

    fn with_noise(&mut self, noise: &Noise, frame: &Operand, value: &Operand) -> Operand {
        if noise.is_legacy {
            self.warn("the legacy Noise modifier of its animation has another random pattern here");
        }
        let scale = if noise.size == 0.0 { 0.0 } else { noise.size.recip() };
        let numbers = [scale, NOISE_SHIFT - noise.offset * scale].map(Operand::from);
        let inputs = [("frame", frame), ("scale", &numbers[0]), ("shift", &numbers[1])];
        let along = self.formula("noise place", "frame * scale + shift", &inputs);
        let place = self.vector(&[along, noise.phase.into(), 0.0.into()]);
        let settings = [1.0, noise.depth, noise.roughness, noise.lacunarity].map(Operand::from);
        let inputs =
            ["Scale", "Detail", "Roughness", "Lacunarity"].into_iter().zip(&settings).chain([("Vector", &place)]);
        let texture = self.editor.add("ShaderNodeTexNoise", &[("noise_dimensions", "2D")], &Vec::from_iter(inputs));
        let code = match noise.blend {
            NoiseBlend::Replace => "value + (noise - 0.5) * strength",
            NoiseBlend::Add => "value + noise * strength",
            NoiseBlend::Subtract => "value - noise * strength",
            NoiseBlend::Multiply => "value * noise * strength",
        };
        let inputs =
            [("value", value), ("noise", &Operand::output(texture, "Fac")), ("strength", &noise.strength.into())];
        self.formula("noisy", code, &inputs)
    }

    fn cycle(&mut self, motion: &Motion, before: Repetition, after: Repetition, frame: &Operand) -> Option<Cycle> {
        let [first, last] = [motion.keys.first()?.point, motion.keys.last()?.point];
        let period = Some(last.x - first.x).filter(|period| *period > 0.0)?;
        let reach = |side: Repetition| match side.count {
            _ if side.mode == RepeatMode::None => 0.0,
            0 => Bounds::FAR,
            count => period * count as f32,
        };
        let numbers = [first.x, last.x, first.x - reach(before), last.x + reach(after)].map(Operand::from);
        let inputs = ["first", "last", "since", "until"].into_iter().zip(&numbers).chain([("frame", frame)]);
        let number = self.formula("cycle", CYCLE, &Vec::from_iter(inputs));
        Some(Cycle { number, first: first.x, period, rise: last.y - first.y, before: before.mode, after: after.mode })
    }

    fn frame_in_cycle(&mut self, cycle: &Cycle, frame: &Operand) -> Operand {
        let [period, ends] = [cycle.period, 2.0 * cycle.first + cycle.period].map(Operand::from);
        let mut inputs = vec![("frame", frame), ("cycle", &cycle.number), ("period", &period)];
        let mut code = "frame - cycle * period".to_owned();
        if let Some(mirrored) = cycle.number_where(RepeatMode::Mirrored) {
            code = format!("select({code}, ends - ({code}), fract({mirrored} / 2) > 0.25)");
            inputs.push(("ends", &ends));
        }
        self.formula("frame in cycle", &code, &inputs)
    }

    fn offset_by_cycles(&mut self, cycle: &Cycle, value: &Operand) -> Option<Operand> {
        let code = format!("value + rise * {}", cycle.number_where(RepeatMode::WithOffset)?);
        let inputs = [("value", value), ("rise", &cycle.rise.into()), ("cycle", &cycle.number)];
        Some(self.formula("offset by cycles", &code, &inputs))
    }
}

/// What a Cycles modifier needs for both the frame and the value.
struct Cycle {
    number: Operand,
    first: f32,
    period: f32,
    /// From the first key's value to the last's.
    rise: f32,
    before: RepeatMode,
    after: RepeatMode,
}

impl Cycle {
    /// Code that gives `cycle` on the sides that have this mode, and otherwise 0.
    fn number_where(&self, mode: RepeatMode) -> Option<&'static str> {
        match (self.before == mode, self.after == mode) {
            (true, true) => Some("cycle"),
            (true, false) => Some("min(cycle, 0)"),
            (false, true) => Some("max(cycle, 0)"),
            (false, false) => None,
        }
    }
}
