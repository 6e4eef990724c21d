//! The figures that `check` and `diff` compare, from a fresh report or a saved one.

use std::fmt;

use anyhow::{Context, Result, anyhow, ensure};
use rewave_db::{FunctionReport, Report, Snapshot};
use rewave_ide::{Bound, Unknowns};
use rewave_tools::text::{self, Syntax};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use crate::input::{Input, Launch, Metadata};

/// A report with what the command line knows beyond it. Serialised, it is the JSON report.
#[derive(Serialize)]
pub(crate) struct Described {
    #[serde(flatten)]
    pub(crate) report: Report,
    /// Only in the report on a folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) launch: Option<Launch>,
}

impl Described {
    pub(crate) fn new(input: &Input, snapshot: &Snapshot, report: Report) -> Result<Self> {
        let launch = Metadata::beside(&input.path)?.map(|it| it.launch(snapshot)).transpose()?;
        Ok(Self { report, file: None, launch: launch.flatten() })
    }

    pub(crate) fn target(&self) -> String {
        self.report.target().map_or("?".into(), |target| target.to_string())
    }

    pub(crate) fn launch_of(&self, function: &FunctionReport) -> Option<&Launch> {
        self.launch.as_ref().filter(|launch| launch.kernel == function.name)
    }
}

/// The JSON of a folder, or of several targets.
#[derive(Serialize, Deserialize)]
pub(crate) struct Several<T> {
    pub(crate) schema: u32,
    pub(crate) reports: T,
}

/// Something that a kernel can be held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Rule {
    Vgprs,
    Agprs,
    Sgprs,
    Scratch,
    Lds,
    Spills,
    Occupancy,
    DeclaredRegisters,
    DeclaredStack,
    Launch,
    Undecodable,
}

impl Rule {
    /// Those that have a figure.
    pub(crate) const MEASURED: [Rule; 7] = [
        Self::Vgprs,
        Self::Agprs,
        Self::Sgprs,
        Self::Scratch,
        Self::Lds,
        Self::Spills,
        Self::Occupancy,
    ];

    pub(crate) fn name(self) -> &'static str {
        [
            "vgprs",
            "agprs",
            "sgprs",
            "scratch",
            "lds",
            "spills",
            "occupancy",
            "declared-registers",
            "declared-stack",
            "launch",
            "undecodable",
        ][self as usize]
    }

    pub(crate) fn figure(self, value: u32, unknowns: Unknowns) -> Figure {
        let bound = match self {
            Rule::Vgprs | Rule::Agprs | Rule::Sgprs => unknowns.on_registers(),
            Rule::Scratch => unknowns.on_stack(),
            Rule::Lds => unknowns.on_lds(),
            Rule::Occupancy => unknowns.on_waves(),
            _ => Bound::Exact,
        };
        Figure::Known(value, bound)
    }

    /// Whether a figure is known to be worse than another. A bound counts as its value, which is
    /// what the kernel is given, but a stack with no bound is worse than any that has one.
    pub(crate) fn is_worse(self, figure: Figure, than: Figure) -> bool {
        let (Figure::Known(value, bound), Figure::Known(other, other_bound)) = (figure, than)
        else {
            return false;
        };
        match self {
            Rule::Occupancy => value < other,
            Rule::Scratch if bound != other_bound => bound == Bound::Open,
            _ => value > other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    Known(u32, Bound),
    Unknown,
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            &Figure::Known(value, bound) => rewave_ide::Figure { value, bound }.fmt(f),
            Figure::Unknown => f.write_str("?"),
        }
    }
}

#[derive(Deserialize)]
pub(crate) struct Figures {
    schema: u32,
    pub(crate) target: Option<String>,
    engine: String,
    pub(crate) functions: Vec<Function>,
    launch: Option<Launched>,
}

#[derive(Deserialize)]
struct Launched {
    kernel: String,
    lds_bytes: u32,
    occupancy: u32,
}

