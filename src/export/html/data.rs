//! All that the viewer is told, as JSON: the draws of a frame, and what they use.

use serde_json::{Map, Value as Json, json};

use super::images::Images;
use super::materials::{Materials, SlotMaterial};
use super::mesh::PageMesh;
use super::parameters;
use super::scene::ShownScene;
use super::shaders::{self, Destination};
use crate::compile::{Blend, Cull, DepthTest, RenderState};
use crate::diagnostic::Diagnostic;
use crate::export::model::{ExportModel, Pass};
use crate::graph::{Graph, OUTPUT, RenderTexture};
use crate::library::{PassKind, SceneField};

/// The smallest side of a pass's texture, as in the preview.
const MIN_PASS_SIDE: u32 = 2;

/// One pass, on one slot of the mesh or over the whole picture.
#[derive(Clone, Copy)]
struct Draw<'m> {
    model: &'m ExportModel,
    pass: &'m Pass,
    slot: Option<usize>,
}

/// What the shaders share.
#[derive(Default)]
struct Resources {
    images: Images,
    programs: Vec<Json>,
}

/// The index of `item`, which is added if it is new.
pub fn index_in(list: &mut Vec<Json>, item: Json) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

pub fn of(graph: &Graph, scene: &ShownScene, materials: &Materials) -> Result<Json, Diagnostic> {
    let mut resources = Resources::default();
    let mesh = (!scene.is_flat()).then(|| PageMesh::of(scene));
    let mut draws = Vec::new();
    let mut on_mesh: Vec<&Pass> = Vec::new();
    let mut on_quad: Vec<&Pass> = Vec::new();
    for Draw { model, pass, slot } in in_order(materials) {
        let mut draw = resources.shader(model, pass, Destination::Picture)?;
        draw["pass"] = json!(pass.id);
        draw["state"] = state_of(pass.state);
        if let Some(range) = slot.and_then(|slot| mesh.as_ref()?.ranges.get(slot)) {
            draw["range"] = json!({ "first": range.start, "count": range.len() });
            on_mesh.push(pass);
        } else {
            on_quad.push(pass);
        }
        draws.push(draw);
    }
    let offscreen = resources.offscreen(materials)?;
    on_quad.extend(materials.own_models().flat_map(|model| &model.offscreen).flat_map(|pass| &pass.shaders));

    let mut textures = materials.own_models().flat_map(|model| &model.textures);
    let sprite = textures.find(|texture| texture.is_sprite && scene.is_flat());
    let sprite_image = sprite.map(|texture| resources.images.image(texture)).transpose()?;
    let is_animated = on_mesh.iter().chain(&on_quad).any(|pass| pass.code.reads_scene(SceneField::Time));
    let mesh = mesh.map(|mesh| mesh.described(&on_mesh)).transpose()?;
    Ok(json!({
        "parameters": parameters::of(graph, materials.own_models()),
        "camera": scene.camera(),
        "uniforms": scene.uniforms(),
        "time": scene.time(),
        "duration": scene.loaded.scene.duration,
        "isAnimated": is_animated,
        "spriteImage": sprite_image,
        "draws": draws,
        "offscreen": offscreen,
        "programs": resources.programs,
        "textures": resources.images.textures,
        "images": resources.images.files(),
        "quad": PageMesh::quad().described(&on_quad)?,
        "mesh": mesh,
    }))
}

/// The background, the plain slots, each pass with its solid slots first, and then the effects.
fn in_order(materials: &Materials) -> Vec<Draw<'_>> {
    let mut draws: Vec<Draw<'_>> = materials.background.iter().flat_map(effects_of).collect();
    for group in [&materials.plain, &materials.own] {
        let pass_count = group.iter().map(|material| material.model.passes.len()).max().unwrap_or(0);
        for position in 0..pass_count {
            let first = draws.len();
            for SlotMaterial { model, slots } in group {
                let Some(pass) = model.passes.get(position) else { continue };
                draws.extend(slots.iter().map(|&slot| Draw { model, pass, slot: Some(slot) }));
                // A sprite with no scene fills the picture.
                if slots.is_empty() && pass.id == OUTPUT {
                    draws.push(Draw { model, pass, slot: None });
                }
            }
            draws[first..].sort_by_key(|draw| draw.pass.state.blends() || !draw.pass.code.drawn.is_empty());
        }
    }
    draws.extend(materials.own_models().take(1).flat_map(effects_of));
    draws
}

fn effects_of(model: &ExportModel) -> impl Iterator<Item = Draw<'_>> {
    model.effects.iter().map(move |pass| Draw { model, pass, slot: None })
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
    /// A program, and where each of its samplers gets its texture.
    fn shader(&mut self, model: &ExportModel, pass: &Pass, destination: Destination) -> Result<Json, Diagnostic> {
        let mut samplers = Map::new();
        for texture in &model.textures {
            let index = self.images.texture(texture)?;
            samplers.insert(texture.identifier.clone(), json!({ "texture": index }));
        }
        for drawn in &pass.code.drawn {
            let source = match &drawn.source {
                RenderTexture::Pass { id, .. } => json!({ "pass": id }),
                RenderTexture::Builtin(builtin) => json!({ "builtin": builtin }),
            };
            samplers.insert(shaders::sampler_of(drawn), source);
        }
        let vertex = shaders::vertex(model, pass);
        let fragment = shaders::fragment(model, pass, destination);
        let program = index_in(&mut self.programs, json!({ "vertex": vertex, "fragment": fragment }));
        Ok(json!({ "program": program, "samplers": samplers }))
    }

    /// The passes that draw textures. Each is drawn once, for the first slot that reads it.
    fn offscreen(&mut self, materials: &Materials) -> Result<Vec<Json>, Diagnostic> {
        let mut passes: Vec<Json> = Vec::new();
        for model in materials.own_models() {
            for pass in &model.offscreen {
                let desc = &pass.desc;
                if passes.iter().any(|known| known["id"] == desc.id) {
                    continue;
                }
                let shaders = pass.shaders.iter().map(|shader| self.shader(model, shader, Destination::Texture));
                let shaders = shaders.collect::<Result<Vec<Json>, Diagnostic>>()?;
                let size = desc.size.map(|size| size.map(|side| side.max(MIN_PASS_SIDE)));
                let is_mipmapped = desc.kind == PassKind::Mip;
                passes.push(json!({ "id": desc.id, "size": size, "isMipmapped": is_mipmapped, "shaders": shaders }));
            }
        }
        Ok(passes)
    }
}
