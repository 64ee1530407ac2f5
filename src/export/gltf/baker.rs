//! Finds the values of a graph's output over one material slot, and bakes only those that need it.

use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;

use super::proxy::{MAX_POINTS_SIDE, Proxies, Tangents};
use super::slot_mesh::SlotMesh;
use super::values::Values;
use super::{atlas, losses};
use crate::assets::Picture;
use crate::compile::bake_value::BakeValue;
use crate::compile::{Analysis, Offset, Source, Typed};
use crate::diagnostic::{Diagnostic, Problems, Subject};
use crate::files::Reads;
use crate::graph::{Graph, OUTPUT};
use crate::library::{Body, Geometry, LitInput};
use crate::live::offline::slot_bake::{ProxyDraw, SlotBake};
use crate::render::{Camera, GpuMesh};

/// The largest side of the two bakes that tell whether a value follows the camera.
const VIEW_TEST_SIDE: u32 = 64;

pub fn has_errors() -> Diagnostic {
    Diagnostic::error("the graph has errors, so nothing can be baked")
}

/// A second point of view.
fn turned(camera: Camera) -> Camera {
    let pitch = if camera.pitch > 0.0 { camera.pitch - 0.5 } else { camera.pitch + 0.5 };
    Camera { yaw: camera.yaw + 1.0, pitch, ..camera }
}

/// Where the slot's triangles lie in its maps.
struct Layout {
    /// `None` if the mesh's own UVs serve.
    atlas: Option<SlotMesh>,
    proxy: Arc<GpuMesh>,
}

/// The world-space axes of tangent space at each texel.
pub struct TangentFrames {
    pub tangent: Values,
    pub bitangent: Values,
    pub normal: Values,
}

impl TangentFrames {
    pub fn world_to_tangent(&self, texel: usize, vector: Vec3) -> Vec3 {
        Vec3::from([&self.tangent, &self.bitangent, &self.normal].map(|axis| axis.at(texel).dot(vector)))
    }

    pub fn tangent_to_world(&self, texel: usize, vector: Vec3) -> Vec3 {
        self.tangent.at(texel) * vector.x + self.bitangent.at(texel) * vector.y + self.normal.at(texel) * vector.z
    }
}

pub struct Baker<'b> {
    proxies: Proxies<'b>,
    pub graph: &'b Graph,
    pub analysis: &'b Analysis,
    pub output: &'b Typed,
    mesh: SlotMesh,
    /// The side of the maps.
    pub side: u32,
    reads: &'b mut Reads,
    pub warnings: Vec<Diagnostic>,
    /// These two are made when they are first needed.
    layout: Option<Rc<Layout>>,
    file_frames: Option<Rc<TangentFrames>>,
}

impl<'b> Baker<'b> {
    pub fn new(
        proxies: Proxies<'b>,
        graph: &'b Graph,
        analysis: &'b Analysis,
        mesh: SlotMesh,
        side: u32,
        reads: &'b mut Reads,
    ) -> Result<Self, Diagnostic> {
        let output = graph.index_of(OUTPUT).and_then(|node| analysis.node(node)).ok_or_else(has_errors)?;
        let warnings = Vec::new();
        Ok(Self { proxies, graph, analysis, output, mesh, side, reads, warnings, layout: None, file_frames: None })
    }

    /// Whether the output is lit by glTF's own material model.
    pub fn is_lit(&self) -> bool {
        matches!(self.output.def.body, Body::Output(Some(_))) && !self.output.is_light_loop()
    }

    /// Whether the lobe with this input is in the shader.
    pub fn has(&self, input: LitInput) -> bool {
        self.output.def.input(input.name()).is_some_and(|(position, _)| self.output.takes(position))
    }

