//! `rewave dump`: shows one function at a stage of the back end.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rewave_db::Stage;

use crate::input::Input;

const STAGES: [(&str, Stage); 10] = [
    ("ir", Stage::Ir),
    ("rewrite", Stage::Rewrite),
    ("info", Stage::Info),
    ("lower", Stage::Lower),
    ("optimise", Stage::Optimise),
    ("order", Stage::Order),
    ("select", Stage::Select),
    ("sgprs", Stage::Sgprs),
    ("vgprs", Stage::Vgprs),
    ("code", Stage::Code),
];

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    input: Input,
    /// The function's symbol, without `@`
    function: String,
    /// What to show, in the order of the passes
    #[arg(long, default_value = "code", value_parser = stage_parser())]
    stage: Stage,
}

fn stage_parser() -> impl TypedValueParser<Value = Stage> {
    PossibleValuesParser::new(STAGES.map(|(name, _)| name)).try_map(|name| {
        STAGES.iter().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or("no such stage")
    })
}

pub(crate) fn dump(options: &Options) -> Result<ExitCode> {
    let (snapshot, is_sound) = options.input.analyse()?;
    io::stdout().write_all(snapshot.dump(&options.function, options.stage)?.as_bytes())?;
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
