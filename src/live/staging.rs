//! Brings a graph's scene, its passes and the materials that it names together as a show.

use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use image::Rgba32FImage;

use super::{Build, Painted, Studio};
use crate::assets::{ImageSource, Mesh, MeshSource, Set, Shape, Supply, UvLayout};
use crate::compile::{Analysis, BAKE, Draft, PassDraft, PassPlan, Probe};
use crate::diagnostic::{Diagnostic, Problems, Subject};
use crate::files::Reads;
use crate::graph::{Graph, OUTPUT, Param};
use crate::hashing::hash_of;
use crate::library::PassKind;
use crate::render::{Camera, Film, Material, Moment, Outfit, Show, Step, Target};

/// Loads through a studio's caches.
struct Files<'f>(&'f Studio, &'f mut Reads);

impl Supply for Files<'_> {
    fn mesh(&mut self, source: &MeshSource) -> Result<Arc<Mesh>, Diagnostic> {
        Ok(self.0.mesh(source, self.1)?.source.clone())
    }

    fn mask(&mut self, path: &Path) -> Result<Arc<Rgba32FImage>, Diagnostic> {
        let painted = self.0.textures.painted().get(path).map(|painted| painted.image.texels.clone());
        painted.map_or_else(|| load_mask(path, self.1), Ok)
    }
}

pub(super) fn load_mask(path: &Path, reads: &mut Reads) -> Result<Arc<Rgba32FImage>, Diagnostic> {
    Ok(ImageSource::File(path.to_owned()).decode(reads)?.into_rgba32f().into())
}

/// What a graph's passes ask of its own scene that it does not have: an object, or UVs on one.
pub(super) fn unknown_objects(set: &Set, draft: &Draft) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for PassDraft { plan, .. } in &draft.passes {
        let unnamed = set.first_wearing(0).filter(|_| plan.objects.is_empty()).map(Ok);
        for part in plan.objects.iter().map(|name| set.find(name)).chain(unnamed) {
            let has_uvs = |(actor, slots): (usize, Vec<usize>)| match plan.kind {
                PassKind::Uv => UvLayout::require(&set.actors[actor].mesh, &slots),
                _ => Ok(()),
            };
            problems.extend(
                part.and_then(has_uvs)
                    .err()
                    .filter(|_| plan.id != BAKE)
                    .map(|problem| problem.on(Subject::port(&plan.id, "objects"))),
            );
        }
    }
    problems
}

/// Why a material that a scene names cannot be worn, on the key that names it.
pub(super) fn guest_problem(file: &Path, problems: &[Diagnostic], subject: &Subject) -> Option<Diagnostic> {
    let first = problems.iter().find(|problem| problem.is_error())?;
    let mut problem = Diagnostic::error(format!("in `{}`, {}", crate::files::name_of(file), first.headline()));
    problem.help.clone_from(&first.help);
    Some(problem.on(subject.clone()))
}

impl Studio {
    /// `first_mesh` replaces that of the scene's first object.
    pub fn set(&self, graph: &Graph, first_mesh: Option<&MeshSource>, reads: &mut Reads) -> Result<Arc<Set>, Problems> {
        let masks = graph.scene().objects.values().filter_map(|object| object.instances.as_ref()?.mask.as_ref());
        let masks: Vec<_> =
            masks.map(|mask| graph.params().get(mask.trim_start_matches('$')).and_then(Param::image)).collect();
        let key = hash_of((format!("{:?}", graph.scene()), graph.path(), graph.mesh(), first_mesh, masks));
        self.sets.get(key, reads, |reads| Ok(Set::of(graph, first_mesh, &mut Files(self, reads)).map(Arc::new)))?
    }

    /// Has a mask that is being painted stand in for its file, or with `None` goes back to the file.
    pub fn substitute(&self, file: &Path, painted: Option<Painted>) {
        match painted {
            Some(painted) => self.textures.painted().insert(file.to_owned(), painted),
            None => self.textures.painted().remove(file),
        };
        self.sets.clear();
    }

