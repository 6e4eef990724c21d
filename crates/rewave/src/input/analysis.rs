//! Takes an input as far as a snapshot, on one target or on several, and shows its diagnostics.

use std::collections::HashSet;

use anyhow::{Result, bail};
use rewave_db::{Emit, Host, Snapshot};

use super::{
    flags::Input,
    module::{FILE, Module},
};
use crate::{diagnostics, progress};

/// How a code object starts: 64-bit ELF for the HSA runtime.
const CODE_OBJECT: &[u8] = b"\x7fELF\x02\x01\x01\x40";

/// Freeing a database takes longer than leaving it to the end of the process.
fn leaked(host: Host) -> &'static mut Host {
    Box::leak(Box::new(host))
}

impl Input {
    /// Analyses the input once, shows its diagnostics, and says whether it is free of errors.
    pub(crate) fn analyse(&self) -> Result<(Snapshot, bool)> {
        self.analyse_module(self.read_module()?)
    }

    pub(crate) fn analyse_bytes(&self, bytes: Vec<u8>) -> Result<(Snapshot, bool)> {
        self.analyse_module(self.module(bytes)?)
    }

    pub(crate) fn analyse_module(&self, module: Module) -> Result<(Snapshot, bool)> {
        let host = leaked(self.host()?);
        self.load(host, FILE, module)?;
        let snapshot = host.snapshot(FILE);
        if snapshot.is_spirv()? && !self.is_for_spirv {
            bail!(
                "{} is for spirv64, which has no AMDGPU code or resources: \
                 build it with `-o FILE.spv`",
                self.name()
            );
        }
        let found = progress::show(&snapshot.progress(), || snapshot.diagnostics())?;
        let is_sound = !diagnostics::has_errors(&found);
        self.show(&snapshot, &self.place(&snapshot, found)?);
        Ok((snapshot, is_sound))
    }

    /// The input itself if it is a code object, and otherwise its build. `None` if it has errors.
    pub(crate) fn code_object(&self) -> Result<Option<Vec<u8>>> {
        let bytes = self.read()?;
        if bytes.starts_with(CODE_OBJECT) {
            return Ok(Some(bytes));
        }
        let mut input = self.clone();
        input.must_load = true;
        let (snapshot, is_sound) = input.analyse_bytes(bytes)?;
        Ok(if is_sound { Some(snapshot.build(Emit::CodeObject)?) } else { None })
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
        let host = leaked(self.for_target(None).host()?);
        let mut bytes = self.read()?;
        let mut is_loaded = false;
        let mut shown = HashSet::new();
        let mut answers = Vec::new();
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
                    _ => is_loaded = !self.is_source(),
                }
                input.load(host, FILE, module)?;
            }
            let snapshot = host.snapshot(FILE);
            let mut found = progress::show(&snapshot.progress(), || snapshot.diagnostics())?;
            let is_sound = !diagnostics::has_errors(&found);
            found.retain(|it| shown.insert((it.location, it.message.clone())));
            input.show(&snapshot, &input.place(&snapshot, found)?);
            answers.push(ask(&snapshot, is_sound)?);
        }
        Ok(answers)
    }
}
