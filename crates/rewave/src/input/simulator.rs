//! From an input to a simulator that knows the source lines of its code.

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use rewave_db::{Emit, Place, Snapshot, SourceLine, queries};
use rewave_report::print::names::readable;
use rewave_sim::{CodePlace, Frame, Simulator, SourceLines};

use super::{
    flags::Input,
    module::{FILE, Module},
};

/// How a code object starts: 64-bit ELF for the HSA runtime.
const CODE_OBJECT: &[u8] = b"\x7fELF\x02\x01\x01\x40";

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
            Origin::Text { name: self.name().into() }
        };
        BuiltLines { snapshot: Mutex::new(snapshot), origin }
    }

    fn load_code_object(&self, code_object: &[u8]) -> Result<Simulator> {
        Simulator::load(code_object).with_context(|| format!("cannot load {}", self.name()))
    }
}

/// Where the instructions of a build come from, as its database tells.
pub(crate) struct BuiltLines {
    snapshot: Mutex<Snapshot>,
    origin: Origin,
}

enum Origin {
    /// The user never sees the module's text. The paths of its debug information start from `folder`.
    Source { folder: Utf8PathBuf },
    /// IR or assembly, whose own lines serve where it has no debug information.
    Text { name: String },
}

impl SourceLines for BuiltLines {
    fn frames(&self, place: CodePlace<'_>) -> Vec<Frame> {
        let snapshot = self.snapshot.lock().unwrap_or_else(PoisonError::into_inner);
        let frames = snapshot.query(|db| {
            let function = queries::function(db, place.function)
                .or_else(|| queries::function(db, without_part(place.function)))?;
            let instructions = &queries::listing(db, function)?.instructions;
            let index = instructions.iter().position(|it| u64::from(it.offset) == place.offset)?;
            let places = instructions[..=index].iter().rev().map(|it| &it.place);
            let known = places.clone().find(|it| !it.source.is_empty());
            Some(match known {
                Some(known) => known.source.iter().map(|line| self.source_frame(line)).collect(),
                None => Vec::from_iter(self.text_frame(place.function, places)),
            })
        });
        let mut frames: Vec<Frame> = frames.ok().flatten().unwrap_or_default();
        // LLVM's assembly names no function in its source lines.
        if let Some(outermost) = frames.last_mut().filter(|it| it.function.is_none()) {
            outermost.function = Some(readable(place.function));
        }
        frames
    }
}

impl BuiltLines {
    fn source_frame(&self, source: &SourceLine) -> Frame {
        let mut file = Utf8PathBuf::from(&source.file);
        if let Origin::Source { folder } = &self.origin {
            let here = camino::absolute_utf8(".").unwrap_or_default();
            let whole = folder.join(file);
            file = whole.strip_prefix(here).unwrap_or(&whole).into();
        }
        Frame::new(source.function.as_deref(), file.as_str(), source.line, source.column)
    }

    /// The first line of the module's own text that one of `places` has.
    fn text_frame<'a>(
        &self,
        function: &str,
        mut places: impl Iterator<Item = &'a Place>,
    ) -> Option<Frame> {
        let Origin::Text { name } = &self.origin else { return None };
        let line = places.find_map(|place| place.line)?;
        Some(Frame::new(Some(function), name, line as u32, None))
    }
}

/// Where several parts of a source hold a local function, the later ones are `NAME.part.N`.
fn without_part(symbol: &str) -> &str {
    symbol.rsplit_once(".part.").map_or(symbol, |(name, _)| name)
}
