//! An export's shaders: where Godot runs each, with which render modes, and in what order.

use std::ops::RangeInclusive;

use crate::compile::{Blend, Cull, DepthTest, Offset, View};
use crate::diagnostic::Diagnostic;
use crate::export::drawn::OffscreenPass;
use crate::export::model::{ExportModel, Pass};
use crate::graph::{Builtin, Domain, OUTPUT};
use crate::library::PassKind;

/// The lowest `render_priority`.
const FIRST: i32 = -128;
/// The passes of a chain count up from this many times its sort priority, so that two chains do not interleave.
const PRIORITY_STEP: i32 = 4;
/// The sort priorities that then fit in a `render_priority`.
const PRIORITIES: RangeInclusive<i32> = -30..=30;

/// What a shader is drawn on.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Mesh,
    Sprite,
    /// An effect on a canvas layer.
    CanvasEffect,
    /// An effect on a quad in the 3D scene, which has the depth buffer.
    QuadEffect,
    /// A texture or mip pass, on its viewport's canvas.
    Texture,
    /// A UV pass, on copies of its meshes.
    Uv,
    /// A scene pass with its own colour, on copies of its meshes.
    Override,
}

impl Role {
    pub fn is_spatial(self) -> bool {
        !matches!(self, Self::Sprite | Self::CanvasEffect | Self::Texture)
    }

    pub fn is_full_screen(self) -> bool {
        matches!(self, Self::CanvasEffect | Self::QuadEffect | Self::Texture)
    }
}

/// What a shader writes. A pass takes more than one where no render mode does all that it asks.
#[derive(Clone, Copy, PartialEq)]
pub enum Writes {
    Color,
    /// Godot writes no depth where it tests none, so two of these follow: one for each result of its test.
    Depth(DepthTest),
    /// Godot's transparent materials cast no shadow, so an opaque one that only the lights see follows.
    Shadow,
}

/// One `.gdshader`.
pub struct ShaderPass<'d> {
    pub pass: &'d Pass,
    pub role: Role,
    pub writes: Writes,
    /// Whether the lights must not see it, as the material casts no shadow.
    pub hides_from_lights: bool,
    /// The shader's file name.
    pub file: String,
    /// The `render_priority`. `next_pass` alone does not decide the draw order.
    pub priority: i32,
    /// Whether its time moves in fixed steps.
    pub has_feedback: bool,
    /// Whether it must lose to an earlier pass at the same depth, which Godot's own test lets it beat.
    pub yields_at_equal_depth: bool,
    /// Whether it is a mirror's own colour, and so discards what is under the floor.
    pub clips_at_floor: bool,
    cull: &'static str,
}

/// Whether Godot draws a pass with the transparent materials, after all opaque ones.
fn is_transparent(pass: &Pass) -> bool {
    pass.state.follows_opaque() || pass.code.drawn.iter().any(|drawn| drawn.is_of_scene())
}

fn culls(pass: &Pass) -> &'static [&'static str] {
    match pass.state.cull {
        Cull::Back => &["cull_back"],
        Cull::Front => &["cull_front"],
        Cull::Auto | Cull::None if pass.state.blend.draws_back_faces_first() => &["cull_front", "cull_back"],
        Cull::Auto | Cull::None => &["cull_disabled"],
    }
}

/// What a pass must write that its colour's shaders cannot.
fn extra_writes(pass: &Pass) -> Vec<Writes> {
    let state = pass.state;
    let mut writes = Vec::new();
    if state.depth_test == DepthTest::Always && state.writes_depth() {
        writes.extend([DepthTest::Greater, DepthTest::LessEqual].map(Writes::Depth));
    }
    let is_sorted_late = state.follows_opaque() || state.cast_shadows.is_some() && is_transparent(pass);
    if pass.id == OUTPUT && state.casts_shadows() && is_sorted_late {
        writes.push(Writes::Shadow);
    }
    writes
}

impl<'d> ShaderPass<'d> {
    fn new(pass: &'d Pass, role: Role, file: String) -> Self {
        Self {
            pass,
            role,
            writes: Writes::Color,
            hides_from_lights: false,
            file,
            priority: 0,
            has_feedback: false,
            yields_at_equal_depth: false,
            clips_at_floor: false,
            cull: "cull_disabled",
        }
    }

