//! Machine IR: the hardware's instructions on SSA temporaries, which allocation gives registers.
//!
//! The blocks carry two graphs. Scalar registers belong to the wave, so they live on the *linear*
//! graph, which is the path that the wave takes. A vector register is only written in active
//! lanes, so those live on the *logical* graph, which is the path that each lane takes. Blocks
//! stand in layout order, and a loop is a contiguous run in both graphs.

mod bank;
mod dead_code;
mod function;
mod inst;
mod moves;
mod operand;
mod print;
mod wave;

pub(crate) use self::{
    bank::{Bank, Cfg},
    dead_code::remove_dead_code,
    function::{Block, BlockData, Edge, Function, Links, TempData},
    inst::{Inst, Kind, Modifiers, Selection},
    moves::{Location, Move},
    operand::{Operand, Source, Temp},
    wave::Wave,
};
