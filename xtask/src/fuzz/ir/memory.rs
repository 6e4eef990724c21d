//! Memory that a lane has to itself: bytes in each address space, and tables of one type.

use super::types::{Format, I1, I32, Type};
use super::{Choose, Feature, Generator};

/// `%own1`, `%own3` and `%own5` point at this many bytes of their address spaces.
pub(super) const OWN_BYTES: u32 = 64;
const TABLE_LENGTH: u32 = 3;

/// An array in private memory that is only accessed by element, so its layout does not matter.
#[derive(Clone)]
pub(super) struct Table {
    name: String,
    element: Type,
}

impl Generator {
    fn has_own_bytes(&self) -> bool {
        self.has(Feature::Pointers) || self.has(Feature::Atomics)
    }

    pub(super) fn lds_variables(&self) -> String {
        let lanes = self.lanes;
        format!(
            "@own = addrspace(3) global [{lanes} x [{OWN_BYTES} x i8]] poison, align 16\n\
             @slots = addrspace(3) global [{lanes} x [{OWN_BYTES} x i8]] poison, align 16\n\
             @total = addrspace(3) global i32 poison"
        )
    }

    pub(super) fn prepare_memory(&mut self) {
        if !self.has_own_bytes() {
            return;
        }
        self.emit(format_args!("%own5 = alloca [{OWN_BYTES} x i8], align 16, addrspace(5)"));
        self.emit(format_args!(
            "%own3 = getelementptr [{OWN_BYTES} x i8], ptr addrspace(3) @own, i32 %lane"
        ));
        let source = self.define("getelementptr i32, ptr addrspace(4) %in, i32 %lane");
        let is_kernel = self.scope.result.is_none();
        for space in if is_kernel { &[3, 5][..] } else { &[5] } {
            self.emit(format_args!(
                "call void @llvm.memcpy(ptr addrspace({space}) align 16 %own{space}, \
                 ptr addrspace(4) align 4 {source}, i32 {OWN_BYTES}, i1 false)"
            ));
        }
    }

    pub(super) fn observe_memory(&mut self) {
        if !self.has_own_bytes() {
            return;
        }
        let words = Type::Vector(I32.into(), OWN_BYTES / 4);
        for space in [3, 5] {
            let all = self
                .define(format_args!("load {words}, ptr addrspace({space}) %own{space}, align 16"));
            let sum = self.intrinsic(&I32, "vector.reduce.add", &words, &[&all]);
            self.observe(&I32, &sum);
            self.end_line();
        }
    }

    /// To the start of the lane's own bytes, in some function's frame if they are private.
    pub(super) fn pointer(&mut self, space: u32, depth: u32) -> String {
        let ty = Type::Pointer(space);
        match self.rng.u32(..3) {
            0 if depth > 0 => self.select(&ty, depth - 1),
            1 if let Some(named) = self.named_value(&ty) => named,
            _ if space == 0 => {
                let space = self.pick(&[1, 3, 5]);
                let near = self.pointer(space, 0);
                self.define(format_args!("addrspacecast ptr addrspace({space}) {near} to {ty}"))
            }
            _ => format!("%own{space}"),
        }
    }

    /// A typed pointer to so many of the lane's own bytes.
    fn place(&mut self, bytes: u32, align: u32) -> String {
        let space = self.pick(&[0, 1, 3, 5]);
        let ty = Type::Pointer(space);
        let base = self.pointer(space, 1);
        let steps = (OWN_BYTES - bytes) / align;
        let fixed = self.rng.u32(..=steps);
        let index = self.index_below(steps - fixed + 1);
        let flags = self.pick(&["", "inbounds", "inbounds nuw"]);
        let near =
            self.define(format_args!("getelementptr {flags} [{align} x i8], {ty} {base}, {index}"));
        let at = self
            .define(format_args!("getelementptr {flags} i8, {ty} {near}, i32 {}", fixed * align));
        format!("{ty} {at}")
    }

    /// A number that leaves no bit of its bytes undefined.
    pub(super) fn type_of_whole_bytes(&mut self) -> Type {
        let fits = |ty: &Type| {
            ty.is_number() && ty.width().is_multiple_of(8) && ty.bits() <= 8 * OWN_BYTES
        };
        self.type_where(fits).unwrap_or(I32)
    }

    pub(super) fn access_bytes(&mut self) {
        if self.percent(15) {
            return self.access_block();
        }
        let ty = self.type_of_whole_bytes();
        let align = self.pick(&[1, 2, 4, 4, 8, 16]);
        let at = self.place(ty.bits() / 8, align);
        let volatile = if self.percent(10) { "volatile " } else { "" };
        if self.percent(50) {
            let value = self.define(format_args!("load {volatile}{ty}, {at}, align {align}"));
            return self.keep(&ty, &value);
        }
        let value = self.value(&ty, 1);
        let value = self.without_nan(&ty, &value);
        self.emit(format_args!("store {volatile}{ty} {value}, {at}, align {align}"));
    }

