//! Gives clang HIP's headers and the device libraries, and says so when a file needs one that is
//! missing.

use std::path::Path;

use anyhow::{Result, bail};
use camino::Utf8Path;

use super::{
    job::{MissingLibraries, Translation},
    output::{Level, Message},
};
use crate::{
    flags::DeviceCommand,
    footprint::Footprint,
    rocm::{Headers, Libraries},
};

/// The starts of the flags by which a user takes charge of both parts, or of one.
const NAMING_BOTH: &[&str] = &["--rocm-path", "--sysroot"];
const NAMING_HEADERS: &[&str] = &["--hip-path"];
const NAMING_LIBRARIES: &[&str] = &["--rocm-device-lib-path", "--hip-device-lib"];
/// The flags that ask for none.
const REFUSING_HEADERS: &[&str] = &["-nogpuinc", "-nocudainc", "--no-offload-inc"];
const REFUSING_LIBRARIES: &[&str] = &["-nogpulib", "-nocudalib", "--no-offloadlib"];
/// What clang's first error quotes in a file that relies on HIP's headers.
const SIGNS_OF_HIP: &[&str] =
    &["'hip/", "'__global__'", "'__device__'", "'__host__'", "'__constant__'", "'__shared__'"];
const LIBRARY_PREFIXES: &[&str] = &["__ocml_", "__ockl_", "__oclc_"];

/// What clang could not find or use, and now runs without.
#[derive(Default)]
pub(super) struct Missing {
    headers: bool,
    /// With clang's reason.
    libraries: Option<String>,
}

impl Missing {
    /// Takes in what a run complained of, and says whether it is worth another.
    pub(super) fn learn(&mut self, log: &str) -> bool {
        let mut is_news = false;
        let errors = log.lines().filter(|line| !line.starts_with(' '));
        for (_, error) in errors.filter_map(|line| line.split_once("error: ")) {
            // Bitcode from a newer LLVM is found, but cannot be read.
            let is_unreadable =
                error.starts_with("cannot open file") && error.contains("/bitcode/");
            let is_absent = error.starts_with("cannot find ROCm device library");
            if self.libraries.is_none() && (is_absent || is_unreadable) {
                self.libraries = error.split(';').next().map(String::from);
                is_news = true;
            } else if !self.headers && error.starts_with("cannot find HIP runtime") {
                self.headers = true;
                is_news = true;
            }
        }
        is_news
    }

    /// Adds the flags that make clang do without.
    pub(super) fn leave_out(&self, arguments: &mut Vec<String>) {
        let flags = [(self.headers, "-nogpuinc"), (self.libraries.is_some(), "-nogpulib")];
        for (is_missing, flag) in flags {
            if is_missing && !arguments.iter().any(|it| it == flag) {
                arguments.push(flag.into());
            }
        }
    }
}

/// What was found for one command line.
#[derive(Default)]
pub(super) struct Supplies {
    /// They go before the user's own, which then win.
    pub(super) flags: Vec<String>,
    pub(super) footprint: Footprint,
    libraries: Option<Libraries>,
    processor: String,
    is_opencl: bool,
    /// Whether the headers were looked for in vain.
    lacks_headers: bool,
}

impl Supplies {
    pub(super) fn find(command: &DeviceCommand, clang: &Path) -> Supplies {
        let mut supplies = Supplies::default();
        let Some(processor) = &command.processor else { return supplies };
        supplies.processor.clone_from(processor);
        supplies.is_opencl = command.language == "cl";
        let has = |starts: &[&str]| {
            command.arguments.iter().any(|it| starts.iter().any(|start| it.starts_with(start)))
        };
        if has(NAMING_BOTH) {
            return supplies;
        }
        if command.language == "hip" && !has(NAMING_HEADERS) && !has(REFUSING_HEADERS) {
            match Headers::find(Some(clang), &mut supplies.footprint) {
                Some(headers) => supplies.flags = headers.flags(command.wave_size()),
                None => supplies.lacks_headers = true,
            }
        }
        if !has(NAMING_LIBRARIES) && !has(REFUSING_LIBRARIES) {
            supplies.libraries = Libraries::find(Some(clang), processor, &mut supplies.footprint);
            let fitting = supplies.libraries.iter().filter(|it| it.know(processor));
            supplies.flags.extend(fitting.map(Libraries::flag));
        }
        supplies
    }

