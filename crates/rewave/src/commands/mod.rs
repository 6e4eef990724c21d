//! One module for each command.

pub(crate) mod build;
pub(crate) mod cache;
pub(crate) mod cc;
pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod doctor;
pub(crate) mod dump;
pub(crate) mod llc;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod watch;
pub(crate) mod why;
