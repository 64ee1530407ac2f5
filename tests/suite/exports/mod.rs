//! The exporters, each against its engine's compiler or a stand-in for it.

pub mod cases;
mod command;
mod extents;
pub mod gltf;
mod gltf_geometry;
mod godot;
pub mod html;
mod images;
mod painter;
mod scenes;
pub mod spirv;
pub mod three;
mod unity;
pub mod webgpu;
