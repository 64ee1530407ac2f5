//! GPU errors from outside our own guards, such as the window's, and the loss of the device. wgpu would otherwise panic.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use eframe::egui;

use super::Editor;
use super::jobs::Job;
use crate::diagnostic::Diagnostic;
use crate::render::Gpu;

pub struct Faults(Receiver<String>);

/// wgpu refuses to resize a window's surface while a worker submits, and gives that no type of its own.
fn is_resize(error: &str) -> bool {
    error.contains("Surface::configure")
}

impl Faults {
    pub fn catch(device: &wgpu::Device, ctx: egui::Context) -> Self {
        let (sender, errors) = mpsc::channel();
        device.on_uncaptured_error(Arc::new(move |error| {
            let error = error.to_string();
            is_resize(&error).then(|| ctx.request_repaint());
            _ = sender.send(error);
        }));
        Self(errors)
    }

    /// Has a refused resize tried again, which explains its frame's other errors. Returns any that it does not.
    pub fn take(&self, frame: &mut eframe::Frame) -> Option<Diagnostic> {
        let errors: Vec<String> = self.0.try_iter().collect();
        let Some(mut config) = frame.wgpu_surface_config().filter(|_| errors.iter().any(|error| is_resize(error)))
        else {
            let cause = errors.first()?.trim().lines().last()?.trim();
            return Some(Diagnostic::error(format!("the GPU could not draw the window: {cause}")));
        };
        // Any change has the surface configured again, and these two mean the same.
        config.desired_maximum_frame_latency = config.desired_maximum_frame_latency.xor(Some(2));
        frame.set_wgpu_surface_config(config);
        None
    }
}

impl Editor {
    /// The window cannot be drawn again, so the editor ends once all unsaved work is on disk.
    pub(super) fn end_after_loss(&mut self) {
        for document in self.documents.iter().filter(|document| document.has_unsaved()) {
            document.keep_for_recovery(&self.services, true);
        }
        let (sender, written) = mpsc::channel();
        self.services.jobs.run(Job::File, move || _ = sender.send(()), |_, ()| {});
        _ = written.recv();
        let problem = Gpu::lost().help("start Matsmith again, and your unsaved work will be there");
        if self.faults.is_some() {
            eprintln!("{problem}");
            let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Matsmith");
            dialog.set_description(problem.clause()).show();
            crate::live::exit_at_once(1);
        }
        self.report(Some(problem));
    }
}
