//! Keeps a picture of each of some graphs current, on a thread of its own.
//!
//! A slow pipeline then never holds up the next shader, and only a graph's newest save is drawn.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::{Shot, Studio, Update, Watcher};
use crate::assets::Picture;
use crate::compile::Shader;
use crate::diagnostic::Problems;
use crate::files::{Changes, Reads};
use crate::graph::Graph;
use crate::render::Gpu;

#[derive(Debug)]
pub struct Pictures(Sender<Message>);

enum Message {
    Graph(PathBuf, Option<Subject>),
    Files(Changes),
}

struct Subject {
    graph: Arc<Graph>,
    shader: Arc<Shader>,
    /// Those that it names, drawn or not.
    images: Vec<PathBuf>,
    /// The images and meshes behind its last picture. `None` if it is due.
    reads: Option<Reads>,
}

impl Pictures {
    /// `on_picture` is called on the drawing thread, with the files that the picture was made from.
    pub fn start(
        studio: Studio,
        shot: Shot,
        watcher: Watcher,
        on_picture: impl FnMut(&Path, Result<Picture, Problems>, &Reads) + Send + 'static,
    ) -> Self {
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || run(studio, &shot, &watcher, &messages, on_picture));
        Self(sender)
    }

    /// A broken or removed graph keeps its last picture, and is not drawn until it builds again.
    pub fn graph_changed(&self, path: &Path, update: &Update) {
        let subject = match update {
            Update::Built(build) => build.graph.clone().zip(build.shader.clone()).map(|(graph, shader)| Subject {
                graph,
                shader,
                images: build.images().map(Path::to_owned).collect(),
                reads: None,
            }),
            Update::Removed => None,
        };
        _ = self.0.send(Message::Graph(path.to_owned(), subject));
    }

    pub fn files_changed(&self, changes: Changes) {
        _ = self.0.send(Message::Files(changes));
    }
}

fn run(
    mut studio: Studio,
    shot: &Shot,
    watcher: &Watcher,
    messages: &Receiver<Message>,
    mut on_picture: impl FnMut(&Path, Result<Picture, Problems>, &Reads),
) {
    let mut subjects: BTreeMap<PathBuf, Subject> = BTreeMap::new();
    loop {
        let is_busy = subjects.values().any(|subject| subject.reads.is_none());
        let message = match messages.try_recv() {
            Err(mpsc::TryRecvError::Empty) if is_busy => None,
            Ok(message) => Some(message),
            Err(_) => match messages.recv() {
                Ok(message) => Some(message),
                Err(_) => return,
            },
        };
        match message {
            Some(Message::Graph(path, Some(subject))) => _ = subjects.insert(path, subject),
            Some(Message::Graph(path, None)) => _ = subjects.remove(&path),
            Some(Message::Files(mut changes)) => {
                studio.forget(&mut changes);
                subjects
                    .values_mut()
                    .for_each(|subject| _ = subject.reads.take_if(|reads| reads.is_stale(&mut changes)));
            }
            None => {
                let Some((path, subject)) = subjects.iter_mut().find(|(_, subject)| subject.reads.is_none()) else {
                    continue;
                };
                let reads = subject.reads.insert(Reads::default());
                let mut picture = studio.picture(&subject.graph, &subject.shader, shot, reads);
                // Only once more, as this very graph may be what loses the device.
                if studio.gpu().is_lost()
                    && let Ok(gpu) = Gpu::new()
                {
                    studio = Studio::new(gpu);
                    picture = studio.picture(&subject.graph, &subject.shader, shot, reads);
                }
                subject.images.iter().for_each(|image| _ = reads.is_file(image));
                watcher.follow(reads);
                on_picture(path, picture, reads);
            }
        }
    }
}
