//! An explanation in words.

use super::{
    AccessCause, DEFAULT_STACK_BYTES, Explanation, Frame, Hints, Occupancy, Peak, Place,
    RegisterFile, SpillSite, Spills,
};
use super::{Generator, Limiter};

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

type Spell<'a> = &'a dyn Fn(&str) -> String;

fn plural(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn at(place: &Place) -> String {
    if place.is_known() { format!(" at {place}") } else { String::new() }
}

/// The first few, and how many more there are.
fn some<T>(items: &[T], indent: &str, lines: impl Fn(&T) -> Vec<String>) -> Vec<String> {
    let more = (items.len() > SHOWN).then(|| format!("and {} more", items.len() - SHOWN));
    let all = items.iter().take(SHOWN).flat_map(lines).chain(more);
    all.map(|line| format!("{indent}{line}")).collect()
}

fn joined(names: &[String], separator: &str, spell: Spell<'_>) -> String {
    match names {
        [first, .., last] if names.len() > 2 * SHOWN => {
            [spell(first), format!("({} more)", names.len() - 2), spell(last)].join(separator)
        }
        _ => names.iter().map(|name| spell(name)).collect::<Vec<_>>().join(separator),
    }
}

impl Explanation {
    /// The topics that there is anything to say about. `spell` turns a symbol into what is shown.
    pub fn paragraphs(&self, spell: &dyn Fn(&str) -> String) -> Vec<Paragraph> {
        let defects = self.report.defects.iter().map(|defect| format!("{}.", defect.message));
        let topics = [
            ("Unsafe", defects.collect()),
            ("Occupancy", self.occupancy.iter().flat_map(|it| self.waves(it, spell)).collect()),
            ("Registers", self.registers(spell)),
            (
                "Peak pressure",
                self.peak.iter().flat_map(|it| peak(it, spell)).chain(self.gap()).collect(),
            ),
            ("Scratch", self.scratch(spell)),
            ("Spills", self.spilling(spell)),
            ("LDS", self.local_memory(spell)),
            ("Hints", self.report.hints.iter().flat_map(|it| it.lines(spell)).collect()),
            ("Incomplete", self.doubts(spell)),
        ];
        let topics = topics.into_iter().filter(|(_, lines)| !lines.is_empty());
        topics.map(|(heading, lines)| Paragraph { heading, lines }).collect()
    }

    fn waves(&self, occupancy: &Occupancy, spell: Spell<'_>) -> Vec<String> {
        let Occupancy { waves, most_waves, workgroup_size: [least, most], .. } = *occupancy;
        if let Some(obstacle) = &occupancy.obstacle {
            return vec![format!("It cannot launch: {obstacle}.")];
        }
        let size = if least == most { most.to_string() } else { format!("{least} to {most}") };
        let limit = match occupancy.limiter {
            Limiter::None => "the most that there can be".into(),
            Limiter::Vgpr => {
                format!("limited by its {} vector registers", occupancy.vector_registers)
            }
            Limiter::Sgpr => {
                format!("limited by its {} SGPRs, extras included", occupancy.scalar_registers)
            }
            Limiter::Lds => {
                let names: Vec<_> = self.lds.iter().map(|variable| variable.name.clone()).collect();
                let names =
                    (!names.is_empty()).then(|| format!(" ({})", joined(&names, ", ", spell)));
                format!(
                    "limited by its {} bytes of LDS{}",
                    occupancy.lds_bytes,
                    names.unwrap_or_default()
                )
            }
            Limiter::Workgroup => "limited by the workgroup's size, as only whole ones fit".into(),
            Limiter::Attribute => "limited by the most waves that it was compiled for".into(),
        };
        let mut lines = vec![format!(
            "{waves} of {most_waves} waves per SIMD with workgroups of {size}: {limit}."
        )];
        if let Some(shed) = occupancy.next_wave {
            let parts = [
                (shed.vector_registers, plural(shed.vector_registers, "vector register")),
                (shed.scalar_registers, plural(shed.scalar_registers, "SGPR")),
                (shed.lds_bytes, plural(shed.lds_bytes, "byte") + " of LDS"),
            ];
            let parts: Vec<_> =
                parts.into_iter().filter(|part| part.0 > 0).map(|part| part.1).collect();
            lines.push(format!("For {} waves, shed {}.", waves + 1, parts.join(" and ")));
            lines.push("More waves hide latency, but are not always faster: measure.".into());
        }
        let steps = self.report.occupancy_by_launch_lds.iter();
        let steps: Vec<_> =
            steps.map(|it| format!("{} up to {}", it.occupancy, it.up_to_bytes)).collect();
        if !steps.is_empty() {
            lines.push(format!(
                "Its waves depend on the LDS that the launch adds: {} bytes.",
                steps.join(", ")
            ));
        }
        lines
    }

    fn registers(&self, spell: Spell<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        if let (Some(it), Some(_)) = (self.report.resources, self.report.reached) {
            let (vgprs, agprs, sgprs) = (it.num_vgpr, it.num_agpr, it.numbered_sgpr);
            lines.push(format!(
                "It declares {vgprs} VGPRs, {agprs} AGPRs and {sgprs} SGPRs. Its code reaches:"
            ));
        }
        for each in &self.maxima {
            let (count, file, path) = (each.count, each.file, joined(&each.path, " -> ", spell));
            lines.push(match each.is_assumed {
                true => format!("at most {count} {file}, assumed for {path}"),
                false => format!("{count} {file}, set by {path}"),
            });
        }
        lines
    }

    /// Shedding live values does not help where the count is far above them.
    fn gap(&self) -> Option<String> {
        let most =
            self.maxima.iter().find(|it| it.file == RegisterFile::Vgpr && !it.is_assumed)?.count;
        (most > 2 * self.peak.as_ref()?.at.vgprs + 8).then(|| {
            format!("Its {most} VGPRs come from the calling convention or from inline assembly, not from pressure.")
        })
    }

    fn scratch(&self, spell: Spell<'_>) -> Vec<String> {
        let Some(reached) = self.report.reached.or(self.report.resources) else {
            return Vec::new();
        };
        let (bytes, path) = (reached.private_seg_size, joined(&self.deepest_stack, " -> ", spell));
        let mut lines = vec![if reached.has_recursion {
            format!("At least {bytes} bytes for each lane, and unbounded, as it recurses.")
        } else if reached.has_dyn_sized_stack || !reached.is_stack_known {
            format!(
                "At least {bytes} bytes for each lane, along {path}; the rest is not known before it runs."
            )
        } else if bytes > 0 {
            format!("{bytes} bytes for each lane, along {path}.")
        } else {
            "None.".into()
        }];
        let declared = self.report.reached.and(self.report.resources).map(|it| it.private_seg_size);
        lines.extend(
            declared.filter(|&it| it != bytes).map(|it| format!("It declares {it} bytes.")),
        );
        lines.extend(some(&self.cycles, "", |cycle| {
            let (names, bytes) = (joined(&cycle.functions, ", ", spell), cycle.bytes_per_level);
            let overflow = DEFAULT_STACK_BYTES.checked_div(bytes).map(|levels| {
                format!(
                    "; HIP's default stack of 1 KiB overflows at {}",
                    plural(levels + 1, "level")
                )
            });
            vec![format!(
                "The cycle of {names} takes {bytes} bytes a level{}.",
                overflow.unwrap_or_default()
            )]
        }));
        let mut frames: Vec<_> = self.frames.iter().collect();
        frames.sort_by_key(|frame| std::cmp::Reverse(frame.bytes));
        lines.extend(some(&frames, "", |it| frame(it, self.engine, spell)));
        lines
    }

    fn spilling(&self, spell: Spell<'_>) -> Vec<String> {
        if self.spills.is_empty() && self.report.vgpr_spills.is_some() {
            return vec!["None.".into()];
        }
        some(&self.spills, "", |it| spills(it, spell))
    }

    fn local_memory(&self, spell: Spell<'_>) -> Vec<String> {
        let total = self.report.lds_bytes.filter(|&bytes| bytes > 0);
        let mut lines =
            Vec::from_iter(total.map(|bytes| format!("{bytes} bytes for each workgroup.")));
        lines.extend(some(&self.lds, "", |variable| {
            let size =
                variable.bytes.map_or("sized at launch".into(), |bytes| plural(bytes, "byte"));
            let users = joined(&variable.functions, ", ", spell);
            vec![format!("{}: {size}, used by {users}", spell(&variable.name))]
        }));
        lines
    }

    fn doubts(&self, spell: Spell<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        if self.report.local.is_none() {
            lines.push(
                "Its code has errors or cannot be decoded, so what it reaches is unknown.".into(),
            );
        }
        if !self.report.unknown_callees.is_empty() {
            let consequence = match self.report.reached {
                Some(_) => "What the kernel declares may be too little",
                None => {
                    "Registers are upper bounds, and occupancy, scratch and spills lower bounds"
                }
            };
            lines.push(format!(
                "There is no code for {}. {consequence}: such a callee is assumed to take its \
                 caller's whole register budget and a dynamic stack.",
                joined(&self.report.unknown_callees, ", ", spell)
            ));
        }
        lines
    }
}

fn peak(peak: &Peak, spell: Spell<'_>) -> Vec<String> {
    let (it, function) = (&peak.at, spell(&peak.function));
    let agprs =
        if it.agprs > 0 { format!(", {}", plural(it.agprs, "AGPR")) } else { String::new() };
    let (vgprs, sgprs) = (plural(it.vgprs, "VGPR"), plural(it.sgprs, "SGPR"));
    let mut lines = vec![
        format!("{vgprs}{agprs} and {sgprs} are live in {function}{}:", at(&it.place)),
        format!(
            "  before `{}`, at offset {:#x} and loop depth {}",
            it.text, it.offset, it.loop_depth
        ),
    ];
    lines.extend(some(&peak.live, "  ", |value| {
        let origin = match (&value.name, &value.written_at) {
            (_, None) => ": an input".into(),
            (Some(name), Some(place)) => format!(": {name}{}", at(place)),
            (None, Some(place)) if place.is_known() => format!(": written{}", at(place)),
            _ => String::new(),
        };
        vec![format!("{} in {}{origin}", value.count, value.registers)]
    }));
    lines
}

fn frame(frame: &Frame, engine: Generator, spell: Spell<'_>) -> Vec<String> {
    let function = spell(&frame.function);
    let Some(bytes) = frame.bytes else {
        return vec![format!("The binary does not tell the size of the frame of {function}.")];
    };
    let dynamic = if frame.is_dynamic { ", and allocates more at run time" } else { "" };
    let mut lines = vec![format!("{function} has a frame of {bytes} bytes{dynamic}")];
    lines.extend(some(&frame.arrays, "  ", |it| {
        vec![format!("{} in {}{}", it.bytes, it.name, at(&it.place))]
    }));
    let spilled = u64::from(frame.spill_bytes.unwrap_or(0));
    lines.extend((spilled > 0).then(|| format!("  {spilled} in spills")));
    let rest = u64::from(bytes)
        .saturating_sub(spilled + frame.arrays.iter().map(|it| it.bytes).sum::<u64>());
    if rest > 0 && lines.len() > 1 {
        let variables = if engine == Generator::Native { "" } else { "other variables, " };
        lines.push(format!("  {rest} in {variables}saved registers, arguments and padding"));
    }
    lines
}

fn spills(spills: &Spills, spell: Spell<'_>) -> Vec<String> {
    let function = spell(&spills.function);
    let mut lines = vec![match spills.vgprs.zip(spills.sgprs) {
        Some((vgprs, sgprs)) => {
            format!("{function} spills {} and {}.", plural(vgprs, "VGPR"), plural(sgprs, "SGPR"))
        }
        None if spills.sites.is_empty() => {
            format!("The input does not tell whether {function} spills.")
        }
        None => format!(
            "The input does not tell what {function} spills. These accesses look like spills:"
        ),
    }];
    if let Some(cap) = spills.cap.filter(|_| spills.vgprs != Some(0)) {
        let cause = match (cap.workgroup_size, cap.is_default) {
            (Some(size), true) => format!(
                " by the default bound of {size} work-items; a smaller bound raises the cap"
            ),
            (Some(size), false) => format!(" by its bound of {size} work-items"),
            (None, _) => String::new(),
        };
        lines.push(format!("  it is capped at {} vector registers{cause}", cap.vector_registers));
    }
    let traffic = |sites: &[SpillSite]| {
        let (stores, reloads) =
            sites.iter().fold((0, 0), |(s, r), it| (s + it.stores, r + it.reloads));
        format!("{} and {}", plural(stores, "store"), plural(reloads, "reload"))
    };
    for sites in spills.sites.chunk_by(|a, b| a.loop_depth == b.loop_depth).take(SHOWN) {
        lines.push(format!("  loop depth {}: {}", sites[0].loop_depth, traffic(sites)));
        let placed = sites.chunks(1).filter(|site| site[0].place.is_known()).take(SHOWN_SITES);
        lines.extend(placed.map(|site| format!("    {}{}", traffic(site), at(&site[0].place))));
    }
    lines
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
        let accesses = self.accesses.iter().map(|access| {
            let cause = match access.cause {
                AccessCause::Indirect => ", whose address comes from a load",
                AccessCause::Strided => ", over 64 bytes from the access before",
                AccessCause::Dense => ", in a block that does little but load",
                AccessCause::Volume => "",
            };
            let (size, function) = (plural(access.dwords, "dword"), spell(&access.function));
            format!("  {size} in {function}{}{cause}", at(&access.place))
        });
        [summary].into_iter().chain(accesses).collect()
    }
}
