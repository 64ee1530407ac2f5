//! Importing the materials of .blend files.

mod animation;
mod command;
mod cycles;
mod reading;
mod shown;
mod structure;
pub mod surfaces;
