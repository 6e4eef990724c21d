//! What the runtime is told of a kernel's arguments, as LLVM words it.

use rewave_codegen::KernelArgument;
use rewave_ir::{Function, Metadata, ParameterFlags, UnusedInputs, address_space};
use rewave_object::write::{Access, Argument, ArgumentKind, HiddenArguments, KernelInterface};

use super::kernels::lds_layout;
use crate::{
    database::Db,
    inputs::Item,
    queries::{
        code::native::info,
        source::{function_body, opencl_version, parsed_function, printf_formats},
    },
};

#[salsa::tracked(returns(as_ref))]
pub(crate) fn kernel_interface(db: &dyn Db, kernel: Item) -> Option<KernelInterface> {
    let ir = function_body(db, kernel)?;
    let layout = info(db, kernel)?.kernel.as_ref()?;
    let names = &parsed_function(db, kernel).positions.parameter_names;
    let arguments = layout.arguments.iter().zip(names).enumerate();
    let arguments: Box<_> = arguments
        .map(|(index, (&place, name))| argument(ir, index, place, name.as_deref()))
        .collect();

    let mut hidden = HiddenArguments::empty();
    for (argument, input) in [
        (HiddenArguments::HOSTCALL_BUFFER, UnusedInputs::HOSTCALL_PTR),
        (HiddenArguments::MULTIGRID_SYNC, UnusedInputs::MULTIGRID_SYNC_ARG),
        (HiddenArguments::HEAP, UnusedInputs::HEAP_PTR),
        (HiddenArguments::DEFAULT_QUEUE, UnusedInputs::DEFAULT_QUEUE),
        (HiddenArguments::COMPLETION_ACTION, UnusedInputs::COMPLETION_ACTION),
        (HiddenArguments::QUEUE_PTR, UnusedInputs::QUEUE_PTR),
    ] {
        hidden.set(argument, !ir.unused_inputs().contains(input));
    }
    hidden.set(HiddenArguments::PRINTF_BUFFER, !printf_formats(db).is_empty());
    let has_lds_argument =
        arguments.iter().any(|each| each.kind == ArgumentKind::DynamicSharedPointer);
    hidden.set(
        HiddenArguments::DYNAMIC_LDS_SIZE,
        has_lds_argument || lds_layout(db, kernel)?.is_dynamic,
    );

    Some(KernelInterface {
        arguments,
        hidden_offset: layout.hidden_offset,
        hidden,
        required_workgroup_size: ir.reqd_work_group_size(),
        workgroup_size_hint: ir.dimensions("work_group_size_hint"),
        vec_type_hint: ir.metadata("vec_type_hint").and_then(opencl_type),
        uniform_workgroups: ir.attributes.is_on("uniform-work-group-size"),
        most_workgroups: most_workgroups(ir),
        opencl_version: opencl_version(db),
    })
}

/// Zero, like the largest number, is no limit.
fn most_workgroups(kernel: &Function) -> [Option<u32>; 3] {
    let mut counts =
        kernel.attributes.get("amdgpu-max-num-workgroups").unwrap_or_default().split(',');
    [(); 3].map(|()| counts.next()?.trim().parse().ok().filter(|it| (1..u32::MAX).contains(it)))
}

fn argument(
    kernel: &Function,
    index: usize,
    place: KernelArgument,
    name: Option<&str>,
) -> Argument {
    let parameter = &kernel.signature.parameters[index];
    let flags = parameter.attributes.flags;
    let described =
        |list| kernel.metadata(list)?.items().get(index)?.as_str().filter(|it| !it.is_empty());
    let qualifiers = described("kernel_arg_type_qual").unwrap_or_default();
    let is = |qualifier| qualifiers.split(' ').any(|each| each == qualifier);
    let space =
        kernel.types.address_space(parameter.ty).filter(|_| !flags.contains(ParameterFlags::BYREF));

    let kind = match (described("kernel_arg_base_type"), space) {
        _ if is("pipe") => ArgumentKind::Pipe,
        (Some(base), _) if is_image(base) => ArgumentKind::Image,
        (Some("sampler_t"), _) => ArgumentKind::Sampler,
        (Some("queue_t"), _) => ArgumentKind::Queue,
        (_, Some(address_space::LDS)) => ArgumentKind::DynamicSharedPointer,
        (_, Some(_)) => ArgumentKind::GlobalBuffer,
        (_, None) => ArgumentKind::ByValue,
    };
    let actual_access = if !flags.contains(ParameterFlags::NOALIAS) {
        None
    } else if flags.intersects(ParameterFlags::READONLY | ParameterFlags::READNONE) {
        Some(Access::ReadOnly)
    } else {
        flags.contains(ParameterFlags::WRITEONLY).then_some(Access::WriteOnly)
    };
    let is_buffer = matches!(kind, ArgumentKind::GlobalBuffer | ArgumentKind::DynamicSharedPointer);
    Argument {
        name: described("kernel_arg_name").or(name).map(Into::into),
        type_name: described("kernel_arg_type").map(Into::into),
        offset: place.offset,
        size: place.size,
        kind,
        address_space: space.filter(|_| is_buffer),
        pointee_align: (space == Some(address_space::LDS))
            .then(|| parameter.attributes.align.unwrap_or(1)),
        access: match described("kernel_arg_access_qual") {
            Some("read_only") => Some(Access::ReadOnly),
            Some("write_only") => Some(Access::WriteOnly),
            Some("read_write") => Some(Access::ReadWrite),
            _ => None,
        },
        actual_access,
        is_const: is("const"),
        is_restrict: is("restrict"),
        is_volatile: is("volatile"),
        is_pipe: is("pipe"),
    }
}

fn is_image(type_name: &str) -> bool {
    let is_shape = |rest: &str| ["1d_", "2d_", "3d_"].iter().any(|shape| rest.starts_with(shape));
    type_name.ends_with("_t") && type_name.strip_prefix("image").is_some_and(is_shape)
}

/// OpenCL's name for the type in `!{<4 x i16> poison, i32 0}`, whose number says if it is signed.
fn opencl_type(hint: &Metadata) -> Option<Box<str>> {
    let [Metadata::Type(ty), Metadata::Int(signed)] = hint.items() else { return None };
    let (lanes, scalar) = ty.trim_matches(['<', '>']).split_once(" x ").unwrap_or(("", ty));
    let sign = if *signed == 0 && scalar.starts_with('i') { "u" } else { "" };
    let names = [("i8", "char"), ("i16", "short"), ("i32", "int"), ("i64", "long")];
    let name = names.iter().find(|(ir, _)| *ir == scalar).map_or(scalar, |(_, name)| name);
    Some(format!("{sign}{name}{lanes}").into())
}
