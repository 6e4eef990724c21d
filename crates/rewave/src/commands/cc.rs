//! `rewave cc`: a launcher in front of a HIP compiler.

mod budgets;
mod native;

use std::{
    ffi::OsString,
    io::{self, Write},
    process::{Command, ExitCode},
};

use anyhow::{Context, Result};
use rewave_cc::{BackEnd, Compiled, Failure, Launcher, Reason, tally};
use rewave_db::Cache;

use crate::{diagnostics::show_warning, output::save, user_cache};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Who generates the device's code
    #[arg(long, value_enum, default_value_t = Engine::Llvm)]
    engine: Engine,
    /// The compiler and its arguments
    #[arg(
        value_name = "COMPILER",
        required = true,
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Engine {
    /// The compiler itself
    Llvm,
    /// rewave's own back end
    Native,
}

pub(crate) fn launch(options: &Options) -> Result<ExitCode> {
    let cache = user_cache::open(false)?;
    match compile(options, cache.as_ref()) {
        Ok((launcher, compiled)) => finish(&launcher, &compiled),
        Err(Failure::Refused(diagnostics)) => {
            _ = io::stderr().write_all(diagnostics.as_bytes());
            Ok(ExitCode::FAILURE)
        }
        Err(Failure::PassOn(reason)) => {
            if let Some(cache) = &cache {
                // The count is only advice.
                _ = tally::count(cache.folder(), &reason);
            }
            let is_compiled = !matches!(reason, Reason::NoObject | Reason::CompilerError);
            if options.engine == Engine::Native && is_compiled {
                show_warning(&format!(
                    "this command goes to the compiler as it is, since {reason}"
                ));
            }
            pass_on(&options.command)
        }
    }
}

fn compile(options: &Options, cache: Option<&Cache>) -> Result<(Launcher, Compiled), Failure> {
    let words = options.command.iter().map(|word| word.to_str().map(String::from));
    let words: Vec<_> = words.collect::<Option<_>>().ok_or(Reason::NotUnicode)?;
    let launcher = Launcher::new(&words[0], &words[1..])?;
    let generate = |target: &str, ir| native::generate(launcher.source(), target, ir, cache);
    let back_end = (options.engine == Engine::Native).then_some::<BackEnd<'_>>(&generate);
    let compiled = launcher.compile(cache, back_end)?;
    Ok((launcher, compiled))
}

/// The object is written last, so that a build does not take a file that failed for up to date.
fn finish(launcher: &Launcher, compiled: &Compiled) -> Result<ExitCode> {
    _ = io::stderr().write_all(compiled.messages.as_bytes());
    let broken = budgets::check(launcher, &compiled.code_objects)?;
    if !broken.is_empty() {
        _ = io::stderr().write_all(broken.as_bytes());
        return Ok(ExitCode::FAILURE);
    }
    if let Some((path, depfile)) = launcher.depfile_path().zip(compiled.depfile.as_ref()) {
        save(path.into(), depfile)?;
    }
    save(launcher.object_path().into(), &compiled.object)?;
    Ok(ExitCode::SUCCESS)
}

fn pass_on(words: &[OsString]) -> Result<ExitCode> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    become_process(command).with_context(|| format!("cannot run {}", words[0].display()))
}

/// Its streams, signals and exit status are then the compiler's own.
#[cfg(unix)]
fn become_process(mut command: Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn become_process(mut command: Command) -> io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}
