//! `render`'s frame sequences and turntables.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use super::report;
use crate::assets::Encoding;
use crate::diagnostic::Diagnostic;
use crate::files::{self, Reads};
use crate::live::{Recorder, Shot};
use crate::render::{Camera, Moment};

/// In seconds, for a scene that has no loop.
const TURN: f32 = 4.0;

#[derive(clap::Args)]
pub struct Sequence {
    /// Write this many numbered frames, or with no number one loop of the scene. A run of # in the file's name is the number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: Option<Option<u32>>,
    /// Frames a second
    #[arg(long, default_value = "30", value_name = "N", value_parser = rate)]
    fps: f32,
    /// Write frames in which the camera goes once round the scene
    #[arg(long)]
    turntable: bool,
}

impl Sequence {
    /// Writes its frames, or without any the one picture.
    pub fn record(
        &self,
        mut recorder: Recorder,
        shot: &Shot,
        (output, inputs): (&Path, &Reads),
        encoding: Encoding,
    ) -> Result<(), Diagnostic> {
        let first = shot.moment(&recorder.show.set);
        let (duration, mut is_warned) = (recorder.show.set.duration(), false);
        let mut save = |moment: &Moment, path: &Path| {
            inputs.require_no_input(path)?;
            let picture = recorder.picture(moment)?;
            let warning = recorder.show.cut_loops(&picture).filter(|_| !std::mem::replace(&mut is_warned, true));
            report::problems(warning.as_slice());
            picture.save(path, encoding)
        };
        if self.frames.is_none() && !self.turntable {
            return save(&first, output);
        }
        let in_a_loop = (duration.unwrap_or(TURN) * self.fps).round().max(1.0) as u32;
        let (count, start) = (self.frames.flatten().unwrap_or(in_a_loop), shot.time.unwrap_or(0.0));
        let bar = report::progress(count.into(), "frames, {eta} left");
        for frame in 0..count {
            let turn = if self.turntable { TAU * frame as f32 / count as f32 } else { 0.0 };
            let camera = Camera { yaw: first.camera.yaw + turn, ..first.camera };
            let moment = Moment { camera, time: start + frame as f32 / self.fps, ..first.clone() };
            let path = files::absolute(&numbered(output, frame));
            files::require_within(files::folder_of(&path), &path)?;
            save(&moment, &path)?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        report::line(format_args!(
            "wrote {}, from {}",
            report::count(count as usize, "frame"),
            files::shown(&numbered(output, 0))
        ));
        Ok(())
    }
}

/// The number takes the place of the name's last run of `#`, or else goes before its ending.
fn numbered(output: &Path, frame: u32) -> PathBuf {
    let name = files::name_of(output);
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    let Some((before, after)) = stem.rsplit_once('#') else {
        return output.with_file_name(format!("{stem}_{frame:04}.{ending}"));
    };
    let start = before.trim_end_matches('#');
    let digits = before.len() - start.len() + 1;
    output.with_file_name(format!("{start}{frame:0digits$}{after}.{ending}"))
}

fn rate(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|rate| (0.01..=1000.0).contains(rate)).ok_or("give a number from 0.01 to 1000")
}
