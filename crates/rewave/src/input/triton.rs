//! The JSON that Triton writes beside a compiled kernel. It has what the dumps themselves do not say:
//! the target of the IR, and the LDS that a launch adds.

use std::{fs::File, io::Read};

use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use rewave_db::{Cancelled, Snapshot, Target, WhatIf};
use rewave_report::saved::TritonLaunch;
use rewave_tools::text::{self, Syntax};
use serde::Deserialize;
use serde_json::Value;

/// Triton's own are about a thousandth of this.
const MAX_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
pub(crate) struct Metadata {
    name: String,
    target: Device,
    shared: u32,
    num_warps: u32,
    num_stages: Option<u32>,
    waves_per_eu: Option<u32>,
}

#[derive(Deserialize)]
struct Device {
    backend: String,
    /// A number for NVIDIA's.
    arch: Value,
    warp_size: u32,
}

impl Metadata {
    /// `None` if there is no such file, or it is JSON of another kind, such as a saved report.
    pub(crate) fn beside(dump: &Utf8Path) -> Result<Option<Self>> {
        let path = dump.with_extension("json");
        let ending = super::module::ending(dump);
        if !matches!(&*ending, "llir" | "amdgcn" | "hsaco") || !path.is_file() {
            return Ok(None);
        }
        let read = || -> Result<Value> {
            let mut bytes = Vec::new();
            File::open(&path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
            let text = text::decode(bytes, Syntax::Plain)?;
            Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?)
        };
        let json = match read() {
            // Only the other two endings show that the file is Triton's.
            Err(_) if ending == "hsaco" => return Ok(None),
            json => json.with_context(|| format!("cannot read {path}"))?,
        };
        let metadata = json.get("num_warps").map(|_| Self::deserialize(&json)).transpose();
        metadata.with_context(|| format!("{path} is not the metadata of Triton 3"))
    }

    pub(crate) fn is_for_amd(&self) -> bool {
        self.target.backend == "hip"
    }

    /// `None` for another vendor's.
    pub(crate) fn arch(&self) -> Option<&str> {
        self.target.arch.as_str().filter(|_| self.is_for_amd())
    }

    pub(crate) fn target(&self) -> Result<Target> {
        let Device { backend, warp_size, .. } = &self.target;
        let Some(arch) = self.arch() else { bail!("Triton compiled this for `{backend}`") };
        // Only a processor with two wave sizes has the setting.
        if *warp_size == 64
            && let Ok(wide) = format!("{arch}:wavefrontsize64+").parse()
        {
            return Ok(wide);
        }
        Ok(arch.parse()?)
    }

    fn workgroup_size(&self) -> u32 {
        self.num_warps.saturating_mul(self.target.warp_size).max(1)
    }

    /// The launch of a function, if it is the kernel that this describes.
    pub(crate) fn what_if(&self, function: &str) -> WhatIf {
        let mut what_if = WhatIf::default();
        if function == self.name {
            what_if.workgroup_size = Some(self.workgroup_size());
            what_if.dynamic_lds = Some(self.shared);
        }
        what_if
    }

    /// `None` if the module lacks the kernel, or it has errors.
    pub(crate) fn launch(&self, snapshot: &Snapshot) -> Result<Option<TritonLaunch>, Cancelled> {
        Ok(snapshot.occupancy(&self.name, self.what_if(&self.name))?.map(|occupancy| {
            TritonLaunch {
                kernel: self.name.clone(),
                num_warps: self.num_warps,
                num_stages: self.num_stages,
                waves_per_eu: self.waves_per_eu,
                workgroup_size: self.workgroup_size(),
                launch_lds_bytes: self.shared,
                lds_bytes: occupancy.lds_bytes,
                occupancy: if occupancy.obstacle.is_some() { 0 } else { occupancy.waves },
                limiter: occupancy.limiter,
                obstacle: occupancy.obstacle,
            }
        }))
    }
}
