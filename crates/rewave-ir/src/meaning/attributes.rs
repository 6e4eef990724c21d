//! The attributes of LLVM's LangRef and AMDGPUUsage, and the target features among them.

use super::{
    Checked,
    Meaning::{self, *},
    refuse,
};
use crate::{Attribute, Attributes};

/// `None` for a word that is no attribute of functions and calls.
#[rustfmt::skip]
pub(crate) fn function_keyword(word: &str) -> Option<Meaning> {
    Some(match word {
        "convergent" | "denormal_fpenv" | "nobuiltin" | "null_pointer_is_valid" | "optnone"
        | "strictfp" | "noduplicate" | "nomerge" | "noimplicitfloat" | "alignstack" => Honoured,

        // Promises about what it does.
        "allockind" | "allocsize" | "argmemonly" | "builtin" | "inaccessiblemem_or_argmemonly"
        | "inaccessiblememonly" | "memory" | "mustprogress" | "nocallback" | "nocreateundeforpoison"
        | "nodivergencesource" | "nofree" | "norecurse" | "noreturn" | "nosync" | "nounwind"
        | "readnone" | "readonly" | "speculatable" | "vscale_range" | "willreturn" | "writeonly"
        // For passes that run before a back end.
        | "alwaysinline" | "cold" | "coro_elide_safe" | "coro_only_destroy_when_complete"
        | "disable_sanitizer_instrumentation" | "flatten" | "hot" | "inlinehint" | "minsize"
        | "noinline" | "noipa" | "nooutline" | "noprofile" | "nosanitize_bounds"
        | "nosanitize_coverage" | "optdebug" | "optforfuzzing" | "optsize" | "skipprofile"
        | "sanitize_alloc_token" | "sanitize_hwaddress" | "sanitize_memory" | "sanitize_memtag"
        | "sanitize_numerical_stability" | "sanitize_realtime" | "sanitize_realtime_blocking"
        | "sanitize_thread" | "sanitize_type"
        // For other architectures.
        | "fn_ret_thunk_extern" | "hybrid_patchable" | "jumptable" | "nocf_check" | "nonlazybind"
        | "noredzone" | "shadowcallstack" | "speculative_load_hardening" | "uwtable" => Hint,

        "naked" | "preallocated" | "presplitcoroutine" | "returns_twice" | "safestack"
        | "sanitize_address" | "ssp" | "sspreq" | "sspstrong" => Refused,
        _ => return None,
    })
}

/// `None` for a word that is no attribute of parameters, arguments and results.
#[rustfmt::skip]
pub(crate) fn parameter_keyword(word: &str) -> Option<Meaning> {
    Some(match word {
        "align" | "byref" | "byval" | "inreg" | "noalias" | "nonnull" | "range" | "readnone"
        | "readonly" | "signext" | "sret" | "writeonly" | "zeroext" => Honoured,

        "allocalign" | "allocptr" | "captures" | "dead_on_return" | "dead_on_unwind"
        | "dereferenceable" | "dereferenceable_or_null" | "elementtype" | "immarg" | "initializes"
        | "nocapture" | "noext" | "nofpclass" | "nofree" | "nofreeobj" | "noundef" | "returned"
        | "writable" => Hint,

        "alignstack" | "inalloca" | "nest" | "preallocated" | "swiftasync" | "swifterror"
        | "swiftself" => Refused,
        _ => return None,
    })
}

