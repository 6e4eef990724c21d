//! Runs clang on one source file's buffer, away from the server's own thread.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
        mpsc::{self, Sender},
    },
    thread::{self, JoinHandle},
};

use camino::Utf8PathBuf;
use rewave_db::Cache;
use rewave_source::{Compiled, Goal, Request, Source};
use rewave_tools::{Footprint, Interrupted, Level, Message, Translation};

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
    pub(super) goal: Goal,
    pub(super) cache: Option<Cache>,
}

pub(super) struct Translator {
    /// The number of the revision that is wanted. A clang at work on another is ended.
    wanted: Arc<AtomicU64>,
    /// The user's line, from 1.
    cursor: Arc<AtomicU32>,
    worker: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl Translator {
    pub(super) fn start(path: Utf8PathBuf, events: Sender<Event>, follower: Follower<Key>) -> Self {
        let wanted = Arc::new(AtomicU64::new(0));
        let cursor = Arc::new(AtomicU32::new(1));
        let (jobs, queue) = mpsc::channel();
        let mut worker = Worker {
            source: Source::new(path),
            wanted: wanted.clone(),
            cursor: cursor.clone(),
            events,
            follower,
        };
        let thread = thread::spawn(move || queue.iter().for_each(|job| worker.translate(&job)));
        Self { wanted, cursor, worker: Some((jobs, thread)) }
    }

    /// To a line that is counted from 0.
    pub(super) fn move_cursor(&self, line: u32) {
        self.cursor.store(line.saturating_add(1), Relaxed);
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
    source: Source,
    wanted: Arc<AtomicU64>,
    cursor: Arc<AtomicU32>,
    events: Sender<Event>,
    follower: Follower<Key>,
}

impl Worker {
    fn translate(&mut self, job: &Job) {
        let number = job.revision.number;
        let wanted = self.wanted.clone();
        let is_unwanted = move || number != wanted.load(Relaxed);
        if is_unwanted() {
            return;
        }
        let told_errors = Mutex::new(None);
        let tell = |compiled: Compiled| {
            // Errors that a whole compilation has only confirmed are no news.
            let Translation { ir, messages, .. } = &compiled.translation;
            let mut told = told_errors.lock().unwrap_or_else(PoisonError::into_inner);
            let is_news = ir.is_some() || told.as_ref() != Some(messages);
            *told = ir.is_none().then(|| messages.clone());
            if is_news {
                _ = self.events.send(Event::Translated(job.revision, Box::new(compiled)));
            }
        };
        let request = Request {
            goal: job.goal,
            flags: &job.flags,
            target: job.target.as_deref(),
            unsaved: Some(&job.text),
            is_repeated: true,
            cache: job.cache.as_ref(),
            is_unwanted: Some(Arc::new(is_unwanted)),
            cursor: Some(&self.cursor),
            on_progress: Some(&tell),
            ..Request::default()
        };
        let mut footprint = Footprint::default();
        match guarded(|| self.source.compile(&request, &mut footprint)) {
            Ok(compiled) => tell(compiled),
            Err(error) if error.is::<Interrupted>() => return,
            Err(error) => tell(failure(&error)),
        }
        self.follower.follow((job.revision.file, Basis::Translation), footprint);
    }
}

fn failure(error: &anyhow::Error) -> Compiled {
    let text = format!("{error:#}");
    let message = Message { level: Level::Error, text, place: None, included_at: None };
    let translation = Translation { messages: vec![message], ..Translation::default() };
    Compiled { translation, ..Compiled::default() }
}
