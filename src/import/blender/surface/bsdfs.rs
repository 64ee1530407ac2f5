//! Each shader node but Mix Shader and Add Shader, as a [`Shading`].

use super::Folding;
use super::lit_inputs::{DIFFUSE_ROUGHNESS, EDGE_TINT, LitInputs};
use super::shading::{LayerKind, Shading};
use super::term::{Range, Term};
use crate::import::blender::document::{Node, NodeId, SocketKind};

const DEFAULT_INDEX: f32 = 1.5;
/// What a dielectric of `lit`'s default index reflects head on.
const DEFAULT_REFLECTANCE: f32 = 0.04;
const DEGREES_PER_TURN: f32 = 360.0;

impl Folding<'_> {
    pub(super) fn bsdf(&mut self, id: NodeId) -> Shading {
        let node = self.sources.tree.node(id);
        match node.kind.as_str() {
            "ShaderNodeBsdfPrincipled" => self.principled(id),
            "ShaderNodeEmission" | "ShaderNodeBackground" => {
                Shading::BLACK.with_emission(self.color_times(id, "emission", "Color", "Strength"))
            }
            "ShaderNodeBsdfDiffuse" => self.diffuse(id, self.sources.float(id, "Roughness")),
            "ShaderNodeBsdfTranslucent" => {
                self.warn(id, "it is diffuse here, so light from behind does not come through");
                self.diffuse(id, Term::ZERO)
            }
            "ShaderNodeSubsurfaceScattering" => {
                self.warn(id, "subsurface scattering is drawn as diffuse");
                self.diffuse(id, Term::ZERO)
            }
            "ShaderNodeBsdfToon" => self.toon(id),
            "ShaderNodeBsdfAnisotropic" | "ShaderNodeBsdfGlossy" => self.glossy(id),
            "ShaderNodeBsdfMetallic" => self.metallic(id),
            "ShaderNodeBsdfGlass" => self.glass(id, Term::ONE),
            "ShaderNodeBsdfRefraction" => self.glass(id, Term::ZERO),
            "ShaderNodeBsdfSheen" => self.sheen(id),
            "ShaderNodeEeveeSpecular" => self.specular(id),
            super::TRANSPARENT => self.transparent(id),
            "ShaderNodeHoldout" => {
                self.warn(id, "it is black here, and cuts no hole in the picture");
                Shading::BLACK
            }
            _ => self.placeholder(id),
        }
    }

    fn base(&self, id: NodeId, color: &str) -> LitInputs {
        LitInputs::default()
            .with("color", self.sources.color(id, color))
            .with("normal", self.sources.normal(id, "Normal"))
    }

    fn reflective(&self, id: NodeId, color: &str) -> LitInputs {
        self.base(id, color).with("roughness", self.sources.float(id, "Roughness"))
    }

    fn color_times(&mut self, id: NodeId, name: &str, color: &str, strength: &str) -> Term {
        self.builder.multiply(name, &self.sources.color(id, color), &self.sources.float(id, strength))
    }

    fn principled(&mut self, id: NodeId) -> Shading {
        let mut inputs = self.reflective(id, "Base Color").with("metallic", self.sources.float(id, "Metallic"));
        if !self.sources.float(id, "Metallic").is(1.0) {
            self.add_dielectric(id, &mut inputs);
        }
        if inputs.has("metallic") {
            inputs.set(EDGE_TINT, self.sources.color(id, "Specular Tint"));
        }
        self.add_coat(id, &mut inputs);
        let sheen = self.color_times(id, "sheen", "Sheen Tint", "Sheen Weight");
        if !sheen.is(0.0) {
            self.add_sheen(id, sheen, "Sheen Roughness", &mut inputs);
        }
        let anisotropy = self.sources.float(id, "Anisotropic");
        self.add_anisotropy(id, anisotropy, self.sources.float(id, "Anisotropic Rotation"), &mut inputs);
        self.add_thin_film(id, &mut inputs);
        let emission = self.color_times(id, "emission", "Emission Color", "Emission Strength");
        let alpha = self.builder.saturate("alpha", &self.sources.float(id, "Alpha"));
        Shading::of(LayerKind::Principled, inputs).with_emission(emission).with_alpha(alpha)
    }

    /// The inputs of a Principled BSDF that a metal ignores.
    fn add_dielectric(&mut self, id: NodeId, inputs: &mut LitInputs) {
        // A level of 0.5 is the index's own reflectance. `specular` stops at 1, so the tint takes what is above that.
        let level = [("level", &self.sources.float(id, "Specular IOR Level"))];
        let specular =
            self.builder.formula("specular", "saturate(2.0 * level)", level, |[level]| (2.0 * level).clamp(0.0, 1.0));
        let boost =
            self.builder.formula("specular boost", "max(2.0 * level, 1.0)", level, |[level]| (2.0 * level).max(1.0));
        inputs.set("specular", specular);
        inputs.set(
            "specular_color",
            self.builder.multiply("specular tint", &self.sources.color(id, "Specular Tint"), &boost),
        );
        inputs.set("ior", self.index_of_refraction(id));
        inputs.set("transmission", self.sources.float(id, "Transmission Weight"));
        if !self.sources.float(id, "Subsurface Weight").is(0.0) {
            self.warn(id, "subsurface scattering is drawn as diffuse");
        }
        inputs.set(DIFFUSE_ROUGHNESS, self.sources.float(id, "Diffuse Roughness"));
    }

    /// `lit` takes no index below 1, and the inverse of one reflects as much head on.
    fn index_of_refraction(&self, id: NodeId) -> Term {
        let index = self.sources.float(id, "IOR");
        index.as_float().filter(|index| *index < 1.0).map_or(index, |index| Term::float(1.0 / index.max(1e-4)))
    }

    fn add_coat(&mut self, id: NodeId, inputs: &mut LitInputs) {
        let weight = self.sources.float(id, "Coat Weight");
        if weight.is(0.0) {
            return;
        }
        let tint = self.builder.mix("coat tint", &Term::ONE, &self.sources.color(id, "Coat Tint"), &weight);
        if !tint.is(1.0) {
            inputs.set("color", self.builder.multiply("coated color", &inputs.color(), &tint));
            self.warn(id, "its Coat Tint multiplies the base colour, and does not deepen at grazing angles");
        }
        let strength = self.coat_strength(id, &weight);
        inputs.set("clearcoat", self.builder.saturate("coat", &strength));
        self.add_excess_coat(id, &strength, inputs);
        inputs.set("clearcoat_roughness", self.sources.float(id, "Coat Roughness"));
        inputs.set("clearcoat_normal", self.sources.normal(id, "Coat Normal"));
    }

    /// How many coats of `lit`, whose index is 1.5, reflect as much.
    fn coat_strength(&mut self, id: NodeId, weight: &Term) -> Term {
        let has_index = self.sources.tree.node(id).input("Coat IOR").is_some();
        let index = if has_index { self.sources.float(id, "Coat IOR") } else { Term::float(DEFAULT_INDEX) };
        // The ratio of the reflectances head on is the square. A low index loses less than that at other angles.
        let ratio = self.builder.formula(
            "coat reflectance",
            "pow(max(5.0 * (ior - 1.0) / (ior + 1.0), 1e-6), select(2.0, 1.5, ior < 1.5))",
            [("ior", &index)],
            |[ior]| (5.0 * (ior - 1.0) / (ior + 1.0)).max(1e-6).powf(if ior < DEFAULT_INDEX { 1.5 } else { 2.0 }),
        );
        let weight = self.builder.saturate("coat weight", weight);
        self.builder.multiply("coat strength", &weight, &ratio)
    }

    /// `clearcoat` stops at 1, so the layer below reflects the rest.
    fn add_excess_coat(&mut self, id: NodeId, strength: &Term, inputs: &mut LitInputs) {
        if strength.range() <= Range::Unit {
            return;
        }
        self.warn(id, "what its coat reflects beyond an IOR of 1.5 has the roughness of the layer below");
        let [Some(specular), Some(tint), Some(index)] =
            ["specular", "specular_color", "ior"].map(|port| inputs.get(port).cloned())
        else {
            return;
        };
        let excess = self.builder.formula(
            "excess coat",
            "max(coat - 1.0, 0.0) * 0.04 / max(pow(abs(ior - 1.0) / (ior + 1.0), 2.0), 1e-4)",
            [("coat", strength), ("ior", &index)],
            |[coat, ior]| (coat - 1.0).max(0.0) * DEFAULT_REFLECTANCE / ((ior - 1.0) / (ior + 1.0)).powi(2).max(1e-4),
        );
        let level = self.builder.add("specular", &specular, &excess);
        let level = self.builder.saturate("specular", &level);
        let tint = self.builder.formula(
            "specular tint",
            "(specular * tint + excess) / max(level, 1e-4)",
            [("specular", &specular), ("tint", &tint), ("excess", &excess), ("level", &level)],
            |[specular, tint, excess, level]| (specular * tint + excess) / level.max(1e-4),
        );
        inputs.set("specular", level);
        inputs.set("specular_color", tint);
    }

    fn add_sheen(&mut self, id: NodeId, color: Term, roughness: &str, inputs: &mut LitInputs) {
        inputs.set("sheen_color", color);
        inputs.set("sheen_roughness", self.sources.float(id, roughness));
        self.warn(id, "its sheen is glTF's, which falls off differently");
    }

    fn add_anisotropy(&mut self, id: NodeId, strength: Term, turns: Term, inputs: &mut LitInputs) {
        if !strength.is(0.0) {
            inputs.set("anisotropy", strength);
            inputs.set(
                "anisotropy_rotation",
                self.builder.multiply("grain angle", &turns, &Term::float(DEGREES_PER_TURN)),
            );
            self.warn(id, "its anisotropy is glTF's, and follows the tangent of the UV map");
        }
    }

    fn add_thin_film(&self, id: NodeId, inputs: &mut LitInputs) {
        let nanometres = self.sources.float(id, "Thin Film Thickness");
        if !nanometres.is(0.0) {
            inputs.set("iridescence", Term::ONE);
            inputs.set("iridescence_thickness", nanometres);
            inputs.set("iridescence_ior", self.sources.float(id, "Thin Film IOR"));
        }
    }

    fn diffuse(&self, id: NodeId, roughness: Term) -> Shading {
        let inputs = self.base(id, "Color").with("specular", Term::ZERO).with(DIFFUSE_ROUGHNESS, roughness);
        Shading::of(LayerKind::Diffuse, inputs)
    }

    fn toon(&mut self, id: NodeId) -> Shading {
        self.warn(id, "it is shaded smoothly here; for bands, use a `custom_lit` output with a `toon` node");
        if self.sources.tree.node(id).text("component") != Some("GLOSSY") {
            return self.diffuse(id, Term::ZERO);
        }
        let inputs = self.base(id, "Color").with("roughness", self.sources.float(id, "Size"));
        Shading::of(LayerKind::Glossy, inputs.with("metallic", Term::ONE))
    }

    fn glossy(&mut self, id: NodeId) -> Shading {
        let mut inputs = self.reflective(id, "Color").with("metallic", Term::ONE).with(EDGE_TINT, Term::ONE);
        // A positive anisotropy stretches the highlight across the tangent, and a negative one along it.
        let signed = self.sources.float(id, "Anisotropy");
        let strength =
            self.builder.formula("anisotropy", "abs(amount)", [("amount", &signed)], |[amount]| amount.abs());
        let turns = self.builder.formula(
            "grain turns",
            "rotation + select(0.0, 0.25, amount > 0.0)",
            [("rotation", &self.sources.float(id, "Rotation")), ("amount", &signed)],
            |[rotation, amount]| rotation + if amount > 0.0 { 0.25 } else { 0.0 },
        );
        self.add_anisotropy(id, strength, turns, &mut inputs);
        Shading::of(LayerKind::Glossy, inputs)
    }

    fn metallic(&mut self, id: NodeId) -> Shading {
        let mut inputs = self.reflective(id, "Base Color").with("metallic", Term::ONE);
        if self.sources.tree.node(id).text("fresnel_type") == Some("PHYSICAL_CONDUCTOR") {
            let reflectance = self.builder.formula(
                "reflectance",
                "((n - 1.0) * (n - 1.0) + k * k) / ((n + 1.0) * (n + 1.0) + k * k)",
                [("n", &self.sources.color(id, "IOR")), ("k", &self.sources.color(id, "Extinction"))],
                |[n, k]| ((n - 1.0).powi(2) + k * k) / ((n + 1.0).powi(2) + k * k),
            );
            inputs.set("color", reflectance);
            inputs.set(EDGE_TINT, Term::ONE);
        } else {
            inputs.set(EDGE_TINT, self.sources.color(id, "Edge Tint"));
        }
        self.add_anisotropy(id, self.sources.float(id, "Anisotropy"), self.sources.float(id, "Rotation"), &mut inputs);
        self.add_thin_film(id, &mut inputs);
        Shading::of(LayerKind::Principled, inputs)
    }

    fn glass(&mut self, id: NodeId, specular: Term) -> Shading {
        let mut inputs = self.reflective(id, "Color").with("transmission", Term::ONE).with("specular", specular);
        // Cycles tints the light where it enters and again where it leaves, and `lit` only once.
        let color = inputs.color();
        inputs.set("color", self.builder.multiply("tint of both faces", &color, &color));
        inputs.set("ior", self.index_of_refraction(id));
        self.add_thin_film(id, &mut inputs);
        Shading::of(LayerKind::Principled, inputs)
    }

    fn sheen(&mut self, id: NodeId) -> Shading {
        let mut inputs = self.base(id, "Color").with("specular", Term::ZERO);
        self.add_sheen(id, inputs.color(), "Roughness", &mut inputs);
        Shading::of(LayerKind::Principled, inputs.with("color", Term::ZERO))
    }

    /// EEVEE's Specular BSDF, whose Specular is the reflectance head on.
    fn specular(&mut self, id: NodeId) -> Shading {
        let reflectance = self.sources.color(id, "Specular");
        let inputs = self
            .reflective(id, "Base Color")
            .with("specular", Term::ONE)
            .with(
                "specular_color",
                self.builder.multiply("specular tint", &reflectance, &Term::float(1.0 / DEFAULT_REFLECTANCE)),
            )
            .with("ior", Term::float(DEFAULT_INDEX))
            .with("clearcoat", self.sources.float(id, "Clear Coat"))
            .with("clearcoat_roughness", self.sources.float(id, "Clear Coat Roughness"))
            .with("clearcoat_normal", self.sources.normal(id, "Clear Coat Normal"));
        let alpha = self.builder.one_minus("alpha", &self.sources.float(id, "Transparency"));
        Shading::of(LayerKind::Principled, inputs)
            .with_emission(self.sources.color(id, "Emissive Color"))
            .with_alpha(self.builder.saturate("alpha", &alpha))
    }

    fn transparent(&mut self, id: NodeId) -> Shading {
        let color = self.sources.color(id, "Color");
        let is_grey = color.as_float().is_some() || color.kind() == SocketKind::Float;
        let share = if is_grey { color.clone() } else { self.builder.largest_channel(&color) };
        let share = self.builder.saturate("transparency", &share);
        let mut shading = Shading::BLACK.with_alpha(self.builder.one_minus("alpha", &share));
        shading.passing = (!is_grey).then_some(color);
        shading
    }

    /// A diffuse surface whose colour comes from a copy of the node. No rule fits that, so it becomes a placeholder.
    fn placeholder(&mut self, id: NodeId) -> Shading {
        let node = self.sources.tree.node(id);
        let mut copy = Node { inputs: Vec::new(), outputs: Vec::new(), ..node.clone() };
        let mut inputs = Vec::new();
        for input in node.inputs.iter().filter(|input| input.enabled && input.kind.is_numeric()) {
            let port = input.identifier.as_str();
            match (self.sources.link(id, port), input.kind) {
                (Some(_), SocketKind::Float) => inputs.push((port, self.sources.float(id, port))),
                (Some(_), _) => inputs.push((port, self.sources.color(id, port))),
                // A placeholder passes its only colour through.
                (None, _) if port == "Color" => copy.inputs.push(input.clone()),
                (None, _) => {}
            }
        }
        let copy = self.builder.push(copy, &Vec::from_iter(inputs.iter().map(|(port, term)| (*port, term))));
        let color = Term::Wire(self.builder.output(copy, "Result", SocketKind::Color));
        let inputs = LitInputs::default().with("color", color).with("normal", self.sources.normal(id, "Normal"));
        Shading::of(LayerKind::Diffuse, inputs.with("specular", Term::ZERO))
    }
}
