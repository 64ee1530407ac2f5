//! A device can be lost at any time: to a driver's reset, an unplugged card or a shader that takes too long.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::Gpu;
use crate::diagnostic::Diagnostic;

#[derive(Debug, Default)]
pub(super) struct Health {
    loss: OnceLock<()>,
    /// An error from outside any guard, for the next one to report.
    stray: Mutex<Option<wgpu::Error>>,
}

impl Health {
    pub fn take_stray(&self) -> Option<wgpu::Error> {
        self.stray.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Gpu {
    /// Takes over the device's own callback, which a program that lends us its device may want for itself.
    pub fn watch_for_loss(&self, on_loss: impl Fn() + Send + 'static) {
        let health = self.health.clone();
        self.device.set_device_lost_callback(move |_, _| {
            _ = health.loss.set(());
            on_loss();
        });
    }

    /// wgpu would panic on them, and after a loss anything may give one.
    pub(super) fn keep_stray_errors(&self) {
        let health = self.health.clone();
        self.device.on_uncaptured_error(Arc::new(move |error| {
            health.stray.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        }));
    }

    pub fn is_lost(&self) -> bool {
        self.health.loss.get().is_some()
    }

    /// Asks the device itself, as its callback may wait for the work in its queue.
    pub fn check_device(&self) -> Result<(), Diagnostic> {
        let usage = wgpu::BufferUsages::MAP_WRITE;
        let probe = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: true };
        if self.device.create_buffer(&probe).get_mapped_range(..).is_err() {
            _ = self.health.loss.set(());
        }
        if self.is_lost() { Err(Self::lost()) } else { Ok(()) }
    }

    pub fn lost() -> Diagnostic {
        Diagnostic::error("the GPU device was lost").help("its driver was reset, or a shader ran for too long")
    }

    /// Lets finished work report back, and waits as `kind` says.
    pub fn poll(&self, kind: wgpu::PollType) -> Result<(), Diagnostic> {
        // wgpu has no error for a loss in the course of a wait, and panics.
        if !self.is_lost() && catch_unwind(AssertUnwindSafe(|| self.device.poll(kind))).is_err() {
            _ = self.health.loss.set(());
        }
        if self.is_lost() { Err(Self::lost()) } else { Ok(()) }
    }
}
