//! Converts the specular workflow, the clear coat and HDRP's material types to the lobes of `lit`.

use super::{Surface, Switch, expression, setting, target_class, target_kind};
use crate::graph::Value;
use crate::import::unity::convention::Convention;
use crate::import::unity::document::UnityDocument;
use crate::import::unity::rule::{Spec, Template};

/// HDRP's material ids. The older `m_MaterialType` has the same numbers for all but the first.
const STANDARD: u32 = 1;
const ANISOTROPY: u32 = 2;
const IRIDESCENCE: u32 = 3;
const SPECULAR_COLOR: u32 = 4;
/// HDRP's refraction model for a thin sheet, which has no thickness.
const THIN: i64 = 3;
/// HDRP's coat has no smoothness input.
const HDRP_COAT_ROUGHNESS: f64 = 0.1;
/// That of `lit`, which reflects 4%, as Unity's metallic workflow does.
const DEFAULT_IOR: f64 = 1.5;

fn is_hdrp_lit(document: &UnityDocument) -> bool {
    target_class(document).starts_with("HDLit")
}

/// HDRP's refraction model, if the graph refracts.
pub fn refraction_model(document: &UnityDocument) -> Option<i64> {
    let can_refract = is_hdrp_lit(document) && setting(document, &["surfacetype"]) == Some(1);
    setting(document, &["refractionmodel"]).filter(|model| can_refract && *model > 0)
}

impl Surface<'_> {
    /// The material type of an HDRP Lit graph. Of several that a material may choose, the standard one wins.
    fn material_type(&self) -> Option<u32> {
        let material_type = match setting(self.document, &["materialtypemask"]) {
            Some(mask) if mask & (1 << STANDARD) != 0 => STANDARD,
            Some(mask) => mask.trailing_zeros(),
            None => u32::try_from(setting(self.document, &["materialtype"])?).ok()?,
        };
        is_hdrp_lit(self.document).then_some(material_type)
    }

    /// `normal` is the surface's, if it has its own.
    pub(super) fn set_lobes(&mut self, normal: Option<Spec>) {
        let material_type = self.material_type();
        let has_specular = self.node.input("Specular").is_some();
        let is_fabric = has_specular && target_kind(self.document) == "Fabric";
        let is_cotton = is_fabric && setting(self.document, &["materialtype", "fabrictype"]) == Some(0);
        let is_specular = self.state.is_on(Switch::SpecularWorkflow) || material_type == Some(SPECULAR_COLOR);
        let has_both_workflows = has_specular && self.param(Switch::SpecularWorkflow).is_some();
        if let Some(model) = refraction_model(self.document) {
            self.set_refraction(model);
        } else if is_cotton {
            self.set("sheen_color", "$Specular");
            self.set("sheen_roughness", "$Smoothness as one_minus");
        } else if has_both_workflows {
            self.set_both_workflows();
        } else if has_specular && (is_specular || is_fabric) {
            // With glTF's infinite index, written 0, the specular colour is the reflectance itself.
            self.set("ior", Value::Number(0.0));
            self.set("specular_color", "$Specular");
        } else {
            self.unused.push("specular");
        }
        if !is_specular && !has_both_workflows {
            self.set("metallic", "$Metallic");
        }
        match material_type {
            Some(ANISOTROPY) if self.node.input("Anisotropy").is_some() => self.set_anisotropy(),
            Some(IRIDESCENCE) if self.node.input("IridescenceThickness").is_some() => self.set_iridescence(),
            _ => {}
        }
        self.set_coat(normal);
    }

    /// Lets a material choose between the specular workflow and the metallic one.
    fn set_both_workflows(&mut self) {
        let number = |number: f64| Spec::from(Value::Number(number));
        for (port, specular, metallic) in [
            ("ior", number(0.0), number(DEFAULT_IOR)),
            ("specular_color", "$Specular".into(), number(1.0)),
            ("metallic", number(0.0), "$Metallic".into()),
        ] {
            let chosen = self.switched(Switch::SpecularWorkflow, &format!("workflow_{port}"), specular, metallic);
            self.set(port, chosen);
        }
    }

    fn set_coat(&mut self, normal: Option<Spec>) {
        if !self.may_be_nonzero("CoatMask") || setting(self.document, &["clearcoat"]) == Some(0) {
            self.unused.extend(["coatmask", "coatsmoothness"]);
            return;
        }
        self.set("clearcoat", "$CoatMask");
        match self.node.input("CoatSmoothness") {
            Some(_) => self.set("clearcoat_roughness", "$CoatSmoothness as one_minus"),
            None => self.set("clearcoat_roughness", Value::Number(HDRP_COAT_ROUGHNESS)),
        }
        // Unity's coat follows the normal map, and glTF's the mesh.
        if let Some(normal) = normal {
            self.set("clearcoat_normal", normal);
        }
    }

    /// HDRP scales the squared roughness by 1 + a along the tangent, and by 1 − a across it. Matsmith keeps that
    /// square across the grain, and along it mixes it towards 1 by the squared anisotropy.
    fn set_anisotropy(&mut self) {
        let with_inputs =
            |template: Template| template.with("rough", "$Smoothness as one_minus").with("a", "$Anisotropy");
        let across = self.helper(with_inputs(expression("across_grain", "rough * sqrt(saturate(1.0 - abs(a)))")));
        let code = "sqrt(saturate(2.0 * rough * rough * abs(a) / max(1.0 - across * across, 1e-6)))";
        let stretch = self.helper(with_inputs(expression("stretch", code)).with("across", across.clone()));
        let angle = self.helper(expression("grain_angle", "select(0.0, 90.0, a < 0.0)").with("a", "$Anisotropy"));
        self.take("roughness");
        self.set("roughness", across);
        self.set("anisotropy", stretch);
        self.set("anisotropy_rotation", angle);
        if let Some(slot) = self.wired(&["TangentTS", "Tangent"]) {
            self.set("anisotropy_direction", Spec::slot(slot, Convention::Plain));
        }
    }

    /// HDRP's thickness t gives the film an index of 2 − t, and light a path of 3t micrometres there and back.
    fn set_iridescence(&mut self) {
        let with_thickness = |template: Template| template.with("t", "$IridescenceThickness");
        let index = self.helper(with_thickness(expression("film_index", "2.0 - saturate(t)")));
        let nanometres = self.helper(with_thickness(expression("film_thickness", "1500.0 * t / (2.0 - saturate(t))")));
        self.set("iridescence", "$IridescenceMask");
        self.set("iridescence_ior", index);
        self.set("iridescence_thickness", nanometres);
    }

    fn set_refraction(&mut self, model: i64) {
        let clear = "$Alpha as one_minus".into();
        let transmission = self.switched(Switch::Refracts, "transmission", clear, Value::Number(0.0).into());
        self.set("transmission", transmission);
        // The index sets the reflectance too, which a material that does not refract must not get.
        let ior = self.switched(Switch::Refracts, "ior", "$RefractionIndex".into(), Value::Number(DEFAULT_IOR).into());
        self.set("ior", ior);
        if model == THIN {
            // A thin sheet takes on the whole colour, which needs some distance here.
            self.set("thickness", Value::Number(0.005));
            self.set("attenuation_distance", Value::Number(0.005));
            self.unused.extend(["thickness", "refractiondistance"]);
        } else {
            self.set("thickness", "$Thickness");
            self.set("attenuation_distance", "$RefractionDistance");
        }
        self.set("attenuation_color", "$RefractionColor");
        self.report
            .warn("the base colour tints what is refracted, and its thickness follows the object's scale".to_owned());
    }
}
