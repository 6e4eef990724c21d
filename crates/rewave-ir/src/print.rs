//! Prints a function as IR, with its attributes, types and metadata written out in place. The
//! nodes of its annotations follow it. Values are named by their indices. The text parses again, to
//! a function that means the same.

mod annotations;
mod text;

use std::fmt::{self, Display, Formatter, from_fn};

use self::{
    annotations::Numbering,
    text::{commas, quoted},
};
use crate::{
    Access, Accuracy, Atomicity, Attributes, Block, Call, Callee, CallingConvention, Constant,
    Function, Instruction, IntRange, Linkage, MemoryFlags, Metadata, ParameterAttributes,
    ParameterFlags, Scope, Type, TypeKind, Value, Visibility,
    lexer::is_name_byte,
    parse::{floats::widen, numbers::sign_extend},
};

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let printer = Printer(self);
        let signature = &self.signature;
        f.write_str("define")?;
        if self.linkage != Linkage::External {
            write!(f, " {}", self.linkage.keyword())?;
        }
        if self.visibility != Visibility::Default {
            write!(f, " {}", self.visibility.keyword())?;
        }
        let parameters = signature.parameters.iter();
        write!(
            f,
            "{}{} {} @{}({}{}){}",
            convention(signature.convention),
            printer.passing(signature.result, &signature.result_attributes),
            printer.ty(signature.result),
            name(&self.name),
            commas(parameters.map(|each| printer.argument(each.value, &each.attributes))),
            ellipsis(signature.variadic, signature.parameters.len()),
            attributes(&self.attributes),
        )?;
        if let Some(align) = self.align {
            write!(f, " align {align}")?;
        }
        for (key, node) in &self.metadata {
            write!(f, " !{key} {node}")?;
        }
        f.write_str(" {\n")?;
        let numbering = Numbering::new(&self.annotations);
        for &block in &self.layout {
            writeln!(f, "b{}:", block.into_raw())?;
            for (value, instruction) in self.instructions(block) {
                f.write_str("  ")?;
                if self.ty(value) != Type::VOID {
                    write!(f, "{} = ", printer.value(value))?;
                }
                printer.instruction(f, self.ty(value), instruction, false)?;
                numbering.attachments(f, value)?;
                f.write_str("\n")?;
            }
        }
        f.write_str("}\n")?;
        numbering.definitions(f)
    }
}

impl Display for Metadata {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::String(text) => write!(f, "!{}", quoted(text.as_bytes())),
            Self::Int(value) => write!(f, "i64 {value}"),
            Self::Float(bits) => write!(f, "double 0x{bits:016X}"),
            Self::Type(ty) => write!(f, "{ty} poison"),
            Self::Tuple(items) => write!(f, "!{{{}}}", commas(items)),
            // A function's lists are its first nodes.
            Self::Scopes(list) => write!(f, "!{}", list.into_raw()),
            Self::Other => f.write_str("null"),
        }
    }
}

#[derive(Clone, Copy)]
struct Printer<'a>(&'a Function);