    /// Adds the output's `position_offset` to the mesh's vertices. As in the preview, that leaves their normals alone.
    pub fn displace(&mut self) -> Result<(), Problems> {
        let port = Offset::Position.port();
        let offset = BakeValue::input(self.output, port).and_then(|value| value.reflection(self.graph, self.analysis));
        let reflection = offset.ok_or_else(has_errors)?;
        let value = BakeValue::displaced_position();
        let camera = self.camera();
        let mut follows_view = false;
        let mut faults = Vec::new();
        let sources = self.mesh.sources.clone();
        let mut positions = Vec::with_capacity(sources.len());
        for batch in sources.chunks(MAX_POINTS_SIDE.pow(2) as usize) {
            let side = (batch.len().isqrt() as u32 + 1).min(MAX_POINTS_SIDE);
            let proxy = self.proxies.points(batch, side, self.reads)?;
            let picture = self.picture(&value, &proxy, side, camera, &mut faults)?;
            if losses::may_read_view(&reflection) && !follows_view {
                follows_view = picture.0 != self.picture(&value, &proxy, side, turned(camera), &mut Vec::new())?.0;
            }
            positions.extend(picture.0.pixels().take(batch.len()).map(|texel| Vec3::from_slice(&texel.0)));
        }
        for ((vertex, source), world) in self.mesh.vertices.iter_mut().zip(sources).zip(positions) {
            let moved = Vec3::from(vertex.position) + self.proxies.shown.stored_offset(source, world);
            if moved.is_finite() {
                vertex.position = moved.into();
            }
        }
        self.warnings.extend(losses::of_value(port, &reflection, follows_view));
        self.warnings.extend(faults.into_iter().map(|fault| fault.on(Subject::port(OUTPUT, port))));
        Ok(())
    }

    /// One of the output's inputs.
    pub fn input(&mut self, port: &str) -> Result<Values, Problems> {
        let value = BakeValue::input(self.output, port).ok_or_else(has_errors)?;
        self.values(port, &value)
    }

    /// The output's colour after any lighting.
    pub fn finished_color(&mut self) -> Result<Values, Problems> {
        let value = BakeValue::finished_color(self.graph, self.analysis).ok_or_else(has_errors)?;
        self.values("color", &value)
    }

    /// An input that takes a world normal, in the file's tangent space. `None` if it is the mesh's own normal.
    pub fn tangent_space_normal(&mut self, port: &str) -> Result<Option<Values>, Problems> {
        let value = BakeValue::input(self.output, port).ok_or_else(has_errors)?;
        let is_default = matches!(value.arg.source, Source::Geometry(geometry) if *geometry == Geometry::NORMAL);
        if is_default && self.output.wired(Offset::Normal.port()).is_none() {
            return Ok(None);
        }
        let world = self.values(port, &value)?;
        let frames = self.file_frames()?;
        let inputs = [&world, &frames.tangent, &frames.bitangent, &frames.normal];
        let local = |texel: usize| frames.world_to_tangent(texel, world.at(texel)).normalize_or(Vec3::Z);
        Ok(Some(Values::combine(&inputs, local)))
    }

    /// Whether the maps need UVs other than the mesh's own.
    pub fn has_atlas(&self) -> bool {
        self.layout.as_ref().is_some_and(|layout| layout.atlas.is_some())
    }

    /// The tangent space that the graph's nodes work in.
    pub fn graph_frames(&mut self) -> Result<TangentFrames, Problems> {
        let layout = self.layout()?;
        self.frames(&layout.proxy)
    }

    /// The tangent space of the mesh that [`Self::into_mapped_mesh`] gives.
    pub fn file_frames(&mut self) -> Result<Rc<TangentFrames>, Problems> {
        if let Some(frames) = &self.file_frames {
            return Ok(frames.clone());
        }
        let layout = self.layout()?;
        let proxy = match layout.atlas.as_ref().map(SlotMesh::with_uv_tangents) {
            Some(mesh) => self.proxies.surface(&mesh, Tangents::OfFile, self.side, self.reads)?,
            None => layout.proxy.clone(),
        };
        let frames = Rc::new(self.frames(&proxy)?);
        self.file_frames = Some(frames.clone());
        Ok(frames)
    }

