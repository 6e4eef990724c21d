//! Calls of intrinsics. Each file says whether it knows one, and what none knows is refused.

mod amdgcn;
mod buffer;
mod float;
mod integer;
mod lanes;
mod matrix;
mod narrow_floats;
mod to_lds;
mod variadic;
mod vector;

use rewave_ir::{self as ir, Amdgcn, BufferOperation, Family, Generic, Intrinsic, Role, Type};
use rewave_isa::Opcode;
use smallvec::SmallVec;

use super::{
    Lowerer, Parts,
    shape::{self, one},
};
use crate::{
    Diagnostic,
    diagnostic::{Result, unsupported},
    lir::{IntOp, Op, Ty},
};

/// One call.
struct Site<'a> {
    this: ir::Value,
    /// For messages, and for the instructions that are named after their intrinsics.
    name: &'a str,
    ty: Type,
    args: &'a [ir::Value],
    call: &'a ir::Call,
}

/// `None` if the intrinsic is another file's, or has no code.
type Lowered = Result<Option<Parts>>;

impl Site<'_> {
    /// The arguments, which must be exactly `N`.
    fn exactly<const N: usize>(&self) -> Result<[ir::Value; N]> {
        self.args
            .try_into()
            .map_err(|_| Diagnostic::error(format!("`llvm.{}` takes {N} arguments", self.name)))
    }

    /// The name of an `llvm.amdgcn` intrinsic, without that.
    fn short_name(&self) -> &str {
        &self.name["amdgcn.".len()..]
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
        intrinsic: &Intrinsic,
        call: &ir::Call,
    ) -> Result<Parts> {
        let args: SmallVec<[_; 4]> = call.arguments.iter().map(|argument| argument.value).collect();
        let name = intrinsic.name();
        let site = &Site { this, name, ty: self.source.ty(this), args: &args, call };
        // No instruction takes metadata, a token or an empty struct.
        let is_empty = |&it: &ir::Value| self.types.store_size(self.source.ty(it)) == 0;
        let lowered = match (intrinsic.role(), intrinsic) {
            (_, &Intrinsic::Amdgcn(op @ (ir::Amdgcn::SchedGroupBarrier | ir::Amdgcn::IglpOpt))) => {
                self.amdgcn_intrinsic(site, op)?
            }
            (Role::Hint, _) => Some(Parts::new()),
            (Role::Identity, _) if !args.is_empty() => Some(self.parts(args[0])?),
            (Role::Input(input), _) => Some(self.input_intrinsic(site, input)),
            (_, &Intrinsic::Generic(op)) => self.generic_intrinsic(site, op)?,
            _ if args.iter().any(is_empty) => None,
            (_, &Intrinsic::Amdgcn(op)) => self.amdgcn_intrinsic(site, op)?,
            (_, &Intrinsic::Family(family, _)) => self.family_intrinsic(site, family)?,
            (_, Intrinsic::Unknown(_)) => None,
        };
        let Some(parts) = lowered else {
            return unsupported(format_args!("the intrinsic `llvm.{name}`"));
        };
        if parts.len() != shape::part_count(self.types, site.ty) {
            return site.unsupported_type(self.types, site.ty);
        }
        Ok(parts)
    }

    fn generic_intrinsic(&mut self, site: &Site, op: Generic) -> Lowered {
        let kinds = [
            Self::float_intrinsic,
            Self::integer_intrinsic,
            Self::general_intrinsic,
            Self::vector_intrinsic,
        ];
        kinds.iter().find_map(|lower| lower(self, site, op).transpose()).transpose()
    }

    fn amdgcn_intrinsic(&mut self, site: &Site, op: Amdgcn) -> Lowered {
        let kinds = [
            Self::target_intrinsic,
            Self::lane_intrinsic,
            Self::matrix_intrinsic,
            Self::lds_load_intrinsic,
            Self::buffer_resource,
            Self::old_atomic_intrinsic,
        ];
        kinds.iter().find_map(|lower| lower(self, site, op).transpose()).transpose()
    }

    fn family_intrinsic(&mut self, site: &Site, family: Family) -> Lowered {
        // As for every `llvm.amdgcn` call, these come first. What value numbering remembers depends
        // on which nodes have been made, so without them the code would be as right, but not the same.
        self.short_operands(site)?;
        let parts = match family {
            Family::MatrixProduct(kind) => self.matrix_product(site, kind),
            Family::NarrowFloat(conversion) => self.narrow_float(site, conversion),
            Family::TransposingRead { element_bits, bits } => {
                self.transposing_read(site, element_bits, bits)
            }
            Family::Buffer(buffer) => match buffer.operation {
                BufferOperation::LoadToLds { is_async } => {
                    self.load_to_lds(site, Some(buffer), is_async)
                }
                _ => return self.buffer_intrinsic(site, buffer),
            },
        };
        parts.map(Some)
    }

    fn general_intrinsic(&mut self, site: &Site, op: Generic) -> Lowered {
        use Generic::*;
        match op {
            InvariantStart | ConvergenceEntry | ConvergenceAnchor | ConvergenceLoop => {
                return Ok(Some(self.undefined(site.ty)));
            }
            IsConstant => {
                let [value] = site.exactly()?;
                let is_known =
                    self.parts(value)?.iter().all(|&part| self.b.as_constant(part).is_some());
                return Ok(Some(one(self.b.boolean(is_known))));
            }
            AllowRuntimeCheck | AllowUbsanCheck => {
                return Ok(Some(one(self.b.boolean(true))));
            }
            ObjectSize => {
                let [_, wants_minimum, _, _] = site.exactly()?;
                let unknown_is_all_ones = self.source.int(wants_minimum) == Some(0);
                let limbs = self.types.bits(site.ty).div_ceil(32) as usize;
                return Ok(Some(self.b.limbs_where(limbs, |_| unknown_is_all_ones)));
            }
            PtrMask => {
                return self
                    .map(&site.exactly::<2>()?, |b, x| b.bitwise(IntOp::And, x[0], x[1]))
                    .map(Some);
            }
            Memcpy | MemcpyInline | Memmove | Memset | MemsetInline => {
                site.exactly::<4>()?;
                self.memory_block(&site.call.arguments, op == Memmove)?;
            }
            Trap | UbsanTrap | DebugTrap => {
                // The numbers that the HSA trap handler knows.
                let number = self.b.dword(if op == DebugTrap { 3 } else { 2 });
                self.b.effect(Op::Salu(Opcode::s_trap), &[number]);
            }
            ReadRegister | ReadVolatileRegister => return self.read_register(site),
            ReadCycleCounter => return self.read_cycles(site),
            ReadSteadyCounter => return self.read_steady_clock(site),
            StackSave => return Ok(Some(one(self.save_stack()))),
            StackRestore => {
                let [top] = site.exactly()?;
                let top = self.parts(top)?[0];
                self.restore_stack(top);
            }
            VaStart | VaCopy | VaEnd => self.va_list_intrinsic(site, op)?,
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
    fn old_atomic_intrinsic(&mut self, site: &Site, op: Amdgcn) -> Lowered {
        use ir::{Amdgcn::*, AtomicOp, MemoryFlags};
        let op = match op {
            AtomicInc => AtomicOp::UIncWrap,
            AtomicDec => AtomicOp::UDecWrap,
            DsFAdd | GlobalAtomicFAdd | FlatAtomicFAdd => AtomicOp::FAdd,
            DsFMin | GlobalAtomicFMin | FlatAtomicFMin => AtomicOp::FMin,
            DsFMax | GlobalAtomicFMax | FlatAtomicFMax => AtomicOp::FMax,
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
