//! The definitions of a material's `[output]` types.

use std::sync::Arc;

use super::builtin::native;
use super::definition::{Body, EvalRate, Input, InputDefault, NodeDef, PortType};
use super::{Type, node_file};
use crate::diagnostic::Diagnostic;
use crate::graph::{SCREEN, SPRITE, Value};

/// The choices of a pass's `blend` option.
pub const BLENDS: [&str; 6] = ["opaque", "clip", "blend", "additive", "premultiplied", "multiply"];
/// Those of a surface's output. A parameter chooses an option by its position, so a new one goes last.
pub const SURFACE_BLENDS: [&str; 7] = ["opaque", "clip", "blend", "additive", "auto", "premultiplied", "multiply"];
/// The choices of a surface's `depth_test` option. They are a pass's, with another default.
pub const SURFACE_DEPTH_TESTS: [&str; 4] = ["less", "less_equal", "greater", "always"];
/// The choices of a `depth_write` option.
pub const DEPTH_WRITES: [&str; 3] = ["auto", "on", "off"];
/// The choices of a surface's `cast_shadows` option.
pub const CAST_SHADOWS: [&str; 3] = ["auto", "on", "off"];
/// The choices of a surface's `receive_shadows` option.
pub const RECEIVE_SHADOWS: [&str; 2] = ["on", "off"];
/// The choices of an output's `cull` option.
pub const CULLS: [&str; 4] = ["auto", "back", "front", "none"];

pub fn unlit() -> Arc<NodeDef> {
    let color = color_input("color", "Linear colour.");
    let description = "Shows a colour as it is, with no lighting or tone mapping.";
    native("unlit", "output", description, [color].into_iter().chain(output_inputs()).collect(), Body::Output(None))
        .into()
}

pub fn lit() -> Result<Arc<NodeDef>, Diagnostic> {
    shaded_by("lit", include_str!("../../nodes/lighting/pbr.wgsl"))
}

pub fn custom_lit() -> Result<Arc<NodeDef>, Diagnostic> {
    shaded_by("custom_lit", include_str!("../../nodes/lighting/light_loop.wgsl"))
}

pub fn sprite() -> Arc<NodeDef> {
    let [.., position_offset, _] = shared_inputs();
    let about =
        "Whether the engine multiplies the result by the sprite's tint. Turn it off to apply the tint yourself.";
    let tint = option_input("tint", &["on", "off"], about);
    let inputs = flat_inputs().into_iter().chain([tint, position_offset]).collect();
    native(SPRITE, "output", "A material for a 2D sprite or a UI element.", inputs, Body::Output(None)).into()
}

pub fn screen() -> Arc<NodeDef> {
    let description = "A full-screen effect, drawn over the scene's objects.";
    native(SCREEN, "output", description, flat_inputs().into(), Body::Output(None)).into()
}

/// The inputs of the outputs that blend by default.
fn flat_inputs() -> [Input; 4] {
    let [alpha, blend, cutoff, ..] = shared_inputs();
    let [opaque, clip, over, additive, premultiplied, multiply] = BLENDS;
    let blend = option_input(&blend.name, &[over, opaque, clip, additive, premultiplied, multiply], &blend.description);
    [color_input("color", "Linear colour."), alpha, blend, cutoff]
}

/// An output whose colour is the result of a node file.
fn shaded_by(name: &str, text: &str) -> Result<Arc<NodeDef>, Diagnostic> {
    let mut def = node_file::read(name, "output", text, false)?;
    if let Body::Wgsl(code) = def.body {
        def.body = Body::Output(Some(code));
    }
    def.inputs.extend(output_inputs());
    def.outputs.clear();
    def.synonyms.clear();
    Ok(def.into())
}

pub fn color_input(name: &str, description: &str) -> Input {
    Input { description: description.to_owned(), color: true, ..Input::new(name, PortType::Fixed(Type::Vec3)) }
}

fn described(name: &str, ty: PortType, description: &str) -> Input {
    Input { description: description.to_owned(), data: true, ..Input::new(name, ty) }
}

pub fn option_input(name: &str, options: &[&str], description: &str) -> Input {
    let ty = PortType::Options(options.iter().map(|&option| option.to_owned()).collect());
    Input { is_on_or_off: options.contains(&"on"), ..described(name, ty, description) }
}

/// A whole number that takes no wire.
pub fn int_input(name: &str, default: f64, description: &str) -> Input {
    Input {
        description: description.to_owned(),
        default: InputDefault::Value(Value::Number(default)),
        eval_rate: EvalRate::Uniform,
        ..Input::new(name, PortType::Fixed(Type::Int))
    }
}

/// The shared inputs, with one more way to blend, and the options for depth, shadows and sorting.
fn output_inputs() -> impl Iterator<Item = Input> {
    let mut inputs = shared_inputs();
    let [_, blend, ..] = &mut inputs;
    let description = format!("{} `auto` follows the mesh's own material.", blend.description);
    *blend = option_input(&blend.name, &SURFACE_BLENDS, &description);
    let among_objects = [
        option_input("cast_shadows", &CAST_SHADOWS, "`auto` casts a shadow if it writes depth and does not blend."),
        option_input("receive_shadows", &RECEIVE_SHADOWS, "Whether the scene's shadows fall on it."),
        int_input(
            "sort_priority",
            0.0,
            "Transparent surfaces are drawn from the lowest to the highest, and only then by distance.",
        ),
    ];
    inputs.into_iter().chain(depth_inputs(&SURFACE_DEPTH_TESTS)).chain(among_objects)
}

/// The first of `tests` is the default.
pub fn depth_inputs(tests: &[&str]) -> [Input; 2] {
    [
        option_input("depth_test", tests, "How its depth must compare with what is there."),
        option_input("depth_write", &DEPTH_WRITES, "`auto` writes depth unless it blends."),
    ]
}

/// The alpha, render state and vertex offset inputs that outputs and passes have in common.
pub fn shared_inputs() -> [Input; 6] {
    let fraction = |name: &str, default: f64, description: &str| Input {
        default: InputDefault::Value(Value::Number(default)),
        range: Some([0.0, 1.0]),
        ..described(name, PortType::Fixed(Type::Float), description)
    };
    let offset = |name: &str, description: &str| Input {
        default: InputDefault::Unset,
        eval_rate: EvalRate::Vertex,
        ..described(name, PortType::Fixed(Type::Vec3), description)
    };
    [
        Input { is_opacity: true, ..fraction("alpha", 1.0, "Opacity.") },
        option_input(
            "blend",
            &BLENDS,
            "`opaque` hides what lies behind, `clip` cuts holes, `blend` is see-through, and `additive` only adds light. \
             `premultiplied` is see-through, and adds its colour in full. `multiply` tints what lies behind.",
        ),
        fraction("cutoff", 0.5, "With `clip`, the least alpha that is drawn."),
        option_input("cull", &CULLS, "Which faces are left out. `auto` follows the mesh's own material."),
        offset("position_offset", "Moves each vertex, in world space."),
        offset("normal_offset", "Is added to each vertex's world normal, which is then made unit length."),
    ]
}
