//! A graph as another engine's shader, material and textures.

mod claim;
mod code;
mod design;
mod godot;
mod images;
mod painter;
mod sheet;
mod three;
mod unity;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{self, Reads};
use crate::graph::Graph;
use crate::library::Library;
pub use claim::Claim;
use code::Dialect;
use design::Design;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Engine {
    Godot,
    Unity,
    Painter,
    Three,
}

impl Engine {
    pub fn title(self) -> &'static str {
        ["Godot", "Unity", "Substance Painter", "three.js"][self as usize]
    }

    fn exporter(self) -> &'static dyn Exporter {
        match self {
            Self::Godot => &godot::Godot,
            Self::Unity => &unity::Unity,
            Self::Painter => &painter::Painter,
            Self::Three => &three::Three,
        }
    }
}

/// One engine: how its shaders say things, and the files that it wants.
trait Exporter: Dialect {
    /// The files of a shader and of its default material, but for the images.
    fn shader(&self, design: &Design) -> Result<Vec<File>, Diagnostic>;

    /// Those of one more material of `shader`. Its design differs only in its name, values and images.
    fn material(&self, shader: &Design, material: &Design) -> Result<Vec<File>, Diagnostic>;
}

/// A file's name and contents.
type File = (String, Vec<u8>);

/// All that one graph or material comes to. Nothing has been written yet.
#[derive(Clone, Debug, Default)]
pub struct Export {
    /// By name. A material's include those of its graph's shader.
    pub files: BTreeMap<String, Vec<u8>>,
    pub warnings: Vec<Diagnostic>,
    pub reads: Reads,
}

impl Export {
    /// A material shares its graph's shader, unless it changes something that is compiled in.
    ///
    /// `reads` gets every file that it depends on, even if it fails.
    pub fn of(
        graph: &Graph,
        name: &str,
        engine: Engine,
        library: &Library,
        reads: &mut Reads,
    ) -> Result<Self, Problems> {
        let own = Design::of(graph, name, engine, library, reads)?;
        let base = graph.base().and_then(|base| {
            let name = files::document_name(base.path()?).filter(|base| base != name)?;
            Design::of(base, &name, engine, library, reads).ok().filter(|base| base.has_shader_of(&own))
        });
        let exporter = engine.exporter();
        let (files, own) = match &base {
            Some(base) => {
                let own = own.sharing_images_of(base);
                ([exporter.shader(base)?, exporter.material(base, &own)?].concat(), own)
            }
            None => (exporter.shader(&own)?, own),
        };
        let textures = base.iter().chain([&own]).flat_map(|design| &design.textures);
        let images = textures.map(|texture| (texture.image.file.clone(), texture.image.bytes.to_vec()));
        let mut named = BTreeMap::new();
        for (name, bytes) in files.into_iter().chain(images) {
            if named.get(&name).is_some_and(|other| *other != bytes) {
                return Err(claim::shared_name(&name).into());
            }
            named.insert(name, bytes);
        }
        Ok(Self { files: named, warnings: own.warnings, reads: reads.clone() })
    }

    /// Returns the files that were new or different. One that the export was made from is never replaced.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        if let Some(problem) = Claim::conflicts(&[&Claim::of(self, folder)]).pop().flatten() {
            return Err(problem);
        }
        files::write_within(folder, self.files_in(folder))
    }

    /// Each file's path in `folder`, with its contents.
    pub fn files_in(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, &[u8])> {
        self.files.iter().map(move |(name, bytes)| (files::absolute(&folder.join(name)), bytes.as_slice()))
    }
}
