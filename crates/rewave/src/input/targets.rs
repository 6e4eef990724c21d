//! One input on each of several targets.

use anyhow::Result;
use rewave_db::{Diagnostic, Host, Snapshot};

use super::{FILE, Input, Module};
use crate::{diagnostics, progress};

impl Input {
    pub(crate) fn has_several_targets(&self) -> bool {
        self.mcpu.len() > 1
    }

    /// Analyses the input for each target in turn, shows its diagnostics, and gives what `ask` makes
    /// of each snapshot and of whether it is free of errors. IR is parsed once.
    pub(crate) fn on_each_target<T>(
        &self,
        mut ask: impl FnMut(&Snapshot, bool) -> Result<T>,
    ) -> Result<Vec<T>> {
        if !self.has_several_targets() {
            let (snapshot, is_sound) = self.analyse()?;
            return Ok(vec![ask(&snapshot, is_sound)?]);
        }
        let host: &mut Host = Box::leak(Box::new(self.for_target(None).host()?));
        let (mut bytes, mut answers) = (self.read()?, Vec::new());
        let (mut is_loaded, mut shown) = (false, std::collections::HashSet::new());
        for &target in &self.mcpu {
            let input = self.for_target(Some(target));
            let mut options = host.options().clone();
            options.target = Some(target);
            host.set_options(options);
            // clang's IR, and which of a binary's code objects is meant, depend on the target.
            if !is_loaded {
                let module = input.module(std::mem::take(&mut bytes))?;
                match &module {
                    Module::Binary(binary) => bytes.clone_from(binary),
                    _ => is_loaded = !rewave_tools::is_source(&self.path),
                }
                input.load(host, FILE, module)?;
            }
            let snapshot = host.snapshot(FILE);
            let mut found = progress::show(&snapshot.progress(), || snapshot.diagnostics())?;
            let is_sound = !diagnostics::has_errors(&found);
            found.retain(|it: &Diagnostic| shown.insert((it.location, it.message.clone())));
            input.show(&snapshot, &input.place(&snapshot, found)?);
            answers.push(ask(&snapshot, is_sound)?);
        }
        Ok(answers)
    }
}
