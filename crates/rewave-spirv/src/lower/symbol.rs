//! Whole symbols: their interfaces, linkage and attributes.

use rewave_ir::{
    Function, Initializer, Instruction, Linkage, Metadata, ParameterAttributes, ParameterFlags,
    Prototype, Signature, Type, Value, Variable,
};
use rspirv::spirv::{
    Capability, Decoration, ExecutionMode, FunctionControl, FunctionParameterAttribute,
    LinkageType, Op,
};

use super::{
    Lowering, Source,
    types::{Shape, byte_rows},
};
use crate::{
    Environment, Fragment, Interface, ModuleFacts, Result,
    fragment::Kind,
    id::Id,
    inexpressible,
    pointees::Pointees,
    registry::{Entry, Storage},
    stream::{Stream, operands},
    unsupported,
};

const MAX_PARAMETERS: usize = 255;
/// Few functions take more.
const WORDS_PER_VALUE: usize = 6;

/// The signature that a function's body implies.
pub fn function_interface(function: &Function) -> Result<Interface> {
    let interface = interface(function.into(), |lowering| lowering.deduce_signature(function))?;
    Ok(Interface { is_kernel: function.is_kernel(), ..interface })
}

/// The signature of a function whose body is elsewhere or has errors. Its pointers point to bytes.
pub fn prototype_interface(prototype: &Prototype) -> Result<Interface> {
    let (values, globals) = Default::default();
    let ir = Source { types: &prototype.types, values: &values, globals: &globals };
    interface(ir, |lowering| lowering.function_type(&prototype.signature, None))
}

pub fn variable_interface(variable: &Variable) -> Result<Interface> {
    interface(variable.into(), |lowering| Ok(lowering.variable_type(variable)?.1))
}