#[derive(Deserialize)]
pub(crate) struct Function {
    pub(crate) name: String,
    kind: String,
    resources: Option<Resources>,
    /// Present if `resources` is what a kernel declares, which is exact whatever it calls.
    reached: Option<IgnoredAny>,
    #[serde(default)]
    unknown_callees: Vec<IgnoredAny>,
    lds_bytes: Option<u32>,
    dynamic_lds: Option<bool>,
    occupancy: Option<u32>,
    vgpr_spills: Option<u32>,
    sgpr_spills: Option<u32>,
}

#[derive(Deserialize)]
struct Resources {
    num_vgpr: u32,
    num_agpr: u32,
    numbered_sgpr: u32,
    private_seg_size: Option<u32>,
    has_dyn_sized_stack: bool,
    has_recursion: bool,
}

impl Figures {
    pub(crate) fn of(report: &Described) -> Result<Figures> {
        Figures::parse(serde_json::to_vec(report)?, "the report")
    }

    /// Whether a file is JSON, and so neither a module nor a binary.
    pub(crate) fn is_saved(bytes: &[u8]) -> bool {
        // This passes over a byte-order mark, and the zeros of UTF-16.
        bytes.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'{')
    }

    pub(crate) fn parse(json: Vec<u8>, name: &str) -> Result<Figures> {
        let only = <[_; 1]>::try_from(Self::parse_all(json, name)?);
        let [figures] =
            only.ok().with_context(|| format!("{name} does not hold exactly one report"))?;
        Ok(figures)
    }

    /// Where a report has a launch, its LDS and occupancy are the kernel's.
    pub(crate) fn parse_all(json: Vec<u8>, name: &str) -> Result<Vec<Figures>> {
        let json = text::decode(json, Syntax::Plain);
        let json = json.map_err(|stray| anyhow!("{name}:{}: {stray}", stray.line))?;
        let json = json.trim_start_matches('\u{feff}');
        let read = || match serde_json::from_str::<Several<Option<_>>>(json)?.reports {
            Some(reports) => Ok(reports),
            None => serde_json::from_str(json).map(|figures| vec![figures]),
        };
        let mut all: Vec<Figures> =
            read().with_context(|| format!("{name} is not a JSON report"))?;
        for Figures { schema, functions, launch, .. } in &mut all {
            ensure!(*schema == 1, "{name} has schema {schema}, and only 1 is supported");
            if let Some(Launched { kernel, lds_bytes, occupancy }) = launch
                && let Some(it) = functions.iter_mut().find(|it| it.name == *kernel)
            {
                it.lds_bytes = Some(*lds_bytes);
                it.dynamic_lds = Some(false);
                it.occupancy = Some(*occupancy);
            }
        }
        Ok(all)
    }

    /// The target and the engine.
    pub(crate) fn origin(&self) -> String {
        format!("{}, {}", self.target.as_deref().unwrap_or("no target"), self.engine)
    }
}

impl Function {
    pub(crate) fn is_kernel(&self) -> bool {
        self.kind == "kernel"
    }

    pub(crate) fn figure(&self, rule: Rule) -> Figure {
        let resources = self.resources.as_ref();
        let value = match rule {
            Rule::Vgprs => resources.map(|it| it.num_vgpr),
            Rule::Agprs => resources.map(|it| it.num_agpr),
            Rule::Sgprs => resources.map(|it| it.numbered_sgpr),
            Rule::Scratch => resources.and_then(|it| it.private_seg_size),
            Rule::Lds => self.lds_bytes,
            Rule::Spills => {
                self.vgpr_spills.zip(self.sgpr_spills).map(|(v, s)| v.saturating_add(s))
            }
            Rule::Occupancy => self.occupancy,
            _ => None,
        };
        let unknowns = Unknowns {
            callee: !self.unknown_callees.is_empty() && self.reached.is_none(),
            stack: resources.is_some_and(|it| it.has_dyn_sized_stack || it.has_recursion),
            lds: self.dynamic_lds == Some(true),
        };
        value.map_or(Figure::Unknown, |value| rule.figure(value, unknowns))
    }
}
