//! Moves the operands of matrix products to AGPRs, in a kernel that has too few VGPRs.
//!
//! Products, loads and stores take either file, and other arithmetic only VGPRs. So temporaries change
//! their bank as whole `webs`, which need no copy within them. Those that cost the fewest copies for
//! the room that they make go first, and `rewrite` adds those copies.
//!
//! Where a product can only write AGPRs there is no choice: all the `accumulators` go there.

mod rewrite;
mod roles;
mod webs;

use rewave_isa::Target;

use self::webs::{Span, Survey, Web, WebData};
use crate::{
    index::Table,
    liveness::Liveness,
    mir::{Function, Temp},
};

pub(super) use self::{rewrite::rewrite, webs::accumulators};

/// The most dwords that should be live at once.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) vgprs: u32,
    pub(super) agprs: u32,
}

/// Says which temporaries go to AGPRs, if any do. `liveness` is that of the VGPRs.
pub(super) fn choose(
    target: Target,
    function: &Function,
    liveness: &Liveness,
    limits: Limits,
) -> Option<Table<Temp, bool>> {
    let Survey { web_of, webs, vgprs } = Survey::new(target, function, liveness);
    let mut files = Files { agprs: vec![0; vgprs.len()], vgprs, limits };

    let price = |(web, data): (Web, &WebData)| {
        let relief = files.relief(data);
        (relief > 0.0).then(|| (data.copies / relief, relief, web))
    };
    let mut candidates: Vec<_> = webs.entries().filter_map(price).collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)));

    let mut is_chosen = Table::filled(false, webs.len());
    for (.., web) in candidates {
        let data = &webs[web];
        if data.copies <= files.reloads_saved(data) && files.has_room_for(data) {
            files.take(data);
            is_chosen[web] = true;
        }
    }
    let in_agprs = web_of.iter().map(|web| web.is_some_and(|web| is_chosen[web]));
    is_chosen.contains(&true).then(|| in_agprs.collect())
}

/// The dwords that are live in each file, by position.
struct Files {
    vgprs: Vec<u32>,
    agprs: Vec<u32>,
    limits: Limits,
}

impl Files {
    fn crowded_positions(&self, span: &Span) -> usize {
        self.vgprs[span.positions.clone()].iter().filter(|&&live| live > self.limits.vgprs).count()
    }

    /// How many VGPRs it frees where they are short, and for how long.
    fn relief(&self, web: &WebData) -> f32 {
        let area =
            |span: &Span| span.weight * span.dwords as f32 * self.crowded_positions(span) as f32;
        web.spans.iter().map(area).sum()
    }

    /// What it would cost to spill as much in its place. It is negative if nothing need be spilled.
    fn reloads_saved(&self, web: &WebData) -> f32 {
        let crowded = web.spans.iter().filter(|span| self.crowded_positions(span) > 0);
        crowded.map(|span| 2.0 * span.weight * span.dwords as f32).fold(-1.0, f32::max)
    }

    fn has_room_for(&self, web: &WebData) -> bool {
        web.spans.iter().all(|span| {
            let taken = self.agprs[span.positions.clone()].iter().max().unwrap_or(&0);
            taken + span.dwords <= self.limits.agprs
        })
    }

    fn take(&mut self, web: &WebData) {
        for span in &web.spans {
            for position in span.positions.clone() {
                self.vgprs[position] -= span.dwords;
                self.agprs[position] += span.dwords;
            }
        }
    }
}