impl Printer<'_> {
    fn ty(self, ty: Type) -> impl Display {
        self.0.types.display(ty)
    }

    fn typed(self, value: Value) -> impl Display {
        from_fn(move |f| write!(f, "{} {}", self.ty(self.0.ty(value)), self.value(value)))
    }

    fn all_typed(self, values: &[Value]) -> impl Display {
        commas(values.iter().map(move |&value| self.typed(value)))
    }

    fn value(self, value: Value) -> impl Display {
        from_fn(move |f| match self.0.constant(value) {
            Some(constant) => self.constant(f, self.0.ty(value), constant),
            None => write!(f, "%v{}", value.into_raw()),
        })
    }

    fn constant(self, f: &mut Formatter<'_>, ty: Type, constant: &Constant) -> fmt::Result {
        match constant {
            &Constant::Int(bit) if ty == Type::I1 => write!(f, "{}", bit != 0),
            &Constant::Int(bits) => {
                write!(f, "{}", sign_extend(bits, self.0.types.bits(ty) as u32))
            }
            Constant::WideInt(words) => {
                f.write_str("u0x")?;
                words.iter().rev().try_for_each(|word| write!(f, "{word:016X}"))
            }
            &Constant::Float(bits) => match ty {
                Type::HALF => write!(f, "0xH{bits:04X}"),
                Type::BFLOAT => write!(f, "0xR{bits:04X}"),
                Type::FLOAT if widen(bits, ty).is_nan() => {
                    write!(
                        f,
                        "0x{:016X}",
                        (bits >> 31) << 63 | 0x7ff << 52 | bits << 29 & !(1 << 63)
                    )
                }
                _ => write!(f, "0x{:016X}", widen(bits, ty).to_bits()),
            },
            Constant::Null => f.write_str("null"),
            Constant::Zero => f.write_str("zeroinitializer"),
            Constant::Undef => f.write_str("undef"),
            Constant::Poison => f.write_str("poison"),
            Constant::Aggregate(members) => {
                let (open, close) = match self.0.types.kind(ty) {
                    TypeKind::Struct { packed: true, .. } => ("<{ ", " }>"),
                    TypeKind::Struct { .. } => ("{ ", " }"),
                    TypeKind::Array { .. } => ("[", "]"),
                    _ => ("<", ">"),
                };
                write!(f, "{open}{}{close}", self.all_typed(members))
            }
            &Constant::Splat(element) => write!(f, "splat ({})", self.typed(element)),
            Constant::Bytes(bytes) => write!(f, "c{}", quoted(bytes)),
            &Constant::Global(global) => write!(f, "@{}", name(&self.0.globals[global])),
            Constant::Expression(expression) => self.instruction(f, ty, expression, true),
            Constant::Metadata(node) => node.fmt(f),
        }
    }

    fn instruction(
        self,
        f: &mut Formatter<'_>,
        ty: Type,
        instruction: &Instruction,
        constant: bool,
    ) -> fmt::Result {
        use Instruction::*;
        let (open, close) = if constant { (" (", ")") } else { (" ", "") };
        let mut operands = Vec::new();
        instruction.for_each_operand(|operand| operands.push(operand));
        let all = self.all_typed(&operands);
        let result = self.ty(ty);
        let pair = from_fn(|f| match operands[..] {
            [lhs, rhs] if !constant => write!(f, " {}, {}", self.typed(lhs), self.value(rhs)),
            _ => write!(f, " ({all})"),
        });
        match *instruction {
            Binary { op, flags, accuracy, .. } => {
                write!(f, "{}{}{pair}{}", op.keyword(), flags.keywords(), fpmath(accuracy))
            }
            FNeg { flags, .. } => write!(f, "fneg{} {all}", flags.keywords()),
            Cast { op, flags, .. } => {
                write!(f, "{}{}{open}{all} to {result}{close}", op.keyword(), flags.keywords())
            }
            ICmp { predicate, flags, .. } => {
                write!(f, "icmp{} {}{pair}", flags.keywords(), predicate.keyword())
            }
            FCmp { predicate, flags, .. } => {
                write!(f, "fcmp{} {}{pair}", flags.keywords(), predicate.keyword())
            }
            Select { flags, .. } => write!(f, "select{}{open}{all}{close}", flags.keywords()),
            Freeze { .. } => write!(f, "freeze {all}"),
            Phi { ref incoming, flags } => {
                let entry = |&(block, value): &(Block, Value)| {
                    format!("[ {}, %b{} ]", self.value(value), block.into_raw())
                };
                write!(f, "phi{} {result} {}", flags.keywords(), commas(incoming.iter().map(entry)))
            }
            ExtractElement { .. } => write!(f, "extractelement{open}{all}{close}"),
            InsertElement { .. } => write!(f, "insertelement{open}{all}{close}"),
            ShuffleVector { ref mask, .. } => {
                let element = |index: &Option<u32>| {
                    index.map_or("i32 poison".into(), |index| format!("i32 {index}"))
                };
                let elements = commas(mask.iter().map(element));
                write!(f, "shufflevector{open}{all}, <{} x i32> <{elements}>{close}", mask.len())
            }
            ExtractValue { ref indices, .. } => {
                write!(f, "extractvalue {all}, {}", commas(indices))
            }
            InsertValue { ref indices, .. } => write!(f, "insertvalue {all}, {}", commas(indices)),
            Alloca { allocated, count, align } => {
                let comma = if count.is_some() { ", " } else { "" };
                write!(f, "alloca {}{comma}{all}, align {align}, addrspace(5)", self.ty(allocated))
            }
            GetElementPtr { source, flags, .. } => {
                write!(
                    f,
                    "getelementptr{}{open}{}, {all}{close}",
                    flags.keywords(),
                    self.ty(source)
                )
            }
            Load { access, atomic, ref range, .. } => {
                let before = qualifiers(access, atomic.is_some());
                let after = ordering(atomic);
                write!(f, "load{before} {result}, {all}{after}{}", alignment(access))?;
                let Some(&IntRange { start, end }) = range.as_deref() else { return Ok(()) };
                write!(f, ", !range !{{{result} {start}, {result} {end}}}")
            }
            Store { access, atomic, .. } => {
                let before = qualifiers(access, atomic.is_some());
                let after = ordering(atomic);
                write!(f, "store{before} {all}{after}{}", alignment(access))
            }
            AtomicRmw { op, access, atomic, .. } => {
                let before = qualifiers(access, false);
                let after = ordering(Some(atomic));
                write!(f, "atomicrmw{before} {} {all}{after}{}", op.keyword(), alignment(access))
            }
            CmpXchg { access, atomic, failure, weak, .. } => {
                let before = qualifiers(access, false);
                let after = ordering(Some(atomic));
                let weak = if weak { " weak" } else { "" };
                write!(
                    f,
                    "cmpxchg{weak}{before} {all}{after} {}{}",
                    failure.keyword(),
                    alignment(access)
                )
            }
            Fence { atomic } => write!(f, "fence{}", ordering(Some(atomic))),
            Call(ref call) => self.call(f, ty, call),
            VaArg { .. } => write!(f, "va_arg {all}, {result}"),
            Return { value: None } => f.write_str("ret void"),
            Return { .. } => write!(f, "ret {all}"),
            Jump { target } => write!(f, "br {}", label(target)),
            Branch { if_true, if_false, .. } => {
                write!(f, "br {all}, {}, {}", label(if_true), label(if_false))
            }
            Switch { value, default, ref cases } => {
                write!(f, "switch {}, {} [", self.typed(value), label(default))?;
                for &(case, target) in cases {
                    write!(f, " {}, {}", self.typed(case), label(target))?;
                }
                f.write_str(" ]")
            }
            Unreachable => f.write_str("unreachable"),
        }
    }

    fn call(self, f: &mut Formatter<'_>, ty: Type, call: &Call) -> fmt::Result {
        if let Some(tail) = call.tail {
            write!(f, "{} ", tail.keyword())?;
        }
        let flags = call.flags.keywords();
        let result = self.passing(ty, &call.result);
        write!(f, "call{flags}{}{result} {} ", convention(call.convention), self.ty(ty))?;
        if let Some(count) = call.fixed_parameters {
            let fixed = &call.arguments[..count as usize];
            let types = commas(fixed.iter().map(|argument| self.ty(self.0.ty(argument.value))));
            write!(f, "({types}{}) ", ellipsis(true, fixed.len()))?;
        }
        match &call.callee {
            &Callee::Value(callee) => self.value(callee).fmt(f)?,
            Callee::Intrinsic(intrinsic) => {
                write!(f, "@{}", name(&format!("llvm.{}", intrinsic.name())))?
            }
            Callee::InlineAsm(asm) => {
                let effects = if asm.side_effects { " sideeffect" } else { "" };
                let template = asm.template.as_bytes();
                let constraints = asm.constraints.as_bytes();
                write!(f, "asm{effects} {}, {}", quoted(template), quoted(constraints))?;
            }
        }
        let arguments =
            call.arguments.iter().map(|each| self.argument(each.value, &each.attributes));
        write!(
            f,
            "({}){}{}",
            commas(arguments),
            attributes(&call.attributes),
            fpmath(call.accuracy)
        )
    }

    fn argument(self, value: Value, attributes: &ParameterAttributes) -> impl Display {
        let ty = self.0.ty(value);
        from_fn(move |f| {
            write!(f, "{}{} {}", self.ty(ty), self.passing(ty, attributes), self.value(value))
        })
    }

    fn passing(self, ty: Type, attributes: &ParameterAttributes) -> impl Display {
        let typed = ParameterFlags::BYVAL | ParameterFlags::BYREF | ParameterFlags::SRET;
        from_fn(move |f| {
            for (name, flag) in attributes.flags.iter_names() {
                write!(f, " {}", name.to_lowercase())?;
                if let Some(pointee) = attributes.pointee
                    && typed.contains(flag)
                {
                    write!(f, "({})", self.ty(pointee))?;
                }
            }
            if let Some(align) = attributes.align {
                write!(f, " align {align}")?;
            }
            let Some(&IntRange { start, end }) = attributes.range.as_deref() else { return Ok(()) };
            write!(f, " range({} {start}, {end})", self.ty(self.0.types.scalar(ty)))
        })
    }
}

