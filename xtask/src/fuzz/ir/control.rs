//! Control flow: regions that nest, and branches to the end of any region that is open.

use super::functions::Variable;
use super::types::{I1, I32, Type};
use super::{Choose, Feature, Generator};
use crate::fuzz::program::INPUT_WORDS;

const MAX_TURNS: u32 = 4;
const MAX_LOOP_DEPTH: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Region {
    /// Of its labels.
    number: u32,
    is_loop: bool,
    /// Whether the lanes of the workgroup enter it and leave it together.
    is_uniform: bool,
}

impl Generator {
    /// Whether all lanes that have not returned run the next statement together.
    pub(super) fn is_uniform_here(&self) -> bool {
        self.scope.result.is_none() && self.scope.regions.iter().all(|region| region.is_uniform)
    }

    fn loop_depth(&self) -> usize {
        self.scope.regions.iter().filter(|region| region.is_loop).count()
    }

    /// How often the next statement may run.
    pub(super) fn turns_here(&self) -> u32 {
        MAX_TURNS.pow(self.loop_depth() as u32)
    }

    pub(super) fn statements(&mut self, mut count: u32) {
        while count > 0 {
            count -= 1;
            let most = self.rng.u32(2..30);
            let inner = self.rng.u32(..=count.min(most));
            match self.rng.u32(..100) {
                0..12 if inner > 0 => self.conditional(inner),
                12..18 if inner > 1 => self.alternatives(inner),
                18..30
                    if inner > 0
                        && self.has(Feature::Loops)
                        && self.loop_depth() < MAX_LOOP_DEPTH =>
                {
                    self.repetition(inner)
                }
                30..36 if inner > 1 && self.has(Feature::Switches) => self.switch(inner),
                _ => {
                    self.plain_statement();
                    continue;
                }
            }
            count -= inner;
        }
    }

    fn plain_statement(&mut self) {
        self.scope.cost += self.turns_here();
        match self.rng.u32(..100) {
            0..12 if self.has(Feature::Gotos) || self.loop_depth() > 0 => self.early_exit(),
            12..15 if self.scope.returns_early => self.early_return(),
            15..27 if self.has(Feature::Calls) => self.call(),
            27..45 if self.has(Feature::CrossLane) => self.across_lanes(),
            45..55 if self.has(Feature::Barriers) => self.share_between_lanes(),
            55..70 if self.has(Feature::Pointers) => self.access_bytes(),
            70..78 if self.has(Feature::Arrays) => self.store_to_table(),
            78..88 if self.has(Feature::Atomics) => self.atomic(),
            _ => {}
        }
        // Some of those cannot stand everywhere.
        if self.line.is_empty() {
            self.assignment();
        }
        if !self.line.is_empty() {
            self.end_line();
        }
    }

    /// Makes `write` give a value that all lanes of the workgroup agree on, if that is asked for.
    fn uniform_if(&mut self, is_uniform: bool, write: impl FnOnce(&mut Self) -> String) -> String {
        self.only_uniform = is_uniform;
        let value = write(self);
        self.only_uniform = false;
        value
    }

    fn new_region(&mut self, is_loop: bool) -> Region {
        let is_uniform = self.is_uniform_here() && self.percent(45);
        Region { number: self.number(), is_loop, is_uniform }
    }

    fn open(&mut self, region: Region) {
        self.emit("; {");
        self.end_line();
        self.scope.regions.push(region);
    }

    /// Of a region that is no loop.
    fn close(&mut self) {
        let Region { number, .. } = self.scope.regions.pop().expect("it was opened");
        self.emit(format_args!("br label %end{number}  end{number}:  ; }}"));
        self.end_line();
    }

    /// A branch inside a divergent region is still uniform at times.
    fn condition(&mut self, region: Region) -> String {
        let is_uniform = region.is_uniform || self.percent(20);
        self.uniform_if(is_uniform, |this| this.value(&I1, 2))
    }

    fn open_conditional(&mut self, region: Region) {
        let condition = self.condition(region);
        let number = region.number;
        self.emit(format_args!(
            "br i1 {condition}, label %then{number}, label %end{number}  then{number}:"
        ));
        self.open(region);
    }

    fn conditional(&mut self, count: u32) {
        let region = self.new_region(false);
        self.open_conditional(region);
        self.statements(count);
        self.close();
    }

    fn jump_to_end(&mut self, region: Region) {
        let unreached = self.number();
        self.emit(format_args!("br label %end{}  unreached{unreached}:", region.number));
        self.end_line();
    }

    /// An `if` whose last statement skips what follows it.
    fn alternatives(&mut self, count: u32) {
        let whole = self.new_region(false);
        self.open(whole);
        let first = Region { number: self.number(), ..whole };
        self.open_conditional(first);
        let share = self.rng.u32(1..count);
        self.statements(share);
        self.jump_to_end(whole);
        self.close();
        self.statements(count - share);
        self.close();
    }

