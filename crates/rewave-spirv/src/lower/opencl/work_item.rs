//! Where a work-item is, which SPIR-V keeps in input variables.

use rewave_ir::Value;
use rspirv::spirv::{BuiltIn as Variable, Capability, Op};

use super::{BuiltIn, Outcome};
use crate::{
    Result,
    lower::{Lowering, lowering::Pointer, number::Number, types::Shape},
    registry::{Entry, Storage},
    stream::operands,
};

const SIZES: Shape = Shape { lanes: 3, ..Shape::I64 };
const MASK: Shape = Shape { lanes: 4, ..Shape::I32 };

/// OpenCL's name, the variable, its shape, and its value in a dimension past the third.
const VARIABLES: [(&str, Variable, Shape, u64); 22] = [
    ("get_global_id", Variable::GlobalInvocationId, SIZES, 0),
    ("get_local_id", Variable::LocalInvocationId, SIZES, 0),
    ("get_group_id", Variable::WorkgroupId, SIZES, 0),
    ("get_global_offset", Variable::GlobalOffset, SIZES, 0),
    ("get_global_size", Variable::GlobalSize, SIZES, 1),
    ("get_local_size", Variable::WorkgroupSize, SIZES, 1),
    ("get_enqueued_local_size", Variable::EnqueuedWorkgroupSize, SIZES, 1),
    ("get_num_groups", Variable::NumWorkgroups, SIZES, 1),
    ("get_global_linear_id", Variable::GlobalLinearId, Shape::I64, 0),
    ("get_local_linear_id", Variable::LocalInvocationIndex, Shape::I64, 0),
    ("get_work_dim", Variable::WorkDim, Shape::I32, 0),
    ("get_sub_group_size", Variable::SubgroupSize, Shape::I32, 0),
    ("get_max_sub_group_size", Variable::SubgroupMaxSize, Shape::I32, 0),
    ("get_num_sub_groups", Variable::NumSubgroups, Shape::I32, 0),
    ("get_enqueued_num_sub_groups", Variable::NumEnqueuedSubgroups, Shape::I32, 0),
    ("get_sub_group_id", Variable::SubgroupId, Shape::I32, 0),
    ("get_sub_group_local_id", Variable::SubgroupLocalInvocationId, Shape::I32, 0),
    ("get_sub_group_eq_mask", Variable::SubgroupEqMask, MASK, 0),
    ("get_sub_group_ge_mask", Variable::SubgroupGeMask, MASK, 0),
    ("get_sub_group_gt_mask", Variable::SubgroupGtMask, MASK, 0),
    ("get_sub_group_le_mask", Variable::SubgroupLeMask, MASK, 0),
    ("get_sub_group_lt_mask", Variable::SubgroupLtMask, MASK, 0),
];

/// By OpenCL's name, or by SPIR-V's own as in `__spirv_BuiltInWorkgroupId`.
fn find(name: &str) -> Option<(Variable, Shape, u64)> {
    let found = match name.strip_prefix("__spirv_BuiltIn") {
        Some(name) => VARIABLES.iter().find(|entry| format!("{:?}", entry.1) == name),
        None => VARIABLES.iter().find(|entry| entry.0 == name),
    };
    found.map(|&(_, variable, shape, beyond)| (variable, shape, beyond))
}

impl Lowering<'_> {
    pub(super) fn work_item(&mut self, call: &BuiltIn<'_>) -> Result<Option<Outcome>> {
        let Some((variable, shape, beyond)) = find(call.name) else { return Ok(None) };
        let load = |this: &mut Self| -> Result<Number> {
            let pointer = this.input(call.name, variable, shape)?;
            Ok(this.compute(Op::Load, shape, operands![pointer.id]))
        };
        let dimension = match (shape, &*call.arguments) {
            (SIZES, &[dimension]) => dimension,
            (_, []) => return Ok(load(self)?.into()),
            _ => return call.mismatch(),
        };
        let result = match self.literal(dimension) {
            Some(dimension @ ..3) => {
                let all = load(self)?;
                self.extract(all, dimension as u32)
            }
            Some(_) => self.int(Shape::I64, beyond),
            None => {
                let all = load(self)?;
                let dimension = self.argument_of(call, dimension, Shape::I32)?;
                let beyond = self.int(Shape::I64, beyond);
                (0..3).fold(beyond, |others, lane| {
                    let is_chosen = self.compare_with(Op::IEqual, dimension, lane.into());
                    let size = self.extract(all, lane);
                    self.choose(is_chosen, size, others)
                })
            }
        };
        Ok(result.into())
    }

    /// The variable that a global such as `@__spirv_BuiltInWorkgroupId` stands for.
    pub(in crate::lower) fn built_in_variable(
        &mut self,
        name: &str,
        value: Value,
    ) -> Result<Option<Pointer>> {
        match find(name) {
            Some((variable, shape, _)) if self.storage(self.ty(value))? == Some(Storage::Input) => {
                self.input(name, variable, shape).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn input(&mut self, name: &str, variable: Variable, shape: Shape) -> Result<Pointer> {
        if shape == MASK {
            self.require_version(3, name)?;
            self.require(Capability::GroupNonUniformBallot);
        }
        let storage = Storage::Input;
        let pointee = self.shape_type(shape);
        let ty = self.pointer_type(storage, pointee);
        let id = self.intern(Entry::BuiltIn { ty, built_in: variable as u32 });
        Ok(Pointer { id, storage, pointee })
    }
}
