//! The commands, and the exit status of each.

use std::{
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::{
    commands::{self, build, check, diff, dump, report, run, watch, why},
    diagnostics,
    input::Input,
    lsp,
};

#[derive(Parser)]
#[command(version, about, defer = true)]
enum Command {
    /// Compile a module
    Build(build::Options),
    /// Show the registers, stack, LDS and occupancy of every kernel and function
    Report(report::Options),
    /// Explain what limits a function's occupancy and what fills its scratch
    Why(why::Options),
    /// Fail on broken budgets, regressions and unsafe kernels
    Check(check::Options),
    /// Compare the figures of two inputs or saved reports
    Diff(diff::Options),
    /// Show one function at a stage of the back end
    Dump(dump::Options),
    /// Run kernels in the simulator
    Run {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: run::Options,
    },
    /// Build, then rebuild on every save
    Watch(watch::Options),
    /// Run the language server on standard input and output
    Lsp(lsp::Options),
    /// Run a HIP compiler, and reuse the code of the kernels that have not changed
    Cc(commands::cc::Options),
    /// Compile with llc's flags, in place of llc
    Llc(commands::llc::Options),
    /// Show or clear the disk cache
    Cache(commands::cache::Options),
    /// Show which tools, headers and device libraries are found, and how to get the rest
    Doctor(commands::doctor::Options),
    /// Print a script that completes rewave's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs a command line, which starts with the program's name. It takes over the process's signals,
/// and may end the process.
pub fn run(command_line: Vec<OsString>) -> ExitCode {
    // Without this, a signal only leaves temporary files behind.
    _ = rewave_tools::cleanup::on_signals();
    execute(Command::parse_from(marked(command_line))).unwrap_or_else(|error| {
        if let Some(usage) = error.downcast_ref::<clap::Error>() {
            usage.exit();
        }
        // A reader such as `head` has seen enough.
        if error
            .downcast_ref()
            .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        diagnostics::show_failure(&error);
        ExitCode::FAILURE
    })
}

/// The command line, with whatever follows `--` marked as clang's.
fn marked(command_line: Vec<OsString>) -> Vec<OsString> {
    // A compiler's own command line goes to it as it is.
    if command_line.get(1).is_some_and(|command| command == "cc") {
        return command_line;
    }
    let mut given = command_line.into_iter();
    let mut arguments: Vec<_> = given.by_ref().take_while(|argument| argument != "--").collect();
    arguments.extend(given.map(|flag| OsString::from_iter(["--clang-arg=".into(), flag])));
    arguments
}

fn execute(command: Command) -> Result<ExitCode> {
    match command {
        Command::Build(options) => build::build(&options),
        Command::Why(options) => why::why(&options),
        Command::Check(options) => check::check(&options),
        Command::Diff(options) => diff::diff(&options),
        Command::Dump(options) => dump::dump(&options),
        Command::Report(options) => report::report(&options),
        Command::Run { input, options } => run::run(&input, &options),
        Command::Watch(options) => watch::watch(&options),
        Command::Lsp(options) => lsp::serve(&options),
        Command::Llc(options) => {
            execute(Command::try_parse_from(commands::llc::build_arguments(&options)?)?)
        }
        Command::Cc(options) => commands::cc::launch(&options),
        Command::Cache(options) => commands::cache::cache(&options),
        Command::Doctor(options) => commands::doctor::doctor(&options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "rewave", &mut script);
            io::stdout().write_all(&script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
