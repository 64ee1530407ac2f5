//! Writes the keys of an F-curve as the code of a `wgsl` node, with a line for each segment.

use std::f32::consts::TAU;

use super::curves::{Easing, Ends, Interpolation, Key, Point};

const BEZIER: &str = "\
fn bezier(p: vec4f, t: f32) -> f32 {
    let s = 1.0 - t;
    return dot(p, vec4f(s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t));
}

";
const SOLVE: &str = "\
// The parameter at which a curve with these control frames reaches a frame, by bisection.
fn solve(frames: vec4f, frame: f32) -> f32 {
    var t = 0.5;
    var reach = 0.25;
    for (var round_number = 0; round_number < 20; round_number++) {
        t += select(-reach, reach, bezier(frames - frames.x, t) < frame - frames.x);
        reach *= 0.5;
    }
    return t;
}

";
const BOUNCE: &str = "\
fn bounce(t: f32) -> f32 {
    let from_peak = 2.75 * (1.0 - t) - vec4f(0.0, 1.5, 2.25, 2.625);
    let heights = vec4f(1.0, 0.25, 0.0625, 0.015625) - from_peak * from_peak;
    return max(max(heights.x, heights.y), max(heights.z, heights.w));
}

";
const TOLERANCE: f32 = 1e-4;

/// The value that the curve has at every frame, if it has one.
pub fn constant(keys: &[Key]) -> Option<f32> {
    let value = keys.first()?.point.y;
    lies_on(keys, |_| value).then_some(value)
}

/// Whether the curve gives back what it is given, as that of a new driver does.
pub fn is_identity(keys: &[Key], extrapolates: bool) -> bool {
    let is_straight = |key: &Key| matches!(key.interpolation, Interpolation::Linear | Interpolation::Bezier);
    extrapolates && keys.len() > 1 && keys.iter().all(is_straight) && lies_on(keys, |frame| frame)
}

fn lies_on(keys: &[Key], line: impl Fn(f32) -> f32) -> bool {
    let mut points = keys.iter().flat_map(|key| [key.left_handle, key.point, key.right_handle]);
    points.all(|point| (point.y - line(point.x)).abs() <= 1e-6 * point.y.abs())
}

/// A node file with the input `frame`. `None` if there are no keys.
pub fn code(keys: &[Key], extrapolates: bool) -> Option<String> {
    let [first, last] = [keys.first()?, keys.last()?];
    let beyond = |end: &Key, handle: Point, neighbour: Option<&Key>| {
        let towards = match end.interpolation {
            _ if !extrapolates => None,
            Interpolation::Constant => None,
            Interpolation::Linear => neighbour.map(|key| key.point),
            _ => Some(handle),
        };
        let Point { x: frame, y: value } = end.point;
        let slope = towards.map(|other| (other.y - value) / (other.x - frame)).filter(|slope| slope.is_normal());
        slope.map_or(format!("{value:?}"), |slope| format!("{value:?} + {slope:?} * (frame - {frame:?})"))
    };
    let mut body = format!("    var value = {};\n", beyond(first, first.left_handle, keys.get(1)));
    let segments = keys.iter().zip(&keys[1..]).filter(|(key, next)| key.point.x < next.point.x);
    for Piece { start, end, formula } in segments.flat_map(|(key, next)| pieces(key, next)) {
        body += &format!("    if frame >= {start:?} && frame < {end:?} {{ {formula}; }}\n");
    }
    let after = beyond(last, last.right_handle, keys.iter().rev().nth(1));
    body += &format!("    if frame >= {:?} {{ value = {after}; }}\n", last.point.x);
    let helpers = [("bezier(", BEZIER), ("solve(", SOLVE), ("bounce(", BOUNCE)];
    let helpers = String::from_iter(helpers.iter().filter(|(call, _)| body.contains(call)).map(|(_, code)| *code));
    Some(format!("{helpers}fn node(frame: f32) -> f32 {{\n{body}    return value;\n}}\n"))
}

/// The statements that set `value` between two frames.
struct Piece {
    start: f32,
    end: f32,
    formula: String,
}

/// How far `frame` has come from one frame to another.
fn progress(start: f32, end: f32) -> String {
    format!("(frame - {start:?}) / {:?}", end - start)
}

