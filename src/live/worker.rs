//! A thread that runs jobs in order, where the newest job of a kind wins.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

type Job<K> = (Option<K>, Box<dyn FnOnce() + Send>);

/// Dropping it waits for the jobs that are left.
#[derive(Debug)]
pub struct Worker<K> {
    jobs: Option<Sender<Job<K>>>,
    thread: Option<JoinHandle<()>>,
}

impl<K: PartialEq + Send + 'static> Worker<K> {
    pub fn start() -> Self {
        let (sender, jobs) = mpsc::channel::<Job<K>>();
        let thread = std::thread::spawn(move || {
            let mut queue: VecDeque<Job<K>> = VecDeque::new();
            while let Some(next) = queue.pop_front().or_else(|| jobs.recv().ok()) {
                queue.extend(jobs.try_iter());
                if next.0.is_none() || queue.iter().all(|(key, _)| *key != next.0) {
                    next.1();
                }
            }
        });
        Self { jobs: Some(sender), thread: Some(thread) }
    }

    /// One that is not waited for.
    pub fn detached() -> Self {
        let mut worker = Self::start();
        worker.thread = None;
        worker
    }

    /// A job that has not started is dropped when a later one has its key. One without a key always runs.
    pub fn run(&self, key: Option<K>, job: impl FnOnce() + Send + 'static) {
        if let Some(sender) = &self.jobs {
            _ = sender.send((key, Box::new(job)));
        }
    }
}

impl<K> Drop for Worker<K> {
    fn drop(&mut self) {
        self.jobs = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

/// Ends the program. An ordinary exit takes the GPU's driver apart, and so crashes if a
/// detached worker is still inside it.
pub fn exit_at_once(status: i32) -> ! {
    unsafe extern "C" {
        safe fn _exit(status: i32) -> !;
    }
    _exit(status)
}
