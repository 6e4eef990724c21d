//! Gets reports: from an analysis, with the launch beside its input, or from a saved file.

use anyhow::{Result, anyhow};
use rewave_db::{Report, Snapshot};
use rewave_report::saved::{self, Described};
use rewave_tools::text::{self, Syntax};

use crate::input::{Input, Metadata};

pub(crate) fn describe(input: &Input, snapshot: &Snapshot, report: Report) -> Result<Described> {
    let mut described = Described::from(report);
    if let Some(metadata) = Metadata::beside(&input.path)? {
        described.launch = metadata.launch(snapshot)?;
    }
    Ok(described)
}

/// Whether a file is JSON, and so neither a module nor a binary.
pub(crate) fn is_saved(bytes: &[u8]) -> bool {
    // This passes over a byte-order mark, and the zeros of UTF-16.
    bytes.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'{')
}

/// Every report in the contents of the file `name`.
pub(crate) fn read_saved(bytes: Vec<u8>, name: &str) -> Result<Vec<Described>> {
    let json = text::decode(bytes, Syntax::Plain);
    let json = json.map_err(|stray| anyhow!("{name}:{}: {stray}", stray.line))?;
    saved::read(json.trim_start_matches('\u{feff}')).map_err(|error| anyhow!("{name} {error}"))
}
