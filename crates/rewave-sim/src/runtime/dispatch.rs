//! Checks a launch, writes its packet, and sets each wave up from the kernel descriptor.

use rewave_isa::convention::{TTMP_WAVE_ID, TTMP_WORKGROUP_ID_X, TTMP_WORKGROUP_IDS_Y_Z};
use rewave_isa::descriptor::{KernelDescriptor, UserSgpr};
use rewave_isa::kernel::PRELOAD_HEADER_BYTES;
use rewave_isa::target::Features;
use rewave_isa::{Reg, Target};
use rewave_object::read::Kernel;

use super::Simulator;
use super::arguments::{Arguments, Buffer};
use super::host::Host;
use crate::Launch;
use crate::float::Mode;
use crate::memory::{
    GlobalMemory, Lds, PRIVATE_APERTURE, Role, SCRATCH_BASE, SHARED_APERTURE, Scratch, junk,
};
use crate::sanitizer::Written;
use crate::usage::Allocation;
use crate::wave::Wave;

/// The last dword of the private segment buffer: 64 lanes interleaved, each adding its number.
const SCRATCH_FORMAT: u32 = 3 << 21 | 1 << 23;

pub(super) struct Dispatch<'a> {
    pub(super) launch: &'a Launch,
    pub(super) simulator: &'a Simulator,
    /// Where its code object is loaded.
    pub(super) base: u64,
    /// As each workgroup finds it.
    pub(super) lds: Lds,
    /// The registers that a wave does not find junk in.
    pub(super) written: Written,
    target: Target,
    descriptor: KernelDescriptor,
    pub(super) entry: u64,
    allocation: Allocation,
    scratch_bytes: u32,
    user_sgprs: Vec<u32>,
    pub(super) buffers: Vec<Buffer>,
    /// What it has allocated for itself.
    pub(super) temporaries: Vec<u64>,
}

impl<'a> Dispatch<'a> {
    pub(super) fn new(
        simulator: &'a Simulator,
        base: u64,
        kernel: &Kernel,
        launch: &'a Launch,
        host: &Host,
        global: &mut GlobalMemory,
    ) -> Result<Self, String> {
        let target = simulator.target;
        let descriptor = kernel.descriptor;
        check_descriptor(target, kernel)?;
        check_sizes(target, kernel, launch)?;
        let scratch_bytes = scratch_bytes(target, &descriptor, launch)?;
        let queue = global.allocate("the queue", queue(), Role::ReadOnly);
        let arguments = Arguments::new(&kernel.metadata, launch, queue, host, global)?;
        let needed = arguments.lds_bytes;
        let limit = target.limits().lds_bytes;
        if needed > limit.into() {
            return Err(format!(
                "it needs {needed} bytes of LDS, and {} has {limit}",
                target.name()
            ));
        }

        let preloaded = descriptor.preloaded_dwords();
        let header = if preloaded.is_empty() { 0 } else { u64::from(PRELOAD_HEADER_BYTES) };
        let dword = |n: u32| arguments.bytes.as_chunks().0.get(n as usize).copied();
        let preloaded = preloaded.map(|n| dword(n).map_or(junk(n), u32::from_le_bytes));
        let preloaded: Vec<u32> = preloaded.collect();
        let mut dispatch = Dispatch {
            launch,
            simulator,
            base,
            lds: Lds::new(needed as u32),
            target,
            descriptor,
            entry: kernel.entry.wrapping_add(base + header),
            allocation: allocation(target, &descriptor),
            scratch_bytes,
            user_sgprs: Vec::new(),
            buffers: arguments.buffers,
            temporaries: Vec::new(),
            written: Written::default(),
        };
        let kernarg = global.allocate("the kernel arguments", arguments.bytes, Role::ReadOnly);
        let address = base.wrapping_add(kernel.entry).wrapping_sub(descriptor.entry_offset as u64);
        let packet = dispatch.packet(address, kernarg);
        let packet = global.allocate("the dispatch packet", packet, Role::ReadOnly);
        dispatch.temporaries = vec![queue, kernarg, packet];

        let pair = |value: u64| vec![value as u32, (value >> 32) as u32];
        let inputs = descriptor.user_sgprs().flat_map(|input| match input {
            UserSgpr::PrivateSegmentBuffer => {
                [pair(SCRATCH_BASE | 1 << 63), vec![u32::MAX, SCRATCH_FORMAT]].concat()
            }
            UserSgpr::DispatchPtr => pair(packet),
            UserSgpr::QueuePtr => pair(queue),
            UserSgpr::KernargPtr => pair(kernarg),
            UserSgpr::DispatchId => pair(0),
            UserSgpr::FlatScratchInit => pair(SCRATCH_BASE),
            UserSgpr::PrivateSegmentSize => vec![scratch_bytes],
        });
        dispatch.user_sgprs = inputs.chain(preloaded).collect();
        let enabled = dispatch.user_sgprs.len();
        let counted = descriptor.user_sgpr_count();
        if enabled > counted as usize || counted > target.limits().max_user_sgprs {
            return Err(format!(
                "its descriptor enables {enabled} user SGPRs but counts {counted}"
            ));
        }
        dispatch.written = dispatch.initial_registers();
        Ok(dispatch)
    }

