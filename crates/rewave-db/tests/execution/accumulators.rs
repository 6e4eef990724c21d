//! Random loops of matrix products give the same values in AGPRs as in a build that has none.

use std::fmt::Write;

use fastrand::Rng;
use rewave_db::Effort;

const PROGRAMS: u64 = 48;
const LANES: usize = 64;
/// 48 VGPRs and 96 AGPRs.
const CROWDED: &str =
    r#""amdgpu-flat-work-group-size"="1,64" "amdgpu-num-vgpr"="72" "amdgpu-agpr-alloc"="96""#;
const TILE: &str = "<4 x float>";

struct Generator {
    random: Rng,
    text: String,
    names: u32,
}

impl Generator {
    fn add(&mut self, instruction: &str) -> String {
        self.names += 1;
        writeln!(self.text, "  %t{} = {instruction}", self.names).unwrap();
        format!("%t{}", self.names)
    }

    /// Each lane's own bytes of a buffer.
    fn slot(&mut self, buffer: &str, index: usize) -> String {
        self.add(&format!(
            "getelementptr [{LANES} x {TILE}], ptr addrspace(1) {buffer}, i32 {index}, i32 %lane"
        ))
    }

    fn load(&mut self, ty: &str) -> String {
        let index = self.random.usize(..4);
        let slot = self.slot("%in", index);
        self.add(&format!("load {ty}, ptr addrspace(1) {slot}"))
    }

    fn start(&mut self) -> String {
        match self.random.u8(..5) {
            0 => "zeroinitializer".into(),
            1 => "<float 1.0, float 3.0, float 5.0, float 1.0>".into(),
            2 => {
                let loaded = self.load(TILE);
                self.add(&format!("fneg {TILE} {loaded}"))
            }
            _ => self.load(TILE),
        }
    }

    fn product(&mut self, a: &str, b: &str, tile: &str) -> String {
        self.add(&format!(
            "call {TILE} @llvm.amdgcn.mfma.f32.4x4x1f32(float {a}, float {b}, {TILE} {tile}, i32 0, i32 0, i32 0)"
        ))
    }

    /// Most tiles are only accumulated in. A few pass through arithmetic, a branch or a call.
    fn update(&mut self, tile: &str, other: &str) -> String {
        let factor = self.load("float");
        let sum = self.product(&factor, "%scale", tile);
        match self.random.u8(..24) {
            0 => self.add(&format!("fadd {TILE} {sum}, {other}")),
            1 => self.add(&format!(
                "shufflevector {TILE} {sum}, {TILE} {other}, <4 x i32> <i32 1, i32 0, i32 7, i32 2>"
            )),
            2 => self.add(&format!("call {TILE} @negate({TILE} {sum})")),
            3 => {
                let element = self.add(&format!("extractelement {TILE} {other}, i32 3"));
                self.product(&element, "0.5", &sum)
            }
            4 => {
                let at = self.names;
                let slot = self.slot("%out", 0);
                writeln!(
                    self.text,
                    "  br label %fork{at}\nfork{at}:\n  br i1 %odd, label %side{at}, label %join{at}
side{at}:\n  store {TILE} {sum}, ptr addrspace(1) {slot}\n  br label %join{at}\njoin{at}:"
                )
                .unwrap();
                self.add(&format!("phi {TILE} [ {sum}, %fork{at} ], [ {other}, %side{at} ]"))
            }
            _ => sum,
        }
    }
}

/// Gives the module, and how many tiles it stores.
fn program(seed: u64) -> (String, usize) {
    let mut generator = Generator { random: Rng::with_seed(seed), text: String::new(), names: 0 };
    let count = generator.random.usize(12..24);
    let starts: Vec<_> = (0..count).map(|_| generator.start()).collect();
    let entry = std::mem::take(&mut generator.text);

    let mut update = |index: usize| {
        let other = generator.random.usize(..count);
        generator.update(&format!("%tile{index}"), &format!("%tile{other}"))
    };
    let mut ends: Vec<_> = (0..count).map(&mut update).collect();
    // Some trade places on the way round.
    generator.random.shuffle(&mut ends[..seed as usize % 4]);
    let body = std::mem::take(&mut generator.text);

    let mut phis = String::new();
    for (index, (start, end)) in starts.iter().zip(&ends).enumerate() {
        writeln!(phis, "  %tile{index} = phi {TILE} [ {start}, %entry ], [ {end}, %latch ]")
            .unwrap();
        let slot = generator.slot("%out", index + 1);
        writeln!(generator.text, "  store {TILE} {end}, ptr addrspace(1) {slot}").unwrap();
    }
    let exit = generator.text;
    // Without a footprint, a call overwrites a third of the AGPRs.
    let linkage = if seed.is_multiple_of(2) { "internal" } else { "hidden" };
    let module = format!(
        "define {linkage} {TILE} @negate({TILE} %tile) {{
  %negated = fneg {TILE} %tile
  ret {TILE} %negated
}}
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {{
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
{entry}  br label %loop
loop:
{phis}  %round = phi i32 [ 1, %entry ], [ %next, %latch ]
  %scale = uitofp i32 %round to float
{body}  br label %latch
latch:
  %next = add i32 %round, 1
  %again = icmp ult i32 %round, 3
  br i1 %again, label %loop, label %exit
exit:
{exit}  ret void
}}"
    );
    (module, count + 1)
}

#[test]
fn products_in_agprs_give_the_same_values() {
    let input: Vec<u8> =
        (0..16 * LANES).flat_map(|n| ((n % 13) as f32 - 5.0).to_le_bytes()).collect();
    let mut with_agprs = 0;
    for (seed, target) in (0..PROGRAMS).zip(["gfx908", "gfx90a", "gfx942", "gfx950"].iter().cycle())
    {
        let (program, tiles) = program(seed);
        let module = |attributes: &str| format!("{program}\nattributes #0 = {{ {attributes} }}");
        let run = |module: &str, effort| {
            let buffers = vec![vec![0; 16 * LANES * tiles], input.clone()];
            crate::run(&crate::load_with(module, target, effort), "k", [LANES; 2], buffers)
        };
        let crowded = module(CROWDED);
        let wanted = run(&module("nounwind"), Effort::Minimal);
        assert!(run(&crowded, Effort::Full) == wanted, "on {target}:\n{crowded}");

        let assembly = crate::assembly(&crowded, target, Default::default());
        let is_in_agprs = |line: &str| line.contains("v_mfma") && line.contains(" a[");
        with_agprs += u64::from(assembly.lines().any(is_in_agprs));
    }
    assert!(with_agprs > PROGRAMS * 3 / 4, "only {with_agprs} programs use AGPRs");
}
