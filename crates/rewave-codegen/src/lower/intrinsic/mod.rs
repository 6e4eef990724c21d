//! Calls of intrinsics. Each family says whether it knows a name.

mod amdgcn;
mod buffer;
mod float;
mod integer;
mod lanes;
mod library;
mod matrix;
mod narrow_floats;
mod to_lds;
mod variadic;
mod vector;

use rewave_ir::{self as ir, Type};
use rewave_isa::Opcode;
use smallvec::SmallVec;

pub(super) use self::library::Sinusoids;
pub use self::library::substitutes;
use super::{Lowerer, Parts, instruction::one};
use crate::{
    Diagnostic,
    diagnostic::{Result, unsupported},
    lir::{IntOp, Op, Ty},
};

/// One call, as the families see it.
struct Site<'a> {
    this: ir::Value,
    name: &'a str,
    ty: Type,
    args: &'a [ir::Value],
    call: &'a ir::Call,
}

/// `None` if the name belongs to another family.
type Lowered = Result<Option<Parts>>;

impl Site<'_> {
    /// The arguments, which must be exactly `N`.
    fn exactly<const N: usize>(&self) -> Result<[ir::Value; N]> {
        self.args
            .try_into()
            .map_err(|_| Diagnostic::error(format!("`llvm.{}` takes {N} arguments", self.name)))
    }

    fn wrong_count<T>(&self) -> Result<T> {
        Err(Diagnostic::error(format!(
            "`llvm.{}` does not take {} arguments",
            self.name,
            self.args.len()
        )))
    }

    fn unsupported_type<T>(&self, types: &ir::Types, ty: Type) -> Result<T> {
        unsupported(format_args!("`llvm.{}` on `{}`", self.name, types.display(ty)))
    }
}

