//! The value of one F-curve, from the frame, an NLA strip or a driver.

use super::curves::{Driver, FCurve, Input, Motion, Source, Strip};
use super::expression::Expression;
use super::nodes::Nodes;
use super::{NodesByName, keys};
use crate::import::blender::upgrade::Operand;

/// What a driver can name besides its variables.
const FRAME_NAMES: [(&str, Source); 2] =
    [("frame", Source::Frame), ("bpy.context.scene.frame_current", Source::WholeFrame)];
/// The end of a repetition shows the action's end, and not its start again.
const PLAYED: &str = "min(max(frame, start), end) - start";
const REPEATED: &str = "played / scale - span * max(ceil(played / (scale * span) - 1e-5) - 1, 0)";
/// Bounds the nodes that a file can ask for. Together with those that were saved, a graph may have twice as many.
const MAX_NODES: usize = 5_000;

impl Nodes {
    /// `None` if the value stays as it was saved. That comes with a warning, unless it does so in Blender too.
    pub fn value_of(&mut self, curve: &FCurve, label: &str, value_nodes: &NodesByName) -> Option<Operand> {
        let result = curve.motion.as_ref().map_err(String::clone).and_then(|top| {
            if !curve.fades() && top.modifiers.is_empty() && keys::constant(&top.keys).is_some() {
                return Ok(None);
            }
            let mut value = Operand::from(curve.default);
            for motion in curve.beneath.iter().chain([top]) {
                let Some(own) = self.motion(motion, label, value_nodes)? else { return Ok(None) };
                value = match motion.fading_strip() {
                    Some(strip) => self.faded(strip, &value, &own),
                    None => own,
                };
            }
            Ok(Some(value))
        });
        result.unwrap_or_else(|why| {
            self.warn(&format!("its animated {label} stays as it was saved, since {why}"));
            None
        })
    }

    /// `None` for a driver that is a constant.
    fn motion(&mut self, motion: &Motion, label: &str, value_nodes: &NodesByName) -> Result<Option<Operand>, String> {
        let input = match &motion.input {
            _ if self.editor.node_count() > MAX_NODES => return Err("the tree has too many nodes".to_owned()),
            Input::Frame => Some(self.frame()),
            Input::Strip(strip) => Some(self.frame_in_strip(*strip)),
            Input::Driver(driver) => self.driven(driver, value_nodes)?,
        };
        let is_driver = matches!(motion.input, Input::Driver(_));
        Ok(input.map(|input| self.evaluate(&format!("{label} keys"), motion, input, is_driver)))
    }

    /// From `beneath` to the strip's `own` value, by its influence.
    fn faded(&mut self, strip: Strip, beneath: &Operand, own: &Operand) -> Operand {
        let frame = self.frame();
        let mut value = own.clone();
        let ends = [
            ("blend in", "frame - edge", strip.start, strip.blend_in, strip.holds_start),
            ("blend out", "edge - frame", strip.end, strip.blend_out, strip.holds_end),
        ];
        for (label, inside, edge, frames, holds) in ends {
            let [edge, length] = [edge, frames].map(Operand::from);
            let mut inputs = vec![("beneath", beneath), ("value", &value), ("frame", &frame), ("edge", &edge)];
            let influence = if frames > 0.0 {
                inputs.push(("frames", &length));
                format!("saturate(({inside}) / frames)")
            } else if holds {
                continue;
            } else {
                format!("step(0, {inside})")
            };
            value = self.formula(label, &format!("mix(beneath, value, {influence})"), &inputs);
        }
        value
    }

    fn frame_in_strip(&mut self, strip: Strip) -> Operand {
        let frame = self.frame();
        let played = self.formula(
            "played",
            PLAYED,
            &[("frame", &frame), ("start", &strip.start.into()), ("end", &strip.end.into())],
        );
        let (origin, sign) = if strip.is_reversed { (strip.action_end, '-') } else { (strip.action_start, '+') };
        let numbers = [origin, strip.scale, strip.action_end - strip.action_start].map(Operand::from);
        let inputs = ["origin", "scale", "span"].into_iter().zip(&numbers).chain([("played", &played)]);
        self.formula("frame in strip", &format!("origin {sign} ({REPEATED})"), &Vec::from_iter(inputs))
    }

    /// `None` for a driver that is a constant.
    fn driven(&mut self, driver: &Driver, value_nodes: &NodesByName) -> Result<Option<Operand>, String> {
        let built_in = FRAME_NAMES;
        let own = driver.variables.iter().map(|variable| (variable.name.as_str(), &variable.source));
        let (names, sources): (Vec<&str>, Vec<&Source>) =
            built_in.iter().map(|(name, source)| (*name, source)).chain(own).unzip();
        let expression = Expression::parse(&driver.expression, &names)
            .ok_or_else(|| format!("the driver `{}` needs Python", driver.expression))?;
        let value_node = |index: usize| match sources[index] {
            Source::ValueNode(name) => value_nodes.get(name).copied(),
            _ => None,
        };
        let (readable, unreadable): (Vec<usize>, Vec<usize>) =
            (0..names.len()).filter(|&index| expression.reads(index)).partition(|&index| {
                matches!(sources[index], Source::Frame | Source::WholeFrame) || value_node(index).is_some()
            });
        if readable.is_empty() {
            let reason = |&index: &usize| Err(format!("a shader cannot read the driver's variable `{}`", names[index]));
            return unreadable.first().map_or(Ok(None), reason);
        }
        let mut operands = vec![Operand::default(); names.len()];
        for index in readable {
            operands[index] = value_node(index).map_or_else(|| self.frame(), |node| Operand::output(node, "Value"));
            if matches!(sources[index], Source::WholeFrame) {
                operands[index] = self.editor.math("TRUNC", &operands[index], &Operand::default());
            }
        }
        for index in unreadable {
            let name = names[index];
            self.warn(&format!("a shader cannot read its driver's variable `{name}`, so that keeps its saved value"));
            operands[index] = self.value(name, driver.variables[index - FRAME_NAMES.len()].value);
        }
        Ok(Some(self.expression(&expression, &operands)))
    }
}
