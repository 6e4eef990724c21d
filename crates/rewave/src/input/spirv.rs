//! The flags of the commands that can write SPIR-V.

use rewave_db::{SpirvExtension, SpirvOptions, SpirvVersion};

#[derive(Clone, clap::Args)]
#[group(id = "spirv")]
pub(crate) struct Flags {
    /// The version of SPIR-V to write, from 1.0 to 1.6
    #[arg(long, value_name = "VERSION", default_value_t)]
    spirv_version: SpirvVersion,
    /// A SPIR-V extension that may be used: SPV_INTEL_inline_assembly or SPV_KHR_linkonce_odr
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    spirv_ext: Vec<SpirvExtension>,
}

impl Flags {
    pub(super) fn options(&self) -> SpirvOptions {
        let mut options = SpirvOptions::default();
        options.version = self.spirv_version;
        options.extensions.extend(&self.spirv_ext);
        options
    }
}
