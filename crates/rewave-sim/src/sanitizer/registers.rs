//! Which of a wave's registers have been written.

use rewave_isa::Reg;

/// By [`Reg::first`], a bit for each lane that has *not* been. Empty unless the sanitizer is on.
#[derive(Clone, Default)]
pub(crate) struct Written(Box<[u64]>);

impl Written {
    /// The hardware sets up every special register but VCC and M0.
    pub(crate) fn at_start() -> Written {
        let starts_as_junk =
            |reg: Reg| reg.is_vector() || reg.is_sgpr() || reg.overlaps(Reg::VCC) || reg == Reg::M0;
        let regs = (0..Reg::COUNT as u16).map(|number| Reg::new(number, 1));
        Written(regs.map(|reg| if starts_as_junk(reg) { u64::MAX } else { 0 }).collect())
    }

    #[inline]
    pub(crate) fn write(&mut self, reg: Reg, lanes: u64) {
        let lanes = if reg.is_vector() { lanes } else { u64::MAX };
        self.0.get_mut(reg.range()).into_iter().flatten().for_each(|missing| *missing &= !lanes);
    }

    /// The lanes of each of the register's dwords that are not written.
    #[inline]
    pub(crate) fn missing(&self, reg: Reg) -> &[u64] {
        self.0.get(reg.range()).unwrap_or_default()
    }
}
