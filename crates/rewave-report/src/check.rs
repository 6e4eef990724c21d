//! Holds reports against the budgets of `rewave.toml`, and against one another.

mod config;
mod diff;
mod named;
mod rule;
mod verdicts;

pub use self::{
    config::{Config, ConfigError},
    diff::{Change, Difference, differences},
    rule::Rule,
    verdicts::{Verdicts, Violation, broken_budgets, judge},
};