    /// The shaders of the material's `next_pass` chain.
    pub fn chain(model: &'d ExportModel) -> Vec<Self> {
        if model.domain == Domain::Screen {
            return Self::effects(model).into_iter().filter(|effect| effect.pass.id == OUTPUT).collect();
        }
        if model.domain == Domain::Sprite {
            let file = format!("{}.gdshader", model.name);
            return model.passes.iter().map(|pass| Self::new(pass, Role::Sprite, file.clone())).collect();
        }
        let first_priority = PRIORITY_STEP * model.sort_priority().clamp(*PRIORITIES.start(), *PRIORITIES.end());
        let casts_none = model.output().is_some_and(|output| output.state.cast_shadows == Some(false));
        let mut all: Vec<Self> = Vec::new();
        for (position, pass) in model.passes.iter().enumerate() {
            let hides = |earlier: &Pass| earlier.state.writes_depth() && coincide(earlier, pass);
            let yields = pass.state.depth_test == DepthTest::Less && model.passes[..position].iter().any(hides);
            let all_faces = if let [only] = culls(pass) { only } else { "cull_disabled" };
            let colors = culls(pass).iter().map(|&cull| (Writes::Color, cull));
            for (writes, cull) in colors.chain(extra_writes(pass).into_iter().map(|writes| (writes, all_faces))) {
                let is_main = pass.id == OUTPUT && writes == Writes::Color && culls(pass).last() == Some(&cull);
                let part = if is_main { String::new() } else { format!(".pass{}", all.len() + 1) };
                let earlier = all.iter().filter(|earlier| is_transparent(earlier.pass) == is_transparent(pass));
                let earlier = earlier.filter(|earlier| earlier.writes != Writes::Shadow).count() as i32;
                all.push(Self {
                    writes,
                    hides_from_lights: casts_none && !is_transparent(pass),
                    priority: (first_priority + earlier).min(i8::MAX.into()),
                    yields_at_equal_depth: yields,
                    cull,
                    ..Self::new(pass, Role::Mesh, format!("{}{part}.gdshader", model.name))
                });
            }
        }
        all
    }

    /// A lone effect takes Godot's own depth buffer. Otherwise the script draws the scene again for its depth.
    pub fn effects(model: &'d ExportModel) -> Vec<Self> {
        let is_alone = model.effects.len() == 1 && model.offscreen.is_empty();
        let effect = |(pass, number): (&'d Pass, usize)| {
            let part = if pass.id == OUTPUT { String::new() } else { format!(".effect{number}") };
            let file = format!("{}{part}.gdshader", model.name);
            match is_alone && pass.code.reads_builtin(Builtin::SceneDepth) {
                true => Self { priority: FIRST, ..Self::new(pass, Role::QuadEffect, file) },
                false => Self::new(pass, Role::CanvasEffect, file),
            }
        };
        model.effects.iter().zip(1..).map(effect).collect()
    }

    /// The shaders of one of the model's `offscreen` passes.
    pub fn offscreen(model: &'d ExportModel, offscreen: &'d OffscreenPass) -> Vec<Self> {
        let number = 1 + model.offscreen.iter().take_while(|other| other.desc.id != offscreen.desc.id).count();
        let shader = |(pass, level): (&'d Pass, &str)| {
            let file = format!("{}.texture{number}{level}.gdshader", model.name);
            let made = match offscreen.desc.kind {
                PassKind::Uv => Self::new(pass, Role::Uv, file),
                PassKind::Scene => Self {
                    cull: culls(pass)[0],
                    clips_at_floor: offscreen.desc.view == View::Mirror,
                    ..Self::new(pass, Role::Override, file)
                },
                _ => Self::new(pass, Role::Texture, file),
            };
            Self { has_feedback: offscreen.has_feedback(), ..made }
        };
        offscreen.shaders.iter().zip(["", ".next"]).map(shader).collect()
    }

