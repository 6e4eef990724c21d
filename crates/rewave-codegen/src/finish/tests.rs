use rewave_isa::{
    Inst, Waitcnt,
    code::{Fixup, FixupKind},
    decode, parse,
};

use super::*;

const T: Target = Target::GFX942;

fn item(line: &str, labels: &[&str]) -> Item {
    item_on(T, line, labels)
}

fn item_on(target: Target, line: &str, labels: &[&str]) -> Item {
    let (prefix, text) = line
        .split_once(' ')
        .filter(|(word, _)| matches!(*word, "soft" | "asm"))
        .unwrap_or(("", line));
    let parsed = parse(target, text).unwrap_or_else(|error| panic!("{line}: {error}"));
    match (prefix, parsed.expression) {
        ("soft", _) => Item::SoftWait(Waitcnt::of(target, &parsed.inst).unwrap()),
        ("asm", _) => Item::Asm(parsed.inst),
        (_, Some((_, label))) => Item::Branch(
            parsed.inst.opcode,
            1 + labels.iter().position(|known| *known == label).unwrap(),
        ),
        _ if text.contains("lit(") && text.starts_with("s_add") => {
            Item::Fixup(parsed.inst, FixupKind::GotLo("symbol".into()).into(), 0)
        }
        _ if text.contains("lit(") => Item::Fixup(parsed.inst, FixupKind::KernelId.into(), 0),
        _ => Item::Inst(parsed.inst),
    }
}

/// Each instruction with the offset of its end.
fn disassemble(target: Target, bytes: &[u8]) -> Vec<(Inst, usize)> {
    let mut at = 0;
    std::iter::from_fn(|| {
        let (inst, len) = (at < bytes.len()).then(|| decode(target, &bytes[at..]).unwrap())?;
        at += len;
        Some((inst, at))
    })
    .collect()
}

fn check(fixture: &str) {
    for case in fixture.split("\n== ").skip(1) {
        let (title, listing) = case.split_once('\n').unwrap();
        let mut setting = title.split_once(": ").unwrap().0.split(' ');
        let is_kernel = setting.next() == Some("kernel");
        let target = setting.next().map_or(T, |id| id.parse().unwrap());

        let labels: Vec<&str> = listing.lines().filter_map(|line| line.strip_suffix(':')).collect();
        let mut blocks = vec![Block::new()];
        let mut expected = Vec::new();
        let mut label_lines = Vec::new();
        for line in listing.lines().filter(|line| !line.is_empty()) {
            if line.ends_with(':') {
                blocks.push(Block::new());
                label_lines.push(expected.len());
                continue;
            }
            let (mark, text) = line.split_at(2);
            if mark != "+ " {
                blocks.last_mut().unwrap().push(item_on(target, text, &labels));
            }
            if mark != "- " {
                expected.push(text.trim_start_matches("asm "));
            }
        }

        let code = disassemble(target, &finish(target, is_kernel, blocks, None).unwrap().bytes);
        let print = |(inst, end): &(Inst, usize)| {
            let Some(distance) = inst.branch_distance() else {
                return inst.display(target).to_string();
            };
            let line = code.partition_point(|&(_, before)| before as i32 <= *end as i32 + distance);
            let label = label_lines
                .iter()
                .position(|&known| known == line)
                .map_or("nowhere", |index| labels[index]);
            inst.display(target).with_expression(&label).to_string()
        };
        assert_eq!(
            code.iter().map(print).collect::<Vec<_>>().join("\n"),
            expected.join("\n"),
            "{title}"
        );
    }
}

#[test]
fn waits() {
    check(include_str!("../../../../test_data/finish/waits.txt"));
}

#[test]
fn hazards() {
    check(include_str!("../../../../test_data/finish/hazards.txt"));
}

#[test]
fn other_targets() {
    check(include_str!("../../../../test_data/finish/targets.txt"));
}

