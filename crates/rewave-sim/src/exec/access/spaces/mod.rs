//! Moves a wave's bytes to and from each memory, and tells the sanitizer.

mod global;
mod lds;
mod modify;
mod scratch;

use super::Transfer;
use super::lanes::{Places, Staged};
use super::ordering::lds_kind;
use crate::exec::Machine;
use crate::fault::Stop;
use crate::sanitizer::Kind;
use crate::wave::lanes_of;
pub(super) use modify::check_alignment;

impl Machine<'_, '_> {
    /// `kind` is that of the lanes that go to global memory.
    pub(super) fn transfer(
        &mut self,
        places: &Places,
        what: Transfer,
        kind: Kind,
    ) -> Result<(), Stop> {
        let in_lds = lds_kind(what, self.polls);
        match what {
            Transfer::Load(shape, to) => {
                self.load(places, shape.bytes, kind, in_lds)?.scatter(self.wave, shape, to);
                Ok(())
            }
            Transfer::LoadToLds(shape, offset) => {
                let loaded = self.load(places, shape.bytes, kind, in_lds)?;
                self.copy_to_lds(loaded, shape, offset)
            }
            Transfer::Store(shape, from) => {
                let staged = Staged::gather(self.wave, shape, from);
                self.store_global(places, &staged, kind)?;
                self.store_lds(places, &staged, in_lds)?;
                self.store_scratch(places, &staged)
            }
            Transfer::Atomic { atomic, operands, result } => {
                self.modify(places, atomic, operands, result)
            }
        }
    }

    fn load(
        &mut self,
        places: &Places,
        len: usize,
        kind: Kind,
        in_lds: Kind,
    ) -> Result<Staged, Stop> {
        let mut staged = Staged::zeroes(len);
        self.load_global(places, &mut staged, kind)?;
        self.load_lds(places, &mut staged, in_lds)?;
        for lane in lanes_of(places.scratch) {
            self.load_scratch(lane, places.addresses[lane], staged.lane_mut(lane))?;
        }
        Ok(staged)
    }
}
