//! All that the viewer is told, as JSON: the draws of a frame, and what they use.

use serde_json::{Map, Value as Json, json};

use super::draws::{self, Draw};
use super::images::Images;
use super::materials::{Material, Materials};
use super::mesh::{self, PageObjects};
use super::parameters;
use super::scene::ShownScene;
use super::shaders::{self, Destination};
use super::shadows::{self, Shadows};
use crate::compile::{Blend, Cull, DepthTest, RenderPhase, RenderState};
use crate::diagnostic::Diagnostic;
use crate::export::model::{ExportModel, Pass};
use crate::graph::{Graph, RenderTexture};
use crate::library::{PassKind, SceneField};

/// The smallest side of a pass's texture, as in the preview.
const MIN_PASS_SIDE: u32 = 2;

/// What the shaders share.
#[derive(Default)]
struct Resources {
    images: Images,
    programs: Vec<Json>,
    shadow_layers: usize,
}

/// The index of `item`, which is added if it is new.
pub fn index_in(list: &mut Vec<Json>, item: Json) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

pub fn of(graph: &Graph, scene: &ShownScene, materials: &Materials) -> Result<Json, Diagnostic> {
    let draws = draws::all(scene, materials);
    let objects = PageObjects::of(scene, &draws);
    let shadows = Shadows::of(scene, &draws);
    let shadow_layers = shadows.as_ref().map_or(0, |shadows| shadows.layer_count);
    let mut resources = Resources { shadow_layers, ..Resources::default() };
    let described = draws.iter().map(|draw| resources.draw(draw, &objects)).collect::<Result<Vec<Json>, _>>()?;
    let mut offscreen = Map::new();
    for material in &materials.all {
        resources.add_offscreen(material, scene, &draws, &mut offscreen)?;
    }

    let models = materials.all.iter().flat_map(Material::models);
    let mut on_quad: Vec<&Pass> = models.flat_map(|model| &model.offscreen).flat_map(|pass| &pass.shaders).collect();
    on_quad.extend(draws.iter().filter(|draw| draw.slot.is_none()).map(|draw| draw.pass));
    let mut passes = draws.iter().map(|draw| draw.pass).chain(on_quad.iter().copied());
    let is_animated = objects.are_animated() || passes.any(|pass| pass.code.reads_scene(SceneField::Time));
    let mut textures = materials.own_models().flat_map(|model| &model.textures);
    let sprite = textures.find(|texture| texture.is_sprite && scene.is_flat);
    let sprite_image = sprite.map(|texture| resources.images.image(texture)).transpose()?;
    Ok(json!({
        "parameters": parameters::of(graph, materials.own_models()),
        "camera": scene.camera(),
        "uniforms": scene.uniforms(),
        "time": scene.time(),
        "duration": scene.loaded.duration(),
        "isAnimated": is_animated,
        "spriteImage": sprite_image,
        "draws": described,
        "offscreen": offscreen,
        "shadows": shadows.map(|shadows| shadows.described),
        "programs": resources.programs,
        "textures": resources.images.textures,
        "images": resources.images.files(),
        "quad": mesh::quad(&on_quad, scene.has_shadows())?,
        "meshes": objects.meshes()?,
        "objects": objects.objects()?,
    }))
}

fn state_of(state: RenderState) -> Json {
    let blend = match state.blend {
        Blend::Opaque | Blend::Clip => None,
        Blend::Over | Blend::Premultiplied => Some("over"),
        Blend::Additive => Some("additive"),
        Blend::Multiply => Some("multiply"),
    };
    // The face that is culled in each draw. A surface that blends draws its back faces first.
    let culls = match state.cull {
        Cull::Back => json!(["BACK"]),
        Cull::Front => json!(["FRONT"]),
        Cull::Auto | Cull::None if state.blend.draws_back_faces_first() => json!(["FRONT", "BACK"]),
        Cull::Auto | Cull::None => json!([null]),
    };
    let depth_test = match state.depth_test {
        DepthTest::LessEqual => "LEQUAL",
        DepthTest::Less => "LESS",
        DepthTest::Greater => "GREATER",
        DepthTest::Always => "ALWAYS",
    };
    json!({ "blend": blend, "culls": culls, "depthTest": depth_test, "writesDepth": state.writes_depth() })
}

impl Resources {
    fn draw(&mut self, draw: &Draw<'_>, objects: &PageObjects<'_>) -> Result<Json, Diagnostic> {
        let Draw { material, model, pass, slot } = *draw;
        let mut described = self.shader(material, model, pass, Destination::Picture)?;
        described["pass"] = material.key_of(&pass.id).into();
        described["state"] = state_of(pass.state);
        described["turn"] = draw.turn().into();
        described["order"] = draw.order().into();
        described["priority"] = pass.state.sort_priority.into();
        described["isTransparent"] = draw.is_transparent().into();
        described["discards"] = pass.discards().into();
        if let Some(slot) = slot {
            objects.place(&mut described, slot);
        }
        Ok(described)
    }

    /// A program, where each of its samplers gets its texture, and the values that no control sets.
    fn shader(
        &mut self,
        material: &Material,
        model: &ExportModel,
        pass: &Pass,
        destination: Destination,
    ) -> Result<Json, Diagnostic> {
        let mut samplers = Map::new();
        for texture in &model.textures {
            let index = self.images.texture(texture)?;
            samplers.insert(texture.identifier.clone(), json!({ "texture": index }));
        }
        for drawn in &pass.code.drawn {
            let source = match &drawn.source {
                RenderTexture::Pass { id, .. } => json!({ "pass": material.key_of(id) }),
                RenderTexture::Builtin(builtin) => json!({ "builtin": builtin }),
            };
            samplers.insert(shaders::sampler_of(drawn), source);
        }
        let vertex = shaders::vertex(model, pass);
        let fragment = shaders::fragment(model, pass, destination, self.shadow_layers);
        let program = index_in(&mut self.programs, json!({ "vertex": vertex, "fragment": fragment }));
        let values = (!material.is_own()).then(|| parameters::fixed(model));
        Ok(json!({ "program": program, "samplers": samplers, "values": values }))
    }

    /// Adds a material's passes that draw textures. Each is drawn once, for the first slot that reads it.
    fn add_offscreen(
        &mut self,
        material: &Material,
        scene: &ShownScene,
        draws: &[Draw<'_>],
        passes: &mut Map<String, Json>,
    ) -> Result<(), Diagnostic> {
        for model in material.models() {
            for pass in &model.offscreen {
                let desc = &pass.desc;
                let key = material.key_of(&desc.id);
                if passes.contains_key(&key) {
                    continue;
                }
                let shaders = pass.shaders.iter().map(|own| self.shader(material, model, own, Destination::Texture));
                let shaders = shaders.collect::<Result<Vec<Json>, Diagnostic>>()?;
                let described = json!({
                    "size": desc.size.map(|size| size.map(|side| side.max(MIN_PASS_SIDE))),
                    "isMipmapped": desc.kind == PassKind::Mip,
                    "isIndependent": desc.phase == RenderPhase::Independent,
                    "shaders": shaders,
                    "depth": (desc.kind == PassKind::Depth).then(|| shadows::depth_pass(desc, scene, draws)),
                });
                passes.insert(key, described);
            }
        }
        Ok(())
    }
}
