//! The shadows that exports cast in three.js, beside those of its own material on geometry that has really been moved.

use glam::UVec2;
use image::RgbImage;
use matsmith::live::Shot;
use serde_json::{Value as Json, json};

use super::site::{Runner, Site, shot};
use crate::support::*;

const SIDE: u32 = 96;
/// Of the pixels in the expected shadow, the share that may differ. The alpha map has 8 bits, which moves an edge.
const MAX_WRONG_SHARE: f32 = 0.02;

/// `shadows.js` has the same wave and stripes.
const FLAG: &str = "version = 1
    [params]
    amount = { type = 'float', default = 0 }
    cutoff = { type = 'float', default = 0 }
    [nodes]
    wave = { type = 'expression', code = 'a * vec3f(sin(4.0 * position.z), 0.3 * cos(position.x), position.x)', a = AMOUNT }
    stripes = { type = 'expression', code = 'fract(3.0 * uv.x)' }";
const MOVED: &str = "position_offset = '@wave'";
const CLIPPED: &str = "blend = 'clip'\nalpha = '@stripes'\ncutoff = '$cutoff'";
const DISCARDING_NODE: &str = "fn node(alpha: f32, cutoff: f32) -> f32 { if alpha < cutoff { discard; } return 1.0; }";

#[derive(Clone, Copy)]
struct Flag {
    title: &'static str,
    nodes: &'static str,
    /// What gives the wave's height.
    amount: &'static str,
    /// The output's type and inputs.
    output: &'static [&'static str],
}

const LIT: Flag = Flag { title: "lit", nodes: "", amount: "'$amount'", output: &["type = 'lit'", MOVED, CLIPPED] };
const ONLY_MOVED: Flag = Flag { title: "only moved", output: &["type = 'unlit'", MOVED], ..LIT };
const ONLY_CLIPPED: Flag = Flag {
    title: "only clipped",
    nodes: "sky = { type = 'ambient' }",
    output: &["type = 'custom_lit'\ncolor = '@sky.color'", CLIPPED],
    ..LIT
};
const DISCARDED: Flag = Flag {
    title: "a node that discards",
    nodes: "kept = { type = 'kept.wgsl', alpha = '@stripes', cutoff = '$cutoff' }",
    output: &["type = 'unlit'\ncolor = '@kept'"],
    ..LIT
};
const OUTLINED: Flag = Flag {
    title: "a mesh pass",
    nodes: "shell = { type = 'mesh_pass', color = 0, position_offset = [0.2, 0, 0] }",
    ..LIT
};
const REFRACTING: Flag = Flag {
    title: "reading the scene",
    nodes: "behind = { type = 'scene_color' }",
    output: &["type = 'unlit'\ncolor = '@behind.rgb'", MOVED, CLIPPED],
    ..LIT
};
const BLENDED: Flag = Flag {
    title: "blending, with a shadow",
    output: &["type = 'unlit'\ncolor = '@kept'\nblend = 'blend'\nalpha = 0.5\ncast_shadows = 'on'"],
    ..DISCARDED
};
const SHADOWLESS: Flag = Flag { title: "no shadow", output: &["type = 'unlit'\ncast_shadows = 'off'"], ..LIT };
const SPRITE: Flag = Flag { title: "a sprite's material", output: &["type = 'sprite'", MOVED, CLIPPED], ..LIT };
/// The flag flies off unless the pass and the shadow see the same time on the page's clock.
const MOVED_BY_A_PASS: Flag = Flag {
    title: "moved by a texture pass",
    nodes: "clock = { type = 'time' }
        both = { type = 'expression', code = 'vec3f(a, t, 0.0)', a = '$amount', t = '@clock' }
        stored = { type = 'texture_pass', color = '@both', size = 4 }
        read = { type = 'sample_texture', texture = '@stored', filter = 'nearest' }
        height = { type = 'expression', code = 's.x + 1000.0 * (t - s.y)', s = '@read', t = '@clock' }",
    amount: "'@height'",
    ..LIT
};

impl Flag {
    /// A frame that sets those of the parameters which the graph uses.
    fn frame(&self, amount: f32, cutoff: f32) -> Json {
        let mut values = json!({});
        if self.output.contains(&MOVED) {
            values["amount"] = amount.into();
        }
        if self.output.contains(&CLIPPED) || self.nodes.contains("$cutoff") {
            values["cutoff"] = cutoff.into();
        }
        json!({ "values": values, "expected": values })
    }