    pub(super) fn has_too_few_sgprs(&self) -> bool {
        let descriptor = &self.descriptor;
        let system = descriptor.workgroup_ids().into_iter().chain([descriptor.workgroup_info()]);
        let sgprs = descriptor.user_sgpr_count() + system.map(u32::from).sum::<u32>();
        sgprs < 16 && self.target.has_erratum(rewave_isa::Erratum::FewInitialSgprs)
    }

    /// An `hsa_kernel_dispatch_packet_t`.
    fn packet(&self, descriptor_address: u64, kernarg: u64) -> Vec<u8> {
        const KERNEL_DISPATCH: u16 = 2;
        let [x, y, z] = self.launch.workgroup.0.map(|size| size as u16);
        let halves = [KERNEL_DISPATCH, self.launch.dimensions(), x, y, z, 0];
        let words =
            self.launch.grid.0.into_iter().chain([self.scratch_bytes, self.lds.bytes.len() as u32]);
        let mut packet: Vec<u8> = halves.into_iter().flat_map(u16::to_le_bytes).collect();
        packet.extend(words.flat_map(u32::to_le_bytes));
        packet.extend([descriptor_address, kernarg, 0, 0].into_iter().flat_map(u64::to_le_bytes));
        packet
    }

    pub(super) fn workgroups(&self) -> u32 {
        workgroups(self.launch).into_iter().product()
    }

    /// Workgroups are numbered with x running fastest.
    pub(super) fn workgroup_id(&self, number: u32) -> [u32; 3] {
        let [nx, ny, _] = workgroups(self.launch);
        [number % nx, number / nx % ny, number / nx / ny]
    }

    fn initial_registers(&self) -> Written {
        let mut written = Written::at_start();
        let is_packed = self.target.has(Features::PACKED_WORKITEM_IDS);
        let ids = if is_packed { 1 } else { self.descriptor.workitem_ids() as u8 };
        written.write(Reg::vgpr(0, ids), u64::MAX);
        written.write(Reg::sgpr(0, self.user_sgprs.len() as u8), u64::MAX);
        let system = self.system_sgprs([0; 3], 0, 0).count();
        written.write(Reg::sgpr(self.descriptor.user_sgpr_count() as u16, system as u8), u64::MAX);
        written
    }

    /// The waves of a workgroup, which is smaller where the grid ends.
    pub(super) fn waves(&self, id: [u32; 3]) -> Vec<Wave> {
        let Launch { grid, workgroup, .. } = self.launch;
        let [nx, ny, nz] = std::array::from_fn(|axis| {
            (grid.0[axis] - id[axis] * workgroup.0[axis]).min(workgroup.0[axis])
        });
        let items = nx * ny * nz;
        let width = self.target.wave_size();
        let count = items.div_ceil(width);
        let start = |index: u32| {
            let mut wave = self.wave(id, index, u32::from(index == 0) << 31 | index << 6 | count);
            let lanes = (items - index * width).min(width);
            wave.set_scalar(Reg::EXEC, u64::MAX >> (64 - lanes));
            for lane in 0..lanes {
                let item = index * width + lane;
                self.set_workitem_ids(&mut wave, lane, [item % nx, item / nx % ny, item / nx / ny]);
            }
            wave
        };
        (0..count).map(start).collect()
    }

