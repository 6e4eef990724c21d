//! The registers of the ABI: LLVM's C calling convention, and what the hardware leaves for it.

use crate::{Reg, Target, target::Features};

/// Where [`has_buffer_stack`] holds, the resource through which the stack is reached.
pub const STACK_BUFFER: Reg = Reg::sgpr(0, 4);
pub const DISPATCH_PTR: Reg = Reg::sgpr(4, 2);
pub const QUEUE_PTR: Reg = Reg::sgpr(6, 2);
pub const IMPLICITARG_PTR: Reg = Reg::sgpr(8, 2);
pub const DISPATCH_ID: Reg = Reg::sgpr(10, 2);
pub const WORKGROUP_IDS: [Reg; 3] = [Reg::sgpr(12, 1), Reg::sgpr(13, 1), Reg::sgpr(14, 1)];
pub const KERNEL_ID: Reg = Reg::sgpr(15, 1);
pub const RETURN_ADDRESS: Reg = Reg::sgpr(30, 2);
/// Holds where a tail call goes, while the return address is back in its place.
pub const TAIL_CALL_ADDRESS: Reg = Reg::sgpr(28, 2);
pub const STACK_POINTER: Reg = Reg::sgpr(32, 1);
pub const FRAME_POINTER: Reg = Reg::sgpr(33, 1);
/// Keeps the incoming stack pointer when the frame is realigned.
pub const BASE_POINTER: Reg = Reg::sgpr(34, 1);
pub const WORKITEM_IDS: Reg = Reg::vgpr(31, 1);
/// Each work-item id has this many bits where the three share a register.
pub const WORKITEM_ID_BITS: u32 = 10;

/// Where a kernel finds its work-item ids: all in one register, or one in each.
pub fn kernel_workitem_ids(target: Target) -> Reg {
    Reg::vgpr(0, if target.has(Features::PACKED_WORKITEM_IDS) { 1 } else { 3 })
}

/// With [`Features::WORKGROUP_IDS_IN_TTMP`]: the id in x, those in y and z, and the wave's own.
pub const TTMP_WORKGROUP_ID_X: Reg = Reg::new(Reg::FIRST_TTMP + 9, 1);
pub const TTMP_WORKGROUP_IDS_Y_Z: Reg = Reg::new(Reg::FIRST_TTMP + 7, 1);
pub const TTMP_WAVE_ID: Reg = Reg::new(Reg::FIRST_TTMP + 8, 1);

/// All that a callee may find set, but for its stack and its return address.
pub const INCOMING_SGPRS: Reg = Reg::sgpr(0, 30);
/// The arguments and the work-item ids on the way in, and the results on the way out.
pub const PASSED_VGPRS: Reg = Reg::vgpr(0, 32);

/// The same registers, [as code with banks has them](crate::VgprBanks).
pub const PASSED_BANKED_VGPRS: Reg = Reg::banked(0, PASSED_VGPRS.dwords);

pub const STACK_ALIGN: u32 = 16;
pub const ARGUMENT_VGPRS: u16 = 31;
pub const RESULT_VGPRS: usize = 32;

/// Whether the stack is reached by buffer instructions, and not by `scratch_*`.
#[inline]
pub fn has_buffer_stack(target: Target) -> bool {
    !target.has(Features::ARCHITECTED_FLAT_SCRATCH)
}

/// What the stack, frame and base pointers count for each byte of a lane's stack.
pub fn stack_scale(target: Target) -> u32 {
    if has_buffer_stack(target) { target.wave_size() } else { 1 }
}

/// The SGPRs that `inreg` arguments take, in order.
pub fn argument_sgprs(target: Target) -> impl Iterator<Item = Reg> {
    (0..4).filter(move |_| !has_buffer_stack(target)).chain(16..30).map(|index| Reg::sgpr(index, 1))
}

/// Whether any AGPR survives a call.
pub fn saves_agprs(target: Target) -> bool {
    !target.has_separate_agprs()
}

/// Whether the register with this flat number survives a call. For an AGPR, see [`saves_agprs`] too.
pub const fn is_callee_saved(number: u16) -> bool {
    let reg = Reg::new(number, 1);
    let index = reg.index();
    if reg.is_agpr() {
        index >= 32
    } else if reg.is_vgpr() {
        index >= 40 && index % 16 >= 8
    } else {
        reg.is_sgpr() && (index >= 96 || (index >= 32 && index % 16 < 8))
    }
}
