//! Runs one operation on many operands: differing by lane, uniform, and with a constant last.

use std::fmt::Write;

/// Operands and results lie in slots of this many bytes.
const SLOT: usize = 16;

pub(crate) struct Operation {
    /// The types of `%a`, `%b` and `%c`.
    pub(crate) operands: Vec<String>,
    pub(crate) result: String,
    /// Instructions, on one line, that define `%r`.
    pub(crate) body: String,
    /// The functions that they call.
    pub(crate) library: String,
}

pub(crate) fn bits(ty: &str) -> u32 {
    match ty {
        "half" | "bfloat" => 16,
        "float" => 32,
        "double" => 64,
        _ => ty[1..].parse().unwrap(),
    }
}

pub(crate) fn mask(bits: u32) -> u128 {
    u128::MAX >> (128 - bits)
}

impl Operation {
    pub(crate) fn new(operands: &[&str], result: &str, body: String) -> Self {
        Self {
            operands: operands.iter().map(|&ty| ty.to_owned()).collect(),
            result: result.to_owned(),
            body,
            library: String::new(),
        }
    }

    fn kernel(&self, name: &str, index: &str, constant: Option<u128>) -> String {
        let mut text = format!(
            "define amdgpu_kernel void @{name}(ptr addrspace(1) %out, ptr addrspace(4) %in) {{
             %index = call i32 @llvm.amdgcn.{index}.id.x()\n"
        );
        for (position, (ty, name)) in self.operands.iter().zip(["a", "b", "c"]).enumerate() {
            // Loaded whole and then cut, so that the bits above the width hold junk.
            let width = bits(ty);
            let whole = match constant.filter(|_| position + 1 == self.operands.len()) {
                Some(value) => format!("add i128 0, {}", value as i128),
                None => format!("load i128, ptr addrspace(4) %{name}.at, align 16"),
            };
            let cut = if width == 128 { "bitcast" } else { "trunc" };
            writeln!(
                text,
                "%{name}.at = getelementptr [3 x i128], ptr addrspace(4) %in, i32 %index, i32 {position}
                 %{name}.whole = {whole}
                 %{name}.bits = {cut} i128 %{name}.whole to i{width}
                 %{name} = bitcast i{width} %{name}.bits to {ty}"
            )
            .unwrap();
        }
        let (body, result) = (&self.body, &self.result);
        text + &format!(
            "{body}
             %r.at = getelementptr i128, ptr addrspace(1) %out, i32 %index
             store {result} %r, ptr addrspace(1) %r.at
             ret void
             }}\n"
        )
    }

    /// `is_right` takes the operands and the result, each cut to its width.
    pub(crate) fn check(&self, cases: &[[u128; 3]], is_right: impl Fn([u128; 3], u128) -> bool) {
        let last = self.operands.len() - 1;
        let constants: Vec<u128> =
            cases.iter().step_by(cases.len().div_ceil(4)).map(|case| case[last]).collect();
        let mut module =
            self.kernel("lanes", "workitem", None) + &self.kernel("uniform", "workgroup", None);
        for (number, &constant) in constants.iter().enumerate() {
            module += &self.kernel(&format!("constant{number}"), "workitem", Some(constant));
        }
        module += &self.library;
        // Each operation comes in many types, so between them they visit every target.
        let target = crate::TARGETS
            [(self.body.len() + bits(&self.operands[0]) as usize / 8) % crate::TARGETS.len()];
        let mut simulator = crate::load(&module, target);
        let mut run = |kernel: &str, cases: &[[u128; 3]], workgroup: usize| {
            let input = cases.iter().flatten().flat_map(|operand| operand.to_le_bytes()).collect();
            let output = crate::run(
                &mut simulator,
                kernel,
                [cases.len(), workgroup],
                vec![vec![0; SLOT * cases.len()], input],
            );
            for (case, result) in cases.iter().zip(output.as_chunks::<SLOT>().0) {
                let operands = std::array::from_fn(|at| {
                    self.operands.get(at).map_or(0, |ty| case[at] & mask(bits(ty)))
                });
                let result = u128::from_le_bytes(*result) & mask(bits(&self.result));
                assert!(
                    is_right(operands, result),
                    "`{}` ({kernel} on {target}) gives {result:#x} for {operands:#x?}",
                    self.body
                );
            }
        };
        run("lanes", cases, cases.len());
        run("uniform", &cases.iter().copied().step_by(8).collect::<Vec<_>>(), 1);
        for (number, &constant) in constants.iter().enumerate() {
            let mut cases = cases.to_vec();
            cases.iter_mut().for_each(|case| case[last] = constant);
            run(&format!("constant{number}"), &cases, cases.len());
        }
    }
}
