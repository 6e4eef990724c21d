//! Keeps allocas in values, if their addresses go only to plain accesses.
//!
//! Each such *variable* is cut into *pieces*, and each piece is put in SSA form by itself (Cytron et
//! al., 1991), with phis only where it is live.

mod address;
mod image;
mod phis;
mod pieces;
mod rename;
mod variables;

use rewave_ir::{Function, Rewriter, Rewritten};

pub use self::variables::PromotionBudget;
use self::{pieces::Pieces, variables::Variables};

pub(crate) fn run(function: &Function, budget: PromotionBudget) -> Option<Rewritten> {
    let variables = Variables::choose(function, budget)?;
    let pieces = Pieces::cut(function, &variables);
    let dominators = function.dominators();
    let mut rewriter = Rewriter::new(function);
    let phis = phis::place(function, &dominators, &variables, &pieces, &mut rewriter);
    rename::rename(function, &dominators, &variables, &pieces, &phis, &mut rewriter);
    variables.users().for_each(|instruction| rewriter.erase(instruction));
    rewriter.finish()
}
