//! Statements in which lanes meet: operations across a wave, and LDS between barriers.
//!
//! Their intrinsics have their types in their names, as the host defines one function for each.

use super::memory::OWN_BYTES;
use super::types::{Format, I1, I32, Type};
use super::{Choose, Generator};

/// No wave has fewer lanes.
const FEWEST_LANES: u32 = 7;

/// The types that move between lanes, with their suffixes.
pub(super) fn moved_types() -> [(Type, &'static str); 8] {
    let half = Type::Float(Format::Half);
    [
        (I32, "i32"),
        (Type::Int(16), "i16"),
        (Type::Int(64), "i64"),
        (half.clone(), "f16"),
        (Type::Float(Format::Float), "f32"),
        (Type::Float(Format::Double), "f64"),
        (Type::Vector(Type::Int(16).into(), 2), "v2i16"),
        (Type::Vector(half.into(), 2), "v2f16"),
    ]
}

impl Generator {
    /// Calls an intrinsic at which lanes meet. The host first learns where in the text that is.
    fn meet(&mut self, ty: &Type, name: &str, arguments: &str) -> String {
        self.mark_meeting();
        self.define(format_args!("call {ty} @llvm.amdgcn.{name}({arguments})"))
    }

    fn mark_meeting(&mut self) {
        let place = self.number();
        self.emit_on_host(format_args!("call void @host_reach(i32 {place})"));
    }

    fn has_all_lanes(&self) -> bool {
        self.is_uniform_here() && !self.scope.returns_early
    }

    /// The number in its wave of a lane that is active.
    fn active_lane(&mut self) -> String {
        if self.has_all_lanes() && self.percent(60) {
            return self.rng.u32(..FEWEST_LANES).to_string();
        }
        let wide = Type::Int(64);
        let active = self.meet(&wide, "ballot.i64", "i1 true");
        let zeros = self.define(format_args!("call i64 @llvm.ctlz(i64 {active}, i1 false)"));
        let zeros = self.resize(&wide, &zeros, &I32);
        self.define(format_args!("sub i32 63, {zeros}"))
    }

    pub(super) fn across_lanes(&mut self) {
        let (ty, value) = if self.percent(50) { self.moved_value() } else { self.wave_integer() };
        // Selection may fold a move into the operation that reads it.
        if self.percent(40) {
            let ops: &[_] = if ty.is_int() { &["add", "xor", "sub"] } else { &["fadd", "fmul"] };
            let op = self.pick(ops);
            let other = self.value(&ty, 0);
            let result = self.define(format_args!("{op} {ty} {value}, {other}"));
            return self.keep(&ty, &result);
        }
        self.keep(&ty, &value);
    }

    fn moved_value(&mut self) -> (Type, String) {
        let mut known = moved_types().to_vec();
        known.retain(|(ty, _)| self.types.contains(ty));
        let (ty, suffix) = self.pick(&known);
        let [value, other] = self.operands(&ty, 1);
        let first = format!("readfirstlane.{suffix}");
        let moved = match self.rng.u32(..5) {
            0 => self.meet(&ty, &first, &format!("{ty} {value}")),
            1 => {
                let lane = self.active_lane();
                self.meet(&ty, &format!("readlane.{suffix}"), &format!("{ty} {value}, i32 {lane}"))
            }
            2 => {
                let uniform = self.meet(&ty, &first, &format!("{ty} {value}"));
                let lane = self.active_lane();
                let arguments = format!("{ty} {uniform}, i32 {lane}, {ty} {other}");
                self.meet(&ty, &format!("writelane.{suffix}"), &arguments)
            }
            _ => {
                let arguments = format!("{ty} {other}, {ty} {value}, {}", self.dpp_fields());
                self.meet(&ty, &format!("update.dpp.{suffix}"), &arguments)
            }
        };
        (ty, moved)
    }

    /// With a pattern that every target has.
    fn dpp_fields(&mut self) -> String {
        let distance = self.rng.u32(1..16);
        let quads = self.rng.u32(..0x100);
        let pattern =
            self.pick(&[quads, 0x100 + distance, 0x110 + distance, 0x120 + distance, 0x140, 0x141]);
        let [rows, banks] =
            [(); 2].map(|()| if self.percent(70) { 15 } else { self.rng.u32(..16) });
        format!("i32 {pattern}, i32 {rows}, i32 {banks}, i1 {}", self.rng.bool())
    }

    fn wave_integer(&mut self) -> (Type, String) {
        if self.percent(30) {
            let wide = Type::Int(64);
            let condition = self.value(&I1, 2);
            let mask = self.meet(&wide, "ballot.i64", &format!("i1 {condition}"));
            return (wide, mask);
        }
        let [a, b] = self.operands(&I32, 1);
        let value = match self.rng.u32(..4) {
            0 => {
                let half = self.pick(&["lo", "hi"]);
                self.define(format_args!("call i32 @llvm.amdgcn.mbcnt.{half}(i32 {a}, i32 {b})"))
            }
            1 => self.backward_permute(&a, &b),
            2 => {
                let masks = self.pick(&[31, 31, 30, 16])
                    | self.rng.u32(..4) << 5
                    | self.rng.u32(..32) << 10;
                self.meet(&I32, "ds.swizzle", &format!("i32 {a}, i32 {masks}"))
            }
            _ => {
                let op = self.pick(&["umin", "umax", "min", "max", "add", "and", "or", "xor"]);
                // LLVM 22 takes the sum of a constant over the lanes to be that constant.
                let unknown = self.load_input(&I32);
                let a = self.define(format_args!("add i32 {a}, {unknown}"));
                self.meet(&I32, &format!("wave.reduce.{op}.i32"), &format!("i32 {a}, i32 0"))
            }
        };
        (I32, value)
    }

    /// On gfx11 it stays within 32 lanes, and LLVM leaves open what an inactive lane gives.
    fn backward_permute(&mut self, value: &str, choice: &str) -> String {
        let lane = self.define("call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)");
        let lane = self.define(format_args!("call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 {lane})"));
        let own_half = self.define(format_args!("and i32 {lane}, 32"));
        let within = self.define(format_args!("and i32 {choice}, 31"));
        let source = self.define(format_args!("or i32 {own_half}, {within}"));
        let address = self.define(format_args!("shl i32 {source}, 2"));
        let moved = self.meet(&I32, "ds.bpermute", &format!("i32 {address}, i32 {value}"));
        let source = self.define(format_args!("zext i32 {source} to i64"));
        let active = self.meet(&Type::Int(64), "ballot.i64", "i1 true");
        let bits = self.define(format_args!("lshr i64 {active}, {source}"));
        let is_active = self.define(format_args!("trunc i64 {bits} to i1"));
        self.define(format_args!("select i1 {is_active}, i32 {moved}, i32 0"))
    }

    fn barrier(&mut self) {
        self.emit("fence syncscope(\"workgroup\") release");
        self.mark_meeting();
        self.emit("call void @llvm.amdgcn.s.barrier()  fence syncscope(\"workgroup\") acquire");
    }

    pub(super) fn share_between_lanes(&mut self) {
        if !self.has_all_lanes() {
            return;
        }
        // Slower lanes may still be reading what the last such statement shared.
        self.barrier();
        if self.percent(25) {
            return self.accumulate_in_lds();
        }
        let ty = self.type_of_whole_bytes();
        let value = self.value(&ty, 1);
        let slot = |index: &str| {
            format!("getelementptr [{OWN_BYTES} x i8], ptr addrspace(3) @slots, {index}")
        };
        let own = self.define(slot("i32 %lane"));
        self.emit(format_args!("store {ty} {value}, ptr addrspace(3) {own}, align 16"));
        self.barrier();
        let index = self.index_below(self.lanes);
        let other = self.define(slot(&index));
        let value = self.define(format_args!("load {ty}, ptr addrspace(3) {other}, align 16"));
        self.keep(&ty, &value);
    }

    /// With an operation whose order does not matter.
    fn accumulate_in_lds(&mut self) {
        let start = I32.any_constant(&mut self.rng);
        let value = self.value(&I32, 1);
        self.emit(format_args!(
            "store atomic i32 {start}, ptr addrspace(3) @total monotonic, align 4"
        ));
        self.barrier();
        let op = self.pick(&["add", "sub", "xor", "umax", "min"]);
        self.define(format_args!("atomicrmw {op} ptr addrspace(3) @total, i32 {value} monotonic"));
        self.barrier();
        let total = self.define("load i32, ptr addrspace(3) @total");
        self.keep(&I32, &total);
    }
}
