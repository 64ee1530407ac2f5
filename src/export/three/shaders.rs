//! A pass's vertex and fragment shaders: the graph's code among three.js's chunks. They hold no user text to escape.

use std::fmt::Write;

use super::drawn;
use super::lighting::LightingCode;
use super::shadows::CastShadow;
use crate::compile::{Blend, Offset, Stage};
use crate::export::code::{Language, Member, PassCode};
use crate::export::drawn::DrawnTexture;
use crate::export::model::{ExportModel, Pass};
use crate::library::{SceneField, SurfaceField};

/// What a shader draws, and into what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderRole {
    Mesh,
    Sprite,
    /// A quad over the picture.
    Effect,
    /// A quad that fills a texture or one of its mip levels.
    Texture,
    /// A mesh at its UVs.
    Unwrapped,
    /// The objects of a scene pass, in place of their own materials.
    Override,
}

impl ShaderRole {
    /// Whether it is placed in the scene, where three.js's clipping planes and depth conventions apply.
    fn is_in_scene(self) -> bool {
        matches!(self, Self::Mesh | Self::Sprite | Self::Override)
    }

    /// Whether it is the material of the user's own objects.
    pub fn is_on_mesh(self) -> bool {
        matches!(self, Self::Mesh | Self::Sprite)
    }
}

/// Leaves `code` out of the shader that draws the pass's shadow, which has `in_shadow` in its place.
fn unless_shadow(pass: &Pass, role: ShaderRole, code: &str, in_shadow: &str) -> String {
    if code.is_empty() || !role.is_on_mesh() || !CastShadow::of(pass).needs_graph() {
        code.to_owned()
    } else if in_shadow.is_empty() {
        format!("#ifndef MS_SHADOW\n{code}#endif\n")
    } else {
        format!("#ifdef MS_SHADOW\n{in_shadow}#else\n{code}#endif\n")
    }
}

/// A field of `Scene` that is a constant or one of three.js's own uniforms. `None` for those that `material.js` sets.
fn built_in(field: SceneField) -> Option<&'static str> {
    Some(match field {
        SceneField::ObjectToWorld => "msObjectToWorld",
        SceneField::WorldToObject => "inverse(msObjectToWorld)",
        SceneField::CameraPosition => "cameraPosition",
        SceneField::Orthographic => "float(isOrthographic)",
        SceneField::UvTile => "vec2(0.0)",
        SceneField::MipLevel | SceneField::LightInverseRange => "0.0",
        SceneField::LightPosition => "vec3(0.0)",
        SceneField::SpriteRegion => "vec4(0.0, 0.0, 1.0, 1.0)",
        SceneField::LightCone => "vec2(0.0, 1.0)",
        SceneField::WorldToView
        | SceneField::ViewToClip
        | SceneField::LightDirection
        | SceneField::Time
        | SceneField::LightColor
        | SceneField::ExtraLightCount
        | SceneField::ScreenSize
        | SceneField::ClipRange
        | SceneField::BoundsLow
        | SceneField::BoundsHigh
        | SceneField::ExtraLights
        | SceneField::LightFocus
        | SceneField::GroundHeight
        | SceneField::MorphWeights => return None,
    })
}

/// The value of a field of `Scene`. Some are constant in all but one role.
fn of_scene(field: SceneField, role: ShaderRole) -> String {
    let value = match (field, role) {
        (SceneField::MipLevel, ShaderRole::Texture) => Some("msMipLevel"),
        (SceneField::UvTile, ShaderRole::Unwrapped) => Some("msUvTile"),
        (SceneField::SpriteRegion, ShaderRole::Sprite) => Some("msSpriteRegion"),
        _ => built_in(field),
    };
    value.map_or_else(|| format!("msScene_{field}"), str::to_owned)
}

/// What both stages begin with.
fn shared_head(role: ShaderRole) -> String {
    let own = match role {
        ShaderRole::Sprite => include_str!("glsl/sprite_head.glsl"),
        ShaderRole::Texture => "uniform float msMipLevel;\n\n",
        ShaderRole::Unwrapped => "uniform vec2 msUvTile;\n\n",
        ShaderRole::Mesh | ShaderRole::Effect | ShaderRole::Override => "",
    };
    [include_str!("glsl/shared.glsl"), own].concat()
}

/// The scene fields that `material.js` sets as uniforms.
pub fn scripted(code: &PassCode) -> impl Iterator<Item = &Member<SceneField>> {
    code.scene.iter().filter(|member| built_in(member.field).is_none())
}

