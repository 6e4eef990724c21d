//! Function info: what is decided about a function before any code is generated.

mod budget;
mod frame;
mod inputs;
mod kernel;
mod lds;
mod mode;
mod rewrite;
mod yaml;

use rewave_ir::{Callee, Function, Instruction, Rewritten, Role, UnusedInputs};
use rewave_isa::{Target, kernel::FloatMode};
use rewave_opt::alias::AliasAnalysis;

pub(crate) use self::inputs::{Input, WORKGROUP_IDS, WORKITEM_IDS};
pub use self::{
    budget::Budget,
    frame::{Frame, FrameObject},
    kernel::{KernelArgument, KernelInfo},
    lds::LdsLayout,
};
use crate::{Diagnostic, ModuleFacts, PassSet};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionInfo {
    /// `None` for a callable function.
    pub kernel: Option<KernelInfo>,
    pub budget: Budget,
    pub lds: LdsLayout,
    pub frame: Frame,
    pub mode: FloatMode,
    /// Whether `f32` denormals may be flushed at run time though `mode` keeps them.
    pub(crate) inherits_f32_denormals: bool,
    /// Whether its own code sets the mode, so that arithmetic must stay where it is written.
    pub(crate) changes_mode: bool,
    /// Whether `v_fma_mix*` may stand for conversions and other arithmetic.
    pub(crate) mixes_precision: bool,
    /// The smallest and largest flat workgroup size.
    pub workgroup_size: (u32, u32),
    /// The inputs that neither the function nor its callees read.
    pub unused_inputs: UnusedInputs,
    pub has_calls: bool,
    /// The optional passes that run on this function.
    pub passes: PassSet,
    /// The function to generate code from, unless the passes on IR have left it as it is.
    pub(crate) rewritten: Option<Box<Rewritten>>,
    /// Attributes that could not be honoured. [`compile`](crate::compile) reports them.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl FunctionInfo {
    /// The function after the passes on IR, if they changed it.
    pub fn rewritten(&self) -> Option<&Function> {
        self.rewritten.as_ref().map(|rewritten| &rewritten.function)
    }

    /// Alias analysis of the function that is lowered, which knows its frame.
    pub(crate) fn aliases<'a>(
        &self,
        function: &'a Function,
        module: &dyn ModuleFacts,
    ) -> AliasAnalysis<'a> {
        let mut aliases = AliasAnalysis::new(function, |name| module.symbol(name).copied());
        for object in &self.frame.objects {
            if let Some(host) = object.host {
                aliases.share_bytes(object.alloca, host);
            }
        }
        aliases
    }

    /// The value of the source that stands for one of the rewritten function in diagnostics.
    pub(crate) fn origin(&self, value: rewave_ir::Value) -> rewave_ir::Value {
        self.rewritten.as_ref().map_or(value, |rewritten| rewritten.origin(value))
    }
}

pub fn function_info(
    target: Target,
    passes: PassSet,
    function: &Function,
    module: &dyn ModuleFacts,
) -> FunctionInfo {
    let mut warnings = Vec::new();
    let (unused_inputs, has_calls) = survey_calls(function, module);
    let mode = mode::float_mode(target, function);
    let changes_mode = mode::is_changed_by(function);
    let workgroup_size = budget::workgroup_size(target, function);
    let lds =
        if function.is_kernel() { lds::lay_out(function, module) } else { Default::default() };
    let waves = budget::waves_per_eu(target, function, workgroup_size, lds.bytes, &mut warnings);
    let budget = budget::registers(target, function, waves, has_calls, &mut warnings);
    let rewritten = rewrite::rewrite(passes, function, module, unused_inputs).map(Box::new);
    let frame = frame::lay_out(passes, function, rewritten.as_deref());
    let kernel = function.is_kernel().then(|| {
        let has_stack = has_calls || frame.bytes > 0 || frame.is_dynamic;
        let mut kernel = kernel::lay_out(target, function, unused_inputs, has_stack);
        kernel.setup.mode = mode;
        kernel.setup.workgroup_size = workgroup_size;
        kernel.setup.waves_per_eu = waves;
        kernel
    });
    FunctionInfo {
        kernel,
        budget,
        lds,
        frame,
        mode,
        inherits_f32_denormals: mode::inherits_f32_denormals(function),
        changes_mode,
        mixes_precision: !changes_mode && mode::allows_mixed_precision(function),
        workgroup_size,
        unused_inputs,
        has_calls,
        passes,
        rewritten,
        warnings,
    }
}

/// Finds the inputs that nothing asks for, and whether the function calls another.
fn survey_calls(function: &Function, module: &dyn ModuleFacts) -> (UnusedInputs, bool) {
    let mut read_here = UnusedInputs::empty();
    let mut read_by_callees = UnusedInputs::empty();
    let mut has_calls = false;
    for (_, data) in function.values.iter() {
        let rewave_ir::ValueKind::Instruction(Instruction::Call(call)) = &data.kind else {
            continue;
        };
        match &call.callee {
            Callee::Intrinsic(intrinsic) if let Role::Input(input) = intrinsic.role() => {
                read_here |= input
            }
            Callee::Value(callee) => {
                has_calls = true;
                read_by_callees |= !callee_unused_inputs(function, *callee, module);
            }
            Callee::Intrinsic(_) | Callee::InlineAsm(_) => {}
        }
    }
    (!(read_here | (read_by_callees - function.unused_inputs())), has_calls)
}

pub(crate) fn callee_unused_inputs(
    function: &Function,
    callee: rewave_ir::Value,
    module: &dyn ModuleFacts,
) -> UnusedInputs {
    match function.global_name(callee).and_then(|name| module.symbol(name)).map(|facts| facts.kind)
    {
        Some(rewave_ir::SymbolKind::Function { unused_inputs, .. }) => unused_inputs,
        _ => UnusedInputs::empty(),
    }
}
