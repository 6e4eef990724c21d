//! `rewave llc`: takes llc's everyday flags, and turns them into those of `rewave build`.

use anyhow::Result;
use camino::Utf8Path;
use rewave_isa::{Target, target::Triple};

use crate::usage::usage_error;

/// Flags that ask for what rewave does anyway.
const IGNORED: [&str; 2] = ["verify-machineinstrs", "asm-verbose"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// An input, and any of -mtriple, -march, -mcpu, -mattr, -filetype, -O0 to -O3 and -o
    #[arg(value_name = "ARGUMENT", allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<String>,
}

pub(crate) fn build_arguments(options: &Options) -> Result<Vec<String>> {
    let mut input = None;
    let mut output = None;
    let mut mcpu = None;
    let mut filetype = "asm";
    let mut level = "2";
    let mut features = Vec::new();
    let mut passed = Vec::new();
    let mut of_triple = None;
    let mut arguments = options.arguments.iter().map(String::as_str);
    while let Some(argument) = arguments.next() {
        let Some(flag) = argument.strip_prefix('-').filter(|flag| !flag.is_empty()) else {
            if input.replace(argument).is_some() {
                return Err(usage_error("`llc` takes one input"));
            }
            continue;
        };
        let flag = flag.trim_start_matches('-');
        let (name, joined) =
            flag.split_once('=').map_or((flag, None), |(name, it)| (name, Some(it)));
        let mut value = || {
            joined
                .or_else(|| arguments.next())
                .ok_or_else(|| usage_error(format!("`{argument}` needs a value")))
        };
        let mut only = |supported: &[&str]| match value()? {
            given if supported.contains(&given) => Ok(given),
            given => Err(usage_error(format!(
                "`-{name}={given}` is not supported: use {}",
                supported.join(" or ")
            ))),
        };
        match name {
            "mtriple" => of_triple = processor_of(value()?)?,
            "march" => _ = only(&["amdgcn", "amdgpu"])?,
            "relocation-model" => _ = only(&["pic"])?,
            "O" => level = only(&["0", "1", "2", "3"])?,
            "O0" | "O1" | "O2" | "O3" => level = &name[1..],
            "filetype" => filetype = only(&["asm", "obj"])?,
            "o" => output = Some(value()?),
            "mcpu" => mcpu = Some(value()?),
            "mattr" => features.extend(value()?.split(',').filter(|it| !it.is_empty())),
            "no-cache" => passed.push("--no-cache".to_owned()),
            _ if IGNORED.contains(&name) => {}
            _ => return Err(usage_error(format!("llc's flag `{argument}` is not supported"))),
        }
    }
    let mcpu = mcpu.or(of_triple.as_deref());
    passed.extend(target(mcpu, &features)?.map(|id| format!("--mcpu={id}")));
    passed.push(format!("-O{level}"));
    let input = input.unwrap_or("-");
    let beside = Utf8Path::new(input).with_extension(if filetype == "obj" { "o" } else { "s" });
    let output = output.unwrap_or(if input == "-" { "-" } else { beside.as_str() });
    let build = ["rewave", "build", input, "--emit", filetype, &format!("--output={output}")];
    Ok(build.into_iter().map(String::from).chain(passed).collect())
}

fn processor_of(triple: &str) -> Result<Option<String>> {
    let parsed = Triple::parse(triple).filter(|_| triple.contains("-amdhsa"));
    let refusal = format!("`-mtriple={triple}` is not supported: use amdgcn-amd-amdhsa");
    Ok(parsed.ok_or_else(|| usage_error(refusal))?.processor)
}

/// The target id that a processor and llc's features come to.
fn target(mcpu: Option<&str>, features: &[&str]) -> Result<Option<String>> {
    let Some(mcpu) = mcpu else {
        return if features.is_empty() {
            Ok(None)
        } else {
            Err(usage_error("`-mattr` needs `-mcpu`"))
        };
    };
    let Ok(known) = mcpu.parse::<Target>() else {
        // `rewave build` refuses it, and lists the targets that there are.
        return Ok(Some(mcpu.to_owned()));
    };
    let usual_wave = format!("+wavefrontsize{}", known.processor.limits().wave_size);
    let mut settings = std::collections::BTreeMap::new();
    for &feature in features.iter().filter(|&&feature| feature != usual_wave) {
        let Some((sign @ ("+" | "-"), name @ ("xnack" | "sramecc" | "cumode" | "wavefrontsize64"))) =
            feature.split_at_checked(1)
        else {
            return Err(usage_error(format!("`-mattr={feature}` is not supported")));
        };
        settings.insert(name, sign);
    }
    Ok(Some(settings.iter().fold(mcpu.to_owned(), |id, (name, sign)| format!("{id}:{name}{sign}"))))
}
