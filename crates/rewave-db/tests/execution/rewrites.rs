//! Random programs of the shapes that the optional passes look for. With those passes they must
//! give what they give without.

use std::fmt::Write;

use fastrand::Rng;
use rewave_db::Effort;

const PROGRAMS: u64 = 120;
const LANES: usize = 8;
/// Each lane has this many bytes of each memory to itself.
const BYTES: u32 = 64;
const MEMORIES: [(&str, u32); 4] = [("%array", 5), ("%indexed", 5), ("%lds", 3), ("%global", 1)];

struct Program {
    random: Rng,
    text: String,
    names: usize,
    block: String,
    /// The `i32`s that are in scope.
    values: Vec<String>,
}

impl Program {
    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn define(&mut self, instruction: impl std::fmt::Display) -> String {
        let name = self.name("%v");
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }

    fn value(&mut self) -> String {
        let back = self.random.usize(..self.values.len()).min(self.random.usize(..12));
        self.values[self.values.len() - 1 - back].clone()
    }

    /// A nest of operations that move and blend whole bytes.
    fn bits(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.value();
        }
        let (a, kind) = (self.bits(depth - 1), self.random.u32(..8));
        let mask = self.pick(&[0xff, 0xff00, 0xffff, 0x00ff_00ff, -65536, -16_777_216, 0x1ff]);
        let (op, b) = match kind {
            0 => (self.pick(&["shl", "lshr", "ashr"]), self.pick(&[8, 16, 24, 3]).to_string()),
            1 => ("and", mask.to_string()),
            2 => ("xor", "-1".to_owned()),
            3 => {
                let (mask, other) = (self.value(), self.value());
                let difference = self.define(format!("xor i32 {a}, {other}"));
                let masked = self.define(format!("and i32 {difference}, {mask}"));
                return self.define(format!("xor i32 {masked}, {other}"));
            }
            4 => {
                let (low, other) =
                    (self.define(format!("and i32 {a}, 65535")), self.bits(depth - 1));
                let high = self.define(format!("shl i32 {other}, 16"));
                return self.define(format!("or i32 {low}, {high}"));
            }
            _ => (self.pick(&["or", "and", "xor", "add"]), self.bits(depth - 1)),
        };
        self.define(format!("{op} i32 {a}, {b}"))
    }

    /// A vector of small whole numbers, on which all arithmetic is exact.
    fn floats(&mut self, ty: &str, depth: u32) -> String {
        if depth == 0 {
            let dword = self.value();
            let small = self.define(format!("and i32 {dword}, u0x03030303"));
            let bytes = self.define(format!("bitcast i32 {small} to <4 x i8>"));
            return self.define(format!("uitofp <4 x i8> {bytes} to {ty}"));
        }
        let (a, b) = (self.floats(ty, depth - 1), self.floats(ty, depth - 1));
        let op = self.pick(&["fadd", "fsub", "fmul", "fsub contract", "fmul contract"]);
        let result = self.define(format!("{op} {ty} {a}, {b}"));
        let mask = [(); 4].map(|()| format!("i32 {}", self.random.u32(..4))).join(", ");
        match self.random.u32(..4) {
            0 => self.define(format!("fneg {ty} {result}")),
            1 => {
                self.define(format!("shufflevector {ty} {result}, {ty} poison, <4 x i32> <{mask}>"))
            }
            _ => result,
        }
    }

    fn pointer(&mut self, (memory, space): (&str, u32), bytes: u32, near: u32) -> (String, u32) {
        let pointer = format!("ptr addrspace({space})");
        if memory != "%array" && bytes == 4 && self.random.u32(..4) == 0 {
            let (any, step) = (self.value(), self.random.u32(..4));
            let low = self.define(format!("and i32 {any}, 12"));
            let index = self.define(format!("or disjoint i32 {low}, {step}"));
            let at = self.define(format!("getelementptr i32, {pointer} {memory}, i32 {index}"));
            return (format!("{pointer} {at}"), 4);
        }
        let align = if memory == "%array" { self.pick(&[1, 4, 4]) } else { bytes.min(4) };
        let offset = near.min(BYTES - bytes) / align * align;
        let at = self.define(format!("getelementptr i8, {pointer} {memory}, i32 {offset}"));
        (format!("{pointer} {at}"), align)
    }

    fn access(&mut self, memory: (&str, u32), near: u32, stores: bool) {
        let types = [("i8", 1), ("i16", 2), ("i32", 4), ("i32", 4), ("i64", 8), ("<4 x i32>", 16)];
        let (ty, bytes) = self.pick(&types);
        let (at, align) = self.pointer(memory, bytes, near);
        let (value, element) = (self.value(), self.random.u32(..4));
        if stores {
            let data = match bytes {
                4 => value,
                8 => self.define(format!("sext i32 {value} to i64")),
                16 => self.define(format!(
                    "insertelement {ty} splat (i32 9), i32 {value}, i32 {element}"
                )),
                _ => self.define(format!("trunc i32 {value} to {ty}")),
            };
            return self.line(format!("store {ty} {data}, {at}, align {align}"));
        }
        let (data, extend) =
            (self.define(format!("load {ty}, {at}, align {align}")), self.pick(&["sext", "zext"]));
        let dword = match bytes {
            4 => data,
            8 => self.define(format!("trunc i64 {data} to i32")),
            16 => self.define(format!("extractelement {ty} {data}, i32 {element}")),
            _ => self.define(format!("{extend} {ty} {data} to i32")),
        };
        self.keep(dword);
    }

    /// Makes a value part of the result.
    fn keep(&mut self, value: String) {
        let old = self.define("load i32, ptr addrspace(5) %sum");
        let scaled = self.define(format!("mul i32 {old}, 31"));
        let new = self.define(format!("add i32 {scaled}, {value}"));
        self.line(format!("store i32 {new}, ptr addrspace(5) %sum"));
        self.values.push(value);
    }

    fn start(&mut self, block: &str) {
        writeln!(self.text, "{block}:").unwrap();
        self.block = block.to_owned();
    }

    /// A branch round some statements, or a loop of up to four turns over them.
    fn nest(&mut self, depth: u32) {
        let [inside, after] = [(); 2].map(|()| self.name("b"));
        let (before, scope, selector) = (self.block.clone(), self.values.len(), self.value());
        let (turns, repeats) = (self.define(format!("and i32 {selector}, 3")), self.random.bool());
        let enters = self.define(format!("icmp ne i32 {turns}, 0"));
        self.line(format!("br i1 {enters}, label %{inside}, label %{after}"));
        self.start(&inside);
        let (turn, latch) = (self.name("%turn"), self.name("b"));
        if repeats {
            self.line(format!("{turn} = phi i32 [0, %{before}], [{turn}.next, %{latch}]"));
            self.values.push(turn.clone());
        }
        let count = self.random.u32(..5);
        self.statements(count, depth - 1);
        let result = self.bits(1);
        self.line(format!("br label %{latch}"));
        self.start(&latch);
        if repeats {
            self.line(format!("{turn}.next = add i32 {turn}, 1"));
            let again = self.define(format!("icmp ult i32 {turn}, {turns}"));
            self.line(format!("br i1 {again}, label %{inside}, label %{after}"));
        } else {
            self.line(format!("br label %{after}"));
        }
        self.values.truncate(scope);
        self.start(&after);
        let other = self.value();
        let joined = self.define(format!("phi i32 [{other}, %{before}], [{result}, %{latch}]"));
        self.keep(joined);
    }

    fn statements(&mut self, count: u32, depth: u32) {
        for _ in 0..count {
            match self.random.u32(..8) {
                0 | 1 if depth > 0 => self.nest(depth),
                0..=2 => {
                    // It is not kept, so its only reader may be far away.
                    let value = self.bits(3);
                    self.values.push(value);
                }
                3 => {
                    let ty = self.pick(&["<4 x half>", "<4 x float>"]);
                    let floats = self.floats(ty, 2);
                    let bytes = self.define(format!("fptosi {ty} {floats} to <4 x i8>"));
                    let dword = self.define(format!("bitcast <4 x i8> {bytes} to i32"));
                    self.keep(dword);
                }
                _ => {
                    let (memory, start) = (self.pick(&MEMORIES), self.random.u32(..BYTES));
                    let usually_stores = self.random.bool();
                    for step in 0..self.random.u32(1..5) {
                        let (near, differs) =
                            (start + 4 * step * self.pick(&[1, 1, 2]), self.random.u32(..6) == 0);
                        self.access(memory, near, usually_stores != differs);
                    }
                }
            }
        }
    }
}