impl Lowerer<'_> {
    pub(super) fn intrinsic(
        &mut self,
        this: ir::Value,
        name: &str,
        call: &ir::Call,
    ) -> Result<Parts> {
        let args: SmallVec<[_; 4]> = call.arguments.iter().map(|argument| argument.value).collect();
        let site = Site { this, name, ty: self.source.ty(this), args: &args, call };
        let families: &[fn(&mut Self, &Site) -> Lowered] = match name.starts_with("amdgcn.") {
            true => &[
                Self::target_intrinsic,
                Self::lane_intrinsic,
                Self::matrix_intrinsic,
                Self::narrow_float_intrinsic,
                Self::load_to_lds,
                Self::async_mark,
                Self::buffer_intrinsic,
                Self::old_atomic_intrinsic,
            ],
            false => &[
                Self::float_intrinsic,
                Self::integer_intrinsic,
                Self::general_intrinsic,
                Self::vector_intrinsic,
            ],
        };
        // No instruction takes metadata, a token or an empty struct.
        let is_empty = |&it: &ir::Value| self.types.store_size(self.source.ty(it)) == 0;
        let is_refused = name.starts_with("amdgcn.") && args.iter().any(is_empty);
        for family in if is_refused { &[] } else { families } {
            if let Some(parts) = family(self, &site)? {
                if parts.len() != super::shape::part_count(self.types, site.ty) {
                    return site.unsupported_type(self.types, site.ty);
                }
                return Ok(parts);
            }
        }
        unsupported(format_args!("the intrinsic `llvm.{name}`"))
    }

    fn general_intrinsic(&mut self, site: &Site) -> Lowered {
        match site.name {
            "assume"
            | "donothing"
            | "sideeffect"
            | "prefetch"
            | "fake.use"
            | "var.annotation"
            | "pseudoprobe"
            | "lifetime.start"
            | "lifetime.end"
            | "invariant.end"
            | "experimental.noalias.scope.decl"
            | "codeview.annotation" => {}
            "invariant.start"
            | "experimental.convergence.entry"
            | "experimental.convergence.anchor"
            | "experimental.convergence.loop" => return Ok(Some(self.undefined(site.ty))),
            "expect"
            | "expect.with.probability"
            | "annotation"
            | "ptr.annotation"
            | "ssa.copy"
            | "arithmetic.fence"
            | "launder.invariant.group"
            | "strip.invariant.group"
                if !site.args.is_empty() =>
            {
                return self.parts(site.args[0]).map(Some);
            }
            "is.constant" => {
                let [value] = site.exactly()?;
                let is_known =
                    self.parts(value)?.iter().all(|&part| self.b.as_constant(part).is_some());
                return Ok(Some(one(self.b.boolean(is_known))));
            }
            "allow.runtime.check" | "allow.ubsan.check" => {
                return Ok(Some(one(self.b.boolean(true))));
            }
            "objectsize" => {
                let [_, wants_minimum, _, _] = site.exactly()?;
                let unknown_is_all_ones = self.source.int(wants_minimum) == Some(0);
                let limbs = self.types.bits(site.ty).div_ceil(32) as usize;
                return Ok(Some(self.b.limbs_where(limbs, |_| unknown_is_all_ones)));
            }
            "ptrmask" => {
                return self
                    .map(&site.exactly::<2>()?, |b, x| b.bitwise(IntOp::And, x[0], x[1]))
                    .map(Some);
            }
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => {
                site.exactly::<4>()?;
                self.memory_block(&site.call.arguments, site.name == "memmove")?;
            }
            "trap" | "ubsantrap" | "debugtrap" => {
                // The numbers that the HSA trap handler knows.
                let number = self.b.dword(if site.name == "debugtrap" { 3 } else { 2 });
                self.b.effect(Op::Salu(Opcode::s_trap), &[number]);
            }
            "read_register" | "read_volatile_register" => return self.read_register(site),
            "readcyclecounter" => return self.read_cycles(site),
            "readsteadycounter" => return self.read_steady_clock(site),
            "stacksave" => return Ok(Some(one(self.save_stack()))),
            "stackrestore" => {
                let [top] = site.exactly()?;
                let top = self.parts(top)?[0];
                self.restore_stack(top);
            }
            "va_start" | "va_copy" | "va_end" => self.va_list_intrinsic(site)?,
            _ => return Ok(None),
        }
        Ok(Some(Parts::new()))
    }

    fn read_clock(&mut self, site: &Site, opcode: Opcode) -> Lowered {
        let time = self.b.emit(Op::Salu(self.available(site, opcode)?), Ty::B64, &[]);
        Ok(Some(self.b.limbs(time)))
    }

    fn lacks(&self, site: &Site) -> Diagnostic {
        Diagnostic::error(format!(
            "{} has no instruction for `llvm.{}`",
            self.target.name(),
            site.name
        ))
    }

    fn available(&self, site: &Site, opcode: Opcode) -> Result<Opcode> {
        self.target.forms(opcode).map(|_| opcode).ok_or_else(|| self.lacks(site))
    }

    /// The intrinsics that LLVM 19 and 20 replaced by `atomicrmw`, as LLVM upgrades them.
    fn old_atomic_intrinsic(&mut self, site: &Site) -> Lowered {
        use ir::{AtomicOp::*, MemoryFlags};
        let op = match site.name.rsplit_once('.') {
            Some(("amdgcn.atomic", "inc")) => UIncWrap,
            Some(("amdgcn.atomic", "dec")) => UDecWrap,
            Some((
                "amdgcn.ds" | "amdgcn.global.atomic" | "amdgcn.flat.atomic",
                name @ ("fadd" | "fmin" | "fmax"),
            )) => ir::AtomicOp::from_keyword(name).unwrap_or(FAdd),
            _ => return Ok(None),
        };
        let &[pointer, value, ..] = site.args else { return site.exactly::<2>().map(|_| None) };
        let is_float = self.types.is_float(self.types.scalar(site.ty));
        if self.source.ty(value) != site.ty
            || is_float != op.is_float()
            || self.types.address_space(self.source.ty(pointer)).is_none()
        {
            return site.unsupported_type(self.types, site.ty);
        }
        let access = ir::Access {
            align: self.types.align(site.ty),
            flags: MemoryFlags::NO_FINE_GRAINED_MEMORY | MemoryFlags::NOT_PRIVATE,
        };
        let atomic = ir::Atomicity {
            ordering: ir::Ordering::SeqCst,
            scope: ir::Scope::Agent,
            one_address_space: false,
        };
        self.read_modify_write(site.this, op, pointer, value, access, atomic).map(Some)
    }

    /// An argument that must be a constant.
    fn immediate(&self, site: &Site, value: ir::Value) -> Result<u32> {
        let message =
            || Diagnostic::error(format!("`llvm.{}` needs a constant argument here", site.name));
        self.source.int(value).map(|number| number as u32).ok_or_else(message)
    }

    /// Lowers an operation that gives two results for each element, as a struct of two vectors.
    fn map_to_pairs(
        &mut self,
        operands: &[ir::Value],
        mut f: impl FnMut(&mut crate::lir::Builder, &[&[crate::lir::Value]]) -> (Parts, Parts),
    ) -> Result<Parts> {
        let mut seconds = Parts::new();
        let mut firsts = self.map_numbers(self.source.ty(operands[0]), operands, |b, x| {
            let (first, second) = f(b, x);
            seconds.extend(second);
            first
        })?;
        firsts.extend(seconds);
        Ok(firsts)
    }
}
