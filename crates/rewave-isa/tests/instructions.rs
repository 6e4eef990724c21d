//! Fixtures of `input => outcome` lines, and properties of arbitrary bytes and text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rewave_isa::target::Processor;
use rewave_isa::{Inst, Opcode, Operand, Reg, Target, decode, encode, parse, shrink};

const T: Target = Target::GFX942;

fn check(fixture: &str, outcome: impl Fn(&str) -> String) {
    let path = format!("{}/../../test_data/isa/{fixture}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
        let (input, expected) = line.split_once(" => ").unwrap();
        assert_eq!(outcome(input), expected, "for {input}");
    }
}

fn legal_text(inst: &Inst) -> String {
    encode(T, inst).unwrap();
    inst.display(T).to_string()
}

/// The bytes of an instruction that prints as it is written, and decodes as it was.
fn round_trip(target: Target, text: &str) -> String {
    let inst = parse(target, text).unwrap_or_else(|error| panic!("{text}: {error}")).inst;
    let encoded = encode(target, &inst).unwrap();
    let bytes = encoded.bytes();
    assert_eq!(inst.display(target).to_string(), text);
    assert_eq!(decode(target, bytes), Ok((inst.clone(), bytes.len())));
    let cut = decode(target, &bytes[..bytes.len() - 1]);
    // The prefix of a scaled product is an instruction of its own.
    assert!(cut.is_err() || inst.opcode.unscaled().is_some());
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn encodings() {
    check("encodings.txt", |text| round_trip(T, text));
}

#[test]
fn encodings_of_other_targets() {
    check("targets.txt", |line| {
        let (target, text) = line.split_once(' ').unwrap();
        round_trip(target.parse().unwrap(), text)
    });
}

#[test]
fn spellings() {
    check("spellings.txt", |text| match parse(T, text) {
        Ok(parsed) => match &parsed.expression {
            Some((_, expression)) => parsed.inst.display(T).with_expression(expression).to_string(),
            None => legal_text(&parsed.inst),
        },
        Err(error) => error.to_string(),
    });
}

#[test]
fn the_halves_of_a_dual_instruction_share_no_third_source_on_rdna4() {
    let pair =
        |addend| format!("v_dual_fmac_f32 v3, v4, v33 :: v_dual_fmamk_f32 v0, v4, 0x99, {addend}");
    let target = Target::new(Processor::Gfx1201);
    assert!(parse(target, &pair("v2")).is_ok());
    assert!(parse(target, &pair("v3")).is_err());
}

#[test]
fn an_error_points_at_its_word() {
    assert_eq!(parse(T, "  v_mov_b32 v0, v[2:1]").unwrap_err().span, 16..22);
}

#[test]
fn shrinking() {
    check("shrinking.txt", |text| {
        let mut inst = parse(T, text).unwrap().inst;
        shrink(T, &mut inst);
        legal_text(&inst)
    });
}

#[test]
fn shrinking_finds_room_for_a_literal() {
    let shrunk = |opcode, operands: &[Operand]| {
        let mut inst = Inst::new(opcode, operands.iter().copied());
        shrink(T, &mut inst);
        legal_text(&inst)
    };
    let (v, k) = (|index| Operand::Reg(Reg::vgpr(index, 1)), Operand::Const(0x4040_0000));
    assert_eq!(shrunk(Opcode::v_sub_f32, &[v(0), v(1), k]), "v_subrev_f32_e32 v0, 0x40400000, v1");
    assert_eq!(
        shrunk(Opcode::v_fma_f32, &[v(0), v(1), v(2), k]),
        "v_fmaak_f32 v0, v1, v2, 0x40400000"
    );
    assert_eq!(
        shrunk(Opcode::v_fma_f32, &[v(0), v(1), k, v(2)]),
        "v_fmamk_f32 v0, v1, 0x40400000, v2"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_decodes_survives_encoding_and_text(word: u64, sparse: u64) {
        let Ok((inst, _)) = decode(T, &(word & (sparse | 0xffff_0000)).to_le_bytes()) else { return Ok(()) };
        let text = inst.display(T).to_string();
        if let Ok(encoded) = encode(T, &inst) {
            prop_assert_eq!(&decode(T, encoded.bytes()).unwrap().0, &inst);
            prop_assert_eq!(encode(T, &parse(T, &text).unwrap().inst), Ok(encoded), "{}", text);
        }
    }

    #[test]
    fn any_bytes_on_any_target_decode_or_are_refused(target: prop::sample::Index, bytes: [u8; 20], sparse: [u8; 16]) {
        let target = Target::new(*target.get(&Processor::ALL));
        let mut bytes = bytes;
        bytes[4..].iter_mut().zip(sparse).for_each(|(byte, mask)| *byte &= mask);
        let Ok((inst, _)) = decode(target, &bytes) else { return Ok(()) };
        let text = inst.display(target).to_string();
        if let Ok(encoded) = encode(target, &inst) {
            prop_assert_eq!(&decode(target, encoded.bytes()).unwrap().0, &inst);
            prop_assert!(parse(target, &text).is_ok(), "{}: {}", target, text);
        }
    }

    #[test]
    fn damaged_text_is_refused_or_legal(line: prop::sample::Index, at: prop::sample::Index, junk in prop::sample::select(&["", "-", "|", "(", ")", "[", ":", "\"", "é", ",", " ", "99999999999", "off", " sext(v0) "][..])) {
        let inputs = |fixture: &'static str| fixture.lines().filter_map(|line| Some(line.split_once(" => ")?.0));
        let usual = inputs(include_str!("../../../test_data/isa/encodings.txt")).map(|text| ("gfx942", text));
        let others = inputs(include_str!("../../../test_data/isa/targets.txt")).filter_map(|line| line.split_once(' '));
        let lines: Vec<_> = usual.chain(others).collect();
        let (target, text) = line.get(&lines);
        let (target, mut text) = (target.parse().unwrap(), text.to_string());
        let at = at.index(text.len());
        text.replace_range(at..=at, junk);
        match parse(target, &text) {
            Ok(parsed) => prop_assert!(encode(target, &parsed.inst).is_ok()),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
        }
    }
}