fn ellipsis(variadic: bool, after: usize) -> &'static str {
    match (variadic, after) {
        (false, _) => "",
        (true, 0) => "...",
        (true, _) => ", ...",
    }
}

fn name(name: &str) -> String {
    if name.bytes().all(is_name_byte) {
        name.to_owned()
    } else {
        quoted(name.as_bytes()).to_string()
    }
}

fn label(block: Block) -> String {
    format!("label %b{}", block.into_raw())
}

fn convention(convention: CallingConvention) -> String {
    if convention == CallingConvention::C {
        String::new()
    } else {
        format!(" {}", convention.keyword())
    }
}

/// The model does not tell keywords from strings, so all are printed as strings.
fn attributes(attributes: &Attributes) -> impl Display {
    from_fn(|f| {
        attributes.as_slice().iter().try_for_each(|attribute| {
            write!(f, " {}", quoted(attribute.name.as_bytes()))?;
            if attribute.value.is_empty() {
                Ok(())
            } else {
                write!(f, "={}", quoted(attribute.value.as_bytes()))
            }
        })
    })
}

fn fpmath(accuracy: Accuracy) -> String {
    match f64::from(accuracy.ulps()) {
        0.0 => String::new(),
        ulps => format!(", !fpmath !{{float 0x{:016X}}}", ulps.to_bits()),
    }
}