#[test]
fn a_wait_after_getpc_moves_the_addends_of_its_address_alone() {
    let target: Target = "gfx1100:wavefrontsize64+".parse().unwrap();
    let lines = [
        "v_cndmask_b32 v0, 0, 1, s[4:5]",
        "s_getpc_b64 s[4:5]",
        "s_add_u32 s4, s4, lit(0)",
        "s_addc_u32 s5, s5, lit(0)",
        "s_mov_b32 s6, lit(0)",
    ];
    let block = lines.map(|line| item_on(target, line, &[])).to_vec();
    let fixups = finish(target, true, vec![block], None).unwrap().fixups;
    assert_eq!(
        fixups.iter().map(|it| (it.offset, it.addend)).collect::<Vec<_>>(),
        [(20, 4), (28, 4), (36, 0)]
    );
}

#[test]
fn a_count_stays_below_its_limit() {
    let mut block = vec![item("ds_read_b32 v0, v1", &[])];
    block.extend(vec![item("ds_write_b32 v1, v1", &[]); 300]);
    block.push(item("v_mov_b32 v1, v0", &[]));
    let code = disassemble(T, &finish(T, true, vec![block], None).unwrap().bytes);
    assert_eq!(code[301].0.display(T).to_string(), "s_waitcnt lgkmcnt(14)");
}

#[test]
fn fixups_follow_their_literals_past_padding() {
    let block = vec![item("s_nop 0", &[]), Item::Align(256), item("v_mov_b32 v0, lit(0)", &[])];
    let super::Finished { bytes, fixups, .. } = finish(T, false, vec![block], None).unwrap();
    assert_eq!(
        (bytes.len(), fixups),
        (264, vec![Fixup { offset: 260, kind: FixupKind::KernelId, addend: 0 }])
    );
}

#[test]
fn far_branches() {
    let blocks = |nops: usize| {
        let near = vec![Item::Branch(Opcode::s_cbranch_vccz, 2), Item::Branch(Opcode::s_branch, 0)];
        vec![vec![Item::Branch(Opcode::s_cbranch_execz, 2)], vec![item("s_nop 0", &[]); nops], near]
    };
    assert_eq!(finish(T, true, blocks(32765), None).unwrap().bytes.len(), 4 * 32768);
    assert_eq!(finish(T, true, blocks(32766), None), Err(Error::BranchTooFar));

    let code =
        disassemble(T, &finish(T, true, blocks(40000), Some(Reg::sgpr(8, 2))).unwrap().bytes);
    let jumps =
        code.iter().filter(|(inst, _)| !matches!(inst.opcode, Opcode::s_nop | Opcode::s_waitcnt));
    let jumps: Vec<String> =
        jumps.map(|(inst, end)| format!("{end}: {}", inst.display(T))).collect();
    let expected = [
        "4: s_cbranch_execnz 7",
        "12: s_getpc_b64 s[8:9]",
        "20: s_add_u32 s8, s8, 0x27114", // 160032 - 12
        "28: s_addc_u32 s9, s9, lit(0x0)",
        "32: s_setpc_b64 s[8:9]",
        "160036: s_cbranch_vccz 65535",
        "160044: s_getpc_b64 s[8:9]",
        "160052: s_add_u32 s8, s8, 0xfffd8ed4", // -160044
        "160060: s_addc_u32 s9, s9, lit(0xffffffff)",
        "160064: s_setpc_b64 s[8:9]",
    ];
    assert_eq!(jumps, expected);
}

#[test]
fn what_cannot_be_encoded_is_named() {
    let error = |item| finish(T, true, vec![vec![item]], None).unwrap_err().to_string();
    let misaligned = Inst::new(Opcode::s_mov_b64, [Reg::sgpr(1, 2), Reg::EXEC]);
    assert_eq!(
        error(Item::Inst(misaligned)),
        "cannot encode `s_mov_b64 s[1:2], exec`: operand 1 is a misaligned register tuple"
    );
    assert_eq!(error(item("asm s_branch 3", &[])), "cannot place `s_branch 3`");
    assert_eq!(error(Item::Branch(Opcode::s_branch, 1)), "cannot place `s_branch 1`");
}
