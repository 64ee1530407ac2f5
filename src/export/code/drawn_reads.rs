//! Reads of the textures that an engine draws: see [`DrawnTexture`].

use super::functions::StaticArgument;
use super::{Access, Writer};
use crate::compile::{Filter, SamplerDesc, TextureBinding, Wrap};
use crate::export::drawn::DrawnTexture;
use crate::graph::{Builtin, RenderTexture};

impl Writer<'_, '_> {
    /// A call to a function of `drawn_reads.wgsl`.
    pub(super) fn drawn_helper(&mut self, name: &str, arguments: &[&str]) -> String {
        self.call_helper(
            &format!("drawn__{name}"),
            vec![StaticArgument::Passed; arguments.len()],
            &arguments.join(", "),
        )
    }

    pub(super) fn read_drawn(
        &mut self,
        bound: &TextureBinding,
        source: RenderTexture,
        sampler: SamplerDesc,
        access: Access<'_>,
        is_for_alpha: bool,
    ) -> String {
        let source = match source {
            RenderTexture::Pass { id, .. } if self.depth_prepasses.contains(&id) => {
                RenderTexture::Builtin(Builtin::SceneDepth)
            }
            other => other,
        };
        let identifier = self.bindings.drawn_identifier(&source);
        let size = format!("msSize_{identifier}()");
        let read = |uv: &str, level: &str| format!("msRead_{identifier}({uv}, {level})");
        let reads_color = !is_for_alpha && !matches!(access, Access::Size { .. });
        if let Some(known) = self.drawn.iter_mut().find(|known| known.source == source) {
            known.reads_color |= reads_color;
        } else {
            let subject = bound.subject.clone();
            self.drawn.push(DrawnTexture { source, identifier: identifier.clone(), subject, reads_color });
        }
        let (uv, level) = match access {
            Access::Size { level } => return self.drawn_helper("size", &[&size, level]),
            Access::Load { texel, level } => {
                let centre = self.drawn_helper("centre", &[texel, &size, level]);
                return read(&centre, &self.language.float_of(level));
            }
            Access::Level { uv, level } => (uv, level.to_owned()),
            Access::Gradient { uv, across, down } => (uv, self.drawn_helper("level", &[across, down, &size])),
            Access::Sample { uv } => {
                let [across, down] = self.language.derivatives().map(|function| format!("{function}({uv})"));
                (uv, self.drawn_helper("level", &[&across, &down, &size]))
            }
        };
        let mut uv = match sampler.wrap {
            Wrap::Repeat => self.drawn_helper("repeated", &[uv]),
            Wrap::Mirror => self.drawn_helper("mirrored", &[uv]),
            Wrap::Clamp => uv.to_owned(),
        };
        if sampler.filter == Filter::Nearest {
            uv = self.drawn_helper("nearest", &[&uv, &size]);
        }
        read(&uv, &level)
    }
}