fn interface(
    ir: Source<'_>,
    ty: impl FnOnce(&mut Lowering<'_>) -> Result<Id>,
) -> Result<Interface> {
    let environment = Environment { minor_version: 0, inline_assembly: false, linkonce_odr: false };
    let mut lowering = Lowering::new(environment, &Alone, ir);
    let ty = ty(&mut lowering)?;
    Ok(Interface { entries: lowering.registry.entries.into(), ty, is_kernel: false })
}

/// Expects a function that has passed the verifier.
pub fn lower_function(
    environment: Environment,
    function: &Function,
    module: &dyn ModuleFacts,
) -> Result<Fragment> {
    let mut lowering = Lowering::new(environment, module, function.into());
    lowering.code.reserve(WORDS_PER_VALUE * function.values.len());
    lowering.registry.reserve(32 + function.values.len() / 8);
    let ty = lowering.deduce_signature(function)?;
    let id = lowering.intern(Entry::Symbol(function.name.clone()));
    let (mut code, types) = lowering.function_header(id, ty, control(function));
    let parameters = lowering.parameters(&function.signature, &types[1..], &mut code);
    let entry = lowering.fresh();
    code.push(Op::Label, None, Some(entry), vec![]);
    for ((parameter, &id), &ty) in
        function.signature.parameters.iter().zip(&parameters).zip(&types[1..])
    {
        lowering.set_passed(parameter.value, id, ty)?;
    }
    lowering.body(function, entry, types[0])?;
    lowering.code.state(Op::FunctionEnd, vec![]);
    for part in [&lowering.variables, &lowering.prologue, &lowering.code] {
        code.append(part);
    }
    lowering.result_attributes(id, &function.signature);

    if !function.is_kernel() {
        return lowering.finish(&function.name, Kind::Function, function.linkage, true, code);
    }
    let execution_modes = lowering.execution_modes(id, function)?;
    let fragment = lowering.finish(&function.name, Kind::Kernel, Linkage::Internal, true, code)?;
    Ok(Fragment { execution_modes, ..fragment })
}

/// A function that another module is to define.
pub fn lower_import(
    environment: Environment,
    name: &str,
    prototype: &Prototype,
) -> Result<Fragment> {
    let (values, globals) = Default::default();
    let ir = Source { types: &prototype.types, values: &values, globals: &globals };
    let mut lowering = Lowering::new(environment, &Alone, ir);
    let ty = lowering.function_type(&prototype.signature, None)?;
    let id = lowering.intern(Entry::Symbol(name.into()));
    let (mut code, types) = lowering.function_header(id, ty, FunctionControl::NONE);
    lowering.parameters(&prototype.signature, &types[1..], &mut code);
    code.state(Op::FunctionEnd, vec![]);
    lowering.result_attributes(id, &prototype.signature);
    lowering.finish(name, Kind::Import, Linkage::External, false, code)
}

pub fn lower_variable(
    environment: Environment,
    name: &str,
    variable: &Variable,
    module: &dyn ModuleFacts,
) -> Result<Fragment> {
    let mut lowering = Lowering::new(environment, module, variable.into());
    lowering.is_initializer = true;
    let (storage, ty) = lowering.variable_type(variable)?;
    let is_defined = variable.image.is_some() && variable.linkage != Linkage::AvailableExternally;
    let mut operands = operands![storage.class()];
    if is_defined && storage != Storage::Workgroup {
        operands.push(lowering.initializer(variable)?.into());
    }
    let id = lowering.intern(Entry::Symbol(name.into()));
    let mut code = Stream::default();
    code.push(Op::Variable, Some(ty), Some(id), operands);
    lowering.decorate(id, operands![Decoration::Alignment, variable.facts.align]);
    if variable.facts.constant {
        lowering.decorate(id, operands![Decoration::Constant]);
    }
    lowering.finish(name, Kind::Variable, variable.linkage, is_defined, code)
}

impl Lowering<'_> {
    fn deduce_signature(&mut self, function: &Function) -> Result<Id> {
        self.pointees = Pointees::deduce(function);
        let returned =
            function.layout.iter().find_map(|&block| match *function.terminator(block) {
                Instruction::Return { value } => value,
                _ => None,
            });
        self.function_type(&function.signature, returned)
    }

    fn function_type(&mut self, signature: &Signature, returned: Option<Value>) -> Result<Id> {
        if signature.variadic {
            return inexpressible("a variadic function");
        }
        if signature.parameters.len() > MAX_PARAMETERS {
            return inexpressible(format!("a function of more than {MAX_PARAMETERS} parameters"));
        }
        let result = (signature.result, returned.and_then(|value| self.pointees.of(value)));
        let parameters = signature.parameters.iter().map(|parameter| {
            (parameter.ty, parameter.attributes.pointee.or(self.pointees.of(parameter.value)))
        });
        let passed: Vec<_> = [result].into_iter().chain(parameters).collect();
        let types = passed.into_iter().map(|(ty, pointee)| match self.storage(ty)? {
            Some(storage) => {
                let pointee = self.memory_type(pointee.unwrap_or(Type::I8));
                Ok(self.pointer_type(storage, pointee))
            }
            None => self.value_type(ty),
        });
        let types = types.collect::<Result<_>>()?;
        Ok(self.intern(Entry::Function(types)))
    }

    /// Also gives the types of the result and the parameters.
    fn function_header(&mut self, id: Id, ty: Id, control: FunctionControl) -> (Stream, Box<[Id]>) {
        let Some(Entry::Function(types)) = self.registry.get(ty).cloned() else {
            unreachable!("this is a function type");
        };
        let mut code = Stream::default();
        code.push(Op::Function, Some(types[0]), Some(id), operands![control, ty]);
        (code, types)
    }

    fn parameters(&mut self, signature: &Signature, types: &[Id], code: &mut Stream) -> Vec<Id> {
        let declare = |(parameter, &ty): (&rewave_ir::Parameter, &Id)| {
            let id = self.fresh();
            code.push(Op::FunctionParameter, Some(ty), Some(id), vec![]);
            self.attributes(id, parameter.ty, &parameter.attributes);
            id
        };
        signature.parameters.iter().zip(types).map(declare).collect()
    }

    fn result_attributes(&mut self, function: Id, signature: &Signature) {
        if self.ir.types.address_space(signature.result).is_none() {
            self.attributes(function, signature.result, &signature.result_attributes);
        }
    }

    fn attributes(&mut self, id: Id, ty: Type, attributes: &ParameterAttributes) {
        use {FunctionParameterAttribute as To, ParameterFlags as From};
        let is_pointer = self.ir.types.address_space(ty).is_some();
        let is_integer = matches!(ty, Type::I1 | Type::I8 | Type::I16 | Type::I32);
        for (flag, attribute, applies) in [
            (From::ZEROEXT, To::Zext, is_integer),
            (From::SIGNEXT, To::Sext, is_integer),
            (From::BYVAL, To::ByVal, is_pointer),
            (From::SRET, To::Sret, is_pointer),
            (From::NOALIAS, To::NoAlias, is_pointer),
            (From::READONLY, To::NoWrite, is_pointer),
        ] {
            if applies && attributes.flags.contains(flag) {
                self.decorate(id, operands![Decoration::FuncParamAttr, attribute]);
            }
        }
        // Bytes that stand for another type have lost its alignment.
        let align = attributes.align.or(attributes.pointee.map(|ty| self.ir.types.align(ty)));
        if let Some(align) = align
            && is_pointer
        {
            self.decorate(id, operands![Decoration::Alignment, align]);
        }
    }

    fn execution_modes(&mut self, kernel: Id, function: &Function) -> Result<Stream> {
        let mut modes = Stream::default();
        for (name, mode) in [
            ("reqd_work_group_size", ExecutionMode::LocalSize),
            ("work_group_size_hint", ExecutionMode::LocalSizeHint),
        ] {
            if let Some([x, y, z]) = function.dimensions(name) {
                modes.state(Op::ExecutionMode, operands![kernel, mode, x, y, z]);
            }
        }
        if let Some(hint) = function.metadata("vec_type_hint").and_then(vector_type_hint) {
            modes.state(Op::ExecutionMode, operands![kernel, ExecutionMode::VecTypeHint, hint]);
        }
        const SUBGROUP_SIZE: &str = "intel_reqd_sub_group_size";
        if let Some(&[Metadata::Int(size)]) = function.metadata(SUBGROUP_SIZE).map(Metadata::items)
        {
            self.require_version(1, SUBGROUP_SIZE)?;
            self.require(Capability::SubgroupDispatch);
            let operands = operands![kernel, ExecutionMode::SubgroupSize, size as u32];
            modes.state(Op::ExecutionMode, operands);
        }
        Ok(modes)
    }

    fn variable_type(&mut self, variable: &Variable) -> Result<(Storage, Id)> {
        let space = variable.facts.address_space;
        match Storage::of_address_space(space) {
            Some(
                it @ (Storage::CrossWorkgroup | Storage::UniformConstant | Storage::Workgroup),
            ) => {
                let pointee = self.memory_type(variable.ty);
                Ok((it, self.pointer_type(it, pointee)))
            }
            _ => inexpressible(format!("a variable in address space {space} outside a function")),
        }
    }

    fn initializer(&mut self, variable: &Variable) -> Result<Id> {
        let ty = self.memory_type(variable.ty);
        let (Some(Initializer::Data { bytes, relocations }), Some(value)) =
            (&variable.image, variable.initializer)
        else {
            return Ok(self.intern(Entry::Null(ty)));
        };
        if self.is_plain(variable.ty) {
            return self.get(value);
        }
        if !relocations.is_empty() {
            let ty = self.ir.types.display(variable.ty);
            return unsupported(format!("an address in an initialiser of type `{ty}`"));
        }
        let (rows, len) = byte_rows(variable.facts.size);
        if len == 1 {
            return Ok(self.int(Shape::I8, bytes[0].into()).id);
        }
        let byte = self.byte_type();
        let mut bytes = bytes.to_vec();
        bytes.resize((rows * len) as usize, 0);
        let row_type = self.array_type(byte, len);
        let rows: Box<[_]> =
            bytes.chunks(len as usize).map(|it| self.byte_array(row_type, it)).collect();
        Ok(if let [only] = *rows { only } else { self.composite(ty, rows) })
    }

    fn finish(
        mut self,
        name: &str,
        kind: Kind,
        linkage: Linkage,
        is_defined: bool,
        code: Stream,
    ) -> Result<Fragment> {
        let id = self.intern(Entry::Symbol(name.into()));
        let linkage = match linkage {
            _ if !is_defined => Some(LinkageType::Import),
            Linkage::Private | Linkage::Internal => None,
            Linkage::LinkOnceOdr | Linkage::WeakOdr if self.environment.linkonce_odr => {
                Some(LinkageType::LinkOnceODR)
            }
            _ => Some(LinkageType::Export),
        };
        if let Some(linkage) = linkage {
            self.require(Capability::Linkage);
            self.decorate(id, operands![Decoration::LinkageAttributes, name, linkage]);
        }
        if code.has_overflowed || self.decorations.has_overflowed {
            return inexpressible("an instruction of more than 65,535 words");
        }
        Ok(Fragment {
            name: name.into(),
            kind,
            entries: self.registry.entries.into(),
            id,
            local_ids: self.local_ids,
            uses: self.uses.into(),
            capabilities: self.capabilities.into(),
            forbids_contraction: self.forbids_contraction,
            is_linkonce_odr: linkage == Some(LinkageType::LinkOnceODR),
            execution_modes: Stream::default(),
            decorations: self.decorations,
            code,
        })
    }
}