    /// Every shader of an export, once.
    pub fn all_of(model: &'d ExportModel) -> Vec<Self> {
        let effects = Self::effects(model).into_iter().filter(|effect| effect.pass.id != OUTPUT);
        let offscreen = model.offscreen.iter().flat_map(|offscreen| Self::offscreen(model, offscreen));
        Self::chain(model).into_iter().chain(effects).chain(offscreen).collect()
    }

    /// Whether it multiplies a 3D view, whose colours Godot may store scaled.
    pub fn multiplies_3d(&self) -> bool {
        self.pass.state.blend == Blend::Multiply
            && self.writes == Writes::Color
            && matches!(self.role, Role::Mesh | Role::QuadEffect)
    }

    pub fn render_modes(&self) -> String {
        let state = self.pass.state;
        match self.writes {
            Writes::Color => {}
            Writes::Depth(test) => return format!("unshaded, {}, depth_draw_always{}", self.cull, test_mode(test)),
            Writes::Shadow => return format!("unshaded, {}", self.cull),
        }
        let blend = match state.blend {
            Blend::Additive => "blend_add",
            Blend::Premultiplied => "blend_premul_alpha",
            Blend::Multiply => "blend_mul",
            Blend::Opaque | Blend::Clip | Blend::Over => "blend_mix",
        };
        let lighting = match self.role {
            Role::Sprite => return blend.to_owned(),
            Role::CanvasEffect => return format!("unshaded, {blend}"),
            Role::Texture => return "unshaded, blend_disabled".to_owned(),
            Role::Uv => return "unshaded, cull_disabled".to_owned(),
            Role::QuadEffect => "unshaded, fog_disabled",
            Role::Mesh if self.pass.is_lit() && state.ignores_shadows => {
                "diffuse_lambert, specular_schlick_ggx, shadows_disabled"
            }
            Role::Mesh if self.pass.is_lit() => "diffuse_lambert, specular_schlick_ggx",
            // What lies behind has its fog already.
            Role::Mesh if state.blend == Blend::Multiply => "unshaded, fog_disabled",
            Role::Mesh | Role::Override => "unshaded",
        };
        let write = match (state.writes_depth(), is_transparent(self.pass)) {
            (false, _) => "depth_draw_never",
            (true, false) => "depth_draw_opaque",
            (true, true) => "depth_draw_always",
        };
        format!("{lighting}, {blend}, {}, {write}{}", self.cull, test_mode(state.depth_test))
    }
}

fn test_mode(test: DepthTest) -> &'static str {
    match test {
        DepthTest::LessEqual | DepthTest::Less => "",
        DepthTest::Greater => ", depth_test_inverted",
        DepthTest::Always => ", depth_test_disabled",
    }
}

/// Whether two passes draw some of the same faces at the same position.
fn coincide(first: &Pass, second: &Pass) -> bool {
    let culls = [first, second].map(|pass| pass.state.cull);
    let share_faces = !matches!(culls, [Cull::Back, Cull::Front] | [Cull::Front, Cull::Back]);
    share_faces && ![first, second].iter().any(|pass| pass.code.moves(Offset::Position))
}

/// Reports render states that Godot cannot reproduce.
pub fn refusals(model: &ExportModel) -> Vec<Diagnostic> {
    let mut problems = Vec::from_iter(model.clamped_priority_warning("Godot", &PRIORITIES));
    let mut follows_transparent = false;
    for pass in model.passes.iter().filter(|_| model.domain == Domain::Surface) {
        if follows_transparent && !is_transparent(pass) {
            let problem = Diagnostic::error(
                "Godot would draw this before an earlier pass that blends, reads the scene or has its own depth settings",
            );
            problems.push(problem.help("put the solid passes first").on(pass.subject("blend")));
        }
        // A product is nearly the same in sRGB.
        if pass.state.blends() && (pass.state.blend != Blend::Multiply || pass.is_lit()) {
            let problem = Diagnostic::error("Godot's Compatibility renderer blends in sRGB, which changes the look");
            let problem = problem.help("Forward+ and Mobile blend in linear light, as the preview does");
            problems.push(problem.on(pass.subject("blend")).into_warning());
        }
        follows_transparent |= is_transparent(pass);
    }
    problems
}