    /// A graph's shaders on a set. An image that does not load is among the problems, and is drawn in magenta.
    pub fn show(
        &self,
        graph: &Graph,
        draft: &Draft,
        set: Arc<Set>,
        (reads, problems): (&mut Reads, &mut Vec<Diagnostic>),
    ) -> Option<Show> {
        problems.extend(unknown_objects(&set, draft));
        let mut outfits = vec![self.outfit((graph, draft), (&set, 0), (reads, problems))];
        for (position, (file, subject)) in set.guests.iter().enumerate() {
            let build = self.guest(file, reads);
            let (mut own, parts) = (build.problems(), build.graph.as_deref().zip(build.shader.as_deref()));
            outfits.push(
                parts.and_then(|(graph, shader)| self.outfit((graph, shader), (&set, position + 1), (reads, &mut own))),
            );
            problems.extend(guest_problem(file, &own, subject));
        }
        let mut mesh = |source: &MeshSource| self.mesh(source, reads).map_err(|problem| problems.push(problem)).ok();
        let (meshes, quad) = (
            set.actors.iter().map(|actor| mesh(&actor.source)).collect::<Option<_>>()?,
            mesh(&MeshSource::Shape(Shape::Quad))?,
        );
        Some(Show { set, meshes, outfits: outfits.into_iter().collect::<Option<_>>()?, quad })
    }

    pub(super) fn guest(&self, file: &Path, reads: &mut Reads) -> Arc<Build> {
        let load = |reads: &mut Reads| {
            let build = Build::load(file, &self.library);
            reads.extend(&build.reads);
            Ok(Arc::new(build))
        };
        self.guests
            .get(file.to_owned(), reads, load)
            .unwrap_or_else(|problem| Build::failed(problem, Reads::default()).into())
    }

    pub(super) fn outfit(
        &self,
        (graph, draft): (&Graph, &Draft),
        (set, position): (&Set, usize),
        (reads, problems): (&mut Reads, &mut Vec<Diagnostic>),
    ) -> Option<Arc<Outfit>> {
        let (worn, all) = (set.slots(Some(position)), set.slots(None));
        let output = (PassPlan::new(OUTPUT, PassKind::Mesh), std::slice::from_ref(draft));
        let passes = [output].into_iter().chain(draft.passes.iter().map(|pass| (pass.plan.clone(), &pass.shaders[..])));
        let step = |(plan, shaders): (PassPlan, &[Draft])| {
            let slots = if plan.kind == PassKind::Scene || !plan.objects.is_empty() { &all } else { &worn };
            let materials: Vec<Option<Material>> =
                shaders.iter().map(|shader| self.unprepared(graph, shader, slots, (reads, problems))).collect();
            Some(Step { plan, materials: materials.into_iter().collect::<Option<_>>()? })
        };
        let steps = passes.map(step).collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        Some(Outfit { steps, is_animated: draft.is_animated() }.into())
    }

    /// Builds every pipeline that a show will need, so that no frame of it waits.
    pub fn rehearse(&self, show: &Show) -> Result<(), Diagnostic> {
        let gpu = self.gpu();
        show.material().prepare(gpu)?;
        if show.steps().count() > 1 || show.material().reads().next().is_some() {
            let moment = Moment { pass_scale: 0.0, ..Moment::new(Camera::of(&show.set, false)) };
            let target = Target::new(gpu, UVec2::splat(2))?;
            gpu.run("draw the passes", |encoder| Film::default().draw(gpu, encoder, show, &moment, &target))?;
        }
        Ok(())
    }

    /// The last show with another output, where [`Studio::material_at_once`] has one and no other pass needs it.
    pub fn show_at_once(
        &self,
        graph: &Graph,
        probed: (&Analysis, Option<Probe>),
        draft: &Draft,
        last: &Show,
    ) -> Option<Show> {
        // Beside these, the interpreter or a guest would need a pipeline that is not built.
        let is_demanding =
            |step: &Step| step.plan.id != OUTPUT || step.materials.iter().any(|own| own.state().blends());
        let has_guests = last.outfits.len() > 1;
        if !draft.passes.is_empty()
            || (has_guests && (draft.interface.state.blends() || last.steps().any(|(_, step)| is_demanding(step))))
        {
            return None;
        }
        // The last show may have had the coarse mesh.
        let fine = |actor: &crate::assets::Actor| self.meshes.ready(&actor.source, &mut Reads::default());
        let mut show = Show { meshes: last.set.actors.iter().map(fine).collect::<Option<_>>()?, ..last.clone() };
        let coarse = show.meshes[0].coarse.clone().filter(|_| show.meshes.len() == 1);
        let (material, coarse) =
            self.material_at_once(graph, probed, draft, (&last.set.slots(Some(0)), coarse.as_ref()))?;
        coarse.into_iter().for_each(|coarse| show.meshes[0] = coarse);
        let steps = vec![Step { plan: PassPlan::new(OUTPUT, PassKind::Mesh), materials: vec![material] }];
        show.outfits[0] = Outfit { steps, is_animated: draft.is_animated() }.into();
        Some(show)
    }
}
