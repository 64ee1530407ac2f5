//! Files: their names and paths, reading them on the record, and writing them in one step.

mod names;
mod paths;
mod reads;
mod walk;
mod write;

pub use names::*;
pub use paths::*;
pub use reads::*;
pub use walk::*;
pub use write::*;
