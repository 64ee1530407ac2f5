//! What a shader socket carries, and how Mix Shader and Add Shader combine two.
//!
//! Cycles sums weighted BSDFs, and `lit` is one model. So BSDFs of a kind are merged as they meet, and the kinds only at
//! the end. A diffuse and a glossy BSDF then keep their own colours, however deeply they were mixed.

use super::builder::Builder;
use super::lit_inputs::{DIFFUSE_ROUGHNESS, LitInputs};
use super::term::{Range, Term};

#[derive(Clone, Copy, Debug)]
pub enum LayerKind {
    Diffuse,
    /// A reflection that has its colour at every angle.
    Glossy,
    /// Anything that needs more of `lit`.
    Principled,
}

/// The BSDFs of one kind.
#[derive(Clone, Debug)]
struct Layer {
    weight: Term,
    inputs: LitInputs,
}

/// What shows is `strength` times the light of the layers and the emission, plus 1 − `alpha` times what lies behind.
#[derive(Clone, Debug)]
pub struct Shading {
    /// By [`LayerKind`].
    layers: [Option<Layer>; 3],
    /// The sum of the layers' weights. It is kept apart, since that of a mix is 1 whatever the factor.
    total: Term,
    pub emission: Term,
    /// From 0 to 1. It equals `alpha` until an Add Shader meets transparency.
    pub strength: Term,
    /// Below 0 where Transparent BSDFs add up to more than 1.
    pub alpha: Term,
    /// The colour that it lets through, if a Transparent BSDF has one. Its largest channel is at most 1 − `alpha`.
    pub passing: Option<Term>,
    /// Whether settings that light is not linear in have been blended.
    pub is_approximate: bool,
}

impl Shading {
    /// What a shader socket with no link gives.
    pub const BLACK: Self = Self {
        layers: [None, None, None],
        total: Term::ZERO,
        emission: Term::ZERO,
        strength: Term::ONE,
        alpha: Term::ONE,
        passing: None,
        is_approximate: false,
    };

    pub fn of(kind: LayerKind, inputs: LitInputs) -> Self {
        let mut shading = Self::BLACK;
        shading.layers[kind as usize] = Some(Layer { weight: Term::ONE, inputs });
        shading.total = Term::ONE;
        shading
    }

    pub fn with_emission(self, emission: Term) -> Self {
        Self { emission, ..self }
    }

    pub fn with_alpha(self, alpha: Term) -> Self {
        Self { strength: alpha.clone(), alpha, ..self }
    }

    /// Whether its light fades with its alpha, as in ordinary blending.
    pub fn has_straight_alpha(&self) -> bool {
        self.strength == self.alpha
    }

    fn gives_no_light(&self) -> bool {
        self.strength.is(0.0) || self.total.is(0.0) && self.emission.is(0.0)
    }

    /// The same shading, with a strength of 1.
    pub fn premultiplied(&self, builder: &mut Builder) -> Self {
        let mut scaled = Self { strength: Term::ONE, ..self.clone() };
        scaled.total = builder.multiply("weight", &self.total, &self.strength);
        for layer in scaled.layers.iter_mut().flatten() {
            layer.weight = match layer.weight == self.total {
                true => scaled.total.clone(),
                false => builder.multiply("weight", &layer.weight, &self.strength),
            };
        }
        scaled.emission = builder.multiply("weighted emission", &self.emission, &self.strength);
        scaled
    }

    /// What each of the two lets through, if either tints it.
    fn both_passing(&self, other: &Self, builder: &mut Builder) -> Option<[Term; 2]> {
        self.passing.as_ref().or(other.passing.as_ref())?;
        Some([self, other].map(|own| own.passing.clone().unwrap_or_else(|| builder.one_minus("passing", &own.alpha))))
    }

    pub fn mix(&self, other: &Self, factor: &Term, builder: &mut Builder) -> Self {
        let passing = self.both_passing(other, builder).map(|[a, b]| builder.mix("passing", &a, &b, factor));
        let alpha = builder.mix("alpha", &self.alpha, &other.alpha, factor);
        let strength = match self.has_straight_alpha() && other.has_straight_alpha() {
            true => alpha.clone(),
            false => builder.mix("strength", &self.strength, &other.strength, factor),
        };
        if self.strength.is(0.0) {
            return Self { strength, alpha, passing, ..other.clone() };
        } else if other.strength.is(0.0) {
            return Self { strength, alpha, passing, ..self.clone() };
        }
        let factor = &share_of_second([&self.strength, &other.strength], &strength, factor, builder);
        let mut mixed = self.merge(other, builder, |weights, builder| {
            let weight = builder.mix("weight", weights[0], weights[1], factor);
            Merged { share: share_of_second(weights, &weight, factor, builder), weight }
        });
        mixed.total = builder.mix("weight", &self.total, &other.total, factor);
        mixed.emission = builder.mix("mixed emission", &self.emission, &other.emission, factor);
        Self { strength, alpha, passing, ..mixed }
    }

    pub fn add(&self, other: &Self, builder: &mut Builder) -> Self {
        // What the two let through adds up.
        let alpha = match [&self.alpha, &other.alpha] {
            [opaque, alpha] | [alpha, opaque] if opaque.is(1.0) => alpha.clone(),
            [a, b] => builder.formula("alpha", "a + b - 1.0", [("a", a), ("b", b)], |[a, b]| a + b - 1.0),
        };
        let light = if other.gives_no_light() {
            self.clone()
        } else if self.gives_no_light() {
            other.clone()
        } else if self.strength == other.strength {
            self.add_light(other, builder)
        } else {
            self.premultiplied(builder).add_light(&other.premultiplied(builder), builder)
        };
        let passing = self.both_passing(other, builder).map(|[a, b]| builder.add("passing", &a, &b));
        Self { alpha, passing, ..light }
    }

