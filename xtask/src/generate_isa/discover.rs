//! Finds a processor's opcodes by disassembling every number of every format.

use anyhow::Result;
use rewave_isa::Target;
use rewave_isa::target::{Family, Features, Processor};

use super::{Row, names};
use crate::llvm;

struct Space {
    format: &'static str,
    numbers: std::ops::Range<u32>,
    /// Where the opcode number goes.
    shift: u32,
    /// The rest of the instruction, tried in turn: unused fields must often be zero.
    fillers: &'static [&'static [u32]],
    /// What a bit of the fillers adds to the numbers.
    first_number: u32,
}

const fn space(
    format: &'static str,
    numbers: std::ops::Range<u32>,
    shift: u32,
    fillers: &'static [&'static [u32]],
) -> Space {
    Space { format, numbers, shift, fillers, first_number: 0 }
}

impl Space {
    const fn numbered_from(self, first_number: u32) -> Space {
        Space { first_number, ..self }
    }
}

/// `v0` as the first one, two or three sources of a 64-bit vector format.
const V0: [u32; 3] = [256, 256 | 256 << 9, 256 | 256 << 9 | 256 << 18];

const COMMON: &[Space] = &[
    space("Sop2", 0..96, 23, &[&[0x8000_0000], &[0x8000_0000, 0]]),
    space("Sopk", 0..29, 23, &[&[0xb000_0000], &[0xb000_0000, 0]]),
    space("Sop1", 0..256, 8, &[&[0xbe80_0000]]),
    space("Sopc", 0..128, 16, &[&[0xbf00_0000]]),
    space("Sopp", 0..128, 16, &[&[0xbf80_0000]]),
    space("Vop2", 0..62, 25, &[&[256], &[256, 0], &[256, 0, 0], &[0]]),
    space("Vop1", 0..256, 9, &[&[0x7e00_0100], &[0x7e00_0000]]),
    space("Vopc", 0..256, 17, &[&[0x7c00_0100]]),
];

const GFX9: &[Space] = &[
    space("Smem", 0..256, 18, &[&[0xc002_0000, 0], &[0xc000_0000, 0]]),
    space(
        "Vop3",
        448..896,
        16,
        &[
            &[0xd000_0000, V0[2]],
            &[0xd000_0000, V0[1]],
            &[0xd000_0000, V0[0]],
            &[0xd000_0000, 0],
            &[0xd000_0000, 256 << 9],
            &[0xd000_0000, V0[2] - 256],
        ],
    ),
    space(
        "Vop3p",
        0..128,
        16,
        &[&[0xd380_0000, V0[2]], &[0xd380_4000, V0[1]], &[0xd380_4000, V0[0] | 3 << 27]],
    ),
    space("Ds", 0..256, 17, &[&[0xd800_0000, 0], &[0xd801_0000, 0]]),
    space("Flat", 0..128, 18, &[&[0xdc00_0000, 0]]),
    space("Scratch", 0..128, 18, &[&[0xdc00_4000, 0]]),
    space("Global", 0..128, 18, &[&[0xdc00_8000, 0]]),
    space("Mubuf", 0..128, 18, &[&[0xe000_0000, 0], &[0xe001_0000, 0]]),
    space("Mtbuf", 0..16, 15, &[&[0xe800_0000, 0]]),
    space("Image", 0..128, 18, &[&[0xf000_0100, 0], &[0xf000_0300, 0]]),
    space("Export", 0..1, 0, &[&[0xc400_000f, 0]]),
    space("Vintrp", 0..4, 16, &[&[0xd400_0000]]),
];

/// Where the hardware does not set up `flat_scratch`, a bit makes these load to LDS.
const TO_LDS: &[Space] = &[
    space("Scratch", 0..128, 18, &[&[0xdc00_6000, 0]]).numbered_from(128),
    space("Global", 0..128, 18, &[&[0xdc00_a000, 0]]).numbered_from(128),
];

const RDNA: &[Space] = &[
    space(
        "Vop3",
        512..1024,
        16,
        &[
            &[0xd400_0000, V0[2]],
            &[0xd400_0000, V0[1]],
            &[0xd400_0000, V0[0]],
            &[0xd400_0000, 0],
            &[0xd400_0000, 256 << 9],
            &[0xd400_0000, V0[2] - 256],
        ],
    ),
    space(
        "Vop3p",
        0..256,
        16,
        &[
            &[0xcc00_0000, V0[2]],
            &[0xcc00_4000, V0[1]],
            &[0xcc00_4000, V0[2] | 3 << 27],
            &[0xcc00_0000, V0[2] | 3 << 27],
        ],
    ),
    space("Ds", 0..256, 18, &[&[0xd800_0000, 0], &[0xd802_0000, 0]]),
    space("Export", 0..1, 0, &[&[0xf800_000f, 0]]),
    space("Vinterp", 0..32, 16, &[&[0xcd00_0000, V0[2]]]),
    space("Ldsdir", 0..4, 20, &[&[0xce00_0000]]),
];

const GFX10: &[Space] = &[
    space("Vop3", 320..384, 16, &[&[0xd400_0000, V0[2]], &[0xd400_0000, V0[1]]]),
    space("Smem", 0..256, 18, &[&[0xf400_0000, 0xfa00_0000], &[0xf400_0000, 0]]),
    space("Flat", 0..128, 18, &[&[0xdc00_0000, 0x7d_0000]]),
    space("Scratch", 0..128, 18, &[&[0xdc00_4000, 0]]),
    space("Global", 0..128, 18, &[&[0xdc00_8000, 0]]),
    space("Mubuf", 0..256, 18, &[&[0xe000_0000, 0], &[0xe000_4000, 0]]),
    space("Mtbuf", 0..8, 16, &[&[0xe800_0000, 0]]),
    space("Mtbuf", 0..8, 16, &[&[0xe800_0000, 1 << 21]]).numbered_from(8),
    space("Image", 0..128, 18, &[&[0xf000_0100, 0], &[0xf000_0300, 0]]),
    space("Image", 0..128, 18, &[&[0xf000_0101, 0], &[0xf000_9f01, 0]]).numbered_from(128),
    space("Vintrp", 0..4, 16, &[&[0xc800_0000]]),
];

