//! An explanation in words.

use std::cmp::Reverse;

use super::names::{Spell, respell};
use crate::model::{
    AccessCause, Cycle, DEFAULT_STACK_BYTES, Explanation, Frame, Generator, Hints, LdsStep, LdsUse,
    Limiter, LiveValue, NextWave, Occupancy, Peak, Place, RegisterCap, RegisterFile, Resources,
    SpillSite, Spills, StackArray,
};

/// Longer lists are cut off.
const SHOWN: usize = 8;
/// At each depth of loops.
const SHOWN_SITES: usize = 3;

/// One topic of an explanation, as plain text for people. The wording may change in any release.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Paragraph {
    /// Such as `Occupancy`.
    pub heading: &'static str,
    /// One that starts with spaces is a detail of the one before.
    pub lines: Vec<String>,
}

impl Explanation {
    /// The topics that there is anything to say about. `spell` turns a symbol into what is shown.
    pub fn paragraphs(&self, spell: &dyn Fn(&str) -> String) -> Vec<Paragraph> {
        let defects = self.report.defects.iter().map(|it| respell(&it.message, spell) + ".");
        let topics = [
            ("Unsafe", defects.collect()),
            ("Occupancy", self.waves(spell)),
            ("Registers", self.registers(spell)),
            ("Peak pressure", self.pressure(spell)),
            ("Scratch", self.scratch(spell)),
            ("Spills", self.spilling(spell)),
            ("LDS", self.local_memory(spell)),
            ("Hints", self.report.hints.iter().flat_map(|hints| hints.lines(spell)).collect()),
            ("Incomplete", self.caveats(spell)),
        ];
        let topics = topics.into_iter().filter(|(_, lines)| !lines.is_empty());
        topics.map(|(heading, lines)| Paragraph { heading, lines }).collect()
    }

    fn waves(&self, spell: Spell<'_>) -> Vec<String> {
        let Some(occupancy) = &self.occupancy else { return Vec::new() };
        if let Some(obstacle) = &occupancy.obstacle {
            return vec![format!("It cannot launch: {obstacle}.")];
        }
        let Occupancy { waves, most_waves, workgroup_size: [least, most], .. } = *occupancy;
        let size = if least == most { most.to_string() } else { format!("{least} to {most}") };
        let limit = self.limit(occupancy, spell);
        let mut lines = vec![format!(
            "{waves} of {most_waves} waves per SIMD with workgroups of {size}: {limit}."
        )];
        if let Some(next_wave) = occupancy.next_wave {
            lines.push(format!("For {} waves, shed {}.", waves + 1, to_shed(next_wave)));
            lines.push("More waves hide latency, but are not always faster: measure.".into());
        }
        let steps = &self.report.occupancy_by_launch_lds;
        if !steps.is_empty() {
            let steps = lds_steps(steps);
            lines.push(format!("Its waves depend on the LDS that the launch adds: {steps}."));
        }
        lines
    }

    fn limit(&self, occupancy: &Occupancy, spell: Spell<'_>) -> String {
        let Occupancy { vector_registers, scalar_registers, lds_bytes, .. } = *occupancy;
        match occupancy.limiter {
            Limiter::None => "the most that there can be".into(),
            Limiter::Vgpr => format!("limited by its {vector_registers} vector registers"),
            Limiter::Sgpr => format!("limited by its {scalar_registers} SGPRs, extras included"),
            Limiter::Lds if self.lds.is_empty() => {
                format!("limited by its {lds_bytes} bytes of LDS")
            }
            Limiter::Lds => {
                let names: Vec<_> = self.lds.iter().map(|variable| variable.name.clone()).collect();
                format!("limited by its {lds_bytes} bytes of LDS ({})", joined(&names, ", ", spell))
            }
            Limiter::Workgroup => "limited by the workgroup's size, as only whole ones fit".into(),
            Limiter::Attribute => "limited by the most waves that it was compiled for".into(),
        }
    }

    /// What a kernel that rewave did not generate declares, if that can be set beside its code.
    fn declared(&self) -> Option<Resources> {
        self.report.reached.and(self.report.resources)
    }

