//! The wave's control flow: execution masks, and the linear and logical edges.
//!
//! A block that lanes can wait for starts with a *head* that loads `exec` from its mask and skips
//! the block if that is empty. So no block runs without an active lane.
//!
//! Until the wave gets there, that mask is a variable that each edge adds its lanes to. A boolean
//! parameter of such a block is a variable too, to which an edge adds the lanes where it is true.
//! Variables travel along the linear edges and become parameters where paths disagree.

use rewave_isa::Opcode::{self, *};

use super::Selector;
use crate::{
    flow::{Class, Divergence},
    index::Table,
    lir::{self, Terminator, Ty},
    mir::{self, Bank, Edge, Kind, Operand, Source, Wave},
};

/// A mask that is gathered for a block until the wave gets there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Variable {
    block: lir::Block,
    /// One of its boolean parameters, or `None` for the mask of its own lanes.
    param: Option<lir::Value>,
}

impl Variable {
    fn lanes_of(block: lir::Block) -> Variable {
        Variable { block, param: None }
    }

    fn boolean(block: lir::Block, param: lir::Value) -> Variable {
        Variable { block, param: Some(param) }
    }
}

/// The variables that are not empty, sorted.
#[derive(Clone, Default)]
struct Variables(Vec<(Variable, Operand)>);

impl Variables {
    fn find(&self, variable: Variable) -> Result<usize, usize> {
        self.0.binary_search_by_key(&variable, |&(known, _)| known)
    }

    fn get(&self, variable: Variable, wave: Wave) -> Operand {
        self.find(variable).map_or(wave.no_lanes(), |at| self.0[at].1)
    }

    fn set(&mut self, variable: Variable, mask: Operand) {
        match self.find(variable) {
            Ok(at) => self.0[at].1 = mask,
            Err(at) => self.0.insert(at, (variable, mask)),
        }
    }
}

/// A linear edge whose target has not been made yet.
#[derive(Clone)]
struct WaveArrival {
    from: mir::Block,
    args: Vec<Operand>,
    variables: Variables,
}

#[derive(Clone, Default)]
pub(super) struct Arrivals {
    wave: Vec<WaveArrival>,
    lanes: Vec<(mir::Block, Edge)>,
    /// How many edges of the low IR lead here.
    edge_count: u32,
    /// Whether a later block has the same lanes, and then their mask.
    saves_mask: bool,
    saved_mask: Option<Operand>,
    /// The variables as the block's body sees them.
    variables: Variables,
    /// For a loop header, its block and the variables that the loop changes.
    header: Option<(mir::Block, Vec<Variable>)>,
}

impl Arrivals {
    pub(super) fn for_blocks(
        function: &lir::Function,
        divergence: &Divergence,
    ) -> Table<lir::Block, Arrivals> {
        let mut all = Table::filled(Arrivals::default(), divergence.visits.len());
        for block in divergence.visits.iter().filter_map(|visit| visit.same_lanes_as) {
            all[block].saves_mask = true;
        }
        for block in function.blocks.iter().flat_map(|data| data.successors()) {
            all[block].edge_count += 1;
        }
        all
    }
}

/// The lanes that take an edge.
#[derive(Clone, Copy)]
enum Lanes {
    Active,
    /// Those of `active` in which `condition` has the value `is`.
    Where {
        active: Operand,
        condition: Operand,
        is: bool,
    },
}

