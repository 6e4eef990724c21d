//! The plain data that hosts give and get. Nothing here knows salsa.

mod diagnostic;
mod errors;
mod options;
mod outline;
mod spirv;

pub use rewave_report::{
    AccessCause, Cycle, Defect, DefectKind, Explanation, Frame, FunctionChange, FunctionKind,
    FunctionReport, Generator, HintedAccess, Hints, Instruction, LdsStep, LdsUse, Limiter, Listing,
    LiveValue, Maxima, Maximum, NextWave, Occupancy, Paragraph, Peak, Place, RegisterCap,
    RegisterFile, Report, Resources, Site, SourceLine, SpillSite, Spills, StackArray, Target,
    UnknownTarget, WhatIf,
};

pub use self::{diagnostic::*, errors::*, options::*, outline::*, spirv::*};