fn control(function: &Function) -> FunctionControl {
    match &function.attributes {
        attributes if attributes.has("noinline") => FunctionControl::DONT_INLINE,
        attributes if attributes.has("alwaysinline") => FunctionControl::INLINE,
        _ => FunctionControl::NONE,
    }
}

/// The number of elements in the high half, and their type in the low half.
fn vector_type_hint(metadata: &Metadata) -> Option<u32> {
    let [Metadata::Type(ty), ..] = metadata.items() else { return None };
    let (lanes, element) = match ty.trim_matches(['<', '>']).split_once(" x ") {
        Some((lanes, element)) => (lanes.parse::<u16>().ok()?, element),
        None => (0, ty.as_str()),
    };
    let elements = ["i8", "i16", "i32", "i64", "half", "float", "double"];
    Some(u32::from(lanes) << 16 | elements.iter().position(|&it| it == element)? as u32)
}

impl<'a> From<&'a Function> for Source<'a> {
    fn from(Function { types, values, globals, .. }: &'a Function) -> Self {
        Self { types, values, globals }
    }
}

impl<'a> From<&'a Variable> for Source<'a> {
    fn from(Variable { types, values, globals, .. }: &'a Variable) -> Self {
        Self { types, values, globals }
    }
}

/// For what cannot name another symbol.
struct Alone;

impl ModuleFacts for Alone {
    fn interface(&self, _: &str) -> Option<&Interface> {
        None
    }

    fn forbids_calls(&self, _: &str) -> bool {
        false
    }

    fn defines(&self, _: &str) -> bool {
        false
    }

    fn poll_cancelled(&self) {}
}
