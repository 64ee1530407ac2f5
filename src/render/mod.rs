//! Drawing with wgpu: a list of passes over a list of objects, into a target. No window is needed.

mod camera;
mod film;
mod filters;
mod frame;
mod gpu;
mod lens;
mod loop_guard;
mod loss;
mod material;
mod pace;
mod painted;
mod pass;
mod program;
mod resources;
mod sheets;
mod show;
mod target;

pub use camera::Camera;
pub use film::{Film, STEPS_A_SECOND};
pub use gpu::Gpu;
pub use lens::Lens;
pub use material::{Material, SlotGear};
pub use pace::Pace;
pub use painted::PaintedTexture;
pub use pass::{Inputs, Light, MOST_EXTRA_LIGHTS, Object, Pass};
pub use program::{Destination, Program};
pub use resources::{GpuMesh, GpuTexture};
pub use show::{Moment, Outfit, Quality, Show, Step};
pub use target::Target;
