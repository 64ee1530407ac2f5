//! Samples, loads and size queries of textures.

use naga::{Expression, Handle, ImageQuery, SampleLevel, ScalarKind};

use super::functions::{Scope, StaticArgument};
use super::{Access, Layout, Writer};
use crate::compile::{Filter, MAX_ANISOTROPY, SamplerDesc, Wrap};
use crate::library::TextureShape;

impl<'w> Writer<'w, '_> {
    /// The index of the exported texture for an image, or `None` if the engine cannot support it.
    fn texture(
        &mut self,
        image: StaticArgument,
        sampler: Option<StaticArgument>,
        chooses_level: bool,
    ) -> Option<usize> {
        let reflection = &self.shader.reflection;
        let bound = match image {
            StaticArgument::Image(image) => &reflection.textures[image],
            StaticArgument::File(file) => return Some(file),
            _ => return None,
        };
        if bound.texture.image.drawn().is_some() {
            self.refuse("a pass's texture as a cube, an array or a 3D texture");
            return None;
        }
        let SamplerDesc { filter, wrap, wrap_down, slot_filter } = match sampler {
            Some(StaticArgument::Sampler(sampler)) => reflection.samplers[sampler].desc,
            _ if let Some(known) = self.bindings.any_of(bound) => return Some(known),
            _ => bound.sampler,
        };
        let filter = slot_filter.map(|own| own.magnify).filter(|&own| own == Filter::Nearest).unwrap_or(filter);
        // With a mode for each axis, `read_image` wraps the UV itself.
        let wrap = if wrap_down.is_some() { Wrap::Repeat } else { wrap };
        let found = self.bindings.sampled(bound, filter, wrap, chooses_level, self.reads);
        let (position, warning) = found.map_err(|problem| self.report(problem)).ok()?;
        if let Some(warning) = warning {
            self.report(warning);
        }
        Some(position)
    }

    pub(super) fn is_layer_atlas(&self, image: StaticArgument) -> bool {
        let StaticArgument::Image(image) = image else { return false };
        !matches!(self.shader.reflection.textures[image].texture.shape, TextureShape::Flat | TextureShape::Environment)
    }

    pub(super) fn read_layer_atlas(
        &mut self,
        scope: &mut Scope<'w>,
        handle: Handle<Expression>,
        image: Handle<Expression>,
    ) -> String {
        let read = &scope.function.expressions[handle];
        let language = self.language;
        let sampler = if let Expression::ImageSample { sampler, .. } = *read {
            Some(scope.static_argument(sampler))
        } else {
            None
        };
        let Some(position) = self.texture(scope.static_argument(image), sampler, false) else { return String::new() };
        let Layout::LayerAtlas(atlas) = self.bindings.texture(position).layout else { return String::new() };
        let [size, form] = atlas
            .arguments()
            .map(|[x, y, z, w]| format!("{}({x}, {y}, {z}, {w})", language.vector(ScalarKind::Sint, 4)));
        let refused = "this way of reading a cube, array or 3D texture";
        match *read {
            Expression::ImageSample { coordinate, array_index, level, gather: None, offset: None, .. } => {
                let mut at = self.expression(scope, coordinate);
                if let Some(layer) = array_index {
                    let layer = language.float_of(&self.expression(scope, layer));
                    at = format!("{}({at}, {layer})", language.vector(ScalarKind::Float, 3));
                }
                let (method, arguments) = match level {
                    SampleLevel::Auto => ("sample", vec![at, size, form]),
                    SampleLevel::Zero => ("level", vec![at, "0.0".to_owned(), size, form]),
                    SampleLevel::Exact(level) => ("level", vec![at, self.expression(scope, level), size, form]),
                    SampleLevel::Bias(_) | SampleLevel::Gradient { .. } => return self.refuse(refused),
                };
                let shape = match atlas.shape {
                    TextureShape::Cube => "cube",
                    TextureShape::Array => "array",
                    _ => "volume",
                };
                let static_args =
                    [vec![StaticArgument::File(position); 2], vec![StaticArgument::Passed; arguments.len()]].concat();
                self.call_helper(&format!("{shape}__{method}"), static_args, &arguments.join(", "))
            }
            Expression::ImageQuery { query: ImageQuery::Size { level }, .. } => {
                let level = level.map_or("0".to_owned(), |level| language.int_of(&self.expression(scope, level)));
                let all =
                    self.call_helper("layers__size", vec![StaticArgument::Passed; 2], &format!("{size}, {level}"));
                if atlas.shape == TextureShape::Volume { all } else { all + ".xy" }
            }
            Expression::ImageQuery { query: ImageQuery::NumLayers, .. } => format!("{}u", atlas.planes),
            _ => self.refuse(refused),
        }
    }

    /// A call to one of the module's WGSL helper functions, which is translated on first use.
    pub(super) fn call_helper(&mut self, name: &str, static_args: Vec<StaticArgument>, arguments: &str) -> String {
        let sprite = self.sprite_parameter(&static_args).map(|sprite| format!(", {}", sprite.name)).unwrap_or_default();
        let Some(function) = self.function_named(name) else { return String::new() };
        let was_in_helper = std::mem::replace(&mut self.is_in_helper, true);
        let name = self.function(function, static_args);
        self.is_in_helper = was_in_helper;
        format!("{name}({arguments}{sprite})")
    }

    /// A call to a function of `anisotropy.wgsl`, or for a clipped surface of `cutout.wgsl`.
    fn anisotropic_read(&mut self, texture: usize, method: &str, coordinates: &[&str]) -> String {
        let scales = self.bindings.texture(texture).coverage_scales;
        let mut arguments = vec![format!("{MAX_ANISOTROPY}.0")];
        arguments.extend(coordinates.iter().map(|&text| text.to_owned()));
        let vector = self.language.vector(ScalarKind::Float, 4);
        let tables = scales.iter().flat_map(|scales| [&scales.at_centres, &scales.between]);
        for four in tables.flat_map(|table| table.as_chunks::<4>().0) {
            arguments.push(format!("{vector}({})", four.map(|scale| format!("{scale:.3}")).join(", ")));
        }
        let static_args =
            [vec![StaticArgument::File(texture); 2], vec![StaticArgument::Passed; arguments.len()]].concat();
        let family = if scales.is_some() { "cutout" } else { "anisotropic" };
        self.call_helper(&format!("{family}__{method}"), static_args, &arguments.join(", "))
    }

    pub(super) fn read_image(&mut self, scope: &mut Scope<'w>, handle: Handle<Expression>) -> String {
        let int = |writer: &mut Self, scope: &mut Scope<'w>, value: Option<Handle<Expression>>| match value {
            Some(value) if writer.shape(scope, value).0 == ScalarKind::Sint => writer.expression(scope, value),
            Some(value) => format!(
                "{}({})",
                writer.language.vector(ScalarKind::Sint, writer.shape(scope, value).1),
                writer.expression(scope, value)
            ),
            None => "0".to_owned(),
        };
        let is_for_alpha = scope.read_for_alpha.take() == Some(handle);
        let (first, second, third);
        let (image, sampler, access) = match scope.function.expressions[handle] {
            Expression::ImageSample {
                image,
                sampler,
                coordinate,
                level,
                gather: None,
                offset: None,
                clamp_to_edge: false,
                ..
            } => {
                first = self.expression(scope, coordinate);
                let access = match level {
                    SampleLevel::Auto => Access::Sample { uv: &first },
                    SampleLevel::Zero => Access::Level { uv: &first, level: "0.0" },
                    SampleLevel::Exact(level) => {
                        second = self.expression(scope, level);
                        Access::Level { uv: &first, level: &second }
                    }
                    SampleLevel::Gradient { x, y } => {
                        second = self.expression(scope, x);
                        third = self.expression(scope, y);
                        Access::Gradient { uv: &first, across: &second, down: &third }
                    }
                    SampleLevel::Bias(_) => return self.refuse("a sample with a bias"),
                };
                (image, Some(scope.static_argument(sampler)), access)
            }
            Expression::ImageLoad { image, coordinate, level, .. } => {
                first = int(self, scope, Some(coordinate));
                second = int(self, scope, level);
                (image, None, Access::Load { texel: &first, level: &second })
            }
            Expression::ImageQuery { image, query: ImageQuery::Size { level } } => {
                first = int(self, scope, level);
                (image, None, Access::Size { level: &first })
            }
            _ => return self.refuse("this way of reading a texture"),
        };
        let image = scope.static_argument(image);
        let reflection = &self.shader.reflection;
        if let StaticArgument::Image(image) = image
            && let Some(source) = reflection.textures[image].texture.drawn()
        {
            let bound = &reflection.textures[image];
            let sampler = match sampler {
                Some(StaticArgument::Sampler(sampler)) => reflection.samplers[sampler].desc,
                _ => bound.sampler,
            };
            return self.read_drawn(bound, source, sampler, access, is_for_alpha);
        }
        let chooses_level = matches!(access, Access::Level { .. } | Access::Size { .. });
        let Some(position) = self.texture(image, sampler, chooses_level) else { return String::new() };
        if matches!(access, Access::Level { level, .. } if level != "0.0") {
            self.bindings.note_level_read(position);
        }
        let (wrapped, rates);
        let mut access = access;
        if let Some(StaticArgument::Sampler(sampler)) = sampler
            && let SamplerDesc { wrap, wrap_down: Some(wrap_down), .. } = reflection.samplers[sampler].desc
            && let Access::Sample { uv } | Access::Level { uv, .. } | Access::Gradient { uv, .. } = access
        {
            let size = self.dialect.read_texture(self.bindings.texture(position), Access::Size { level: "0" });
            let [across, down] = [wrap, wrap_down].map(|mode| (mode as usize).to_string());
            wrapped = self.drawn_helper("wrapped", &[uv, &size, &across, &down]);
            rates = self.language.derivatives().map(|function| format!("{function}({uv})"));
            access = match access {
                Access::Level { level, .. } => Access::Level { uv: &wrapped, level },
                Access::Gradient { across, down, .. } => Access::Gradient { uv: &wrapped, across, down },
                _ => Access::Gradient { uv: &wrapped, across: &rates[0], down: &rates[1] },
            };
        }
        let texture = self.bindings.texture(position);
        let file = StaticArgument::File(position);
        let takes_taps =
            texture.filter == Filter::Anisotropic && !texture.is_sprite && !self.dialect.filters_anisotropically();
        let with_passed = |count: usize| [vec![file; 2], vec![StaticArgument::Passed; count]].concat();
        let (helper, static_args, arguments) = match (texture.layout, access) {
            (Layout::Plain, Access::Sample { uv }) if takes_taps => {
                return self.anisotropic_read(position, "sample", &[uv]);
            }
            (Layout::Plain, Access::Gradient { uv, across, down }) if takes_taps => {
                return self.anisotropic_read(position, "grad", &[uv, across, down]);
            }
            (Layout::Atlas | Layout::Panoramas, Access::Level { uv, level }) if image != file => {
                let helper = if texture.layout == Layout::Atlas { "atlas_level" } else { "panorama_level" };
                (helper, with_passed(2), format!("{uv}, {level}"))
            }
            (Layout::Plain, Access::Sample { uv }) if texture.is_matcap => {
                ("matcap__sample", with_passed(1), uv.to_owned())
            }
            (Layout::Atlas, Access::Size { level }) if image != file => {
                ("atlas_size", vec![file, StaticArgument::Passed], level.to_owned())
            }
            (Layout::Panoramas, _) if image != file => return self.refuse("this way of reading an environment"),
            _ => {
                self.bound.insert(texture.identifier.clone());
                return self.dialect.read_texture(texture, access);
            }
        };
        self.call_helper(helper, static_args, &arguments)
    }
}
