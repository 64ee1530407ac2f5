//! A Color Ramp whose stops are animated, as a mix for each stop. A gradient's own stops cannot take a wire.

use super::curves::FCurve;
use super::nodes::Nodes;
use super::{NodesByName, paths};
use crate::import::blender::document::Value;
use crate::import::blender::upgrade::Operand;

const SHARE: &str = "saturate((saturate(x) - low) / max(high - low, 1e-6))";

struct AnimatedStop {
    position: Operand,
    /// With alpha.
    channels: [Operand; 4],
}

impl Nodes {
    /// `curves` are those of the stops of the node that is being animated.
    pub fn animate_ramp(&mut self, curves: &[&FCurve], value_nodes: &NodesByName) {
        let Some(ramp) = self.editor.node().ramp.clone().filter(|_| !curves.is_empty()) else { return };
        let weight = match (ramp.color_mode, ramp.interpolation) {
            ("RGB", "LINEAR") => SHARE.to_owned(),
            ("RGB", "EASE") => format!("smoothstep(0, 1, {SHARE})"),
            ("RGB", "CONSTANT") => "step(max(low, high), saturate(x))".to_owned(),
            _ => return self.warn("its animated stops stay as they were saved, since it is a spline, HSV or HSL ramp"),
        };
        let mut stops = Vec::from_iter(
            ramp.stops
                .iter()
                .map(|stop| AnimatedStop { position: stop.position.into(), channels: stop.color.map(Operand::from) }),
        );
        let mut moves = false;
        for curve in curves {
            let Some((index, field)) = paths::ramp_stop(&curve.property) else { continue };
            let number = stops.get_mut(index).and_then(|stop| match field {
                "position" => Some(&mut stop.position),
                "alpha" => stop.channels.last_mut(),
                _ => stop.channels.get_mut(curve.component),
            });
            if let Some(number) = number
                && let Some(value) = self.value_of(curve, &format!("stop {field}"), value_nodes)
            {
                *number = value;
                moves = true;
            }
        }
        if moves {
            self.replace_ramp(&stops, &weight);
        }
    }

    fn replace_ramp(&mut self, stops: &[AnimatedStop], weight: &str) {
        let x = self.editor.input("Fac");
        let weights = Vec::from_iter(stops.iter().zip(stops.iter().skip(1)).map(|(low, high)| {
            self.formula("stop weight", weight, &[("x", &x), ("low", &low.position), ("high", &high.position)])
        }));
        for output in ["Color", "Alpha"] {
            let readers = self.editor.detach(output);
            if readers.is_empty() {
                continue;
            }
            let mut result = Operand::default();
            for (index, AnimatedStop { channels: [r, g, b, alpha], .. }) in stops.iter().enumerate() {
                let rgb = if output == "Color" { [r, g, b] } else { [alpha; 3] }.map(Operand::clone);
                let color = match rgb.iter().any(Operand::is_linked) || stops.len() == 1 {
                    true => self.color("stop color", &rgb),
                    false => Value::Color([rgb[0].float(), rgb[1].float(), rgb[2].float(), 1.0]).into(),
                };
                result = if index == 0 { color } else { self.editor.mix(&result, &color, &weights[index - 1]) };
            }
            self.editor.attach(readers, &result);
        }
    }
}
