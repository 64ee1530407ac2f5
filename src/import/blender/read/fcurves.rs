//! One F-curve: its keys, its modifiers and its driver.

use super::libraries::full_name;
use crate::import::blender::animation::curves::{
    Bounds, Driver, Easing, Effect, Ends, FCurve, FrameRange, Input, Interpolation, Key, Modifier, Motion, Noise,
    NoiseBlend, Point, RepeatMode, Repetition, Source, Variable,
};
use crate::import::blender::animation::paths;
use crate::import::blender::file::{Record, Version};

/// Of a curve, and of its group.
const MUTED: i32 = 1 << 4;
const INTEGER: i32 = 1 << 11;
const DISCRETE: i32 = 1 << 12;
const MODIFIER_IS_OFF: i32 = 1 | 1 << 3;
const MODIFIER_HAS_RANGE: i32 = 1 << 4;
const MODIFIER_HAS_INFLUENCE: i32 = 1 << 5;
const ADDITIVE: i32 = 1;
/// Each is a line of the shader.
const MAX_KEYS: usize = 1000;
const MAX_MODIFIERS: usize = 32;
const MAX_COEFFICIENTS: usize = 200;

/// `None` if it is muted or empty, or sets nothing of a node. The error of `input` is why it cannot be carried over.
pub fn read(curve: Record, input: impl FnOnce() -> Result<Input, String>) -> Option<FCurve> {
    let path = curve.string("rna_path");
    let (node, property) = paths::node_and_property(&path)?;
    let is_muted = [Some(curve), curve.follow("grp")].iter().flatten().any(|record| record.flag("flag", MUTED));
    let is_empty = curve.int("totvert") == 0 && curve.address("modifiers.first") == 0 && curve.address("driver") == 0;
    (!is_muted && !is_empty).then(|| FCurve {
        node,
        property: property.to_owned(),
        component: curve.int("array_index") as usize,
        motion: input().and_then(|input| motion(curve, input)),
        beneath: Vec::new(),
        default: 0.0,
    })
}

fn motion(curve: Record, input: Input) -> Result<Motion, String> {
    let count = curve.int("totvert") as usize;
    if count > MAX_KEYS {
        return Err(format!("it has more than {MAX_KEYS} keys"));
    }
    let samples = curve.array("fpt").map(|sample| Key::linear(sample.floats::<2>("vec").into()));
    let mut keys = Vec::from_iter(curve.array("bezt").map(key).chain(samples).take(count));
    keys.sort_by(|a, b| a.point.x.total_cmp(&b.point.x));
    if curve.flag("flag", DISCRETE) {
        for key in &mut keys {
            key.interpolation = Interpolation::Constant;
        }
    }
    Ok(Motion {
        input,
        keys,
        extrapolates: curve.int("extend") == 1 && curve.address("bezt") != 0,
        is_integer: curve.flag("flag", INTEGER),
        modifiers: curve.list("modifiers").filter_map(modifier).take(MAX_MODIFIERS).collect(),
    })
}

fn key(triple: Record) -> Key {
    let numbers = triple.floats::<9>("vec");
    let [left_handle, point, right_handle] = [0, 3, 6].map(|start| Point::from_slice(&numbers[start..]));
    let eased = |easing: Easing, automatic: Ends| {
        let ends = match triple.int("easing") {
            1 => Ends::In,
            2 => Ends::Out,
            3 => Ends::InOut,
            _ => automatic,
        };
        Interpolation::Eased(easing, ends)
    };
    let interpolation = match triple.int("ipo") {
        1 => Interpolation::Linear,
        2 => Interpolation::Bezier,
        3 => eased(Easing::Back { overshoot: triple.float("back") }, Ends::Out),
        4 => eased(Easing::Bounce, Ends::Out),
        5 => eased(Easing::Circular, Ends::In),
        6 => eased(Easing::Power(3), Ends::In),
        7 => eased(Easing::Elastic { amplitude: triple.float("amplitude"), period: triple.float("period") }, Ends::Out),
        8 => eased(Easing::Exponential, Ends::In),
        9 => eased(Easing::Power(2), Ends::In),
        10 => eased(Easing::Power(4), Ends::In),
        11 => eased(Easing::Power(5), Ends::In),
        12 => eased(Easing::Sine, Ends::In),
        _ => Interpolation::Constant,
    };
    Key { point, left_handle, right_handle, interpolation }
}

/// `None` for one that does nothing.
fn modifier(record: Record) -> Option<Modifier> {
    let data = record.follow("data").filter(|_| !record.flag("flag", MODIFIER_IS_OFF))?;
    let bounds = |[low, high]: [&str; 2], low_bit: i32| Bounds {
        low: if data.flag("flag", low_bit) { data.float(low) } else { -Bounds::FAR },
        high: if data.flag("flag", low_bit << 1) { data.float(high) } else { Bounds::FAR },
    };
    let generator = |formula| Effect::Generator { formula, is_additive: data.flag("flag", ADDITIVE) };
    let effect = match data.kind() {
        "FMod_Cycles" => Effect::Cycles { before: repetition(data, "before"), after: repetition(data, "after") },
        "FMod_Generator" => generator(polynomial(data)?),
        "FMod_FunctionGenerator" => generator(function(data)?),
        "FMod_Envelope" => envelope(data)?,
        "FMod_Noise" => Effect::Noise(noise(data)),
        "FMod_Limits" => Effect::Limits {
            frames: bounds(["rect.xmin", "rect.xmax"], 1),
            values: bounds(["rect.ymin", "rect.ymax"], 1 << 2),
        },
        "FMod_Stepped" => Effect::Stepped {
            size: Some(data.float("step_size")).filter(|size| *size != 0.0)?,
            offset: data.float("offset"),
            frames: bounds(["start_frame", "end_frame"], 1),
        },
        _ => return None,
    };
    let [start, end, blend_in, blend_out] = ["sfra", "efra", "blendin", "blendout"].map(|name| record.float(name));
    Some(Modifier {
        effect,
        influence: if record.flag("flag", MODIFIER_HAS_INFLUENCE) { record.float("influence") } else { 1.0 },
        range: record.flag("flag", MODIFIER_HAS_RANGE).then_some(FrameRange { start, end, blend_in, blend_out }),
    })
}

