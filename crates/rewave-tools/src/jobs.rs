//! The jobs that clang's driver would run, taken apart and run on their own.

mod job;
mod jobserver;
mod pipeline;
mod programs;

pub use self::{
    job::Job,
    jobserver::Jobserver,
    pipeline::{LINK_AFTERWARDS, Outcome, Pipeline, Step, Store, has_reading_directive},
    programs::identity,
};