    /// Fails or warns if the file needs the headers, and notes whether the device libraries are missing.
    pub(super) fn review(
        &self,
        translation: &mut Translation,
        missing: &Missing,
        path: &Utf8Path,
    ) -> Result<()> {
        if translation.ir.is_none() {
            return self.review_errors(translation, missing, path);
        }
        translation.missing_libraries = missing.libraries.as_ref().map(|reason| MissingLibraries {
            trouble: self.trouble_with_libraries(reason),
            is_opencl: self.is_opencl,
        });
        Ok(())
    }

    fn review_errors(
        &self,
        translation: &mut Translation,
        missing: &Missing,
        path: &Utf8Path,
    ) -> Result<()> {
        // clang may know a place that rewave does not, and `-I` may lead to them.
        let were_read = translation.dependencies.iter().any(|it| it.ends_with("hip/hip_version.h"));
        if !missing.headers && (were_read || !self.lacks_headers) {
            return Ok(());
        }
        let is_sign = |error: &Message| SIGNS_OF_HIP.iter().any(|sign| error.text.contains(sign));
        let first = translation.messages.iter().find(|message| message.level == Level::Error);
        let advice = Headers::ADVICE;
        if first.is_some_and(is_sign) {
            let mut text = format!("{path} needs HIP's headers, which were not found: {advice}");
            if let Some(reason) = &missing.libraries {
                let trouble = self.trouble_with_libraries(reason);
                text += &format!(
                    ". It may need device libraries too, {trouble}: {}",
                    Libraries::ADVICE
                );
            }
            bail!(text);
        }
        translation.warn(format!("HIP's headers were not found. If {path} needs them, {advice}"));
        Ok(())
    }

    fn trouble_with_libraries(&self, reason: &str) -> String {
        let Some(libraries) = &self.libraries else {
            return match reason.split_once(" library for ") {
                Some((_, wanted)) => format!("and none were found for {wanted}"),
                None => "and none were found".into(),
            };
        };
        let folder = libraries.folder.display();
        if libraries.know(&self.processor) {
            format!("and clang cannot use those in {folder} ({reason})")
        } else {
            format!("and those in {folder} are too old for {}", self.processor)
        }
    }
}

impl Translation {
    /// Fails or warns if the optimised IR needs device libraries that are missing. Without them there
    /// can be figures and a relocatable object, but nothing that `must_load`.
    pub fn check_libraries(&mut self, path: &Utf8Path, must_load: bool) -> Result<()> {
        let Some((ir, missing)) = self.ir.as_ref().zip(self.missing_libraries.as_ref()) else {
            return Ok(());
        };
        self.missing_symbols = library_symbols(ir, missing.is_opencl);
        let Some(symbol) = self.missing_symbols.first() else { return Ok(()) };
        let text = format!(
            "{path} needs ROCm's device libraries for `{}`, {}: {}",
            unmangled(symbol),
            missing.trouble,
            Libraries::ADVICE
        );
        if must_load {
            bail!(text);
        }
        self.warn(text);
        Ok(())
    }
}

/// The functions and variables that the IR leaves to the device libraries.
fn library_symbols(ir: &str, is_opencl: bool) -> Vec<String> {
    let declared = ir.lines().filter(|line| {
        line.starts_with("declare ") || line.starts_with('@') && line.contains(" = external ")
    });
    let names = declared.filter_map(|line| line.split_once('@')?.1.split(['(', ' ']).next());
    // OpenCL C mangles only overloaded functions, which nearly all its built-in ones are.
    let is_ours = |name: &&str| {
        is_opencl && name.starts_with("_Z")
            || LIBRARY_PREFIXES.iter().any(|it| name.starts_with(it))
    };
    names.filter(is_ours).map(String::from).collect()
}

/// `sin` for `_Z3sinf`.
fn unmangled(symbol: &str) -> &str {
    let Some(rest) = symbol.strip_prefix("_Z") else { return symbol };
    let (length, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    length.parse().ok().and_then(|length| rest.get(..length)).unwrap_or(symbol)
}
