//! An output that `watch` keeps up to date, whatever other programs do to it.

use std::{fs, path::PathBuf, sync::Arc};

use anyhow::{Context, Result};
use camino::Utf8Path;
use rewave_db::Snapshot;
use rewave_tools::Footprint;

use crate::output::{Destination, Output};

pub(super) struct Kept<'a> {
    pub(super) output: Output<'a>,
    /// The folder of several outputs, which is made whenever it is missing.
    folder: Option<&'a Utf8Path>,
    written: Arc<Vec<u8>>,
    /// How the last build and its command left it.
    pub(super) footprint: Footprint,
}

impl<'a> Kept<'a> {
    pub(super) fn new(output: Output<'a>, folder: Option<&'a Utf8Path>) -> Self {
        Self { output, folder, written: Arc::default(), footprint: Footprint::default() }
    }

    pub(super) fn write(&mut self, snapshot: &Snapshot, inputs: &[PathBuf]) -> Result<()> {
        self.output.spare(inputs)?;
        if let Some(folder) = self.folder {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {folder}"))?;
        }
        self.written = self.output.build(snapshot)?;
        self.output.save(&self.written)
    }

    pub(super) fn look(&self) -> Footprint {
        let mut footprint = Footprint::default();
        if matches!(Destination::of(self.output.path), Ok(Destination::File(_)) | Err(_)) {
            footprint.note(self.output.path);
        }
        footprint
    }

    /// Whether something else has removed it, changed it, or made the folder that it lacked.
    pub(super) fn is_lost(&self) -> bool {
        !self.footprint.is_current()
            && fs::read(self.output.path).ok().as_ref() != Some(&*self.written)
    }
}
