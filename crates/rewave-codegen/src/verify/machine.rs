//! The structure of machine IR: its two graphs, SSA form on each, and the registers that allocation
//! does not know of.

use rewave_graph::{Dominators, Graph};
use rewave_isa::{Flags, Reg, Target};

use super::{Verdict, machine_operands};
use crate::{
    index::Table,
    mir::{Bank, Block, BlockData, Cfg, Edge, Function, Inst, Kind, Operand, Source, Temp},
};

/// One of a function's graphs.
struct View<'a>(&'a Function, Cfg);

impl Graph for View<'_> {
    type Node = Block;

    fn node_count(&self) -> usize {
        self.0.blocks.len()
    }

    fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        self.0.blocks[block].links(self.1).edges.iter().map(|edge| edge.target)
    }
}

/// A point of the function. A block's parameters are at 0, and its instructions follow.
type Point = (Block, usize);

struct Verifier<'a> {
    target: Target,
    function: &'a Function,
    /// In the order of [`Cfg::ALL`].
    dominators: [Dominators<Block>; 2],
    /// Those that have been passed, in layout order.
    definitions: Table<Temp, Option<Point>>,
}

/// What holds from selection until emission. Allocation adds registers and moves, and keeps SSA form.
pub(crate) fn mir(target: Target, function: &Function) -> Verdict {
    for (block, data) in function.blocks.entries() {
        for edge in data.linear.edges.iter().chain(&data.logical.edges) {
            require!(function.blocks.len() > edge.target.0 as usize, "{block:?} leads to no block");
        }
    }
    let mut verifier = Verifier {
        target,
        function,
        dominators: Cfg::ALL.map(|cfg| Dominators::new(&View(function, cfg), Function::ENTRY)),
        definitions: Table::filled(None, function.temps.len()),
    };
    let predecessors = function.predecessors(Cfg::Linear);
    for (block, data) in function.blocks.entries() {
        verifier.block(block, data)?;
        // Scalar moves cannot be masked, so a branch's edges must not need any.
        if let [_, _] = data.linear.edges[..] {
            for Edge { target, args, .. } in &data.linear.edges {
                let is_plain = args.is_empty() && predecessors[*target].len() == 1;
                require!(is_plain, "the wave's edge from {block:?} to {target:?} could need moves");
            }
        }
    }
    Ok(())
}

impl Verifier<'_> {
    fn is_reachable(&self, block: Block, cfg: Cfg) -> bool {
        self.dominators[cfg as usize].is_reachable(block)
    }

    fn block(&mut self, block: Block, data: &BlockData) -> Verdict {
        require!(self.is_reachable(block, Cfg::Linear), "the wave cannot reach {block:?}");
        for cfg in Cfg::ALL {
            for param in &data.links(cfg).params {
                self.parameter(param, block, cfg)
                    .map_err(|it| format!("a parameter of {block:?}: {it}"))?;
            }
        }
        let mut scc_is_set = false;
        for (index, inst) in data.insts.iter().enumerate() {
            self.instruction(inst, (block, index + 1))
                .and_then(|()| machine_operands::check(self.target, self.function, inst))
                .and_then(|()| position(block, &data.insts, index))
                .and_then(|()| follow_scc(self.function, inst, &mut scc_is_set))
                .map_err(|it| format!("{block:?}, instruction {index} ({:?}): {it}", inst.kind))?;
        }
        ending(data).map_err(|problem| format!("the end of {block:?}: {problem}"))?;
        for cfg in Cfg::ALL {
            for edge in &data.links(cfg).edges {
                self.edge(block, edge, cfg)
                    .map_err(|it| format!("{block:?} to {:?}: {it}", edge.target))?;
            }
        }
        Ok(())
    }

    fn parameter(&mut self, param: &Operand, block: Block, cfg: Cfg) -> Verdict {
        let temp = param.temp().ok_or("it is no temporary")?;
        self.define(param, (block, 0))?;
        let bank = self.function.temps[temp].bank;
        require!(
            bank.cfg() == cfg,
            "{temp:?} is {bank:?}, which does not live on the {cfg:?} graph"
        );
        Ok(())
    }

    fn instruction(&mut self, inst: &Inst, at: Point) -> Verdict {
        for operand in inst.uses() {
            self.read(operand, at)?;
        }
        for operand in inst.definitions() {
            // An atomic whose result is not wanted has none.
            let is_absent = *operand == Operand::OFF && inst.is(Flags::ATOMIC);
            require!(operand.is_register() || is_absent, "it defines {:?}", operand.source());
            self.define(operand, at)?;
        }
        for bank in Bank::ALL {
            let has_temps = inst.operands.iter().any(|operand| operand.temp_in(bank).is_some());
            require!(has_temps == inst.has_temps_in(bank), "its summary of banks is stale");
        }
        Ok(())
    }

    fn edge(&self, block: Block, edge: &Edge, cfg: Cfg) -> Verdict {
        require!(self.is_reachable(block, cfg), "its source is not in the {cfg:?} graph");
        let params = &self.function.blocks[edge.target].links(cfg).params;
        let passed = edge.args.len();
        let taken = params.len();
        require!(passed == taken, "{passed} arguments for {taken} parameters");
        for (arg, param) in edge.args.iter().zip(params) {
            self.read(arg, (block, usize::MAX))?;
            let suits = match arg.source() {
                Source::Temp(..) => Bank::of(arg.reg()) == Bank::of(param.reg()),
                Source::Const(_) | Source::Undef => true,
                Source::Physical | Source::Off => false,
            };
            require!(suits && arg.dwords() == param.dwords(), "{arg:?} does not suit {param:?}");
        }
        Ok(())
    }

    /// The temporary of an operand, if it has one, and the graph that it lives on.
    fn temp_of(&self, operand: &Operand) -> Result<Option<(Temp, Cfg)>, String> {
        let Source::Temp(temp, offset) = operand.source() else { return Ok(None) };
        let data = self.function.temps.get(temp.0 as usize);
        let data = data.ok_or_else(|| format!("there is no {temp:?}"))?;
        require!(Bank::of(operand.reg()) == data.bank, "{temp:?} is named in the wrong bank");
        let is_within = operand.dwords() > 0 && offset + operand.dwords() <= data.dwords;
        require!(is_within, "it names dwords that {temp:?} does not have");
        Ok(Some((temp, data.bank.cfg())))
    }

    fn define(&mut self, operand: &Operand, at: Point) -> Verdict {
        let Some((temp, cfg)) = self.temp_of(operand)? else { return Ok(()) };
        require!(
            operand.dwords() == self.function.temps[temp].dwords,
            "it defines part of {temp:?}"
        );
        require!(self.is_reachable(at.0, cfg), "{temp:?} is defined outside the {cfg:?} graph");
        require!(self.definitions[temp].replace(at).is_none(), "{temp:?} is defined twice");
        Ok(())
    }

    fn read(&self, operand: &Operand, at: Point) -> Verdict {
        let Some((temp, cfg)) = self.temp_of(operand)? else { return Ok(()) };
        // Liveness and allocation walk the layout, so dominance alone would not do.
        let (block, _) =
            self.definitions[temp].ok_or_else(|| format!("{temp:?} is not defined yet"))?;
        let dominates = self.dominators[cfg as usize].dominates(block, at.0);
        require!(dominates, "{temp:?} does not dominate this use in the {cfg:?} graph");
        Ok(())
    }
}