    fn set_workitem_ids(&self, wave: &mut Wave, lane: u32, ids: [u32; 3]) {
        let mut set =
            |index, value: u32| wave.set_lane(Reg::vgpr(index, 1), lane as usize, value.into());
        let given = ids.into_iter().zip(0..).take(self.descriptor.workitem_ids() as usize);
        if self.target.has(Features::PACKED_WORKITEM_IDS) {
            set(0, given.map(|(id, axis): (_, u16)| id << (10 * axis)).sum());
        } else {
            given.for_each(|(id, axis)| set(axis, id));
        }
    }

    fn wave(&self, id: [u32; 3], index: u32, workgroup_info: u32) -> Wave {
        let descriptor = &self.descriptor;
        let mode = match self.target.has(Features::FIXED_NAN_MODE) {
            true => Mode { bits: descriptor.float_mode(), has_fixed_nans: true },
            false => {
                Mode::new(descriptor.float_mode(), descriptor.dx10_clamp(), descriptor.ieee_mode())
            }
        };
        let mode = mode.clamping_overflow(descriptor.fp16_overflow());
        let wave_offset =
            (index + 1) * (self.scratch_bytes * self.target.wave_size() + 1).next_multiple_of(4096);
        let scratch = Scratch::new(SCRATCH_BASE + u64::from(wave_offset), self.scratch_bytes);
        let mut wave = Wave::new(self.target, self.allocation, self.entry, mode, scratch);
        if self.target.has(Features::ARCHITECTED_FLAT_SCRATCH) {
            wave.set_scalar(Reg::FLAT_SCRATCH, wave.scratch.base);
        }
        wave.scalars[..self.user_sgprs.len()].copy_from_slice(&self.user_sgprs);
        if self.target.has(Features::WORKGROUP_IDS_IN_TTMP) {
            let [_, has_y, has_z] = descriptor.workgroup_ids();
            let at = |reg: Reg| usize::from(reg.first);
            wave.scalars[at(TTMP_WORKGROUP_ID_X)] = id[0];
            let wave_id = &mut wave.scalars[at(TTMP_WAVE_ID)];
            *wave_id = *wave_id & !(31 << 25) | index << 25;
            if has_y || has_z {
                wave.scalars[at(TTMP_WORKGROUP_IDS_Y_Z)] =
                    id[1] & 0xffff | if has_z { id[2] << 16 } else { 0 };
            }
        }
        let system = self.system_sgprs(id, workgroup_info, wave_offset);
        let first = descriptor.user_sgpr_count() as usize;
        wave.scalars[first..].iter_mut().zip(system).for_each(|(sgpr, value)| *sgpr = value);
        wave
    }

    /// The values that follow the user SGPRs.
    fn system_sgprs(
        &self,
        id: [u32; 3],
        workgroup_info: u32,
        wave_offset: u32,
    ) -> impl Iterator<Item = u32> {
        let descriptor = &self.descriptor;
        let is_architected = self.target.has(Features::ARCHITECTED_FLAT_SCRATCH);
        let has_any = !self.target.has(Features::WORKGROUP_IDS_IN_TTMP);
        let ids = id.into_iter().zip(descriptor.workgroup_ids());
        let system = ids.chain([
            (workgroup_info, descriptor.workgroup_info()),
            (wave_offset, descriptor.scratch_enabled() && !is_architected),
        ]);
        system.filter_map(move |(value, enabled)| (has_any && enabled).then_some(value))
    }
}

/// How many there are along each axis.
fn workgroups(Launch { grid, workgroup, .. }: &Launch) -> [u32; 3] {
    std::array::from_fn(|axis| grid.0[axis].div_ceil(workgroup.0[axis]))
}

/// An `amd_queue_t`, of which code reads only the apertures.
fn queue() -> Vec<u8> {
    let mut queue = vec![0; 256];
    queue[0x40..0x44].copy_from_slice(&SHARED_APERTURE.to_le_bytes());
    queue[0x44..0x48].copy_from_slice(&PRIVATE_APERTURE.to_le_bytes());
    queue
}