    fn registers(&self, spell: Spell<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(Resources { num_vgpr, num_agpr, numbered_sgpr, .. }) = self.declared() {
            lines.push(format!(
                "It declares {num_vgpr} VGPRs, {num_agpr} AGPRs and {numbered_sgpr} SGPRs. \
                 Its code reaches:"
            ));
        }
        for maximum in &self.maxima {
            let registers = format!("{} {}", maximum.count, maximum.file);
            let path = joined(&maximum.path, " -> ", spell);
            if maximum.is_assumed {
                lines.push(format!("at most {registers}, assumed for {path}"));
            } else {
                lines.push(format!("{registers}, set by {path}"));
            }
        }
        lines
    }

    fn pressure(&self, spell: Spell<'_>) -> Vec<String> {
        let Some(at_peak) = &self.peak else { return Vec::new() };
        let mut lines = peak(at_peak, spell);
        // Shedding live values does not help where the count is far above them.
        if let Some(vgprs) = self.maxima.iter().find(|it| it.file == RegisterFile::Vgpr)
            && !vgprs.is_assumed
            && vgprs.count > 2 * at_peak.at.vgprs + 8
        {
            lines.push(format!(
                "Its {} VGPRs come from the calling convention or from inline assembly, \
                 not from pressure.",
                vgprs.count
            ));
        }
        lines
    }

    fn scratch(&self, spell: Spell<'_>) -> Vec<String> {
        let Some(reached) = self.report.reached.or(self.report.resources) else {
            return Vec::new();
        };
        let bytes = reached.private_seg_size;
        let path = joined(&self.deepest_stack, " -> ", spell);
        let summary = if reached.has_recursion {
            format!("At least {bytes} bytes for each lane, and unbounded, as it recurses.")
        } else if reached.has_dyn_sized_stack || !reached.is_stack_known {
            format!(
                "At least {bytes} bytes for each lane, along {path}; \
                 the rest is not known before it runs."
            )
        } else if bytes > 0 {
            format!("{bytes} bytes for each lane, along {path}.")
        } else {
            "None.".into()
        };
        let mut lines = vec![summary];
        if let Some(declared) = self.declared()
            && declared.private_seg_size != bytes
        {
            lines.push(format!("It declares {} bytes.", declared.private_seg_size));
        }
        lines.extend(first_few(&self.cycles, "", |it| [cycle(it, spell)]));
        let mut frames = Vec::from_iter(&self.frames);
        frames.sort_by_key(|frame| Reverse(frame.bytes));
        lines.extend(first_few(&frames, "", |it| frame(it, self.engine, spell)));
        lines
    }

    fn spilling(&self, spell: Spell<'_>) -> Vec<String> {
        if self.spills.is_empty() && self.report.vgpr_spills.is_some() {
            return vec!["None.".into()];
        }
        first_few(&self.spills, "", |it| spills(it, spell))
    }

    fn local_memory(&self, spell: Spell<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(bytes @ 1..) = self.report.lds_bytes {
            lines.push(format!("{bytes} bytes for each workgroup."));
        }
        lines.extend(first_few(&self.lds, "", |it| [lds_variable(it, spell)]));
        lines
    }

    fn caveats(&self, spell: Spell<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        if self.report.local.is_none() {
            lines.push(
                "Its code has errors or cannot be decoded, so what it reaches is unknown.".into(),
            );
        }
        if !self.report.unknown_callees.is_empty() {
            let callees = joined(&self.report.unknown_callees, ", ", spell);
            let consequence = if self.report.reached.is_some() {
                "What the kernel declares may be too little"
            } else {
                "Registers are upper bounds, and occupancy, scratch and spills lower bounds"
            };
            lines.push(format!(
                "There is no code for {callees}. {consequence}: such a callee is assumed to take \
                 its caller's whole register budget and a dynamic stack."
            ));
        }
        lines
    }
}

fn to_shed(next_wave: NextWave) -> String {
    let mut parts = Vec::new();
    if next_wave.vector_registers > 0 {
        parts.push(plural(next_wave.vector_registers, "vector register"));
    }
    if next_wave.scalar_registers > 0 {
        parts.push(plural(next_wave.scalar_registers, "SGPR"));
    }
    if next_wave.lds_bytes > 0 {
        parts.push(plural(next_wave.lds_bytes, "byte") + " of LDS");
    }
    parts.join(" and ")
}

