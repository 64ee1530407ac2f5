//! Splits a ramp into pieces that each fit in one node.

use crate::graph::{Blend, MAX_STOPS, Ramp};

pub struct Piece {
    /// From here to the next piece's start, it equals the whole ramp.
    pub start: f64,
    pub ramp: Ramp,
}

/// At least one. The ramp's stops must be in order.
pub fn pieces(ramp: &Ramp) -> Vec<Piece> {
    // A smooth curve's slope at a stop depends on the stops on either side.
    let margin = usize::from(ramp.is_curve && ramp.blend == Blend::Smooth);
    let mut pieces = Vec::new();
    let mut first: usize = 0;
    loop {
        let from = first.saturating_sub(margin);
        let to = (from + MAX_STOPS).min(ramp.stops.len());
        let start = ramp.stops.get(first).map_or(0.0, |(place, _)| *place);
        pieces.push(Piece { start, ramp: Ramp { stops: ramp.stops[from..to].to_vec(), ..*ramp } });
        if to == ramp.stops.len() {
            return pieces;
        }
        first = to - 1 - margin;
    }
}
