//! The MessagePack metadata note, as far as launching and reporting need it.

use std::{ffi::CString, sync::Arc};

use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
pub struct Metadata {
    #[serde(rename = "amdhsa.target")]
    pub target: Option<String>,
    #[serde(rename = "amdhsa.kernels", default)]
    pub kernels: Vec<KernelMetadata>,
    /// They need not be UTF-8.
    #[serde(rename = "amdhsa.printf", default)]
    printf_formats: Arc<[CString]>,
}

impl Metadata {
    pub fn parse(document: &[u8]) -> Result<Metadata, super::ReadError> {
        let mut metadata: Metadata = rmp_serde::from_slice(document)?;
        for kernel in &mut metadata.kernels {
            kernel.printf_formats = metadata.printf_formats.clone();
        }
        Ok(metadata)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct KernelMetadata {
    #[serde(rename = ".name")]
    pub name: String,
    /// The symbol of the kernel's descriptor.
    #[serde(rename = ".symbol")]
    pub symbol: String,
    #[serde(rename = ".args", default)]
    pub arguments: Vec<ArgumentMetadata>,
    #[serde(rename = ".kernarg_segment_size")]
    pub kernarg_bytes: u32,
    #[serde(rename = ".group_segment_fixed_size")]
    pub lds_bytes: u32,
    #[serde(rename = ".private_segment_fixed_size")]
    pub scratch_bytes: u32,
    #[serde(rename = ".uses_dynamic_stack", default)]
    pub uses_dynamic_stack: bool,
    #[serde(rename = ".wavefront_size")]
    pub wave_size: u32,
    #[serde(rename = ".sgpr_count")]
    pub sgprs: u32,
    #[serde(rename = ".vgpr_count")]
    pub vgprs: u32,
    #[serde(rename = ".agpr_count")]
    pub agprs: Option<u32>,
    #[serde(rename = ".sgpr_spill_count")]
    pub sgpr_spills: Option<u32>,
    #[serde(rename = ".vgpr_spill_count")]
    pub vgpr_spills: Option<u32>,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_workgroup_size: u32,
    #[serde(rename = ".reqd_workgroup_size")]
    pub required_workgroup_size: Option<[u32; 3]>,
    /// Non-zero when the code assumes that every workgroup is full.
    #[serde(rename = ".uniform_work_group_size", default)]
    pub uniform_workgroups: u32,
    /// Those of its own document, since each object that is linked in numbers its own.
    #[serde(skip)]
    pub printf_formats: Arc<[CString]>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct ArgumentMetadata {
    #[serde(rename = ".name")]
    pub name: Option<String>,
    #[serde(rename = ".offset")]
    pub offset: u32,
    #[serde(rename = ".size")]
    pub size: u32,
    /// Such as `by_value`, `global_buffer` or `hidden_block_count_x`.
    #[serde(rename = ".value_kind")]
    pub kind: String,
    #[serde(rename = ".pointee_align")]
    pub pointee_align: Option<u32>,
}

impl ArgumentMetadata {
    /// Whether the runtime fills it in, rather than the user.
    pub fn is_hidden(&self) -> bool {
        self.kind.starts_with("hidden_")
    }
}