fn of_surface(code: &PassCode, field: SurfaceField) -> String {
    let value = match field {
        SurfaceField::Position => "msPosition",
        SurfaceField::Normal => "side * unitNormal",
        SurfaceField::Tangent => "side * frame.xyz",
        SurfaceField::Bitangent => "side * frame.w * cross(unitNormal, frame.xyz)",
        SurfaceField::ViewDirection => {
            "isOrthographic ? transpose(viewMatrix)[2].xyz : msUnit(cameraPosition - msPosition)"
        }
        SurfaceField::Uv => "msUv01.xy",
        SurfaceField::Uv1 => "msUv01.zw",
        SurfaceField::Uv2 => "msUv23.xy",
        SurfaceField::Uv3 => "msUv23.zw",
        SurfaceField::Color => "msColor",
        SurfaceField::IsFront => "isFront",
        SurfaceField::Numbers => "msNumbers",
        SurfaceField::RepeatIndex => "float(0.0)",
        SurfaceField::RepeatValue | SurfaceField::OnlyExtraLight => "vec4(0.0)",
        SurfaceField::LightDirection | SurfaceField::LightColor => &code.main_light(field, Language::Glsl),
        SurfaceField::LightAttenuation | SurfaceField::AmbientScale => "float(1.0)",
        SurfaceField::ExtraShadows | SurfaceField::RestOffset | SurfaceField::RestNormal => "vec3(0.0)",
    };
    value.to_owned()
}

/// The uniforms, the graph's code, and the functions that build its `scene` and `surface` arguments.
fn graph(model: &ExportModel, pass: &Pass, role: ShaderRole, stage: Stage) -> String {
    let code = &pass.code;
    let mut text = String::new();
    if model.textures.iter().any(|texture| texture.is_normal_map) {
        text.push_str(include_str!("glsl/normal_map.glsl"));
    }
    for uniform in &model.uniforms {
        _ = writeln!(text, "uniform {} {};", Language::Glsl.type_name(uniform.ty), uniform.identifier);
    }
    for texture in &model.textures {
        _ = writeln!(text, "uniform sampler2D {};", texture.identifier);
    }
    for Member { field: name, ty } in &code.varyings {
        _ = writeln!(text, "varying {ty} msPassed_{name};");
    }
    let has_derivatives = stage == Stage::Fragment && role.is_in_scene() && code.has_x_derivative;
    if has_derivatives || code.drawn.iter().any(DrawnTexture::is_of_scene) {
        text.push_str("// -1 in a mirror's view, which is drawn with left and right swapped.\n");
        text.push_str("uniform float msRightward;\n");
    }
    _ = writeln!(text, "{}", drawn::readers(model, pass));
    if has_derivatives {
        _ = write!(text, "#define dFdx(x) (msRightward * dFdx(x))\n{}#undef dFdx\n", code.text);
    } else {
        text.push_str(&code.text);
    }

    for Member { field, ty } in scripted(code) {
        let length = field.ty().array_length.map(|length| format!("[{length}]")).unwrap_or_default();
        _ = writeln!(text, "uniform {ty} msScene_{field}{length};");
    }
    text.push_str("\nMsScene msScene() {\n    MsScene scene;\n");
    for Member { field, .. } in &code.scene {
        _ = writeln!(text, "    scene.{field} = {};", of_scene(*field, role));
    }
    text.push_str("    return scene;\n}\n\nMsSurface msSurface(MsScene scene, bool isFront) {\n");
    let reads = |fields: &[SurfaceField]| fields.iter().any(|&field| code.reads_surface(field));
    if reads(&[SurfaceField::Normal, SurfaceField::Tangent, SurfaceField::Bitangent]) {
        text.push_str("    float side = isFront ? 1.0 : -1.0;\n    vec3 unitNormal = msUnitNormal();\n");
    }
    if reads(&[SurfaceField::Tangent, SurfaceField::Bitangent]) {
        text.push_str("    vec4 frame = msFrame(unitNormal, msRoughTangent(unitNormal));\n");
    }
    text.push_str("    MsSurface surface;\n");
    for Member { field, .. } in &code.surface {
        _ = writeln!(text, "    surface.{field} = {};", of_surface(code, *field));
    }
    text + "    return surface;\n}\n\n"
}

