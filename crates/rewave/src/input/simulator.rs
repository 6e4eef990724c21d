//! From an input to a simulator that knows the source lines of its code.

use std::{
    cell::OnceCell,
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use rewave_db::{Emit, Engine, Listing, Namespace, Options, Snapshot, SourceLine, queries};
use rewave_sim::{CodePlace, Frame, Simulator, SourceLines};

use super::{
    flags::Input,
    llvm_lines::{NamedPlaces, NumberedBuild},
    module::{FILE, Module},
};

/// How a code object starts: 64-bit ELF for the HSA runtime.
pub(crate) const CODE_OBJECT: &[u8] = b"\x7fELF\x02\x01\x01\x40";

impl Input {
    /// Loads the input itself if it is a code object, and otherwise its build, whose diagnostics it
    /// shows. `None` if it has errors.
    pub(crate) fn simulator(&self) -> Result<Option<Simulator>> {
        let bytes = self.read()?;
        if bytes.starts_with(CODE_OBJECT) {
            return self.load_code_object(&bytes).map(Some);
        }
        let mut input = self.clone();
        input.must_load = true;
        let module = input.module(bytes)?;
        let is_binary = matches!(module, Module::Binary(_));
        let mut host = input.host()?;
        input.load(&mut host, FILE, module)?;
        let (snapshot, is_sound) = input.diagnose(input.snapshot(&host)?)?;
        if !is_sound {
            return Ok(None);
        }
        let simulator = input.load_code_object(&snapshot.build_shared(Emit::CodeObject)?)?;
        // What is taken out of a binary keeps its line tables. A build has none.
        if is_binary {
            return Ok(Some(simulator));
        }
        Ok(Some(simulator.with_source_lines(input.built_lines(snapshot))))
    }

    /// The source lines of the code object that a snapshot of this input builds.
    ///
    /// They keep the snapshot, so its host can take no change until they are dropped.
    pub(crate) fn built_lines(&self, snapshot: Snapshot) -> BuiltLines {
        let origin = if self.is_source() {
            Origin::Source { folder: self.compilation_folder() }
        } else {
            let options = self.host().ok().map(|host| host.options().clone());
            let with_llc = options.filter(|options| options.engine != Engine::Native).map(Box::new);
            Origin::Text { name: self.name().into(), with_llc, numbered: OnceCell::new() }
        };
        BuiltLines(Mutex::new(Build { snapshot, origin, named: NamedPlaces::default() }))
    }

    pub(crate) fn load_code_object(&self, code_object: &[u8]) -> Result<Simulator> {
        Simulator::load(code_object).with_context(|| format!("cannot load {}", self.name()))
    }
}

/// Where the instructions of a build come from, as its database tells.
pub(crate) struct BuiltLines(Mutex<Build>);

impl SourceLines for BuiltLines {
    fn frames(&self, place: CodePlace<'_>) -> Vec<Frame> {
        let mut build = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        build.frames(place).unwrap_or_default()
    }
}

struct Build {
    snapshot: Snapshot,
    origin: Origin,
    named: NamedPlaces,
}

enum Origin {
    /// The user never sees the module's text. The paths of its debug information start from `folder`.
    Source { folder: Utf8PathBuf },
    /// IR or assembly, whose own lines serve where it has no debug information.
    Text { name: String, with_llc: Option<Box<Options>>, numbered: OnceCell<Option<NumberedBuild>> },
}

impl Build {
    fn frames(&mut self, place: CodePlace<'_>) -> Option<Vec<Frame>> {
        let listing_of = |name| {
            let listing =
                self.snapshot.query(|db| queries::listing(db, queries::function(db, name)?));
            Some((name, listing.ok()??))
        };
        let (function, listing) =
            listing_of(place.function).or_else(|| listing_of(without_part(place.function)))?;
        let instructions = &listing.instructions;
        let index = instructions.iter().position(|it| u64::from(it.offset) == place.offset)?;
        let sources = instructions[..=index].iter().rev().map(|it| &it.place.source[..]);
        // What comes before the first line sets the function up.
        let start = self.snapshot.definition(Namespace::Symbol, function).map(|it| it.range.start);
        let header = start.and_then(|start| self.snapshot.source_lines(start).ok());
        let mut sources = sources.chain(header.as_deref());
        let Some(mut lines) = sources.find(|lines| !lines.is_empty()) else {
            return Some(vec![self.text_frame(function, listing, index, start)?]);
        };
        if lines[0].function.is_none() {
            lines = self.named.find(&self.snapshot, function, lines).unwrap_or(lines);
        }
        let (outermost, inlined) = lines.split_last()?;
        let inlined = inlined.iter().map(|line| self.origin.frame(line, None));
        Some(inlined.chain([self.origin.frame(outermost, Some(function))]).collect())
    }

    /// By the line of the module's own text, in which the function starts at `start`.
    fn text_frame(
        &self,
        function: &str,
        listing: &Listing,
        index: usize,
        start: Option<usize>,
    ) -> Option<Frame> {
        let Origin::Text { name, with_llc, numbered } = &self.origin else { return None };
        let text = self.snapshot.text();
        let last = listing.instructions[..=index].iter().rev().find_map(|it| it.place.line);
        let line = if let Some(line) = last {
            line as u32
        } else if let Some(options) = with_llc
            && let Some(numbered) =
                numbered.get_or_init(|| NumberedBuild::new(text, Options::clone(options)))
        {
            numbered.line(function, listing, index)?
        } else {
            text.locate(start?).line as u32
        };
        Some(Frame::new(Some(function), name, line, None))
    }
}

impl Origin {
    /// `function` serves if the line names none.
    fn frame(&self, source: &SourceLine, function: Option<&str>) -> Frame {
        let mut file = Utf8PathBuf::from(&source.file);
        if let Origin::Source { folder } = self {
            let here = camino::absolute_utf8(".").unwrap_or_default();
            let whole = folder.join(file);
            file = whole.strip_prefix(here).unwrap_or(&whole).into();
        }
        let function = source.function.as_deref().or(function);
        Frame::new(function, file.as_str(), source.line, source.column)
    }
}

/// Where several parts of a source hold a local function, the later ones are `NAME.part.N`.
fn without_part(symbol: &str) -> &str {
    symbol.rsplit_once(".part.").map_or(symbol, |(name, _)| name)
}
