//! Which F-curves act on a node tree, and the scene's frames.

use super::{Reader, fcurves};
use crate::import::blender::animation::curves::{FCurve, Input, Strip};
use crate::import::blender::document::Timeline;
use crate::import::blender::file::{BlendFile, Record};

const HAS_SOLO_TRACK: i32 = 1;
const NLA_IS_OFF: i32 = 1 << 1;
const TRACK_MUTED: i32 = 1 << 2;
const TRACK_SOLO: i32 = 1 << 3;
const STRIP_HAS_OWN_CURVES: i32 = 1 << 5 | 1 << 6;
const STRIP_REVERSED: i32 = 1 << 11;
const STRIP_MUTED: i32 = 1 << 12;
const REPLACE: i32 = 0;
const EXTEND_HOLD: i32 = 0;
const EXTEND_NOTHING: i32 = 2;
const BLENDED: &str = "the NLA blends its action by a mode other than Replace";

/// That of the scene that was open. A file without one has Blender's defaults.
pub fn timeline(file: &BlendFile) -> Timeline {
    let open = file.datablocks(b"GLOB").next().and_then(|global| global.datablock("curscene"));
    let Some(render) = open.or_else(|| file.datablocks(b"SC").next()).and_then(|scene| scene.inner("r")) else {
        return Timeline::default();
    };
    let sane = |number: f32| Some(number).filter(|number| (1e-3..1e5).contains(number));
    let [start, end, current] = ["sfra", "efra", "cfra"].map(|name| render.int(name).clamp(-1 << 20, 1 << 20) as f32);
    let rate = sane(render.int("frs_sec") as f32 / render.float("frs_sec_base")).unwrap_or(Timeline::default().rate);
    // Time Stretching.
    let stretch = sane(render.float("framelen")).unwrap_or(1.0);
    Timeline {
        start: stretch * start,
        length: stretch * (end - start + 1.0).max(1.0),
        current: stretch * (current + render.float("subframe").clamp(0.0, 1.0)),
        rate: stretch * rate,
    }
}

impl Reader {
    /// The curves of a `bNodeTree` of the file `file`, each after those that it overrides.
    pub(super) fn curves(&mut self, file: usize, tree: Record) -> Vec<FCurve> {
        let Some(data) = tree.follow("adt") else { return Vec::new() };
        let has_solo = data.flag("flag", HAS_SOLO_TRACK);
        let plays = |track: &Record| {
            let is_on = if has_solo { track.flag("flag", TRACK_SOLO) } else { !track.flag("flag", TRACK_MUTED) };
            is_on && !data.flag("flag", NLA_IS_OFF)
        };
        let mut curves = Vec::new();
        for track in data.list("nla_tracks").filter(plays) {
            let strips = Vec::from_iter(track.list("strips").filter(|strip| !strip.flag("flag", STRIP_MUTED)));
            for record in &strips {
                let input = || match strips.len() {
                    1 => strip(*record).map(Input::Strip),
                    _ => Err("its NLA track has more than one strip".to_owned()),
                };
                curves.extend(self.action(file, record.datablock("act"), record.int("action_slot_handle"), input));
            }
        }
        if !has_solo {
            let replaces = data.int("act_blendmode") == REPLACE;
            let input = || if replaces { Ok(Input::Frame) } else { Err(BLENDED.to_owned()) };
            curves.extend(self.action(file, data.datablock("action"), data.int("slot_handle"), input));
        }
        for curve in data.list("drivers") {
            let driver = curve.follow("driver");
            curves
                .extend(driver.and_then(|driver| fcurves::read(curve, || Ok(Input::Driver(fcurves::driver(driver))))));
        }
        curves
    }

    /// The curves that an action has for a slot. Before 4.4 it had one list for all of its users.
    fn action(
        &mut self,
        file: usize,
        action: Option<Record>,
        slot: i32,
        input: impl Fn() -> Result<Input, String>,
    ) -> Vec<FCurve> {
        let found = action.map(|action| self.libraries.resolve(file, action)).filter(|found| !found.is_missing);
        let Some(place) = found.map(|found| found.place) else { return Vec::new() };
        let file = self.libraries.file(place.file);
        let Some(action) = file.blend.datablock(place.index) else { return Vec::new() };
        let curves = if action.int("layer_array_num") == 0 {
            Vec::from_iter(action.list("curves"))
        } else {
            let bags =
                pointed_at(action, "strip_keyframe_data_array").flat_map(|data| pointed_at(data, "channelbag_array"));
            bags.filter(|bag| bag.int("slot_handle") == slot).flat_map(|bag| pointed_at(bag, "fcurve_array")).collect()
        };
        curves.into_iter().filter_map(|curve| fcurves::read(curve, &input)).collect()
    }
}

fn pointed_at<'f>(record: Record<'f>, pointers: &'static str) -> impl Iterator<Item = Record<'f>> {
    record.addresses(pointers).filter_map(move |address| record.at(address))
}

/// The error is why it cannot be carried over.
fn strip(record: Record) -> Result<Strip, String> {
    let [start, end, action_start, action_end, scale, blend_in, blend_out] =
        ["start", "end", "actstart", "actend", "scale", "blendin", "blendout"].map(|name| record.float(name));
    if record.int("blendmode") != REPLACE {
        return Err(BLENDED.to_owned());
    } else if record.flag("flag", STRIP_HAS_OWN_CURVES) {
        return Err("its NLA strip has Animated Influence or Animated Strip Time".to_owned());
    } else if scale == 0.0 {
        return Err("its NLA strip has a scale of 0".to_owned());
    }
    Ok(Strip {
        start,
        end,
        action_start,
        action_end: if action_end > action_start { action_end } else { action_start + 1.0 },
        scale: scale.abs(),
        is_reversed: record.flag("flag", STRIP_REVERSED),
        blend_in,
        blend_out,
        holds_start: record.int("extendmode") == EXTEND_HOLD,
        holds_end: record.int("extendmode") != EXTEND_NOTHING,
    })
}