    fn access_block(&mut self) {
        let most = self.rng.u32(1..=OWN_BYTES / 2);
        let align = self.pick(&[1, 4, 8]);
        // The host's compiler forgets to extend a narrower length.
        let ty = Type::Int(self.pick(&[32, 64]));
        let length = self.operand_below(&ty, most + 1);
        let to = self.place(most, align);
        let (name, source) = match self.percent(50) {
            true => ("memset", format!("i8 {}", self.value(&Type::Int(8), 0))),
            false => ("memmove", self.place(most, align)),
        };
        self.emit(format_args!("call void @llvm.{name}({to}, {source}, {length}, i1 false)"));
    }

    pub(super) fn atomic(&mut self) {
        let ordering = self.pick(&["monotonic", "acq_rel", "seq_cst"]);
        let scope = self.pick(&["", "syncscope(\"agent\") ", "syncscope(\"workgroup\") "]);
        let ty = match self.rng.u32(..5) {
            0 => Type::Float(self.pick(&[Format::Half, Format::Float, Format::Double])),
            _ => Type::Int(self.pick(&[8, 16, 32, 32, 64])),
        };
        let at = self.place(ty.bits() / 8, ty.bits() / 8);
        if ty.is_float() {
            // Small whole numbers keep NaNs out of memory, and denormals, which some atomics flush.
            let [first, second] = self.operands(&Type::Int(8), 0);
            let [first, second] =
                [first, second].map(|it| self.define(format_args!("sitofp i8 {it} to {ty}")));
            self.emit(format_args!("store {ty} {first}, {at}"));
            let op = self.pick(&["fadd", "fsub", "fmin", "fmax"]);
            let old =
                self.define(format_args!("atomicrmw {op} {at}, {ty} {second} {scope}{ordering}"));
            return self.keep(&ty, &old);
        }
        let value = self.value(&ty, 1);
        if self.percent(25) {
            let there = self.define(format_args!("load {ty}, {at}"));
            let other = self.value(&ty, 0);
            let is_right = self.value(&I1, 1);
            let guess =
                self.define(format_args!("select i1 {is_right}, {ty} {there}, {ty} {other}"));
            let both = self.define(format_args!(
                "cmpxchg {at}, {ty} {guess}, {ty} {value} {scope}{ordering} monotonic"
            ));
            return self.keep(&Type::Struct([ty, I1].into()), &both);
        }
        let ops =
            "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat";
        let op = self.pick(&ops.split(' ').collect::<Vec<_>>());
        let old = self.define(format_args!("atomicrmw {op} {at}, {ty} {value} {scope}{ordering}"));
        if self.percent(70) {
            self.keep(&ty, &old);
        }
    }

    pub(super) fn declare_tables(&mut self) {
        for _ in 0..self.count_of(Feature::Arrays, 1..=2) {
            let element = self.type_where(|ty| !matches!(ty, Type::Pointer(_))).unwrap_or(I32);
            let table = Table { name: format!("%table{}", self.number()), element };
            self.emit(format_args!(
                "{} = alloca [{TABLE_LENGTH} x {}], addrspace(5)",
                table.name, table.element
            ));
            for index in 0..TABLE_LENGTH {
                self.store_element(&table, &format!("i32 {index}"));
            }
            self.end_line();
            self.scope.tables.push(table);
        }
    }

    fn element_pointer(&mut self, Table { name, element }: &Table, index: &str) -> String {
        self.define(format_args!(
            "getelementptr inbounds {element}, ptr addrspace(5) {name}, {index}"
        ))
    }

    fn store_element(&mut self, table: &Table, index: &str) {
        let value = self.value(&table.element, 1);
        let at = self.element_pointer(table, index);
        self.emit(format_args!("store {} {value}, ptr addrspace(5) {at}", table.element));
    }

    pub(super) fn store_to_table(&mut self) {
        let Some(table) = self.rng.choice(&self.scope.tables).cloned() else { return };
        let index = self.index_below(TABLE_LENGTH);
        self.store_element(&table, &index);
        let value = self.load_from_table(&table.element).expect("there is such a table");
        self.keep(&table.element, &value);
    }

    pub(super) fn load_from_table(&mut self, ty: &Type) -> Option<String> {
        if self.only_uniform {
            return None;
        }
        let table = self.scope.tables.iter().find(|table| table.element == *ty)?.clone();
        let index = self.index_below(TABLE_LENGTH);
        let at = self.element_pointer(&table, &index);
        Some(self.define(format_args!("load {ty}, ptr addrspace(5) {at}")))
    }
}
