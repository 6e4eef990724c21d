//! Analyses a binary's code objects one by one, so that memory follows the largest of them.

use std::num::NonZeroUsize;

use anyhow::Result;
use rayon::prelude::*;
use rewave_db::{Diagnostic, Host, Options, Report, Snapshot};
use rewave_isa::Target;
use rewave_object::read::{Address, Found, Held, ReadError, Search, Source, parse_image};
use rewave_report::saved::TritonLaunch;

use crate::{
    input::{FILE, Metadata},
    progress::Share,
};

/// Code that calls nothing else in its file: a linked code object, or all the relocatable ones for
/// a target.
pub(super) struct Part {
    pub(super) target: Target,
    addresses: Vec<Address>,
    pub(super) report: Report,
    pub(super) launch: Option<TritonLaunch>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// What is known of a binary once its code has been dropped.
#[derive(Default)]
pub(super) struct Analysed {
    /// In the order of the file, but for the relocatable ones, which come last.
    pub(super) parts: Vec<Part>,
    pub(super) held: Held,
    pub(super) errors: Vec<anyhow::Error>,
}

pub(super) struct Binary<'a> {
    pub(super) source: &'a dyn Source,
    pub(super) triton: Option<Metadata>,
}

impl Binary<'_> {
    pub(super) fn analyse(
        &self,
        share: &Share<'_>,
        mut is_wanted: impl FnMut(Target) -> bool + Send,
    ) -> Analysed {
        let mut analysed = Analysed::default();
        let mut relocatable: Vec<(Target, Vec<Address>)> = Vec::new();
        let mut search = Search::new(self.source);
        let next_linked = || loop {
            let found = search.next(&mut is_wanted).transpose()?;
            share.reach(search.position());
            found.iter().for_each(|found| analysed.held.note(found));
            match found {
                Ok(Found::Wanted { target, bytes, address }) if is_linked(&bytes) => {
                    return Some(Ok((target, bytes, address)));
                }
                Ok(Found::Wanted { target, address, .. }) => {
                    match relocatable.iter_mut().find(|(other, _)| *other == target) {
                        Some((_, addresses)) => addresses.push(address),
                        None => relocatable.push((target, vec![address])),
                    }
                }
                Ok(Found::Unwanted(_) | Found::Unknown(_) | Found::Uncompiled(_)) => {}
                Err(error) => return Some(Err(error)),
            }
        };
        let linked = |found: Result<(Target, Vec<u8>, Address), ReadError>| {
            let (target, bytes, address) = found?;
            self.part(target, vec![address], &load([Ok(bytes)])?)
        };
        let numbered = std::iter::from_fn(next_linked).fuse().enumerate().par_bridge();
        let mut results: Vec<_> = numbered.map(|(number, it)| (number, linked(it))).collect();
        results.sort_by_key(|&(number, _)| number);
        let together = relocatable.into_iter().map(|(target, addresses)| {
            let snapshot = self.open_at(&addresses)?;
            self.part(target, addresses, &snapshot)
        });
        for result in results.into_iter().map(|(_, result)| result).chain(together) {
            match result {
                Ok(part) => analysed.parts.push(part),
                Err(error) => analysed.errors.push(error),
            }
        }
        analysed
    }

    /// Reads a part again, for a question that its report does not answer.
    pub(super) fn open(&self, part: &Part) -> Result<Snapshot> {
        self.open_at(&part.addresses)
    }

    fn open_at(&self, addresses: &[Address]) -> Result<Snapshot> {
        load(addresses.iter().map(|address| address.read(self.source)))
    }

    fn part(&self, target: Target, addresses: Vec<Address>, snapshot: &Snapshot) -> Result<Part> {
        let launch = self.triton.as_ref().map(|it| it.launch(snapshot)).transpose()?.flatten();
        let (report, diagnostics) = (snapshot.report()?, snapshot.diagnostics()?);
        Ok(Part { target, addresses, report, launch, diagnostics })
    }
}

fn is_linked(code_object: &[u8]) -> bool {
    const ELF_TYPE: usize = 16;
    const RELOCATABLE: u8 = 1;
    code_object.get(ELF_TYPE) != Some(&RELOCATABLE)
}

fn load(code_objects: impl IntoIterator<Item = Result<Vec<u8>, ReadError>>) -> Result<Snapshot> {
    let images = code_objects.into_iter().map(|bytes| parse_image(&bytes?));
    let mut options = Options::default();
    // It is the code objects that are shared among threads.
    options.jobs = Some(NonZeroUsize::MIN);
    let mut host = Host::new(options);
    host.set_images(FILE, images.collect::<Result<_, _>>()?)?;
    Ok(host.snapshot(FILE))
}
