//! Reports as the JSON of schema 1, and back.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::model::{FunctionReport, Generator, Limiter, Maxima, Report, Target};

/// A report with what the command line knows beyond it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Described {
    pub report: Report,
    /// Only in a report on several files.
    pub file: Option<String>,
    pub launch: Option<TritonLaunch>,
}

impl From<Report> for Described {
    fn from(report: Report) -> Self {
        Described { report, file: None, launch: None }
    }
}

impl Described {
    /// The target id, or `?` if the target is not supported.
    pub fn target(&self) -> String {
        self.report.target.map_or("?".into(), |target| target.to_string())
    }

    /// The target and the engine, as the JSON names them. Figures compare only where these agree.
    pub fn provenance(&self) -> String {
        let engine = match self.report.generator {
            Generator::Native => "native",
            Generator::Llvm => "llvm",
            Generator::Assembly => "assembly",
            Generator::Binary => "binary",
        };
        match self.report.target {
            Some(target) => format!("{target}, {engine}"),
            None => format!("no target, {engine}"),
        }
    }

    pub fn launch_of(&self, function: &FunctionReport) -> Option<&TritonLaunch> {
        self.launch.as_ref().filter(|launch| launch.kernel == function.name)
    }
}

/// How Triton launches a kernel, and what comes of that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TritonLaunch {
    pub kernel: String,
    pub num_warps: u32,
    pub num_stages: Option<u32>,
    pub waves_per_eu: Option<u32>,
    pub workgroup_size: u32,
    pub launch_lds_bytes: u32,
    /// With the kernel's static LDS.
    pub lds_bytes: u32,
    pub occupancy: u32,
    pub limiter: Limiter,
    /// Why it cannot start, if it cannot.
    pub obstacle: Option<String>,
}

/// The JSON of a folder, or of several targets.
#[derive(Serialize, Deserialize)]
pub struct Several {
    schema: Schema,
    reports: Vec<Described>,
}

impl From<Vec<Described>> for Several {
    fn from(reports: Vec<Described>) -> Self {
        Several { schema: Schema, reports }
    }
}

/// Why a text cannot be read. Each message follows the name of its file.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("is not a JSON report: {0}")]
    Malformed(serde_json::Error),
    #[error("has schema {0}, and only {SCHEMA} is supported")]
    UnknownSchema(u32),
}

/// Reads whatever `rewave report --format json` writes: one report, or [`Several`].
pub fn read(json: &str) -> Result<Vec<Described>, ReadError> {
    #[derive(Deserialize)]
    struct Header {
        schema: u32,
        reports: Option<de::IgnoredAny>,
    }
    // Another schema may differ in anything, so it is named before any other field is looked at.
    let header: Header = serde_json::from_str(json).map_err(ReadError::Malformed)?;
    if header.schema != SCHEMA {
        return Err(ReadError::UnknownSchema(header.schema));
    }
    let reports = match header.reports {
        Some(_) => serde_json::from_str(json).map(|several: Several| several.reports),
        None => serde_json::from_str(json).map(|only| vec![only]),
    };
    reports.map_err(ReadError::Malformed)
}

const SCHEMA: u32 = 1;

/// A field that can hold only [`SCHEMA`].
pub(crate) struct Schema;

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SCHEMA.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Schema {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            SCHEMA => Ok(Schema),
            other => {
                let error = ReadError::UnknownSchema(other);
                Err(de::Error::custom(format_args!("the report {error}")))
            }
        }
    }
}

/// One report's JSON. Its functions are borrowed to be written, and owned once read.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Report", expecting = "a report")]
struct Stored<F> {
    schema: Schema,
    target: Option<Target>,
    engine: Generator,
    maxima: Option<Maxima>,
    functions: Vec<F>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    launch: Option<TritonLaunch>,
}

impl Serialize for Described {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            schema: Schema,
            target: self.report.target,
            engine: self.report.generator,
            maxima: self.report.maxima,
            functions: self.report.functions().collect(),
            file: self.file.clone(),
            launch: self.launch.clone(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Described {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::<FunctionReport>::deserialize(deserializer)?;
        let report = Report {
            target: stored.target,
            generator: stored.engine,
            maxima: stored.maxima,
            functions: stored.functions.into_iter().collect(),
        };
        Ok(Described { report, file: stored.file, launch: stored.launch })
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Described::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Report {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Described::deserialize(deserializer)?.report)
    }
}
