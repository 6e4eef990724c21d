//! From an input's path to its module.

use std::{
    fs::File,
    io::{self, Read},
    path::PathBuf,
};

use anyhow::{Context, Result, anyhow, ensure};
use rewave_db::{FileId, Host, MAX_MODULE_BYTES};
use rewave_object::read::{HEADER_BYTES, OpenFile, Source};
use rewave_source::Request;
use rewave_tools::{
    Footprint, SPIRV, bitcode,
    text::{self, Syntax},
};

use super::{
    flags::Input,
    module::{Module, ending},
};

/// Standard input has no ending, so it is assembly if one of this many lines names its target.
const LINES_TO_TELL: usize = 100;

/// An input that has been opened.
pub(crate) enum Content {
    /// Only the parts that are needed are read.
    Binary(Box<dyn Source>),
    Text(Vec<u8>),
}

impl Input {
    pub(crate) fn open(&self) -> Result<Content> {
        // A pipe can be read only once.
        if !self.is_standard_input() && self.path.is_file() {
            let opened = self.open_if_binary();
            if let Some(file) = opened.with_context(|| format!("cannot read {}", self.name()))? {
                return Ok(Content::Binary(Box::new(file)));
            }
        }
        let bytes = self.read()?;
        Ok(if self.is_binary(&bytes) {
            Content::Binary(Box::new(bytes))
        } else {
            Content::Text(bytes)
        })
    }

    fn open_if_binary(&self) -> io::Result<Option<OpenFile>> {
        let file = File::open(&self.path)?;
        let mut header = Vec::new();
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut header)?;
        self.is_binary(&header).then(|| OpenFile::new(file)).transpose()
    }

    fn is_binary(&self, start: &[u8]) -> bool {
        rewave_db::is_binary(start) || matches!(&*ending(&self.path), "hsaco" | "co" | "hipfb")
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>> {
        let limit = MAX_MODULE_BYTES as u64;
        let mut bytes = Vec::new();
        let size = self.read_up_to(limit, &mut bytes);
        let size = size.with_context(|| format!("cannot read {}", self.name()))?;
        ensure!(size <= limit, "{} is larger than the limit of {limit} bytes", self.name());
        Ok(bytes)
    }

    /// Gives the size, or some number over the limit.
    fn read_up_to(&self, limit: u64, bytes: &mut Vec<u8>) -> io::Result<u64> {
        if self.is_standard_input() {
            return Ok(io::stdin().take(limit + 1).read_to_end(bytes)? as u64);
        }
        let file = File::open(&self.path)?;
        let size = file.metadata()?.len();
        if size > limit {
            return Ok(size);
        }
        bytes.reserve_exact(size as usize + 1);
        // A pipe has no size, and a file may grow.
        Ok(file.take(limit + 1).read_to_end(bytes)? as u64)
    }

    pub(crate) fn read_module(&self) -> Result<Module> {
        self.module(self.read()?)
    }

    /// Reads the input, and gives with it all that has to stay as it is for the result to hold.
    pub(crate) fn read_with_footprint(&self) -> (Result<Module>, Footprint) {
        let mut footprint = Footprint::default();
        footprint.note(&self.path);
        if self.is_triton_ir() {
            footprint.note(self.path.with_extension("json"));
        }
        self.clang.replace_footprint(footprint);
        let module = self.read_module();
        (module, self.clang.replace_footprint(Footprint::default()))
    }

    /// The files that the input was last made from, itself included.
    pub(crate) fn dependencies(&self) -> Vec<PathBuf> {
        let mut files = self.clang.dependencies();
        if files.is_empty() && !self.is_standard_input() {
            files.push(self.path.clone().into());
            let json = self.path.with_extension("json");
            if self.is_triton_ir() && json.is_file() {
                files.push(json.into());
            }
        }
        files
    }

    pub(super) fn module(&self, mut bytes: Vec<u8>) -> Result<Module> {
        let ending = ending(&self.path);
        if self.is_binary(&bytes) {
            return Ok(Module::Binary(bytes));
        }
        if self.is_source() {
            return self.compile_source();
        }
        if bitcode::is_bitcode(&bytes) {
            let text = bitcode::disassemble(&bytes, self.engine.llc().as_deref());
            bytes = text.with_context(|| format!("cannot read {}", self.name()))?;
        }
        if matches!(&*ending, "s" | "amdgcn") || self.is_standard_input() && names_target(&bytes) {
            return Ok(Module::Assembly(self.decode(bytes, Syntax::Assembly)?));
        }
        Ok(Module::Ir(self.decode(bytes, Syntax::Ir)?))
    }

    fn compile_source(&self) -> Result<Module> {
        let id = self.target()?.map(|target| target.to_string());
        let target = if self.is_for_spirv { Some(SPIRV) } else { id.as_deref() };
        let request = Request {
            goal: self.goal(),
            target,
            must_load: self.must_load,
            cache: self.cache()?,
            jobs: self.jobs,
            ..Request::default()
        };
        self.clang.compile(&self.path, request)
    }

    fn decode(&self, bytes: Vec<u8>, syntax: Syntax) -> Result<String> {
        text::decode(bytes, syntax).map_err(|it| anyhow!("{}:{}: {it}", self.name(), it.line))
    }

    pub(crate) fn load(&self, host: &mut Host, file: FileId, module: Module) -> Result<()> {
        match module {
            Module::Ir(text) => host.set_text(file, text),
            Module::Compiled(text, code) => host.set_text_and_code(file, text, Some(*code)),
            Module::Assembly(text) => host.set_assembly(file, text),
            Module::Binary(bytes) => {
                let loaded = host.set_binary(file, &bytes);
                loaded.with_context(|| format!("cannot read {}", self.name()))?;
            }
        }
        Ok(())
    }
}

fn names_target(text: &[u8]) -> bool {
    let mut lines = text.split(|&byte| byte == b'\n').take(LINES_TO_TELL);
    lines.any(|line| line.trim_ascii_start().starts_with(b".amdgcn_target"))
}
