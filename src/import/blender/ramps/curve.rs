//! Evaluates one of a node's Bézier curves, and converts it to a curve.

use glam::DVec2;

use super::{SAMPLES, Sample, best_fit, places, rounded};
use crate::graph::{Blend, Ramp, Value};
use crate::import::blender::document::{CurvePoint, Curves, Handle};
use crate::import::constants::shortest_f32;

/// An automatic handle's length, as a share of the distance to the neighbouring point.
const HANDLE_LENGTH: f64 = 1.0 / 2.5614;
/// The straight pieces in which the curve between two points is evaluated.
const PIECES: usize = 32;
/// How far past its ends a curve is extrapolated, by a stop there.
const REACH: f64 = 1000.0;
const NEAR: f64 = 0.02;
/// Blender's editor cannot make a curve with nearly as many points.
const MAX_POINTS: usize = 1024;

/// The digits of the curves that are not the line from (0, 0) to (1, 1).
pub fn edited_curves(curves: &Curves) -> String {
    let is_edited = |points: &[CurvePoint]| !points.iter().map(|point| point.location).eq([[0.0; 2], [1.0; 2]]);
    let edited = curves.curves.iter().enumerate().filter(|(_, points)| is_edited(points));
    edited.map(|(number, _)| number.to_string()).collect()
}

/// `None` if the node has no such curve, or that has too few points.
pub fn curve(curves: &Curves, number: usize) -> Option<Ramp> {
    let points = curves.curves.get(number).filter(|points| (2..=MAX_POINTS).contains(&points.len()))?;
    let line = Polyline::through(points, curves.extrapolate);
    // Cycles tabulates all of a node's curves over the same range, and extrapolates from the table's ends.
    let all = || curves.curves.iter().flatten().map(|point| position(point).x);
    let start = all().reduce(f64::min)?;
    let end = all().reduce(f64::max)?.max(start + 1e-4);
    let stop = |x: f64, y: f64| -> Sample { (rounded(x), Value::Number(rounded(y))) };
    let step = (end - start) / (SAMPLES - 1) as f64;
    // Blender's own table spans the clipping box too. It rounds off a steep end, and so changes all that lies past it.
    let table = [start.min(curves.clip_min[0].into()), end.max(curves.clip_max[0].into())];
    let y_at = |x: f64| if (x - start).min(end - x) < 1.5 * step { line.tabulated(x, table) } else { line.y_at(x) };
    let first_stops = |blend: Blend| {
        let mut stops = vec![stop(start, y_at(start)), stop(end, y_at(end))];
        // A smooth curve's slope at its edge leans towards the inside, so a near stop has to set it right.
        let distances = if blend == Blend::Smooth { &[NEAR, REACH][..] } else { &[REACH] };
        for (edge, outwards) in [(start, -1.0), (end, 1.0)] {
            let rise = (y_at(edge) - y_at(edge - outwards * step)) / step;
            if curves.extrapolate && rise.abs() > 1e-4 {
                stops.extend(distances.iter().map(|far| stop(edge + outwards * far, y_at(edge) + rise * far)));
            }
        }
        stops
    };
    // Points that lie closer than Cycles samples them do not show.
    let corners = points.iter().filter(|_| points.len() < SAMPLES).map(|point| position(point).x);
    let samples = Vec::from_iter(places(start, end, corners).into_iter().map(|x| stop(x, y_at(x))));
    Some(best_fit(true, first_stops, &samples))
}

fn position(point: &CurvePoint) -> DVec2 {
    point.location.map(|coordinate| shortest_f32(coordinate.into())).into()
}

/// A point with its handles, which are offsets from it.
#[derive(Clone, Copy)]
struct Knot {
    at: DVec2,
    before: DVec2,
    after: DVec2,
}