    /// The mesh with the UVs of the maps.
    pub fn into_mapped_mesh(mut self, needs_tangents: bool) -> Result<SlotMesh, Problems> {
        let layout = self.layout()?;
        Ok(match &layout.atlas {
            Some(atlas) if needs_tangents => atlas.with_uv_tangents(),
            Some(atlas) => atlas.clone(),
            None => self.mesh,
        })
    }

    /// The mesh with its own UVs.
    pub fn into_mesh(self) -> SlotMesh {
        self.mesh
    }

    fn values(&mut self, port: &str, value: &BakeValue) -> Result<Values, Problems> {
        if let Some(channels) = value.constant(self.graph) {
            return Ok(Values::constant(channels));
        }
        let layout = self.layout()?;
        let reflection = value.reflection(self.graph, self.analysis).ok_or_else(has_errors)?;
        let camera = self.camera();
        let mut follows_view = false;
        if losses::may_read_view(&reflection) {
            let side = self.side.min(VIEW_TEST_SIDE);
            let first = self.draw(value, &layout.proxy, side, camera, &mut Vec::new())?;
            follows_view = first != self.draw(value, &layout.proxy, side, turned(camera), &mut Vec::new())?;
        }
        self.warnings.extend(losses::of_value(port, &reflection, follows_view));
        let mut faults = Vec::new();
        let values = self.draw(value, &layout.proxy, self.side, camera, &mut faults)?;
        self.warnings.extend(faults.into_iter().map(|fault| fault.on(Subject::port(OUTPUT, port))));
        Ok(values)
    }

    fn frames(&mut self, proxy: &Arc<GpuMesh>) -> Result<TangentFrames, Problems> {
        let camera = self.camera();
        let side = self.side;
        let mut axis = |value: BakeValue| self.draw(&value, proxy, side, camera, &mut Vec::new());
        Ok(TangentFrames {
            tangent: axis(BakeValue::geometry(&Geometry::TANGENT))?,
            bitangent: axis(BakeValue::geometry(&Geometry::BITANGENT))?,
            normal: axis(BakeValue::geometry(&Geometry::NORMAL))?,
        })
    }

    fn draw(
        &mut self,
        value: &BakeValue,
        proxy: &Arc<GpuMesh>,
        side: u32,
        camera: Camera,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Values, Problems> {
        Ok(Values::of_bake(&self.picture(value, proxy, side, camera, warnings)?))
    }

    fn picture(
        &mut self,
        value: &BakeValue,
        proxy: &Arc<GpuMesh>,
        side: u32,
        camera: Camera,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Picture, Problems> {
        let source = value.source(self.graph, self.analysis, SlotBake::pass(side)).ok_or_else(has_errors)?;
        let draw = ProxyDraw { graph: self.graph, source: &source, proxy, camera };
        self.proxies.bake.picture(&draw, self.reads, warnings)
    }

    fn camera(&self) -> Camera {
        Camera::of(self.proxies.bake.scene, false)
    }

    fn layout(&mut self) -> Result<Rc<Layout>, Diagnostic> {
        if let Some(layout) = &self.layout {
            return Ok(layout.clone());
        }
        let SlotBake { object, slot, .. } = self.proxies.bake;
        let has_own_texels = self.mesh.has_own_texels(&object.mesh, slot);
        let unwrap = || atlas::unwrap(&self.mesh, &object.mesh.vertices, self.side);
        let atlas = (!has_own_texels).then(unwrap).transpose()?;
        let proxy = self.proxies.surface(atlas.as_ref().unwrap_or(&self.mesh), Tangents::Own, self.side, self.reads)?;
        let layout = Rc::new(Layout { atlas, proxy });
        self.layout = Some(layout.clone());
        Ok(layout)
    }
}
