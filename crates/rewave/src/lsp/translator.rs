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
    Event,
    documents::{Basis, Key},
    guarded,
};
use crate::changes::Follower;

pub(super) struct Job {
    pub(super) generation: u64,
    pub(super) text: String,
    pub(super) target: Option<String>,
    pub(super) flags: Vec<String>,
}

pub(super) struct Translator {
    /// The generation that is wanted. A clang at work on another is ended.
    wanted: Arc<AtomicU64>,
    worker: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl Translator {
    pub(super) fn start(
        uri: String,
        path: Utf8PathBuf,
        events: Sender<Event>,
        follower: Follower<Key>,
    ) -> Self {
        let (wanted, (jobs, queue)) = (Arc::new(AtomicU64::new(0)), mpsc::channel::<Job>());
        let latest = wanted.clone();
        let work = move || {
            let mut clang = Clang::new(path);
            for job in queue.iter().filter(|job| job.generation == latest.load(Relaxed)) {
                let told = Cell::new(None);
                let tell = |translation: Translation| {
                    // Errors that a whole compilation has only confirmed are no news.
                    let last = told.replace(Some(translation.messages.clone()));
                    if last.as_ref() != Some(&translation.messages) {
                        let (uri, generation) = (uri.clone(), job.generation);
                        _ = events.send(Event::Translated { uri, generation, translation });
                    }
                };
                let request = Request {
                    flags: &job.flags,
                    target: job.target.as_deref(),
                    unsaved: Some(&job.text),
                    is_repeated: true,
                    is_unwanted: Some(&|| job.generation != latest.load(Relaxed)),
                    on_likely_errors: Some(&tell),
                };
                let mut footprint = Footprint::default();
                match guarded(|| clang.translate(request, &mut footprint)) {
                    Err(error) if error.is::<Interrupted>() => continue,
                    result => tell(result.unwrap_or_else(|error| failure(&error))),
                }
                follower.follow((uri.clone(), Basis::Translation), footprint);
            }
        };
        Self { wanted, worker: Some((jobs, thread::spawn(work))) }
    }

    pub(super) fn submit(&self, job: Job) {
        self.wanted.store(job.generation, Relaxed);
        if let Some((jobs, _)) = &self.worker {
            _ = jobs.send(job);
        }
    }
}

fn failure(error: &anyhow::Error) -> Translation {
    let text = format!("{error:#}");
    let message = Message { level: Level::Error, text, place: None, included_at: None };
    Translation { messages: vec![message], ..Translation::default() }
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
