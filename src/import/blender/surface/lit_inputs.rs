//! The values for the ports of `lit`, and how two sets of them blend.

use std::collections::BTreeMap;

use super::builder::Builder;
use super::term::Term;

/// What a shader that leaves a port out means by that.
#[derive(Clone, Copy)]
enum Absent {
    Zero,
    MeshNormal,
    /// The port does not affect it, so a blend takes the other shader's value.
    Indifferent,
}

struct Port {
    name: &'static str,
    absent: Absent,
    /// The default in `lit`, if leaving the port out keeps a lobe out of the shader.
    default: Option<f32>,
    /// The port that must be above 0 for this one to matter.
    needs: Option<&'static str>,
}

const fn port(name: &'static str, absent: Absent) -> Port {
    let default = if matches!(absent, Absent::Zero) { Some(0.0) } else { None };
    Port { name, absent, default, needs: None }
}

const fn setting_of(lobe: &'static str, name: &'static str) -> Port {
    Port { needs: Some(lobe), ..port(name, Absent::Indifferent) }
}

/// These two are blended as ports are, and then become nodes, since `lit` lacks them.
pub const DIFFUSE_ROUGHNESS: &str = "diffuse_roughness";
pub const EDGE_TINT: &str = "edge_tint";

const PORTS: [Port; 24] = [
    port("color", Absent::Indifferent),
    port("metallic", Absent::Zero),
    port("roughness", Absent::Indifferent),
    port("normal", Absent::MeshNormal),
    port("occlusion", Absent::Indifferent),
    port("shadow", Absent::Indifferent),
    port("emission", Absent::Zero),
    port("clearcoat", Absent::Zero),
    setting_of("clearcoat", "clearcoat_roughness"),
    Port { needs: Some("clearcoat"), ..port("clearcoat_normal", Absent::MeshNormal) },
    port("sheen_color", Absent::Zero),
    setting_of("sheen_color", "sheen_roughness"),
    port("transmission", Absent::Zero),
    setting_of("transmission", "thickness"),
    Port { default: Some(1.0), ..port("specular", Absent::Indifferent) },
    Port { default: Some(1.0), ..setting_of("specular", "specular_color") },
    Port { default: Some(1.5), ..port("ior", Absent::Indifferent) },
    port("anisotropy", Absent::Zero),
    Port { default: Some(0.0), ..setting_of("anisotropy", "anisotropy_rotation") },
    port("iridescence", Absent::Zero),
    setting_of("iridescence", "iridescence_ior"),
    setting_of("iridescence", "iridescence_thickness"),
    port(DIFFUSE_ROUGHNESS, Absent::Indifferent),
    port(EDGE_TINT, Absent::Indifferent),
];

/// The ports that a surface's reflection is proportional to, besides its colour.
const STRENGTHS: [&str; 3] = ["specular", "clearcoat", "sheen_color"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LitInputs(BTreeMap<&'static str, Term>);

impl LitInputs {
    pub fn with(mut self, port: &'static str, term: impl Into<Option<Term>>) -> Self {
        self.set(port, term);
        self
    }

    /// `None` leaves the port out.
    pub fn set(&mut self, port: &'static str, term: impl Into<Option<Term>>) {
        match term.into() {
            Some(term) => self.0.insert(port, term),
            None => self.0.remove(port),
        };
    }

    pub fn take(&mut self, port: &str) -> Option<Term> {
        self.0.remove(port)
    }

    pub fn get(&self, port: &str) -> Option<&Term> {
        self.0.get(port)
    }

    /// Whether the port is given, and may be other than 0.
    pub fn has(&self, port: &str) -> bool {
        self.get(port).is_some_and(|term| !term.is(0.0))
    }

    pub fn color(&self) -> Term {
        self.get("color").cloned().unwrap_or(Term::ZERO)
    }

    /// Whether the two differ in anything but the settings in which light is about linear.
    pub fn differs_in_finish(&self, other: &Self) -> bool {
        let finish =
            |inputs: &Self| inputs.clone().with("color", None).with(DIFFUSE_ROUGHNESS, None).with(EDGE_TINT, None);
        finish(self) != finish(other)
    }

    /// Blends each port towards `other` by `share`.
    pub fn mix(&self, other: &Self, share: &Term, builder: &mut Builder) -> Self {
        let mut mixed = Self::default();
        for port in &PORTS {
            let ends = [self, other].map(|inputs| inputs.get(port.name));
            let term = match (ends, port.absent) {
                ([None, None], _) => continue,
                ([Some(only), None] | [None, Some(only)], Absent::Indifferent) => only.clone(),
                (_, absent) => {
                    let [a, b] = ends.map(|end| match (end, absent) {
                        (Some(term), _) => term.clone(),
                        (None, Absent::MeshNormal) => builder.mesh_normal(),
                        (None, _) => Term::ZERO,
                    });
                    builder.mix(&format!("mixed {}", port.name), &a, &b, share)
                }
            };
            mixed.set(port.name, term);
        }
        mixed
    }

    /// Multiplies the light that the surface reflects by `weight`.
    pub fn scaled(mut self, weight: &Term, builder: &mut Builder) -> Self {
        if weight.is(1.0) {
            return self;
        }
        self.set("color", builder.multiply("weighted color", &self.color(), weight));
        for port in STRENGTHS {
            let Some(strength) = self.get(port) else { continue };
            let name = format!("weighted {port}");
            let strength = builder.multiply(&name, strength, weight);
            self.set(port, builder.saturate(&name, &strength));
        }
        self
    }

    /// The ports that make a difference, in the order of `lit`'s.
    pub fn in_use(&self) -> Vec<(&'static str, &Term)> {
        let matters = |port: &&Port| port.needs.is_none_or(|lobe| self.has(lobe));
        let given = PORTS.iter().filter(matters).filter_map(|port| Some((port, self.get(port.name)?)));
        let changed = given.filter(|(port, term)| port.default.is_none_or(|default| !term.is(default)));
        changed.map(|(port, term)| (port.name, term)).collect()
    }
}
