//! How many registers a function may use. This follows from attributes alone, so that functions
//! compiled apart still fit one kernel together.

use rewave_ir::{Function, UnusedInputs};
use rewave_isa::{Target, target::Features};

use crate::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub vgprs: u32,
    pub agprs: u32,
    /// Numbered SGPRs, without `vcc` and the other extras.
    pub sgprs: u32,
}

/// Room for the operands of any one instruction, a kernel's inputs and a register of spill lanes.
const LEAST: Budget = Budget { vgprs: 16, agprs: 0, sgprs: 24 };
/// Room for the calling convention's fixed registers and some that survive a call.
const LEAST_WITH_CALLS: Budget = Budget { vgprs: 48, agprs: 0, sgprs: 40 };

/// Reads `low` or `low,high`.
fn bounds(function: &Function, attribute: &str) -> Option<(u32, Option<u32>)> {
    let mut numbers = function.attributes.get(attribute)?.split(',').map(|n| n.trim().parse().ok());
    Some((numbers.next()??, numbers.next().flatten()))
}

pub(super) fn workgroup_size(target: Target, function: &Function) -> (u32, u32) {
    let largest = target.limits().max_workgroup_size;
    match bounds(function, "amdgpu-flat-work-group-size") {
        Some((low, Some(high))) if 1 <= low && low <= high && high <= largest => (low, high),
        _ => (1, largest),
    }
}

pub(super) fn waves_per_eu(
    target: Target,
    function: &Function,
    workgroup_size: (u32, u32),
    lds_bytes: u32,
    warnings: &mut Vec<Diagnostic>,
) -> (u32, u32) {
    let most = target.waves_for_workgroup(workgroup_size, lds_bytes);
    let least = target.min_waves_for_workgroup(workgroup_size.1);
    let default = (least, most.max(least));
    let Some((low, high)) = bounds(function, "amdgpu-waves-per-eu") else { return default };
    let high = high.filter(|&high| high != 0).unwrap_or(target.limits().max_waves);
    let reason = if low > high || high > target.limits().max_waves {
        format!("{} runs 1 to {} waves per SIMD", target.name(), target.limits().max_waves)
    } else if low > most {
        format!("the workgroup size and LDS allow at most {most} waves per SIMD")
    } else if high < least {
        format!("a workgroup of {} needs {least} waves per SIMD", workgroup_size.1)
    } else if low < least {
        // Asking for less than the workgroup implies is met by the default.
        return default;
    } else {
        return (low, high.min(most));
    };
    warnings.push(Diagnostic::warning(format!("`amdgpu-waves-per-eu` cannot be met: {reason}")));
    default
}

pub(super) fn registers(
    target: Target,
    function: &Function,
    (min_waves, _): (u32, u32),
    has_calls: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Budget {
    let limits = target.limits();
    let least = if has_calls || !function.is_kernel() { LEAST_WITH_CALLS } else { LEAST };
    let mut bounded = |attribute: &str, asked: u32, least: u32, most: u32| {
        let given = asked.clamp(least.min(most), most);
        if given > asked {
            let message =
                format!("`{attribute}` cannot be met: the function is given {given} registers");
            warnings.push(Diagnostic::warning(message));
        }
        given
    };
    let asked = |attribute| bounds(function, attribute).map(|(n, _)| n).filter(|&n| n != 0);

    let mut vector = target.vector_budget(min_waves);
    if let Some(count) = asked("amdgpu-num-vgpr") {
        // Where the files are one, the attribute counts VGPRs and as many AGPRs again.
        let files = if target.has(Features::UNIFIED_AGPRS) { 2 } else { 1 };
        vector = bounded("amdgpu-num-vgpr", count.saturating_mul(files), least.vgprs, vector);
    }
    let (min_agprs, max_agprs) = match bounds(function, "amdgpu-agpr-alloc") {
        // The attributes only say how to divide one file.
        _ if target.has_separate_agprs() => (0, u32::MAX),
        Some((low, high)) => {
            let low = low.min(limits.addressable_agprs).next_multiple_of(4);
            (low, high.unwrap_or(u32::MAX).max(low))
        }
        None if function.unused_inputs().contains(UnusedInputs::AGPR) => (0, 0),
        None => (0, u32::MAX),
    };
    let mut vgprs = vector.min(limits.addressable_vgprs);
    if min_agprs > 0 {
        // AGPRs start at a multiple of four.
        let left = vector.saturating_sub(min_agprs) / 4 * 4;
        vgprs = bounded("amdgpu-agpr-alloc", left.min(vgprs), least.vgprs, vgprs);
    }
    let left = if target.has_separate_agprs() { vector } else { vector - vgprs };
    let agprs = left.min(limits.addressable_agprs).min(max_agprs);

    let mut sgprs = target.sgpr_budget(min_waves);
    if let Some(count) = asked("amdgpu-num-sgpr") {
        let extra = target.extra_sgprs(true, true);
        sgprs = bounded("amdgpu-num-sgpr", count, least.sgprs + extra, sgprs + extra) - extra;
    }
    Budget { vgprs, agprs, sgprs }
}
