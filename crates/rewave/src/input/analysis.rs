//! Takes an input as far as a snapshot, on one target or on several, and shows its diagnostics.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use rewave_db::{Host, Snapshot};
use rewave_object::read::images;

use super::{
    flags::Input,
    module::{FILE, Module},
    read::Content,
};
use crate::{diagnostics, progress};

/// Freeing a database takes longer than leaving it to the end of the process.
fn leaked(host: Host) -> &'static mut Host {
    Box::leak(Box::new(host))
}

impl Input {
    /// Analyses the input once, shows its diagnostics, and says whether it is free of errors.
    pub(crate) fn analyse(&self) -> Result<(Snapshot, bool)> {
        self.analyse_content(self.open()?)
    }

    pub(crate) fn analyse_content(&self, content: Content) -> Result<(Snapshot, bool)> {
        match content {
            Content::Text(bytes) => self.analyse_bytes(bytes),
            Content::Binary(source) => {
                let host = leaked(self.host()?);
                let unreadable = || format!("cannot read {}", self.name());
                let images = images(&*source, host.target(FILE).map(Into::into));
                host.set_images(FILE, images.with_context(unreadable)?).with_context(unreadable)?;
                self.diagnose(host.snapshot(FILE))
            }
        }
    }

    fn analyse_bytes(&self, bytes: Vec<u8>) -> Result<(Snapshot, bool)> {
        self.analyse_module(self.module(bytes)?)
    }

    pub(crate) fn analyse_module(&self, module: Module) -> Result<(Snapshot, bool)> {
        let host = leaked(self.host()?);
        self.load(host, FILE, module)?;
        self.diagnose(self.snapshot(host)?)
    }

    pub(crate) fn snapshot(&self, host: &Host) -> Result<Snapshot> {
        let snapshot = host.snapshot(FILE);
        if snapshot.is_spirv()? && !self.is_for_spirv {
            bail!(
                "{} is for spirv64, which has no AMDGPU code or resources: \
                 build it with `-o FILE.spv`",
                self.name()
            );
        }
        Ok(snapshot)
    }

    pub(super) fn diagnose(&self, snapshot: Snapshot) -> Result<(Snapshot, bool)> {
        let found = progress::show(&snapshot.progress(), || snapshot.diagnostics())?;
        let is_sound = !diagnostics::has_errors(&found);
        self.show(&snapshot, &self.place(&snapshot, found)?);
        Ok((snapshot, is_sound))
    }

    /// Analyses the input for each target in turn, shows its diagnostics, and gives what `ask` makes
    /// of each snapshot and of whether it is free of errors.
    pub(crate) fn on_each_target<T>(
        &self,
        mut ask: impl FnMut(&Snapshot, bool) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut shown = HashSet::new();
        let mut answers = Vec::new();
        self.for_each_target(self.read()?, |input, snapshot| {
            let mut found = progress::show(&snapshot.progress(), || snapshot.diagnostics())?;
            let is_sound = !diagnostics::has_errors(&found);
            found.retain(|it| shown.insert((it.location, it.message.clone())));
            input.show(snapshot, &input.place(snapshot, found)?);
            answers.push(ask(snapshot, is_sound)?);
            Ok(())
        })?;
        Ok(answers)
    }

    /// Visits the input on each target that is listed, or else on its own. IR is parsed once.
    pub(crate) fn for_each_target(
        &self,
        mut bytes: Vec<u8>,
        mut visit: impl FnMut(&Input, &Snapshot) -> Result<()>,
    ) -> Result<()> {
        let mut targets: Vec<_> = self.targets()?.into_iter().map(Some).collect();
        if targets.is_empty() {
            targets.push(self.target()?);
        }
        let mut host = self.host_for(targets[0])?;
        let mut is_loaded = false;
        for target in targets {
            let input = self.for_target(target);
            let mut options = host.options().clone();
            options.target = target;
            host.set_options(options);
            // clang's IR, and which of a binary's code objects is meant, depend on the target.
            if !is_loaded {
                let module = input.module(std::mem::take(&mut bytes))?;
                match &module {
                    Module::Binary(binary) => bytes.clone_from(binary),
                    _ => is_loaded = !self.is_source(),
                }
                input.load(&mut host, FILE, module)?;
            }
            visit(&input, &input.snapshot(&host)?)?;
        }
        // That frees it on another thread, which the end of the process does not wait for.
        host.remove(FILE);
        Ok(())
    }
}
