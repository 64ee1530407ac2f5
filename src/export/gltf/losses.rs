//! Names what a glTF file cannot hold of a graph or a mesh.

use crate::compile::{Analysis, Blend, Reflection, RenderState, ShaderSource, Typed};
use crate::diagnostic::{Diagnostic, Subject};
use crate::export::preview_only::is_self_shadow;
use crate::graph::{Domain, Graph, OUTPUT};
use crate::library::{LitInput, SceneField, title_of};

/// A warning on one of the output's inputs.
pub fn on_input(port: &str, message: &str) -> Diagnostic {
    Diagnostic::error(message).on(Subject::port(OUTPUT, port)).into_warning()
}

/// Why the graph cannot be put on a mesh at all.
pub fn refusal(graph: &Graph) -> Option<Diagnostic> {
    if graph.is_subgraph() {
        return Some(Diagnostic::error("a subgraph is no material").help("export a graph that uses it"));
    }
    (graph.domain() == Domain::Screen).then(|| {
        Diagnostic::error("a screen effect covers the whole picture, so it has no mesh to be baked onto")
            .help("export it to an engine, or choose an output for a surface, such as `unlit`")
    })
}

/// The passes and the render state that glTF lacks.
pub fn of_shader(source: &ShaderSource) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for desc in source.passes.iter().map(|pass| &pass.desc).filter(|desc| desc.kind.is_on_screen()) {
        let message = format!("glTF draws a mesh once, so this {} is left out", title_of(desc.kind.name()));
        warnings.push(Diagnostic::error(message).on(Subject::node(&desc.id)).into_warning());
    }
    if source.reflection.state.blend == Blend::Additive {
        warnings.push(on_input("blend", "glTF has no additive blending, so the surface is see-through instead"));
    }
    if source.reflection.state.blend == Blend::Premultiplied {
        warnings.push(on_input("blend", "glTF has no premultiplied blending, so alpha fades reflections and glow too"));
    }
    if source.reflection.state.blend == Blend::Multiply {
        warnings
            .push(on_input("blend", "glTF has no multiply blending, so the surface is see-through and only darkens"));
    }
    let RenderState { cast_shadows, ignores_shadows, sort_priority, .. } = source.reflection.state;
    let given = [
        ("cast_shadows", cast_shadows.is_some()),
        ("receive_shadows", ignores_shadows),
        ("sort_priority", sort_priority != 0),
    ];
    for (port, _) in given.into_iter().filter(|&(_, is_given)| is_given) {
        warnings.push(on_input(port, "a glTF viewer decides this for itself"));
    }
    warnings
}

/// The inputs of `lit` that are given, and that a glTF viewer decides for itself.
pub fn of_lit_inputs(graph: &Graph, analysis: &Analysis, output: &Typed) -> Vec<Diagnostic> {
    use LitInput::*;
    let is_left_out = |input: LitInput| match input {
        Shadow => !is_self_shadow(analysis, output, input),
        Behind | Environment | EnvironmentStrength | EnvironmentAngle | ToneMap => true,
        Metallic | Roughness | Normal | Occlusion | Emission | Unlit => false,
        Clearcoat | ClearcoatRoughness | ClearcoatNormal | SheenColor | SheenRoughness => false,
        Transmission | Thickness | AttenuationColor | AttenuationDistance | Specular | SpecularColor | Ior => false,
        Anisotropy | AnisotropyDirection | AnisotropyRotation => false,
        Iridescence | IridescenceIor | IridescenceThickness => false,
    };
    let left_out = LitInput::ALL.iter().copied().filter(|&input| is_left_out(input)).map(LitInput::name);
    let given = left_out.filter(|port| graph.input(OUTPUT, port).is_some());
    given.map(|port| on_input(port, "a glTF viewer lights the surface in its own way, without this")).collect()
}

/// Whether a value's nodes can read the camera. One with a choice of spaces can, whichever is chosen.
pub fn may_read_view(reflection: &Reflection) -> bool {
    use SceneField::{CameraPosition, ViewToClip, WorldToView};
    [CameraPosition, ViewToClip, WorldToView].into_iter().any(|field| reflection.scene_reads.contains(field))
}

/// What a bake freezes of one value.
pub fn of_value(port: &str, reflection: &Reflection, follows_view: bool) -> Vec<Diagnostic> {
    let reads = reflection.scene_reads;
    let reads_lights = reads.has_light() || reads.contains(SceneField::ExtraLights);
    let reads_passes = reflection.drawn().next().is_some();
    let frozen = [
        (follows_view, "this changes with the view, and is baked as the scene's camera sees it"),
        (reflection.is_animated(), "this changes with time, and is baked at the scene's `time`"),
        (reads.contains(SceneField::MorphWeights), "this follows the morph weights, and is baked in the scene's pose"),
        (reads_lights, "this follows the lights, and is baked under those of the scene"),
        (reads_passes, "this reads what the scene or a pass draws, and is baked from one frame of that"),
    ];
    frozen.into_iter().filter(|&(applies, _)| applies).map(|(_, message)| on_input(port, message)).collect()
}