    /// The two have the same strength.
    fn add_light(&self, other: &Self, builder: &mut Builder) -> Self {
        let mut sum = self.merge(other, builder, |weights, builder| {
            let weight = builder.add("weight", weights[0], weights[1]);
            Merged { share: builder.share(weights[1], &weight), weight }
        });
        sum.total = builder.add("weight", &self.total, &other.total);
        sum.emission = builder.add("emission", &self.emission, &other.emission);
        // `lit` reflects no more light than it gets.
        sum.is_approximate |= !self.total.is(0.0) && !other.total.is(0.0);
        Self { strength: self.strength.clone(), ..sum }
    }

    /// Merges the layers of each kind, as `weigh` says for their two weights.
    fn merge(&self, other: &Self, builder: &mut Builder, weigh: impl Fn([&Term; 2], &mut Builder) -> Merged) -> Self {
        let mut merged = Self::BLACK;
        merged.is_approximate = self.is_approximate || other.is_approximate;
        let zero = Term::ZERO;
        for (kind, (first, second)) in self.layers.iter().zip(&other.layers).enumerate() {
            let Some(either) = first.as_ref().or(second.as_ref()) else { continue };
            let weights = [first, second].map(|layer| layer.as_ref().map_or(&zero, |layer| &layer.weight));
            let Merged { weight, share } = weigh(weights, builder);
            let inputs = match first.as_ref().zip(second.as_ref()) {
                Some((first, second)) => {
                    merged.is_approximate |=
                        share.range() > Range::ZeroOrOne && first.inputs.differs_in_finish(&second.inputs);
                    first.inputs.mix(&second.inputs, &share, builder)
                }
                None => either.inputs.clone(),
            };
            merged.layers[kind] = Some(Layer { weight, inputs });
        }
        merged
    }

    /// The inputs of `lit`, or `None` if the surface reflects nothing.
    pub fn lit_inputs(&mut self, builder: &mut Builder) -> Option<LitInputs> {
        let inputs = match &self.layers {
            [Some(diffuse), Some(glossy), None] => self.glossy_over_diffuse(diffuse, glossy, builder),
            layers => {
                let mut rest = layers.iter().flatten().peekable();
                let mut sum = rest.next()?.clone();
                while let Some(layer) = rest.next() {
                    sum.weight = match rest.peek() {
                        Some(_) => builder.add("weight", &sum.weight, &layer.weight),
                        None => self.total.clone(),
                    };
                    let share = builder.share(&layer.weight, &sum.weight);
                    self.is_approximate |= share.range() > Range::ZeroOrOne;
                    sum.inputs = sum.inputs.mix(&layer.inputs, &share, builder);
                }
                sum.inputs.scaled(&self.total, builder)
            }
        };
        Some(inputs.with("emission", self.emission.clone()))
    }

    fn glossy_over_diffuse(&self, diffuse: &Layer, glossy: &Layer, builder: &mut Builder) -> LitInputs {
        let share = builder.share(&glossy.weight, &self.total);
        let normal = diffuse.inputs.mix(&glossy.inputs, &share, builder).get("normal").cloned();
        let inputs = glossy
            .inputs
            .clone()
            .with("normal", normal)
            .with(DIFFUSE_ROUGHNESS, diffuse.inputs.get(DIFFUSE_ROUGHNESS).cloned());
        let gloss_color = glossy.inputs.color();
        if gloss_color == diffuse.inputs.color() {
            return inputs.with("metallic", share).with("specular", Term::ZERO).scaled(&self.total, builder);
        }
        // `lit` dims the base colour by what is reflected, and Mix Shader by the glossy BSDF's whole weight.
        let peak = builder.largest_channel(&gloss_color);
        let mut color = diffuse.inputs.color();
        if !(peak.is(1.0) && self.total.is(1.0)) {
            let dimming = builder.formula(
                "diffuse weight",
                "(total - gloss) / max(1.0 - gloss * peak, 1e-4)",
                [("total", &self.total), ("gloss", &glossy.weight), ("peak", &peak)],
                |[total, gloss, peak]| (total - gloss) / (1.0 - gloss * peak).max(1e-4),
            );
            color = builder.multiply("diffuse color", &color, &dimming);
        }
        if self.total.range() == Range::Any {
            color = builder.saturate("diffuse color", &color);
        }
        // With glTF's infinite index, written 0, the specular colour is the reflectance itself.
        inputs
            .with("color", color)
            .with("metallic", None)
            .with("specular", builder.saturate("specular", &glossy.weight))
            .with("specular_color", gloss_color)
            .with("ior", Term::ZERO)
    }
}

/// Two layers as one.
struct Merged {
    weight: Term,
    /// The part of it that is the second layer's.
    share: Term,
}

/// The second amount's part of `mixed`, which is the two `amounts` mixed by `factor`.
fn share_of_second(amounts: [&Term; 2], mixed: &Term, factor: &Term, builder: &mut Builder) -> Term {
    if amounts[0] == amounts[1] {
        return factor.clone();
    }
    let part = builder.multiply("weight", amounts[1], factor);
    builder.share(&part, mixed)
}