/// Some instructions have only one place in a block.
fn position(block: Block, insts: &[Inst], index: usize) -> Verdict {
    let inst = &insts[index];
    let next = insts.get(index + 1);
    match inst.kind {
        Kind::Entry => require!(block == Function::ENTRY && index == 0, "it is not the first"),
        Kind::Branch(_) | Kind::Return => require!(next.is_none(), "it is not the last"),
        _ => {}
    }
    // Swaps and far frame offsets borrow `m0`, and go only beside an instruction with temporaries.
    if inst.definitions().iter().any(|it| it.is_physical() && it.reg() == Reg::M0) {
        let is_read_at_once = next.is_some_and(|next| {
            matches!(next.kind, Kind::Machine(_))
                && next.operands.iter().all(|it| it.temp().is_none())
        });
        require!(is_read_at_once, "`m0` may be overwritten before it is read");
    }
    Ok(())
}

/// SCC holds a result only across scalar instructions, since spilling a VGPR can overwrite it.
fn follow_scc(function: &Function, inst: &Inst, is_set: &mut bool) -> Verdict {
    require!(*is_set || !inst.is(Flags::READS_SCC), "SCC may not hold what it reads");
    let keeps_scc = match inst.kind {
        Kind::Machine(opcode) => opcode.format().is_salu(),
        Kind::Collect | Kind::Split => inst.operands.iter().all(|it| !it.is_vector()),
        Kind::Moves(list) => {
            function.moves[list as usize].iter().all(|it| it.bank() == Bank::Scalar)
        }
        _ => false,
    };
    *is_set = inst.is(Flags::WRITES_SCC) || *is_set && keeps_scc;
    Ok(())
}

/// A block's last instruction decides how many edges it has.
fn ending(data: &BlockData) -> Verdict {
    let last = data.insts.last().map(|inst| inst.kind);
    let wanted = match last {
        Some(Kind::Return) => 0,
        Some(Kind::Branch(_)) => 2,
        _ => 1,
    };
    let count = data.linear.edges.len();
    require!(count == wanted, "the wave has {count} edges, and needs {wanted}");

    let forks = data.insts.iter().filter(|inst| inst.kind == Kind::Fork).count();
    match &data.logical.edges[..] {
        [first, second] if forks == 1 => {
            require!(first.when != second.when, "both sides of its fork take the same lanes");
        }
        // All lanes go the same way. Their moves wait for the block that they go to.
        [first, second] if forks == 0 && wanted == 2 => {
            let is_plain = |edge: &Edge| edge.args.is_empty() && edge.moves.is_empty();
            require!(
                is_plain(first) && is_plain(second),
                "lanes need moves, with no fork for them"
            );
        }
        [] | [_] if forks == 0 => {}
        edges => return Err(format!("the lanes have {} edges and {forks} forks", edges.len())),
    }
    Ok(())
}