fn repetition(cycles: Record, side: &str) -> Repetition {
    let mode = match cycles.int(&format!("{side}_mode")) {
        1 => RepeatMode::Repeat,
        2 => RepeatMode::WithOffset,
        3 => RepeatMode::Mirrored,
        _ => RepeatMode::None,
    };
    Repetition { mode, count: cycles.int(&format!("{side}_cycles")) }
}

fn polynomial(generator: Record) -> Option<String> {
    let mut bytes = vec![0; 4 * MAX_COEFFICIENTS.min(generator.int("arraysize") as usize)];
    generator.bulk("coefficients")?.read(0, &mut bytes)?;
    let coefficients = Vec::from_iter(bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)));
    if generator.int("mode") == 1 {
        let factors = coefficients.as_chunks().0.iter().map(|[scale, offset]| format!("({scale:?} * x + {offset:?})"));
        return Some(Vec::from_iter(factors).join(" * "));
    }
    let terms = coefficients.iter().rev().map(|coefficient| format!("{coefficient:?}"));
    terms.reduce(|higher, coefficient| format!("({higher}) * x + {coefficient}"))
}

fn function(generator: Record) -> Option<String> {
    let [amplitude, scale, phase, offset] =
        ["amplitude", "phase_multiplier", "phase_offset", "value_offset"].map(|name| generator.float(name));
    let x = format!("({scale:?} * x + {phase:?})");
    let result = match generator.int("type") {
        5 => format!("(sin(pi * {x}) / (pi * {x}) if {x} else 1)"),
        kind => format!("{}{x}", ["sin", "cos", "tan", "sqrt", "log"].get(kind as usize)?),
    };
    Some(format!("{amplitude:?} * {result} + {offset:?}"))
}

fn envelope(data: Record) -> Option<Effect> {
    let [lows, highs] = ["min", "max"].map(|side| {
        let points = data.array("data").take(MAX_KEYS.min(data.int("totvert") as usize));
        Vec::from_iter(points.map(|point| Key::linear(Point::new(point.float("time"), point.float(side)))))
    });
    let [low, high] = ["min", "max"].map(|side| data.float("midval") + data.float(side));
    (!lows.is_empty() && low != high).then_some(Effect::Envelope { low, high, lows, highs })
}

fn noise(data: Record) -> Noise {
    let has_settings = data.has("legacy_noise");
    let is_legacy = !has_settings || data.int("legacy_noise") != 0;
    let size = data.float("size");
    // Blender 4.4 measured the offset in sizes.
    let offset_unit = if !is_legacy && data.file.version < Version(405, 2) { size } else { 1.0 };
    Noise {
        blend: match data.int("modification") {
            1 => NoiseBlend::Add,
            2 => NoiseBlend::Subtract,
            3 => NoiseBlend::Multiply,
            _ => NoiseBlend::Replace,
        },
        size,
        strength: data.float("strength"),
        phase: data.float("phase"),
        offset: data.float("offset") * offset_unit,
        depth: data.int("depth") as f32,
        roughness: if is_legacy { 0.5 } else { data.float("roughness") },
        lacunarity: if is_legacy { 2.0 } else { data.float("lacunarity") },
        is_legacy,
    }
}

pub fn driver(record: Record) -> Driver {
    let variable = |variable: Record| Variable {
        name: variable.text("name"),
        source: source(variable).unwrap_or(Source::Other),
        value: variable.float("curval"),
    };
    let variables = Vec::from_iter(record.list("variables").map(variable));
    let names = Vec::from_iter(variables.iter().map(|variable| variable.name.as_str()));
    let expression = match record.int("type") {
        1 => record.text("expression"),
        _ if names.is_empty() => "0".to_owned(),
        2 => names.join(" + "),
        3 => format!("min({})", names.join(", ")),
        4 => format!("max({})", names.join(", ")),
        _ if names.len() == 1 => names.concat(),
        _ => format!("({}) / {}", names.join(" + "), names.len()),
    };
    Driver { expression, variables }
}

fn source(variable: Record) -> Option<Source> {
    const SINGLE_PROPERTY: i32 = 0;
    const CONTEXT_PROPERTY: i32 = 4;
    let target = variable.inner("targets")?;
    let path = target.string("rna_path");
    let owner = target.datablock("id");
    let is_of_scene = match variable.int("type") {
        SINGLE_PROPERTY => owner.is_some_and(|owner| full_name(owner).starts_with("SC")),
        CONTEXT_PROPERTY => true,
        _ => return None,
    };
    match path.as_str() {
        "frame_current" if is_of_scene => Some(Source::WholeFrame),
        "frame_float" | "frame_current_final" if is_of_scene => Some(Source::Frame),
        _ => {
            let (node, property) = paths::node_and_property(path.trim_start_matches("node_tree."))?;
            (owner?.index == variable.index && property == "outputs[0].default_value")
                .then_some(Source::ValueNode(node))
        }
    }
}
