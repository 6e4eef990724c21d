//! Whatever the sources of a vector instruction are, the encoder takes them as they are placed.

use rewave_isa::{
    Accepts, Field, Flags, Inst, Opcode, Operand, OperandInfo, Placement, Reg, Source, Target,
    encode, place_sources, shrink,
};

/// Two scalar registers and two literals, so that each also comes up repeated. The last is inline
/// as a float, and too wide for some operands.
const SOURCES: [Source<u16>; 7] = [
    Source::Vector,
    Source::Scalar(8),
    Source::Scalar(12),
    Source::Constant(3),
    Source::Constant(0x123),
    Source::Constant(0x1234_5678_9abc_def0),
    Source::Constant(0x3f80_0000),
];

/// Those that have a source for which there is a choice.
fn has_choice(opcode: Opcode) -> bool {
    let sources = opcode.info().sources();
    opcode.format().is_valu()
        && sources.iter().any(|about| about.accepts.contains(Accepts::SCALAR | Accepts::VGPR))
        && sources.iter().all(|about| about.field != Field::Imm32)
}

fn mixes(sources: &[OperandInfo]) -> Vec<Vec<Source<u16>>> {
    let Some((last, others)) = sources.split_last() else { return vec![vec![]] };
    let takes_vgpr = last.accepts.contains(Accepts::VGPR);
    let choices = SOURCES.into_iter().filter(|&it| takes_vgpr || it != Source::Vector);
    let others = mixes(others);
    choices.flat_map(|it| others.iter().map(move |mix| [&mix[..], &[it]].concat())).collect()
}

fn instruction(target: Target, opcode: Opcode, mix: &[Source<u16>], is_negated: bool) -> Inst {
    let info = opcode.info();
    let dwords = |about| target.operand_dwords(opcode, about);
    let mut operands = Vec::new();
    for about in &info.operands[..info.definitions.into()] {
        operands.push(Operand::Reg(match about.field {
            _ if opcode.is(Flags::WRITES_EXEC) => target.exec(),
            _ if about.accepts.contains(Accepts::VGPR) => Reg::vgpr(0, dwords(about)),
            _ if about.accepts == Accepts::AGPR => Reg::new(Reg::FIRST_AGPR, dwords(about)),
            _ => Reg::new(0, dwords(about)),
        }));
    }
    let placements = place_sources(target, opcode, is_negated, mix);
    for (index, about) in info.sources().iter().enumerate() {
        let first_equal = placements.iter().position(|&it| it == placements[index]).unwrap();
        operands.push(match (placements[index], mix[index]) {
            (Placement::Constant(bits), _) => Operand::Const(bits),
            (Placement::CopyToSgpr(_), _) => {
                Reg::new(20 + 4 * first_equal as u16, dwords(about)).into()
            }
            (Placement::Register, Source::Scalar(first)) => Reg::new(first, dwords(about)).into(),
            _ => Reg::vgpr(32 + 32 * index as u16, dwords(about)).into(),
        });
    }
    let mut inst = Inst::new(opcode, operands);
    inst.modifiers.neg = is_negated.into();
    inst
}

#[test]
fn placed_sources_can_be_encoded() {
    let targets = ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201:wavefrontsize64+"];
    let mut count = 0;
    for target in targets.map(|name| name.parse::<Target>().unwrap()) {
        for &opcode in Opcode::ALL.iter().filter(|&&opcode| has_choice(opcode)) {
            let Some(forms) = target.forms(opcode) else { continue };
            let can_negate = forms.neg_mask() & 1 != 0;
            for mix in mixes(opcode.info().sources()) {
                for is_negated in [false, true].into_iter().take(1 + usize::from(can_negate)) {
                    let mut inst = instruction(target, opcode, &mix, is_negated);
                    shrink(target, &mut inst);
                    if let Err(error) = encode(target, &inst) {
                        panic!("`{}` on {target}, from {mix:x?}: {error}", inst.display(target));
                    }
                    count += 1;
                }
            }
        }
    }
    assert!(count > 100_000);
}

#[test]
fn a_repeated_source_takes_one_place() {
    use {Placement::*, Source::Scalar};
    let three = 0x4040_0000;
    let place = |target: &str, sources: [Source<u16>; 3]| {
        place_sources(target.parse().unwrap(), Opcode::v_fma_f32, false, &sources).to_vec()
    };
    let sources = [Scalar(0), Source::Constant(three), Source::Constant(three)];
    assert_eq!(place("gfx1100", sources), [Register, Constant(three), Constant(three)]);
    assert_eq!(place("gfx942", sources), [Register, CopyToVgpr, CopyToVgpr]);
    assert_eq!(place("gfx1100", [Scalar(0), Scalar(0), Scalar(1)]), [Register; 3]);
    let sources = [Source::Vector, Source::Constant(three), Source::Constant(three)];
    assert_eq!(place("gfx942", sources), [Register, CopyToSgpr(three), CopyToSgpr(three)]);
}
