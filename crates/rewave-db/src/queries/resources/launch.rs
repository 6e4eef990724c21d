//! What a launch of a kernel takes from the hardware, whoever compiled it.

use rewave_object::write::HiddenArguments;
use rewave_report::analysis::{self, Launch};
use rewave_resources::Demand;

use super::{interface::kernel_interface, kernels::descriptor};
use crate::{
    database::Db,
    inputs::Item,
    queries::{
        code::native::info,
        source::{Scope, producer},
    },
};

/// `None` unless it is a kernel with code.
#[salsa::tracked(returns(copy))]
pub(crate) fn launch(db: &dyn Db, kernel: Item) -> Option<Launch> {
    if producer(db).is_foreign() {
        let workgroup_size = || Some(info(db, kernel)?.workgroup_size);
        return analysis::foreign_launch(&Scope(db), kernel, workgroup_size);
    }
    let hidden = kernel_interface(db, kernel)?.hidden;
    Some(Launch {
        demand: Demand::of(descriptor(db, kernel)?),
        has_dynamic_lds: hidden.contains(HiddenArguments::DYNAMIC_LDS_SIZE),
    })
}