fn knot(points: &[CurvePoint], index: usize) -> Knot {
    let at = position(&points[index]);
    let offset_to = |other: Option<usize>| Some(position(points.get(other?)?) - at);
    let to_previous = offset_to(index.checked_sub(1));
    let to_next = offset_to(Some(index + 1));
    // At an end, the missing neighbour mirrors the other.
    let back = to_previous.or(to_next.map(|next| -next)).unwrap_or_default();
    let ahead = to_next.unwrap_or(-back);
    if points[index].handle == Handle::Vector {
        return Knot { at, before: back / 3.0, after: ahead / 3.0 };
    }
    let direction = (ahead.normalize_or_zero() - back.normalize_or_zero()).normalize_or_zero() * HANDLE_LENGTH;
    let mut knot = Knot { at, before: -direction * back.length(), after: direction * ahead.length() };
    if points[index].handle == Handle::AutoClamped && to_previous.and(to_next).is_some() {
        let is_peak = back.y * ahead.y >= 0.0;
        let limited = |rise: f64, limit: f64| {
            if is_peak {
                0.0
            } else if rise.abs() > limit.abs() {
                limit
            } else {
                rise
            }
        };
        knot.before.y = limited(knot.before.y, back.y);
        knot.after.y = limited(knot.after.y, ahead.y);
    }
    knot
}

/// With more than two points, an automatic handle at an end points at the next point's handle.
fn knots(points: &[CurvePoint]) -> Vec<Knot> {
    let mut knots = Vec::from_iter((0..points.len()).map(|index| knot(points, index)));
    let last = points.len() - 1;
    for (end, forwards) in [(0, 1.0), (last, -1.0)] {
        if last > 1 && points[end].handle == Handle::Auto {
            let target =
                if end == 0 { knots[1].at + knots[1].before } else { knots[end - 1].at + knots[end - 1].after };
            let Knot { at, after, .. } = knots[end];
            let along = (target - at) * forwards;
            if let Some(direction) = along.with_x(along.x.max(0.0)).try_normalize() {
                knots[end] = Knot { at, before: -direction * after.length(), after: direction * after.length() };
            }
        }
    }
    knots
}

struct Polyline {
    points: Vec<DVec2>,
    /// Before the first point, and after the last.
    slopes: [f64; 2],
}

impl Polyline {
    fn through(points: &[CurvePoint], extrapolates: bool) -> Self {
        let knots = knots(points);
        let mut points = Vec::new();
        for pair in knots.windows(2) {
            let [from, to] = [pair[0], pair[1]];
            // Handles that would pass each other are shortened, so that each x has one y.
            let scale = ((to.at.x - from.at.x) / (from.after.x.abs() + to.before.x.abs()).max(1e-9)).min(1.0);
            let controls = [from.at, from.at + from.after * scale, to.at + to.before * scale, to.at];
            points.extend((0..=PIECES).map(|piece| bezier(controls, piece as f64 / PIECES as f64)));
        }
        let slope = |handle: DVec2| if extrapolates && handle.x != 0.0 { handle.y / handle.x } else { 0.0 };
        Self { points, slopes: [slope(knots[0].before), slope(knots[knots.len() - 1].after)] }
    }

    /// As read from a table of even samples from `start` to `end`.
    fn tabulated(&self, x: f64, [start, end]: [f64; 2]) -> f64 {
        let spacing = (end - start) / (SAMPLES - 1) as f64;
        let left = start + ((x - start) / spacing).floor() * spacing;
        self.y_at(left) + (self.y_at(left + spacing) - self.y_at(left)) * (x - left) / spacing
    }

    fn y_at(&self, x: f64) -> f64 {
        let next = self.points.partition_point(|point| point.x <= x);
        match (next.checked_sub(1).map(|left| self.points[left]), self.points.get(next)) {
            (Some(left), Some(right)) => left.y + (right.y - left.y) * (x - left.x) / (right.x - left.x),
            (Some(last), None) => last.y + self.slopes[1] * (x - last.x),
            (None, first) => first.map_or(0.0, |first| first.y + self.slopes[0] * (x - first.x)),
        }
    }
}

fn bezier([a, b, c, d]: [DVec2; 4], t: f64) -> DVec2 {
    let u = 1.0 - t;
    a * u * u * u + 3.0 * u * t * (b * u + c * t) + d * t * t * t
}