    /// Each case starts at the end of one of several nested regions.
    fn switch(&mut self, count: u32) {
        let whole = self.new_region(false);
        self.open(whole);
        let mut ends = vec![whole.number];
        let cases = self.rng.u32(1..=count.min(5));
        for _ in 0..cases {
            let number = self.number();
            self.open(Region { number, ..whole });
            ends.push(number);
        }
        let ty = self.type_where(|ty| matches!(ty, Type::Int(3..))).unwrap_or(I32);
        let is_uniform = whole.is_uniform || self.percent(20);
        let value = self.uniform_if(is_uniform, |this| this.value(&ty, 1));
        let low = self.define(format_args!("and {ty} {value}, {}", ty.splat(7)));
        let first = if self.percent(50) { 0 } else { ty.any_element(&mut self.rng) / 2 };
        let key = self.define(format_args!("add {ty} {low}, {}", ty.splat(first)));
        let mut targets = String::new();
        for case in first..first + 8 {
            if self.percent(70) {
                targets += &format!(" {ty} {}, label %end{}", ty.splat(case), self.pick(&ends));
            }
        }
        let default = self.pick(&ends);
        let unreached = self.number();
        self.emit(format_args!(
            "switch {ty} {key}, label %end{default} [{targets} ]  unreached{unreached}:"
        ));
        self.end_line();
        for _ in 0..cases {
            self.close();
            self.statements(count / cases);
            if self.percent(70) {
                self.jump_to_end(whole);
            }
        }
        self.close();
    }

    fn repetition(&mut self, count: u32) {
        let region = self.new_region(true);
        let number = region.number;
        let has_uniform_bound = region.is_uniform || self.percent(30);
        let bound = self.uniform_if(has_uniform_bound, |this| this.value(&I32, 1));
        self.emit(format_args!("%last{number} = urem i32 {bound}, {MAX_TURNS}"));
        self.emit_on_host(format_args!("call void @host_enter(i32 {number})"));
        self.emit(format_args!(
            "br label %before{number}  before{number}:  br label %head{number}  head{number}:  \
             %turn{number} = phi i32 [ 0, %before{number} ], [ %next{number}, %latch{number} ]"
        ));
        self.emit_on_host(format_args!("call void @host_turn(i32 {number})"));
        self.open(region);
        // Lanes that are still in the loop are in the same turn.
        let name = format!("%turn{number}");
        self.scope.values.push(Variable { name, ty: I32, is_uniform: true });
        self.statements(count);
        self.scope.values.pop();
        self.scope.regions.pop();
        self.emit(format_args!(
            "br label %latch{number}  latch{number}:  %next{number} = add i32 %turn{number}, 1  \
             %again{number} = icmp ult i32 %turn{number}, %last{number}  \
             br i1 %again{number}, label %head{number}, label %end{number}  end{number}:"
        ));
        self.emit_on_host(format_args!("call void @host_leave(i32 {number})"));
        self.emit("; }");
        self.end_line();
    }

    /// A condition that no compiler can fold. Code before a certain exit from a loop would no longer
    /// be in that loop, and its lanes could then meet those of other turns.
    fn opaque_condition(&mut self, is_uniform: bool) -> String {
        self.uniform_if(is_uniform, |this| {
            let value = this.value(&I32, 1);
            let index = this.rng.u32(..INPUT_WORDS);
            let at =
                this.define(format_args!("getelementptr i32, ptr addrspace(4) %in, i32 {index}"));
            let word = this.define(format_args!("load i32, ptr addrspace(4) {at}"));
            let spread = this.define(format_args!("mul i32 {word}, 1664525"));
            let mixed = this.define(format_args!("add i32 {spread}, {value}"));
            let spread = this.define(format_args!("mul i32 {mixed}, -1640531535"));
            this.define(format_args!("icmp ult i32 {spread}, 1300000000"))
        })
    }

    /// A `break`, a `continue` or a `goto` out of any regions.
    fn early_exit(&mut self) {
        let is_uniform_here = self.is_uniform_here();
        let regions = self.scope.regions.iter().filter(|it| is_uniform_here || !it.is_uniform);
        let Some(&region) = self.rng.choice(regions.collect::<Vec<_>>()) else { return };
        let is_uniform = region.is_uniform || self.percent(20);
        let condition = self.opaque_condition(is_uniform);
        let label = if region.is_loop && self.percent(40) { "latch" } else { "end" };
        let target = format!("%{label}{}", region.number);
        // On the host, lanes must first leave the loops inside that region.
        let mut inside =
            self.scope.regions.iter().skip_while(|it| it.number != region.number).skip(1);
        if let Some(Region { number, .. }) = inside.find(|it| it.is_loop).copied() {
            self.emit_on_host(format_args!(
                "call void @host_leave_if(i1 zeroext {condition}, i32 {number})"
            ));
        }
        let stay = self.number();
        self.emit(format_args!(
            "br i1 {condition}, label {target}, label %stay{stay}  stay{stay}:"
        ));
    }

    fn early_return(&mut self) {
        let is_uniform = self.percent(30);
        let condition = self.opaque_condition(is_uniform);
        let number = self.number();
        self.emit(format_args!(
            "br i1 {condition}, label %return{number}, label %stay{number}  return{number}:"
        ));
        self.leave_function();
        self.emit(format_args!("stay{number}:"));
    }
}
