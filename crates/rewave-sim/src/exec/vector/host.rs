//! The vector instructions of the processor that the simulator runs on. Loops over lanes are plain
//! Rust, which is compiled once for each kind of host.

#[cfg(target_arch = "x86_64")]
use fearless_simd::{Avx2, Avx512, Level, Simd};

#[derive(Clone, Copy, Debug)]
pub(super) enum Host {
    /// Any processor, one lane at a time.
    Scalar,
    /// It is part of the architecture, so there is nothing to detect or enable.
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Default for Host {
    fn default() -> Host {
        Host::available().last().unwrap_or(Host::Scalar)
    }
}

impl Host {
    /// The kinds that this processor can act as, the fastest last.
    pub(super) fn available() -> impl Iterator<Item = Host> {
        let hosts = [
            Some(Host::Scalar),
            #[cfg(target_arch = "aarch64")]
            Some(Host::Neon),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Host::Avx2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Host::Avx512),
        ];
        hosts.into_iter().flatten()
    }

    /// Only what is inlined into `work` gets the host's instructions, so `work` and what it calls
    /// are marked `#[inline(always)]`. It is given the host again, as a constant.
    #[inline(always)]
    pub(super) fn run<R>(self, work: impl FnOnce(Host) -> R) -> R {
        match self {
            Host::Scalar => work(Host::Scalar),
            #[cfg(target_arch = "aarch64")]
            Host::Neon => work(Host::Neon),
            #[cfg(target_arch = "x86_64")]
            Host::Avx2(proof) => proof.vectorize(
                #[inline(always)]
                move || work(Host::Avx2(proof)),
            ),
            #[cfg(target_arch = "x86_64")]
            Host::Avx512(proof) => proof.vectorize(
                #[inline(always)]
                move || work(Host::Avx512(proof)),
            ),
        }
    }

    /// With them, `mul_add` is an instruction and not a call.
    #[inline(always)]
    pub(super) fn has_vectors(self) -> bool {
        !matches!(self, Host::Scalar)
    }

    #[inline(always)]
    pub(super) fn has_wide_vectors(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Host::Avx512(_) => true,
            _ => false,
        }
    }
}
