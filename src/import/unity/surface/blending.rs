//! Sets the output's colour, alpha and blending as Unity's blend modes have them.

use super::render_state::{is_hdrp, modulates_by_alpha};
use super::{Surface, Switch, domain, expression, is_lit, setting};
use crate::graph::{Domain, Value};
use crate::import::unity::rule::{Spec, Template};

const CLIPPED: &str = include_str!("clipped.wgsl");

/// With less of the dielectric, a surface is more of a metal. This and [`FADED_COLOR`] keep the metal's reflectance,
/// and multiply the diffuse colour by alpha.
const FADED_METALLIC: &str = "metallic / max(mix(alpha, 1.0, metallic), 1e-6)";
/// The metal takes over the 4% that the lost part of the dielectric reflected.
const FADED_COLOR: &str = "color * mix(alpha, 1.0, metallic) + 0.04 * (faded - metallic)";

impl Surface<'_> {
    pub(super) fn set_blending(&mut self, mut color: Spec, is_sprite: bool) {
        for warning in self.state.warnings(self.document) {
            self.report.warn(warning.to_owned());
        }
        let has_alpha = self.node.input("Alpha").is_some();
        let mut alpha = Spec::parse(if has_alpha || !is_sprite { "$Alpha" } else { "$Color.w" });
        let cutoff = Spec::parse("$AlphaClipThreshold|AlphaThreshold");
        let blend = self.param(Switch::Blend);
        let tested = alpha.clone();
        if self.may_be_on(Switch::MultipliesInFull) {
            if has_alpha && modulates_by_alpha(self.document) {
                let modulated = expression("modulated", "mix(vec3f(1.0), color, saturate(alpha))");
                let modulated = self.helper(modulated.with("color", color.clone()).with("alpha", alpha.clone()));
                color = self.switched(Switch::MultipliesInFull, "blended_color", modulated, color);
            }
            let full = if is_sprite {
                self.unless_discarded(Value::Number(1.0).into(), alpha.clone())
            } else {
                Value::Number(1.0).into()
            };
            alpha = self.switched(Switch::MultipliesInFull, "multiplied_alpha", full, alpha);
        }
        if has_alpha && self.may_be_on(Switch::PreservesSpecular) {
            color = self.fade_diffuse(color, alpha.clone());
            alpha = self.covering(alpha);
        }
        if self.may_be_on(Switch::ClipsBlended) {
            let with_test = |template: Template| template.with("alpha", tested.clone()).with("cutoff", cutoff.clone());
            if let Some(clipped) = self.color_clipper() {
                let clipped = self.helper(with_test(clipped).with("color", color.clone()));
                color = self.switched(Switch::ClipsBlended, "kept_color", clipped, color);
            }
            let clipped = with_test(expression("clipped", "kept * step(cutoff, alpha)"));
            let clipped = self.helper(clipped.with("kept", alpha.clone()));
            alpha = self.switched(Switch::ClipsBlended, "blended_alpha", clipped, alpha);
        }
        if self.state.blend() == "clip" || blend.is_some() {
            self.set("cutoff", cutoff);
        }
        if is_sprite && self.state.blend() == "premultiplied" {
            color = self.unless_discarded(color, alpha.clone());
        }
        // An `opaque` output would put the alpha in a saved picture.
        if let Some(blend) = blend.filter(|_| has_alpha) {
            let opaque = Template::new("alpha_unless_opaque", "static_select").with("index", blend);
            let opaque = opaque.with("a", Value::Number(1.0));
            alpha = self.helper(["b", "c", "d"].iter().fold(opaque, |select, port| select.with(port, alpha.clone())));
        }
        // A `sprite` output tints by itself. Unity tints after it clips.
        if is_sprite && domain(self.document) == Domain::Surface && self.is_tinted() {
            self.helper(Template::new("tint", "vertex_color"));
            color = self.helper(Template::new("tinted", "multiply").with("a", color).with("b", "@tint.rgb"));
            alpha = self.helper(Template::new("tinted_alpha", "multiply").with("a", alpha).with("b", "@tint.a"));
        }
        self.set("color", color);
        if self.may_be_on(Switch::Blend) {
            self.set("alpha", alpha);
        }
        self.set_option("blend", Switch::Blend);
    }

    /// Makes a value 0 where a sprite has no alpha, as Unity discards those pixels.
    fn unless_discarded(&mut self, value: Spec, alpha: Spec) -> Spec {
        let visible = expression("visible", "value * select(1.0, 0.0, alpha == 0.0)");
        self.helper(visible.with("value", value).with("alpha", alpha))
    }

    /// The node that clips the colour of a surface that blends, if an alpha of 0 would not hide it or its shadow.
    /// The alpha never discards, since a bake would fill its holes.
    fn color_clipper(&self) -> Option<Template> {
        let may_be_premultiplied = self.state.blend() == "premultiplied" || self.param(Switch::Blend).is_some();
        let may_cast =
            self.state.option(Switch::CastShadows) == Some("on") || self.param(Switch::CastShadows).is_some();
        if self.may_be_on(Switch::DepthWrite) || may_cast || may_be_premultiplied && is_lit(self.document) {
            Some(Template::new("clipped_color", "wgsl").with("code", Value::Text(CLIPPED.to_owned())))
        } else {
            may_be_premultiplied.then(|| expression("clipped_color", "color * step(cutoff, alpha)"))
        }
    }

    /// The output's alpha, where the surface may preserve its specular light.
    fn covering(&mut self, mut alpha: Spec) -> Spec {
        if self.may_be_on(Switch::ReflectionsCover) {
            let is_specular = self.state.is_on(Switch::SpecularWorkflow) && self.node.input("Specular").is_some();
            let covering = match (is_specular, self.node.input("Metallic")) {
                (true, _) => {
                    expression("covering", "mix(alpha, 1.0, max(f0.r, max(f0.g, f0.b)))").with("f0", "$Specular")
                }
                (_, Some(_)) => expression("covering", "mix(alpha, 1.0, mix(0.04, 1.0, m))").with("m", "$Metallic"),
                _ => expression("covering", "mix(alpha, 1.0, 0.04)"),
            };
            let covering = self.helper(covering.with("alpha", alpha.clone()));
            alpha = self.switched(Switch::ReflectionsCover, "covering_alpha", covering, alpha);
        }
        self.switched(Switch::AddsSpecular, "added_alpha", Value::Number(1.0).into(), alpha)
    }

    /// Multiplies the diffuse light by alpha, and returns the colour for that. HDRP counts emission as diffuse.
    fn fade_diffuse(&mut self, color: Spec, alpha: Spec) -> Spec {
        let fade = self.switched(Switch::PreservesSpecular, "diffuse_alpha", alpha, Value::Number(1.0).into());
        let faded = |name: &str, value: Spec| Template::new(name, "multiply").with("a", value).with("b", fade.clone());
        if is_hdrp(self.document)
            && self.may_be_nonzero("Emission")
            && let Some(emission) = self.take("emission")
        {
            let emission = self.helper(faded("faded_emission", emission));
            self.set("emission", emission);
        }
        let metallic = if self.may_be_nonzero("Metallic") { self.take("metallic") } else { None };
        let Some(metallic) = metallic else { return self.helper(faded("faded_color", color)) };
        let with_inputs = |template: Template| template.with("metallic", metallic.clone()).with("alpha", fade.clone());
        let faded_metallic = self.helper(with_inputs(expression("faded_metallic", FADED_METALLIC)));
        self.set("metallic", faded_metallic.clone());
        self.helper(
            with_inputs(expression("faded_color", FADED_COLOR)).with("color", color).with("faded", faded_metallic),
        )
    }

    /// Unity's modes are Disabled, Alpha, Premultiply, Additive, Multiply and Custom.
    pub(super) fn set_screen_blending(&mut self, color: Spec) {
        let mode = setting(self.document, &["blendmode"]).unwrap_or(0);
        if mode == 5 {
            self.report.warn("custom blending is carried over as plain blending".to_owned());
        }
        self.set("color", color);
        let blend = match mode {
            0 => "opaque",
            2 => "premultiplied",
            3 => "additive",
            4 => "multiply",
            _ => "blend",
        };
        self.set("blend", blend);
        if !["opaque", "multiply"].contains(&blend) {
            self.set("alpha", "$Alpha");
        }
    }
}