pub fn vertex(model: &ExportModel, pass: &Pass, role: ShaderRole) -> String {
    let code = &pass.code;
    let mut text = shared_head(role) + include_str!("glsl/vertex_head.glsl");
    let mut graph_call = String::new();
    if role == ShaderRole::Sprite {
        text.push_str("uniform mat4 msPlacement;\nuniform mat3 msUvTransform;\nuniform vec4 msTint;\n\n");
        graph_call.push_str(include_str!("glsl/vertex_sprite.glsl"));
    }
    if pass.is_lit() {
        let head = "#include <fog_pars_vertex>\n#include <shadowmap_pars_vertex>\nvarying vec3 vViewPosition;\n\n";
        text.push_str(&unless_shadow(pass, role, head, ""));
    }
    if let Some(call) = &code.at_vertex {
        text.extend([include_str!("glsl/no_neighbours.glsl"), &graph(model, pass, role, Stage::Vertex)]);
        _ = writeln!(graph_call, "    MsScene scene = msScene();\n    MsSurface surface = msSurface(scene, true);");
        _ = writeln!(graph_call, "    MsAtVertex own = {call};");
        graph_call.extend(code.offsets.iter().map(|offset| match offset {
            Offset::Position => "    msPosition += own.position_offset;\n",
            Offset::Normal => "    msNormal = msUnit(msNormal + own.normal_offset);\n",
        }));
        for Member { field: name, .. } in &code.varyings {
            _ = writeln!(graph_call, "    msPassed_{name} = own.{name};");
        }
    }
    let lighting = if pass.is_lit() { include_str!("glsl/vertex_lit.glsl") } else { "" };
    let lighting = unless_shadow(pass, role, lighting, "");
    let project = match role {
        ShaderRole::Mesh | ShaderRole::Sprite | ShaderRole::Override => include_str!("glsl/vertex_project.glsl"),
        ShaderRole::Effect | ShaderRole::Texture => "    gl_Position = vec4(position.xy, 0.5, 1.0);\n",
        ShaderRole::Unwrapped => "    gl_Position = vec4((uv - msUvTile - 0.5) * vec2(2.0, -2.0), 0.5, 1.0);\n",
    };
    let place = include_str!("glsl/vertex_place.glsl");
    _ = write!(text, "void main() {{\n{place}{graph_call}{project}{lighting}}}\n");
    text
}

/// The colour and alpha that the blend state expects.
fn result(model: &ExportModel, pass: &Pass, role: ShaderRole) -> &'static str {
    let is_tinted = role == ShaderRole::Sprite && model.is_tinted;
    match (pass.state.blend, role) {
        _ if pass.state.blends() && is_tinted => "vec4(shading.color, saturate(shading.alpha)) * msColor",
        _ if pass.state.blends() => "vec4(shading.color, saturate(shading.alpha))",
        // A texture's alpha may be data.
        (Blend::Opaque, ShaderRole::Texture | ShaderRole::Unwrapped | ShaderRole::Override) => {
            "vec4(shading.color, shading.alpha)"
        }
        (Blend::Opaque, ShaderRole::Effect) => "vec4(shading.color, 1.0) * saturate(shading.alpha)",
        _ if is_tinted => "vec4(shading.color * msColor.rgb, 1.0)",
        _ => "vec4(shading.color, 1.0)",
    }
}

pub fn fragment(model: &ExportModel, pass: &Pass, role: ShaderRole) -> String {
    let Pass { code, state, .. } = pass;
    let LightingCode { head, body } = LightingCode::of(pass);
    let clip = if state.blend == Blend::Clip { "    if (shading.alpha < shading.cutoff) discard;\n" } else { "" };
    let in_scene = "    #include <clipping_planes_fragment>\n    #include <logdepthbuf_fragment>\n";
    let shadows = if state.ignores_shadows { "    #define receiveShadow false\n" } else { "" };
    // These cover nothing, so they take none of the fog's colour.
    let uncovering = match state.blend {
        Blend::Additive => include_str!("glsl/fragment_glow.glsl"),
        Blend::Multiply => include_str!("glsl/fragment_multiply.glsl"),
        _ => "",
    };
    let fog = if pass.is_lit() && uncovering.is_empty() { "    #include <fog_fragment>\n" } else { "" };
    let encoding = match state.blend {
        Blend::Premultiplied => include_str!("glsl/fragment_premultiplied.glsl"),
        _ => "    #include <colorspace_fragment>\n",
    };
    let shaded = [shadows, &body, uncovering, encoding, fog].concat();
    let lines: &[&str] = &[
        &shared_head(role),
        include_str!("glsl/fragment_head.glsl"),
        &unless_shadow(pass, role, &head, "#define msAmbient(normal) vec3(0.0)\n"),
        &graph(model, pass, role, Stage::Fragment),
        "void main() {\n    MsScene scene = msScene();\n    MsSurface surface = msSurface(scene, msIsFront);\n",
        &format!("    MsShading shading = {};\n{clip}", code.shade),
        &format!("    vec4 diffuseColor = {};\n", result(model, pass, role)),
        if role.is_in_scene() { in_scene } else { "" },
        &unless_shadow(pass, role, &shaded, "    gl_FragColor = vec4(1.0);\n"),
        "}\n",
    ];
    lines.concat()
}
