//! One web page that shows a material in its scene, with a WebGL 2 viewer of its own. It needs no server.

mod data;
mod dialect;
mod draws;
mod images;
mod materials;
mod mesh;
mod packing;
mod parameters;
mod rig;
mod scene;
mod shaders;
mod shadows;

use super::three::text::{html, string};
use super::{ExportCache, ExportOptions, SingleFile};
use crate::diagnostic::Problems;
use crate::files::Reads;
use crate::graph::Graph;
use crate::library::Library;
use materials::Materials;
use scene::ShownScene;

const STYLES: [&str; 2] = [include_str!("../three/web/page.css"), include_str!("web/page.css")];

/// A page from a file cannot import modules, so these are joined into one.
const MODULES: [&str; 12] = [
    include_str!("web/assets.js"),
    include_str!("web/matrices.js"),
    include_str!("web/keys.js"),
    include_str!("web/rig.js"),
    include_str!("web/meshes.js"),
    include_str!("web/program.js"),
    include_str!("web/shadows.js"),
    include_str!("web/targets.js"),
    include_str!("web/camera.js"),
    include_str!("web/renderer.js"),
    include_str!("web/controls.js"),
    include_str!("web/main.js"),
];

pub(super) fn export(
    graph: &Graph,
    name: &str,
    options: &ExportOptions,
    library: &Library,
    cache: &ExportCache,
    reads: &mut Reads,
) -> Result<SingleFile, Problems> {
    let scene = ShownScene::of(graph, options.mesh.as_ref(), library, cache, reads)?;
    let materials = Materials::of(graph, &scene, library, cache, reads)?;
    let lines = MODULES.into_iter().flat_map(str::lines).filter(|line| !line.starts_with("import "));
    let page = format!(
        include_str!("web/page.html"),
        title = html(name),
        description = html(&graph.description()),
        style = STYLES.concat(),
        script = Vec::from_iter(lines).join("\n"),
        data = string(&data::of(graph, &scene, &materials)?.to_string()),
    );
    let mut warnings = scene.loaded.warnings();
    warnings.extend(materials.failures.iter().cloned());
    graph.locate(&mut warnings);
    warnings.extend(materials.own_warnings());
    Ok(SingleFile { name: format!("{name}.html"), contents: page.into_bytes().into(), warnings })
}