fn program(seed: u64) -> String {
    let text = format!(
        "@shared = addrspace(3) global [{LANES} x [{BYTES} x i8]] poison, align 16
        define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(4) %in) {{
        entry:
          %sum = alloca i32, addrspace(5)
          %array = alloca [{BYTES} x i8], align 16, addrspace(5)
          %indexed = alloca [{BYTES} x i8], align 16, addrspace(5)
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          %lds = getelementptr [{BYTES} x i8], ptr addrspace(3) @shared, i32 %lane
          %global = getelementptr [{BYTES} x i8], ptr addrspace(1) %out, i32 %lane
          %own = getelementptr [{BYTES} x i8], ptr addrspace(4) %in, i32 %lane
          %uniform = load i32, ptr addrspace(4) %in
          %varying = load i32, ptr addrspace(4) %own
          store i32 1, ptr addrspace(5) %sum\n"
    );
    let values = ["%lane", "%uniform", "%varying"].map(str::to_owned).into();
    let mut program =
        Program { random: Rng::with_seed(seed), text, names: 0, block: "entry".into(), values };
    for (memory, space) in MEMORIES {
        let ends =
            format!("ptr addrspace({space}) align 4 {memory}, ptr addrspace(4) align 4 %own");
        program.line(format!("call void @llvm.memcpy({ends}, i32 {BYTES}, i1 false)"));
    }
    program.statements(24, 2);
    for (memory, space) in &MEMORIES[..3] {
        let all = program.define(format!("load <16 x i32>, ptr addrspace({space}) {memory}"));
        let digest = program.define(format!("call i32 @llvm.vector.reduce.add(<16 x i32> {all})"));
        program.keep(digest);
    }
    let sum = program.define("load i32, ptr addrspace(5) %sum");
    program.line(format!("store i32 {sum}, ptr addrspace(1) %global"));
    program.text + "ret void\n}"
}

#[test]
fn change_no_result() {
    for seed in 0..PROGRAMS {
        let (text, target) = (program(seed), crate::TARGETS[seed as usize % crate::TARGETS.len()]);
        let mut random = Rng::with_seed(seed);
        let input: Vec<u8> = (0..LANES * BYTES as usize).map(|_| random.u8(..)).collect();
        let [plain, optimised] = [Effort::Minimal, Effort::Full].map(|effort| {
            let buffers = vec![vec![0; input.len()], input.clone()];
            crate::run(&crate::load_with(&text, target, effort), "main", [LANES; 2], buffers)
        });
        assert!(plain == optimised, "seed {seed} on {target}:\n{text}");
    }
}
