//! `rewave lsp`: the language server.
//!
//! One thread owns the documents and takes every change in order. Each question runs on a thread of
//! its own with a view, which the next change to its document cancels.
//!
//! The modules form layers, from the lowest:
//!
//! 1. `wire` sends and reads messages, and `extension` has those that are rewave's own.
//! 2. `client`, `settings`, `progress` and `event` each hold one thing that the server knows.
//! 3. `translator` runs clang, and `documents` keeps the open files and publishes their diagnostics.
//! 4. `requests` answers questions, and `server` sends each event to its place.

mod client;
mod documents;
mod event;
mod extension;
mod progress;
mod requests;
mod server;
mod settings;
mod translator;
mod wire;

use std::{
    process::ExitCode,
    sync::mpsc::{self, Sender},
    thread,
};

use anyhow::Result;

use self::{
    documents::Documents,
    event::{Event, Key},
    server::Server,
};
use crate::{changes::Changes, user_cache};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Neither read nor write the disk cache
    #[arg(long)]
    no_cache: bool,
    /// Some clients pass this; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(crate) fn serve(flags: &Options) -> Result<ExitCode> {
    // A server lives for days and mostly idles, so what an analysis frees goes back at once.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    // Linux would fill those gaps again, to make huge pages of them.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);

    let mut options = rewave_db::Options::default();
    options.cache = user_cache::open_for_editor(flags.no_cache)?;
    let (events, queue) = mpsc::channel();
    forward_messages(events.clone());
    // A client's own watching covers only its workspace, and not every client has any.
    let (changes, follower) = Changes::new();
    forward_changes(changes, events.clone());

    let documents = Documents::new(options, events.clone(), follower);
    let is_orderly = Server::new(documents, events).run(&queue);
    Ok(if is_orderly { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn forward_messages(events: Sender<Event>) {
    thread::spawn(move || {
        while let Some(message) = wire::receive() {
            events.send(Event::Client(message)).ok()?;
        }
        events.send(Event::Disconnected).ok()
    });
}

fn forward_changes(mut changes: Changes<Key>, events: Sender<Event>) {
    thread::spawn(move || {
        let mut keys = std::iter::repeat_with(|| changes.wait()).flatten();
        keys.try_for_each(|key| events.send(Event::Stale(key)).ok())
    });
}
