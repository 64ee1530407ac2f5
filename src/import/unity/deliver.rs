//! Brings what a Unity slot holds to a port of ours, in the coding and at the width that the port needs.

use super::coding::Coding;
use crate::graph::Value;
use crate::hashing::FastMap;
use crate::import::draft::{Draft, Spot, Typed};
use crate::library::{PortType, Type};

/// The ways in which one of Unity's outputs is at hand.
pub type Signal = Vec<(Typed, Coding)>;

/// What a port needs.
#[derive(Clone, Copy)]
pub struct Need<'n> {
    /// Unity's types of the wire, and of the slot.
    pub wire: Type,
    pub slot: Type,
    /// How many of the slot's leading channels make a difference.
    pub read: usize,
    pub is_dynamic: bool,
    /// Whether channels past the slot's would change the node's result.
    pub is_whole: bool,
    pub coding: Coding,
    /// Those to pick, or none for all.
    pub channels: &'n [usize],
    pub port: &'n PortType,
}

/// Makes each conversion once, for all that need it.
#[derive(Default)]
pub struct Courier {
    converted: FastMap<(String, String), Typed>,
}

/// Which of a signal's ways serves best, and how many conversions it takes.
pub fn choose(signal: &Signal, read: usize, coding: Coding) -> Option<(&(Typed, Coding), usize)> {
    let cost =
        |own: Coding| if own == coding { 0 } else { [own, coding].iter().filter(|end| **end != Coding::Plain).count() };
    let width = |typed: &Typed| typed.ty.width().unwrap_or(4);
    let enough = read.min(signal.iter().map(|(typed, _)| width(typed)).max()?);
    let ways = signal.iter().filter(|(typed, _)| width(typed) >= enough);
    ways.map(|way| (way, cost(way.1))).min_by_key(|(_, cost)| *cost)
}

impl Courier {
    fn once(&mut self, x: &Typed, step: String, make: impl FnOnce() -> Result<Typed, String>) -> Result<Typed, String> {
        let key = (x.value.to_string(), step);
        if let Some(made) = self.converted.get(&key) {
            return Ok(made.clone());
        }
        let made = make()?;
        Ok(self.converted.entry(key).or_insert(made).clone())
    }

    fn recode(
        &mut self,
        x: Typed,
        coding: Coding,
        is_decoding: bool,
        width: usize,
        (draft, spot): (&mut Draft, Spot),
    ) -> Result<Typed, String> {
        let folded = coding.fold(&x.value, width).filter(|_| !(is_decoding && coding == Coding::Degrees));
        match folded {
            _ if coding == Coding::Plain => Ok(x),
            Some(value) => Ok(Typed::literal(value)),
            None => {
                let step = format!("{coding:?} {is_decoding} {}", if x.ty.width() == Some(1) { width } else { 0 });
                self.once(&x, step, || coding.apply(x.clone(), is_decoding, width, draft, spot))
            }
        }
    }

    /// As a port of that type would take it.
    fn cast(&mut self, x: Typed, ty: Type, (draft, spot): (&mut Draft, Spot)) -> Result<Typed, String> {
        let leading = Vec::from_iter(0..ty.width().unwrap_or(0));
        let constant =
            x.value.channels().zip(ty.width()).map(|((channels, _), width)| super::constants::vector(&channels, width));
        match (constant, draft.sibling(&x, &leading).filter(|sibling| sibling.ty == ty)) {
            _ if x.ty == ty => Ok(x),
            (Some(value), _) if ty == Type::Bool => Ok(Typed::literal(Value::Bool(value != Value::Number(0.0)))),
            (Some(value), _) => Ok(Typed::literal(value)),
            (_, Some(sibling)) => Ok(sibling),
            _ => {
                let kind = if ty == Type::Bool { "boolean" } else { ty.name() };
                self.once(&x, kind.to_owned(), || draft.helper(kind, kind, &[("value", x.clone())], spot))
            }
        }
    }

