//! Scalar memory.

use rewave_isa::Inst;

use super::Atomic;
use super::buffer::Resource;
use super::spaces::check_alignment;
use crate::bytes::little_endian;
use crate::exec::bits::signed;
use crate::exec::{Behaviour, Machine, Unit, Usage, register};
use crate::fault::Stop;
use crate::memory::junk;
use crate::sanitizer::Kind;
use crate::wave::{Poll, Wave};

pub(in crate::exec) fn behaviour(inst: &Inst, name: &str) -> Option<Behaviour> {
    let usage = |definitions| Usage::new(Unit::Smem, inst, definitions);
    let is_buffer = name.starts_with("buffer_");
    let data = register(inst, 0);
    match name.trim_start_matches("buffer_").split_once('_').unwrap_or((name, "")) {
        ("dcache", "inv" | "inv_vol") => {
            usage(0).fallible(|machine, _| machine.global.invalidate_scalar_cache())
        }
        ("dcache" | "atc", _) => usage(0).does(|_, _| {}),
        ("memtime" | "memrealtime", _) => {
            let dst = data?;
            usage(1).does(move |wave, _| wave.set_scalar(dst, wave.timing.clock()))
        }
        ("load", size @ ("ubyte" | "sbyte" | "ushort" | "sshort")) => {
            let dst = data?;
            let is_signed = size.starts_with('s');
            let len = if size.ends_with("byte") { 1 } else { 2 };
            usage(1).fallible(move |machine, inst| {
                let loaded = little_endian(&load(machine, inst, len, is_buffer)?[..len]);
                let value = if is_signed { signed(loaded, 8 * len as u32) as u64 } else { loaded };
                machine.wave.set_scalar(dst, value);
                Ok(())
            })
        }
        ("load", _) => {
            let dst = data?;
            usage(1).fallible(move |machine, inst| {
                let bytes = load(machine, inst, 4 * usize::from(dst.dwords), is_buffer)?;
                for (to, &from) in
                    machine.wave.scalars[dst.range()].iter_mut().zip(bytes.as_chunks().0)
                {
                    *to = u32::from_le_bytes(from);
                }
                Ok(())
            })
        }
        ("store", _) => {
            let data = data?;
            usage(0).storing(Some(data)).fallible(move |machine, inst| {
                let (address, len) =
                    locate(machine.wave, inst, 4 * usize::from(data.dwords), is_buffer);
                if len == 0 {
                    return Ok(());
                }
                let dwords = machine.wave.scalars[data.range()].iter();
                let bytes: Vec<u8> = dwords.flat_map(|dword| dword.to_le_bytes()).collect();
                machine.global.store_scalars(machine.origin(), Kind::Write, address, &bytes[..len])
            })
        }
        ("atomic", name) => {
            let atomic = Atomic::of_memory(name)?;
            let operands = atomic.split(data?);
            let result = operands[0].filter(|_| inst.modifiers.sc0);
            usage(0).storing(data).writing(result).fallible(move |machine, inst| {
                let (address, len) = locate(machine.wave, inst, atomic.bytes, is_buffer);
                let [a, b] = operands.map(|reg| reg.map_or(0, |reg| machine.wave.scalar(reg)));
                let mut old = 0;
                if len == atomic.bytes {
                    machine.global.await_turn()?;
                    check_alignment(address, len)?;
                    old = little_endian(machine.global.memory().read(address, len)?);
                    let new = atomic.apply(old, a, b, None).to_le_bytes();
                    let kind = atomic.kind(result.is_some());
                    machine.global.store_scalars(machine.origin(), kind, address, &new[..len])?;
                    if result.is_some() {
                        machine.wave.note_poll(Poll {
                            at: machine.origin().at,
                            address,
                            value: old,
                        });
                    }
                }
                result.iter().for_each(|&result| machine.wave.set_scalar(result, old));
                Ok(())
            })
        }
        _ => None,
    }
}

/// The address, which the hardware aligns to the access or to a dword, and how many bytes are in range.
fn locate(wave: &Wave, inst: &Inst, len: usize, is_buffer: bool) -> (u64, usize) {
    let (base, len, aligned) = (inst.operands[1], len as u64, !(len.min(4) as u64 - 1));
    let offset = wave.uniform(inst.operands[2]).wrapping_add_signed(inst.modifiers.offset.into());
    let (base, len) = match base.reg().filter(|_| is_buffer) {
        Some(reg) => {
            let Resource { base, stride, records, .. } = Resource::read(wave, reg);
            (base, len.min((records * stride.max(1)).saturating_sub(offset & aligned) & aligned))
        }
        None => (wave.uniform(base), len),
    };
    (base.wrapping_add(offset) & aligned, len as usize)
}

fn load(
    machine: &mut Machine<'_, '_>,
    inst: &Inst,
    len: usize,
    is_buffer: bool,
) -> Result<[u8; 64], Stop> {
    let (address, len) = locate(machine.wave, inst, len, is_buffer);
    let mut bytes = [0; 64];
    if len > 0 {
        let bypasses_cache = inst.modifiers.sc0 || inst.modifiers.scope != 0;
        let is_stale = !bypasses_cache && machine.global.is_stale_in_scalar_cache(address)?;
        let kind = if bypasses_cache { Kind::AtomicRead } else { Kind::Read };
        let mapped = machine.global.memory().mapped_part(address, len)?;
        machine.global.load(machine.origin(), kind, address, &mut bytes[..mapped])?;
        (mapped..len).for_each(|place| bytes[place] = junk(place as u32) as u8);
        if bypasses_cache {
            let value = little_endian(&bytes[..8]);
            machine.wave.note_poll(Poll { at: machine.origin().at, address, value });
        }
        machine.wave.timing.loading_scalars(address, len, is_stale, machine.concerns);
        if !address.is_multiple_of(len as u64) && overwrites_address(inst) {
            machine.wave.timing.loading_over_own_address(machine.concerns);
        }
    }
    Ok(bytes)
}

fn overwrites_address(inst: &Inst) -> bool {
    let mut regs = inst.operands.iter().filter_map(|operand| operand.reg());
    regs.next().is_some_and(|result| regs.any(|source| source.overlaps(result)))
}
