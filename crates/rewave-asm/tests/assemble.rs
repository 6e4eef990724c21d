//! Whole files, against the same programs written out plainly.

use rewave_asm::assemble;

const SCALE: &str = include_str!("../../../test_data/assembly/scale.s");

fn bytes(text: &str) -> Vec<u8> {
    let assembled = assemble(text, None);
    assert_eq!(assembled.errors, []);
    assembled.image.sections.into_iter().flat_map(|section| section.bytes).collect()
}

#[test]
fn expressions() {
    for (text, value) in [
        ("1 + 2 * 3", 7),
        ("1 + 2 | 4", 7),
        ("3 + 1 & 1", 4),
        ("-1 >> 60", 15),
        ("(2 > 1) + (1 && 2)", 0),
        ("0x10 + 010 + 0b10 + 'a'", 123),
        ("max(1, later, 3)", 9),
        ("or(1, 4) + alignto(5, 4)", 13),
        ("totalnumvgprs(3, 5) + totalnumvgprs(0, 5)", 16),
        ("extrasgprs(0, 0, 0)", 6),
        ("occupancy(8, 8, 512, 8, 8, 101, 64)", 7),
        ("occupancy(8, 8, 512, 8, 6, 0, 205)", 2),
        ("end - .", 8),
    ] {
        let file = format!(".data\n.quad {text}\nend:\n.set later, last + 1\nlast = 8");
        assert_eq!(bytes(&file), i64::to_le_bytes(value), "{text}");
    }
}

#[test]
fn shorthands_equal_what_they_stand_for() {
    for (short, long) in [
        (
            "i = 0\n.rept 2\nv_mov_b32 v[i], i * 2\ni = i + 1\n.endr",
            "v_mov_b32 v0, 0\nv_mov_b32 v1, 2",
        ),
        (".irpc n, 12\ns_nop \\n\n.endr", "s_nop 1\ns_nop 2"),
        (".macro m op, rest:vararg\ns_\\op\\()_b32 \\rest\n.endm\nm mov s0, 1", "s_mov_b32 s0, 1"),
        (
            ".macro down n\n.if \\n == 0\n.exitm\n.endif\ns_nop \\n\ndown (\\n-1)\n.endm\ndown 2",
            "s_nop 2\ns_nop 1",
        ),
        (".if 0\n.if 1\nx\n.else\nx\n.endif\n.else\ns_nop 3\n.endif", "s_nop 3"),
        ("N = 2\ns_waitcnt vmcnt(N + 1) & lgkmcnt(0)", "s_waitcnt vmcnt(3) lgkmcnt(0)"),
        ("N = 1\nv_add_f32 v0, -|v[N]|, 1.0 mul:N*2", "v_add_f32_e64 v0, -|v1|, 1.0 mul:2"),
        ("N = 8\nds_read_b32 v0, v1 offset:N*4 ; \"", "ds_read_b32 v0, v1 offset:32"),
        ("a: s_branch 1f\n1: s_branch a", "s_branch 0\ns_branch -2"),
        ("a:\nb: s_addc_u32 s1, s1, (a-c)>>32\nc:", "s_addc_u32 s1, s1, lit(0xffffffff)"),
        ("s_endpgm\n.p2align 3", "s_endpgm\ns_nop 0"),
        (".ascii \"a;\\x62\\n\\0\"", ".byte 97, 59, 98, 10, 0"),
    ] {
        assert_eq!(bytes(short), bytes(long), "{short}");
    }
}

#[test]
fn a_common_symbols_alignment_is_an_exponent() {
    let image = assemble(".comm heap,100,3", "gfx942".parse().ok()).image;
    let section = image.sections.iter().find(|section| section.name == ".bss.heap").unwrap();
    assert_eq!((section.size, section.align), (100, 8));
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let saved = format!("\u{feff}{}", SCALE.replace('\n', " \r\n").replace('\t', "    "));
    assert_eq!(bytes(&saved), bytes(SCALE));
    assert_eq!(assemble(&saved, None).image.metadata, assemble(SCALE, None).image.metadata);
}

#[test]
fn errors_have_their_line() {
    let nested = format!(".long {}1", "(".repeat(10_000));
    for (text, line, message) in [
        ("s_nop 0\nv_frob v0", 2, "`v_frob` is no instruction of gfx942"),
        ("s_nop 0\ns_branch nowhere", 2, "`nowhere` is not defined"),
        ("a:\na:", 2, "`a` is defined twice"),
        (".set a, b\n.set b, a", 2, "`b` depends on itself"),
        (".long 1 / 0", 1, "division by zero"),
        (".byte 256", 1, "256 does not fit 8 bits"),
        ("s_nop 0\n.if 1", 2, "there is no `.endif`"),
        (".macro m\nm\n.endm\nm", 4, "nest more than 100 deep"),
        (
            ".rept 1 << 40\ns_nop 0 /* padding makes each line count for more */ + 0\n.endr",
            1,
            "limit",
        ),
        (".zero 1 << 40", 1, "limit"),
        (&nested, 1, "nests more than 200 deep"),
        (".amdgcn_target \"amdgcn-amd-amdhsa--gfx1\"\nx", 1, "unknown target `gfx1`"),
        ("k:\n.amdhsa_kernel k\n.end_amdhsa_kernel", 2, "`.amdhsa_next_free_vgpr` is missing"),
        (".amdgpu_metadata\na: [\n.end_amdgpu_metadata", 1, "the metadata is not valid"),
    ] {
        let errors = assemble(text, None).errors;
        assert!(errors.len() == 1 && errors[0].message.contains(message), "{message}: {errors:?}");
        assert_eq!(text[..errors[0].offset as usize].matches('\n').count() + 1, line, "{message}");
    }
}

#[test]
fn a_file_cut_anywhere_is_read_to_its_end() {
    let whole = bytes(SCALE).len();
    for end in 0..SCALE.len() {
        let image = assemble(&SCALE[..end], None).image;
        assert!(image.sections.iter().map(|it| it.bytes.len()).sum::<usize>() <= whole);
    }
}

#[test]
fn a_branch_over_63_dwords_is_lengthened_where_it_would_go_astray() {
    let branch = |processor: &str, nops: u32| {
        let target = format!(".amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"");
        let code =
            bytes(&format!("{target}\ns_branch end\n.rept {nops}\nv_nop\n.endr\nend: s_endpgm"));
        (code[0], code.len() / 4)
    };
    assert_eq!([62, 63, 64].map(|nops| branch("gfx1010", nops)), [(62, 64), (64, 66), (64, 66)]);
    assert_eq!(branch("gfx1030", 63), (63, 65));
}