    /// Adds a job of two frames, between which the parameters change.
    fn add_to(&self, site: &mut Site, class: &str, light: &str, mut more: Json) -> usize {
        let folder = Folder::new();
        folder.write("kept.wgsl", DISCARDING_NODE);
        let head = FLAG.replace("AMOUNT", self.amount);
        let graph = folder.graph(&format!("{head}\n{}\n[output]\n{}\n", self.nodes, self.output.join("\n")));
        more["kind"] = "shadow".into();
        more["class"] = class.into();
        more["light"] = light.into();
        more["frames"] = json!([self.frame(0.25, 0.5), self.frame(-0.2, 0.25)]);
        let shot = Shot { size: UVec2::splat(SIDE), ..shot("quad", true) };
        site.add(&format!("{}, {class}, {light}", self.title), &site.export(&graph), &shot, more)
    }
}

fn add_common_jobs(site: &mut Site) {
    for (class, light) in [
        ("Mesh", "DirectionalLight"),
        ("Mesh", "SpotLight"),
        ("Mesh", "PointLight"),
        ("InstancedMesh", "PointLight"),
        ("SkinnedMesh", "SpotLight"),
        ("MorphedMesh", "DirectionalLight"),
        ("BatchedMesh", "SpotLight"),
    ] {
        LIT.add_to(site, class, light, json!({}));
    }
    for flag in [ONLY_MOVED, ONLY_CLIPPED, DISCARDED, OUTLINED, REFRACTING, BLENDED, SPRITE] {
        flag.add_to(site, "Mesh", "SpotLight", json!({}));
    }
}

fn check(site: &Site) {
    site.check();
    let mut wrong = Vec::new();
    for (number, job) in site.jobs.iter().enumerate() {
        for frame in 0..job["frames"].as_array().unwrap().len() {
            let [ours, expected] = [0, 1].map(|which| site.picture(number, 2 * frame + which));
            let shadowed = expected.pixels().filter(|pixel| pixel[0] < 64).count();
            assert!((200..SIDE.pow(2) as usize / 2).contains(&shadowed), "{}: {shadowed} in shadow", job["title"]);
            let differing = ours.pixels().zip(expected.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 64).count();
            let line = format!("{}, frame {frame}: {differing} pixels differ, of {shadowed} in shadow", job["title"]);
            println!("{line}");
            if differing as f32 > MAX_WRONG_SHARE * shadowed as f32 {
                let path = format!("{}/shadow_{:?}_{number}_{frame}.png", env!("CARGO_TARGET_TMPDIR"), site.runner);
                let pixel = |x: u32, y: u32| if x < SIDE { ours[(x, y)] } else { expected[(x - SIDE, y)] };
                RgbImage::from_fn(2 * SIDE, SIDE, pixel).save(&path).unwrap();
                wrong.push(format!("{line}; see {path}"));
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn in_webgl_shadows_follow_the_vertex_stage_and_clipping() {
    let mut site = Site::new(Runner::Three);
    add_common_jobs(&mut site);
    MOVED_BY_A_PASS.add_to(&mut site, "Mesh", "SpotLight", json!({}));
    // A job with a renderer of its own also shows that a renderer's first frame is right.
    LIT.add_to(&mut site, "Mesh", "PointLight", json!({ "renderer": { "logarithmicDepthBuffer": true } }));
    LIT.add_to(&mut site, "Mesh", "SpotLight", json!({ "renderer": {}, "own_callback": true }));
    for (change, light) in
        [("replace_material", "SpotLight"), ("own_depth_materials", "SpotLight"), ("own_depth_materials", "PointLight")]
    {
        let job = LIT.add_to(&mut site, "Mesh", light, json!({}));
        site.jobs[job]["frames"][1] = json!({ "values": {}, "change": change, "expected": {} });
    }
    check(&site);
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn in_webgpu_shadows_follow_the_vertex_stage_and_clipping() {
    let mut site = Site::new(Runner::WebGpu);
    add_common_jobs(&mut site);
    check(&site);
}

#[test]
#[ignore = "needs Chromium, Node.js and three.js"]
fn a_mesh_with_cast_shadow_casts_none_if_its_output_says_so() {
    for runner in [Runner::Three, Runner::WebGpu] {
        let mut site = Site::new(runner);
        let job = SHADOWLESS.add_to(&mut site, "Mesh", "SpotLight", json!({}));
        site.check();
        let [ours, plain] = [0, 1].map(|which| site.picture(job, which).pixels().filter(|pixel| pixel[0] < 64).count());
        assert!(ours == 0 && plain > 200, "{runner:?}: {ours} and {plain} in shadow");
    }
}
