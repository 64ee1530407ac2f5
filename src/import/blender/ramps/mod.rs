//! Blender's colour ramps and curves as Matsmith's, which have other ways to blend.
//!
//! A result may have more stops than a node takes. [`pieces`] splits it.

mod color_ramp;
mod curve;
mod pieces;

use crate::graph::{Blend, MAX_STOPS, Ramp, Value};
pub use color_ramp::{gradient, is_grey};
pub use curve::{curve, edited_curves};
pub use pieces::{Piece, pieces};

/// Cycles also evaluates a ramp or a curve at about this many places, and blends between them.
const SAMPLES: usize = 257;
/// A fit that is this near everywhere gets no more stops.
const TOLERANCE: f64 = 0.001;
/// A fit with the stops of one node is kept if it is this near everywhere.
const SINGLE_NODE_TOLERANCE: f64 = 0.004;

struct Fitted {
    ramp: Ramp,
    max_error: f64,
}

/// A possible stop: a place, and the true value there.
type Sample = (f64, Value);

/// `SAMPLES` even places from `start` to `end`, and the `corners`, in order.
fn places(start: f64, end: f64, corners: impl Iterator<Item = f64>) -> Vec<f64> {
    let even = (0..SAMPLES).map(|step| start + (end - start) * step as f64 / (SAMPLES - 1) as f64);
    let mut places = Vec::from_iter(even.chain(corners).map(rounded));
    places.sort_by(f64::total_cmp);
    places.dedup();
    places
}

/// With as many digits as can be seen.
fn rounded(number: f64) -> f64 {
    crate::import::constants::shortest_f32((number * 1e5).round() / 1e5)
}

/// How far a ramp is from each sample, in the channel that differs most.
fn errors<'e>(ramp: &'e Ramp, samples: &'e [Sample]) -> impl Iterator<Item = f64> + 'e {
    let at = ramp.sampler();
    let channels = if ramp.is_curve { 1 } else { 4 };
    samples.iter().map(move |(place, value)| {
        let wanted = value.channels().map_or([0.0; 4], |(wanted, _)| wanted);
        at(*place).iter().zip(wanted).take(channels).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    })
}

fn squared_error(ramp: &Ramp, samples: &[Sample]) -> f64 {
    errors(ramp, samples).map(|error| error * error).sum()
}

/// Adds the sample at which `ramp` is most wrong as a stop, until it is near enough or has `max_stops`.
fn fit(mut ramp: Ramp, samples: &[Sample], max_stops: usize) -> Fitted {
    let worst = |ramp: &Ramp| errors(ramp, samples).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let mut added = Vec::new();
    while let (sample, error) = worst(&ramp)
        && error > TOLERANCE
    {
        if ramp.stops.len() >= max_stops {
            settle(&mut ramp, &mut added, samples);
            break;
        }
        ramp.stops.push(samples[sample].clone());
        added.push(sample);
    }
    ramp.stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    Fitted { max_error: worst(&ramp).1, ramp }
}

/// Moves each of a ramp's last stops, which are the samples `added`, to a nearby sample wherever that fits better.
fn settle(ramp: &mut Ramp, added: &mut [usize], samples: &[Sample]) {
    let first = ramp.stops.len() - added.len();
    let mut least = squared_error(ramp, samples);
    for distance in [16, 8, 8, 4, 4, 2, 1] {
        for (stop, sample) in (first..).zip(added.iter_mut()) {
            for tried in [sample.saturating_sub(distance), (*sample + distance).min(samples.len() - 1)] {
                ramp.stops[stop] = samples[tried].clone();
                let error = squared_error(ramp, samples);
                if error < least {
                    least = error;
                    *sample = tried;
                }
            }
            ramp.stops[stop] = samples[*sample].clone();
        }
    }
}

/// The better of a smooth and a linear fit, each of which starts from its `first_stops`.
fn best_fit(is_curve: bool, first_stops: impl Fn(Blend) -> Vec<Sample>, samples: &[Sample]) -> Ramp {
    // Of two that are near enough, the one with fewer stops is easier to edit.
    let cost = |fitted: &Fitted| (fitted.max_error.max(TOLERANCE), fitted.ramp.stops.len());
    let with_at_most = |max_stops: usize| {
        let [smooth, linear] = [Blend::Smooth, Blend::Linear]
            .map(|blend| fit(Ramp { is_curve, stops: first_stops(blend), blend }, samples, max_stops));
        if cost(&smooth) < cost(&linear) { smooth } else { linear }
    };
    let single = with_at_most(MAX_STOPS);
    if single.max_error <= SINGLE_NODE_TOLERANCE { single.ramp } else { with_at_most(MAX_STOPS + samples.len()).ramp }
}
