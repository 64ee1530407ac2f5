//! Evaluates a Color Ramp, and converts it to a gradient.

use glam::DVec4;

use super::{Sample, best_fit, places, rounded};
use crate::graph::{self, Blend};
use crate::import::blender::document::{Ramp, Stop};
use crate::import::blender::sockets::linear_color;
use crate::import::constants::shortest_f32;

/// How strongly a Cardinal ramp follows the stops on either side.
const TENSION: f64 = 0.71;

/// `None` if the ramp has no stops.
pub fn gradient(ramp: &Ramp) -> Option<graph::Ramp> {
    let place = |stop: &Stop| shortest_f32(stop.position.into());
    let own_stop = |stop: &Stop| stop_of(place(stop), color_of(stop));
    ramp.stops.first()?;
    let blend = match ramp.interpolation {
        _ if ramp.color_mode != "RGB" => None,
        "LINEAR" => Some(Blend::Linear),
        "EASE" => Some(Blend::Smooth),
        "CONSTANT" => Some(Blend::Step),
        _ => None,
    };
    if let Some(blend) = blend {
        let stops = ramp.stops.iter().map(own_stop).collect();
        return Some(graph::Ramp { is_curve: false, stops, blend });
    }
    let sample = |place: f64| stop_of(place, color_at(ramp, place).map(rounded));
    let samples = Vec::from_iter(places(0.0, 1.0, ramp.stops.iter().map(place)).into_iter().map(sample));
    Some(best_fit(false, |_| vec![sample(0.0), sample(1.0)], &samples))
}

pub fn is_grey(ramp: &Ramp) -> bool {
    ramp.stops.iter().all(|Stop { color: [red, green, blue, _], .. }| red == green && green == blue)
}

fn color_of(stop: &Stop) -> DVec4 {
    stop.color.map(f64::from).into()
}

fn stop_of(place: f64, color: DVec4) -> Sample {
    (place, linear_color(&color.to_array()[..if color.w == 1.0 { 3 } else { 4 }]))
}

fn color_at(ramp: &Ramp, place: f64) -> DVec4 {
    let stops = &ramp.stops;
    // Past the ends, the end stops repeat at 0 and 1.
    let next = stops.partition_point(|stop| f64::from(stop.position) <= place);
    let start = next.checked_sub(1).map_or(0.0, |left| f64::from(stops[left].position));
    let end = stops.get(next).map_or(1.0, |right| f64::from(right.position));
    let t = if end > start { ((place - start) / (end - start)).clamp(0.0, 1.0) } else { 0.0 };
    let colors = [0, 1, 2, 3].map(|offset| color_of(&stops[(next + offset).saturating_sub(2).min(stops.len() - 1)]));
    let [_, left, right, _] = colors;
    let spline = |weights: [f64; 4]| {
        let sum: DVec4 = colors.iter().zip(weights).map(|(color, weight)| *color * weight).sum();
        sum.clamp(DVec4::ZERO, DVec4::ONE)
    };
    let u = 1.0 - t;
    let eased = t * t * (3.0 - 2.0 * t);
    match (ramp.color_mode, ramp.interpolation) {
        _ if stops.len() == 1 => left,
        ("HSV" | "HSL", _) if next == 0 || next == stops.len() => left,
        ("HSV" | "HSL", _) => around_the_hues(ramp, left, right, t),
        (_, "CONSTANT") => left,
        (_, "EASE") => left.lerp(right, eased),
        (_, "B_SPLINE") => {
            let inner = |t: f64| 4.0 + t * t * (3.0 * t - 6.0);
            spline([u * u * u, inner(t), inner(u), t * t * t].map(|weight| weight / 6.0))
        }
        (_, "CARDINAL") => {
            let leaving = TENSION * t * u * u;
            let arriving = TENSION * t * t * u;
            spline([-leaving, 1.0 - eased + arriving, eased + leaving, -arriving])
        }
        _ => left.lerp(right, t),
    }
}

/// Blends two colours in HSV or HSL.
fn around_the_hues(ramp: &Ramp, left: DVec4, right: DVec4, t: f64) -> DVec4 {
    let is_hsl = ramp.color_mode == "HSL";
    let [from, mut to] = [left, right].map(|color| to_hue_space(color, is_hsl));
    let turn = to.x - from.x;
    let goes_the_other_way = match ramp.hue_interpolation {
        "FAR" => turn.abs() < 0.5,
        "CW" => turn < 0.0,
        "CCW" => turn > 0.0,
        _ => turn.abs() > 0.5,
    };
    if goes_the_other_way {
        to.x += if turn > 0.0 { -1.0 } else { 1.0 };
    }
    from_hue_space(from.lerp(to, t), is_hsl)
}

/// The chroma that a fully saturated colour of this value or lightness has.
fn full_chroma(level: f64, is_hsl: bool) -> f64 {
    if is_hsl { 1.0 - (2.0 * level - 1.0).abs() } else { level }
}

/// Hue from 0 to 1, saturation, value or lightness, and alpha.
fn to_hue_space(color: DVec4, is_hsl: bool) -> DVec4 {
    let rgb = color.truncate();
    let chroma = rgb.max_element() - rgb.min_element();
    let level = rgb.max_element() - if is_hsl { chroma / 2.0 } else { 0.0 };
    if chroma <= 0.0 {
        return DVec4::new(0.0, 0.0, level, color.w);
    }
    let largest = rgb.max_position();
    let sixths = 2.0 * largest as f64 + (rgb[(largest + 1) % 3] - rgb[(largest + 2) % 3]) / chroma;
    DVec4::new((sixths / 6.0).rem_euclid(1.0), chroma / full_chroma(level, is_hsl).max(1e-9), level, color.w)
}

fn from_hue_space(color: DVec4, is_hsl: bool) -> DVec4 {
    let [hue, saturation, level, alpha] = color.to_array();
    let chroma = saturation * full_chroma(level, is_hsl);
    let lowest = level - if is_hsl { chroma / 2.0 } else { chroma };
    let channel = |own_hue: f64| {
        let sixths_from_opposite = ((hue - own_hue).rem_euclid(1.0) * 6.0 - 3.0).abs();
        lowest + chroma * (sixths_from_opposite - 1.0).clamp(0.0, 1.0)
    };
    DVec4::new(channel(0.0), channel(1.0 / 3.0), channel(2.0 / 3.0), alpha)
}
