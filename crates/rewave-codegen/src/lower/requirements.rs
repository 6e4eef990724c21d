//! What a function's attributes require of the target. IR can have these built in, as it has the
//! wave size in the distances of a reduction across lanes.

use rewave_ir as ir;
use rewave_isa::{Target, target::Features};

use crate::{
    Diagnostic,
    diagnostic::{Result, unsupported},
};

pub(super) fn check(target: Target, source: &ir::Function) -> Result<()> {
    check_wave_size(target, source)?;
    let asks_for = |feature| source.attributes.feature(feature) == Some(true);
    // It changes what the stack pointer counts.
    if !target.has(Features::ARCHITECTED_FLAT_SCRATCH) && asks_for("enable-flat-scratch") {
        return unsupported(format_args!("`+enable-flat-scratch` on {}", target.name()));
    }
    Ok(())
}

fn check_wave_size(target: Target, source: &ir::Function) -> Result<()> {
    let features = source.attributes.get("target-features").unwrap_or_default().split(',');
    let by_feature = features.filter_map(|it| it.strip_prefix("+wavefrontsize")?.parse().ok());
    let required = source.metadata("intel_reqd_sub_group_size").map_or(&[][..], |it| it.items());
    let by_metadata = required.iter().filter_map(|size| u32::try_from(size.as_int()?).ok());
    let asked = by_feature.chain(by_metadata).next_back();
    let Some(lanes) = asked.filter(|&lanes| lanes != target.wave_size()) else { return Ok(()) };
    let advice = target.with_wave_size(lanes).map(|other| format!(": choose the target `{other}`"));
    let message = format!(
        "this function was made for waves of {lanes} lanes, and those of {target} have {}",
        target.wave_size()
    );
    Err(Diagnostic::error(message + &advice.unwrap_or_default()))
}
