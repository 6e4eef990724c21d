//! Runs clang on one source file's buffer, away from the server's own thread.

use std::{
    cell::Cell,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, Sender},
    },
    thread::{self, JoinHandle},
};

use camino::Utf8PathBuf;
use rewave_tools::{Clang, Footprint, Interrupted, Level, Message, Request, Translation};

use super::{
    event::{Basis, Event, Key, Revision},
    wire::guarded,
};
use crate::changes::Follower;

pub(super) struct Job {
    pub(super) revision: Revision,
    pub(super) text: String,
    pub(super) target: Option<String>,
    pub(super) flags: Vec<String>,
}

pub(super) struct Translator {
    /// The number of the revision that is wanted. A clang at work on another is ended.
    wanted: Arc<AtomicU64>,
    worker: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl Translator {
    pub(super) fn start(path: Utf8PathBuf, events: Sender<Event>, follower: Follower<Key>) -> Self {
        let wanted = Arc::new(AtomicU64::new(0));
        let (jobs, queue) = mpsc::channel();
        let mut worker =
            Worker { clang: Clang::new(path), wanted: wanted.clone(), events, follower };
        let thread = thread::spawn(move || queue.iter().for_each(|job| worker.translate(&job)));
        Self { wanted, worker: Some((jobs, thread)) }
    }

    pub(super) fn submit(&self, job: Job) {
        self.wanted.store(job.revision.number, Relaxed);
        if let Some((jobs, _)) = &self.worker {
            _ = jobs.send(job);
        }
    }
}

/// Waits until clang has ended and its files are gone.
impl Drop for Translator {
    fn drop(&mut self) {
        self.wanted.store(0, Relaxed);
        if let Some((jobs, worker)) = self.worker.take() {
            drop(jobs);
            _ = worker.join();
        }
    }
}

/// What the translator's thread has.
struct Worker {
    clang: Clang,
    wanted: Arc<AtomicU64>,
    events: Sender<Event>,
    follower: Follower<Key>,
}

impl Worker {
    fn translate(&mut self, job: &Job) {
        let is_unwanted = || job.revision.number != self.wanted.load(Relaxed);
        if is_unwanted() {
            return;
        }
        let told = Cell::new(None);
        let tell = |translation: Translation| {
            // Errors that a whole compilation has only confirmed are no news.
            let last = told.replace(Some(translation.messages.clone()));
            if last.as_ref() != Some(&translation.messages) {
                _ = self.events.send(Event::Translated(job.revision, translation));
            }
        };
        let request = Request {
            flags: &job.flags,
            target: job.target.as_deref(),
            unsaved: Some(&job.text),
            is_repeated: true,
            must_load: false,
            is_unwanted: Some(&is_unwanted),
            on_likely_errors: Some(&tell),
        };
        let mut footprint = Footprint::default();
        match guarded(|| self.clang.translate(request, &mut footprint)) {
            Ok(translation) => tell(translation),
            Err(error) if error.is::<Interrupted>() => return,
            Err(error) => tell(failure(&error)),
        }
        self.follower.follow((job.revision.file, Basis::Translation), footprint);
    }
}

fn failure(error: &anyhow::Error) -> Translation {
    let text = format!("{error:#}");
    let message = Message { level: Level::Error, text, place: None, included_at: None };
    Translation { messages: vec![message], ..Translation::default() }
}
