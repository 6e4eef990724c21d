//! Writes a kernel that does an operation once for each of several mixes.
//!
//! Its input has a row of operands for each work-item, and the first row of a workgroup has the
//! uniform ones. Its output has as many rows, each with the results of every mix.

use std::fmt::Write;

use super::{
    Operation,
    mixes::{Kind, Mix},
};

impl Operation {
    pub(super) fn input_row_bytes(&self) -> usize {
        self.operands.iter().map(|operand| operand.ty.slot_bytes()).sum()
    }

    pub(super) fn result_bytes(&self) -> usize {
        self.results.iter().map(|(_, ty)| ty.slot_bytes()).sum()
    }

    /// Workgroups start `stride` rows apart.
    pub(super) fn kernel(&self, name: &str, mixes: &[Mix], stride: usize) -> String {
        let input_bytes = self.input_row_bytes();
        let output_bytes = self.result_bytes() * mixes.len();
        let mut text = format!(
            "define amdgpu_kernel void @{name}(ptr addrspace(1) %out, ptr addrspace(4) %in, ptr addrspace(1) %global) {{
             %lane = call i32 @llvm.amdgcn.workitem.id.x()
             %group = call i32 @llvm.amdgcn.workgroup.id.x()
             %row.uniform = mul i32 %group, {stride}
             %row.divergent = add i32 %row.uniform, %lane
             %results = getelementptr [{output_bytes} x i8], ptr addrspace(1) %out, i32 %row.divergent
             {}\n",
            self.prelude
        );
        for kind in ["uniform", "divergent"] {
            writeln!(text, "%in.{kind} = getelementptr [{input_bytes} x i8], ptr addrspace(4) %in, i32 %row.{kind}").unwrap();
            self.load_operands(&mut text, kind);
        }
        let mut offset = 0;
        for (number, mix) in mixes.iter().enumerate() {
            self.copy_of_body(&mut text, number, mix);
            for (name, ty) in &self.results {
                writeln!(
                    text,
                    "%at{offset} = getelementptr i8, ptr addrspace(1) %results, i32 {offset}
                     store {ty} %{name}.{number}, ptr addrspace(1) %at{offset}, align 16"
                )
                .unwrap();
                offset += ty.slot_bytes();
            }
        }
        text + "ret void\n}\n"
    }

    fn load_operands(&self, text: &mut String, kind: &str) {
        let mut offset = 0;
        for operand in &self.operands {
            // Loaded whole and then cut, so that the bits above the width hold junk.
            let (ty, width) = (&operand.ty, operand.ty.bits());
            let whole = width.next_multiple_of(32);
            let cut = if width == whole { "bitcast" } else { "trunc" };
            let name = format!("%{}.{kind}", operand.name);
            writeln!(
                text,
                "{name}.at = getelementptr i8, ptr addrspace(4) %in.{kind}, i32 {offset}
                 {name}.whole = load i{whole}, ptr addrspace(4) {name}.at, align 16
                 {name}.bits = {cut} i{whole} {name}.whole to i{width}
                 {name} = bitcast i{width} {name}.bits to {ty}"
            )
            .unwrap();
            offset += ty.slot_bytes();
        }
    }

    pub(super) fn spell(&self, mix: &Mix, index: usize) -> String {
        let operand = &self.operands[index];
        match mix[index] {
            Kind::Divergent => format!("%{}.divergent", operand.name),
            Kind::Uniform => format!("%{}.uniform", operand.name),
            Kind::Constant(value) => operand.ty.constant(value),
            Kind::Repeat(other) => self.spell(mix, other),
            Kind::Poison => "poison".to_owned(),
        }
    }

    /// The values that the body defines get the mix's number after their names.
    fn copy_of_body(&self, text: &mut String, number: usize, mix: &Mix) {
        let spellings: Vec<_> = (0..mix.len()).map(|index| self.spell(mix, index)).collect();
        let mut pieces = self.body.split('%');
        text.extend(pieces.next());
        for piece in pieces {
            let end = piece.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(piece.len());
            let (name, rest) = piece.split_at(end);
            match self.operands.iter().position(|operand| operand.name == name) {
                Some(index) => write!(text, "{}{rest}", spellings[index]),
                None if self.body.contains(&format!("%{name} = ")) => {
                    write!(text, "%{name}.{number}{rest}")
                }
                None => write!(text, "%{piece}"),
            }
            .unwrap();
        }
        text.push('\n');
    }
}
