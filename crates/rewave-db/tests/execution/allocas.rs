//! Random accesses of many types to one alloca, in registers, against a model of its bytes.

use std::fmt::Write;

use fastrand::Rng;

const PROGRAMS: u64 = 80;
const BYTES: usize = 48;
const STEPS: usize = 12;

/// Each with its size. None has padding, whose bytes would be anything.
const TYPES: [(&str, usize); 16] = [
    ("i8", 1),
    ("half", 2),
    ("i24", 3),
    ("float", 4),
    ("i40", 5),
    ("double", 8),
    ("i96", 12),
    ("ptr", 8),
    ("ptr addrspace(3)", 4),
    ("<16 x i1>", 2),
    ("<3 x i16>", 6),
    ("<2 x ptr addrspace(1)>", 16),
    ("[3 x i8]", 3),
    ("{ i16, i8, i8, ptr addrspace(5) }", 8),
    ("<{ i8, i64, [2 x half] }>", 13),
    ("{}", 0),
];

/// A kernel's body, and what it will have done to the alloca and to the output.
struct Program {
    random: Rng,
    text: String,
    input: Vec<u8>,
    /// `None` for a byte that nothing has written.
    slot: [Option<u8>; BYTES],
    output: Vec<Option<u8>>,
    /// The typed accesses so far, as type and offset. Repeating one makes a piece of that type.
    accesses: Vec<((&'static str, usize), usize)>,
}

fn at(space: u32, base: &str, name: &str, offset: usize) -> String {
    format!("%{name} = getelementptr i8, ptr addrspace({space}) {base}, i32 {offset}\n")
}

impl Program {
    fn step(&mut self, n: usize) {
        let fresh = TYPES[self.random.usize(..TYPES.len())];
        let fresh = (fresh, self.random.usize(..=BYTES - fresh.1));
        let earlier = self.random.choice(&self.accesses).copied();
        let access = if self.random.bool() { earlier.unwrap_or(fresh) } else { fresh };
        self.accesses.push(access);
        let ((ty, bytes), offset) = access;
        let other = self.random.usize(..=BYTES - bytes);
        self.text += &at(5, "%slot", &format!("p{n}"), offset);
        self.text += &at(5, "%slot", &format!("q{n}"), other);
        self.text += &at(1, "%in", &format!("i{n}"), other);
        self.text += &at(1, "%out", &format!("o{n}"), self.output.len());
        let [p, q] = ["p", "q"].map(|name| format!("ptr addrspace(5) %{name}{n}"));
        let [i, o] = ["i", "o"].map(|name| format!("ptr addrspace(1) %{name}{n}"));
        let moved = |to: &str, from: &str| {
            format!("%v{n} = load {ty}, {from}, align 1 store {ty} %v{n}, {to}, align 1")
        };
        let copied = |to: &str, from: &str| {
            format!("call void @llvm.memmove({to}, {from}, i32 {bytes}, i1 false)")
        };
        let here = offset..offset + bytes;
        let line = match self.random.u32(..12) {
            kind @ 0..5 => {
                let input = self.input[other..].iter().copied().map(Some);
                self.slot[here].iter_mut().zip(input).for_each(|(byte, new)| *byte = new);
                if kind == 0 { copied(&p, &i) } else { moved(&p, &i) }
            }
            kind @ 5..10 => {
                self.output.extend_from_slice(&self.slot[here]);
                if kind == 5 { copied(&o, &p) } else { moved(&o, &p) }
            }
            10 => {
                self.slot.copy_within(other..other + bytes, offset);
                copied(&p, &q)
            }
            _ => {
                self.slot[here].fill(Some(n as u8 + 1));
                format!("call void @llvm.memset({p}, i8 {}, i32 {bytes}, i1 false)", n + 1)
            }
        };
        // Each step has an arm of its own that is always taken, so that its writes need phis.
        writeln!(
            self.text,
            "br i1 %yes, label %a{n}, label %b{n}\na{n}: {line} br label %b{n}\nb{n}:"
        )
        .unwrap();
    }
}

#[test]
fn promoted_allocas_hold_what_memory_would() {
    let mut compared = 0;
    for seed in 0..PROGRAMS {
        let mut random = Rng::with_seed(seed);
        let input = (0..BYTES).map(|_| random.u8(..)).collect();
        let text = format!(
            "define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
             %slot = alloca [{BYTES} x i8], addrspace(5)
             %yes = icmp ne ptr addrspace(1) %in, null\n"
        );
        let mut program = Program {
            random,
            text,
            input,
            slot: [None; BYTES],
            output: Vec::new(),
            accesses: Vec::new(),
        };
        (0..STEPS).for_each(|n| program.step(n));
        let Program { text, input, output, .. } = program;
        let text = text + "ret void }";
        let target = crate::TARGETS[seed as usize % crate::TARGETS.len()];
        let buffers = vec![vec![0; 16 * STEPS], input];
        let found = crate::run(&crate::load(&text, target), "main", [1; 2], buffers);
        for (index, wanted) in output.into_iter().enumerate() {
            assert!(
                wanted.is_none_or(|it| it == found[index]),
                "byte {index}, seed {seed}:\n{text}"
            );
            compared += usize::from(wanted.is_some());
        }
    }
    assert!(compared > 500, "only {compared} bytes were defined");
}
