//! What LLVM's assembly does not tell of its source lines: the names of inlined functions, and the
//! lines of IR that has no debug information.

use std::collections::HashMap;

use rewave_db::{Host, Listing, Namespace, Options, Snapshot, SourceLine};

use super::module::FILE;

/// The line and column of each frame.
type Chain = Vec<(u32, Option<u32>)>;

fn chain(lines: &[SourceLine]) -> Chain {
    lines.iter().map(|it| (it.line, it.column)).collect()
}

/// The places that the IR of each function has, which name their functions.
#[derive(Default)]
pub(super) struct NamedPlaces(HashMap<String, HashMap<Chain, Vec<SourceLine>>>);

impl NamedPlaces {
    /// The place in the IR of `function` that has the same lines and columns.
    pub(super) fn find(
        &mut self,
        snapshot: &Snapshot,
        function: &str,
        lines: &[SourceLine],
    ) -> Option<&[SourceLine]> {
        let places = self.0.entry(function.into());
        let places = places.or_insert_with(|| places_in_ir(snapshot, function).unwrap_or_default());
        Some(places.get(&chain(lines))?)
    }
}

fn places_in_ir(snapshot: &Snapshot, function: &str) -> Option<HashMap<Chain, Vec<SourceLine>>> {
    let range = snapshot.definition(Namespace::Symbol, function)?.range;
    let text = snapshot.text().slice(range.clone())?;
    let marks = text.match_indices("!dbg").map(|(offset, _)| range.start + offset);
    let places = marks.filter_map(|offset| snapshot.source_lines(offset).ok());
    Some(places.map(|lines| (chain(&lines), lines)).collect())
}

/// A second build by llc, of the same IR with debug information that names its own lines.
pub(super) struct NumberedBuild(Box<Snapshot>);

impl NumberedBuild {
    /// `None` if the module has debug information of its own.
    pub(super) fn new(module: &str, options: Options) -> Option<NumberedBuild> {
        let numbered = rewave_ir::own_lines::with_own_lines(module)?;
        let mut host = Host::new(options);
        host.set_text(FILE, numbered);
        Some(NumberedBuild(Box::new(host.snapshot(FILE))))
    }

    /// The line of the instruction at `index` of the first build's `listing`, or else of the last one
    /// before it that has one. `None` if the two builds differ up to there.
    pub(super) fn line(&self, function: &str, listing: &Listing, index: usize) -> Option<u32> {
        let numbered = self.0.listing(function).ok()??;
        let instructions = numbered.instructions.get(..=index)?;
        let is_same = instructions.iter().zip(&listing.instructions).all(|(a, b)| a.text == b.text);
        let last = instructions.iter().rev().find_map(|it| it.place.source.first());
        last.filter(|_| is_same).map(|source| source.line)
    }
}
