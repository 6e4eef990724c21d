//! Builds the model from what is known of a program.
//!
//! The functions here look things up through the traits [`Program`], [`Totals`] and [`Source`]. In
//! `rewave-db` each lookup is a dependency of the query that calls, so they ask only for what they
//! need.

mod audit;
mod explanation;
mod figures;
mod foreign;
mod hints;
mod launch;
mod lookups;
mod places;
mod profile;
mod reached;
mod scratch;

pub use self::{
    audit::{each_finding, findings_by_rule},
    explanation::explanation,
    figures::{
        OwnCode, ReportPage, function_report, report, with_defects, with_hints, with_spills,
    },
    foreign::{defects, unknowns_by_component},
    hints::hints,
    launch::{foreign_launch, occupancy},
    lookups::{
        Alloca, Launch, Origin, Program, Source, SpillCode, Totals, Unknowns, WorkgroupBound,
    },
    places::{Places, TextPosition, places_in_image, source_lines},
    profile::{listing, local_listing},
};
