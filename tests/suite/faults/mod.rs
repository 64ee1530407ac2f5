//! When the disk, the GPU or a stranger's graph works against us. Nothing may be lost.

#[cfg(unix)]
mod disk;
mod gpu;
mod strangers;
