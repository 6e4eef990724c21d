//! Why a launch does not finish.

use std::fmt;

use rewave_isa::Reg;

use crate::Site;

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The runtime would not start this launch.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Fault(Box<Fault>),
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
    /// A finding from earlier in the run, which is often the reason.
    pub after: Option<crate::Finding>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fault { kernel, workgroup, wave, lane, site, cause, after } = self;
        write!(f, "{cause}: {site}, in kernel `{kernel}`, workgroup {workgroup:?}, wave {wave}")?;
        lane.iter().try_for_each(|lane| write!(f, ", lane {lane}"))?;
        after.iter().try_for_each(|finding| write!(f, "; earlier, {finding}"))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("out of bounds: {len} bytes at offset {offset} of {what}, which has {size}")]
    OutOfBounds { what: String, offset: i64, len: usize, size: usize },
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
    #[error("runaway loop: the workgroup has executed {0} instructions (see `max_instructions`)")]
    Runaway(u64),
}

/// A fault before its place is known.
#[derive(Debug)]
pub(crate) struct Stop {
    pub(crate) cause: Box<Cause>,
    pub(crate) lane: Option<usize>,
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Stop {
        Stop { cause: Box::new(cause), lane: None }
    }
}

impl Cause {
    pub(crate) fn in_lane(self, lane: usize) -> Stop {
        Stop { cause: Box::new(self), lane: Some(lane) }
    }
}
