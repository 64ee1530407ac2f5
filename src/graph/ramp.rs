//! Gradients and curves: their stops, their evaluation, and their layout in a shader's buffer.

use serde::{Deserialize, Serialize};
use toml_edit::{Array, InlineTable};

use super::Value;
use super::spelling::{deserialize, serialize};

/// The length of the arrays in the prelude's `Gradient` and `Curve`.
pub const MAX_STOPS: usize = 16;

/// A gradient or a curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp {
    /// A curve's stops are numbers, and a gradient's are colours.
    pub(crate) is_curve: bool,
    /// Each stop's position and value, in any order. There are 1 to [`MAX_STOPS`].
    pub stops: Vec<(f64, Value)>,
    /// How the values between two stops are found.
    pub blend: Blend,
}

/// How a ramp interpolates between its stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blend {
    /// In a straight line.
    #[default]
    Linear,
    /// Never overshoots a stop.
    Smooth,
    /// Each stop holds until the next.
    Step,
}

impl Ramp {
    /// From black to white, or from 0 to 1.
    pub(crate) fn rising(is_curve: bool) -> Self {
        let ends = if is_curve { [0.0, 1.0].map(Value::Number) } else { ["#000000", "#ffffff"].map(Value::from) };
        Self { is_curve, stops: [0.0, 1.0].into_iter().zip(ends).collect(), blend: Blend::Linear }
    }

    /// The ramp's key in a file: `curve` or `gradient`.
    pub(crate) fn tag(&self) -> &'static str {
        if self.is_curve { "curve" } else { "gradient" }
    }

    pub(super) fn from_toml(table: &InlineTable, is_curve: bool) -> Result<Self, String> {
        let mut ramp = Self::rising(is_curve);
        let tag = ramp.tag();
        if let Some((key, _)) = table.iter().find(|(key, _)| ![tag, "blend"].contains(key)) {
            return Err(format!("a {tag} has no `{key}`; it takes only `blend`"));
        }
        ramp.blend = table.get("blend").cloned().map(deserialize).transpose()?.unwrap_or_default();
        let stop = |stop: &toml_edit::Value| match stop
            .as_array()?
            .iter()
            .map(Value::from_toml)
            .collect::<Vec<_>>()
            .as_slice()
        {
            [Value::Number(position), value] => {
                value.channels().filter(|(_, width)| !is_curve || *width == 1).map(|_| (*position, value.clone()))
            }
            _ => None,
        };
        let stops = table.get(tag).and_then(|stops| stops.as_array()?.iter().map(stop).collect::<Option<Vec<_>>>());
        let example = if is_curve { "[x, y]" } else { "[place, colour]" };
        ramp.stops = stops
            .filter(|stops| (1..=MAX_STOPS).contains(&stops.len()))
            .ok_or(format!("a {tag} is a list of 1 to {MAX_STOPS} stops, each {example}"))?;
        Ok(ramp)
    }

    pub(super) fn to_toml(&self) -> toml_edit::Value {
        let stops: Array = self
            .stops
            .iter()
            .map(|(position, value)| Array::from_iter([Value::Number(*position).to_toml(), value.to_toml()]))
            .collect();
        let blend = (self.blend != Blend::Linear).then(|| ("blend", serialize(&self.blend)));
        InlineTable::from_iter([(self.tag(), stops.into())].into_iter().chain(blend)).into()
    }

    /// The stops from left to right, as linear channels. A grey is opaque.
    fn sorted(&self) -> Vec<(f64, [f64; 4])> {
        let linear = |value: &Value| {
            value.channels().map_or([0.0; 4], |([r, g, b, a], width)| [r, g, b, if width == 4 { a } else { 1.0 }])
        };
        let mut stops: Vec<_> = self.stops.iter().map(|(position, value)| (*position, linear(value))).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        stops
    }

    /// The slope of a smooth curve at each stop: the harmonic mean of the adjacent segments' slopes, which
    /// cannot overshoot.
    fn slopes(&self, stops: &[(f64, [f64; 4])]) -> Vec<f64> {
        let secants: Vec<f64> =
            stops.windows(2).map(|pair| (pair[1].1[0] - pair[0].1[0]) / (pair[1].0 - pair[0].0).max(1e-6)).collect();
        let slope = |stop: usize| match (stop.checked_sub(1).map(|left| secants[left]), secants.get(stop)) {
            (Some(left), Some(right)) if self.is_curve && left * right > 0.0 => 2.0 * left * right / (left + right),
            _ => 0.0,
        };
        (0..stops.len()).map(slope).collect()
    }

    /// Evaluates the ramp at `position`, as the shader does.
    pub(crate) fn at(&self, position: f64) -> [f64; 4] {
        self.sampler()(position)
    }

    /// The same as [`Ramp::at`], for many positions.
    pub(crate) fn sampler(&self) -> impl Fn(f64) -> [f64; 4] {
        let stops = self.sorted();
        let slopes = self.slopes(&stops);
        move |position| {
            let left = stops.partition_point(|stop| stop.0 <= position).saturating_sub(1);
            let (Some(&(start, from)), Some(&(end, to))) = (stops.get(left), stops.get(left + 1).or(stops.last()))
            else {
                return [0.0; 4];
            };
            let t = ((position - start) / (end - start).max(1e-6)).clamp(0.0, 1.0);
            let tangent_term =
                (end - start) * t * (1.0 - t) * ((1.0 - t) * slopes[left] - t * slopes.get(left + 1).unwrap_or(&0.0));
            let (weight, tangent_term) = match self.blend {
                Blend::Linear => (t, 0.0),
                Blend::Smooth => (t * t * (3.0 - 2.0 * t), tangent_term),
                Blend::Step => (0.0, 0.0),
            };
            std::array::from_fn(|channel| from[channel] + weight * (to[channel] - from[channel]) + tangent_term)
        }
    }

    /// The `vec4f`s of the prelude's struct, in order.
    pub(crate) fn rows(&self) -> Vec<[f64; 4]> {
        let mut stops = self.sorted();
        stops.truncate(MAX_STOPS);
        let mut rows: Vec<[f64; 4]> = match self.is_curve {
            true => stops.iter().zip(self.slopes(&stops)).map(|((x, [y, ..]), slope)| [*x, *y, slope, 0.0]).collect(),
            false => stops.iter().map(|(_, color)| *color).collect(),
        };
        rows.resize(MAX_STOPS, [0.0; 4]);
        if !self.is_curve {
            rows.extend(
                (0..MAX_STOPS / 4)
                    .map(|row| std::array::from_fn(|column| stops.get(4 * row + column).map_or(0.0, |stop| stop.0))),
            );
        }
        rows.push([stops.len() as f64, f64::from(self.blend as u8), 0.0, 0.0]);
        rows
    }
}