impl Selector<'_> {
    fn start_block(&mut self) -> mir::Block {
        self.copies.clear();
        self.scc = None;
        self.current = self.function.blocks.add(mir::BlockData::default());
        self.current
    }

    fn waits_for(&self, block: lir::Block) -> bool {
        self.divergence.visits[block].has_waiting_lanes
    }

    pub(super) fn begin_block(&mut self, block: lir::Block) {
        let mut arrivals = std::mem::take(&mut self.control[block].wave);
        let first = self.start_block();
        let params = &self.source.blocks[block].params;
        if !self.waits_for(block) {
            self.declare_params(params, Bank::Scalar);
        }
        let mut variables = self.join_variables(block, &mut arrivals);
        for arrival in arrivals {
            self.function.blocks[arrival.from].linear.edges.push(Edge::new(first, arrival.args));
        }
        if self.waits_for(block) {
            self.head(block, &mut variables);
        }
        self.declare_params(params, Bank::Vector);
        for (from, edge) in std::mem::take(&mut self.control[block].lanes) {
            self.function.blocks[from].logical.edges.push(Edge { target: self.current, ..edge });
        }
        self.control[block].variables = variables;
    }

    fn declare_params(&mut self, params: &[lir::Value], bank: Bank) {
        for &param in params {
            if self.bank(param) == bank {
                self.locations[param] = self.result(param);
                self.function.blocks[self.current]
                    .links_mut(bank.cfg())
                    .params
                    .push(self.locations[param]);
            }
        }
    }

    /// The variables at the start of a block. One becomes a parameter if its paths disagree, or if
    /// a back edge that is yet to come may change it.
    fn join_variables(&mut self, block: lir::Block, arrivals: &mut [WaveArrival]) -> Variables {
        let mut changed_in_loop = Vec::new();
        if let Some(this) = self.order.forest.headed_by(block) {
            for &exit in self.order.exits[this].iter().filter(|&&exit| self.waits_for(exit)) {
                if self.divergence.visits[exit].same_lanes_as.is_none() {
                    changed_in_loop.push(Variable::lanes_of(exit));
                }
                let booleans = self.source.blocks[exit]
                    .params
                    .iter()
                    .filter(|&&param| self.source.nodes[param].ty == Ty::Bool);
                changed_in_loop.extend(booleans.map(|&param| Variable::boolean(exit, param)));
            }
            changed_in_loop.sort_unstable();
            self.control[block].header = Some((self.current, changed_in_loop.clone()));
        }
        let mut all: Vec<Variable> =
            arrivals.iter().flat_map(|arrival| &arrival.variables.0).map(|entry| entry.0).collect();
        all.extend(&changed_in_loop);
        all.sort_unstable();
        all.dedup();
        let mut joined = Variables::default();
        for variable in all.into_iter().filter(|variable| variable.block >= block) {
            let mut mask = arrivals[0].variables.get(variable, self.wave);
            if changed_in_loop.binary_search(&variable).is_ok()
                || arrivals.iter().any(|it| it.variables.get(variable, self.wave) != mask)
            {
                mask = self.new_mask();
                self.function.blocks[self.current].linear.params.push(mask);
                for arrival in arrivals.iter_mut() {
                    arrival.args.push(arrival.variables.get(variable, self.wave));
                }
            }
            joined.0.push((variable, mask));
        }
        joined
    }

    fn head(&mut self, block: lir::Block, variables: &mut Variables) {
        let visit = self.divergence.visits[block];
        let saved = visit.same_lanes_as.and_then(|earlier| self.control[earlier].saved_mask);
        let mask = saved.unwrap_or_else(|| variables.get(Variable::lanes_of(block), self.wave));
        let data = &self.source.blocks[block];
        for &param in &data.params {
            if self.source.nodes[param].ty == Ty::Bool {
                self.locations[param] = variables.get(Variable::boolean(block, param), self.wave);
            }
        }
        variables.0.retain(|(variable, _)| variable.block != block);
        let only_ends_kernel =
            self.is_kernel && data.body.is_empty() && data.terminator.edges().is_empty();
        if !only_ends_kernel {
            self.machine(self.wave.opcode(s_mov_b64), &[self.wave.exec()], &[mask]);
        }

        // If no lanes can be anywhere else, some are here. None leave a uniform loop early.
        let forest = &self.order.forest;
        let stays_inside = |next: lir::Block| {
            forest.innermost[block].is_none_or(|it| {
                self.divergence.is_divergent_loop[it] || next <= forest.loops[it].latch
            })
        };
        let head = self.current;
        if saved.is_none()
            && let Some(next) = visit.waiting_before
            && stays_inside(next)
        {
            self.branch(s_cbranch_execnz);
            self.wave_goes_to(next, Vec::new(), variables.clone());
        }
        self.branch_target(head);
    }

    /// Ends the current block with a branch, and starts the block that it falls through to.
    fn branch(&mut self, opcode: Opcode) -> mir::Block {
        self.push(Kind::Branch(opcode), &[], &[]);
        let from = self.current;
        let next = self.start_block();
        self.function.blocks[from].linear.edges.push(Edge::new(next, Vec::new()));
        from
    }

    /// Starts the block that the end of `from` goes to.
    fn branch_target(&mut self, from: mir::Block) {
        let next = self.start_block();
        self.function.blocks[from].linear.edges.push(Edge::new(next, Vec::new()));
    }

    fn wave_goes_to(&mut self, target: lir::Block, mut args: Vec<Operand>, variables: Variables) {
        match &self.control[target].header {
            Some((header, changed)) => {
                args.extend(changed.iter().map(|&variable| variables.get(variable, self.wave)));
                self.function.blocks[self.current].linear.edges.push(Edge::new(*header, args));
            }
            None => {
                self.control[target].wave.push(WaveArrival { from: self.current, args, variables })
            }
        }
    }

    fn lanes_go_to(&mut self, edge: &lir::Edge, when: bool) {
        let args = self.edge_args(edge, Bank::Vector);
        let logical = Edge { when, ..Edge::new(self.current, args) };
        match self.control[edge.target].header {
            Some((target, _)) => {
                self.function.blocks[self.current].logical.edges.push(Edge { target, ..logical })
            }
            None => self.control[edge.target].lanes.push((self.current, logical)),
        }
    }

    fn edge_args(&mut self, edge: &lir::Edge, bank: Bank) -> Vec<Operand> {
        let mut args = Vec::new();
        for (&arg, &param) in edge.args.iter().zip(&self.source.blocks[edge.target].params) {
            if self.bank(param) == bank {
                let location = self.mask_or_location(arg);
                args.push(match location.source() {
                    // Whatever a vector register holds need not be the same in every lane.
                    Source::Undef if self.divergence.class[param] == Class::Uniform => {
                        super::operands::defined(location)
                    }
                    Source::Const(_) | Source::Undef => location,
                    _ => self.in_temp(bank, location),
                });
            }
        }
        args
    }

    /// The values of the boolean parameters that an edge to a block with waiting lanes passes.
    fn boolean_args(&mut self, edge: &lir::Edge) -> Vec<(lir::Value, Operand)> {
        let pairs = edge.args.iter().zip(&self.source.blocks[edge.target].params);
        pairs
            .filter(|&(&arg, _)| self.source.nodes[arg].ty == Ty::Bool)
            .map(|(&arg, &param)| (param, self.mask(arg)))
            .collect()
    }

    fn add_waiting_lanes(
        &mut self,
        target: lir::Block,
        booleans: &[(lir::Value, Operand)],
        lanes: Lanes,
        variables: &mut Variables,
    ) {
        let lanes = match lanes {
            Lanes::Active => self.wave.exec(),
            Lanes::Where { active, condition, is } => {
                self.mask_op(if is { s_and_b64 } else { s_andn2_b64 }, &[active, condition])
            }
        };
        let booleans =
            booleans.iter().map(|&(param, truth)| (Variable::boolean(target, param), truth));
        // A block with the lanes of an earlier one takes the mask that was saved there.
        let gathers_lanes = self.divergence.visits[target].same_lanes_as.is_none();
        let own_mask = gathers_lanes.then_some((Variable::lanes_of(target), self.wave.all_lanes()));
        for (variable, truth) in booleans.chain(own_mask) {
            let added = match truth.source() {
                Source::Const(0) => continue,
                Source::Const(u64::MAX) => lanes,
                _ => self.mask_op(s_and_b64, &[lanes, truth]),
            };
            let earlier = variables.get(variable, self.wave);
            let mask = match earlier.as_constant() {
                // `exec` will change before the variable is read.
                Some(0) if added == self.wave.exec() => self.mask_op(s_mov_b64, &[added]),
                Some(0) => added,
                _ => self.mask_op(s_or_b64, &[earlier, added]),
            };
            variables.set(variable, mask);
        }
    }

    /// Sends all active lanes along an edge.
    fn follow(&mut self, edge: &lir::Edge, mut variables: Variables) {
        self.lanes_go_to(edge, true);
        if self.waits_for(edge.target) {
            let booleans = self.boolean_args(edge);
            self.add_waiting_lanes(edge.target, &booleans, Lanes::Active, &mut variables);
            let waiting = self.divergence.visits[self.here].waiting_after;
            // The wave stops at the first block for which any lanes wait.
            let next = waiting.map_or(edge.target, |waiting| waiting.min(edge.target));
            self.wave_goes_to(next, Vec::new(), variables);
        } else {
            let args = self.edge_args(edge, Bank::Scalar);
            self.wave_goes_to(edge.target, args, variables);
        }
    }

    /// Whether a block is the next one, and can only be reached from this one.
    fn comes_straight_after(&self, target: lir::Block) -> bool {
        target.0 == self.here.0 + 1
            && self.control[target].edge_count == 1
            && !self.waits_for(target)
    }

    pub(super) fn end_block(&mut self, block: lir::Block) {
        let variables = std::mem::take(&mut self.control[block].variables);
        match &self.source.blocks[block].terminator {
            Terminator::Return(values) => self.leave(values),
            Terminator::Jump(edge) => {
                self.save_mask();
                self.follow(edge, variables);
            }
            &Terminator::Branch(condition, ref edges)
                if self.divergence.class[condition] == Class::Divergent =>
            {
                self.divergent_branch(condition, edges, variables);
            }
            &Terminator::Branch(condition, ref edges) => {
                self.uniform_branch(condition, edges, variables)
            }
        }
    }

    fn save_mask(&mut self) {
        if self.control[self.here].saves_mask {
            self.control[self.here].saved_mask = Some(self.mask_op(s_mov_b64, &[self.wave.exec()]));
        }
    }

    fn uniform_branch(
        &mut self,
        condition: lir::Value,
        edges: &[lir::Edge; 2],
        variables: Variables,
    ) {
        self.save_mask();
        self.set_scc(condition);
        // The side that leads on is laid out last, so that it can fall through.
        let onward = |edge: &lir::Edge| (edge.target <= self.here, edge.target);
        let near_is_true = onward(&edges[0]) < onward(&edges[1]);
        let near = &edges[usize::from(!near_is_true)];
        let far = &edges[usize::from(near_is_true)];
        let from = self.branch(if near_is_true { s_cbranch_scc1 } else { s_cbranch_scc0 });
        self.function.blocks[from].logical.edges.push(Edge::new(self.current, Vec::new()));
        self.follow(far, variables.clone());
        if self.comes_straight_after(near.target) {
            self.current = from;
        } else {
            self.branch_target(from);
            self.function.blocks[from].logical.edges.push(Edge::new(self.current, Vec::new()));
        }
        self.follow(near, variables);
    }

    fn divergent_branch(
        &mut self,
        condition: lir::Value,
        edges: &[lir::Edge; 2],
        mut variables: Variables,
    ) {
        let first_is_true = edges[0].target < edges[1].target;
        let first = &edges[usize::from(!first_is_true)];
        let second = &edges[usize::from(first_is_true)];
        let runs_first = !self.waits_for(first.target);

        // All that needs the vector unit comes before the fork.
        let condition = self.mask(condition);
        self.lanes_go_to(first, first_is_true);
        self.lanes_go_to(second, !first_is_true);
        let first_args = if runs_first { self.edge_args(first, Bank::Scalar) } else { Vec::new() };
        let first_booleans = if runs_first { Vec::new() } else { self.boolean_args(first) };
        let second_booleans = self.boolean_args(second);
        let scratch = self.new_mask();
        self.push(Kind::Fork, &[scratch], &[condition]).is_pinned = true;

        let mut active = self.wave.exec();
        let saves_and_narrows = runs_first && self.control[self.here].saves_mask;
        if saves_and_narrows {
            let opcode = if first_is_true { s_and_saveexec_b64 } else { s_andn1_saveexec_b64 };
            active = self.mask_op(opcode, &[condition]);
            self.last_inst().is_pinned = true;
            self.control[self.here].saved_mask = Some(active);
        } else {
            self.save_mask();
        }
        self.add_waiting_lanes(
            second.target,
            &second_booleans,
            Lanes::Where { active, condition, is: !first_is_true },
            &mut variables,
        );
        let waiting = self.divergence.visits[self.here].waiting_after.unwrap_or(second.target);
        if !runs_first {
            self.add_waiting_lanes(
                first.target,
                &first_booleans,
                Lanes::Where { active, condition, is: first_is_true },
                &mut variables,
            );
            return self.wave_goes_to(waiting.min(first.target), Vec::new(), variables);
        }
        if !saves_and_narrows {
            let opcode = if first_is_true { s_and_b64 } else { s_andn2_b64 };
            let exec = self.wave.exec();
            self.machine(self.wave.opcode(opcode), &[exec], &[exec, condition]);
        }
        // As in a uniform branch, the side that leads on is laid out last.
        let mut sides = [(waiting, Vec::new()), (first.target, first_args)];
        let repeats = first.target <= self.here;
        if repeats {
            sides.reverse();
        }
        let [(far, far_args), (near, near_args)] = sides;
        let from = self.branch(if repeats { s_cbranch_execz } else { s_cbranch_execnz });
        self.wave_goes_to(far, far_args, variables.clone());
        if self.comes_straight_after(near) {
            self.current = from;
        } else {
            self.branch_target(from);
        }
        self.wave_goes_to(near, near_args, variables);
    }
}