fn qualifiers(access: Access, atomic: bool) -> String {
    let volatile = access.flags.contains(MemoryFlags::VOLATILE);
    format!("{}{}", if atomic { " atomic" } else { "" }, if volatile { " volatile" } else { "" })
}

fn ordering(atomic: Option<Atomicity>) -> String {
    let Some(Atomicity { ordering, scope, one_address_space }) = atomic else {
        return String::new();
    };
    let scope = match (scope, one_address_space) {
        (Scope::System, false) => return format!(" {}", ordering.keyword()),
        (Scope::System, true) => "one-as".to_owned(),
        (_, false) => scope.keyword().to_owned(),
        (_, true) => format!("{}-one-as", scope.keyword()),
    };
    format!(" syncscope(\"{scope}\") {}", ordering.keyword())
}

/// The alignment, and the attachments that follow it.
fn alignment(access: Access) -> impl Display {
    from_fn(move |f| {
        write!(f, ", align {}", access.align)?;
        for (name, _) in
            MemoryFlags::ATTACHMENTS.iter().filter(|(_, flag)| access.flags.contains(*flag))
        {
            write!(f, ", !{name} !{{}}")?;
        }
        if access.flags.contains(MemoryFlags::NOT_PRIVATE) {
            f.write_str(", !noalias.addrspace !{i32 5, i32 6}")?;
        }
        Ok(())
    })
}
