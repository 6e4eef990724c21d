//! Why a launch does not finish.

use std::fmt;

use rewave_isa::Reg;

use crate::{Element, Site};

/// How the names of the device libraries' functions start.
const LIBRARY_PREFIXES: [&str; 3] = ["__ockl_", "__ocml_", "__printf_alloc"];

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The runtime would not start this launch.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Fault(Box<Fault>),
    #[error("the launch was interrupted")]
    Interrupted,
}

#[derive(Debug)]
pub struct Fault {
    pub kernel: String,
    pub workgroup: [u32; 3],
    pub wave: usize,
    /// `None` when the whole wave is at fault.
    pub lane: Option<usize>,
    pub site: Site,
    pub cause: Cause,
    /// What an access out of bounds asked for.
    pub element: Option<Element>,
    /// A finding from earlier in the run, which is often the reason.
    pub after: Option<crate::Finding>,
    /// What the kernel had printed.
    pub output: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fault { kernel, workgroup, wave, lane, site, cause, element, after, .. } = self;
        write!(f, "{cause}")?;
        element.iter().try_for_each(|element| write!(f, ", at {element}"))?;
        write!(f, ": {site}, in kernel `{kernel}`, workgroup {workgroup:?}, wave {wave}")?;
        lane.iter().try_for_each(|lane| write!(f, ", lane {lane}"))?;
        after.iter().try_for_each(|finding| write!(f, "; earlier, {finding}"))?;
        cause.advice().iter().try_for_each(|advice| write!(f, "; {advice}"))
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Cause {
    #[error("out of bounds: {len} bytes at offset {offset} of {what}, which has {size}")]
    OutOfBounds { what: String, offset: i64, len: usize, size: usize, address: Option<u64> },
    #[error("out of bounds: nothing is mapped at {0:#x}")]
    Unmapped(u64),
    #[error("a store to {0}, which is read-only")]
    ReadOnly(String),
    #[error("stack overflow: {len} bytes at offset {offset} of a lane's {size} bytes of scratch")]
    StackOverflow { offset: i64, len: usize, size: u32 },
    #[error("scratch is reached through {0} that does not lead to this wave's share")]
    ScratchNotSetUp(&'static str),
    #[error("an atomic operation on {0} bytes that are not aligned")]
    MisalignedAtomic(usize),
    #[error("`{0}` is used but the code object does not define it")]
    Undefined(String),
    #[error("{0} is beyond the registers that the kernel's descriptor asks for")]
    RegisterBeyondDescriptor(Reg),
    #[error("control passes to {0:#x}, where there is no code")]
    NoCode(u64),
    #[error("unknown instruction")]
    UnknownInstruction,
    #[error("the simulator does not execute {0}")]
    Unsupported(&'static str),
    #[error("trap {0}")]
    Trap(u8),
    /// A trap, with what the kernel wrote to standard error before it.
    #[error("{0}")]
    Assertion(String),
    /// The host cannot do what the kernel asks of it.
    #[error("{0}")]
    Service(String),
    #[error("runaway loop: the workgroup has executed {0} instructions (see `max_instructions`)")]
    Runaway(u64),
    #[error("deadlock: {resident} resident workgroups wait for memory that none of them changes")]
    Deadlock { resident: usize },
}

/// Why an instruction does not finish.
#[derive(Debug)]
pub(crate) enum Stop {
    /// A fault before its place is known.
    Fault { cause: Box<Cause>, lane: Option<usize> },
    /// It needs memory as the earlier workgroups leave it, and has changed nothing yet.
    Suspend,
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Stop {
        Stop::Fault { cause: Box::new(cause), lane: None }
    }
}

impl Stop {
    pub(crate) fn in_lane(self, lane: usize) -> Stop {
        match self {
            Stop::Fault { cause, .. } => Stop::Fault { cause, lane: Some(lane) },
            Stop::Suspend => Stop::Suspend,
        }
    }
}

impl Cause {
    /// What to do about a function that the device libraries should have provided.
    fn advice(&self) -> Option<&'static str> {
        match self {
            Cause::Undefined(name) if name == "printf" => Some(
                "give rewave the source, or IR that has been optimised and then linked with ROCm's \
                 device libraries",
            ),
            Cause::Undefined(name) if LIBRARY_PREFIXES.iter().any(|it| name.starts_with(it)) => {
                Some("link the code with ROCm's device libraries, which define it")
            }
            _ => None,
        }
    }

    pub(crate) fn in_lane(self, lane: usize) -> Stop {
        Stop::from(self).in_lane(lane)
    }
}
