//! rewave's own back end in place of the compiler's.

use std::{fmt::Write, num::NonZeroUsize};

use rewave_cc::Generated;
use rewave_db::{BuildError, Cache, Emit, FileId, Host, Options, Severity};
use rewave_report::print::names::{printable, readable};

const FILE: FileId = FileId(0);

/// The object of one part of a source file. The error is its diagnostics.
pub(super) fn generate(
    source: &str,
    target: &str,
    ir: String,
    cache: Option<&Cache>,
) -> Result<Generated, String> {
    let error = |cause: &dyn ToString| format!("{source}: error: {}\n", cause.to_string());
    let mut options = Options::default();
    options.target = Some(target.parse().map_err(|cause| error(&cause))?);
    options.cache = cache.cloned();
    // The parts have the other cores.
    options.jobs = Some(NonZeroUsize::MIN);
    let mut host = Host::new(options);
    host.set_text(FILE, ir);
    let snapshot = host.snapshot(FILE);

    let mut messages = String::new();
    for diagnostic in snapshot.diagnostics().map_err(|cause| error(&cause))? {
        let level = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
        let within = diagnostic.symbol.map(|symbol| format!("in `{}`: ", readable(&symbol)));
        let text = printable(&(within.unwrap_or_default() + &diagnostic.message)).to_string();
        _ = writeln!(messages, "{source}: {level}: {text} [{target}]");
    }
    match snapshot.build(Emit::Object) {
        Ok(bytes) => Ok(Generated { bytes, messages }),
        Err(BuildError::HasErrors) => Err(messages),
        Err(cause) => Err(error(&cause)),
    }
}