/// Such as `8 up to 8192, 4 up to 16384 bytes`.
pub(super) fn lds_steps(steps: &[LdsStep]) -> String {
    let step = |it: &LdsStep| format!("{} up to {}", it.occupancy, it.up_to_bytes);
    Vec::from_iter(steps.iter().map(step)).join(", ") + " bytes"
}

fn peak(peak: &Peak, spell: Spell<'_>) -> Vec<String> {
    let instruction = &peak.at;
    let mut vector = plural(instruction.vgprs, "VGPR");
    if instruction.agprs > 0 {
        vector += &format!(", {}", plural(instruction.agprs, "AGPR"));
    }
    let scalar = plural(instruction.sgprs, "SGPR");
    let function = spell(&peak.function);
    let mut lines = vec![
        format!("{vector} and {scalar} are live in {function}{}:", at(&instruction.place)),
        format!(
            "  before `{}`, at offset {:#x} and loop depth {}",
            instruction.text, instruction.offset, instruction.loop_depth
        ),
    ];
    lines.extend(first_few(&peak.live, "  ", |value| [live_value(value)]));
    lines
}

fn live_value(value: &LiveValue) -> String {
    let registers = format!("{} in {}", value.count, value.registers);
    let Some(place) = &value.written_at else { return format!("{registers}: an input") };
    match &value.name {
        Some(name) => format!("{registers}: {name}{}", at(place)),
        None if place.is_known() => format!("{registers}: written at {place}"),
        None => registers,
    }
}

fn cycle(cycle: &Cycle, spell: Spell<'_>) -> String {
    let names = joined(&cycle.functions, ", ", spell);
    let bytes = cycle.bytes_per_level;
    let mut line = format!("The cycle of {names} takes {bytes} bytes a level");
    if let Some(levels_that_fit) = DEFAULT_STACK_BYTES.checked_div(bytes) {
        let levels = plural(levels_that_fit + 1, "level");
        line += &format!("; HIP's default stack of 1 KiB overflows at {levels}");
    }
    line + "."
}

fn frame(frame: &Frame, engine: Generator, spell: Spell<'_>) -> Vec<String> {
    let function = spell(&frame.function);
    let Some(bytes) = frame.bytes else {
        return vec![format!("The binary does not tell the size of the frame of {function}.")];
    };
    let dynamic = if frame.is_dynamic { ", and allocates more at run time" } else { "" };
    let mut lines = vec![format!("{function} has a frame of {bytes} bytes{dynamic}")];
    lines.extend(first_few(&frame.arrays, "  ", |array| {
        let StackArray { name, bytes, place, inside } = array;
        let place = at(place);
        [match inside {
            Some(host) => format!("0 in {name}{place}, which borrows {bytes} of {host}"),
            None => format!("{bytes} in {name}{place}"),
        }]
    }));
    let in_spills = u64::from(frame.spill_bytes.unwrap_or(0));
    if in_spills > 0 {
        lines.push(format!("  {in_spills} in spills"));
    }
    let hosts = frame.arrays.iter().filter(|array| array.inside.is_none());
    let in_arrays: u64 = hosts.map(|array| array.bytes).sum();
    let rest = u64::from(bytes).saturating_sub(in_spills + in_arrays);
    // With no other part named, the rest would only repeat the size.
    if rest > 0 && lines.len() > 1 {
        let variables = if engine == Generator::Native { "" } else { "other variables, " };
        lines.push(format!("  {rest} in {variables}saved registers, arguments and padding"));
    }
    lines
}