    fn pick(&mut self, x: Typed, channels: &[usize], (draft, spot): (&mut Draft, Spot)) -> Result<Typed, String> {
        if let Some((all, _)) = x.value.channels() {
            let picked: Vec<f64> = channels.iter().map(|&channel| all[channel]).collect();
            return Ok(Typed::literal(super::constants::vector(&picked, picked.len())));
        }
        if let Some(sibling) = draft.sibling(&x, channels) {
            return Ok(sibling);
        }
        let mask: String = channels.iter().map(|&channel| ['x', 'y', 'z', 'w'][channel]).collect();
        if channels.len() > 1 {
            let inputs = [("x", x.clone()), ("mask", Typed::literal(mask.as_str().into()))];
            return self.once(&x, mask, || draft.helper("swizzle", "swizzle", &inputs, spot));
        }
        let split = self.once(&x, "split".to_owned(), || draft.helper("split", "split", &[("x", x.clone())], spot))?;
        split.source().and_then(|split| draft.output(split, Some(&mask))).ok_or_else(|| "it cannot be split".to_owned())
    }

    /// New nodes go to `spot`.
    pub fn deliver(&mut self, signal: &Signal, need: Need<'_>, draft: &mut Draft, spot: Spot) -> Result<Typed, String> {
        let read = need.channels.iter().max().map_or(need.read, |last| last + 1);
        let ((x, own), _) = choose(signal, read.min(need.wire.width().unwrap_or(4)), need.coding)
            .ok_or("a wire into it carries nothing")?;
        let mut x = x.clone();
        if !x.ty.converts_to(need.slot) {
            return Err(format!("a {} is wired to its {} input", x.ty, need.slot));
        }
        if let Some(side) = need.slot.side().min(need.wire.side()).filter(|side| x.ty.side() > Some(*side)) {
            x = self.cast(x, [Type::Mat2, Type::Mat3][side - 2], (draft, spot))?;
        }
        let (wire, slot) = (need.wire.width().unwrap_or(0), need.slot.width().unwrap_or(0));
        if *own != need.coding {
            x = self.recode(x, *own, true, wire, (draft, spot))?;
            // Our value may have channels past Unity's, where Unity would fill in others.
            if need.coding != Coding::Plain && x.ty.width() > Some(wire) && read > wire {
                x = self.cast(x, Type::of_width(wire), (draft, spot))?;
            }
            x = self.recode(x, need.coding, false, slot.min(read), (draft, spot))?;
        }
        let Some(ours) = x.ty.width() else { return Ok(x) };
        let is_spread = need.coding != *own
            && wire == 1
            && matches!(need.coding, Coding::Uv | Coding::UvOffset | Coding::Mirror | Coding::Tangent);
        let true_width = if is_spread { slot } else { wire.min(slot) };
        // How many channels the port looks at, and whether it must get just so many.
        let (seen, is_exact) = match need.port {
            _ if !need.channels.is_empty() => (read, false),
            PortType::Fixed(ty) => (ty.width().unwrap_or(4).min(if need.is_dynamic { read } else { 4 }), false),
            PortType::Generic if need.is_dynamic && !need.is_whole => (read, false),
            _ => (slot, true),
        };
        if ours > true_width && (seen > true_width || is_exact) {
            x = self.cast(x, Type::of_width(true_width), (draft, spot))?;
        } else if let Some(sibling) =
            draft.sibling(&x, &Vec::from_iter(0..true_width.min(seen).max(2))).filter(|_| need.channels.is_empty())
        {
            x = if sibling.ty.width() < x.ty.width() { sibling } else { x };
        }
        let ours = x.ty.width().unwrap_or(1);
        match need.port {
            _ if need.channels.len() == 1 && ours == 1 => Ok(x),
            _ if !need.channels.is_empty() => self.pick(x, need.channels, (draft, spot)),
            PortType::Generic if ours < seen && (ours > 1 || !need.is_dynamic) => {
                self.cast(x, Type::of_width(seen), (draft, spot))
            }
            PortType::Any if is_exact => self.cast(x, need.slot, (draft, spot)),
            _ => Ok(x),
        }
    }
}