fn pieces(key: &Key, next: &Key) -> Vec<Piece> {
    let [start, end] = [key.point, next.point];
    let whole = |value: String| vec![Piece { start: start.x, end: end.x, formula: format!("value = {value}") }];
    match key.interpolation {
        Interpolation::Constant => whole(format!("{:?}", start.y)),
        Interpolation::Linear => whole(format!("mix({:?}, {:?}, {})", start.y, end.y, progress(start.x, end.x))),
        Interpolation::Bezier => whole(bezier(key, next)),
        Interpolation::Eased(easing, ends) => {
            let curve = ease_in(easing, ends, end - start);
            // Easing out is easing in, backwards from the end.
            let from_rest = |rest: Point, other: Point| Piece {
                start: rest.x.min(other.x),
                end: rest.x.max(other.x),
                formula: format!(
                    "let t = {}; value = mix({:?}, {:?}, {curve})",
                    progress(rest.x, other.x),
                    rest.y,
                    other.y
                ),
            };
            match ends {
                Ends::In => vec![from_rest(start, end)],
                Ends::Out => vec![from_rest(end, start)],
                Ends::InOut => Vec::from([start, end].map(|rest| from_rest(rest, start.midpoint(end)))),
            }
        }
    }
}

fn bezier(key: &Key, next: &Key) -> String {
    let [start, end] = [key.point, next.point];
    let length = end.x - start.x;
    // Blender shortens a handle that reaches past the other key.
    let shortened = |key: Point, handle: Point| {
        let reach = (handle.x - key.x).abs();
        if reach > length { key.lerp(handle, length / reach) } else { handle }
    };
    let points = [start, shortened(start, key.right_handle), shortened(end, next.left_handle), end];
    let vector = |axis: usize| format!("vec4f({})", points.map(|point| format!("{:?}", point[axis])).join(", "));
    // With handles a third of the way along, as automatic ones are, the frame is linear in the parameter.
    let is_even = (0..)
        .zip(points)
        .all(|(third, point): (u8, _)| ((point.x - start.x) / length - f32::from(third) / 3.0).abs() < TOLERANCE);
    let parameter = if is_even { progress(start.x, end.x) } else { format!("solve({}, frame)", vector(0)) };
    format!("bezier({}, {parameter})", vector(1))
}

/// An expression that rises from 0 to 1 as `t` does. `span` is the segment's length and its change of value.
fn ease_in(easing: Easing, ends: Ends, span: Point) -> String {
    let is_both = ends == Ends::InOut;
    match easing {
        Easing::Sine => "1.0 - cos(1.5707963 * t)".to_owned(),
        Easing::Power(power) => vec!["t"; power].join(" * "),
        Easing::Exponential => "(exp2(10.0 * t) - 1.0) / 1023.0".to_owned(),
        Easing::Circular => "1.0 - sqrt(saturate(1.0 - t * t))".to_owned(),
        Easing::Back { overshoot } => {
            format!("t * t * (t + {:?} * (t - 1.0))", overshoot * if is_both { 1.525 } else { 1.0 })
        }
        Easing::Bounce => "bounce(t)".to_owned(),
        Easing::Elastic { amplitude, period } => {
            let default_period = span.x * if is_both { 0.45 } else { 0.3 };
            elastic(amplitude, if period == 0.0 { default_period } else { period }, span)
        }
    }
}

fn elastic(amplitude: f32, period: f32, span: Point) -> String {
    if span.y == 0.0 {
        return "t".to_owned();
    }
    let swings = span.x / period;
    let wave = |phase: f32| format!("exp2(10.0 * t - 10.0) * sin({:?} * (1.0 - t) + {phase:?})", TAU * swings);
    if amplitude >= span.y.abs() {
        return format!("{:?} * {}", amplitude / span.y, wave((span.y / amplitude).asin()));
    }
    // A swing that is smaller than the change grows over the last quarter of a period, to meet the key.
    let share = amplitude / span.y.abs();
    format!("mix(1.0, {share:?}, saturate({:?} * (1.0 - t))) * {}", 4.0 * swings.abs(), wave(TAU / 4.0))
}