fn spills(spills: &Spills, spell: Spell<'_>) -> Vec<String> {
    let function = spell(&spills.function);
    let summary = match spills.vgprs.zip(spills.sgprs) {
        Some((vgprs, sgprs)) => {
            format!("{function} spills {} and {}.", plural(vgprs, "VGPR"), plural(sgprs, "SGPR"))
        }
        None if spills.sites.is_empty() => {
            format!("The input does not tell whether {function} spills.")
        }
        None => format!(
            "The input does not tell what {function} spills. These accesses look like spills:"
        ),
    };
    let mut lines = vec![summary];
    // The cap is on vector registers, so it is no cause where only SGPRs spill.
    if let Some(cap) = spills.cap
        && spills.vgprs != Some(0)
    {
        lines.push(format!("  {}", register_cap(cap)));
    }
    for sites in spills.sites.chunk_by(|a, b| a.loop_depth == b.loop_depth).take(SHOWN) {
        let stores = sites.iter().map(|site| site.stores).sum();
        let reloads = sites.iter().map(|site| site.reloads).sum();
        lines.push(format!("  loop depth {}: {}", sites[0].loop_depth, traffic(stores, reloads)));
        let placed = sites.iter().filter(|site| site.place.is_known());
        for SpillSite { place, stores, reloads, .. } in placed.take(SHOWN_SITES) {
            lines.push(format!("    {} at {place}", traffic(*stores, *reloads)));
        }
    }
    lines
}

fn register_cap(cap: RegisterCap) -> String {
    let capped = format!("it is capped at {} vector registers", cap.vector_registers);
    match cap.workgroup_size {
        Some(size) if cap.is_default => format!(
            "{capped} by the default bound of {size} work-items; a smaller bound raises the cap"
        ),
        Some(size) => format!("{capped} by its bound of {size} work-items"),
        None => capped,
    }
}

fn traffic(stores: u32, reloads: u32) -> String {
    format!("{} and {}", plural(stores, "store"), plural(reloads, "reload"))
}

fn lds_variable(variable: &LdsUse, spell: Spell<'_>) -> String {
    let size = variable.bytes.map_or("sized at launch".into(), |bytes| plural(bytes, "byte"));
    let users = joined(&variable.functions, ", ", spell);
    format!("{}: {size}, used by {users}", spell(&variable.name))
}

impl Hints {
    /// The hints and their causes as plain text; empty if there are none. `spell` turns a symbol into
    /// what is shown.
    pub fn lines(&self, spell: &dyn Fn(&str) -> String) -> Vec<String> {
        let share = format!("accesses are {}% of its cost", self.memory_percent);
        let summary = match (self.memory_bound, self.wave_limiter) {
            (true, true) => format!("Memory-bound, and may run faster with fewer waves: {share}."),
            (true, false) => format!("Memory-bound: {share}."),
            (false, true) => {
                "Its accesses are scattered, so it may run faster with fewer waves.".into()
            }
            (false, false) => return Vec::new(),
        };
        let mut lines = vec![summary];
        for access in &self.accesses {
            let size = plural(access.dwords, "dword");
            let function = spell(&access.function);
            let cause = match access.cause {
                AccessCause::Indirect => ", whose address comes from a load",
                AccessCause::Strided => ", over 64 bytes from the access before",
                AccessCause::Dense => ", in a block that does little but load",
                AccessCause::Volume => "",
            };
            lines.push(format!("  {size} in {function}{}{cause}", at(&access.place)));
        }
        lines
    }
}

fn plural(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Nothing, if the place is not known.
fn at(place: &Place) -> String {
    if place.is_known() { format!(" at {place}") } else { String::new() }
}

/// The lines of the first few items, and how many more there are.
fn first_few<T, Lines: IntoIterator<Item = String>>(
    items: &[T],
    indent: &str,
    lines_of: impl Fn(&T) -> Lines,
) -> Vec<String> {
    let shown = items.iter().take(SHOWN).flat_map(lines_of);
    let mut lines: Vec<_> = shown.map(|line| format!("{indent}{line}")).collect();
    if items.len() > SHOWN {
        lines.push(format!("{indent}and {} more", items.len() - SHOWN));
    }
    lines
}

/// Of a long list, only the ends are named.
fn joined(names: &[String], separator: &str, spell: Spell<'_>) -> String {
    match names {
        [first, .., last] if names.len() > 2 * SHOWN => {
            [spell(first), format!("({} more)", names.len() - 2), spell(last)].join(separator)
        }
        _ => Vec::from_iter(names.iter().map(|name| spell(name))).join(separator),
    }
}
