//! How many waves of a kernel share a SIMD, and why no more do.

use rewave_isa::Target;
use rewave_object::write::Descriptor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limiter {
    Lds,
    Vgpr,
    Sgpr,
    Workgroup,
    Attribute,
}

/// All that a kernel's occupancy depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demand {
    /// VGPRs and AGPRs together.
    pub vector_registers: u32,
    /// With the extra SGPRs.
    pub scalar_registers: u32,
    pub lds_bytes: u32,
    pub workgroup_size: (u32, u32),
    pub most_waves: u32,
    /// Its workgroups each keep to one compute unit.
    pub cu_mode: bool,
}

impl Demand {
    pub fn of(descriptor: &Descriptor) -> Demand {
        Demand {
            vector_registers: descriptor.vgpr_count,
            scalar_registers: descriptor.sgpr_count,
            lds_bytes: descriptor.lds_bytes,
            workgroup_size: descriptor.setup.workgroup_size,
            most_waves: descriptor.setup.waves_per_eu.1,
            cu_mode: descriptor.cu_mode,
        }
    }

    /// Waves per SIMD, and the limiter unless that is the hardware's maximum.
    pub fn occupancy(self, target: Target) -> (u32, Option<Limiter>) {
        let target = target.with_cu_mode(self.cu_mode);
        let limits = target.limits();
        let lds = self.lds_bytes.min(limits.lds_pool_bytes).next_multiple_of(limits.lds_granule);
        let without_lds = target.waves_for_workgroup(self.workgroup_size, 0);
        let with_lds = target.waves_for_workgroup(self.workgroup_size, lds);
        // Of equal limits the first is named.
        let candidates = [
            (limits.max_waves, None),
            (if with_lds < without_lds { with_lds } else { u32::MAX }, Some(Limiter::Lds)),
            (target.waves_for_vgprs(self.vector_registers), Some(Limiter::Vgpr)),
            (target.waves_for_sgprs(self.scalar_registers), Some(Limiter::Sgpr)),
            (without_lds, Some(Limiter::Workgroup)),
            (self.most_waves, Some(Limiter::Attribute)),
        ];
        candidates
            .into_iter()
            .fold(candidates[0], |least, each| if each.0 < least.0 { each } else { least })
    }

    /// For each occupancy that can occur, highest first: the most LDS that a launch may add for it.
    pub fn launch_lds_steps(self, target: Target) -> Vec<(u32, u32)> {
        let limits = target.limits();
        let totals = (0..=limits.lds_bytes).step_by(limits.lds_granule as usize);
        let mut steps: Vec<(u32, u32)> = Vec::new();
        for total in totals.filter(|&total| total >= self.lds_bytes) {
            let (waves, _) = Demand { lds_bytes: total, ..self }.occupancy(target);
            steps.pop_if(|&mut (last, _)| last == waves);
            steps.push((waves, total - self.lds_bytes));
        }
        steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const T: Target = Target::GFX942;
    const LIGHT: Demand = Demand {
        cu_mode: false,
        vector_registers: 8,
        scalar_registers: 16,
        lds_bytes: 0,
        workgroup_size: (256, 256),
        most_waves: 8,
    };

    #[test]
    fn each_limiter() {
        let check =
            |demand: Demand, waves, limiter| assert_eq!(demand.occupancy(T), (waves, limiter));
        check(LIGHT, 8, None);
        check(Demand { vector_registers: 100, ..LIGHT }, 4, Some(Limiter::Vgpr));
        check(Demand { scalar_registers: 92, ..LIGHT }, 7, Some(Limiter::Sgpr));
        check(Demand { scalar_registers: 104, ..LIGHT }, 6, Some(Limiter::Sgpr));
        check(Demand { lds_bytes: 24576, most_waves: 2, ..LIGHT }, 2, Some(Limiter::Lds));
        check(
            Demand { workgroup_size: (768, 768), most_waves: 6, ..LIGHT },
            6,
            Some(Limiter::Workgroup),
        );
        check(Demand { most_waves: 3, ..LIGHT }, 3, Some(Limiter::Attribute));
    }

    #[test]
    fn lds_is_rounded_to_its_allocation_block() {
        assert_eq!(
            Demand { lds_bytes: 13100, workgroup_size: (64, 64), ..LIGHT }.occupancy(T).0,
            1
        );
        let on_rdna = Demand { lds_bytes: 26000, most_waves: 16, ..LIGHT };
        assert_eq!(on_rdna.occupancy("gfx1201".parse().unwrap()).0, 8);
    }

    #[test]
    fn launch_time_lds() {
        let steps = Demand { lds_bytes: 16, ..LIGHT }.launch_lds_steps(T);
        assert_eq!((steps[0], &steps[6..]), ((8, 8176), &[(2, 32752), (1, 65520)][..]));
    }
}
