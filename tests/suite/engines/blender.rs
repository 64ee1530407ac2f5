//! Materials from .blend files, as an engine draws them, beside Cycles' pictures.

use glam::UVec2;
use matsmith::live::Shot;
use serde_json::json;

use super::lighting::{AMBIENT, described};
use super::site::{Runner, Site, shot};
use crate::blender::surfaces::{import, load, sun};
use crate::support::*;

/// The mean and the 99th percentile, in 255ths.
const BOUND: [f32; 2] = [2.0, 16.0];
/// An engine has only Lambert's model, which with the turned normal lights a little past the terminator. This keeps
/// that from getting worse unnoticed.
const ROUGH_DIFFUSE_MISS: [f32; 2] = [3.0, 21.0];

pub fn materials(runner: Runner) {
    let mut site = Site::new(runner);
    let folder = Folder::new();
    assert_eq!(import(&folder, "marble.blend")["unsupported"], json!([]));
    let shot = Shot { lights: vec![sun()], ..shot("sphere", true) };
    for material in ["unlit_marble", "lit_marble"] {
        let export = site.export(&load(&folder, material));
        let job = site.add(material, &export, &shot, json!({ "engine_lights": described(&shot.lights) }));
        site.expect_picture(material, job, 0, stored(repo(&format!("tests/blender/surfaces/{material}.exr"))));
    }
    import(&folder, "outdoors.blend");
    let shot = Shot { size: UVec2::splat(64), ..shot };
    for (material, bound) in [("bumped_clay", BOUND), ("rough_clay", ROUGH_DIFFUSE_MISS), ("sheared_clay", BOUND)] {
        let export = site.export(&load(&folder, material));
        let job =
            site.add(material, &export, &shot, json!({ "engine_lights": described(&shot.lights), "ambient": AMBIENT }));
        site.expect_within(material, job, stored(repo(&format!("tests/blender/surfaces/{material}.exr"))), bound);
    }
    site.check();
}