const GFX11: &[Space] = &[
    space("Smem", 0..256, 18, &[&[0xf400_0000, 0xf800_0000], &[0xf400_0000, 0]]),
    space("Flat", 0..128, 18, &[&[0xdc00_0000, 0x7c_0000]]),
    space("Scratch", 0..128, 18, &[&[0xdc01_0000, 0]]),
    space("Global", 0..128, 18, &[&[0xdc02_0000, 0]]),
    space("Mubuf", 0..256, 18, &[&[0xe000_0000, 0], &[0xe000_4000, 0]]),
    space("Mtbuf", 0..16, 15, &[&[0xe800_0000, 0]]),
    space("Image", 0..256, 18, &[&[0xf000_0100, 0], &[0xf000_8f80, 0]]),
];

const GFX12: &[Space] = &[
    space("Smem", 0..64, 13, &[&[0xf400_0000, 0xf800_0000], &[0xf400_0000, 0]]),
    space("Flat", 0..256, 14, &[&[0xec00_007c, 0, 0]]),
    space("Scratch", 0..256, 14, &[&[0xed00_0000, 0, 0]]),
    space("Global", 0..256, 14, &[&[0xee00_0000, 0, 0], &[0xee00_007c, 0, 0]]),
    space("Flat", 0..256, 14, &[&[0xec00_0000, 0, 0]]).numbered_from(256),
    space("Mubuf", 0..128, 14, &[&[0xc400_0000, 0x80_0000, 0]]),
    space("Mtbuf", 0..16, 14, &[&[0xc420_0000, 0x80_0000, 0]]),
    space("Image", 0..192, 14, &[&[0xd040_0000, 0, 0], &[0xd3c0_0010, 0, 0], &[0xe440_0000, 0, 0]]),
    space("Tensor", 192..256, 14, &[&[0xd040_0001, 0x7c00_0000, 0]]),
];

/// `tool` is the processor's name with the features that llvm-mc is to be given.
pub(super) fn opcodes(processor: Processor, tool: &str) -> Result<Vec<Row>> {
    let family = processor.limits().family;
    let spaces: &[_] = match family {
        Family::Gfx9 => &[COMMON, GFX9],
        Family::Gfx10 => &[COMMON, RDNA, GFX10],
        Family::Gfx11 => &[COMMON, RDNA, GFX11],
        Family::Gfx12 => &[COMMON, RDNA, GFX12],
    };
    let is_architected = Target::new(processor).has(Features::ARCHITECTED_FLAT_SCRATCH);
    let to_lds = if is_architected { &[] } else { TO_LDS };
    let candidates = || {
        spaces
            .iter()
            .copied()
            .flatten()
            .chain(to_lds)
            .flat_map(|space| space.numbers.clone().map(move |number| (space, number)))
    };
    let mut encodings = Vec::new();
    for (space, number) in candidates() {
        for filler in space.fillers {
            let mut words = filler.to_vec();
            words[0] |= number << space.shift;
            encodings.push(words.iter().flat_map(|word| word.to_le_bytes()).collect());
        }
    }
    let mut answers = llvm::disassemble(tool, &encodings)?.into_iter();
    let mut rows = Vec::new();
    for (space, number) in candidates() {
        let tried: Vec<_> = answers.by_ref().take(space.fillers.len()).flatten().collect();
        if let Some(listed) = tried.iter().find(|listed| !listed.text.contains("/*")) {
            let (name, rest) = listed.text.split_once(' ').unwrap_or((&listed.text, ""));
            let spelling = name.trim_end_matches("_e32");
            let rest = if space.format == "Export" { &rest.replacen(' ', ",", 1) } else { rest };
            let mut sample = operands(rest.trim_start());
            if spelling == "v_cndmask_b16" {
                sample[3] = "s0".into();
            }

            let mut name = names::canonical(processor, spelling);
            match (space.format, space.first_number) {
                ("Flat", 1..) if rest.contains("s[") => name += "_saddr",
                ("Scratch" | "Global", 1..) if rest.ends_with("lds") => {
                    name = name.replace("_load_", "_load_lds_")
                }
                ("Flat" | "Scratch" | "Global", 1..) => continue,
                // The disassembler ignores the top bit of a number that has only seven.
                ("Vop3p", _) if rows.iter().any(|row: &Row| row.name == name) => continue,
                ("Vinterp", _) => name += "_inreg",
                _ => {}
            }
            rows.push(Row {
                name,
                spelling: spelling.into(),
                format: space.format,
                number: space.first_number + number,
                sample,
                definitions: Vec::new(),
                sources: Vec::new(),
                forms: Vec::new(),
            });
        }
    }
    Ok(rows)
}

/// Splits at the commas outside brackets, and drops the modifiers.
fn operands(text: &str) -> Vec<String> {
    let mut operands = vec![String::new()];
    let mut depth = 0;
    for c in text.replace(", ", ",").chars() {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        match c {
            ' ' => break,
            ',' if depth == 0 => operands.push(String::new()),
            _ => operands.last_mut().expect("never empty").push(c),
        }
    }
    operands.retain(|operand| !matches!(operand.as_str(), "" | "gds"));
    operands
}