/// A front end may add any string for itself, so only an unknown one for AMDGPU is refused.
#[rustfmt::skip]
fn string(name: &str, value: &str) -> Meaning {
    let Some(name) = name.strip_prefix("amdgpu-") else {
        return match name {
            "bss-section" | "data-section" | "implicit-section-name" | "relro-section"
            | "rodata-section" => Honoured,
            "denormal-fp-math" | "denormal-fp-math-f32" | "disable-tail-calls" | "dontcall-error"
            | "dontcall-warn" | "no-builtins" | "target-cpu" | "target-features"
            | "uniform-work-group-size" | "warn-stack-size" => Honoured,

            "zero-call-used-regs" if value == "skip" => Hint,
            "patchable-function-entry" | "patchable-function-prefix" if value == "0" => Hint,
            "device-fini" | "device-init" | "enqueued-block" | "instrument-function-entry-inlined"
            | "instrument-function-exit-inlined" | "patchable-function" | "patchable-function-entry"
            | "patchable-function-prefix" | "runtime-handle" | "split-stack" | "trap-func-name"
            | "zero-call-used-regs" => Refused,
            _ => Hint,
        };
    };
    match name {
        "32bit-address-high-bits" | "agpr-alloc" | "dx10-clamp" | "flat-work-group-size" | "ieee"
        | "implicitarg-num-bytes" | "max-num-workgroups" | "num-sgpr" | "num-vgpr"
        | "waves-per-eu" => Honoured,
        _ if name.starts_with("no-") => Honoured,

        // For LLVM's own passes, which they only tune.
        "calls" | "elide-module-lds" | "expert-scheduling-mode" | "lib-fun" | "max-memory-clause"
        | "max-memory-cluster-dwords" | "memory-bound" | "mfma-vgpr-form" | "post-ra-direction"
        | "post-sched-strategy" | "promote-alloca-to-vector-max-regs"
        | "promote-alloca-to-vector-vgpr-ratio" | "sched-strategy" | "sgpr-hazard-boundary-cull"
        | "sgpr-hazard-mem-wait-cull" | "sgpr-hazard-mem-wait-cull-threshold" | "sgpr-hazard-wait"
        | "stack-objects" | "unroll-threshold" | "unsafe-fp-atomics" | "wave-limiter"
        | "wave-priority-threshold" | "expand-waitcnt-profiling" | "hard-clause-length-limit"
        | "max-work-group-size" | "work-group-size"
        // For graphics, or for processors that rewave does not have.
        | "cluster-dims" | "color-export" | "depth-export" | "git-ptr-high" => Hint,

        "dynamic-vgpr-block-size" | "gds-size" | "lds-size" if value == "0" => Hint,
        _ => Refused,
    }
}

/// Most features only say which instructions a compiler may choose, which changes no result.
#[rustfmt::skip]
fn feature(feature: &str) -> Meaning {
    match feature {
        "+cumode" | "+sramecc" | "-sramecc" | "+xnack" | "-xnack" | "+wavefrontsize32"
        | "+wavefrontsize64" | "-packed-fp32-ops" | "+enable-flat-scratch" => Honoured,

        "+dynamic-vgpr" | "+precise-memory" | "+tgsplit" | "-trap-handler" | "-unaligned-access-mode"
        | "-unaligned-buffer-access" | "-unaligned-ds-access"
        | "-unaligned-scratch-access" => Refused,
        _ => Hint,
    }
}

/// Those of a function or of a call.
pub(crate) fn check_attributes(attributes: &Attributes) -> Checked {
    attributes.as_slice().iter().try_for_each(check_attribute)?;
    attributes.denormal_modes().map(drop)
}

/// Those of a function whose body is elsewhere. Only what its callers must heed counts.
pub(crate) fn check_declared(attributes: &Attributes) -> Checked {
    let concerns_callers = |it: &&Attribute| {
        it.is_keyword && (it.name == "returns_twice" || function_keyword(&it.name).is_none())
    };
    attributes.as_slice().iter().filter(concerns_callers).try_for_each(check_attribute)
}

fn check_attribute(Attribute { name, value, is_keyword }: &Attribute) -> Checked {
    /// That of every frame.
    const STACK_ALIGNMENT: u32 = 16;
    let meaning = if *is_keyword { function_keyword(name) } else { Some(string(name, value)) };
    match (meaning, name.as_str()) {
        (None, _) => Err(format!("the attribute `{name}` is not known, and may change the code")),
        (Some(Refused), _) => refuse(format_args!("the attribute `{name}`")),
        (_, "alignstack") if !value.trim().parse().is_ok_and(|it: u32| it <= STACK_ALIGNMENT) => {
            refuse(format_args!("`alignstack` above {STACK_ALIGNMENT}"))
        }
        (_, "target-features") => match value.split(',').find(|it| feature(it.trim()) == Refused) {
            Some(refused) => refuse(format_args!("the target feature `{refused}`")),
            None => Ok(()),
        },
        _ => Ok(()),
    }
}