fn allocation(target: Target, descriptor: &KernelDescriptor) -> Allocation {
    let limits = target.limits();
    let vectors = descriptor.vector_registers(target);
    let split =
        if target.has(Features::UNIFIED_AGPRS) { descriptor.accum_offset() } else { vectors };
    let vgprs = vectors.min(split);
    // VCC and the other extras are the last of the wave's SGPRs, which come in sixteens.
    let sgprs = descriptor.scalar_registers().next_multiple_of(16);
    let sgprs = match limits.sgpr_file {
        Some(_) => (sgprs - target.extra_sgprs(true, false)).min(limits.addressable_sgprs),
        None => limits.addressable_sgprs,
    };
    let agprs = if target.has_separate_agprs() { vectors } else { vectors - vgprs };
    let agprs = agprs.min(limits.addressable_agprs);
    Allocation { sgprs: sgprs as u16, vgprs: vgprs as u16, agprs: agprs as u16 }
}

fn scratch_bytes(
    target: Target,
    descriptor: &KernelDescriptor,
    launch: &Launch,
) -> Result<u32, String> {
    if !descriptor.scratch_enabled() {
        return Ok(0);
    }
    let fixed = descriptor.scratch_bytes;
    let limit = target.limits().max_frame_bytes;
    if fixed > limit {
        return Err(format!("it needs {fixed} bytes of scratch a lane, and the limit is {limit}"));
    }
    let dynamic = if descriptor.uses_dynamic_stack() { launch.dynamic_stack } else { 0 };
    Ok(fixed.saturating_add(dynamic).min(limit).next_multiple_of(4))
}

/// Runtimes differ in which of the two they believe, so descriptor and metadata must agree.
fn check_descriptor(target: Target, kernel: &Kernel) -> Result<(), String> {
    let Kernel { descriptor, metadata, .. } = kernel;
    let wave_size = if descriptor.wave32() { 32 } else { 64 };
    if wave_size != target.wave_size() {
        return Err(match target.with_wave_size(wave_size) {
            Some(_) => "the code object mixes waves of 32 and 64 lanes".into(),
            None => format!("{} has no waves of {wave_size} lanes", target.name()),
        });
    }
    let figures = [
        ("LDS size", descriptor.lds_bytes, metadata.lds_bytes),
        ("scratch size", descriptor.scratch_bytes, metadata.scratch_bytes),
        (
            "dynamic stack flag",
            descriptor.uses_dynamic_stack().into(),
            metadata.uses_dynamic_stack.into(),
        ),
    ];
    match figures.into_iter().find(|(_, a, b)| a != b) {
        Some((what, a, b)) => {
            Err(format!("its {what} is {a} in the descriptor, {b} in the metadata"))
        }
        None => Ok(()),
    }
}

fn check_sizes(target: Target, kernel: &Kernel, launch: &Launch) -> Result<(), String> {
    let target = target.with_cu_mode(kernel.descriptor.cu_mode());
    let metadata = &kernel.metadata;
    let grid = launch.grid.0;
    let workgroup = launch.workgroup.0;
    let items = workgroup.into_iter().fold(1, u32::saturating_mul);
    let most = metadata.max_workgroup_size.min(target.limits().max_workgroup_size);
    let vectors = kernel.descriptor.vector_registers(target);
    let is_ragged = grid.into_iter().zip(workgroup).any(|(grid, size)| grid % size != 0);
    Err(match metadata.required_workgroup_size {
        _ if items > most => format!("a workgroup may have {most} work-items, not {workgroup:?}"),
        Some(size) if size != workgroup => {
            format!("its workgroup must be {size:?}, not {workgroup:?}")
        }
        _ if is_ragged && metadata.uniform_workgroups != 0 => {
            format!("it needs whole workgroups, and {workgroup:?} does not divide {grid:?}")
        }
        _ if target.waves_for_vgprs(vectors) < target.min_waves_for_workgroup(items) => {
            format!(
                "{items} work-items with {vectors} vector registers each do not fit a compute unit"
            )
        }
        _ if workgroups(launch).into_iter().try_fold(1, u32::checked_mul).is_none() => {
            format!("the grid has more than {} workgroups", u32::MAX)
        }
        _ if launch.offset.len() > 3 => "`offset` has more than three numbers".into(),
        _ if !(1..=3).contains(&launch.dimensions()) => "`dims` must be 1, 2 or 3".into(),
        _ => return Ok(()),
    })
}
